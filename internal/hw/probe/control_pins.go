package probe

import (
	"slices"

	"oledsnake/internal/mcu"
)

// pinUsage is the behaviour of a pin during the transfers of a bus.
type pinUsage struct {
	pin       mcu.Pin
	edgeCount int
	highCount int // the number of transfers during which pin is not driven low
}

// detectControlPins returns result with DC, CS and Reset set from each pin's levels during
// transfers, which start with a display command and may include bytes for other devices.
func (p *Probe) detectControlPins(result Result, transfers []transfer, edgeCounts *[mcu.PinCount]int) Result {
	const minDataByteCount = 16
	firstIndex := transfers[0].sampleIndex
	result.firstSampleIndex = firstIndex
	result.HasInitSequence = findInitSequence(transfers) == 0
	for bank, state := range p.samples[firstIndex].Pins {
		result.LowPins[bank] = state.Low()
	}

	// D/C and CS are low during a command. Reset, and the chip select of any other device, are not.
	var lowPins, highPins []pinUsage
	for index, edgeCount := range edgeCounts {
		pin := mcu.Pin(index)
		if pin == result.Clock || pin == result.Data || edgeCount == 0 {
			continue
		}
		usage := pinUsage{pin, edgeCount, p.countTransfers(transfers, func(s *mcu.PinStates) bool { return !s.DrivesLow(pin) })}
		if p.samples[firstIndex].Pins.DrivesLow(pin) {
			lowPins = append(lowPins, usage)
		} else {
			highPins = append(highPins, usage)
		}
	}
	slices.SortStableFunc(lowPins, func(a, b pinUsage) int { return b.edgeCount - a.edgeCount })

	result.CS = p.findChipSelect(transfers, lowPins, highPins)
	for _, usage := range lowPins {
		isData := func(s *mcu.PinStates) bool {
			return s.IsHigh(usage.pin) && (result.CS == mcu.NoPin || s.DrivesLow(result.CS))
		}
		dataByteCount := p.countTransfers(transfers, isData)
		if dataByteCount >= minDataByteCount {
			result.DC = usage.pin
			result.HasPixelData = true
			break
		}
		if dataByteCount > 0 && result.DC == mcu.NoPin {
			result.DC = usage.pin
		}
	}
	var latestPulseEnd mcu.Time
	for _, usage := range highPins {
		if pulseEnd, ok := p.findResetPulse(usage.pin, firstIndex); ok && usage.highCount == len(transfers) && pulseEnd >= latestPulseEnd {
			result.Reset = usage.pin
			latestPulseEnd = pulseEnd
		}
	}
	return result
}

func (p *Probe) countTransfers(transfers []transfer, matches func(*mcu.PinStates) bool) (count int) {
	for _, t := range transfers {
		if matches(&p.samples[t.sampleIndex].Pins) {
			count++
		}
	}
	return count
}

// findChipSelect returns the one of lowPins that is low for every transfer, or else the one that
// is high whenever one of highPins selects another device.
func (p *Probe) findChipSelect(transfers []transfer, lowPins, highPins []pinUsage) mcu.Pin {
	best := pinUsage{pin: mcu.NoPin, highCount: len(transfers)}
	for _, usage := range lowPins {
		isOtherChipSelect := func(other pinUsage) bool {
			areBothLow := func(s *mcu.PinStates) bool { return s.DrivesLow(usage.pin) && s.DrivesLow(other.pin) }
			return p.isDeselectedAfterTransfer(other.pin, transfers) && p.countTransfers(transfers, areBothLow) == 0
		}
		if usage.highCount < best.highCount && (usage.highCount == 0 || slices.ContainsFunc(highPins, isOtherChipSelect)) &&
			p.isDeselectedAfterTransfer(usage.pin, transfers) {
			best = usage
		}
	}
	return best.pin
}

// isDeselectedAfterTransfer reports whether pin is low during one of transfers, and is driven high later.
// A pin that stays low, such as that of an LED, is not a chip select.
func (p *Probe) isDeselectedAfterTransfer(pin mcu.Pin, transfers []transfer) bool {
	index := slices.IndexFunc(transfers, func(t transfer) bool { return p.samples[t.sampleIndex].Pins.DrivesLow(pin) })
	return index >= 0 && slices.ContainsFunc(p.samples[transfers[index].sampleIndex:], func(s Sample) bool { return s.Pins.DrivesHigh(pin) })
}

// findResetPulse returns the end of pin's last low pulse, if that is shortly before the sample at
// firstIndex. The limits exclude an LED that blinks at startup, and would reset the display later.
func (p *Probe) findResetPulse(pin mcu.Pin, firstIndex int) (pulseEnd mcu.Time, ok bool) {
	const (
		maxDuration   = 350 * mcu.Millisecond // of the pulse, and of the delay after it
		maxPulseCount = 3
	)
	pulseCount := 0
	var pulseStart mcu.Time
	wasDrivenHigh := false
	for i := 1; i <= firstIndex; i++ {
		previous, current := &p.samples[i-1], &p.samples[i]
		wasDrivenHigh = wasDrivenHigh || previous.Pins.DrivesHigh(pin)
		switch wasLow, isLow := previous.Pins.DrivesLow(pin), current.Pins.DrivesLow(pin); {
		case isLow && !wasLow:
			pulseStart = current.Time
			pulseCount++
		case wasLow && !isLow:
			pulseEnd = current.Time
			// An output that starts low and is raised at once has not been pulsed.
			ok = wasDrivenHigh || pulseEnd-pulseStart >= mcu.Millisecond
		}
	}
	return pulseEnd, ok && pulseCount <= maxPulseCount && pulseEnd-pulseStart <= maxDuration && p.samples[firstIndex].Time-pulseEnd <= maxDuration
}
