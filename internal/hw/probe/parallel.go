package probe

import (
	"slices"

	"oledsnake/internal/hw/parallel"
	"oledsnake/internal/mcu"
)

// detectParallel searches for an initialization sequence on eight consecutive pins, strobed by one of activePins.
func (p *Probe) detectParallel(activePins []mcu.Pin, edgeCounts [mcu.PinCount]int) (result Result, ok bool) {
	var best []transfer
	for index := range mcu.PinCount - parallel.Width {
		if slices.Contains(edgeCounts[index:index+parallel.Width], 0) {
			continue
		}
		d0 := mcu.Pin(index)
		for _, wr := range activePins {
			// CS and D/C may also rise after every byte, but WR rises first.
			transfers := p.decodeParallel(wr, d0)
			if len(transfers) > 0 && (best == nil || transfers[0].sampleIndex < best[0].sampleIndex) {
				best = transfers
				result = newResult(Parallel, wr, d0)
			}
		}
	}
	if best == nil {
		return Result{}, false
	}
	clear(edgeCounts[result.Data:][:parallel.Width]) // no data line is a control pin
	return p.detectControlPins(result, best, &edgeCounts), true
}

// decodeParallel returns the bytes from the start of an initialization sequence, or nil. It
// requires two signatures, since so many assignments of pins are tried.
func (p *Probe) decodeParallel(wr, d0 mcu.Pin) []transfer {
	if wr-d0 < parallel.Width {
		return nil
	}
	var transfers []transfer
	for _, sampleIndex := range p.listRisingEdges(wr) {
		transfers = append(transfers, transfer{parallel.ReadData(&p.samples[sampleIndex].Pins, d0), sampleIndex})
	}
	index := findInitSequence(transfers)
	if index < 0 || findInitSequence(transfers[index+1:]) < 0 {
		return nil
	}
	return transfers[index:]
}
