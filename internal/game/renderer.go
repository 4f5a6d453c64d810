package game

import (
	"image"
	"strconv"

	"oledsnake/internal/engine"
	"oledsnake/internal/oled"
)

// renderer draws a Game on a frame. Its methods are the drawing operations that the editions share.
type renderer struct {
	*oled.Frame
	g *Game
}

// Draw writes the current frame to snapshot.
func (g *Game) Draw(snapshot *oled.Snapshot) {
	snapshot.Frame = oled.Frame{}
	snapshot.Theme = g.preferences.Theme
	r := &renderer{&snapshot.Frame, g}
	switch {
	case g.state == Menu:
		r.drawMenu()
	case g.state == Playing:
		r.drawBoard()
	case g.state == Paused:
		r.drawBoard()
		r.drawPauseBanner()
	case g.IsShowingCollision() && g.arena.edition.isAnimated:
		r.drawCrash()
	case g.IsShowingCollision():
		r.drawBoard()
		r.drawCollisionMarker()
	case g.mode() == StartCampaign:
		r.drawLevelSummary()
	default:
		g.arena.edition.drawEnd(r)
	}
}

// cellBounds returns the pixel rectangle of cell c.
func (g *Game) cellBounds(c engine.Cell) image.Rectangle {
	return g.arena.edition.cellBounds(g.round.Board().Point(c))
}

func (r *renderer) drawBoard() {
	r.g.frameCache.update(r.g)
	*r.Frame = r.g.frameCache.frame
	e := r.g.arena.edition
	e.draw(r)
	if e.drawGoal != nil && r.g.mode() == StartCampaign && r.g.version.showsEveryGoal {
		e.drawGoal(r, "EAT "+strconv.Itoa(r.g.countFoodsLeft()))
	}
}

// drawGoalOnBorder draws label in place of the centre of the top border.
func drawGoalOnBorder(r *renderer, label string) {
	const padding = 3
	area := image.Rect(0, 0, oled.Width, r.g.arena.edition.origin.Y)
	box := centreRect(area, image.Pt(r.measureSmallText(label)+2*padding, area.Dy()))
	r.FillRect(box, oled.Off)
	r.drawSmallText(box.Min.X+padding, (area.Dy()-smallTextHeight)/2, label)
}

func (r *renderer) drawPauseBanner() {
	box := r.g.findBannerBounds()
	r.FillRect(box, oled.Off)
	r.DrawRect(box, oled.On)
	menu := newMenuKey(box)
	r.drawCentredIcon(menu.Add(image.Pt(1, 0)), menuIcon)
	if box.Dx() == bannerWidth {
		font := oled.Font6x8
		if r.g.arena.edition.isAnimated {
			font = boldFont
		}
		r.DrawText(box.Min.X+3, box.Max.Y-3-font.Ascent, "PAUSED", font, oled.On)
		r.FillRect(oled.Box(menu.Min.X+2, box.Min.Y, 1, box.Dy()), oled.On)
	}
}

// collisionMarker is a dark cross on a lit square, visually distinct from the bonus and the snake.
var collisionMarker = icon{
	"#######",
	"#.###.#",
	"##.#.##",
	"###.###",
	"##.#.##",
	"#.###.#",
	"#######",
}

// drawCollisionMarker marks the cell that the snake collided with. The marker is clamped to the frame bounds.
func (r *renderer) drawCollisionMarker() {
	round := r.g.round
	board := round.Board()
	collisionCell := board.Point(round.Head()).Add(round.Heading().Step())
	if r.g.arena.wraps {
		collisionCell = collisionCell.Mod(board.Bounds())
	}
	size := collisionMarker.size()
	corner := centreRect(r.g.arena.edition.cellBounds(collisionCell), size).Min
	markerBounds := oled.Box(clamp(corner.X, 0, oled.Width-size.X), clamp(corner.Y, 0, oled.Height-size.Y), size.X, size.Y)
	r.FillRect(markerBounds, oled.Off)
	r.drawCentredIcon(markerBounds, collisionMarker)
}

// drawHatchedWalls draws the walls with a checkerboard pattern to distinguish them from the snake.
func (r *renderer) drawHatchedWalls() {
	for _, wall := range r.g.arena.walls {
		bounds := r.g.arena.edition.cellBounds(wall)
		for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
			for x := bounds.Min.X + (bounds.Min.X+y)%2; x < bounds.Max.X; x += 2 {
				r.DrawPixel(x, y, oled.On)
			}
		}
	}
}

func (r *renderer) drawSolidFood() {
	for _, food := range r.g.round.Foods() {
		r.FillRect(r.g.cellBounds(food), oled.On)
	}
}

// drawBlinkingFood draws food that toggles every stepsLit steps. Food is lit when it spawns and whenever the state
// is not Playing.
func (r *renderer) drawBlinkingFood(stepsLit uint) {
	if r.g.state != Playing || r.g.foodAge/stepsLit%2 == 0 {
		r.drawSolidFood()
	}
}

var crossBonus = icon{"#..#", ".##.", ".##.", "#..#"}

// drawBonus draws the bonus, if present, and returns its points as a label such as "+7".
func (r *renderer) drawBonus(sprite icon) (bonusLabel string) {
	at, points := r.g.round.Bonus()
	if at == engine.None {
		return ""
	}
	r.drawCentredIcon(r.g.cellBounds(at), sprite)
	return "+" + strconv.Itoa(points)
}

// drawTarget draws a label and, below it, the previous best score or the level's remaining food count.
func (r *renderer) drawTarget(x, y int) {
	switch {
	case r.g.mode() == StartCampaign:
		r.drawSmallText(x, y, "EAT")
		r.drawSmallText(x, y+7, strconv.Itoa(r.g.countFoodsLeft()))
	case r.g.previousBest > 0 && !r.g.setup.Autopilot:
		r.drawSmallText(x, y, "BEST")
		r.drawSmallText(x, y+7, strconv.Itoa(r.g.previousBest))
	}
}

// drawBorder draws the board outline bounds, dashed if wraps is set.
func (r *renderer) drawBorder(bounds image.Rectangle, wraps bool) {
	r.DrawRect(bounds, oled.On)
	if !wraps {
		return
	}
	const (
		corner = 2 // length of the solid section at each corner, in pixels
		period = 3
	)
	for x := bounds.Min.X + corner; x < bounds.Max.X-corner; x += period {
		r.DrawPixel(x, bounds.Min.Y, oled.Off)
		r.DrawPixel(x, bounds.Max.Y-1, oled.Off)
	}
	for y := bounds.Min.Y + corner; y < bounds.Max.Y-corner; y += period {
		r.DrawPixel(bounds.Min.X, y, oled.Off)
		r.DrawPixel(bounds.Max.X-1, y, oled.Off)
	}
}

func (r *renderer) drawKeyOutline(k touchKey) { r.DrawRoundRect(k.Rectangle, 1, false, oled.On) }

var menuIcon = icon{"#.#######", ".........", "#.#######", ".........", "#.#######"}

func (r *renderer) drawMenuKey(k touchKey) {
	r.drawKeyOutline(k)
	r.drawCentredIcon(k.Rectangle, menuIcon)
}

// selectResultText returns won if the state is Won, and lost otherwise.
func (r *renderer) selectResultText(lost, won string) string {
	if r.g.state == Won {
		return won
	}
	return lost
}

func (r *renderer) formatScore() string { return strconv.Itoa(r.g.Score()) }

// formatPaddedScore returns the score zero-padded to three digits.
func (r *renderer) formatPaddedScore() string {
	score := r.formatScore()
	return "000"[min(len(score), 3):] + score
}

// formatBestScore returns the end screen's best score label.
func (r *renderer) formatBestScore() string {
	switch {
	case r.g.setup.Autopilot:
		return "AUTOPILOT"
	case r.g.isNewBest():
		return "NEW BEST!"
	default:
		return "BEST " + strconv.Itoa(r.g.previousBest)
	}
}
