//go:build unix

package main

import (
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"

	"oledsnake/internal/testkit"
)

func startIn(tb testing.TB, width, height int, env []string, args ...string) *testkit.Terminal {
	tb.Helper()
	cmd := exec.Command("oledsnake", args...)
	cmd.Env = env
	return testkit.Start(tb, width, height, cmd)
}

func start(tb testing.TB, args ...string) *testkit.Terminal {
	tb.Helper()
	return startIn(tb, 132, 36, nil, args...)
}

// stationaryGameArgs starts a round in which the snake does not move until the first key.
var stationaryGameArgs = []string{"--edition", "blocks", "--seed", "1"}

// renderReplay returns the last frame of the replay that consists of lines.
func renderReplay(tb testing.TB, lines ...string) string {
	tb.Helper()
	replay := "oledsnake replay 2\n" + strings.Join(lines, "\n")
	return runOledsnake(tb, replay, "render", "-", "--as", "replay", "--format", "text")
}

func TestEveryPixelIsDisplayed(t *testing.T) {
	t.Parallel()
	const layout = "rect 0 0 128 64\nrect 8 8 16 16 fill\nline 3 60 124 3\ntext 30 50 \"Every pixel\""
	for name, c := range map[string]struct {
		width, height int
		env, glyph    string
	}{
		"half blocks":               {132, 36, "", "█"},
		"braille":                   {80, 24, "", "⣿"},
		"no colour":                 {132, 36, "NO_COLOR=1", "█"},
		"eight colours":             {132, 36, "TERM=xterm", "█"},
		"the C locale":              {132, 36, "LANG=C", "::::"},
		"a Chinese locale":          {132, 36, "LANG=zh_CN.GB18030", "::::"},
		"wide ambiguous characters": {132, 36, "RUNEWIDTH_EASTASIAN=1", "⣿"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := writeFile(t, t.TempDir(), "a.layout", layout)
			term := startIn(t, c.width, c.height, strings.Fields(c.env), "view", path)
			term.WaitForPixels(renderLayout(t, layout))
			term.WaitForText(c.glyph)
		})
	}
}

func TestEveryExitPathRestoresTerminal(t *testing.T) {
	t.Parallel()
	sendSignal := func(s syscall.Signal) func(*testkit.Terminal) {
		return func(term *testkit.Terminal) { _ = term.Cmd.Process.Signal(s) }
	}
	sendKeys := func(bursts ...string) func(*testkit.Terminal) {
		return func(term *testkit.Terminal) { term.SendSeparately(bursts...) }
	}
	for name, quit := range map[string]func(*testkit.Terminal){
		"q":                                 sendKeys("q"),
		"Q":                                 sendKeys("Q"),
		"Ctrl-C":                            sendKeys("\x03"),
		"kitty Ctrl-C":                      sendKeys("\x1b[99;5u"),
		"xterm Ctrl-C":                      sendKeys("\x1b[27;5;99~"),
		"SIGTERM":                           sendSignal(syscall.SIGTERM),
		"SIGHUP":                            sendSignal(syscall.SIGHUP),
		"SIGINT":                            sendSignal(syscall.SIGINT),
		"a flood":                           sendKeys("q" + strings.Repeat("x", 3000)),
		"kitty Ctrl-C on a Cyrillic layout": sendKeys("\x1b[1089::99;5u"),
		"Alt+]":                             sendKeys("\x1b]", "q"),
		"Alt+X":                             sendKeys("\x1bX", "q"),
		"Alt+^":                             sendKeys("\x1b^", "q"),
		"Alt+_":                             sendKeys("\x1b_", "\x03"),
		"Alt+[":                             sendKeys("\x1b[", "q"),
		"Alt+O":                             sendKeys("\x1bO", "\x03"),
		"Alt+N":                             sendKeys("\x1bN", "q"),
		"Esc and q":                         sendKeys("\x1bq"),
		"unterminated paste":                sendKeys("\x1b[200~text", "\x03"),
		"bytes that are not UTF-8":          sendKeys("\xff\xfe\xc3", "q"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			term := start(t, stationaryGameArgs...)
			term.WaitForText("q quit")
			quit(term)
			assert.Equal(t, 0, term.WaitForExit())
			term.AssertRestored()
		})
	}
}

func TestHangUpExitsGame(t *testing.T) {
	t.Parallel()
	// The shell traps SIGHUP, so the game can detect the hang-up only from its input.
	term := testkit.Start(t, 132, 36, exec.Command("sh", "-c", "trap : HUP; oledsnake; exit $?"))
	term.WaitForText("q quit")
	term.HangUp()
	assert.Equal(t, 0, term.WaitForExit())
}

func TestPastedTextIsNotKeys(t *testing.T) {
	t.Parallel()
	term := start(t, stationaryGameArgs...)
	term.WaitForText("q quit")
	term.Send("\x1b[200~ws q\x1b[201~ ")
	term.WaitForPixels(renderReplay(t, "edition blocks", "press pause"))
}

func TestSmallWindowPausesAndReportsRequiredSize(t *testing.T) {
	t.Parallel()
	term := start(t, stationaryGameArgs...)
	term.WaitForPixels(renderReplay(t, "edition blocks"))
	term.Resize(60, 10)
	term.WaitForText("needs 64x16, has 60x10")
	paused := renderReplay(t, "edition blocks", "press pause")
	term.Resize(80, 24)
	term.WaitForPixels(paused)
	term.WaitForText("is recommended")
	term.Resize(140, 40)
	term.WaitForText("█")
	term.WaitForPixels(paused)
}

func TestAWindowThatOnlyAnImageFitsDoesNotPause(t *testing.T) {
	t.Parallel()
	model := testkit.Model{Width: 60, Height: 14, Cell: image.Pt(9, 17), Sixel: true}
	term := testkit.StartOn(t, model, exec.Command("oledsnake", stationaryGameArgs...))
	term.WaitForText("arrows steer")
}

func TestHelpPauses(t *testing.T) {
	t.Parallel()
	term := start(t, stationaryGameArgs...)
	term.WaitForText("? keys")
	term.Send("?")
	term.WaitForText("sound on and off")
	term.Send(" ")
	term.WaitForPixels(renderReplay(t, "edition blocks", "press pause"))
}

func TestNothingIsWrittenWhenNothingChanges(t *testing.T) {
	t.Parallel()
	countSessionBytes := func(keys ...string) int {
		term := testkit.Start(t, 132, 36, exec.Command("sh", "-c", "oledsnake --edition blocks --seed 1; printf finished"))
		term.WaitForText("q quit")
		term.SendSeparately(keys...)
		term.WaitForText("finished")
		byteCount, _ := term.OutputCounts()
		return byteCount
	}
	assert.Equal(t, countSessionBytes("q"), countSessionBytes("x", "a", "\r", "q"))
}

func TestSuspendUnderAParent(t *testing.T) {
	t.Parallel()
	term := testkit.Start(t, 132, 36, exec.Command("bash", "--norc", "--noediting"))
	term.Send("sh -c 'oledsnake --edition blocks --seed 1; echo status=$?'\n") // sh simulates go run as the parent process
	term.WaitForText("q quit")
	term.Send("\x1a")
	term.WaitForText("Stopped")
	term.AssertRestored()
	term.Send("fg\n")
	term.WaitForPixels(renderReplay(t, "edition blocks", "press pause"))
	term.Send(" ")
	term.WaitForPixels(renderReplay(t, "edition blocks"))
	term.Send("q") // a hangup would save the round while the home directory is being removed
	term.WaitForText("status=0")
}

func TestASuspendedGameCanBeKilled(t *testing.T) {
	t.Parallel()
	recording := filepath.Join(t.TempDir(), "a.replay")
	term := testkit.Start(t, 132, 36, exec.Command("bash", "--norc", "--noediting"))
	term.Send("oledsnake --record " + recording + "\n")
	term.WaitForText("q quit")
	term.Send("\x1a")
	term.WaitForText("Stopped")
	term.Send("kill %1\n")
	term.WaitUntil("the recording", func() bool {
		_, err := os.Stat(recording)
		return err == nil
	})
}

func TestX10MouseReportIsClick(t *testing.T) {
	t.Parallel()
	term := start(t, stationaryGameArgs...)
	term.WaitForText("q quit")
	term.Send("\x1b[M q\"\x1b[M#q\"") // on the top border, where a click pauses
	term.WaitForPixels(renderReplay(t, "edition blocks", "press pause"))
}

func TestDumbTerminalIsRejected(t *testing.T) {
	term := startIn(t, 132, 36, []string{"TERM=dumb"})
	assert.Equal(t, 2, term.WaitForExit())
	term.WaitForText("oledsnake: TERM")
	assert.Equal(t, 1, strings.Count(term.Text(), "\n"))
}

// Windows does not set TERM, and a new terminal's TERM may be missing from any database.
func TestUnknownTermIsAccepted(t *testing.T) {
	for _, name := range []string{"", "no-such-terminal"} {
		term := startIn(t, 132, 36, []string{"TERM=" + name})
		term.WaitForText("q quit")
		term.Send("q")
		assert.Equal(t, 0, term.WaitForExit())
	}
}

func TestMissingTerminalIsError(t *testing.T) {
	cmd := exec.Command("oledsnake")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	out, _ := cmd.CombinedOutput()
	assert.Equal(t, 2, cmd.ProcessState.ExitCode())
	assert.Regexp(t, "^oledsnake: this command requires a terminal.*\n$", string(out))
}
