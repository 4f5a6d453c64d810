package tui

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gdamore/tcell/v3"
	"github.com/stretchr/testify/assert"

	"oledsnake/internal/device"
)

// timedKey is a key event at timeMillis.
type timedKey struct {
	timeMillis int
	key        key
	action     keyAction
}

// generateRepeats returns the events that a terminal without releases sends for k, from start to end inclusive.
func generateRepeats(k key, start, end, interval int) []timedKey {
	var events []timedKey
	for ms := start; ms <= end; ms += interval {
		events = append(events, timedKey{ms, k, typed})
	}
	return events
}

// simulateHolds returns the intervals in which each button was down, such as "up 0-100", in order of release. It also
// lists each second tap, such as "up tap 90".
func simulateHolds(t *testing.T, state keyState, events []timedKey) string {
	t.Helper()
	var intervals []string
	pressTimes := map[device.Button]int{}
	for ms := range 5000 {
		now := time.UnixMilli(int64(ms))
		var inputs []device.Input
		for ; len(events) > 0 && events[0].timeMillis == ms; events = events[1:] {
			e := keyEvent{key: events[0].key, action: events[0].action, physical: tcell.Key(events[0].key)}
			button, _ := newDefaultBindings().findControl(e.key).ToButton()
			if e.action == released {
				inputs = append(inputs, state.handleRelease(e, now)...)
				continue
			}
			inputs = append(inputs, state.handlePress(e, button, now)...)
		}
		if deadline, ok := state.nextDeadline(); ok && !now.Before(deadline) {
			inputs = append(inputs, state.releaseExpired(now)...)
		}
		for _, in := range inputs {
			pressTime, isDown := pressTimes[in.Button]
			switch {
			case in.Action == device.Release:
				assert.True(t, isDown, "%v is released twice", in.Button)
				intervals = append(intervals, fmt.Sprintf("%v %d-%d", in.Button, pressTime, ms))
				delete(pressTimes, in.Button)
			case in.Action == device.Press:
				assert.True(t, isDown, "second tap of %v, which is not down", in.Button)
				intervals = append(intervals, fmt.Sprintf("%v tap %d", in.Button, ms))
			case !isDown:
				pressTimes[in.Button] = ms
			}
		}
	}
	assert.Empty(t, pressTimes, "buttons never released")
	return strings.Join(intervals, ", ")
}

func TestHoldsAreInferredFromAutoRepeat(t *testing.T) {
	heldRight := generateRepeats(keyRight, 0, 990, 30)
	for name, c := range map[string]struct {
		events   []timedKey
		expected string
	}{
		"a tap":                              {[]timedKey{{0, keyUp, pressed}}, "up 0-100"},
		"two taps":                           {generateRepeats('z', 0, 150, 150), "a 0-100, a 150-250"},
		"quick taps on two keys":             {[]timedKey{{0, 'w', typed}, {0, 'a', typed}}, "up 0-100, left 0-100"},
		"a held key":                         {slices.Concat(generateRepeats('w', 0, 0, 1), generateRepeats('w', 500, 2000, 30)), "up 0-100, up 500-2100"},
		"slow repeats, one late":             {slices.Concat(generateRepeats('w', 0, 0, 1), generateRepeats('w', 450, 900, 90), generateRepeats('w', 1030, 1120, 90)), "up 0-100, up 450-1300"},
		"a quick second tap":                 {generateRepeats('z', 0, 90, 90), "a tap 90, a 0-270"},
		"two taps in one read":               {[]timedKey{{0, 'z', typed}, {0, 'z', typed}}, "a tap 0, a 0-100"},
		"repeats in one read":                {slices.Concat(generateRepeats('z', 0, 90, 30), generateRepeats('z', 90, 90, 1)), "a 0-190"},
		"releases advertised but never sent": {[]timedKey{{0, 'z', pressed}, {500, 'z', repeated}}, "a 0-100, a 500-600"},
		"a turn":                             {slices.Concat(heldRight, generateRepeats(keyUp, 1000, 1000, 1)), "right 0-1000, up 1000-1100"},
		"a choice in a menu":                 {slices.Concat(heldRight, generateRepeats(keyEnter, 1000, 1000, 1)), "right 0-1000, ok 1000-1100"},
		"a jump while running":               {slices.Concat(heldRight, generateRepeats('z', 1000, 1000, 1)), "a 1000-1100, right 0-1700"},
		"a tap, and then a jump":             {[]timedKey{{0, keyRight, typed}, {50, 'z', typed}}, "right 0-100, a 50-150"},
		"turning back after a jump": {
			slices.Concat(heldRight, []timedKey{{1000, 'z', typed}, {1200, keyLeft, typed}}),
			"a 1000-1100, right 0-1200, left 1200-1300",
		},
		"firing while running": {
			slices.Concat(heldRight, generateRepeats('x', 1000, 1000, 1), generateRepeats('x', 1660, 2560, 30)),
			"b 1000-1100, right 0-2660, b 1660-2660",
		},
		"moving while firing": {
			slices.Concat(generateRepeats('z', 0, 990, 30), generateRepeats(keyUp, 1000, 1400, 400)),
			"up 1000-1100, up 1400-1500, a 0-2100",
		},
	} {
		assert.Equal(t, c.expected, simulateHolds(t, keyState{}, c.events), name)
	}
}

func TestHoldsEndAtReleaseEvents(t *testing.T) {
	for name, c := range map[string]struct {
		events   []timedKey
		expected string
	}{
		"a tap":                         {[]timedKey{{0, 'z', pressed}, {40, 'z', released}}, "a 0-40"},
		"a held key":                    {[]timedKey{{0, 'z', pressed}, {660, 'z', repeated}, {3000, 'z', released}}, "a 0-3000"},
		"press and release in one read": {[]timedKey{{0, 'z', pressed}, {0, 'z', released}}, "a 0-100"},
		"win32 auto-repeat":             {[]timedKey{{0, 'z', pressed}, {500, 'z', pressed}, {590, 'z', pressed}, {900, 'z', released}}, "a 0-900"},
		"a diagonal": {
			[]timedKey{{0, 'w', pressed}, {50, 'w', repeated}, {60, 'd', pressed}, {2000, 'd', released}, {3000, 'w', released}},
			"right 60-2000, up 0-3000",
		},
		"two keys of one button": {
			[]timedKey{{0, 'w', pressed}, {10, keyUp, pressed}, {500, 'w', released}, {900, keyUp, released}},
			"up tap 10, up 0-900",
		},
		"release without a press":   {[]timedKey{{0, keyEnter, released}}, ""},
		"encoding without releases": {[]timedKey{{0, keyEnter, typed}}, "ok 0-100"},
	} {
		assert.Equal(t, c.expected, simulateHolds(t, keyState{hasReleaseEvents: true}, c.events), name)
	}
}

func TestFirstReleaseEnablesReleaseTracking(t *testing.T) {
	events := []timedKey{{0, keyEnter, released}, {10, 'z', pressed}, {900, 'z', released}}
	assert.Equal(t, "a 10-900", simulateHolds(t, keyState{}, events))
}
