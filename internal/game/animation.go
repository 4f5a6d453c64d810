package game

import (
	"slices"

	"oledsnake/internal/engine"
	"oledsnake/internal/oled"
)

// tileSize is the width and height of an animated cell in pixels, and therefore the number of frames in a step.
const tileSize = 5

// The timing of the crash animation.
const (
	crashFrameCount                = 24
	crashFrameInterval oled.Millis = 40
)

// animatedSnake is a snake with the history that its animation requires. A step changes the cells at once, and the
// drawing follows a pixel at a time during the next step interval.
type animatedSnake struct {
	*engine.Snake
	stepCount int
	length    int  // before the last call of recordStep
	hasGrown  bool // the tail did not move in the last step
	// eatEvents holds the latest events, newest first. Only these show as bulges, which would otherwise close the gaps
	// between the coils of a long snake.
	eatEvents [3]eatEvent
}

// eatEvent describes an eaten food or bonus.
type eatEvent struct {
	step   int // value of stepCount, or 0 before the first food
	cell   engine.Cell
	points int
}

func newAnimatedSnake(snake *engine.Snake) animatedSnake {
	return animatedSnake{Snake: snake, length: snake.Len()}
}

// hasBulge reports whether one of eatEvents occurred in the cell of segment i.
func (a *animatedSnake) hasBulge(i int) bool {
	entryStep := a.stepCount - (a.Len() - 1 - i)
	return entryStep > 0 && slices.ContainsFunc(a.eatEvents[:], func(m eatEvent) bool { return m.step == entryStep })
}

// recordStep updates the history after a step in which the score rose by points.
func (a *animatedSnake) recordStep(points int) {
	a.stepCount++
	a.hasGrown = a.Len() != a.length
	a.length = a.Len()
	if a.hasGrown || points > 1 { // a bonus adds no length
		copy(a.eatEvents[1:], a.eatEvents[:])
		a.eatEvents[0] = eatEvent{step: a.stepCount, cell: a.Head(), points: points}
	}
}

// computePhase returns the number of pixels, from 1 to tileSize, that a snake has moved after elapsed of a step
// interval, and the elapsed time at which that number next changes.
func computePhase(elapsed, interval oled.Millis) (phase int, changeTime oled.Millis) {
	phase = int(min(1+elapsed*tileSize/interval, tileSize))
	return phase, (oled.Millis(phase)*interval + tileSize - 1) / tileSize
}

// getPhase returns the result of computePhase for the current step interval, with changeTime in game time.
func (g *Game) getPhase() (phase int, changeTime oled.Millis) {
	if g.stepCount == 0 || g.isInGracePeriod || !g.InRound() {
		return tileSize, g.nextStepTime
	}
	phase, changeTime = computePhase(max(g.now, g.delayEnd)-g.intervalStart, g.nextStepTime-g.intervalStart)
	return phase, g.intervalStart + changeTime
}

// getCountdown returns the number of countdown intervals that remain before a versus round, or 0.
func (g *Game) getCountdown() int {
	if g.mode() != StartVersus || g.stepCount > 0 {
		return 0
	}
	return int((max(g.delayEnd-g.now, 0) + countdownInterval - 1) / countdownInterval)
}

// getCrashFrame returns the zero-based frame of the crash animation.
func (g *Game) getCrashFrame() int {
	return int((g.now - g.endScreenTime + crashFrameCount*crashFrameInterval) / crashFrameInterval)
}

// findAnimationDeadline is NextDeadline for an animated edition.
func (g *Game) findAnimationDeadline() (deadline oled.Millis, ok bool) {
	switch {
	case g.IsShowingCollision():
		return g.endScreenTime - oled.Millis(crashFrameCount-1-g.getCrashFrame())*crashFrameInterval, true
	case !g.isMoving():
		return 0, false
	case g.now < g.delayEnd:
		return g.delayEnd - oled.Millis(max(g.getCountdown()-1, 0))*countdownInterval, true
	}
	_, changeTime := g.getPhase()
	return changeTime, true
}
