package syntax

import (
	"fmt"
	"slices"
	"strings"

	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/script"
)

// Command identifies the keyword of a statement.
type Command uint8

// The commands.
const (
	Arc Command = iota
	Bar
	Circle
	Clear
	Clip
	Else
	End
	Frame
	Graph
	If
	Image
	Include
	Input
	Line
	List
	Mask
	Needle
	Pixel
	Rect
	Repeat
	Rotate
	Size
	Sprite
	State
	Text
	Theme
	Triangle
	Var
	Wait
	commandCount
)

// grammar describes the syntax of a command.
type grammar struct {
	name     string
	operands []string // required, in order
	options  []string // optional; a name that ends in '=' takes a value
}

var grammars = [commandCount]grammar{
	Arc:     {"arc", []string{"X", "Y", "RADIUS", "FROM", "TO"}, []string{"thickness=", "ink=", "if="}},
	Bar:     {"bar", []string{"X", "Y", "WIDTH", "HEIGHT", "PERCENT"}, []string{"vertical", "ink=", "if="}},
	Circle:  {"circle", []string{"X", "Y", "RADIUS"}, []string{"fill", "ink=", "if="}},
	Clear:   {"clear", nil, nil},
	Clip:    {"clip", []string{"X", "Y", "WIDTH", "HEIGHT"}, []string{"vertical"}},
	Else:    {"else", nil, nil},
	End:     {"end", nil, nil},
	Frame:   {"frame", []string{"NAME"}, nil},
	Graph:   {"graph", []string{"X", "Y", "WIDTH", "HEIGHT", "LIST"}, []string{"min=", "max=", "ink=", "if="}},
	If:      {"if", []string{"{CONDITION}"}, nil},
	Include: {"include", []string{"FILE"}, nil},
	Image: {"image", []string{"X", "Y", "NAME"}, []string{
		"invert", "dither", "threshold=", "fit=", "size=", "name=", "in-order=", "tile=", "index=", "ink=", "if=",
	}},
	Input:  {"input", []string{"NAME", "VALUE"}, []string{"min=", "max=", "decimals=", "chars="}},
	Line:   {"line", []string{"X0", "Y0", "X1", "Y1"}, []string{"ink=", "if="}},
	List:   {"list", []string{"NAME", "ITEM..."}, nil},
	Mask:   {"mask", []string{"X", "Y", "WIDTH", "HEIGHT"}, nil},
	Needle: {"needle", []string{"X", "Y", "LENGTH", "ANGLE"}, []string{"ink=", "if="}},
	Pixel:  {"pixel", []string{"X", "Y"}, []string{"ink=", "if="}},
	Rect:   {"rect", []string{"X", "Y", "WIDTH", "HEIGHT"}, []string{"fill", "radius=", "ink=", "if="}},
	Repeat: {"repeat", []string{"NAME", "COUNT"}, nil},
	Rotate: {"rotate", []string{"DEGREES"}, nil},
	Size:   {"size", []string{"WxH"}, nil},
	Sprite: {"sprite", []string{"NAME"}, nil},
	State:  {"state", []string{"NAME"}, nil}, // followed by any number of base states and values
	Text: {"text", []string{"X", "Y", `"TEXT"`}, []string{
		"font=", "align=", "anchor=", "scale=", "width=", "lines=", "ink=", "if=",
	}},
	Theme:    {"theme", []string{"NAME"}, nil},
	Triangle: {"triangle", []string{"X0", "Y0", "X1", "Y1", "X2", "Y2"}, []string{"fill", "ink=", "if="}},
	Var:      {"var", []string{"NAME", "VALUE"}, nil},
	Wait:     {"wait", []string{"MS"}, nil},
}

// The keywords of options, in the order of their values.
var (
	InkNames    = []string{"on", "off", "invert"}
	AlignNames  = []string{"left", "center", "right"}
	AnchorNames = []string{"top", "baseline"}
)

var keywordsByOption = map[string][]string{"ink": InkNames, "align": AlignNames, "anchor": AnchorNames, "font": oled.FontNames}

// IsDrawing reports whether the command draws a shape.
func (c Command) IsDrawing() bool { return slices.Contains(grammars[c].options, "if=") }

func (c Command) String() string { return grammars[c].name }

// OperandName returns the name of operand i in the command's usage.
func (c Command) OperandName(i int) string { return grammars[c].operands[i] }

func findCommand(name string) (Command, bool) {
	for c := range commandCount {
		if grammars[c].name == name {
			return c, true
		}
	}
	return 0, false
}

func newUnknownCommandError(name string) error {
	var names []string
	for _, g := range grammars {
		names = append(names, g.name)
	}
	return diag.NewUnknownError("command", name, names)
}

// acceptsOff reports whether "off" can replace the command's operands.
func (c Command) acceptsOff() bool { return c == Clip || c == Mask }

// HasFlag reports whether the command takes an option that has no value, such as fill.
func (c Command) HasFlag(word string) bool {
	return !strings.HasSuffix(word, "=") && slices.Contains(grammars[c].options, strings.ToLower(word))
}

func (c Command) hasOption(key string) bool {
	return slices.Contains(grammars[c].options, strings.ToLower(key)+"=")
}

// NewUsageError returns the error for a statement with invalid operands.
func (c Command) NewUsageError() error {
	usage := strings.Join(append([]string{c.String()}, grammars[c].operands...), " ")
	if c.acceptsOff() {
		usage += ", or " + c.String() + " off"
	}
	return fmt.Errorf("usage: %s", usage)
}

// NewArgumentError returns the error for an argument w that the command does not accept.
func (c Command) NewArgumentError(w script.Word) error {
	isPositional := w.Key == ""
	name := w.Key
	if isPositional {
		name = w.Text
	}
	var names []string
	for _, option := range grammars[c].options {
		names = append(names, strings.TrimSuffix(option, "="))
	}
	isKnown := slices.Contains(names, strings.ToLower(name))
	switch {
	case isKnown && isPositional:
		return fmt.Errorf("option %s requires a value, as in %[1]s=VALUE, with no spaces", name)
	case isKnown:
		return fmt.Errorf("option %s takes no value", name)
	case c == If:
		return fmt.Errorf("unexpected argument %s; write the whole condition in braces, as in: if {n > 0}", diag.Quote(w.String()))
	case len(names) == 0:
		return fmt.Errorf(`unexpected argument %s; %w, with strings that contain spaces "in quotes"`,
			diag.Quote(w.String()), c.NewUsageError())
	case isPositional && (c == Text || c == Input):
		return fmt.Errorf(`%w, or put a string that contains spaces "in quotes"`, diag.NewUnknownError("option", name, names))
	}
	return diag.NewUnknownError("option", name, names)
}
