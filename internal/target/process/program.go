package process

import (
	"context"
	"fmt"
	"time"

	"oledsnake/internal/device"
	"oledsnake/internal/hw/ssd1306"
	"oledsnake/internal/hw/trace"
)

// ClockMode selects the clock that a program runs on.
type ClockMode uint8

const (
	// VirtualTime is for scenarios: time passes only during a sync or a wait.
	VirtualTime ClockMode = iota
	// WallTime is for interactive use: there is no timeout and no limit on the log's size.
	WallTime
)

// Options configure Start.
type Options struct {
	Command   Command
	Hardware  trace.Hardware
	ClockMode ClockMode
	// Timeout is the maximum real time between two syncs of a program on virtual time.
	Timeout time.Duration
	// Log receives standard error, and the lines of standard output that are not part of a trace.
	Log *Log
	// OnOutput is called, from any goroutine, when the program has printed a line or exited.
	OnOutput func()
}

// Program is a child process that uses the trace protocol, and the panel that it draws on.
type Program struct {
	ctx     context.Context
	options Options
	child   *child
	timer   *time.Timer // fires at Options.Timeout

	chunks  chan []byte // whole lines of standard output; closed at end of file
	readErr error       // set before chunks is closed

	unread     []byte // the rest of the current chunk
	lineNumber int    // of the last line decoded
	decoder    *trace.Decoder
	onFrame    func()
	log        *Stream
	logSize    int // bytes of standard output logged since resetLimits

	isInputClosed bool
	hasSynced     bool
	hasEnded      bool
	failure       error
}

// Start starts a program. Cancelling ctx makes its methods return, and Close must still be called.
func Start(ctx context.Context, options Options) (*Program, error) {
	stdout, childStdout, err := openOutput(options.ClockMode)
	if err != nil {
		return nil, newStartError(options.Command.Args[0], err)
	}
	defer childStdout.Close()
	cmd := options.Command.newCmd()
	cmd.Stdout = childStdout
	child, err := startChild(cmd, options.Log.NewStream(), options.ClockMode, options.OnOutput)
	if err != nil {
		_ = stdout.Close()
		return nil, newStartError(options.Command.Args[0], err)
	}
	p := &Program{
		ctx:     ctx,
		options: options,
		child:   child,
		timer:   time.NewTimer(time.Hour),
		chunks:  make(chan []byte, 1),
		onFrame: func() {},
		log:     options.Log.NewStream(),
	}
	p.timer.Stop()
	p.decoder = trace.NewDecoder(options.Hardware, func() { p.onFrame() })
	go p.readOutput(stdout)
	return p, nil
}

// Close ends the program and its descendants.
func (p *Program) Close() { p.child.stop() }

// SendAll sends inputs, except releases, and closes the program's standard input. Next then reads the output.
func (p *Program) SendAll(inputs []device.Input) {
	var lines []byte
	for _, input := range inputs {
		if input.Action != device.Release {
			lines = appendInputLine(lines, input)
		}
	}
	p.resetLimits()
	p.send(lines)
	close(p.child.input)
	p.isInputClosed = true
}

// appendInputLine appends input in the protocol's syntax, in which a hold is a press.
func appendInputLine(lines []byte, input device.Input) []byte {
	if input.Action == device.Hold {
		input.Action = device.Press
	}
	return fmt.Appendln(lines, input)
}

// send queues text for the program's standard input. The program fails if the queue stays full until the timeout.
func (p *Program) send(text []byte) {
	if p.child.trySend(text) {
		return
	}
	p.resetLimits()
	select {
	case p.child.input <- text:
	case <-p.timer.C:
		p.fail(errRepliesUnread)
	case <-p.ctx.Done():
		p.hasEnded = true
	}
}

// OnFrame sets the listener of ssd1306.Panel.OnFrame.
func (p *Program) OnFrame(listener func()) { p.onFrame = listener }

// Screen returns the panel, for a caller that reads with Next and advances the time itself.
func (p *Program) Screen() device.Screen { return p.decoder }

// Panel returns the panel, for validation.
func (p *Program) Panel() *ssd1306.Panel { return p.decoder.Panel() }

// HasSynced reports whether the program has printed a sync line.
func (p *Program) HasSynced() bool { return p.hasSynced }

// FlushLog returns when all that the program has printed is in the log.
func (p *Program) FlushLog() { p.child.flushLog() }

// Failure returns why the program failed, or nil.
func (p *Program) Failure() error { return p.failure }

// Status describes whether the program is running, or how it ended.
func (p *Program) Status() string {
	if p.child.hasExited() {
		return fmt.Sprintf("%s ended: %v", p.options.Command.Name, p.child.cmd.ProcessState)
	}
	return p.options.Command.Name + " is running"
}

func (p *Program) fail(cause error) {
	p.hasEnded = true
	p.failure = cause
	p.child.stop()
}
