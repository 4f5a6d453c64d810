// Package script is the lexer for all line-oriented text formats. It normalizes encodings and line endings, splits
// lines into words, and parses common value types.
package script

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"oledsnake/internal/diag"
)

// MaxLineLength is the limit on a line's length, in bytes.
const MaxLineLength = 1 << 20

// NewUTF8Reader decodes r to UTF-8. A byte-order mark selects the source encoding.
func NewUTF8Reader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// DecodeUTF8 is NewUTF8Reader for data in memory.
func DecodeUTF8(data []byte) []byte {
	text, _ := io.ReadAll(NewUTF8Reader(bytes.NewReader(data))) // invalid input is replaced, so decoding cannot fail
	return text
}

// DecodeText is DecodeUTF8, and also converts each line ending to LF.
func DecodeText(data []byte) string {
	return strings.ReplaceAll(strings.ReplaceAll(string(DecodeUTF8(data)), "\r\n", "\n"), "\r", "\n")
}

// Scanner reads text line by line, in constant memory.
type Scanner struct {
	// Pos is the position of the current line.
	diag.Pos

	log          *diag.Log
	lines        *bufio.Scanner
	line         []byte
	buffered     []byte // input that follows the current line
	skippedBytes int    // the prefix of buffered that Skip has consumed
	afterCR      bool
	isAborted    bool
}

// NewScanner returns a scanner that adds its errors to log.
func NewScanner(file string, r io.Reader, log *diag.Log) *Scanner {
	s := &Scanner{File: file, log: log, lines: bufio.NewScanner(NewUTF8Reader(r))}
	s.lines.Buffer(nil, MaxLineLength+len("\r\n"))
	s.lines.Split(s.splitLine)
	return s
}

// splitLine is a bufio.SplitFunc for LF, CRLF and CR. It returns at a CR without blocking for the next byte.
func (s *Scanner) splitLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	start := s.skippedBytes
	s.skippedBytes = 0
	s.buffered = nil
	if s.afterCR && start < len(data) {
		s.afterCR = false
		if data[start] == '\n' {
			start++
		}
	}
	line = data[start:]
	if i := bytes.IndexByte(line, '\n'); i >= 0 {
		line = line[:i]
	}
	if i := bytes.IndexByte(line, '\r'); i >= 0 {
		line = line[:i]
	}
	end := start + len(line)
	switch {
	case len(line) > MaxLineLength:
		return 0, nil, bufio.ErrTooLong
	case end < len(data):
		s.afterCR = data[end] == '\r'
		s.buffered = data[end+1:]
		return end + 1, line, nil
	case atEOF && len(line) > 0:
		return end, line, nil
	}
	return start, nil, nil
}

// Scan advances to the next non-blank line. It returns false at the end of input or if the scanner is aborted.
func (s *Scanner) Scan() bool {
	for !s.isAborted && s.lines.Scan() {
		s.Line++
		s.line = TrimLeft(s.lines.Bytes())
		if len(s.line) > 0 {
			return true
		}
	}
	if err := s.lines.Err(); err != nil && !s.isAborted {
		s.log.Add(s.diagnoseReadError(err))
		s.isAborted = true
	}
	return false
}

func (s *Scanner) diagnoseReadError(err error) diag.Diagnostic {
	if errors.Is(err, bufio.ErrTooLong) {
		return diag.Pos{File: s.File, Line: s.Line + 1}.Errorf("the line is longer than the limit of 1 MiB")
	}
	return diag.Pos{File: s.File}.Wrap(err)
}

// IsAborted reports whether an error stopped the scanner before the end of input.
func (s *Scanner) IsAborted() bool { return s.isAborted }

// Bytes returns the current line without its indentation. It is valid until the next Scan.
func (s *Scanner) Bytes() []byte { return s.line }

// Peek returns the buffered input after the current line, for callers that have a fast path.
func (s *Scanner) Peek() []byte {
	if s.afterCR {
		return nil
	}
	return s.buffered[s.skippedBytes:]
}

// Skip consumes the first byteCount bytes of Peek's result, which must be lineCount LF-terminated lines.
func (s *Scanner) Skip(byteCount, lineCount int) {
	s.skippedBytes += byteCount
	s.Line += lineCount
}

// Fail reports err at the current line. A fatal error, or reaching the error limit, aborts the scanner.
func (s *Scanner) Fail(err error) {
	s.log.Add(s.Wrap(err))
	s.isAborted = s.isAborted || diag.IsFatal(err) || s.log.IsFull(diag.SeverityError)
}
