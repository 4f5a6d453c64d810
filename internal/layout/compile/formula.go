package compile

import (
	"errors"
	"math"

	"oledsnake/internal/layout/expr"
)

// maxTermSize is the node count above which a term is assigned to a local variable.
const maxTermSize = 8

var errDecimalArithmetic = errors.New("arithmetic on a decimal input, or on an input and a decimal, would need " +
	"a floating-point library; pass an integer, such as tenths of a degree with decimals=1, and use integer arithmetic")

// routineNames maps each integer operation to its run-time routine.
var routineNames = [...]string{
	expr.Add:            "add",
	expr.Subtract:       "subtract",
	expr.Multiply:       "multiply",
	expr.Divide:         "divide",
	expr.Remainder:      "remainder",
	expr.Min:            "min",
	expr.Max:            "max",
	expr.Negate:         "negate",
	expr.Absolute:       "abs",
	expr.Less:           "less",
	expr.LessOrEqual:    "less_or_equal",
	expr.Greater:        "greater",
	expr.GreaterOrEqual: "greater_or_equal",
	expr.Equal:          "equal",
	expr.NotEqual:       "not_equal",
	expr.And:            "and",
	expr.Or:             "or",
	expr.Clamp:          "clamp",
	expr.Select:         "select",
	expr.Sine:           "multiply_by_sine",
	expr.ListMin:        "list_min",
	expr.ListMax:        "list_max",
}

// compileInt returns the term for the integer n.
func (b *builder) compileInt(n expr.Number) term {
	if !n.IsDynamic() {
		return newIntTerm(int(expr.WrapInt32(n.Value)))
	}
	t, cached := b.terms[n.Formula]
	if cached || b.diagnostics.IsAborted() {
		return t
	}
	b.countCalls(1) // before recursing, so that the limit also bounds the recursion depth
	t = b.compileFormula(n)
	if t.countNodes() > maxTermSize {
		t = b.defineLocal(defineStatement, t)
	}
	b.terms[n.Formula] = t
	return t
}

func (b *builder) compileInts(numbers []expr.Number) []term {
	terms := make([]term, len(numbers))
	for i, n := range numbers {
		terms[i] = b.compileInt(n)
	}
	return terms
}

func (b *builder) compileFormula(n expr.Number) term {
	f := n.Formula
	switch f.Op {
	case expr.ReadInput:
		return newInputTerm(f.Input)
	case expr.ListMin, expr.ListMax:
		return b.defineLocal(defineStatement, newCall(routineNames[f.Op], newListArguments(f.Input)...))
	case expr.ListCount:
		return newCall("max", term{kind: countTerm, name: f.Input}, newIntTerm(0))
	case expr.ReadInputItem:
		return newCall("get_item", append(newListArguments(f.Input), b.compileInt(f.Args[0]))...)
	case expr.ReadItem:
		return b.compileItemNumber(f.ItemList, f.Args[0])
	case expr.Truncate:
		return newCall("truncate", b.compileFloatBits(f.Args[0]))
	case expr.Percentage:
		return newCall("scale_by_percent", b.compileInt(f.Args[0]), b.compileFloatBits(f.Args[1]))
	case expr.TextWidth:
		return b.compileWidth(f.Pieces, f.Face)
	case expr.Opaque: // the error was reported at the statement that produced it
		return term{}
	}
	if f.Op.IsComparison() {
		return b.compileComparison(n)
	}
	return newCall(routineNames[f.Op], b.compileInts(f.Args)...)
}

// compileFloatBits returns the term for the IEEE 754 bits of the decimal n.
func (b *builder) compileFloatBits(n expr.Number) term {
	switch {
	case !n.IsDynamic():
		return term{kind: bitsTerm, number: int64(math.Float32bits(float32(n.Value)))}
	case n.Type == expr.Integer:
		b.reportError(errors.New("comparing a decimal input with an integer input would need a floating-point library; " +
			"declare both as integers, or both as decimals"))
	case n.Formula.Op != expr.ReadInput:
		b.reportError(errDecimalArithmetic)
	}
	return newCall("get_float_bits", newInputTerm(n.Formula.Input))
}

func isDynamicDecimal(n expr.Number) bool { return n.IsDynamic() && n.Type == expr.Decimal }

func (b *builder) compileComparison(n expr.Number) term {
	op := n.Formula.Op
	left, right := n.Formula.Operands()
	if isDynamicDecimal(left) || isDynamicDecimal(right) {
		return compareDecimals(op, b.compileFloatBits(left), b.compileFloatBits(right))
	}
	if !left.IsDynamic() {
		op = swapComparison(op)
		left, right = right, left
	}
	floor := math.Floor(right.Value)
	inRange := floor >= math.MinInt32 && floor <= math.MaxInt32
	switch {
	case inRange && floor == right.Value:
		return newCall(routineNames[op], b.compileInt(left), b.compileInt(right))
	case !inRange, op == expr.Equal, op == expr.NotEqual: // the result is the same for every int32
		return newIntTerm(n.Int())
	case op == expr.Less, op == expr.LessOrEqual:
		return newCall("less_or_equal", b.compileInt(left), newIntTerm(int(floor)))
	}
	return newCall("greater", b.compileInt(left), newIntTerm(int(floor)))
}

// swapComparison returns the operator equivalent to op with swapped operands.
func swapComparison(op expr.Op) expr.Op {
	switch op {
	case expr.Less:
		return expr.Greater
	case expr.Greater:
		return expr.Less
	case expr.LessOrEqual:
		return expr.GreaterOrEqual
	case expr.GreaterOrEqual:
		return expr.LessOrEqual
	}
	return op
}

// compareDecimals uses only <, <=, == and !=, because compare_floats returns 2 for NaN.
func compareDecimals(op expr.Op, left, right term) term {
	if op == expr.Greater || op == expr.GreaterOrEqual {
		op = swapComparison(op)
		left, right = right, left
	}
	return newCall(routineNames[op], newCall("compare_floats", left, right), newIntTerm(0))
}
