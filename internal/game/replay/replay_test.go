package replay

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/device"
	"oledsnake/internal/diag"
	"oledsnake/internal/game"
	"oledsnake/internal/timeline"
)

func playReplay(text string, sampling timeline.Sampling) (snapshots []string, log diag.Log) {
	for snapshot := range Snapshots(context.Background(), "f", strings.NewReader(text), sampling, &log) {
		snapshots = append(snapshots, fmt.Sprint(snapshot.Time, snapshot.Name))
	}
	return snapshots, log
}

func TestRecordingFormatAndPlayback(t *testing.T) {
	var text strings.Builder
	r := NewRecorder(game.Setup{
		Version: 2,
		Seed:    7,
		Start:   game.StartMenu,
		Records: game.Records{
			Best:     game.Scores{{game.Edition: 1}: 9, {game.Foods: 2}: 4},
			Campaign: game.Progress{MaxLevel: 3, BestTotal: 20},
		},
	}, &text)
	r.Advance(100)
	r.Input(device.Input{Button: device.OK})
	r.Advance(9000) // the snake collides with the wall
	r.Input(device.Input{Action: device.Touch})
	r.Advance(9050)
	r.Input(device.Input{Button: device.Back})
	r.End()
	assert.Equal(t, fmt.Sprintf(`oledsnake replay 2
edition classic
difficulty normal
walls solid
maze none
bonus off
foods 1
seed 7
start menu
campaign 3 20
best classic normal solid none off 4 foods=3
best pixel normal solid none off 9

wait 100
press ok
wait 3399
frame round-1
wait 5501
touch 0 0
wait 50
frame round-2
press back
frame end
expect checksum %08x
`, r.Game.Checksum()), text.String())

	snapshots, log := playReplay(text.String(), timeline.NamedFrames)
	assert.Equal(t, []string{"3499round-1", "9050round-2", "9050end"}, snapshots)
	assert.Empty(t, log.Diagnostics)
}

func TestAllFramesSamplingAndFailedExpectation(t *testing.T) {
	snapshots, log := playReplay("oledsnake replay 1\nwait 450\nexpect state over\npress up", timeline.AllFrames)
	assert.Equal(t, []string{"0", "200", "400", "450", "450last"}, snapshots)
	require.Len(t, log.Diagnostics, 1)
	assert.EqualError(t, log.Diagnostics[0], "f:3: expected state over, but the actual state is playing")
}

func TestAnimationHasCollisionFrameBeforeEndScreen(t *testing.T) {
	snapshots, _ := playReplay("oledsnake replay 2\nedition text\npress up\nwait 5000", timeline.AllFrames)
	assert.Equal(t, []string{"0", "0", "300", "800", "5000last"}, snapshots)
}

func TestInvalidHeaderReportsOneError(t *testing.T) {
	const row = `row ".................."`
	for text, expected := range map[string]string{
		"":                                       "f:1: a replay starts with the line: oledsnake replay 3",
		"oledsnake replay 4":                     "f:1: replay format version 4 requires a newer oledsnake",
		"oledsnake replay 2\nedition arcade":     "f:2: this edition line requires format version 3",
		"oledsnake replay 1\nstart versus":       "line requires format version 3",
		"oledsnake replay 2\npress up player=2":  "line requires format version 3",
		"oledsnake replay 2\nghost wait 1":       "line requires format version 3",
		"oledsnake replay 3\nstart daily":        "f:2: start daily requires a date",
		"oledsnake replay 3\nstart resume":       "f:2: start resume requires the saved lines",
		"oledsnake replay 3\ndate 2027-02-29":    "f:2: invalid date",
		"oledsnake replay 3\nsaved wait 1":       "f:2: a replay starts with the line",
		"oledsnake replay 3\ntop round 5 lvel=1": "f:2: unknown option",
		"oledsnake replay 3\nexpect wins 1":      "f:2: usage",
		"oledsnake replay 1\nfoods 2":            "line requires format version 2",
		"oledsnake replay 1\nmaze own":           "line requires format version 2",
		"oledsnake replay 1\nstart campaign":     "line requires format version 2",
		"oledsnake replay 2\ncampaign 16 0":      "f:2: the level is \"16\", out of range",
		"oledsnake replay 2\nmaze own\nwait 1":   "f:2: the maze has no rows",
		"oledsnake replay 2\n" + row:             "f:2: row lines are unused",
		"oledsnake replay 2\nmaze own\n" + row:   "f:3: this row has 18 cells",
		"oledsnake replay 2\nrow ..#..":          "f:2: usage: row \"CELLS\", in quotes",
		"oledsnake replay 2\nwait 1\nseed 2":     "f:3: seed is a header command",
	} {
		snapshots, log := playReplay(text, timeline.NamedFrames)
		assert.Empty(t, snapshots)
		require.Len(t, log.Diagnostics, 1, text)
		assert.ErrorContains(t, log.Diagnostics[0], expected)
	}
}

func TestNamedFrameLimit(t *testing.T) {
	var text strings.Builder
	text.WriteString("oledsnake replay 1\nedition blocks\n")
	for i := range timeline.MaxFrameCount + 5 {
		fmt.Fprintln(&text, "frame", i)
	}
	_, log := playReplay(text.String(), timeline.NamedFrames)
	require.Len(t, log.Diagnostics, 1)
	assert.EqualError(t, log.Diagnostics[0], "f:100003: more named frames than the limit of 100,000")
}

func FuzzReplay(f *testing.F) {
	f.Add("oledsnake replay 1\nbest text easy wrap rails on 3\nstart menu\ntouch 9 9\npress ok\nexpect checksum 1f")
	f.Add("oledsnake replay 2\ncampaign 4 9\nstart campaign\nwait 9000\nframe a\npress back\npress left")
	f.Add("oledsnake replay 2\nedition text\nfoods 9\nmaze own\n" + strings.Repeat("row \"......###.........\"\n", 3))
	f.Add("oledsnake replay 3\nstart versus\nopponent human\npress up player=2\nwait 9000\nexpect wins 1 0\nsound on")
	f.Add("oledsnake replay 3\nstart resume\ntop daily 4 date=2027-01-08\ndaily 1 4 played\nsaved oledsnake replay 3\nsaved wait 9\npress ok")
	f.Add("oledsnake replay 3\nstart daily\ndate 2027-01-08\nghost oledsnake replay 3\nghost start daily\nghost date 2027-01-08\nghost wait 2000\nwait 1500")
	f.Add("oledsnake replay 3\nstart menu\ndate 2027-01-08\ntoday 2027-01-09\ntheme blue\npress down\ntoday 2027-01-10\npress ok")
	f.Add("oledsnake replay 3\nedition arcade\nstart menu\ntop campaign 9 level=2\ntop round 3 maze=own\ntouch 0 63\ntouch 9 50\ntouch 9 20")
	f.Fuzz(func(t *testing.T, text string) {
		snapshots, log := playReplay(text, timeline.NamedFrames)
		require.NotZero(t, len(snapshots)+len(log.Diagnostics))
		if recording, err := Parse("f", strings.NewReader(text)); err == nil {
			recording.BuildEntry("2027-01-08")
		}
	})
}
