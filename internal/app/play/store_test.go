package play

import (
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/app/userdata"
	"oledsnake/internal/game"
	"oledsnake/internal/oled"
)

const (
	testDate      = "2027-01-08"
	storedSamples = "../../../testdata/stored"
)

func newTempPath(t *testing.T) string {
	t.Helper()
	return filepath.Join(t.TempDir(), "scores.json")
}

func openStoreAt(path string) *Store { return openStoreForMaze(path, MazeIdentity{}) }

func openStoreForMaze(path string, maze MazeIdentity) *Store {
	return openStore(&userdata.File{Path: path}, StoreOptions{Maze: maze, Date: testDate, Today: testDate})
}

func copyFixture(t *testing.T, sample string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(storedSamples, sample))
	require.NoError(t, err)
	path := newTempPath(t)
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return path
}

func saveRecords(s *Store, records game.Records) {
	s.saveRecords(records)
	s.flush()
}

func newRecords(settings game.Settings, score int) game.Records {
	return game.Records{Best: game.Scores{settings: score}}
}

func TestFlushRetriesFailedSave(t *testing.T) {
	directory := filepath.Join(t.TempDir(), "state")
	path := filepath.Join(directory, "scores.json")
	require.NoError(t, os.WriteFile(directory, nil, 0o600)) // a regular file at this path makes MkdirAll fail
	store := openStoreAt(path)
	records := newRecords(game.Settings{}, 7)
	store.saveRecords(records)
	store.saveTask.wait()
	require.NoError(t, os.Remove(directory))
	saveRecords(store, records)
	assert.Empty(t, store.Notices())
	assert.Equal(t, records, openStoreAt(path).Records)
}

func TestConcurrentStoresMergeRecords(t *testing.T) {
	path := newTempPath(t)
	expected := game.Records{Best: game.Scores{}, Campaign: game.Progress{MaxLevel: 8, BestTotal: 100}}
	var writers sync.WaitGroup
	for i := range 9 {
		settings := game.Settings{game.Foods: uint8(i)}
		expected.Best[settings] = 10 + i
		records := newRecords(settings, 10+i)
		records.Campaign = game.Progress{MaxLevel: i, BestTotal: 100 - i}
		store := openStoreAt(path)
		writers.Go(func() { saveRecords(store, records) })
	}
	writers.Wait()
	saveRecords(openStoreAt(path), newRecords(game.Settings{}, 1)) // a lower score does not replace the record
	assert.Equal(t, expected, openStoreAt(path).Records)
}

func TestVersion1ScoresArePreserved(t *testing.T) {
	path := copyFixture(t, "scores-v1.json")
	s := openStoreAt(path)
	assert.Equal(t, NamedSettings{"touch", "hard", "wrap", "rails", "on", 0}, NameSettings(s.Choices.Settings, MazeIdentity{}))
	assert.Equal(t, game.Scores{{}: 12, s.Choices.Settings: 31}, s.Records.Best)

	twoFoods := game.Settings{game.Foods: 1}
	saveRecords(s, newRecords(twoFoods, 3))
	assert.Equal(t, game.Scores{{}: 12, s.Choices.Settings: 31, twoFoods: 3}, openStoreAt(path).Records.Best)
}

func TestVersion2Opens(t *testing.T) {
	s := openStoreForMaze(copyFixture(t, "scores-v2.json"), MazeIdentity{ID: "own-0123456789abcdef"})
	assert.Equal(t, game.Settings{game.Foods: 2}, s.Choices.Settings)
	customMaze := game.Settings{game.Edition: textEdition, game.Maze: game.Custom}
	assert.Equal(t, game.Records{
		Best:     game.Scores{{}: 12, s.Choices.Settings: 40, customMaze: 7},
		Campaign: game.Progress{MaxLevel: 6, BestTotal: 58},
		Top: []game.Entry{
			{Mode: game.StartCampaign, Score: 58}, {Settings: s.Choices.Settings, Score: 40}, {Score: 12}, {Settings: customMaze, Score: 7},
		},
	}, s.Records)
}

func TestVersion3Opens(t *testing.T) {
	directory := t.TempDir()
	require.NoError(t, os.CopyFS(directory, os.DirFS(storedSamples+"/state-v3")))
	s := openStoreAt(filepath.Join(directory, scoreFileName))
	assert.Equal(t, game.Preferences{Theme: oled.Blue}, s.Choices.Preferences)
	assert.Equal(t, game.DailyProgress{Streak: 1, HasPlayedToday: true, Best: 1}, s.Records.Daily)
	assert.Len(t, s.Records.Top, 2)
	assert.NotNil(t, s.Records.Ghost)
	assert.True(t, s.Saved.IsUnfinished())
	for _, path := range append(listReplayFiles(s.file.Path), s.savedRun.file.Path) {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		playReplay(t, string(text))
	}
	assert.Empty(t, s.Notices())
}

func TestCustomMazeScoresAreKeyedByContent(t *testing.T) {
	path := newTempPath(t)
	settings := game.Settings{game.Maze: game.Custom}
	first := openStoreForMaze(path, IdentifyMaze([]string{".#"}, "a.maze"))
	first.saveRecords(newRecords(settings, 5))
	first.saveChoices(Choices{Settings: settings})
	first.flush()
	saveRecords(openStoreForMaze(path, IdentifyMaze([]string{"#."}, "a.maze")), newRecords(settings, 9))

	moved := openStoreForMaze(path, IdentifyMaze([]string{".#"}, "b.maze"))
	assert.Equal(t, game.Scores{settings: 5}, moved.Records.Best)
	assert.Zero(t, moved.Choices.Settings, "a custom maze selection is not restored")
	assert.Empty(t, openStoreAt(path).Records.Best)
}

func TestUnreadableFileIsNeverOverwritten(t *testing.T) {
	path := newTempPath(t)
	for contents, noticeSuffix := range map[string]string{
		"{ damaged":                    ".unreadable-",
		"[]":                           ".unreadable-",
		"":                             ".unreadable-",
		`{"version": 4, "scores": {}}`: " was not modified",
	} {
		require.NoError(t, os.WriteFile(path, []byte(contents), 0o600))
		s := openStoreAt(path)
		saveRecords(s, newRecords(game.Settings{}, 5))
		require.Len(t, s.Notices(), 1)
		require.Contains(t, s.Notices()[0], path+noticeSuffix)
		preservedPath := regexp.MustCompile(regexp.QuoteMeta(path) + `\S*`).FindString(s.Notices()[0])
		preservedContents, err := os.ReadFile(preservedPath)
		require.NoError(t, err)
		assert.Equal(t, contents, string(preservedContents))
	}
}
