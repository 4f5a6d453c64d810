package engine

import "math/bits"

// Snake is one snake's body and turn queue.
type Snake struct {
	ring       []Cell // ring buffer of body cells; the length is a power of two, so indices wrap by masking
	tail, head uint   // monotonically increasing indices into ring
	headCell   Cell   // caches the ring element at head
	turns      turnQueue
	hasCrashed bool
}

// newSnake returns a straight snake of length cells that starts at tail and extends in direction heading.
func newSnake(b *Board, tail Cell, length int, heading Dir) Snake {
	s := Snake{
		ring:     make([]Cell, 1<<bits.Len(uint(b.CellCount()))),
		headCell: tail,
		turns:    turnQueue{dirs: uint32(heading)},
	}
	s.ring[0] = tail
	for range length - 1 {
		s.pushHead(b.Next(s.headCell, heading))
	}
	return s
}

func (s *Snake) pushHead(to Cell) {
	s.head++
	s.ring[s.head&uint(len(s.ring)-1)] = to
	s.headCell = to
}

// moveTo moves the head to cell to, and the tail by one cell.
func (s *Snake) moveTo(to Cell) {
	s.tail++
	s.pushHead(to)
}

// Len returns the snake's length.
func (s *Snake) Len() int { return int(s.head-s.tail) + 1 }

// Segment returns the i-th cell of the snake, counting from the tail. After the tail has moved, index -1 is the cell
// that it last left.
func (s *Snake) Segment(i int) Cell { return s.ring[(s.tail+uint(i))&uint(len(s.ring)-1)] }

// Head returns the cell of the snake's head.
func (s *Snake) Head() Cell { return s.headCell }

// HasCrashed reports whether the snake's collision ended the round.
func (s *Snake) HasCrashed() bool { return s.hasCrashed }
