package game

import (
	"cmp"
	"image"
	"slices"

	"oledsnake/internal/device"
	"oledsnake/internal/oled"
)

// row identifies a menu row. The row of a Setting has the same value as the Setting.
type row uint8

const (
	editionRow    = row(Edition)
	difficultyRow = row(Difficulty)
	wallsRow      = row(Walls)
	mazeRow       = row(Maze)
	bonusRow      = row(Bonus)
	foodsRow      = row(Foods)
)

const (
	themeRow = row(NumSettings) + iota
	soundRow
	continueRow
	playRow
	dailyRow
	versusRow
	campaignRow
	settingsRow
	scoresRow
	autopilotRow
)

// isSetting reports whether r only holds a value, and has no action of its own.
func (r row) isSetting() bool { return r <= soundRow }

var rowTable = [...]struct{ label, help string }{
	editionRow:    {"Edition", "edition: arcade, or one of five published games"},
	difficultyRow: {"Difficulty", "difficulty: how fast the snake moves"},
	wallsRow:      {"Walls", "walls: whether edges are solid or wrap around"},
	mazeRow:       {"Maze", "maze: the walls inside the board"},
	bonusRow:      {"Bonus", "bonus: timed extra points after every fifth food"},
	foodsRow:      {"Foods", "foods: how many are on the board at once"},
	themeRow:      {"Theme", "theme: the colour of the display"},
	soundRow:      {"Sound", "sound: effects for keys, eating, crashing and winning"},
	continueRow:   {"Continue", "continue the game that you quit"},
	playRow:       {"Play", "play a round with your settings"},
	dailyRow:      {"Daily", "the same maze for everyone today; race your best run"},
	versusRow:     {"Versus", "first to three rounds; left and right choose the opponent"},
	campaignRow:   {"Campaign", "fifteen levels, through the five published editions"},
	settingsRow:   {"Settings", "edition, difficulty, maze, theme, sound and more"},
	scoresRow:     {"Scores", "the top ten of each edition, with replays"},
	autopilotRow:  {"Autopilot", "watch the autopilot fill the board"},
}

// menuPage holds the rows and geometry of a scrolling list.
type menuPage struct {
	rows            []row // in display order
	visibleRowCount int
	rowsTop         int
	rowHeight       int
	rowsWidth       int // width of the rows' touch area, in pixels
	// hasTouchableArrows is true if the selected row's arrows are separate touch targets.
	hasTouchableArrows bool
	// scrollWraps is true if a touch below the last row scrolls to the first row.
	scrollWraps bool
}

var settingsPage = menuPage{
	rows:               []row{editionRow, difficultyRow, wallsRow, mazeRow, bonusRow, foodsRow, themeRow, soundRow},
	visibleRowCount:    4,
	rowHeight:          15,
	rowsWidth:          paneLeft,
	hasTouchableArrows: true,
	scrollWraps:        true,
}

// menuScreen identifies a screen of the Menu state.
type menuScreen uint8

const (
	mainScreen menuScreen = iota
	settingsScreen
	bestScoresScreen
	topScoresScreen
	difficultyScreen
)

// menu is the menu's navigation state.
type menu struct {
	screen        menuScreen
	page          menuPage // the list of mainScreen or settingsScreen
	selectedIndex int      // index into page.rows
	scrollOffset  int      // index of the first visible row
	levelIndex    int      // index of the selected campaign start level

	listIndex    int // index into ListNames
	entryIndex   int // index of the selected entry in that list
	watchRequest *Entry

	demo *demo // nil unless version.hasTitle is set
}

// MenuHelp returns the description of the selected menu item.
func (g *Game) MenuHelp() string {
	switch g.menu.screen {
	case topScoresScreen:
		return "left and right choose a list; ok plays the selected replay"
	case difficultyScreen:
		return rowTable[difficultyRow].help
	default:
		return rowTable[g.selectedRow()].help
	}
}

// IsInSubmenu reports whether the state is Menu and Back returns to its first screen.
func (g *Game) IsInSubmenu() bool { return g.state == Menu && g.menu.screen != mainScreen }

func (g *Game) selectedRow() row { return g.menu.page.rows[g.menu.selectedIndex] }

// openMenu opens the main screen, and selects the row of the last run's mode.
func (g *Game) openMenu() {
	g.endRun()
	g.state = Menu
	g.menu = menu{levelIndex: g.maxLevelIndex()}
	if g.version.hasTitle {
		g.menu.demo = newDemo(g.now)
	}
	selected := continueRow
	if g.round != nil {
		selected = [...]row{
			StartRound: playRow, StartCampaign: campaignRow, StartVersus: versusRow, StartDaily: dailyRow,
		}[g.mode()]
	}
	g.openMainScreen(selected)
}

// openMainScreen selects the given row, or the first row if that row is absent.
func (g *Game) openMainScreen(selected row) {
	page := g.version.mainPage
	page.rows = slices.DeleteFunc(slices.Clone(page.rows), func(r row) bool { return r == continueRow && g.saved == nil })
	g.openPage(mainScreen, page, max(slices.Index(page.rows, selected), 0))
}

func (g *Game) openPage(screen menuScreen, page menuPage, selectedIndex int) {
	g.menu.screen = screen
	g.menu.page = page
	g.menu.scrollOffset = 0
	g.selectRow(selectedIndex)
}

func (g *Game) handleMenuInput(in device.Input) {
	if g.IsInSubmenu() && in.Action == device.Touch && in.Position.In(menuKey.Rectangle) {
		in = device.Input{Button: device.Back}
	}
	switch g.menu.screen {
	case bestScoresScreen:
		g.menu.screen = mainScreen
	case topScoresScreen:
		g.handleTopScoresInput(in)
	case difficultyScreen:
		g.handleDifficultyInput(in)
	default:
		g.handlePageInput(in)
	}
}

func (g *Game) handlePageInput(in device.Input) {
	rowCount := len(g.menu.page.rows)
	switch {
	case in.Action == device.Touch:
		g.handlePageTouch(in.Position)
	case in.Is(device.Up):
		g.selectRow(wrapIndex(g.menu.selectedIndex, -1, rowCount))
	case in.Is(device.Down):
		g.selectRow(wrapIndex(g.menu.selectedIndex, +1, rowCount))
	case in.Is(device.Left):
		g.changeValue(-1)
	case in.Is(device.Right):
		g.changeValue(+1)
	case in.Is(device.Back) && g.menu.screen == settingsScreen:
		g.openMainScreen(playRow)
	case in.Is(device.Back):
		g.selectRow(0)
	default:
		g.activateRow()
	}
}

func (g *Game) handlePageTouch(position image.Point) {
	page := &g.menu.page
	isAtEnd := g.menu.scrollOffset+page.visibleRowCount == len(page.rows)
	switch {
	case position.X >= page.rowsWidth: // preview pane
		g.changeValue(+1)
	case position.Y < page.rowsTop:
		g.scrollMenu(-page.visibleRowCount)
	case position.Y < page.rowsTop+page.visibleRowCount*page.rowHeight:
		g.handleRowTouch(g.menu.scrollOffset+(position.Y-page.rowsTop)/page.rowHeight, position.X)
	case isAtEnd && page.scrollWraps:
		g.selectRow(0)
	default:
		g.scrollMenu(+page.visibleRowCount)
	}
}

// handleRowTouch handles a touch on row index i at horizontal position x.
func (g *Game) handleRowTouch(i, x int) {
	wasSelected := i == g.menu.selectedIndex
	g.selectRow(i)
	r := g.selectedRow()
	arrowsActive := g.menu.page.hasTouchableArrows && wasSelected && g.hasArrows(r)
	switch {
	case arrowsActive && x < labelLeft:
		g.changeValue(-1)
	case arrowsActive && x >= g.measureLabelRight(r), r.isSetting():
		g.changeValue(+1)
	case g.version.hasTitle && g.hasArrows(r) && !wasSelected: // the first touch only shows the row's value
	default:
		g.activateRow()
	}
}

// hasArrows reports whether r has selectable values.
func (g *Game) hasArrows(r row) bool {
	return r.isSetting() || r == versusRow || r == campaignRow && g.maxLevelIndex() > 0
}

// selectRow selects row index i and scrolls the minimum distance to make it visible.
func (g *Game) selectRow(i int) {
	g.menu.selectedIndex = i
	g.menu.scrollOffset = clamp(g.menu.scrollOffset, i-g.menu.page.visibleRowCount+1, i)
}

// scrollMenu scrolls by delta rows and clamps the selection to the visible range.
func (g *Game) scrollMenu(delta int) {
	m := &g.menu
	m.scrollOffset = clamp(m.scrollOffset+delta, 0, len(m.page.rows)-m.page.visibleRowCount)
	m.selectedIndex = clamp(m.selectedIndex, m.scrollOffset, m.scrollOffset+m.page.visibleRowCount-1)
}

// changeValue cycles the selected row's value by delta, if the row has a value.
func (g *Game) changeValue(delta int) {
	switch r := g.selectedRow(); {
	case r == campaignRow:
		g.menu.levelIndex = wrapIndex(g.menu.levelIndex, delta, g.maxLevelIndex()+1)
	case r == versusRow:
		g.opponent = Opponent(wrapIndex(int(g.opponent), delta, len(OpponentNames)))
	case r == themeRow:
		g.preferences.Theme = oled.White + oled.Theme(wrapIndex(g.themeIndex(), delta, len(oled.ThemeNames)))
	case r == soundRow:
		g.preferences.Sound = !g.preferences.Sound
	case r.isSetting():
		g.changeSetting(Setting(r), delta)
	}
}

func (g *Game) themeIndex() int { return int(cmp.Or(g.preferences.Theme, oled.White) - oled.White) }

func (g *Game) changeSetting(s Setting, delta int) {
	valueCount := len(s.Values())
	switch {
	case s == Edition:
		valueCount = g.version.editionCount
	case s == Maze && !g.canUseCustomMaze():
		valueCount = len(mazes)
	}
	g.settings[s] = uint8(wrapIndex(int(g.settings[s]), delta, valueCount))
	if g.settings[Maze] == Custom && !g.canUseCustomMaze() {
		g.settings[Maze] = noMaze
	}
}

func (g *Game) canUseCustomMaze() bool {
	return g.customMaze != nil && g.customMaze.isCompatible(g.settings)
}

// activateRow executes the selected row's action. A setting row starts a round.
func (g *Game) activateRow() {
	switch r := g.selectedRow(); {
	case r == continueRow:
		g.resumeSavedRun()
	case r == settingsRow:
		g.openPage(settingsScreen, settingsPage, 0)
	case r == scoresRow && g.version.hasTitle:
		g.openTopScores()
	case r == scoresRow:
		g.menu.screen = bestScoresScreen
	case r == dailyRow:
		g.startSelectedRun(StartDaily, false)
	case r == versusRow:
		g.startSelectedRun(StartVersus, false)
	case r == campaignRow:
		g.startSelectedRun(StartCampaign, false)
	case r != autopilotRow && g.version.promptsForDifficulty && g.settings[Edition] == touchEdition:
		g.menu.screen = difficultyScreen
	default:
		g.startSelectedRun(StartRound, r == autopilotRow)
	}
}

// wrapIndex returns i+delta modulo n. delta must be at least -n.
func wrapIndex(i, delta, n int) int { return (i + delta + n) % n }

func clamp(n, minValue, maxValue int) int { return min(max(n, minValue), maxValue) }
