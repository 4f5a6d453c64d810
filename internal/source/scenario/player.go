package scenario

import (
	"context"
	"errors"
	"io"
	"iter"
	"slices"

	"oledsnake/internal/device"
	"oledsnake/internal/diag"
	"oledsnake/internal/hw/trace"
	"oledsnake/internal/oled"
	"oledsnake/internal/target"
	"oledsnake/internal/target/process"
	"oledsnake/internal/timeline"
)

// Options configure the playback of a scenario.
type Options struct {
	// Hardware overrides the scenario's controller and size lines.
	Hardware trace.Hardware
	Sampling timeline.Sampling
	// OnInputFile receives the path of each other file that is read.
	OnInputFile func(path string)
	// CheckDuration, if it is set, receives the sum of the waits and their timeouts. If it fails, the target is not started.
	CheckDuration func(oled.Millis) error
	// OnStart, if it is set, receives the target before its code runs.
	OnStart func(target.Target) error
	// LogCopy, if it is set, receives all that the code prints.
	LogCopy io.Writer
}

// player plays a scenario's steps on its target.
type player struct {
	*Scenario
	log      *diag.Log
	timeline *timeline.Timeline
	pacer    *trace.Pacer
	output   *process.Log

	target  target.Target
	buttons device.Device // target, with automatic release of each press

	hasRunToExit    bool // in an untimed scenario
	mismatchCount   int  // of expect picture lines
	outputWaitCount int  // of the wait output lines that have started
	presses         pressHistory

	// lateInput is the warning for the first input at lateInputTime, if no time passes after that.
	lateInput     diag.Diagnostic
	lateInputTime oled.Millis
}

// Snapshots plays a scenario. The target starts with the iteration, and is terminated when it ends.
// A snapshot is valid until the next one.
func Snapshots(ctx context.Context, path string, r io.Reader, options Options, log *diag.Log) iter.Seq[*oled.Snapshot] {
	return func(yield func(*oled.Snapshot) bool) {
		s := Parse(path, r, log)
		if s == nil {
			return
		}
		s.Hardware = options.Hardware.Or(s.Hardware)
		p := &player{Scenario: s, log: log, output: process.NewLog(func() {})}
		p.output.Copy = options.LogCopy
		if options.CheckDuration != nil {
			if err := options.CheckDuration(s.maxDuration); err != nil {
				log.Add(diag.Pos{File: path}.Wrap(err))
			}
		}
		p.loadExpectations(ctx, options.OnInputFile)
		if log.HasError() || ctx.Err() != nil {
			return
		}

		var err error
		p.target, err = s.Start(ctx, target.StartOptions{
			ClockMode:   process.VirtualTime,
			Log:         p.output,
			OnOutput:    func() {},
			OnInputFile: options.OnInputFile,
		})
		if err != nil {
			log.Add(s.Pos.Wrap(err))
			return
		}
		defer p.target.Close()
		if options.OnStart != nil {
			if err := options.OnStart(p.target); err != nil {
				log.Add(s.Pos.Wrap(err))
				return
			}
		}
		if options.LogCopy != nil {
			defer p.target.FlushLog()
		}
		p.pacer = trace.NewPacer(options.Sampling, yield)
		p.timeline = timeline.New(ctx, options.Sampling, log, p.pacer.Add)
		p.playSteps()
	}
}

// loadExpectations prepares the expect and wait lines, so that their errors are found before the target starts.
func (p *player) loadExpectations(ctx context.Context, onInputFile func(string)) {
	for _, path := range slices.Concat(p.ListInputFiles(), p.stimulusFiles) {
		onInputFile(path)
	}
	for _, step := range p.steps {
		var expectation any = step.action
		if wait, ok := step.action.(conditionalWait); ok {
			expectation = wait.condition
		}
		switch action := expectation.(type) {
		case outputCondition:
			p.output.AppendToSequence(string(action))
		case expectOutput:
			p.output.AddExpected(string(action))
		case *expectPicture:
			if err := action.loadExpected(ctx, p.ResolvePath(action.file), onInputFile); err != nil {
				p.log.Add(step.Wrap(err))
			}
		}
	}
}

func (p *player) playSteps() {
	p.checkInputs()
	if !p.isUntimed() {
		p.buttons = device.NewAutoReleaser(p.target)
		p.timeline.Screen = p.buttons
		p.pacer.UseWaits()
	}
	for _, step := range p.steps {
		if !p.canContinue() {
			break
		}
		if err := step.action.play(p, step.Pos); err != nil {
			p.log.Add(step.Wrap(err))
		}
	}
	isComplete := p.runPending()
	p.checkSynced(isComplete)
	if !isComplete {
		return
	}
	if p.lateInput.Text != "" && p.lateInputTime == p.timeline.Now() {
		p.log.Add(p.lateInput)
	}
	if !p.timeline.HasFrames() {
		p.validateDisplay(target.AtLastFrame, p.Pos)
	}
	p.validateDisplay(target.AtEnd, p.Pos)
	p.timeline.End()
	p.pacer.Flush()
}

// recordInput records an input line that has no effect unless time passes after it.
func (p *player) recordInput(pos diag.Pos, line string) {
	if p.lateInput.Text == "" || p.lateInputTime < p.timeline.Now() {
		p.lateInputTime = p.timeline.Now()
		p.lateInput = pos.Reportf(diag.SeverityWarning,
			"no time passes after %q, so the code cannot respond to it; add a wait line after it", line)
	}
}

// captureMaskedFrame returns the current frame without its masked pixels. It logs any error at pos.
func (p *player) captureMaskedFrame(pos diag.Pos) (snapshot oled.Snapshot) {
	p.timeline.Screen.Draw(&snapshot)
	if err := p.timeline.ApplyMask(&snapshot.Frame); err != nil {
		p.log.Add(pos.Wrap(err))
	}
	return snapshot
}

// checkInputs rejects inputs that the target cannot receive, since the scenario would pass without testing them.
func (p *player) checkInputs() {
	for step, input := range p.inputSteps() {
		if err := p.target.CheckInput(input); err != nil {
			p.log.Add(step.Wrap(err))
		}
	}
}

// checkSynced rejects timed inputs for a program that completed the scenario, or timed out, without a sync.
func (p *player) checkSynced(isComplete bool) {
	program, ok := p.target.(target.SelfTimed)
	if !ok || p.isUntimed() || program.HasSynced() {
		return
	}
	if !isComplete && !errors.Is(program.Process().Failure(), process.ErrTimedOut) {
		return
	}
	for step := range p.inputSteps() {
		p.log.Add(step.Errorf("%s does not sync, so it cannot receive timed inputs; "+
			"make it print sync MS instead of sleeping, or remove every wait to send all inputs at once", program.Name()))
		break
	}
}

// canContinue collects the target's diagnostics, and reports whether playback can continue.
func (p *player) canContinue() bool {
	p.collectDiagnostics()
	return !p.target.HasCrashed() && p.timeline.IsPlaying()
}

// runPending runs the target's work at the current time, and reports whether playback can continue.
func (p *player) runPending() bool {
	switch {
	case !p.canContinue():
		return false
	case p.isUntimed():
		p.runToExit()
	default:
		p.target.RunPending()
	}
	return p.canContinue()
}

func (p *player) validateDisplay(checkpoint target.Checkpoint, pos diag.Pos) {
	if p.canContinue() {
		p.target.Validate(checkpoint, pos)
		p.collectDiagnostics()
	}
}

func (p *player) collectDiagnostics() {
	for _, diagnostic := range p.target.DrainDiagnostics() {
		p.log.Add(diagnostic)
	}
}
