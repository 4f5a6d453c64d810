package imagediff

import (
	"image"
	"image/color"
	"slices"

	"oledsnake/internal/oled"
)

// Palette indices. Each pixelChange value is also an index, and these constants follow them.
const (
	whiteIndex = uint8(unchangedOn) + 1 + iota
	gapIndex
)

func newPalette() color.Palette {
	return color.Palette{
		unchangedOff: color.Black,
		turnedOff:    color.RGBA{R: 0xff, G: 0x40, B: 0x40, A: 0xff},
		turnedOn:     color.RGBA{R: 0x40, G: 0xff, B: 0x40, A: 0xff},
		unchangedOn:  color.Gray{Y: 0x50},
		whiteIndex:   color.White,
		gapIndex:     color.RGBA{R: 0x20, G: 0x40, B: 0x80, A: 0xff},
	}
}

// Image renders the difference at scale 1: pixels turned on are green, pixels turned off are red, and unchanged lit
// pixels are gray.
func (d Difference) Image() image.Image {
	return renderScaled(d.bounds().Size(), 1, func(x, y int) uint8 { return uint8(d.classifyPixel(x, y)) })
}

// SideBySide renders the expected bitmap, the actual bitmap and their difference in one enlarged row.
func (d Difference) SideBySide() image.Image {
	const (
		gap      = 4
		paneSize = 512 // target length of a pane's longer side, in pixels
		maxScale = 8
	)
	size := d.bounds().Size()
	scale := min(max(paneSize/max(size.X, size.Y), 1), maxScale)
	pitch := size.X + gap
	img := renderScaled(image.Pt(3*pitch-gap, size.Y), scale, func(x, y int) uint8 {
		pane := x / pitch
		x %= pitch
		switch {
		case x >= size.X:
			return gapIndex
		case pane == 0:
			return mapPixelToIndex(d.Expected, x, y)
		case pane == 1:
			return mapPixelToIndex(d.Actual, x, y)
		default:
			return uint8(d.classifyPixel(x, y))
		}
	})
	// With more than 16 colours, image/png copies rows instead of packing each pixel, which is several times faster.
	img.Palette = slices.Repeat(img.Palette, 3)
	return img
}

func mapPixelToIndex(b *oled.Bitmap, x, y int) uint8 {
	if b.IsLit(x, y) {
		return whiteIndex
	}
	return uint8(unchangedOff)
}

// renderScaled returns a paletted image of the given size, enlarged by the factor scale.
func renderScaled(size image.Point, scale int, paletteIndexAt func(x, y int) uint8) *image.Paletted {
	img := image.NewPaletted(image.Rectangle{Max: size.Mul(scale)}, newPalette())
	img.Pix = img.Pix[:0]
	row := make([]uint8, img.Stride)
	for y := range size.Y {
		for x := range size.X {
			index := paletteIndexAt(x, y)
			for i := range scale {
				row[x*scale+i] = index
			}
		}
		for range scale {
			img.Pix = append(img.Pix, row...)
		}
	}
	return img
}
