package run

import (
	"cmp"
	"slices"
	"unicode"

	"oledsnake/internal/device"
	"oledsnake/internal/script"
	"oledsnake/internal/tui"
)

// maxLineLength limits a typed serial line, in characters.
const maxLineLength = 1000

const resetLine = "reset"

// InterceptKey handles the keys that are not buttons at present, although they may be bound to one.
func (r *Runner) InterceptKey(press tui.KeyPress) bool {
	switch {
	case r.isTypingLine:
		r.editLine(press.Character)
		return true
	case press.IsPasted:
		return false
	case r.typeOnKeypad(press), r.editPart(press.Control):
		return true
	case press.Control == tui.ControlPause && !r.controls.isWired[device.Pause]:
		if !press.IsRepeat {
			r.HandleCommand(tui.ControlPauseTarget)
		}
		return true
	}
	return press.IsRepeat && !isRepeatable(press.Control)
}

// isRepeatable reports whether an auto-repeat of control's key has an effect.
func isRepeatable(control tui.Control) bool {
	switch control {
	case tui.ControlPauseTarget, tui.ControlReset, tui.ControlSavePNG, tui.ControlRecordGIF, tui.ControlNameFrame:
		return false
	default:
		return true
	}
}

// typeOnKeypad presses the keypad's key for press, and reports whether it has consumed press. A key that has another
// use, such as A for left, reaches the keypad only with Shift or while the keypad is selected.
func (r *Runner) typeOnKeypad(press tui.KeyPress) bool {
	label, ok := r.parts.keypad.findKey(press.Character)
	if !ok || !r.isKeypadSelected() && !unicode.IsUpper(press.Character) && r.hasFunction(press.Control) {
		return false
	}
	if !press.IsRepeat {
		r.enqueueRequest(r.parts.keypad.pressKey(label))
	}
	return true
}

func (r *Runner) isKeypadSelected() bool {
	field, ok := r.parts.getSelection()
	return ok && field.editedPart == r.parts.keypad
}

// hasFunction reports whether control has an effect on the current target.
func (r *Runner) hasFunction(control tui.Control) bool {
	if button, ok := control.ToButton(); ok && r.controls.isWired[button] {
		return true
	}
	return control == tui.ControlHelp || control == tui.ControlQuit ||
		slices.ContainsFunc(r.buildHelp(), func(hint tui.Hint) bool { return slices.Contains(hint.Controls, control) })
}

// stepCounts has the change that each direction makes to the selected value.
var stepCounts = map[tui.Control]int{tui.ControlLeft: -1, tui.ControlRight: 1, tui.ControlDown: -10, tui.ControlUp: 10}

// editPart applies control to the selected field or to the encoder, and reports whether it has consumed control.
func (r *Runner) editPart(control tui.Control) bool {
	field, isSelected := r.parts.getSelection()
	stepCount, isDirection := stepCounts[control]
	switch {
	case isSelected && control == tui.ControlBack:
		r.parts.clearSelection()
	case isDirection && field.quantity != nil:
		r.enqueueRequest(field.changeValue(stepCount))
	case r.parts.encoder == nil:
		return false
	case control == tui.ControlTurnLeft:
		r.enqueueRequest(r.parts.encoder.turnEncoder(-1))
	case control == tui.ControlTurnRight:
		r.enqueueRequest(r.parts.encoder.turnEncoder(1))
	case isDirection && (field.editedPart == r.parts.encoder || !r.controls.hasDirectionButton()):
		r.enqueueRequest(r.parts.encoder.turnEncoder(cmp.Compare(stepCount, 0)))
	default:
		return false
	}
	return true
}

// editLine applies a key to the serial line that is being typed.
func (r *Runner) editLine(character rune) {
	switch {
	case character == tui.Escape:
		r.isTypingLine = false
	case character == tui.Enter:
		r.enqueueRequest(request{stimulus: "serial " + script.Quote(string(r.typedLine)+"\n")})
		r.typedLine = nil
	case character == tui.Backspace:
		r.typedLine = r.typedLine[:max(0, len(r.typedLine)-1)]
	case (unicode.IsGraphic(character) || character == '\t') && len(r.typedLine) < maxLineLength:
		r.typedLine = append(r.typedLine, character)
	}
}

// HandleInput queues in for the session.
func (r *Runner) HandleInput(in device.Input) { r.enqueueRequest(request{input: in}) }

// HandleCommand executes control, or passes it to the session.
func (r *Runner) HandleCommand(control tui.Control) {
	switch {
	case control == tui.ControlNextInput:
		r.parts.selectNext()
	case control == tui.ControlSendLine:
		r.isTypingLine = r.controls.hasBoard
	case control == tui.ControlReset && r.controls.hasBoard:
		r.enqueueRequest(request{stimulus: resetLine})
	case control == tui.ControlReset && r.controls.canRestart():
		r.changeNotifier.Notify()
	case control != tui.ControlNameFrame || r.controls.isRecording:
		r.enqueueRequest(request{command: control})
	}
}

// enqueueRequest sends q to the session, or drops it if the channel is full.
func (r *Runner) enqueueRequest(q request) {
	select {
	case r.controls.requests <- q:
	default:
	}
}
