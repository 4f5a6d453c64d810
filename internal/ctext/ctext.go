// Package ctext finds the comments and the string and character literals of C and C++ source, and quotes text.
package ctext

import (
	"fmt"
	"strings"
)

// MeasureThrough returns the length of text up to and including the first terminator after offset, or else len(text).
func MeasureThrough(text string, offset int, terminator string) int {
	if i := strings.Index(text[offset:], terminator); i >= 0 {
		return offset + i + len(terminator)
	}
	return len(text)
}

// MeasureLine returns the length of the first line of text, without its newline.
func MeasureLine(text string) int {
	line, _, _ := strings.Cut(text, "\n")
	return len(line)
}

// MeasureQuoted returns the length of the literal at the start of text, with its quotes.
// An unterminated literal ends with its line.
func MeasureQuoted(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '\n':
			return i
		case text[0]:
			return i + 1
		}
	}
	return len(text)
}

// MaskComments returns source with its comments replaced by spaces. Offsets and newlines are preserved.
func MaskComments(source []byte) []byte { return maskSource(string(source), false) }

// MaskLiterals is MaskComments, and also blanks the string and character literals.
func MaskLiterals(source []byte) []byte { return maskSource(string(source), true) }

func maskSource(source string, masksLiterals bool) []byte {
	masked := []byte(source)
	for end := 0; ; {
		offset := strings.IndexAny(source[end:], `/"'`)
		if offset < 0 {
			return masked
		}
		start := end + offset
		end = start + measureToken(source, start)
		if end-start < 2 || source[start] != '/' && !masksLiterals {
			continue
		}
		for i := start; i < end; i++ {
			if masked[i] != '\n' {
				masked[i] = ' '
			}
		}
	}
}

// measureToken returns the length of the comment or literal that begins at start, or 1 if none does.
func measureToken(source string, start int) int {
	const maxDelimiterLength = 16
	rest := source[start:]
	var previous byte
	if start > 0 {
		previous = source[start-1]
	}
	switch {
	case strings.HasPrefix(rest, "/*"):
		return MeasureThrough(rest, len("/*"), "*/")
	case strings.HasPrefix(rest, "//"):
		return MeasureLine(rest)
	case rest[0] == '/', rest[0] == '\'' && '0' <= previous && previous <= '9': // a digit separator
		return 1
	case rest[0] == '"' && previous == 'R':
		if open := strings.IndexByte(rest[:min(len(rest), maxDelimiterLength+2)], '('); open > 0 {
			return MeasureThrough(rest, open, ")"+rest[1:open]+`"`)
		}
	}
	return MeasureQuoted(rest)
}

// Quote returns text as a C string literal. Bytes outside printable ASCII are escaped, so the value is
// independent of the compiler's source encoding.
func Quote(text string) string {
	var quoted strings.Builder
	for _, b := range []byte(text) {
		switch {
		case b == '"' || b == '\\' || b == '?': // two question marks may start a trigraph
			quoted.WriteString(`\` + string(b))
		case b < ' ' || b > '~':
			fmt.Fprintf(&quoted, `\%03o`, b)
		default:
			quoted.WriteByte(b)
		}
	}
	return `"` + quoted.String() + `"`
}
