package font

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"oledsnake/internal/asset/csource"
)

// asciiTable is one partition of an array into cells for consecutive codes.
type asciiTable struct {
	data       []byte
	first      rune
	cellLength int
	// hasWidths is set if each cell starts with its glyph's width, as MikroElektronika's GLCD Font Creator writes.
	hasWidths bool
}

// decodeASCIITable decodes a table of equal cells in ASCII order, such as Adafruit's glcdfont.c or the F8X16 of STM32
// tutorials. The table does not state its format, so the one that is most similar to a known font is selected.
func decodeASCIITable(listing *csource.Listing, array *csource.Array) *Definition {
	var table asciiTable
	var format cellFormat
	maxSimilarity := minSimilarity
	for _, data := range listByteSequences(array) {
		for _, candidate := range listASCIITables(data, strings.Contains(strings.ToLower(array.Name), "font")) {
			if f, similarity := inferCellFormat(candidate.selectSamples()); similarity > maxSimilarity {
				table, format, maxSimilarity = candidate, f, similarity
			}
		}
	}
	if table.data == nil {
		return nil
	}

	glyphSet, arrays := glyphs{}, []*csource.Array{array}
	cells := table.splitCells()
	if descriptor := listing.FindDescriptor(array); len(descriptor.Members) == 2 && len(descriptor.Members[1].Bytes) == len(cells) {
		arrays = descriptor.Members // the second holds the advance of each character
	}
	for i, g := range format.unpackCells(cells, findStatedSizes(listing, array)) {
		switch {
		case len(arrays) > 1:
			g.Advance = int(arrays[1].Bytes[i])
		case table.hasWidths:
			width := int(table.data[i*table.cellLength])
			if width > format.size.X { // the byte also holds flags that only the driver can interpret
				return defineInvalid(array.Errorf("%s: the width of character %#x is %d, but its cell is %d pixels wide",
					array.Name, table.first+rune(i), width, format.size.X), array)
			}
			g.Advance = width + 1
		}
		glyphSet[table.first+rune(i)] = g
	}
	height := glyphSet['0'].Height
	ascent := glyphSet.findBaseline(height)
	if format.IsVertical && height <= 8 { // drivers draw a whole page, whose last row is for descenders
		height, ascent = 8, 7
	}
	return glyphSet.remapUpperHalf().define(height, ascent, arrays...)
}

// listByteSequences returns the array's bytes or, for an array of 16-bit lines, their bytes in each byte order.
func listByteSequences(array *csource.Array) [][]byte {
	switch {
	case array.Err != nil:
		return nil
	case array.RangeErr == nil:
		return [][]byte{array.Bytes, slices.Concat(array.SplitGroups()...)}
	}
	var bigEndian, littleEndian []byte
	for i := range array.Bytes {
		bigEndian = binary.BigEndian.AppendUint16(bigEndian, uint16(array.Number(i)))
		littleEndian = binary.LittleEndian.AppendUint16(littleEndian, uint16(array.Number(i)))
	}
	return [][]byte{bigEndian, littleEndian}
}

// listASCIITables returns the divisions of data, after an optional header, that have a blank space and distinct digits.
// If allowsTrailer is set, a few bytes may follow the last cell.
func listASCIITables(data []byte, allowsTrailer bool) []asciiTable {
	const (
		minCellCount, maxCellCount          = '9' - ' ' + 1, 256
		minCellLength, maxCellLength        = 3, 1024
		commonHeaderLength, maxHeaderLength = 4, 6
	)
	var tables []asciiTable
	for cellLength := max(minCellLength, len(data)/maxCellCount); cellLength <= min(len(data)/minCellCount, maxCellLength); cellLength++ {
		remainder := len(data) % cellLength
		headerLengths := []int{remainder}
		if allowsTrailer && remainder != 0 {
			headerLengths = append(headerLengths, 0, commonHeaderLength)
		}
		for _, headerLength := range headerLengths {
			if body := data[headerLength:]; headerLength <= maxHeaderLength {
				tables = appendPlausibleTables(tables, body[:len(body)-len(body)%cellLength], cellLength)
			}
		}
	}
	return tables
}

func appendPlausibleTables(tables []asciiTable, data []byte, cellLength int) []asciiTable {
	for _, first := range []rune{' ', 0, '!'} {
		for _, hasWidths := range []bool{false, true} {
			if table := (asciiTable{data, first, cellLength, hasWidths}); table.isPlausible() {
				tables = append(tables, table)
			}
		}
	}
	return tables
}

// getCell returns the bitmap of character r, or nil if the table does not contain r.
func (t asciiTable) getCell(r rune) []byte {
	start := int(r-t.first) * t.cellLength
	if start < 0 || start >= len(t.data) {
		return nil
	}
	cell := t.data[start:][:t.cellLength]
	if t.hasWidths {
		return cell[1:]
	}
	return cell
}

func (t asciiTable) isPlausible() bool {
	isBlank := func(r rune) bool { return !slices.ContainsFunc(t.getCell(r), func(b byte) bool { return b != 0 }) }
	equalsNext := func(r rune) bool { return bytes.Equal(t.getCell(r), t.getCell(r+1)) }
	if !isBlank(' ') || strings.ContainsFunc("0123456789", isBlank) || strings.ContainsFunc("012345678", equalsNext) {
		return false
	}
	if t.hasWidths {
		width := int(t.data[int('0'-t.first)*t.cellLength])
		if width == 0 || width >= t.cellLength || t.first <= ' ' && t.data[int(' '-t.first)*t.cellLength] == 0 {
			return false
		}
	}
	// Without a space, only the length distinguishes the table from other data.
	return t.first <= ' ' || len(t.data) == t.cellLength*int('~'-t.first+1)
}

func (t asciiTable) splitCells() []labeledCell {
	var cells []labeledCell
	for r := t.first; t.getCell(r) != nil; r++ {
		cells = append(cells, labeledCell{r, t.getCell(r)})
	}
	return cells
}

// sampleCharacters are asymmetric, and are similar in most fonts.
const sampleCharacters = "2345679CEFLPRZ"

func (t asciiTable) selectSamples() []labeledCell {
	var samples []labeledCell
	for _, r := range sampleCharacters {
		if cell := t.getCell(r); cell != nil {
			samples = append(samples, labeledCell{r, cell})
		}
	}
	return samples
}

// remapUpperHalf maps codes from 128 to Unicode. Code page 437 is detected by its full block at 0xdb.
func (glyphSet glyphs) remapUpperHalf() glyphs {
	const fullBlock = 0xdb
	block := glyphSet[fullBlock]
	if len(glyphSet) != 256 || block.CountLit() != block.Width*block.Height {
		return glyphSet.remapUnlessLatin1()
	}
	decoded := glyphs{}
	for code, g := range glyphSet {
		decoded[charmap.CodePage437.DecodeByte(byte(code))] = g
	}
	return decoded
}
