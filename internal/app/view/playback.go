package view

import (
	"oledsnake/internal/app/prefetch"
	"oledsnake/internal/oled"
)

// ticks is source time in units of 1/16 ms, so that slow playback has no rounding error.
type ticks int64

// playbackSpeed is the number of ticks per millisecond of wall time.
type playbackSpeed int64

const (
	minSpeed    playbackSpeed = 1
	normalSpeed playbackSpeed = 16
	maxSpeed                  = 4096 * normalSpeed
)

func millisToTicks(time oled.Millis) ticks { return normalSpeed.toTicks(time) }

func (speed playbackSpeed) toTicks(time oled.Millis) ticks { return ticks(speed) * ticks(time) }

// toWallTime returns the wall time needed to play t ticks, rounded up.
func (speed playbackSpeed) toWallTime(t ticks) oled.Millis {
	return oled.Millis((t + ticks(speed) - 1) / ticks(speed))
}

// timeRange is the range of the timestamps of one state's frames.
type timeRange struct {
	start, end     oled.Millis
	timestampCount int // the number of distinct timestamps
}

func (r timeRange) extendTo(time oled.Millis) timeRange {
	switch {
	case r.timestampCount == 0:
		return timeRange{start: time, end: time, timestampCount: 1}
	case time > r.end:
		return timeRange{start: r.start, end: time, timestampCount: r.timestampCount + 1}
	default:
		return r
	}
}

func (r timeRange) isStatic() bool { return r.end == r.start }

func (r timeRange) meanInterval() oled.Millis {
	return (r.end - r.start) / oled.Millis(r.timestampCount-1)
}

// playbackAction is the next action of playback.
type playbackAction uint8

const (
	noAction playbackAction = iota
	nextFrameAction
	loopAction // return to the state's first frame
)

// nextAction returns the next playback action and its source time. Playback never leaves the current state.
func (c *frameCache) nextAction() (playbackAction, oled.Millis) {
	if c.isSeeking() || c.index == len(c.frames) {
		return noAction, 0
	}
	snapshot, next := c.currentFrame(), c.peekNextFrame()
	timeRange := c.stateRanges[snapshot.State]
	switch {
	case !c.isTimeline && timeRange.isStatic():
		return noAction, 0
	case next != nil && next.State == snapshot.State:
		return nextFrameAction, next.Time
	case c.isTimeline, next == nil && !c.reader.IsExhausted():
		return noAction, 0
	case timeRange.end == snapshot.Time && c.isNewFrame(): // no wait follows the last frame
		return loopAction, timeRange.end + timeRange.meanInterval()
	default:
		return loopAction, timeRange.end
	}
}

// isNewFrame reports whether the current frame starts at its timestamp, rather than naming an earlier identical frame.
func (c *frameCache) isNewFrame() bool {
	if c.index == 0 {
		return true
	}
	current, previous := c.frames[c.index], c.frames[c.index-1]
	return !current.HasSameAppearance(previous.Snapshot) || current.Time == previous.Time
}

// advancePlayback advances the playhead by elapsed.
func (c *frameCache) advancePlayback(elapsed ticks) {
	c.playhead += elapsed
	for range batchSize {
		next, actionTime := c.nextAction()
		switch {
		case next == noAction || millisToTicks(actionTime) > c.playhead:
			return
		case next == loopAction:
			c.rewindState()
		default:
			c.incrementIndex()
			c.fillWindow()
		}
	}
	c.moveToIndex(c.index) // playback is behind, so drop the remaining time
}

// rewindState returns to the current state's first frame, which may have been evicted.
func (c *frameCache) rewindState() {
	start := c.findStateStart()
	if start == 0 && c.isStartEvicted() && c.canRestart() {
		c.seekLocation(location{state: c.currentFrame().State})
		return
	}
	c.moveToIndex(start)
}

// isAdvancing reports whether playback is running and has another action.
func (v *Viewer) isAdvancing() bool {
	next, _ := v.displayed.nextAction()
	return v.isPlaying && next != noAction
}

// Advance advances playback to now, and reloads the source if a watched file has changed.
func (v *Viewer) Advance(now oled.Millis) {
	elapsed := now - v.now
	v.now = now
	if v.displayed.currentFrame() == nil || v.displayed.isSeeking() {
		elapsed = 0 // time spent loading or seeking does not advance playback
	}
	v.displayed.pollReader()
	if v.isAdvancing() {
		v.displayed.advancePlayback(v.playbackSpeed.toTicks(elapsed))
	}
	if v.mode != pipeMode && v.watcher.ConsumeChange() {
		v.reload(fileChanged)
	}
	v.updateLoad()
}

// NextDeadline returns the time of the next frame, or the time at which a running load becomes slow.
func (v *Viewer) NextDeadline() (oled.Millis, bool) {
	if v.isAdvancing() {
		_, actionTime := v.displayed.nextAction()
		return v.now + max(v.playbackSpeed.toWallTime(millisToTicks(actionTime)-v.displayed.playhead), prefetch.MinFrameInterval), true
	}
	return v.load.startTime + slowLoadThreshold, v.load.isRunning && !v.isLoadSlow()
}

// HandleHidden pauses playback if it is advancing.
func (v *Viewer) HandleHidden() {
	if v.isAdvancing() {
		v.isPlaying = false
	}
}
