package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"oledsnake/internal/device"
	"oledsnake/internal/diag"
	"oledsnake/internal/hw/board"
	"oledsnake/internal/hw/ssd1306"
	"oledsnake/internal/mcu"
	"oledsnake/internal/oled"
	"oledsnake/internal/target/process"
)

const defaultTimeout = 10 * time.Second

// programKind is a host program that prints a trace, and reads its inputs as lines.
var programKind = kind{
	command:            "program",
	acceptsCommandLine: true,
	isSelfTimed:        true,
	checkExists:        func(s *Setup) error { return process.NewCommand(s.Dir, s.Args).CheckExists() },
	start:              startProgram,
	checkHardware: func(s *Setup) error {
		if lines := s.Wiring.FormatLines(); len(lines) > 0 {
			return s.Pos.Errorf("a program has no pins, and reads its buttons from standard input; remove the wiring line: %s", lines[0])
		}
		if !s.Date.IsZero() {
			return s.Pos.Errorf("a program uses the host's clock; remove the date line")
		}
		return nil
	},
}

// programTarget implements SelfTimed.
type programTarget struct {
	*process.Timed

	command   process.Command
	pos       diag.Pos
	log       *process.Log
	startTime time.Time

	diagnostics        []diag.Diagnostic
	hasReportedFailure bool
	hasShownLog        bool // with a dark display
}

func startProgram(ctx context.Context, s *Setup, options StartOptions) (Target, error) {
	command := process.NewCommand(s.Dir, s.Args)
	program, err := process.Start(ctx, process.Options{
		Command:   command,
		Hardware:  s.Hardware,
		ClockMode: options.ClockMode,
		Timeout:   cmp.Or(s.Timeout, defaultTimeout),
		Log:       options.Log,
		OnOutput:  options.OnOutput,
	})
	if err != nil {
		return nil, s.Pos.Reportf(diag.SeverityFailure, "%v", err)
	}
	return &programTarget{Timed: process.NewTimed(program), command: command, pos: s.Pos, log: options.Log, startTime: time.Now()}, nil
}

func (t *programTarget) Name() string { return t.command.Name }

func (t *programTarget) Process() *process.Timed { return t.Timed }

func (t *programTarget) CheckInput(device.Input) error { return nil }

func (t *programTarget) IsWired(device.Button) bool { return true }

func (t *programTarget) ListParts() []PartState { return nil }

func (t *programTarget) ReadOutput(PinName) (mcu.Level, error) {
	return mcu.Floating, errors.New("a program has no pins; expect pin requires a board")
}

func (t *programTarget) Storage() mcu.Storage { return nil }

func (t *programTarget) Metrics() board.Metrics {
	return board.Metrics{Statistics: t.Panel().Statistics()}
}

func (t *programTarget) HasCrashed() bool { return t.Failure() != nil }

func (t *programTarget) ApplyStimulus(stimulus Stimulus) error {
	return fmt.Errorf("%s requires a board; a program receives only press, release and touch", stimulus.Command)
}

func (t *programTarget) Validate(checkpoint Checkpoint, pos diag.Pos) {
	var findings []ssd1306.Finding
	panel := t.Panel()
	switch checkpoint {
	case AtFrame:
		findings = panel.ValidateFrame()
	case AtLastFrame:
		findings = panel.ValidateLastFrame()
	case AtEnd:
		findings = panel.ValidateEnd()
	case WhileLive:
		findings = panel.ValidateLive(oled.Millis(time.Since(t.startTime).Milliseconds()))
	}
	for _, finding := range findings {
		diagnostic := t.locateFinding(finding, pos)
		if finding.IsDarkDisplay() && !t.hasShownLog {
			t.hasShownLog = true
			t.FlushLog()
			diagnostic.Detail = t.log.Tail()
		}
		t.diagnostics = append(t.diagnostics, diagnostic)
	}
}

// locateFinding returns finding as a diagnostic at pos, with the line of the program's output that caused it.
func (t *programTarget) locateFinding(finding ssd1306.Finding, pos diag.Pos) diag.Diagnostic {
	switch {
	case finding.From == 0:
	case pos.Line == 0: // there is no scenario
		pos.Line = int(finding.From)
	default:
		finding.Text += fmt.Sprintf(" (line %d of the output of %s)", finding.From, t.command.Name)
	}
	return finding.Diagnostic(pos)
}

func (t *programTarget) DrainDiagnostics() []diag.Diagnostic {
	diagnostics := t.diagnostics
	t.diagnostics = nil
	if t.HasCrashed() && !t.hasReportedFailure {
		t.hasReportedFailure = true
		failure := t.pos.Reportf(diag.SeverityFailure, "%s failed at %d ms: %v", t.command.Name, t.WakeTime(), t.Failure())
		failure.Detail = t.log.Tail()
		diagnostics = append(diagnostics, failure)
	}
	return diagnostics
}
