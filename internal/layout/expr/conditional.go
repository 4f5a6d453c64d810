package expr

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// SelectValue returns ifTrue if the integer condition is not 0, and otherwise ifFalse.
func SelectValue(condition Number, ifTrue, ifFalse Value) Value {
	selected := ifFalse
	if condition.Value != 0 {
		selected = ifTrue
	}
	trueNumber, trueError := ifTrue.Number()
	falseNumber, falseError := ifFalse.Number()
	switch {
	case !condition.IsDynamic():
		selected.isDecimal = trueNumber.Type == Decimal || falseNumber.Type == Decimal // as in C
		return selected
	case ifTrue == ifFalse:
		return selected
	}
	number := SelectIf(condition, trueNumber, falseNumber)
	if ifTrue.isPlainInteger() && ifFalse.isPlainInteger() && (ifTrue.IsDynamic() || ifFalse.IsDynamic()) {
		return number.AsValue()
	}
	return Value{
		Text: selected.Text,
		list: cmp.Or(ifTrue.list, ifFalse.list),
		Dynamic: &Dynamic{
			Type:        Conditional,
			Selector:    condition,
			Branches:    []Value{ifTrue, ifFalse},
			Number:      number,
			numberError: cmp.Or(trueError, falseError),
			size:        ifTrue.Size() + ifFalse.Size() + 2*pieceSize,
		},
	}
}

// isPlainInteger reports whether v is an int32 in the default format, for all input values.
func (v Value) isPlainInteger() bool {
	if v.IsDynamic() {
		return v.HasType(Integer) && v.Dynamic.ScaleDigits == 0
	}
	n, err := v.Number()
	return err == nil && n.Type == Integer && v.Text == Int(int(WrapInt32(n.Value))).AsValue().Text
}

// isSelection reports whether an input selects v from a fixed set of alternatives.
func (v Value) isSelection() bool { return v.HasType(ListItem) || v.HasType(Conditional) }

// HasSelection reports whether v is a selection, or a concatenation that contains one.
func (v Value) HasSelection() bool {
	return v.isSelection() || v.HasType(Concatenation) && slices.ContainsFunc(v.Dynamic.Pieces, Piece.HasSelection)
}

// Alternatives yields v with each alternative of its first selection, and the condition for that alternative.
func (v Value) Alternatives() iter.Seq2[Number, Value] {
	return func(yield func(Number, Value) bool) {
		switch d := v.Dynamic; d.Type {
		case Conditional:
			_ = yield(d.Selector, d.Branches[0]) && yield(d.Selector.Not(), d.Branches[1])
		case ListItem:
			for i, item := range d.ItemList.Items {
				if !yield(Apply(Equal, d.Selector, Int(i)), Value{Text: item}) {
					return
				}
			}
		default:
			i := slices.IndexFunc(d.Pieces, Piece.HasSelection)
			for condition, alternative := range d.Pieces[i].Alternatives() {
				if !yield(condition, Join(slices.Concat(d.Pieces[:i], d.Pieces[i].Substitute(alternative), d.Pieces[i+1:]))) {
					return
				}
			}
		}
	}
}

// Substitute returns the pieces for alternative in the format of p.
func (p Piece) Substitute(alternative Value) []Piece {
	if p.Format == nil {
		return alternative.Pieces()
	}
	piece, _ := p.Format.apply(alternative) // the format was validated for every alternative
	return []Piece{piece}
}

// HasSelectedLineBreak reports whether the number of lines in v depends on a selection.
func (v Value) HasSelectedLineBreak() bool {
	switch {
	case v.HasType(ListItem):
		return v.Dynamic.ItemList.hasLineBreak
	case v.HasType(Conditional):
		return slices.ContainsFunc(v.Dynamic.Branches, func(branch Value) bool {
			return branch.HasSelectedLineBreak() || slices.ContainsFunc(branch.Pieces(), Piece.hasConstantLineBreak)
		})
	case v.HasType(Concatenation):
		return slices.ContainsFunc(v.Dynamic.Pieces, Piece.HasSelectedLineBreak)
	}
	return false
}

func (p Piece) hasConstantLineBreak() bool { return !p.IsDynamic() && strings.Contains(p.Text, "\n") }

// Lookup is one use of a list with a dynamic index.
type Lookup struct {
	List *ItemList
	// Condition is not 0 if the item at Index is used.
	Index, Condition Number
}

// AppendLookups appends the lookups in v, which is used if condition is not 0, to lookups.
func (v Value) AppendLookups(lookups []Lookup, condition Number) []Lookup {
	switch {
	case v.HasType(ListItem):
		return append(lookups, Lookup{List: v.Dynamic.ItemList, Index: v.Dynamic.Selector, Condition: condition})
	case v.HasType(Conditional):
		for selected, branch := range v.Alternatives() {
			lookups = branch.AppendLookups(lookups, condition.And(selected))
		}
	case v.HasType(Concatenation):
		for _, piece := range v.Dynamic.Pieces {
			lookups = piece.AppendLookups(lookups, condition)
		}
	}
	return lookups
}
