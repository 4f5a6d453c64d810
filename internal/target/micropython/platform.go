package micropython

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"oledsnake/internal/ctext"
	"oledsnake/internal/diag"
	"oledsnake/internal/lazyregexp"
)

// platform is a value of sys.platform.
type platform string

const (
	rp2     platform = "rp2"
	esp32   platform = "esp32"
	esp8266 platform = "esp8266"
)

// platformsByBoard maps the argument of a board line to its platform.
var platformsByBoard = map[string]platform{"pico": rp2, "esp32": esp32, "esp8266": esp8266}

// epoch returns the Unix time at which time.time() is 0.
func (p platform) epoch() int64 {
	const year2000 = 946684800
	if p == rp2 {
		return 0
	}
	return year2000
}

var (
	// importPattern captures the modules of an import statement, and the names after a from clause.
	importPattern = lazyregexp.New(`(?m)^(?:import\s+([\w., \t]+)|from\s+([\w.]+)\s+import\b([\w, \t]*))`)
	// guardPattern matches the header of a block that portable code may use for one platform.
	guardPattern = lazyregexp.New(`^(try|except\b.*|(if|elif)\b.*(platform|uname|hasattr).*):$`)
	// espPattern matches a module, name or pin number that only the ESP ports have.
	espPattern = lazyregexp.New(`(?m)^(import\b.*\b|from\s+)esp(32|now)?\b` +
		`|(^from\s+machine\b.*\b|\bmachine\.)(TouchPad|DAC|SDCard|DEEPSLEEP|DEEPSLEEP_RESET|wake_reason)\b` +
		`|\.atten\(|\bTouchPad\(|\bATTN_\d|\bWIDTH_\d+BIT\b|\bPin\(\s*[34]\d\s*[,)]`)
	// Each match of importPattern or espPattern contains one of keywords. The patterns are too slow for fonts and images.
	keywords = []string{"import", "machine.", ".atten", "TouchPad", "ATTN_", "WIDTH_", "Pin("}
)

// inferPlatform returns esp32 if one of scripts in directory, or a module that they import, uses
// an ESP-only module, name or pin. Otherwise it returns rp2.
func inferPlatform(directory string, scripts ...string) platform {
	var visited diag.Once[string]
	for queue := scripts; len(queue) > 0; queue = queue[1:] {
		source := selectRelevantLines(readSource(filepath.Join(directory, queue[0])))
		if espPattern().MatchString(source) {
			return esp32
		}
		for _, module := range listImports(source) {
			if visited.Add(module) {
				file := strings.ReplaceAll(module, ".", "/")
				queue = append(queue, file+".py", file+"/__init__.py", "lib/"+file+".py", "lib/"+file+"/__init__.py")
			}
		}
	}
	return rp2
}

// readSource returns the code at path without comments and strings, or "" if it is not a file that can be imported.
func readSource(path string) string {
	const maxSize = 16 << 20 // larger than the interpreter's heap
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxSize {
		return ""
	}
	source, _ := os.ReadFile(path)
	return removeLiterals(strings.TrimPrefix(string(source), "\ufeff"))
}

// removeLiterals returns source without its comments and string literals.
func removeLiterals(source string) string {
	var code strings.Builder
	for {
		start := strings.IndexAny(source, `#"'`)
		if start < 0 {
			return code.String() + source
		}
		code.WriteString(source[:start])
		source = source[start:]
		switch {
		case source[0] == '#':
			source = source[ctext.MeasureLine(source):]
		case strings.HasPrefix(source, `"""`), strings.HasPrefix(source, "'''"):
			source = source[ctext.MeasureThrough(source, len(`"""`), source[:len(`"""`)]):]
		default:
			source = source[ctext.MeasureQuoted(source):]
		}
	}
}

// listImports returns the dotted names that source may import as modules.
func listImports(source string) (modules []string) {
	isSeparator := func(r rune) bool { return strings.ContainsRune(", \t", r) }
	for _, match := range importPattern().FindAllStringSubmatch(source, -1) {
		modules = append(modules, strings.FieldsFunc(match[1]+" "+match[2], isSeparator)...)
		for _, name := range strings.FieldsFunc(match[3], isSeparator) {
			modules = append(modules, match[2]+"."+name)
		}
	}
	return modules
}

// selectRelevantLines returns the lines of source that have one of keywords, without their indentation. It omits
// the imports in a try block, and all code in an except block or in a block that tests the platform.
func selectRelevantLines(source string) string {
	var result strings.Builder
	guard, guardIndent := "", 0
	for line := range strings.Lines(source) {
		code := strings.TrimSpace(line)
		indent := strings.Index(line, code)
		if code != "" && indent <= guardIndent && !strings.HasPrefix(code, "el") {
			guard = ""
		}
		switch {
		case (guard == "" || guard == "try:") && guardPattern().MatchString(code):
			guard, guardIndent = code, indent
		case !slices.ContainsFunc(keywords, func(keyword string) bool { return strings.Contains(code, keyword) }):
		case guard == "", guard == "try:" && !importPattern().MatchString(code):
			result.WriteString(code + "\n")
		}
	}
	return result.String()
}
