package font

import (
	"fmt"
	"image"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/simplifiedchinese"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/asset/csource"
	"oledsnake/internal/oled"
)

func formatLiterals(data []byte) string {
	return strings.ReplaceAll(fmt.Sprintf("% #x", data), " ", ",") + ","
}

func assertSameGlyphs(t *testing.T, expected *oled.Font, source, characters string) {
	t.Helper()
	actual, err := parseFontSource(source)
	require.NoError(t, err, "%.80s", source)
	var expectedFrame, actualFrame oled.Frame
	expectedFrame.DrawText(0, 0, characters, expected, oled.On)
	actualFrame.DrawText(0, 0, characters, actual, oled.On)
	assert.Equal(t, expectedFrame.Bitmap().String(), actualFrame.Bitmap().String(), "%.80s", source)
}

func TestASCIITableInEachOrder(t *testing.T) {
	for _, packing := range bitmap.ListPackings() {
		source := "char asc2_1206[] = {"
		for r := ' '; r <= 'Z'; r++ {
			g, _ := oled.Font6x12.Lookup(r)
			source += formatLiterals(packing.Pack(&g.Bitmap))
		}
		assertSameGlyphs(t, oled.Font6x12, source+"};", "Z42 JQ!")
	}
}

func TestASCIITableVariants(t *testing.T) {
	var words, withWidths, withHeader string
	for r := ' '; r <= '~'; r++ {
		g, _ := oled.Font6x12.Lookup(r)
		for _, row := range bitmap.Adafruit.Pack(&g.Bitmap) {
			words += fmt.Sprintf("%#x,", int(row)<<8)
		}
		withWidths += "5," + formatLiterals(bitmap.Column.Pack(&g.Bitmap))
		withHeader += formatLiterals(bitmap.SSD1306.Pack(&g.Bitmap))
	}
	for _, source := range []string{
		"uint16_t rows[] = {" + words + "}; FontDef small = {6, 12, rows, NULL};",
		"uint16_t rows[] = {" + words + "}; char widths[] = {" + strings.Repeat("6,", 95) + "}; Font f = {16, 12, rows, widths};",
		"char a[] = {" + withWidths + "};",
		"char a[] = {0, 6, 12, ' '," + withHeader + "};",
		"char font[] = {0, 6, 12, 32," + withHeader + "0};",
	} {
		assertSameGlyphs(t, oled.Font6x12, source, "Hi 42g")
	}
}

func TestNarrowKeyedGlyphsHaveSpacing(t *testing.T) {
	for _, entry := range []string{"['%[1]c'] = {%[2]s},", "[%[1]d] = {%[2]s},", "{%[2]s}, // '%[1]c'"} {
		source := "char a[128][5] = {"
		if entry[0] == '[' {
			source += "[0 ... 31] = {0},"
		}
		for _, r := range "24CEFP" {
			g, _ := oled.Font6x8.Lookup(r)
			source += fmt.Sprintf(entry, r, formatLiterals(bitmap.SSD1306.Pack(&g.Bitmap)[1:])) + "\n"
		}
		font, err := parseFontSource(source + "};")
		require.NoError(t, err, entry)
		assert.Equal(t, 12, font.Measure("PE"), entry)
		expected, _ := oled.Font6x8.Lookup('P')
		actual, _ := font.Lookup('P')
		assert.Equal(t, expected.Crop(oled.Box(1, 0, 5, 8)).String(), actual.String(), entry)
	}
}

// buildDotFactorySource returns characters of the built-in 6x12 font, without their blank column, and one unused glyph.
func buildDotFactorySource(format cellFormat, isFlipped bool) string {
	var bitmaps, descriptors string
	offset := 0
	for r := '0'; r <= 'Z'; r++ {
		g, _ := oled.Font6x12.Lookup(r)
		data := format.Pack(oled.Generate(format.size.X, format.size.Y, func(x, y int) bool {
			if isFlipped {
				y = format.size.Y - 1 - y
			}
			return g.IsLit(x, y)
		}))
		bitmaps += fmt.Sprintf("/* @%d '%c' (5 pixels wide) */ %s\n", offset, r, formatLiterals(data))
		if r == '@' {
			descriptors += "{0, 0},"
		} else {
			descriptors += fmt.Sprintf("{5, %d},", offset)
		}
		offset += len(data)
	}
	return "char aBitmaps[] = {" + bitmaps + "}; int aDescriptors[][2] = {" + descriptors + "};"
}

func TestDotFactoryInEachOrder(t *testing.T) {
	for _, packing := range bitmap.ListPackings() {
		format := cellFormat{packing, image.Pt(5, 16)}
		assertSameGlyphs(t, oled.Font6x12, buildDotFactorySource(format, false), "Z42?JQ")
		assertSameGlyphs(t, oled.Font6x12, buildDotFactorySource(format, true), "Z42?JQ")
	}
	_, err := parseFontSource("char aBitmaps[] = {1, 2}; int aDescriptors[][2] = {{1, 0}, {1, 9}};")
	require.ErrorContains(t, err, "the glyphs that aDescriptors describes match no supported byte order")
}

// buildU8x8Source returns three characters of the built-in 8x16 font, without the last byte, which is 0.
func buildU8x8Source() string {
	data := []byte{'A', 'C', 1, 2}
	for _, r := range "ABC" {
		g, _ := oled.Font8x16.Lookup(r)
		data = append(data, bitmap.SSD1306.Pack(&g.Bitmap)...)
	}
	return "char a[] = {" + formatLiterals(data[:len(data)-1]) + "};"
}

func TestU8x8Tiles(t *testing.T) {
	assertSameGlyphs(t, oled.Font8x16, buildU8x8Source(), "CAB")
}

func TestGFXFontWithoutItsLastGlyph(t *testing.T) {
	font, err := parseFontSource("char b[] = {0x80}; GFXglyph g[] = {{0, 1, 1, 2, 0, -1}}; GFXfont f = {b, g, 0x7d, 0x7e, 1};")
	require.NoError(t, err)
	assertText(t, font, "}}", "#.#")
}

func TestGFXFontPixelLimit(t *testing.T) {
	_, err := parseFontSource("char b[] = {0}; GFXglyph g[] = {" + strings.Repeat("{0, 255, 255, 9, 0, 0},", 5000) +
		"}; GFXfont f = {b, g, 0, 4999, 9};")
	require.ErrorContains(t, err, "the glyphs of f exceed the limit of 268 million pixels")
}

func TestKeyedTableSyntaxVariants(t *testing.T) {
	const characters = "时温度"
	for _, c := range []struct {
		// In entry, %[1]c is the character, %[2]s its bytes and %[3]s its UTF-8 encoding.
		opening, entry, closing string
		order                   bitmap.Order
		isGBK                   bool
	}{
		{"Cell a[] = {", `"%[1]c", %[2]s`, `"", ` + strings.Repeat("0xff,", 24) + "};", bitmap.SSD1306, false},
		{"Cell a[] = {", `{{"%[1]c"}, {%[2]s}},`, "};", bitmap.Column, true},
		{"char a[][24] = {", `{%[2]s},/*"%[1]c",0*/`, "};", bitmap.U8g2, true},
		{"char a[] = {", `/*-- 文字: %[1]c --*/ /*-- 12x12 --*/ %[2]s`, "};", bitmap.SSD1306, false},
		{"char a[][28] = {", `{%[3]s 0, %[2]s},`, "};", bitmap.SSD1306, false},
		{"a = {", `'%[1]c': [%[2]s],`, "}", bitmap.Adafruit, false},
		{"a = {", `%#[1]x: bytes([%[2]s]),`, "}", bitmap.Adafruit, false},
		{"a = {", `0x%[4]x: [%[2]s],`, "}", bitmap.Adafruit, false},
	} {
		source := c.opening
		for _, r := range characters {
			g, _ := oled.Font12x12.Lookup(r)
			source += fmt.Sprintf(c.entry, r, formatLiterals(c.order.Pack(&g.Bitmap)), formatLiterals([]byte(string(r))), string(r)) + "\n"
		}
		if c.isGBK {
			source, _ = simplifiedchinese.GBK.NewEncoder().String(source)
		}
		assertSameGlyphs(t, oled.Font12x12, source+c.closing, characters)
	}
}

// The glyphs of each font are "i" and "j", as in the GFXfont of TestGFXFont.
const fontToPyProperties = "def height():\n return 4\ndef hmap():\n return %s\ndef min_ch():\n return 105\ndef max_ch():\n return 106\n"

// proportionalSources holds one font in the ThingPulse, GLCD and font_to_py formats.
var proportionalSources = []string{
	"char a[] = {5, 4, 'i', 2, 0, 0, 1, 2, 0, 1, 4, 5, 0x05, 0x00, 0x04, 0x08, 0x04};",
	"GLCDFONTDECL(a) = {0, 13, 4, 4, 'i', 2, 1, 4, 0x50, 0x00, 0x40, 0x80, 0x40};",
	fmt.Sprintf(fontToPyProperties, "True") + `_font = b'\0\0\2\0\x80\0\x80\0\5\0\0\0\x50\x20'` + "\n" + `_index = b'\0\0\2\0\x08\0\x0e\0'`,
	fmt.Sprintf(fontToPyProperties, "False") + `_font = b'\0\0\2\0\5\0\5\0\0\4\x08\4\0'` + "\n" + `_index = b'\0\0\2\0\2\0\6\0\6\0\x0d\0'`,
	fmt.Sprintf(fontToPyProperties, "False") + `_font = b'\2\0\5\0\0\0\0\0\5\0\0\4\x08\4\0'` + "\n" + `_sparse = b'i\0\0\0j\0\1\0'`,
}

func TestProportionalFormats(t *testing.T) {
	for _, source := range proportionalSources {
		font, err := parseFontSource(source)
		require.NoError(t, err, source)
		assertText(t, font, "iji", ivi)
	}
}

func TestU8g2MetricsAndUnicodeGlyphs(t *testing.T) {
	// Every field has 4 bits. The glyph is 3x2 at (1, -1) with an advance of 5, and its runs are 0+1, 1+1 and 1+1.
	const header, glyph = `\2\0\4\4\4\4\4\4\4\3\4\0\377\3\377\3\377\0\0\0\0\0\11`, `\x23\x79\x0d\x21\x22`
	const source = `const uint8_t u8g2_font_a[] SECTION("a") = "` + header + `j\7` + glyph + `\0\0"` + "\n" +
		`"\0\4\377\377\x6e\x29\10` + glyph + `\0";`
	font, err := parseFontSource(source)
	require.NoError(t, err)
	assertText(t, font, "j温", "......... ......... .#.#..#.# ..#....#.")
	assert.Equal(t, []int{4, 3}, []int{font.Height, font.Ascent})

	_, err = parseFontSource(strings.Replace(source, glyph+`\0";`, `";`, 1))
	require.ErrorContains(t, err, "f:1: the u8g2 font u8g2_font_a is truncated")
}

func TestSelectorIsRequiredForSeveralFonts(t *testing.T) {
	listing := csource.Parse("f", []byte(gfx+"namespace N { char a[] = {5, 4, 'i', 1, 0, 0, 1, 7, 0x05}; }"))
	_, err := FromListing(listing, "")
	require.EqualError(t, err, "the file has 2 fonts; append :NAME to the file name to select one: Tiny, a")
	for selector, expectedAdvance := range map[string]int{"Tiny": 2, "TinyBitmaps": 2, "a": 7, "N::a": 7} {
		font, err := FromListing(listing, selector)
		require.NoError(t, err, selector)
		assert.Equal(t, expectedAdvance, font.Measure("i"), selector)
	}
}

func TestFontWithElseRequiresAKnownMacro(t *testing.T) {
	const font = "char a[] = {5, 4, 'i', 1, 0, 0, 1,\n#if WIDE\n7,\n#else\n3,\n#endif\n0x05};"
	for source, expectedAdvance := range map[string]int{
		"#define WIDE 1\n" + font:                           7,
		"#define WIDE 1\n#undef WIDE\n" + font:              3,
		"#ifndef H\n#define WIDE 0\n" + font + "\n#endif\n": 3,
		"#ifdef AVR\nchar a[] PROGMEM = {\n#else\nchar a[] = {\n#endif\n5, 4, 'i', 1, 0, 0, 1, 4, 0x05};": 4,
	} {
		actual, err := parseFontSource(source)
		require.NoError(t, err, source)
		assert.Equal(t, expectedAdvance, actual.Measure("i"), source)
	}
	for _, source := range []string{
		font,
		"#ifndef WIDE\n#define WIDE 1\n#endif\n" + font,
		"#define WIDE OTHER\n" + font,
		strings.Replace(gfx, "{0, 1, 3, 2, 0, -3},", "\n#if WIDE\n{0, 1, 3, 4, 0, -3},\n#else\n{0, 1, 3, 2, 0, -3},\n#endif", 1),
	} {
		_, err := parseFontSource(source)
		assert.ErrorContains(t, err, "contains #else, and this file does not determine the macro WIDE; add its #define", source)
	}
}

func TestOtherDataIsNotAFont(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for length := 8; length <= 2048; length += 56 {
		data := make([]byte, length)
		_, _ = random.Read(data[length/16:])
		assert.Empty(t, FindAll(csource.Parse("f", []byte("char a[] = {"+formatLiterals(data)+"};"))), length)
	}
	assert.Empty(t, FindAll(csource.Parse("f", readSample(t, "image2lcd-frames/ball.h"))))
}

const microOLEDSource = "char a[] = {2, 16, 'i', 3, 0, 4,  1, 0, 0, 2,  0, 0, 0, 0,  4, 4, 0, 0,  0, 0, 0, 0};"

func TestMicroOLEDAtlas(t *testing.T) {
	font, err := parseFontSource(microOLEDSource)
	require.NoError(t, err)
	assertText(t, font, "ijk", "#..... ...#.. ....##")
}

func TestWidthByteWithFlagsIsRejected(t *testing.T) {
	source := "char a[] = {"
	for r := ' '; r <= '~'; r++ {
		g, _ := oled.Font6x12.Lookup(r)
		source += fmt.Sprint(5+0x80*strings.Count("gjpqy", string(r)), ",") + formatLiterals(bitmap.Column.Pack(&g.Bitmap))
	}
	_, err := parseFontSource(source + "};")
	require.ErrorContains(t, err, "a: the width of character 0x67 is 133, but its cell is 6 pixels wide")
}
