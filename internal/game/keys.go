package game

import (
	"image"
	"slices"

	"oledsnake/internal/device"
	"oledsnake/internal/engine"
	"oledsnake/internal/oled"
)

// touchKey is an on-screen button.
type touchKey struct {
	image.Rectangle
	button device.Button
}

// menuKey overlaps no direction key, so a late direction touch cannot open the menu.
var menuKey = touchKey{oled.Box(106, 52, 19, 9), device.Back}

// ResolveButton maps an input to a button in any state except Menu.
func (g *Game) ResolveButton(in device.Input) device.Button {
	if in.Action != device.Touch {
		return in.Button
	}
	keys, defaultButton := g.listTouchKeys()
	for _, k := range keys {
		if in.Position.In(k.Rectangle) {
			return k.button
		}
	}
	if g.state == Playing && g.version.touchSteers && !g.setup.Autopilot && in.Position.In(g.boardBounds()) {
		return DirectionButtons[g.findDirectionToward(in.Position)]
	}
	return defaultButton
}

// boardBounds returns the pixel rectangle of all cells.
func (g *Game) boardBounds() image.Rectangle {
	return g.cellBounds(0).Union(g.cellBounds(engine.Cell(g.round.Board().CellCount() - 1)))
}

// findDirectionToward returns the turn toward the side of the first snake on which pixel lies. If pixel is straight
// ahead, it returns the heading; if straight behind, the turn toward the centre of the board.
func (g *Game) findDirectionToward(pixel image.Point) engine.Dir {
	head := g.cellBounds(g.round.Head())
	heading := g.round.FinalHeading()
	// measure returns the distance from the head's edge to p along d, which is positive if p is beyond that edge.
	measure := func(p image.Point, d engine.Dir) int {
		return [...]int{
			engine.Up: head.Min.Y - p.Y, engine.Right: p.X + 1 - head.Max.X,
			engine.Down: p.Y + 1 - head.Max.Y, engine.Left: head.Min.X - p.X,
		}[d]
	}
	right := heading.Clockwise()
	left := right.Opposite()
	isInLine := measure(pixel, right) <= 0 && measure(pixel, left) <= 0
	switch {
	case isInLine && measure(pixel, heading.Opposite()) <= 0:
		return heading
	case isInLine:
		pixel = centreRect(g.boardBounds(), image.Point{}).Min
	}
	if measure(pixel, right) > 0 {
		return right
	}
	return left
}

// listTouchKeys returns the touch keys of the current screen, and the button for a touch outside all keys.
func (g *Game) listTouchKeys() (keys []touchKey, defaultButton device.Button) {
	e := g.arena.edition
	defaultButton = device.Pause
	if e.ignoresTouchOutsideKeys {
		defaultButton = noButton
	}
	switch {
	case g.state == Playing:
		return e.keys, defaultButton
	case g.state == Paused:
		return append([]touchKey{newMenuKey(g.findBannerBounds())}, e.keys...), defaultButton
	case g.IsShowingCollision():
		return nil, noButton
	case g.mode() == StartCampaign:
		return []touchKey{menuKey}, device.OK
	default:
		return e.endKeys, defaultButton
	}
}

// The pause banner contains a label and the menu key, or only the key if the full width does not fit.
const (
	bannerHeight     = 13
	bannerWidth      = 60
	shortBannerWidth = 23
	bannerPadding    = 2
)

func newMenuKey(banner image.Rectangle) touchKey {
	corner := banner.Inset(bannerPadding).Max
	return touchKey{menuKey.Add(corner.Sub(menuKey.Max)), device.Back}
}

// findBannerBounds returns pause banner bounds near the centre that overlap neither the head nor any food, with the
// largest possible margin.
func (g *Game) findBannerBounds() image.Rectangle {
	const maxMargin = 4
	area := g.arena.edition.pauseArea
	for margin := maxMargin; margin >= 0; margin-- {
		if box, found := g.findUnobstructedPosition(centreRect(area, image.Pt(bannerWidth, bannerHeight)), margin); found {
			return box
		}
	}
	short := centreRect(area, image.Pt(shortBannerWidth, bannerHeight))
	for i := range area.Dx() {
		if box, found := g.findUnobstructedPosition(short.Add(image.Pt(computeZigzagOffset(i), 0)), 0); found {
			return box
		}
	}
	return menuKey.Inset(-bannerPadding)
}

// findUnobstructedPosition shifts start vertically until it is at least margin pixels from every head and
// food.
func (g *Game) findUnobstructedPosition(start image.Rectangle, margin int) (box image.Rectangle, found bool) {
	area := g.arena.edition.pauseArea
	overlapsCell := func(c engine.Cell) bool { return box.Inset(-margin).Overlaps(g.cellBounds(c)) }
	overlapsHead := func(s animatedSnake) bool {
		// An animated head is drawn between its last two cells.
		return overlapsCell(s.Head()) || g.arena.edition.isAnimated && overlapsCell(s.Segment(s.Len()-2))
	}
	for i := range area.Dy() {
		box = start.Add(image.Pt(0, computeZigzagOffset(i)))
		if box.In(area) && !slices.ContainsFunc(g.snakes, overlapsHead) && !slices.ContainsFunc(g.round.Foods(), overlapsCell) {
			return box, true
		}
	}
	return box, false
}

// computeZigzagOffset returns element i of the sequence 0, -1, 1, -2, 2, ...
func computeZigzagOffset(i int) int {
	if i%2 == 1 {
		return -(i + 1) / 2
	}
	return i / 2
}

// centreRect returns a rectangle of the given size centred in area.
func centreRect(area image.Rectangle, size image.Point) image.Rectangle {
	corner := area.Min.Add(area.Size().Sub(size).Div(2))
	return image.Rectangle{Min: corner, Max: corner.Add(size)}
}
