package scenario

import (
	"slices"

	"oledsnake/internal/device"
	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/script"
	"oledsnake/internal/target"
	"oledsnake/internal/timeline"
)

// parseAction parses a line whose command is one of timedCommands, but not of target.StimulusCommands.
func parseAction(line target.Line) (action, error) {
	switch line.Command {
	case "wait":
		return parseWait(line.Args)
	case "frame":
		name, err := timeline.ParseFrameName(line.Args)
		return frameAction(name), err
	case "mask":
		_, _, err := timeline.ParseMask(line.Args)
		return maskAction(line.Args), err
	case "expect":
		return parseExpect(line.Args)
	}
	input, err := timeline.ParseInput(device.Action(slices.Index(device.ActionNames, line.Command)), line.Args, device.ButtonCount)
	return inputAction(input), err
}

type waitAction oled.Millis

func (a waitAction) play(p *player, _ diag.Pos) error { return p.timeline.Wait(oled.Millis(a)) }

type maskAction []script.Word

func (a maskAction) play(p *player, _ diag.Pos) error { return p.timeline.RunMask(a) }

// stimulusAction is the text of a valid stimulus line. A target.Stimulus would take five times the memory.
type stimulusAction string

func (a stimulusAction) parse(pos diag.Pos) target.Stimulus {
	words, _ := script.SplitKeepingHash([]byte(a))
	stimulus, _ := target.ParseStimulus(newLine(pos, words))
	return stimulus
}

func (a stimulusAction) play(p *player, pos diag.Pos) error {
	stimulus := a.parse(pos)
	switch stimulus.Command {
	case "reset":
		p.target.FlushLog()
		p.output.RestartSequence(p.outputWaitCount)
	case "turn", "key", "pin", "set", "analog", "register", "serial":
		p.recordInput(pos, stimulus.String())
	}
	return p.target.ApplyStimulus(stimulus)
}

type inputAction device.Input

func (a inputAction) play(p *player, pos diag.Pos) error {
	if p.isUntimed() { // runToExit sends it
		return nil
	}
	input := device.Input(a)
	if input.Action != device.Release {
		p.recordInput(pos, input.String())
	}
	p.buttons.Input(input)
	return p.presses.add(input, pos, p.timeline.Now()) // only now is the length of each conditional wait known
}

type frameAction string

func (a frameAction) play(p *player, pos diag.Pos) error {
	if !p.runPending() {
		return nil
	}
	if p.isUntimed() {
		p.validateDisplay(target.AtLastFrame, pos)
	} else {
		p.validateDisplay(target.AtFrame, pos)
	}
	return p.timeline.YieldNamedFrame(pos, string(a))
}
