//go:build unix

package tui

import (
	"image"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/gdamore/tcell/v3"
	"github.com/stretchr/testify/assert"

	"oledsnake/internal/testkit"
)

var kittyKeyboard = testkit.Model{Width: 132, Height: 40, KittyKeyboard: true}

func TestTapModeSendsPressesAndIgnoresButtonsAAndB(t *testing.T) {
	t.Parallel()
	term := startEcho(t, smallWindow)
	term.Send("zx\x1b[A\x1b[1;1:2A\x1b[1;1:3A\r")
	term.WaitForText("[press up, press up, press ok]")
}

func TestKeyPressIsShortHoldWithoutReleaseEvents(t *testing.T) {
	t.Parallel()
	term := startEcho(t, smallWindow, "HOLDS=1")
	term.Send("zz")
	term.WaitForText("[hold a, press a, release a]")
}

// holdButtonB puts the button b down, in a terminal that will report its release.
func holdButtonB(t *testing.T) *testkit.Terminal {
	t.Helper()
	term := startEcho(t, kittyKeyboard, "HOLDS=1")
	term.Send("\x1b[13u\x1b[13;1:3u")
	term.WaitForText("[hold ok, release ok]")
	term.Send("r\x1b[120;;120u")
	term.WaitForText("[hold b]")
	return term
}

func TestKeyIsHeldUntilRelease(t *testing.T) {
	t.Parallel()
	term := holdButtonB(t)
	term.Send("z") // plain text has no release event, so it is released after tapDuration
	term.WaitForText("[hold b, hold a, release a]")
	term.Send("\x1b[A\x1b[120;5:3u") // Ctrl is down at the release
	term.WaitForText("release a, hold up, release b]")
	term.Send("\x1b[113;;113u")
	assert.Equal(t, 0, term.WaitForExit())
	term.AssertRestored()
}

func TestButtonsAreReleasedWhenHiddenOrUnfocused(t *testing.T) {
	for name, hideAndRestore := range map[string]func(*testkit.Terminal){
		"focus loss": func(term *testkit.Terminal) { term.Send("\x1b[O\x1b[I") },
		"help page": func(term *testkit.Terminal) {
			term.Send("\x1b[47:63;2;63u\x1b[47:63;2:2;63u\x1b[47:63;2:3u")
			term.WaitForText("Press any key")
			term.ClickCell(image.Pt(0, 0))
		},
		"window too small": func(term *testkit.Terminal) {
			term.Resize(40, 10)
			term.WaitForText("Too small")
			term.Resize(80, 24)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			term := holdButtonB(t)
			hideAndRestore(term)
			term.WaitForText("[hold b, release b]")
		})
	}
}

func TestSuspendAndResumeRestoreKeyboardProtocol(t *testing.T) {
	t.Parallel()
	term := testkit.StartOn(t, kittyKeyboard, exec.Command("bash", "--norc", "--noediting"))
	term.Send("APP=echo HOLDS=1 " + os.Args[0] + "\n")
	term.WaitForText("inputs []")
	term.Send("\x1b[120u\x1b[122;5u")
	term.WaitForText("Stopped")
	term.AssertRestored()
	term.Send("fg\n")
	term.WaitForText("[hold b, release b]")
	assert.Equal(t, 31, term.KeyboardFlags())
}

func TestKeysAreIgnoredWhilePanelIsHidden(t *testing.T) {
	t.Parallel()
	term := startEcho(t, smallWindow)
	term.Resize(40, 10)
	term.WaitForText("Too small")
	term.Send("w?")
	term.WaitForText("Press any key")
	term.Resize(80, 24)
	term.Send("s")
	term.WaitForText("inputs []")
}

func TestKeyIsReleasedIfTerminalAdvertisesReleasesButSendsNone(t *testing.T) {
	t.Parallel()
	term := startEcho(t, kittyKeyboard, "HOLDS=1")
	term.Send("x")
	term.WaitForText("[hold b, release b]")
	term.Send("r\x1b[120;;120u")
	term.Send("\x1b[90;44;122;1;0;1_")
	term.WaitForText("release b, release a]")
}

func TestWin32AutoRepeatIsNotASecondPress(t *testing.T) {
	t.Parallel()
	const keyDown, keyUp = "\x1b[90;44;122;1;0;1_", "\x1b[90;44;122;0;0;1_"
	term := startEcho(t, smallWindow, "HOLDS=1")
	term.Send(keyUp + keyDown + keyDown + keyDown + keyUp)
	term.WaitForText("[hold a, release a]")
}

func TestPasteIsIgnoredUntilEndMarker(t *testing.T) {
	t.Parallel()
	term := startEcho(t, smallWindow)
	term.Send("\x1b[200~ws q\x1b[A\x1b[201~d")
	term.WaitForText("[press right]")
}

func TestPasteWithoutEndMarkerTimesOut(t *testing.T) {
	app := &echoApp{}
	terminal := Terminal{app: app, bindings: newDefaultBindings(), panel: panel{layout: layout{viewport: image.Rect(0, 0, 64, 16)}}}
	pasteStart := tcell.NewEventPaste(true)
	terminal.handleEvent(pasteStart)
	eventTime := pasteStart.When()
	for _, delay := range []time.Duration{sequenceTimeout - 1, sequenceTimeout - 1, sequenceTimeout} {
		assert.Empty(t, app.inputs)
		eventTime = eventTime.Add(delay)
		terminal.handleKey(keyEvent{key: 'w'}, eventTime)
	}
	assert.Equal(t, []string{"press up"}, app.inputs)
}

func TestRightButtonPausesAndWheelIsIgnored(t *testing.T) {
	t.Parallel()
	term := startEcho(t, smallWindow)
	term.Send("\x1b[<2;40;10M\x1b[<2;40;10m\x1b[<64;40;10M\x1b[M\"H*\x1b[M#H*w")
	term.WaitForText("[press pause, press pause, press up]")
}

func TestSuspendWithFullEventQueueDoesNotDeadlock(t *testing.T) {
	t.Parallel()
	term := testkit.StartOn(t, smallWindow, exec.Command("bash", "--norc", "--noediting"))
	term.Send("APP=echo " + os.Args[0] + "\n")
	term.WaitForText("inputs []")
	term.Send("\x1a" + strings.Repeat("x", 3000))
	term.WaitForText("Stopped")
	term.Send("\x15fg\n")
	term.WaitForText("inputs []")
	term.Send("w")
	term.WaitForText("[press up]")
}
