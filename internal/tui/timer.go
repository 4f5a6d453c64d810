package tui

import "time"

// DeadlineTimer waits for the earliest of several deadlines.
type DeadlineTimer struct {
	timer    timer
	deadline time.Time // zero if there is none
}

// timer is a one-shot timer.
type timer interface {
	// setTimeout replaces the previous timeout. A timeout of 0 stops the timer.
	setTimeout(timeout time.Duration) (expirations <-chan time.Time)
	close()
}

// NewDeadlineTimer returns a timer with no deadline. The caller must call Close.
func NewDeadlineTimer() *DeadlineTimer { return &DeadlineTimer{timer: openTimer()} }

// Clear removes all deadlines.
func (t *DeadlineTimer) Clear() { t.deadline = time.Time{} }

// AddDeadline sets the deadline, unless an earlier one is set.
func (t *DeadlineTimer) AddDeadline(deadline time.Time) {
	if t.deadline.IsZero() || deadline.Before(t.deadline) {
		t.deadline = deadline
	}
}

// Start returns a channel that receives at the deadline. It may also receive once before that.
func (t *DeadlineTimer) Start() <-chan time.Time {
	if t.deadline.IsZero() {
		return t.timer.setTimeout(0)
	}
	return t.timer.setTimeout(max(time.Until(t.deadline), 1))
}

// Close releases the timer.
func (t *DeadlineTimer) Close() { t.timer.close() }

// runtimeTimer is the portable timer.
type runtimeTimer struct{}

func (runtimeTimer) setTimeout(timeout time.Duration) <-chan time.Time {
	if timeout == 0 {
		return nil
	}
	return time.After(timeout)
}

func (runtimeTimer) close() {}
