//go:build unix

package testkit

import (
	"strconv"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

const (
	// waitTimeout is the maximum wait before a test fails. It allows for a heavily loaded machine.
	waitTimeout = 15 * time.Second
	// pollInterval is the interval between checks of a condition while the program writes no output.
	pollInterval = 10 * time.Millisecond
)

// WaitUntil blocks until condition returns true, and fails the test after waitTimeout.
func (t *Terminal) WaitUntil(description string, condition func() bool) {
	t.tb.Helper()
	deadline := time.Now().Add(waitTimeout)
	for !condition() {
		if time.Now().After(deadline) {
			t.tb.Fatalf("timed out waiting for %s; the screen is:\n%s", description, t.Text())
		}
		select {
		case <-t.outputReady:
		case <-time.After(pollInterval):
		}
	}
}

// WaitForText waits for text to be on the screen.
func (t *Terminal) WaitForText(text string) {
	t.tb.Helper()
	t.WaitUntil(strconv.Quote(text), func() bool { return strings.Contains(t.Text(), text) })
}

// WaitForPixels waits until Pixels returns expected.
func (t *Terminal) WaitForPixels(expected string) {
	t.tb.Helper()
	t.WaitUntil("the frame\n"+expected, func() bool { return t.Pixels() == expected })
}

// SendSeparately sends each of bursts once the program has read all earlier input.
func (t *Terminal) SendSeparately(bursts ...string) {
	t.tb.Helper()
	for _, burst := range bursts {
		t.WaitUntil("the program to read its input", func() bool {
			readyCount, err := unix.Poll([]unix.PollFd{{Fd: int32(t.tty.Fd()), Events: unix.POLLIN}}, 0)
			return err == nil && readyCount == 0
		})
		t.Send(burst)
	}
}

// WaitForExit waits for the program to exit, and returns its exit code.
func (t *Terminal) WaitForExit() int {
	t.tb.Helper()
	select {
	case <-t.exited:
	case <-time.After(waitTimeout):
		t.tb.Fatalf("timed out waiting for the program to exit; the screen is:\n%s", t.Text())
	}
	return t.Cmd.ProcessState.ExitCode()
}

// AssertRestored asserts that the terminal modes and tty settings have their initial values.
func (t *Terminal) AssertRestored() {
	t.tb.Helper()
	t.WaitUntil("the main screen, a visible cursor, and disabled keyboard, mouse, paste and focus reporting", func() bool {
		t.mu.Lock()
		defer t.mu.Unlock()
		return t.screen.isRestored()
	})
	settings, err := term.GetState(int(t.tty.Fd()))
	require.NoError(t.tb, err)
	assert.Equal(t.tb, t.initialState, settings, "the terminal's settings")
}
