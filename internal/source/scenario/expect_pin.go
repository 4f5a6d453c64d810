package scenario

import (
	"errors"

	"oledsnake/internal/diag"
	"oledsnake/internal/mcu"
	"oledsnake/internal/script"
	"oledsnake/internal/target"
)

// expectPin is the level to which the code must drive a pin.
type expectPin struct {
	pin   target.PinName
	level mcu.Level
}

func parseExpectPin(args []script.Word) (expectPin, error) {
	if len(args) != 2 {
		return expectPin{}, errors.New("usage: expect pin PIN high|low")
	}
	pin, isHigh, err := target.ParsePinLevel(args)
	if isHigh {
		return expectPin{pin, mcu.High}, err
	}
	return expectPin{pin, mcu.Low}, err
}

func (e expectPin) play(p *player, pos diag.Pos) error {
	if !p.runPending() {
		return nil
	}
	level, err := p.target.ReadOutput(e.pin)
	if err == nil && level != e.level {
		names := map[mcu.Level]string{mcu.Low: "low", mcu.High: "high", mcu.Floating: "not an output"}
		p.log.Add(pos.Reportf(diag.SeverityFailure, "expected pin %s to be %s, but at %d ms it is %s",
			e.pin, names[e.level], p.timeline.Now(), names[level]))
	}
	return err
}
