package expr

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"oledsnake/internal/diag"
	"oledsnake/internal/script"
)

// expression is a parsed arithmetic expression. Its instructions are in postfix order, so evaluation needs no
// recursion.
type expression struct {
	source       string
	instructions []instruction
}

type instructionKind uint8

const (
	pushConstant instructionKind = iota
	pushString
	pushVariable
	applyUnary
	applyBinary
	applyNot
	applyCount
	applyIndex
	applyConditional
)

// operandCounts has the number of stack entries that each kind of instruction pops.
var operandCounts = [...]int{applyUnary: 1, applyBinary: 2, applyNot: 1, applyCount: 1, applyIndex: 2, applyConditional: 3}

type instruction struct {
	kind     instructionKind
	op       Op
	constant Number
	text     string // the variable name or the string
}

// IsName reports whether word is a valid variable name.
func IsName(word string) bool {
	return word != "" && (word[0] < '0' || word[0] > '9') && strings.TrimFunc(word, script.IsNameRune) == ""
}

// operand is a stack entry. An intermediate number is not formatted as a Value until that is necessary.
type operand struct {
	value    Value
	number   Number
	isNumber bool
}

func newNumberOperand(n Number) operand { return operand{number: n, isNumber: true} }

func (o *operand) toNumber() (Number, error) {
	if o.isNumber {
		return o.number, nil
	}
	return o.value.Number()
}

func (o *operand) toValue() Value {
	if o.isNumber {
		return o.number.AsValue()
	}
	return o.value
}

// evaluate returns the value of e in scope. A variable, a list item or a branch of ?: keeps its original text.
func (e *expression) evaluate(scope Scope) (Value, error) {
	stack := make([]operand, 0, 4)
	for i := range e.instructions {
		in := &e.instructions[i]
		if in.kind == pushVariable {
			value, err := scope(in.text)
			if err != nil {
				return Value{}, err
			}
			stack = append(stack, operand{value: value})
			continue
		}
		first := len(stack) - operandCounts[in.kind]
		result, err := in.execute(stack[first:])
		if err != nil {
			return Value{}, e.wrapError(err)
		}
		stack = append(stack[:first], result)
	}
	return stack[0].toValue(), nil
}

func (in *instruction) execute(args []operand) (operand, error) {
	switch in.kind {
	case pushConstant:
		return newNumberOperand(in.constant), nil
	case pushString:
		return operand{value: Value{Text: in.text}}, nil
	case applyCount:
		count, err := countItems(args[0].toValue())
		return operand{value: count}, err
	case applyIndex:
		index, err := args[1].toNumber()
		if err != nil {
			return operand{}, err
		}
		item, err := indexList(args[0].toValue(), index)
		return operand{value: item}, err
	}
	n, err := args[0].toNumber()
	switch {
	case err != nil:
		return operand{}, err
	case in.kind == applyConditional:
		return operand{value: SelectValue(n.ToCondition(), args[1].toValue(), args[2].toValue())}, nil
	case in.kind == applyNot:
		return newNumberOperand(n.Not()), nil
	case in.kind == applyUnary:
		return newNumberOperand(applyUnaryOp(in.op, n)), nil
	}
	m, err := args[1].toNumber()
	if err != nil {
		return operand{}, err
	}
	result := Apply(in.op, n, m)
	if (in.op == Multiply || in.op == Divide) && !result.IsDynamic() && math.Abs(result.Value) >= constantLimit {
		return operand{}, errors.New("the result exceeds the limit of 15 digits")
	}
	return newNumberOperand(result), nil
}

func (e *expression) wrapError(err error) error {
	return fmt.Errorf("in %s: %w", diag.Quote("{"+e.source+"}"), err)
}
