package tui

import (
	"bytes"
	"image"

	"oledsnake/internal/oled"
)

// characterSet holds the encoded characters and styles of the viewport, for one layout and appearance.
type characterSet struct {
	characters [256]string // indexed by the result of Glyphs.extractDots
	// pixelStyles and solidStyles are for the yellow band, and for the other pixels.
	pixelStyles, solidStyles [2]cellStyle
	cursorStyle              cellStyle
	side                     string
	sideStyle                cellStyle
}

// SGR sequences that select the font weight.
const (
	boldWeight   = "\x1b[1m"
	normalWeight = "\x1b[22m"
)

func (p *panel) buildCharacterSet(appearance appearance) *characterSet {
	palette := p.palette()
	side, sideStyle := p.selectBezelSide()
	set := &characterSet{cursorStyle: palette.encodeStyle(palette.cursorStyle()), side: side, sideStyle: palette.encodeStyle(sideStyle)}
	cellSize := p.layout.glyphs.pixelsPerCell()
	for dots := range 1 << (cellSize.X * cellSize.Y) {
		set.characters[dots] = p.layout.glyphs.encodeDots(byte(dots))
	}
	for i, y := range []int{0, oled.FirstBlueRow} {
		set.pixelStyles[i] = palette.encodeStyle(palette.pixelStyle(appearance, y))
		set.solidStyles[i] = palette.encodeStyle(palette.solidStyle(appearance, y))
	}
	if p.layout.glyphs == Braille { // dots of normal weight are faint
		set.pixelStyles[0].foreground += boldWeight
		set.pixelStyles[1].foreground += boldWeight
		set.sideStyle.foreground += normalWeight
	}
	return set
}

// drawCharacters draws next in the viewport as text cells. Like an image, they bypass tcell, whose Show scans every
// cell of the terminal.
func (p *panel) drawCharacters(next *viewportContent) {
	onlyChanges := p.isDrawn && next.appearance == p.content.appearance
	if !onlyChanges {
		p.characters = p.buildCharacterSet(next.appearance)
	}
	glyphs, size := p.layout.glyphs, p.layout.viewport.Size()
	cellSize := glyphs.pixelsPerCell()
	w := newCellWriter(p.tty.output.AvailableBuffer())
	for row := range size.Y {
		y := row * cellSize.Y
		nextPage, drawnPage := next.getPage(y/8), p.content.getPage(y/8)
		if onlyChanges && bytes.Equal(nextPage, drawnPage) {
			continue
		}
		// In xterm a glyph overflows its cell by one pixel horizontally, and the overflow remains after the glyph is
		// erased, so both adjacent cells are repainted too.
		start, end := -1, -1 // the columns that are yet to be drawn
		for column := range size.X {
			x := column * cellSize.X
			if onlyChanges && glyphs.extractDots(nextPage, x, y) == glyphs.extractDots(drawnPage, x, y) {
				continue
			}
			if column-1 > end {
				p.drawCells(&w, next, row, start, end)
				start = column - 1
			}
			end = column + 2
		}
		p.drawCells(&w, next, row, start, end)
	}
	p.tty.output.Write(w.finish())
}

// drawCells draws the columns from start to before end of a viewport row. They may extend one column beyond each side.
func (p *panel) drawCells(w *cellWriter, content *viewportContent, row, start, end int) {
	set, glyphs, viewport := p.characters, p.layout.glyphs, p.layout.viewport
	cellSize := glyphs.pixelsPerCell()
	y := row * cellSize.Y
	page := content.getPage(y / 8)
	for column := start; column < end; column++ {
		position := viewport.Min.Add(image.Pt(column, row))
		if column < 0 || column >= viewport.Dx() {
			if position.X >= 0 && position.X < p.capabilities.size.X {
				w.writeCell(position, set.side, &set.sideStyle)
			}
			continue
		}
		pixel := image.Pt(column*cellSize.X, y)
		character := set.characters[glyphs.extractDots(page, pixel.X, y)]
		colourIndex := 1
		if pixel.In(content.appearance.yellowBand) {
			colourIndex = 0
		}
		style := &set.pixelStyles[colourIndex]
		switch {
		case content.appearance.cursor.In(image.Rectangle{Min: pixel, Max: pixel.Add(cellSize)}):
			style = &set.cursorStyle
		case character == "█":
			style = &set.solidStyles[colourIndex]
		}
		w.writeCell(position, character, style)
	}
}
