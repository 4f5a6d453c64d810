// Package firmware parses an ELF, Intel HEX or raw Cortex-M binary file into a chip-neutral [Image].
// The error for any other file states which file to pass instead.
package firmware

import (
	"bytes"
	"debug/elf"
	"fmt"

	"oledsnake/internal/diag"
)

// Parse detects the format of data from its content; name only labels the result. An error is a diag.Diagnostic.
func Parse(name string, data []byte) (*Image, error) {
	image := &Image{File: name}
	var err error
	switch {
	case bytes.HasPrefix(data, []byte("\x7fELF")):
		err = parseELF(image, data)
	case bytes.HasPrefix(data, []byte("\xe9")):
		err = NewUnsupportedError(DescribeMachine(elf.EM_XTENSA))
	case bytes.HasPrefix(data, []byte("UF2\n")):
		err = NewUnsupportedError("a board with a UF2 bootloader, such as a Raspberry Pi Pico")
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		err = parseArduboyPackage(image, data)
	case hasCortexMVectors(data):
		// A raw binary has no load address. The top byte of its reset vector selects the flash region.
		image.IsRaw = true
		image.appendData(uint64(data[7])<<24, data)
	default:
		err = parseHex(image, data)
	}
	if err != nil {
		return nil, diag.Pos{File: name}.Wrap(err)
	}
	if image.Machine == elf.EM_NONE && len(image.Segments) > 0 && hasCortexMVectors(image.Segments[0].Data) {
		image.Machine = elf.EM_ARM
	}
	return image, nil
}

// hasCortexMVectors reports whether data starts with a stack pointer in Cortex-M SRAM and a Thumb address.
func hasCortexMVectors(data []byte) bool {
	sramRegions := []byte{0x10, 0x20, 0x24}
	return len(data) >= 8 && bytes.Contains(sramRegions, data[3:4]) && data[2] < 0x10 && data[0]%4 == 0 && data[4]%2 == 1
}

// NewUnsupportedError returns the error for firmware that targets chip, a noun phrase, which is not emulated.
func NewUnsupportedError(chip string) error {
	return fmt.Errorf("the firmware is built for %s, and only the ATmega328P, ATmega32U4, ATmega2560, "+
		"STM32F103, STM32F401, STM32F407 and STM32F411 are emulated; build it for one of those, or compile its drawing code for the host "+
		"and run that from a scenario's `program` line", chip)
}

func newCorruptError(cause string) error {
	return fmt.Errorf("%s; the file is corrupt, so rebuild or copy it again", cause)
}
