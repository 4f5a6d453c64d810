package board

import (
	"cmp"
	"fmt"
	"slices"

	"oledsnake/internal/hw/i2c"
	"oledsnake/internal/hw/part"
)

// sensor is an I2C target other than the display.
type sensor struct {
	i2c.Target
	name    string // of a part
	address byte
	// bus is nil if the sensor is on the display's bus and on the board's first.
	bus *i2cBus
}

func (b *Board) connectI2CPart(wiring PartWiring, target i2c.Target) error {
	s := sensor{Target: target, name: wiring.Name, address: wiring.Address}
	if wiring.SCL != "" {
		pins, err := b.findPartBusPins(wiring)
		if err != nil {
			return err
		}
		s.bus = b.openI2C(pins)
	} else if b.options.Wiring.Display.Bus != I2C || b.options.Wiring.Display.Clock == "" {
		if err := cmp.Or(b.checkPinHasNoPart(b.pinout.I2C.Clock), b.checkPinHasNoPart(b.pinout.I2C.Data)); err != nil {
			return err
		}
	}
	for _, other := range b.sensors {
		if other.address == s.address && b.mayShareBus(s.bus, other.bus) {
			return fmt.Errorf("part %s already has I2C address %02x; use another address, or another bus with scl= and sda=", other.name, s.address)
		}
	}
	b.addSensor(s)
	return nil
}

// findPartBusPins resolves the scl and sda options. The pins may be shared only with the same bus.
func (b *Board) findPartBusPins(wiring PartWiring) (BusPins, error) {
	scl, _ := b.pinout.findPin(wiring.SCL)
	sda, _ := b.pinout.findPin(wiring.SDA)
	pins := BusPins{scl, sda}
	if bus := b.findI2C(pins); bus != nil && b.displayPins.Contains(scl) && bus.hasDisplay {
		return pins, nil
	}
	for _, name := range []PinName{wiring.SCL, wiring.SDA} {
		if _, err := b.findUnownedPin(name); err != nil {
			return pins, err
		}
	}
	if scl == sda {
		return pins, fmt.Errorf("scl and sda are both pin %s; use two pins", wiring.SCL)
	}
	return pins, nil
}

// mayShareBus reports whether two sensors with these values of sensor.bus conflict if they have one address.
func (b *Board) mayShareBus(first, second *i2cBus) bool {
	isDefault := func(bus *i2cBus) bool {
		return bus == nil || bus.pins == b.pinout.I2C || b.displayPins.Contains(bus.pins.Clock)
	}
	return first == second || isDefault(first) && isDefault(second)
}

func (b *Board) addSensor(s sensor) {
	b.sensors = append(b.sensors, s)
	for _, bus := range b.i2cBuses {
		b.attachSensor(bus, s)
	}
}

func (b *Board) attachSensor(bus *i2cBus, s sensor) {
	switch s.bus {
	case bus:
		b.attachI2C(bus, s.Target)
	case nil:
		b.attachI2C(bus, defaultBusSensor{s.Target, b, bus})
	}
}

// defaultBusSensor is a sensor with no pins of its own, on one of the buses that it may be on.
type defaultBusSensor struct {
	i2c.Target
	board *Board
	bus   *i2cBus
}

func (s defaultBusSensor) Start(address byte) (ack bool) {
	return s.board.isDefaultSensorBus(s.bus) && !s.board.hasSensorOn(s.bus, address) && s.Target.Start(address)
}

// isDefaultSensorBus reports whether bus is the board's first, or may be the display's.
func (b *Board) isDefaultSensorBus(bus *i2cBus) bool {
	return b.pinout.I2C == noBusPins || bus.pins == b.pinout.I2C ||
		bus.hasDisplay && i2cDisplay{b.detector.defaultDisplay, bus}.isConnected()
}

// hasSensorOn reports whether a sensor has address, and bus as its sensor.bus.
func (b *Board) hasSensorOn(bus *i2cBus, address byte) bool {
	return slices.ContainsFunc(b.sensors, func(s sensor) bool { return s.address == address && s.bus == bus })
}

// SetRegisters stores values from firstRegister onward in the generic sensor at a 7-bit address.
// The first call for an address adds that sensor.
func (b *Board) SetRegisters(address, firstRegister byte, values []byte) error {
	index := slices.IndexFunc(b.sensors, func(s sensor) bool { return s.address == address && b.mayShareBus(s.bus, nil) })
	if index < 0 {
		index = len(b.sensors)
		b.addSensor(sensor{Target: part.NewRegisterSensor(address), address: address})
	}
	generic, ok := b.sensors[index].Target.(*part.RegisterSensor)
	if !ok {
		return fmt.Errorf("part %s has I2C address %02x; change its values with a set line", b.sensors[index].name, address)
	}
	generic.SetRegisters(firstRegister, values)
	return nil
}
