// Package opponent steers the computer's snake in a versus round, at three strengths.
//
// A replay stores the strength and not the moves, so any change to a decision requires a new rules version.
package opponent

import (
	"math/rand/v2"

	"oledsnake/internal/engine"
)

// Strength selects an opponent's algorithm.
type Strength uint8

// Strength values.
const (
	// Easy moves toward the nearest food. It ignores traps, and sometimes ignores an obstacle.
	Easy Strength = iota
	// Normal also avoids head-on collisions and regions that are too small for its body.
	Normal
	// Hard searches both snakes' moves for the position in which it controls the most cells.
	Hard
)

// Easy ignores the other snake's newest cells on one step in cutOffErrorPeriod, and every obstacle on one step in
// obstacleErrorPeriod.
const (
	newestCellCount     = 3
	cutOffErrorPeriod   = 2
	obstacleErrorPeriod = 15
)

// Move scores. Each penalty exceeds the sum of all smaller terms.
const (
	collisionPenalty = 1 << 24
	trapPenalty      = 1 << 10 // for each cell by which a region is too small
	headOnPenalty    = 1 << 9
)

// Opponent chooses the directions of one snake. It never reads the other snake's queued turns.
type Opponent struct {
	strength    Strength
	round       *engine.Round
	board       *engine.Board
	self, other *engine.Snake
	rng         rand.PCG

	foodDistances []int // indexed by cell
	eatenCount    int   // of the round, when foodDistances was measured
	foodAge       int   // steps since then

	// freeStep is, for each cell, the first step at which a head can enter it, assuming that no snake grows.
	freeStep []int32
	// The buffers of countTerritory.
	owners []claim
	queue  []engine.Cell
}

// New returns an opponent that steers self, one of the two snakes of round.
func New(strength Strength, round *engine.Round, self *engine.Snake) *Opponent {
	board := round.Board()
	generator := round.Generator()
	return &Opponent{
		strength: strength,
		round:    round,
		board:    board,
		self:     self,
		other:    round.OtherSnake(self),
		rng:      engine.NewGenerator(generator.Uint64() + uint64(self.Head())),
		freeStep: make([]int32, board.CellCount()),
		owners:   make([]claim, board.CellCount()),
	}
}

// ChooseDirection returns the direction of the snake's next step.
func (o *Opponent) ChooseDirection() engine.Dir {
	o.foodAge++
	if o.foodDistances == nil || o.eatenCount != o.round.EatenCount() {
		o.foodDistances = o.board.MeasureDistances(o.round.Foods()...)
		o.eatenCount = o.round.EatenCount()
		o.foodAge = 0
	}
	clear(o.freeStep)
	for _, s := range [...]*engine.Snake{o.self, o.other} {
		for i := range s.Len() {
			o.freeStep[s.Segment(i)] = int32(i + 1)
		}
	}
	heading := o.self.Heading()
	if o.strength == Easy {
		if o.rng.Uint64()%obstacleErrorPeriod == 0 {
			return heading
		}
		if o.rng.Uint64()%cutOffErrorPeriod == 0 {
			o.ignoreNewestCells()
		}
	}
	best, bestScore := heading, -2*collisionPenalty
	for _, d := range [...]engine.Dir{heading, heading.Clockwise(), heading.Clockwise().Opposite()} {
		if score := o.scoreMove(o.board.Next(o.self.Head(), d), bestScore); score > bestScore {
			best, bestScore = d, score
		}
	}
	return best
}

func (o *Opponent) ignoreNewestCells() {
	for i := max(o.other.Len()-newestCellCount, 0); i < o.other.Len(); i++ {
		o.freeStep[o.other.Segment(i)] = 0
	}
}

// scoreMove returns the desirability of moving the head to cell to. A score of at most cutoff may be inexact.
func (o *Opponent) scoreMove(to engine.Cell, cutoff int) int {
	if !o.canEnter(to, 1) {
		return -collisionPenalty
	}
	score := -o.foodDistances[to]
	switch o.strength {
	case Easy:
	case Normal:
		regionSize, _ := o.countTerritory(to, engine.None, o.self.Len())
		score -= trapPenalty * max(o.self.Len()-regionSize, 0)
		if o.isNextToOtherHead(to) {
			score -= headOnPenalty
		}
	case Hard:
		score *= min(minFoodWeight+o.foodAge, maxFoodWeight)
		score += o.scoreWorstReply(to, cutoff-score)
	}
	return score
}

func (o *Opponent) canEnter(c engine.Cell, step int32) bool {
	return c != engine.None && o.freeStep[c] <= step
}

func (o *Opponent) isNextToOtherHead(c engine.Cell) bool {
	for d := range engine.NumDirs {
		if o.board.Next(o.other.Head(), d) == c {
			return true
		}
	}
	return false
}
