package game

import (
	"cmp"
	"image"
	"slices"
	"strconv"
	"strings"

	"oledsnake/internal/device"
	"oledsnake/internal/oled"
)

// The Scores page has the list's name at the top, five entries, and the selected entry's settings at the bottom.
const (
	entriesTop        = 10
	entryHeight       = 8
	visibleEntryCount = 5
	entriesBottom     = entriesTop + visibleEntryCount*entryHeight
)

// openTopScores opens the list of the session's last entry, or else of the selected edition.
func (g *Game) openTopScores() {
	listName := g.settings.Value(Edition)
	if g.entry.Score > 0 {
		listName = g.entry.ListName()
	}
	g.menu.screen = topScoresScreen
	g.menu.listIndex = slices.Index(ListNames, listName)
	g.menu.entryIndex = 0
}

// findFirstVisibleEntry returns the index of the entry in the top row.
func (m *menu) findFirstVisibleEntry() int { return m.entryIndex - m.entryIndex%visibleEntryCount }

func (g *Game) handleTopScoresInput(in device.Input) {
	m := &g.menu
	entries := g.listEntries(ListNames[m.listIndex])
	button := in.Button
	if in.Action == device.Touch {
		button = m.resolveScoresTouch(in.Position, len(entries))
	}
	switch {
	case button == device.Back:
		g.openMainScreen(scoresRow)
	case button == device.Left:
		m.listIndex = wrapIndex(m.listIndex, -1, len(ListNames))
		m.entryIndex = 0
	case button == device.Right:
		m.listIndex = wrapIndex(m.listIndex, +1, len(ListNames))
		m.entryIndex = 0
	case len(entries) == 0, button == noButton:
	case button == device.Up:
		m.entryIndex = wrapIndex(m.entryIndex, -1, len(entries))
	case button == device.Down:
		m.entryIndex = wrapIndex(m.entryIndex, +1, len(entries))
	default:
		m.watchRequest = &entries[m.entryIndex]
	}
}

// resolveScoresTouch returns the button for a touch. A touch on an entry that is not selected only selects it, and
// a touch below the entries shows the next five.
func (m *menu) resolveScoresTouch(position image.Point, entryCount int) device.Button {
	index := m.findFirstVisibleEntry() + min((position.Y-entriesTop)/entryHeight, visibleEntryCount)
	switch {
	case position.Y < entriesTop && position.X < oled.Width/2:
		return device.Left
	case position.Y < entriesTop:
		return device.Right
	case index == m.entryIndex:
		return device.OK
	case index < entryCount:
		m.entryIndex = index
	default:
		m.entryIndex = 0
	}
	return noButton
}

func (r *renderer) drawTopScores() {
	const (
		rankRight  = 17
		scoreRight = 58
		dateLeft   = 68
	)
	m := &r.g.menu
	r.drawCentredText(oled.Width/2, 0, strings.ToUpper(ListNames[m.listIndex]), boldFont)
	r.drawIcon(28, 0, leftArrow)
	r.drawIcon(oled.Width-31, 0, rightArrow)
	r.drawDottedRule(entriesTop - 2)
	r.drawDottedRule(entriesBottom)
	r.drawMenuKey(menuKey)

	entries := r.g.listEntries(ListNames[m.listIndex])
	if len(entries) == 0 {
		r.drawCentredText(oled.Width/2, 26, "NO SCORES YET", boldFont)
		return
	}
	first := m.findFirstVisibleEntry()
	for i := first; i < min(first+visibleEntryCount, len(entries)); i++ {
		y := entriesTop + (i-first)*entryHeight + 1
		rank := strconv.Itoa(i + 1)
		r.drawSmallText(rankRight-r.measureSmallText(rank), y+1, rank)
		r.drawRightAlignedText(scoreRight, y, strconv.Itoa(entries[i].Score), boldFont)
		r.drawSmallText(dateLeft, y+1, cmp.Or(entries[i].Date, "NO REPLAY"))
		if i == 0 {
			r.drawIcon(rankRight+3, y, crownIcon)
		}
		if i == m.entryIndex {
			r.drawIcon(1, y, selectionArrow)
		}
	}
	if first+visibleEntryCount < len(entries) {
		r.drawIcon(oled.Width-10, entriesBottom-5, scrollDownIcon)
	}
	for i, line := range describeEntry(entries[m.entryIndex]) {
		r.drawSmallText(1, entriesBottom+2+i*(smallTextHeight+1), strings.ToUpper(line))
	}
}

// describeEntry returns at most two lines with the settings of e.
func describeEntry(e Entry) []string {
	switch {
	case e.Mode == StartCampaign && e.Level == 0:
		return nil
	case e.Mode == StartCampaign:
		return []string{"reached level " + strconv.Itoa(e.Level)}
	case e.Mode == StartDaily:
		return []string{"daily maze of " + e.Date}
	default:
		value := e.Settings.Value
		return []string{
			value(Difficulty) + "  " + value(Walls) + "  foods " + value(Foods),
			"maze " + value(Maze) + "  bonus " + value(Bonus),
		}
	}
}
