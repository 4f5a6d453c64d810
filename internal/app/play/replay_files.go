package play

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"oledsnake/internal/app/userdata"
	"oledsnake/internal/game"
	"oledsnake/internal/game/replay"
	"oledsnake/internal/lazyregexp"
	"oledsnake/internal/safefile"
)

var replayNamePattern = lazyregexp.New(`^[0-9a-f]{16}\.replay$`)

// isReplayName reports whether newTopScore could have generated name. The score file may have been edited, and
// other names must not be opened or removed.
func isReplayName(name string) bool { return replayNamePattern().MatchString(name) }

// getReplayPath returns the path of the named replay of scoreFile, or "" if name is not valid.
func getReplayPath(scoreFile *userdata.File, name string) string {
	if !isReplayName(name) {
		return ""
	}
	return filepath.Join(filepath.Dir(scoreFile.Path), replayDirectoryName, name)
}

// loadReplay reads the replay that a game.Entry's ReplayID names.
func (s *Store) loadReplay(name string) (*game.Recording, error) {
	if name == "" || !isReplayName(name) {
		return nil, errors.New("this score has no replay")
	}
	path := getReplayPath(s.file, name)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return replay.Parse(path, bytes.NewReader(data))
}

// writeReplays writes the pending replays whose names are in names.
func (s *Store) writeReplays(names []string) error {
	for name, text := range s.pendingReplays {
		if !slices.Contains(names, name) {
			continue
		}
		path := getReplayPath(s.file, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		err := safefile.Write(path, func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// removeReplays removes the replays of names, except those in retainedNames.
func (s *Store) removeReplays(names, retainedNames []string) {
	for _, name := range names {
		if !slices.Contains(retainedNames, name) && isReplayName(name) {
			_ = os.Remove(getReplayPath(s.file, name)) // a leftover file only wastes space
		}
	}
}
