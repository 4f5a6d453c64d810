package ssd1306

import (
	"math/rand/v2"
	"slices"

	"oledsnake/internal/oled"
)

// The RAM dimensions, and the masks of the address counters.
const (
	ramPages      = 8
	maxRAMColumns = 132

	pageMask   = 0x07
	rowMask    = 0x3f
	columnMask = 0x7f
)

// addressingMode is how the pointer moves after each byte of data (10.1.3).
type addressingMode uint8

const (
	horizontalMode addressingMode = iota
	verticalMode
	pageMode
	invalidMode
)

// memory has a byte for each page and segment, with segments ordered from the left of the display.
type memory [ramPages][maxRAMColumns]byte

// addressRange is an inclusive range of columns or pages.
type addressRange struct{ first, last int }

// registers is the state that the reset pin restores (8.5).
type registers struct {
	// Addressing.
	mode        addressingMode
	column      int          // the column pointer, which every addressing command sets in every mode
	page        int          // the page pointer
	columns     addressRange // the column window (10.1.4)
	pages       addressRange // the page window (10.1.5)
	remap       bool         // column 0 drives SEG127 (10.1.8)
	savedColumn int          // the column at the start of the SH1106's read-modify-write
	modifying   bool         // a read-modify-write is in progress

	// The mapping from RAM to pixels.
	on            bool // 10.1.12
	pumpOn        bool // the high-voltage supply is on
	allLit        bool // every pixel is lit, regardless of RAM (10.1.9)
	inverse       bool // 10.1.10
	scanDown      bool // rows run from the last COM to COM0 (10.1.14)
	alternatePins bool // rows alternate between the two banks of COM pins (10.1.18)
	swapBanks     bool // the left and right COM banks are swapped (10.1.18)
	rowCount      int  // the multiplex ratio (10.1.11)
	offset        int  // the row that COM0 shows (10.1.15)
	startLine     int  // the RAM row that is displayed as row 0 (10.1.6)
	contrast      byte // 10.1.7

	// Timing, which affects only the scroll speed.
	divider   int // the clock divide ratio (10.1.16)
	precharge int // clocks of both phases, before each row (10.1.17)
	scroll    scroll

	// The command decoder (8.2).
	pending      [8]byte // a command and its arguments
	pendingCount int     // the number of valid bytes in pending
	locked       bool    // the SSD1309 ignores every command except opLock
}

// controller is the state of the chip and its display. It is a plain value, so a copy is a snapshot.
type controller struct {
	registers
	ram       memory
	unwritten memory // 0xff for each byte of ram that is uninitialized

	spec     *chipSpec
	commands *commandTable
	size     oled.PanelSize
}

// newController returns a controller at power-up, with pseudorandom RAM generated from seed.
func newController(chip Chip, size oled.PanelSize, seed uint64) controller {
	c := controller{spec: &chipSpecs[chip], size: size}
	c.commands = newCommandTable(c.spec)
	c.reset()
	random := rand.NewPCG(seed, 0x1306)
	for page := range ramPages {
		for x := range c.spec.columnCount {
			c.ram[page][x] = byte(random.Uint64())
			c.unwritten[page][x] = 0xff
		}
	}
	return c
}

// reset restores the registers. It preserves RAM, which the datasheet does not list among its effects.
func (c *controller) reset() {
	c.registers = registers{
		mode:          pageMode,
		columns:       addressRange{last: c.spec.columnCount - 1},
		pages:         addressRange{last: ramPages - 1},
		pumpOn:        c.spec.pumpOnAtReset,
		alternatePins: true,
		rowCount:      oled.Height,
		contrast:      c.spec.contrastAtReset,
		divider:       1,
		precharge:     4,
		scroll:        scroll{areaRowCount: oled.Height},
	}
}

// storeInPage stores the leading bytes of data that go to consecutive columns, and returns their number, which is at least 1.
func (c *controller) storeInPage(data []byte) (count int) {
	lastColumn := c.spec.columnCount - 1
	if c.mode == horizontalMode && c.column <= c.columns.last {
		lastColumn = c.columns.last
	}
	if c.mode != verticalMode && c.column < lastColumn && len(data) > 1 {
		count = min(len(data)-1, lastColumn-c.column)
		x := min(c.mapColumn(c.column), c.mapColumn(c.column+count-1))
		segments := c.ram[c.page][x : x+count]
		copy(segments, data)
		if !c.remap {
			slices.Reverse(segments)
		}
		clear(c.unwritten[c.page][x : x+count])
		c.column += count
	}
	c.storeByte(data[count]) // only the last byte can wrap the pointer
	return count + 1
}

// storeByte writes b to RAM at the pointer, and advances the pointer.
func (c *controller) storeByte(b byte) {
	if c.column < c.spec.columnCount {
		x := c.mapColumn(c.column)
		c.ram[c.page][x] = b
		c.unwritten[c.page][x] = 0
	}
	switch c.mode {
	case horizontalMode:
		if advanceCounter(&c.column, c.columns, columnMask) {
			advanceCounter(&c.page, c.pages, pageMask)
		}
	case verticalMode:
		if advanceCounter(&c.page, c.pages, pageMask) {
			advanceCounter(&c.column, c.columns, columnMask)
		}
	default:
		advanceCounter(&c.column, addressRange{first: c.columns.first, last: c.spec.columnCount - 1}, 0xff)
	}
}

// mapColumn returns the RAM index of column. The remap applies at write time, so it does not mirror existing data.
func (c *controller) mapColumn(column int) int {
	if c.remap {
		return column
	}
	return c.spec.columnCount - 1 - column
}

// advanceCounter increments *n, and reports whether it wrapped to the start of window. A counter past the end of
// window increments until it overflows mask.
func advanceCounter(n *int, window addressRange, mask int) (wrapped bool) {
	if *n == window.last {
		*n = window.first
		return true
	}
	*n = (*n + 1) & mask
	return false
}

// getScanPosition returns the position of a byte in write order, which is column-major in vertical mode. It is never 0.
func (c *controller) getScanPosition(column, page int) int {
	if c.mode == verticalMode {
		return 1 + column<<3 + page
	}
	return 1 + page<<8 + column
}

// getLastScanPosition returns the scan position of the last visible byte.
func (c *controller) getLastScanPosition() int {
	lastPage := ramPages - 1
	if c.startLine == 0 && c.offset == 0 {
		lastPage = (c.rowCount - 1) / 8
	}
	return c.getScanPosition(c.findVisibleColumns(c.size).last, lastPage)
}
