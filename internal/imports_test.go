package internal_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// allowedImports maps each package to the internal packages that it may import. An entry also applies to subpackages
// that have no entry. "hw/..." allows every entry under hw.
var allowedImports = map[string]string{
	"oled":           "",
	"oled/imagediff": "diag oled",
	"lazyregexp":     "",
	"ctext":          "",
	"diag":           "",
	"safefile":       "diag script",
	"device":         "oled",
	"script":         "diag oled",
	"timeline":       "device diag oled script",

	"engine":         "",
	"game":           "device engine game/autopilot game/opponent oled",
	"game/autopilot": "engine",
	"game/opponent":  "engine",
	"game/maze":      "diag engine game script",
	"game/replay":    "device diag game game/maze oled script timeline",

	"mcu":          "",
	"mcu/avr":      "diag mcu mcu/firmware",
	"mcu/bcd":      "",
	"mcu/cortexm":  "",
	"mcu/stm32":    "diag mcu mcu/bcd mcu/cortexm mcu/firmware",
	"mcu/firmware": "diag script",

	"hw/ssd1306":      "diag oled",
	"hw/i2c":          "",
	"hw/parallel":     "mcu",
	"hw/spi":          "mcu",
	"hw/part":         "mcu mcu/bcd",
	"hw/board":        "device diag hw/i2c hw/parallel hw/part hw/probe hw/spi hw/ssd1306 lazyregexp mcu oled script",
	"hw/probe":        "hw/i2c hw/parallel mcu",
	"hw/board/wiring": "device diag hw/board hw/part lazyregexp mcu script",
	"hw/vcd":          "mcu",
	"hw/trace":        "diag hw/ssd1306 lazyregexp oled script timeline",

	"target":         "ctext device diag hw/... lazyregexp mcu/... oled safefile script target/network target/process timeline",
	"target/network": "lazyregexp safefile script",
	"target/process": "device diag hw/ssd1306 hw/trace mcu oled script target/network timeline",

	"asset":  "ctext diag lazyregexp oled safefile script",
	"layout": "asset ctext diag lazyregexp oled script timeline",

	"source":            "asset diag game/replay hw/trace layout oled safefile source/goldenfile source/scenario timeline",
	"source/goldenfile": "asset diag oled script timeline",
	"source/scenario":   "asset device diag hw/trace layout mcu oled oled/imagediff script target target/process timeline",
	"golden":            "asset diag oled oled/imagediff safefile script source source/goldenfile",

	"tui": "device diag lazyregexp oled script",

	"app/prefetch": "diag oled",
	"app/watch":    "app/prefetch",
	"app/userdata": "safefile",
	"app/play":     "app/prefetch app/userdata device diag engine game game/autopilot game/replay lazyregexp oled safefile tui",
	"app/run":      "app/prefetch app/userdata app/watch asset device diag hw/... mcu oled safefile script target target/process timeline tui",
	"app/review":   "device diag golden oled oled/imagediff tui",
	"app/profile":  "diag hw/... mcu oled source/scenario target timeline",
	"app/render":   "asset diag oled safefile script source timeline",
	"app/view":     "app/prefetch app/watch asset device diag layout oled source timeline tui",

	"testkit": "mcu",
}

// purePackages lists the entries that must not use clocks, files or goroutines.
var purePackages = []string{
	"oled", "device", "engine", "game", "game/autopilot", "game/opponent", "mcu", "mcu/avr", "mcu/bcd", "mcu/cortexm",
	"mcu/stm32", "hw/ssd1306", "hw/i2c", "hw/parallel", "hw/spi", "hw/part", "hw/probe", "hw/board",
}

// matchesPattern reports whether pattern, a word of allowedImports, allows pkg.
func matchesPattern(pkg, pattern string) bool {
	if parent, ok := strings.CutSuffix(pattern, "..."); ok {
		return strings.HasPrefix(pkg+"/", parent)
	}
	return findRule(pkg) == pattern
}

// findRule returns the key of allowedImports that applies to pkg, or ".".
func findRule(pkg string) string {
	for ; pkg != "."; pkg = path.Dir(pkg) {
		if _, ok := allowedImports[pkg]; ok {
			break
		}
	}
	return pkg
}

func TestImportsAreAllowedAndTheCoreIsPure(t *testing.T) {
	require.NoError(t, filepath.WalkDir(".", func(name string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			checkFile(t, name)
		}
		return err
	}))
}

func checkFile(t *testing.T, name string) {
	t.Helper()
	rule := findRule(filepath.ToSlash(filepath.Dir(name)))
	require.Contains(t, allowedImports, rule, "the package of %s has no entry in allowedImports", name)
	allowed := append(strings.Fields(allowedImports[rule]), rule)
	pure := slices.Contains(purePackages, rule)

	file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
	require.NoError(t, err)
	for _, spec := range file.Imports {
		imported := strings.Trim(spec.Path.Value, `"`)
		if internalPath, ok := strings.CutPrefix(imported, "oledsnake/internal/"); ok {
			allowsImport := func(pattern string) bool { return matchesPattern(internalPath, pattern) }
			assert.True(t, slices.ContainsFunc(allowed, allowsImport), "%s imports %s", name, internalPath)
		} else if pure {
			assert.NotRegexp(t, `^(time|os|io|sync|net|log|syscall|context)\b|\.`, imported, name)
		}
	}
	for node := range ast.Preorder(file) {
		_, startsGoroutine := node.(*ast.GoStmt)
		assert.False(t, startsGoroutine && pure, "%s starts a goroutine", name)
	}
}
