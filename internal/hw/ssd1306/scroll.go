package ssd1306

import (
	"oledsnake/internal/oled"
)

const (
	// clocksPerMilli is the oscillator's typical frequency in kHz. The frequency bits of opClock are ignored.
	clocksPerMilli = 370
	// driveClocks is the number of clocks for which each row is driven, after its precharge (8.3).
	driveClocks = 50
)

// framesPerStep is indexed by the interval argument of a scroll setup command.
var framesPerStep = [8]int{5, 64, 128, 256, 3, 4, 25, 2}

// shift is a horizontal rotation of a region of RAM.
type shift struct {
	left    bool
	pages   addressRange
	columns addressRange
}

// scroll is the registers of the graphic acceleration commands (10.2).
type scroll struct {
	shift
	framesPerStep int // 0 before the first setup command
	rowsPerStep   int // the vertical scroll distance of a step
	active        bool
	clockCount    int64 // clocks since the last step

	areaTop        int // the first row of the vertical scroll area (10.2.5)
	areaRowCount   int
	verticalOffset int
}

// mapScrolledRow returns the source row that vertical scrolling displays at row.
func (s *scroll) mapScrolledRow(row int) int {
	if row < s.areaTop || row >= s.areaTop+s.areaRowCount {
		return row
	}
	return s.areaTop + (row-s.areaTop+s.verticalOffset)%s.areaRowCount
}

// parseShift parses the arguments that all scroll commands share.
func parseShift(op byte, args []byte) shift {
	s := shift{
		left:    op == opScrollLeft || op == opScrollUpLeft || op == opStepLeft,
		pages:   addressRange{first: int(args[1] & pageMask), last: int(args[3] & pageMask)},
		columns: addressRange{last: oled.Width - 1},
	}
	const argsOnSSD1309 = 7
	if len(args) == argsOnSSD1309 || op == opStepRight || op == opStepLeft {
		columns := args[len(args)-2:]
		s.columns = addressRange{first: int(columns[0] & columnMask), last: int(columns[1] & columnMask)}
	}
	return s
}

func (c *controller) configureScroll(op byte, args []byte) {
	c.scroll.shift = parseShift(op, args)
	c.scroll.framesPerStep = framesPerStep[args[2]&0x07]
	c.scroll.rowsPerStep = 0
	if op == opScrollUpRight || op == opScrollUpLeft {
		c.scroll.rowsPerStep = int(args[4] & rowMask)
	}
}

func (c *controller) setScrollArea(_ byte, args []byte) {
	c.scroll.areaTop = int(args[0] & rowMask)
	c.scroll.areaRowCount = int(args[1] & 0x7f)
}

func (c *controller) scrollOnce(op byte, args []byte) { c.rotateRAM(parseShift(op, args), 1) }

func (c *controller) switchScroll(op byte, _ []byte) {
	c.scroll.active = op == opStartScroll && c.scroll.framesPerStep > 0
	c.scroll.clockCount = 0
	if op == opStopScroll {
		c.scroll.verticalOffset = 0
	}
}

func (c *controller) getClocksPerStep() int64 {
	return int64(c.divider * (c.precharge + driveClocks) * c.rowCount * c.scroll.framesPerStep)
}

// getScrollStepDelay returns the time until the next step of the active scroll.
func (c *controller) getScrollStepDelay() oled.Millis {
	clocks := c.getClocksPerStep() - c.scroll.clockCount
	return oled.Millis(max(1, (clocks+clocksPerMilli-1)/clocksPerMilli))
}

// advanceScroll applies the scroll steps that occur in elapsed, in constant time.
func (c *controller) advanceScroll(elapsed oled.Millis) {
	s := &c.scroll
	if !s.active {
		return
	}
	s.clockCount += int64(elapsed) * clocksPerMilli
	steps := s.clockCount / c.getClocksPerStep()
	s.clockCount %= c.getClocksPerStep()
	c.rotateRAM(s.shift, steps)
	if s.areaRowCount > 0 {
		s.verticalOffset = int((int64(s.verticalOffset) + steps*int64(s.rowsPerStep)) % int64(s.areaRowCount))
	}
}

// rotateRAM applies steps of s to RAM, so RAM must be rewritten after a scroll. Right is towards higher column
// addresses.
func (c *controller) rotateRAM(s shift, steps int64) {
	width := s.columns.last - s.columns.first + 1
	if width < 2 || steps == 0 {
		return
	}
	distance := int(steps % int64(width))
	if s.left == c.remap {
		distance = width - distance
	}
	start := min(c.mapColumn(s.columns.first), c.mapColumn(s.columns.last))
	for page := s.pages.first; page <= s.pages.last; page++ {
		rotateRight(c.ram[page][start:start+width], distance)
		rotateRight(c.unwritten[page][start:start+width], distance)
	}
}

func rotateRight(row []byte, distance int) {
	wrapped := append(make([]byte, 0, oled.Width), row[len(row)-distance:]...)
	copy(row[distance:], row)
	copy(row, wrapped)
}
