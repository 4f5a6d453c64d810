package tui

import (
	"strings"

	"github.com/gdamore/tcell/v3"
)

// pinLabels is drawn on the top edge, as on a physical module.
const pinLabels = " GND VCC SCL SDA "

// bezelCharacters are the box-drawing characters of the bezel.
type bezelCharacters struct{ horizontal, vertical, topLeft, topRight, bottomLeft, bottomRight string }

func (p *panel) selectBezelCharacters() bezelCharacters {
	if !p.capabilities.isUnicode || p.capabilities.hasWideBlocks {
		return bezelCharacters{"-", "|", "+", "+", "+", "+"}
	}
	return bezelCharacters{"─", "│", "╭", "╮", "╰", "╯"}
}

// selectBezelSide returns the cell on each side of the viewport. Without a bezel it is a space, which erases the
// overflow of the outermost glyphs.
func (p *panel) selectBezelSide() (string, tcell.Style) {
	if !p.layout.hasBezel {
		return " ", tcell.StyleDefault
	}
	return p.selectBezelCharacters().vertical, p.palette().bezelStyle()
}

// drawBezel draws the top and side edges. The bottom edge is a text line, which messages can replace.
func (p *panel) drawBezel() {
	viewport := p.layout.viewport
	side, style := p.selectBezelSide()
	if p.layout.hasBezel {
		parts := p.selectBezelCharacters()
		top := parts.topLeft + strings.Repeat(parts.horizontal, viewport.Dx()) + parts.topRight
		p.screen.LockRegion(viewport.Min.X-1, viewport.Min.Y-1, viewport.Dx()+bezelCellCount, 1, false)
		p.screen.PutStrStyled(viewport.Min.X-1, viewport.Min.Y-1, top, style)
		if viewport.Dx() >= len(pinLabels) {
			p.screen.PutStrStyled(viewport.Min.X+(viewport.Dx()-len(pinLabels))/2, viewport.Min.Y-1, pinLabels, style)
		}
	}
	for _, x := range []int{viewport.Min.X - 1, viewport.Max.X} {
		p.screen.LockRegion(x, viewport.Min.Y, 1, viewport.Dy(), false)
		for y := viewport.Min.Y; y < viewport.Max.Y; y++ {
			p.screen.Put(x, y, side, style)
		}
	}
}

func (p *panel) drawBezelBottom() {
	viewport := p.layout.viewport
	parts := p.selectBezelCharacters()
	bottom := parts.bottomLeft + strings.Repeat(parts.horizontal, viewport.Dx()) + parts.bottomRight
	p.screen.PutStrStyled(viewport.Min.X-1, viewport.Max.Y, bottom, p.palette().bezelStyle())
}
