// Package micropython runs a script on MicroPython's Unix port, as an mcu.MCU.
//
// The Python modules in shim/ replace a board's built-in modules. They forward pin, bus and network
// operations over the pin protocol of package process, define how much virtual time each takes,
// and isolate the script from the host. They model no device.
package micropython

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"oledsnake/internal/diag"
	"oledsnake/internal/mcu"
	"oledsnake/internal/target/process"
)

const (
	interpreter = "micropython"
	// bootstrap executes the first length-prefixed block of standard input, which is bootstrap.py.
	bootstrap = "import sys;exec(sys.stdin.read(int(sys.stdin.readline())))"

	// opOpenFile reports a file that the script reads. Its payload is the path within the script's directory.
	opOpenFile = process.FirstExtension
	// opReadLibrary returns the source of the library module that its payload names.
	opReadLibrary = process.FirstExtension + 1

	// bootScript runs before the main script, if it is in the same directory.
	bootScript = "boot.py"
	// overlayName is the temporary subdirectory for the files that the script writes.
	overlayName = "files"
)

// displayAddresses are the I2C addresses of a display module. The shim's timing model needs them.
var displayAddresses = []int{0x3C, 0x3D}

// Options configure Start.
type Options struct {
	// MCUOptions configure the interpreter. Start sets its Command, Input, Extensions and OnClose.
	process.MCUOptions
	// Script is the path of the main script. Its directory is the root of the board's file system.
	Script string
	// Board is the argument of the board line, or "" to infer the platform from the source.
	Board string
	// OnOpen receives the path of each host file that the script reads or imports.
	OnOpen func(path string)
	// PulsePins are connected to parts that signal by pulse width, such as a DHT22 or an HC-SR04.
	// For 1 ms after an access to one of them, a read of a pin or the clock takes 2 µs and not 50.
	PulsePins []mcu.Pin
}

// CheckExists checks that script and the interpreter exist.
func CheckExists(script string) error {
	if _, err := exec.LookPath(interpreter); err != nil {
		return errors.New("micropython is not found on PATH; install its Unix port, 1.21 or later, with apt install micropython, " +
			"brew install micropython or conda install -c conda-forge micropython")
	}
	if _, err := os.Stat(script); err != nil {
		return fmt.Errorf("cannot run %s: %w", script, diag.Cause(err))
	}
	return nil
}

// Start starts a script. Cancelling ctx ends it, and Close must still be called.
func Start(ctx context.Context, circuit mcu.ProcessCircuit, options Options) (*process.MCU, error) {
	if err := CheckExists(options.Script); err != nil {
		return nil, err
	}
	directory := filepath.Dir(options.Script)
	platform, ok := platformsByBoard[options.Board]
	if !ok {
		platform = inferPlatform(directory, bootScript, filepath.Base(options.Script))
	}
	library := loadLibrary(platform)
	// The name has a fixed length, unlike os.MkdirTemp's, so that the script's heap addresses repeat.
	stateDirectory := filepath.Join(os.TempDir(), "oledsnake-"+rand.Text())
	if err := os.MkdirAll(filepath.Join(stateDirectory, overlayName), 0o700); err != nil {
		return nil, err
	}
	options.OnClose = func() { _ = os.RemoveAll(stateDirectory) }
	options.Command = process.Command{
		Args: []string{interpreter, "-c", bootstrap},
		Dir:  directory,
		Env:  []string{"MICROPYPATH=.frozen"}, // excludes the host's libraries
	}
	options.Input = encodeInput(options, platform, slices.Sorted(maps.Keys(library)), stateDirectory)

	var controller string
	options.Extensions = map[process.Opcode]func(process.Request) process.Reply{
		opOpenFile: func(request process.Request) process.Reply {
			name := string(request.Payload)
			options.OnOpen(filepath.Join(directory, name))
			if driver := findDriverName(name); driver != "" && controller != "ssd1306" {
				controller = driver
				circuit.SuggestController(controller)
			}
			return process.Reply{}
		},
		opReadLibrary: func(request process.Request) process.Reply {
			return process.Reply{Payload: library[string(request.Payload)]}
		},
	}
	client, err := process.StartMCU(ctx, circuit, options.MCUOptions)
	if err != nil {
		options.OnClose()
	}
	return client, err
}

// findDriverName returns the display controller that the module at file is named after, or "".
func findDriverName(file string) string {
	extension := path.Ext(file)
	module := path.Base(strings.TrimSuffix(strings.TrimSuffix(file, extension), "/__init__"))
	if (extension == ".py" || extension == ".mpy") && (module == "ssd1306" || module == "ssd1309" || module == "sh1106") {
		return module
	}
	return ""
}

// encodeInput returns the interpreter's standard input: bootstrap.py, its configuration, and the source of each module
// that the configuration names. Each block follows its length. The sources are not JSON, which is slow to decode.
func encodeInput(options Options, p platform, libraryNames []string, stateDirectory string) []byte {
	modules := readModules("shim")
	code := modules["bootstrap"]
	delete(modules, "bootstrap")
	moduleNames := slices.Sorted(maps.Keys(modules))

	pulsePins := []int{} // encoding/json would encode []mcu.Pin as a string
	for _, pin := range options.PulsePins {
		pulsePins = append(pulsePins, int(pin))
	}
	directory, script := filepath.Split(options.Script)
	_, bootErr := os.Stat(directory + bootScript)
	config, _ := json.Marshal(map[string]any{ // these types cause no errors
		"script":            script,
		"runs_boot_script":  bootErr == nil && script != bootScript,
		"overlay_directory": filepath.Join(stateDirectory, overlayName),
		"store_path":        filepath.Join(stateDirectory, "store"),
		"modules":           moduleNames,
		"library":           libraryNames,
		"runtime": map[string]any{
			"platform":          p,
			"is_board_explicit": options.Board != "",
			"epoch":             p.epoch(),
			"display_addresses": displayAddresses,
			"pulse_pins":        pulsePins,
		},
	})
	var parts [][]byte
	addBlock := func(block []byte) { parts = append(parts, fmt.Appendln(nil, len(block)), block) }
	addBlock(code)
	addBlock(config)
	for _, name := range moduleNames {
		addBlock(modules[name])
	}
	return slices.Concat(parts...)
}
