package autopilot

import (
	"image"

	"oledsnake/internal/engine"
)

// move selects one of the two outgoing edges of a vertex.
type move uint8

const (
	withinBlock  move = iota // to the next cell of the same block
	acrossBorder             // to the adjacent block
)

// region is the ID of a block or of a gap between blocks. Blocks are numbered first.
type region int32

const noRegion region = 0

// vertex is a cell of a directedGrid.
type vertex struct {
	position   image.Point
	successors [2]engine.Cell // indexed by move; the acrossBorder successor is None at a wall
	// paired is the cell whose acrossBorder edge crosses the same border in the opposite direction. On a
	// Hamiltonian cycle both cells use the same move.
	paired engine.Cell
	// adjacentRegions holds, for each move, the region that the snake becomes adjacent to on entering this vertex:
	// a gap for withinBlock, a block for acrossBorder.
	adjacentRegions [2]region
}

// directedGrid is the board as a directed graph. Each 2x2 block is a cycle; the last block of an odd dimension
// spans 3 cells:
//
//	→ ↓ → ↓
//	↑ ← ↑ ←
//
// A board with two odd dimensions has no Hamiltonian cycle. The middle cell of its 3x3 block is excluded, and
// replaces the corner cell whenever it contains food.
type directedGrid struct {
	cells          []vertex
	regionCount    int
	edge           region // the gap that surrounds the board
	corner, middle engine.Cell
}

// newDirectedGrid builds the graph for b, oriented so that the edges in the given row point right.
func newDirectedGrid(b *engine.Board, row int) *directedGrid {
	g := &directedGrid{cells: make([]vertex, b.CellCount()), corner: engine.None, middle: engine.None}
	clockwise := row%2 == 0 && row != b.Height-1
	for c := range engine.Cell(b.CellCount()) {
		p := b.Point(c)
		v := &g.cells[c]
		*v = vertex{position: p, successors: [2]engine.Cell{engine.None, engine.None}, paired: engine.None}
		if b.IsWall(c) {
			continue
		}
		step, out := computeBlockSteps(p, b, clockwise)
		if step == (image.Point{}) {
			g.middle = c
			g.corner = engine.Cell(b.CellCount() - 1)
			continue
		}
		v.successors[withinBlock] = b.Cell(p.Add(step))
		if neighbour := p.Add(out); b.IsOpen(neighbour) {
			v.successors[acrossBorder] = b.Cell(neighbour)
			v.paired = b.Cell(neighbour.Add(step))
		}
	}
	g.labelRegions(acrossBorder, func(v *vertex) engine.Cell { return v.successors[withinBlock] })
	g.labelRegions(withinBlock, func(v *vertex) engine.Cell {
		if v.paired == engine.None {
			return v.successors[withinBlock]
		}
		return v.successors[acrossBorder]
	})
	g.edge = g.cells[0].adjacentRegions[withinBlock]
	return g
}

// computeBlockSteps returns the offsets from p to its withinBlock and acrossBorder successors. Both are zero for
// the middle cell of a 3x3 block.
func computeBlockSteps(p image.Point, b *engine.Board, clockwise bool) (step, out image.Point) {
	left, right := findBlockRange(p.X, b.Width)
	first, second := findBlockRange(p.Y, b.Height)
	down := 1
	if !clockwise {
		first, second = second, first
		down = -1
	}
	switch {
	case p.Y == first && p.X != right:
		return image.Pt(1, 0), image.Pt(0, -down)
	case p.X == right && p.Y != second:
		return image.Pt(0, down), image.Pt(1, 0)
	case p.Y == second && p.X != left:
		return image.Pt(-1, 0), image.Pt(0, down)
	case p.X == left:
		return image.Pt(0, -down), image.Pt(-1, 0)
	}
	return image.Point{}, image.Point{}
}

// findBlockRange returns the first and last column or row of the block that contains index i.
func findBlockRange(i, size int) (first, last int) {
	first = 2 * min(i/2, size/2-1)
	if first+3 == size {
		return first, first + 2
	}
	return first, first + 1
}

// labelRegions assigns a region ID to each cycle of the successor function next. withinBlock cycles enclose a
// block, and acrossBorder cycles enclose a gap.
func (g *directedGrid) labelRegions(m move, next func(*vertex) engine.Cell) {
	for c := range g.cells {
		v := &g.cells[c]
		if v.successors[withinBlock] == engine.None || v.adjacentRegions[m] != noRegion {
			continue
		}
		g.regionCount++
		for v.adjacentRegions[m] == noRegion {
			v.adjacentRegions[m] = region(g.regionCount)
			v = &g.cells[next(v)]
		}
	}
}

// measureDistance returns the Manhattan distance between a and b.
func (g *directedGrid) measureDistance(a, b engine.Cell) int {
	d := g.cells[a].position.Sub(g.cells[b].position)
	return max(d.X, -d.X) + max(d.Y, -d.Y)
}
