// Package expr implements the values, arithmetic and formats of the expressions that a layout writes in braces.
//
// A value is constant or dynamic. A dynamic value depends on an input, and stores both its current value, for the
// preview, and its formula, for compiled code. Whether a value is dynamic is independent of the input values.
package expr

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"oledsnake/internal/diag"
)

// Type is the type of a dynamic value.
type Type uint8

// The types.
const (
	Integer Type = iota
	Decimal
	String
	List
	// Concatenation is a string that consists of pieces. No input has this type or the following ones.
	Concatenation
	// ListItem is the item of an ItemList at a dynamic index.
	ListItem
	// Conditional is one of two values, selected by a dynamic condition.
	Conditional
)

// Value is the result of evaluating a word or a variable.
type Value struct {
	// Text is the formatted value.
	Text string
	// Dynamic is nil for a constant.
	Dynamic *Dynamic
	// isDecimal marks a constant computed from decimals, even if Text has no decimal point.
	isDecimal bool
	// list is set for the value of a list statement, and for a Conditional with such a branch.
	list *ItemList
}

// Dynamic describes how a value is computed from the inputs.
type Dynamic struct {
	Type   Type
	Number Number  // of an Integer, a Decimal or a numeric selection
	Input  string  // the input name of a String or a List
	List   []int   // of a List
	Pieces []Piece // of a Concatenation
	// ScaleDigits is the decimals= of an Integer input: the number of its digits that follow a decimal point.
	ScaleDigits int

	Selector Number    // the index of a ListItem, or the condition of a Conditional
	ItemList *ItemList // of a ListItem
	Branches []Value   // of a Conditional: the values for true and for false

	numberError error // set for a selection with a non-numeric alternative
	size        int   // of a Conditional; see Value.Size
}

// Piece is one operand of a string concatenation.
type Piece struct {
	// Value.Text is already formatted with Format.
	Value
	// Format is nil if the field has no explicit format.
	Format *Format
}

// IsDynamic reports whether v depends on an input.
func (v Value) IsDynamic() bool { return v.Dynamic != nil }

// HasType reports whether v is dynamic and has type t.
func (v Value) HasType(t Type) bool { return v.IsDynamic() && v.Dynamic.Type == t }

// Pieces returns the operands of a Concatenation, or v as a single piece.
func (v Value) Pieces() []Piece {
	if v.HasType(Concatenation) {
		return v.Dynamic.Pieces
	}
	return []Piece{{Value: v}}
}

// Number returns the value as a number.
func (v Value) Number() (Number, error) {
	switch {
	case v.list != nil:
		return Number{}, v.RequireScalar()
	case v.isSelection():
		return v.Dynamic.Number, v.Dynamic.numberError
	case !v.IsDynamic():
		n, err := parseConstant(v.Text)
		if v.isDecimal {
			n.Type = Decimal
		}
		return n, err
	case v.HasType(Integer), v.HasType(Decimal):
		return v.Dynamic.Number, nil
	case v.HasType(String):
		return Number{}, fmt.Errorf("input %s is a string, not a number", v.Dynamic.Input)
	case v.HasType(List):
		return Number{}, fmt.Errorf("input %s is a list, not a number; for a decimal, write a point, as in 23.5",
			v.Dynamic.Input)
	}
	return Number{}, fmt.Errorf("%s is a string computed from an input, not a number; "+
		"write all the arithmetic in one pair of braces, with no format", diag.Quote(v.Text))
}

// constantLimit is the exclusive bound on a constant's magnitude, so that a float64 represents every digit.
const constantLimit = 1e15

func parseConstant(word string) (Number, error) {
	value, err := strconv.ParseFloat(word, 64)
	if err != nil {
		var integer int64
		integer, err = strconv.ParseInt(word, 0, 64) // such as 0x1f
		value = float64(integer)
	}
	switch {
	case strings.Contains(word, ","):
		return Number{}, fmt.Errorf("%s has a decimal comma; write a point, as in 23.5", diag.Quote(word))
	case err != nil || math.IsNaN(value) || math.Abs(value) >= constantLimit:
		return Number{}, fmt.Errorf("%s is not a number of up to 15 digits", diag.Quote(word))
	case strings.Contains(word, ".") || value != math.Trunc(value):
		return Number{Value: value, Type: Decimal, Decimals: countDecimals(word)}, nil
	}
	return Number{Value: value}, nil
}

// countDecimals returns the number of digits after the decimal point in word.
func countDecimals(word string) uint8 {
	_, fraction, _ := strings.Cut(word, ".")
	digits := len(fraction) - len(strings.TrimLeft(fraction, "0123456789"))
	return uint8(min(digits, maxPrecision))
}

// AsValue returns n as a Value in its default format.
func (n Number) AsValue() Value {
	if !n.IsDynamic() {
		return Value{Text: strconv.FormatFloat(roundDecimal(n.Value), 'f', -1, 64), isDecimal: n.Type == Decimal}
	}
	dynamic := &Dynamic{Type: n.Type, Number: n}
	format := dynamic.DefaultFormat()
	return Value{Text: format.formatNumber(n, 0), Dynamic: dynamic}
}

// roundDecimal rounds value to 9 decimal places, which removes binary rounding error (0.1+0.2) and negative zero.
func roundDecimal(value float64) float64 {
	rounded := math.Round(value*1e9) / 1e9
	if rounded == 0 {
		return 0
	}
	return rounded
}
