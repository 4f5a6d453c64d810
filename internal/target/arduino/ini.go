package arduino

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"oledsnake/internal/diag"
	"oledsnake/internal/lazyregexp"
)

// maxReferenceCount is the maximum number of ${section.option} references that one option expands.
const maxReferenceCount = 10_000

// iniFile is the content of a platformio.ini, merged with its extra_configs.
type iniFile struct {
	paths        []string // of the files, in the order of reading
	sectionNames []string // in file order
	values       map[iniKey]iniValue
	// variables has the values of $NAME and ${NAME}. Any other variable is empty.
	variables map[string]string
	// err is the first invalid reference that findValue has met.
	err error
}

type iniKey struct{ section, name string }

type iniValue struct {
	text string
	pos  diag.Pos
}

// defaultDirectories has the default of each option of [platformio] that a build reads.
var defaultDirectories = map[string]string{
	"src_dir":       "src",
	"include_dir":   "include",
	"lib_dir":       "lib",
	"data_dir":      "data",
	"workspace_dir": ".pio",
	"libdeps_dir":   "${platformio.workspace_dir}/libdeps",
	"core_dir":      "~/.platformio",
	"globallib_dir": "${platformio.core_dir}/lib",
}

// deprecatedNames maps each deprecated option that PlatformIO still accepts to its current name.
var deprecatedNames = map[string]string{
	"env_default":     "default_envs",
	"extra_script":    "extra_scripts",
	"src_build_flags": "build_src_flags",
	"src_filter":      "build_src_filter",
}

func newINIFile() *iniFile {
	f := &iniFile{
		values: map[iniKey]iniValue{},
		// Relative paths are resolved against the project, and the build time is that of __DATE__.
		variables: map[string]string{"PROJECT_DIR": ".", "UNIX_TIME": "1609459200", "$": "$"},
	}
	for name, directory := range defaultDirectories {
		f.values[iniKey{"platformio", name}] = iniValue{text: directory}
	}
	return f
}

// readFile adds the options of the file at path, and then of the files that extra_configs names.
func (f *iniFile) readFile(projectDirectory, path string) error {
	if slices.Contains(f.paths, path) {
		return nil
	}
	f.paths = append(f.paths, path)
	text, err := readText(path)
	if err != nil {
		return err
	}
	if err := f.parseText(shortenPath(path), text); err != nil {
		return err
	}
	extraConfigs := f.findValue("platformio", "extra_configs")
	for _, pattern := range splitList(extraConfigs.text) {
		pattern = resolvePath(globEscaper.Replace(projectDirectory), strings.ReplaceAll(pattern, "[!", "[^"))
		paths, err := filepath.Glob(pattern)
		if err != nil {
			return extraConfigs.pos.Errorf("extra_configs has the invalid pattern %s", diag.Quote(filepath.Base(pattern)))
		}
		for _, path := range paths {
			if !isFile(path) {
				continue
			}
			if err := f.readFile(projectDirectory, path); err != nil {
				return err
			}
		}
	}
	return f.err
}

var globEscaper = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]")

var iniCommentPattern = lazyregexp.New(`(?:^|\s)[;#].*`)

// parseText adds sections, "name = value" lines, and indented lines that continue a value.
func (f *iniFile) parseText(path, text string) error {
	var key iniKey
	var keyIndentation int
	var lines []string // of the value of key
	storeValue := func() {
		if key.name != "" {
			f.values[key] = iniValue{strings.Join(lines, "\n"), f.values[key].pos}
		}
	}
	for index, line := range strings.Split(text, "\n") {
		pos := diag.Pos{File: path, Line: index + 1}
		line = iniCommentPattern().ReplaceAllString(line, "")
		content := strings.TrimSpace(line)
		indentation := strings.Index(line, content)
		separator := strings.IndexAny(content, "=:")
		switch {
		case content == "":
		case key.name != "" && indentation > keyIndentation:
			lines = append(lines, content)
		case content[0] == '[' && strings.Contains(content, "]"):
			storeValue()
			section, _, _ := strings.Cut(content[1:], "]")
			key = iniKey{section: section}
			f.sectionNames = append(f.sectionNames, section)
		case separator > 0 && key.section != "":
			storeValue()
			key.name = strings.ToLower(strings.TrimSpace(content[:separator]))
			key.name = cmp.Or(deprecatedNames[key.name], key.name)
			keyIndentation = indentation
			lines = []string{strings.TrimSpace(content[separator+1:])}
			f.values[key] = iniValue{pos: pos}
		default:
			return pos.Errorf("expected [section] or name = value, found %s", diag.Quote(content))
		}
	}
	storeValue()
	return nil
}

// findRawValue searches the key's section, then those that it extends from last to first, and then [env].
func (f *iniFile) findRawValue(key iniKey) (value iniValue, ok bool) {
	stack := []string{key.section}
	if isEnvironment(key.section) {
		stack = []string{"env", key.section}
	}
	var visited diag.Once[string]
	for len(stack) > 0 && !ok {
		section := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if visited.Add(section) {
			value, ok = f.values[iniKey{section, key.name}]
			stack = append(stack, splitList(f.values[iniKey{section, "extends"}].text)...)
		}
	}
	return value, ok
}

func isEnvironment(section string) bool { return strings.HasPrefix(section, "env:") }

// findValue returns an option of section, with its references and variables expanded. It may set f.err.
func (f *iniFile) findValue(section, name string) iniValue {
	key := iniKey{section, name}
	value, _ := f.findRawValue(key)
	value.text = (&expansion{file: f}).expandValue(key, value)
	return value
}

// expansion is the state of one findValue.
type expansion struct {
	file *iniFile
	// stack has the options whose expansion has begun and not ended.
	stack          []iniKey
	referenceCount int
}

func (e *expansion) expandValue(key iniKey, value iniValue) string {
	e.stack = append(e.stack, key)
	defer func() { e.stack = e.stack[:len(e.stack)-1] }()
	return os.Expand(value.text, func(reference string) string {
		section, name, hasSection := strings.Cut(reference, ".")
		switch {
		case e.file.err != nil:
			return ""
		case !hasSection:
			return e.file.variables[reference]
		case section == "sysenv":
			return os.Getenv(name)
		case reference == "this.__env__":
			return strings.TrimPrefix(key.section, "env:")
		case section == "this":
			section = key.section
		}
		return e.expandReference(iniKey{section, strings.ToLower(name)}, value.pos)
	})
}

// expandReference returns the value of the option that the value at pos refers to.
func (e *expansion) expandReference(key iniKey, pos diag.Pos) string {
	value, ok := e.file.findRawValue(key)
	reference := diag.Sanitize("${" + key.section + "." + key.name + "}")
	// PlatformIO's own options, which only these sections have, are empty by default.
	hasDefault := key.section == "platformio" || key.section == "env" || isEnvironment(key.section)
	e.referenceCount++
	switch {
	case !ok && !hasDefault:
		e.file.err = pos.Errorf("%s is not defined in %s or its extra_configs", reference, platformIOFile)
	case slices.Contains(e.stack, key):
		e.file.err = pos.Errorf("%s is a circular reference", reference)
	case e.referenceCount > maxReferenceCount:
		e.file.err = pos.Errorf("the value expands more than the limit of %d references", maxReferenceCount)
	default:
		return e.expandValue(key, value)
	}
	return ""
}

// splitList returns the items of a list that is separated by commas or newlines.
func splitList(text string) (items []string) {
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '\n' }) {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}
