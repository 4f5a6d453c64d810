//go:build unix

package tui

import (
	"fmt"
	"image"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"oledsnake/internal/device"
	"oledsnake/internal/oled"
	"oledsnake/internal/testkit"
)

// TestMain runs the App named by $APP instead of the tests, if that variable is set.
func TestMain(m *testing.M) {
	ticker := &tickerApp{}
	apps := map[string]App{"ticker": ticker, "echo": &echoApp{}, "finish-when-hidden": &finishingApp{}}
	app, isApp := apps[os.Getenv("APP")]
	if !isApp {
		m.Run()
		return
	}
	mode := TapMode
	if os.Getenv("HOLDS") != "" {
		mode = HoldMode
	}
	terminal, err := Open(oled.YellowBlue, Glyphs(max(0, slices.Index(GlyphNames, os.Getenv("GLYPHS")))), "")
	if err != nil {
		os.Exit(1)
	}
	ticker.clock = &terminal.clock
	if terminal.Run(app, mode) != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

func startApp(t *testing.T, model testkit.Model, env ...string) *testkit.Terminal {
	t.Helper()
	cmd := exec.Command(os.Args[0])
	cmd.Env = env
	return testkit.StartOn(t, model, cmd)
}

// smallWindow is the default size of most terminals.
var smallWindow = testkit.Model{Width: 80, Height: 24}

// tickerApp counts 50 ms steps. It simulates a stall on a command, and panics on a button.
type tickerApp struct {
	clock                          *Clock
	steps, maxBatchSize, stallStep int
}

const tickInterval oled.Millis = 50

func (a *tickerApp) NextDeadline() (oled.Millis, bool) {
	return oled.Millis(a.steps+1) * tickInterval, true
}
func (a *tickerApp) WakeChannel() <-chan struct{} { return nil }
func (a *tickerApp) HandleInput(device.Input)     { panic("test failure") }
func (a *tickerApp) HandleHidden()                {}

func (a *tickerApp) Advance(now oled.Millis) {
	steps := int(now / tickInterval)
	a.maxBatchSize = max(a.maxBatchSize, steps-a.steps)
	a.steps = steps
}

func (a *tickerApp) HandleCommand(Control) {
	a.clock.Origin = a.clock.Origin.Add(-time.Minute)
	a.stallStep = a.steps
}

func (a *tickerApp) Render() (*oled.Snapshot, Caption) {
	resumed := a.stallStep > 0 && a.steps > a.stallStep+2
	return &oled.Snapshot{}, Caption{Status: fmt.Sprintf("resumed %t, max batch %d", resumed, a.maxBatchSize)}
}

// echoApp displays a static frame and the inputs that it has received. A touch moves its cursor.
type echoApp struct {
	inputs   []string
	cursor   *image.Point
	inverted bool
	finished bool
}

func (a *echoApp) Advance(oled.Millis)               {}
func (a *echoApp) NextDeadline() (oled.Millis, bool) { return 0, false }
func (a *echoApp) WakeChannel() <-chan struct{}      { return nil }
func (a *echoApp) HandleHidden()                     {}

func (a *echoApp) HandleInput(in device.Input) {
	a.inputs = append(a.inputs, in.String())
	if in.Action == device.Touch {
		a.cursor = &in.Position
	}
}

func (a *echoApp) HandleCommand(control Control) {
	switch control {
	case ControlReset:
		*a = echoApp{}
	case ControlNextFrame:
		a.inverted = !a.inverted
	case ControlSound:
		a.finished = true
	}
}

func (a *echoApp) Render() (*oled.Snapshot, Caption) {
	snapshot := &oled.Snapshot{Frame: generatePattern()}
	if a.inverted {
		snapshot.Frame.DrawPixel(10, 10, oled.Invert)
	}
	status := "inputs [" + strings.Join(a.inputs, ", ") + "]"
	return snapshot, Caption{Status: status, Cursor: a.cursor, Finished: a.finished}
}

// finishingApp finishes when it is hidden.
type finishingApp struct{ echoApp }

func (a *finishingApp) HandleHidden() { a.finished = true }

// NextDeadline requests a frame once the app has finished.
func (a *finishingApp) NextDeadline() (oled.Millis, bool) { return 0, a.finished }

// generatePattern returns a pseudo-random frame, which compresses poorly as an image.
func generatePattern() oled.Frame {
	var frame oled.Frame
	noise := uint32(1)
	for i := range frame.Bitmap().Bytes() {
		noise = noise*1664525 + 1013904223
		frame.Bitmap().Bytes()[i] = byte(noise >> 24)
	}
	return frame
}

func formatPattern() string {
	frame := generatePattern()
	var text strings.Builder
	for y := range oled.Height {
		for x := range oled.Width {
			text.WriteString(map[bool]string{false: ".", true: "#"}[frame.IsLit(x, y)])
		}
		text.WriteString("\n")
	}
	return text.String()
}

func startEcho(t *testing.T, model testkit.Model, env ...string) *testkit.Terminal {
	t.Helper()
	term := startApp(t, model, append(env, "APP=echo")...)
	term.WaitForText("inputs []")
	return term
}

func TestPanicRestoresTerminal(t *testing.T) {
	t.Parallel()
	term := startApp(t, testkit.Model{Width: 200, Height: 60, KittyKeyboard: true}, "APP=ticker")
	term.WaitForText("max batch 1")
	term.Send("\r")
	assert.Equal(t, 2, term.WaitForExit())
	term.AssertRestored()
	term.WaitForText("panic: test failure")
}

func TestStallSkipsMissedSteps(t *testing.T) {
	t.Parallel()
	term := startApp(t, smallWindow, "APP=ticker")
	term.WaitForText("max batch 1")
	term.Send("m")
	term.WaitForText("resumed true, max batch 1")
}

func TestFinishedCaptionEndsRun(t *testing.T) {
	t.Parallel()
	term := startEcho(t, smallWindow)
	term.Send("m")
	assert.Equal(t, 0, term.WaitForExit())
	term.AssertRestored()
}

func TestTypeAheadIsDelivered(t *testing.T) {
	t.Parallel()
	const script = `read -r line; APP=echo exec "$0"`
	term := testkit.StartOn(t, smallWindow, exec.Command("sh", "-c", script, os.Args[0]))
	term.Send("\nq")
	assert.Equal(t, 0, term.WaitForExit())
}

func TestPendingInputDoesNotLeakToShell(t *testing.T) {
	const script = `APP=echo HOLDS=1 "$0"; echo ready; read -r line; echo "the shell got ${#line}"`
	for name, keys := range map[string]string{"replies": "q", "a release": "\x1b[113u"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			model := smallWindow
			model.ReplyLatency = 50 * time.Millisecond
			model.KittyKeyboard = name == "a release"
			term := testkit.StartOn(t, model, exec.Command("sh", "-c", script, os.Args[0]))
			if model.KittyKeyboard {
				term.WaitForText("inputs []")
				term.SendAfterReplies(keys)
			} else {
				term.Send(keys)
			}
			term.WaitForText("ready")
			term.SendAfterReplies("\n")
			term.WaitForText("the shell got 0")
		})
	}
}

func TestTerminalWithoutRepliesIsDrawnAndRestored(t *testing.T) {
	t.Parallel()
	model := smallWindow
	model.Silent = true
	term := startEcho(t, model)
	term.WaitForPixels(formatPattern())
	term.Send("q")
	assert.Equal(t, 0, term.WaitForExit())
	term.AssertRestored()
}

func TestSmallWindowWithoutRepliesHidesTheApp(t *testing.T) {
	t.Parallel()
	term := startApp(t, testkit.Model{Width: 60, Height: 14, Silent: true}, "APP=finish-when-hidden")
	assert.Equal(t, 0, term.WaitForExit())
}
