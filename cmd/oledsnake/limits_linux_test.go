package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestInputsBeyondLimitsAreRejectedEarly runs with ulimits of 1 GB and 10 s of CPU, which processing the inputs would
// exceed.
func TestInputsBeyondLimitsAreRejectedEarly(t *testing.T) {
	t.Parallel()
	const (
		replay   = "oledsnake replay 2\nedition blocks\n"
		scenario = "oledsnake scenario 1\nprogram true\n"
		scroll   = "cmd 8d 14 af 26 00 00 07 07 00 ff 2f\n"
		gifFrame = ",\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00" // of one pixel
		oneGlyph = "STARTFONT 2.1\nFONTBOUNDINGBOX 1 1 0 0\nSTARTCHAR a\nENCODING 97\n"
	)
	doubled := "var a xx\n" + strings.Repeat("var a {a}{a}\n", 16)
	for _, c := range []struct{ file, text, flags, expected string }{
		{"line.trace", strings.Repeat("0", 2<<20), "", "limit of 1 MiB"},
		{"line.scenario", scenario + strings.Repeat("0", 2<<20), "", "limit of 1 MiB"},
		{"huge.layout", "", "", "limit of 64 MiB"},
		{"huge.png", "", "", "limit of 64 MiB"},
		{"huge.h", "", "", "limit of 64 MiB"},
		{"huge.bdf", "", "", "limit of 64 MiB"},
		{"firmware.scenario", "oledsnake scenario 1\nfirmware huge.hex", "", "64 MiB"},
		{"wide.pbm", "P4 8193 8193\n", "", "limit of 8192x8192"},
		{"wide.gif", "GIF89a\xff\xff\xff\xff\x00\x00\x00", "", "limit of 8192x8192"},
		{"scaled.pbm", "P1 600 1 " + strings.Repeat("1", 600), "--scale 16", "limit of 8192x8192"},
		{"glyph.bdf", oneGlyph + "BBX 30000 30000 0 0\n", "", "1024"},
		{"time.replay", replay + "wait 2592000000\nwait 1", "", "limit of 30 days"},
		{"time.scenario", menuScenario + "wait 2591999800\nwait 1", "", "limit of 30 days"},
		{"name.scenario", menuScenario + "wait 86400000\nframe " + strings.Repeat("x", 201), "", "limit of 200 bytes"},
		{"gif.scenario", menuScenario + "wait 86400000", "--format gif", "limit of 11 hours"},
		{"images.gif", "GIF89a\x00\x20\x00\x20\x00\x00\x00" + strings.Repeat(gifFrame, 5) + ";", "--index 4", "268 million pixels"},
		{"tall.golden", "frame a\n" + strings.Repeat("#\n", 8193), "", "limit of 8192x8192"},
		{"frames.replay", replay + repeatFormat(100_001, "frame %d\n"), "", "limit of 100,000"},
		{"name.trace", "frame " + strings.Repeat("x", 201), "", "limit of 200 bytes"},
		{"scroll.trace", scroll + "wait 2592000000", "--format gif", "limit of 2,000,000 frames"},
		{"steps.scenario", scenario + strings.Repeat("wait 1\n", 1_000_001), "", "limit of 1,000,000"},
		{"garbage.trace", strings.Repeat("dance\n", 1_000_000), "", "more than 1000 diagnostics of this severity"},
		{"copies.layout", doubled + repeatFormat(5000, "var b%d {a}\n"), "", "limit of 16 MiB"},
		{"states.layout", "var x 0\n" + repeatFormat(50_000, "state s%[1]d x=%[1]d\n") + repeatFormat(50_000, "pixel {x} 0 # %d\n"), "", "limit of"},
		{"far.layout", "pixel 32768 0", "", "32767"},
	} {
		t.Run(c.file, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			writeFile(t, dir, c.file, c.text)
			for _, name := range []string{"huge.hex", "huge" + filepath.Ext(c.file)} {
				require.NoError(t, os.Truncate(writeFile(t, dir, name, ""), 1<<30)) // a sparse file
			}
			cmd := exec.Command("sh", "-c", "ulimit -d 1000000; ulimit -t 10; exec oledsnake render "+c.file+" "+c.flags+" >/dev/null")
			cmd.Dir = dir
			out, _ := cmd.CombinedOutput()
			assert.Equal(t, int(exitInvalid), cmd.ProcessState.ExitCode())
			assert.Contains(t, string(out[max(0, len(out)-1000):]), c.expected)
		})
	}
}
