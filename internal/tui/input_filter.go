package tui

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"oledsnake/internal/lazyregexp"
)

const (
	esc = 0x1b
	// escapeKey is the Esc key in kitty's encoding, which tcell decodes without a second timeout.
	escapeKey = "\x1b[27u"

	// escapeTimeout is the idle time after which a lone ESC is the Esc key.
	escapeTimeout = 50 * time.Millisecond
	// introducerTimeout is the idle time after which ESC and one more byte, such as Alt+[, are discarded.
	introducerTimeout = 100 * time.Millisecond
	// sequenceTimeout is the idle time after which a longer incomplete sequence, or a paste, is abandoned.
	sequenceTimeout = 500 * time.Millisecond
	// replyTimeout is the maximum wait for a reply, measured from the query or the previous reply.
	replyTimeout = 500 * time.Millisecond
	// maxSequenceLength bounds the buffered part of an incomplete sequence, in bytes.
	maxSequenceLength = 4096
)

// controlString matches an unterminated APC, DCS or OSC string. Its first byte distinguishes a reply from Alt+key.
const controlString = `(?:_G|P[0-9>!$+]|\][0-9])[^\x00-\x1f]*`

var (
	// completeSequence matches, in order: an X10 mouse report, a Linux console function key, an rxvt key,
	// a CSI sequence with and without parameters, an SS3 sequence, and a control string.
	completeSequence = lazyregexp.New(`^\x1b(?:\[M[^\x00-\x1f]{3}|\[\[[A-E]|\[[0-9][0-9;]*\$|` +
		`\[[!-?]+[@-Z^-~]|\[[A-LN-Za-d]|O[0-9]*[@-~]|` + controlString + `(?:\a|\x1b\\))`)
	// sequencePrefix matches the longest prefix of a completeSequence.
	sequencePrefix = lazyregexp.New(`^\x1b(?:\[M[^\x00-\x1f]*|\[\[|\[[!-?]*|O[0-9]*|` + controlString + `(?:\x1b$)?|[_P\]])?`)
	// win32Byte matches a win32-input-mode record with no key code, in which ConPTY wraps one character of a sequence.
	win32Byte = lazyregexp.New(`\x1b\[0?;0?;([0-9]*);([01]?)[0-9;]*_`)
	// kittyKey captures the key code, shifted key, base-layout key and remaining parameters of a kitty key report.
	kittyKey = lazyregexp.New(`^\x1b\[([0-9]+)(?::([0-9]*))?(?::([0-9]*))?((?:;[0-9:]*)*)u$`)
)

// inputFilter splits terminal input into query replies, which tcell would discard, and input for tcell's parser.
//
// tcell receives only complete sequences and valid characters. Alt+key has the same bytes as the start of a sequence,
// and would otherwise leave tcell's parser in a state that consumes the following keys, including Ctrl-C.
type inputFilter struct {
	output  bytes.Buffer // for tcell
	replies []string

	pending      []byte // an incomplete sequence or character
	lastReadTime time.Time
	hasKittyKeys bool
	// pendingBatchCount is the number of query batches whose last reply has not arrived.
	pendingBatchCount int
	// replyDeadline is replyTimeout after the last query or reply. While a batch is pending, it extends the other
	// timeouts, so that a fragmented reply is not interpreted as keys.
	replyDeadline time.Time
}

// expectReplies records that a batch of queries was sent at now.
func (f *inputFilter) expectReplies(now time.Time) {
	f.pendingBatchCount++
	f.replyDeadline = now.Add(replyTimeout)
}

// addInput processes data, which was read at now.
func (f *inputFilter) addInput(data []byte, now time.Time) {
	hadLoneEscape := string(f.pending) == "\x1b"
	f.pending = win32Byte().ReplaceAllFunc(append(f.pending, data...), unwrapWin32Byte)
	if hadLoneEscape && len(f.pending) > 1 {
		next := f.pending[1]
		canStartReply := next == '[' || next == 'P' || next == '_'
		if next == esc || !canStartReply && now.Sub(f.lastReadTime) >= escapeTimeout {
			f.output.WriteString(escapeKey)
			f.pending = f.pending[1:]
		}
	}
	f.lastReadTime = now
	for len(f.pending) > 0 {
		length := f.consumeToken(f.pending)
		if length == 0 {
			return
		}
		f.pending = f.pending[length:]
	}
}

// consumeToken processes the first character or sequence of data, and returns its length, or 0 if it is incomplete.
func (f *inputFilter) consumeToken(data []byte) int {
	if data[0] != esc {
		if !utf8.FullRune(data) {
			return 0
		}
		character, length := utf8.DecodeRune(data)
		f.forwardCharacter(character)
		return length
	}
	if sequence := completeSequence().Find(data); sequence != nil {
		f.routeSequence(string(sequence))
		return len(sequence)
	}
	// Discard an interrupted prefix. This reduces Alt+key to the key.
	length := len(sequencePrefix().Find(data))
	if length == len(data) && length <= maxSequenceLength {
		return 0
	}
	return length
}

func (f *inputFilter) forwardCharacter(character rune) {
	switch {
	case character == utf8.RuneError, character > unicode.MaxASCII && unicode.IsControl(character):
		// tcell would interpret a C1 control as the start of a sequence.
	case f.hasKittyKeys && unicode.IsGraphic(character):
		// No release follows plain text. In this encoding, tcell reports no physical key for it.
		fmt.Fprintf(&f.output, "\x1b[%du", character)
	default:
		f.output.WriteRune(character)
	}
}

func (f *inputFilter) routeSequence(sequence string) {
	introducer, finalByte := sequence[1], sequence[len(sequence)-1]
	switch {
	case strings.HasPrefix(sequence, "\x1b[M"):
		f.output.WriteString(convertX10Mouse(sequence))
	case introducer == 'O':
		f.output.WriteString(sequence)
	case introducer != '[', sequence[2] == '?', finalByte == 'R', finalByte == 't':
		f.addReply(sequence)
	case finalByte == 'u':
		f.hasKittyKeys = true
		f.output.WriteString(normalizeKittyKey(sequence))
	default:
		f.output.WriteString(sequence)
	}
}

func (f *inputFilter) addReply(reply string) {
	f.replies = append(f.replies, reply)
	if isAttributesReply(reply) {
		f.pendingBatchCount = max(0, f.pendingBatchCount-1)
	}
	f.replyDeadline = f.lastReadTime.Add(replyTimeout)
}

// isExpectingReply reports whether a reply is outstanding and has not timed out at now.
func (f *inputFilter) isExpectingReply(now time.Time) bool {
	return f.pendingBatchCount > 0 && now.Before(f.replyDeadline)
}

// nextDeadline returns the time at which flushPending must be called, or false if no input is pending.
func (f *inputFilter) nextDeadline() (time.Time, bool) {
	timeout := sequenceTimeout
	switch len(f.pending) {
	case 1:
		timeout = escapeTimeout
	case 2:
		timeout = introducerTimeout
	}
	deadline := f.lastReadTime.Add(timeout)
	if f.isExpectingReply(deadline) {
		deadline = f.replyDeadline
	}
	return deadline, len(f.pending) > 0
}

// flushPending forwards a lone ESC as the Esc key, and discards any other incomplete input.
func (f *inputFilter) flushPending() {
	if string(f.pending) == "\x1b" {
		f.output.WriteString(escapeKey)
	}
	f.pending = nil
}

// unwrapWin32Byte returns the character in a key-down win32Byte record, and nil for a key-up record.
func unwrapWin32Byte(record []byte) []byte {
	fields := win32Byte().FindSubmatch(record)
	character, err := strconv.ParseInt(string(fields[1]), 10, 32)
	if err != nil || string(fields[2]) != "1" {
		return nil
	}
	return utf8.AppendRune(nil, rune(character))
}

// convertX10Mouse converts an X10 mouse report, which tcell would decode as keys, to an SGR report.
func convertX10Mouse(report string) string {
	const (
		valueOffset = 32
		releaseCode = 3
	)
	button, column, row := report[3]-valueOffset, report[4]-valueOffset, report[5]-valueOffset
	if button == releaseCode {
		return fmt.Sprintf("\x1b[<0;%d;%dm", column, row)
	}
	return fmt.Sprintf("\x1b[<%d;%d;%dM", button, column, row)
}

// normalizeKittyKey rewrites CODE:SHIFTED:BASE in a kitty key report as CHARACTER:CODE, because tcell takes the
// character from the first field and the physical key from the second. tcell ignores BASE, the key on a US layout,
// which is the only identification of Ctrl-C on a non-Latin layout.
func normalizeKittyKey(report string) string {
	const ctrlBit = 4
	fields := kittyKey().FindStringSubmatch(report)
	if fields == nil {
		return report
	}
	code, shifted, base, parameters := fields[1], fields[2], fields[3], fields[4]
	codePoint, _ := strconv.Atoi(code)
	modifiers := 1 // encoded as the bit mask plus 1
	_, _ = fmt.Sscanf(parameters, ";%d", &modifiers)

	character := cmp.Or(shifted, code)
	if (modifiers-1)&ctrlBit != 0 && codePoint > unicode.MaxASCII {
		character = cmp.Or(base, code)
	}
	return "\x1b[" + character + ":" + code + parameters + "u"
}
