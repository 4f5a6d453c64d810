package ssd1306

import (
	"cmp"

	"oledsnake/internal/oled"
)

// panelWiring is how a module connects the controller's segment and COM pins to its pixels.
type panelWiring struct {
	firstSegment  int  // the segment of the leftmost column, counted from the left of a 128-column display
	alternatePins bool // the rows alternate between the two banks of COM pins
}

var panelWirings = [...]panelWiring{
	oled.Size128x64: {alternatePins: true},
	oled.Size128x32: {},
	oled.Size72x40:  {firstSegment: 28, alternatePins: true},
	oled.Size64x48:  {firstSegment: 32, alternatePins: true},
	oled.Size64x32:  {firstSegment: 32, alternatePins: true},
	oled.Size96x16:  {},
}

// findVisibleSegments returns the indexes in a page of RAM that a module of size displays.
func (c *controller) findVisibleSegments(size oled.PanelSize) addressRange {
	first := c.spec.getFirstVisibleColumn() + panelWirings[size].firstSegment
	return addressRange{first: first, last: first + size.Width() - 1}
}

// findVisibleColumns returns the column addresses that a module of size displays, with the current remap.
func (c *controller) findVisibleColumns(size oled.PanelSize) addressRange {
	segments := c.findVisibleSegments(size)
	first, last := c.mapColumn(segments.first), c.mapColumn(segments.last)
	return addressRange{first: min(first, last), last: max(first, last)}
}

// findConfiguredSize returns the module that the multiplex ratio and the COM pin configuration are for.
func (c *controller) findConfiguredSize() (size oled.PanelSize, ok bool) {
	for index, wiring := range panelWirings {
		if size := oled.PanelSize(index); size.Height() == c.rowCount && wiring.alternatePins == c.alternatePins {
			return size, true
		}
	}
	return 0, false
}

// writesOnlyModule reports whether the driver confines its writes to the columns of a narrow module of size.
func (c *controller) writesOnlyModule(size oled.PanelSize) bool {
	segments := c.findVisibleSegments(size)
	isUnwritten := func(segment int) bool { return c.unwritten[0][segment] != 0 }
	return c.columns == c.findVisibleColumns(size) || !isUnwritten(segments.last) && isUnwritten(segments.last+1)
}

// checkSize detects a driver for a narrow module of another size, and reports whether it found one. A lower multiplex
// ratio alone is valid, since it saves power.
func (d *diagnosis) checkSize() bool {
	c := d.chip
	configured, ok := c.findConfiguredSize()
	if !ok || configured == c.size || configured.Width() == oled.Width {
		return false
	}
	// An initialization for 128x32 that lacks its da command also has the settings of 64x32.
	hasPinMismatch := c.alternatePins != panelWirings[c.size].alternatePins && c.rowCount != c.size.Height()
	if c.size.Width() == oled.Width && !hasPinMismatch && !c.writesOnlyModule(configured) {
		return false
	}
	d.add(sizeMismatch, d.geometryOrigin, "the initialization is for a module of %s, and the display is %s; "+
		"select that module with the line `size %[1]s`, or with --size %[1]s", configured, c.size)
	return true
}

// checkCOMPins detects an initialization sequence with the COM pin configuration of another module.
func (d *diagnosis) checkCOMPins() {
	c := d.chip
	multiplex := c.size.Height() - 1
	switch isAlternate := panelWirings[c.size].alternatePins; {
	case !isAlternate && (c.alternatePins || c.rowCount > oled.Size128x32.Height()):
		d.add(compressed, cmp.Or(d.geometryOrigin, d.addressed.from),
			"the frame is compressed vertically: the initialization is for 128x64, and the display is %s; "+
				"send a8 %02x and da 02", c.size, multiplex)
	case isAlternate && !c.alternatePins:
		d.add(stretched, d.pinsOrigin,
			"the frame is stretched over every other row: the initialization is for 128x32, and the display is %s; "+
				"send a8 %02x and da 12, or set size to 128x32", c.size, multiplex)
	}
}
