package view

import (
	"maps"
	"slices"
	"sync/atomic"

	"oledsnake/internal/diag"
	"oledsnake/internal/layout"
	"oledsnake/internal/oled"
	"oledsnake/internal/source"
)

// slowLoadThreshold is the load duration after which the status line shows "loading".
const slowLoadThreshold oled.Millis = 200

// loadReason is the event that triggered a load.
type loadReason uint8

const (
	initialLoad loadReason = iota
	fileChanged
	playbackRestarted
	inputChanged
)

// loadState tracks the loading of a new frameCache, until it is known to be valid or invalid.
type loadState struct {
	loadReason loadReason
	startTime  oled.Millis
	isRunning  bool
	values     map[string]string              // of a layout's inputs
	outline    atomic.Pointer[layout.Outline] // set by the goroutine that reads a layout
}

// loadInitial starts the first load. Its frames are displayed as they arrive, because there is no previous version.
func (v *Viewer) loadInitial() {
	if v.mode != pipeMode {
		v.watcher.Watch(v.source.Path)
	}
	v.startLoad(initialLoad, sourceVersion{Source: v.source, mode: v.mode})
	v.displayed = v.latest
}

// reload cancels any load in progress, reads the source again, and seeks to the current location.
func (v *Viewer) reload(reason loadReason) {
	v.latest.cancel()
	if reason != inputChanged {
		v.watcher.Watch(v.source.Path) // reading the source adds its dependencies again
	}
	v.startLoad(reason, sourceVersion{Source: v.source, mode: v.mode, isReload: true, previousDone: v.latest.reader.Done()})
	v.syncLatestLocation()
}

// syncLatestLocation seeks the loading cache to the location of the displayed cache.
func (v *Viewer) syncLatestLocation() {
	v.latest.bookmark = v.displayed.bookmark
	if v.load.loadReason == inputChanged {
		v.latest.seekLocation(toLocation(v.currentSnapshot()))
	} else {
		v.latest.seekLocation(v.displayed.bookmark)
	}
}

// restartPlayback reloads the source, and plays the current state from its start.
func (v *Viewer) restartPlayback() {
	v.isPlaying = true
	v.displayed.bookmark.frame = ""
	isKnownValid := v.latest == v.displayed
	v.reload(playbackRestarted)
	if isKnownValid { // display it immediately, so that the next key acts on the new cache
		v.latest.fallbackFrame = v.displayed.currentFrame()
		v.displayed = v.latest
	}
}

func (v *Viewer) startLoad(reason loadReason, version sourceVersion) {
	l := &loadState{loadReason: reason, startTime: v.now, isRunning: true, values: v.inputs.mergeValues()}
	version.Layout.Set = l.values
	version.Layout.OnOutline = func(outline layout.Outline) { l.outline.Store(&outline) }
	v.load = l
	v.latest = newFrameCache(version, v.notifier)
}

// applyInputs reloads the layout if its input values have changed. It does not cancel a running load: otherwise a key
// that repeats faster than the layout loads would never produce a frame.
func (v *Viewer) applyInputs() {
	if v.load.isRunning || maps.Equal(v.load.values, v.inputs.mergeValues()) {
		return
	}
	v.reload(inputChanged)
}

// updateLoad displays the latest cache once it is known to be valid.
func (v *Viewer) updateLoad() {
	if v.load.isRunning {
		if v.latest.bookmark != v.displayed.bookmark { // the user has stepped during the load
			v.syncLatestLocation()
		}
		v.latest.pollReader()
		if v.isLoaded() {
			v.finishLoad()
			v.applyInputs()
		}
	}
	if !v.load.isRunning || v.latest == v.displayed {
		v.diagnostics = v.latest.collectDiagnostics()
	}
}

// isLoaded reports whether enough of the latest cache has been read to decide whether it is valid.
func (v *Viewer) isLoaded() bool {
	cache := v.latest
	if v.mode == fileMode && !cache.isFullyRead() { // a program may run for minutes, so only files are read to the end
		return false
	}
	if hasError(cache.collectDiagnostics()) {
		return true
	}
	return !cache.isSeeking() && (cache.currentFrame() != nil || cache.reader.IsExhausted())
}

func (v *Viewer) finishLoad() {
	v.load.isRunning = false
	if outline := v.load.outline.Load(); outline != nil {
		v.inputs.setOutline(*outline)
	}
	switch {
	case v.latest.isValid():
		if v.load.loadReason == inputChanged {
			v.latest.playhead = v.displayed.playhead // changing an input must not delay an animation
		}
		v.displayed = v.latest
		v.diagnostics = v.latest.collectDiagnostics() // set here, because applyInputs may start another load immediately
	case v.load.loadReason == initialLoad && v.mode != pipeMode:
		v.hasFatalError = slices.ContainsFunc(v.latest.collectDiagnostics(), v.isFatal)
	}
}

// isFatal reports whether a diagnostic of the first load ends the viewer. A layout or scenario with an error on a line
// still opens, so that it can be fixed while it is watched.
func (v *Viewer) isFatal(diagnostic diag.Diagnostic) bool {
	kind := v.source.Kind()
	isFixable := (kind == source.Layout || kind == source.Scenario) && diagnostic.Line > 0
	return diagnostic.Severity == diag.SeverityError && !isFixable
}

func (v *Viewer) isLoadSlow() bool {
	return v.load.isRunning && v.now >= v.load.startTime+slowLoadThreshold
}
