package csource

import (
	"cmp"
	"strings"
)

// binaryRows detects an array that is written in binary literals, with the same count on each line.
type binaryRows struct {
	firstCount, currentCount int // element counts of the first and the current line
	line                     int
	isIrregular              bool
}

func (r *binaryRows) add(t token) {
	if !t.isBinary() {
		r.isIrregular = true
	}
	if t.line != r.line {
		r.endLine()
		r.line = t.line
	}
	r.currentCount++
}

func (r *binaryRows) endLine() {
	if r.firstCount == 0 {
		r.firstCount = r.currentCount
	}
	if r.currentCount != r.firstCount {
		r.isIrregular = true
	}
	r.currentCount = 0
}

// computeLength returns the number of elements per line, or 0 if the rows are irregular.
func (r *binaryRows) computeLength() int {
	r.endLine()
	if r.isIrregular {
		return 0
	}
	return r.firstCount
}

// wideRows detects an image that has one binary literal of more than 8 digits for each row.
// A decimal width may precede the rows of each image.
type wideRows struct {
	width, statedWidth int
	data               []byte // in rows, high bit first
	groupLengths       []int
	groupStart         int
	isIrregular        bool
}

func (r *wideRows) add(t token) {
	switch digits := strings.TrimPrefix(t.text, "0"); {
	case r.isIrregular:
	case t.isDecimal() && len(r.data) == r.groupStart && r.statedWidth == 0:
		r.statedWidth, _ = t.parseInteger()
		r.isIrregular = r.statedWidth == 0
	case t.isBinary() && len(digits) > len("b00000000") && strings.Trim(digits[1:], "01") == "":
		digits = digits[1:]
		r.isIrregular = cmp.Or(r.width, len(digits)) != len(digits) || cmp.Or(r.statedWidth, len(digits)) != len(digits)
		r.width = len(digits)
		row := make([]byte, (r.width+7)/8)
		for x := range r.width {
			row[x/8] |= (digits[x] - '0') << (7 - x%8)
		}
		r.data = append(r.data, row...)
	default:
		r.isIrregular = true
	}
}

func (r *wideRows) endGroup() {
	if length := len(r.data) - r.groupStart; length > 0 {
		r.groupLengths = append(r.groupLengths, length)
	}
	r.groupStart, r.statedWidth = len(r.data), 0
}

// replaceElements stores the rows in array as bytes, if they are regular.
func (r *wideRows) replaceElements(array *Array) {
	const minRowCount = 5
	if r.isIrregular || r.width == 0 || len(r.data) < minRowCount*((r.width+7)/8) || len(array.Keys) > 0 {
		return
	}
	array.Bytes, array.GroupLengths, array.RowWidth = r.data, r.groupLengths, r.width
	array.RangeErr, array.highBits, array.BinaryRowLength = nil, nil, 0
}
