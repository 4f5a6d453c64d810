package board

import (
	"slices"

	"oledsnake/internal/device"
	"oledsnake/internal/mcu"
)

// Pinouts has the boards that a board line can name.
var Pinouts = []*Pinout{
	derivePinout(nano, "uno", func(p *Pinout) { p.Analog = listPinRange(pc, pc+5) }),
	&nano,
	derivePinout(nano, "promini", func(p *Pinout) { p.ClockHz = 8e6 }),
	&leonardo,
	derivePinout(leonardo, "micro", func(*Pinout) {}),
	&mega,
	arduboy,
	stm32F103, stm32F401, stm32F407, stm32F411,
	Pico, ESP32, ESP8266,
}

// defaultPinouts has the board that is assumed for each chip when there is no board line.
var defaultPinouts = []*Pinout{
	&nano,
	derivePinout(*arduboy, "leonardo", func(p *Pinout) { p.BuiltInsAreOptional = true }),
	&mega,
	stm32F103, stm32F401, stm32F407, stm32F411,
}

// GenericPinout is for code that runs on no particular board, and chooses its pins at run time.
// A0 to A3 are a Pico's, which a script reads as ADC(0) to ADC(3).
var GenericPinout = &Pinout{
	Digital:           listPinRange(0, 99),
	Analog:            Pico.Analog,
	LabeledCount:      100,
	AcceptsAnyName:    true,
	FloatingReadsZero: true,
	I2C:               noBusPins,
	SPI:               noBusPins,
}

// FindDefaultPinout returns the board that is assumed for chip, or nil.
func FindDefaultPinout(chip string) *Pinout {
	for _, pinout := range defaultPinouts {
		if pinout.Chip == chip {
			return pinout
		}
	}
	return nil
}

// ListNames returns the names of Pinouts, in the same order.
func ListNames() []string {
	var names []string
	for _, pinout := range Pinouts {
		names = append(names, pinout.Name)
	}
	return names
}

// Bit 0 of each port of an AVR.
const (
	pa mcu.Pin = 8 * iota
	pb
	pc
	pd
	pe
	pf
	pg
	ph
	_ // there is no port I
	pj
	pk
	pl
	adc // the ADC channels that are in no port
)

var nanoAnalogPins = append(listPinRange(pc, pc+5), adc+6, adc+7)

var nano = Pinout{
	Name: "nano", Chip: "ATmega328P", ClockHz: 16e6,
	Ports: "BCD", PortSize: 8,
	Digital:      slices.Concat(listPinRange(pd, pd+7), listPinRange(pb, pb+5), listPinRange(pc, pc+5)),
	LabeledCount: 14,
	Analog:       nanoAnalogPins,
	ADCPins:      nanoAnalogPins,
	I2C:          BusPins{Clock: pc + 5, Data: pc + 4},
	SPI:          BusPins{Clock: pb + 5, Data: pb + 3},
}

var leonardoAnalogPins = []mcu.Pin{pf + 7, pf + 6, pf + 5, pf + 4, pf + 1, pf, pd + 4, pd + 7, pb + 4, pb + 5, pb + 6, pd + 6}

var leonardo = Pinout{
	Name: "leonardo", Chip: "ATmega32U4", ClockHz: 16e6,
	Ports: "BCDEF", PortSize: 8,
	Digital: slices.Concat(
		[]mcu.Pin{pd + 2, pd + 3, pd + 1, pd, pd + 4, pc + 6, pd + 7, pe + 6}, listPinRange(pb+4, pb+7),
		[]mcu.Pin{pd + 6, pc + 7, pb + 3, pb + 1, pb + 2, pb}, leonardoAnalogPins, []mcu.Pin{pd + 5},
	),
	LabeledCount: 18,
	Analog:       leonardoAnalogPins,
	ADCPins:      leonardoAnalogPins,
	I2C:          BusPins{Clock: pd, Data: pd + 1},
	SPI:          BusPins{Clock: pb + 1, Data: pb + 2},
}

var arduboy = derivePinout(leonardo, "arduboy", func(p *Pinout) {
	p.Display = DisplayWiring{Bus: SPI, DC: "PD4", CS: "PD6", Reset: "PD7"}
	p.Buttons = []BuiltInButton{
		{device.Up, pf + 7}, {device.Right, pf + 6}, {device.Left, pf + 5}, {device.Down, pf + 4},
		{device.A, pe + 6}, {device.OK, pe + 6}, {device.B, pb + 4},
	}
})

var megaAnalogPins = slices.Concat(listPinRange(pf, pf+7), listPinRange(pk, pk+7))

var mega = Pinout{
	Name: "mega", Chip: "ATmega2560", ClockHz: 16e6,
	Ports: "ABCDEFGHJKL", PortSize: 8,
	Digital: slices.Concat(
		[]mcu.Pin{pe, pe + 1, pe + 4, pe + 5, pg + 5, pe + 3}, listPinRange(ph+3, ph+6), listPinRange(pb+4, pb+7),
		[]mcu.Pin{pj + 1, pj, ph + 1, ph}, listPinRange(pd+3, pd), listPinRange(pa, pa+7), listPinRange(pc+7, pc),
		[]mcu.Pin{pd + 7}, listPinRange(pg+2, pg), listPinRange(pl+7, pl), listPinRange(pb+3, pb), megaAnalogPins,
	),
	LabeledCount: 54,
	Analog:       megaAnalogPins,
	ADCPins:      megaAnalogPins,
	I2C:          BusPins{Clock: pd, Data: pd + 1},
	SPI:          BusPins{Clock: pb + 1, Data: pb + 2},
}

// derivePinout returns a copy of base that has the given name and the changes made by modify.
func derivePinout(base Pinout, name string, modify func(*Pinout)) *Pinout {
	base.Name = name
	modify(&base)
	return &base
}

// listPinRange returns the pins from first to last inclusive, in descending order if last is lower.
func listPinRange(first, last mcu.Pin) []mcu.Pin {
	var pins []mcu.Pin
	for pin := min(first, last); pin <= max(first, last); pin++ {
		pins = append(pins, pin)
	}
	if last < first {
		slices.Reverse(pins)
	}
	return pins
}
