package target

import (
	"errors"
	"fmt"

	"oledsnake/internal/hw/board"
	"oledsnake/internal/hw/board/wiring"
	"oledsnake/internal/hw/part"
	"oledsnake/internal/hw/ssd1306"
	"oledsnake/internal/script"
)

// StimulusCommands has the commands that ParseStimulus accepts.
var StimulusCommands = []string{"analog", "register", "serial", "set", "turn", "key", "pin", "reset", "wifi", "http"}

// Stimulus is a change to the board's inputs, other than a button.
type Stimulus struct {
	Line
	apply func(*board.Board) error
	// resolve, if not nil, returns apply for a line that depends on the header's parts.
	resolve func(*board.Wiring) (func(*board.Board) error, error)
	// changeNetwork, if not nil, replaces apply on a target that has a network.
	changeNetwork networkChange
}

// ParseStimulus parses a line whose command is one of StimulusCommands.
func ParseStimulus(line Line) (Stimulus, error) {
	parse := parseSerial
	switch line.Command {
	case "wifi", "http":
		return parseNetworkStimulus(line)
	case "set", "turn", "key":
		return parsePartStimulus(line)
	case "analog":
		parse = parseAnalog
	case "register":
		parse = parseRegister
	case "pin":
		parse = parsePinStimulus
	case "reset":
		parse = parseReset
	}
	apply, err := parse(line.Args)
	return Stimulus{Line: line, apply: apply}, err
}

func parseAnalog(args []script.Word) (func(*board.Board) error, error) {
	if err := script.CheckUsage(args, "analog PIN N"); err != nil {
		return nil, err
	}
	pin, err := wiring.ParsePin(args[0].String())
	if err != nil {
		return nil, err
	}
	reading, err := wiring.ParseReading(args[1].String())
	return func(b *board.Board) error { return b.SetAnalog(pin, reading) }, err
}

func parseRegister(args []script.Word) (func(*board.Board) error, error) {
	const maxAddress = 0x7F
	values, err := wiring.ParseBytes(args)
	if err != nil {
		return nil, err
	}
	if len(values) < 3 {
		return nil, errors.New("usage, in hex: register ADDRESS REGISTER BYTE..., such as register 48 00 17 80")
	}
	address, firstRegister, values := values[0], values[1], values[2:]
	switch {
	case address > maxAddress:
		return nil, fmt.Errorf("address %02x is in 8-bit form; use the 7-bit address %02x", address, address>>1)
	case ssd1306.IsAddress(address):
		return nil, fmt.Errorf("address %02x is reserved for the display; use another address for the sensor", address)
	case int(firstRegister)+len(values) > part.RegisterCount:
		return nil, fmt.Errorf("%d bytes from register %02x extend past register ff", len(values), firstRegister)
	}
	return func(b *board.Board) error { return b.SetRegisters(address, firstRegister, values) }, nil
}

func parseSerial(args []script.Word) (func(*board.Board) error, error) {
	return func(b *board.Board) error {
		b.SendSerial([]byte(args[0].String()))
		return nil
	}, script.CheckUsage(args, `serial "TEXT"`)
}

func parsePinStimulus(args []script.Word) (func(*board.Board) error, error) {
	pin, isHigh, err := ParsePinLevel(args)
	return func(b *board.Board) error { return b.SetPin(pin, isHigh) }, err
}

// ParsePinLevel parses the arguments of "pin PIN high|low".
func ParsePinLevel(args []script.Word) (pin board.PinName, isHigh bool, err error) {
	if err := script.CheckUsage(args, "pin PIN high|low"); err != nil {
		return "", false, err
	}
	pin, err = wiring.ParsePin(args[0].String())
	if err != nil {
		return "", false, err
	}
	isHigh, err = wiring.ParseLevel(args[1].String())
	return pin, isHigh, err
}

func parseReset(args []script.Word) (func(*board.Board) error, error) {
	return (*board.Board).Reset, script.CheckUsage(args, "reset")
}
