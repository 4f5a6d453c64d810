package play

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/app/userdata"
	"oledsnake/internal/device"
	"oledsnake/internal/game"
	"oledsnake/internal/oled"
	"oledsnake/internal/tui"
)

// openSession starts a session on date with the data that is stored beside path, as the play command does.
func openSession(path, date string, setup game.Setup, recording io.Writer) *Session {
	store := openStore(&userdata.File{Path: path}, StoreOptions{Date: date, Today: date})
	setup.Version = game.LatestVersion
	setup.Date = date
	setup.Records = store.Records
	setup.Saved = store.Saved
	setup.Preferences = store.Choices.Preferences
	return NewSession(setup, recording, store)
}

// scoreAtLeast sends solver inputs as the player's, from the start of a round, until the score reaches minScore.
func (s *Session) scoreAtLeast(t *testing.T, minScore int) *Session {
	t.Helper()
	for s.game.Score() < minScore {
		require.NoError(t, s.autopilot.playUntil(s.game.Now()+100))
	}
	return s
}

// playScoredRun plays one run to minScore, ends it, and closes the session.
func playScoredRun(t *testing.T, path, date string, setup game.Setup, minScore int) {
	t.Helper()
	s := openSession(path, date, setup, io.Discard).scoreAtLeast(t, minScore)
	s.pressButtons(device.Back)
	s.Close()
	require.Empty(t, s.store.Notices())
}

func (s *Session) assertReplaysExactly(t *testing.T, recording *strings.Builder) {
	t.Helper()
	s.Close()
	snapshot, _ := s.Render()
	assert.Equal(t, snapshot.Bitmap().String(), playReplay(t, recording.String()))
}

func listReplayFiles(path string) []string {
	paths, _ := filepath.Glob(filepath.Join(filepath.Dir(path), replayDirectoryName, "*.replay"))
	return paths
}

func TestTopTenKeepsOnlyItsReplays(t *testing.T) {
	path := newTempPath(t)
	for score := 1; score <= 13; score++ {
		playScoredRun(t, path, testDate, game.Setup{}, score)
	}
	require.Len(t, listReplayFiles(path), game.TopCount)
	store := openStoreAt(path)
	for i, entry := range store.Records.Top {
		assert.Equal(t, []any{13 - i, testDate}, []any{entry.Score, entry.Date})
		text, err := os.ReadFile(getReplayPath(store.file, entry.ReplayID))
		require.NoError(t, err)
		playReplay(t, fmt.Sprint(string(text), "expect score ", entry.Score))
	}
}

func TestScoresPagePlaysAStoredReplay(t *testing.T) {
	path := newTempPath(t)
	playScoredRun(t, path, testDate, game.Setup{}, 3)
	var recording strings.Builder
	s := openSession(path, testDate, game.Setup{Start: game.StartMenu}, &recording)
	s.pressButtons(device.Up, device.Up, device.OK, device.OK)
	lastStatus := ""
	for deadline, ok := s.NextDeadline(); ok; deadline, ok = s.NextDeadline() {
		lastStatus = s.formatStatus()
		s.Advance(deadline)
	}
	assert.Regexp(t, "^replay x1  score [23]$", lastStatus)
	assert.True(t, s.game.IsInSubmenu())

	require.NoError(t, os.Remove(listReplayFiles(path)[0]))
	s.pressButtons(device.OK)
	assert.Len(t, s.buildCaption().Messages, 1)
	s.assertReplaysExactly(t, &recording)
}

func TestQuitSavesTheRunUntilItEnds(t *testing.T) {
	path := newTempPath(t)
	first := openSession(path, testDate, game.Setup{Settings: game.Settings{game.Edition: game.Arcade}}, io.Discard)
	first.scoreAtLeast(t, 9).Close()
	openSession(path, testDate, game.Setup{Start: game.StartMenu}, io.Discard).Close()

	var recording strings.Builder
	s := openSession(path, testDate, game.Setup{Start: game.StartMenu}, &recording)
	s.pressButtons(device.OK)
	require.Equal(t, game.Paused, s.game.State())
	assert.Equal(t, first.game.Score(), s.game.Score())
	s.assertReplaysExactly(t, &recording)
	assert.Empty(t, openStoreAt(path).Records.Top)

	s = openSession(path, testDate, game.Setup{Start: game.StartResume}, io.Discard)
	s.pressButtons(device.OK)
	s.Advance(60_000)
	s.store.flush()
	store := openStoreAt(path)
	assert.Nil(t, store.Saved)
	require.Len(t, store.Records.Top, 1)
	assert.Equal(t, s.game.Score(), store.Records.Top[0].Score)
}

func TestResumedRunKeepsItsCustomMaze(t *testing.T) {
	path := newTempPath(t)
	settings := game.Settings{game.Edition: game.Arcade, game.Maze: game.Custom}
	rows := slices.Repeat([]string{strings.Repeat(".", 25)}, 11)
	rows[2] = "........########........."
	maze, err := game.NewCustomMaze(rows, settings)
	require.NoError(t, err)
	identity := IdentifyMaze(rows, "bar.maze")
	setup := game.Setup{Version: game.LatestVersion, Settings: settings, CustomMaze: maze}
	NewSession(setup, io.Discard, openStoreForMaze(path, identity)).scoreAtLeast(t, 3).Close()
	assert.Nil(t, openStoreForMaze(path, MazeIdentity{ID: "own-other"}).Saved)

	var recording strings.Builder
	s := openSession(path, testDate, game.Setup{Start: game.StartResume}, &recording)
	s.pressButtons(device.OK)
	s.Advance(60_000)
	s.assertReplaysExactly(t, &recording)
	scores, err := readScores(s.store.file)
	require.NoError(t, err)
	assert.Equal(t, []Score{{NameSettings(settings, identity), "bar.maze", s.game.Score()}}, scores.Scores)
	assert.Equal(t, identity.ID, scores.Top[0].Maze)
}

func TestReplacedSavedRunIsScored(t *testing.T) {
	path := newTempPath(t)
	openSession(path, testDate, game.Setup{}, io.Discard).scoreAtLeast(t, 2).Close()
	openSession(path, testDate, game.Setup{}, io.Discard).scoreAtLeast(t, 1).Close()
	require.Len(t, openStoreAt(path).Records.Top, 1)
	assert.Equal(t, 2, openStoreAt(path).Records.Top[0].Score)
}

func TestRunWithoutProgressKeepsTheSavedRun(t *testing.T) {
	path := newTempPath(t)
	openSession(path, testDate, game.Setup{}, io.Discard).scoreAtLeast(t, 2).Close()
	expected := openStoreAt(path).Saved
	openSession(path, testDate, game.Setup{}, io.Discard).Close()
	assert.Equal(t, expected, openStoreAt(path).Saved)
	assert.Empty(t, openStoreAt(path).Records.Top)
}

func TestDailyGameFollowsTheDate(t *testing.T) {
	path := newTempPath(t)
	var recording strings.Builder
	s := openSession(path, "2026-12-31", game.Setup{Start: game.StartDaily}, &recording)
	for _, c := range []struct {
		today  string
		streak int
	}{{"2027-01-01", 2}, {"2027-01-02", 3}, {"2027-01-04", 1}} {
		runDate := s.game.Status().Date
		s.GetToday = func() string { return c.today }
		s.scoreAtLeast(t, 2).pressButtons(device.Back)
		s.store.flush()
		scores, err := readScores(s.store.file)
		require.NoError(t, err)
		assert.Equal(t, runDate, scores.Ghosts[0].Date, "a run keeps the date on which it started")
		assert.Equal(t, runDate, scores.Streak.LastDate)

		s.pressButtons(device.OK)
		assert.Equal(t, game.Status{Mode: game.StartDaily, Date: c.today, Streak: c.streak}, s.game.Status())
		assert.Nil(t, s.game.Records().Ghost)
	}
	s.assertReplaysExactly(t, &recording)
	scores, err := readScores(s.store.file)
	require.NoError(t, err)
	assert.Equal(t, Streak{LastDate: "2027-01-04", DayCount: 1}, scores.Streak)
}

func TestCampaignRunEntersTheTopTen(t *testing.T) {
	path := newTempPath(t)
	playScoredRun(t, path, testDate, game.Setup{Start: game.StartCampaign}, 2)
	store := openStoreAt(path)
	require.Len(t, store.Records.Top, 1)
	entry := store.Records.Top[0]
	assert.Equal(t, game.Entry{Mode: game.StartCampaign, Score: 2, Level: 1, Date: testDate, ReplayID: entry.ReplayID}, entry)
	_, err := store.loadReplay(entry.ReplayID)
	assert.NoError(t, err)
}

func TestDamagedSavedRunIsReportedAndKept(t *testing.T) {
	path := newTempPath(t)
	savedPath := filepath.Join(filepath.Dir(path), savedFileName)
	require.NoError(t, os.WriteFile(savedPath, []byte("oledsnake replay 3\nwai"), 0o600))
	s := openSession(path, testDate, game.Setup{}, io.Discard)
	assert.Contains(t, s.store.Notices()[0], savedPath+":2: unknown command")
	s.Close()
	assert.FileExists(t, savedPath+".unreadable-1")
	assert.NotNil(t, openStoreAt(path).Saved)
}

func TestStreakAndGhostPersist(t *testing.T) {
	path := newTempPath(t)
	daily := game.Setup{Start: game.StartDaily}
	for _, c := range []struct {
		date   string
		streak int
	}{{"2026-12-31", 1}, {"2027-01-01", 2}, {"2027-01-01", 2}, {"2027-01-02", 3}, {"2027-01-04", 1}} {
		playScoredRun(t, path, c.date, daily, 3)
		progress := openSession(path, c.date, daily, io.Discard).game.Records().Daily
		assert.Equal(t, c.streak, progress.Streak, c.date)
		assert.GreaterOrEqual(t, progress.Best, 3)
	}
	var recording strings.Builder
	s := openSession(path, "2027-01-04", daily, &recording)
	s.Advance(2500)
	s.assertReplaysExactly(t, &recording)
	assert.Contains(t, recording.String(), "\nghost press ")
}

func TestDailyStorageIsBounded(t *testing.T) {
	path := newTempPath(t)
	for day := 10; day < 30; day++ {
		playScoredRun(t, path, fmt.Sprint("2027-01-", day), game.Setup{Start: game.StartDaily}, 1)
	}
	assert.Len(t, listReplayFiles(path), game.TopCount+maxGhostCount)
}

func TestThemeAndSoundPersist(t *testing.T) {
	t.Setenv("PATH", "") // no audio player
	path := newTempPath(t)
	var recording strings.Builder
	s := openSession(path, testDate, game.Setup{Start: game.StartMenu}, &recording)
	s.pressButtons(device.Up, device.Up, device.Up, device.OK, device.Up, device.Up, device.Right)
	s.HandleCommand(tui.ControlSound)
	s.assertReplaysExactly(t, &recording)
	store := openStoreAt(path)
	assert.Equal(t, game.Preferences{Theme: oled.Blue, Sound: true}, store.Choices.Preferences)
	assert.False(t, store.HasSettings)
}

func TestFailedReplayWriteLeavesScoresIntact(t *testing.T) {
	path := copyFixture(t, "scores-v2.json")
	expected := openStoreAt(path).Records
	blockScoreSaves(t, path)
	s := openSession(path, testDate, game.Setup{}, io.Discard).scoreAtLeast(t, 1)
	s.pressButtons(device.Back)
	s.Close()
	assert.Contains(t, s.store.Notices()[0], "scores were not saved")
	assert.Equal(t, expected, openStoreAt(path).Records)
}

func TestReplayNameOutsideTheDirectoryIsIgnored(t *testing.T) {
	store := openStoreAt(newTempPath(t))
	assert.Empty(t, getReplayPath(store.file, "../scores.json"))
}

// blockScoreSaves makes each save of a score with a replay fail, until unblock is called.
func blockScoreSaves(t *testing.T, path string) (unblock func()) {
	t.Helper()
	blocker := filepath.Join(filepath.Dir(path), replayDirectoryName)
	require.NoError(t, os.WriteFile(blocker, nil, 0o600))
	return func() { require.NoError(t, os.Remove(blocker)) }
}

func TestFailedSaveIsDisplayedUntilARetrySucceeds(t *testing.T) {
	path := newTempPath(t)
	unblock := blockScoreSaves(t, path)
	s := openSession(path, testDate, game.Setup{}, io.Discard).scoreAtLeast(t, 1)
	s.pressButtons(device.Back)
	s.store.flush()
	require.Len(t, s.WakeChannel(), 1)
	assert.Contains(t, s.getCaption().Messages[0], "scores are not saved yet")
	unblock()
	s.Close()
	assert.Empty(t, s.getCaption().Messages)
	assert.Len(t, openStoreAt(path).Records.Top, 1)
}

func TestSavedRunRemainsUntilItsScoreIsStored(t *testing.T) {
	path := newTempPath(t)
	openSession(path, testDate, game.Setup{}, io.Discard).scoreAtLeast(t, 2).Close()
	expected := openStoreAt(path).Saved
	unblock := blockScoreSaves(t, path)

	s := openSession(path, testDate, game.Setup{}, io.Discard).scoreAtLeast(t, 1)
	s.Close()
	assert.Contains(t, s.store.Notices()[0], "the unfinished game was not saved")
	assert.Equal(t, expected, openStoreAt(path).Saved)

	s = openSession(path, testDate, game.Setup{Start: game.StartResume}, io.Discard)
	s.pressButtons(device.Back)
	s.store.flush()
	assert.Equal(t, expected, openStoreAt(path).Saved)
	unblock()
	s.Close()
	assert.Nil(t, openStoreAt(path).Saved)
	assert.Len(t, openStoreAt(path).Records.Top, 1)
}

func TestCachedCaptionMatchesTheGame(t *testing.T) {
	for _, usesAutopilot := range []bool{false, true} {
		s := newSession(t, game.Setup{Start: game.StartDaily, Autopilot: usesAutopilot}, io.Discard)
		s.doubleSpeed(1)
		for now := oled.Millis(0); now < 10_000; now += 7 {
			s.Advance(now)
			require.Equal(t, s.buildCaption(), s.getCaption(), "at %d ms", now)
		}
	}
}
