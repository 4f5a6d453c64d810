package play

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"oledsnake/internal/game"
)

// MazeIdentity identifies a custom maze in the score file. The zero value means no custom maze.
type MazeIdentity struct {
	// ID is a hash of the rows, so scores persist when the file is moved and reset when its walls change.
	ID       string
	FileName string
}

// IdentifyMaze returns the identity of the maze defined by rows.
func IdentifyMaze(rows []string, fileName string) MazeIdentity {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(strings.Join(rows, "\n")))
	return MazeIdentity{ID: fmt.Sprintf("own-%016x", hash.Sum64()), FileName: fileName}
}

// identifyRecordedMaze returns the identity of the custom maze of r, without a file name. r may be nil.
func identifyRecordedMaze(r *game.Recording) MazeIdentity {
	if r == nil || r.Setup.CustomMaze == nil {
		return MazeIdentity{}
	}
	return IdentifyMaze(r.Setup.CustomMaze.Rows(), "")
}

// NamedSettings stores settings as value names, so that persisted data is independent of index order.
type NamedSettings struct {
	Edition    string `json:"edition"`
	Difficulty string `json:"difficulty"`
	Walls      string `json:"walls"`
	Maze       string `json:"maze"` // a built-in maze name or a MazeIdentity.ID
	Bonus      string `json:"bonus"`
	Foods      int    `json:"foods,omitzero"` // omitted if the food count is 1
}

// NameSettings converts s to value names. maze supplies the ID of a custom maze.
func NameSettings(s game.Settings, maze MazeIdentity) NamedSettings {
	n := NamedSettings{
		Edition:    s.Value(game.Edition),
		Difficulty: s.Value(game.Difficulty),
		Walls:      s.Value(game.Walls),
		Maze:       s.Value(game.Maze),
		Bonus:      s.Value(game.Bonus),
	}
	if s[game.Maze] == game.Custom {
		n.Maze = maze.ID
	}
	if extra := int(s[game.Foods]); extra > 0 {
		n.Foods = 1 + extra
	}
	return n
}

// Names returns the name of each setting's value.
func (n NamedSettings) Names() [game.NumSettings]string {
	return [...]string{
		game.Edition:    n.Edition,
		game.Difficulty: n.Difficulty,
		game.Walls:      n.Walls,
		game.Maze:       n.Maze,
		game.Bonus:      n.Bonus,
		game.Foods:      strconv.Itoa(max(n.Foods, 1)),
	}
}

// resolveSettings is the inverse of NameSettings. An unrecognised name resolves to the default value and sets isKnown
// to false.
func (n NamedSettings) resolveSettings(maze MazeIdentity) (s game.Settings, isKnown bool) {
	isKnown = true
	for setting, name := range n.Names() {
		i := slices.Index(game.Setting(setting).Values(), name)
		isCustomMaze := game.Setting(setting) == game.Maze && (i < 0 || i == int(game.Custom))
		switch {
		case isCustomMaze && name != "" && name == maze.ID:
			s[setting] = game.Custom
		case isCustomMaze, i < 0:
			isKnown = false
		default:
			s[setting] = uint8(i)
		}
	}
	return s, isKnown
}
