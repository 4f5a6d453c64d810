package engine

import (
	"image"
	"math/rand/v2"
)

// Rules is the configuration of a round, excluding the random number generator.
type Rules struct {
	Board *Board
	// The snake starts at Tail, with Length cells in a row, heading right.
	Tail   image.Point
	Length int
	// RivalTail, if set, is the tail of a second snake of the same length, heading left. It requires a Length of at
	// least 2, and excludes Bonus.
	RivalTail *image.Point
	// ExtraFoods is the number of simultaneous foods minus one, limited by the number of empty cells.
	ExtraFoods int
	// FirstFood, if set, is the position of the first food. It must be a free cell.
	FirstFood *image.Point
	// Bonus enables a bonus after every fifth food.
	Bonus bool
}

// Outcome is the result of Step.
type Outcome uint8

// Outcome values.
const (
	Moved Outcome = iota
	Ate           // food or the bonus
	Died
	Won
)

// occupied is the slot value of a cell that contains a snake segment.
const occupied = -1

// cellState is the mutable state of one cell.
type cellState struct {
	slot int32 // index into freeCells, or occupied
	food bool
}

// Round is the state of one round, from the initial position to a collision or a win.
type Round struct {
	Snake        // the first snake
	rival *Snake // the second snake, or nil
	board *Board
	rng   rand.PCG

	// Food spawns at a random index of freeCells, so changing the order of this slice changes every recorded game.
	freeCells  []Cell
	cellStates []cellState // indexed by Cell

	foods             []Cell // oldest first
	bonus             Cell
	bonusEnabled      bool
	bonusStepsLeft    int
	eatenCount, score int
}

// NewGenerator returns a random number generator initialized with seed.
func NewGenerator(seed uint64) rand.PCG {
	const stream = 0x6f6c6564736e616b // "oledsnak"
	return *rand.NewPCG(seed, stream)
}

// NewRound places the snakes and the initial food. The board must have enough open cells for them and one food.
func NewRound(rules Rules, rng rand.PCG) *Round {
	b := rules.Board
	r := &Round{
		board:        b,
		rng:          rng,
		freeCells:    make([]Cell, 0, b.CellCount()),
		cellStates:   make([]cellState, b.CellCount()),
		bonus:        None,
		bonusEnabled: rules.Bonus,
	}
	r.Snake = r.spawnSnake(b.Cell(rules.Tail), rules.Length, Right)
	if rules.RivalTail != nil {
		r.rival = new(r.spawnSnake(b.Cell(*rules.RivalTail), rules.Length, Left))
	}
	for c := range Cell(b.CellCount()) {
		if !b.IsWall(c) && r.cellStates[c].slot != occupied {
			r.cellStates[c].slot = int32(len(r.freeCells))
			r.freeCells = append(r.freeCells, c)
		}
	}
	if rules.FirstFood != nil {
		r.addFood(b.Cell(*rules.FirstFood))
	}
	for len(r.foods) <= rules.ExtraFoods && r.countEmptyCells() > 0 {
		r.addFood(r.pickEmptyCell())
	}
	return r
}

func (r *Round) spawnSnake(tail Cell, length int, heading Dir) Snake {
	s := newSnake(r.board, tail, length, heading)
	for i := range length {
		r.cellStates[s.Segment(i)].slot = occupied
	}
	return s
}

// growSnake moves the head of s to a free cell without moving the tail.
func (r *Round) growSnake(s *Snake, to Cell) {
	slot := r.cellStates[to].slot
	last := r.freeCells[len(r.freeCells)-1]
	r.freeCells[slot] = last
	r.freeCells = r.freeCells[:len(r.freeCells)-1]
	r.cellStates[last].slot = slot
	r.cellStates[to] = cellState{slot: occupied}
	s.pushHead(to)
}

// Board returns the round's board.
func (r *Round) Board() *Board { return r.board }

// OtherSnake returns the snake that is not s, or nil in a round with one snake.
func (r *Round) OtherSnake(s *Snake) *Snake {
	if s == r.rival {
		return &r.Snake
	}
	return r.rival
}

// Rival returns the second snake, or nil.
func (r *Round) Rival() *Snake { return r.rival }

// Generator returns the current generator state, from which the next round continues.
func (r *Round) Generator() rand.PCG { return r.rng }
