package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/testkit"
)

// These benchmarks time complete processes of the release build and of its peers.

// The terminal size, which fits the display in half blocks with its border.
const (
	benchColumns = 132
	benchRows    = 36
)

var (
	luma      = []string{testkit.Python, filepath.Join(repositoryRoot, "testdata/peers/luma_screen.py")}
	dashboard = filepath.Join(repositoryRoot, "examples/layouts/dashboard.layout")
)

func buildProgram(b *testing.B) string {
	b.Helper()
	program := filepath.Join(b.TempDir(), "oledsnake")
	cmd := exec.Command("go", "build", "-o", program, ".")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	require.NoError(b, cmd.Run())
	return program
}

func startInTerminal(b *testing.B, command ...string) *testkit.Terminal {
	b.Helper()
	return testkit.Start(b, benchColumns, benchRows, exec.Command(command[0], command[1:]...))
}

func countBytesWritten(term *testkit.Terminal) int {
	bytes, _ := term.OutputCounts()
	return bytes
}

// newOutputCondition returns a condition that is true once the program has written byteCount more bytes.
func newOutputCondition(term *testkit.Terminal, byteCount int) func() bool {
	before := countBytesWritten(term)
	return func() bool { return countBytesWritten(term) >= before+byteCount }
}

// readThreadStats returns, for each thread of the process, the number that follows label in the /proc file.
func readThreadStats(term *testkit.Terminal, file, label string) (values []float64) {
	paths, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/%s", term.Cmd.Process.Pid, file))
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		_, rest, _ := strings.Cut(string(text), label)
		var value float64
		_, _ = fmt.Sscan(rest, &value)
		values = append(values, value)
	}
	return values
}

func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}

func readCPUTime(term *testkit.Terminal) time.Duration {
	return time.Duration(sum(readThreadStats(term, "schedstat", "")))
}

func countWakeUps(term *testkit.Terminal) float64 {
	return sum(readThreadStats(term, "status", "\nvoluntary_ctxt_switches:"))
}

func readPeakMegabytes(term *testkit.Terminal) float64 {
	return readThreadStats(term, "status", "VmHWM:")[0] / 1024
}

// BenchmarkFirstFrame reports median start-up times, alternating the programs so that they run under equal load. The
// ratio compares view with luma, because both draw the dashboard.
func BenchmarkFirstFrame(b *testing.B) {
	program := buildProgram(b)
	var playTimes, viewTimes, lumaTimes []float64
	for b.Loop() {
		playTimes = append(playTimes, measureFirstFrame(b, benchColumns, benchRows, program, "--edition", "classic"))
		viewTimes = append(viewTimes, measureFirstFrame(b, benchColumns, benchRows, program, "view", dashboard))
		lumaTimes = append(lumaTimes, measureFirstFrame(b, benchColumns, benchRows, append(luma, "show", "-")...))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(playTimes), "ms")
	b.ReportMetric(median(viewTimes), "view-ms")
	b.ReportMetric(median(lumaTimes), "luma-ms")
	b.ReportMetric(median(lumaTimes)/median(viewTimes), "x-luma")
}

// measureFirstFrame returns the milliseconds until command has written frameBytes, which exceeds any initialization
// output. It reads the pty directly, to exclude the emulator's time.
func measureFirstFrame(b *testing.B, columns, rows uint16, command ...string) float64 {
	b.Helper()
	const frameBytes = 4000
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = []string{"HOME=" + b.TempDir(), "TERM=xterm-256color", "LANG=C.UTF-8"}
	start := time.Now()
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: columns, Rows: rows})
	require.NoError(b, err)
	defer terminal.Close()
	_, err = io.CopyN(io.Discard, terminal, frameBytes)
	elapsed := time.Since(start)
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	require.NoError(b, err, "%s drew no frame", command)
	return elapsed.Seconds() * 1000
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func BenchmarkSaveToScreen(b *testing.B) {
	dir := b.TempDir()
	term := startInTerminal(b, buildProgram(b), "view", writeFile(b, dir, "a.layout", ""))
	term.WaitForText("q quit")
	var total time.Duration
	for i := 0; b.Loop(); i++ {
		time.Sleep(20 * time.Millisecond)
		drawn := newOutputCondition(term, 8)
		start := time.Now()
		writeFile(b, dir, "a.layout", fmt.Sprintf("pixel %d 48\ninclude %q", i%128, dashboard))
		term.WaitUntil("the frame", drawn)
		total += term.LastWrite().Sub(start)
	}
	b.ReportMetric(float64(total)/float64(b.N), "ns/op")
}

// BenchmarkOneFrame reports the median times of render and check, alternating each with luma.
func BenchmarkOneFrame(b *testing.B) {
	program := buildProgram(b)
	b.Chdir(b.TempDir())
	// luma draws one frame, so the copy of the dashboard omits the extra state.
	require.NoError(b, os.CopyFS(".", os.DirFS(filepath.Dir(dashboard))))
	layoutText, err := os.ReadFile(dashboard)
	require.NoError(b, err)
	layout := writeFile(b, ".", "single.layout", strings.Replace(string(layoutText), "\nstate ", "\n# state ", 1))
	mustRun(b, program, "check", "--update", layout)
	mustRun(b, append(luma, "render", "luma.png")...)

	for _, args := range [][]string{{"render", layout, "-o", "oledsnake.png"}, {"check", layout}} {
		b.Run(args[0], func(b *testing.B) {
			var times, lumaTimes []float64
			for b.Loop() {
				times = append(times, measureMilliseconds(b, append([]string{program}, args...)))
				lumaTimes = append(lumaTimes, measureMilliseconds(b, append(luma, args[0], "luma.png")))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(times), "ms")
			b.ReportMetric(median(lumaTimes), "luma-ms")
			b.ReportMetric(median(lumaTimes)/median(times), "x-luma")
		})
	}
}

func measureMilliseconds(b *testing.B, command []string) float64 {
	b.Helper()
	start := time.Now()
	mustRun(b, command...)
	return time.Since(start).Seconds() * 1000
}

func BenchmarkCommand(b *testing.B) {
	program := buildProgram(b)
	b.Chdir(b.TempDir())
	mustRun(b, program, "solve", "--edition", "touch", "--seed", "1", "-o", "touch.replay")
	mustRun(b, program, "solve", "--edition", "pixel", "--seed", "1", "-o", "pixel.replay")
	for _, n := range []int{1000, 10000} {
		require.NoError(b, os.Mkdir(fmt.Sprint(n), 0o777))
		for i := range n {
			writeFile(b, fmt.Sprint(n), fmt.Sprint(i, ".layout"), fmt.Sprintf("include %q", dashboard))
		}
	}
	mustRun(b, program, "check", "--update", ".")

	for _, c := range []struct {
		name    string
		command []string
	}{
		{"check-1000", []string{program, "check", "1000"}},
		{"check-10000", []string{program, "check", "10000"}},
		{"check-touch-game", []string{program, "check", "touch.replay"}},
		{"gif-touch-game", []string{program, "render", "touch.replay", "-o", "touch.gif"}},
		{"gif-pixel-game", []string{program, "render", "pixel.replay", "-o", "pixel.gif"}},
		{"font", []string{program, "font", "8x16", "--text", "21°C 天气晴", "-o", "glyphs.h"}},
		{"solve", []string{program, "solve", "--edition", "touch", "--seed", "1"}},
		{"compile", []string{program, "compile", dashboard, "-o", "dashboard.h"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				mustRun(b, c.command...)
			}
			testkit.ReportBaselineUnits(b, b.N)
		})
	}
}
