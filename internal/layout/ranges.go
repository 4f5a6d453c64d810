package layout

import (
	"slices"
	"strings"

	"oledsnake/internal/diag"
	"oledsnake/internal/layout/eval"
)

// Each range check evaluates the whole layout, so one check per input takes quadratic time. No exact method is linear,
// because every input may affect every drawing.
const (
	// maxUngroupedBytes is the size of re-evaluated statements up to which each input is checked alone.
	maxUngroupedBytes = 2 << 20
	// groupStride bounds the number of checks of a larger layout.
	groupStride = 20
)

// rangeBound selects one end of an input's range.
type rangeBound struct {
	name     string
	getValue func(eval.Input) string
}

var rangeBounds = []rangeBound{
	{"min", func(in eval.Input) string { return in.Min }},
	{"max", func(in eval.Input) string { return in.Max }},
}

// checkRanges lints each variant with each group of inputs at each range bound. It outputs no frames, and reports
// whether further checks may run.
func (d *document) checkRanges() bool {
	groups := d.groupRangedInputs()
	for _, v := range d.variants {
		for _, group := range groups {
			for _, bound := range rangeBounds {
				if !d.checkBound(v, group, bound) {
					return false
				}
			}
		}
	}
	return true
}

// groupRangedInputs returns groups of the inputs that have a range: one per input if that is fast enough, and otherwise
// two partitions, by index modulo groupStride and groupStride+1. The moduli are coprime, so an input that masks another's
// defect in one partition is in a different group in the other, unless their indexes differ by a multiple of both.
func (d *document) groupRangedInputs() [][]eval.Input {
	ranged := slices.DeleteFunc(slices.Clone(d.Inputs), func(in eval.Input) bool { return in.Min == "" && in.Max == "" })
	maxEvaluationCount := maxUngroupedBytes / max(d.EvaluatedBytes, 1) // so far, each variant has been evaluated once
	if len(ranged) <= max(2*groupStride+1, maxEvaluationCount/len(rangeBounds)) {
		return slices.Collect(slices.Chunk(ranged, 1))
	}
	d.diagnostics.Begin("")
	d.diagnostics.Add(d.file.Reportf(diag.SeverityInfo, "the ranges of %d inputs are checked in groups, which can miss a warning; "+
		"to check each input alone, split the layout or select one state with --state", len(ranged)))
	first, second := make([][]eval.Input, groupStride), make([][]eval.Input, groupStride+1)
	for i, in := range ranged {
		first[i%len(first)] = append(first[i%len(first)], in)
		second[i%len(second)] = append(second[i%len(second)], in)
	}
	return append(first, second...)
}

// checkBound lints v with the inputs of group at bound, and reports whether further checks may run. A group with a
// defect is bisected, so that each warning is caused by one input.
func (d *document) checkBound(v variant, group []eval.Input, bound rangeBound) bool {
	group = slices.DeleteFunc(slices.Clone(group), func(in eval.Input) bool { return bound.getValue(in) == "" })
	overrides := eval.Values{}
	for _, in := range group {
		overrides[in.Name] = eval.Setting{Text: bound.getValue(in), Pos: in.Pos}
	}
	switch len(group) {
	case 0:
		return true
	case 1:
		return d.checkValues(v, overrides, group[0].Name+"="+bound.getValue(group[0]), group[0].Pos)
	}
	d.diagnostics.BeginProbe()
	if mayContinue := d.lintValues(v.values.Merge(overrides), group[0].Pos); !mayContinue || !d.diagnostics.HasProbeResult() {
		return mayContinue
	}
	middle := len(group) / 2
	return d.checkBound(v, group[:middle], bound) && d.checkBound(v, group[middle:], bound)
}

// checkValues lints v with overrides, which description identifies, and reports whether further checks may run.
func (d *document) checkValues(v variant, overrides eval.Values, description string, pos diag.Pos) bool {
	d.diagnostics.BeginRangeCheck(strings.TrimSpace(v.formatDiagnosticPrefix() + " with " + description))
	return d.lintValues(v.values.Merge(overrides), pos)
}

// lintValues lints the layout with values, and reports whether further checks may run.
func (d *document) lintValues(values eval.Values, pos diag.Pos) bool {
	if !d.requireCheckBudget(pos) {
		return false
	}
	renderer := d.newRenderer(values)
	for pos, step := range d.Evaluate(values) {
		renderer.applyStep(pos, step)
	}
	return !d.IsStopped()
}

// requireCheckBudget reports whether another evaluation is within maxRepeatedBytes. If not, it adds a diagnostic at pos.
func (d *document) requireCheckBudget(pos diag.Pos) bool {
	d.TransferExpandedBytes() // a limit may stop the range checks, but must not fail the layout
	if d.EvaluatedBytes > maxRepeatedBytes {
		d.diagnostics.Begin("")
		d.diagnostics.Add(pos.Reportf(diag.SeverityInfo, "this and the remaining range checks were skipped: "+
			"they would re-evaluate more than the limit of 32 MiB of statements"))
	}
	return d.EvaluatedBytes <= maxRepeatedBytes
}
