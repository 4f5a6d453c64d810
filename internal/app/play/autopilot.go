package play

import (
	"oledsnake/internal/device"
	"oledsnake/internal/engine"
	"oledsnake/internal/game"
	"oledsnake/internal/game/autopilot"
	"oledsnake/internal/oled"
)

// autoplayer converts solver directions to button inputs, so autopilot games are recorded as ordinary replays.
type autoplayer struct {
	game   *game.Game    // read-only
	device device.Device // the recorder that wraps game

	round     *engine.Round // the round that solver was created for
	solver    autopilot.Solver
	stepCount int // steps executed in round
}

// ValidateAutopilot returns an *engine.MazeError if no solver can start in the maze of setup.
func ValidateAutopilot(setup game.Setup) error {
	setup.Start = game.StartRound
	_, err := autopilot.New(game.New(setup).Round())
	return err
}

// playUntil plays until endTime or the end of the round, whichever is first. It returns an *engine.MazeError if
// the solver cannot start or continue.
func (a *autoplayer) playUntil(endTime oled.Millis) error {
	if round := a.game.Round(); round != a.round {
		solver, err := autopilot.New(round)
		if err != nil {
			return err
		}
		*a = autoplayer{game: a.game, device: a.device, round: round, solver: solver}
	}
	if _, hasDeadline := a.game.NextStepTime(); !hasDeadline {
		a.pressDirection(engine.Right) // this edition starts on the first direction input
	}
	for a.game.State() == game.Playing {
		deadline, _ := a.game.NextStepTime()
		if deadline > endTime {
			a.device.Advance(endTime)
			break
		}
		direction, err := a.solver.NextDirection()
		if err != nil {
			return err
		}
		// In some editions a turn triggers a step immediately, so send it 1 ms before the deadline.
		if direction != a.round.Heading() {
			a.device.Advance(deadline - 1)
			a.pressDirection(direction)
		}
		a.device.Advance(deadline)
		a.stepCount++
	}
	return nil
}

func (a *autoplayer) pressDirection(direction engine.Dir) {
	a.device.Input(device.Input{Button: game.DirectionButtons[direction]})
}
