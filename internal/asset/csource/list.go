package csource

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"oledsnake/internal/diag"
)

// list is the parser state for one list literal, with or without brackets.
type list struct {
	*Array
	members         []*Array
	closingComments []string // comments after the last number

	depth      int
	isBare     bool // has no declaration, and extends to the last number
	isString   bool // consists of adjacent C string literals
	isList     bool // is a list, as opposed to one parenthesized number
	hasNumber  bool
	needsComma bool
	isNegative bool

	groupDepth, groupStart int // depth and start index of the open inner list
	countSinceBracket      int // count of numbers since the last bracket
	openGroupCount         int // count of conditional groups that started inside the list and have not ended
	rows                   binaryRows
	wideRows               wideRows
}

// readList parses the list that starts with first, and records it as an array or a table.
func (p *parser) readList(first token) {
	declaration, start := p.parseDeclaration(first.line)
	isDeclared := slices.ContainsFunc(p.code[start:], func(t token) bool { return t.isOneOf("=]>") })
	l := list{Array: &Array{Declaration: declaration, IsDecimal: true}}
	l.isString = first.kind == stringToken
	l.isBare = !isDeclared && !l.isString && first.kind != bytesToken && !first.isOneOf("(")
	if l.isBare {
		l.Name = unnamed
	}
	before := p.scanner
	last := p.readItems(&l, first)

	switch {
	case len(l.members) > 0 && l.Err == nil:
		p.addTable(&l)
	case l.hasNumber && l.isList:
		p.addArray(&l, start, last)
	default: // not a list, but it may contain one
		p.scanner = before
		p.appendToken(first)
		return
	}
	p.code = append(p.code, token{kind: identifierToken, text: l.Name, line: last})
}

// readItems parses up to the end of l or the first error, and returns the last line read.
func (p *parser) readItems(l *list, t token) (line int) {
	for ; t.kind != endOfFile; t = p.next() {
		if err := p.readItem(l, t); err != nil {
			l.Err = diag.Pos{File: p.file, Line: t.line}.Wrap(err)
			return t.line
		}
		if l.depth <= 0 && !p.isContinued(l) {
			return t.line
		}
	}
	if l.depth > 0 {
		l.Err = l.Errorf("the array is truncated: a closing bracket is missing")
	}
	return t.line
}

// isContinued reports whether l continues after all its brackets are closed.
func (p *parser) isContinued(l *list) bool {
	next := p.peek()
	if l.isBare {
		return next.kind == numberToken || next.isOneOf("{,;") || next.kind == identifierToken && len(p.Arrays) == 0 && l.groupDepth == 0
	}
	return next.kind == bytesToken || next.isOneOf("+") || l.isString && next.kind == stringToken
}

// ignoredWords are the identifiers that are skipped among an array's elements: type names in casts, and NULL.
var ignoredWords = []string{
	"NULL", "const", "unsigned", "char", "uint8_t", "uint16_t", "byte", "bytes", "bytearray", "GFXglyph",
}

func (p *parser) readItem(l *list, t token) error {
	switch {
	case t.kind == stringToken && t.text[0] == '\'' && len(t.text) == len("'a'") && len(l.Bytes) > 0 && len(l.Keys) == 0:
		return l.addElement(int(t.text[1]), t)
	case t.kind == numberToken && strings.HasPrefix(strings.TrimLeft(p.rest, " "), ":") && !l.isBare,
		t.kind == stringToken && !l.isString:
		return p.addKey(l, t)
	case t.kind == numberToken:
		return l.addNumber(t)
	case t.isOneOf(",:"), t.isOneOf(";") && l.isBare:
		l.needsComma = false
	case t.isOneOf("[") && l.depth == 1 && p.readDesignator(l):
	case t.isOneOf(openingBrackets):
		l.openBracket(t)
	case t.isOneOf(closingBrackets):
		l.closeBracket()
	case t.kind == comment:
		l.addComment(t)
		if r, ok := p.parseLabel(t.text); ok {
			l.Labels = append(l.Labels, r)
		}
	case t.kind == directive:
		return p.readConditional(l, t)
	case t.kind == bytesToken, t.kind == stringToken:
		return l.addString(t, p.peek().isOneOf(",") && l.depth > 0 || len(l.GroupLengths) > 0 && p.peek().isOneOf(closingBrackets))
	case t.isOneOf("-") && !l.needsComma:
		l.isNegative = true
	case t.isOneOf("+") && p.peek().kind == bytesToken, t.isOneOf("*&") && !l.needsComma:
	case t.kind == identifierToken:
		return p.addName(l, t)
	default:
		return newNotByteError(t)
	}
	return nil
}

// addKey records t, a number or a string of at most one character, as the key of the elements that follow.
func (p *parser) addKey(l *list, t token) error {
	var character rune
	var ok bool
	if t.kind == numberToken {
		var n int
		n, ok = t.parseInteger()
		character = parseNumericKey(n)
	} else if text, err := appendUnquoted(nil, t.text); err == nil {
		character, ok = p.decodeCharacter(string(text))
		if len(text) == 0 {
			character, ok = 0, true
		}
	}
	if !ok || len(l.Keys) == 0 && len(l.Bytes) > 0 {
		return newNotByteError(t)
	}
	l.Keys = append(l.Keys, Key{character, len(l.Bytes)})
	return nil
}

// addComment records a comment at the start or end of the list. Comments in between only label elements.
func (l *list) addComment(t token) {
	const maxCommentCount = 32
	isAtOpening := len(l.GroupLengths) == 0 && len(l.Bytes) < 8
	switch {
	case len(l.Comments)+len(l.closingComments) >= maxCommentCount:
	case isAtOpening, l.isBare:
		l.Comments = append(l.Comments, normalizeComment(t.text))
	default:
		l.closingComments = append(l.closingComments, t.text)
	}
}

func newNotByteError(t token) error {
	return fmt.Errorf("%s is not a byte; expected a number from 0x00 to 0xff", diag.Quote(t.text))
}

func (l *list) openBracket(t token) {
	l.depth++
	l.countSinceBracket = 0
	if t.isOneOf("(") && (!l.isList || l.depth == 1) {
		return
	}
	if (l.isList || l.isBare) && l.groupDepth == 0 {
		l.groupDepth = l.depth
	}
	if l.depth == l.groupDepth {
		l.groupStart = len(l.Bytes)
	}
	l.isList = true
}

func (l *list) closeBracket() {
	l.InnermostLength = max(l.InnermostLength, l.countSinceBracket)
	l.countSinceBracket = 0
	if l.depth == l.groupDepth {
		l.endGroup()
	}
	l.depth--
}

func (l *list) endGroup() {
	if length := len(l.Bytes) - l.groupStart; length > 0 {
		l.GroupLengths = append(l.GroupLengths, length)
	}
	l.groupStart = len(l.Bytes)
	l.wideRows.endGroup()
}

func (l *list) addNumber(t token) error {
	l.hasNumber = true
	n, ok := t.parseInteger()
	l.wideRows.add(t)
	if !ok && t.isBinary() && !l.wideRows.isIrregular {
		n, ok = math.MaxInt32, true // a row of 32 or more pixels
	}
	if !ok {
		return newNotByteError(t)
	}
	l.rows.add(t)
	l.IsDecimal = l.IsDecimal && t.isDecimal()
	return l.addElement(n, t)
}

// addName handles an identifier in a list: a cast, another array or a constant.
func (p *parser) addName(l *list, t token) error {
	if slices.Contains(ignoredWords, t.text) {
		return nil
	}
	if member := p.arrays[t.text]; member != nil {
		l.members = append(l.members, member)
		return nil
	}
	if value, ok := p.constants[t.text]; ok {
		return l.addElement(value, t)
	}
	l.hasNumber = l.hasNumber || p.precedesElements(t)
	return newNotByteError(t)
}

// precedesElements reports whether t, the latest token, is a typo in the first of several numbers, or stray text on the line
// before them. Either is an error in an array, and no sign of other code.
func (s scanner) precedesElements(t token) bool {
	const maxWordCount = 16
	if s.peek().isOneOf(",") {
		return s.next().isOneOf(",") && s.next().kind == numberToken && s.next().isOneOf(",") && s.next().kind == numberToken
	}
	for range maxWordCount {
		if s.peek().line != t.line || s.next().isOneOf(",;="+openingBrackets+closingBrackets) {
			break
		}
	}
	next := s.peek()
	return next.line > t.line && next.kind == numberToken && !next.isDecimal()
}

func (l *list) addElement(n int, t token) error {
	if l.needsComma && !l.isBare {
		return fmt.Errorf("a comma is missing before %s", t.text)
	}
	if l.isNegative {
		n = -n
	}
	if n < 0 || n > 0xff {
		l.addOutOfRange(n, t)
	}
	l.isList = l.isList || l.isBare || len(l.Bytes) > 0
	l.Bytes = append(l.Bytes, byte(n))
	l.closingComments = l.closingComments[:0]
	l.countSinceBracket++
	l.needsComma = true
	l.isNegative = false
	return nil
}

func (l *list) addOutOfRange(n int, t token) {
	l.highBits = append(l.highBits, make([]int32, len(l.Bytes)-len(l.highBits))...)
	l.highBits = append(l.highBits, int32(n>>8))
	if isSignedChar := n >= -0x80 && n < 0; !isSignedChar && l.RangeErr == nil {
		l.RangeErr = diag.Pos{File: l.File, Line: t.line}.Wrap(newNotByteError(t))
	}
}

// addString appends a C string or a Python bytes literal. If isItem is set, the literal forms its own group.
func (l *list) addString(t token, isItem bool) (err error) {
	l.isList = true
	l.hasNumber = true
	l.IsDecimal = false
	if l.Bytes, err = appendUnquoted(l.Bytes, t.text); err != nil {
		return err
	}
	if isItem && l.groupDepth == 0 {
		l.endGroup()
	}
	return nil
}

func (p *parser) addTable(l *list) {
	table := &Table{Declaration: l.Declaration, Members: l.members}
	for i := range l.Bytes {
		table.Numbers = append(table.Numbers, l.Number(i))
	}
	p.Tables = append(p.Tables, table)
	if len(table.Numbers) > 0 && p.descriptors[l.members[0]] == nil {
		p.descriptors[l.members[0]] = table
	}
}

// addArray records l and its comments. Its statement starts at p.code[start] and ends on lastLine.
func (p *parser) addArray(l *list, start, lastLine int) {
	before, detached := p.drainComments(start, l.Line)
	l.Comments = slices.Concat(l.Comments, p.consumeTrailingComment(lastLine), before)
	for _, text := range l.closingComments {
		l.Comments = append(l.Comments, normalizeComment(text))
	}
	l.DetachedComments = detached
	l.BinaryRowLength = l.rows.computeLength()
	l.wideRows.replaceElements(l.Array)
	p.Arrays = append(p.Arrays, l.Array)
	for _, name := range []string{l.Name, l.Scope + l.Name} {
		if p.arrays[name] == nil {
			p.arrays[name] = l.Array
		}
	}
}

// consumeTrailingComment consumes a comment on line that follows the array or its semicolon.
func (p *parser) consumeTrailingComment(line int) []string {
	lookahead := p.scanner
	t := lookahead.next()
	if t.isOneOf(";") {
		t = lookahead.next()
	}
	if t.kind != comment || t.line != line {
		return nil
	}
	p.scanner = lookahead
	return []string{normalizeComment(t.text)}
}
