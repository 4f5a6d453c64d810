package main

import (
	"os"
	"path/filepath"
	"strings"

	"oledsnake/internal/source"
	"oledsnake/internal/target"
)

// suggestCommand returns a hint that names the command for path, or "" if path is not a file of a known format.
func suggestCommand(path string) string {
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return ""
	}
	extension := strings.ToLower(filepath.Ext(path))
	switch {
	case extension == ".py":
		return "run a MicroPython script with `oledsnake run --micropython`, " +
			"or a script that prints a trace with `oledsnake run -- python3`"
	case extension == ".maze":
		return "play it with `oledsnake --maze`"
	case isScenario(path), target.FindCommand(path) != "":
		return "open it with `oledsnake run`"
	case source.Source{Path: path}.Kind() != 0:
		return "open it with `oledsnake view`"
	}
	return ""
}
