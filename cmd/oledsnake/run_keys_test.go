//go:build unix

package main

import (
	"archive/zip"
	"image/gif"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/testkit"
)

// counterProgram lights one more pixel every 300 ms, and prints each input.
const counterProgram = `echo cmd 8d 14 20 00 a1 c8 af
printf 'data 00%.0s\n' $(seq 1024)
while echo sync 300; do
	while read -r action value && [ "$action" != time ]; do echo "got $action $value"; done
	echo data 01
done`

func startCounter(t *testing.T, directory string, flags ...string) *testkit.Terminal {
	t.Helper()
	writeFile(t, directory, "counter.sh", counterProgram)
	term := startRun(t, directory, append(flags, "--", "sh", "counter.sh")...)
	term.WaitForText("e pause code")
	return term
}

// waitForPause waits for a pause after the virtual time minTime, and returns its time.
func waitForPause(term *testkit.Terminal, minTime int) (pauseTime int) {
	pattern := regexp.MustCompile(`paused at (\d+) ms`)
	term.WaitUntil("a pause", func() bool {
		match := pattern.FindStringSubmatch(term.Text())
		if match != nil {
			pauseTime, _ = strconv.Atoi(match[1])
		}
		return match != nil && pauseTime > minTime
	})
	return pauseTime
}

func countLitPixels(term *testkit.Terminal) int { return strings.Count(term.Pixels(), "#") }

func TestRunPausesAndStepsOneFrame(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	term := startCounter(t, directory, "--record", "a.scenario")
	term.Send(".")
	firstTime := waitForPause(term, 0)
	litCount := countLitPixels(term)
	term.Send("f.")
	assert.Equal(t, firstTime+300, waitForPause(term, firstTime))
	assert.Equal(t, litCount+1, countLitPixels(term))

	term.Send(" ")
	term.WaitForText("inputs are queued")
	term.Send("e")
	term.WaitForText("got press pause")
	term.WaitForText("sh is running")
	quitRun(t, term)
	named := runOledsnake(t, "", "render", filepath.Join(directory, "a.scenario"), "--format", "text", "--frame", "frame-1")
	assert.Equal(t, litCount, strings.Count(named, "#"))
}

func TestRunChangesSpeed(t *testing.T) {
	t.Parallel()
	term := startCounter(t, t.TempDir())
	term.Send("------")
	term.WaitForText("x0.0625")
	term.Send("++++++++++")
	term.WaitForText("x16")
	// At normal speed, this takes longer than the timeout.
	term.WaitUntil("30 s of virtual time", func() bool { return countLitPixels(term) >= 100 })
}

func TestRunSavesCapturesUnderUnusedNames(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	writeFile(t, directory, "oledsnake-1.png", "notes")
	term := startCounter(t, directory, "--force")
	term.Send(".")
	firstTime := waitForPause(term, 0)
	term.Send("g..o")
	term.WaitForText("recording oledsnake-1.gif  |  saved oledsnake-2.png")
	waitForPause(term, firstTime+599)
	litCount := countLitPixels(term)
	term.Send("gg") // quitting completes the second GIF
	term.WaitForText("recording oledsnake-2.gif  |  saved oledsnake-1.gif")
	quitRun(t, term)

	assert.Equal(t, "notes", readText(t, directory, "oledsnake-1.png"))
	saved := runOledsnake(t, "", "render", filepath.Join(directory, "oledsnake-2.png"), "--format", "text")
	assert.Equal(t, litCount*4*4, strings.Count(saved, "#"))
	for name, expectedDelays := range map[string][]int{"oledsnake-1.gif": {30, 30, 30}, "oledsnake-2.gif": {2}} {
		animation, err := gif.DecodeAll(strings.NewReader(readText(t, directory, name)))
		require.NoError(t, err)
		assert.Equal(t, expectedDelays, animation.Delay, name)
	}
}

func TestRunRestartsAProgramAndListsOnlyItsKeys(t *testing.T) {
	t.Parallel()
	term := startRun(t, t.TempDir(), "--", "sh", "-c", "echo >>starts; echo start $(wc -l <starts); sleep 60")
	term.WaitForText("start 1")
	term.Send("?")
	term.WaitForText("restart")
	assert.NotRegexp(t, "step|faster|serial|name this frame", term.Text())
	term.Send("xr")
	term.WaitForText("start 2")
}

func TestRunShowsMetricsAndKeysOfAnArduboyPackage(t *testing.T) {
	t.Parallel()
	var data strings.Builder
	archive := zip.NewWriter(&data)
	require.NoError(t, archive.AddFS(fstest.MapFS{"game.hex": {Data: []byte(readText(t, repositoryRoot, "testdata/firmware/work-game.hex"))}}))
	require.NoError(t, archive.Close())
	directory := t.TempDir()
	writeFile(t, directory, "game.arduboy", data.String())
	term := startRun(t, directory, "game.arduboy", "--record", "a.scenario")
	term.WaitForText("arrows d-pad  z A  x B")
	metrics := regexp.MustCompile(`[1-9]\d* fps  bus +[1-9]\d*%  \d+ B free  0 resets`)
	term.WaitUntil("the metrics", func() bool { return metrics.MatchString(term.Text()) })
	quitRun(t, term)
	assert.Contains(t, runOledsnake(t, "", "render", filepath.Join(directory, "a.scenario"), "--format", "text"), "#")
}

// resolveRepositoryPath returns the absolute path of a file in the repository.
func resolveRepositoryPath(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join(repositoryRoot, name))
	require.NoError(t, err)
	return path
}

func TestSpacePausesABoardWithoutAPauseButton(t *testing.T) {
	t.Parallel()
	term := startRun(t, t.TempDir(), resolveRepositoryPath(t, "examples/firmware/menu/menu.scenario"))
	term.WaitForText("Up up  Down down  Enter ok  Space pause code")
	term.Send(" ")
	waitForPause(term, -1)
	term.Send(" ")
	term.WaitForText("is running")
	assert.NotContains(t, term.Text(), "warning")
}

func TestRunRecordsSerialLinesAndResets(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	term := startRun(t, directory, resolveRepositoryPath(t, "testdata/firmware/faults.elf"), "--record", "a.scenario")
	term.WaitForText("is running")
	term.Send("te\r")
	term.WaitForText("default")
	// Shift+Q in kitty's protocol, bound keys, an erased character and pasted text.
	term.Send("\x1b[113:81;2;81uq? \"#x\x7f\x1b[200~温\\\x1b[201~")
	term.WaitForText(`serial> Qq? "#温\_`)
	term.Send("\r\x1b[27u")
	term.WaitForText("q quit")
	term.Send("rf")
	term.WaitForText("named frame-1")
	quitRun(t, term)
	assert.Regexp(t, `\nserial "e\\n"\n(wait \d+\n)?serial "Qq\? \\"#温\\\\\\n"\n(wait \d+\n)?reset\n`, readText(t, directory, "a.scenario"))
}

func TestMessageDoesNotMoveThePanelUnderRun(t *testing.T) {
	t.Parallel()
	for _, height := range []int{24, 32, 33, 36} {
		term := startIn(t, 132, height, nil, "run", "--", "sh", "-c", litPanel+"read -r _; echo cmd 8d 10; sleep 60")
		term.WaitForText("is running")
		term.WaitUntil("a lit panel", func() bool { return strings.ContainsAny(term.Text(), "█⣿") })
		findSide := func() []int { return regexp.MustCompile(`│`).FindStringIndex(term.Text()) }
		before, rowCount := findSide(), strings.Count(term.Text(), "│")
		term.Send("\r")
		term.WaitForText("warning")
		assert.Equal(t, before, findSide(), height)
		assert.Equal(t, rowCount, strings.Count(term.Text(), "│"), height)
	}
}

func TestRunSuggestsWindowThatFitsHalfBlocksAndStatus(t *testing.T) {
	t.Parallel()
	term := startRun(t, t.TempDir(), resolveRepositoryPath(t, "examples/firmware/menu/menu.hex"), "--size", "64x48", "--button", "ok 2")
	term.Resize(80, 24)
	term.WaitForText("A window of 64x25 or more is recommended")
	term.Resize(64, 25)
	term.WaitForText("█")
	quitRun(t, term)
}
