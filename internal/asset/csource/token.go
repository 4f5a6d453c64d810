package csource

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"oledsnake/internal/ctext"
	"oledsnake/internal/script"
)

type kind uint8

const (
	endOfFile        kind = iota
	identifierToken       // an identifier or a keyword
	numberToken           // a token that starts with a digit, or an Arduino constant such as B00111100
	stringToken           // a string or character literal
	bytesToken            // Python's b"..."
	punctuationToken      // any other single character
	comment
	directive // a preprocessor line other than #define
	define    // the #define keyword
)

type token struct {
	kind kind
	text string
	line int // line of the first character
}

func (t token) isOneOf(symbols string) bool {
	return t.kind == punctuationToken && strings.Contains(symbols, t.text)
}

const (
	openingBrackets = "{[("
	closingBrackets = "}])"
)

// scanner splits C or Python into tokens. A copy of a scanner serves as lookahead.
type scanner struct {
	rest string
	line int
}

// next returns the next token, which may be a comment.
func (s *scanner) next() token {
	s.skipSpace()
	if s.rest == "" {
		return token{kind: endOfFile, line: s.line}
	}
	k, length := classifyToken(s.rest)
	t := token{kind: k, text: s.rest[:length], line: s.line}
	s.rest = s.rest[length:]
	if k != numberToken && k != punctuationToken {
		s.line += strings.Count(t.text, "\n")
	}
	return t
}

// peek returns the next token that is not a comment or a directive, without consuming it.
func (s scanner) peek() token {
	for {
		t := s.next()
		if t.kind != comment && t.kind != directive {
			return t
		}
	}
}

func (s *scanner) skipSpace() {
	for s.rest != "" {
		size := 1
		switch c := s.rest[0]; {
		case c == '\n':
			s.line++
		case c <= ' ', c == '\\':
		case c < utf8.RuneSelf:
			return
		default:
			var r rune
			r, size = utf8.DecodeRuneInString(s.rest)
			if !script.IsSpace(r) {
				return
			}
		}
		s.rest = s.rest[size:]
	}
}

// classifyToken returns the kind and length of the first token in text.
func classifyToken(text string) (kind, int) {
	switch c := text[0]; {
	case c == ',':
		return punctuationToken, 1
	case isDigit(c):
		return numberToken, measureIdentifier(text)
	case strings.HasPrefix(text, "/*"):
		return comment, ctext.MeasureThrough(text, len("/*"), "*/")
	case strings.HasPrefix(text, `"""`), strings.HasPrefix(text, "'''"):
		return comment, ctext.MeasureThrough(text, len(`"""`), text[:len(`"""`)])
	case strings.HasPrefix(text, "//"):
		return comment, ctext.MeasureLine(text)
	case c == '#':
		return classifyHash(text)
	case isQuote(c):
		return stringToken, ctext.MeasureQuoted(text)
	case (c == 'b' || c == 'B') && len(text) > 1 && isQuote(text[1]):
		return bytesToken, 1 + ctext.MeasureQuoted(text[1:])
	}
	length := measureIdentifier(text)
	switch {
	case length == 0:
		_, length = utf8.DecodeRuneInString(text)
		return punctuationToken, length
	case text[0] == 'B' && length > 1 && strings.Trim(text[1:length], "01") == "":
		return numberToken, length
	}
	return identifierToken, length
}

// classifyHash distinguishes C preprocessor directives from Python comments.
func classifyHash(text string) (kind, int) {
	rest := strings.TrimLeft(text[1:], " \t")
	name := rest[:measureIdentifier(rest)]
	isSpaced := len(rest) < len(text)-1
	switch strings.ToLower(name) {
	case "define":
		return define, len(text) - len(rest) + len(name)
	case "ifdef", "ifndef", "elif", "else", "endif", "pragma", "undef":
		return directive, ctext.MeasureLine(text)
	case "if", "include":
		if !isSpaced { // "# if it is dark" is a comment
			return directive, ctext.MeasureLine(text)
		}
	}
	return comment, ctext.MeasureLine(text)
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isQuote(c byte) bool { return c == '"' || c == '\'' }

func measureIdentifier(text string) int {
	for i, r := range text {
		if !IsIdentifierRune(r) && (r < utf8.RuneSelf || !script.IsNameRune(r)) {
			return i
		}
	}
	return len(text)
}

// parseInteger returns the value of a numeric literal, if it is an integer.
func (t token) parseInteger() (int, bool) {
	digits := t.text
	if digits[0] == 'B' {
		digits = "0" + digits
	}
	n, err := strconv.ParseUint(strings.TrimRight(digits, "uUlL"), 0, 31)
	return int(n), err == nil
}

func (t token) isDecimal() bool { return t.text == "0" || t.text[0] >= '1' && t.text[0] <= '9' }

func (t token) isBinary() bool {
	return t.kind == numberToken && (t.text[0] == 'B' || len(t.text) > 1 && (t.text[1] == 'b' || t.text[1] == 'B'))
}

// normalizeComment converts text to lower case and collapses whitespace.
func normalizeComment(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), script.IsSpace), " ")
}
