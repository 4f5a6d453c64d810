// Package mcu is the boundary between the user's code and the board.
//
// An [MCU] executes the code: it is an emulated chip, or a child process that forwards its pin
// and bus operations. A [Circuit] is everything connected to its pins. Neither side depends on the
// other's implementation.
package mcu

import "math"

// Time is a time since power-on, or a duration, in nanoseconds.
type Time int64

// Units of Time.
const (
	Microsecond Time = 1000
	Millisecond      = 1000 * Microsecond
	Second           = 1000 * Millisecond
	// Never is later than every deadline.
	Never Time = math.MaxInt64
)

// MCU executes the user's code. Its results do not depend on how time is divided among calls of Run.
// During Run, a method of the Circuit may call Now, Location, Drive and Preempt.
type MCU interface {
	// Run executes until Now reaches deadline, which the last operation may overshoot, or until
	// there is another reason to stop. After a fatal stop, every call returns that stop again.
	Run(deadline Time) Stop
	// Preempt makes the current Run return no later than deadline.
	Preempt(deadline Time)
	// Now returns the time of the current operation.
	Now() Time
	// Drive sets the level that the circuit applies to pin. It has no effect on a push-pull output.
	Drive(pin Pin, level Level)
	// SendSerial queues data for the serial console's receiver.
	SendSerial(data []byte)
	// Location describes the current position in the code, as in "in loop (address 0x01a4)".
	// It returns "" if the position is unknown.
	Location() string
}

// Resetter is implemented by an MCU that the user can reset.
type Resetter interface {
	// Reset restarts the code at the current time, as the reset pin does, even after a crash. Time
	// continues, non-volatile memory and the levels set by Drive are kept, and every pin becomes an
	// input, which the MCU reports to its circuit. It is called between runs, and causes no Stop.
	Reset()
}

// Waiter is implemented by an MCU that can report what its code is waiting for.
type Waiter interface {
	// DescribeWait returns a predicate such as "polls the flag SB of I2C1_SR1", or "" if the code is not waiting.
	DescribeWait() string
}

// TimerOutputs is implemented by an MCU that emulates timers, but not the waveforms on their pins.
type TimerOutputs interface {
	// IsTimerOutput reports whether a timer drives pin, so that BankState does not have its real level.
	IsTimerOutput(pin Pin) bool
}

// Storage is implemented by an MCU that has non-volatile memory for the code's saved data.
type Storage interface {
	// StorageBytes returns the memory itself, not a copy.
	StorageBytes() []byte
	// StorageChangeCount returns a count that increases whenever the code changes the memory.
	StorageChangeCount() int
}
