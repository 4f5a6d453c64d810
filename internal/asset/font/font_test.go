package font

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/image/font/gofont/goregular"

	"oledsnake/internal/asset/csource"
	"oledsnake/internal/oled"
)

// assertText compares the rendered text, cropped to its last lit pixel, with expectedRows.
func assertText(t *testing.T, font *oled.Font, text, expectedRows string) {
	t.Helper()
	var f oled.Frame
	f.DrawText(0, 0, text, font, oled.On)
	actual := f.Bitmap().Crop(image.Rectangle{Max: f.Bitmap().LitBounds().Max})
	assert.Equal(t, oled.FromRows(strings.Fields(expectedRows)...).String(), actual.String())
}

func hasGlyph(font *oled.Font, r rune) bool {
	_, ok := font.Lookup(r)
	return ok
}

const (
	bdfHead = "STARTFONT 2.1\nFONTBOUNDINGBOX 3 4 0 -1\nFONT_ASCENT 3\nFONT_DESCENT 1\n"
	bdfBody = "STARTCHAR i\nENCODING 105\nDWIDTH 2 0\nBBX 1 3 0 0\nBITMAP\n80\n00\n80\nENDCHAR\n" +
		"STARTCHAR v\nENCODING 118\nDWIDTH 5 0\nBBX 3 2 1 -1\nBITMAP\nA0\n40\nENDCHAR\n"
	bdf = bdfHead + bdfBody + "ENDFONT\n"

	gfx = `const uint8_t TinyBitmaps[] PROGMEM = {0xA0, 0xA8};
		const GFXglyph TinyGlyphs[] PROGMEM = {
			{0, 1, 3, 2, 0, -3}, // 0x69 'i'
			{1, 3, 2, 5, 1, -1}};
		const GFXfont Tiny PROGMEM = {(uint8_t *)TinyBitmaps, (GFXglyph *)TinyGlyphs, 0x69, 0x6A, 4};`

	ivi = `
		#......#
		........
		#..#.#.#
		....#...`
)

func TestBDF(t *testing.T) {
	for _, file := range []string{
		bdf,
		bdfHead + bdfBody,
		bdfBody,
		"STARTFONT 2.1\nFONTBOUNDINGBOX \"3 4 0 -1\"\nFONT_ASCENT 0\nFONT_DESCENT 0\n" + bdfBody,
	} {
		font, err := ReadBDF("f", []byte(file))
		require.NoError(t, err, file)
		assertText(t, font, "ivi", ivi)
		assert.Equal(t, []int{4, 3, 9}, []int{font.Height, font.Ascent, font.Measure("ivi")})
	}
}

func TestInvalidBDFIsRejected(t *testing.T) {
	for file, cause := range map[string]string{
		bdf[:len(bdf)-20]:                                 "f:19: the font is truncated",
		bdfHead + "CHARS 3\n" + bdfBody:                   "ends after 2 complete glyphs",
		strings.Replace(bdf, "BBX 3 2", "BBX 3 99999", 1): "f:17: a number is \"99999\", out of range",
		strings.Replace(bdf, "A0\n", "", 1):               "does not have the 2 rows",
		"hello":                                           "f:1: not a BDF font",
	} {
		_, err := ReadBDF("f", []byte(file))
		assert.ErrorContains(t, err, cause)
	}
}

func TestUnknownEncodingMapsToPrivateUseArea(t *testing.T) {
	for properties, isUnicode := range map[string]bool{
		"CHARSET_REGISTRY \"ISO10646\"\nCHARSET_ENCODING \"1\"": true,
		"CHARSET_REGISTRY \"ISO-8859\"\nCHARSET_ENCODING \"1\"": true,
		"FONT icons": true,
		"CHARSET_REGISTRY \"Windows\"\nCHARSET_ENCODING \"1252\"":       true,
		"CHARSET_REGISTRY \"ISO8859\"\nCHARSET_ENCODING \"15\"":         false,
		"CHARSET_REGISTRY \"RAWIN\"\nCHARSET_ENCODING \"R\"":            false,
		"FONT -misc-fixed-medium-r-normal--8-80-75-75-c-50-koi8-r":      false,
		"CHARSET_REGISTRY \"Adobe\"\nCHARSET_ENCODING \"FontSpecific\"": false,
	} {
		font, err := ReadBDF("f", []byte(bdfHead+properties+"\n"+strings.Replace(bdfBody, "118", "233", 1)))
		require.NoError(t, err)
		assert.True(t, hasGlyph(font, 'i'))
		assert.Equal(t, isUnicode, hasGlyph(font, 'é'), properties)
		assert.Equal(t, !isUnicode, hasGlyph(font, symbolArea+233), properties)
	}
}

func TestIconFontKeepsPrivateUseGlyphs(t *testing.T) {
	source := bdfHead + "CHARSET_REGISTRY \"FontSpecific\"\n" + strings.Replace(bdfBody, "118", "57345", 1)
	font, err := ReadBDF("f", []byte(source))
	require.NoError(t, err)
	assert.True(t, hasGlyph(font, 0xe001))
}

func parseFontSource(source string) (*oled.Font, error) {
	return FromListing(csource.Parse("f", []byte(source)), "")
}

func TestGFXFont(t *testing.T) {
	font, err := parseFontSource(gfx)
	require.NoError(t, err)
	assertText(t, font, "iji", ivi)
	assert.Equal(t, []int{4, 3}, []int{font.Height, font.Ascent})

	font, err = parseFontSource(strings.Replace(gfx, "0x69, 0x6A", "0xE8, 0xE9", 1))
	require.NoError(t, err)
	assert.False(t, hasGlyph(font, 'é'), "the encoding is not detected as Latin-1")

	_, err = parseFontSource(strings.Replace(gfx, "0x6A", "0x7E", 1))
	require.ErrorContains(t, err, "f:5: Tiny has 22 characters, but TinyGlyphs has only 2")
	_, err = parseFontSource(strings.Replace(gfx, "{1, 3", "{2, 3", 1))
	require.ErrorContains(t, err, "f:2: the glyph of character 0x6a is out of the bounds of TinyBitmaps")
	_, err = parseFontSource("char logo[] = {1, 2, 3, 4, 5};")
	require.ErrorContains(t, err, "contains no supported font")
}

// buildColumnTable returns C source for characters of the built-in 6x8 font, with five bytes per character.
func buildColumnTable(characters []rune) string {
	source := "const char font[] = {"
	for _, r := range characters {
		g, ok := oled.Font6x8.Lookup(r)
		if !ok {
			g, _ = oled.Font6x8.Lookup('?')
		}
		columns := g.Bytes()[1:]
		if r == '█' {
			columns = []byte{0xff, 0xff, 0xff, 0xff, 0xff}
		}
		for _, column := range columns {
			source += fmt.Sprint(column, ",")
		}
	}
	return source + "};"
}

func TestColumnTable(t *testing.T) {
	characters := make([]rune, 256)
	for code := range characters {
		characters[code] = rune(code)
	}
	characters[0x82] = 'é'
	characters[0xdb] = '█'
	for table, isCP437 := range map[string]bool{buildColumnTable(characters): true, buildColumnTable(characters[' ':0xf0]): false} {
		font, err := parseFontSource(table)
		require.NoError(t, err)
		actual, _ := font.Glyph('R')
		expected, _ := oled.Font6x8.Glyph('R')
		assert.Equal(t, expected.Bytes()[1:], actual.Bytes())
		assert.Equal(t, []int{8, 6, 0}, []int{font.Height, actual.Advance, actual.Offset.Y})
		assert.Equal(t, isCP437, hasGlyph(font, 'é'))
	}
}

func TestOutline(t *testing.T) {
	font, err := ReadOutline(goregular.TTF, 20)
	require.NoError(t, err)
	g, _ := font.Glyph('H')
	litBounds := g.LitBounds().Add(g.Offset)
	assert.Equal(t, font.Ascent, litBounds.Max.Y, "the glyph ends at the baseline")
	assert.Equal(t, 14, litBounds.Dy(), "this font's capitals are 0.72 of the em")
	assert.Equal(t, 14, g.Advance)
	assert.True(t, hasGlyph(font, 'é'))
	assert.False(t, hasGlyph(font, '天'))

	_, err = ReadOutline(goregular.TTF[:100], 20)
	require.ErrorContains(t, err, "corrupt")
}

// outlineSamples have the glyphs of gfx, drawn as squares of a quarter em.
var outlineSamples = []string{"outline/tiny.ttf", "outline/tiny.otf"}

func readSample(tb testing.TB, path string) []byte {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join("../testdata", path))
	require.NoError(tb, err)
	return data
}

func TestTrueTypeAndCFFOutlines(t *testing.T) {
	for _, path := range outlineSamples {
		font, err := ReadOutline(readSample(t, path), 4)
		require.NoError(t, err, path)
		assertText(t, font, "iji", ivi)
	}
}

func TestThinStrokesDoNotDropOut(t *testing.T) {
	for size := 8; size <= 14; size++ {
		font, err := ReadOutline(goregular.TTF, size)
		require.NoError(t, err)
		for _, r := range "1lIHT" {
			g, _ := font.Glyph(r)
			litBounds := g.LitBounds()
			assert.Greater(t, litBounds.Dy(), size/2, "%c at %d pixels", r, size)
			for y := litBounds.Min.Y; y < litBounds.Max.Y; y++ {
				assert.Positive(t, g.Crop(oled.Box(0, y, g.Width, 1)).CountLit(), "%c at %d pixels", r, size)
			}
		}
	}
}

func TestSheetContainsEachGlyphOnce(t *testing.T) {
	litCount := 0
	for r := range rune(0x10000) {
		if g, ok := oled.Font6x8.Lookup(r); ok {
			litCount += g.CountLit()
		}
	}
	sheet := NewSheet(oled.Font6x8, oled.Font6x8.Characters)
	assert.Equal(t, litCount, sheet.RenderImage().CountLit())
	for _, page := range sheet.RenderPages() {
		assert.Equal(t, image.Rect(0, 0, oled.Width, oled.Height), page.Bounds())
		litCount -= page.CountLit()
	}
	assert.Zero(t, litCount)
}
