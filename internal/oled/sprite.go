package oled

import (
	"encoding/binary"
	"math/bits"
)

// DrawSprite draws a bitmap's lit pixels with its top left at (x, y). Its dark
// pixels are transparent.
func (f *Frame) DrawSprite(x, y int, b *Bitmap, ink Ink) {
	f.blit(x, y, b.Width, b.pix, ink)
}

// blit draws page-order pixel data for sprites and glyphs. It clips once, then processes eight columns at a time.
func (f *Frame) blit(x, y, width int, pix []byte, ink Ink) {
	masks := ink.getMasks()
	isOneWord := len(pix) == width && uint(width-1) < laneCount // an empty glyph may have no buffer
	if isOneWord && uint(x) <= uint(f.Width()-width) && uint(y) <= uint(f.Height()-8) {
		// Fast path: most glyphs and sprites fit in one word and need no clipping.
		upper, lower := splitAcrossPages(loadWord(pix, 0, width), y)
		f.paintWord(y>>3*Width+x, upper, masks)
		if lower != 0 {
			f.paintWord(y>>3*Width+x+Width, lower, masks)
		}
		return
	}
	end := f.Height() / 8 * Width // frame buffer length in bytes
	left, right := max(x, 0), min(x+width, f.Width())
	clippedPageCount := max(0, -1-y>>3) // source pages entirely above the frame
	from := clippedPageCount*width + left - x
	to := (clippedPageCount+y>>3)*Width + left
	for n := right - left; n > 0; n -= laneCount {
		for src, dst := from, to; src < len(pix) && dst < end; src, dst = src+width, dst+Width {
			upper, lower := splitAcrossPages(loadWord(pix, src, min(n, laneCount)), y)
			if dst >= 0 {
				f.paintWord(dst, upper, masks)
			}
			if lower != 0 && dst+Width < end {
				f.paintWord(dst+Width, lower, masks)
			}
		}
		from += laneCount
		to += laneCount
	}
}

// loadWord loads up to eight columns into a uint64.
func loadWord(pix []byte, offset, columnCount int) uint64 {
	return binary.LittleEndian.Uint64(pix[offset:offset+laneCount]) & (allBits >> ((laneCount - columnCount) * 8 & 63))
}

// splitAcrossPages shifts each column of word down by y%8 rows and returns the parts for the upper and lower page.
func splitAcrossPages(word uint64, y int) (upper, lower uint64) {
	word = bits.RotateLeft64(word, y&7)
	upperMask := laneLowBits * uint64(byte(0xff<<(y&7)))
	return word & upperMask, bits.RotateLeft64(word&^upperMask, -8)
}
