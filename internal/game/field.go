package game

import (
	"image"

	"oledsnake/internal/engine"
	"oledsnake/internal/oled"
)

// field draws the contents of an animated board: snakes, food and effects.
type field struct {
	frame  *oled.Frame
	round  *engine.Round
	bounds image.Rectangle // of all cells, in pixels
	wraps  bool
	phase  int // see computePhase
}

// Lengths along a snake's centre line, in pixels.
const (
	tipLength         = 2 // the part of the tail that is one pixel wide
	taperLength       = 5 // the part that is at most two pixels wide
	foodCoverDistance = 3 // the head's travel before it covers a food
)

const foodBlinkPeriod = 4 // in steps

// The tongue shows for tongueFrameCount frames in every tonguePeriod.
const (
	tonguePeriod     = 37
	tongueFrameCount = 5
)

// cellCentre returns the pixel at the centre of c.
func (f *field) cellCentre(c engine.Cell) image.Point {
	return f.round.Board().Point(c).Mul(tileSize).Add(f.bounds.Min).Add(image.Pt(tileSize/2, tileSize/2))
}

// drawPoint draws a pixel. A pixel outside the bounds is wrapped or clipped.
func (f *field) drawPoint(p image.Point, ink oled.Ink) {
	if !p.In(f.bounds) {
		if !f.wraps {
			return
		}
		p = p.Mod(f.bounds)
	}
	f.frame.DrawPixel(p.X, p.Y, ink)
}

func (f *field) drawUpright(sprite rotatingSprite, position image.Point) {
	sprite.draw(position, engine.Right, f.drawPoint)
}

// drawApple draws a food in cell c. Its stem extends into the cell above, and does not wrap.
func (f *field) drawApple(c engine.Cell) {
	appleSprite.draw(f.cellCentre(c), engine.Right, func(p image.Point, ink oled.Ink) { f.frame.DrawPixel(p.X, p.Y, ink) })
}

// findExtent returns the offsets of the tail and the head along the centre line of a, in pixels. Segment i has the
// offset i*tileSize.
func (f *field) findExtent(a *animatedSnake) (tail, head int) {
	if a.stepCount == 0 {
		return 0, (a.Len() - 1) * tileSize
	}
	lag := tileSize - f.phase
	if !a.hasGrown {
		tail = -lag
	}
	return tail, (a.Len()-1)*tileSize - lag
}

// traceCentreLine calls visit for each pixel on the centre line of a, from offset first to offset last.
func (f *field) traceCentreLine(a *animatedSnake, first, last int, visit func(offset int, p image.Point)) {
	for i := (first+tileSize)/tileSize - 1; i*tileSize <= last; i++ {
		p := f.cellCentre(a.Segment(i))
		var step image.Point
		if i < a.Len()-1 {
			step = f.round.Board().DirectionTo(a.Segment(i), a.Segment(i+1)).Step()
		}
		for offset := max(first, i*tileSize); offset <= min(last, (i+1)*tileSize-1); offset++ {
			visit(offset, p.Add(step.Mul(offset-i*tileSize)))
		}
	}
}

// findHead returns the pixel at the centre of the head of a.
func (f *field) findHead(a *animatedSnake) (position image.Point) {
	_, head := f.findExtent(a)
	f.traceCentreLine(a, head, head, func(_ int, p image.Point) { position = p })
	return position
}

// drawBody draws the body of a from its tail to offset last.
func (f *field) drawBody(a *animatedSnake, s *skin, last int) {
	tail, _ := f.findExtent(a)
	// A brush in the shape of a plus sign rounds each outer corner.
	f.traceCentreLine(a, tail, last, func(offset int, p image.Point) {
		f.drawPoint(p, oled.On)
		if offset >= tail+tipLength {
			f.drawPoint(p.Add(engine.Right.Step()), oled.On)
			f.drawPoint(p.Add(engine.Down.Step()), oled.On)
		}
		if offset >= tail+taperLength {
			f.drawPoint(p.Add(engine.Left.Step()), oled.On)
			f.drawPoint(p.Add(engine.Up.Step()), oled.On)
		}
	})
	f.traceCentreLine(a, tail+taperLength+1, last, func(offset int, p image.Point) {
		if offset%tileSize == 0 && a.hasBulge(offset/tileSize) {
			f.drawUpright(s.bulge, p)
		} else if s.isHollow || offset%tileSize == 0 {
			f.drawPoint(p, oled.Off)
		}
	})
}

// drawSnake draws a living snake. Its head faces the direction of the next step, so a turn shows at once.
func (f *field) drawSnake(a *animatedSnake, s *skin) {
	_, head := f.findExtent(a)
	isCoveringFood := a.hasGrown && f.phase <= foodCoverDistance
	if isCoveringFood {
		f.drawApple(a.Head())
	}
	f.drawBody(a, s, head-2)

	position := f.findHead(a)
	heading := a.NextHeading()
	if isCoveringFood || f.hasFoodAhead(a.Head(), heading) {
		s.openHead.draw(position, heading, f.drawPoint)
		return
	}
	s.head.draw(position, heading, f.drawPoint)
	if (a.stepCount*tileSize+f.phase)%tonguePeriod > tonguePeriod-1-tongueFrameCount {
		tongueSprite.draw(position, heading, f.drawPoint)
	}
}

// hasFoodAhead reports whether a food or the bonus is within two steps of cell c in direction d.
func (f *field) hasFoodAhead(c engine.Cell, d engine.Dir) bool {
	bonus, _ := f.round.Bonus()
	for range 2 {
		c = f.round.Board().Next(c, d)
		if c == engine.None {
			return false
		}
		if f.round.HasFood(c) || c == bonus {
			return true
		}
	}
	return false
}

// drawGhost draws a as sparse dots behind a ghost sprite. Everything else is drawn over it.
func (f *field) drawGhost(a *animatedSnake) {
	tail, head := f.findExtent(a)
	f.traceCentreLine(a, tail, head-tileSize+1, func(offset int, p image.Point) {
		if offset%tileSize == 0 {
			f.drawPoint(p, oled.On)
		}
	})
	f.drawUpright(ghostSprite, f.findHead(a))
}

// drawFoods draws the foods and the bonus as they appear in step stepCount.
func (f *field) drawFoods(stepCount int) {
	for _, food := range f.round.Foods() {
		f.drawApple(food)
		if stepCount%foodBlinkPeriod == foodBlinkPeriod-1 { // a hollow frame makes a food easy to find among coils
			f.frame.FillRect(oled.Box(-1, 0, 3, 2).Add(f.cellCentre(food)), oled.Off)
		}
	}
	if bonus, _ := f.round.Bonus(); bonus != engine.None {
		f.drawUpright(bonusSprites[stepCount%len(bonusSprites)], f.cellCentre(bonus))
	}
}

// getEatEventAge returns the number of frames since a covered its last food. It is negative until then.
func (f *field) getEatEventAge(a *animatedSnake) int {
	if a.eatEvents[0].step == 0 {
		return -1
	}
	return (a.stepCount-a.eatEvents[0].step)*tileSize + f.phase - foodCoverDistance - 1
}

// drawEatBurst draws the sparks around the last food that a ate.
func (f *field) drawEatBurst(a *animatedSnake) {
	const (
		frameCount  = 6
		startRadius = 4
	)
	if age := f.getEatEventAge(a); age >= 0 && age < frameCount {
		f.drawBurst(f.cellCentre(a.eatEvents[0].cell), startRadius+age, 2-2*age/frameCount)
	}
}

// drawBurst draws eight rays of rayLength pixels, which start radius pixels from centre.
func (f *field) drawBurst(centre image.Point, radius, rayLength int) {
	for d := range engine.NumDirs {
		diagonal := d.Step().Add(d.Clockwise().Step())
		for i := range rayLength {
			f.drawPoint(centre.Add(d.Step().Mul(radius+i)), oled.On)
			f.drawPoint(centre.Add(diagonal.Mul(radius*3/4+i)), oled.On)
		}
	}
}

// drawCrashedSnake draws the given frame of the crash animation: sparks at the impact, then the body disintegrates
// from the head to the tail.
func (f *field) drawCrashedSnake(a *animatedSnake, s *skin, crashFrame int) {
	const (
		impactFrameCount   = 7  // before the body starts to disintegrate
		dissolveFrameCount = 10 // for the disintegration to reach the tail
		debrisFrameCount   = 7  // lifetime of a fragment
	)
	_, head := f.findExtent(a)
	lastIntact := head
	f.traceCentreLine(a, 0, head, func(offset int, p image.Point) {
		age := crashFrame - impactFrameCount - (head-offset)*dissolveFrameCount/head
		if age < 0 {
			return
		}
		lastIntact = min(lastIntact, offset-1)
		if age < debrisFrameCount && offset%2 == 0 {
			// The multipliers only scatter the velocities.
			velocity := image.Pt(offset*7%11-5, offset*5%13-8)
			p = p.Add(velocity.Mul(age + 1).Div(4)).Add(image.Pt(0, age*age/4))
			size := 2 - 2*age/debrisFrameCount
			f.frame.FillRect(oled.Box(p.X, p.Y, size, size).Intersect(f.bounds), oled.On)
		}
	})
	f.drawBody(a, s, lastIntact)

	position := f.findHead(a)
	deadHeadSprite.draw(position, engine.Right, f.drawPoint)
	if crashFrame < impactFrameCount {
		f.drawBurst(position, 5+crashFrame*3/2, 4-crashFrame/2)
	}
}
