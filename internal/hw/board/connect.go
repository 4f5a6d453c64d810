package board

import (
	"cmp"
	"fmt"

	"oledsnake/internal/mcu"
)

// usesBuiltIns reports whether the pinout's built-in display and buttons may be present.
func (b *Board) usesBuiltIns() bool {
	return !b.pinout.BuiltInsAreOptional || b.options.Wiring.Display.Bus == DefaultBus
}

func (b *Board) connectDisplay() error {
	wiring := b.options.Wiring.Display
	builtIn := b.pinout.Display
	b.detector.isEnabled = wiring.Bus == DefaultBus && (builtIn.Bus == DefaultBus || b.pinout.BuiltInsAreOptional)
	b.display.onEveryI2C = b.detector.isEnabled
	if b.pinout.I2C != noBusPins {
		b.openI2C(b.pinout.I2C) // for sensors
	}
	if wiring.Bus != DefaultBus {
		return b.connectDisplayBus(wiring)
	}
	if builtIn.Bus == DefaultBus {
		return nil
	}
	err := b.connectDisplayBus(builtIn)
	if b.pinout.BuiltInsAreOptional {
		b.displayPins = mcu.PinSet{} // the display may be elsewhere, so buttons may take these pins
	}
	return err
}

func (b *Board) connectDisplayBus(wiring DisplayWiring) error {
	bus := wiring.Bus
	defaultPins := b.pinout.defaultBusPins(bus)
	pins, err := b.reserveDisplayPins(
		cmp.Or(wiring.Clock, b.pinout.pinName(defaultPins.Clock)),
		cmp.Or(wiring.Data, b.pinout.pinName(defaultPins.Data)),
		wiring.DC, wiring.CS, wiring.Reset)
	if err != nil {
		return wiring.Pos.Wrap(err)
	}
	busPins := BusPins{Clock: pins[0], Data: pins[1]}
	d := b.display
	d.setControlPins(bus, pins[2], pins[3], pins[4])
	b.watchPins(d.updateReset, d.resetPin)
	switch {
	case bus == Parallel:
		if err := b.connectParallel(busPins); err != nil {
			return wiring.Pos.Wrap(err)
		}
	case busPins == noBusPins:
		d.onEveryI2C = bus == I2C
		d.onEverySPI = bus == SPI
	case bus == I2C:
		b.attachI2CDisplay(b.openI2C(busPins))
	default:
		b.attachSPIDisplay(b.openSPI(busPins), d)
	}
	return nil
}

// reserveDisplayPins resolves names, which must be distinct pins. An empty name gives mcu.NoPin.
func (b *Board) reserveDisplayPins(names ...PinName) ([]mcu.Pin, error) {
	var pins []mcu.Pin
	for _, name := range names {
		pin, err := b.findFreeDigitalPin(name)
		if err != nil {
			return nil, err
		}
		if pin != mcu.NoPin {
			b.displayPins.Add(pin)
		}
		pins = append(pins, pin)
	}
	return pins, nil
}

func (b *Board) findFreeDigitalPin(name PinName) (mcu.Pin, error) {
	pin, err := b.pinout.findPin(name)
	switch {
	case err != nil || pin == mcu.NoPin:
		return pin, err
	case !b.pinout.isDigital(pin):
		return pin, fmt.Errorf("pin %s is an analog input only", name)
	default:
		return pin, b.checkPinIsFree(pin)
	}
}

// findUnownedPin is findFreeDigitalPin for a part, which may not share the pin with a button.
func (b *Board) findUnownedPin(name PinName) (mcu.Pin, error) {
	pin, err := b.findFreeDigitalPin(name)
	if err != nil {
		return pin, err
	}
	return pin, b.checkPinHasNoOwner(pin)
}

func (b *Board) findFreeAnalogPin(name PinName) (mcu.Pin, error) {
	pin, err := b.pinout.findAnalogPin(name)
	if err != nil {
		return pin, err
	}
	return pin, b.checkPinIsFree(pin)
}

func (b *Board) checkPinIsFree(pin mcu.Pin) error {
	if b.displayPins.Contains(pin) {
		return fmt.Errorf("pin %s is already wired to the display; use another pin", b.pinout.pinName(pin))
	}
	return b.checkPinHasNoPart(pin) // buttons may share a pin
}

func (b *Board) checkPinHasNoPart(pin mcu.Pin) error {
	if b.nets[pin].owner.partType == nil {
		return nil
	}
	return b.checkPinHasNoOwner(pin)
}

func (b *Board) checkPinHasNoOwner(pin mcu.Pin) error {
	if owner := b.nets[pin].owner; owner.name != "" {
		return fmt.Errorf("pin %s is already wired to %s; use another pin", b.pinout.pinName(pin), owner.name)
	}
	return nil
}

func (b *Board) connectButtons() error {
	buttons := b.options.Wiring.Buttons
	if b.usesBuiltIns() && (!b.pinout.BuiltInsAreOptional || len(buttons) == 0) {
		for _, builtIn := range b.pinout.Buttons {
			in := b.connectInput(builtIn.Pin)
			in.contacts = append(in.contacts, contact{button: builtIn.Button})
			if !b.pinout.BuiltInsAreOptional {
				b.nets[builtIn.Pin].owner = pinOwner{name: "the built-in button " + builtIn.Button.String()}
			}
		}
	}
	for _, button := range buttons {
		if err := b.connectButton(button); err != nil {
			return button.Pos.Wrap(err)
		}
	}
	return nil
}

func (b *Board) connectButton(button ButtonWiring) error {
	findPin := b.findFreeDigitalPin
	pressedReading, idleReading := 0, mcu.MaxAnalog
	switch button.Contact {
	case ActiveHigh:
		pressedReading, idleReading = idleReading, pressedReading
	case AnalogContact:
		findPin = b.findFreeAnalogPin
		pressedReading, idleReading = button.Reading, halfScale
	}
	pin, err := findPin(button.Pin)
	if err != nil {
		return err
	}
	b.nets[pin].owner = pinOwner{name: "button " + button.Button.String(), pos: button.Pos}
	in := b.connectInput(pin)
	in.contacts = append(in.contacts, contact{button.Button, pressedReading})
	in.idleReading = idleReading
	b.updateNet(pin)
	return nil
}

// loadEEPROM replaces the content of the MCU's storage, if the wiring has eeprom lines.
func (b *Board) loadEEPROM() error {
	rows := b.options.Wiring.EEPROM
	if len(rows) == 0 {
		return nil
	}
	storage, ok := b.cpu.(mcu.Storage)
	if !ok {
		return rows[0].Pos.Errorf("this board has no EEPROM; remove the eeprom line")
	}
	eeprom := storage.StorageBytes()
	for address := range eeprom {
		eeprom[address] = mcu.ErasedByte
	}
	for _, row := range rows {
		if endAddress := row.Address + len(row.Bytes); endAddress > len(eeprom) {
			return row.Pos.Errorf("EEPROM address %x is out of range; the last address of the %s is %x",
				endAddress-1, b.pinout.Chip, len(eeprom)-1)
		}
		copy(eeprom[row.Address:], row.Bytes)
	}
	return nil
}
