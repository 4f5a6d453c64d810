package autopilot

import (
	"iter"
	"slices"

	"oledsnake/internal/engine"
)

// breadthFirstSearch holds the reusable state of a search that starts at the snake's head.
type breadthFirstSearch struct {
	board *engine.Board
	cells []searchCell
	queue []engine.Cell
	// firstDirection is the direction expanded first. It rotates with each search to vary the tie-breaking between
	// paths of equal length.
	firstDirection engine.Dir
	// visitedCount accumulates the number of visited cells until the caller resets it.
	visitedCount int
}

// searchCell is the search state of one cell.
type searchCell struct {
	// segment is the cell's 1-based index in the snake, counted from the tail, or 0. It equals the first step at
	// which the head can enter the cell.
	segment  int32
	visited  bool
	steps    int32
	previous engine.Cell
}

func newBreadthFirstSearch(board *engine.Board) *breadthFirstSearch {
	return &breadthFirstSearch{board: board, cells: make([]searchCell, board.CellCount())}
}

// snake holds the body cells from tail to head, and the cell behind the head, which the next step cannot enter at
// any length.
type snake struct {
	body   []engine.Cell
	behind engine.Cell
}

func (s snake) head() engine.Cell { return s.body[len(s.body)-1] }

// visitReachable yields the cells reachable from the head of s in order of distance. It expands only cells for
// which isPassable is true.
func (search *breadthFirstSearch) visitReachable(s snake, isPassable func(engine.Cell) bool) iter.Seq[engine.Cell] {
	return func(yield func(engine.Cell) bool) {
		search.firstDirection = search.firstDirection.Clockwise()
		clear(search.cells)
		for i, c := range s.body {
			search.cells[c].segment = int32(i + 1)
		}
		head := s.head()
		search.cells[head].visited = true
		search.queue = append(search.queue[:0], head)
		for i := 0; i < len(search.queue); i++ {
			previous := search.queue[i]
			for turns := range engine.NumDirs {
				to := search.board.Next(previous, (search.firstDirection+turns)%engine.NumDirs)
				isReversal := previous == head && to == s.behind
				if isReversal || !search.tryVisit(previous, to) {
					continue
				}
				if !yield(to) {
					return
				}
				if isPassable(to) {
					search.queue = append(search.queue, to)
				}
			}
		}
	}
}

// tryVisit visits cell to, if it is unvisited and the tail vacates it before the head arrives. It reports whether
// it did.
func (search *breadthFirstSearch) tryVisit(previous, to engine.Cell) bool {
	if to == engine.None {
		return false
	}
	cell := &search.cells[to]
	steps := search.cells[previous].steps + 1
	if cell.visited || steps < cell.segment {
		return false
	}
	cell.visited = true
	cell.steps = steps
	cell.previous = previous
	search.visitedCount++
	return true
}

// isSnake reports whether c was a snake segment when the search started.
func (search *breadthFirstSearch) isSnake(c engine.Cell) bool { return search.cells[c].segment > 0 }

// buildPath returns the path from the head to the visited cell end, excluding the head.
func (search *breadthFirstSearch) buildPath(end engine.Cell) []engine.Cell {
	path := make([]engine.Cell, search.cells[end].steps)
	for i := range slices.Backward(path) {
		path[i] = end
		end = search.cells[end].previous
	}
	return path
}
