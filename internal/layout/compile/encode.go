package compile

import (
	"encoding/binary"
	"fmt"
	"image"
	"iter"
	"math"

	"oledsnake/internal/oled"
)

// This file encodes the table formats that runtime/runtime.h documents.

const (
	pageRows = 8

	// maxOffset is the maximum distance of a bitmap pixel from the pen, so that run-time coordinates fit in 16 bits.
	maxOffset = 8192
	// maxAdvance is the maximum total advance of a text's pieces before the pen position is set again.
	maxAdvance = 8000
	// maxPixelCount is the maximum area of a rasterized shape with a dynamic position.
	maxPixelCount = 4 << 20

	glyphOffsetSize  = 2
	bitmapOffsetSize = 3
)

func checkSize(area image.Rectangle, advance int) error {
	fits := area.In(image.Rect(-maxOffset, -maxOffset, maxOffset, maxOffset)) && area.Dx()*area.Dy() <= maxPixelCount
	if fits && max(advance, -advance) <= maxAdvance {
		return nil
	}
	return fmt.Errorf("size %dx%d exceeds the limit for a run-time position in compiled code, %d pixels per side "+
		"and 2048x2048 in area; split the drawing", max(area.Dx(), advance), area.Dy(), maxAdvance)
}

// findRuns yields each run of non-zero bytes in columns, with its start index.
func findRuns(columns []byte) iter.Seq2[int, []byte] {
	const maxGap = 3 // a gap of this length costs about as much as a run header
	return func(yield func(int, []byte) bool) {
		for start := 0; start < len(columns); start++ {
			if columns[start] == 0 {
				continue
			}
			last := start
			for x := start; x < min(len(columns), start+math.MaxUint8) && x-last <= maxGap+1; x++ {
				if columns[x] != 0 {
					last = x
				}
			}
			if !yield(start, columns[start:last+1]) {
				return
			}
			start = last
		}
	}
}

func encodeBackground(f *oled.Frame) []byte {
	var data []byte
	for page := range f.Height() / pageRows {
		for x, run := range findRuns(f.Page(page)) {
			data = append(data, byte(len(run)), byte(x))
			data = append(data, run...)
		}
		data = append(data, 0)
	}
	return data
}

// encodeBitmap encodes b, whose top-left corner is at offset from the pen, and the pen's advance.
func encodeBitmap(b *oled.Bitmap, offset image.Point, advance int) []byte {
	var data []byte
	var position image.Point
	litBounds := b.LitBounds()
	for top := litBounds.Min.Y; top < litBounds.Max.Y; top += pageRows {
		for x, run := range findRuns(b.Crop(oled.Box(0, top, b.Width, pageRows)).Bytes()) {
			to := offset.Add(image.Pt(x, top))
			data = appendStrip(data, to.Sub(position), run)
			position = to
		}
	}
	last := advance - position.X
	if last != int(int8(last)) {
		data = appendStrip(data, image.Pt(last, 0), []byte{0})
		last = 0
	}
	return append(data, 0, byte(last))
}

// appendStrip appends a strip at offset from the previous strip. An offset too large for an int8 is split by
// inserting empty strips.
func appendStrip(data []byte, offset image.Point, columns []byte) []byte {
	for {
		step := image.Pt(min(max(offset.X, math.MinInt8), math.MaxInt8), min(max(offset.Y, math.MinInt8), math.MaxInt8))
		if step == offset {
			return append(append(data, byte(len(columns)), byte(step.X), byte(step.Y)), columns...)
		}
		data = append(data, 1, byte(step.X), byte(step.Y), 0)
		offset = offset.Sub(step)
	}
}

// encodeBitmapSet returns an offset table followed by the bitmaps. Identical bitmaps are stored once.
func encodeBitmapSet(bitmaps [][]byte, offsetSize int) []byte {
	data := make([]byte, len(bitmaps)*offsetSize)
	offsets := map[string]int{}
	for i, bitmap := range bitmaps {
		offset, stored := offsets[string(bitmap)]
		if !stored {
			offset = len(data)
			offsets[string(bitmap)] = offset
			data = append(data, bitmap...)
		}
		copy(data[i*offsetSize:][:offsetSize], binary.LittleEndian.AppendUint32(nil, uint32(offset)))
	}
	return data
}
