package compile

import (
	"cmp"
	_ "embed" // the run-times
	"fmt"
	"slices"
	"strings"

	"oledsnake/internal/asset/csource"
	"oledsnake/internal/lazyregexp"
	"oledsnake/internal/oled"
)

var (
	//go:embed runtime/runtime.h
	cRuntime string
	//go:embed runtime/runtime.py
	pythonRuntime string
)

// routine is a section of a run-time source file.
type routine struct {
	// names lists the prefixed identifiers that first occur in this section. names[0] identifies the section.
	names []string
	text  string
}

// rotatedSuffix ends the name of a routine that takes the upright coordinates of a rotated layout.
const rotatedSuffix = "_rotated"

// runtime is a run-time that is specialized for one display.
type runtime struct {
	prefix   string // of all its identifiers
	routines []routine
	// rotatedNames maps each routine that writes pixels to its rotated variant, if the display is rotated.
	rotatedNames map[string]string
}

var (
	identifierPattern = lazyregexp.New(`\w+`)
	// constantPattern matches the definition of a constant that describes the display.
	constantPattern = lazyregexp.New(`_display_(width|height|quarter_turns) = \d+`)
)

// newRuntime splits source into routines, and specializes them for display.
func newRuntime(source, prefix string, display oled.Display) *runtime {
	constants := map[string]int{"width": display.Size.Width(), "height": display.Size.Height(), "quarter_turns": int(display.Rotation)}
	source = constantPattern().ReplaceAllStringFunc(source, func(definition string) string {
		name := constantPattern().FindStringSubmatch(definition)[1]
		return fmt.Sprintf("_display_%s = %d", name, constants[name])
	})
	rt := &runtime{prefix: prefix, rotatedNames: map[string]string{}}
	defined := map[string]bool{}
	for _, section := range strings.Split(strings.ReplaceAll(source, "\r\n", "\n"), "\n\n\n")[1:] {
		r := routine{text: strings.TrimSpace(section)}
		for _, name := range findIdentifiers(section, prefix) {
			if !defined[name] {
				defined[name] = true
				r.names = append(r.names, name)
			}
		}
		switch {
		case display.Rotation == oled.Upright:
		case len(r.names) > 0 && strings.HasSuffix(r.names[0], rotatedSuffix):
			rt.rotatedNames[strings.TrimSuffix(r.names[0], rotatedSuffix)] = r.names[0]
		default:
			r.text = identifierPattern().ReplaceAllStringFunc(r.text, rt.resolveName)
		}
		rt.routines = append(rt.routines, r)
	}
	return rt
}

// resolveName returns the rotated variant of the identifier name if that applies, and otherwise name.
func (rt *runtime) resolveName(name string) string { return cmp.Or(rt.rotatedNames[name], name) }

// selectRoutines returns the routines that code transitively requires, in source order. The first is always included.
func (rt *runtime) selectRoutines(code string) []routine {
	required := map[string]bool{}
	addRequired := func(text string) {
		for _, name := range findIdentifiers(text, rt.prefix) {
			required[name] = true
		}
	}
	addRequired(code)
	var selected []routine
	for i, r := range slices.Backward(rt.routines) {
		if i == 0 || slices.ContainsFunc(r.names, func(name string) bool { return required[name] }) {
			addRequired(r.text)
			selected = append(selected, r)
		}
	}
	slices.Reverse(selected)
	return selected
}

// findIdentifiers returns the identifiers in code that start with prefix.
func findIdentifiers(code, prefix string) []string {
	var names []string
	for word := range strings.FieldsFuncSeq(code, func(c rune) bool { return !csource.IsIdentifierRune(c) }) {
		if strings.HasPrefix(word, prefix) {
			names = append(names, word)
		}
	}
	return names
}
