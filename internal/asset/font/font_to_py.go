package font

import (
	"cmp"
	"encoding/binary"
	"image"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/asset/csource"
	"oledsnake/internal/oled"
)

// decodeFontToPy decodes a module written by font_to_py. In _font, each glyph is a 16-bit width and a bitmap.
// Functions return the other properties, and _index or _sparse holds the offsets of the glyphs.
func decodeFontToPy(listing *csource.Listing, array *csource.Array) *Definition {
	getProperty := func(name string) int {
		value, _ := listing.Constant(name)
		return value
	}
	index, height := cmp.Or(listing.Array("_sparse"), listing.Array("_index")), getProperty("height")
	if array.Name != "_font" || index == nil || height < 1 || height > MaxGlyphSide {
		return nil
	}
	if err := cmp.Or(array.Err, array.RangeErr, index.Err, index.RangeErr); err != nil {
		return defineInvalid(err, array, index)
	}
	var offsets map[rune]int
	if words := splitWords(index.Bytes); index.Name == "_sparse" {
		offsets = readSparseIndex(words, len(array.Bytes))
	} else {
		offsets = readDenseIndex(words, cmp.Or(getProperty("min_ch"), ' '), cmp.Or(getProperty("max_ch"), '~'))
	}
	if len(offsets) == 0 {
		return defineInvalid(index.Errorf("the length of %s does not match the font's characters", index.Name), array, index)
	}

	isHorizontal := getProperty("hmap") != 0
	packing := bitmap.Packing{IsVertical: !isHorizontal, IsLineMajor: true, IsHighBitFirst: isHorizontal != (getProperty("reverse") != 0)}
	glyphSet := glyphs{}
	remainingLength := 2 * len(array.Bytes) // glyphs rarely share data, which bounds the decoded size
	for r, offset := range offsets {
		const widthLength = 2
		record := array.Bytes[min(offset, len(array.Bytes)):]
		var size image.Point
		if len(record) >= widthLength {
			size = image.Pt(int(binary.LittleEndian.Uint16(record)), height)
		}
		remainingLength -= packing.ByteCount(size)
		if len(record) < widthLength+packing.ByteCount(size) || size.X > MaxGlyphSide || remainingLength < 0 {
			return defineInvalid(index.Errorf("a glyph in %s is out of the bounds of %s", index.Name, array.Name), array, index)
		}
		glyphSet[r] = oled.Glyph{Bitmap: *packing.Unpack(record[widthLength:], size), Advance: size.X}
	}
	ascent := cmp.Or(min(max(getProperty("baseline"), 0), height), glyphSet.findBaseline(height))
	return glyphSet.define(height, ascent, array, index)
}

// splitWords splits data into little-endian 16-bit integers.
func splitWords(data []byte) []int {
	words := make([]int, len(data)/2)
	for i := range words {
		words[i] = int(binary.LittleEndian.Uint16(data[2*i:]))
	}
	return words
}

// readDenseIndex reads one entry for each code from first to last. The length identifies the version of font_to_py.
func readDenseIndex(words []int, first, last int) map[rune]int {
	count, stride := last-first+1, 1
	hasDefaultGlyph := true // at offset 0, which missing characters share
	switch len(words) {
	case count + 2: // the default glyph, the start of each glyph, and the end of the last
	case 2 * (count + 1): // the start and end of each
		stride = 2
	case count + 1:
		hasDefaultGlyph = false
	default:
		return nil
	}
	if hasDefaultGlyph && count > 0 {
		words = words[stride:]
	}
	offsets := map[rune]int{}
	for i := range count {
		if offset := words[i*stride]; offset != 0 || !hasDefaultGlyph {
			offsets[rune(first+i)] = offset
		}
	}
	return offsets
}

// readSparseIndex reads pairs of a code and an offset. Later versions of font_to_py store the offset divided by 8.
func readSparseIndex(words []int, fontLength int) map[rune]int {
	unit := 8
	if len(words) > 0 && words[len(words)-1]*unit >= fontLength {
		unit = 1
	}
	offsets := map[rune]int{}
	for i := 0; i+1 < len(words); i += 2 {
		offsets[rune(words[i])] = words[i+1] * unit
	}
	return offsets
}
