package micropython

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// shimFiles has the modules that every script loads, and in library/ those that load on import.
//
//go:embed shim/*.py shim/library/*.py
var shimFiles embed.FS

// platformModules has the platforms of each library module that only some platforms have.
var platformModules = map[string][]platform{
	"rp2":   {rp2},
	"esp":   {esp32, esp8266},
	"esp32": {esp32},
}

// readModules returns the source of each module in an embedded directory, by module name.
func readModules(directory string) map[string][]byte {
	sources := map[string][]byte{}
	files, _ := fs.Glob(shimFiles, directory+"/*.py") // embedded files cause no errors
	for _, file := range files {
		sources[strings.TrimSuffix(path.Base(file), ".py")], _ = shimFiles.ReadFile(file)
	}
	return sources
}

// loadLibrary returns the source of each module that a script can import on p, by module name.
func loadLibrary(p platform) map[string][]byte {
	sources := readModules("shim/library")
	for name, platforms := range platformModules {
		if !slices.Contains(platforms, p) {
			delete(sources, name)
		}
	}
	return sources
}
