package stm32

import (
	"slices"

	"oledsnake/internal/mcu"
)

type eventHandler interface{ handleEvent() }

// event is a deadline of a peripheral. It belongs to one of the chip's two queues.
type event struct {
	handler     eventHandler
	deadline    int64
	isScheduled bool
}

// eventQueue is unsorted, since it rarely has more than three events.
type eventQueue struct {
	events []*event
	next   int64 // the earliest deadline, or never
}

func (q *eventQueue) add(e *event, deadline int64) {
	e.deadline = deadline
	if !e.isScheduled {
		e.isScheduled = true
		q.events = append(q.events, e)
	}
	q.updateNext()
}

func (q *eventQueue) cancel(e *event) {
	if e.isScheduled {
		q.removeAt(slices.Index(q.events, e))
	}
}

func (q *eventQueue) popEarliest() *event {
	index := 0
	for q.events[index].deadline != q.next {
		index++
	}
	return q.removeAt(index)
}

func (q *eventQueue) removeAt(index int) *event {
	e := q.events[index]
	e.isScheduled = false
	lastIndex := len(q.events) - 1
	q.events[index] = q.events[lastIndex]
	q.events = q.events[:lastIndex]
	q.updateNext()
	return e
}

func (q *eventQueue) updateNext() {
	q.next = never
	for _, e := range q.events {
		q.next = min(q.next, e.deadline)
	}
}

// scheduleAfter schedules e at least one core cycle from now.
func (c *Chip) scheduleAfter(e *event, cycleCount int64) {
	c.cycleEvents.add(e, c.cycle+max(cycleCount, 1))
	c.core.Preempt(e.deadline)
}

// scheduleAt schedules e at a time, which passes even while the core's clock is stopped.
func (c *Chip) scheduleAt(e *event, time mcu.Time) {
	c.timeEvents.add(e, int64(time))
	c.core.Preempt(c.toCycle(time))
}

// syncWithCore advances the peripherals to the core's cycle.
func (c *Chip) syncWithCore() {
	c.cycle = c.core.Cycles()
	if c.cycleEvents.next <= c.cycle {
		c.runCycleEvents()
	}
}

// runCycleEvents handles each expired event, with the clock set back to its deadline.
func (c *Chip) runCycleEvents() {
	endCycle := c.cycle
	for c.cycleEvents.next <= endCycle {
		c.cycle = c.cycleEvents.next
		c.cycleEvents.popEarliest().handler.handleEvent()
	}
	c.cycle = endCycle
}
