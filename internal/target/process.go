package target

import (
	"cmp"
	"context"

	"oledsnake/internal/device"
	"oledsnake/internal/diag"
	"oledsnake/internal/hw/board"
	"oledsnake/internal/mcu"
	"oledsnake/internal/oled"
	"oledsnake/internal/target/network"
	"oledsnake/internal/target/process"
)

// processTarget is a client of the pin protocol on a board, with a simulated network.
type processTarget struct {
	*boardTarget
	setup   *Setup
	network network.Network
	client  processClient
}

// processClient is a *process.MCU, or a type that embeds one.
type processClient interface {
	mcu.MCU
	NotifyInput()
	FlushLog()
	HasEnded() bool
	Close()
}

// clientStarter completes options with a command, and starts the client on the circuit of b.
type clientStarter[C processClient] func(b *board.Board, options process.MCUOptions) (C, error)

func startProcess[C processClient](ctx context.Context, s *Setup, pinout *board.Pinout, options StartOptions, start clientStarter[C]) (Target, error) {
	base, err := newBoardTarget(ctx, s, pinout, options)
	if err != nil {
		return nil, err
	}
	t := &processTarget{boardTarget: base, setup: s}
	clientOptions := process.MCUOptions{Log: options.Log, Network: &t.network, Date: s.StartDate()}
	if options.ClockMode == process.VirtualTime {
		clientOptions.Timeout = cmp.Or(s.Timeout, defaultTimeout)
	}
	t.client, err = start(t.Board, clientOptions)
	if err != nil {
		return nil, s.Pos.Reportf(diag.SeverityFailure, "%v", err)
	}
	if err := t.attachMCU(t.client); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// Advance runs the client in one step. Cancelling the context kills the client, which ends the step.
func (t *processTarget) Advance(now oled.Millis) { t.Board.Advance(now) }

func (t *processTarget) RunPending() { t.Board.RunPending() }

func (t *processTarget) ApplyStimulus(stimulus Stimulus) error {
	t.client.NotifyInput()
	if stimulus.changeNetwork != nil {
		return stimulus.changeNetwork(&t.network, t.setup)
	}
	return t.boardTarget.ApplyStimulus(stimulus)
}

func (t *processTarget) Input(input device.Input) {
	t.client.NotifyInput()
	t.Board.Input(input)
}

func (t *processTarget) FlushLog() { t.client.FlushLog() }

func (t *processTarget) Status() string {
	if t.client.HasEnded() && !t.HasCrashed() {
		return t.name + " has ended"
	}
	return t.boardTarget.Status()
}

func (t *processTarget) Close() { t.client.Close() }
