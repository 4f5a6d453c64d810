package render

import (
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"oledsnake/internal/oled"
)

// progressInterval is the delay before the first progress update, and between updates.
const progressInterval = 250 * time.Millisecond

// progress is a terminal status line that shows the duration of animation written.
type progress struct {
	w          io.Writer
	nextUpdate time.Time
	width      int // length of the displayed line
}

// newProgress returns a progress line that discards its output unless file is a terminal.
func newProgress(file *os.File) *progress {
	p := &progress{w: io.Discard, nextUpdate: time.Now().Add(progressInterval)}
	if term.IsTerminal(int(file.Fd())) {
		p.w = file
	}
	return p
}

// update displays the elapsed animation time, at most once per progressInterval.
func (p *progress) update(elapsed oled.Millis) {
	if time.Until(p.nextUpdate) > 0 {
		return
	}
	p.nextUpdate = time.Now().Add(progressInterval)
	seconds := elapsed / 1000
	line := fmt.Sprintf("Writing the GIF: %d:%02d:%02d of animation written", seconds/3600, seconds/60%60, seconds%60)
	p.width = len(line)
	fmt.Fprint(p.w, "\r", line)
}

// clear erases the status line.
func (p *progress) clear() {
	if p.width > 0 {
		fmt.Fprintf(p.w, "\r%*s\r", p.width, "")
	}
}
