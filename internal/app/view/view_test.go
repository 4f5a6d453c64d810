package view

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/device"
	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/source"
	"oledsnake/internal/tui"
)

// endlessGame is the header of a replay whose snake wraps around indefinitely, at one step per 200 ms.
const endlessGame = "oledsnake replay 1; walls wrap; "

// harness replaces the main loop, with a manually advanced clock.
type harness struct {
	*Viewer
	t *testing.T
}

// writeSource atomically writes text to path, with each semicolon replaced by a newline.
func writeSource(t *testing.T, path, text string) string {
	t.Helper()
	require.NoError(t, os.WriteFile(path+".new", []byte(strings.ReplaceAll(text, ";", "\n")), 0o666))
	require.NoError(t, os.Rename(path+".new", path))
	return path
}

func openSource(t *testing.T, s source.Source) harness {
	t.Helper()
	v, diagnostics := Open(s)
	require.Empty(t, diagnostics)
	t.Cleanup(v.Close)
	return harness{v, t}
}

func openText(t *testing.T, name, text string) harness {
	t.Helper()
	s := openSource(t, source.Source{Path: writeSource(t, filepath.Join(t.TempDir(), name), text)})
	s.waitUntilIdle()
	return s
}

// waitUntil calls Advance after each notification, until condition is true.
func (h harness) waitUntil(condition func() bool) {
	h.t.Helper()
	for h.Advance(h.now); !condition(); h.Advance(h.now) {
		select {
		case <-h.WakeChannel():
		case <-time.After(time.Minute):
			require.FailNow(h.t, "timed out waiting for the condition", h.renderCaption().Status)
		}
	}
}

// waitUntilIdle waits until the cache is full and no load or seek is running.
func (h harness) waitUntilIdle() {
	h.t.Helper()
	h.waitUntil(func() bool {
		cache := h.displayed
		isFull := cache.reader.IsExhausted() || len(cache.frames) > cache.index+lookAheadLength
		return isFull && !h.load.isRunning && !cache.isSeeking()
	})
}

func (h harness) saveSource(text string) {
	h.t.Helper()
	before := h.latest
	writeSource(h.t, h.source.Path, text)
	h.waitUntil(func() bool { return h.latest != before })
	h.waitUntilIdle()
}

var (
	controls = map[rune]tui.Control{
		'+': tui.ControlFaster, '-': tui.ControlSlower, '.': tui.ControlStepForward, ',': tui.ControlStepBack,
		'n': tui.ControlNextFrame, 'b': tui.ControlPreviousFrame, '\t': tui.ControlNextState,
		'i': tui.ControlNextInput, 'r': tui.ControlReset,
	}
	buttons = map[rune]device.Button{
		'↑': device.Up, '→': device.Right, '↓': device.Down, '←': device.Left,
		' ': device.Pause, '\r': device.OK, '\x1b': device.Back,
	}
)

func (h harness) pressKey(key rune) {
	if button, ok := buttons[key]; ok {
		h.HandleInput(device.Input{Button: button})
	} else {
		h.HandleCommand(controls[key])
	}
}

// pressKeys presses each of keys, and returns the resulting snapshot.
func (h harness) pressKeys(keys string) *oled.Snapshot {
	h.t.Helper()
	for _, key := range keys {
		h.pressKey(key)
		h.waitUntilIdle()
	}
	return h.currentSnapshot()
}

func (h harness) renderCaption() tui.Caption {
	_, caption := h.Render()
	return caption
}

// advanceToDeadline advances to the next deadline, and returns that time.
func (h harness) advanceToDeadline() oled.Millis {
	h.t.Helper()
	deadline, isPlaying := h.NextDeadline()
	require.True(h.t, isPlaying)
	h.Advance(deadline)
	return deadline
}

func TestReplayPlaysPausesAndSteps(t *testing.T) {
	s := openText(t, "a.replay", endlessGame+"wait 2500000")
	s.Advance(450)
	assert.Equal(t, "a.replay  0.40 s  x1", s.renderCaption().Status)
	s.pressKey('+')
	deadline, _ := s.NextDeadline()
	assert.Equal(t, oled.Millis(525), deadline)
	s.pressKeys("--")
	assert.Equal(t, "a.replay  0.40 s  x0.5", s.renderCaption().Status)

	s.pressKey(' ')
	s.Advance(9000)
	assert.Equal(t, "a.replay  0.40 s  paused", s.renderCaption().Status)
	assert.Equal(t, oled.Millis(600), s.pressKeys("..,").Time)
	assert.Equal(t, "last", s.pressKeys("n").Name)
	assert.Equal(t, oled.Millis(2500000-200*500), s.pressKeys(strings.Repeat(",", 500)).Time)
	assert.Equal(t, oled.Millis(0), s.pressKeys("\r").Time)
}

func TestFrameCacheSizeIsBounded(t *testing.T) {
	s := openText(t, "a.replay", endlessGame+"wait 2500000")
	for s.isAdvancing() {
		s.Advance(s.now + 50_000)
		s.waitUntilIdle()
	}
	assert.Equal(t, "a.replay  frame last  2500.00 s  end", s.renderCaption().Status)
	assert.Len(t, s.displayed.frames, historyLength+1)
}

func TestFrameAndStateSelectionPersistsAcrossReload(t *testing.T) {
	const text = "var x 0; state s x=1; pixel {x} 0; frame a; pixel {x} 9; frame b"
	s := openText(t, "a.layout", text)
	_, isPlaying := s.NextDeadline()
	assert.False(t, isPlaying)
	for _, step := range []struct{ keys, frame string }{
		{"", "a"}, {"n", "b"}, {"\t", "b.s"}, {"\t", "b"}, {"nn", "b.s"}, {"n", "b.s"}, {"b", "a.s"}, {"n", "b.s"},
	} {
		assert.Equal(t, step.frame, s.pressKeys(step.keys).Name)
	}
	s.saveSource("var x 0; state s x=1; state t; frame c; frame d")
	assert.Equal(t, "c.s", s.currentSnapshot().Name, "the frame was removed")
	s.saveSource("frame c; frame b")
	assert.Equal(t, "b", s.currentSnapshot().Name, "the state was removed")
	s.saveSource(text)
	assert.Equal(t, "b.s", s.currentSnapshot().Name)
}

func TestNextStateWrapsAfterEviction(t *testing.T) {
	var text strings.Builder
	text.WriteString("state s; state t; ")
	for i := range historyLength/2 + 10 {
		text.WriteString("frame f" + strconv.Itoa(i) + "; ")
	}
	s := openText(t, "a.layout", text.String())
	assert.Equal(t, "f1.t", s.pressKeys("n\t\t").Name)
	assert.Equal(t, "f1", s.pressKeys("\t").Name)
}

func TestAnimationLoopsWithinState(t *testing.T) {
	for ending, times := range map[string][]oled.Millis{
		"; wait 300": {100, 400, 500, 800},
		"":           {100, 200, 300, 400}, // the last frame lasts for the mean interval
	} {
		s := openText(t, "a.layout", "state s; frame a; wait 100; pixel 0 0; frame b"+ending)
		for i, frame := range []string{"b", "a", "b", "a"} {
			assert.Equal(t, times[i], s.advanceToDeadline())
			assert.Equal(t, frame, s.currentSnapshot().Name)
		}
	}
}

func TestAnimationLoopsAfterEviction(t *testing.T) {
	const pairs = historyLength/2 + 10
	s := openText(t, "a.layout", strings.Repeat("pixel 0 0; wait 100; clear; pixel 1 1; wait 100; ", pairs))
	for range 2*pairs - 1 {
		s.advanceToDeadline()
		s.waitUntilIdle()
	}
	assert.Equal(t, oled.Millis(200*pairs-100), s.currentSnapshot().Time)
	s.advanceToDeadline()
	s.waitUntilIdle()
	assert.Equal(t, "wait-1", s.currentSnapshot().Name)
}

func TestHiddenPanelPausesOnlyActivePlayback(t *testing.T) {
	isPlaying := openText(t, "a.replay", endlessGame+"wait 1000")
	isPlaying.HandleHidden()
	assert.Contains(t, isPlaying.renderCaption().Status, "paused")

	staticSource := openText(t, "a.layout", "pixel 0 0")
	staticSource.HandleHidden()
	staticSource.saveSource("frame a; wait 100; pixel 0 0; frame b")
	assert.Contains(t, staticSource.renderCaption().Status, "x1")
}

func TestCursorWrapsAndDescribesPixel(t *testing.T) {
	s := openText(t, "a.layout", "; pixel 127 63")
	s.pressKeys("→←↑")
	assert.Equal(t, "a.layout  frame last  x 127, y 63, page 7, bit 7: lit, by a.layout:2", s.renderCaption().Status)
	s.pressKeys("→↓↓")
	assert.Equal(t, "a.layout  frame last  x 0, y 1, page 0, bit 1: dark", s.renderCaption().Status)
	s.pressKeys("\x1b")
	assert.Nil(t, s.renderCaption().Cursor)
}

func TestLargeImageIsScaledWithDiagnostic(t *testing.T) {
	snapshot, caption := openText(t, "a.pbm", "P1 256 2 "+strings.Repeat("1", 512)).Render()
	assert.Equal(t, 128, snapshot.Frame.CountLit())
	assert.Equal(t, []string{"a.pbm: note: the image is 256x2, and is scaled to 128x1 to fit the panel"}, caption.Messages)
}

func TestFontStartsPausedAndUnscaled(t *testing.T) {
	s := openSource(t, source.Source{Path: "12x24"})
	s.waitUntilIdle()
	_, isPlaying := s.NextDeadline()
	assert.False(t, isPlaying)
	first := s.currentSnapshot()
	assert.NotEqual(t, first.Frame, s.pressKeys("n").Frame)
	assert.Same(t, first, s.pressKeys("b"))
	assert.Empty(t, s.renderCaption().Messages, "nothing is scaled")
}

func TestDiagnosticsAreSortedBySeverityWithDetail(t *testing.T) {
	s := openText(t, "a.layout", "pixel 0 0")
	position := diag.Pos{File: "directory/a.layout", Line: 1}
	s.diagnostics = []diag.Diagnostic{
		position.Reportf(diag.SeverityInfo, "assumed"),
		{Pos: position, Severity: diag.SeverityFailure, Text: "differs", Detail: "  #.\n  .#\n"},
	}
	assert.Equal(t, []string{"a.layout:1: differs", "  #.", "  .#", "a.layout:1: note: assumed"}, s.renderCaption().Messages)
	assert.Contains(t, s.renderCaption().Status, "2 diagnostics")
}
