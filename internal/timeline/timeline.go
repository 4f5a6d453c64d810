// Package timeline parses, executes and records the timed commands that replays, scenarios, traces and layouts share.
package timeline

import (
	"context"
	"errors"
	"image"
	"strings"

	"oledsnake/internal/device"
	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/script"
)

// MaxTime is the maximum duration of one source: 30 days.
const MaxTime oled.Millis = 30 * 24 * 60 * 60 * 1000

// ErrTooLong reports a source that exceeds MaxTime.
var ErrTooLong error = diag.FatalError("the total wait time exceeds the limit of 30 days")

// LastFrameName is the name of the implied frame of a source that has no named frames.
const LastFrameName = "last"

// Sampling selects which snapshots a source yields. The zero value is NamedFrames.
type Sampling struct {
	includesUnnamed bool
	skipsDrawing    bool
	startTime       oled.Millis
}

// Sampling values.
var (
	// NamedFrames selects only named frames, as a check requires.
	NamedFrames = Sampling{}
	// AllFrames also selects the unnamed frames, as an animation requires.
	AllFrames = Sampling{includesUnnamed: true}
	// AllTimestamps selects the same snapshots as AllFrames, but does not draw their pixels.
	AllTimestamps = Sampling{includesUnnamed: true, skipsDrawing: true}
)

// From returns a copy of s that skips unnamed frames before the given time.
func (s Sampling) From(time oled.Millis) Sampling {
	if s.includesUnnamed {
		s.startTime = time
	}
	return s
}

// Timeline executes the commands that all text sources share: wait, frame and mask. It advances a Screen and yields
// snapshots, each valid until the next. It stops yielding once the log contains an error, because later frames
// would be incorrect.
type Timeline struct {
	// Screen produces the frames. It must be set before the first command runs.
	Screen device.Screen

	ctx      context.Context
	sampling Sampling
	log      *diag.Log
	yield    func(*oled.Snapshot) bool

	now             oled.Millis
	names           Names
	mask            oled.Frame // pixels to clear in named frames
	snapshot        oled.Snapshot
	consumerStopped bool // yield has returned false
}

// New returns a timeline at time 0. It stops when yield returns false, or ctx is cancelled.
func New(ctx context.Context, sampling Sampling, log *diag.Log, yield func(*oled.Snapshot) bool) *Timeline {
	return &Timeline{ctx: ctx, sampling: sampling, log: log, yield: yield, names: Names{}}
}

// Commands lists the commands that Run accepts.
var Commands = []string{"frame", "mask", "wait"}

// Run executes command, which must be in Commands.
func (t *Timeline) Run(pos diag.Pos, command string, args []script.Word) error {
	switch command {
	case "wait":
		duration, err := ParseWait(args)
		if err != nil {
			return err
		}
		return t.Wait(duration)
	case "frame":
		name, err := ParseFrameName(args)
		if err != nil {
			return err
		}
		return t.YieldNamedFrame(pos, name)
	default:
		return t.RunMask(args)
	}
}

// Now returns the sum of the waits executed so far.
func (t *Timeline) Now() oled.Millis { return t.now }

// IsStopped reports whether yield has returned false or the context is cancelled.
func (t *Timeline) IsStopped() bool { return t.consumerStopped || t.ctx.Err() != nil }

// IsPlaying reports whether the timeline still yields snapshots.
func (t *Timeline) IsPlaying() bool { return !t.IsStopped() && !t.log.HasError() }

// samplesAllFrames reports whether YieldFrame would yield a snapshot.
func (t *Timeline) samplesAllFrames() bool {
	return t.sampling.includesUnnamed && t.now >= t.sampling.startTime && t.IsPlaying()
}

// ParseWait parses the arguments of "wait MS".
func ParseWait(args []script.Word) (oled.Millis, error) {
	if err := script.CheckUsage(args, "wait MS"); err != nil {
		return 0, err
	}
	duration, err := script.ParseInt("the wait in milliseconds (30 days at most)", args[0].String(), 0, int64(MaxTime))
	return oled.Millis(duration), err
}

// Wait advances time by duration. With AllFrames sampling it yields a snapshot at each deadline of the Screen.
func (t *Timeline) Wait(duration oled.Millis) error {
	endTime := t.now + duration
	if endTime > MaxTime {
		return ErrTooLong
	}
	if startTime := t.sampling.startTime; t.now < startTime && startTime <= endTime && t.IsPlaying() {
		t.advanceAndYield(startTime)
	}
	for t.samplesAllFrames() {
		deadline, hasDeadline := t.Screen.NextDeadline()
		if !hasDeadline || deadline > endTime {
			break
		}
		t.advanceAndYield(deadline)
	}
	t.now = endTime
	if t.IsPlaying() {
		t.Screen.Advance(endTime)
	}
	return nil
}

func (t *Timeline) advanceAndYield(time oled.Millis) {
	t.now = time
	t.Screen.Advance(time)
	t.YieldFrame()
}

// YieldFrame yields the current frame as an unnamed snapshot, if the sampling includes it.
func (t *Timeline) YieldFrame() {
	if t.samplesAllFrames() {
		t.drawSnapshot()
		t.consumerStopped = !t.yield(&t.snapshot)
	}
}

// YieldNamedFrame yields the current frame with a user-defined name.
func (t *Timeline) YieldNamedFrame(pos diag.Pos, name string) error {
	return t.yieldNamedSnapshot(pos, name, false)
}

// YieldImpliedFrame yields the current frame with a generated name, such as LastFrameName.
func (t *Timeline) YieldImpliedFrame(pos diag.Pos, name string) error {
	return t.yieldNamedSnapshot(pos, name, true)
}

func (t *Timeline) yieldNamedSnapshot(pos diag.Pos, name string, isImplied bool) error {
	name = script.Normalize(name) // match the normalisation applied when a golden is parsed
	if err := t.names.Add(name, pos); err != nil {
		return err
	}
	if !t.IsPlaying() {
		return nil
	}
	t.drawSnapshot()
	t.snapshot.Name = name
	t.snapshot.Implied = isImplied
	if !t.sampling.includesUnnamed { // masks do not apply to animations
		if err := t.ApplyMask(&t.snapshot.Frame); err != nil {
			return err
		}
	}
	t.consumerStopped = !t.yield(&t.snapshot)
	return nil
}

func (t *Timeline) drawSnapshot() {
	if !t.sampling.skipsDrawing {
		t.Screen.Draw(&t.snapshot)
	}
	t.snapshot.Time = t.now
	t.snapshot.Name = ""
	t.snapshot.Implied = false
}

// HasFrames reports whether any frame has been named.
func (t *Timeline) HasFrames() bool { return len(t.names) > 0 }

// End yields the implied frame LastFrameName if the source has no named frames, and otherwise an unnamed snapshot
// that marks the end time.
func (t *Timeline) End() {
	if t.HasFrames() {
		t.YieldFrame()
		return
	}
	_ = t.YieldImpliedFrame(diag.Pos{}, LastFrameName) // the first name cannot be a duplicate
}

// RunMask executes a mask command with the given arguments.
func (t *Timeline) RunMask(args []script.Word) error {
	area, isOff, err := ParseMask(args)
	switch {
	case err != nil:
		return err
	case isOff:
		t.ClearMasks()
		return nil
	}
	return t.AddMask(area)
}

// AddMask masks area, which is in panel coordinates.
func (t *Timeline) AddMask(area image.Rectangle) error {
	t.mask.FillRect(area, oled.On)
	return t.checkMaskCoverage(oled.Size128x64)
}

// checkMaskCoverage returns an error if the masks leave no pixel of a panel of size.
func (t *Timeline) checkMaskCoverage(size oled.PanelSize) error {
	unmasked := oled.NewFrame(size)
	unmasked.FillRect(size.Bounds(), oled.On)
	unmasked.Paint(&t.mask, oled.Off)
	if unmasked.CountLit() == 0 {
		return errors.New("the masks cover the whole panel, so its frames have no pixels to compare")
	}
	return nil
}

// ParseMask parses the arguments of "mask X Y WIDTH HEIGHT" or "mask off".
func ParseMask(args []script.Word) (area image.Rectangle, isOff bool, err error) {
	if len(args) == 1 && strings.EqualFold(args[0].String(), "off") {
		return area, true, nil
	}
	if len(args) != 4 {
		return area, false, errors.New("usage: mask X Y WIDTH HEIGHT, or mask off")
	}
	topLeft, err := parsePixel(args[0], args[1])
	if err != nil {
		return area, false, err
	}
	width, err := script.ParseInt("the width", args[2].String(), 1, script.MaxCoordinate)
	if err != nil {
		return area, false, err
	}
	height, err := script.ParseInt("the height", args[3].String(), 1, script.MaxCoordinate)
	return oled.Box(topLeft.X, topLeft.Y, int(width), int(height)), false, err
}

// ClearMasks removes all masks.
func (t *Timeline) ClearMasks() { t.mask.Clear() }

// ApplyMask clears the masked pixels of frame. It returns an error if every pixel is masked.
func (t *Timeline) ApplyMask(frame *oled.Frame) error {
	frame.Paint(&t.mask, oled.Off)
	if frame.Size() == oled.Size128x64 { // RunMask has checked this size
		return nil
	}
	return t.checkMaskCoverage(frame.Size())
}
