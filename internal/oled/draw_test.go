package oled

import (
	"image"
	"image/color"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/simplifiedchinese"
)

// assertPixels asserts that the top left of f equals rows and that all other pixels are dark.
func assertPixels(t *testing.T, f *Frame, rows string) {
	t.Helper()
	expected := FromRows(strings.Fields(rows)...)
	assert.Equal(t, expected.String(), f.Bitmap().Crop(expected.Bounds().Union(f.Bitmap().LitBounds())).String())
}

func TestPrimitives(t *testing.T) {
	arrow := FromRows(".#.", "###")
	for name, c := range map[string]struct {
		draw     func(f *Frame)
		expected string
	}{
		"pixel": {func(f *Frame) { f.DrawPixel(1, 1, On); f.DrawPixel(-1, 0, On); f.DrawPixel(128, 0, On) }, `
			..
			.#`},
		"line": {func(f *Frame) { f.DrawLine(6, 2, 0, 0, On) }, `
			##.....
			..###..
			.....##`},
		"rect": {func(f *Frame) { f.DrawRect(Box(1, 0, 4, 3), Invert) }, `
			.####
			.#..#
			.####`},
		"inks": {func(f *Frame) {
			f.FillRect(Box(0, 0, 4, 3), On)
			f.FillRect(Box(0, 0, 2, 1), Off)
			f.FillRect(Box(2, 2, 4, 1), Invert)
		}, `
			..##..
			####..
			##..##`},
		"circle": {func(f *Frame) { f.DrawCircle(3, 3, 3, false, On) }, `
			..###..
			.#...#.
			#.....#
			#.....#
			#.....#
			.#...#.
			..###..`},
		"clipped disc": {func(f *Frame) { f.DrawCircle(0, 0, 3, true, On) }, `
			####
			####
			###.
			##..`},
		"round rect": {func(f *Frame) { f.DrawRoundRect(Box(0, 0, 8, 5), 2, false, On) }, `
			.######.
			#......#
			#......#
			#......#
			.######.`},
		"triangle": {func(f *Frame) { f.DrawTriangle([3]image.Point{{3, 0}, {6, 3}, {0, 3}}, false, Invert) }, `
			...#...
			..#.#..
			.#...#.
			#######`},
		"filled triangle": {func(f *Frame) { f.DrawTriangle([3]image.Point{{3, 0}, {6, 3}, {0, 3}}, true, On) }, `
			...#...
			..###..
			.#####.
			#######`},
		"sprite": {func(f *Frame) { f.DrawSprite(-1, -1, arrow, On); f.DrawSprite(3, 1, arrow, On) }, `
			##....
			....#.
			...###`},
		"text, with a box for what the font lacks": {func(f *Frame) { f.DrawText(0, 0, "H中1", Font4x6, On) }, `
			#.#.###..#.
			#.#.#.#.##.
			###.#.#..#.
			#.#.#.#..#.
			#.#.###.###`},
	} {
		t.Run(name, func(t *testing.T) {
			var f Frame
			c.draw(&f)
			assertPixels(t, &f, c.expected)
		})
	}
}

func TestFrameIsInPageOrder(t *testing.T) {
	f := NewFrame(Size128x32)
	f.DrawPixel(5, 10, On)
	f.DrawPixel(5, 32, On)
	require.Len(t, f.Bitmap().Bytes(), 512)
	assert.Equal(t, byte(0b100), f.Bitmap().Bytes()[128+5])
	assert.Equal(t, 1, f.CountLit())
	var img image.Image = &f
	assert.NotEqual(t, img.At(0, 0), img.At(5, 10))
}

func TestThemes(t *testing.T) {
	assert.Equal(t, color.RGBA{0xff, 0xd7, 0x00, 0xff}, YellowBlue.LitColor(FirstBlueRow-1, 0))
	assert.Equal(t, Blue.LitColor(0, 0), YellowBlue.LitColor(FirstBlueRow, 0))
	assert.Equal(t, color.RGBA{0x7f, 0x7f, 0x7f, 0xff}, White.LitColor(0, 0x80))
}

func TestPasteClips(t *testing.T) {
	b := FromRows("#..", "...")
	b.Paste(FromRows("...", ".##", ".##"), image.Pt(1, 0))
	assert.Equal(t, "#..\n..#\n", b.String())
}

func TestBlocks(t *testing.T) {
	assert.Equal(t, " ▀▄█\n▀  ▀\n", FromRows(".#.#", "..##", "#..#").Blocks())
}

func TestFontsCoverTheirScripts(t *testing.T) {
	for _, name := range FontNames {
		for _, r := range "A~é°µЖя" {
			g, ok := BuiltinFont(name).Glyph(r)
			assert.True(t, ok && !g.LitBounds().Empty(), "%s lacks %c", name, r)
		}
	}
	assert.Equal(t, 4*16+8, Font8x16.Measure("温溫あアA"))
}

func TestFont12x12CoversGB2312(t *testing.T) {
	characterCount := 0
	for code := 0xa1a1; code <= 0xf7fe; code++ {
		text, err := simplifiedchinese.GBK.NewDecoder().Bytes([]byte{byte(code >> 8), byte(code)})
		require.NoError(t, err)
		if r, _ := utf8.DecodeRune(text); code&0xff >= 0xa1 && code >= 0xb0a1 && unicode.Is(unicode.Han, r) {
			g, ok := Font12x12.Lookup(r)
			require.True(t, ok && g.Advance == 12 && g.CountLit() > 0, "%c", r)
			characterCount++
		}
	}
	assert.Equal(t, 6763, characterCount)
	assert.Equal(t, 3*12+6, Font12x12.Measure("，。アA"))
}

func TestGlyphWithoutBitmapOnlyAdvances(t *testing.T) {
	var f Frame
	assert.Equal(t, 6, f.DrawText(0, 0, "  ", NewFont(8, 7, map[rune]Glyph{' ': {Advance: 3}}), On))
	assert.Zero(t, f.CountLit())
}
