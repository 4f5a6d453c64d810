package tui

import (
	"bytes"

	"github.com/gdamore/tcell/v3"
)

// tty wraps the terminal device for tcell's screen. It filters input, buffers output, and redirects resize
// notifications to the main loop, because the screen would redraw from its own goroutine.
type tty struct {
	tcell.Tty
	input   *inputReader // replaced by each Start
	resized chan bool
	// output is buffered until flush, so that each frame is a single write.
	output bytes.Buffer
}

func newTty(device tcell.Tty) *tty { return &tty{Tty: device, resized: make(chan bool, 1)} }

// Start puts the device in raw mode and starts reading it.
func (t *tty) Start() error {
	typeAhead := readTypeAhead()
	if err := t.Tty.Start(); err != nil {
		return err
	}
	t.input = startInputReader(t.Tty, typeAhead)
	return nil
}

func (t *tty) Read(buffer []byte) (int, error) { return t.input.Read(buffer) }

// NotifyResize registers t.resized instead of the screen's channel. A nil channel unregisters it.
func (t *tty) NotifyResize(screenChannel chan<- bool) {
	if screenChannel == nil {
		t.Tty.NotifyResize(nil)
		return
	}
	t.Tty.NotifyResize(t.resized)
}

func (t *tty) Write(data []byte) (int, error) { return t.output.Write(data) }

func (t *tty) send(text string) { t.output.WriteString(text) }

// flush writes the buffered output. It ignores errors, because reading a closed terminal also fails and ends Run.
func (t *tty) flush() {
	_, _ = t.output.WriteTo(t.Tty)
	t.output.Reset()
}

// Drain stops reading the device, so that the shell receives the next key.
func (t *tty) Drain() error {
	err := t.Tty.Drain()
	t.input.stop()
	return err
}

// Stop flushes the screen's final output and restores the device's mode.
func (t *tty) Stop() error {
	t.flush()
	return t.Tty.Stop()
}
