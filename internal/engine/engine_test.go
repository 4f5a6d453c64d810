package engine

import (
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"oledsnake/internal/testkit"
)

func TestMain(m *testing.M) { testkit.RunSeeded(m) }

// newTestRound returns a round with the snake in the top row and the food in the bottom right cell.
func newTestRound(w, h, length int, wrap bool) *Round {
	board := NewBoard(image.Pt(w, h), wrap, nil)
	return NewRound(Rules{Board: board, Length: length, FirstFood: &image.Point{w - 1, h - 1}}, NewGenerator(1))
}

// applyMoves steers and steps once for each of the letters u, r, d and l.
func applyMoves(r *Round, moves string) (last Outcome) {
	for _, m := range moves {
		r.Steer(Dir(strings.IndexRune("urdl", m)))
		last = r.Step()
	}
	return last
}

func headPosition(r *Round) image.Point { return r.Board().Point(r.Head()) }

func TestGeneratorOutputIsStable(t *testing.T) {
	rng := NewGenerator(1)
	assert.Equal(t, []uint64{0x99fec3479cdb93e5, 0xa87844b435219aab}, []uint64{rng.Uint64(), rng.Uint64()})
}

func TestCollisions(t *testing.T) {
	assert.Equal(t, Died, applyMoves(newTestRound(6, 4, 2, false), "u"), "the edge")
	assert.Equal(t, Died, applyMoves(newTestRound(6, 4, 5, false), "dlu"), "the body")
	assert.Equal(t, Moved, applyMoves(newTestRound(6, 4, 4, false), "dlu"), "the cell that the tail is leaving")

	r := newTestRound(6, 4, 2, true)
	assert.Equal(t, Ate, applyMoves(r, "ull"), "wraps across two edges to the opposite corner")
	assert.Equal(t, image.Pt(5, 3), headPosition(r))
}

func TestQueuedTurnsApplyOnePerStep(t *testing.T) {
	r := newTestRound(9, 9, 4, false)
	var actual []SteerResult
	for _, d := range []Dir{Right, Left, Down, Down, Up, Left, Down, Right} {
		actual = append(actual, r.Steer(d))
	}
	assert.Equal(t, []SteerResult{SameHeading, Ignored, Queued, Ignored, Ignored, Queued, Queued, Ignored}, actual)
	for _, expected := range []image.Point{{3, 1}, {2, 1}, {2, 2}, {2, 3}} {
		require.Equal(t, Moved, r.Step())
		assert.Equal(t, expected, headPosition(r))
	}
}

// buildHamiltonianCycle returns each cell's direction on a cycle through a board of even height.
func buildHamiltonianCycle(b *Board) []Dir {
	dirs := make([]Dir, b.CellCount())
	for c := range dirs {
		p := b.Point(Cell(c))
		switch {
		case p.X == 0 && p.Y > 0:
			dirs[c] = Up
		case p.Y%2 == 0 && p.X < b.Width-1:
			dirs[c] = Right
		case p.Y%2 == 1 && (p.X > 1 || p.Y == b.Height-1):
			dirs[c] = Left
		default:
			dirs[c] = Down
		}
	}
	return dirs
}

func TestFullBoardWinsAndBonusAddsNoLength(t *testing.T) {
	board := NewBoard(image.Pt(8, 6), false, nil)
	r := NewRound(Rules{Board: board, Length: 2, Bonus: true}, NewGenerator(3))
	dirs := buildHamiltonianCycle(board)
	bonuses := 0
	for outcome := Moved; outcome != Won; {
		bonusCell, points := r.Bonus()
		length := r.Len()
		score := r.Score()
		r.Steer(dirs[r.Head()])
		outcome = r.Step()
		require.NotEqual(t, Died, outcome)
		newBonusCell, newPoints := r.Bonus()
		switch {
		case r.Head() == bonusCell:
			bonuses++
			assert.Equal(t, []int{length, score + points}, []int{r.Len(), r.Score()})
		case newBonusCell != None && newBonusCell == bonusCell && outcome == Moved:
			assert.LessOrEqual(t, newPoints, points)
		case newBonusCell != None && newBonusCell != bonusCell:
			assert.Zero(t, (r.Len()-2)%5, "a bonus follows every fifth food")
			assert.Equal(t, 10, newPoints)
		}
	}
	assert.Equal(t, 48, r.Len())
	assert.Positive(t, bonuses)
	assert.Less(t, bonuses, 9, "some bonuses expired")
}

func TestBonusLifetimeIsBoardWidthPlusHeight(t *testing.T) {
	r := newTestRound(8, 6, 2, true)
	r.spawnBonus()
	require.NotZero(t, r.Board().Point(r.bonus).Y, "the bonus is not in the snake's row")
	pointValues := []int{}
	for bonusCell, points := r.Bonus(); bonusCell != None; bonusCell, points = r.Bonus() {
		pointValues = append(pointValues, points)
		r.Step()
	}
	assert.Equal(t, []int{10, 9, 8, 8, 7, 7, 6, 6, 5, 4, 4, 3, 3, 2}, pointValues)
}

func TestFoodPlacementIsUniform(t *testing.T) {
	rules := Rules{Board: NewBoard(image.Pt(4, 3), false, nil), Length: 2, ExtraFoods: 3}
	var counts [4][12]int // indexed by food and cell
	for seed := range uint64(10000) {
		for i, c := range NewRound(rules, NewGenerator(seed)).Foods() {
			counts[i][c]++
		}
	}
	for _, count := range counts {
		assert.InDeltaSlice(t, slices.Repeat([]int{1000}, 10), count[2:], 120)
	}
}

func TestInvariants(t *testing.T) {
	mazes := []Pattern{Empty, Pillars, Rails, Rooms}
	rapid.Check(t, func(t *rapid.T) {
		size := image.Pt(rapid.IntRange(4, 9).Draw(t, "width"), rapid.IntRange(3, 7).Draw(t, "height"))
		walls := mazes[rapid.IntRange(0, len(mazes)-1).Draw(t, "maze")].ExceptRow(0).ListWalls(size)
		rules := Rules{
			Board:      NewBoard(size, rapid.Bool().Draw(t, "wrap"), walls),
			Length:     3,
			ExtraFoods: rapid.IntRange(0, MaxFoods-1).Draw(t, "extra foods"),
			Bonus:      rapid.Bool().Draw(t, "bonus"),
		}
		r := NewRound(rules, NewGenerator(rapid.Uint64().Draw(t, "seed")))
		for range 300 {
			for range rapid.IntRange(0, 5).Draw(t, "presses") {
				r.Steer(Dir(rapid.IntRange(0, 3).Draw(t, "dir")))
			}
			heading := r.Heading()
			outcome := r.Step()
			require.NotEqual(t, heading.Opposite(), r.Heading(), "the heading was reversed")
			if outcome == Died || outcome == Won {
				r = NewRound(rules, r.Generator())
			}
			require.Equal(t, 3+r.EatenCount(), r.Len())
			require.Len(t, r.Foods(), min(1+rules.ExtraFoods, size.X*size.Y-len(walls)-r.Len()))
			requireNoCellShared(t, r)
		}
	})
}

func requireNoCellShared(t *rapid.T, r *Round) {
	cells := slices.Clone(r.Foods())
	if bonus, _ := r.Bonus(); bonus != None {
		cells = append(cells, bonus)
	}
	for i := range r.Len() {
		cells = append(cells, r.Segment(i))
	}
	seen := map[Cell]bool{}
	for _, c := range cells {
		require.False(t, seen[c] || r.Board().IsWall(c), "cell %d is occupied twice", c)
		seen[c] = true
	}
}

func TestStepDoesNotAllocate(t *testing.T) {
	r := newTestRound(30, 24, 3, false)
	dirs := buildHamiltonianCycle(r.Board())
	assert.Zero(t, testing.AllocsPerRun(5, func() {
		for range 2000 {
			r.Steer(dirs[r.Head()])
			r.Step()
		}
	}))
	assert.Greater(t, r.Len(), 10)
}
