// Package target starts the user's code: firmware on an emulated chip, a sketch, a MicroPython
// script, or a program that prints a trace. A [Setup] describes the code and its hardware, and a
// [Target] is that code running. Each kind of target is one file and one row of the table in kind.go;
// other packages depend only on the interfaces here.
package target

import (
	"context"

	"oledsnake/internal/device"
	"oledsnake/internal/diag"
	"oledsnake/internal/hw/board"
	"oledsnake/internal/hw/ssd1306"
	"oledsnake/internal/mcu"
	"oledsnake/internal/target/process"
)

// PartState lets other packages list a Target's parts without depending on the board.
type PartState = board.PartState

// PinName lets other packages name a Target's pins without depending on the board.
type PinName = board.PinName

// Target is the user's code, running.
type Target interface {
	device.Device
	// RunPending runs the code's work at the current time, after the inputs of that time.
	RunPending()
	// CheckInput returns an error if this kind of target cannot receive input.
	CheckInput(input device.Input) error
	// IsWired reports whether button is connected. Input adds a diagnostic for one that is not.
	IsWired(button device.Button) bool
	// ApplyStimulus applies stimulus at the current time.
	ApplyStimulus(stimulus Stimulus) error
	// ListParts returns a copy of each part's state, in the order of the header.
	ListParts() []PartState
	// ReadOutput returns the level to which the code drives the pin name, or mcu.Floating for an input.
	ReadOutput(name PinName) (mcu.Level, error)

	// Validate adds diagnostics about the display. pos is the line that requests the validation.
	Validate(checkpoint Checkpoint, pos diag.Pos)
	// DrainDiagnostics returns the diagnostics added since the last call.
	DrainDiagnostics() []diag.Diagnostic
	// HasCrashed reports whether the code has failed and stopped. A diagnostic gives the cause.
	HasCrashed() bool
	// FlushLog blocks until all output that the code has printed is in the log.
	FlushLog()
	// Status describes whether the code is running, or how it ended.
	Status() string
	// Storage returns the code's non-volatile memory, or nil if it has none.
	Storage() mcu.Storage

	// Metrics returns the measurements of the run so far.
	Metrics() board.Metrics
	// Panel returns the display's model.
	Panel() *ssd1306.Panel

	// Close terminates the code and its child processes.
	Close()
}

// OnBoard is a Target whose code has pins.
type OnBoard interface {
	Target
	UnderlyingBoard() *board.Board
}

// SelfTimed is a Target that keeps its own time until it first requests the time with a sync line.
type SelfTimed interface {
	Target
	// HasSynced reports whether the code has printed a sync line.
	HasSynced() bool
	// Name returns the name of the code, for messages.
	Name() string
	// Process returns the child process, for a caller that reads its output directly.
	Process() *process.Timed
}

// Checkpoint is a point at which the display is validated.
type Checkpoint uint8

// The checkpoints. Each corresponds to a Validate method of ssd1306.Panel.
const (
	AtFrame Checkpoint = iota
	AtLastFrame
	AtEnd
	WhileLive
)

// StartOptions configure one start of the code.
type StartOptions struct {
	// ClockMode selects virtual time for a scenario, or wall time for interactive use.
	ClockMode process.ClockMode
	// Log receives the code's text output.
	Log *process.Log
	// OnOutput is called, from any goroutine, when a SelfTimed target has unread output.
	OnOutput func()
	// OnInputFile receives the path of each file that the code opens.
	OnInputFile func(path string)
}

// Start starts the code and applies the initial stimuli. An error is a diag.Diagnostic.
func (s *Setup) Start(ctx context.Context, options StartOptions) (Target, error) {
	target, err := s.kind.start(ctx, s, options)
	if err != nil {
		return nil, s.Pos.Wrap(err)
	}
	for _, stimulus := range s.InitialStimuli {
		if err := target.ApplyStimulus(stimulus); err != nil {
			target.Close()
			return nil, stimulus.Wrap(err)
		}
	}
	return target, nil
}
