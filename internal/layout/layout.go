// Package layout evaluates a .layout file, a line-oriented screen description, once with its
// default values and once for each state. Its subpackages are passes over one typed scene:
//
//	text ─► syntax ─► eval ─► scene ─┬─► raster   pixels
//	                                 ├─► lint     warnings
//	                                 └─► compile  C and Python
//
// The passes share expr (expressions in braces), typeset (text layout) and report (diagnostics).
package layout

import (
	"context"
	"iter"

	"oledsnake/internal/diag"
	"oledsnake/internal/layout/eval"
	"oledsnake/internal/layout/expr"
	"oledsnake/internal/layout/report"
	"oledsnake/internal/oled"
	"oledsnake/internal/script"
	"oledsnake/internal/timeline"
)

// Options configures the evaluation of a layout.
type Options struct {
	// Set maps variable and input names to unparsed values, which override every state.
	Set map[string]string
	// State, if set, is the only state that is evaluated. Its values replace the defaults, so frame names have no state
	// suffix and Snapshot.State is empty.
	State string
	// Sprite, if set, selects one sprite to output at its own size, instead of the frames.
	Sprite string

	// Theme, if set, overrides the layout's theme statements.
	Theme oled.Theme
	// Sampling selects whether the frame at each wait is output too, with Snapshot.Origin.
	Sampling timeline.Sampling
	// OnInputFile, if set, is called with the path of each referenced file before the file is read.
	OnInputFile func(path string)
	// OnOutline, if set, is called with the layout's outline before the first snapshot.
	OnOutline func(Outline)
}

// Outline lists the inputs and states that a layout declares.
type Outline struct {
	Inputs []Input
	States []State
}

// Input is a value that firmware supplies at run time.
type Input = expr.Input

// The types of Input.
const (
	Integer = expr.Integer
	Decimal = expr.Decimal
	String  = expr.String
	List    = expr.List
)

// State is a named set of values, including those inherited from its base states.
type State struct {
	Name   string
	Values map[string]string
}

// Snapshots evaluates the layout source in data. Referenced files are resolved relative to path. A snapshot is valid
// until the next one is yielded. Cancelling ctx stops the evaluation.
func Snapshots(ctx context.Context, path string, data []byte, o Options, log *diag.Log) iter.Seq[*oled.Snapshot] {
	return func(yield func(*oled.Snapshot) bool) {
		diagnostics := report.New(log)
		defer diagnostics.Sort()
		d := openDocument(ctx, path, data, o, diagnostics)
		switch {
		case d == nil:
		case o.Sprite != "":
			d.yieldSprite(yield)
		default:
			d.play(ctx, yield)
		}
	}
}

// document is a parsed layout with its evaluation options.
type document struct {
	*eval.Layout
	options     Options
	diagnostics *report.Report
	file        diag.Pos
	// variants has one element for each evaluation that outputs frames. Element 0 has the default values.
	variants []variant
}

// variant is a set of values to evaluate with. name is the state's name, or "" for the defaults.
type variant struct {
	name   string
	values eval.Values
}

// formatDiagnosticPrefix returns the text that identifies v in a diagnostic.
func (v variant) formatDiagnosticPrefix() string {
	if v.name == "" {
		return ""
	}
	return "in state " + v.name
}

// openDocument parses data and selects the variants. It returns nil after a fatal error or cancellation.
func openDocument(ctx context.Context, path string, data []byte, o Options, diagnostics *report.Report) *document {
	d := &document{options: o, diagnostics: diagnostics, file: diag.Pos{File: path}}
	set := eval.Values{}
	for name, text := range o.Set {
		set[script.Normalize(name)] = eval.Setting{Text: text, Pos: d.file}
	}
	onInputFile := o.OnInputFile
	if onInputFile == nil {
		onInputFile = func(string) {}
	}
	d.Layout = eval.Open(ctx, path, data, eval.Options{Set: set, OnInputFile: onInputFile}, diagnostics)
	if d.Layout == nil {
		return nil
	}
	if err := d.selectVariants(set); err != nil {
		diagnostics.Fail(d.file, err)
		return nil
	}
	if o.OnOutline != nil {
		o.OnOutline(d.buildOutline())
	}
	return d
}

func (d *document) selectVariants(set eval.Values) error {
	if d.options.State != "" {
		state, err := d.FindState(script.Normalize(d.options.State))
		if err != nil {
			return err
		}
		values := state.Values.Merge(set)
		d.variants = []variant{{values: values}}
		d.CollectInputs(values)
		return nil
	}
	if d.PrescanBytes > maxRepeatedBytes/max(len(d.States), 1) && len(d.States) > 1 {
		return errTooManyStates
	}
	d.variants = []variant{{values: set}}
	for _, state := range d.States {
		d.variants = append(d.variants, variant{state.Name, state.Values.Merge(set)})
	}
	return nil
}

func (d *document) buildOutline() Outline {
	var outline Outline
	for _, in := range d.Inputs {
		outline.Inputs = append(outline.Inputs, in.Input)
	}
	for _, state := range d.States {
		values := map[string]string{}
		for name, setting := range state.Values {
			values[name] = setting.Text
		}
		outline.States = append(outline.States, State{Name: state.Name, Values: values})
	}
	return outline
}

func (d *document) yieldSprite(yield func(*oled.Snapshot) bool) {
	sprite, err := d.FindSprite(script.Normalize(d.options.Sprite))
	if err != nil {
		d.diagnostics.Fail(d.file, err)
	}
	if !d.diagnostics.Log().HasError() {
		yield(&oled.Snapshot{Image: sprite, Name: timeline.LastFrameName, Implied: true})
	}
}
