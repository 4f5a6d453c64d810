package board

import (
	"maps"

	"oledsnake/internal/hw/i2c"
	"oledsnake/internal/hw/part"
	"oledsnake/internal/mcu"
)

// PartState is a part and what it currently measures.
type PartState struct {
	Name string
	Type *part.Type
	// Keys has the label of each key, if the part has keys.
	Keys string
	// Values has the value of each of Type.Quantities.
	Values part.Values
}

// connectedPart is the model of a part. The board has one for each of Wiring.Parts, in the same order.
type connectedPart struct {
	PartState
	model any
	pins  []mcu.Pin // other than those of an I2C bus
}

// ListParts returns a copy of each part's state, in the order of Wiring.Parts.
func (b *Board) ListParts() []PartState {
	var states []PartState
	for _, p := range b.parts {
		state := p.PartState
		state.Values = maps.Clone(state.Values)
		states = append(states, state)
	}
	return states
}

// ListPulsePins returns the pins whose pulses the code must time to within microseconds.
func (b *Board) ListPulsePins() (pins []mcu.Pin) {
	for _, p := range b.parts {
		if p.Type.UsesPulseWidths {
			pins = append(pins, p.pins...)
		}
	}
	return pins
}

// SetPartValues changes what the part at index in Wiring.Parts measures. The values must be in range.
func (b *Board) SetPartValues(index int, values part.Values) {
	maps.Copy(b.parts[index].Values, values)
}

// TurnPart turns the part at index in Wiring.Parts, whose type must be turnable. detentCount must not be 0.
func (b *Board) TurnPart(index, detentCount int) {
	b.parts[index].model.(part.Turner).Turn(detentCount)
}

// PressPartKey presses the key at keyIndex in the Keys of the part at index in Wiring.Parts.
func (b *Board) PressPartKey(index, keyIndex int) error {
	return b.parts[index].model.(part.KeyPresser).PressKey(keyIndex)
}

func (b *Board) connectParts() error {
	parts := b.options.Wiring.Parts
	for index, wiring := range parts {
		if err := b.addPart(index, wiring); err != nil {
			return wiring.Pos.Wrap(err)
		}
	}
	// Every pin now has its owner, so a conflict with a bus is found in either order of the lines.
	for index, wiring := range parts {
		if !wiring.isOnI2C() {
			continue
		}
		if err := b.connectI2CPart(wiring, b.parts[index].model.(i2c.Target)); err != nil {
			return wiring.Pos.Wrap(err)
		}
	}
	return nil
}

func (b *Board) addPart(index int, wiring PartWiring) error {
	p := connectedPart{Name: wiring.Name, Type: wiring.Type, Keys: wiring.Keys, Values: part.Values{}}
	for _, quantity := range wiring.Type.Quantities {
		p.Values[quantity.Key] = quantity.Default
	}
	maps.Copy(p.Values, wiring.Values)

	config := part.Config{
		Circuit: partCircuit{b}, Pins: map[string][]mcu.Pin{}, Address: wiring.Address, Keys: wiring.Keys,
		Values: p.Values, Index: index, StartDate: b.options.StartDate,
	}
	for _, option := range wiring.Type.Pins {
		for _, name := range wiring.Pins[option.Key] {
			pin, err := b.reservePartPin(name, wiring)
			if err != nil {
				return err
			}
			config.Pins[option.Key] = append(config.Pins[option.Key], pin)
			p.pins = append(p.pins, pin)
		}
	}
	p.model = wiring.Type.New(config)
	b.parts = append(b.parts, p)
	return nil
}

func (b *Board) reservePartPin(name PinName, wiring PartWiring) (mcu.Pin, error) {
	if pin, _ := b.pinout.findPin(name); wiring.Type.SharesPins && b.nets[pin].owner.partType == wiring.Type {
		return pin, nil
	}
	pin, err := b.findUnownedPin(name)
	if err != nil {
		return pin, err
	}
	b.nets[pin].owner = pinOwner{name: "part " + wiring.Name, pos: wiring.Pos, partType: wiring.Type}
	return pin, nil
}
