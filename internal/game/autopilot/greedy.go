package autopilot

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"oledsnake/internal/engine"
)

// maxStepsPerSegment multiplied by the snake length is the number of steps without food after which greedySolver
// stops.
const maxStepsPerSegment = 20

// greedySolver supports any maze. It keeps the snake on a cycle, and leaves the cycle only for a food from which
// another cycle exists. While no food is safe, it perturbs the cycle to change the set of free cells.
type greedySolver struct {
	round         *engine.Round
	board         *engine.Board
	openCellCount int // number of non-wall cells
	rng           rand.PCG

	route []engine.Cell // remaining path to the cycle
	cycle []engine.Cell // successor of each cell on the cycle, or None for other cells

	foodSearch, tailSearch *breadthFirstSearch
	body                   []engine.Cell // reusable buffer for the snake's cells

	length           int
	stepsWithoutFood int // steps on the cycle since the snake last ate
	cooldownSteps    int // steps until the next search
}

func newGreedySolver(round *engine.Round) (Solver, error) {
	board := round.Board()
	s := &greedySolver{
		round:      round,
		board:      board,
		rng:        engine.NewGenerator(0),
		cycle:      make([]engine.Cell, board.CellCount()),
		foodSearch: newBreadthFirstSearch(board),
		tailSearch: newBreadthFirstSearch(board),
	}
	for c := range engine.Cell(board.CellCount()) {
		if !board.IsWall(c) {
			s.openCellCount++
		}
	}
	acceptAnyCell := func(engine.Cell) bool { return true }
	if !s.planRoute(acceptAnyCell) {
		const message = "the autopilot cannot play this maze: no cycle is reachable; " +
			"every path from the start cell is a dead end"
		return nil, &engine.MazeError{Position: board.Point(round.Head()), Message: message}
	}
	return s, nil
}

func (s *greedySolver) NextDirection() (engine.Dir, error) {
	if s.length != s.round.Len() {
		s.length = s.round.Len()
		s.stepsWithoutFood = 0
		s.cooldownSteps = 0
	}
	if len(s.route) == 0 && s.cooldownSteps == 0 {
		s.planRouteToFood()
	}
	head := s.round.Head()
	if len(s.route) > 0 {
		to := s.route[0]
		s.route = s.route[1:]
		return s.board.DirectionTo(head, to), nil
	}
	if s.stepsWithoutFood > maxStepsPerSegment*s.length {
		return 0, s.newStalledError()
	}
	s.stepsWithoutFood++
	s.cooldownSteps--
	s.perturbCycle(head)
	return s.board.DirectionTo(head, s.cycle[head]), nil
}

func (s *greedySolver) newStalledError() error {
	food := s.board.Point(s.round.Foods()[0])
	const message = "the autopilot stopped at score %d: no safe path to the food at row %d, column %d"
	return &engine.MazeError{Position: food, Message: fmt.Sprintf(message, s.round.Score(), food.Y+1, food.X+1)}
}

// planRouteToFood sets route to a path to a safe food, or sets cooldownSteps if there is none.
func (s *greedySolver) planRouteToFood() {
	s.foodSearch.visitedCount = 0
	s.tailSearch.visitedCount = 0
	if !s.planRoute(s.round.HasFood) {
		s.cooldownSteps = 1 + (s.length+s.foodSearch.visitedCount+s.tailSearch.visitedCount)/cellsPerCooldownStep
	}
}

// planRoute sets route to the nearest cell that satisfies isGoal and leaves the snake on a cycle. It reports
// whether one exists.
func (s *greedySolver) planRoute(isGoal func(engine.Cell) bool) bool {
	s.body = s.body[:0]
	for i := range s.round.Len() {
		s.body = append(s.body, s.round.Segment(i))
	}
	currentSnake := snake{body: s.body, behind: s.board.Next(s.round.Head(), s.round.Heading().Opposite())}
	hasNoFood := func(c engine.Cell) bool { return !s.round.HasFood(c) } // eating would delay the tail by one step
	for end := range s.foodSearch.visitReachable(currentSnake, hasNoFood) {
		if !isGoal(end) {
			continue
		}
		route := s.foodSearch.buildPath(end)
		finalSnake := s.simulateRoute(route)
		if len(finalSnake.body) == s.openCellCount || s.closeCycle(finalSnake) {
			s.route = route
			return true
		}
	}
	return false
}

// simulateRoute returns the snake's state after it follows route.
func (s *greedySolver) simulateRoute(route []engine.Cell) snake {
	path := slices.Concat(s.body, route)
	length := len(s.body)
	if s.round.HasFood(route[len(route)-1]) {
		length++
	}
	return snake{body: path[len(path)-length:], behind: path[len(path)-2]}
}

// closeCycle searches the free cells for a path from the head of state to its tail. If one exists, the body and the
// path become the new cycle.
func (s *greedySolver) closeCycle(state snake) bool {
	if len(state.body) == 1 { // the tail is the head, which the search never revisits
		state.body = []engine.Cell{state.behind, state.head()}
	}
	tail := state.body[0]
	isFree := func(c engine.Cell) bool { return !s.tailSearch.isSnake(c) }
	for c := range s.tailSearch.visitReachable(state, isFree) {
		if c == tail {
			s.setCycle(slices.Concat(state.body, s.tailSearch.buildPath(tail)))
			return true
		}
	}
	return false
}

// setCycle stores cells as the cycle. The last element must equal the first.
func (s *greedySolver) setCycle(cells []engine.Cell) {
	for c := range s.cycle {
		s.cycle[c] = engine.None
	}
	for i, next := range cells[1:] {
		s.cycle[cells[i]] = next
	}
}

// perturbCycle reroutes the cycle directly after head through adjacent free cells, if there are any.
//
//	a detour: H n   becomes   H n       a corner:  H n   becomes   H .
//	          . .             s t                  . m             s m
func (s *greedySolver) perturbCycle(head engine.Cell) {
	next := s.cycle[head]
	forward := s.board.DirectionTo(head, next)
	side := forward.Clockwise()
	if s.generateBool() {
		side = side.Opposite()
	}
	for _, d := range [...]engine.Dir{side, side.Opposite()} {
		sideCell := s.board.Next(head, d)
		diagonalCell := s.board.Next(next, d)
		if !s.isOffCycle(sideCell) {
			continue
		}
		isCorner := diagonalCell == s.cycle[next] && next != s.round.Segment(0)
		switch {
		case s.isOffCycle(diagonalCell):
			s.cycle[diagonalCell] = next
		case isCorner && (s.round.HasFood(sideCell) || s.generateBool()):
			s.cycle[next] = engine.None
		default:
			continue
		}
		s.cycle[head] = sideCell
		s.cycle[sideCell] = diagonalCell
		return
	}
}

func (s *greedySolver) isOffCycle(c engine.Cell) bool {
	return c != engine.None && s.cycle[c] == engine.None
}

func (s *greedySolver) generateBool() bool { return s.rng.Uint64()&1 == 0 }
