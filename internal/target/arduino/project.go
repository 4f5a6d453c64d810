package arduino

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"oledsnake/internal/ctext"
	"oledsnake/internal/diag"
	"oledsnake/internal/lazyregexp"
	"oledsnake/internal/safefile"
)

// Project is a sketch or a PlatformIO project. Its paths are absolute.
type Project struct {
	// Board is ESP32, ESP8266 or Pico.
	Board string

	directory string
	tabs      []string // the .ino files, main tab first
	sources   []string
	headers   []string
	// configurations has the paths of the files that set the board and the flags.
	configurations []string
	// dataDirectory has the initial files of LittleFS and SPIFFS.
	dataDirectory string

	flags              buildFlags // for every file
	sourceFlags        buildFlags // for the project's own files
	includeDirectories []string

	libraryDirectories []string
	ignoredLibraries   []string // names
	// isPlatformIO selects PlatformIO's layout and order of libraries instead of Arduino's.
	isPlatformIO bool

	// diagnostics describe the settings that the build does not apply.
	diagnostics []diag.Diagnostic
}

// IsProjectDirectory reports whether path is the directory of a sketch or of a PlatformIO project.
func IsProjectDirectory(path string) bool {
	return isFile(filepath.Join(path, platformIOFile)) || findPrimaryTab(path) != ""
}

// findPrimaryTab returns the name of the tab that is named after directory, or "".
func findPrimaryTab(directory string) string {
	absolutePath, _ := filepath.Abs(directory)
	for _, extension := range TabExtensions {
		if name := filepath.Base(absolutePath) + extension; isFile(filepath.Join(directory, name)) {
			return name
		}
	}
	return ""
}

// LoadProject finds the files of the project at path, which is an .ino file or a project directory.
// If board is "", it is inferred from the project.
func LoadProject(path, board string) (*Project, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("cannot run %s: %w", path, diag.Cause(err))
	}
	// A relative path is resolved first, since cleaning it would change the meaning of ".." after a symbolic link.
	directory, name := filepath.Split(path)
	if info.IsDir() {
		directory, name = path, ""
	}
	directory = safefile.ResolveDirectory(directory)

	p := &Project{Board: board, directory: directory}
	switch {
	case name == "" && isFile(filepath.Join(directory, platformIOFile)), name == platformIOFile:
		err = p.loadPlatformIO()
	case name == "" && IsProjectDirectory(directory):
		err = p.loadSketch(findPrimaryTab(directory))
	case IsTab(name):
		err = p.loadSketch(name)
	default:
		err = fmt.Errorf("%s is not a sketch; expected an .ino file, or a directory that contains %s", path, platformIOFile)
	}
	if err != nil {
		return nil, err
	}
	code := p.readCode()
	if p.Board == "" {
		p.Board = inferBoard(code)
	}
	if p.Board == ESP8266 && pinLabelDefinitionPattern().Match(code) {
		p.flags.macros = append(p.flags.macros, "-DARDUINO_ESP8266_GENERIC")
	}
	return p, nil
}

// loadSketch adds the files of the sketch's directory and of its src subdirectory, as the Arduino IDE does.
func (p *Project) loadSketch(name string) error {
	p.dataDirectory = filepath.Join(p.directory, "data")
	// The ESP32 core passes the content of build_opt.h to the compiler, as flags.
	p.flags = parseFlags(p.directory, p.readConfiguration("build_opt.h"))
	if match := defaultBoardPattern().FindStringSubmatch(p.readConfiguration("sketch.yaml")); match != nil && p.Board == "" {
		p.Board = strings.Replace(match[1], picoArchitecture, Pico, 1)
	}
	p.includeDirectories = append([]string{p.directory}, p.flags.includeDirectories...)
	p.libraryDirectories = []string{filepath.Join(p.directory, "libraries"), filepath.Join(p.directory, "lib")}
	files, err := listFiles(p.directory, false)
	if err != nil {
		return err
	}
	mainTab := filepath.Join(p.directory, name)
	// The IDE opens the whole sketch from any of its tabs. A sibling with its own setup is another sketch.
	if primaryTab := findPrimaryTab(p.directory); primaryTab != "" && !definesSetup(mainTab) {
		mainTab = filepath.Join(p.directory, primaryTab)
	}
	files = slices.DeleteFunc(files, func(path string) bool {
		return path == mainTab || (IsTab(path) || isSource(path)) && definesSetup(path) && definesSetup(mainTab)
	})
	nestedFiles, err := listFiles(filepath.Join(p.directory, "src"), true)
	p.addFiles(slices.Concat([]string{mainTab}, files, slices.DeleteFunc(nestedFiles, IsTab)))
	return err
}

// defaultBoardPattern captures the architecture of the board that arduino-cli has attached to a sketch.
var defaultBoardPattern = lazyregexp.New(`(?m)^default_fqbn:\s*["']?[\w-]+:(esp32|esp8266|rp2040):`)

// readConfiguration returns the content of an optional file in the project's directory.
func (p *Project) readConfiguration(name string) string {
	path := filepath.Join(p.directory, name)
	text, err := readText(path)
	if err == nil {
		p.configurations = append(p.configurations, path)
	}
	return text
}

func (p *Project) addFiles(paths []string) {
	for _, path := range paths {
		switch {
		case IsTab(path):
			p.tabs = append(p.tabs, path)
		case isSource(path):
			p.sources = append(p.sources, path)
		case isHeader(path):
			p.headers = append(p.headers, path)
		}
	}
}

// setupPattern starts with a literal, so that the search skips image data quickly.
var setupPattern = lazyregexp.New(`void\s+setup\s*\(\s*(?:void\s*)?\)\s*\{`)

func definesSetup(path string) bool {
	text, _ := readText(path)
	return setupPattern().Match(ctext.MaskLiterals([]byte(text)))
}

// boardPatterns match code that compiles only for one board. The first that matches applies.
var boardPatterns = []struct {
	board   string
	pattern lazyregexp.Pattern
}{
	{ESP32, lazyregexp.New(`include\s*[<"](?:WebServer|HTTPClient|Preferences|ESPmDNS|esp_\w+|freertos/\w+)\.h|\bxTaskCreate|\bledc[A-Z]`)},
	{ESP8266, lazyregexp.New(`include\s*[<"]ESP8266`)},
	{Pico, lazyregexp.New(`\bWire1?\.setS(?:DA|CL)\b|\bSPI1?\.set(?:SCK|TX)\b|\brp2040\.|\bvoid\s+loop1\s*\(|include\s*[<"]pico/`)},
	{ESP8266, lazyregexp.New(`(?m)(?:[(,=]|#define\s+\w+)\s*D[0-8]\s*(?:[),;]|$)`)},
}

// pinLabelDefinitionPattern matches code for the generic ESP8266 module, which has no pin labels of its own.
var pinLabelDefinitionPattern = lazyregexp.New(`(?m)^(?:static +)?const +\w+ +D[0-8] *=`)

// readCode returns the project's code without its comments.
func (p *Project) readCode() (code []byte) {
	for _, path := range slices.Concat(p.tabs, p.sources, p.headers) {
		const maxScannedSize = 256 << 10 // a larger file is image data
		if info, err := os.Stat(path); err == nil && info.Size() <= maxScannedSize {
			text, _ := os.ReadFile(path)
			code = append(code, ctext.MaskComments(text)...)
		}
	}
	return code
}

// inferBoard returns the board that the includes and pin names in code imply, or ESP32.
func inferBoard(code []byte) string {
	for _, row := range boardPatterns {
		if row.pattern().Match(code) {
			return row.board
		}
	}
	return ESP32
}

// ListFiles returns the paths of the project's own code, configuration and data.
func (p *Project) ListFiles() []string {
	dataFiles, _ := listFiles(p.dataDirectory, true)
	return slices.Concat(p.tabs, p.sources, p.headers, dataFiles, p.configurations)
}

// hasCodeFile reports whether path is one of the project's own tabs, sources or headers.
func (p *Project) hasCodeFile(path string) bool {
	return slices.Contains(p.tabs, path) || slices.Contains(p.sources, path) || slices.Contains(p.headers, path)
}
