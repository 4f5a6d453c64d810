package bitmap

import (
	"image"

	"oledsnake/internal/oled"
)

// Packing is one of the eight mappings from pixels to bytes that converters offer. Order names four of them.
type Packing struct {
	// IsVertical is set if a byte holds pixels of one column. A line is then a column, and otherwise a row.
	IsVertical bool
	// IsLineMajor is set if the bytes of a line are consecutive. Otherwise the first bytes of all lines come first.
	IsLineMajor    bool
	IsHighBitFirst bool
}

// ListPackings returns every packing, starting with that of SSD1306 order.
func ListPackings() []Packing {
	packings := make([]Packing, 8)
	for flags := range packings {
		packings[flags] = Packing{IsVertical: flags&4 == 0, IsLineMajor: flags&2 != 0, IsHighBitFirst: flags&1 != 0}
	}
	return packings
}

// MeasureLines returns the number of lines in an image of the given size, and the number of bytes in each.
func (p Packing) MeasureLines(size image.Point) (lineCount, lineLength int) {
	if p.IsVertical {
		return size.X, countBytes(size.Y)
	}
	return size.Y, countBytes(size.X)
}

// ByteCount returns the packed length of an image of the given size.
func (p Packing) ByteCount(size image.Point) int {
	lineCount, lineLength := p.MeasureLines(size)
	return lineCount * lineLength
}

func countBytes(pixelCount int) int { return (pixelCount + 7) >> 3 }

// locatePixel returns the byte index and bit mask of pixel (x, y), given the results of MeasureLines.
func (p Packing) locatePixel(x, y, lineCount, lineLength int) (index int, mask byte) {
	if p.IsVertical {
		x, y = y, x
	}
	index, mask = x>>3*lineCount+y, 1<<(x&7)
	if p.IsLineMajor {
		index = y*lineLength + x>>3
	}
	if p.IsHighBitFirst {
		mask = 0x80 >> (x & 7)
	}
	return index, mask
}

// Pack encodes b. A lit pixel is a set bit, and padding bits are zero.
func (p Packing) Pack(b *oled.Bitmap) []byte {
	lineCount, lineLength := p.MeasureLines(b.Bounds().Size())
	data := make([]byte, lineCount*lineLength)
	for y := range b.Height {
		for x := range b.Width {
			if b.IsLit(x, y) {
				index, mask := p.locatePixel(x, y, lineCount, lineLength)
				data[index] |= mask
			}
		}
	}
	return data
}

// Unpack is the inverse of Pack. The length of data must be at least ByteCount(size).
func (p Packing) Unpack(data []byte, size image.Point) *oled.Bitmap {
	lineCount, lineLength := p.MeasureLines(size)
	b := oled.NewBitmap(size.X, size.Y)
	for y := range size.Y {
		for x := range size.X {
			if index, mask := p.locatePixel(x, y, lineCount, lineLength); data[index]&mask != 0 {
				b.SetPixel(x, y)
			}
		}
	}
	return b
}
