package ssd1306

import (
	"encoding/binary"

	"oledsnake/internal/oled"
)

// isLit reports whether the display is on and has its high-voltage supply.
func (c *controller) isLit() bool { return c.on && c.pumpOn }

// renderFrame returns the displayed pixels.
func (c *controller) renderFrame() oled.Frame {
	switch {
	case !c.isLit():
		return oled.NewFrame(c.size)
	case c.allLit:
		return c.projectMemory(&memory{}, true)
	}
	return c.projectMemory(&c.ram, c.inverse)
}

// isShowingPixels reports whether any displayed pixel is lit.
func (c *controller) isShowingPixels() bool {
	frame := c.renderFrame()
	return frame.CountLit() > 0
}

// renderUninitialized returns the mask of visible pixels whose RAM was never written.
func (c *controller) renderUninitialized() oled.Frame {
	if !c.isLit() || c.allLit {
		return oled.NewFrame(c.size)
	}
	return c.projectMemory(&c.unwritten, false)
}

// computeDim returns the brightness reduction for the contrast setting, from 0 to 255. The curve is quadratic
// because perceived brightness is nonlinear in current; contrast 00 is still visible.
func (c *controller) computeDim() uint8 {
	const maxDim = 160
	deficit := 255 - int(c.contrast)
	return uint8(deficit * deficit * maxDim / (255 * 255))
}

// projectMemory maps each row of m to its display row, eight columns at a time.
func (c *controller) projectMemory(m *memory, inverse bool) oled.Frame {
	const lowBits = 0x0101010101010101
	var flip uint64
	if inverse {
		flip = lowBits
	}
	frame := oled.NewFrame(c.size)
	firstSegment := c.findVisibleSegments(c.size).first
	for y := range frame.Height() {
		row, driven := c.mapRow(y)
		if !driven {
			continue
		}
		source := m[row/8][firstSegment:]
		destination := frame.Page(y / 8)
		for x := 0; x < len(destination); x += 8 {
			pixels := binary.LittleEndian.Uint64(source[x:])>>(row%8)&lowBits ^ flip
			binary.LittleEndian.PutUint64(destination[x:], binary.LittleEndian.Uint64(destination[x:])|pixels<<(y%8))
		}
	}
	return frame
}

// mapRow maps display row y through its COM pin to a RAM row. COM0 is at the bottom, so a1 and c8 give an upright
// frame.
func (c *controller) mapRow(y int) (row int, driven bool) {
	const bank = 32 // COM pins per bank
	pin := c.size.Height() - 1 - y
	if panelWirings[c.size].alternatePins {
		pin = pin/2 + pin%2*bank
	}
	if c.swapBanks {
		pin ^= bank
	}
	com := pin
	if c.alternatePins {
		com = pin%bank*2 + pin/bank
	}
	if c.scanDown {
		com = c.rowCount - 1 - com
	}
	row = (com + c.offset) & rowMask
	return (c.scroll.mapScrolledRow(row) + c.startLine) & rowMask, row < c.rowCount
}
