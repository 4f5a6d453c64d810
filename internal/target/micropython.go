package target

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"oledsnake/internal/hw/board"
	"oledsnake/internal/target/micropython"
	"oledsnake/internal/target/process"
)

// microPythonKind is a script on the Unix port of MicroPython.
var microPythonKind = kind{
	command:          "micropython",
	checkExists:      func(s *Setup) error { return micropython.CheckExists(s.Path()) },
	start:            startMicroPython,
	checkHardware:    checkScriptHardware,
	listDependencies: listPythonModules,
}

func checkScriptHardware(s *Setup) error {
	switch w := &s.Wiring; {
	case w.Board != nil && !w.Board.IsHosted:
		return w.BoardPos.Errorf("board %s cannot run MicroPython; use pico, esp32 or esp8266", w.Board.Name)
	case w.ClockHz != 0:
		return w.ClockPos.Errorf("clock applies only to firmware; the timing of a MicroPython script depends only on its sleeps")
	case len(w.EEPROM) > 0:
		return w.EEPROM[0].Pos.Errorf("eeprom applies only to firmware and sketches; a MicroPython script stores its data in files")
	}
	return nil
}

// listPythonModules returns the Python files in the script's directory and its lib subdirectory.
func listPythonModules(s *Setup) (paths []string) {
	scriptDirectory := filepath.Dir(s.Path())
	for _, directory := range []string{scriptDirectory, filepath.Join(scriptDirectory, "lib")} {
		entries, _ := os.ReadDir(directory)
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) == ".py" {
				paths = append(paths, filepath.Join(directory, entry.Name()))
			}
		}
	}
	return paths
}

func startMicroPython(ctx context.Context, s *Setup, options StartOptions) (Target, error) {
	scriptOptions := micropython.Options{Script: s.Path(), OnOpen: options.OnInputFile}
	if s.Wiring.Board != nil {
		scriptOptions.Board = s.Wiring.Board.Name
	}
	pinout := cmp.Or(s.Wiring.Board, board.GenericPinout)
	return startProcess(ctx, s, pinout, options, func(b *board.Board, clientOptions process.MCUOptions) (*process.MCU, error) {
		scriptOptions.MCUOptions = clientOptions
		scriptOptions.PulsePins = b.ListPulsePins()
		return micropython.Start(ctx, b.Circuit(), scriptOptions)
	})
}
