package trace

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/diag"
	"oledsnake/internal/hw/ssd1306"
	"oledsnake/internal/oled"
	"oledsnake/internal/testkit"
	"oledsnake/internal/timeline"
)

// playNamedFrames decodes a trace in which ';' also separates lines, and returns its named frames.
func playNamedFrames(text string, o Options) (snapshots []oled.Snapshot, diagnostics []string) {
	return playTrace(text, timeline.NamedFrames, o)
}

func playTrace(text string, sampling timeline.Sampling, o Options) (snapshots []oled.Snapshot, diagnostics []string) {
	r := strings.NewReader(strings.ReplaceAll(text, ";", "\n"))
	var log diag.Log
	for snapshot := range Snapshots(context.Background(), "f", r, sampling, o, &log) {
		snapshots = append(snapshots, *snapshot)
	}
	for _, n := range log.Diagnostics {
		diagnostics = append(diagnostics, n.Error())
	}
	return snapshots, diagnostics
}

// clearedPanel is traffic that turns the display on and clears RAM, in horizontal addressing mode.
var clearedPanel = "cmd 8d 14 20 00 a1 c8 af; data " + strings.Repeat("00 ", 1024) + ";"

func TestEquivalentSyntaxGivesSameFrame(t *testing.T) {
	expected, _ := playNamedFrames(clearedPanel+"cmd a7; data 0f a0", Options{})
	for _, text := range []string{
		"cmd a7;data 0f;data a0;",
		"cmd a7;i2c 3c 40 0f;i2c 3c 40 a0;",
		"CMD 0xA7 # inverse; data 0XF,0xa0,",
		"i2c 3c; i2c 3d 00 a7; i2c 3c 00 ae; i2c 48 40 ff; i2c 3d 40 0f a0",
		"i2c-1: Start; i2c-1: 1; i2c-1: Address write: 3C; i2c-1: ACK;" +
			"i2c-1: Data write: 80; i2c-1: Data write: A7; i2c-1: Data write: 40;" +
			"i2c-1: Data write: 0F; i2c-1: Data write: A0; i2c-1: Start repeat;" +
			"i2c-1: Address read: 3C; i2c-1: Data read: 43; i2c-1: Stop",
		"spi-1: ; spi-1: ; spi-1: 00 FF; spi-1: A7 0F; spi-1: FF; spi-1: A0",
	} {
		actual, diagnostics := playNamedFrames(clearedPanel+text, Options{})
		require.Empty(t, diagnostics, text)
		assert.Equal(t, expected[0].Bitmap().String(), actual[0].Bitmap().String(), text)
	}
}

func TestDiagnostics(t *testing.T) {
	for text, expected := range map[string]string{
		"cmd aee":                        `f:1: "aee" is not a byte`,
		"data 00;data 01;data 02;data x": `f:4: "x" is not a byte`,
		"data 0x":                        `f:1: "0x" is not a byte`,
		"cmd af; dta 00":                 `f:2: unknown command "dta"; did you mean "data"?`,
		"controller ssd1307":             `f:1: unknown controller "ssd1307"`,
		"size 96x64":                     "unknown size",
		"cmd af; controller sh1106":      "f:2: controller must come before",
		"spi-1: AE; spi-1: D5":           "f:2: sigrok's SPI lines must come in pairs",
		"i2c 48 00; i2c 78 00 af": "f:2: warning: nothing was sent to the display at I2C address 3c or 3d; " +
			"78 is the 8-bit form",
		"cmd 8d 14 af; frame a; frame b": "f:1: warning: uninitialized RAM",
	} {
		_, diagnostics := playNamedFrames(text, Options{})
		require.NotEmpty(t, diagnostics, text)
		assert.Contains(t, diagnostics[0], expected)
	}
}

// formatSigrokWrite returns sigrok's lines for one I2C write, in which "!" after a byte is a NACK.
func formatSigrokWrite(write string) string {
	lines := "i2c-1: Start;"
	label := "Address"
	for b := range strings.FieldsSeq(write) {
		reply := "ACK"
		if strings.HasSuffix(b, "!") {
			reply = "NACK"
		}
		lines += "i2c-1: 0;i2c-1: " + label + " write: " + b[:2] + ";i2c-1: " + reply + ";"
		label = "Data"
	}
	return lines + "i2c-1: Stop;"
}

func TestNACKedBytesAreDiscarded(t *testing.T) {
	const read = "i2c-1: Address read: 3C;i2c-1: ACK;i2c-1: Data read: 43;i2c-1: NACK;"
	for text, expected := range map[string]struct {
		litCount   int
		diagnostic string
	}{
		formatSigrokWrite("3C 40 FF 01"):                                {9, ""},
		formatSigrokWrite("3D!") + formatSigrokWrite("3C 40 FF") + read: {8, ""},
		formatSigrokWrite("3D! 00!") + formatSigrokWrite("3C 40 FF"):    {8, ""},
		formatSigrokWrite("3C! 40! FF!"):                                {0, "f:8: warning: the write to 3c was not acknowledged"},
		formatSigrokWrite("3C! 40 FF") + formatSigrokWrite("3C 40 01"):  {1, "not acknowledged"},
		formatSigrokWrite("3C 40 01 FF! 03"):                            {3, "f:15: warning: the write to 3c was not acknowledged"},
	} {
		for _, indent := range []string{"", " "} { // the fast path, and then Decode
			snapshots, diagnostics := playNamedFrames(clearedPanel+strings.ReplaceAll(text, ";", ";"+indent), Options{})
			assert.Equal(t, expected.litCount, snapshots[0].Frame.CountLit(), text)
			assert.Equal(t, expected.diagnostic == "", len(diagnostics) == 0, "%s: %s", text, diagnostics)
			assert.Contains(t, strings.Join(diagnostics, ""), expected.diagnostic)
		}
	}
}

func TestMasksAccumulateAndApplyOnlyToNamedFrames(t *testing.T) {
	const text = "cmd 8d 14 af a5; mask 0 0 2 2; frame a; mask 126 0 9 1; frame b; mask off; sync 5; frame c"
	countLit := func(sampling timeline.Sampling) (counts []int) {
		snapshots, diagnostics := playTrace(text, sampling, Options{})
		require.Empty(t, diagnostics)
		for _, snapshot := range snapshots {
			counts = append(counts, snapshot.Frame.CountLit())
		}
		return counts
	}
	assert.Equal(t, []int{8188, 8186, 8192}, countLit(timeline.NamedFrames))
	assert.Equal(t, []int{8192}, slices.Compact(countLit(timeline.AllFrames)))
}

func TestDiagnosticNamesRootCause(t *testing.T) {
	for file, expected := range map[string]string{
		"short-write.trace": "f:4: warning: most of the frame is not received: the bus library truncates every write to 32 bytes",
		"dark-exit.trace":   "f:4: warning: the last frame is dark because this write blanks the display",
	} {
		text, err := os.ReadFile(filepath.Join("testdata", file))
		require.NoError(t, err)
		_, diagnostics := playNamedFrames(string(text), Options{})
		require.Len(t, diagnostics, 1, file)
		assert.Contains(t, diagnostics[0], expected)
	}
}

// listFrameChanges returns the lit pixel count and the time of each frame change.
func listFrameChanges(text string) (actual []string) {
	snapshots, _ := playTrace(text, timeline.AllFrames, Options{})
	for i, s := range snapshots {
		if i == 0 || !s.HasSameAppearance(&snapshots[i-1]) {
			actual = append(actual, fmt.Sprint(s.Frame.CountLit(), " at ", s.Time))
		}
	}
	return actual
}

func TestFrameTimes(t *testing.T) {
	const addressOrigin = "cmd 00 10 b0;"
	assert.Equal(t, []string{"0 at 0", "1 at 100", "2 at 200"}, listFrameChanges(clearedPanel+"data 01;"+addressOrigin+"data 03"), "with no wait")
	assert.Equal(t, []string{"1 at 0", "2 at 70"}, listFrameChanges(clearedPanel+"data 01; wait 70;"+addressOrigin+"data 03"))
	assert.Equal(t, []string{"1 at 0", "1 at 47", "1 at 94"}, listFrameChanges(clearedPanel+"data 01; cmd 26 00 00 00 00 00 ff 2f; wait 100"))
}

// requireFastPathsAgree plays text with and without indentation, which disables the fast paths.
func requireFastPathsAgree(t *testing.T, text string, sampling timeline.Sampling) {
	t.Helper()
	text += ";# end"
	expected, expectedDiagnostics := playTrace(strings.NewReplacer(";", "; ", "\n", "\n ").Replace(text), sampling, Options{})
	actual, diagnostics := playTrace(text, sampling, Options{})
	require.Equal(t, expectedDiagnostics, diagnostics)
	require.Equal(t, expected, actual)
}

func TestFastPathsAgreeWithDecode(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	controlLines := []string{
		"cmd 20 00", "cmd 20 01", "cmd 20 02", "cmd 21 70 7f 22 06 07", "cmd 21 00 7f 22 00 07", "cmd a8 1f", "cmd b3 02 10",
		"cmd fd 16", "cmd fd 12", "cmd 81", "cmd 2e", "wait 10", "wait 60", "data 01 02",
	}
	for i := range 30 {
		text := "controller " + ssd1306.ChipNames[i%3] + ";cmd 8d 14 20 00 af;"
		for range 10 {
			format, mask := []string{"data %02x;", "data %02x;", "i2c 3c 40 %02x;"}[random.IntN(3)], 0xFF*random.IntN(2)
			var lines strings.Builder
			for range 1 << random.IntN(11) {
				fmt.Fprintf(&lines, format, random.Int()&mask)
			}
			text += lines.String() + controlLines[random.IntN(len(controlLines))] + ";"
		}
		requireFastPathsAgree(t, text, timeline.AllFrames)
	}
}

func FuzzTrace(f *testing.F) {
	f.Add("controller sh1106;size 128x32;i2c 3c 80 af 40 0xff,1;cmd 26 0 0 0 7 0 ff 2f;wait 99;frame a")
	f.Add("i2c-1: Address write: 3C;i2c-1: Data write: 00;spi-1: FF;spi-1: 01")
	f.Add("cmd 8d 14 20 01 21 7e 7f af;data 01;data 02;data 00;i2c 3c 40 ff;i2c 3c 40 00;frame a;data 00;data 01;")
	f.Add(formatSigrokWrite("3C 00 8D 14 AF") + formatSigrokWrite("3C 40 01 FF! 03"))
	f.Fuzz(func(t *testing.T, text string) {
		snapshots, diagnostics := playNamedFrames(text, Options{})
		require.NotZero(t, len(snapshots)+len(diagnostics))
		IsMalformed([]byte(text))
		if utf8.ValidString(text) { // indentation would corrupt UTF-16
			requireFastPathsAgree(t, text, timeline.NamedFrames)
		}
	})
}

// BenchmarkRead gives MB/s of bus bytes, not of text, and baseline units per MiB.
func BenchmarkRead(b *testing.B) {
	for _, c := range []struct {
		name, line string
		byteCount  int
	}{
		{"spi-frames", "data" + strings.Repeat(" a5 3c", 512), 1024},
		{"i2c-blocks", "i2c 3c 40" + strings.Repeat(" a5 3c", 16), 34},
		{"i2c-bytewise", "i2c 3c 40 a5", 3},
		{"spi-bytewise", "data a5", 1},
		{"sigrok", "i2c-1: Data write: A5\ni2c-1: ACK", 1},
	} {
		b.Run(c.name, func(b *testing.B) {
			lineCount := 1 << 20 / c.byteCount
			text := "cmd 20 00\ni2c-1: Address write: 3C\ni2c-1: Data write: 40\n" + strings.Repeat(c.line+"\n", lineCount)
			b.SetBytes(int64(lineCount * c.byteCount))
			for b.Loop() {
				var log diag.Log
				snapshots := Snapshots(b.Context(), "f", strings.NewReader(text), timeline.NamedFrames, Options{}, &log)
				require.Len(b, slices.Collect(snapshots), 1)
				require.False(b, log.HasError())
			}
			testkit.ReportBaselineUnits(b, b.N)
		})
	}
}

func TestIsMalformedSeparatesBrokenTrafficFromLogMessages(t *testing.T) {
	for _, line := range []string{
		"data ffffff81", "data ffffffff", "DATA -127", "cmd 174", "cmd ae d580", "data 0x1ff", "data 00ff00ff",
		"i2c 3c 40 zz", "data zz 01 02", "data 1.0", "sync", "sync 16.7", "sync -1", "wait 0.5", "mask 1 2",
		"size 96x17", "controller sh1106",
	} {
		assert.True(t, IsMalformed([]byte(line)), line)
	}
	for _, line := range []string{
		"data ready", "data added", "cmd bad", "data a few samples", "i2c init ok", "i2c", "i2c found 3c", "sync lost",
		"wait 5 seconds", "size 1024", "frame 12 drawn", "controller ready", "temperature 21",
	} {
		assert.False(t, IsMalformed([]byte(line)), line)
	}
}
