// Package view plays a source on the panel, steps through it, and reloads it on save.
//
// A Viewer runs on the main loop and never blocks. Each version of the source has a frameCache, which a
// prefetch.Reader fills from another goroutine. After a save, the previous cache stays displayed until
// the new one is known to be valid.
package view

import (
	"image"
	"slices"
	"time"

	"oledsnake/internal/app/prefetch"
	"oledsnake/internal/app/watch"
	"oledsnake/internal/asset"
	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/source"
)

const (
	// debounceInterval is the delay between a file change and the reload, in which an editor finishes writing.
	debounceInterval = 8 * time.Millisecond
	// openTimeout is the maximum time that Open waits for the first load.
	openTimeout = 200 * time.Millisecond
	// closeTimeout is the maximum time that Close waits for a scenario's program to exit.
	closeTimeout = 5 * time.Second
)

// readMode specifies how often a source can be read.
type readMode uint8

const (
	// fileMode is for a source that can be read repeatedly and concurrently.
	fileMode readMode = iota
	// programMode is for a scenario. Reading it runs its program, so it is read only once per save.
	programMode
	// pipeMode is for a source that can be read only once, and is not watched.
	pipeMode
)

// Viewer is the tui.App that displays a source.
type Viewer struct {
	source   source.Source
	mode     readMode
	notifier prefetch.Notifier
	watcher  *watch.Watcher // unused in pipeMode

	displayed     *frameCache
	latest        *frameCache       // equals displayed, unless it is loading or has an error
	load          *loadState        // of latest
	diagnostics   []diag.Diagnostic // of the last completed load
	hasFatalError bool              // the first load had a fatal error, which ends the viewer

	now           oled.Millis
	isPlaying     bool
	playbackSpeed playbackSpeed
	cursor        *image.Point
	inputs        inputEditor
}

// Open starts reading s. If the first load has a fatal error within openTimeout, it returns nil and the diagnostics.
func Open(s source.Source) (*Viewer, []diag.Diagnostic) {
	v := &Viewer{
		source:        s,
		mode:          detectReadMode(s),
		notifier:      prefetch.NewNotifier(),
		isPlaying:     !startsPaused(s),
		playbackSpeed: normalSpeed,
		inputs:        inputEditor{flags: s.Layout, overrides: map[string]inputOverride{}},
	}
	if v.mode == pipeMode {
		v.source.Trace.Live = true
		v.loadInitial()
		return v, nil
	}

	var err error
	v.watcher, err = watch.New(v.notifier, debounceInterval)
	if err != nil {
		return nil, []diag.Diagnostic{diag.Pos{File: s.Path}.Errorf("cannot watch the file for changes: %v", err)}
	}
	v.source.OnInputFile = v.watcher.Add
	v.loadInitial()
	v.waitForLoad()
	if v.hasFatalError {
		v.Close()
		return nil, v.Diagnostics()
	}
	return v, nil
}

func detectReadMode(s source.Source) readMode {
	switch {
	case s.IsPipe():
		return pipeMode
	case s.Kind().StartsProgram():
		return programMode
	default:
		return fileMode
	}
}

// startsPaused reports whether s is a font or a golden, whose frames are stepped manually.
func startsPaused(s source.Source) bool {
	if s.Kind() == source.Asset {
		return asset.FindKind(s.Path) == asset.Font
	}
	return s.Kind() == source.Font || s.Kind() == source.Golden
}

// waitForLoad waits up to openTimeout for the first load, so that an invalid file is rejected before the terminal is
// initialized.
func (v *Viewer) waitForLoad() {
	defer v.notifier.Notify() // replace the notifications consumed here
	timeout := time.After(openTimeout)
	for v.load.isRunning {
		select {
		case <-v.notifier:
			v.updateLoad()
		case <-timeout:
			return
		}
	}
}

// Close stops reading and watching, and waits for a scenario's program to exit.
func (v *Viewer) Close() {
	v.latest.cancel()
	if v.mode == programMode {
		select {
		case <-v.latest.reader.Done():
		case <-time.After(closeTimeout):
		}
	}
	if v.mode != pipeMode {
		v.watcher.Close()
	}
}

// WakeChannel returns the channel that the file watcher and the readers notify.
func (v *Viewer) WakeChannel() <-chan struct{} { return v.notifier }

// Diagnostics returns the source's diagnostics, in descending order of severity.
func (v *Viewer) Diagnostics() []diag.Diagnostic {
	bySeverity := func(a, b diag.Diagnostic) int { return int(b.Severity) - int(a.Severity) }
	return slices.SortedStableFunc(slices.Values(v.diagnostics), bySeverity)
}

func hasError(diagnostics []diag.Diagnostic) bool {
	return slices.ContainsFunc(diagnostics, func(d diag.Diagnostic) bool { return d.Severity == diag.SeverityError })
}
