package autopilot

import (
	"cmp"
	"image"
	"slices"

	"oledsnake/internal/engine"
)

// minPlannedLength is the minimum snake length used in planning. A shorter length would permit reversals, which the
// engine ignores.
const minPlannedLength = 3

// cellTreeSolver always fills the board. It requires block-aligned walls.
//
// The algorithm is Twan van Laarhoven's (github.com/twanvl/snake): model the board as a directed graph of 2x2
// cycles and search it for the food. This solver adds an invariant: it accepts a route only if the resulting body
// lies on a Hamiltonian cycle, so a safe move always exists.
type cellTreeSolver struct {
	round          *engine.Round
	history        visitHistory
	scratchHistory visitHistory // used to simulate a candidate route
	search         search

	route         []move // remaining moves, in reverse order
	cooldownSteps int    // steps until the next search

	length       int
	lastFoodTick tick // tick at which the snake last ate
}

// supportsDirectedGrid reports whether a directedGrid can cover every open cell: each block must be entirely wall
// or entirely open, and the open blocks must be connected without wrapping.
func supportsDirectedGrid(b *engine.Board, start engine.Cell) bool {
	size := b.Bounds().Size()
	var walls []image.Point
	for c := range engine.Cell(b.CellCount()) {
		p := b.Point(c)
		topLeft := engine.FindBlock(p, size).Mul(2)
		if b.IsOpen(p) != b.IsOpen(topLeft) {
			return false
		}
		if b.IsWall(c) {
			walls = append(walls, p)
		}
	}
	return len(walls) == 0 || engine.NewBoard(size, false, walls).FindUnreachable(start) == engine.None
}

func newCellTreeSolver(round *engine.Round) *cellTreeSolver {
	board := round.Board()
	g := newDirectedGrid(board, board.Point(round.Head()).Y)
	s := &cellTreeSolver{
		round:          round,
		history:        newVisitHistory(g, round.Segment(0)),
		scratchHistory: newVisitHistory(g, round.Segment(0)),
	}
	s.search = search{visitHistory: &s.history, round: round, nodes: make([]node, board.CellCount())}
	// The initial body may span a wall opening and lie on a cycle that excludes some cells. Safe moves stay on that
	// cycle, and the excluded cells become reachable after the tail passes the opening.
	for i := 1; i < round.Len(); i++ {
		if g.cells[s.history.head].successors[withinBlock] == round.Segment(i) {
			s.history.applyMove(withinBlock)
		} else {
			s.history.applyMove(acrossBorder)
		}
	}
	return s
}

func (s *cellTreeSolver) NextDirection() (engine.Dir, error) {
	history := &s.history
	if s.length != s.round.Len() {
		s.length = s.round.Len()
		s.lastFoodTick = history.now
		s.cooldownSteps = 0
	}
	if len(s.route) == 0 {
		s.planRoute()
	}
	last := len(s.route) - 1
	history.applyMove(s.route[last])
	s.route = s.route[:last]

	to := history.head
	if to == history.corner && s.round.HasFood(history.middle) {
		to = history.middle
	}
	return s.round.Board().DirectionTo(s.round.Head(), to), nil
}

// planRoute sets route to a path to a food, or to a single safe move if the search fails.
func (s *cellTreeSolver) planRoute() {
	goal := s.findNearestFood()
	length := tick(max(s.length, minPlannedLength))
	s.cooldownSteps--
	if s.cooldownSteps < 0 {
		s.route = s.search.findRoute(goal, length, s.route)
		if len(s.route) > 0 && s.isRouteSafe(length) {
			return
		}
		s.cooldownSteps = s.search.expandedCount / cellsPerCooldownStep
	}
	s.route = append(s.route[:0], s.selectFallbackMove(goal, length))
}

// findNearestFood returns the vertex of the food that is nearest to the head.
func (s *cellTreeSolver) findNearestFood() engine.Cell {
	history := &s.history
	food := slices.MinFunc(s.round.Foods(), func(a, b engine.Cell) int {
		return cmp.Compare(history.measureDistance(history.head, a), history.measureDistance(history.head, b))
	})
	if food == history.middle {
		return history.corner
	}
	return food
}

// selectFallbackMove returns a safe move. If both moves are safe, it returns the one that ends closer to goal.
func (s *cellTreeSolver) selectFallbackMove(goal engine.Cell, length tick) move {
	history := &s.history
	// The tail tick stops advancing len(cells) steps after the last food. This restricts the snake to one cycle,
	// which contains the food, so the fallback terminates.
	tail := min(history.now, s.lastFoodTick+tick(len(history.cells))) + 1 - length
	if !history.isSafeMove(withinBlock, tail) {
		return acrossBorder
	}
	to := history.cells[history.head].successors
	if history.isSafeMove(acrossBorder, tail) && history.measureDistance(to[acrossBorder], goal) < history.measureDistance(to[withinBlock], goal) {
		return acrossBorder
	}
	return withinBlock
}

// isRouteSafe reports whether the snake lies on a Hamiltonian cycle after it follows route and grows by one.
func (s *cellTreeSolver) isRouteSafe(length tick) bool {
	history := &s.scratchHistory
	history.copyFrom(&s.history)
	tail := history.now + tick(len(s.route)) - length
	for _, m := range slices.Backward(s.route) {
		if !history.isSafeMove(m, tail) || history.visited[history.cells[history.head].successors[m]] >= tail {
			return false
		}
		history.applyMove(m)
	}
	return true
}
