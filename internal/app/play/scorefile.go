package play

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"oledsnake/internal/app/userdata"
	"oledsnake/internal/game"
	"oledsnake/internal/oled"
)

// scoreFileVersion is the format version that is written. Each earlier version is a subset, whose readers would
// discard the later fields.
const scoreFileVersion = 3

var errUnsupportedVersion = errors.New("unsupported score file version")

// ScoreFile is the JSON schema of the score file.
type ScoreFile struct {
	Version  int           `json:"version"`
	Last     NamedSettings `json:"last,omitzero"`
	Campaign Campaign      `json:"campaign,omitzero"`
	Scores   []Score       `json:"scores"`

	// Added in version 3.
	Theme  string     `json:"theme,omitempty"`
	Sound  bool       `json:"sound,omitzero"`
	Streak Streak     `json:"streak,omitzero"`
	Top    []TopScore `json:"top,omitempty"`
	Ghosts []TopScore `json:"ghosts,omitempty"` // the best daily run of each recent date, last played first
}

// Campaign is the serialised form of game.Progress.
type Campaign struct {
	MaxLevel  int `json:"furthest_level"`
	BestTotal int `json:"best_total"`
}

// Score is the best score under one combination of settings.
type Score struct {
	NamedSettings
	// MazeFile is the most recent file name of a custom maze. It is used only for display.
	MazeFile string `json:"maze_file,omitempty"`
	Score    int    `json:"score"`
}

// parseScores decodes a score file. data is nil if the file does not exist.
func parseScores(data []byte) (ScoreFile, error) {
	f := ScoreFile{Scores: []Score{}}
	if data == nil {
		return f, nil
	}
	err := json.Unmarshal(data, &f) // sets Version even if other fields have a type mismatch
	switch {
	case f.Version > scoreFileVersion:
		const message = "%w %d; the maximum supported version is %d, so upgrade oledsnake"
		return f, fmt.Errorf(message, errUnsupportedVersion, f.Version, scoreFileVersion)
	case err != nil:
		return f, fmt.Errorf("%w: %w", userdata.ErrDamaged, err)
	case f.Version < 1:
		return f, fmt.Errorf("%w: the version field is missing or less than 1", userdata.ErrDamaged)
	case f.Version < 3:
		f.migrateBestScores()
	}
	return f, nil
}

func (f *ScoreFile) encode() ([]byte, error) {
	f.Version = scoreFileVersion
	data, err := json.MarshalIndent(f, "", "  ")
	return append(data, '\n'), err
}

// extractRecords returns the records for recognised settings, without the ghost. Best excludes custom mazes other
// than the session's.
func (f *ScoreFile) extractRecords(options StoreOptions) game.Records {
	records := game.Records{
		Best: game.Scores{},
		Campaign: game.Progress{
			MaxLevel:  min(max(f.Campaign.MaxLevel, 0), game.NumLevels),
			BestTotal: clampScore(f.Campaign.BestTotal),
		},
		Daily: game.DailyProgress{
			Streak:         f.Streak.CountDays(options.Today),
			HasPlayedToday: f.Streak.LastDate != "" && f.Streak.LastDate >= options.Today,
			Best:           clampScore(f.findDailyBest(options.Date).Score),
		},
	}
	for _, score := range f.Top {
		if entry, isValid := score.resolveEntry(); isValid {
			records.Top = append(records.Top, entry)
		}
	}
	records.Top = game.SelectTopEntries(records.Top)
	for _, entry := range f.Scores {
		settings, isKnown := entry.resolveSettings(options.Maze)
		if isKnown && entry.Score > records.Best[settings] {
			records.Best[settings] = clampScore(entry.Score)
		}
	}
	return records
}

func (f *ScoreFile) extractChoices() (choices Choices) {
	choices.Settings, _ = f.Last.resolveSettings(MazeIdentity{}) // a custom maze can be selected only with --maze
	choices.Preferences.Theme = oled.Theme(slices.Index(oled.ThemeNames, f.Theme) + int(oled.White))
	choices.Preferences.Sound = f.Sound
	return choices
}

// mergeChoices stores the choices that differ from previous, so that an unchanged flag override is not persisted.
func (f *ScoreFile) mergeChoices(previous, choices Choices, maze MazeIdentity) {
	if choices.Settings != previous.Settings {
		f.Last = NameSettings(choices.Settings, maze)
	}
	if theme := choices.Preferences.Theme; theme != previous.Preferences.Theme {
		f.Theme = oled.ThemeNames[theme-oled.White]
	}
	if choices.Preferences.Sound != previous.Preferences.Sound {
		f.Sound = choices.Preferences.Sound
	}
}

// clampScore limits score to the range that a replay header accepts, because the file may have been edited.
func clampScore(score int) int { return min(max(score, 0), math.MaxInt32) }

// mergeRecords sets each stored record to the maximum of its value and the value in records.
func (f *ScoreFile) mergeRecords(records game.Records, options StoreOptions) {
	maze := options.Maze
	if records.Daily.HasPlayedToday {
		f.Streak.extend(options.Today)
	}
	f.Campaign.MaxLevel = max(f.Campaign.MaxLevel, records.Campaign.MaxLevel)
	f.Campaign.BestTotal = max(f.Campaign.BestTotal, records.Campaign.BestTotal)
	indices := make(map[NamedSettings]int, len(f.Scores))
	for i, entry := range f.Scores {
		indices[entry.NamedSettings] = i
	}
	for settings, score := range records.Best {
		namedSettings := NameSettings(settings, maze)
		i, isStored := indices[namedSettings]
		if !isStored {
			i = len(f.Scores)
			f.Scores = append(f.Scores, Score{NamedSettings: namedSettings})
		}
		f.Scores[i].Score = max(f.Scores[i].Score, score)
		if settings[game.Maze] == game.Custom {
			f.Scores[i].MazeFile = cmp.Or(maze.FileName, f.Scores[i].MazeFile)
		}
	}
	slices.SortStableFunc(f.Scores, compareScores)
}

// compareScores orders scores by setting value index, with custom mazes last.
func compareScores(a, b Score) int {
	if order := cmp.Compare(a.MazeFile, b.MazeFile); order != 0 {
		return order
	}
	first, _ := a.resolveSettings(MazeIdentity{})
	second, _ := b.resolveSettings(MazeIdentity{})
	return slices.Compare(first[:], second[:])
}
