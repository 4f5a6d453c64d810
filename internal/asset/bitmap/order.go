package bitmap

import (
	"image"
	"strings"

	"oledsnake/internal/oled"
)

// Order is a mapping from pixels to bytes.
type Order uint8

// The values of Order. Zero means unspecified.
const (
	SSD1306  Order = iota + 1 // vertical bytes, bit 0 on top, page-major
	Column                    // vertical bytes, bit 0 on top, column-major
	Adafruit                  // rows, high bit first
	U8g2                      // rows, low bit first, as XBM
)

// Orders lists the orders, and OrderNames their names.
var (
	Orders     = []Order{SSD1306, Column, Adafruit, U8g2}
	OrderNames = []string{"ssd1306", "column", "adafruit", "u8g2"}
)

func (o Order) String() string { return OrderNames[o-SSD1306] }

// IsHorizontal reports whether a byte holds eight pixels of a row rather than of a column.
func (o Order) IsHorizontal() bool { return o == Adafruit || o == U8g2 }

// PaddedSize returns size with the packed dimension rounded up to a multiple of 8.
func (o Order) PaddedSize(size image.Point) image.Point {
	if o.IsHorizontal() {
		return image.Pt(countBytes(size.X)*8, size.Y)
	}
	return image.Pt(size.X, countBytes(size.Y)*8)
}

var packingsByOrder = [...]Packing{
	SSD1306:  {IsVertical: true},
	Column:   {IsVertical: true, IsLineMajor: true},
	Adafruit: {IsLineMajor: true, IsHighBitFirst: true},
	U8g2:     {IsLineMajor: true},
}

// ByteCount returns the packed length of an image of the given size.
func (o Order) ByteCount(size image.Point) int { return packingsByOrder[o].ByteCount(size) }

// IsLit reports whether pixel (x, y) of packed data is set. The pixel may be in the padding.
func (o Order) IsLit(data []byte, size image.Point, x, y int) bool {
	lineCount, lineLength := packingsByOrder[o].MeasureLines(size)
	index, mask := packingsByOrder[o].locatePixel(x, y, lineCount, lineLength)
	return data[index]&mask != 0
}

// Pack is Packing.Pack in this order.
func (o Order) Pack(b *oled.Bitmap) []byte { return packingsByOrder[o].Pack(b) }

// Unpack is Packing.Unpack in this order.
func (o Order) Unpack(data []byte, size image.Point) *oled.Bitmap {
	return packingsByOrder[o].Unpack(data, size)
}

// Describe returns the description of the order in the comment of generated source.
func (o Order) Describe() string {
	details := [...]string{
		SSD1306:  "vertical bytes, bit 0 on top, page after page",
		Column:   "vertical bytes, bit 0 on top, column after column",
		Adafruit: "rows, high bit first",
		U8g2:     "rows, low bit first",
	}
	return o.String() + " order (" + details[o] + ")"
}

// FindOrder returns the order that comment names in the format of Describe, or 0.
func FindOrder(comment string) Order {
	for _, order := range Orders {
		if strings.Contains(comment, order.String()+" order") {
			return order
		}
	}
	return 0
}
