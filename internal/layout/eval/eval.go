// Package eval evaluates a layout's statements with a set of values, producing a scene. It reads each referenced file
// once, and does not rasterize.
package eval

import (
	"context"
	"maps"
	"slices"

	"oledsnake/internal/diag"
	"oledsnake/internal/layout/expr"
	"oledsnake/internal/layout/report"
	"oledsnake/internal/layout/scene"
	"oledsnake/internal/layout/syntax"
	"oledsnake/internal/oled"
)

// Layout is a parsed and prescanned layout, which can be evaluated repeatedly.
type Layout struct {
	Inputs []Input
	States []State
	// Sprites maps each sprite name to its last definition.
	Sprites map[string]*oled.Bitmap
	// FrameNames is the set of names in frame statements.
	FrameNames map[string]bool
	// HasList is set once a list statement has been evaluated.
	HasList bool
	// EvaluatedBytes is the approximate size of the statements evaluated since the prescan, and PrescanBytes that of
	// the statements in the prescan.
	EvaluatedBytes, PrescanBytes int

	ctx      context.Context
	report   *report.Report
	mainFile *syntax.File
	files    *fileCache

	constantLists  map[*syntax.Statement]expr.Value
	inputIndex     map[string]int
	stateIndex     map[string]int
	prescanDisplay oled.Display
	expandedBytes  int // added by variable expansion

	theme            oled.Theme // of the first theme statement
	hasVariableTheme bool       // theme may depend on the values
}

// Input is an input with the position of its declaration.
type Input struct {
	expr.Input
	Pos diag.Pos
	// Characters is the set of characters outside printable ASCII in a string input's default, chars= and state values.
	Characters map[rune]bool
}

// State is a named set of values.
type State struct {
	Name   string
	Pos    diag.Pos
	Values Values
}

// Values maps names to values that override var and input statements.
type Values map[string]Setting

// Setting is an unparsed value and its source position.
type Setting struct {
	Text string
	Pos  diag.Pos
}

// Merge returns a copy of v with overrides applied.
func (v Values) Merge(overrides Values) Values {
	merged := make(Values, len(v)+len(overrides))
	maps.Copy(merged, v)
	maps.Copy(merged, overrides)
	return merged
}

// Options configures Open.
type Options struct {
	// Set has the values for the prescan.
	Set Values
	// OnInputFile is called with the path of each file before the file is read.
	OnInputFile func(path string)
}

// Open parses data and prescans it: one evaluation that collects the inputs, states and errors. It returns nil after
// a fatal error or if ctx is cancelled.
func Open(ctx context.Context, path string, data []byte, o Options, diagnostics *report.Report) *Layout {
	main := syntax.Parse(ctx, path, data, diagnostics.Log())
	if main == nil {
		return nil
	}
	l := &Layout{
		FrameNames:    map[string]bool{},
		ctx:           ctx,
		report:        diagnostics,
		mainFile:      main,
		files:         newFileCache(o.OnInputFile),
		constantLists: map[*syntax.Statement]expr.Value{},
		inputIndex:    map[string]int{},
		stateIndex:    map[string]int{},
	}
	prescan := l.newEvaluator(o.Set, l.recordStep)
	prescan.isPrescan = true
	prescan.collectsInputs = true
	prescan.executeFile(main)
	if prescan.isStopped() {
		return nil
	}
	l.Sprites = prescan.sprites
	l.PrescanBytes = l.EvaluatedBytes
	l.EvaluatedBytes = 0
	l.expandedBytes = 0
	prescan.validateNames(o.Set)
	for _, state := range l.States {
		prescan.validateNames(state.Values)
	}
	l.collectCharacters()
	return l
}

// CollectInputs rebuilds l.Inputs using values, because a variable can set an input's default or select the include
// file that declares it.
func (l *Layout) CollectInputs(values Values) {
	l.Inputs = nil
	clear(l.inputIndex)
	e := l.newEvaluator(values, func(diag.Pos, scene.Step) bool { return true })
	e.collectsInputs = true
	e.executeFile(l.mainFile)
	l.EvaluatedBytes = 0
	l.expandedBytes = 0
	l.collectCharacters()
}

func (l *Layout) recordStep(_ diag.Pos, step scene.Step) bool {
	switch step := step.(type) {
	case scene.Frame:
		l.FrameNames[step.Name] = true
	case scene.Display:
		l.prescanDisplay = step.Display
	case scene.Theme:
		if l.theme == 0 {
			l.theme = step.Theme
		}
	}
	return true
}

// validateNames reports each name in values that the layout does not define.
func (e *evaluator) validateNames(values Values) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if _, ok := e.vars[name]; !ok && !e.isStopped() {
			e.report.Fail(values[name].Pos, e.newUnknownVariableError(name))
		}
	}
}

// TransferExpandedBytes adds the expansion total to EvaluatedBytes and resets it, so that it does not accumulate
// towards maxExpandedBytes.
func (l *Layout) TransferExpandedBytes() {
	l.EvaluatedBytes += l.expandedBytes
	l.expandedBytes = 0
}

// IsStopped reports whether a fatal error occurred or the context was cancelled.
func (l *Layout) IsStopped() bool { return l.report.IsAborted() || l.ctx.Err() != nil }

// FindState returns the state called name.
func (l *Layout) FindState(name string) (State, error) {
	i, ok := l.stateIndex[name]
	if !ok {
		return State{}, diag.NewUnknownError("state", name, listSuggestions(l.stateIndex))
	}
	return l.States[i], nil
}

// FindInput returns the declaration of the input called name. It has no range if only a state declares the input.
func (l *Layout) FindInput(name string) expr.Input {
	if i, ok := l.inputIndex[name]; ok {
		return l.Inputs[i].Input
	}
	return expr.Input{Name: name}
}

// FindSprite returns the sprite called name.
func (l *Layout) FindSprite(name string) (*oled.Bitmap, error) {
	sprite, ok := l.Sprites[name]
	if !ok {
		return nil, diag.NewUnknownError("sprite", name, listSuggestions(l.Sprites))
	}
	return sprite, nil
}

// Evaluate returns the scene for values, including the implied frames.
func (l *Layout) Evaluate(values Values) scene.Scene {
	yieldSteps := func(yield func(diag.Pos, scene.Step) bool) { l.newEvaluator(values, yield).executeFile(l.mainFile) }
	return scene.WithImpliedFrames(yieldSteps, l.FrameNames)
}

// FindInitialTheme returns the theme of the first theme statement, which also applies to the preceding drawings.
func (l *Layout) FindInitialTheme(values Values) oled.Theme {
	if !l.hasVariableTheme {
		return l.theme
	}
	for _, step := range l.Evaluate(values) {
		if theme, ok := step.(scene.Theme); ok {
			return theme.Theme
		}
	}
	return 0
}

// listSuggestions returns the sorted keys of defined as spelling suggestions, or nil if there are more than 1,000.
func listSuggestions[V any](defined map[string]V) []string {
	const maxCount = 1000
	if len(defined) > maxCount {
		return nil
	}
	return slices.Sorted(maps.Keys(defined))
}
