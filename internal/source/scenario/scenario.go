// Package scenario parses and plays a .scenario file: the user's firmware, MicroPython script or
// program, with timed inputs and expectations.
package scenario

import (
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"oledsnake/internal/device"
	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/script"
	"oledsnake/internal/target"
	"oledsnake/internal/timeline"
)

// Extension is the only file extension with which a source may start a program.
const Extension = ".scenario"

// maxStepCount is the limit on the timed lines of one scenario.
const maxStepCount = 1_000_000

// Scenario is a parsed scenario file.
type Scenario struct {
	target.Setup
	steps         []step
	stimulusFiles []string // the paths that the stimuli of steps read

	hasWait     bool
	maxDuration oled.Millis // the sum of the waits, with each conditional wait at its timeout
	frameNames  timeline.Names
}

// step is a timed line.
type step struct {
	diag.Pos
	maxTime oled.Millis // the scenario's maxDuration before the line
	action  action
}

// action is the parsed command of a timed line.
type action interface {
	play(p *player, pos diag.Pos) error
}

var timedCommands = slices.Concat(timeline.Commands, device.ActionNames, target.StimulusCommands, []string{"expect"})

// Parse parses a whole scenario, and starts nothing. It returns nil if it has added an error to log.
func Parse(path string, r io.Reader, log *diag.Log) *Scenario {
	directory, _ := filepath.Split(path)
	s := &Scenario{Dir: directory, frameNames: timeline.Names{}}
	scanner := script.NewScanner(path, r, log)
	hasFirstLine := false
	for scanner.Scan() {
		words, err := script.SplitKeepingHash(scanner.Bytes())
		if len(words) > 0 {
			line := newLine(scanner.Pos, words)
			if hasFirstLine {
				err = s.addLine(line, scanner.Bytes())
			} else {
				_, err = target.ScenarioFormat.ParseVersion(line.Command, line.Args)
			}
			hasFirstLine = true
		}
		if err != nil {
			scanner.Fail(err)
		}
	}
	switch firstLine := (diag.Pos{File: path, Line: 1}); {
	case log.HasError():
	case !hasFirstLine:
		log.Add(firstLine.Wrap(target.ScenarioFormat.MissingVersionError()))
	default:
		s.validate(firstLine, log)
	}
	if log.HasError() {
		return nil
	}
	return s
}

func newLine(pos diag.Pos, words []script.Word) target.Line {
	return target.Line{Pos: pos, Command: strings.ToLower(words[0].String()), Args: words[1:]}
}

// addLine adds a line after the first. text is its source.
func (s *Scenario) addLine(line target.Line, text []byte) error {
	switch isHeader := slices.Contains(target.HeaderCommands, line.Command); {
	case isHeader && len(s.steps) > 0:
		return fmt.Errorf("%s is a header command; move it above line %d", line.Command, s.steps[0].Line)
	case isHeader:
		return s.ParseLine(line)
	case !slices.Contains(timedCommands, line.Command):
		return diag.NewUnknownError("command", line.Command, slices.Concat(timedCommands, target.HeaderCommands))
	case len(s.steps)+len(s.InitialStimuli) == maxStepCount:
		return diag.FatalError("the number of timed lines exceeds the limit of 1,000,000")
	case slices.Contains(target.StimulusCommands, line.Command):
		return s.addStimulus(line, text)
	}
	action, err := parseAction(line)
	if err != nil {
		return err
	}
	return s.addStep(line.Pos, action)
}

func (s *Scenario) addStimulus(line target.Line, text []byte) error {
	stimulus, err := target.ParseStimulus(line)
	if err != nil {
		return err
	}
	if s.maxDuration == 0 {
		s.InitialStimuli = append(s.InitialStimuli, stimulus)
		return nil
	}
	s.stimulusFiles = append(s.stimulusFiles, s.ListStimulusFiles(stimulus)...)
	return s.addStep(line.Pos, stimulusAction(text))
}

// addStep appends a step. It applies the timeline's limits, so that they are enforced before the target starts.
func (s *Scenario) addStep(pos diag.Pos, a action) error {
	s.steps = append(s.steps, step{Pos: pos, maxTime: s.maxDuration, action: a})
	switch a := a.(type) {
	case frameAction:
		return s.frameNames.Add(string(a), pos)
	case waitAction:
		s.hasWait = true
		s.maxDuration += oled.Millis(a)
	case conditionalWait:
		s.hasWait = true
		s.maxDuration += a.timeout
	}
	if s.maxDuration > timeline.MaxTime {
		return timeline.ErrTooLong
	}
	return nil
}

// inputSteps returns the presses, holds, releases and touches, each with its step.
func (s *Scenario) inputSteps() iter.Seq2[step, device.Input] {
	return func(yield func(step, device.Input) bool) {
		for _, step := range s.steps {
			input, isInput := step.action.(inputAction)
			if isInput && !yield(step, device.Input(input)) {
				return
			}
		}
	}
}

// isUntimed reports whether the target receives all inputs at once, and runs until it exits.
func (s *Scenario) isUntimed() bool { return s.IsSelfTimed() && !s.hasWait }
