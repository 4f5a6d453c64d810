package font

import (
	"image"
	"slices"
	"strings"
	"unicode/utf8"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/asset/csource"
	"oledsnake/internal/oled"
)

// proportionalCell is a labeledCell with its own width.
type proportionalCell struct {
	labeledCell
	width int
}

// decodeDotFactory decodes the output of The Dot Factory: NAMEBitmaps, and NAMEDescriptors with a width and an offset
// for each code. The tool can rotate and flip glyphs, so the format that is most similar to a known font is selected.
func decodeDotFactory(listing *csource.Listing, array *csource.Array) *Definition {
	const defaultSpaceWidth = 2
	stem, hasSuffix := strings.CutSuffix(array.Name, "Bitmaps")
	descriptors := listing.Array(stem + "Descriptors")
	if !hasSuffix || descriptors == nil || descriptors.Err != nil || !isByteArray(array, 1) {
		return nil
	}
	cells := splitByDescriptors(array, descriptors)
	var best glyphs
	maxSimilarity := minSimilarity
	for _, isFlipped := range []bool{false, true} {
		for _, packing := range bitmap.ListPackings() {
			glyphSet := unpackProportionalCells(cells, packing, isFlipped)
			if similarity := glyphSet.measureSimilarity(); similarity > maxSimilarity {
				best, maxSimilarity = glyphSet, similarity
			}
		}
	}
	if best == nil {
		return defineInvalid(array.Errorf("%s: the glyphs that %s describes match no supported byte order",
			array.Name, descriptors.Name), array, descriptors)
	}
	if _, hasSpace := best[' ']; !hasSpace {
		best[' '] = oled.Glyph{Advance: defaultSpaceWidth + 1}
	}
	height := best.computeExtent().Dy()
	return best.define(height, best.findBaseline(height), array, descriptors)
}

// splitByDescriptors returns the cell of each record with a width, or nil if a record is invalid.
// The characters come from the array's comments if each cell has one. Otherwise only ASCII codes are trusted.
func splitByDescriptors(array, descriptors *csource.Array) []proportionalCell {
	fieldCount := descriptors.InnermostLength // a height may precede the offset
	if fieldCount < 2 || len(descriptors.Bytes)%fieldCount != 0 {
		return nil
	}
	first := '!'
	if len(array.Labels) > 0 {
		first = array.Labels[0]
	}
	var cells []proportionalCell
	end := len(array.Bytes)
	for index := len(descriptors.Bytes)/fieldCount - 1; index >= 0; index-- {
		width, offset := descriptors.Number(index*fieldCount), descriptors.Number((index+1)*fieldCount-1)
		if width == 0 {
			continue
		}
		if width < 0 || width > MaxGlyphSide || offset < 0 || offset >= end {
			return nil
		}
		character := first + rune(index)
		if character >= utf8.RuneSelf {
			character += symbolArea
		}
		cells = append(cells, proportionalCell{labeledCell{character, array.Bytes[offset:end]}, width})
		end = offset
	}
	slices.Reverse(cells)
	if len(array.Labels) == len(cells) {
		for i, label := range array.Labels {
			cells[i].character = label
		}
	}
	return cells
}

// unpackProportionalCells returns the glyphs of cells, with the greatest height that fits all of them.
// A cell is longer if it is followed by a glyph that has no descriptor.
func unpackProportionalCells(cells []proportionalCell, packing bitmap.Packing, isFlipped bool) glyphs {
	height := MaxGlyphSide
	for _, cell := range cells {
		if packing.IsVertical {
			height = min(height, len(cell.data)/cell.width*8)
		} else {
			height = min(height, len(cell.data)/((cell.width+7)/8))
		}
	}
	glyphSet := glyphs{}
	for _, cell := range cells {
		pixels := packing.Unpack(cell.data, image.Pt(cell.width, height))
		if isFlipped {
			pixels = oled.Generate(cell.width, height, func(x, y int) bool { return pixels.IsLit(x, height-1-y) })
		}
		glyphSet[cell.character] = oled.Glyph{Bitmap: *pixels, Advance: cell.width + 1}
	}
	return glyphSet
}

// measureSimilarity returns the mean correlation of the sample characters with those of the built-in 8x16 font.
func (glyphSet glyphs) measureSimilarity() float64 {
	sum, count := 0.0, 0
	for _, character := range sampleCharacters {
		if g, ok := glyphSet[character]; ok {
			reference, _ := oled.Font8x16.Lookup(character)
			sum += correlate(computeCoverage(&g.Bitmap), computeCoverage(&reference.Bitmap))
			count++
		}
	}
	return sum / float64(max(count, 1))
}
