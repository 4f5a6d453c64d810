package board

import (
	"slices"
	"strings"

	"oledsnake/internal/diag"
	"oledsnake/internal/hw/probe"
	"oledsnake/internal/hw/ssd1306"
	"oledsnake/internal/mcu"
)

// circuit implements mcu.ProcessCircuit, without exporting those methods from Board.
type circuit struct{ *Board }

func (c circuit) SetBank(bank int, state mcu.BankState) {
	previous := c.pins[bank]
	changed := (previous.Output ^ state.Output) | (previous.High ^ state.High)
	c.pins[bank] = state
	if changed&^c.settledPins[bank] != 0 {
		c.analyzePinChange(bank, previous, changed)
	}
	for _, watcher := range c.watchers[bank] {
		if watcher.mask&changed != 0 {
			watcher.onChange()
		}
	}
}

// analyzePinChange passes a change of bank from previous to wiring detection and to the diagnostics' pulse log.
func (b *Board) analyzePinChange(bank int, previous mcu.BankState, changed uint16) {
	detector := &b.detector
	switch {
	case !detector.probe.IsStopped():
		wasPaused := detector.probe.IsPaused()
		detector.probe.FilterChange(bank, previous, b.pins[bank])
		if !detector.probe.IsPaused() {
			b.recordPinChange(bank, previous, wasPaused)
		}
	case changed&^b.displayPins[bank] != 0 && detector.lateChangeCount < maxLateChangeCount:
		detector.lateChangeCount++
		detector.i2cFinder.Update(&b.pins, bank)
	default:
		b.settledPins[bank] |= changed & b.activity.fullPulsePins[bank]
	}
	b.recordOutputs(bank, changed&^b.activity.fullPulsePins[bank])
}

func (c circuit) RecordRead(bank int, mask uint16) {
	if observed := mask &^ c.activity.fullReadPins[bank]; observed != 0 {
		c.reads.digital[bank] |= observed
		c.recordReadTimes(bank, observed)
	}
}

func (c circuit) RecordSample(bank int, mask uint16) { c.reads.sampled[bank] |= mask }

func (c circuit) RecordInterrupt(bank int, mask uint16) {
	c.reads.digital[bank] |= mask
	c.reads.interrupts[bank] |= mask
}

func (c circuit) ReadAnalog(pin mcu.Pin) int {
	c.reads.conversionCounts[pin]++
	return c.measureVoltage(pin)
}

func (c circuit) StableUntil() mcu.Time { return min(c.deadline, c.events.nextDeadline()) }

func (c circuit) OpenI2C(scl, sda mcu.Pin, bitTime mcu.Time) mcu.I2CBus {
	bus := c.openI2C(BusPins{scl, sda})
	bus.bitTime = bitTime
	if c.observer != nil {
		return c.observer.WrapI2C(&bus.Bus, scl, sda, bitTime)
	}
	return &bus.Bus
}

func (c circuit) OpenSPI(clock, data mcu.Pin, bitTime mcu.Time) mcu.SPIBus {
	bus := c.openSPI(BusPins{clock, data})
	bus.bitTime = bitTime
	if c.observer != nil {
		return c.observer.WrapSPI(&bus.Bus, clock, data, bitTime)
	}
	return &bus.Bus
}

func (c circuit) WriteSerial(data []byte) {
	const maxBufferSize = 4096
	c.serial = append(c.serial, data...)
	if len(c.serial) >= maxBufferSize {
		c.flushSerial()
	}
}

func (c circuit) Warn(problem mcu.Problem) {
	if c.reported.Add(problem.Cause) {
		c.addDiagnostic(diag.SeverityWarning, "%s", c.describeProblem(problem, c.findLocation()))
	}
}

func (c circuit) FindPin(name string) (mcu.Pin, error) {
	return c.pinout.findPin(PinName(strings.ToUpper(name)))
}

func (c circuit) RecordSleep() {
	c.recordSample(probe.Sample{Kind: probe.Sleep})
	c.display.completeFrame()
}

func (c circuit) SuggestController(name string) {
	index := slices.Index(ssd1306.ChipNames, name)
	if index < 0 || !c.options.DetectController || c.detector.probe.IsStopped() {
		return
	}
	c.options.Module.Chip = ssd1306.Chip(index)
	d := c.detector.defaultDisplay
	if d.bus == DefaultBus {
		d.Panel = ssd1306.NewPanel(c.options.Module)
		d.Advance(d.time)
	}
}
