// Package oled provides the display's framebuffer, drawing primitives, sprites, fonts and colour themes.
//
// Pixels are stored in SSD1306 page order. A byte is eight rows of one column, and a page is a row of such bytes:
//
//	         x=0  x=1 ... x=127
//	page 0   b0   b0      b0     y=0
//	         ..   ..      ..
//	         b7   b7      b7     y=7
//	page 1   b0   b0      b0     y=8
package oled

import (
	"encoding/binary"
	"image"
	"image/color"
	"math/bits"
)

// Drawing processes eight columns at a time, as the byte lanes of a uint64.
const (
	laneCount   = 8
	laneLowBits = 0x0101010101010101
	allBits     = ^uint64(0)
)

// frameBytes is the buffer size of a 128x64 frame. Masking an index with frameBytes-1 eliminates the bounds check.
const frameBytes = Width * Height / 8

// Ink is the raster operation that drawing applies to covered pixels.
type Ink uint8

// Ink values.
const (
	On Ink = iota
	Off
	Invert
)

// getMasks is the branchless form of an Ink: covered bits are ANDed with ^clear, then XORed with flip.
type inkMasks struct{ clear, flip uint64 }

// masksByInk has four entries, so that indexing with ink&3 needs no bounds check.
var masksByInk = [4]inkMasks{
	On:     {clear: allBits, flip: allBits},
	Off:    {clear: allBits},
	Invert: {flip: allBits},
}

func (ink Ink) getMasks() inkMasks { return masksByInk[ink&3] }

// Frame is a framebuffer. It is a value type that can be copied and compared with ==. The zero value is a blank
// 128x64 frame. All drawing is clipped to its bounds.
type Frame struct {
	// Each page has Width bytes, of which those right of a narrower panel stay zero. The padding allows an 8-byte
	// access at any column.
	pix  [frameBytes + laneCount]byte
	size PanelSize
}

// NewFrame returns a blank frame.
func NewFrame(size PanelSize) Frame { return Frame{size: size} }

// Size returns the size of the frame's panel.
func (f *Frame) Size() PanelSize { return f.size }

// Width returns the number of columns.
func (f *Frame) Width() int { return f.size.Width() }

// Height returns the number of rows.
func (f *Frame) Height() int { return f.size.Height() }

// Page returns the underlying bytes of a page, one for each column.
func (f *Frame) Page(index int) []byte { return f.pix[index*Width:][:f.Width()] }

// Bitmap returns the frame's pixels, which the caller must not modify. It copies them only for a narrow panel.
func (f *Frame) Bitmap() *Bitmap {
	pageCount := f.Height() / 8
	if f.Width() == Width {
		return &Bitmap{Width, f.Height(), f.pix[:Width*pageCount]}
	}
	b := NewBitmap(f.Width(), f.Height())
	for page := range pageCount {
		copy(b.pix[page*b.Width:], f.Page(page))
	}
	return b
}

// Rotate180 turns the frame upside down.
func (f *Frame) Rotate180() {
	original := *f
	pageCount := f.Height() / 8
	for page := range pageCount {
		destination := f.Page(pageCount - 1 - page)
		for x, column := range original.Page(page) {
			destination[len(destination)-1-x] = bits.Reverse8(column)
		}
	}
}

// Clear makes every pixel dark.
func (f *Frame) Clear() { clear(f.pix[:]) }

// IsLit reports whether a pixel is lit. Pixels outside the frame are dark.
func (f *Frame) IsLit(x, y int) bool {
	return uint(x) < Width && uint(y) < Height && f.pix[y>>3*Width+x]>>(y&7)&1 != 0
}

// DrawPixel draws one pixel.
func (f *Frame) DrawPixel(x, y int, ink Ink) {
	if uint(x) < uint(f.Width()) && uint(y) < uint(f.Height()) {
		f.paintByte(y>>3*Width+x, 1<<(y&7), ink.getMasks())
	}
}

// Paint applies ink to the pixels that are lit in mask, which must have the same size.
func (f *Frame) Paint(mask *Frame, ink Ink) {
	masks := ink.getMasks()
	for i := 0; i < frameBytes; i += laneCount {
		f.paintWord(i, mask.readWord(i), masks)
	}
}

// And returns the pixels that are lit in both frames.
func (f *Frame) And(g *Frame) Frame {
	intersection := *f
	for i := 0; i < frameBytes; i += laneCount {
		binary.LittleEndian.PutUint64(intersection.pix[i:], f.readWord(i)&g.readWord(i))
	}
	return intersection
}

// CountLit returns the number of lit pixels.
func (f *Frame) CountLit() int { return (&Bitmap{Width, Height, f.pix[:frameBytes]}).CountLit() }

func (f *Frame) readWord(i int) uint64 { return binary.LittleEndian.Uint64(f.pix[i : i+laneCount]) }

// paintWord applies masks to the bits set in coverage, in the eight columns starting at byte index i.
func (f *Frame) paintWord(i int, coverage uint64, masks inkMasks) {
	p := (*[laneCount]byte)(f.pix[i&(frameBytes-1):])
	binary.LittleEndian.PutUint64(p[:], binary.LittleEndian.Uint64(p[:])&^(coverage&masks.clear)^coverage&masks.flip)
}

func (f *Frame) paintByte(i int, coverage byte, masks inkMasks) {
	p := &f.pix[i&(frameBytes-1)]
	*p = *p&^(coverage&byte(masks.clear)) ^ coverage&byte(masks.flip)
}

// ColorModel implements image.Image.
func (f *Frame) ColorModel() color.Model { return color.GrayModel }

// Bounds implements image.Image.
func (f *Frame) Bounds() image.Rectangle { return f.size.Bounds() }

// At implements image.Image: lit is white.
func (f *Frame) At(x, y int) color.Color {
	if f.IsLit(x, y) {
		return color.Gray{Y: 0xff}
	}
	return color.Gray{}
}
