package target

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"oledsnake/internal/diag"
	"oledsnake/internal/mcu/firmware"
	"oledsnake/internal/safefile"
	"oledsnake/internal/target/arduino"
)

// maxImageFileSize allows for the debug information in an ELF file.
const maxImageFileSize = 64 << 20

// loadImage reads and parses the file at path. An error is a diag.Diagnostic.
func loadImage(path string) (*firmware.Image, error) {
	data, err := readImageFile(path)
	if err != nil {
		return nil, diag.Pos{File: path}.Wrap(err)
	}
	return firmware.Parse(path, data)
}

func readImageFile(path string) ([]byte, error) {
	data, err := safefile.ReadFile(path, maxImageFileSize)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, err
	case arduino.IsTab(path):
		return nil, fmt.Errorf("a sketch must be compiled first: in the sketch's directory, "+
			"run `arduino-cli compile --fqbn arduino:avr:uno --output-dir build .`, and then pass build/%s.elf; "+
			"or in the Arduino IDE choose Sketch > Export Compiled Binary; for an ESP32, an ESP8266 or a Pico, "+
			"use a sketch line instead", filepath.Base(path))
	case errors.Is(err, safefile.ErrIsDirectory):
		return nil, fmt.Errorf("%w; pass the compiled .hex or .elf file", err)
	}
	return data, err
}
