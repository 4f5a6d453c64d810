package view

import (
	"slices"
	"strings"

	"oledsnake/internal/oled"
)

// seekMargin is how far before its target a restarted reader begins, so that stepping back is possible.
const seekMargin oled.Millis = 2 * 60 * 1000

// location identifies a frame in a source.
type location struct {
	state string
	frame string // without the state suffix; empty for an unnamed frame
	time  oled.Millis
}

func toLocation(snapshot *oled.Snapshot) location {
	frame := snapshot.Name
	if snapshot.State != "" {
		frame = strings.TrimSuffix(frame, "."+snapshot.State)
	}
	return location{snapshot.State, frame, snapshot.Time}
}

func (l location) isNamed() bool { return l.frame != "" }

// seekState is an incremental forward search through a frameCache. Input is handled between its batches.
type seekState struct {
	predicate         func(location) bool
	onDone            func(found bool)
	startIndex        int  // the absolute index to restore if no frame matches
	isPrescanSearched bool // the prescan's index has been searched
}

func (c *frameCache) isSeeking() bool { return c.seek != nil }

// absoluteIndex returns the index of the current frame including evicted frames, so eviction does not change it.
func (c *frameCache) absoluteIndex() int { return c.evictedCount + c.index }

// startSeek searches for the first frame that satisfies predicate, from skipCount frames after the current one. It
// calls onDone when the search ends.
func (c *frameCache) startSeek(skipCount int, predicate func(location) bool, onDone func(found bool)) {
	c.fallbackFrame = c.currentFrame()
	c.seek = &seekState{predicate: predicate, onDone: onDone, startIndex: c.absoluteIndex()}
	c.index = min(c.index+skipCount, len(c.frames))
	c.continueSeek()
}

func (c *frameCache) continueSeek() {
	for range batchSize {
		if !c.isSeeking() || !c.stepSeek() {
			return
		}
	}
	c.notifier.Notify() // schedule the next batch
}

// stepSeek performs one step of the seek. It returns false if it must wait for the reader or the prescan.
func (c *frameCache) stepSeek() bool {
	if c.peekNextFrame() == nil {
		c.fillWindow()
	}
	isRead := c.index < len(c.frames)
	switch {
	case isRead && c.seek.predicate(toLocation(c.frames[c.index].Snapshot)):
		c.endSeek(true)
	case c.peekNextFrame() == nil && c.reader.IsExhausted():
		c.endSeek(false)
	case c.peekNextFrame() == nil: // the next snapshot may still name the current frame
		return false
	case c.isTimeline && c.isPrescanComplete() && !c.seek.isPrescanSearched:
		c.seekWithPrescan()
	case c.isTimeline && c.prescan != nil && !c.isFullyRead() && c.absoluteIndex()-c.seek.startIndex > historyLength/2:
		return false // wait for the prescan, which locates the target without rendering every frame
	default:
		c.incrementIndex()
	}
	return true
}

// seekWithPrescan finds the target in the prescan's index, and restarts the reader near it if it is distant.
func (c *frameCache) seekWithPrescan() {
	c.seek.isPrescanSearched = true
	passedCount := min(c.frames[c.index].namedFrameIndex, len(c.prescan.namedFrames))
	remainingFrames := c.prescan.namedFrames[passedCount:]
	index := slices.IndexFunc(remainingFrames, c.seek.predicate)
	if index < 0 {
		c.endSeek(false)
		return
	}
	lastRead := c.frames[len(c.frames)-1]
	if remainingFrames[index].time-lastRead.Time > 2*seekMargin {
		c.restartReader(remainingFrames[index].time - seekMargin)
	}
}

func (c *frameCache) endSeek(found bool) {
	finishedSeek := c.seek
	if !found && finishedSeek.startIndex >= c.evictedCount {
		c.index = finishedSeek.startIndex - c.evictedCount
	}
	c.cancelSeek()
	finishedSeek.onDone(found)
}

// cancelSeek ends any seek at the frame that it has reached.
func (c *frameCache) cancelSeek() {
	if c.isSeeking() {
		c.seek = nil
		c.moveToIndex(max(0, min(c.index, len(c.frames)-1)))
		c.fillWindow()
	}
}

// saveBookmark sets the bookmark to the current frame.
func (c *frameCache) saveBookmark() {
	if snapshot := c.currentFrame(); snapshot != nil {
		c.bookmark = toLocation(snapshot)
		c.bookmark.time = 0 // an edit may change the times of unnamed frames
	}
}

// stepFrame moves one frame forward (direction 1) or back (direction -1), if that frame is cached.
func (c *frameCache) stepFrame(direction int) {
	switch {
	case direction > 0 && c.peekNextFrame() != nil:
		c.incrementIndex()
		c.fillWindow()
	case direction < 0 && c.index > 0:
		c.index--
	}
	c.moveToIndex(c.index)
	c.saveBookmark()
}

func (c *frameCache) seekNextNamedFrame() {
	c.startSeek(1, location.isNamed, func(bool) { c.saveBookmark() })
}

func (c *frameCache) seekPreviousNamedFrame() {
	for index := c.index - 1; index >= 0; index-- {
		if c.frames[index].Name != "" {
			c.moveToIndex(index)
			c.saveBookmark()
			return
		}
	}
	if !c.isTimeline || !c.isPrescanComplete() || c.index == len(c.frames) {
		return
	}
	passedCount := min(c.frames[c.index].namedFrameIndex, len(c.prescan.namedFrames))
	if passedCount > 0 { // the previous named frame has been evicted
		target := c.prescan.namedFrames[passedCount-1]
		c.restartReader(max(0, target.time-seekMargin))
		c.startSeek(0, func(l location) bool { return l.frame == target.frame }, func(bool) { c.saveBookmark() })
	}
}

// seekNextState seeks the frame of the same name in the next state, wrapping from the last state to the first.
func (c *frameCache) seekNextState() {
	current := toLocation(c.currentFrame())
	c.startSeek(1, func(l location) bool { return l.state != current.state }, func(found bool) {
		if !found {
			c.rewind()
		}
		c.seekInState(location{frame: current.frame}, c.saveBookmark)
	})
}

// seekLocation seeks target, or the nearest location that still exists.
func (c *frameCache) seekLocation(target location) {
	c.cancelSeek()
	c.rewind()
	inState := func(l location) bool { return target.state == "" || l.state == target.state }
	c.startSeek(0, inState, func(found bool) {
		if !found {
			c.rewind()
		}
		c.seekInState(target, func() {})
	})
}

// seekInState searches the current state for target's frame name, or for its time if it is unnamed.
func (c *frameCache) seekInState(target location, onDone func()) {
	isTarget := func(l location) bool {
		if target.isNamed() {
			return l.frame == target.frame
		}
		return l.time >= target.time
	}
	matchesAny := func(location) bool { return true } // after a rewind, wait for the first frame to be read
	c.startSeek(0, matchesAny, func(found bool) {
		if !found {
			return
		}
		state := c.currentFrame().State
		c.startSeek(0, func(l location) bool { return l.state != state || isTarget(l) }, func(bool) {
			if c.currentFrame().State != state && c.index > 0 {
				c.index--
				c.moveToIndex(c.findStateStart())
			}
			onDone()
		})
	})
}

// rewind moves to the source's first frame.
func (c *frameCache) rewind() {
	if c.isStartEvicted() && c.canRestart() {
		c.restartReader(0)
	}
	c.moveToIndex(0)
}
