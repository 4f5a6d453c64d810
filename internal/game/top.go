package game

import (
	"cmp"
	"slices"
)

// TopCount is the maximum number of entries in a score list.
const TopCount = 10

// Entry is the result of one run.
type Entry struct {
	// Mode is StartRound, StartDaily or StartCampaign.
	Mode     Start
	Settings Settings // zero in the campaign
	Score    int
	// Level is the 1-based level at which a campaign run ended.
	Level int
	// Date is the day of the run or of the daily game, as YYYY-MM-DD. It is empty for a score that predates the lists.
	Date string
	// The replay is either Recording, for a run of this Game, or ReplayID, which is opaque to the game.
	Recording *Recording
	ReplayID  string
}

// ListNames are the names of the score lists, in display order.
var ListNames = []string{"arcade", "daily", "campaign", "classic", "pixel", "blocks", "text", "touch"}

// ListName returns the name of the list that e belongs to.
func (e Entry) ListName() string {
	if e.Mode == StartRound {
		return e.Settings.Value(Edition)
	}
	return StartNames[e.Mode]
}

// buildEntry returns the result of the run. isScored is false if the run belongs in no list.
func (g *Game) buildEntry() (e Entry, isScored bool) {
	if g.setup.Autopilot || g.mode() == StartVersus || g.totalScore() == 0 {
		return e, false
	}
	e = Entry{
		Mode:      g.mode(),
		Settings:  g.setup.Settings,
		Score:     g.totalScore(),
		Date:      cmp.Or(g.setup.Date, g.today),
		Recording: g.buildRecording(),
	}
	if e.Mode == StartCampaign {
		e.Level = g.stage.level + 1
	}
	return e, true
}

func (g *Game) addEntry(e Entry) {
	g.entry = e
	g.newEntry = &e
	if g.isCurrentDaily() && (g.records.Ghost == nil || e.Score >= g.records.Daily.Best && g.isNewBest()) {
		g.records.Ghost = e.Recording
	}
	g.records.Top = SelectTopEntries(append(g.records.Top, e))
}

// SelectTopEntries is SelectTop for Entry values.
func SelectTopEntries(entries []Entry) []Entry {
	return SelectTop(entries, func(e Entry) (string, int) { return e.ListName(), e.Score })
}

// SelectTop returns the TopCount highest-scoring entries of each list, by descending score. Of equal scores, the
// earlier element ranks higher. describe returns an entry's list name and score.
func SelectTop[E any](entries []E, describe func(E) (listName string, score int)) (top []E) {
	type sortKey struct { // cheaper to sort than an entry
		listName     string
		score, index int
	}
	keys := make([]sortKey, len(entries))
	for i, entry := range entries {
		listName, score := describe(entry)
		keys[i] = sortKey{listName, score, i}
	}
	slices.SortFunc(keys, func(a, b sortKey) int { return cmp.Or(cmp.Compare(b.score, a.score), a.index-b.index) })
	counts := map[string]int{}
	for _, key := range keys {
		if counts[key.listName] < TopCount {
			counts[key.listName]++
			top = append(top, entries[key.index])
		}
	}
	return top
}

// listEntries returns the entries of the named list, best first.
func (g *Game) listEntries(listName string) []Entry {
	return slices.DeleteFunc(slices.Clone(g.records.Top), func(e Entry) bool { return e.ListName() != listName })
}

// ConsumeEntry returns and clears the entry of the last ended run, whether or not it reached the top ten.
func (g *Game) ConsumeEntry() *Entry {
	e := g.newEntry
	g.newEntry = nil
	return e
}

// ConsumeWatchRequest returns and clears the entry whose replay the player has selected on the Scores page.
func (g *Game) ConsumeWatchRequest() *Entry {
	e := g.menu.watchRequest
	g.menu.watchRequest = nil
	return e
}
