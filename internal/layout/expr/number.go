package expr

import (
	"math"

	"oledsnake/internal/layout/typeset"
)

// Number is an integer or a decimal. A dynamic integer is an int32, and a dynamic decimal is a float32.
type Number struct {
	Value float64
	// Formula is nil for a constant.
	Formula *Formula
	Type    Type
	// Decimals is the number of fractional digits in the default format of a dynamic Decimal.
	Decimals uint8
}

// Formula is the expression tree node that computes a dynamic number.
type Formula struct {
	Op   Op
	Args []Number

	Input    string       // for the operations on an input
	ItemList *ItemList    // for ReadItem
	Face     typeset.Face // for TextWidth
	Pieces   []Piece      // for TextWidth
}

// Op is an operation on numbers.
type Op uint8

// The operations of the expression syntax.
const (
	Add Op = iota
	Subtract
	Multiply
	Divide
	Remainder
	Min
	Max
	Negate
	Absolute
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
	Equal
	NotEqual
	And
	Or
)

// The operations that the evaluator generates for drawings.
const (
	// ReadInput is the value of an input.
	ReadInput Op = iota + Or + 1
	// Truncate rounds a decimal towards zero.
	Truncate
	// Clamp limits Args[0] to the range Args[1] to Args[2].
	Clamp
	// Select is Args[1] if Args[0] is not 0, and otherwise Args[2].
	Select
	// Sine is the length Args[0] times the sine of Args[1] degrees.
	Sine
	// Percentage is Args[1] percent of the length Args[0].
	Percentage
	// TextWidth is the horizontal advance of Pieces in Face.
	TextWidth
	// ListMin and ListMax are the minimum and maximum item of a list input.
	ListMin
	ListMax
	// ListCount is the number of items in a list input.
	ListCount
	// ReadInputItem is the item of a list input at the clamped index Args[0], or 0 if the list is empty.
	ReadInputItem
	// ReadItem is the item of ItemList at index Args[0].
	ReadItem
	// Opaque is a dynamic number that compiled code cannot compute.
	Opaque
)

// IsComparison reports whether the operation compares two numbers.
func (op Op) IsComparison() bool {
	switch op {
	case Less, LessOrEqual, Greater, GreaterOrEqual, Equal, NotEqual:
		return true
	}
	return false
}

// Int returns n as a constant integer.
func Int(n int) Number { return Number{Value: float64(n)} }

// Int returns the current value, truncated towards zero.
func (n Number) Int() int { return int(n.Value) }

// IsDynamic reports whether n depends on an input.
func (n Number) IsDynamic() bool { return n.Formula != nil }

// Add returns n + m.
func (n Number) Add(m Number) Number { return Apply(Add, n, m) }

// Sub returns n - m.
func (n Number) Sub(m Number) Number { return Apply(Subtract, n, m) }

// Not returns 1 if n is 0, and otherwise 0.
func (n Number) Not() Number { return Apply(Equal, n, Int(0)) }

// And returns an integer that is 0 if and only if the condition n or m is 0.
func (n Number) And(m Number) Number {
	if !m.IsDynamic() {
		n, m = m, n
	}
	switch {
	case n.IsDynamic():
		return Apply(And, n, m)
	case n.Value == 0:
		return n
	}
	return m
}

// convertToDynamicType returns n with the precision of a dynamic decimal or integer.
func (n Number) convertToDynamicType(isDecimal bool) Number {
	if isDecimal {
		n.Type = Decimal
		return n.roundToFloat32()
	}
	n.Value = float64(WrapInt32(n.Value))
	return n
}

// WrapInt32 returns the low 32 bits of the integer value.
func WrapInt32(value float64) int32 { return int32(int64(math.Mod(value, 1<<32))) }

// newDynamicInt returns a dynamic integer with the current value and the formula op(args).
func newDynamicInt(value float64, op Op, args ...Number) Number {
	return Number{Value: value, Formula: &Formula{Op: op, Args: args}}
}

// Apply returns op(a, b) for a binary operation of the expression syntax.
func Apply(op Op, a, b Number) Number {
	switch {
	case op == And || op == Or:
		return applyPredicate(op, a.ToCondition(), b.ToCondition())
	case op.IsComparison():
		return applyPredicate(op, a, b)
	case !a.IsDynamic() && !b.IsDynamic():
		return applyFloat64(op, a, b)
	case a.Type == Integer && b.Type == Integer:
		return newDynamicInt(float64(applyInt32(op, WrapInt32(a.Value), WrapInt32(b.Value))), op, a, b)
	}
	result := applyFloat64(op, a.roundToFloat32(), b.roundToFloat32()).roundToFloat32()
	result.Formula = &Formula{Op: op, Args: []Number{a, b}}
	return result
}

// roundToFloat32 returns n rounded to float32 precision.
func (n Number) roundToFloat32() Number {
	n.Value = float64(float32(n.Value))
	return n
}

// applyFloat64 computes op(a, b) in float64 precision.
func applyFloat64(op Op, a, b Number) Number {
	var result Number
	if a.Type == Decimal || b.Type == Decimal {
		result.Type = Decimal
		result.Decimals = max(a.Decimals, b.Decimals)
	}
	x, y := a.Value, b.Value
	switch {
	case op == Add:
		result.Value = x + y
	case op == Subtract:
		result.Value = x - y
	case op == Multiply:
		result.Value = float64(x * y) // the conversion prevents a fused multiply-add
		result.Decimals = min(a.Decimals+b.Decimals, maxPrecision)
	case op == Min:
		result.Value = min(x, y)
	case op == Max:
		result.Value = max(x, y)
	case y == 0: // division by zero gives 0
	case op == Remainder:
		result.Value = math.Mod(x, y)
	case result.Type == Integer:
		result.Value = (x - math.Mod(x, y)) / y
	default:
		result.Value = x / y
	}
	return result
}

func applyInt32(op Op, x, y int32) int32 {
	switch {
	case op == Add:
		return x + y
	case op == Subtract:
		return x - y
	case op == Multiply:
		return x * y
	case op == Min:
		return min(x, y)
	case op == Max:
		return max(x, y)
	case y == 0:
		return 0
	case op == Remainder:
		return x % y
	}
	return x / y
}

// applyUnaryOp returns op(n), where op is Add, Negate or Absolute.
func applyUnaryOp(op Op, n Number) Number {
	result := n
	switch op {
	case Add:
		return n
	case Negate:
		result.Value = -n.Value
	default:
		result.Value = math.Abs(n.Value)
	}
	if !n.IsDynamic() {
		return result
	}
	if n.Type == Integer {
		result.Value = float64(WrapInt32(result.Value))
	}
	result.Formula = &Formula{Op: op, Args: []Number{n}}
	return result
}

// ToCondition returns an integer that is 0 if and only if n is 0.
func (n Number) ToCondition() Number {
	if n.IsDynamic() && n.Type == Integer {
		return n
	}
	return applyPredicate(NotEqual, n, Int(0))
}

// applyPredicate returns 1 if op(a, b) is true, and otherwise 0. op is a comparison, And or Or.
func applyPredicate(op Op, a, b Number) Number {
	var value float64
	if evaluatePredicate(op, a.roundForComparison(b), b.roundForComparison(a)) {
		value = 1
	}
	if a.IsDynamic() || b.IsDynamic() {
		return newDynamicInt(value, op, a, b)
	}
	return Number{Value: value}
}

// roundForComparison returns n at the precision of other, so that a float32 input of 23.1 equals the constant 23.1.
func (n Number) roundForComparison(other Number) float64 {
	switch {
	case n.IsDynamic():
		return n.Value
	case other.IsDynamic() && other.Type == Decimal:
		return n.roundToFloat32().Value
	case n.Type == Decimal:
		return roundDecimal(n.Value)
	}
	return n.Value
}

// Operands returns the operands of a comparison, with constants rounded by roundForComparison.
func (f *Formula) Operands() (a, b Number) {
	a, b = f.Args[0], f.Args[1]
	a.Value = f.Args[0].roundForComparison(f.Args[1])
	b.Value = f.Args[1].roundForComparison(f.Args[0])
	return a, b
}

func evaluatePredicate(op Op, x, y float64) bool {
	switch op {
	case Less:
		return x < y
	case LessOrEqual:
		return x <= y
	case Greater:
		return x > y
	case GreaterOrEqual:
		return x >= y
	case Equal:
		return x == y
	case And:
		return x != 0 && y != 0
	case Or:
		return x != 0 || y != 0
	}
	return x != y
}
