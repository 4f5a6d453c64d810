package tui

import (
	"image"
	"image/color"
	"slices"

	"oledsnake/internal/oled"
)

// The palette indices of an image.
const (
	darkIndex = iota
	upperColourIndex
	lowerColourIndex
	cursorIndex
	imageColourCount
)

// raster is the scaled image of the panel, with its margins. It stores each panel pixel once, so that the cost of
// encoding depends little on the scale.
type raster struct {
	size    image.Point
	palette color.Palette
	// pixels holds the palette indices of the panel, inside a dark border of one pixel that represents the margins.
	pixels *image.Paletted
	// columnWidths is the width in the image of each column of pixels.
	columnWidths []int
	// sourceRows is the row of pixels for each row of the image.
	sourceRows []int
}

func newRaster(l layout) raster {
	r := raster{size: l.imageSize()}
	panelSize := l.panelBounds.Size().Div(l.scale)
	r.pixels = image.NewPaletted(image.Rectangle{Max: panelSize}.Inset(-1), nil)
	leftMargin, rightMargin := l.panelBounds.Min.X, r.size.X-l.panelBounds.Max.X
	r.columnWidths = slices.Concat([]int{leftMargin}, slices.Repeat([]int{l.scale}, panelSize.X), []int{rightMargin})
	r.sourceRows = slices.Repeat([]int{-1}, r.size.Y)
	for y := range l.panelBounds.Dy() {
		r.sourceRows[l.panelBounds.Min.Y+y] = y / l.scale
	}
	return r
}

func (r *raster) setPixels(content *viewportContent) {
	for y := range content.size.Y {
		row := r.pixels.Pix[r.pixels.PixOffset(0, y):][:content.size.X]
		for x := range row {
			row[x] = content.paletteIndex(x, y)
		}
	}
}

// getRow returns one palette index for each of columnWidths, for row y of the image.
func (r *raster) getRow(y int) []uint8 {
	return r.pixels.Pix[r.pixels.PixOffset(-1, r.sourceRows[y]):][:len(r.columnWidths)]
}

// While an image is displayed, mouse positions are requested in screen pixels (mode 1016), because a cell covers
// several panel pixels. Resetting mode 1016 also resets SGR cell reports (mode 1006), so they are enabled again.
const (
	enablePixelMouse  = "\x1b[?1016h"
	disablePixelMouse = "\x1b[?1016l\x1b[?1006h"
)

// drawImage sends next as an image that covers the viewport. The full image overwrites the previous one: clearing
// first causes flicker, and xterm loses partial updates when its window is exposed.
func (p *panel) drawImage(next *viewportContent) {
	if !p.isDrawn {
		p.raster = newRaster(p.layout)
		if p.layout.hasPixelMouse {
			p.tty.send(enablePixelMouse)
		}
	}
	p.raster.setPixels(next)
	p.raster.palette = buildImagePalette(next, p.palette())
	p.tty.output.Write(appendCursorPosition(nil, p.layout.viewport.Min))
	if p.capabilities.hasKittyGraphics {
		writeKittyImage(&p.tty.output, p.pngEncoder.encode(&p.raster))
	} else {
		encodeSixel(&p.tty.output, &p.raster)
	}
}

// removeImage reverses drawImage. A kitty image needs a delete command; a sixel image is erased with the text.
func (p *panel) removeImage() {
	if !p.isDrawn || p.layout.glyphs != Pixels {
		return
	}
	if p.capabilities.hasKittyGraphics {
		p.tty.send(deleteKittyImage)
	}
	if p.layout.hasPixelMouse {
		p.tty.send(disablePixelMouse)
	}
}

func (content *viewportContent) paletteIndex(x, y int) uint8 {
	switch {
	case content.appearance.cursor == image.Pt(x, y):
		return cursorIndex
	case !content.isLit(image.Pt(x, y)):
		return darkIndex
	case image.Pt(x, y).In(content.appearance.yellowBand):
		return upperColourIndex
	}
	return lowerColourIndex
}

func buildImagePalette(content *viewportContent, colours palette) color.Palette {
	theme := content.appearance.theme
	cursor := color.RGBA{R: 0xa0, A: 0xff}
	if content.isLit(content.appearance.cursor) {
		cursor = color.RGBA{R: 0xff, G: 0x40, B: 0x40, A: 0xff}
	}
	if colours == noColours {
		theme = oled.White
		cursor = color.RGBA{R: 0x80, G: 0x80, B: 0x80, A: 0xff}
	}
	return color.Palette{
		darkIndex:        color.Black,
		upperColourIndex: theme.LitColor(0, content.appearance.dim),
		lowerColourIndex: theme.LitColor(oled.FirstBlueRow, content.appearance.dim),
		cursorIndex:      cursor,
	}
}
