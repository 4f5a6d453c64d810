package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"

	"oledsnake/internal/app/prefetch"
	"oledsnake/internal/app/userdata"
	"oledsnake/internal/game"
)

// Names in the state directory.
const (
	scoreFileName       = "scores.json"
	savedFileName       = "saved.replay"
	replayDirectoryName = "replays"
)

// ReadScores returns the contents of the user's score file, with the path of each replay in Top.
func ReadScores() (ScoreFile, error) {
	file, err := userdata.Open(scoreFileName)
	if err != nil {
		return parseScores(nil) // without a home directory there is no score file
	}
	scores, err := readScores(file)
	if err != nil {
		return scores, fmt.Errorf("cannot read %s: %w", file.Path, err)
	}
	for i := range scores.Top {
		scores.Top[i].Replay = getReplayPath(file, scores.Top[i].Replay)
	}
	return scores, nil
}

func readScores(file *userdata.File) (ScoreFile, error) {
	data, err := file.Read()
	if err != nil {
		return ScoreFile{}, err
	}
	return parseScores(data)
}

// Choices holds the menu's selections that persist across sessions.
type Choices struct {
	Settings    game.Settings
	Preferences game.Preferences
}

// StoreOptions identifies the session that a Store serves.
type StoreOptions struct {
	// Maze identifies the session's custom maze, if any.
	Maze MazeIdentity
	// Date is the date of the daily game, and Today is the current date.
	Date, Today string
}

// Store persists the records, the menu's choices and the saved run. Errors do not interrupt the game; the caption
// and Notices report them.
type Store struct {
	// Records and Choices are the values most recently loaded or submitted for saving.
	Records game.Records
	Choices Choices
	// HasSettings is true if Choices.Settings was loaded from the score file.
	HasSettings bool
	// Saved is the run that this session can resume, or nil.
	Saved *game.Recording

	options        StoreOptions
	sessionChoices Choices // the game's choices at the last comparison, including flag overrides
	saveTask       task
	// warning describes the failure of the last save, or is nil. wake is notified when it may have changed.
	warning atomic.Pointer[string]
	wake    prefetch.Notifier

	// Only saveTask accesses these fields while it runs.
	file           *userdata.File // nil if there is no state directory
	savedRun       savedRunFile
	pendingChanges []func(*ScoreFile) // retained until a save succeeds
	pendingReplays map[string]string  // text by file name
	err            error
}

// OpenStore loads the user's score file and saved run.
func OpenStore(options StoreOptions) *Store {
	file, err := userdata.Open(scoreFileName)
	if err != nil {
		s := newStore(options)
		s.err = err
		return s
	}
	return openStore(file, options)
}

func newStore(options StoreOptions) *Store {
	return &Store{options: options, pendingReplays: map[string]string{}, wake: prefetch.NewNotifier()}
}

// Paths returns the paths of the score file and the saved run, or nil if there is no state directory.
func (s *Store) Paths() []string {
	if s.file == nil {
		return nil
	}
	return []string{s.file.Path, s.savedRun.file.Path}
}

func openStore(file *userdata.File, options StoreOptions) *Store {
	s := newStore(options)
	s.file = file
	s.savedRun.file = &userdata.File{Path: filepath.Join(filepath.Dir(file.Path), savedFileName)}
	s.loadSavedRun()
	scores, err := readScores(file)
	if err != nil {
		s.updateFile() // moves an unreadable file to a backup path
		return s
	}
	s.Records = scores.extractRecords(s.options)
	s.Records.Ghost, _ = s.loadReplay(scores.findDailyBest(options.Date).Replay) // the game works without a ghost
	s.Choices = scores.extractChoices()
	s.HasSettings = scores.Last != NamedSettings{}
	return s
}

// loadSavedRun sets Saved, unless the run is in a custom maze other than the session's. Scores are keyed by one
// custom maze per session, so a session without one adopts the saved run's.
func (s *Store) loadSavedRun() {
	saved := s.savedRun.load()
	maze := identifyRecordedMaze(saved)
	s.options.Maze = cmp.Or(s.options.Maze, maze)
	if maze.ID == "" || maze.ID == s.options.Maze.ID {
		s.Saved = saved
	}
}

// saveRecords saves records in the background if they differ from the stored values.
func (s *Store) saveRecords(records game.Records) {
	if !records.Equal(s.Records) {
		s.Records = records
		options := s.options // Today may change before the save
		s.startSave(func() { s.queueChange(func(f *ScoreFile) { f.mergeRecords(records, options) }) })
	}
}

// saveChoices saves, in the background, those of choices that have changed since the last call.
func (s *Store) saveChoices(choices Choices) {
	previous := s.sessionChoices
	if choices != previous {
		s.sessionChoices = choices
		s.startSave(func() { s.queueChange(func(f *ScoreFile) { f.mergeChoices(previous, choices, s.options.Maze) }) })
	}
}

// saveEntry saves a run's result and its replay in the background.
func (s *Store) saveEntry(e game.Entry) { s.startSave(func() { s.queueEntry(e) }) }

// startSave calls prepare and then saves the pending changes, after all earlier saves.
func (s *Store) startSave(prepare func()) {
	s.saveTask.start(func(context.Context) {
		prepare()
		s.savePendingChanges()
	})
}

func (s *Store) savePendingChanges() {
	if len(s.pendingChanges) == 0 {
		return
	}
	s.updateFile()
	var warning *string
	if s.err != nil {
		warning = new(fmt.Sprintf("scores are not saved yet: %v", s.err))
	}
	if s.warning.Swap(warning) != nil || warning != nil {
		s.wake.Notify()
	}
}

func (s *Store) queueChange(change func(*ScoreFile)) {
	s.pendingChanges = append(s.pendingChanges, change)
}

func (s *Store) queueEntry(e game.Entry) {
	score, replayText := newTopScore(e, s.options.Maze)
	if replayText != "" {
		s.pendingReplays[score.Replay] = replayText
	}
	s.queueChange(func(f *ScoreFile) { f.addTopScore(score) })
}

// saveRun replaces the saved run with run, in the background. wasResumed reports whether the session has resumed
// Saved. If run is nil, a resumed run is removed once its score is stored. A replaced run that was not resumed is
// scored.
func (s *Store) saveRun(run *game.Recording, wasResumed bool) {
	if s.file == nil || run == nil && !wasResumed {
		return
	}
	today := s.options.Today
	saveScore := func(replaced *game.Recording) error {
		entry := replaced.BuildEntry(today)
		if entry == nil {
			return nil
		}
		s.queueEntry(*entry)
		s.savePendingChanges()
		if s.err != nil {
			return errors.New("cannot store the score of the saved game that it holds")
		}
		return nil
	}
	s.startSave(func() {
		s.savePendingChanges()
		if run != nil || len(s.pendingChanges) == 0 {
			s.savedRun.replace(run, wasResumed, saveScore)
		}
	})
}

// flush waits for pending saves, and retries once if the last save failed.
func (s *Store) flush() {
	s.startSave(func() {})
	s.saveTask.wait()
}

// updateFile applies the pending changes to the file's current contents, so that concurrent processes do not lose
// each other's scores. A replay is written before the score file that refers to it, and removed after.
func (s *Store) updateFile() {
	if s.file == nil {
		return
	}
	var oldReplays, newReplays []string
	s.err = s.file.Update(func(old []byte) ([]byte, error) {
		scores, err := parseScores(old)
		if err != nil {
			return nil, err
		}
		oldReplays = scores.listReplays()
		for _, change := range s.pendingChanges {
			change(&scores)
		}
		newReplays = scores.listReplays()
		if err := s.writeReplays(newReplays); err != nil {
			return nil, err
		}
		return scores.encode()
	})
	if s.err != nil {
		s.removeReplays(newReplays, oldReplays)
		return
	}
	s.removeReplays(oldReplays, newReplays)
	s.pendingChanges = nil
	clear(s.pendingReplays)
}

// Notices returns the messages to print after the session is closed.
func (s *Store) Notices() []string {
	var notices []string
	if s.file != nil {
		notices = slices.Concat(s.file.Notices, s.savedRun.listNotices())
	}
	if len(s.pendingChanges) > 0 || errors.Is(s.err, errUnsupportedVersion) {
		notices = append(notices, fmt.Sprintf("scores were not saved: %v", s.err))
	}
	return notices
}
