package play

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/device"
	"oledsnake/internal/diag"
	"oledsnake/internal/game"
	"oledsnake/internal/game/replay"
	"oledsnake/internal/oled"
	"oledsnake/internal/testkit"
	"oledsnake/internal/timeline"
	"oledsnake/internal/tui"
)

// Indices of editions.
const (
	pixelEdition = 1
	textEdition  = 3
)

const hardDifficulty = 2

func newSession(t *testing.T, setup game.Setup, recording io.Writer) *Session {
	t.Helper()
	setup.Version = game.LatestVersion
	s := NewSession(setup, recording, openStoreAt(newTempPath(t)))
	t.Cleanup(s.store.flush)
	return s
}

func (s *Session) pressButtons(buttons ...device.Button) {
	for _, b := range buttons {
		s.HandleInput(device.Input{Button: b})
	}
}

func (s *Session) doubleSpeed(times int) {
	for range times {
		s.HandleCommand(tui.ControlFaster)
	}
}

// playReplay returns the last frame of recording and asserts that playback reports no diagnostics.
func playReplay(t *testing.T, recording string) string {
	t.Helper()
	var log diag.Log
	var last oled.Frame
	for snapshot := range replay.Snapshots(t.Context(), "r", strings.NewReader(recording), timeline.NamedFrames, &log) {
		last = snapshot.Frame
	}
	assert.Empty(t, log.Diagnostics)
	return last.Bitmap().String()
}

func solveWithoutRecording(settings game.Settings, seed uint64, games int) Summary {
	return Solve(game.Setup{Version: game.LatestVersion, Settings: settings, Seed: seed}, games, io.Discard, func(int) {})
}

func TestAutopilotWinsEveryEditionAndMaze(t *testing.T) {
	for edition, name := range game.Edition.Values() {
		for maze := range game.Custom {
			if edition == pixelEdition && (maze != 1 || testing.Short()) {
				continue
			}
			settings := game.Settings{game.Edition: uint8(edition), game.Maze: maze, game.Foods: 2 * maze}
			gameCount := 2
			if edition == pixelEdition { // a game takes over a million steps
				gameCount = 1
			}
			assert.Equal(t, gameCount, solveWithoutRecording(settings, 1, gameCount).WinCount, "%s, maze %d", name, maze)
		}
	}
}

func TestAcceleratedAutopilotReplaysExactly(t *testing.T) {
	var recording strings.Builder
	s := newSession(t, game.Setup{Seed: 3, Autopilot: true}, &recording)
	s.doubleSpeed(8)
	for deadline, ok := s.NextDeadline(); ok; deadline, ok = s.NextDeadline() {
		require.Less(t, deadline, oled.Millis(60_000), "a board fills within a minute")
		s.Advance(deadline)
		if s.isAutopilotActive() {
			s.pressButtons(device.Up) // must be ignored while the autopilot is active
		}
	}
	s.Close()
	require.Equal(t, game.Won, s.game.State())
	assert.NoFileExists(t, s.store.file.Path)
	snapshot, _ := s.Render()
	assert.Equal(t, snapshot.Bitmap().String(), playReplay(t, recording.String()))
}

// The autopilot's recorded inputs, replayed as player inputs, win every level in order.
func TestReplayWinsEveryLevel(t *testing.T) {
	for seed := range uint64(5) {
		var recording strings.Builder
		s := newSession(t, game.Setup{Seed: seed, Start: game.StartCampaign, Autopilot: true}, &recording)
		for level := 1; level <= game.NumLevels; level++ {
			require.Equal(t, level, s.game.Status().Level)
			s.Advance(s.now + 3_600_000)
			s.recorder.WriteLine(s.game.Now(), "expect state won")
			s.Advance(s.now + 500)
			s.pressButtons(device.OK)
		}
		s.Close()
		assert.Zero(t, s.game.Records().Campaign)
		playReplay(t, strings.Replace(recording.String(), "autopilot on\n", "", 1))
	}
}

func TestPlaybackSpeedDoublesAndHalves(t *testing.T) {
	s := newSession(t, game.Setup{Autopilot: true}, io.Discard)
	s.doubleSpeed(3)
	s.HandleCommand(tui.ControlSlower)
	s.Advance(100)
	assert.Equal(t, oled.Millis(400), s.game.Now())
	assert.Equal(t, "score 0  autopilot x4", s.formatStatus())
}

func TestStatusShowsPreviousBest(t *testing.T) {
	settings := game.Settings{game.Edition: pixelEdition}
	s := newSession(t, game.Setup{Settings: settings, Records: game.Records{Best: game.Scores{settings: 1}}}, io.Discard)
	assert.Equal(t, "score 0  best 1", s.formatStatus())
	s.Advance(3000)
	assert.Equal(t, "score 1  best 1", s.formatStatus())
	s.pressButtons(device.Back, device.Down, device.Down, device.Down, device.OK)
	assert.Equal(t, "level 1, Meadow  5 to eat  total 0", s.formatStatus())
}

func TestStalledAutopilotPausesAndReportsCause(t *testing.T) {
	settings := game.Settings{game.Edition: textEdition, game.Maze: game.Custom}
	openRow := strings.Repeat(".", 18)
	maze, err := game.NewCustomMaze([]string{openRow, openRow, openRow, openRow[2:] + "#."}, settings)
	require.NoError(t, err)
	var recording strings.Builder
	s := newSession(t, game.Setup{Seed: 1, Settings: settings, CustomMaze: maze, Start: game.StartMenu}, &recording)
	s.pressButtons(device.Up, device.OK)
	for range 2 { // after resuming, the solver stalls again
		s.Advance(s.now + 3_600_000)
		assert.Equal(t, game.Paused, s.game.State())
		require.Len(t, s.buildCaption().Messages, 1)
		assert.Contains(t, s.buildCaption().Messages[0], "no safe path to the food at row 4, column 18")
		s.pressButtons(device.Pause)
	}
	s.pressButtons(device.Back)
	assert.Empty(t, s.buildCaption().Messages)
	s.Close()
	snapshot, _ := s.Render()
	assert.Equal(t, snapshot.Bitmap().String(), playReplay(t, recording.String()), "the replay embeds the custom maze")
}

// BenchmarkAutopilot plays one game per iteration, starting at seed 1. Use -benchtime 50x.
func BenchmarkAutopilot(b *testing.B) {
	for edition, name := range game.Edition.Values() {
		b.Run(name, func(b *testing.B) {
			var seed uint64
			var steps float64
			for b.Loop() {
				seed++
				steps += solveWithoutRecording(game.Settings{game.Edition: uint8(edition)}, seed, 1).MeanSteps
			}
			b.ReportMetric(steps/float64(b.N), "steps")
			testkit.ReportBaselineUnits(b, b.N)
		})
	}
}

// BenchmarkAllFrames replays a complete game of the pixel edition and draws every step. Metrics are per frame.
func BenchmarkAllFrames(b *testing.B) {
	var recording strings.Builder
	setup := game.Setup{Version: game.LatestVersion, Settings: game.Settings{game.Edition: pixelEdition}, Seed: 1}
	Solve(setup, 1, &recording, func(int) {})
	frameCount := 0
	for b.Loop() {
		r := strings.NewReader(recording.String())
		for range replay.Snapshots(b.Context(), "r", r, timeline.AllFrames, new(diag.Log)) {
			frameCount++
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(frameCount), "ns/frame")
	testkit.ReportBaselineUnits(b, frameCount)
}

func TestAnimationFrameRateIsLimited(t *testing.T) {
	const fastStepInterval = 45 // the minimum of the hard arcade edition, with 5 animation frames in each step
	settings := game.Settings{game.Edition: game.Arcade, game.Difficulty: hardDifficulty, game.Foods: 8}
	s := newSession(t, game.Setup{Settings: settings}, io.Discard)
	for s.game.Round().Score() < 60 {
		s.scoreAtLeast(t, s.game.Score()+1)
	}
	stepTime, _ := s.game.NextStepTime()
	s.Advance(stepTime - s.game.Now())
	start := s.now
	var frameTimes []oled.Millis
	for s.now < start+fastStepInterval {
		deadline, _ := s.NextDeadline()
		s.Advance(deadline)
		frameTimes = append(frameTimes, deadline-start)
	}
	assert.Equal(t, []oled.Millis{16, 32, fastStepInterval}, frameTimes)
}
