package target

import (
	"context"
	"errors"
	"path/filepath"

	"oledsnake/internal/device"
	"oledsnake/internal/diag"
	"oledsnake/internal/hw/board"
	"oledsnake/internal/mcu"
	"oledsnake/internal/oled"
	"oledsnake/internal/target/process"
)

var errTouchUnsupported = errors.New("the board has no touch screen; only a program target receives touch input")

// boardTarget is the Target of any code that runs on a board. A kind whose MCU is a child process
// embeds it, and overrides RunPending, FlushLog and Close.
type boardTarget struct {
	*board.Board

	ctx    context.Context
	name   string
	wiring *board.Wiring
	cpu    mcu.MCU
	now    oled.Millis
}

// console implements board.Console.
type console struct {
	*process.Stream
	log *process.Log
}

func (c console) Tail() string { return c.log.Tail() }

// newBoardTarget returns a board that is wired as s describes. Call attachMCU before using it.
func newBoardTarget(ctx context.Context, s *Setup, pinout *board.Pinout, options StartOptions) (*boardTarget, error) {
	b, err := board.New(board.Options{
		Pos:              diag.Pos{File: s.Path()},
		Pinout:           pinout,
		Wiring:           s.Wiring,
		Console:          console{options.Log.NewStream(), options.Log},
		Module:           s.Hardware.Module(),
		DetectController: s.Hardware.Controller == nil,
		StartDate:        s.StartDate().Unix(),
		AllowReset:       s.AllowReset,
		IsInteractive:    options.ClockMode == process.WallTime,
	})
	if err != nil {
		return nil, err
	}
	return &boardTarget{Board: b, ctx: ctx, wiring: &s.Wiring, name: filepath.Base(s.Path())}, nil
}

func (t *boardTarget) attachMCU(cpu mcu.MCU) error {
	t.cpu = cpu
	return t.Attach(cpu)
}

// Advance runs the code in bounded steps, so that cancelling ctx takes effect promptly.
func (t *boardTarget) Advance(now oled.Millis) {
	const maxStep = 250
	for t.now < now && t.ctx.Err() == nil {
		t.now = min(now, t.now+maxStep)
		if t.HasCrashed() {
			t.now = now
		}
		t.Board.Advance(t.now)
	}
}

// RunPending does nothing, because every instruction of an emulated chip takes time.
func (t *boardTarget) RunPending() {}

func (t *boardTarget) CheckInput(input device.Input) error {
	if input.Action == device.Touch {
		return errTouchUnsupported
	}
	return nil
}

func (t *boardTarget) ApplyStimulus(stimulus Stimulus) (err error) {
	apply := stimulus.apply
	if stimulus.resolve != nil {
		if apply, err = stimulus.resolve(t.wiring); err != nil {
			return err
		}
	}
	return apply(t.Board)
}

// Validate ignores the position, because the board's diagnostics refer to the code's own file.
func (t *boardTarget) Validate(checkpoint Checkpoint, _ diag.Pos) {
	switch checkpoint {
	case AtFrame:
		t.ValidateFrame()
	case AtLastFrame:
		t.ValidateLastFrame()
	case AtEnd:
		t.ValidateEnd()
	case WhileLive:
		t.ValidateLive()
	}
}

// FlushLog does nothing, because the board flushes serial output in Advance.
func (t *boardTarget) FlushLog() {}

func (t *boardTarget) Status() string {
	if t.HasCrashed() {
		return t.name + " has crashed"
	}
	return t.name + " is running"
}

func (t *boardTarget) Storage() mcu.Storage {
	storage, _ := t.cpu.(mcu.Storage)
	return storage
}

func (t *boardTarget) UnderlyingBoard() *board.Board { return t.Board }

func (t *boardTarget) Close() {}
