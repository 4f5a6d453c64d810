package play

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"oledsnake/internal/app/userdata"
	"oledsnake/internal/device"
	"oledsnake/internal/game"
	"oledsnake/internal/game/replay"
	"oledsnake/internal/oled"
)

func addStoredSeeds(f *testing.F, samples ...string) {
	f.Helper()
	for _, sample := range samples {
		data, err := os.ReadFile(filepath.Join(storedSamples, sample))
		require.NoError(f, err)
		f.Add(data)
	}
}

// assertRecordingMatches presses buttons in a game, and asserts that its recording plays back to the same frame.
func assertRecordingMatches(t *testing.T, setup game.Setup, buttons ...device.Button) *game.Game {
	t.Helper()
	setup.Version = game.LatestVersion
	setup.Date = testDate
	var recording strings.Builder
	var snapshot oled.Snapshot
	recorder := replay.NewRecorder(setup, &recording)
	for _, button := range buttons {
		recorder.Input(device.Input{Button: button})
		recorder.Advance(recorder.Game.Now() + 400)
		recorder.Game.Draw(&snapshot)
	}
	recorder.End()
	require.Equal(t, snapshot.Bitmap().String(), playReplay(t, recording.String()))
	return recorder.Game
}

// Every score file that opens gives a playable game, and keeps its records when it is saved.
func FuzzScoreFile(f *testing.F) {
	addStoredSeeds(f, "scores-v1.json", "scores-v2.json", "state-v3/scores.json")
	f.Add([]byte(`{"version":3,"campaign":{"furthest_level":99},"top":[{"mode":"campaign","score":-1,"level":99}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := parseScores(data)
		if err != nil {
			return
		}
		options := StoreOptions{Date: testDate, Today: testDate}
		records, choices := file.extractRecords(options), file.extractChoices()
		setup := game.Setup{Start: game.StartMenu, Settings: choices.Settings, Preferences: choices.Preferences, Records: records}
		assertRecordingMatches(t, setup, device.Up, device.Up, device.OK, device.Right, device.Right, device.Back, device.Down, device.Down, device.OK)

		file.mergeRecords(game.Records{}, options)
		data, err = file.encode()
		require.NoError(t, err)
		file, err = parseScores(data)
		require.NoError(t, err)
		require.Equal(t, records, file.extractRecords(options))
		require.Equal(t, choices, file.extractChoices())
	})
}

// Every saved run that opens can be scored, resumed and saved again.
func FuzzSavedRun(f *testing.F) {
	addStoredSeeds(f, "state-v3/saved.replay", "recording-v1.replay", "recording-v2.replay")
	for _, start := range []game.Start{game.StartRound, game.StartCampaign, game.StartVersus} {
		recorder := replay.NewRecorder(game.Setup{Version: game.LatestVersion, Start: start}, io.Discard)
		recorder.Advance(1200)
		recorder.Input(device.Input{Button: device.Down})
		f.Add([]byte(replay.Format(recorder.Game.SaveRun())))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file := savedRunFile{file: &userdata.File{Path: savedFileName}}
		run, err := file.parse(data)
		if err != nil || run == nil || run.Duration > 600_000 { // a wrapping snake can run for days
			return
		}
		if entry := run.BuildEntry(testDate); entry != nil {
			newTopScore(*entry, MazeIdentity{})
		}
		resumed := assertRecordingMatches(t, game.Setup{Start: game.StartResume, Saved: run}, device.OK, device.Up, device.Left)
		if run = resumed.SaveRun(); run != nil {
			run, err = file.parse([]byte(replay.Format(run)))
			require.NoError(t, err)
			require.True(t, run.IsUnfinished())
		}
	})
}
