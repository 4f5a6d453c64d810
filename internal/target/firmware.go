package target

import (
	"context"
	"debug/elf"

	"oledsnake/internal/mcu/avr"
	"oledsnake/internal/mcu/stm32"
)

// firmwareKind is a compiled image on an emulated chip. It claims .uf2 files so that the
// loader can report what to pass instead.
var firmwareKind = kind{
	command:    "firmware",
	extensions: []string{".hex", ".ihex", ".elf", ".axf", ".bin", ".arduboy", ".uf2"},
	checkExists: func(s *Setup) error {
		_, err := loadProgram(s)
		return err
	},
	start: func(ctx context.Context, s *Setup, options StartOptions) (Target, error) {
		program, err := loadProgram(s)
		if err != nil {
			return nil, err
		}
		return program.start(ctx, s, options)
	},
	describeStorage: func(s *Setup) (*StorageInfo, error) {
		program, err := loadProgram(s)
		if err != nil {
			return nil, err
		}
		return program.describeStorage(s), nil
	},
}

// chipProgram is a firmware image that has been placed in the memories of a chip family.
type chipProgram interface {
	start(context.Context, *Setup, StartOptions) (Target, error)
	describeStorage(*Setup) *StorageInfo
}

func loadProgram(s *Setup) (chipProgram, error) {
	image, err := loadImage(s.Path())
	if err != nil {
		return nil, err
	}
	if image.Machine == elf.EM_ARM {
		program, err := stm32.NewProgram(image)
		return stm32Program{program}, err
	}
	program, err := avr.NewProgram(image)
	return avrProgram{program}, err
}

// newBoardMismatchError returns the error for a board line that does not match firmware for chip.
func newBoardMismatchError(s *Setup, chip string) error {
	pinout := s.Wiring.Board
	if pinout.IsHosted {
		return s.Wiring.BoardPos.Errorf("board %s is not emulated, so it cannot run firmware; run the sketch or script instead", pinout.Name)
	}
	return s.Wiring.BoardPos.Errorf("board %s has an %s, but the firmware is built for the %s; "+
		"rebuild the firmware for this board, or remove the board setting", pinout.Name, pinout.Chip, chip)
}
