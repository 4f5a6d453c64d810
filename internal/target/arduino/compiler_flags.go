package arduino

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// commonFlags apply to every file. As on the chips, char is unsigned.
var commonFlags = []string{
	"-DARDUINO=10819", "-DOLEDSNAKE", "-w", "-gdwarf-4", "-g1", "-pipe", "-funsigned-char", "-ffp-contract=off", "-ffunction-sections", "-fdata-sections",
	"-fdiagnostics-color=never",
	// The build time is the default date of a scenario. clang++ before 16 ignores SOURCE_DATE_EPOCH.
	`-D__DATE__="Jan  1 2021"`, `-D__TIME__="00:00:00"`, `-D__TIMESTAMP__="Fri Jan  1 00:00:00 2021"`,
}

// portableSources has the files of common libraries that use each board's registers unless its macros are undefined.
var portableSources = map[string][]string{
	ESP32:   {"OneWire.cpp", "esp.c", "vga128x64.cpp"}, // esp.c is Adafruit_NeoPixel's, and vga128x64.cpp is lexus2k/ssd1306's
	ESP8266: {"OneWire.cpp"},
	Pico:    {"Adafruit_SPITFT.cpp"},
}

// unit is a source file of the project or of a library, with everything that it may include.
type unit struct {
	source string
	owner  *library // nil for the project
	flags  buildFlags
	*closure
	usesPortRegisters bool
}

// selectFlags returns the flags for the language of source and for the board.
func (b *builder) selectFlags(source string) []string {
	defines := boardDefines[b.board]
	if hasExtension(source, ".c") {
		if b.board == ESP8266 { // U8g2's font reader for that chip truncates pointers
			defines = nil
		}
		return slices.Concat([]string{"-x", "c", "-std=gnu11"}, commonFlags, b.optionalFlags, defines)
	}
	flags := []string{"-std=gnu++17", "-fpermissive"}
	if b.isClang() {
		flags = []string{"-std=gnu++17", "-Wno-c++11-narrowing", "-Wno-register", "-fno-strict-return", "-Xclang", "-fno-pch-timestamp"}
	}
	return slices.Concat(flags, commonFlags, b.optionalFlags, defines)
}

// listUnitFlags returns all the flags of u.
// Nothing is optimized, because sketches often depend on undefined behaviour such as a missing return.
func (b *builder) listUnitFlags(ctx context.Context, u *unit) ([]string, error) {
	flags := slices.Concat(b.selectFlags(u.source), u.flags.macros)
	// The callback lets time pass in loops and observes port registers. Adafruit_SSD1306 uses those only on other chips.
	if u.owner == nil || u.usesPortRegisters && filepath.Base(u.source) != "Adafruit_SSD1306.cpp" {
		flags = append(flags, "-fsanitize-coverage=trace-pc")
		if b.isClang() { // with pruning, a counting loop has one callback, like a spin loop
			flags = append(flags, "-fsanitize-coverage=no-prune")
		}
	}
	if !hasExtension(u.source, ".c") && slices.Contains(u.headers, filepath.Join(b.coreDirectory, "Arduino.h")) {
		prelude, err := b.precompileArduinoHeader(ctx, u.flags.macros)
		if err != nil {
			return nil, err
		}
		flags = append(flags, "-include", strings.TrimSuffix(prelude.path, ".gch"))
	}
	if u.owner != nil && slices.Contains(portableSources[b.board], filepath.Base(u.source)) {
		flags = append(flags, "-include", filepath.Join(b.coreDirectory, "oledsnake", "portable.h"))
	}
	for _, name := range u.flags.forcedIncludes {
		flags = append(flags, "-include", name)
	}
	u8g2Flags, err := b.listU8g2Flags(u)
	if err != nil {
		return nil, err
	}
	includeFlags, err := b.listIncludeFlags(u)
	return slices.Concat(flags, u8g2Flags, includeFlags), err
}

// listIncludeFlags returns the include path of u, in the resolver's order.
func (b *builder) listIncludeFlags(u *unit) (flags []string, err error) {
	var directories []string
	// A library that includes nothing of the project's, or of the core's, keeps its object when those differ.
	for _, directory := range b.projectDirectories {
		if u.owner == nil || slices.ContainsFunc(u.headers, func(header string) bool { return isWithin(header, directory) }) {
			directories = append(directories, directory)
		}
	}
	var laterDirectories []string
	for _, l := range slices.SortedStableFunc(slices.Values(u.libraries), func(x, y *library) int { return x.precedence - y.precedence }) {
		if slices.Contains(b.preferredLibraries, l) {
			directories = append(directories, l.includeDirectories...)
		} else {
			laterDirectories = append(laterDirectories, l.includeDirectories...)
		}
	}
	if u.owner == nil || slices.ContainsFunc(u.headers, func(header string) bool { return isWithin(header, b.coreDirectory) }) {
		directories = append(directories, b.coreDirectory)
	}
	directories = append(directories, laterDirectories...)
	if u.owner != nil && isDirectory(filepath.Join(u.owner.directory, "utility")) {
		directories = append(directories, filepath.Join(u.owner.directory, "utility"))
	}

	forwarders := map[string]string{}
	for name, header := range u.misspellings {
		if filepath.IsLocal(name) {
			forwarders[name] = fmt.Sprintf("#include <%s>\n", header)
		}
	}
	if len(forwarders) > 0 {
		directory, err := b.cache.storeFiles(forwarders)
		if err != nil {
			return nil, err
		}
		directories = append(directories, directory)
	}
	if u.owner == nil && isWithin(u.source, b.cache.directory) {
		flags = append(flags, "-iquote", filepath.Dir(b.project.tabs[0]))
	}
	for _, directory := range directories {
		flags = append(flags, "-I", directory)
	}
	return flags, nil
}

// precompileArduinoHeader returns Arduino.h, precompiled with macros.
func (b *builder) precompileArduinoHeader(ctx context.Context, macros []string) (artifact, error) {
	precompile, _ := b.preludes.LoadOrStore(hashValues(macros), sync.OnceValues(func() (artifact, error) {
		directory, err := b.cache.storeFiles(map[string]string{"prelude.h": "#include <Arduino.h>\n"})
		if err != nil {
			return artifact{}, err
		}
		source := filepath.Join(directory, "prelude.h")
		flags := slices.Concat([]string{"-x", "c++-header", "-I", b.coreDirectory}, b.selectFlags(source), macros)
		return b.compile(ctx, compilation{source: source, flags: flags, outputName: "prelude.h.gch"})
	}))
	return precompile.(func() (artifact, error))()
}
