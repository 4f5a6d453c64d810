// Package wiring parses the lines that describe a board and its connections. They are in a
// scenario's header, and each is also a flag of the run command.
package wiring

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"oledsnake/internal/device"
	"oledsnake/internal/diag"
	"oledsnake/internal/hw/board"
	"oledsnake/internal/lazyregexp"
	"oledsnake/internal/mcu"
	"oledsnake/internal/script"
)

// Commands has the commands that Parse accepts.
var Commands = []string{"board", "clock", "panel", "button", "part", "eeprom"}

// Parse adds the line at pos to w. Pin names are resolved later, by board.New.
func Parse(w *board.Wiring, pos diag.Pos, command string, args []script.Word) error {
	switch command {
	case "board":
		return parseBoard(w, pos, args)
	case "clock":
		return parseClock(w, pos, args)
	case "panel":
		return parseDisplay(w, pos, args)
	case "button":
		return parseButton(w, pos, args)
	case "part":
		return parsePart(w, pos, args)
	case "eeprom":
		return parseEEPROM(w, pos, args)
	default:
		return diag.NewUnknownError("wiring command", command, Commands)
	}
}

func parseBoard(w *board.Wiring, pos diag.Pos, args []script.Word) error {
	if err := script.CheckUsage(args, "board NAME"); err != nil {
		return err
	}
	if w.Board != nil {
		return fmt.Errorf("duplicate board: %s already sets it", w.BoardPos)
	}
	index, err := script.ParseChoice("board", args[0].String(), board.ListNames())
	if err != nil {
		return err
	}
	w.Board = board.Pinouts[index]
	w.BoardPos = pos
	return nil
}

func parseClock(w *board.Wiring, pos diag.Pos, args []script.Word) error {
	const minMHz, maxMHz = 0.1, 50
	if err := script.CheckUsage(args, "clock MHZ"); err != nil {
		return err
	}
	if w.ClockHz != 0 {
		return fmt.Errorf("duplicate clock: %s already sets it", w.ClockPos)
	}
	mhz, err := strconv.ParseFloat(strings.TrimSuffix(strings.ToLower(args[0].String()), "mhz"), 64)
	if isInRange := mhz >= minMHz && mhz <= maxMHz; err != nil || !isInRange {
		return fmt.Errorf("invalid clock %s; expected a frequency in MHz from %v to %v, such as 8 or 11.0592",
			diag.Quote(args[0].String()), minMHz, maxMHz)
	}
	w.ClockHz = int(math.Round(mhz * 1e6))
	w.ClockPos = pos
	return nil
}

const displayUsage = "panel i2c [scl=PIN sda=PIN] [reset=PIN], or: panel spi dc=PIN [cs=PIN] [reset=PIN] [clk=PIN mosi=PIN], " +
	"or: panel parallel wr=PIN d0=PIN dc=PIN [cs=PIN] [reset=PIN]"

func parseDisplay(w *board.Wiring, pos diag.Pos, args []script.Word) error {
	if len(args) == 0 || args[0].Key != "" {
		return errors.New("usage: " + displayUsage)
	}
	if w.Display.Bus != board.DefaultBus {
		return fmt.Errorf("duplicate panel: %s already sets it, and only one display is supported", w.Display.Pos)
	}
	busNames := []string{"i2c", "spi", "parallel"}
	index, err := script.ParseChoice("bus", args[0].Text, busNames)
	if err != nil {
		return err
	}
	display := board.DisplayWiring{Pos: pos, Bus: board.I2C}
	keys := []string{"scl", "sda", "reset"}
	switch busNames[index] {
	case "spi":
		display.Bus = board.SPI
		keys = []string{"clk", "mosi", "reset", "dc", "cs"}
	case "parallel":
		display.Bus = board.Parallel
		keys = []string{"wr", "d0", "reset", "dc", "cs"}
	}
	pins := []*board.PinName{&display.Clock, &display.Data, &display.Reset, &display.DC, &display.CS} // in the order of keys
	err = parseOptions(args[1:], "panel pin", keys, func(key, text string) (err error) {
		*pins[slices.Index(keys, key)], err = ParsePin(text)
		return err
	})
	switch {
	case err != nil:
		return err
	case display.Bus == board.SPI && display.DC == "":
		return errors.New("an SPI display requires a D/C pin, as in: panel spi dc=9")
	case display.Bus == board.Parallel && (display.Clock == "" || display.Data == "" || display.DC == ""):
		return errors.New("a parallel display requires wr, d0 and dc, as in: panel parallel wr=PG14 d0=PC0 dc=PD3")
	case (display.Clock == "") != (display.Data == ""):
		return fmt.Errorf("set both %s and %s, or neither for the board's default pins", keys[0], keys[1])
	}
	w.Display = display
	return nil
}

func parseButton(w *board.Wiring, pos diag.Pos, args []script.Word) error {
	if len(args) != 2 && len(args) != 3 {
		return errors.New("usage: button NAME PIN [low|high|READING]")
	}
	index, err := script.ParseChoice("button", args[0].String(), device.ButtonNames)
	if err != nil {
		return err
	}
	button := board.ButtonWiring{Pos: pos, Button: device.Button(index)}
	button.Pin, err = ParsePin(args[1].String())
	if err == nil && len(args) == 3 {
		err = parseContact(&button, args[2].String())
	}
	if err != nil {
		return err
	}
	isDuplicate := func(other board.ButtonWiring) bool { return other.Button == button.Button && other.Pin == button.Pin }
	if slices.ContainsFunc(w.Buttons, isDuplicate) {
		return fmt.Errorf("button %s is already wired to pin %s", button.Button, button.Pin)
	}
	w.Buttons = append(w.Buttons, button)
	return nil
}

func parseContact(button *board.ButtonWiring, word string) (err error) {
	if strings.ContainsAny(word, "0123456789") {
		button.Contact = board.AnalogContact
		button.Reading, err = ParseReading(word)
		return err
	}
	isHigh, err := ParseLevel(word)
	if isHigh {
		button.Contact = board.ActiveHigh
	}
	return err
}

// ParseLevel parses "high" or "low".
func ParseLevel(word string) (isHigh bool, err error) {
	index, err := script.ParseChoice("level", word, []string{"low", "high"})
	return index == 1, err
}

func parseEEPROM(w *board.Wiring, pos diag.Pos, args []script.Word) error {
	const maxAddress = 0xF_FFFF // the board checks the size of its own EEPROM
	if len(args) < 2 {
		return errors.New("usage, in hex: eeprom ADDRESS BYTE [BYTE...]")
	}
	address, err := parseHex("address", args[0].String(), maxAddress)
	if err != nil {
		return err
	}
	values, err := ParseBytes(args[1:])
	if err != nil {
		return err
	}
	w.EEPROM = append(w.EEPROM, board.EEPROMRow{Pos: pos, Address: address, Bytes: values})
	return nil
}

var pinPattern = lazyregexp.New(`^((|D|GP|GPIO|A|P[A-Z])\d\d?|LED)$`)

// ParsePin parses a pin name: a number such as 9, D9 or GP9, LED, an analog pin such as A0, or a port pin such as PB3.
func ParsePin(word string) (board.PinName, error) {
	name := strings.ToUpper(word)
	if !pinPattern().MatchString(name) {
		return "", fmt.Errorf("invalid pin %s; expected a board pin such as 9 or A0, or a port pin such as PB3", diag.Quote(word))
	}
	return board.PinName(name), nil
}

// ParseReading parses an ADC reading.
func ParseReading(word string) (int, error) {
	reading, err := script.ParseInt("the reading", word, 0, mcu.MaxAnalog)
	return int(reading), err
}

// parseHex parses a hex integer from 0 to maxValue, with an optional 0x. An error calls it valueName.
func parseHex(valueName, word string, maxValue int) (int, error) {
	value, err := strconv.ParseUint(strings.TrimPrefix(strings.ToLower(word), "0x"), 16, 24)
	if err != nil || int(value) > maxValue {
		return 0, fmt.Errorf("invalid %s %s; expected a hex integer from 0 to %x", valueName, diag.Quote(word), maxValue)
	}
	return int(value), nil
}

// ParseBytes parses each word as a hex byte, with an optional trailing comma.
func ParseBytes(words []script.Word) ([]byte, error) {
	values := make([]byte, len(words))
	for i, word := range words {
		value, err := parseHex("byte", strings.TrimSuffix(word.String(), ","), math.MaxUint8)
		if err != nil {
			return nil, err
		}
		values[i] = byte(value)
	}
	return values, nil
}
