package avr

import "math"

// never is the deadline of an event that is not scheduled.
const never = math.MaxUint64

// event is a peripheral's callback, scheduled for a cycle.
type event struct {
	deadline uint64
	fire     func()
	next     *event // in the chip's queue, which ends with a sentinel whose deadline is never
}

func newEvent(fire func()) *event { return &event{deadline: never, fire: fire} }

func (e *event) isScheduled() bool { return e.deadline != never }

// schedule queues e for deadline, and replaces any earlier deadline of e.
func (c *Chip) schedule(e *event, deadline uint64) {
	c.cancel(e)
	link := &c.queue
	for (*link).deadline <= deadline {
		link = &(*link).next
	}
	e.deadline = deadline
	e.next = *link
	*link = e
}

func (c *Chip) cancel(e *event) {
	if !e.isScheduled() {
		return
	}
	link := &c.queue
	for *link != e {
		link = &(*link).next
	}
	*link = e.next
	e.deadline = never
}

// fireEvents fires every event whose deadline has been reached.
func (c *Chip) fireEvents() {
	for c.queue.deadline <= c.now {
		c.fireFirst()
	}
}

// fireFirst fires the first event with c.now set to its deadline, so that an instruction's overshoot causes no drift.
func (c *Chip) fireFirst() {
	e := c.queue
	now := c.now
	c.now = e.deadline
	c.cancel(e)
	e.fire()
	c.now = now
}
