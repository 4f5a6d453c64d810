package tui

import (
	"fmt"

	"github.com/gdamore/tcell/v3"
	"github.com/gdamore/tcell/v3/color"
)

// palette is the terminal's colour count.
//
// With noColours, styles must not set a colour: tcell would render a dark foreground as reverse video.
type palette int

const (
	noColours  palette = 0 // as under NO_COLOR
	colourCube palette = 256
)

func (p *panel) palette() palette { return palette(p.screen.Colors()) }

// pixelStyle returns the style of the cells that display pixel row y.
func (p palette) pixelStyle(appearance appearance, y int) tcell.Style {
	return p.makeStyle(p.litColour(appearance, y), p.blackColour())
}

// solidStyle returns the style of a fully lit cell. The lit background fills the gaps that many fonts leave around a
// full block.
func (p palette) solidStyle(appearance appearance, y int) tcell.Style {
	lit := p.litColour(appearance, y)
	return p.makeStyle(lit, lit)
}

func (p palette) cursorStyle() tcell.Style {
	return p.makeStyle(color.Red, color.Maroon).Reverse(p == noColours)
}

func (p palette) bezelStyle() tcell.Style {
	if p < colourCube {
		return p.makeStyle(color.Teal, p.blackColour())
	}
	return p.makeStyle(color.XTerm74, p.blackColour())
}

func (p palette) makeStyle(foreground, background color.Color) tcell.Style {
	if p == noColours {
		return tcell.StyleDefault
	}
	return tcell.StyleDefault.Foreground(foreground).Background(background)
}

func (p palette) litColour(appearance appearance, y int) color.Color {
	if p < colourCube { // in a small palette, a dimmed colour would map to black
		appearance.dim = 0
	}
	c := appearance.theme.LitColor(y, appearance.dim)
	if p != colourCube {
		return color.FromImageColor(c)
	}
	// Index the 6x6x6 colour cube directly; tcell would search all 256 colours.
	const cubeBaseIndex = 16
	return color.PaletteColor(cubeBaseIndex + 36*quantizeChannel(c.R) + 6*quantizeChannel(c.G) + quantizeChannel(c.B))
}

// quantizeChannel maps value to the index of a nearby cube level: 0, 95, 135, 175, 215 or 255.
func quantizeChannel(value uint8) int { return max(int(value)-35, 0) / 40 }

// blackColour avoids palette index 0, which many terminal themes define as grey.
func (p palette) blackColour() color.Color {
	if p < colourCube {
		return color.Black
	}
	return color.XTerm16
}

// encodeStyle returns the SGR sequences for a result of the methods above.
func (p palette) encodeStyle(style tcell.Style) cellStyle {
	const foregroundBase, backgroundBase = 30, 40
	switch {
	case style.HasReverse():
		return cellStyle{foreground: "\x1b[7m"}
	case p == noColours:
		return cellStyle{foreground: "\x1b[m"}
	}
	return cellStyle{p.encodeColour(style.GetForeground(), foregroundBase), p.encodeColour(style.GetBackground(), backgroundBase)}
}

// encodeColour returns the SGR sequence for c. base is the parameter that selects palette index 0.
func (p palette) encodeColour(c color.Color, base int) string {
	const extendedOffset, defaultOffset = 8, 9
	switch {
	case !c.Valid():
		return fmt.Sprintf("\x1b[%dm", base+defaultOffset)
	case p < colourCube:
		paletteColours := make([]color.Color, p)
		for i := range paletteColours {
			paletteColours[i] = color.PaletteColor(i)
		}
		c = color.Find(c, paletteColours)
	case c.IsRGB():
		red, green, blue := c.RGB()
		return fmt.Sprintf("\x1b[%d;2;%d;%d;%dm", base+extendedOffset, red, green, blue)
	}
	index := int(c - color.PaletteColor(0))
	if index < extendedOffset {
		return fmt.Sprintf("\x1b[%dm", base+index)
	}
	return fmt.Sprintf("\x1b[%d;5;%dm", base+extendedOffset, index)
}
