package board

import (
	"oledsnake/internal/diag"
	"oledsnake/internal/mcu"
)

// isTimerOutput reports whether a timer drives pin with a waveform that is not modelled.
func (b *Board) isTimerOutput(pin mcu.Pin) bool {
	chip, ok := b.cpu.(mcu.TimerOutputs)
	return ok && chip.IsTimerOutput(pin)
}

// reportTimerOutputs warns of each timer output that a part or the display would receive. One on
// any other pin, such as an LED's or a buzzer's, cannot affect the frames.
func (b *Board) reportTimerOutputs() {
	for _, pin := range b.pinout.allPins {
		receiver := b.nets[pin].owner.name
		switch {
		case pin == b.display.dcPin || pin == b.display.csPin || pin == b.display.resetPin:
			receiver = "the display"
		case b.nets[pin].owner.partType == nil:
			continue
		}
		if name := b.pinout.pinName(pin); b.isTimerOutput(pin) && b.reported.Add("timer output "+string(name)) {
			b.addDiagnostic(diag.SeverityWarning, "pin %s is a timer output (PWM), whose waveform is not modelled, so %s does not receive it; "+
				"drive the pin from the code in the test build", name, receiver)
		}
	}
}
