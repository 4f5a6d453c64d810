package engine

import "image"

// A Pattern reports whether a block is a wall. blocks is the board size in blocks.
//
// A block is 2x2 cells; the last block of an odd dimension spans 3 cells. Block-aligned walls create no dead ends,
// so the snake can fill the board.
type Pattern func(block, blocks image.Point) bool

// FindBlock returns the coordinates of the block that contains cell p on a board of the given size.
func FindBlock(p, size image.Point) image.Point {
	return image.Pt(min(p.X/2, size.X/2-1), min(p.Y/2, size.Y/2-1))
}

// ListWalls returns the pattern's wall cells on a board of the given size.
func (pattern Pattern) ListWalls(size image.Point) []image.Point {
	var walls []image.Point
	for y := range size.Y {
		for x := range size.X {
			p := image.Pt(x, y)
			if pattern(FindBlock(p, size), size.Div(2)) {
				walls = append(walls, p)
			}
		}
	}
	return walls
}

// ExceptRow returns a pattern that has no walls in the given block row.
func (pattern Pattern) ExceptRow(row int) Pattern {
	return func(block, blocks image.Point) bool { return block.Y != row && pattern(block, blocks) }
}

// Empty is the pattern with no walls.
func Empty(_, _ image.Point) bool { return false }

// Pillars is a pattern of evenly spaced single blocks.
func Pillars(block, blocks image.Point) bool {
	p := measureEdgeDistances(block, blocks)
	pitch := max(3, blocks.X/7)
	return p.X%pitch == pitch/2 && p.Y%pitch == min(pitch/2, blocks.Y/4)
}

// Rails is a pattern of two horizontal walls.
func Rails(block, blocks image.Point) bool {
	p := measureEdgeDistances(block, blocks)
	return p.X >= max(1, blocks.X/4) && p.Y == blocks.Y/4
}

// Rooms is a pattern of one vertical wall with a central opening.
func Rooms(block, blocks image.Point) bool {
	return block.X == blocks.X/2 && measureEdgeDistances(block, blocks).Y <= blocks.Y/4
}

// measureEdgeDistances returns the distance from block to the nearest edge on each axis, which makes a pattern
// symmetric.
func measureEdgeDistances(block, blocks image.Point) image.Point {
	return image.Pt(min(block.X, blocks.X-1-block.X), min(block.Y, blocks.Y-1-block.Y))
}

// MazeError reports that a maze is unplayable, or that a solver cannot continue in it.
type MazeError struct {
	// Position is the zero-based column and row that the error refers to.
	Position image.Point
	Message  string
}

func (e *MazeError) Error() string { return e.Message }
