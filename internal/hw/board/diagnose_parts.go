package board

import (
	"fmt"
	"slices"
	"strings"

	"oledsnake/internal/diag"
	"oledsnake/internal/hw/part"
	"oledsnake/internal/mcu"
)

// The limits on each pin's log, after which the pin has no further cost.
const (
	maxPulseCount    = 8
	maxReadTimeCount = 256
)

// activityLog records the first pulses and reads of each pin, from which parts are identified.
type activityLog struct {
	pins       [mcu.PinCount]part.PinActivity
	openPulses [mcu.PinCount]part.Pulse // the Level is mcu.Floating for an input

	fullPulsePins, fullReadPins mcu.PinSet
}

// recordOutputs logs a change of the pins in mask.
func (b *Board) recordOutputs(bank int, mask uint16) {
	for pin := range mcu.ListPins(bank, mask) {
		activity, pulse := &b.activity.pins[pin], &b.activity.openPulses[pin]
		level := b.pins.GetOutput(pin)
		if level == pulse.Level {
			continue
		}
		if pulse.Level != mcu.Floating {
			pulse.End = b.Now()
			activity.Pulses = append(activity.Pulses, *pulse)
		}
		*pulse = part.Pulse{Level: level, Start: b.Now()}
		if len(activity.Pulses) == maxPulseCount {
			b.activity.fullPulsePins.Add(pin)
		}
	}
}

func (b *Board) recordReadTimes(bank int, mask uint16) {
	for pin := range mcu.ListPins(bank, mask) {
		activity := &b.activity.pins[pin]
		activity.ReadTimes = append(activity.ReadTimes, b.Now())
		if len(activity.ReadTimes) == maxReadTimeCount {
			b.activity.fullReadPins.Add(pin)
		}
	}
}

// partMatch is a type of part that the code probably drives.
type partMatch struct {
	part.Match
	partType *part.Type
}

func (m partMatch) listPins() []mcu.Pin {
	var pins []mcu.Pin
	for _, option := range m.partType.Pins {
		pins = append(pins, m.Pins[option.Key]...)
	}
	return pins
}

// identifyParts returns the parts that match the activity on unwired pins. A tentative match gets only the pins that no other has.
func (b *Board) identifyParts() (matches []partMatch) {
	var pins []part.PinActivity
	for _, pin := range b.pinout.allPins {
		hasPullUp := b.pins.IsHigh(pin) && !b.pins.DrivesHigh(pin)
		if (len(b.activity.pins[pin].Pulses) > 0 || hasPullUp || b.reads.digital.Contains(pin)) && b.isUnwiredPin(pin) {
			activity := b.activity.pins[pin]
			activity.Pin = pin
			activity.HasInterrupt = b.reads.interrupts.Contains(pin)
			activity.HasPullUp = hasPullUp
			pins = append(pins, activity)
		}
	}
	for _, acceptsTentative := range []bool{false, true} {
		for _, partType := range part.ListTypes() {
			for partType.Identify != nil {
				result, ok := partType.Identify(pins)
				if !ok || result.IsTentative && !acceptsTentative {
					break
				}
				match := partMatch{result, partType}
				matches = append(matches, match)
				pins = slices.DeleteFunc(pins, func(a part.PinActivity) bool { return slices.Contains(match.listPins(), a.Pin) })
			}
		}
	}
	return matches
}

// reportMissingParts gives the line for each part that the code drives on unwired pins.
func (b *Board) reportMissingParts() {
	for _, attempt := range b.detector.nackedWrites {
		pinList := b.formatPinList([]mcu.Pin{attempt.bus.pins.Clock, attempt.bus.pins.Data})
		if b.reported.Add("I2C part on " + pinList) {
			b.addDiagnostic(diag.SeverityInfo, "the code bit-bangs I2C address %02x on %s, and no device acknowledges it; %s",
				attempt.address, pinList, b.formatI2CPartHint(attempt))
		}
	}
	names := map[string]bool{}
	for _, match := range b.identifyParts() {
		wiring := PartWiring{Name: b.allocatePartName(match.partType, names), Type: match.partType, Pins: map[string][]PinName{}}
		for key, pins := range match.Pins {
			for _, pin := range pins {
				wiring.Pins[key] = append(wiring.Pins[key], b.pinout.pinName(pin))
			}
		}
		pinList := b.formatPinList(match.listPins())
		switch {
		case !b.reported.Add("part on " + pinList):
		case match.IsTentative:
			b.addDiagnostic(diag.SeverityInfo, "nothing is wired to %s, which the code may use for a part of type %s; if it does, %s",
				pinList, match.partType.Name, formatWiringHint(wiring))
		default:
			b.addDiagnostic(diag.SeverityInfo, "nothing is wired to %s, which the code uses for a part of type %s; %s",
				pinList, match.partType.Name, formatWiringHint(wiring))
		}
	}
}

// allocatePartName returns a name for a part of partType that is neither wired nor in usedNames, and adds it to usedNames.
func (b *Board) allocatePartName(partType *part.Type, usedNames map[string]bool) string {
	name := partType.ExampleName
	for number := 2; ; number++ {
		if _, err := b.options.Wiring.FindPart(name); err != nil && !usedNames[name] {
			usedNames[name] = true
			return name
		}
		name = fmt.Sprint(partType.ExampleName, number)
	}
}

// listTypesAt returns the types of part that can have a 7-bit I2C address.
func listTypesAt(address byte) []*part.Type {
	return slices.DeleteFunc(part.ListTypes(), func(t *part.Type) bool { return !slices.Contains(t.Addresses, address) })
}

// formatI2CPartHint returns the fix for a NACK from the address of a known type of part, or else "".
func (b *Board) formatI2CPartHint(attempt addressAttempt) string {
	types := listTypesAt(attempt.address)
	if len(types) == 0 {
		return ""
	}
	wiring := PartWiring{Address: attempt.address}
	if !b.isDefaultSensorBus(attempt.bus) {
		wiring.SCL = b.pinout.pinName(attempt.bus.pins.Clock)
		wiring.SDA = b.pinout.pinName(attempt.bus.pins.Data)
	}
	for _, other := range b.options.Wiring.Parts {
		if slices.Contains(types, other.Type) && !b.nacks.acknowledged[other.Address] {
			other.Address, other.SCL, other.SDA = wiring.Address, wiring.SCL, wiring.SDA
			return fmt.Sprintf("if that is part %s, change its line to `%s`", other.Name, other)
		}
	}
	// A driver's class is usually named after its part.
	location := strings.ToLower(b.nacks.locations[attempt.address])
	if index := slices.IndexFunc(types, func(t *part.Type) bool { return strings.Contains(location, t.Name) }); index >= 0 {
		types = types[index : index+1]
	}
	wiring.Type = types[0]
	wiring.Name = b.allocatePartName(wiring.Type, map[string]bool{})
	hint := fmt.Sprintf("for a part of type %s, %s", wiring.Type.Name, formatWiringHint(wiring))
	var otherLines []string
	for _, wiring.Type = range types[1:] {
		wiring.Name = b.allocatePartName(wiring.Type, map[string]bool{})
		otherLines = append(otherLines, "`"+wiring.String()+"`")
	}
	return hint + "; for another part, add " + diag.JoinAlternatives(append(otherLines, formatRegisterExample(attempt.address)))
}
