package font

import (
	"image"
	"math"
	"slices"
	"strconv"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/asset/csource"
	"oledsnake/internal/lazyregexp"
	"oledsnake/internal/oled"
)

// cellFormat is the size and packing of a glyph.
type cellFormat struct {
	bitmap.Packing
	size image.Point
}

func (f cellFormat) unpack(data []byte) *oled.Bitmap { return f.Unpack(data, f.size) }

// listCellFormats returns the formats with a plausible aspect ratio and byteCount bytes.
func listCellFormats(byteCount int) []cellFormat {
	const minLineCount, maxAspectRatio = 3, 4
	var formats []cellFormat
	for lineLength := 1; 8*lineLength <= maxAspectRatio*byteCount/lineLength; lineLength++ {
		lineCount := byteCount / lineLength
		if byteCount%lineLength != 0 || lineCount < minLineCount || lineCount > min(maxAspectRatio*8*lineLength, MaxGlyphSide) {
			continue
		}
		for _, packing := range bitmap.ListPackings() {
			f := cellFormat{packing, image.Pt(8*lineLength, lineCount)}
			if f.IsVertical {
				f.size = image.Pt(f.size.Y, f.size.X)
			}
			formats = append(formats, f)
		}
	}
	return formats
}

// labeledCell is the data of one glyph, and its character.
type labeledCell struct {
	character rune
	data      []byte
}

// minSimilarity separates fonts from other data. Tables from real projects score above 0.47, and images below 0.35.
const minSimilarity = 0.4

// inferCellFormat returns the format in which samples, of equal length, are most similar to the same characters
// of the built-in 8x16 font. The similarity is their mean correlation, less a penalty for having few samples.
func inferCellFormat(samples []labeledCell) (best cellFormat, similarity float64) {
	const (
		minSampleCount    = 4   // after which a dissimilar format is rejected
		chanceCorrelation = 0.2 // the standard deviation for one sample of other data
	)
	if len(samples) == 0 {
		return best, 0
	}
	references := make([]coverage, len(samples))
	for i, sample := range samples {
		g, _ := oled.Font8x16.Lookup(sample.character)
		references[i] = computeCoverage(&g.Bitmap)
	}
	for _, format := range listCellFormats(len(samples[0].data)) {
		sum := 0.0
		for i, sample := range samples {
			sum += correlate(computeCoverage(format.unpack(sample.data)), references[i])
			if i == minSampleCount-1 && sum < minSampleCount*minSimilarity/2 {
				break
			}
		}
		if mean := (sum - chanceCorrelation) / float64(len(samples)); mean > similarity {
			best, similarity = format, mean
		}
	}
	return best, similarity
}

const coverageSide = 6

// coverage holds the lit area in each cell of a grid over a glyph's lit bounds, so it is independent of the font size.
type coverage [coverageSide * coverageSide]float64

func computeCoverage(pixels *oled.Bitmap) (c coverage) {
	const sampleCount = 4 * coverageSide // per side
	bounds := pixels.LitBounds()
	for y := range sampleCount {
		for x := range sampleCount {
			if pixels.IsLit(bounds.Min.X+(2*x+1)*bounds.Dx()/(2*sampleCount), bounds.Min.Y+(2*y+1)*bounds.Dy()/(2*sampleCount)) {
				c[y*coverageSide/sampleCount*coverageSide+x*coverageSide/sampleCount]++
			}
		}
	}
	return c
}

// correlate returns Pearson's correlation coefficient, or 0 if a or b is uniform.
func correlate(a, b coverage) float64 {
	var sumA, sumB, sumAA, sumAB, sumBB float64
	for i := range a {
		sumA += a[i]
		sumB += b[i]
		sumAA += a[i] * a[i]
		sumAB += a[i] * b[i]
		sumBB += b[i] * b[i]
	}
	count := float64(len(a))
	varianceProduct := (count*sumAA - sumA*sumA) * (count*sumBB - sumB*sumB)
	if varianceProduct == 0 {
		return 0
	}
	return (count*sumAB - sumA*sumB) / math.Sqrt(varianceProduct)
}

// unpackCells returns the glyph of each cell, cropped to the first of statedSizes that only removes padding.
// A stated size may be in either orientation.
func (f cellFormat) unpackCells(cells []labeledCell, statedSizes []image.Point) []oled.Glyph {
	var litBounds image.Rectangle
	bitmaps := make([]*oled.Bitmap, len(cells))
	for i, cell := range cells {
		bitmaps[i] = f.unpack(cell.data)
		litBounds = litBounds.Union(bitmaps[i].LitBounds())
	}
	var areas []image.Rectangle
	for _, size := range statedSizes {
		areas = append(areas, image.Rect(0, 0, size.X, size.Y), image.Rect(0, 0, size.Y, size.X))
	}
	areas = append(areas, image.Rectangle{Max: f.size})
	area := areas[slices.IndexFunc(areas, func(area image.Rectangle) bool {
		hasAllLines := f.IsVertical && area.Dx() == f.size.X || !f.IsVertical && area.Dy() == f.size.Y
		return hasAllLines && litBounds.In(area) && area.In(image.Rectangle{Max: f.size})
	})]
	// Drivers add a blank column to narrow glyphs, unless the font is in rows that already include one.
	const maxUnspacedWidth = 5
	advance, fullWidthCount := area.Dx(), 0
	for _, pixels := range bitmaps {
		if pixels.LitBounds().Dx() == advance {
			fullWidthCount++
		}
	}
	if advance <= maxUnspacedWidth && (f.IsVertical || 2*fullWidthCount > len(cells)) {
		advance++
	}
	result := make([]oled.Glyph, len(cells))
	for i, pixels := range bitmaps {
		result[i] = oled.Glyph{Bitmap: *pixels.Crop(area), Advance: advance}
	}
	return result
}

// integerPattern matches at most two digits, so that the name asc2_1206 yields 12 and 6.
var integerPattern = lazyregexp.New(`\d\d?`)

// findStatedSizes returns each pair of consecutive integers in array's descriptor, name and comments.
func findStatedSizes(listing *csource.Listing, array *csource.Array) []image.Point {
	const maxIntegerCount = 8 // per text
	integers := slices.Clone(listing.FindDescriptor(array).Numbers)
	for _, text := range append([]string{array.Name}, array.Comments...) {
		for _, digits := range integerPattern().FindAllString(text, maxIntegerCount) {
			value, _ := strconv.Atoi(digits) // two digits always parse
			integers = append(integers, value)
		}
	}
	var sizes []image.Point
	for i := 1; i < len(integers); i++ {
		sizes = append(sizes, image.Pt(integers[i-1], integers[i]))
	}
	return sizes
}
