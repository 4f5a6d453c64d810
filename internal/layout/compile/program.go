package compile

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"oledsnake/internal/layout/expr"
	"oledsnake/internal/oled"
)

// program is the language-neutral representation of a compiled layout.
type program struct {
	path      string
	display   oled.Display
	inputs    []Input
	tables    []*table
	functions []function
}

// name returns the layout's file name without its directory and extension.
func (p *program) name() string {
	base := filepath.Base(p.path)
	return strings.TrimSuffix(base, filepath.Ext(base))
}

func (p *program) pageCount() int { return p.display.Size.Height() / pageRows }

func (p *program) bufferSize() int { return p.pageCount() * p.display.Size.Width() }

// function draws one frame.
type function struct {
	frame string
	// fieldSize is the buffer size for the longest formatted number, or 0 if the frame has no number.
	fieldSize int
	body      []statement
}

type statementKind uint8

const (
	commentStatement    statementKind = iota // text is the comment
	callStatement                            // value is the call
	defineStatement                          // declares the integer named text, initialized to value
	defineListStatement                      // declares the list named text, initialized to value.args
	ifStatement                              // executes body if value is not 0
	stencilStatement                         // draws body to a temporary buffer, then inverts the covered pixels
)

type statement struct {
	kind  statementKind
	text  string
	value term
	body  []statement
}

type termKind uint8

const (
	intTerm      termKind = iota // the literal number
	bitsTerm                     // number has the bits of a float32
	callTerm                     // a call to the run-time routine name, with args
	constantTerm                 // the run-time constant name
	inputTerm                    // the input name
	countTerm                    // the length of the list input name
	tableTerm                    // the table name
	localTerm                    // the local variable name
	canvasTerm                   // the canvas variable
	fieldEndTerm                 // the end of the buffer in which numbers are formatted backwards
)

// term is an expression.
type term struct {
	kind   termKind
	name   string
	number int64
	args   []term
}

var (
	canvas   = term{kind: canvasTerm}
	fieldEnd = term{kind: fieldEndTerm}
)

func newIntTerm(n int) term { return term{kind: intTerm, number: int64(n)} }

func newCall(routine string, args ...term) term {
	return term{kind: callTerm, name: routine, args: args}
}

func newInputTerm(name string) term { return term{kind: inputTerm, name: name} }

// countNodes returns the number of nodes in t.
func (t term) countNodes() int {
	size := 1
	for _, arg := range t.args {
		size += arg.countNodes()
	}
	return size
}

// joinTerms formats terms with formatTerm, separated by commas.
func joinTerms(terms []term, formatTerm func(term) string) string {
	formatted := make([]string, len(terms))
	for i, t := range terms {
		formatted[i] = formatTerm(t)
	}
	return strings.Join(formatted, ", ")
}

func newIntTerms(numbers []int) []term {
	terms := make([]term, len(numbers))
	for i, n := range numbers {
		terms[i] = newIntTerm(n)
	}
	return terms
}

func (in Input) isList() bool { return in.Type == expr.List }

func (in Input) parseDefault() expr.Value {
	value, _ := in.ParseValue(in.Value) // validated during evaluation
	return value
}

// formatDecimalLiteral returns the shortest literal, with a decimal point, that round-trips value as a float32.
func formatDecimalLiteral(value float64) string {
	digits := strconv.FormatFloat(value, 'f', -1, 32)
	if !strings.Contains(digits, ".") {
		digits += ".0"
	}
	return digits
}

const bytesPerLine = 16

// codeBuffer accumulates generated source code.
type codeBuffer struct{ text strings.Builder }

func (buffer *codeBuffer) writeLine(format string, args ...any) {
	fmt.Fprintf(&buffer.text, format+"\n", args...)
}

// drain returns the accumulated code and resets the buffer.
func (buffer *codeBuffer) drain() string {
	defer buffer.text.Reset()
	return buffer.text.String()
}
