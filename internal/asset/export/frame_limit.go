package export

import (
	"errors"
	"iter"

	"oledsnake/internal/oled"
)

// MaxGIFFrames is the maximum frame count of a GIF. A complete game of the largest edition has under 1,400,000.
const MaxGIFFrames = 2_000_000

// ErrTooManyFrames is returned for an animation that exceeds MaxGIFFrames.
var ErrTooManyFrames = errors.New("the GIF would exceed the limit of 2,000,000 frames; " +
	"shorten the waits, or write one frame with --frame NAME")

// frameLimiter enforces MaxGIFFrames. It counts each 20 ms interval that has a snapshot, even an
// unchanged one, because a blank display that scrolls indefinitely writes no frames and must also be rejected.
type frameLimiter struct {
	frameCount int64
	// Values from the previous snapshot.
	time, scrollsUntil oled.Millis
}

// countSnapshot counts snapshot and reports whether the total is within the limit.
// The total includes the predicted frames of a hardware scroll, so that a long scroll fails immediately.
func (l *frameLimiter) countSnapshot(snapshot *oled.Snapshot) bool {
	const minInterval = minDelay * millisPerTick
	if l.frameCount == 0 || snapshot.Time/minInterval != l.time/minInterval {
		l.frameCount++
	}
	var predictedCount int64
	if snapshot.ScrollsUntil != 0 && snapshot.ScrollsUntil == l.scrollsUntil && snapshot.Time > l.time {
		maxInterval := max(snapshot.Time-l.time+1, minInterval) // times are rounded, so steps differ by a millisecond
		predictedCount = int64((snapshot.ScrollsUntil - snapshot.Time) / maxInterval)
	}
	l.time = snapshot.Time
	l.scrollsUntil = snapshot.ScrollsUntil
	return l.frameCount+predictedCount <= MaxGIFFrames
}

// ValidateFrameCount returns ErrTooManyFrames if a GIF of snapshots would exceed MaxGIFFrames. It reads no pixels.
func ValidateFrameCount(snapshots iter.Seq[*oled.Snapshot]) error {
	var limiter frameLimiter
	for snapshot := range snapshots {
		if !limiter.countSnapshot(snapshot) {
			return ErrTooManyFrames
		}
	}
	return nil
}
