package engine

// Step moves each snake one cell, in constant time and without allocating. If a snake collides, no snake moves.
func (r *Round) Step() Outcome {
	if r.rival != nil {
		return r.stepSimultaneously()
	}
	to := r.board.neighbours[r.headCell][r.turns.dequeue()]
	tail := r.Segment(0)
	switch {
	case to != None && r.HasFood(to):
		return r.eatFood(&r.Snake, to)
	case r.isBlocked(to, tail, tail):
		r.hasCrashed = true
		return Died
	}
	r.exchangeCells(tail, to)
	r.moveTo(to)
	if r.bonus != None {
		return r.stepBonus()
	}
	return Moved
}

// isBlocked reports whether a head that enters cell to collides. A head may enter a cell that a tail is leaving.
func (r *Round) isBlocked(to, leavingTail, otherLeavingTail Cell) bool {
	return to == None || r.cellStates[to].slot == occupied && to != leavingTail && to != otherLeavingTail
}

// exchangeCells frees the cell that a tail leaves, and occupies the cell to. If to is already occupied, by a
// tail that leaves in the same step, the set of free cells is unchanged.
func (r *Round) exchangeCells(tail, to Cell) {
	target := &r.cellStates[to]
	if slot := target.slot; slot != occupied {
		target.slot = occupied
		r.freeCells[slot] = tail
		r.cellStates[tail].slot = slot
	}
}

// plannedMove is the next step of one snake.
type plannedMove struct {
	snake       *Snake
	to          Cell
	leavingTail Cell // None if the snake eats, or is absent
}

func (r *Round) planMove(s *Snake) plannedMove {
	if s == nil {
		return plannedMove{to: None, leavingTail: None}
	}
	m := plannedMove{snake: s, to: r.board.Next(s.headCell, s.NextHeading()), leavingTail: s.Segment(0)}
	if m.to != None && r.HasFood(m.to) {
		m.leavingTail = None
	}
	return m
}

func (r *Round) isCollision(m, other plannedMove) bool {
	return m.to == other.to || r.isBlocked(m.to, m.leavingTail, other.leavingTail)
}

// WouldCollide reports whether s, a snake of this round, would collide in the next Step.
func (r *Round) WouldCollide(s *Snake) bool {
	return r.isCollision(r.planMove(s), r.planMove(r.OtherSnake(s)))
}

// stepSimultaneously moves two snakes, so that the result does not depend on their order.
func (r *Round) stepSimultaneously() Outcome {
	first, second := r.planMove(&r.Snake), r.planMove(r.rival)
	first.snake.turns.dequeue()
	second.snake.turns.dequeue()
	first.snake.hasCrashed = r.isCollision(first, second)
	second.snake.hasCrashed = r.isCollision(second, first)
	switch {
	case first.snake.hasCrashed || second.snake.hasCrashed:
		return Died
	case first.to == second.leavingTail, first.leavingTail == None:
		// A tail leaves before a head enters its cell, and new food spawns after the other snake has moved.
		first, second = second, first
	}
	return max(r.applyMove(first), r.applyMove(second))
}

func (r *Round) applyMove(m plannedMove) Outcome {
	if m.leavingTail == None {
		return r.eatFood(m.snake, m.to)
	}
	r.exchangeCells(m.leavingTail, m.to)
	m.snake.moveTo(m.to)
	return Moved
}
