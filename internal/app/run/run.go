// Package run displays the user's firmware, program or script on the panel in real time. The target runs on a
// background goroutine, and restarts when its files change.
package run

import (
	"context"
	"fmt"
	"slices"
	"time"

	"oledsnake/internal/app/prefetch"
	"oledsnake/internal/app/watch"
	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/target"
	"oledsnake/internal/target/process"
)

const (
	// debounceInterval is the delay between a file change and the restart, in which a compiler finishes writing.
	debounceInterval = 100 * time.Millisecond
	// shutdownTimeout is the maximum wait for the target's current step when a session ends.
	shutdownTimeout = 500 * time.Millisecond
	// minWakeInterval is the shortest mean interval at which each view change is drawn. It is less than a frame, so
	// that the jitter of a session's steps does not cause polling.
	minWakeInterval = prefetch.MinFrameInterval * 3 / 4
)

// Job describes the target to run.
type Job struct {
	target.Setup
	// Watched lists the files, other than the target's sources, whose modification restarts the target.
	Watched []string
	// OnInputFile receives the path of each file that the target opens.
	OnInputFile func(path string)
}

// Options configures a Runner.
type Options struct {
	// Load returns the job. It is called before each start, because the job's files may have changed.
	Load func() (Job, error)
	// Recording is the path of the recording, or "" if none is written.
	Recording string
	// Theme, if non-zero, is the theme of saved PNG and GIF files.
	Theme oled.Theme
}

// Runner is the tui.App that runs a target.
type Runner struct {
	options        Options
	watcher        *watch.Watcher
	changeNotifier prefetch.Notifier
	display        *sharedView

	cancel      context.CancelFunc
	done        chan any    // receives the panic value of superviseSessions, or nil
	lastSession *session    // owned by superviseSessions until it returns
	captures    capturer    // likewise
	partChanges partChanges // likewise

	controls     *controlSet // of the session that parts belongs to
	parts        partEditor
	isTypingLine bool
	typedLine    []rune // for the serial port

	now       oled.Millis
	isPolling bool // the view changes faster than minWakeInterval, so it is polled once a frame
}

// Start starts the job. It returns the error of the first start; errors of builds and restarts are displayed instead.
func Start(o Options) (*Runner, error) {
	r := &Runner{
		options:        o,
		changeNotifier: prefetch.NewNotifier(),
		display:        newSharedView(),
		captures:       capturer{theme: o.Theme},
		done:           make(chan any, 1),
	}
	var err error
	r.watcher, err = watch.New(r.changeNotifier, debounceInterval)
	if err != nil {
		return nil, fmt.Errorf("cannot watch for changes: %w", err)
	}
	var ctx context.Context
	ctx, r.cancel = context.WithCancel(context.Background())
	r.display.updateState(func(v *viewState) { *v = viewState{log: process.NewLog(func() {}), controls: &controlSet{}} })
	if job, err := o.Load(); err != nil || !job.RequiresBuild() { // a build runs in the background
		if err := r.startNextSession(ctx); err != nil {
			r.cancel()
			r.watcher.Close()
			return nil, err
		}
	}
	r.loadState()
	go r.superviseSessions(ctx)
	return r, nil
}

func (r *Runner) startNextSession(ctx context.Context) error {
	job, err := r.options.Load()
	if err != nil {
		return err
	}
	r.watcher.Watch(slices.Concat(job.ListSources(), job.Watched)...)
	if job.RequiresBuild() {
		r.display.updateState(func(v *viewState) { v.status = "building" })
		err := job.Build(ctx)
		r.watcher.Watch(slices.Concat(job.ListSources(), job.Watched)...) // the build has found the libraries
		if err != nil {
			return err
		}
	}
	s, err := startSession(job, r.options.Recording, r.partChanges, &r.captures, r.display)
	if err == nil {
		r.lastSession = s
	}
	return err
}

// superviseSessions starts a new session after each file change, until ctx is cancelled.
func (r *Runner) superviseSessions(ctx context.Context) {
	defer func() { // a panic here would leave the terminal in raw mode, so Close re-panics
		r.done <- recover()
		r.display.markFinished()
	}()
	for {
		if r.lastSession != nil {
			r.runUntilSaved(ctx)
		}
		if ctx.Err() != nil {
			return
		}
		for err := r.startNextSession(ctx); err != nil; err = r.startNextSession(ctx) {
			if ctx.Err() != nil {
				return
			}
			r.display.updateState(func(v *viewState) {
				v.notices = nil
				v.status = "waiting for the next save"
				v.diagnostics = []diag.Diagnostic{diag.Pos{File: "oledsnake"}.Wrap(err)}
			})
			select {
			case <-r.changeNotifier:
			case <-ctx.Done():
				return
			}
		}
	}
}

func (r *Runner) runUntilSaved(ctx context.Context) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		select {
		case <-r.changeNotifier:
			stop()
		case <-ctx.Done():
		}
	}()
	r.partChanges = r.lastSession.run(ctx)
}

// Result is the output of a run.
type Result struct {
	// Lines are the target's log, the diagnostics, and the saved PNG and GIF files.
	Lines []string
	// Recording is the last session, in scenario format, or nil if none started.
	Recording []byte
}

// Close terminates the target and its child processes.
func (r *Runner) Close() Result {
	r.cancel()
	r.watcher.Close()
	if panicValue := <-r.done; panicValue != nil {
		panic(panicValue)
	}
	v := r.display.loadState()
	lines := slices.Concat(v.log.Lines(), v.formatMessages())
	for _, path := range r.captures.savedPaths {
		lines = append(lines, "saved "+path)
	}
	if r.lastSession == nil {
		return Result{Lines: lines}
	}
	return Result{Lines: lines, Recording: r.lastSession.recording.Bytes()}
}

// Advance selects between waking on each view change and polling. The session has its own clock.
func (r *Runner) Advance(now oled.Millis) {
	r.isPolling = now-r.now < oled.Millis(r.display.consumeChangeCount())*minWakeInterval
	r.now = now
}

// loadState returns the shared state, after updating r.controls and r.parts from it.
func (r *Runner) loadState() viewState {
	v := r.display.loadState()
	if v.controls != r.controls {
		r.controls = v.controls
		r.parts = newPartEditor(v.controls.parts)
	}
	return v
}

// NextDeadline returns the time of the next poll, while the view is polled.
func (r *Runner) NextDeadline() (oled.Millis, bool) {
	return r.now + prefetch.MinFrameInterval, r.isPolling
}

// WakeChannel returns the view's notifier, or nil while changes are polled, which limits the frame rate.
func (r *Runner) WakeChannel() <-chan struct{} {
	if r.isPolling {
		return nil
	}
	return r.display.notifier
}

// HandleHidden does nothing: the target keeps running while the panel is hidden.
func (r *Runner) HandleHidden() {}
