//go:build unix

package process

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/device"
	"oledsnake/internal/oled"
)

func startProgram(tb testing.TB, mode ClockMode, args ...string) *Timed {
	tb.Helper()
	p, err := Start(tb.Context(), Options{
		Command:   NewCommand("", args),
		ClockMode: mode,
		Timeout:   time.Minute,
		Log:       NewLog(func() {}),
		OnOutput:  func() {},
	})
	require.NoError(tb, err)
	tb.Cleanup(p.Close)
	return NewTimed(p)
}

func isLit(p *Timed) bool {
	var snapshot oled.Snapshot
	p.Draw(&snapshot)
	return snapshot.Frame.CountLit() > 0
}

func TestFollowerSubtractsElapsedTimeFromWait(t *testing.T) {
	const script = "echo cmd 8d 14 af a5; echo wait 500; echo cmd ae; read x; echo wait 500; echo cmd af"
	p := startProgram(t, WallTime, "sh", "-c", script)
	f := NewFollower(p)
	followUntil := func(now oled.Millis, isDone func() bool) {
		require.Eventually(t, func() bool {
			f.Follow(now)
			return isDone()
		}, 10*time.Second, time.Millisecond)
	}
	followUntil(100, func() bool { return f.resumeTime == 600 })
	f.Follow(599)
	assert.True(t, isLit(p))
	followUntil(600, func() bool { return !isLit(p) })
	p.Input(device.Input{Button: device.OK})
	followUntil(1100, func() bool { return isLit(p) })
}

func TestSyncReplyIncludesInputsAtItsEndTime(t *testing.T) {
	p := startProgram(t, VirtualTime, "sh", "-c", `echo sync 100; read -r line; [ "$line" = "press up" ] && echo cmd 8d 14 af a5`)
	p.Advance(100)
	p.Input(device.Input{Action: device.Hold, Button: device.Up})
	assert.False(t, isLit(p))
	p.RunPending()
	assert.True(t, isLit(p))
	assert.NoError(t, p.Failure())
}

func TestNonConsecutiveZeroSyncsDoNotFail(t *testing.T) {
	p := startProgram(t, VirtualTime, "sh", "-c", "while echo sync 0; read -r _; echo sync 1; read -r _; do :; done")
	p.Advance(maxZeroSyncs + 1)
	assert.NoError(t, p.Failure())
}

func TestScrollAdvancesDuringSync(t *testing.T) {
	p := startProgram(t, VirtualTime, "sh", "-c", "echo cmd 8d 14 af 26 00 00 07 07 00 ff 2f; echo sync 5000; read -r _")
	p.RunPending()
	deadline, hasDeadline := p.NextDeadline()
	assert.True(t, hasDeadline)
	assert.Less(t, deadline, oled.Millis(100))
}

func TestLogStoresLastLinesAndMatchesAcrossWrites(t *testing.T) {
	log := NewLog(func() {})
	log.AddExpected("saved\nok")
	log.AddExpected("savedmixed")
	serial := log.NewStream()
	stderr := log.NewStream()
	for i := range 300 {
		fmt.Fprintln(serial, i)
	}
	fmt.Fprint(serial, "sav")
	fmt.Fprint(serial, "ed")
	fmt.Fprint(stderr, "mixed 10%\r20%\x1b")
	fmt.Fprint(serial, "\r\nok", strings.Repeat("!", 5000))

	assert.True(t, log.HasPrinted("saved\nok"))
	assert.False(t, log.HasPrinted("savedmixed"))
	lines := log.Lines()
	require.Len(t, lines, maxLineCount+2)
	assert.Equal(t, []string{"299", "saved", "ok" + strings.Repeat("!", maxLineLength-2), `20%\x1b`}, lines[maxLineCount-2:])
}

func TestLogMatchesOverlappingStrings(t *testing.T) {
	expectedMatches := map[string]bool{"aab": true, "ab": true, "b": true, "abab": true, "aabb": false, "baa": false, "ababa": false}
	log := NewLog(func() {})
	for text := range expectedMatches {
		log.AddExpected(text)
	}
	fmt.Fprint(log.NewStream(), "aaabab")
	for text, expected := range expectedMatches {
		assert.Equal(t, expected, log.HasPrinted(text), text)
	}
}
