package autopilot

import (
	"math"
	"slices"

	"oledsnake/internal/engine"
)

// tick is a step counter. The body consists of the cells visited at or after the tail's tick.
type tick int32

const neverTick tick = math.MinInt32 / 2

// visitHistory records the tick at which the head last visited each cell and region.
//
// A body lies on a Hamiltonian cycle if and only if the borders it crosses form no cycle of blocks, and the borders
// it runs along form no cycle of gaps. A move is therefore safe if it equals the paired cell's exit move, or if its
// adjacent region is not adjacent to the body. The test compares two ticks.
type visitHistory struct {
	*directedGrid
	now         tick
	head        engine.Cell
	visited     []tick // indexed by cell
	exitMoves   []move // indexed by cell: the move by which the head last exited
	regionTicks []tick // indexed by region
}

func newVisitHistory(g *directedGrid, start engine.Cell) visitHistory {
	h := visitHistory{
		directedGrid: g,
		visited:      slices.Repeat([]tick{neverTick}, len(g.cells)),
		exitMoves:    make([]move, len(g.cells)),
		regionTicks:  slices.Repeat([]tick{neverTick}, g.regionCount+1),
	}
	h.recordVisit(start)
	return h
}

// copyFrom copies the state of source, which must use the same directedGrid.
func (h *visitHistory) copyFrom(source *visitHistory) {
	h.now = source.now
	h.head = source.head
	copy(h.visited, source.visited)
	copy(h.exitMoves, source.exitMoves)
	copy(h.regionTicks, source.regionTicks)
}

func (h *visitHistory) recordVisit(c engine.Cell) {
	h.now++
	h.head = c
	h.visited[c] = h.now
	for _, id := range h.cells[c].adjacentRegions {
		h.regionTicks[id] = h.now
	}
}

func (h *visitHistory) applyMove(m move) {
	h.exitMoves[h.head] = m
	h.recordVisit(h.cells[h.head].successors[m])
}

// isSafeMove reports whether move m keeps the body, which starts at tick tail, on a Hamiltonian cycle.
func (h *visitHistory) isSafeMove(m move, tail tick) bool {
	v := &h.cells[h.head]
	switch {
	case v.paired == engine.None:
		return m == withinBlock
	case h.visited[v.paired] >= tail:
		return m == h.exitMoves[v.paired]
	default:
		return h.regionTicks[h.cells[v.successors[m]].adjacentRegions[m]] < tail
	}
}
