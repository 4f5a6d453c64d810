package scenario

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/script"
	"oledsnake/internal/target"
	"oledsnake/internal/timeline"
)

// The default and the limit of a conditional wait's timeout.
const (
	defaultWaitTimeout oled.Millis = 10_000
	maxWaitTimeout     oled.Millis = 60 * 60 * 1000
)

// conditionalWait lets time pass, a millisecond at a time, until its condition holds.
type conditionalWait struct {
	condition
	timeout oled.Millis
}

// condition is the predicate of a conditional wait.
type condition interface {
	// startPolling returns a function that reports whether the condition holds at the current time.
	startPolling(p *player, pos diag.Pos) func() bool
	// describeTimeout returns the failure for a condition that does not hold at the current time.
	describeTimeout(p *player, pos diag.Pos) diag.Diagnostic
}

func parseWait(args []script.Word) (action, error) {
	if len(args) == 0 || args[0].Text == "" || !unicode.IsLetter([]rune(args[0].String())[0]) {
		duration, err := timeline.ParseWait(args)
		return waitAction(duration), err
	}
	names := []string{"output", "picture", "stable"}
	index, err := script.ParseChoice("wait condition", args[0].String(), names)
	if err != nil {
		return nil, fmt.Errorf("%w, or a number of milliseconds", err)
	}
	args, timeout, err := cutTimeout(args[1:])
	if err != nil {
		return nil, err
	}
	if len(args) == 0 {
		return nil, errors.New(`usage: wait output "TEXT", wait picture FILE [FRAME] [NAME=VALUE]..., or wait stable MS; each may have timeout=MS`)
	}
	wait := conditionalWait{timeout: timeout}
	switch names[index] {
	case "output":
		var text string
		text, err = parseOutputText("wait", args)
		wait.condition = outputCondition(text)
	case "picture":
		wait.condition, err = parseExpectPicture(args)
	default:
		wait.condition, err = parseStable(args, timeout)
	}
	return wait, err
}

// cutTimeout returns args without its last timeout option, and the value of that option.
func cutTimeout(args []script.Word) (otherArgs []script.Word, timeout oled.Millis, err error) {
	for i, arg := range slices.Backward(args) {
		if strings.EqualFold(arg.Key, "timeout") {
			value, err := script.ParseInt("the timeout in milliseconds", arg.Text, 1, int64(maxWaitTimeout))
			return slices.Concat(args[:i], args[i+1:]), oled.Millis(value), err
		}
	}
	return args, defaultWaitTimeout, nil
}

func (w conditionalWait) play(p *player, pos diag.Pos) error {
	if !p.runPending() {
		return nil
	}
	isSatisfied := w.startPolling(p, pos)
	for deadline := p.timeline.Now() + w.timeout; !isSatisfied(); {
		if p.timeline.Now() == deadline {
			failure := w.describeTimeout(p, pos)
			failure.Text = fmt.Sprintf("timed out after %d ms: %s", w.timeout, failure.Text)
			p.log.Add(failure)
			return nil
		}
		if err := p.timeline.Wait(1); err != nil || !p.runPending() {
			return err
		}
	}
	return nil
}

// outputCondition is a string that the code must print after the match of the previous one, and after the last reset.
type outputCondition string

func (c outputCondition) startPolling(p *player, _ diag.Pos) func() bool {
	p.outputWaitCount++
	return func() bool {
		p.target.FlushLog()
		return p.output.CountSequenceMatches() >= p.outputWaitCount
	}
}

func (c outputCondition) describeTimeout(p *player, pos diag.Pos) diag.Diagnostic {
	p.output.RestartSequence(p.outputWaitCount)
	failure := pos.Reportf(diag.SeverityFailure, "by %d ms the code has not printed %s", p.timeline.Now(), diag.Quote(string(c)))
	if p.output.HasPrinted(string(c)) {
		failure.Text += " since the previous wait output matched, or the last reset"
	}
	failure.Detail = p.output.Tail()
	return failure
}

func (e *expectPicture) startPolling(p *player, pos diag.Pos) func() bool {
	expected := e.maskExpected(p)
	return func() bool {
		actual := p.captureMaskedFrame(pos)
		isEqual := expected.Equal(actual.Bitmap())
		if isEqual {
			p.validateDisplay(target.AtFrame, pos)
		}
		return isEqual
	}
}

func (e *expectPicture) describeTimeout(p *player, pos diag.Pos) diag.Diagnostic {
	p.validateDisplay(target.AtFrame, pos)
	failure, _ := e.compare(p, pos)
	return failure
}

// stableCondition is the duration for which the display must not change outside the masks.
type stableCondition oled.Millis

func parseStable(args []script.Word, timeout oled.Millis) (stableCondition, error) {
	if len(args) != 1 {
		return 0, errors.New("usage: wait stable MS [timeout=MS]")
	}
	duration, err := script.ParseInt("the stable time in milliseconds", args[0].String(), 1, int64(maxWaitTimeout))
	if err == nil && oled.Millis(duration) > timeout {
		err = fmt.Errorf("the stable time of %d ms exceeds the timeout of %d ms; add a longer timeout=MS", duration, timeout)
	}
	return stableCondition(duration), err
}

func (c stableCondition) startPolling(p *player, pos diag.Pos) func() bool {
	previous, changeTime := p.captureMaskedFrame(pos), p.timeline.Now()
	return func() bool {
		if current := p.captureMaskedFrame(pos); !current.HasSameAppearance(&previous) {
			previous = current
			changeTime = p.timeline.Now()
		}
		return p.timeline.Now()-changeTime >= oled.Millis(c)
	}
}

func (c stableCondition) describeTimeout(_ *player, pos diag.Pos) diag.Diagnostic {
	return pos.Reportf(diag.SeverityFailure, "the display was never unchanged for %d ms; if a part of it always changes, add a mask line", c)
}
