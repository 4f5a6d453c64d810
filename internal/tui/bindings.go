package tui

import (
	"slices"

	"oledsnake/internal/device"
)

// binding maps a control to its keys. Hints show keys[0].
type binding struct {
	control Control
	keys    []key
}

// bindings has one entry for each bindable control. A key appears in at most one entry.
type bindings []binding

func newDefaultBindings() bindings {
	return bindings{
		{ControlUp, []key{keyUp, 'w', 'k'}},
		{ControlDown, []key{keyDown, 's', 'j'}},
		{ControlLeft, []key{keyLeft, 'a', 'h'}},
		{ControlRight, []key{keyRight, 'd', 'l'}},
		{ControlOK, []key{keyEnter}},
		{ControlPause, []key{keySpace, 'p'}},
		{ControlBack, []key{keyEsc}},
		{ControlA, []key{'z'}},
		{ControlB, []key{'x'}},
		{ControlSound, []key{'m'}},
		{ControlFaster, []key{'+', '='}}, // = is + without Shift
		{ControlSlower, []key{'-'}},
		{ControlStepForward, []key{'.'}},
		{ControlStepBack, []key{','}},
		{ControlNextFrame, []key{'n'}},
		{ControlPreviousFrame, []key{'b'}},
		{ControlNextState, []key{keyTab}},
		{ControlNextInput, []key{'i'}},
		{ControlReset, []key{'r'}},
		{ControlNameFrame, []key{'f'}},
		{ControlPauseTarget, []key{'e'}},
		{ControlSavePNG, []key{'o'}},
		{ControlRecordGIF, []key{'g'}},
		{ControlSendLine, []key{'t'}},
		{ControlTurnLeft, []key{'['}},
		{ControlTurnRight, []key{']'}},
		{ControlHelp, []key{'?'}},
		{ControlQuit, []key{'q', keyCtrlC}},
	}
}

// findControl returns the control bound to k, or "" if k is unbound.
func (b bindings) findControl(k key) Control {
	for _, row := range b {
		if slices.Contains(row.keys, k) {
			return row.control
		}
	}
	return ""
}

// findKeys returns the keys bound to control.
func (b bindings) findKeys(control Control) []key {
	for _, row := range b {
		if row.control == control {
			return row.keys
		}
	}
	return nil
}

// ToButton returns the device button for c, or false if c is a command.
func (c Control) ToButton() (device.Button, bool) {
	i := slices.Index(device.ButtonNames, string(c))
	return device.Button(i), i >= 0
}
