package font

import (
	"bytes"
	"image"
	"maps"
	"slices"
	"unicode"
	"unicode/utf8"

	"oledsnake/internal/asset/csource"
)

// decodeKeyedTable decodes glyphs that are each identified by their character, as Chinese glyphs are in STM32 tutorials
// and in MicroPython dictionaries. Cells of one length share a format, which inferCellFormat selects.
func decodeKeyedTable(listing *csource.Listing, array *csource.Array) *Definition {
	if !isByteArray(array, 1) {
		return nil
	}
	for _, split := range []func(*csource.Array) []labeledCell{splitByKeys, splitByPrefixes, splitByLabels} {
		cellsByLength := map[int][]labeledCell{}
		for _, cell := range split(array) {
			cellsByLength[len(cell.data)] = append(cellsByLength[len(cell.data)], cell)
		}
		glyphSet, decodedLength := glyphs{}, 0
		for _, length := range slices.Sorted(maps.Keys(cellsByLength)) {
			if cells := cellsByLength[length]; glyphSet.addCells(cells, findStatedSizes(listing, array)) {
				decodedLength += length * len(cells)
			}
		}
		if 2*decodedLength > len(array.Bytes) {
			height := glyphSet.computeExtent().Dy()
			return glyphSet.define(height, glyphSet.findBaseline(height), array)
		}
	}
	return nil
}

// addCells adds cells of equal length, and reports whether they resemble their characters in any format.
func (glyphSet glyphs) addCells(cells []labeledCell, statedSizes []image.Point) bool {
	const maxSampleCount = 16
	samples := slices.DeleteFunc(slices.Clone(cells), func(cell labeledCell) bool {
		return !unicode.In(cell.character, unicode.Letter, unicode.Digit) // punctuation varies too much between fonts
	})
	format, similarity := inferCellFormat(samples[:min(len(samples), maxSampleCount)])
	if similarity < minSimilarity {
		return false
	}
	if lineCount, _ := format.MeasureLines(format.size); unicode.Is(unicode.Han, samples[0].character) {
		statedSizes = append(statedSizes, image.Pt(lineCount, lineCount))
	}
	for i, g := range slices.Backward(format.unpackCells(cells, statedSizes)) { // drivers use the first match
		if cells[i].character != 0 {
			glyphSet[cells[i].character] = g
		}
	}
	return true
}

// splitByKeys splits an array of structs or a dictionary, in which a key precedes each cell.
func splitByKeys(array *csource.Array) []labeledCell {
	var cells []labeledCell
	for i, key := range array.Keys {
		end := len(array.Bytes)
		if i+1 < len(array.Keys) {
			end = array.Keys[i+1].Offset
		}
		cells = append(cells, labeledCell{key.Character, array.Bytes[key.Offset:end]})
	}
	return cells
}

// splitByPrefixes splits inner lists that each start with a UTF-8 character, padded with zeros to four bytes.
func splitByPrefixes(array *csource.Array) []labeledCell {
	var cells []labeledCell
	for _, group := range array.SplitGroups() {
		prefix := bytes.TrimRight(group[:min(len(group), utf8.UTFMax)], "\x00")
		r, length := utf8.DecodeRune(prefix)
		if len(group) <= utf8.UTFMax || r == utf8.RuneError || length != len(prefix) {
			return nil
		}
		cells = append(cells, labeledCell{r, group[utf8.UTFMax:]})
	}
	return cells
}

// splitByLabels splits an array evenly among the characters in its comments, as PCtoLCD2002 writes them.
func splitByLabels(array *csource.Array) []labeledCell {
	if len(array.Labels) == 0 || len(array.Bytes)%len(array.Labels) != 0 {
		return nil
	}
	var cells []labeledCell
	for data := range slices.Chunk(array.Bytes, len(array.Bytes)/len(array.Labels)) {
		cells = append(cells, labeledCell{array.Labels[len(cells)], data})
	}
	return cells
}
