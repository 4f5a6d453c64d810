package arduino

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"oledsnake/internal/diag"
)

// picoArchitecture is Arduino's name for the architecture of a Pico. Those of the other boards are the boards' names.
const picoArchitecture = "rp2040"

// library is a directory of headers and sources in the layout of the Arduino IDE or of PlatformIO.
type library struct {
	directory string
	name      string
	// architectures is empty if the library is for all of them.
	architectures []string
	// precedence is the same for the libraries whose names decide between them. Otherwise the lower one is chosen.
	precedence int

	includeDirectories []string
	// flatDirectories are compiled without their subdirectories.
	flatDirectories []string
	// sourceDirectory, unless it is "", is compiled recursively, as sourceFilter selects.
	sourceDirectory, sourceFilter string

	flags, unflags buildFlags
	// diagnostics describe the settings that the build does not apply.
	diagnostics []diag.Diagnostic
}

// newLibrary returns the library in directory, as the Arduino IDE builds it.
func newLibrary(directory string) *library {
	l := &library{directory: directory, name: filepath.Base(directory), sourceFilter: "+<*>"}
	properties, err := readText(filepath.Join(directory, "library.properties"))
	l.applyProperties(properties)
	if sourceDirectory := filepath.Join(directory, "src"); isDirectory(sourceDirectory) {
		l.sourceDirectory = sourceDirectory
		l.includeDirectories = []string{sourceDirectory}
	}
	if headerDirectory := filepath.Join(directory, "include"); isDirectory(headerDirectory) {
		l.includeDirectories = append(l.includeDirectories, headerDirectory)
	}
	if l.sourceDirectory == "" || err != nil {
		l.flatDirectories = []string{directory, filepath.Join(directory, "utility")}
		l.includeDirectories = append(l.includeDirectories, directory)
	}
	return l
}

// applyProperties applies the text of a library.properties.
func (l *library) applyProperties(text string) {
	for line := range strings.Lines(text) {
		switch name, value, _ := strings.Cut(line, "="); strings.TrimSpace(name) {
		case "name":
			l.name = strings.TrimSpace(value)
		case "architectures":
			l.architectures = splitList(strings.ToLower(value))
		}
	}
}

func (l *library) listSources() (sources []string, err error) {
	if l.sourceDirectory != "" {
		filter := parseSourceFilter(l.sourceFilter)
		if sources, err = filter.listCandidates(l.sourceDirectory); err != nil {
			return nil, err
		}
		sources = slices.DeleteFunc(sources, func(path string) bool { return !filter.includesFile(l.sourceDirectory, path) })
	}
	for _, directory := range l.flatDirectories {
		files, err := listFiles(directory, false)
		if err != nil {
			return nil, err
		}
		sources = append(sources, files...)
	}
	return slices.DeleteFunc(sources, func(path string) bool { return !isSource(path) }), nil
}

// isOptimizedFor reports whether the library lists the architecture of board.
func (l *library) isOptimizedFor(board string) bool {
	return slices.Contains(l.architectures, strings.Replace(board, Pico, picoArchitecture, 1))
}

func (l *library) supportsBoard(board string) bool {
	return len(l.architectures) == 0 || slices.Contains(l.architectures, "*") || l.isOptimizedFor(board)
}

// scoreName returns how closely the library's name and directory match header, from 0 to 7, by Arduino's rules.
func (l *library) scoreName(header string) int {
	normalize := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, " ", "_")) }
	name, directory := normalize(l.name), normalize(filepath.Base(l.directory))
	stem := normalize(strings.TrimSuffix(header, filepath.Ext(header)))
	matchesEither := func(matches func(text, part string) bool, suffix string) bool {
		return matches(name, stem+suffix) || matches(directory, stem+suffix)
	}
	rules := []bool{
		name == stem && directory == stem,
		matchesEither(strings.EqualFold, ""),
		matchesEither(strings.EqualFold, "-main"),
		matchesEither(strings.EqualFold, "-master"),
		matchesEither(strings.HasPrefix, ""),
		matchesEither(strings.HasSuffix, ""),
		matchesEither(strings.Contains, ""),
		true,
	}
	return len(rules) - 1 - slices.Index(rules, true)
}

// listLibraries returns directory as a library, followed by its subdirectories unless it has a manifest.
func (p *Project) listLibraries(directory string) (libraries []*library) {
	loadLibrary := newLibrary
	if p.isPlatformIO {
		loadLibrary = newPlatformIOLibrary
	}
	if isFile(filepath.Join(directory, "library.properties")) || isFile(filepath.Join(directory, "library.json")) {
		return []*library{loadLibrary(directory)}
	}
	entries, _ := os.ReadDir(directory)
	if len(entries) > 0 { // it may have only stubs such as driver/i2s.h
		libraries = []*library{newLibrary(directory)}
	}
	for _, entry := range entries {
		if path := filepath.Join(directory, entry.Name()); entry.Name() != "src" && entry.Name()[0] != '.' && isDirectory(path) {
			libraries = append(libraries, loadLibrary(path))
		}
	}
	return libraries
}

// listSketchbookDirectories returns the library directories of the Arduino IDE and arduino-cli.
func listSketchbookDirectories() []string {
	if sketchbook := os.Getenv("ARDUINO_DIRECTORIES_USER"); sketchbook != "" {
		return []string{filepath.Join(sketchbook, "libraries")}
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return nil
	}
	return []string{filepath.Join(home, "Arduino", "libraries"), filepath.Join(home, "Documents", "Arduino", "libraries")}
}
