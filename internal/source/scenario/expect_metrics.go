package scenario

import (
	"errors"
	"math"

	"oledsnake/internal/diag"
	"oledsnake/internal/script"
)

// parseMinimum parses the operand of "expect NAME MIN". A minimum of 0 could never fail.
func parseMinimum(name string, args []script.Word) (int, error) {
	if len(args) != 1 {
		return 0, errors.New("usage: expect " + name + " MIN")
	}
	minimum, err := script.ParseInt("the minimum", args[0].String(), 1, math.MaxInt32)
	return int(minimum), err
}

// expectFrameRate is the number of frames that must have been completed in the last second.
type expectFrameRate int

func parseExpectFrameRate(args []script.Word) (action, error) {
	minimum, err := parseMinimum("fps", args)
	return expectFrameRate(minimum), err
}

func (minimum expectFrameRate) play(p *player, pos diag.Pos) error {
	if p.isUntimed() {
		return errors.New("expect fps requires time to pass; add a wait of at least 1000 before it")
	}
	if !p.runPending() {
		return nil
	}
	if count := p.target.Metrics().RecentFrameCount; count < int(minimum) {
		p.log.Add(pos.Reportf(diag.SeverityFailure, "expected at least %d fps, but the second before %d ms has %s; "+
			"oledsnake profile reports the bus time and the slowest functions", minimum, p.timeline.Now(), diag.FormatCount(count, "frame")))
	}
	return nil
}

// expectFreeRAM is the number of bytes that must always have been free between the heap and the stack.
type expectFreeRAM int

func parseExpectFreeRAM(args []script.Word) (action, error) {
	minimum, err := parseMinimum("free-ram", args)
	return expectFreeRAM(minimum), err
}

func (minimum expectFreeRAM) play(p *player, pos diag.Pos) error {
	if !p.runPending() {
		return nil
	}
	switch metrics := p.target.Metrics(); {
	case !metrics.HasFreeRAM:
		return errors.New("the free RAM of this code is unknown; expect free-ram requires firmware " +
			"that uses one stack, in a file that gives the end address of its variables")
	case metrics.MinFreeRAM < int(minimum):
		p.log.Add(pos.Reportf(diag.SeverityFailure, "expected at least %s of free RAM, but by %d ms the minimum is %d",
			diag.FormatCount(int(minimum), "byte"), p.timeline.Now(), metrics.MinFreeRAM))
	}
	return nil
}
