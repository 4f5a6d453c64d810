package timeline

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"oledsnake/internal/diag"
	"oledsnake/internal/script"
)

// Limits on a source's named frames.
const (
	MaxFrameCount = 100_000
	maxNameLength = 200 // bytes
)

// ParseFrameName parses the arguments of "frame NAME".
func ParseFrameName(args []script.Word) (string, error) {
	if len(args) != 1 {
		return "", errors.New(`usage: frame NAME, with NAME "in quotes" if it contains spaces`)
	}
	return args[0].String(), nil
}

// Names maps each frame name of a source to the position of its definition.
type Names map[string]diag.Pos

// Add registers name. It returns an error if name is a duplicate, unprintable or too long, or if MaxFrameCount is
// reached.
func (n Names) Add(name string, pos diag.Pos) error {
	firstPos, isDuplicate := n[name]
	switch {
	case isDuplicate:
		return fmt.Errorf("frame %s is already named at %s; frame names must be unique", diag.Quote(name), firstPos)
	case name == "" || strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("invalid frame name %s; use printable characters", diag.Quote(name))
	case len(name) > maxNameLength:
		return fmt.Errorf("the frame name is longer than the limit of %d bytes", maxNameLength)
	case len(n) == MaxFrameCount:
		return diag.FatalError("more named frames than the limit of 100,000")
	}
	n[strings.Clone(name)] = pos // a substring would retain the whole line in memory
	return nil
}
