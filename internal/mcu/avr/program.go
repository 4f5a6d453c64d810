package avr

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"strings"

	"oledsnake/internal/diag"
	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/firmware"
)

// The GNU tools map each AVR memory to a range of one address space.
const (
	ramBase    = 0x800000
	eepromBase = 0x810000
	fusesBase  = 0x820000 // followed by the lock bits, the signatures and simavr's .mmcu section
	addressEnd = 0x920000
)

// Program is a firmware image, mapped to an AVR's memories.
type Program struct {
	Image *firmware.Image
	// Model is the chip that the image was built for, or nil if the image does not show it.
	Model *Model
	// Frequency is the F_CPU that the image was built for, in hertz, or 0 if the image does not show it.
	Frequency int
	// Flash and EEPROM start at address 0. Gaps hold mcu.ErasedByte.
	Flash, EEPROM []byte

	variablesEnd int       // the first RAM address above the static variables, or 0 if unknown
	allocator    allocator // the zero value if malloc is not linked
}

// NewProgram maps image to an AVR's memories and identifies its chip. An error is a diag.Diagnostic.
func NewProgram(image *firmware.Image) (*Program, error) {
	p := &Program{Image: image}
	for _, step := range []func() error{p.mapSegments, p.readDeviceName, p.analyzeStartup} {
		if err := step(); err != nil {
			return nil, diag.Pos{File: image.File}.Wrap(err)
		}
	}
	p.Frequency = readSimavrFrequency(image.Sections[".mmcu"])
	if p.Frequency == 0 && p.Model != nil {
		p.Frequency = flashWords(p.Flash).findArduinoFrequency(p.Model)
	}
	return p, nil
}

func (p *Program) mapSegments() error {
	isELF := p.Image.Machine == elf.EM_AVR
	if !isELF && p.Image.Machine != elf.EM_NONE {
		return firmware.NewUnsupportedError(firmware.DescribeMachine(p.Image.Machine))
	}
	for _, segment := range p.Image.Segments {
		switch start, end := segment.Address, segment.End(); {
		case start < ramBase && end <= uint64(ATmega2560.FlashSize):
			p.Flash = mcu.OverlayData(p.Flash, int(start), segment.Data)
		case start >= eepromBase && start < fusesBase && end <= fusesBase:
			p.EEPROM = mcu.OverlayData(p.EEPROM, int(start-eepromBase), segment.Data)
		case isELF && start < ramBase:
			return firmware.NewUnsupportedError("an AVR with more than 256 KiB of flash")
		case !isELF && (start < fusesBase || end > addressEnd):
			return firmware.NewUnsupportedError(fmt.Sprintf("a chip with memory at 0x%x, such as an ARM or an ESP32", start))
		}
	}
	if flashWords(p.Flash).getWord(0) == erasedWord {
		return errors.New("there is no code at address 0, the reset vector of an AVR; " +
			"the file may be a bootloader, EEPROM data or firmware for another architecture")
	}
	return nil
}

// readDeviceName sets Model from the -mmcu value, which is the last string of avr-libc's device note.
func (p *Program) readDeviceName() error {
	note := bytes.TrimRight(p.Image.Sections[".note.gnu.avr.deviceinfo"], "\x00")
	name := string(note[bytes.LastIndexByte(note, 0)+1:])
	if name == "" {
		return nil
	}
	for _, model := range Models() {
		// The ATmega328 differs from the ATmega328P only in power consumption.
		if strings.EqualFold(model.Name, name) || strings.EqualFold(model.Name, name+"p") {
			p.Model = model
			return nil
		}
	}
	return firmware.NewUnsupportedError("the " + diag.Quote(name))
}

// findRAMSymbol returns the data-space address of the symbol name, or 0 if there is none in RAM.
func (p *Program) findRAMSymbol(name string) int {
	symbol, ok := p.Image.FindSymbol(name)
	if !ok || symbol.Address < ramBase || symbol.Address >= eepromBase {
		return 0
	}
	return int(symbol.Address - ramBase)
}
