package ssd1306

import "oledsnake/internal/oled"

// Chip is a controller model.
type Chip uint8

// The supported controllers.
const (
	SSD1306 Chip = iota
	SH1106
	SSD1309
)

// ChipNames has the name of each chip.
var ChipNames = []string{"ssd1306", "sh1106", "ssd1309"}

// chipSpec holds the parameters that differ between controllers.
type chipSpec struct {
	columnCount int  // RAM columns, of which the middle 128 are visible
	columnMask  byte // the implemented bits of the column pointer
	minRowCount int  // the minimum multiplex ratio
	hasBankSwap bool // bit 5 of opCOMPins
	statusID    byte // the low bits of the status byte, by which some drivers detect an SH1106

	contrastAtReset byte
	pumpOnAtReset   bool
	pumpFix         string // the fix for a driver that leaves the charge pump off

	// A controller skips an unsupported opcode, and then decodes its arguments as commands.
	commands [][]command
}

// hasSpareColumns reports whether RAM is wider than the display, as on the SH1106.
func (s *chipSpec) hasSpareColumns() bool { return s.columnCount > oled.Width }

// getFirstVisibleColumn returns the RAM column at the edge of the display.
func (s *chipSpec) getFirstVisibleColumn() int { return (s.columnCount - oled.Width) / 2 }

var chipSpecs = [...]chipSpec{
	SSD1306: {
		columnCount:     128,
		columnMask:      0x7f,
		minRowCount:     16,
		hasBankSwap:     true,
		contrastAtReset: 0x7f,
		pumpFix:         "send 8d 14 before af (with Adafruit's library, begin with SSD1306_SWITCHCAPVCC)",
		commands: [][]command{commonCommands, solomonCommands, {
			{opScrollRight, opScrollLeft, 6, (*controller).configureScroll},
			{opScrollUpRight, opScrollUpLeft, 5, (*controller).configureScroll},
			{opStepRight, opStepLeft, 6, (*controller).scrollOnce},
			{opChargePump, opChargePump, 1, (*controller).setPump},
			{opCurrentReference, opCurrentReference, 1, (*controller).ignore},
		}},
	},
	SH1106: {
		columnCount:     132,
		columnMask:      0xff,
		minRowCount:     1,
		statusID:        0x08,
		contrastAtReset: 0x80,
		pumpOnAtReset:   true,
		pumpFix:         "send ad 8b before af",
		commands: [][]command{commonCommands, {
			{opConverter, opConverter, 1, (*controller).setConverter},
			{opBeginModify, opBeginModify, 0, (*controller).beginModify},
			{opEndModify, opEndModify, 0, (*controller).endModify},
		}},
	},
	SSD1309: {
		columnCount:     128,
		columnMask:      0x7f,
		minRowCount:     16,
		hasBankSwap:     true,
		contrastAtReset: 0x7f,
		pumpOnAtReset:   true, // the module has an external high-voltage supply
		commands: [][]command{commonCommands, solomonCommands, {
			{opScrollRight, opScrollLeft, 7, (*controller).configureScroll},
			{opScrollUpRight, opScrollUpLeft, 7, (*controller).configureScroll},
			{opStepRight, opStepLeft, 7, (*controller).scrollOnce},
			{opChargePump, opChargePump, 1, (*controller).ignore},
			{opCurrentReference, opCurrentReference, 1, (*controller).ignore},
			{opGPIO, opGPIO, 1, (*controller).ignore},
			{opLock, opLock, 1, (*controller).setLock},
		}},
	},
}
