package board

import (
	"fmt"
	"slices"
	"strings"

	"oledsnake/internal/device"
	"oledsnake/internal/diag"
	"oledsnake/internal/mcu"
)

// readLog records which inputs the code has read.
type readLog struct {
	digital          mcu.PinSet // tested individually
	sampled          mcu.PinSet // read as part of a whole port
	interrupts       mcu.PinSet
	conversionCounts [mcu.PinCount]int
}

func (r *readLog) contains(pin mcu.Pin) bool {
	return r.digital.Contains(pin) || r.sampled.Contains(pin) || r.conversionCounts[pin] > 0
}

// reportUnwiredButtons reports each pressed button that has no pin. After timedOut, it also reports
// that the code reads pins although no button is wired.
func (b *Board) reportUnwiredButtons(timedOut bool) {
	hasUnwiredButton := false
	for _, button := range b.pressedButtons {
		if b.IsWired(button) {
			continue
		}
		hasUnwiredButton = true
		if b.reported.Add("unwired button " + button.String()) {
			b.addDiagnostic(diag.SeverityInvalidFrame, "button %s is not wired to a pin; %s", button, b.formatButtonHint(button))
		}
	}
	hasButtons := len(b.options.Wiring.Buttons) > 0 || len(b.pinout.Buttons) > 0 && b.usesBuiltIns() && b.display.bus == SPI
	if hasButtons || hasUnwiredButton || !timedOut || b.reported.Contains("no buttons") {
		return
	}
	digital, analog := b.listCandidateButtonPins()
	if len(digital)+len(analog) > 0 && b.reported.Add("no buttons") {
		b.addDiagnostic(diag.SeverityInfo, "no button is wired; %s%s", b.formatButtonHint(device.OK), b.formatEncoderHint(digital))
	}
}

// formatEncoderHint returns a clause with the part line for an encoder on the first of pins, or "". No
// activity distinguishes a polled encoder from buttons, and an interrupt handler reads no pin until it runs.
func (b *Board) formatEncoderHint(pins []mcu.Pin) string {
	const maxPinCount = 3 // two contacts and a switch
	if len(pins) == 0 || len(pins) > maxPinCount || slices.ContainsFunc(b.identifyParts(), func(m partMatch) bool { return m.IsTentative }) {
		return ""
	}
	var pinA, pinB PinName
	if index := slices.IndexFunc(pins, b.reads.interrupts.Contains); index >= 0 {
		pinA, pinB = b.pinout.pinName(pins[index]), pinPlaceholder
	} else if index := slices.IndexFunc(pins, func(pin mcu.Pin) bool { return slices.Contains(pins, pin+1) }); index >= 0 {
		pinA, pinB = b.pinout.pinName(pins[index]), b.pinout.pinName(pins[index]+1)
	} else {
		return ""
	}
	return fmt.Sprintf("; for an encoder, add a line such as `part knob encoder a=%s b=%s`", pinA, pinB)
}

// reportUnreadButtons reports each pressed button whose pins the code has never read.
func (b *Board) reportUnreadButtons() {
	for _, button := range b.pressedButtons {
		pins := b.listButtonPins(button)
		if len(pins) > 0 && !slices.ContainsFunc(pins, b.reads.contains) && b.reported.Add("unread button "+button.String()) {
			b.addDiagnostic(diag.SeverityWarning, "button %s is wired to %s, which the code never reads; %s",
				button, b.formatPinList(pins), b.formatButtonHint(button))
		}
	}
}

// reportUnreadAnalogPins reports each analog line whose pin the code has never read, if the code
// measures an unwired pin. It applies only to a pinout that cannot reject the name of another board's pin.
func (b *Board) reportUnreadAnalogPins() {
	measuredPins := slices.DeleteFunc(slices.Clone(b.pinout.allPins), func(pin mcu.Pin) bool {
		return b.reads.conversionCounts[pin] == 0 || !b.isUnwiredPin(pin)
	})
	if !b.pinout.AcceptsAnyName || len(measuredPins) == 0 {
		return
	}
	for _, in := range b.inputs {
		if name := b.pinout.pinName(in.pin); in.isAnalog && !b.reads.contains(in.pin) && b.reported.Add("unread pin "+string(name)) {
			b.addDiagnostic(diag.SeverityWarning, "an analog line sets pin %s, which the code never reads; the code measures %s; "+
				"use that number, or add a board line to select the board's pin names", name, b.formatPinList(measuredPins))
		}
	}
}

// reportButtonPolarity reports each active-low button on a pin that the code pulls down.
func (b *Board) reportButtonPolarity() {
	for _, button := range b.options.Wiring.Buttons {
		pin, _ := b.pinout.findPin(button.Pin) // New has validated the name
		isPulledDown := b.pins[pin.Bank()].PullDown&pin.Mask() != 0
		if button.Contact == ActiveLow && isPulledDown && b.reported.Add("polarity of "+string(button.Pin)) {
			button.Contact = ActiveHigh
			b.addDiagnostic(diag.SeverityInfo, "the code pulls pin %s down, so its button reads as pressed when released; "+
				"wire it as `%s`", button.Pin, button)
		}
	}
}

// formatButtonHint lists the unwired pins that the code reads, with a line that wires button to the first.
func (b *Board) formatButtonHint(button device.Button) string {
	digital, analog := b.listCandidateButtonPins()
	var clauses []string
	var example string
	if len(analog) > 0 {
		clauses = []string{"measures " + b.formatPinList(analog)}
		example = formatWiringHint(ButtonWiring{Button: button, Pin: b.pinout.pinName(analog[0]), Contact: AnalogContact})
		example += fmt.Sprintf(", for a joystick; for a sensor, add `analog %s %d`", b.pinout.pinName(analog[0]), halfScale)
	}
	if len(digital) > 0 {
		clauses = slices.Insert(clauses, 0, "reads "+b.formatPinList(digital))
		example = formatWiringHint(ButtonWiring{Button: button, Pin: b.pinout.pinName(digital[0])})
		if !b.pins.IsHigh(digital[0]) { // with no internal pull-up, the button may have either polarity
			example += ", with high after the pin if the button is active high"
		}
	}
	if len(clauses) == 0 {
		return "the code has read no unwired pin"
	}
	return "the code " + strings.Join(clauses, ", and ") + "; for example, " + example
}

// listCandidateButtonPins is listUnwiredPins without the pins that probably belong to the display or to a part.
func (b *Board) listCandidateButtonPins() (digital, analog []mcu.Pin) {
	digital, analog = b.listUnwiredPins()
	var partPins, tentativePins mcu.PinSet
	for _, match := range b.identifyParts() {
		for _, pin := range match.listPins() {
			if match.IsTentative {
				tentativePins.Add(pin)
			} else {
				partPins.Add(pin)
			}
		}
	}
	digital = slices.DeleteFunc(digital, func(pin mcu.Pin) bool {
		name := b.pinout.pinName(pin)
		return name == b.detector.hintedWiring.Clock || name == b.detector.hintedWiring.Data || partPins.Contains(pin)
	})
	// The first pin is the hint's example, so the pins that may be a part's go last.
	otherPins := slices.DeleteFunc(slices.Clone(digital), tentativePins.Contains)
	digital = slices.DeleteFunc(digital, func(pin mcu.Pin) bool { return !tentativePins.Contains(pin) })
	return append(otherPins, digital...), analog
}

// listUnwiredPins returns the unconnected pins that the code has tested, and those that it measures repeatedly.
func (b *Board) listUnwiredPins() (digital, analog []mcu.Pin) {
	const minConversionCount = 3 // one or two conversions may only seed a random number generator
	for _, pin := range b.pinout.allPins {
		if !b.reads.contains(pin) || !b.isUnwiredPin(pin) {
			continue
		}
		if b.reads.digital.Contains(pin) {
			digital = append(digital, pin)
		}
		if b.reads.conversionCounts[pin] >= minConversionCount {
			analog = append(analog, pin)
		}
	}
	return digital, analog
}

func (b *Board) isUnwiredPin(pin mcu.Pin) bool {
	return !b.isWiredPin(pin) && !b.displayPins.Contains(pin) && !b.isActiveI2CPin(pin)
}

func (b *Board) isActiveI2CPin(pin mcu.Pin) bool {
	isBitBanged := slices.ContainsFunc(b.detector.nackedWrites, func(attempt addressAttempt) bool {
		return pin == attempt.bus.pins.Clock || pin == attempt.bus.pins.Data
	})
	return isBitBanged || slices.ContainsFunc(b.i2cBuses, func(bus *i2cBus) bool {
		isActive := bus.hasDisplay && b.display.bus == I2C || len(b.sensors) > 0
		return isActive && (pin == bus.pins.Clock || pin == bus.pins.Data)
	})
}
