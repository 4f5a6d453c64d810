package game

import (
	"image"
	"strconv"
	"strings"

	"oledsnake/internal/engine"
	"oledsnake/internal/game/autopilot"
	"oledsnake/internal/oled"
)

// The title screen has the logo at the top, the modes below it, and on their right a card for the selected mode.
const cardLeft = 66

var (
	demoBoardSize = image.Pt(12, 6)
	cardBounds    = oled.Box(cardLeft+1, 32, demoBoardSize.X*tileSize, demoBoardSize.Y*tileSize)
)

const demoStepInterval oled.Millis = 200

const (
	demoStepCount = 150 // 30 seconds, after which an idle title screen uses no CPU time
	demoSeed      = 2   // chosen for its last frame
)

// demo is the round that the autopilot plays on the title screen.
type demo struct {
	startTime oled.Millis
	round     *engine.Round
	snake     animatedSnake
	solver    autopilot.Solver
}

func newDemo(startTime oled.Millis) *demo {
	rules := engine.Rules{Board: engine.NewBoard(demoBoardSize, false, nil), Tail: image.Pt(0, 3), Length: 6}
	round := engine.NewRound(rules, engine.NewGenerator(demoSeed))
	solver, _ := autopilot.New(round) // a board without walls is always solvable
	d := &demo{startTime: startTime, round: round, snake: newAnimatedSnake(&round.Snake), solver: solver}
	d.steerSnake()
	return d
}

func (d *demo) steerSnake() {
	direction, _ := d.solver.NextDirection()
	d.round.Steer(direction)
}

func (d *demo) advance(now oled.Millis) {
	for d.snake.stepCount < int(min((now-d.startTime)/demoStepInterval, demoStepCount)) {
		d.round.Step()
		d.snake.recordStep(0)
		d.steerSnake()
	}
}

// getPhase returns the result of computePhase at now, with changeTime in game time.
func (d *demo) getPhase(now oled.Millis) (phase int, changeTime oled.Millis) {
	intervalStart := d.startTime + oled.Millis(d.snake.stepCount)*demoStepInterval
	phase, changeTime = computePhase(now-intervalStart, demoStepInterval)
	return phase, intervalStart + changeTime
}

func (g *Game) isDemoVisible() bool {
	if g.menu.demo == nil || g.menu.screen != mainScreen {
		return false
	}
	r := g.selectedRow()
	return r != continueRow && r != dailyRow && r != versusRow && r != campaignRow
}

// findDemoDeadline is NextDeadline for the Menu state.
func (g *Game) findDemoDeadline() (deadline oled.Millis, ok bool) {
	if !g.isDemoVisible() {
		return 0, false
	}
	phase, changeTime := g.menu.demo.getPhase(g.now)
	return changeTime, g.menu.demo.snake.stepCount < demoStepCount || phase < tileSize
}

func (r *renderer) drawTitle() {
	m := &r.g.menu
	r.drawIcon(0, 0, titleLogo)
	for i, menuRow := range m.page.rows[m.scrollOffset:][:m.page.visibleRowCount] {
		y := m.page.rowsTop + i*m.page.rowHeight + 2
		r.DrawText(labelLeft, y, strings.ToUpper(rowTable[menuRow].label), boldFont, oled.On)
		if menuRow == r.g.selectedRow() {
			r.drawIcon(1, y, selectionArrow)
		}
	}
	r.drawScrollHint(cardLeft - 8)
	r.DrawRoundRect(cardBounds.Inset(-1), 1, false, oled.On)
	if r.g.isDemoVisible() {
		r.drawDemo()
	} else {
		r.drawCard()
	}
}

var selectionArrow = icon{"#...", "###.", "####", "####", "###.", "#..."}

// drawScrollHint draws, at the bottom of the frame, an arrow toward the rows that are not visible.
func (r *renderer) drawScrollHint(x int) {
	m := &r.g.menu
	arrow := scrollDownIcon
	if m.scrollOffset+m.page.visibleRowCount == len(m.page.rows) {
		arrow = scrollUpIcon
	}
	r.drawIcon(x, oled.Height-arrow.size().Y, arrow)
}

func (r *renderer) drawDemo() {
	d := r.g.menu.demo
	phase, _ := d.getPhase(r.g.now)
	f := field{frame: r.Frame, round: d.round, bounds: cardBounds, phase: phase}
	f.drawFoods(d.snake.stepCount)
	f.drawSnake(&d.snake, &skins[0])
	f.drawEatBurst(&d.snake)
}

// drawCard draws three lines about the selected mode.
func (r *renderer) drawCard() {
	g := r.g
	centreX := cardBounds.Min.X + cardBounds.Dx()/2
	topY, middleY, bottomY := cardBounds.Min.Y+3, cardBounds.Min.Y+12, cardBounds.Min.Y+22
	switch g.selectedRow() {
	case continueRow:
		status := g.saved.Status()
		listName := Entry{Mode: status.Mode, Settings: g.saved.setup.Settings}.ListName()
		r.drawCentredSmallText(centreX, topY, strings.ToUpper(listName))
		score := strconv.Itoa(status.Total)
		if status.Mode == StartVersus {
			score = strconv.Itoa(status.Wins[0]) + "-" + strconv.Itoa(status.Wins[1])
		}
		r.drawCentredText(centreX+1, middleY+2, score, headingFont)
	case dailyRow:
		r.drawCentredSmallText(centreX, topY, g.date)
		r.drawStreak(cardBounds.Min.X+7, middleY, g.records.Daily.Streak)
		r.drawCentredSmallText(centreX, bottomY, "BEST "+strconv.Itoa(g.records.Daily.Best))
	case versusRow:
		r.drawSkinSample(image.Pt(centreX-10, topY+2), 0)
		r.drawSkinSample(image.Pt(centreX+10, bottomY+2), 1)
		r.drawCardValue(middleY, strings.ToUpper(OpponentNames[g.opponent]))
	default:
		r.drawCentredSmallText(centreX, topY, strings.ToUpper(levels[g.menu.levelIndex].name))
		r.drawCardValue(middleY, "LEVEL "+strconv.Itoa(g.menu.levelIndex+1))
		r.drawCentredSmallText(centreX, bottomY, "BEST "+strconv.Itoa(g.records.Campaign.BestTotal))
	}
}

// drawCardValue draws the selected row's value, between arrows if it can be changed.
func (r *renderer) drawCardValue(y int, value string) {
	r.drawCentredText(cardBounds.Min.X+cardBounds.Dx()/2+1, y, value, boldFont)
	if r.g.hasArrows(r.g.selectedRow()) {
		r.drawIcon(cardBounds.Min.X+1, y, leftArrow)
		r.drawIcon(cardBounds.Max.X-1-rightArrow.size().X, y, rightArrow)
	}
}
