package tui

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"oledsnake/internal/diag"
	"oledsnake/internal/script"
)

// maxKeyCount limits the keys that a file can bind. It exceeds the key count of any keyboard.
const maxKeyCount = 500

// keyOverride is one key that the key bindings file assigns to a control.
type keyOverride struct {
	control Control
	line    int
	key     key
}

// loadBindings reads the key bindings file at path. It returns the defaults if the file does not exist.
func loadBindings(path string) (bindings, error) {
	if !isExistingPath(path) {
		return newDefaultBindings(), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, diag.Pos{File: path}.Wrap(err)
	}
	defer file.Close()
	return readBindings(path, file)
}

// isExistingPath also returns false if a parent is inaccessible or not a directory, so that an unusable home directory
// does not prevent startup.
func isExistingPath(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// readBindings parses lines such as "up z", and returns the first error.
func readBindings(name string, r io.Reader) (bindings, error) {
	var log diag.Log
	var overrides []keyOverride
	lines := script.NewScanner(name, r, &log)
	for lines.Scan() {
		control, keys, err := parseBinding(lines.Bytes())
		if err != nil {
			return nil, lines.Wrap(err)
		}
		for _, k := range keys {
			i := slices.IndexFunc(overrides, func(override keyOverride) bool { return override.key == k })
			switch {
			case i >= 0 && overrides[i].control != control:
				return nil, lines.Errorf("duplicate key %v: line %d already binds it to %s",
					k, overrides[i].line, overrides[i].control)
			case len(overrides) == maxKeyCount:
				return nil, lines.Errorf("too many key bindings: the limit is %d", maxKeyCount)
			case i < 0:
				overrides = append(overrides, keyOverride{control: control, line: lines.Line, key: k})
			}
		}
	}
	return applyOverrides(overrides), log.Err()
}

// parseBinding returns a line's control and keys. Blank and comment lines have no keys.
func parseBinding(line []byte) (Control, []key, error) {
	words, err := script.Split(line)
	if err != nil || len(words) == 0 {
		return "", nil, err
	}
	// "=" is a valid key, so "up = z" would otherwise bind two keys.
	if words[0].Key != "" || len(words) > 2 && words[1].String() == "=" {
		const message = `unexpected "=" after the control; expected a line such as "up z"; to bind =, list it last`
		return "", nil, errors.New(message)
	}

	defaults := newDefaultBindings()
	var names []string
	for _, row := range defaults {
		names = append(names, string(row.control))
	}
	row, err := script.ParseChoice("control", words[0].Text, names)
	if err != nil && len(words) == 2 && isKeyThenControl(words[0].Text, words[1].Text, names) {
		return "", nil, fmt.Errorf(`the control must precede the key, as in "%s %s"`, words[1].Text, words[0].Text)
	}
	if err != nil {
		return "", nil, err
	}
	control := defaults[row].control
	if len(words) == 1 {
		return "", nil, fmt.Errorf(`missing key for control %s, as in "%[1]s z"; the key # must be quoted: "#"`, control)
	}

	var keys []key
	for _, word := range words[1:] {
		k, err := parseKey(word.String())
		if err != nil {
			return "", nil, err
		}
		keys = append(keys, k)
	}
	return control, keys, nil
}

func isKeyThenControl(first, second string, controls []string) bool {
	_, err := parseKey(first)
	return err == nil && slices.Contains(controls, strings.ToLower(second))
}

// parseKey parses a single character or a key name.
func parseKey(word string) (key, error) {
	if character, size := utf8.DecodeRuneInString(word); size == len(word) && size > 0 {
		if k := toKey(character); k.isCharacter() || k == keySpace {
			return k, nil
		}
	}
	switch strings.ToLower(word) { // alternative key labels
	case "return":
		return keyEnter, nil
	case "escape":
		return keyEsc, nil
	}
	var names []string
	for _, named := range namedKeys {
		if strings.EqualFold(word, named.name) {
			return named.key, nil
		}
		names = append(names, named.name)
	}
	return noKey, fmt.Errorf("unknown key %s; expected one character or one of %s, with spaces between keys",
		diag.Quote(word), strings.Join(names, ", "))
}

// applyOverrides returns the default bindings with overrides applied. An overridden key is removed from its default
// control. An overridden control loses its default character keys, and keeps its named keys, such as arrows.
func applyOverrides(overrides []keyOverride) bindings {
	rows := newDefaultBindings()
	for i, row := range rows {
		var keys []key
		for _, override := range overrides {
			if override.control == row.control {
				keys = append(keys, override.key)
			}
		}
		isRebound := len(keys) > 0
		for _, k := range row.keys {
			isReassigned := slices.ContainsFunc(overrides, func(override keyOverride) bool { return override.key == k })
			isReplaced := isRebound && k.isCharacter()
			if !isReassigned && !isReplaced {
				keys = append(keys, k)
			}
		}
		rows[i].keys = keys
	}
	return rows
}
