package view

import (
	"context"

	"oledsnake/internal/app/prefetch"
	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
)

const (
	// historyLength and lookAheadLength are the numbers of frames cached before and after the current frame.
	historyLength   = 10_000
	lookAheadLength = 256
	// batchSize is the maximum number of frames processed between two checks for input.
	batchSize = 2000
	// maxDuplicateCount is the maximum number of consecutive identical snapshots that are skipped. Without it, a
	// hardware scroll of a blank display would be read indefinitely.
	maxDuplicateCount = 1000
)

// cachedFrame is a snapshot in a frameCache.
type cachedFrame struct {
	*oled.Snapshot
	// namedFrameIndex is the number of named frames that precede this frame in the source.
	namedFrameIndex int
}

// frameCache is a sliding window over the frames of one sourceVersion, with a current index.
type frameCache struct {
	version    sourceVersion
	isTimeline bool
	notifier   prefetch.Notifier
	ctx        context.Context // cancelled when the cache is discarded
	cancel     context.CancelFunc

	reader          *prefetch.Reader
	stopReader      context.CancelFunc
	startTime       oled.Millis // snapshots before this time are discarded
	namedFrameCount int
	duplicateCount  int
	prescan         *prescan // nil unless the source exceeds the reader's buffer

	frames       []cachedFrame
	index        int // of the current frame; len(frames) if that frame has not been read yet
	evictedCount int // the number of frames removed from the window
	// evictedAtRestart is the value of evictedCount when the current reader started.
	evictedAtRestart int
	stateRanges      map[string]timeRange

	playhead      ticks
	seek          *seekState
	fallbackFrame *oled.Snapshot // displayed while the current frame is unavailable
	bookmark      location       // the location to restore after a reload
}

func newFrameCache(version sourceVersion, notifier prefetch.Notifier) *frameCache {
	c := &frameCache{version: version, isTimeline: version.isTimeline(), notifier: notifier, stateRanges: map[string]timeRange{}}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	c.startReader(0)
	return c
}

func (c *frameCache) startReader(startTime oled.Millis) {
	ctx, cancel := context.WithCancel(c.ctx)
	c.reader = prefetch.Read(ctx, c.version.withAllFrames(startTime).readSnapshots, c.notifier)
	c.stopReader = cancel
	c.startTime = startTime
	c.evictedAtRestart = c.evictedCount
	c.namedFrameCount = 0
}

// canRestart reports whether the source can be read again with identical results.
func (c *frameCache) canRestart() bool { return c.version.mode == fileMode && c.ctx.Err() == nil }

// isStartEvicted reports whether the window no longer contains the source's first frame.
func (c *frameCache) isStartEvicted() bool {
	return c.startTime > 0 || c.evictedCount > c.evictedAtRestart
}

// restartReader empties the window, and reads the source again from startTime.
func (c *frameCache) restartReader(startTime oled.Millis) {
	c.fallbackFrame = c.currentFrame()
	c.evictedCount += len(c.frames)
	c.frames = nil
	c.index = 0
	c.stopReader()
	c.startReader(startTime)
}

// pollReader caches the buffered snapshots, and continues any seek.
func (c *frameCache) pollReader() {
	if c.prescan == nil && c.canRestart() && c.reader.ExceedsBuffer() && !c.version.isDecodedUpFront() {
		c.prescan = startPrescan(c.ctx, c.version, c.notifier)
	}
	c.fillWindow()
	c.continueSeek()
}

// isFullyRead reports whether all of the source's diagnostics are known.
func (c *frameCache) isFullyRead() bool {
	if c.prescan != nil {
		return c.prescan.Finished()
	}
	return c.reader.Finished() || c.version.isDecodedUpFront() && c.reader.ExceedsBuffer()
}

func (c *frameCache) isPrescanComplete() bool {
	return c.prescan != nil && c.prescan.Finished() && c.canRestart()
}

func (c *frameCache) isValid() bool {
	return c.currentFrame() != nil && !hasError(c.collectDiagnostics())
}

func (c *frameCache) collectDiagnostics() []diag.Diagnostic {
	if c.isPrescanComplete() {
		return c.prescan.Diagnostics()
	}
	return c.reader.Diagnostics()
}

// currentFrame returns the snapshot to display, or nil if none has been read.
func (c *frameCache) currentFrame() *oled.Snapshot {
	if c.isSeeking() || c.index == len(c.frames) {
		return c.fallbackFrame
	}
	return c.frames[c.index].Snapshot
}

// peekNextFrame returns the frame after the current one, or nil if it has not been read.
func (c *frameCache) peekNextFrame() *oled.Snapshot {
	if c.index+1 >= len(c.frames) {
		return nil
	}
	return c.frames[c.index+1].Snapshot
}

// fillWindow caches buffered snapshots, up to lookAheadLength frames after the current one.
func (c *frameCache) fillWindow() {
	for range batchSize {
		if len(c.frames) > c.index+lookAheadLength {
			return
		}
		snapshot := c.reader.Next()
		if snapshot == nil {
			return
		}
		c.addSnapshot(snapshot)
	}
	c.notifier.Notify() // schedule the next batch
}

func (c *frameCache) addSnapshot(snapshot *oled.Snapshot) {
	added := cachedFrame{snapshot, c.namedFrameCount}
	if snapshot.Name != "" {
		c.namedFrameCount++
	}
	if snapshot.Time < c.startTime {
		return
	}
	c.stateRanges[snapshot.State] = c.stateRanges[snapshot.State].extendTo(snapshot.Time)

	if c.duplicatesLastFrame(snapshot) {
		last := &c.frames[len(c.frames)-1]
		if snapshot.Name == "" && c.duplicateCount < maxDuplicateCount {
			c.duplicateCount++
			return
		}
		if last.Name == "" && last.Time == snapshot.Time { // a named frame replaces the identical unnamed frame before it
			*last = added
			return
		}
	}
	c.duplicateCount = 0
	c.frames = append(c.frames, added)
}

func (c *frameCache) duplicatesLastFrame(snapshot *oled.Snapshot) bool {
	if len(c.frames) == 0 {
		return false
	}
	last := c.frames[len(c.frames)-1]
	return snapshot.HasSameAppearance(last.Snapshot) && snapshot.State == last.State
}

// incrementIndex moves to the next frame, and evicts the oldest frame beyond historyLength.
func (c *frameCache) incrementIndex() {
	c.index++
	if c.index > historyLength {
		c.frames[0] = cachedFrame{}
		c.frames = c.frames[1:]
		c.index--
		c.evictedCount++
	}
}

// moveToIndex makes frames[index] current, and sets the playhead to its time.
func (c *frameCache) moveToIndex(index int) {
	c.index = index
	if index < len(c.frames) {
		c.playhead = millisToTicks(c.frames[index].Time)
	}
}

// findStateStart returns the index of the current state's first cached frame.
func (c *frameCache) findStateStart() int {
	index := c.index
	for index > 0 && c.frames[index-1].State == c.frames[c.index].State {
		index--
	}
	return index
}
