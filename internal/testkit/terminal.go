//go:build unix

package testkit

import (
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"testing"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
	"github.com/stretchr/testify/require"
	"golang.org/x/term"
)

// Terminal runs a program on a real pty, and emulates the screen from its output.
type Terminal struct {
	Cmd     *exec.Cmd
	Started time.Time

	tb           testing.TB
	model        Model
	master, tty  *os.File
	initialState *term.State // the tty settings before the program started
	exited       chan struct{}
	outputReady  chan struct{}

	mu           sync.Mutex // guards the fields below
	screen       *screen
	bytesWritten int
	lastWrite    time.Time
}

// Start runs cmd in a basic terminal of width by height cells, with a temporary HOME. cmd.Env extends the
// environment.
func Start(tb testing.TB, width, height int, cmd *exec.Cmd) *Terminal {
	tb.Helper()
	return StartOn(tb, Model{Width: width, Height: height}, cmd)
}

// StartOn is like Start, with the capabilities of model.
func StartOn(tb testing.TB, model Model, cmd *exec.Cmd) *Terminal {
	tb.Helper()
	t := &Terminal{
		Cmd:         cmd,
		tb:          tb,
		model:       model,
		exited:      make(chan struct{}),
		outputReady: make(chan struct{}, 1),
		screen:      newScreen(model),
	}
	t.openPty()
	t.Resize(model.Width, model.Height)

	cmd.Env = append(buildEnvironment(tb), cmd.Env...)
	cmd.Stdin = t.tty
	cmd.Stdout = t.tty
	cmd.Stderr = t.tty
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	t.Started = time.Now()
	require.NoError(tb, cmd.Start())

	go t.readOutput()
	go t.forwardReplies()
	go func() {
		_ = cmd.Wait()
		close(t.exited)
	}()
	tb.Cleanup(t.close)
	return t
}

func buildEnvironment(tb testing.TB) []string {
	tb.Helper()
	return []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + tb.TempDir(),
		"TERM=xterm-256color",
		"LANG=C.UTF-8",
		// Without this, a program built by "go test -cover" ends with a warning.
		"GOCOVERDIR=" + os.Getenv("GOCOVERDIR"),
	}
}

func (t *Terminal) openPty() {
	t.tb.Helper()
	master, tty, err := pty.Open()
	require.NoError(t.tb, err)
	defer master.Close()
	t.tty = tty
	t.initialState, err = term.GetState(int(tty.Fd()))
	require.NoError(t.tb, err)

	// A file can be closed during a read only if it is non-blocking. ForkLock prevents a parallel test's child
	// process from inheriting the descriptor.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fd, err := syscall.Dup(int(master.Fd()))
	require.NoError(t.tb, err)
	syscall.CloseOnExec(fd)
	require.NoError(t.tb, syscall.SetNonblock(fd, true))
	t.master = os.NewFile(uintptr(fd), "pty")
}

func (t *Terminal) close() {
	_ = t.Cmd.Process.Kill()
	<-t.exited
	_ = t.master.Close()
	_ = t.tty.Close()
}

// readOutput copies the program's output to the screen until the pty is closed.
func (t *Terminal) readOutput() {
	defer t.screen.Close()
	buffer := make([]byte, 1<<16)
	for {
		n, err := t.master.Read(buffer)
		if err != nil {
			return
		}
		arrivalTime := time.Now()
		t.mu.Lock()
		t.bytesWritten += n
		t.lastWrite = arrivalTime
		_, _ = t.screen.Write(buffer[:n])
		t.mu.Unlock()
		select {
		case t.outputReady <- struct{}{}:
		default:
		}
	}
}

// forwardReplies writes the emulator's query replies to the pty.
func (t *Terminal) forwardReplies() {
	if t.model.Silent {
		_, _ = io.Copy(io.Discard, t.screen)
		return
	}
	// The emulator blocks until its reply is read, so delayed replies are queued.
	type reply struct {
		text     string
		deadline time.Time
	}
	queue := make(chan reply, 256)
	defer close(queue)
	go func() {
		for queued := range queue {
			time.Sleep(time.Until(queued.deadline))
			t.Send(queued.text)
		}
	}()
	buffer := make([]byte, 256)
	for {
		n, err := t.screen.Read(buffer)
		if err != nil {
			return
		}
		queue <- reply{text: string(buffer[:n]), deadline: time.Now().Add(t.model.ReplyLatency)}
	}
}

// Send writes keys to the program's input.
func (t *Terminal) Send(keys string) { _, _ = t.master.WriteString(keys) }

// SendAfterReplies queues keys behind the replies that Model.ReplyLatency has delayed.
func (t *Terminal) SendAfterReplies(keys string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.screen.SendText(keys)
}

// Click clicks the cell that contains the display pixel (x, y).
func (t *Terminal) Click(x, y int) { t.ClickCell(pixelToCell(image.Pt(x, y), t.PanelBounds())) }

// ClickCell clicks the top left corner of a zero-based cell.
func (t *Terminal) ClickCell(cell image.Point) { t.ClickInCell(cell, image.Point{}) }

// ClickInCell clicks at offset pixels within cell. The report is in pixels or cells, as the program requested.
func (t *Terminal) ClickInCell(cell, offset image.Point) {
	t.mu.Lock()
	inPixels := t.screen.modes[ansi.ModeMouseExtSgrPixel]
	t.mu.Unlock()
	position := cell
	if inPixels {
		position = image.Pt(cell.X*t.model.Cell.X, cell.Y*t.model.Cell.Y).Add(offset)
	}
	report := fmt.Sprintf("\x1b[<0;%d;%d", position.X+1, position.Y+1)
	t.Send(report + "M" + report + "m")
}

// Resize changes the window's size.
func (t *Terminal) Resize(width, height int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.screen.Resize(width, height)
	size := pty.Winsize{Cols: uint16(width), Rows: uint16(height)}
	if t.model.CellInWindowSize {
		size.X = uint16(width * t.model.Cell.X)
		size.Y = uint16(height * t.model.Cell.Y)
	}
	require.NoError(t.tb, pty.Setsize(t.tty, &size))
}

// OverwriteCell changes a cell without notifying the program, so that a test can detect a repaint.
func (t *Terminal) OverwriteCell(position image.Point, character string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.screen.SetCell(position.X, position.Y, &uv.Cell{Content: character, Width: 1})
}

// HangUp closes the pty master, as closing the window does.
func (t *Terminal) HangUp() { require.NoError(t.tb, t.master.Close()) }
