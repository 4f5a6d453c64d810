package scenario

import (
	"fmt"
	"slices"

	"oledsnake/internal/device"
	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/target"
)

// validate adds the errors that involve more than one line to log.
func (s *Scenario) validate(firstLine diag.Pos, log *diag.Log) {
	switch err := s.CheckHeader(); {
	case err != nil:
		log.Add(firstLine.Wrap(err))
	case s.isUntimed():
		s.checkFrameIsLast(log)
	default:
		s.checkStimuli(log)
		s.checkPressIntervals(log)
	}
}

// checkFrameIsLast rejects a frame line that is followed by anything but expectations.
func (s *Scenario) checkFrameIsLast(log *diag.Log) {
	lastIndex := -1
	for i, step := range slices.Backward(s.steps) {
		if !isExpectation(step.action) {
			lastIndex = i
			break
		}
	}
	for i, step := range s.steps {
		if _, isFrame := step.action.(frameAction); isFrame && i < lastIndex {
			log.Add(step.Errorf("in a scenario with no wait, all inputs are sent at once, so a frame line must be last; " +
				"print frame lines from the program, or print sync lines and add wait lines to the scenario"))
		}
	}
}

func isExpectation(a action) bool {
	switch a.(type) {
	case *expectPicture, expectOutput, expectPin, expectFrameRate, expectFreeRAM:
		return true
	default:
		return false
	}
}

// checkStimuli rejects the lines that do not fit the header's parts.
func (s *Scenario) checkStimuli(log *diag.Log) {
	check := func(stimulus target.Stimulus) {
		if err := s.CheckStimulus(stimulus); err != nil {
			log.Add(stimulus.Wrap(err))
		}
	}
	for _, stimulus := range s.InitialStimuli {
		check(stimulus)
	}
	for _, step := range s.steps {
		if text, ok := step.action.(stimulusAction); ok {
			check(text.parse(step.Pos))
		}
	}
}

// checkPressIntervals rejects each press that would merge with the previous one, however long any conditional waits last.
func (s *Scenario) checkPressIntervals(log *diag.Log) {
	var presses pressHistory
	for step, input := range s.inputSteps() {
		if err := presses.add(input, step.Pos, step.maxTime); err != nil {
			log.Add(step.Wrap(err))
		}
	}
}

// pressHistory has the latest press of each button.
type pressHistory [device.ButtonCount]struct {
	line        int
	releaseTime oled.Millis
}

// add records input, and returns an error if it is a press that merges with the previous one.
func (h *pressHistory) add(input device.Input, pos diag.Pos, now oled.Millis) (err error) {
	last := &h[input.Button]
	switch input.Action {
	case device.Release:
		last.releaseTime = min(last.releaseTime, now)
	case device.Press:
		if last.line != 0 && now <= last.releaseTime {
			err = fmt.Errorf("button %s is still down from line %d, so the two presses would merge; "+
				"wait more than %d ms between them, or use hold and release", input.Button, last.line, device.PressDuration)
		}
		last.line = pos.Line
		last.releaseTime = now + device.PressDuration
	case device.Hold, device.Touch:
	}
	return err
}
