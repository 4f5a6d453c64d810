package csource

import "math"

// maxExpressionLength is the maximum number of tokens in a constant expression.
const maxExpressionLength = 24

// evaluateConstant evaluates an expression of integers, named constants, + - * / and parentheses.
func (p *parser) evaluateConstant(tokens []token) (value int, ok bool) {
	if len(tokens) > maxExpressionLength {
		return 0, false
	}
	e := expression{rest: tokens, constants: p.constants}
	sum := e.parseSum()
	return int(sum), !e.failed && len(e.rest) == 0
}

// expression is a recursive-descent evaluator over the remaining tokens.
type expression struct {
	rest      []token
	constants map[string]int
	failed    bool
}

// consumeToken consumes the next token if it is the punctuation character symbol.
func (e *expression) consumeToken(symbol string) bool {
	if len(e.rest) == 0 || !e.rest[0].isOneOf(symbol) {
		return false
	}
	e.rest = e.rest[1:]
	return true
}

func (e *expression) parseSum() int64 {
	value := e.parseProduct()
	for !e.failed {
		switch {
		case e.consumeToken("+"):
			value = e.checkRange(value + e.parseProduct())
		case e.consumeToken("-"):
			value = e.checkRange(value - e.parseProduct())
		default:
			return value
		}
	}
	return 0
}

func (e *expression) parseProduct() int64 {
	value := e.parseOperand()
	for !e.failed {
		switch {
		case e.consumeToken("*"):
			value = e.checkRange(value * e.parseOperand())
		case e.consumeToken("/"):
			divisor := e.parseOperand()
			if divisor == 0 {
				return e.fail()
			}
			value /= divisor
		default:
			return value
		}
	}
	return 0
}

func (e *expression) parseOperand() int64 {
	if e.consumeToken("-") {
		return -e.parseOperand()
	}
	if e.consumeToken("(") {
		value := e.parseSum()
		if !e.consumeToken(")") {
			return e.fail()
		}
		return value
	}
	if len(e.rest) == 0 {
		return e.fail()
	}
	t := e.rest[0]
	e.rest = e.rest[1:]
	if t.text == "const" { // MicroPython's const(16)
		return e.parseOperand()
	}
	value, ok := e.constants[t.text]
	switch {
	case t.kind == numberToken:
		value, ok = t.parseInteger()
	case t.text == "True":
		return 1
	case t.text == "False":
		return 0
	}
	if !ok {
		return e.fail()
	}
	return int64(value)
}

func (e *expression) checkRange(value int64) int64 {
	if value < math.MinInt32 || value > math.MaxInt32 {
		return e.fail()
	}
	return value
}

func (e *expression) fail() int64 {
	e.failed = true
	return 0
}
