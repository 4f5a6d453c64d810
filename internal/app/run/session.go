package run

import (
	"bytes"
	"context"
	"io"
	"path/filepath"
	"slices"
	"time"

	"oledsnake/internal/app/prefetch"
	"oledsnake/internal/device"
	"oledsnake/internal/diag"
	"oledsnake/internal/hw/board"
	"oledsnake/internal/hw/ssd1306"
	"oledsnake/internal/oled"
	"oledsnake/internal/target"
	"oledsnake/internal/target/process"
	"oledsnake/internal/timeline"
	"oledsnake/internal/tui"
)

// maxRequestCount is the number of requests that can wait for a busy target.
const maxRequestCount = 1024

// session is one execution of the target. A request passes through the queue and the recorder to the target.
type session struct {
	job            Job
	code           target.Target
	cancel         context.CancelFunc // unblocks the target's methods
	outputNotifier prefetch.Notifier
	display        *sharedView

	requests        chan request
	queue           requestQueue
	recorder        *timeline.Recorder
	recording       bytes.Buffer
	isRecording     bool
	namedFrameCount int
	captures        *capturer
	controls        *controlSet
	metrics         metricsSampler
	notice          string      // the result of the last command
	noticeDeadline  oled.Millis // wall time since startTime

	configuredParts []board.PartState // as the job sets them

	selfTimed target.SelfTimed
	follower  *process.Follower // non-nil until a self-timed program first syncs
	startTime time.Time
	clock     tui.Clock
	timer     *tui.DeadlineTimer // schedules the next step
	now       oled.Millis        // virtual time
	isPaused  bool

	eeprom            *persistedEEPROM // nil if the EEPROM is not persisted
	eepromChangeCount int
	nextSaveTime      oled.Millis // wall time since startTime

	log              diag.Log
	reportedWarnings diag.Once[string]
	lastChangeTime   oled.Millis // wall time since startTime
}

func startSession(job Job, recording string, changes partChanges, captures *capturer, display *sharedView) (*session, error) {
	s := &session{
		job: job, outputNotifier: prefetch.NewNotifier(), display: display, captures: captures,
		requests:  make(chan request, maxRequestCount),
		startTime: time.Now(),
	}
	s.clock = tui.Clock{Origin: s.startTime, MaxLag: maxLag}
	s.restoreEEPROM()
	log := process.NewLog(display.markDirty)
	ctx, cancel := context.WithCancel(context.Background())
	code, err := s.job.Start(ctx, target.StartOptions{
		ClockMode: process.WallTime, Log: log, OnOutput: s.outputNotifier.Notify, OnInputFile: job.OnInputFile,
	})
	if err != nil {
		cancel()
		return nil, err
	}
	s.code = code
	s.cancel = cancel
	s.timer = tui.NewDeadlineTimer()
	if program, ok := code.(target.SelfTimed); ok && !program.HasSynced() {
		s.selfTimed = program
		s.follower = process.NewFollower(program.Process())
	}

	w := io.Discard
	if recording != "" {
		s.isRecording = true
		w = &s.recording
		s.recording.WriteString(s.job.FormatHeader(filepath.Dir(recording)))
	}
	s.recorder = timeline.NewRecorder(device.NewAutoReleaser(code), w)
	s.configuredParts = code.ListParts()
	s.applyPartChanges(changes)
	s.updateControls()
	display.updateState(func(v *viewState) { *v = viewState{log: log, status: code.Status(), controls: s.controls} })
	return s, nil
}

// run runs the target in real time until ctx is cancelled, and then closes it. It returns the changed part values.
func (s *session) run(ctx context.Context) partChanges {
	defer s.close()
	context.AfterFunc(ctx, func() { time.AfterFunc(shutdownTimeout, s.cancel) })

	for ctx.Err() == nil {
		s.stepTarget()
		select {
		case q := <-s.requests:
			s.acceptRequest(q)
		case <-s.timer.Start():
		case <-s.outputNotifier:
		case <-ctx.Done():
		}
		for range len(s.requests) {
			s.acceptRequest(<-s.requests)
		}
	}
	s.finishRecording()
	return s.listPartChanges()
}

func (s *session) close() {
	s.cancel()
	s.code.Close()
	s.timer.Close()
}

// stepTarget advances the target to the current time, publishes its state, and sets s.timer for the next step.
func (s *session) stepTarget() {
	s.timer.Clear()
	switch {
	case s.follower != nil:
		s.followWallTime()
	case !s.isPaused:
		s.advanceVirtualTime()
	}
	if s.elapsedMillis() >= s.nextSaveTime {
		s.saveEEPROM()
	}
	s.publishState()

	// Step once more, to report a display fault that has lasted for ssd1306.MinFaultDuration.
	if validationTime := s.lastChangeTime + ssd1306.MinFaultDuration + prefetch.MinFrameInterval; s.elapsedMillis() < validationTime {
		s.timer.AddDeadline(s.toWallTime(validationTime))
	}
}

// finishRecording delivers the queued requests without real-time delays, and ends the recording.
func (s *session) finishRecording() {
	s.stepTarget()
	for deadline, ok := s.queue.nextDeadline(); ok; deadline, ok = s.queue.nextDeadline() {
		s.runTo(deadline)
	}
	if s.follower == nil { // a scenario warns of an input that no wait follows
		s.runTo(s.now + 1)
	}
	s.recorder.WriteLine(s.now, "frame end")
	s.saveEEPROM()
	s.reportCapture(s.captures.finishGIF())
	s.publishState()
}

func (s *session) elapsedMillis() oled.Millis {
	return oled.Millis(time.Since(s.startTime).Milliseconds())
}

func (s *session) toWallTime(elapsed oled.Millis) time.Time {
	return s.startTime.Add(time.Duration(elapsed) * time.Millisecond)
}

// acceptRequest executes, forwards or queues q, unless the target cannot receive its input.
func (s *session) acceptRequest(q request) {
	switch {
	case q.command != "" && !q.namesFrame():
		s.executeCommand(q.command)
	case s.follower != nil:
		s.forwardRequest(q)
	case q.namesFrame() && s.isPaused:
		s.nameFrame()
	case !q.isInput() || s.validateInput(q.input):
		s.queue.addRequest(q)
	}
}

// validateInput reports whether the target can receive in, and warns if it cannot. Recording such an input would make
// the scenario fail.
func (s *session) validateInput(in device.Input) bool {
	if err := s.code.CheckInput(in); err != nil {
		if in.Action != device.Touch { // a click may be intended only to focus the window
			s.warnOnce(err.Error())
		}
		return false
	}
	if !s.code.IsWired(in.Button) {
		s.code.Input(in) // makes the board report the unwired button
		return false
	}
	return true
}

// warnOnce logs text as a warning, at most once per session.
func (s *session) warnOnce(text string) {
	if s.reportedWarnings.Add(text) {
		s.log.Add(s.job.Pos.Reportf(diag.SeverityWarning, "%s", text))
	}
}

// publishState passes the snapshot, status and diagnostics to the main loop if any has changed.
func (s *session) publishState() {
	s.code.Validate(target.WhileLive, s.job.Pos)
	for _, diagnostic := range s.code.DrainDiagnostics() {
		s.log.Add(diagnostic)
	}
	var snapshot oled.Snapshot
	s.code.Draw(&snapshot)
	snapshot.Time = s.now
	if s.follower != nil {
		snapshot.Time = s.elapsedMillis()
	}
	s.reportCapture("", s.captures.addGIFFrame(&snapshot))
	status, notices := s.formatStatus(), s.listNotices()

	displayed := s.display.loadState()
	if snapshot.HasSameAppearance(&displayed.snapshot) && status == displayed.status && slices.Equal(notices, displayed.notices) &&
		s.controls == displayed.controls && len(s.log.Diagnostics) == len(displayed.diagnostics) {
		return
	}
	s.lastChangeTime = s.elapsedMillis()
	s.display.updateState(func(v *viewState) {
		v.snapshot = snapshot
		v.status = status
		v.notices = notices
		v.controls = s.controls
		v.diagnostics = s.log.Diagnostics
	})
}
