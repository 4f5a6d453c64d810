package game

import (
	"image"
	"slices"
	"strconv"
	"strings"

	"oledsnake/internal/device"
	"oledsnake/internal/oled"
)

// drawSettings draws each visible setting's name above its value, and a preview of the board.
func (r *renderer) drawSettings() {
	g := r.g
	m := &g.menu
	for i, menuRow := range m.page.rows[m.scrollOffset:][:m.page.visibleRowCount] {
		y := i*m.page.rowHeight + 1
		r.drawSmallText(labelLeft, y, strings.ToUpper(rowTable[menuRow].label))
		r.DrawText(labelLeft, y+smallTextHeight+1, g.formatValue(menuRow), boldFont, oled.On)
		if menuRow == g.selectedRow() {
			r.drawIcon(1, y+smallTextHeight+1, leftArrow)
			r.drawIcon(g.measureLabelRight(menuRow)+2, y+smallTextHeight+1, rightArrow)
		}
	}
	r.drawScrollHint(paneLeft - 17)
	r.drawPreview(image.Pt(paneLeft, 1), buildArena(g.settings, g.customMaze))
	r.drawCentredSmallText(paneCentre, 40, "BEST "+strconv.Itoa(g.records.Best[g.settings]))
	r.drawMenuKey(menuKey)
}

// formatValue returns the value of setting row r, in upper case.
func (g *Game) formatValue(r row) string {
	switch {
	case r == themeRow:
		return [...]string{"WHITE", "BLUE", "TWO-TONE"}[g.themeIndex()]
	case r == soundRow && g.preferences.Sound:
		return "ON"
	case r == soundRow:
		return "OFF"
	}
	return strings.ToUpper(g.settings.Value(Setting(r)))
}

// keypadDifficulties holds the Difficulty value of each key of the touch edition's keypad, from the left.
var keypadDifficulties = []uint8{easy, normal, hard}

func getDifficultyKeyBounds(i int) image.Rectangle { return oled.Box(2+42*i, 18, 40, 28) }

func (g *Game) handleDifficultyInput(in device.Input) {
	i := slices.Index(keypadDifficulties, g.settings[Difficulty])
	switch {
	case in.Action == device.Touch:
		for key, difficulty := range keypadDifficulties {
			if in.Position.In(getDifficultyKeyBounds(key)) {
				g.settings[Difficulty] = difficulty
				g.startSelectedRun(StartRound, false)
			}
		}
	case in.Is(device.Back):
		g.openMainScreen(playRow)
	case in.Is(device.Left), in.Is(device.Up):
		g.settings[Difficulty] = keypadDifficulties[wrapIndex(i, -1, len(keypadDifficulties))]
	case in.Is(device.Right), in.Is(device.Down):
		g.settings[Difficulty] = keypadDifficulties[wrapIndex(i, +1, len(keypadDifficulties))]
	default:
		g.startSelectedRun(StartRound, false)
	}
}

func (r *renderer) drawDifficultyKeypad() {
	r.drawCentredText(oled.Width/2, 4, "SELECT DIFFICULTY", oled.Font6x8)
	for i, difficulty := range keypadDifficulties {
		key := getDifficultyKeyBounds(i)
		centreX := key.Min.X + key.Dx()/2
		r.DrawRoundRect(key, 1, false, oled.On)
		r.drawCentredText(centreX, key.Min.Y+2, strconv.Itoa(i+1), oled.Font8x16)
		r.drawCentredSmallText(centreX, key.Max.Y-9, strings.ToUpper(Difficulty.Values()[difficulty]))
		if difficulty == r.g.settings[Difficulty] {
			r.DrawRect(key.Inset(1), oled.On)
			r.drawIcon(key.Min.X+8, key.Min.Y+6, enterArrow)
		}
	}
	r.drawMenuKey(menuKey)
}
