package mcu

// Reason is why Run returned.
type Reason uint8

// The reasons to stop.
const (
	// DeadlineReached is the normal return. Code that has ended without a fault lets time pass.
	DeadlineReached Reason = iota
	// Faulted is an error after which the code continues, such as a stack overflow or an
	// exception in an interrupt handler.
	Faulted
	// SelfReset is a reset that the code caused. The MCU has restarted.
	SelfReset
	// Crashed is a fatal error: the code executes no further.
	Crashed
)

// Problem describes an error in the user's code.
type Problem struct {
	// Cause is a clause that states what happened, as in "the stack overflows into the heap".
	Cause string
	// Fix is an imperative clause that states what to change, or "".
	Fix string
}

// Stop is the result of Run.
type Stop struct {
	Reason Reason
	Problem
	// Location is the MCU's Location at the time of the problem.
	Location string
}
