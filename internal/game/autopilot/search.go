package autopilot

import "oledsnake/internal/engine"

// Search costs and parameters, tuned on 30x24 boards.
const (
	// A move adjacent to a wall or the body keeps the snake compact, so it costs less than a move through open
	// cells.
	adjacentCost = 1
	openCost     = 10
	// distanceCost is the heuristic cost per cell of Manhattan distance to the goal.
	distanceCost = 3
	// expectedDetourSteps is the expected route length minus the Manhattan distance.
	expectedDetourSteps = 7
	// bucketCount exceeds the maximum increase of the cost estimate in one move.
	bucketCount = 16
)

// node is the lowest-cost known path to a cell.
type node struct {
	searchID     int32 // ID of the search that wrote this node
	cost         int32
	arrivalTick  tick
	lastEdgeTick tick // last tick at which the path was adjacent to the board edge
	previous     engine.Cell
	arrivalMove  move
	closed       bool
}

// search is A* over a directedGrid. It prunes unsafe moves using an estimate of the route length, so the caller
// must validate the result.
type search struct {
	*visitHistory
	round *engine.Round

	nodes           []node
	open            [bucketCount][]engine.Cell // bucket queue, indexed by estimate modulo bucketCount
	currentSearchID int32
	expandedCount   int // nodes expanded by the last search

	goal   engine.Cell
	length tick
}

// findRoute appends the moves of a path to route in reverse order, if it finds one. The path ends at goal or at the
// first food, because growth changes which moves are safe.
func (s *search) findRoute(goal engine.Cell, length tick, route []move) []move {
	s.goal = goal
	s.length = length
	s.currentSearchID++
	s.expandedCount = 0
	for i := range s.open {
		s.open[i] = s.open[i][:0]
	}
	s.nodes[s.head] = node{searchID: s.currentSearchID, arrivalTick: s.now, lastEdgeTick: s.regionTicks[s.edge], previous: engine.None}
	minEstimate := distanceCost * s.measureDistance(s.head, goal)
	s.open[minEstimate%bucketCount] = append(s.open[minEstimate%bucketCount], s.head)

	for openCount := 1; openCount > 0; openCount-- {
		for len(s.open[minEstimate%bucketCount]) == 0 {
			minEstimate++
		}
		bucket := &s.open[minEstimate%bucketCount]
		c := (*bucket)[len(*bucket)-1]
		*bucket = (*bucket)[:len(*bucket)-1]
		if s.hasFood(c) {
			return s.appendRoute(route, c)
		}
		if !s.nodes[c].closed {
			s.nodes[c].closed = true
			s.expandedCount++
			openCount += s.relaxEdge(c, withinBlock, minEstimate)
			openCount += s.relaxEdge(c, acrossBorder, minEstimate)
		}
	}
	return route
}

// hasFood reports whether the snake eats on entering vertex c.
func (s *search) hasFood(c engine.Cell) bool {
	return s.round.HasFood(c) || c == s.corner && s.round.HasFood(s.middle)
}

func (s *search) appendRoute(route []move, end engine.Cell) []move {
	for c := end; c != s.head; c = s.nodes[c].previous {
		route = append(route, s.nodes[c].arrivalMove)
	}
	return route
}

// relaxEdge adds the successor of c by move m to the open set if that lowers its cost. It returns the number of
// nodes added, 0 or 1.
func (s *search) relaxEdge(c engine.Cell, m move, minEstimate int) int {
	v := &s.cells[c]
	n := &s.nodes[c]
	to := v.successors[m]
	arrivalTick := n.arrivalTick + 1
	if to == engine.None || s.visited[to] > arrivalTick-s.length {
		return 0
	}
	next := &s.nodes[to]
	if next.searchID == s.currentSearchID && next.closed {
		return 0
	}
	goalDistance := s.measureDistance(to, s.goal)
	tail := arrivalTick + tick(goalDistance+expectedDetourSteps) - s.length
	regionTicks := s.regionTicks[s.cells[to].adjacentRegions[m]]
	if s.cells[to].adjacentRegions[m] == s.edge {
		regionTicks = n.lastEdgeTick
	}
	cost := n.cost + adjacentCost
	switch {
	case v.paired == engine.None: // adjacent to a wall
	case s.visited[v.paired] >= tail && s.exitMoves[v.paired] == m: // adjacent to the body
	case regionTicks < tail:
		cost = n.cost + openCost
	case !s.hasLeftPairedCell(c, m):
		return 0
	}
	if next.searchID == s.currentSearchID && next.cost <= cost {
		return 0
	}
	*next = node{searchID: s.currentSearchID, cost: cost, arrivalTick: arrivalTick, lastEdgeTick: n.lastEdgeTick, previous: c, arrivalMove: m}
	if s.cells[to].adjacentRegions[withinBlock] == s.edge {
		next.lastEdgeTick = arrivalTick
	}
	bucket := &s.open[max(minEstimate, int(cost)+distanceCost*goalDistance)%bucketCount]
	*bucket = append(*bucket, to)
	return 1
}

// hasLeftPairedCell reports whether the path to c exits the paired cell of c by move m.
func (s *search) hasLeftPairedCell(c engine.Cell, m move) bool {
	paired := s.cells[c].paired
	successor := &s.nodes[s.cells[paired].successors[m]]
	if successor.searchID != s.currentSearchID || successor.previous != paired {
		return false
	}
	for s.nodes[c].arrivalTick > successor.arrivalTick {
		c = s.nodes[c].previous
	}
	return &s.nodes[c] == successor
}
