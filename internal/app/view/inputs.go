package view

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"oledsnake/internal/diag"
	"oledsnake/internal/layout"
)

const (
	// largeStepsPerRange is the number of large steps from an input's minimum to its maximum.
	largeStepsPerRange = 20
	// defaultLargeStep is the number of small steps in a large step, for an input with no range.
	defaultLargeStep = 10
)

// inputEditor holds a layout's inputs and the values that the user has set interactively.
type inputEditor struct {
	flags        layout.Options // from --set and --state
	outline      layout.Outline
	overrides    map[string]inputOverride // keyed by input name
	selectedName string                   // the name of the input that the arrow keys change, or ""
}

// inputOverride is an interactively set value, with the input's declaration at that time.
type inputOverride struct {
	input layout.Input
	value string
}

// mergeValues returns the values from the flags, with the overrides applied.
func (in *inputEditor) mergeValues() map[string]string {
	values := map[string]string{}
	maps.Copy(values, in.flags.Set)
	for name, override := range in.overrides {
		values[name] = override.value
	}
	return values
}

// setOutline stores outline. It deletes the overrides of inputs that were removed or changed type, which would be
// errors.
func (in *inputEditor) setOutline(outline layout.Outline) {
	in.outline = outline
	maps.DeleteFunc(in.overrides, func(name string, override inputOverride) bool {
		index := in.findIndex(name)
		return index < 0 || outline.Inputs[index].Type != override.input.Type
	})
	if in.findIndex(in.selectedName) < 0 {
		in.selectedName = ""
	}
}

func (in *inputEditor) findIndex(name string) int {
	return slices.IndexFunc(in.outline.Inputs, func(input layout.Input) bool { return input.Name == name })
}

func (in *inputEditor) hasSelection() bool { return in.selectedName != "" }

func (in *inputEditor) selectNext() {
	declared := in.outline.Inputs
	in.selectedName = declared[(in.findIndex(in.selectedName)+1)%len(declared)].Name
}

// resetOverrides deletes the selected input's override, or all overrides if no input is selected.
func (in *inputEditor) resetOverrides() {
	if in.hasSelection() {
		delete(in.overrides, in.selectedName)
	} else {
		clear(in.overrides)
	}
}

// resolveValue returns the effective value of input in state.
func (in *inputEditor) resolveValue(input layout.Input, state string) string {
	if value, ok := in.mergeValues()[input.Name]; ok {
		return value
	}
	state = cmp.Or(state, in.flags.State)
	for _, s := range in.outline.States {
		if value, ok := s.Values[input.Name]; ok && s.Name == state {
			return value
		}
	}
	return input.Value
}

// stepSize is the amount by which one key press changes a numeric input.
type stepSize uint8

const (
	smallStep stepSize = iota
	largeStep
)

// stepSelected increments (sign 1) or decrements (sign -1) the selected input, from its value in state.
func (in *inputEditor) stepSelected(state string, size stepSize, sign int) {
	input := in.outline.Inputs[in.findIndex(in.selectedName)]
	oldValue := in.resolveValue(input, state)
	var newValue string
	switch {
	case !isNumber(input):
		newValue = in.cycleValue(input, oldValue, sign)
	case size == largeStep:
		newValue = input.StepValue(oldValue, sign*computeLargeStep(input))
	default:
		newValue = input.StepValue(oldValue, sign)
	}
	if newValue != oldValue {
		in.overrides[input.Name] = inputOverride{input, newValue}
	}
}

func isNumber(input layout.Input) bool {
	return input.Type == layout.Integer || input.Type == layout.Decimal
}

func computeLargeStep(input layout.Input) int {
	if input.Min == "" || input.Max == "" {
		return defaultLargeStep
	}
	low, high, _ := input.Range() // validated at the declaration
	steps := math.Round((high - low) * math.Pow10(input.Decimals) / largeStepsPerRange)
	return int(max(1, min(steps, math.MaxInt32)))
}

// cycleValue returns the value after (sign 1) or before (sign -1) value, among those that the layout and the flags
// assign to a non-numeric input.
func (in *inputEditor) cycleValue(input layout.Input, value string, sign int) string {
	candidates := []string{input.Value}
	addValue := func(values map[string]string) {
		if value, ok := values[input.Name]; ok && !slices.Contains(candidates, value) {
			candidates = append(candidates, value)
		}
	}
	for _, state := range in.outline.States {
		addValue(state.Values)
	}
	addValue(in.flags.Set)
	index := max(0, slices.Index(candidates, value))
	return candidates[(index+sign+len(candidates))%len(candidates)]
}

// describeSelected formats the selected input, as in "power = 64 (0 to 100)".
func (in *inputEditor) describeSelected(state string) string {
	input := in.outline.Inputs[in.findIndex(in.selectedName)]
	text := input.Name + " = " + formatValue(input, in.resolveValue(input, state))
	switch {
	case input.Min != "" && input.Max != "":
		return fmt.Sprintf("%s (%s to %s)", text, input.Min, input.Max)
	case input.Min != "":
		return fmt.Sprintf("%s (at least %s)", text, input.Min)
	case input.Max != "":
		return fmt.Sprintf("%s (at most %s)", text, input.Max)
	default:
		return text
	}
}

// describeOverrides formats each overridden input except the selected one, as in "power=64".
func (in *inputEditor) describeOverrides() []string {
	var texts []string
	for _, input := range in.outline.Inputs {
		if override, ok := in.overrides[input.Name]; ok && input.Name != in.selectedName {
			texts = append(texts, input.Name+"="+formatValue(input, override.value))
		}
	}
	return texts
}

func formatValue(input layout.Input, value string) string {
	if input.Type == layout.String {
		return diag.Quote(value)
	}
	return value
}
