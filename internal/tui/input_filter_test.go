package tui

import (
	"fmt"
	"image"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/gdamore/tcell/v3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These markers in a test's input separate two reads by the stated delay.
const (
	shortDelay = "<1 ms>"
	longDelay  = "<1 s>"
)

// filterInput passes input through an inputFilter, with a timeout at each longDelay and at the end.
func filterInput(input string) *inputFilter {
	var filter inputFilter
	now := time.Unix(0, 0)
	for burst := range strings.SplitSeq(input, longDelay) {
		for chunk := range strings.SplitSeq(burst, shortDelay) {
			now = now.Add(time.Millisecond)
			filter.addInput([]byte(chunk), now)
		}
		filter.flushPending()
	}
	return &filter
}

// stubTty is a tcell.Tty that reads from a pipe and discards output.
type stubTty struct {
	tcell.Tty
	input *io.PipeReader
}

func (s stubTty) Read(buffer []byte) (int, error) { return s.input.Read(buffer) }
func (s stubTty) Close() error                    { return s.input.Close() }
func (stubTty) Write(data []byte) (int, error)    { return len(data), nil }
func (stubTty) Start() error                      { return nil }
func (stubTty) Stop() error                       { return nil }
func (stubTty) Drain() error                      { return nil }
func (stubTty) NotifyResize(chan<- bool)          {}
func (stubTty) WindowSize() (tcell.WindowSize, error) {
	return tcell.WindowSize{Width: 100, Height: 30}, nil
}

// startDecoder returns a function that describes the events that tcell produces for filtered input.
func startDecoder(tb testing.TB) func(input string) string {
	tb.Helper()
	tb.Setenv("LC_ALL", "C.UTF-8")
	reader, writer := io.Pipe()
	screen, err := tcell.NewTerminfoScreenFromTty(stubTty{input: reader}, tcell.OptNegotiation(false), tcell.OptAdvancedKeys(true))
	require.NoError(tb, err)
	require.NoError(tb, screen.Init())
	screen.EnableMouse(tcell.MouseButtonEvents | tcell.MousePixelEvents)
	tb.Cleanup(screen.Fini)

	return func(input string) string {
		const clipboardSentinel = "\x1b]52;c;\a"
		go func() { _, _ = io.WriteString(writer, filterInput(input).output.String()+clipboardSentinel) }()
		var descriptions []string
		for event := range screen.EventQ() {
			if _, isSentinel := event.(*tcell.EventClipboard); isSentinel {
				break
			}
			if description := describeEvent(event); description != "" {
				descriptions = append(descriptions, description)
			}
		}
		return strings.Join(descriptions, ", ")
	}
}

func describeEvent(event tcell.Event) string {
	switch event := event.(type) {
	case *tcell.EventMouse:
		return fmt.Sprint("mouse ", event.Buttons(), image.Pt(event.Position()))
	case *tcell.EventKey:
		if convertedEvent := convertKeyEvent(event); convertedEvent.key != noKey {
			return convertedEvent.key.String() + map[keyAction]string{repeated: " repeated", released: " released"}[convertedEvent.action]
		}
	}
	return ""
}

var inputCases = []struct{ name, input, expected string }{
	{"letters", "wQ?", "w, q, ?"},
	{"control characters", "\r\n\t \x7f\x03\x1a", "Enter, Enter, Tab, Space, Backspace, Ctrl-C, Ctrl-Z"},
	{"non-ASCII letters", "Цé", "ц, é"},
	{"invalid UTF-8", "\xff\xfe\xc3q\x80", "q"},
	{"C1 control", "\u009dq", "q"},

	{"arrows", "\x1b[A\x1b[B\x1b[C\x1b[D", "Up, Down, Right, Left"},
	{"arrows in application mode", "\x1bOA\x1bOB\x1bOC\x1bOD", "Up, Down, Right, Left"},
	{"arrows with modifiers", "\x1b[1;5A\x1bO2B\x1b[a", "Up, Down, Up"},
	{"rxvt Alt+arrow", "\x1b\x1b[A", "Up"},
	{"keypad", "\x1bOM\x1bOk\x1bOm", "Enter, +, -"},
	{"function keys", "\x1bOP\x1b[15~\x1b[H\x1b[[A\x1b[7$w", "w"},

	{"Esc", "\x1b", "Esc"},
	{"Esc, then a key", "\x1b" + longDelay + "q", "Esc, q"},
	{"Esc auto-repeat", "\x1b" + shortDelay + "\x1b", "Esc, Esc"},
	{"Alt+key", "\x1bq", "q"},
	{"Alt+string introducer", "\x1b]q\x1bXq\x1b^q\x1b_q\x1bPq\x1bNq", "q, x, q, ^, q, q, q, n, q"},
	{"Alt+[", "\x1b[q", "q"},
	{"Alt+[, then a key", "\x1b[" + longDelay + "a", "a"},
	{"Alt+O", "\x1bO\x03", "Ctrl-C"},
	{"truncated sequence", "\x1b[1;\x03\x1b[1;" + longDelay + "w", "Ctrl-C, w"},
	{"unterminated string", "\x1b_Gi\x03\x1b]11;" + longDelay + "w\x1bP>|x\x1bOA", "Ctrl-C, w, Up"},

	{"xterm Ctrl-C", "\x1b[27;5;99~", "Ctrl-C"},
	{"xterm Ctrl+#", "\x1b[27;6;35~", ""},
	{"xterm Shift+/", "\x1b[27;2;63~", "?"},
	{"kitty Ctrl-C", "\x1b[99;5u\x1b[99;133u", "Ctrl-C, Ctrl-C"},
	{"kitty Ctrl-C on a Cyrillic layout", "\x1b[1089::99;5u", "Ctrl-C"},
	{"kitty Cyrillic letter", "\x1b[1089::99u", "с"},
	{"kitty Ctrl+;", "\x1b[59;5u", ""},
	{"kitty Super+Q", "\x1b[113;9u", ""},
	{"kitty Esc", "\x1b[27u", "Esc"},
	{"kitty held arrow", "\x1b[A\x1b[1;1:2A\x1b[1;1:3A", "Up, Up repeated, Up released"},
	{"kitty held Enter", "\x1b[13u\x1b[13;1:2u\x1b[13;1:3u", "Enter, Enter repeated, Enter released"},
	{"kitty Shift, then /", "\x1b[57441;2u\x1b[47:63;2u", "?"},
	{"kitty associated text", "\x1b[113;;64u", "@"},
	{"kitty keypad", "\x1b[57414u\x1b[57413u\x1b[57420u", "Enter, +, Down"},
	{"win32 keys", "\x1b[87;17;119;1;0;1_\x1b[87;17;119;0;0;1_", "w, w released"},
	{"win32 arrows", "\x1b[37;75;0;1;256;1_\x1b[38;72;0;1;256;1_", "Left, Up"},
	{"win32 Ctrl, then C", "\x1b[17;29;0;1;8;1_\x1b[67;46;3;1;8;1_", "Ctrl-C"},
	{"win32 wrapped sequence", "\x1b[0;0;27;1;0;1_" + shortDelay + "\x1b[0;0;79;1;0;1_\x1b[0;0;65;1;0;1_", "Up"},
	{"win32 wrapped Esc", "\x1b[0;0;27;1;0;1_" + shortDelay + "\x1b[0;0;27;0;0;1_", "Esc"},

	{"SGR click", "\x1b[<0;10;5M\x1b[<0;10;5m", "mouse 1 (9,4), mouse 0 (9,4)"},
	{"X10 click", "\x1b[M q*\x1b[M#q*", "mouse 1 (80,9), mouse 0 (80,9)"},
	{"X10 click past column 95", "\x1b[M \xa0*\x1b[M#\xa0*", "mouse 1 (127,9), mouse 0 (127,9)"},
	{"replies", "\x1b]11;rgb:aaaa/dddd/0000\a\x1b[>41;379;0c\x1b[?2026;2$y\x1bP1$r0m\x1b\\\x1b[2;3R", ""},
}

func TestFilteredInputDecodesToExpectedEvents(t *testing.T) {
	decodeInput := startDecoder(t)
	for _, testCase := range inputCases {
		assert.Equal(t, testCase.expected, decodeInput(testCase.input), testCase.name)

		if strings.Contains(testCase.input, "s>") || strings.Contains(testCase.input, "\x1b\x1b") {
			continue // the result depends on the read boundaries
		}
		var fragmented strings.Builder
		for i := range len(testCase.input) {
			fragmented.WriteString(testCase.input[i:i+1] + shortDelay)
		}
		assert.Equal(t, testCase.expected, decodeInput(fragmented.String()), "%s, one byte per read", testCase.name)
	}
}

func TestKittyPhysicalKeyIsIndependentOfModifiers(t *testing.T) {
	assert.Equal(t, "\x1b[60:44;2;60u\x1b[44:44;1:3u", filterInput("\x1b[44:60;2;60u\x1b[44;1:3u").output.String())
}

func TestRepliesSetCapabilities(t *testing.T) {
	for input, expected := range map[string]capabilities{
		"\x1b[?62;4c":         {hasReplies: true, hasSixel: true},
		"\x1b[?4;6c":          {hasReplies: true},
		"\x1b_Gi=31;OK\x1b\\": {hasKittyGraphics: true},
		"\x1b_Gi=1;OK\x1b\\\x1b_Gi=31;EINVAL:invalid\x1b\\": {},
		"\x1b[?1016;2$y":                  {hasPixelMouse: true},
		"\x1b[?1016;0$y\x1b[?1016;4$y":    {},
		"\x1b[2;3R":                       {hasWideBlocks: true},
		"\x1b[6;13;6t":                    {reportedCellSize: image.Pt(6, 13)},
		"\x1b[?2;0;1000;500S\x1b[?2;3;0S": {maxSixelSize: image.Pt(1000, 500)},
		"\x1bP>|kitty(0.40.0)\x1b\\":      {hasOctants: true},
	} {
		var actual capabilities
		for _, reply := range filterInput(input).replies {
			actual.applyReply(reply)
		}
		assert.Equal(t, expected, actual, "%q", input)
	}
}

func TestExpectedReplyExtendsSequenceTimeouts(t *testing.T) {
	start := time.Unix(0, 0)
	var filter inputFilter
	filter.expectReplies(start)
	filter.addInput([]byte("\x1b"), start)
	deadline, _ := filter.nextDeadline()
	assert.Equal(t, start.Add(replyTimeout), deadline)

	now := start.Add(2 * introducerTimeout)
	filter.addInput([]byte("[?62;4c\x1b"), now)
	assert.Equal(t, []string{"\x1b[?62;4c"}, filter.replies)
	deadline, _ = filter.nextDeadline()
	assert.Equal(t, now.Add(escapeTimeout), deadline)

	filter.addInput([]byte("q"), deadline)
	assert.Equal(t, escapeKey+"q", filter.output.String())
}

// FuzzInputFilter checks that Ctrl-C is decoded after any input, and that pending input is bounded.
func FuzzInputFilter(f *testing.F) {
	for _, testCase := range inputCases {
		f.Add(testCase.input)
	}
	decodeInput := startDecoder(f)
	f.Fuzz(func(t *testing.T, input string) {
		var filter inputFilter
		filter.addInput([]byte(input), time.Unix(0, 0))
		require.LessOrEqual(t, len(filter.pending), maxSequenceLength)
		require.Regexp(t, "Ctrl-C$", decodeInput(input+"\x03"))
	})
}
