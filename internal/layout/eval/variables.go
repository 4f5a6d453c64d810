package eval

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"oledsnake/internal/diag"
	"oledsnake/internal/layout/expr"
	"oledsnake/internal/layout/typeset"
	"oledsnake/internal/script"
)

func (e *evaluator) resolveVariable(name string) (expr.Value, error) {
	if counter, ok := e.counters[name]; ok {
		return expr.Value{Text: strconv.Itoa(counter)}, nil
	}
	if _, isInput := e.inputs[name]; !isInput {
		if setting, ok := e.values[name]; ok {
			return expr.Value{Text: script.Normalize(setting.Text)}, nil
		}
	}
	if value, ok := e.vars[name]; ok {
		return value, nil
	}
	if strings.EqualFold(name, "right") {
		return e.right.AsValue(), nil
	}
	return expr.Value{}, e.newUnknownVariableError(name)
}

func (e *evaluator) newUnknownVariableError(name string) error {
	return diag.NewUnknownError("variable", name, slices.Concat(listSuggestions(e.vars), listSuggestions(e.counters), []string{"right"}))
}

// nextVariableName consumes the next operand as a variable name.
func (a *arguments) nextVariableName() string {
	name := a.nextConstant("a variable's name")
	if !expr.IsName(name) {
		a.evaluator.fail(fmt.Errorf("invalid variable name %s; use letters, digits and _", diag.Quote(name)))
	}
	return name
}

func (e *evaluator) defineVar(a *arguments) { e.assignVariable(a.nextVariableName(), a.nextOperand()) }

// assignVariable assigns value to name, unless name is an input or a counter.
func (e *evaluator) assignVariable(name string, value expr.Value) {
	if pos, isInput := e.inputs[name]; isInput {
		e.fail(fmt.Errorf("%s is an input, declared at %s; use another name for the variable", name, pos))
		return
	}
	if e.requireNonCounter(name) {
		e.setVariable(name, value)
	}
}

func (e *evaluator) defineInput(a *arguments) {
	name := a.nextVariableName()
	if _, defined := e.vars[name]; defined {
		if e.inputs[name] != e.pos { // a file may be included twice
			e.fail(fmt.Errorf("%s is already defined; an input requires a unique name", name))
		}
		return
	}
	in, err := parseInputDeclaration(name, a)
	value := expr.Value{Text: "0"}
	if err == nil {
		value, err = in.ParseValue(in.Value)
	}
	if err != nil {
		e.fail(err)
		e.vars[name] = expr.Value{Text: "0"} // prevents an error at each reference
		return
	}
	if e.collectsInputs {
		e.inputIndex[name] = len(e.Inputs)
		e.Inputs = append(e.Inputs, Input{Input: in, Pos: e.pos})
	}
	e.inputs[name] = e.pos
	e.vars[name] = e.resolveInput(in, value)
}

// maxScaleDigits is the limit on decimals=, so that its power of 10 fits in an int32.
const maxScaleDigits = 9

func parseInputDeclaration(name string, a *arguments) (expr.Input, error) {
	value := a.nextOperand()
	low, _ := a.getOption("min")
	high, _ := a.getOption("max")
	in := expr.NewInput(name, value.Text, a.words[1].Quoted)
	in.Min = low.Text
	in.Max = high.Text
	characters, _ := a.getOption("chars")
	in.ExtraCharacters = characters.Text
	in.ScaleDigits = a.getIntOption("decimals", 0, maxScaleDigits)
	switch {
	case value.IsDynamic() || slices.ContainsFunc(a.options, option.isDynamic):
		return in, errors.New("an input's default and options cannot depend on another input; declare it with var")
	case a.hasOption("decimals") && in.Type != expr.Integer:
		return in, fmt.Errorf("decimals= requires an integer default, as in: input %s 215 decimals=1, which is shown as 21.5", name)
	case a.hasOption("chars") && in.Type != expr.String:
		return in, fmt.Errorf(`chars= requires a string input; write the default of input %s "in quotes"`, name)
	case !a.hasOption("min") && !a.hasOption("max"):
		return in, nil
	case in.Type == expr.String:
		return in, fmt.Errorf("input %s is a string, which takes no min= or max=", name)
	case in.Type == expr.List:
		return in, fmt.Errorf("input %s is a list; put min= and max= on the graph statement", name)
	}
	_, _, err := in.Range()
	return in, err
}

// resolveInput returns the value of in from e.values, or defaultValue if it is absent or invalid.
func (e *evaluator) resolveInput(in expr.Input, defaultValue expr.Value) expr.Value {
	setting, ok := e.values[in.Name]
	if !ok {
		return defaultValue
	}
	value, err := in.ParseValue(setting.Text)
	if err != nil {
		e.report.Fail(setting.Pos, err)
		return defaultValue
	}
	if i, isDeclared := e.inputIndex[in.Name]; isDeclared && in.Type == expr.String && !e.collectsInputs {
		value.Text = e.replaceMissingGlyphs(value.Text, &e.Inputs[i])
	}
	return value
}

// replaceMissingGlyphs replaces each character of text that in has no glyph for with the fallback box, as compiled
// code does.
func (e *evaluator) replaceMissingGlyphs(text string, in *Input) string {
	return strings.Map(func(c rune) rune {
		if isPrintableASCII(c) || in.Characters[c] {
			return c
		}
		e.report.Warnf(e.pos, "input %s has no glyph for %#U, so a box is drawn; add it to the input's chars=",
			in.Name, c)
		return typeset.MissingGlyph
	}, text)
}

func isPrintableASCII(c rune) bool { return c >= ' ' && c <= '~' }

// collectCharacters computes Input.Characters for each string input.
func (l *Layout) collectCharacters() {
	addCharacters := func(in *Input, text string) {
		for _, c := range text {
			if in.Type == expr.String && !isPrintableASCII(c) {
				in.Characters[c] = true
			}
		}
	}
	for i := range l.Inputs {
		l.Inputs[i].Characters = map[rune]bool{}
		addCharacters(&l.Inputs[i], l.Inputs[i].Value+l.Inputs[i].ExtraCharacters)
	}
	for _, state := range l.States {
		for name, setting := range state.Values {
			if i, isInput := l.inputIndex[name]; isInput {
				addCharacters(&l.Inputs[i], setting.Text)
			}
		}
	}
}

func (e *evaluator) defineState(a *arguments) {
	state := State{Name: script.Normalize(a.nextOperand().Text), Pos: e.pos, Values: Values{}}
	if i, defined := e.stateIndex[state.Name]; defined {
		e.fail(fmt.Errorf("state %s is already defined at %s", diag.Quote(state.Name), e.States[i].Pos))
		return
	}
	if strings.TrimSpace(state.Name) == "" {
		e.fail(errors.New("the state name is empty"))
		return
	}
	if slices.ContainsFunc(a.options, option.isDynamic) {
		e.fail(errors.New("a state's values are constants, so they cannot depend on an input; " +
			"use a literal, or compute the value in a var statement"))
	}
	isBase := func(o option) bool { return o.name == "" }
	for _, o := range a.options {
		if isBase(o) {
			e.inheritState(state.Values, o.value.Text)
		}
	}
	for _, o := range slices.DeleteFunc(a.options, isBase) {
		state.Values[o.name] = Setting{Text: o.value.Text, Pos: e.pos}
	}
	e.stateIndex[state.Name] = len(e.States)
	e.States = append(e.States, state)
}

// inheritState copies the values of the state called name into values.
func (e *evaluator) inheritState(values Values, name string) {
	const settingSize = 64 // approximate bytes per map entry
	base, err := e.FindState(name)
	if err != nil {
		e.fail(fmt.Errorf(`%w; an argument without = names a base state, and a value with spaces must be "in quotes"`, err))
		return
	}
	maps.Copy(values, base.Values)
	for _, setting := range base.Values {
		if err := e.addExpandedBytes(settingSize + len(setting.Text)); err != nil {
			e.fail(err)
			return
		}
	}
}
