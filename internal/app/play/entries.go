package play

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"oledsnake/internal/game"
	"oledsnake/internal/game/replay"
)

// maxGhostCount is the number of most recently played dates whose best daily run is stored.
const maxGhostCount = 7

// TopScore is the serialised form of game.Entry.
type TopScore struct {
	// Mode is "round", "daily" or "campaign".
	Mode  string `json:"mode"`
	Score int    `json:"score"`
	// Date and Replay are empty for a score from before format version 3.
	Date string `json:"date"`
	// Replay is a file name in the replay directory. ReadScores converts it to a path.
	Replay string `json:"replay"`
	Level  int    `json:"level,omitzero"`
	// NamedSettings is nil in the campaign.
	*NamedSettings
}

// ListName returns the name of the list that t belongs to.
func (t TopScore) ListName() string {
	if t.Mode == game.StartNames[game.StartRound] && t.NamedSettings != nil {
		return t.Edition
	}
	return t.Mode
}

// newTopScore serialises e, and returns the text of its replay, which is empty if e has no recording.
func newTopScore(e game.Entry, maze MazeIdentity) (t TopScore, replayText string) {
	t = TopScore{Mode: game.StartNames[e.Mode], Score: e.Score, Date: e.Date, Level: e.Level}
	if e.Recording != nil {
		replayText = replay.Format(e.Recording)
		t.Replay = fmt.Sprintf("%.8x.replay", sha256.Sum256([]byte(replayText)))
		maze = identifyRecordedMaze(e.Recording)
	}
	if e.Mode != game.StartCampaign {
		t.NamedSettings = new(NameSettings(e.Settings, maze))
	}
	if e.Mode == game.StartDaily {
		t.Maze = t.Mode // the maze is generated from the date
	}
	return t, replayText
}

// resolveEntry is the inverse of newTopScore. isValid is false if a replay header cannot represent t.
func (t TopScore) resolveEntry() (e game.Entry, isValid bool) {
	e = game.Entry{Score: clampScore(t.Score), Level: min(max(t.Level, 0), game.NumLevels), ReplayID: t.Replay}
	e.Date, _ = replay.ParseDate(t.Date)
	e.Mode = game.Start(slices.Index(game.StartNames, t.Mode))
	if t.NamedSettings == nil {
		return e, e.Mode == game.StartCampaign
	}
	e.Settings, isValid = t.resolveSettings(MazeIdentity{ID: t.Maze})
	return e, isValid && (e.Mode == game.StartRound || e.Mode == game.StartDaily)
}

// Streak is the serialised form of the daily streak.
type Streak struct {
	LastDate string `json:"last_date"`
	DayCount int    `json:"days"`
}

// CountDays returns the length of the streak on date today, which is 0 if neither today nor yesterday was played.
func (s Streak) CountDays(today string) int {
	if s.LastDate < replay.GetPreviousDate(today) {
		return 0
	}
	return min(max(s.DayCount, 0), game.MaxStreak-1)
}

// extend counts today as played.
func (s *Streak) extend(today string) {
	if s.LastDate < today {
		*s = Streak{LastDate: today, DayCount: s.CountDays(today) + 1}
	}
}

// migrateBestScores lists the best scores of a file that predates the top ten.
func (f *ScoreFile) migrateBestScores() {
	for _, best := range game.SelectTop(f.Scores, func(s Score) (string, int) { return s.Edition, s.Score }) {
		f.Top = append(f.Top, TopScore{Mode: game.StartNames[game.StartRound], Score: best.Score, NamedSettings: &best.NamedSettings})
	}
	if f.Campaign.BestTotal > 0 {
		f.Top = append(f.Top, TopScore{Mode: game.StartNames[game.StartCampaign], Score: f.Campaign.BestTotal})
	}
	f.pruneTopScores()
}

// addTopScore inserts t in its list and, if it is the best daily run of its date, in Ghosts.
func (f *ScoreFile) addTopScore(t TopScore) {
	isDuplicate := func(other TopScore) bool { return t.Replay != "" && other.Replay == t.Replay && other.Date == t.Date }
	if !slices.ContainsFunc(f.Top, isDuplicate) {
		f.Top = append(f.Top, t)
		f.pruneTopScores()
	}
	if t.Mode != game.StartNames[game.StartDaily] {
		return
	}
	if best := f.findDailyBest(t.Date); best.Score >= t.Score {
		t = best
	}
	f.Ghosts = slices.DeleteFunc(f.Ghosts, func(other TopScore) bool { return other.Date == t.Date })
	f.Ghosts = slices.Insert(f.Ghosts[:min(len(f.Ghosts), maxGhostCount-1)], 0, t)
}

// findDailyBest returns the best stored run of the daily game of date, or the zero value.
func (f *ScoreFile) findDailyBest(date string) (best TopScore) {
	for _, t := range slices.Concat(f.Ghosts, f.Top) {
		if t.Mode == game.StartNames[game.StartDaily] && t.Date == date && t.Score > best.Score {
			best = t
		}
	}
	return best
}

// pruneTopScores limits each list to game.TopCount entries, and orders the lists as the Scores page does.
func (f *ScoreFile) pruneTopScores() {
	f.Top = game.SelectTop(f.Top, func(t TopScore) (string, int) { return t.ListName(), t.Score })
	slices.SortStableFunc(f.Top, func(a, b TopScore) int {
		return cmp.Compare(slices.Index(game.ListNames, a.ListName()), slices.Index(game.ListNames, b.ListName()))
	})
}

// listReplays returns the names of the replay files that f refers to.
func (f *ScoreFile) listReplays() (names []string) {
	for _, t := range slices.Concat(f.Top, f.Ghosts) {
		names = append(names, t.Replay)
	}
	return names
}
