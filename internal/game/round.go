package game

import (
	"slices"

	"oledsnake/internal/device"
	"oledsnake/internal/engine"
	"oledsnake/internal/oled"
)

const minStepInterval oled.Millis = 16

// computeStepInterval returns the time from one step to the next.
func (g *Game) computeStepInterval() oled.Millis {
	if g.mode() == StartCampaign {
		return g.level().stepInterval
	}
	e := g.arena.edition
	interval := max(e.stepInterval-e.speedupPerPoint*oled.Millis(g.round.Score()), e.minStepInterval)
	switch g.setup.Settings[Difficulty] {
	case easy:
		interval = interval * 3 / 2
	case hard:
		interval /= 2
	}
	return max(interval, minStepInterval)
}

func (g *Game) scheduleStep(from oled.Millis) {
	g.intervalStart = from
	g.nextStepTime = from + g.computeStepInterval()
	g.isInGracePeriod = false
}

// stepOrPostpone executes the step that is scheduled now. It postpones a fatal step once, by the grace period.
func (g *Game) stepOrPostpone() {
	if period := g.arena.edition.gracePeriod; period > 0 && !g.isInGracePeriod && g.wouldPlayerCollide() {
		g.isInGracePeriod = true
		g.nextStepTime += period
		return
	}
	g.stepRound()
}

// wouldPlayerCollide reports whether a snake that is steered by inputs would collide in the next step.
func (g *Game) wouldPlayerCollide() bool {
	return slices.ContainsFunc(g.snakes[:g.PlayerCount()], func(s animatedSnake) bool {
		return g.round.WouldCollide(s.Snake)
	})
}

func (g *Game) stepRound() {
	previousEatenCount := g.round.EatenCount()
	previousScore := g.Score()
	outcome := g.round.Step()
	hasEatenFood := g.round.EatenCount() != previousEatenCount
	g.stepCount++
	g.foodAge++
	if hasEatenFood {
		g.foodAge = 0
	}
	g.scheduleStep(g.now)
	if g.arena.edition.isAnimated && outcome != engine.Died {
		g.combo.update(hasEatenFood)
		for i := range g.snakes {
			g.snakes[i].recordStep(g.Score() - previousScore)
		}
		g.steerComputer()
		g.advanceGhost()
	}
	if outcome == engine.Moved {
		return
	}
	switch {
	case outcome == engine.Died:
		g.endRound(Over, max(g.version.collisionDuration, g.arena.edition.collisionDuration), DieCue)
	case outcome == engine.Won, g.mode() == StartCampaign && g.countFoodsLeft() == 0:
		g.endRound(Won, 0, WinCue)
	default:
		g.emitCue(EatCue)
		g.updateRecords()
	}
}

// endRound shows the end screen after delay, and ends the run unless another of its rounds follows.
func (g *Game) endRound(state State, delay oled.Millis, cue Cue) {
	g.state = state
	g.endScreenTime = g.now + delay
	g.emitCue(cue)
	g.updateRecords()
	switch {
	case g.mode() == StartVersus:
		g.scoreVersusRound()
	case g.mode() != StartCampaign, state == Over, g.stage.isLastLevel():
		g.endRun()
	}
}

// DirectionButtons maps each engine.Dir to its button.
var DirectionButtons = [engine.NumDirs]device.Button{
	engine.Up:    device.Up,
	engine.Right: device.Right,
	engine.Down:  device.Down,
	engine.Left:  device.Left,
}

func convertToDirection(b device.Button) engine.Dir {
	return engine.Dir(slices.Index(DirectionButtons[:], b))
}

// steerSnake applies direction button b to the snake of the given zero-based player.
func (g *Game) steerSnake(player uint8, b device.Button) {
	if int(player) >= g.PlayerCount() {
		return
	}
	g.lastDirection = b
	result := g.snakes[player].Steer(convertToDirection(b))
	if result == engine.Ignored {
		return
	}
	// In a versus round the timing is shared, so one player can neither cancel a delay nor boost.
	isSolo := g.mode() != StartVersus
	if isSolo {
		g.setDelay(0)
	}
	switch {
	case g.awaitingDirection:
		g.awaitingDirection = false
		g.scheduleStep(g.now)
	case result == engine.SameHeading:
		if isSolo && !g.isInGracePeriod {
			g.boostStep()
		}
		return
	case g.arena.edition.stepsOnTurn, g.isInGracePeriod && g.delayEnd <= g.now && !g.wouldPlayerCollide():
		g.stepRound()
	}
	g.emitCue(KeyCue)
}

// setDelay suspends the step interval for delay from now, replacing the remainder of any current delay.
func (g *Game) setDelay(delay oled.Millis) {
	change := delay - max(g.delayEnd-g.now, 0)
	g.intervalStart += change
	g.nextStepTime += change
	g.delayEnd = g.now + delay
}

// resumeRound continues a paused round after the resume delay. If b turns a snake, the turn is applied.
func (g *Game) resumeRound(player uint8, b device.Button) {
	g.state = Playing
	g.setDelay(max(g.version.resumeDelay, g.delayEnd-g.now))
	// The current heading would cancel the delay and boost, which leaves no time to react.
	if b.IsDirection() && int(player) < g.PlayerCount() && convertToDirection(b) != g.snakes[player].FinalHeading() {
		g.steerSnake(player, b)
	}
}

// boostStep halves the current step interval. Without key release events, a held key calls it on each auto-repeat.
func (g *Game) boostStep() {
	g.nextStepTime = max(g.now, g.intervalStart+g.computeStepInterval()/2)
	g.Advance(g.now)
}

// The score multiplier rises by one for each food that is eaten within comboStepCount steps of the previous food.
const (
	comboStepCount = 18
	maxMultiplier  = 5
)

// combo is the state of the score multiplier.
type combo struct {
	multiplier  int // applied to the last food, or 0 once stepsLeft is 0
	stepsLeft   int
	extraPoints int // points in excess of one for each food
}

// update advances the combo by one step.
func (c *combo) update(hasEatenFood bool) {
	switch {
	case hasEatenFood:
		c.multiplier = min(c.multiplier+1, maxMultiplier)
		c.extraPoints += c.multiplier - 1
		c.stepsLeft = comboStepCount
	case c.stepsLeft > 1:
		c.stepsLeft--
	default:
		c.multiplier = 0
		c.stepsLeft = 0
	}
}
