package board

import (
	"slices"

	"oledsnake/internal/diag"
	"oledsnake/internal/hw/probe"
	"oledsnake/internal/hw/spi"
	"oledsnake/internal/hw/ssd1306"
	"oledsnake/internal/mcu"
)

// maxLateChangeCount bounds the search for a sensor's bit-banged bus after the display has been found.
const maxLateChangeCount = 1 << 16

// detector finds the display's pins. Without a panel line, the board uses them. With one, they are only a hint.
//
// The default display is on every I2C bus until it is written to. A display on other pins is a
// second instance, which is rebuilt from the probe's capture whenever a frame is needed, and is
// connected to the live pins when the capture is final. So no traffic is lost, and no frame depends
// on when earlier frames were drawn.
type detector struct {
	isEnabled       bool // there is no panel line, and no built-in display
	probe           probe.Probe
	i2cFinder       probe.I2CFinder
	lateChangeCount int // of other pins than the display's, since the probe stopped
	// nackedWrites has the first address that was bit-banged on each pair of pins that has no bus.
	nackedWrites []addressAttempt

	defaultDisplay   *display
	replayedRevision int           // of the probe
	i2cPins          BusPins       // where the code has bit-banged a display's address, or noBusPins
	usedWiring       DisplayWiring // the panel line to report, if its Bus is set
	hintedWiring     DisplayWiring // the latest that a diagnostic suggested
}

func (b *Board) startDetection() {
	b.detector.defaultDisplay = b.display
	b.detector.i2cPins = noBusPins
	b.detector.i2cFinder = probe.I2CFinder{OnFirstClock: b.handleFirstClock, OnAddress: b.handleBitBangedAddress}
}

// recordSample adds the current time and pins to sample, and captures it.
func (b *Board) recordSample(sample probe.Sample) {
	if b.detector.probe.IsStopped() {
		return
	}
	sample.Time = b.Now()
	sample.Pins = b.pins
	b.detector.probe.Record(&sample)
	if b.detector.probe.IsStopped() {
		b.refreshDisplay()
	}
}

// recordPinChange passes a change of bank from previous to the I2C finder and the probe.
func (b *Board) recordPinChange(bank int, previous mcu.BankState, wasPaused bool) {
	if wasPaused { // the skipped changes must not be decoded as simultaneous with this one, which may be a START
		previousPins := b.pins
		previousPins[bank] = previous
		for index := range previousPins {
			b.detector.i2cFinder.Update(&previousPins, index)
		}
	}
	b.detector.i2cFinder.Update(&b.pins, bank)
	b.recordSample(probe.Sample{Kind: probe.PinChange})
}

func (b *Board) isSearchingForDisplay() bool {
	return b.detector.isEnabled && !b.detector.probe.IsStopped()
}

// handleFirstClock supplies the pull-up resistors of a display module, on pins that have nothing else.
func (b *Board) handleFirstClock(candidate *probe.I2CCandidate) {
	if b.isSearchingForDisplay() && !b.isWiredPin(candidate.SCL) && !b.isWiredPin(candidate.SDA) {
		b.addPullUp(candidate.SCL)
		b.addPullUp(candidate.SDA)
	}
}

// handleBitBangedAddress opens a bus on the candidate's pins, in time to acknowledge the address.
func (b *Board) handleBitBangedAddress(candidate *probe.I2CCandidate) {
	pins := BusPins{candidate.SCL, candidate.SDA}
	address := candidate.Decoder.Value() >> 1
	isDisplay, isWrite := ssd1306.IsAddress(address), candidate.Decoder.Value()&1 == 0
	if isDisplay && !b.detector.probe.IsStopped() {
		b.detector.i2cPins = pins
	}
	// The code may initialize a sensor before the display that shares its bus.
	mayBeSensorBus := b.isSearchingForDisplay() || b.pinout.I2C == noBusPins
	switch {
	case b.findI2C(pins) != nil:
	case isDisplay && b.isSearchingForDisplay(), mayBeSensorBus && b.hasSensorOn(nil, address):
		b.openI2C(pins).ResumeAfterAddress(candidate.Decoder)
	case isWrite && len(listTypesAt(address)) > 0:
		isSameBus := func(attempt addressAttempt) bool { return attempt.bus.pins == pins }
		if !slices.ContainsFunc(b.detector.nackedWrites, isSameBus) {
			b.detector.nackedWrites = append(b.detector.nackedWrites, addressAttempt{bus: &i2cBus{pins: pins}, address: address})
			b.nacks.locations[address] = b.findLocation()
		}
	}
}

// finishDetection is called when d, the default display, has received traffic that proves its wiring.
func (b *Board) finishDetection(d *display) {
	b.detector.probe.Stop()
	b.detector.replayedRevision = b.detector.probe.Revision()
	b.display = d
	b.detector.usedWiring = DisplayWiring{}
	if !b.detector.isEnabled || d.i2cBus == nil {
		return
	}
	pins := d.i2cBus.pins
	b.useDetectedPins(pins.Clock, pins.Data)
	if pins != b.pinout.I2C && (b.pinout.I2C != noBusPins || pins == b.detector.i2cPins) {
		b.detector.usedWiring = DisplayWiring{Bus: I2C, Clock: b.pinout.pinName(pins.Clock), Data: b.pinout.pinName(pins.Data)}
	}
}

// refreshDisplay makes b.display reflect the whole capture.
func (b *Board) refreshDisplay() {
	detector := &b.detector
	if !detector.isEnabled || detector.replayedRevision == detector.probe.Revision() {
		return
	}
	detector.replayedRevision = detector.probe.Revision()
	b.display = detector.defaultDisplay
	detector.usedWiring = DisplayWiring{}
	if result := detector.probe.Detect(); result.HasInitSequence {
		b.display = b.newDisplay()
		if result.HasPixelData {
			detector.usedWiring = b.convertDetectedWiring(result)
		}
		if result.Protocol == probe.Parallel {
			b.replayParallel(result)
		} else {
			b.replaySPI(result)
		}
	}
	b.display.advanceTo(b.currentMillis())
}

// replaySPI sends the capture to b.display, which is new. If the capture is final, it then connects the live pins.
func (b *Board) replaySPI(result probe.Result) {
	d := b.display
	d.setDetectedPins(SPI, result)
	pins := BusPins{result.Clock, result.Data}
	var bus spi.Bus
	bus.Attach(spiDisplay{display: d})
	d.spiPins = pins
	d.replay(b.detector.probe.Samples(), func(sample *probe.Sample) {
		switch {
		case sample.Kind == probe.PinChange:
			bus.SetLines(spi.ReadLines(&sample.Pins, pins.Clock, pins.Data))
		case pins == BusPins{sample.Clock, sample.Data}:
			bus.Transfer(sample.Value)
		}
	})
	if b.adoptReplayedDisplay(result) {
		liveBus := b.openSPI(pins)
		liveBus.ResumeFrom(&bus)
		b.attachSPIDisplay(liveBus, d)
		b.monitorChipSelect(liveBus, d)
	}
}

// adoptReplayedDisplay gives b.display the pins of result, and returns true, if the capture is final.
func (b *Board) adoptReplayedDisplay(result probe.Result) bool {
	if !b.detector.probe.IsStopped() || !result.HasPixelData {
		return false
	}
	b.detector.defaultDisplay.isDisconnected = true
	b.useDetectedPins(result.Clock, result.Data, result.DC, result.CS, result.Reset)
	b.watchPins(b.display.updateReset, b.display.resetPin)
	return true
}

// useDetectedPins assigns pins to the display, and fails if a button, a part or an applied level is on one of them.
func (b *Board) useDetectedPins(pins ...mcu.Pin) {
	for _, pin := range pins {
		if owner := b.nets[pin].owner; owner.name != "" {
			b.diagnostics = append(b.diagnostics, owner.pos.Reportf(diag.SeverityInvalidFrame,
				"pin %s is wired to %s, but the code drives the display with it; use another pin", b.pinout.pinName(pin), owner.name))
		} else if b.nets[pin].input != nil && pin != mcu.NoPin {
			b.addDiagnostic(diag.SeverityInvalidFrame,
				"a pin or analog line drives pin %s, but the code drives the display with it; use another pin", b.pinout.pinName(pin))
		}
		if pin != mcu.NoPin {
			b.displayPins.Add(pin)
		}
	}
}

// reportDetectedWiring gives the panel line of a display that is not on the default pins.
func (b *Board) reportDetectedWiring() {
	wiring := b.detector.usedWiring
	if wiring.Bus != DefaultBus && !b.reportAmbiguousPins(wiring) && b.reported.Add(wiring.String()) {
		b.addDiagnostic(diag.SeverityInfo, "the display's wiring was detected; to enforce it, %s", formatWiringHint(wiring))
	}
}
