package board

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"oledsnake/internal/device"
	"oledsnake/internal/diag"
	"oledsnake/internal/lazyregexp"
	"oledsnake/internal/mcu"
)

// PinName is a pin as a user writes it, in upper case: "9", "A0" or "PB3". The empty name is no pin.
type PinName string

// BusPins is the clock and data pins of an I2C or SPI bus.
type BusPins struct{ Clock, Data mcu.Pin }

var noBusPins = BusPins{mcu.NoPin, mcu.NoPin}

// BuiltInButton is a button that connects Pin to ground, and relies on the MCU's pull-up.
type BuiltInButton struct {
	Button device.Button
	Pin    mcu.Pin
}

// Pinout describes a model of board.
type Pinout struct {
	// Name is the argument of the board line.
	Name string
	// Chip is the part number of the MCU.
	Chip    string
	ClockHz int

	// Ports has the letters of the chip's ports. Bit n of port PA is pin n, and of PB is PortSize+n.
	Ports    string
	PortSize int
	// Digital and Analog map the board's numbers n and An to pins.
	Digital, Analog []mcu.Pin
	// LabeledCount is the number of leading Digital pins whose numbers are printed on the board.
	LabeledCount int
	// ADCPins has the pins that the ADC can read.
	ADCPins []mcu.Pin
	// Aliases has the pin names that follow no pattern.
	Aliases map[PinName]mcu.Pin
	// PinUsage and ADCUsage, unless they are empty, list the valid pins in error messages.
	PinUsage, ADCUsage string
	// IsHosted means that the chip is not emulated: the code is a script or a sketch that runs on the host.
	IsHosted bool
	// AcceptsAnyName makes every name a pin that is both digital and analog.
	AcceptsAnyName bool
	// FloatingReadsZero makes the ADC read 0 from a floating pin, instead of noise.
	FloatingReadsZero bool

	// I2C and SPI are the default pins of the display. If they are mcu.NoPin, it is on every bus that the code opens.
	I2C, SPI BusPins

	// Display and Buttons are built into the board.
	Display DisplayWiring
	Buttons []BuiltInButton
	// BuiltInsAreOptional means that the board is only assumed. The display is then also on I2C,
	// and the user's own wiring replaces the built-in parts.
	BuiltInsAreOptional bool

	// addedNames has the names that AcceptsAnyName has assigned to the pins after Digital.
	addedNames []PinName
	// allPins has every pin once, starting with the board's numbered pins in order. Only instantiate sets it.
	allPins []mcu.Pin
}

// instantiate returns a copy of p for one board, to which findPin may add names.
func (p Pinout) instantiate() *Pinout {
	pins := slices.Concat(p.Digital, p.Analog)
	for pin := range mcu.NoPin {
		if p.isPortPin(pin) {
			pins = append(pins, pin)
		}
	}
	var seen diag.Once[mcu.Pin]
	p.allPins = slices.DeleteFunc(pins, func(pin mcu.Pin) bool { return !seen.Add(pin) })
	return &p
}

func (p *Pinout) defaultBusPins(bus Bus) BusPins {
	if bus == SPI {
		return p.SPI
	}
	return p.I2C
}

// numberPrefix matches the optional prefix of a pin number, as in GP4.
var numberPrefix = lazyregexp.New(`^(?:GPIO|GP|D)(\d+)$`)

// findPin returns the pin called name, or mcu.NoPin for the empty name.
func (p *Pinout) findPin(name PinName) (mcu.Pin, error) {
	if name == "" {
		return mcu.NoPin, nil
	}
	if pin, ok := p.Aliases[name]; ok {
		return pin, nil
	}
	name = PinName(numberPrefix().ReplaceAllString(string(name), "$1"))
	pins := p.Digital
	digits, isAnalog := strings.CutPrefix(string(name), "A")
	if isAnalog {
		pins = p.Analog
	}
	if number, err := strconv.Atoi(digits); err == nil && number >= 0 && number < len(pins) {
		return pins[number], nil
	}
	if p.AcceptsAnyName {
		return p.allocatePin(name)
	}
	if pin, ok := p.parsePortPin(name); ok {
		return pin, nil
	}
	usage := fmt.Sprintf("0 to %d, A0 to A%d, or a port pin of the %s, such as PB3", len(p.Digital)-1, len(p.Analog)-1, p.Chip)
	return mcu.NoPin, fmt.Errorf("this board has no pin %s; use %s", diag.Quote(string(name)), cmp.Or(p.PinUsage, usage))
}

func (p *Pinout) allocatePin(name PinName) (mcu.Pin, error) {
	index := slices.Index(p.addedNames, name)
	if index < 0 {
		index = len(p.addedNames)
		if len(p.Digital)+index == int(mcu.NoPin) {
			return mcu.NoPin, fmt.Errorf("pin %s exceeds the limit of %d named pins", diag.Quote(string(name)), index)
		}
		p.addedNames = append(p.addedNames, name)
		p.allPins = append(p.allPins, mcu.Pin(len(p.Digital)+index))
	}
	return mcu.Pin(len(p.Digital) + index), nil
}

// findAnalogPin is findPin for a pin that the ADC must be able to read.
func (p *Pinout) findAnalogPin(name PinName) (mcu.Pin, error) {
	pin, err := p.findPin(name)
	if err == nil && !p.AcceptsAnyName && !slices.Contains(p.ADCPins, pin) {
		err = fmt.Errorf("pin %s is not an analog input; use %s", name, cmp.Or(p.ADCUsage, fmt.Sprint("A0 to A", len(p.Analog)-1)))
	}
	return pin, err
}

func (p *Pinout) isDigital(pin mcu.Pin) bool {
	return p.AcceptsAnyName || slices.Contains(p.Digital, pin) || p.isPortPin(pin)
}

// pinName returns the label of pin on the board if it has one, and otherwise the chip's name for it.
func (p *Pinout) pinName(pin mcu.Pin) PinName {
	if pin == mcu.NoPin {
		return ""
	}
	if number := slices.Index(p.Digital[:p.LabeledCount], pin); number >= 0 {
		return PinName(strconv.Itoa(number))
	}
	if number := slices.Index(p.Analog, pin); number >= 0 {
		return PinName("A" + strconv.Itoa(number))
	}
	if index := int(pin) - len(p.Digital); index >= 0 && index < len(p.addedNames) {
		return p.addedNames[index]
	}
	if p.Ports == "" {
		return PinName(strconv.Itoa(int(pin)))
	}
	return PinName(fmt.Sprintf("P%c%d", 'A'+int(pin)/p.PortSize, int(pin)%p.PortSize))
}

func (p *Pinout) isPortPin(pin mcu.Pin) bool {
	return p.Ports != "" && strings.ContainsRune(p.Ports, 'A'+rune(int(pin)/p.PortSize))
}

// parsePortPin parses a name such as PB3.
func (p *Pinout) parsePortPin(name PinName) (pin mcu.Pin, ok bool) {
	if len(name) < len("PA0") || name[0] != 'P' || strings.IndexByte(p.Ports, name[1]) < 0 {
		return mcu.NoPin, false
	}
	bit, err := strconv.ParseUint(string(name[2:]), 10, 8)
	return mcu.Pin(int(name[1]-'A')*p.PortSize + int(bit)), err == nil && int(bit) < p.PortSize
}

// portPinPattern matches a chip's name for a pin, as in PB5.
var portPinPattern = lazyregexp.New(`\bP[A-L]\d\d?\b`)

// addPinLabels rewrites each port pin in text to include its label on the board, as in "pin 13 (PB5)".
func (p *Pinout) addPinLabels(text string) string {
	if p.Ports == "" {
		return text
	}
	return portPinPattern().ReplaceAllStringFunc(text, func(name string) string {
		pin, err := p.findPin(PinName(name))
		if err != nil || p.pinName(pin) == PinName(name) {
			return "pin " + name
		}
		return fmt.Sprintf("pin %s (%s)", p.pinName(pin), name)
	})
}
