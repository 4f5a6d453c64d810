package board

import (
	"oledsnake/internal/diag"
	"oledsnake/internal/hw/probe"
	"oledsnake/internal/hw/spi"
	"oledsnake/internal/mcu"
)

// resetState is what is known about the latest low pulse of a detected reset pin.
type resetState uint8

const (
	resetIdle resetState = iota
	// resetAtStartup lasts until the first byte after the chip starts. A pulse then takes effect at
	// once, since the display's initialization follows it.
	resetAtStartup
	// resetPending lasts from a later pulse until an initialization sequence confirms it.
	resetPending
)

// pinInference checks detected CS and reset pins, either of which may be an LED's, against later
// traffic. Where the frames depend on which it is, they are invalid until a panel line decides it.
type pinInference struct {
	isEnabled bool
	lowPins   mcu.PinSet // while the display is selected

	resetState      resetState
	pendingCommands []byte // since the pulse

	isResetAmbiguous, isCSAmbiguous bool
}

func (d *display) setDetectedPins(bus Bus, result probe.Result) {
	d.setControlPins(bus, result.DC, result.CS, result.Reset)
	d.inference = pinInference{isEnabled: true, lowPins: result.LowPins, resetState: resetAtStartup}
}

// recordRestart is called when the MCU is reset.
func (d *display) recordRestart() {
	d.RecordRestart()
	if d.inference.isEnabled {
		d.inference.resetState = resetAtStartup
	}
}

// deferReset reports whether the level of the reset pin must not take effect yet.
func (d *display) deferReset() bool {
	inference := &d.inference
	if !inference.isEnabled || inference.resetState == resetAtStartup {
		return false
	}
	if d.pins.DrivesLow(d.resetPin) {
		inference.resetState = resetPending
		inference.pendingCommands = nil
	}
	return true
}

// checkByteAfterPulse applies a pending reset if value, which the display is about to receive, confirms it.
func (d *display) checkByteAfterPulse(kind byteKind, value byte) {
	const maxCommandCount = 64
	inference := &d.inference
	earlierCommands := inference.pendingCommands
	inference.pendingCommands = append(inference.pendingCommands, value)
	switch {
	case inference.resetState == resetAtStartup:
	case kind == spiData || d.pins.DrivesLow(d.resetPin) || len(earlierCommands) == maxCommandCount:
		inference.isResetAmbiguous = true
	case probe.EndsWithInitSignature(inference.pendingCommands):
		d.flush()
		d.Reset(codeOrigin)
		d.Command(codeOrigin, earlierCommands)
	default:
		return
	}
	inference.resetState = resetIdle
	inference.pendingCommands = nil
}

// monitorChipSelect passes each byte on bus to checkDeselectedByte while the detected CS pin of d is high.
func (b *Board) monitorChipSelect(bus *spiBus, d *display) {
	if d.csPin == mcu.NoPin {
		return
	}
	bus.OnTransfer = d.checkDeselectedByte // the probe has stopped
	var decoder spi.Decoder
	b.watchPins(func() {
		if !b.pins.DrivesHigh(d.csPin) {
			decoder = spi.Decoder{}
		} else if value, isComplete := decoder.Update(spi.ReadLines(&b.pins, bus.pins.Clock, bus.pins.Data)); isComplete {
			d.checkDeselectedByte(value)
		}
	}, bus.pins.Clock, d.csPin)
}

// checkDeselectedByte records a byte that a detected CS pin blocks, unless it may be for another device.
func (d *display) checkDeselectedByte(value byte) {
	const dummyByte = 0xFF // an SD card needs clock pulses while it is deselected
	if !d.inference.isEnabled || !d.pins.DrivesHigh(d.csPin) || value == dummyByte {
		return
	}
	for bank := range d.pins {
		if otherChipSelects := d.pins[bank].Low() &^ d.inference.lowPins[bank] &^ d.board.displayPins[bank]; otherChipSelects != 0 {
			return
		}
	}
	d.inference.isCSAmbiguous = true
}

// reportAmbiguousPins reports a pin of wiring that later traffic has made ambiguous. It returns false if there is none.
func (b *Board) reportAmbiguousPins(wiring DisplayWiring) bool {
	inference := &b.display.inference
	alternative := wiring
	var pin PinName
	var role, activity string
	switch {
	case inference.isResetAmbiguous, inference.resetState == resetPending && !b.options.IsInteractive:
		pin, role, activity = wiring.Reset, "reset", "pulls it low and does not initialize the display again"
		alternative.Reset = ""
	case inference.isCSAmbiguous:
		pin, role, activity = wiring.CS, "CS", "sends bytes while it is high and no other device is selected"
		alternative.CS = ""
	default:
		return false
	}
	if b.reported.Add("ambiguous " + role) {
		b.addDiagnostic(diag.SeverityInvalidFrame, "cannot detect whether pin %s is the display's %s pin: the code %s; if it is, %s; otherwise use `%s`",
			pin, role, activity, formatWiringHint(wiring), alternative)
	}
	return true
}
