package font

import (
	"cmp"
	"image"
	"strings"
	"unicode"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/asset/csource"
	"oledsnake/internal/oled"
)

// The fields of a GFXglyph, from Adafruit's gfxfont.h.
const (
	gfxOffset = iota
	gfxWidth
	gfxHeight
	gfxAdvance
	gfxLeft
	gfxTop // offset from the baseline, positive downwards
	gfxFields
)

// decodeGFX decodes a GFXfont: a table of the bitmaps, the glyphs, the first and last codes, and the line height.
func decodeGFX(listing *csource.Listing, array *csource.Array) *Definition {
	table := listing.FindDescriptor(array)
	if len(table.Members) != 2 || len(table.Numbers) != 3 {
		return nil
	}
	definition, err := decodeGFXTable(listing, table)
	if err != nil {
		definition = defineInvalid(err, table.Members...)
	}
	definition.Declaration = table.Declaration
	return definition
}

func decodeGFXTable(listing *csource.Listing, table *csource.Table) (*Definition, error) {
	bitmaps, records := table.Members[0], table.Members[1]
	first, last, height := table.Numbers[0], table.Numbers[1], table.Numbers[2]
	if err := cmp.Or(bitmaps.Err, bitmaps.RangeErr, records.Err); err != nil {
		return nil, err
	}
	count := len(records.Bytes) / gfxFields
	if count > 0 && count == last-first && last == '~' { // ThingPulse's converter omits the last glyph
		last--
	}
	switch {
	case first < 0 || last < first || last > unicode.MaxRune || height < 1 || height > MaxGlyphSide:
		return nil, table.Errorf("%s has an invalid first character, last character or line height", table.Name)
	case count <= last-first:
		return nil, table.Errorf("%s has %d characters, but %s has only %d", table.Name, last-first+1, records.Name, count)
	case countGFXPixels(records) > bitmap.MaxPixels: // glyphs may share their bytes, so the file's length is no bound
		return nil, table.Errorf("the glyphs of %s exceed the limit of 268 million pixels in total", table.Name)
	}

	glyphSet := glyphs{}
	for code := first; code <= last; code++ {
		getField := func(n int) int { return records.Number((code-first)*gfxFields + n) }
		g, ok := decodeGFXGlyph(getField, bitmaps.Bytes)
		if !ok {
			return nil, records.Errorf("the glyph of character %#x is out of the bounds of %s", code, bitmaps.Name)
		}
		if isGap := g.Advance == 0 && g.Bounds().Empty(); !isGap {
			glyphSet[rune(code)] = g
		}
	}
	// A GFXfont has no ascent, so the tallest glyph defines it, unless the font command wrote an ASCENT constant.
	ascent, hasAscent := listing.Constant(strings.ToUpper(table.Name) + "_ASCENT")
	if !hasAscent {
		ascent = -glyphSet.computeExtent().Min.Y
		glyphSet = glyphSet.remapUnlessLatin1()
	}
	ascent = min(max(ascent, 0), MaxGlyphSide)
	return glyphSet.addVerticalOffset(ascent).define(height, ascent, bitmaps, records), nil
}

func countGFXPixels(records *csource.Array) (pixelCount int64) {
	for start := 0; start+gfxFields <= len(records.Bytes); start += gfxFields {
		pixelCount += int64(records.Bytes[start+gfxWidth]) * int64(records.Bytes[start+gfxHeight])
	}
	return pixelCount
}

// decodeGFXGlyph unpacks a glyph whose rows are not padded to bytes.
func decodeGFXGlyph(getField func(int) int, bitmaps []byte) (oled.Glyph, bool) {
	offset := getField(gfxOffset)
	width, height := int(uint8(getField(gfxWidth))), int(uint8(getField(gfxHeight)))
	length := (width*height + 7) / 8
	if length > 0 && (offset < 0 || offset > len(bitmaps)-length) {
		return oled.Glyph{}, false
	}
	pixels := oled.Generate(width, height, func(x, y int) bool {
		bit := y*width + x
		return bitmaps[offset+bit/8]<<(bit%8)&0x80 != 0
	})
	corner := image.Pt(int(int8(getField(gfxLeft))), int(int8(getField(gfxTop))))
	return oled.Glyph{Bitmap: *pixels, Offset: corner, Advance: int(uint8(getField(gfxAdvance)))}, true
}
