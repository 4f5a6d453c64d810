package probe

import (
	"bytes"
	"slices"

	"oledsnake/internal/mcu"
)

// The commands that turn a display off and on.
const (
	displayOff = 0xAE
	displayOn  = 0xAF
)

// initSignatures has command sequences that are typical of display initialization. A single byte would often match by chance.
var initSignatures = [][]byte{
	{0x8D, 0x14}, // charge pump on
	{0xA1, 0xC8}, // reverse the segment order and the COM scan
	// multiplex ratio, for each module height
	{0xA8, 63}, {0xA8, 47}, {0xA8, 39}, {0xA8, 31}, {0xA8, 15},
	// address of the first column of page 0, for drivers that rely on the reset values
	{0xB0, 0x02, 0x10}, {0xB0, 0x00, 0x10},
}

// Protocol is the protocol of the detected traffic.
type Protocol uint8

// The protocols.
const (
	NoProtocol Protocol = iota
	BitBangedSPI
	PeripheralSPI
	// Parallel is the 8080 bus, whose Clock is WR and whose Data is D0.
	Parallel
)

// Result is a detected wiring. A pin that was not detected is mcu.NoPin.
type Result struct {
	Protocol      Protocol
	Clock, Data   mcu.Pin
	DC, CS, Reset mcu.Pin
	// HasInitSequence is false if the traffic only resembles that of a display.
	HasInitSequence bool
	// HasPixelData is false until enough data bytes have confirmed DC.
	HasPixelData bool
	// LowPins has the pins that are driven low during the display's first command.
	LowPins mcu.PinSet

	firstSampleIndex int // of the display's traffic
}

func newResult(protocol Protocol, clock, data mcu.Pin) Result {
	return Result{Protocol: protocol, Clock: clock, Data: data, DC: mcu.NoPin, CS: mcu.NoPin, Reset: mcu.NoPin}
}

// Detect returns the wiring that matches the capture.
func (p *Probe) Detect() Result {
	edgeCounts := p.countEdges()
	peripheralTransfers := p.listPeripheralTransfers()
	detectPeripheral := func(transfers []transfer) Result {
		first := &p.samples[transfers[0].sampleIndex]
		isOnOtherBus := func(t transfer) bool { return p.samples[t.sampleIndex].Clock != first.Clock }
		return p.detectControlPins(newResult(PeripheralSPI, first.Clock, first.Data), slices.DeleteFunc(transfers, isOnOtherBus), &edgeCounts)
	}
	if index := p.findCommandSequence(peripheralTransfers, mcu.NoPin); index >= 0 {
		return detectPeripheral(peripheralTransfers[index:])
	}
	activePins := listActivePins(&edgeCounts)
	if result, ok := p.detectParallel(activePins, edgeCounts); ok {
		return result
	}
	for _, clock := range activePins {
		risingEdges := p.listRisingEdges(clock)
		for _, data := range activePins {
			if transfers := p.decodeDisplaySPI(risingEdges, data); len(transfers) > 0 {
				return p.detectControlPins(newResult(BitBangedSPI, clock, data), transfers, &edgeCounts)
			}
		}
	}
	// Without an initialization sequence, only a D/C pin distinguishes a display from other devices.
	if index := slices.IndexFunc(peripheralTransfers, isPowerCommand); index >= 0 {
		if result := detectPeripheral(peripheralTransfers[index:]); result.HasPixelData {
			return result
		}
	}
	return newResult(NoProtocol, mcu.NoPin, mcu.NoPin)
}

// listActivePins returns the pins with the most edges, in descending order of edge count.
func listActivePins(edgeCounts *[mcu.PinCount]int) []mcu.Pin {
	const (
		maxPinCount  = 8
		minEdgeCount = 4 // on a line that has carried a command
	)
	var pins []mcu.Pin
	for pin, edgeCount := range edgeCounts {
		if edgeCount >= minEdgeCount {
			pins = append(pins, mcu.Pin(pin))
		}
	}
	slices.SortStableFunc(pins, func(a, b mcu.Pin) int { return edgeCounts[b] - edgeCounts[a] })
	return pins[:min(len(pins), maxPinCount)]
}

// transfer is a byte, and the index of the sample at which it ended.
type transfer struct {
	value       byte
	sampleIndex int
}

func (p *Probe) listPeripheralTransfers() []transfer {
	var transfers []transfer
	for i := range p.samples {
		if p.samples[i].Kind == SPITransfer {
			transfers = append(transfers, transfer{p.samples[i].Value, i})
		}
	}
	return transfers
}

// listRisingEdges returns the index of each sample at which pin changes from driven low to driven high.
func (p *Probe) listRisingEdges(pin mcu.Pin) (sampleIndexes []int) {
	for i := 1; i < len(p.samples); i++ {
		if p.samples[i-1].Pins.DrivesLow(pin) && p.samples[i].Pins.DrivesHigh(pin) {
			sampleIndexes = append(sampleIndexes, i)
		}
	}
	return sampleIndexes
}

// decodeDisplaySPI samples the pin data at each of clockEdges. It returns the bytes from the start
// of an initialization sequence, or nil if there is none.
func (p *Probe) decodeDisplaySPI(clockEdges []int, data mcu.Pin) []transfer {
	const maxSpuriousEdgeCount = 2 // from setting the clock's idle level before the display is selected
	var transfers []transfer
	for spuriousEdgeCount := range maxSpuriousEdgeCount + 1 {
		transfers = transfers[:0]
		for start := spuriousEdgeCount; start+8 <= len(clockEdges); start += 8 {
			var value byte
			for _, sampleIndex := range clockEdges[start : start+8] {
				value <<= 1
				if p.samples[sampleIndex].Pins.IsHigh(data) {
					value |= 1
				}
			}
			transfers = append(transfers, transfer{value, clockEdges[start+7]})
		}
		if index := p.findCommandSequence(transfers, data); index >= 0 {
			return transfers[index:]
		}
	}
	return nil
}

func isPowerCommand(t transfer) bool { return t.value == displayOff || t.value == displayOn }

// EndsWithInitSignature reports whether the last of commands are typical of display initialization.
func EndsWithInitSignature(commands []byte) bool {
	return slices.ContainsFunc(initSignatures, func(signature []byte) bool {
		const selectPage0 = 0xB0 // also sent with every frame
		return signature[0] != selectPage0 && bytes.HasSuffix(commands, signature)
	})
}

// findInitSequence returns the index of the first transfer that matches one of initSignatures, or -1.
func findInitSequence(transfers []transfer) int {
	hasValue := func(t transfer, value byte) bool { return t.value == value }
	for i := range transfers {
		for _, signature := range initSignatures {
			if end := i + len(signature); end <= len(transfers) && slices.EqualFunc(transfers[i:end], signature, hasValue) {
				return i
			}
		}
	}
	return -1
}
