package game

import (
	"image"
	"strconv"
	"strings"

	"oledsnake/internal/engine"
	"oledsnake/internal/oled"
)

// arcadeField is the pixel rectangle of the arcade edition's cells. The status bar is above it.
var arcadeField = oled.Box(1, 8, 25*tileSize, 11*tileSize)

func drawArcadeBackground(r *renderer) {
	r.drawBorder(arcadeField.Inset(-1), r.g.arena.wraps)
	r.drawOutlinedWalls()
}

// drawOutlinedWalls draws each group of adjacent walls as one outlined, hatched shape.
func (r *renderer) drawOutlinedWalls() {
	var shape oled.Frame
	for _, wall := range r.g.arena.walls {
		shape.FillRect(r.g.arena.edition.cellBounds(wall), oled.On)
	}
	for _, wall := range r.g.arena.walls {
		bounds := r.g.arena.edition.cellBounds(wall)
		for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
			for x := bounds.Min.X; x < bounds.Max.X; x++ {
				isInterior := shape.IsLit(x-1, y) && shape.IsLit(x+1, y) && shape.IsLit(x, y-1) && shape.IsLit(x, y+1)
				if !isInterior || (x+y)%2 == 0 {
					r.DrawPixel(x, y, oled.On)
				}
			}
		}
	}
}

func (r *renderer) newArcadeField() *field {
	phase, _ := r.g.getPhase()
	return &field{frame: r.Frame, round: r.g.round, bounds: arcadeField, wraps: r.g.arena.wraps, phase: phase}
}

func drawArcade(r *renderer) {
	g := r.g
	f := r.newArcadeField()
	isStarting := g.state == Playing && g.stepCount == 0 && g.now < g.delayEnd
	if isStarting && g.mode() != StartVersus {
		r.drawLabel(startLabelCentre, "READY", boldFont)
	}
	if g.ghost != nil {
		r.drawGhostBehindObstacles(f)
	}
	if isStarting && g.mode() == StartVersus {
		r.drawCountdown() // food would overlap its labels
	} else {
		f.drawFoods(int(g.stepCount))
	}
	for player := range g.snakes {
		if snake := &g.snakes[player]; snake.HasCrashed() {
			f.drawCrashedSnake(snake, &skins[player], g.getCrashFrame())
		} else {
			f.drawSnake(snake, &skins[player])
		}
	}
	if g.InRound() {
		for player := range g.snakes {
			f.drawEatBurst(&g.snakes[player])
		}
	}
	if g.mode() == StartVersus {
		r.drawVersusStatus()
		return
	}
	r.drawArcadeStatus(f)
}

// drawGhostBehindObstacles draws the ghost, except in the cells of the snake, the foods and the bonus.
func (r *renderer) drawGhostBehindObstacles(f *field) {
	ghostField := *f
	ghostField.frame = new(oled.Frame)
	ghostField.drawGhost(&r.g.ghost.snakes[0])
	hideCell := func(c engine.Cell) { ghostField.frame.FillRect(r.g.cellBounds(c), oled.Off) }
	for i := range f.round.Len() {
		hideCell(f.round.Segment(i))
	}
	for _, food := range f.round.Foods() {
		hideCell(food)
	}
	if bonus, _ := f.round.Bonus(); bonus != engine.None {
		hideCell(bonus)
	}
	r.Paint(ghostField.frame, oled.On)
}

// drawLabel draws text on a dark box that is centred on centre.
func (r *renderer) drawLabel(centre image.Point, text string, font *oled.Font) {
	box := centreRect(image.Rectangle{centre, centre}, image.Pt(font.Measure(text), font.Height))
	r.FillRect(box.Inset(-1), oled.Off)
	r.DrawText(box.Min.X, box.Min.Y, text, font, oled.On)
}

// drawArcadeStatus draws the score, the multiplier with its timer, the bonus value and the best score.
func (r *renderer) drawArcadeStatus(f *field) {
	const (
		multiplierLeft = 46
		timerLeft      = 58
		bonusLeft      = 80
		pointsDuration = 4 * tileSize // frames for which the last food's points show
	)
	g := r.g
	scoreRight := r.DrawText(0, 0, r.formatPaddedScore(), boldFont, oled.On)
	if age := f.getEatEventAge(&g.snakes[0]); age >= 0 && age < pointsDuration {
		r.drawSmallText(scoreRight+2, 1, "+"+strconv.Itoa(g.snakes[0].eatEvents[0].points))
	}
	r.DrawText(multiplierLeft, 0, "x"+strconv.Itoa(max(g.combo.multiplier, 1)), boldFont, oled.On)
	r.FillRect(oled.Box(timerLeft, 2, g.combo.stepsLeft, 4), oled.On)
	for x := 1; x < comboStepCount; x += 2 {
		r.DrawPixel(timerLeft+x, 5, oled.On)
	}
	if bonus, points := g.round.Bonus(); bonus != engine.None {
		bonusSprites[0].draw(image.Pt(bonusLeft+2, 3), engine.Right, r.drawPoint)
		r.drawSmallText(bonusLeft+6, 1, strconv.Itoa(points))
	}
	if g.setup.Autopilot {
		r.drawRightAlignedText(oled.Width, 0, "AUTO", boldFont)
		return
	}
	left := r.drawRightAlignedText(oled.Width, 0, strconv.Itoa(max(g.previousBest, g.Score())), boldFont)
	r.drawIcon(left-crownIcon.size().X-2, 0, crownIcon)
}

// drawCrash draws the board during the crash animation, which starts by shaking the whole frame.
func (r *renderer) drawCrash() {
	r.drawBoard()
	amplitudes := [...]int{2, -2, 2, -1, 1}
	if crashFrame := r.g.getCrashFrame(); crashFrame < len(amplitudes) {
		offset := r.g.round.Heading().Step().Mul(amplitudes[crashFrame])
		board := r.Bitmap().Clone()
		r.Clear()
		r.DrawSprite(offset.X, offset.Y, board, oled.On)
	}
}

// formatPlayerName returns the name of the zero-based player in a versus match.
func (r *renderer) formatPlayerName(player int) string {
	if r.g.setup.Opponent == Human {
		return "P" + strconv.Itoa(player+1)
	}
	return [...]string{"YOU", "CPU"}[player]
}

// drawVersusStatus draws each player's name and won rounds, on the side where that player's snake starts.
func (r *renderer) drawVersusStatus() {
	const (
		markerPitch  = 7
		markerOffset = 26 // from the edge of the frame to the centre of the first marker
	)
	r.DrawText(0, 0, r.formatPlayerName(0), boldFont, oled.On)
	r.drawRightAlignedText(oled.Width, 0, r.formatPlayerName(1), boldFont)
	for i := range WinsPerMatch {
		x := markerOffset + i*markerPitch
		r.DrawCircle(x, 3, 2, i < r.g.wins[0], oled.On)
		r.DrawCircle(oled.Width-2-x, 3, 2, i < r.g.wins[1], oled.On)
	}
	label := "VS"
	if r.g.setup.Opponent != Human {
		label = strings.ToUpper(OpponentNames[r.g.setup.Opponent])
	}
	r.drawCentredSmallText(oled.Width/2, 1, label)
}

// startLabelCentre is on the start row, where a label covers no wall.
var startLabelCentre = image.Pt(oled.Width/2, arcadeField.Min.Y+arcadeField.Dy()/2)

// drawCountdown draws the countdown and the players' names.
func (r *renderer) drawCountdown() {
	const nameOffset = 23 // from the centre of the board
	r.drawLabel(startLabelCentre, strconv.Itoa(r.g.getCountdown()), headingFont)
	r.drawLabel(startLabelCentre.Sub(image.Pt(nameOffset, 0)), r.formatPlayerName(0), boldFont)
	r.drawLabel(startLabelCentre.Add(image.Pt(nameOffset, 0)), r.formatPlayerName(1), boldFont)
}
