package autopilot

import (
	"image"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"oledsnake/internal/engine"
	"oledsnake/internal/testkit"
)

func TestMain(m *testing.M) { testkit.RunSeeded(m) }

// drawRound generates a random round in maze, with no walls in the snake's initial block row.
func drawRound(t *rapid.T, maze engine.Pattern) *engine.Round {
	size := image.Pt(rapid.IntRange(6, 17).Draw(t, "width"), rapid.IntRange(4, 13).Draw(t, "height"))
	row := rapid.IntRange(0, size.Y/2*2-3).Draw(t, "row")
	rules := engine.Rules{
		Board:      engine.NewBoard(size, rapid.Bool().Draw(t, "wrap"), maze.ExceptRow(row/2).ListWalls(size)),
		Tail:       image.Pt(0, row),
		Length:     rapid.IntRange(1, 5).Draw(t, "length"),
		ExtraFoods: rapid.IntRange(0, engine.MaxFoods-1).Draw(t, "extra foods"),
		Bonus:      true,
	}
	return engine.NewRound(rules, engine.NewGenerator(rapid.Uint64().Draw(t, "seed")))
}

// playToWin plays round until it is won and returns the moves.
func playToWin(t require.TestingT, round *engine.Round, solver Solver) (moves []engine.Dir) {
	cells := round.Board().CellCount()
	for outcome := engine.Moved; outcome != engine.Won; {
		direction, err := solver.NextDirection()
		moves = append(moves, direction)
		round.Steer(direction)
		outcome = round.Step()
		if err != nil || outcome == engine.Died || len(moves) > 2*cells*cells {
			require.FailNow(t, "the solver failed, collided or exceeded the step limit")
		}
	}
	return moves
}

func TestSolverFillsEveryBuiltInMaze(t *testing.T) {
	mazes := []engine.Pattern{engine.Empty, engine.Pillars, engine.Rails, engine.Rooms}
	rapid.Check(t, func(t *rapid.T) {
		round := drawRound(t, mazes[rapid.IntRange(0, len(mazes)-1).Draw(t, "maze")])
		solver, err := New(round)
		require.NoError(t, err)
		playToWin(t, round, solver)
	})
}

func TestSolverFillsBlockAlignedMazes(t *testing.T) {
	var filledCount, roundCount int
	rapid.Check(t, func(t *rapid.T) {
		round := drawRound(t, drawRandomPattern(t))
		roundCount++
		if supportsDirectedGrid(round.Board(), round.Head()) {
			playToWin(t, round, newCellTreeSolver(round))
			filledCount++
		}
	})
	assert.Greater(t, filledCount, roundCount/5)
}

func drawRandomPattern(t *rapid.T) engine.Pattern {
	rng := engine.NewGenerator(rapid.Uint64().Draw(t, "maze"))
	walls := map[image.Point]bool{}
	for range 24 {
		walls[image.Pt(int(rng.Uint64()%8), int(rng.Uint64()%6))] = true
	}
	return func(block, _ image.Point) bool { return walls[block] }
}

// BenchmarkStep measures one engine step, including food placement, using solver moves on a 30x24 board. The move
// sequence is too long for the branch predictor to memorise.
func BenchmarkStep(b *testing.B) {
	rules := engine.Rules{Board: engine.NewBoard(image.Pt(30, 24), false, nil), Tail: image.Pt(4, 12), Length: 3}
	var games []func()
	stepCount := 0
	for seed := range uint64(20) {
		round := engine.NewRound(rules, engine.NewGenerator(seed))
		solver, err := New(round)
		require.NoError(b, err)
		moves := playToWin(b, round, solver)
		stepCount += len(moves)
		games = append(games, func() {
			require.Equal(b, engine.Won, applyMoves(engine.NewRound(rules, engine.NewGenerator(seed)), moves))
		})
	}
	testkit.RunBesideBaseline(b, stepCount, games...)
}

func applyMoves(round *engine.Round, moves []engine.Dir) (last engine.Outcome) {
	for _, direction := range moves {
		round.Steer(direction)
		last = round.Step()
	}
	return last
}
