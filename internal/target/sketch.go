package target

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"oledsnake/internal/diag"
	"oledsnake/internal/hw/board"
	"oledsnake/internal/script"
	"oledsnake/internal/target/arduino"
	"oledsnake/internal/target/process"
)

// sketchKind is an Arduino sketch that is compiled for the host.
var sketchKind = kind{
	command:          "sketch",
	extensions:       arduino.TabExtensions,
	acceptsDirectory: arduino.IsProjectDirectory,
	checkExists:      checkSketchExists,
	build:            buildSketch,
	start:            startSketch,
	checkHardware:    checkSketchHardware,
	listDependencies: listSketchFiles,
	describeStorage:  describeSketchStorage,
}

var sketchPinouts = map[string]*board.Pinout{arduino.ESP32: board.ESP32, arduino.ESP8266: board.ESP8266, arduino.Pico: board.Pico}

// libraryDirectory is the argument of a library line or flag.
type libraryDirectory struct {
	pos diag.Pos
	// name is relative to base, as Setup.Args is to Setup.Dir.
	name, base string
}

// AddLibrary adds a directory that is relative to the working directory, as a library line would.
func (s *Setup) AddLibrary(pos diag.Pos, directory string) {
	s.libraries = append(s.libraries, libraryDirectory{pos: pos, name: directory})
}

// parseLibrary applies a library line.
func (s *Setup) parseLibrary(line Line) error {
	if len(line.Args) != 1 {
		return errors.New(`usage: library DIR; put a path that contains spaces "in quotes"`)
	}
	s.libraries = append(s.libraries, libraryDirectory{line.Pos, line.Args[0].String(), s.Dir})
	return nil
}

// formatLibraryLines returns the library lines of a scenario that is saved in outputDirectory.
func (s *Setup) formatLibraryLines(outputDirectory string) (lines []string) {
	for _, l := range s.libraries {
		base := Setup{Dir: l.base}
		lines = append(lines, "library "+script.Quote(base.rebasePath(l.name, outputDirectory)))
	}
	return lines
}

func checkSketchHardware(s *Setup) error {
	switch w := &s.Wiring; {
	case w.Board != nil && !w.Board.IsHosted:
		return w.BoardPos.Errorf("a sketch is built for pico, esp32 or esp8266; for board %s, build it with the board's toolchain and run its .elf file", w.Board.Name)
	case w.ClockHz != 0:
		return w.ClockPos.Errorf("clock applies only to firmware; the timing of a sketch does not depend on a clock frequency")
	}
	return nil
}

func loadSketch(s *Setup) (*arduino.Project, error) {
	if s.Wiring.Board == nil {
		return arduino.LoadProject(s.Path(), "")
	}
	return arduino.LoadProject(s.Path(), s.Wiring.Board.Name)
}

func checkSketchExists(s *Setup) error {
	if _, err := loadSketch(s); err != nil {
		return err
	}
	if _, err := listLibraryDirectories(s); err != nil {
		return err
	}
	return arduino.CheckCompiler()
}

func listLibraryDirectories(s *Setup) (directories []string, err error) {
	for _, l := range s.libraries {
		directory := script.ResolvePath(l.base, l.name)
		if _, err := os.ReadDir(directory); err != nil {
			return nil, l.pos.Errorf("cannot read the library directory %s: %v", directory, diag.Cause(err))
		}
		directories = append(directories, directory)
	}
	return directories, nil
}

// listSketchFiles includes the files of the libraries once s has been built.
func listSketchFiles(s *Setup) (paths []string) {
	if project, err := loadSketch(s); err == nil {
		paths = project.ListFiles()
	}
	if s.sketch != nil {
		paths = append(paths, s.sketch.Inputs...)
	}
	return paths
}

func buildSketch(ctx context.Context, s *Setup) error {
	project, err := loadSketch(s)
	if err != nil {
		return err
	}
	directories, err := listLibraryDirectories(s)
	if err != nil {
		return err
	}
	s.sketch, err = project.Build(ctx, directories)
	return err
}

// sketchTarget is a sketch on a board.
type sketchTarget struct {
	*processTarget
	// buildDiagnostics have not been drained yet.
	buildDiagnostics []diag.Diagnostic
}

func (t *sketchTarget) DrainDiagnostics() []diag.Diagnostic {
	diagnostics := slices.Concat(t.buildDiagnostics, t.processTarget.DrainDiagnostics())
	t.buildDiagnostics = nil
	return diagnostics
}

// RunPending is a no-op, because every operation of a sketch advances virtual time, as on an emulated chip.
func (*sketchTarget) RunPending() {}

func startSketch(ctx context.Context, s *Setup, options StartOptions) (Target, error) {
	if s.sketch == nil {
		if err := buildSketch(ctx, s); err != nil {
			return nil, err
		}
	}
	for _, path := range s.sketch.Inputs {
		options.OnInputFile(path)
	}
	target, err := startProcess(ctx, s, sketchPinouts[s.sketch.Board()], options, func(b *board.Board, o process.MCUOptions) (*arduino.MCU, error) {
		return s.sketch.Start(ctx, b.Circuit(), o)
	})
	if err != nil {
		return nil, err
	}
	return &sketchTarget{target.(*processTarget), s.sketch.Diagnostics}, nil
}

// describeSketchStorage identifies a sketch by its path, so that its EEPROM persists across edits.
func describeSketchStorage(s *Setup) (*StorageInfo, error) {
	path, err := filepath.Abs(s.Path())
	return &StorageInfo{Identity: []byte(path), Size: arduino.EEPROMSize}, err
}
