package asset

import (
	"bytes"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/image/font/gofont/goitalic"
	"pgregory.net/rapid"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/asset/export"
	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/testkit"
)

func TestMain(m *testing.M) { testkit.RunSeeded(m) }

func TestExportedImagesRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := image.Pt(rapid.IntRange(1, 70).Draw(t, "width"), rapid.IntRange(1, 40).Draw(t, "height"))
		var expected []*oled.Bitmap
		for _, seed := range rapid.SliceOfN(rapid.IntRange(0, 99), 1, 4).Draw(t, "salts") {
			expected = append(expected, oled.Generate(size.X, size.Y, func(x, y int) bool { return (x*x+5*y+seed)%7 < seed%8 }))
		}
		code := export.Code{
			Order: rapid.SampledFrom(bitmap.Orders).Draw(t, "order"),
			Name:  rapid.StringMatching(`(8x8|xbm|epd_bitmap_|[a-z_ */é]){0,6}`).Draw(t, "name"),
		}
		for _, file := range []string{".pbm", ".png", ".gif", ".xbm", ".bin", ".h", ".py"} {
			format, _ := export.FindFormat(file)
			output := export.Output{Format: format, Scale: 1, Code: code}
			options := Options{Index: bitmap.Index{All: true}}
			if format == export.Bin {
				options.Size = size
				options.InOrder = code.Order
			}
			assertReadsAs := func(data []byte, expected []*oled.Bitmap) {
				actual, err := NewFile(file, data, FindKind(file)).ReadImages(options)
				require.NoError(t, err, file)
				require.True(t, slices.EqualFunc(expected, actual.Bitmaps, (*oled.Bitmap).Equal), file)
				require.Empty(t, actual.Diagnostics, file)
			}
			var singleOutput, animationOutput bytes.Buffer
			require.NoError(t, output.Encode(&singleOutput, &oled.Snapshot{Image: expected[0], Theme: oled.YellowBlue}))
			assertReadsAs(singleOutput.Bytes(), expected[:1])
			if FindKind(file) == Array {
				require.NoError(t, output.EncodeAll(&animationOutput, expected, 0))
				assertReadsAs(animationOutput.Bytes(), expected)
			}
		}
	})
}

func writeItalicFont(t *testing.T) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "italic.ttf")
	require.NoError(t, os.WriteFile(path, goitalic.TTF, 0o644))
	return path
}

func TestExportedFontRoundTrips(t *testing.T) {
	const text = "fÅj 2°_" // these glyphs extend beyond their cells
	expected, err := OpenFont(writeItalicFont(t) + ":23")
	require.NoError(t, err)
	drawText := func(font *oled.Font) (f oled.Frame) {
		f.DrawText(5, 5, text, font, oled.On)
		f.DrawText(5, 5+font.Height+font.Ascent/2, text, font, oled.On)
		return f
	}
	for format, file := range map[export.FontFormat]string{
		export.FontInC: "f.h", export.FontInPython: "f.py", export.GFXFont: "f.h",
	} {
		for _, order := range bitmap.Orders {
			code, err := export.Code{Name: "f", Order: order}.EncodeFont(expected, text, format)
			require.NoError(t, err)
			actual, err := NewFile(file, code, Font).decodeFont("")
			require.NoError(t, err)
			assert.Equal(t, drawText(expected), drawText(actual), "format %d in %s order", format, order)
		}
	}
}

func TestFontSizeSuffix(t *testing.T) {
	path := writeItalicFont(t)
	assert.Equal(t, Font, FindKind(path+":20"))
	assert.Equal(t, path, FontPath(path+":20"))
	assert.Equal(t, `C:\a.ttf`, FontPath(`C:\a.ttf`))
	causes := map[string]string{"": "as in italic.ttf:16", ":12pt": "expected an integer", ":2000": "out of range"}
	for size, cause := range causes {
		_, err := OpenFont(path + size)
		require.ErrorContains(t, err, cause)
	}
	file, err := Open(path)
	require.NoError(t, err)
	sheet, err := file.ReadImages(Options{})
	require.NoError(t, err)
	assert.Equal(t, diag.SeverityInfo, sheet.Diagnostics[0].Severity)
}

func TestUnknownExtensionIsDetectedFromContent(t *testing.T) {
	sized := Options{Size: image.Pt(8, 2), InOrder: bitmap.U8g2}
	for _, c := range []struct {
		data    string
		kind    Kind
		options Options
	}{
		{"\x01\x0a", Array, sized},
		{"\x01\x0a", Unknown, sized},
		{"0x01, 0x0a", Array, sized},
		{"P1 8 2 10000000 01010000", Unknown, Options{}},
		{"#define a_width 8\n#define a_height 2\nchar a[] = {1, 10};", Image, Options{}},
	} {
		actual, err := NewFile("f.dat", []byte(c.data), c.kind).ReadImages(c.options)
		require.NoError(t, err, c.data)
		assert.Equal(t, "#.......\n.#.#....\n", actual.Bitmaps[0].String(), c.data)
	}
}

func TestSourceWithTooManyTokensIsRefused(t *testing.T) {
	const expected = "a.h:2: the code outside the arrays exceeds the limit of 2,000,000 tokens"
	code := "\n" + strings.Repeat(";", 2_000_001)
	file := NewFile("a.h", []byte("char a[] = {1, 2};"+code), Array)
	_, err := file.ReadImages(Options{})
	require.EqualError(t, err, expected)
	_, err = file.decodeFont("")
	require.EqualError(t, err, expected)

	_, err = NewFile("a.h", []byte("char a[] = {1, 2 3"+code), Array).ReadImages(Options{})
	require.EqualError(t, err, "a.h:1: a comma is missing before 3")
}
