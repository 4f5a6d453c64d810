package game

import (
	"image"
	"strconv"
	"strings"

	"oledsnake/internal/oled"
)

// The menu has its rows on the left, and on the right a pane with a preview.
const (
	labelLeft  = 7
	paneLeft   = 75
	paneCentre = (paneLeft + oled.Width) / 2
)

var logo = icon{
	".#######..##....##...######...##....##..########",
	"########..###...##..########..##...###..########",
	"##........####..##..##....##..##..###...##......",
	"#######...#####.##..##....##..######....######..",
	".#######..##.#####..########..######....######..",
	"......##..##..####..########..##..###...##......",
	"########..##...###..##....##..##...###..########",
	"#######...##....##..##....##..##....##..########",
}

// Arrows mark the selected row, because inverted text is illegible in braille mode.
var (
	enterArrow     = icon{"#...", "##..", "###.", "####", "###.", "##..", "#..."}
	leftArrow      = icon{"..#", ".##", "###", ".##", "..#"}
	rightArrow     = icon{"#..", "##.", "###", "##.", "#.."}
	scrollUpIcon   = icon{"..#..", ".#.#.", "#...#"}
	scrollDownIcon = icon{"#...#", ".#.#.", "..#.."}
)

func (r *renderer) drawMenu() {
	switch screen := r.g.menu.screen; {
	case screen == settingsScreen:
		r.drawSettings()
	case screen == bestScoresScreen:
		r.drawBestScores()
	case screen == topScoresScreen:
		r.drawTopScores()
	case screen == difficultyScreen:
		r.drawDifficultyKeypad()
	case r.g.version.hasTitle:
		r.drawTitle()
	default:
		r.drawCombinedMenu()
	}
}

// drawCombinedMenu draws a main screen that lists modes and settings together.
func (r *renderer) drawCombinedMenu() {
	r.drawMenuRows()
	r.drawIcon(paneCentre-logo.size().X/2, 2, logo)
	if r.g.selectedRow() == campaignRow {
		number := r.g.menu.levelIndex + 1
		r.drawMenuPreview(levels[r.g.menu.levelIndex].buildArena(), "LEVEL "+strconv.Itoa(number), r.g.records.Campaign.BestTotal)
	} else {
		r.drawMenuPreview(buildArena(r.g.settings, r.g.customMaze), r.g.settings.Value(Edition), r.g.records.Best[r.g.settings])
	}
}

func (r *renderer) drawMenuRows() {
	m := r.g.menu
	page := m.page
	for i, menuRow := range page.rows[m.scrollOffset:][:page.visibleRowCount] {
		y := page.rowsTop + i*page.rowHeight + (page.rowHeight-oled.Font6x8.Ascent)/2
		r.DrawText(labelLeft, y, r.g.formatLabel(menuRow), oled.Font6x8, oled.On)
		if menuRow != r.g.selectedRow() {
			continue
		}
		if r.g.hasArrows(menuRow) {
			r.drawIcon(1, y+1, leftArrow)
			r.drawIcon(r.g.measureLabelRight(menuRow)+2, y+1, rightArrow)
		} else {
			r.drawIcon(1, y, enterArrow)
		}
	}
	const scrollIconLeft = 30
	if m.scrollOffset > 0 {
		r.drawIcon(scrollIconLeft, 1, scrollUpIcon)
	}
	if m.scrollOffset+page.visibleRowCount < len(page.rows) {
		r.drawIcon(scrollIconLeft, oled.Height-4, scrollDownIcon)
	}
}

// measureLabelRight returns the x coordinate after the text that the arrows of row r enclose.
func (g *Game) measureLabelRight(r row) int {
	switch {
	case g.menu.screen == settingsScreen:
		return labelLeft + boldFont.Measure(g.formatValue(r))
	case g.version.hasTitle:
		return cardLeft
	}
	return labelLeft + oled.Font6x8.Measure(g.formatLabel(r))
}

// formatLabel returns the label of r, at most 10 characters. The label of a setting row is its value.
func (g *Game) formatLabel(r row) string {
	switch r {
	case wallsRow:
		return [...]string{"solid wall", "wrap round"}[g.settings[Walls]]
	case mazeRow:
		return [...]string{"no maze", "pillars", "rails", "rooms", "own maze"}[g.settings[Maze]]
	case bonusRow:
		return "bonus " + g.settings.Value(Bonus)
	case foodsRow:
		if g.settings[Foods] == 0 {
			return "1 food"
		}
		return g.settings.Value(Foods) + " foods"
	case editionRow, difficultyRow:
		return g.settings.Value(Setting(r))
	default:
		return rowTable[r].label
	}
}

func (r *renderer) drawMenuPreview(a arena, title string, best int) {
	r.drawPreview(image.Pt(paneLeft, 13), a)
	r.drawCentredSmallText(paneCentre, 50, strings.ToUpper(title))
	if best > 0 {
		r.drawCentredSmallText(paneCentre, 57, "BEST "+strconv.Itoa(best))
	}
}

// drawBestScores draws the best score of each edition for the currently selected settings.
func (r *renderer) drawBestScores() {
	const (
		top        = 15
		lineHeight = 10
		scoreRight = 78
		divider    = 80
	)
	r.drawCentredText(oled.Width/2, 1, "Best scores", oled.Font6x8)
	r.FillRect(oled.Box(1, 11, oled.Width-2, 1), oled.On)
	settings := r.g.settings
	for i, name := range Edition.Values()[:r.g.version.editionCount] {
		settings[Edition] = uint8(i)
		score := "-"
		if best := r.g.records.Best[settings]; best > 0 {
			score = strconv.Itoa(best)
		}
		y := top + i*lineHeight
		r.DrawText(1, y, name, oled.Font6x8, oled.On)
		r.drawRightAlignedText(scoreRight, y, score, oled.Font6x8)
	}
	for y := top; y < oled.Height-1; y += 2 {
		r.DrawPixel(divider, y, oled.On)
	}
	for i, menuRow := range []row{mazeRow, difficultyRow, wallsRow, bonusRow, foodsRow} {
		r.drawSmallText(divider+4, top+1+i*lineHeight, strings.ToUpper(r.g.formatLabel(menuRow)))
	}
}
