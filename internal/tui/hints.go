package tui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/clipperhouse/displaywidth"
)

// directions is in the order of the keys W, A, S and D.
var directions = []Control{ControlUp, ControlLeft, ControlDown, ControlRight}

// formatHints returns hints as one line, such as "arrows steer  Space pause". It omits hints with no bound key.
func (b bindings) formatHints(hints ...Hint) string {
	var parts []string
	for _, hint := range hints {
		if keys := cmp.Or(hint.Keys, b.formatPrimaryKeys(hint.Controls)); keys != "" {
			parts = append(parts, keys+" "+hint.Description)
		}
	}
	return strings.Join(parts, "  ")
}

// formatPrimaryKeys returns the name of the first key of each control.
func (b bindings) formatPrimaryKeys(controls []Control) string {
	var names []string
	separator := " "
	for _, control := range controls {
		keys := b.findKeys(control)
		switch {
		case control == ControlDirections:
			names = append(names, b.formatDirectionKeys())
		case control == ControlLetters:
			names = append(names, b.formatDirectionLetters())
		case control == ControlClick:
			names = append(names, "click")
			separator = ", " // without a comma, "click" reads as a verb
		case len(keys) > 0:
			names = append(names, keys[0].String())
		}
	}
	return strings.Join(names, separator)
}

// formatDirectionKeys returns "arrows", or the four direction keys if the user has rebound any.
func (b bindings) formatDirectionKeys() string {
	if b.formatPrimaryKeys(directions) == "Up Left Down Right" {
		return "arrows"
	}
	// A user who rebinds one direction to a letter is assumed to use letters for all four.
	return b.formatDirectionLetters()
}

// formatDirectionLetters returns the first character key of each direction, or its first key if it has none.
func (b bindings) formatDirectionLetters() string {
	var directionKeys []key
	for _, direction := range directions {
		keys := b.findKeys(direction)
		if len(keys) > 0 {
			directionKeys = append(directionKeys, keys[max(0, slices.IndexFunc(keys, key.isCharacter))])
		}
	}
	return joinKeys(directionKeys, " ")
}

// helpRow is one row of the help page.
type helpRow struct{ keys, description string }

// formatHelpPage returns the lines of the help page.
func (b bindings) formatHelpPage(hints []Hint, widthOptions displaywidth.Options) []string {
	var rows []helpRow
	for _, hint := range hints {
		rows = append(rows, b.buildHelpRows(hint)...)
	}
	rows = append(rows, helpRow{keyCtrlZ.String(), "suspend"})
	rows = append(rows, b.buildHelpRows(NewHint("quit", ControlQuit))...)

	width := 0
	for _, row := range rows {
		width = max(width, widthOptions.String(row.keys))
	}
	var page []string
	for _, row := range rows {
		padding := strings.Repeat(" ", 3+width-widthOptions.String(row.keys))
		page = append(page, row.keys+padding+row.description)
	}
	return append(page, "", "Press any key to go back.")
}

// buildHelpRows returns the rows for hint. A hint for a single control lists all of its keys.
func (b bindings) buildHelpRows(hint Hint) []helpRow {
	switch {
	case len(hint.Controls) != 1 || hint.Controls[0] == ControlClick:
		return []helpRow{{cmp.Or(hint.Keys, b.formatPrimaryKeys(hint.Controls)), hint.Description}}
	case hint.Controls[0] != ControlDirections:
		return []helpRow{{b.formatAllKeys(hint.Controls[0]), hint.Description}}
	case b.hasDefaultDirections():
		return []helpRow{{"arrows, WASD, hjkl", hint.Description}}
	}
	rows := []helpRow{{b.formatDirectionKeys(), hint.Description}}
	for _, direction := range directions {
		rows = append(rows, helpRow{"  " + b.formatAllKeys(direction), "  " + string(direction)})
	}
	return rows
}

func (b bindings) formatAllKeys(control Control) string {
	keys := b.findKeys(control)
	if len(keys) == 0 {
		return "(no key)"
	}
	return joinKeys(keys, ", ")
}

func (b bindings) hasDefaultDirections() bool {
	defaults := newDefaultBindings()
	for _, direction := range directions {
		if !slices.Equal(b.findKeys(direction), defaults.findKeys(direction)) {
			return false
		}
	}
	return true
}
