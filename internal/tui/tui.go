// Package tui displays an App's panel in a terminal, and converts keys and clicks to button inputs.
// It runs the main loop, which sleeps until the next event or deadline.
//
// Input passes through inputFilter, which extracts query replies, to tcell. input.go maps tcell's events through
// the key bindings and keyState to the App. For output, computeLayout positions the panel from the terminal's
// capabilities, and panel draws the changed cells.
package tui

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/gdamore/tcell/v3"

	"oledsnake/internal/oled"
)

// maxLag is the Clock.MaxLag of an App.
const maxLag oled.Millis = 10

// Terminal is the process's controlling terminal.
type Terminal struct {
	screen   tcell.Screen
	tty      *tty
	signals  chan os.Signal
	bindings bindings
	panel    panel

	// The fields below are valid during Run.
	app   App
	mode  Mode
	clock Clock
	keys  keyState
	// pasteDeadline is the time until which keys are ignored as pasted text. It ends a paste that has no end marker.
	pasteDeadline time.Time
	isQuitting    bool
	hasTwoPlayers bool // the last value of Caption.HasTwoPlayers
	// isActive is true between activateInput and restoreTerminal.
	isActive bool
	// isInputClosed is true once tcell has reported the end of the input.
	isInputClosed bool
}

// Open opens the terminal without changing its modes. After Open, termination signals make Run return instead of
// killing the process, so the caller can save its files. A non-zero theme overrides each snapshot's theme.
// keysFile is the path of the key bindings file, which need not exist.
func Open(theme oled.Theme, glyphs Glyphs, keysFile string) (*Terminal, error) {
	bindings, err := loadBindings(keysFile)
	if err != nil {
		return nil, err
	}
	if os.Getenv("TERM") == "dumb" {
		return nil, errors.New("TERM=dumb does not support cursor addressing; set TERM to a value such as xterm-256color")
	}
	device, err := openDevice()
	if err != nil {
		return nil, errors.New("this command requires a terminal; render, check and solve run without one")
	}
	tty := newTty(device)
	tcell.SetEncodingFallback(tcell.EncodingFallbackASCII)
	// tcell's negotiation would delay the first frame by up to 1 s, so this package sends the queries
	// and enables the keyboard protocols. tcell's parser decodes every protocol regardless of these options.
	screen, err := tcell.NewTerminfoScreenFromTty(tty,
		tcell.OptNegotiation(false), tcell.OptKeyboardProtocol(tcell.LegacyKeyboard), tcell.OptAdvancedKeys(true))
	if err != nil {
		return nil, err
	}

	signals := make(chan os.Signal, 4)
	signal.Notify(signals, append(continueSignals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)...)
	return &Terminal{
		screen:   screen,
		tty:      tty,
		signals:  signals,
		bindings: bindings,
		panel:    panel{screen: screen, tty: tty, theme: theme, requestedGlyphs: glyphs, bindings: bindings},
	}, nil
}

// Run displays app until the user quits or Caption.Finished is true. It restores the terminal, also on a panic.
func (t *Terminal) Run(app App, mode Mode) error {
	t.app = app
	t.mode = mode
	if err := t.initTerminal(); err != nil {
		return fmt.Errorf("cannot initialize the terminal: %w", err)
	}
	defer t.screen.Fini()
	defer t.restoreTerminal()

	t.clock = Clock{Origin: time.Now(), MaxLag: maxLag}
	timer := NewDeadlineTimer()
	defer timer.Close()
	for !t.isQuitting {
		snapshot, caption := app.Render()
		if caption.Finished {
			break
		}
		t.hasTwoPlayers = caption.HasTwoPlayers
		t.panel.draw(snapshot, caption)
		t.tty.flush()

		timer.Clear()
		if !t.panel.isVisible() {
			// A window that is too small for characters may still report image support.
			if deadline := t.tty.input.replyDeadline(); !t.panel.capabilities.hasReplies && time.Now().Before(deadline) {
				timer.AddDeadline(deadline)
			} else {
				t.notifyHidden()
			}
		}
		if deadline, ok := app.NextDeadline(); ok {
			timer.AddDeadline(t.clock.ToWallTime(deadline))
		}
		if deadline, ok := t.keys.nextDeadline(); ok {
			timer.AddDeadline(deadline)
		}
		t.processEvents(timer)
	}
	t.sendInputs(t.keys.releaseAll()...)
	return nil
}

// processEvents waits for an event or for timer, advances the app, and handles all queued events.
func (t *Terminal) processEvents(timer *DeadlineTimer) {
	events, replies := t.screen.EventQ(), t.tty.input.replies
	var firstEvent tcell.Event
	select {
	case <-timer.Start():
	case <-t.app.WakeChannel():
	case firstEvent = <-events:
	case reply := <-replies:
		t.panel.capabilities.applyReply(reply)
	case <-t.tty.resized:
		t.handleResize()
	case received := <-t.signals:
		t.handleSignal(received)
		return
	}
	t.app.Advance(t.clock.Now(t.app.NextDeadline()))

	for range len(replies) {
		t.panel.capabilities.applyReply(<-replies)
	}
	// A burst of keys produces one frame. Keys are handled before timeouts, because an auto-repeat extends a hold.
	now := time.Now()
	t.handleEvent(firstEvent)
	for remaining := len(events); remaining > 0 && len(events) > 0; remaining-- { // suspend empties the queue
		t.handleEvent(<-events)
	}
	t.sendInputs(t.keys.releaseExpired(now)...)
}

func (t *Terminal) handleSignal(received os.Signal) {
	if !isContinue(received) {
		t.isQuitting = true
		return
	}
	// Another process stopped this one, and the shell may have changed the terminal's modes since.
	t.notifyHidden()
	t.restoreTerminal()
	t.resume()
}
