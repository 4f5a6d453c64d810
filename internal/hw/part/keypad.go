package part

import (
	"cmp"
	"fmt"
	"slices"

	"oledsnake/internal/mcu"
)

// A matrix keypad is passive: a pressed key connects its row to its column, so the code may drive
// either, high or low. It has no pull resistors, and no diodes.
//
// Not modelled: contact bounce. Where a high and a low output are shorted, the result is low.

// KeyDuration is the time for which a key is held.
const KeyDuration = 100 * mcu.Millisecond

func init() {
	const maxSideLength = 8
	register(Type{
		Name:        "keypad",
		ExampleName: "pad",
		Pins:        []PinOption{{"rows", maxSideLength}, {"columns", maxSideLength}},
		ResolveKeys: resolveKeypadKeys,
		New:         newKeypad,
		Identify:    identifyKeypad,
	})
}

func resolveKeypadKeys(keys string, pinCounts map[string]int) (string, error) {
	rowCount, columnCount := pinCounts["rows"], pinCounts["columns"]
	defaultKeys := map[[2]int]string{{4, 4}: "123A456B789C*0#D", {4, 3}: "123456789*0#"}
	labels := []rune(cmp.Or(keys, defaultKeys[[2]int{rowCount, columnCount}]))
	if len(labels) != rowCount*columnCount {
		return "", fmt.Errorf("a keypad with %d rows and %d columns requires keys= with %d characters, row by row; found %d",
			rowCount, columnCount, rowCount*columnCount, len(labels))
	}
	for i, label := range labels {
		if slices.Index(labels, label) < i {
			return "", fmt.Errorf("duplicate key %q in keys=; each key requires a unique character", label)
		}
	}
	return string(labels), nil
}

type keypad struct {
	circuit  Circuit
	rowCount int
	pins     []mcu.Pin   // the rows, and then the columns
	outputs  []mcu.Level // what the MCU applies to each of pins

	heldKeys     []int            // indexes
	releaseTimes map[int]mcu.Time // of each key's latest press
}

func newKeypad(config Config) any {
	pins := slices.Concat(config.Pins["rows"], config.Pins["columns"])
	k := &keypad{
		circuit:      config,
		rowCount:     len(config.Pins["rows"]),
		pins:         pins,
		outputs:      make([]mcu.Level, len(pins)),
		releaseTimes: map[int]mcu.Time{},
	}
	for i, pin := range pins {
		config.WatchOutput(pin, func(level mcu.Level) {
			k.outputs[i] = level
			if len(k.heldKeys) > 0 {
				k.updatePins()
			}
		})
	}
	return k
}

// PressKey implements KeyPresser.
func (k *keypad) PressKey(index int) error {
	now := k.circuit.Now()
	if releaseTime, ok := k.releaseTimes[index]; ok && now/mcu.Millisecond <= releaseTime/mcu.Millisecond {
		return fmt.Errorf("the key is still down, so the two presses would merge; wait more than %d ms between them",
			KeyDuration/mcu.Millisecond)
	}
	k.releaseTimes[index] = now + KeyDuration
	k.heldKeys = append(k.heldKeys, index)
	k.updatePins()
	k.circuit.Schedule(now+KeyDuration, func() {
		k.heldKeys = k.heldKeys[1:]
		k.updatePins()
	})
	return nil
}

// updatePins propagates the MCU's outputs through the held keys.
func (k *keypad) updatePins() {
	columnCount := len(k.pins) - k.rowCount
	levels := slices.Clone(k.outputs)
	for range k.heldKeys { // a path passes through each key at most once
		for _, index := range k.heldKeys {
			row, column := &levels[index/columnCount], &levels[k.rowCount+index%columnCount]
			level := cmp.Or(*row, *column)
			if *column == mcu.Low {
				level = mcu.Low
			}
			*row = level
			*column = level
		}
	}
	for i, pin := range k.pins {
		if k.outputs[i] != mcu.Floating {
			levels[i] = mcu.Floating // the pin must not hold its own level once it becomes an input
		}
		k.circuit.DrivePin(pin, levels[i])
	}
}

// identifyKeypad finds outputs that are pulsed in turn, and inputs that are first read during the first of those pulses.
func identifyKeypad(pins []PinActivity) (match Match, ok bool) {
	const minSideLength, maxSideLength = 3, 5
	for _, first := range pins {
		for _, pulse := range first.Pulses {
			inputs := slices.DeleteFunc(slices.Clone(pins), func(a PinActivity) bool { return !a.isFirstReadBetween(pulse.Start, pulse.End) })
			slices.SortStableFunc(inputs, func(a, b PinActivity) int { return cmp.Compare(a.ReadTimes[0], b.ReadTimes[0]) })
			outputs := listScanOrder(pins, first.Pin, pulse)
			if min(len(inputs), len(outputs)) < minSideLength || max(len(inputs), len(outputs)) > maxSideLength {
				continue
			}
			var rows []mcu.Pin
			for _, input := range inputs {
				rows = append(rows, input.Pin)
			}
			// Arduino's Keypad library drives the columns low. Other code mostly drives the rows high.
			if len(outputs) > len(rows) || len(outputs) == len(rows) && pulse.Level == mcu.High {
				rows, outputs = outputs, rows
			}
			return Match{Pins: map[string][]mcu.Pin{"rows": rows, "columns": outputs}}, true
		}
	}
	return match, false
}

// listScanOrder returns firstPin, and then each other pin whose pulse directly follows the previous pin's.
func listScanOrder(pins []PinActivity, firstPin mcu.Pin, pulse Pulse) []mcu.Pin {
	const maxPulseInterval = 500 * mcu.Microsecond
	order := []mcu.Pin{firstPin}
	for {
		nextPin, next := mcu.NoPin, Pulse{Start: pulse.End + maxPulseInterval}
		for _, activity := range pins {
			for _, other := range activity.Pulses {
				if other.Level == pulse.Level && other.Start >= pulse.End && other.Start < next.Start && !slices.Contains(order, activity.Pin) {
					nextPin, next = activity.Pin, other
				}
			}
		}
		if nextPin == mcu.NoPin {
			return order
		}
		order = append(order, nextPin)
		pulse = next
	}
}
