package script

import (
	"bytes"
	"errors"
	"unicode/utf8"
)

var errInvalidRow = errors.New("invalid pixel row: expected only # and . with no spaces; a comment between rows starts with # and a space")

// ParseRow returns the pixels of a line of '#' and '.' characters with an optional trailing comment. It returns "" if
// line is only a comment.
func ParseRow(line []byte) (string, error) {
	if bytes.Count(line, []byte("#"))+bytes.Count(line, []byte(".")) == len(line) { // a fast path: Count is vectorized
		return string(line), nil
	}
	rest := bytes.TrimLeft(line, "#.")
	row := line[:len(line)-len(rest)]
	after := TrimLeft(rest)
	if len(after) == 0 {
		return string(row), nil
	}
	if !bytes.ContainsFunc(after, func(r rune) bool { return r != '#' && r != '.' && !IsSpace(r) }) {
		return "", errInvalidRow // pixels separated by spaces
	}
	hasSeparator := len(after) < len(rest)
	switch {
	case hasSeparator && len(row) > 0 && after[0] == '#':
		return string(row), nil
	case string(row) == "#" && (hasSeparator || isCommentText(rest)):
		return "", nil
	}
	return "", errInvalidRow
}

// isCommentText reports whether text, which directly follows a '#', is a comment (#eyes) and not a row with invalid
// pixel characters (#oooo, #0110).
func isCommentText(text []byte) bool {
	text = bytes.TrimRightFunc(text, IsSpace)
	if first, _ := utf8.DecodeRune(text); !IsNameRune(first) || bytes.ContainsAny(text, "#.") {
		return false
	}
	// Characters that are commonly used for pixels in ASCII art.
	const pixelCharacters = "oO0xX1_-+*@ "
	return len(bytes.Trim(text, pixelCharacters)) > 0 && !isRepeatedRune(text)
}

func isRepeatedRune(text []byte) bool {
	first, size := utf8.DecodeRune(text)
	return len(text) > size && !bytes.ContainsFunc(text, func(r rune) bool { return r != first })
}
