package mcu

// ProcessCircuit is the Circuit of an MCU that is a child process. Such code identifies pins by
// name, and its own work takes no time.
type ProcessCircuit interface {
	Circuit
	// FindPin returns the pin that the code calls name, such as "4", "GP4" or "LED".
	FindPin(name string) (Pin, error)
	// RecordSleep reports that the code sleeps or has ended, which completes a partial frame.
	RecordSleep()
	// SuggestController reports the display controller that the code's driver is named after, such
	// as "sh1106". It has no effect if the user chose a controller, or after the first traffic.
	SuggestController(name string)
}

// Sleeper is implemented by an MCU that can report how long its code is inactive.
type Sleeper interface {
	// WakeTime returns the time at which the code next runs if no input changes, or Never.
	WakeTime() Time
}
