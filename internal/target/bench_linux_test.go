package target_test

import (
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"oledsnake/internal/mcu/avr"
	"oledsnake/internal/oled"
	"oledsnake/internal/testkit"
)

// BenchmarkFirmware runs an emulated second of testdata/firmware/work.c, including the
// display, and then the same duration on Debian's simavr. Both are timed in seconds of CPU.
func BenchmarkFirmware(b *testing.B) {
	testkit.RequireTool(b, "gcc", "-E", "-include", "simavr/sim_avr.h", "-xc", "/dev/null")
	peer := filepath.Join(b.TempDir(), "race")
	build := exec.Command("gcc", "-O2", "-o", peer, firmwareDirectory+"peer/race.c", "-lsimavr")
	output, err := build.CombinedOutput()
	require.NoError(b, err, "%s", output)

	for _, workload := range []string{"compute", "draw", "wait"} {
		b.Run(workload, func(b *testing.B) {
			file := "work-" + workload + ".hex"
			emulatorSeconds := measureFirmware(b, file)
			cycles := strconv.FormatInt(int64(b.N)*avr.DefaultFrequency, 10)
			output, err := exec.Command(peer, firmwareDirectory+file, cycles).Output()
			require.NoError(b, err)
			peerSeconds, err := strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
			require.NoError(b, err)
			b.ReportMetric(peerSeconds/emulatorSeconds, "x-simavr")
		})
	}
}

// BenchmarkGame runs an emulated second of an Arduboy game that never sleeps, on which simavr stalls.
func BenchmarkGame(b *testing.B) {
	measureFirmware(b, "work-game.hex")
	testkit.ReportBaselineUnits(b, b.N)
}

// measureFirmware runs file for one emulated second per iteration, and returns the CPU time in seconds.
func measureFirmware(b *testing.B, file string) float64 {
	b.Helper()
	f := startFirmware(b, file)
	startSeconds := readCPUSeconds(b)
	for b.Loop() {
		f.advanceBy(oled.Millis(1000))
	}
	elapsedSeconds := readCPUSeconds(b) - startSeconds
	require.NotZero(b, f.captureFrame())
	require.Empty(b, f.validateEnd())
	b.ReportMetric(float64(b.N)*avr.DefaultFrequency/1e6/elapsedSeconds, "MHz")
	return elapsedSeconds
}

func readCPUSeconds(b *testing.B) float64 {
	b.Helper()
	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}
