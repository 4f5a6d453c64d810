package csource

import (
	"slices"
	"strings"
	"unicode/utf8"

	"oledsnake/internal/diag"
	"oledsnake/internal/script"
)

// maxTokenCount limits the tokens and comments outside lists, each of which takes tens of bytes of memory.
const maxTokenCount = 2_000_000

// parser makes one pass over a file. It parses lists as they occur, and stores all other tokens in code.
type parser struct {
	scanner
	*Listing
	file   string
	isUTF8 bool

	// code holds the tokens read so far, with each list replaced by its name.
	code []token
	// comments holds the comments since the previous array.
	comments []positionedComment
	// commentCount includes the comments that have been drained.
	commentCount int
	// scopes has one entry per open brace: the name of its namespace or class, or "".
	scopes []string
	// lastIncludeLine is the line of the most recent #include.
	lastIncludeLine int
	variables       map[string]bool
	macros          map[string]macro
	branch          *branch // encloses the current token
	// remainingSkipLength keeps the time linear, since a branch can be skipped once for each enclosing group or list.
	remainingSkipLength int
}

type positionedComment struct {
	text string
	// tokenIndex is the number of code tokens before the comment, and endLine is its last line.
	tokenIndex, endLine int
}

// Parse parses source. An error in an array is stored in that array's Err or RangeErr.
func Parse(file string, source []byte) *Listing {
	lines := script.DecodeText(source)
	p := parser{
		scanner: scanner{rest: removeDisabledBranches(lines), line: 1},
		Listing: &Listing{
			arrays: map[string]*Array{}, descriptors: map[*Array]*Table{}, constants: map[string]int{}, calls: map[string][]Call{},
		},
		file:      file,
		isUTF8:    utf8.ValidString(lines),
		variables: map[string]bool{},
		macros:    map[string]macro{},
		branch:    &branch{},

		remainingSkipLength: maxSkipPassCount * len(lines),
	}
	if err := p.parseFile(); err != nil {
		return &Listing{Err: err}
	}
	p.findCalls()
	return p.Listing
}

func (p *parser) parseFile() error {
	for t := p.next(); t.kind != endOfFile; t = p.next() {
		switch {
		case len(p.code)+p.commentCount >= maxTokenCount:
			return p.newTokenCountError(t.line)
		case t.kind == comment:
			p.commentCount++
			p.comments = append(p.comments, positionedComment{text: normalizeComment(t.text), tokenIndex: len(p.code), endLine: p.line})
		case t.kind == directive:
			p.trackDirective(parseDirective(t.text))
			if line := normalizeComment(t.text); strings.Contains(line, "include") {
				p.includes = append(p.includes, line)
				p.lastIncludeLine = t.line
			}
		case t.kind == define:
			p.readDefine(t.line)
		case p.opensConstant(t):
			p.recordConstant(p.lookBehind(1), p.peekExpression(t.line))
			p.appendToken(t)
		case p.opensList(t):
			p.readList(t)
		case t.text == "return" && p.lookBehind(5).text == "def" && p.lookBehind(3).isOneOf("("):
			p.recordConstant(p.lookBehind(4), p.peekExpression(t.line))
			p.appendToken(t)
		case t.isOneOf("="):
			p.recordAssignment(t)
			p.appendToken(t)
		default:
			p.appendToken(t)
		}
	}
	return nil
}

// newTokenCountError returns the error for exceeding maxTokenCount at line.
func (p *parser) newTokenCountError(line int) error {
	if count := len(p.Arrays); count > 0 && p.Arrays[count-1].Err != nil {
		return p.Arrays[count-1].Err // the elements after it were counted as code
	}
	return diag.Pos{File: p.file, Line: line}.Errorf("the code outside the arrays exceeds the limit of 2,000,000 tokens")
}

// appendToken appends t to p.code, and updates p.scopes at braces.
func (p *parser) appendToken(t token) {
	switch {
	case t.isOneOf("{"):
		name := ""
		if slices.Contains([]string{"namespace", "struct", "class"}, p.lookBehind(2).text) {
			name = p.lookBehind(1).text
		}
		p.scopes = append(p.scopes, name)
	case t.isOneOf("}") && len(p.scopes) > 0:
		p.scopes = p.scopes[:len(p.scopes)-1]
	}
	p.code = append(p.code, t)
}

// opensConstant reports whether t is the brace of C++'s "int width{16}".
func (p *parser) opensConstant(t token) bool {
	if !t.isOneOf("{") || p.lookBehind(1).kind != identifierToken || p.lookBehind(2).kind != identifierToken {
		return false
	}
	lookahead := p.scanner
	return lookahead.next().kind == numberToken && lookahead.next().isOneOf("}")
}

// lookBehind returns the nth token before the current one, or the zero token.
func (p *parser) lookBehind(n int) token {
	if n > len(p.code) {
		return token{}
	}
	return p.code[len(p.code)-n]
}

// opensList reports whether a list of numbers or of arrays starts with t.
func (p *parser) opensList(t token) bool {
	previous := p.lookBehind(1)
	switch {
	case t.kind == bytesToken:
		return true
	case t.kind == stringToken:
		return previous.isOneOf("=") && isBinaryString(t)
	case t.kind == numberToken: // some converters output only the numbers
		return len(p.code) == 0 && len(p.Arrays) == 0
	case !t.isOneOf(openingBrackets):
		return false
	case t.isOneOf("("):
		return previous.isOneOf("=") || previous.text == "bytes" || previous.text == "bytearray"
	case t.isOneOf("["):
		return previous.isOneOf("=") || previous.isOneOf("(") && p.lookBehind(2).text == "array"
	}
	// C++ allows a brace without "=", and some converters output braces without a declaration.
	followsBrackets := previous.isOneOf("]") || p.lookBehind(2).isOneOf("]>") && previous.kind == identifierToken
	return previous.isOneOf("=") || followsBrackets || len(p.Arrays) == 0 && p.peek().kind == numberToken
}

// readDefine reads the rest of a #define line.
func (p *parser) readDefine(line int) {
	if p.peek().kind != identifierToken {
		return
	}
	name := p.next()
	p.macros[name.text] = macro{isDefined: true, branch: p.branch}
	if p.peek().isOneOf("{") { // a list, possibly with line continuations
		p.code = append(p.code, name, token{kind: punctuationToken, text: "=", line: line})
		return
	}
	p.recordConstant(name, p.peekExpression(line))
	for p.peek().line == line && p.peek().kind != endOfFile {
		p.next()
	}
}

// recordAssignment records a constant if a constant expression follows equals.
func (p *parser) recordAssignment(equals token) {
	name := p.lookBehind(1)
	if p.lookBehind(2).isOneOf(":") { // Python's "width: int = 8"
		name = p.lookBehind(3)
	}
	if name.kind == identifierToken {
		p.recordConstant(name, p.peekExpression(equals.line))
	}
}

func (p *parser) recordConstant(name token, expression []token) {
	if value, ok := p.evaluateConstant(expression); ok {
		p.constants[name.text] = value
		p.Constants = append(p.Constants, Constant{Name: name.text, Value: value, Line: name.line})
	}
}

// peekExpression returns the tokens up to the end of the line or declarator, at most maxExpressionLength+1.
func (p *parser) peekExpression(line int) []token {
	var tokens []token
	lookahead := p.scanner
	for len(tokens) <= maxExpressionLength {
		t := lookahead.next()
		if t.line != line || t.isOneOf(",;}") || t.kind == endOfFile || t.kind == comment {
			break
		}
		tokens = append(tokens, t)
	}
	return tokens
}

// drainComments returns and clears the comments since the previous array, nearest first. A comment is attached
// if it is close to line, and no code or #include separates it from the statement at p.code[start].
func (p *parser) drainComments(start, line int) (attached, detached []string) {
	const maxLineDistance = 8
	for _, c := range slices.Backward(p.comments) {
		if c.tokenIndex >= start && c.endLine > p.lastIncludeLine && c.endLine >= line-maxLineDistance {
			attached = append(attached, c.text)
		} else {
			detached = append(detached, c.text)
		}
	}
	p.comments = nil
	return attached, detached
}
