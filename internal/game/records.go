package game

import (
	"maps"
	"slices"
)

// Scores maps each combination of settings to its best score.
type Scores map[Settings]int

// Progress holds the player's campaign records.
type Progress struct {
	// MaxLevel is the number of the highest level reached, or 0 until level 1 is won.
	MaxLevel  int
	BestTotal int
}

// Records holds the results that persist across sessions. Autopilot rounds do not update it.
type Records struct {
	Best     Scores
	Campaign Progress
	Daily    DailyProgress
	// Ghost is the best run in the daily game of Setup.Date, or nil.
	Ghost *Recording
	// Top holds the entries of all score lists, by descending score.
	Top []Entry
}

// Equal reports whether two sets of records are the same, apart from Ghost and Top.
func (r Records) Equal(other Records) bool {
	return r.Campaign == other.Campaign && r.Daily == other.Daily && maps.Equal(r.Best, other.Best)
}

func (r Records) clone() Records {
	best := Scores{}
	maps.Copy(best, r.Best)
	r.Best = best
	r.Top = slices.Clone(r.Top)
	return r
}

// Status describes the progress of the current or last round.
type Status struct {
	// Mode is StartRound, StartCampaign, StartVersus or StartDaily.
	Mode Start
	// Total is the round's score plus the scores of the campaign run's completed levels.
	Total int
	// PreviousBest is the record at the start of the round or campaign run, or 0 if there was none.
	PreviousBest int
	// Level is the 1-based campaign level, or 0 outside the campaign.
	Level     int
	LevelName string
	FoodsLeft int
	// Wins holds the rounds won by each player in a versus match.
	Wins [2]int
	// Date and Streak are set in the daily game.
	Date   string
	Streak int
}

// InCampaign reports whether the round is a campaign level.
func (s Status) InCampaign() bool { return s.Level > 0 }

// Status returns the progress of the current or last round.
func (g *Game) Status() Status {
	s := Status{
		Mode:         g.mode(),
		Total:        g.totalScore(),
		PreviousBest: g.previousBest,
		Wins:         g.wins,
		Date:         g.setup.Date,
		Streak:       g.setup.Records.Daily.Streak,
	}
	if g.mode() == StartCampaign {
		s.Level = g.stage.level + 1
		s.LevelName = g.level().name
		s.FoodsLeft = g.countFoodsLeft()
	}
	return s
}

// IsRunActive reports whether a run has started and not ended. On an end screen, another of its rounds follows.
func (g *Game) IsRunActive() bool { return g.isActive }

func (g *Game) totalScore() int { return g.stage.previousScore + g.Score() }

func (g *Game) isNewBest() bool { return !g.setup.Autopilot && g.totalScore() > g.previousBest }

// updateRecords updates the best score or the campaign progress after a step.
func (g *Game) updateRecords() {
	progress := &g.records.Campaign
	switch {
	case g.setup.Autopilot:
	case g.mode() == StartCampaign:
		progress.BestTotal = max(progress.BestTotal, g.totalScore())
		if g.state == Won {
			next := min(g.stage.level+1, NumLevels-1)
			progress.MaxLevel = max(progress.MaxLevel, next+1)
		}
	case g.isCurrentDaily():
		g.records.Daily.Best = max(g.records.Daily.Best, g.Score())
	case g.mode() == StartRound && g.Score() > g.records.Best[g.setup.Settings]:
		g.records.Best[g.setup.Settings] = g.Score()
	}
}
