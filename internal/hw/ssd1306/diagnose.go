package ssd1306

import (
	"cmp"
	"fmt"
	"slices"

	"oledsnake/internal/oled"
)

// fault is a category of error in a driver's traffic.
type fault uint8

const (
	nackedWrite fault = iota
	noTraffic
	invalidControl
	neverSwitchedOn
	noChargePump
	noWindow
	shiftedLeft
	shiftedRight
	truncatedWrites
	shortWrites
	sizeMismatch
	compressed
	stretched
	lateRemap
	uninitializedRAM
	splitCommand
	writeInScroll
	fade
	zoom
	flicker
	blanked
	neverLit
	faultCount
)

// Finding is a detected fault, with its likely cause and its fix.
type Finding struct {
	// From is the origin of the bytes that most likely caused the fault, or 0.
	From Origin
	Text string
	// InvalidatesFrame means that the frame must not be accepted as a golden.
	InvalidatesFrame bool

	fault fault
}

// IsDarkDisplay reports whether the fault leaves the display dark.
func (f Finding) IsDarkDisplay() bool {
	return f.fault == noTraffic || f.fault == neverSwitchedOn || f.fault == noChargePump || f.fault == neverLit
}

// diagnosis is the state of one analysis of the traffic history and the displayed frame.
type diagnosis struct {
	*history
	chip     *controller
	stats    runStats // includes the last run, if that is complete
	findings []Finding
}

// diagnose returns the faults in the last complete frame. It has no side effects.
func (p *Panel) diagnose() []Finding {
	d := diagnosis{history: &p.history, chip: p.getVisibleState(), stats: p.history.stats}
	if !p.updating && d.run.length > 0 {
		d.stats.add(d.chip, d.run)
	}
	d.checkAcknowledged(&p.i2c)
	if !d.checkTraffic() { // a bus fault would cause every other finding
		return d.findings
	}
	d.checkPower()
	if d.chip.isLit() && !d.chip.allLit {
		d.checkFrame()
	}
	d.checkCommands()
	d.checkFlicker(&p.flicker, p.updating, p.now)
	return d.findings
}

func (d *diagnosis) add(f fault, from Origin, format string, args ...any) {
	d.findings = append(d.findings, Finding{fault: f, From: from, Text: fmt.Sprintf(format, args...)})
}

func (d *diagnosis) checkAcknowledged(target *i2cTarget) {
	for i, nack := range d.nacks {
		address := addressSA0Low + byte(i)
		if nack.occurred && target.acknowledges(address) {
			d.add(nackedWrite, nack.from, "the write to %02x was not acknowledged (NACK), so the display did not receive it; "+
				"check the power, the wiring and the pull-up resistors, and whether the address is %02x", address, address^1)
			return
		}
	}
}

// checkTraffic reports whether well-formed traffic has reached the controller.
func (d *diagnosis) checkTraffic() bool {
	const noDisplayTraffic = "nothing was sent to the display at I2C address 3c or 3d"
	switch {
	case d.invalidControl.occurred:
		d.add(invalidControl, d.invalidControl.from, "%02x is not a control byte, so commands are dropped or misread; "+
			"after the address, send 00 for commands or 40 for data", d.invalidControlByte)
	case d.addressed.occurred:
		return true
	case len(d.findings) > 0: // checkAcknowledged has reported a NACK
	case isEightBitForm(d.otherAddress):
		d.add(noTraffic, d.otherWrite.from, noDisplayTraffic+"; %02x is the 8-bit form of the address, so use %02x",
			d.otherAddress, d.otherAddress>>1)
	case d.otherWrite.occurred:
		d.add(noTraffic, d.otherWrite.from, noDisplayTraffic+"; this write is addressed to %02x", d.otherAddress)
	default:
		d.add(noTraffic, 0, noDisplayTraffic+", or as cmd and data lines")
	}
	return false
}

func (d *diagnosis) checkPower() {
	if !d.wasSwitchedOn {
		d.add(neverSwitchedOn, d.addressed.from,
			"the display is dark: it was never switched on; send af after the initialization sequence")
	}
	isInSleepMode := d.wasSwitchedOn && !d.chip.on
	if !d.chip.pumpOn && !isInSleepMode {
		finding := d.chip.newPumpFinding(cmp.Or(d.pumpOrigin, d.switchedOn.from, d.addressed.from))
		finding.InvalidatesFrame = d.chip.on
		d.findings = append(d.findings, finding)
	}
}

func (c *controller) newPumpFinding(from Origin) Finding {
	return Finding{fault: noChargePump, From: from, Text: "the display is dark: the charge pump is off; " + c.spec.pumpFix}
}

func (d *diagnosis) checkFrame() {
	uninitialized := d.chip.renderUninitialized()
	uninitializedCount := uninitialized.CountLit()
	earlierCount := len(d.findings)
	if !d.checkSize() {
		d.checkChipMismatch(uninitializedCount > 0)
		d.checkWrites(uninitializedCount > 0)
		d.checkCOMPins()
	}
	if uninitializedCount > 0 && len(d.findings) == earlierCount {
		d.add(uninitializedRAM, d.switchedOn.from, "uninitialized RAM: %d visible pixels were never written, "+
			"and are random after power-up; clear all of RAM before af", uninitializedCount)
	}
	if uninitializedCount > 0 {
		d.findings[earlierCount].InvalidatesFrame = true
	}
	if d.data.occurred && d.chip.remap != d.remapAtWrite && !isSymmetrical(d.chip.renderFrame()) {
		d.add(lateRemap, d.remapOrigin, "mirroring has no effect: a0 and a1 apply only to data written after them; "+
			"send the frame again, or set the remap before drawing")
	}
}

// checkChipMismatch detects a driver for a different controller.
func (d *diagnosis) checkChipMismatch(hasUninitialized bool) {
	shifted := d.stats.findRightShift()
	switch {
	case d.stats.expectsWindow.occurred && hasUninitialized:
		d.add(noWindow, d.stats.expectsWindow.from, "only eight rows change: the SH1106 has no horizontal mode or window "+
			"(20, 21, 22), so the driver is probably for an SSD1306; use an SH1106 driver, which sets each page with b0-b7")
	case startsBeforeVisibleColumn(d.chip):
		d.add(shiftedLeft, d.data.from, "two columns are lost on the left, with noise on the right: "+
			"the SH1106 shows columns 2-129, so the driver is probably for an SSD1306; "+
			"use an SH1106 driver, or start each page at column 2")
	case shifted.occurred:
		d.add(shiftedRight, shifted.from, "the frame is shifted two columns right, and the last two wrap to the left: "+
			"pages start at column 2, so the driver is probably for an SH1106; "+
			"use an SSD1306 driver, or start each page at column 0")
	}
}

// checkWrites detects truncated writes.
func (d *diagnosis) checkWrites(hasUninitialized bool) {
	const wireFix = "the bus library truncates every write to 32 bytes, including the control byte, as Arduino's Wire does; " +
		"send 16 bytes of data at a time, each after its own 40"
	isTruncated := d.usesI2C && d.stats.truncated.occurred && !d.stats.hasLongWrite
	short := d.stats.isSheared || d.stats.short.occurred && hasUninitialized
	switch {
	case short && d.usesI2C && d.stats.shortLength == wireBufferSize-1:
		d.add(truncatedWrites, d.stats.short.from, "each write is one byte short, which shears the frame: "+wireFix)
	case short:
		d.add(shortWrites, d.stats.short.from, "each write is one byte short, with %d bytes of data instead of %d, "+
			"which shears the frame or leaves its edge unwritten; check the length that is sent, "+
			"which over I2C must include the control byte", d.stats.shortLength, d.stats.shortLength+1)
	case isTruncated && hasUninitialized:
		d.add(truncatedWrites, d.stats.truncated.from, "most of the frame is not received: "+wireFix)
	}
}

func (d *diagnosis) checkCommands() {
	if d.splitCommand.occurred {
		d.add(splitCommand, d.splitCommand.from, "data was sent before a command's last argument, "+
			"so later commands are read as arguments; send all arguments before any data")
	}
	if d.writeInScroll.occurred {
		d.add(writeInScroll, d.writeInScroll.from, "RAM was written during a scroll, which can corrupt it; send 2e first")
	}
	if d.fade.occurred {
		d.add(fade, d.fade.from, "fade and blink (23) are not modelled; the frame is rendered without them")
	}
	if d.zoom.occurred {
		d.add(zoom, d.zoom.from, "zoom (d6) is not modelled; the frame is rendered without it")
	}
}

// startsBeforeVisibleColumn reports whether a page was filled from column 0 on a controller whose first visible
// column is 2.
func startsBeforeVisibleColumn(c *controller) bool {
	if !c.spec.hasSpareColumns() {
		return false
	}
	for page := range ramPages {
		isWritten := func(column int) bool { return c.unwritten[page][c.mapColumn(column)] == 0 }
		if isWritten(0) && isWritten(oled.Width-1) && !isWritten(oled.Width) {
			return true
		}
	}
	return false
}

// isSymmetrical reports whether frame equals its horizontal mirror image, as a cleared frame does.
func isSymmetrical(frame oled.Frame) bool {
	mirrored := frame
	for page := range frame.Height() / 8 {
		slices.Reverse(mirrored.Page(page))
	}
	return frame == mirrored
}
