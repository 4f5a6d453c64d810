//go:build unix

package run

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/device"
	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/source/scenario"
	"oledsnake/internal/testkit"
	"oledsnake/internal/tui"
)

const seedCount = 4

func TestRecordingReplaysIdenticallyWithRandomTiming(t *testing.T) {
	for name, c := range map[string]struct{ requiredTool, header string }{
		"program":     {"sh -c :", "program sh testdata/plotter.sh"},
		"micropython": {"micropython --version", "micropython testdata/plotter.py\nbutton down 2\nbutton ok 3"},
		"firmware":    {"sh -c :", "firmware ../../../examples/firmware/menu/menu.hex\nbutton down 3\neeprom 0 ff"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testkit.RequireTool(t, strings.Fields(c.requiredTool)...)
			for seed := range uint64(seedCount) {
				recording, live := recordRandomSession(t, c.header, seed)
				require.NotEqual(t, live["frame-1"], live["end"], "the inputs did not change the frame")
				assert.Equal(t, live, playBack(t, recording), "seed %d:\n%s", seed, recording)
			}
		})
	}
}

func TestStallAdvancesVirtualTimeByAtMostMaxLag(t *testing.T) {
	s := startTestSession(t, "program sh testdata/plotter.sh")
	waitForSync(t, s)
	s.clock.Origin = s.clock.Origin.Add(-time.Minute)
	s.advanceVirtualTime()
	assert.Less(t, s.now, 2*maxLag)
}

func startTestSession(t *testing.T, header string) *session {
	t.Helper()
	var log diag.Log
	file := scenario.Parse("a.scenario", strings.NewReader("oledsnake scenario 1\n"+header), &log)
	require.NoError(t, log.Err())
	s, err := startSession(Job{Setup: file.Setup, OnInputFile: func(string) {}}, "a.scenario", nil, new(capturer), newSharedView())
	require.NoError(t, err)
	t.Cleanup(s.close)
	return s
}

func waitForSync(t *testing.T, s *session) {
	t.Helper()
	timeout := time.After(time.Minute)
	for s.follower != nil {
		select {
		case <-s.outputNotifier:
		case <-s.timer.Start():
		case <-timeout:
			require.Fail(t, "timed out waiting for the first sync")
		}
		s.timer.Clear()
		s.followWallTime()
	}
}

// recordRandomSession steps a session with random requests, and returns its recording and its named frames.
func recordRandomSession(t *testing.T, header string, seed uint64) ([]byte, map[string]string) {
	t.Helper()
	s := startTestSession(t, header)
	earlyKey := request{input: device.Input{Action: device.Hold, Button: device.Down}} // before any sync
	s.acceptRequest(earlyKey)
	if s.follower != nil { // two presses at time 0
		s.acceptRequest(earlyKey)
	}
	waitForSync(t, s)

	random := rand.New(rand.NewPCG(seed, 0))
	displayed := map[string]string{}
	s.acceptRequest(request{command: tui.ControlNameFrame})
	for now := oled.Millis(0); now < 3000; now += oled.Millis(random.IntN(30)) {
		previousFrameCount := s.namedFrameCount
		s.runTo(now)
		if s.namedFrameCount > previousFrameCount {
			displayed[fmt.Sprint("frame-", s.namedFrameCount)] = capturePixels(s.code)
		}
		for random.IntN(6) == 0 {
			s.acceptRequest(generateRequest(random, s.controls.hasBoard))
		}
	}
	s.recorder.WriteLine(s.now, "frame end")
	displayed["end"] = capturePixels(s.code)
	return s.recording.Bytes(), displayed
}

func generateRequest(random *rand.Rand, hasBoard bool) request {
	actions := []device.Action{device.Hold, device.Press, device.Release}
	buttons := []device.Button{device.Down, device.OK}
	switch kind := random.IntN(30); {
	case kind < 10:
		return request{command: tui.ControlNameFrame}
	case kind == 10 && hasBoard:
		return request{stimulus: "reset"}
	}
	return request{input: device.Input{Action: actions[random.IntN(3)], Button: buttons[random.IntN(2)]}}
}

func capturePixels(screen device.Screen) string {
	var snapshot oled.Snapshot
	screen.Draw(&snapshot)
	return string(snapshot.Frame.Bitmap().Bytes())
}

func playBack(t *testing.T, recording []byte) map[string]string {
	t.Helper()
	var log diag.Log
	frames := map[string]string{}
	options := scenario.Options{OnInputFile: func(string) {}}
	for snapshot := range scenario.Snapshots(t.Context(), "a.scenario", bytes.NewReader(recording), options, &log) {
		frames[snapshot.Name] = string(snapshot.Frame.Bitmap().Bytes())
	}
	require.Less(t, log.MaxSeverity(), diag.SeverityFailure, "%v", log.Diagnostics)
	return frames
}
