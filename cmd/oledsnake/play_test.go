//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/game"
	"oledsnake/internal/testkit"
)

// renderReplayLines returns the last frame of a latest-version replay that consists of lines.
func renderReplayLines(t *testing.T, lines ...string) string {
	t.Helper()
	text := fmt.Sprintf("oledsnake replay %d\n%s", game.LatestVersion, strings.Join(lines, "\n"))
	return runOledsnake(t, text, "render", "-", "--as", "replay", "--format", "text")
}

// restartRound waits for the end screen, and repeats sendInput until its lockout has expired and a round starts.
func restartRound(term *testkit.Terminal, sendInput func()) {
	term.WaitForText("play again")
	term.WaitUntil("a new round", func() bool {
		sendInput()
		return strings.Contains(term.Text(), "arrows steer")
	})
}

func TestRecordingReplaysToSamePixels(t *testing.T) {
	t.Parallel()
	recording := writeFile(t, t.TempDir(), "game.replay", "oledsnake replay 1")
	term := start(t, "--record", recording, "--force", "--difficulty", "hard")
	term.WaitForText("arrows choose")
	term.Send("\rwaw")
	restartRound(term, func() { term.Send("\r") })
	term.Send("sa ")
	term.WaitForText("Space resume")
	displayedPixels := term.Pixels()
	old, err := os.ReadFile(recording)
	require.NoError(t, err)
	assert.Equal(t, "oledsnake replay 1", string(old), "the file is unchanged until the recording is committed")

	require.NoError(t, term.Cmd.Process.Signal(syscall.SIGTERM))
	term.WaitForExit()
	assert.Equal(t, displayedPixels, runOledsnake(t, "", "render", recording, "--format", "text"))
	assert.NotEqual(t, displayedPixels, runOledsnake(t, "", "render", recording, "--format", "text", "--frame", "round-1"))
}

func TestTouchEditionWithMouseOnly(t *testing.T) {
	t.Parallel()
	for _, width := range []int{132, 80} {
		t.Run(strconv.Itoa(width), func(t *testing.T) {
			t.Parallel()
			term := startIn(t, width, 36, nil, "--seed", "1")
			term.WaitForText("arrows choose")
			term.Click(30, 60) // scrolls to Settings
			term.Click(30, 36)
			term.Click(2, 8)    // from arcade to the previous edition
			term.Click(112, 56) // back
			term.Click(30, 32)  // Play
			term.Click(64, 32)  // normal difficulty
			term.WaitForText("arrows steer")
			term.Click(96, 34)
			term.WaitForText("Space resume")
			term.Click(96, 34)
			term.Click(96, 54)
			restartRound(term, func() { term.Click(64, 52) }) // RESET
			term.Click(96, 14)
			term.WaitForText("play again")
			term.Click(112, 56) // MENU
			term.WaitForText("arrows choose")
		})
	}
}

// startAndScore starts the pixel edition, whose first food is straight ahead, and waits for a score of 1.
func startAndScore(t *testing.T, env ...string) *testkit.Terminal {
	t.Helper()
	args := strings.Fields("--edition pixel --difficulty hard --walls wrap --seed 1 --sound")
	term := startIn(t, 132, 36, env, args...)
	term.WaitForText("score 1")
	return term
}

func TestQuitDuringRoundSavesScore(t *testing.T) {
	t.Parallel()
	state := "XDG_STATE_HOME=" + t.TempDir()
	term := startAndScore(t, state, "PATH=/nowhere")
	term.WaitUntil("the bell fallback", func() bool {
		_, bells := term.OutputCounts()
		return bells > 0
	})
	term.Send("q")
	term.WaitForExit()
	scores := exec.Command("oledsnake", "scores", "--json")
	scores.Env = []string{state}
	out, err := scores.Output()
	require.NoError(t, err)
	expected := `[{"edition":"pixel","difficulty":"hard","walls":"wrap","maze":"none","bonus":"off","score":1}]`
	assert.JSONEq(t, expected, string(out))
}

func TestUnwritableHomeDoesNotPreventPlay(t *testing.T) {
	t.Parallel()
	term := startAndScore(t, "HOME="+writeFile(t, t.TempDir(), "file", ""), "PATH=/nowhere")
	term.Send("q")
	assert.Equal(t, 0, term.WaitForExit())
	term.WaitForText("scores were not saved")
}

func TestMenuSettingsPersistAndFlagsOverride(t *testing.T) {
	t.Parallel()
	home := []string{"HOME=" + t.TempDir()}
	term := startIn(t, 132, 36, home)
	term.WaitForText("arrows choose")
	term.Send("ssss\rdddsdq")
	term.WaitForExit()
	term = startIn(t, 132, 36, home, "--maze", "rails")
	term.WaitForText("arrows choose")
	term.Send("ssss\r")
	const openSettings = "start menu\npress down\npress down\npress down\npress down\npress ok"
	term.WaitForPixels(renderReplayLines(t, "edition blocks", "difficulty easy", "maze rails", openSettings))
	term = startIn(t, 132, 36, home, "--edition", "text")
	term.WaitForText("arrows steer")
	term.Send("\x1b")
	term.WaitForText("arrows choose")
	term.Send("ssss\r")
	term.WaitForPixels(renderReplayLines(t, "edition text", openSettings))
}

func TestVersusGivesEachPlayerTheirKeys(t *testing.T) {
	t.Parallel()
	term := startIn(t, 80, 24, nil, "--versus", "human")
	term.WaitForText("arrows P1  w a s d P2")
	term.Send("w") // the second snake collides with the top wall
	term.WaitForText("rounds won 1-0")
}

func TestQuitAndResumeDailyGame(t *testing.T) {
	t.Parallel()
	state := []string{"XDG_STATE_HOME=" + t.TempDir()}
	term := startIn(t, 132, 36, state, "--daily=2027-01-08")
	term.WaitForText("daily 2027-01-08")
	term.WaitForText("score 1")
	term.Send(" ")
	term.WaitForText("Space resume")
	pausedPixels := term.Pixels()
	term.Send("q")
	term.WaitForExit()

	term = startIn(t, 132, 36, state, "--resume")
	term.WaitForPixels(pausedPixels)
	term.Send("\x1b")
	term.WaitForText("arrows choose")
	term.Send("q")
	term.WaitForExit()
	scores := exec.Command("oledsnake", "scores", "--top")
	scores.Env = state
	out, err := scores.Output()
	require.NoError(t, err)
	assert.Regexp(t, `daily +1 +1 +2027-01-08 +walls=wrap maze=daily bonus=on +/.*\.replay\n`, string(out))
}

func TestCampaignResumesAtHighestLevel(t *testing.T) {
	t.Parallel()
	state := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(state, "oledsnake"), 0o700))
	writeFile(t, state, "oledsnake/scores.json", `{"version": 2, "campaign": {"furthest_level": 2, "best_total": 9}}`)
	term := startIn(t, 80, 24, []string{"XDG_STATE_HOME=" + state}, "--campaign")
	term.WaitForText("level 2, Stones  6 to eat  total 0  best 9")
}
