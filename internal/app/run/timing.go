package run

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"oledsnake/internal/app/prefetch"
	"oledsnake/internal/device"
	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/script"
	"oledsnake/internal/target"
)

// maxLag is the tui.Clock.MaxLag of a target.
const maxLag oled.Millis = 100

// followWallTime steps a program that has not synced. Virtual time stays at 0, so only its presses are recorded. At
// the first sync, it switches the session to virtual time.
func (s *session) followWallTime() {
	deadline, ok := s.follower.Follow(s.elapsedMillis())
	s.lastChangeTime = max(s.lastChangeTime, s.follower.LastTrafficTime())
	if s.selfTimed.HasSynced() {
		recording := mergeRepeatedPresses(s.recording.String())
		s.recording.Reset()
		s.recording.WriteString(recording)
		s.clock.Origin = s.toWallTime(s.follower.Origin())
		s.follower = nil
		s.updateControls()
		s.timer.AddDeadline(time.Now())
	} else if ok {
		s.timer.AddDeadline(s.toWallTime(deadline))
	}
}

// mergeRepeatedPresses rewrites all but the last press of each button in recording as a hold. A program receives
// the same lines for both, but a scenario with waits rejects two presses at the same time.
func mergeRepeatedPresses(recording string) string {
	lines := strings.Split(recording, "\n")
	var pressedButtons diag.Once[string]
	for i, line := range slices.Backward(lines) {
		if button, isPress := strings.CutPrefix(line, "press "); isPress && !pressedButtons.Add(button) {
			lines[i] = "hold " + button
		}
	}
	return strings.Join(lines, "\n")
}

// forwardRequest sends q directly to a program that has not synced, which receives each key event as a press.
func (s *session) forwardRequest(q request) {
	switch {
	case q.namesFrame():
		s.warnOnce("only the last frame is recorded, because the program does not sync")
	case !q.isInput():
	case q.input.Action == device.Hold:
		s.recorder.Input(device.Input{Action: device.Press, Button: q.input.Button})
	case q.input.Action != device.Release:
		s.recorder.Input(q.input)
	}
}

// advanceVirtualTime steps a target that runs in virtual time, and schedules the next step.
func (s *session) advanceVirtualTime() {
	hadRequest := s.runTo(s.clock.Now(s.recorder.NextDeadline()))
	if deadline, ok := s.recorder.NextDeadline(); ok {
		if !hadRequest { // the response to a key is not rate-limited
			deadline = max(deadline, s.now+oled.Millis(float64(prefetch.MinFrameInterval)*s.clock.Speed()))
		}
		s.timer.AddDeadline(s.clock.ToWallTime(deadline))
	}
	if deadline, ok := s.queue.nextDeadline(); ok {
		s.timer.AddDeadline(s.clock.ToWallTime(deadline))
	}
}

// runTo runs the target to virtual time now, and delivers the requests that are ready. It reports whether there were
// any.
func (s *session) runTo(now oled.Millis) bool {
	// The target has already processed s.now, so an input needs a later timestamp to replay identically.
	if _, hasPending := s.queue.nextDeadline(); hasPending {
		s.now++
	}
	s.now = max(s.now, now)
	s.recorder.Advance(s.now)

	q, ok := s.queue.popRequest(s.now)
	hadRequest := ok
	for ok && !q.namesFrame() {
		s.deliverRequest(q)
		q, ok = s.queue.popRequest(s.now)
	}
	s.code.RunPending()
	if q.namesFrame() { // later requests wait for the next timestamp
		s.nameFrame()
	}
	select {
	case <-s.outputNotifier: // RunPending has read all pending output
	default:
	}
	return hadRequest
}

// deliverRequest applies and records an input or a stimulus.
func (s *session) deliverRequest(q request) {
	if q.isInput() {
		s.recorder.Input(q.input)
		return
	}
	if err := s.applyStimulus(q.stimulus); err != nil {
		s.warnOnce(fmt.Sprintf("cannot apply %q: %v", q.stimulus, err))
		return
	}
	s.recorder.WriteLine(s.now, q.stimulus)
	if q.stimulus == resetLine {
		s.setNotice(fmt.Sprintf("reset at %d ms", s.now))
	}
}

// applyStimulus parses line as a scenario does, so that the recording has the same effect.
func (s *session) applyStimulus(line string) error {
	words, err := script.SplitKeepingHash([]byte(line))
	if err != nil {
		return err
	}
	stimulus, err := target.ParseStimulus(target.Line{Command: words[0].Text, Args: words[1:]})
	if err != nil {
		return err
	}
	return s.code.ApplyStimulus(stimulus)
}

func (s *session) nameFrame() {
	s.namedFrameCount++
	name := fmt.Sprint("frame-", s.namedFrameCount)
	s.recorder.WriteLine(s.now, "frame "+name)
	s.setNotice("named " + name)
}
