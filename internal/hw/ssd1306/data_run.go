package ssd1306

import (
	"math/bits"
	"slices"

	"oledsnake/internal/oled"
)

// run is the data between two commands that set the pointer. Its position and write lengths indicate which
// controller a driver targets, and whether the bus truncates writes.
type run struct {
	from      Origin
	column    int  // the start column
	fullWidth bool // the window spans whole pages, and the mode is not vertical
	length    int

	firstByte    byte
	isNonuniform bool // at least one byte differs from firstByte

	writeCount      int // the number of trailing completed writes of writeLength bytes
	writeLength     int // the length of the last completed write
	maxWriteLength  int
	hasMixedLengths bool // an earlier write had a different length
	pendingLength   int  // the length so far of the write in progress
}

func startRun(c *controller, from Origin) run {
	isFullWindow := c.columns == addressRange{last: c.spec.columnCount - 1}
	return run{from: from, column: c.column, fullWidth: isFullWindow && c.mode != verticalMode}
}

func (r *run) add(data []byte) {
	if r.length == 0 {
		r.firstByte = data[0]
	}
	r.isNonuniform = r.isNonuniform || slices.ContainsFunc(data, func(b byte) bool { return b != r.firstByte })
	r.length += len(data)
	r.pendingLength += len(data)
}

func (r *run) endWrite() {
	if r.pendingLength == 0 {
		return
	}
	if r.pendingLength != r.writeLength {
		r.hasMixedLengths = r.writeCount > 0
		r.writeCount = 0
		r.writeLength = r.pendingLength
	}
	r.maxWriteLength = max(r.maxWriteLength, r.pendingLength)
	r.writeCount++
	r.pendingLength = 0
}

// endSingleByteWrites counts each pending byte as a write. The previous write must have had one byte too.
func (r *run) endSingleByteWrites() {
	r.writeCount += r.pendingLength
	r.pendingLength = 0
}

// wireBufferSize is the maximum length of a write with Arduino's Wire library, including the control byte.
const wireBufferSize = 32

// runStats summarizes the runs of a driver.
type runStats struct {
	expectsWindow event // an SH1106 was sent a window, or more than a page at once
	fillsPages    bool  // whole pages were written from column 0, as for an SSD1306
	offsetPage    event // a whole page was written as for an SH1106
	offsetTiles   event // tiles of 8 columns ended at the SH1106's right edge

	truncated    event // every write of a run exactly filled Wire's buffer
	hasLongWrite bool  // a write was longer than Wire's buffer

	short       event // consecutive writes were each one byte short of filling pages
	shortLength int
	isSheared   bool // the short writes were intended to fill the display
}

func (s *runStats) add(c *controller, r run) {
	r.endWrite()
	s.addWriteLengths(c, r)
	switch {
	case c.spec.hasSpareColumns():
		if r.length >= 2*oled.Width { // the driver expects the pointer to advance to the next page
			s.expectsWindow.record(r.from)
		}
	case r.fullWidth:
		s.addOffset(r)
	}
}

// addOffset detects a frame that is centred in 132 columns.
func (s *runStats) addOffset(r run) {
	const offset, tile = (maxRAMColumns - oled.Width) / 2, 8
	switch {
	case r.column == 0 && r.length%oled.Width == 0:
		s.fillsPages = true
	case r.column == offset && r.length == oled.Width:
		s.offsetPage.record(r.from)
	case r.column == 0 && r.length == maxRAMColumns && r.isNonuniform: // correct SSD1306 drivers also clear 132 columns
		s.offsetPage.record(r.from)
	case r.column%tile == offset && r.column+r.length == oled.Width+offset:
		s.offsetTiles.record(r.from)
	}
}

// findRightShift returns the write that indicates an SH1106 driver. If the driver also fills pages from column 0, a
// tile that crosses the right edge is a sprite and does not count.
func (s *runStats) findRightShift() event {
	if s.offsetPage.occurred || s.fillsPages {
		return s.offsetPage
	}
	return s.offsetTiles
}

func (s *runStats) addWriteLengths(c *controller, r run) {
	s.hasLongWrite = s.hasLongWrite || r.maxWriteLength >= wireBufferSize
	if !r.hasMixedLengths && r.writeLength == wireBufferSize-1 {
		s.truncated.record(r.from)
	}
	// Drivers split a page into chunks whose size is a power of two. A write below minChunkSize may be a glyph.
	const minChunkSize = 16
	chunk := r.writeLength + 1
	intendedLength := r.writeCount * chunk
	isCommonChunkSize := chunk >= minChunkSize && bits.OnesCount(uint(chunk)) == 1
	fillsPages := r.fullWidth && r.column == 0 && intendedLength%oled.Width == 0
	fillsScreen := intendedLength >= oled.Width*c.size.Height()/8
	startsPage := (r.length-r.writeCount*r.writeLength)%oled.Width == 0
	if !startsPage || r.hasMixedLengths && !fillsScreen {
		return
	}
	if isCommonChunkSize && fillsPages {
		s.short.record(r.from)
		s.shortLength = r.writeLength
		s.isSheared = s.isSheared || fillsScreen
	}
}
