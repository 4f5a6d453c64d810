package board

import (
	"fmt"
	"slices"

	"oledsnake/internal/device"
	"oledsnake/internal/mcu"
)

// Voltages are stored as ADC readings, from 0 to mcu.MaxAnalog.
const (
	halfScale       = (mcu.MaxAnalog + 1) / 2
	floatingReading = -1
)

// contact is the reading that a button applies to a pin while it is pressed.
type contact struct {
	button  device.Button
	reading int
}

// input is the buttons and the analog voltage that are wired to one pin.
type input struct {
	pin            mcu.Pin
	idleReading    int
	isAnalog       bool // SetAnalog has set idleReading
	contacts       []contact
	closedContacts []contact // in the order pressed; the last determines the reading
}

// currentReading returns the voltage that in applies. A nil input is floating.
func (in *input) currentReading() int {
	switch {
	case in == nil:
		return floatingReading
	case len(in.closedContacts) == 0:
		return in.idleReading
	default:
		return in.closedContacts[len(in.closedContacts)-1].reading
	}
}

// findContact returns the index of button in contacts, or -1.
func (in *input) findContact(button device.Button) int {
	return slices.IndexFunc(in.contacts, func(c contact) bool { return c.button == button })
}

// Input holds or releases a button. Other actions are ignored, since they have no duration.
func (b *Board) Input(event device.Input) {
	if event.Action != device.Hold && event.Action != device.Release {
		return
	}
	for _, in := range b.inputs {
		index := in.findContact(event.Button)
		if index < 0 {
			continue
		}
		in.closedContacts = slices.DeleteFunc(in.closedContacts, func(c contact) bool { return c.button == event.Button })
		if event.Action == device.Hold {
			in.closedContacts = append(in.closedContacts, in.contacts[index])
		}
		b.updateNet(in.pin)
	}
	if !slices.Contains(b.pressedButtons, event.Button) {
		b.pressedButtons = append(b.pressedButtons, event.Button)
	}
}

// IsWired reports whether button is connected to any pin.
func (b *Board) IsWired(button device.Button) bool { return len(b.listButtonPins(button)) > 0 }

func (b *Board) listButtonPins(button device.Button) []mcu.Pin {
	var pins []mcu.Pin
	for _, in := range b.inputs {
		if in.findContact(button) >= 0 {
			pins = append(pins, in.pin)
		}
	}
	return pins
}

// SetAnalog sets the reading, from 0 to mcu.MaxAnalog, of the pin name while no button on it is pressed.
func (b *Board) SetAnalog(name PinName, reading int) error {
	pin, err := b.findFreeAnalogPin(name)
	if err != nil {
		return err
	}
	in := b.connectInput(pin)
	in.idleReading = reading
	in.isAnalog = true
	b.updateNet(pin)
	return nil
}

// SetPin drives the pin name high or low while no button on it is pressed.
func (b *Board) SetPin(name PinName, isHigh bool) error {
	pin, err := b.findFreeDigitalPin(name)
	if err != nil {
		return err
	}
	b.connectInput(pin).idleReading = 0
	if isHigh {
		b.connectInput(pin).idleReading = mcu.MaxAnalog
	}
	b.updateNet(pin)
	return nil
}

// ReadOutput returns the level to which the code drives the pin name, or mcu.Floating for an input.
func (b *Board) ReadOutput(name PinName) (mcu.Level, error) {
	pin, err := b.pinout.findPin(name)
	if err == nil && b.isTimerOutput(pin) {
		err = fmt.Errorf("pin %s is a timer output (PWM), whose level is not modelled", name)
	}
	return b.pins.GetOutput(pin), err
}

// connectInput returns the input on pin. A new input is floating.
func (b *Board) connectInput(pin mcu.Pin) *input {
	n := &b.nets[pin]
	if n.input == nil {
		n.input = &input{pin: pin, idleReading: floatingReading}
		b.inputs = append(b.inputs, n.input)
	}
	return n.input
}

// measureVoltage returns the ADC reading of pin. A floating pin gives repeatable noise, close
// enough to half scale to pass for a centered joystick.
func (b *Board) measureVoltage(pin mcu.Pin) int {
	const noiseRange = 32
	n := &b.nets[pin]
	partLevel := mcu.Floating
	if n.owner.partType != nil {
		partLevel = n.level
	}
	switch reading := n.input.currentReading(); {
	case b.pins.DrivesLow(pin), partLevel == mcu.Low:
		return 0
	case reading != floatingReading:
		return reading
	case b.pins.IsHigh(pin), partLevel == mcu.High:
		return mcu.MaxAnalog
	case b.pins[pin.Bank()].PullDown&pin.Mask() != 0 || b.pinout.FloatingReadsZero:
		return 0
	default:
		return halfScale - noiseRange/2 + int(b.noise.Uint64()%noiseRange)
	}
}
