package tui

import (
	"image"
	"time"

	"github.com/gdamore/tcell/v3"
)

// initTerminal initializes the screen, enables input, and queries the terminal's capabilities.
func (t *Terminal) initTerminal() error {
	if err := t.screen.Init(); err != nil {
		return err
	}
	t.screen.EnablePaste()
	// MousePixelEvents stops tcell from clipping positions to the cell grid. It is set once, and the panel switches
	// the terminal's mode itself, because EnableMouse deadlocks if tcell's event queue is full.
	t.screen.EnableMouse(tcell.MouseButtonEvents | tcell.MousePixelEvents)
	if t.mode == HoldMode {
		t.screen.EnableFocus() // a key released in another window is never reported
	}
	t.panel.capabilities = detectCapabilities(t.screen.CharacterSet())
	t.sendQueries(t.panel.capabilities.buildQueries())
	t.activateInput()
	return nil
}

// activateInput completes Screen.Init or Screen.Resume.
func (t *Terminal) activateInput() {
	t.isActive = true
	t.isInputClosed = false
	t.tty.send(disablePixelMouse + buildKeyboardSetup(t.mode))
	t.handleResize()
	close(t.tty.input.attached)
}

// sendQueries sends a batch of queries. The replies arrive on t.tty.input.replies.
func (t *Terminal) sendQueries(queries string) {
	t.tty.send(queries + queryAttributes)
	t.tty.input.expectReplies()
}

// handleResize reads the window size and schedules a full redraw.
func (t *Terminal) handleResize() {
	window, err := t.tty.WindowSize()
	if err != nil {
		return // the terminal is closed, which the next read reports
	}
	size := image.Pt(window.Width, window.Height)
	if t.panel.isDrawn || size != image.Pt(t.screen.Size()) {
		t.panel.clearScreen()
	}
	t.panel.capabilities.size = image.Pt(t.screen.Size())
	t.panel.capabilities.ioctlCellSize = image.Pt(window.CellDimensions())
	if t.panel.capabilities.hasImages() {
		t.sendQueries(querySizes)
	}
}

// restoreTerminal returns the terminal to its original modes, and discards unread input.
func (t *Terminal) restoreTerminal() {
	if !t.isActive {
		return
	}
	t.isActive = false
	t.panel.removeImage()
	t.tty.send(disableKeyboardProtocols)
	mayReply := t.panel.capabilities.hasReplies || time.Now().Before(t.tty.input.replyDeadline())
	if t.mode == HoldMode && mayReply {
		t.sendQueries("") // the reply follows any release events that are still in transit
	}
	t.tty.flush()

	// End tcell's read loop first: Suspend would wait for it forever if it were blocked on a full queue.
	close(t.tty.input.detached)
	for !t.isInputClosed {
		_, t.isInputClosed = (<-t.screen.EventQ()).(*tcell.EventError)
	}
	t.tty.input.drainInput()
	_ = t.discardEventsDuring(t.screen.Suspend)
}

// discardEventsDuring calls operation while draining tcell's event queue, on which tcell's parser may be blocked.
func (t *Terminal) discardEventsDuring(operation func() error) error {
	result := make(chan error)
	go func() { result <- operation() }()
	for {
		select {
		case <-t.screen.EventQ():
		case err := <-result:
			return err
		}
	}
}

// suspend restores the terminal, stops the process, and resumes once the process is in the foreground again.
func (t *Terminal) suspend() {
	t.notifyHidden()
	t.restoreTerminal()
	if stopUntilForeground(t.signals) {
		t.resume()
	} else {
		t.isQuitting = true
	}
}

// resume reverses restoreTerminal. It quits if the terminal is no longer available.
func (t *Terminal) resume() {
	if t.discardEventsDuring(t.screen.Resume) != nil {
		t.isQuitting = true
		return
	}
	t.activateInput()
}
