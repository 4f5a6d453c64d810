package font

import (
	"image"
	"unicode"
	"unicode/utf8"

	"oledsnake/internal/asset/csource"
	"oledsnake/internal/oled"
)

// glyphs holds the glyphs of a font during decoding.
type glyphs map[rune]oled.Glyph

// computeExtent returns the smallest rectangle that holds every glyph's box.
func (glyphSet glyphs) computeExtent() image.Rectangle {
	var extent image.Rectangle
	for _, g := range glyphSet {
		extent = extent.Union(g.Bounds().Add(g.Offset))
	}
	return extent
}

// addVerticalOffset adds distance to each vertical offset. Moving by the ascent makes baseline offsets relative to the line's top.
func (glyphSet glyphs) addVerticalOffset(distance int) glyphs {
	for r, g := range glyphSet {
		g.Offset.Y += distance
		glyphSet[r] = g
	}
	return glyphSet
}

// symbolArea is the start of the private-use range to which Windows maps symbol fonts.
const symbolArea = 0xf000

// remapUnknownEncoding keeps ASCII and private-use glyphs, and moves codes 128 to 255
// to symbolArea, so that they are not decoded as Latin-1 letters.
func (glyphSet glyphs) remapUnknownEncoding() glyphs {
	remapped := glyphs{}
	for code, g := range glyphSet {
		_, isOccupied := glyphSet[symbolArea+code]
		switch {
		case code < utf8.RuneSelf, unicode.Is(unicode.Co, code):
			remapped[code] = g
		case code <= 0xff && !isOccupied:
			remapped[symbolArea+code] = g
		}
	}
	return remapped
}

// isLikelyLatin1 reports whether accented letters are at their Latin-1 codes, where many GFXfonts have Cyrillic.
// An accented letter has the advance of its base letter, and more lit pixels.
func (glyphSet glyphs) isLikelyLatin1() bool {
	for _, pair := range [][2]rune{{'é', 'e'}, {'à', 'a'}, {'ü', 'u'}, {'õ', 'o'}, {'ñ', 'n'}} {
		accented, plain := glyphSet[pair[0]], glyphSet[pair[1]]
		if plain.Advance == 0 || accented.Advance != plain.Advance || accented.CountLit() <= plain.CountLit() {
			return false
		}
	}
	return true
}

// remapUnlessLatin1 applies remapUnknownEncoding unless the glyphs appear to be Latin-1.
func (glyphSet glyphs) remapUnlessLatin1() glyphs {
	if glyphSet.isLikelyLatin1() {
		return glyphSet
	}
	return glyphSet.remapUnknownEncoding()
}

// findBaseline returns the row below a capital or a digit, for formats whose offsets are relative to the top of the line.
func (glyphSet glyphs) findBaseline(height int) int {
	for _, r := range "HEA10" {
		if g := glyphSet[r]; g.CountLit() > 0 {
			return g.LitBounds().Max.Y
		}
	}
	return height - height/8
}

// define returns the definition of a font of these glyphs, whose offsets must be relative to the top of the line.
func (glyphSet glyphs) define(height, ascent int, arrays ...*csource.Array) *Definition {
	return &Definition{
		Declaration: arrays[0].Declaration,
		Arrays:      arrays,
		Font:        oled.NewFont(height, ascent, glyphSet),
	}
}

// defineInvalid returns the definition of a font whose data is invalid.
func defineInvalid(err error, arrays ...*csource.Array) *Definition {
	return &Definition{Declaration: arrays[0].Declaration, Arrays: arrays, Err: err}
}

// isByteArray reports whether array is valid, and has at least minLength bytes.
func isByteArray(array *csource.Array, minLength int) bool {
	return array.Err == nil && array.RangeErr == nil && len(array.Bytes) >= minLength
}
