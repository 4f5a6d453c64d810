package process

import (
	"fmt"

	"oledsnake/internal/device"
	"oledsnake/internal/oled"
)

// Timed runs a program on virtual time, by replying to each sync.
// It implements device.Device, with methods that block until the child syncs.
type Timed struct {
	*Program

	now         oled.Millis
	wakeTime    oled.Millis // the end of the current sync or wait
	panelOffset oled.Millis // the panel's time minus now, which is nonzero after a Follower

	isInSync      bool   // the program is waiting for a time line
	inputLines    []byte // sent at the end of the current sync
	zeroSyncCount int    // consecutive syncs of 0 ms
}

// NewTimed returns a device at time 0 for a program that has just started.
func NewTimed(p *Program) *Timed { return &Timed{Program: p} }

// Advance runs the program until now. A sync that ends exactly at now is left
// for RunPending, so that its reply includes the inputs of that instant.
func (t *Timed) Advance(now oled.Millis) {
	t.runBefore(now)
	t.now = now
	t.decoder.Advance(t.panelOffset + now)
}

// RunPending runs the program until it sleeps past the current time.
func (t *Timed) RunPending() { t.runBefore(t.now + 1) }

func (t *Timed) runBefore(limit oled.Millis) {
	for !t.hasEnded && t.wakeTime < limit {
		t.decoder.Advance(t.panelOffset + t.wakeTime)
		if t.isInSync {
			t.send(fmt.Appendf(t.inputLines, "time %d\n", t.wakeTime))
			t.inputLines = nil
			t.isInSync = false
		}
		t.runUntilSleep()
	}
}

// runUntilSleep reads up to the program's next sync or wait, or to its end. It ignores frame and mask lines.
func (t *Timed) runUntilSleep() {
	t.resetLimits()
	for {
		directive, ok := t.Next()
		switch {
		case !ok:
			return
		case directive.Command == "sync":
			t.beginSync(directive.Duration)
			return
		case directive.Duration > 0:
			t.wakeTime += directive.Duration
			return
		}
	}
}

func (t *Timed) beginSync(duration oled.Millis) {
	t.isInSync = true
	t.wakeTime += duration
	t.zeroSyncCount++
	if duration > 0 {
		t.zeroSyncCount = 0
	}
	if t.zeroSyncCount > maxZeroSyncs {
		t.fail(errZeroSyncs)
	}
}

// NextDeadline returns the earliest time at which the frame can change.
func (t *Timed) NextDeadline() (oled.Millis, bool) {
	deadline, hasDeadline := t.decoder.NextDeadline()
	deadline -= t.panelOffset
	switch {
	case t.hasEnded:
		return deadline, hasDeadline
	case hasDeadline:
		return min(deadline, t.wakeTime+1), true
	}
	return t.wakeTime + 1, true
}

// Draw copies the last complete frame into snapshot.
func (t *Timed) Draw(snapshot *oled.Snapshot) { t.decoder.Draw(snapshot) }

// Input queues input for the end of the program's current sync.
func (t *Timed) Input(input device.Input) {
	if !t.hasEnded {
		t.inputLines = appendInputLine(t.inputLines, input)
	}
}

// Now returns the device's time.
func (t *Timed) Now() oled.Millis { return t.now }

// WakeTime returns the end time of the program's last sync or wait.
func (t *Timed) WakeTime() oled.Millis { return t.wakeTime }
