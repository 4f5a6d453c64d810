package main

import (
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"oledsnake/oledtest"
)

// workload is a command with an input of variable size.
type workload struct {
	name  string
	size  int // approximate maximum size in real use
	files func(size int) map[string]string
	// changes, if set, generates files that replace inputs after the goldens are written, so that the check fails.
	changes func(size int) map[string]string
	args    string
}

// repeatFormat concatenates count copies of format, with each copy's index substituted for %[1]d.
func repeatFormat(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// generateNoiseTrace returns a generator of a trace in which each frame has 64 new random bytes.
func generateNoiseTrace(seed uint64) func(int) map[string]string {
	return func(frames int) map[string]string {
		random := rand.NewChaCha8([32]byte{byte(seed)})
		patch := make([]byte, 64)
		var text strings.Builder
		text.WriteString("cmd 8d 14 20 00 af\ndata" + strings.Repeat(" 00", 1024) + "\n")
		for i := range frames {
			_, _ = random.Read(patch)
			fmt.Fprintf(&text, "data % x\nwait 20\nframe f%d\n", patch, i)
		}
		return map[string]string{"a.trace": text.String()}
	}
}

// generateRepeatedLines returns a generator of one file: head, followed by repetitions of lines.
func generateRepeatedLines(name, head, lines string) func(int) map[string]string {
	return func(count int) map[string]string { return map[string]string{name: head + repeatFormat(count, lines)} }
}

// generateCopies returns a generator of identical files.
func generateCopies(extension, text string) func(int) map[string]string {
	return func(count int) map[string]string {
		files := map[string]string{}
		for i := range count {
			files[fmt.Sprint(i, extension)] = text
		}
		return files
	}
}

// generateLongLog returns a scenario with an expectation for 1% of its program's log lines.
func generateLongLog(expectationCount int) map[string]string {
	head := "oledsnake scenario 1\nprogram sh log.sh\nwait 10\n"
	return map[string]string{
		"log.sh":     fmt.Sprintf("echo cmd 8d 14 af a5\nseq -f 'reading %%.0f of the sensor' %d >&2\n", 100*expectationCount),
		"a.scenario": head + repeatFormat(expectationCount, "expect output \"%[1]d1 of the\"\n"),
	}
}

// menuScenario starts the AVR menu example, and waits for its first frame.
var menuScenario = fmt.Sprintf("oledsnake scenario 1\nfirmware %q\nbutton down 3\nwait 200\n",
	filepath.Join(repositoryRoot, "examples/firmware/menu/menu.hex"))

func listWorkloads() []workload {
	presses := "press down\nwait 200\nframe f%[1]d\n"
	turns := "press up\nwait 300\npress right\nwait 300\npress ok\nframe f%[1]d\n"
	replay := generateRepeatedLines("a.replay", "oledsnake replay 2\nedition blocks\nwalls wrap\n", turns)
	layout := generateRepeatedLines("a.layout", "", "clear\ntext 0 0 \"frame %[1]d\"\nrect 0 20 90 9\nframe f%[1]d\n")
	return []workload{
		{name: "trace-check", size: 1000, files: generateNoiseTrace(1), args: "check ."},
		{name: "trace-gif", size: 1000, files: generateNoiseTrace(1), args: "render a.trace -o a.gif"},
		{name: "replay-check", size: 1000, files: replay, args: "check ."},
		{name: "replay-gif", size: 1000, files: replay, args: "render a.replay -o a.gif"},
		{name: "layout-check", size: 1000, files: layout, args: "check ."},
		{name: "layout-gif", size: 1000, files: layout, args: "render a.layout -o a.gif"},
		{name: "firmware-presses", size: 50, files: generateRepeatedLines("a.scenario", menuScenario, presses), args: "check ."},
		{name: "firmware-scenarios", size: 20, files: generateCopies(".scenario", menuScenario), args: "check ."},
		{name: "expect-output", size: 100, files: generateLongLog, args: "check ."},
		{name: "failures-junit", size: 100, files: generateNoiseTrace(1), changes: generateNoiseTrace(2), args: "check . --junit junit.xml"},
		{name: "failures-report", size: 100, files: generateNoiseTrace(1), changes: generateNoiseTrace(2), args: "check . --report page.html"},
		{name: "failures-diff-dir", size: 100, files: generateNoiseTrace(1), changes: generateNoiseTrace(2), args: "check . --diff-dir diffs"},
	}
}

// BenchmarkLarge runs each workload at 1x and 10x its size, to detect superlinear time or memory.
func BenchmarkLarge(b *testing.B) {
	program := buildProgram(b)
	runAtBothSizes := func(name string, size int, measure func(b *testing.B, program string, size int)) {
		for _, size := range []int{size, 10 * size} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) { measure(b, program, size) })
		}
	}
	for _, w := range listWorkloads() {
		runAtBothSizes(w.name, w.size, w.measure)
	}
	for _, w := range viewWorkloads {
		runAtBothSizes("view-"+w.fileName, w.size, w.measure)
	}
	runAtBothSizes("review", 300, measureReview)
}

func (w workload) measure(b *testing.B, program string, size int) {
	b.Helper()
	b.Chdir(b.TempDir())
	writeFiles(b, w.files(size))
	mustRun(b, program, "check", "--update", ".")
	expectedCode := 0
	if w.changes != nil {
		writeFiles(b, w.changes(size))
		expectedCode = int(exitFailed)
	}

	// A direct child would inherit this process's peak RSS, so GNU time measures the memory.
	args := append([]string{"--quiet", "--format=%M", "--output=kilobytes", program}, strings.Fields(w.args)...)
	for b.Loop() {
		cmd := exec.Command("time", args...)
		output, _ := cmd.CombinedOutput()
		require.Equal(b, expectedCode, cmd.ProcessState.ExitCode(), "%s", output)
	}
	text, err := os.ReadFile("kilobytes")
	require.NoError(b, err)
	kilobytes, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
	require.NoError(b, err)
	b.ReportMetric(kilobytes/1024, "MB")
}

func writeFiles(b *testing.B, files map[string]string) {
	b.Helper()
	for name, text := range files {
		writeFile(b, ".", name, text)
	}
}

// BenchmarkGoTest times the per-frame operations of oledtest.
func BenchmarkGoTest(b *testing.B) {
	const address = 0x3c
	b.Chdir(b.TempDir())
	panel := oledtest.NewPanel(b)
	require.NoError(b, panel.Tx(address, []byte{0x00, 0x8d, 0x14, 0x20, 0x00, 0xaf}, nil))
	frameBytes := []byte("\x40" + strings.Repeat("\xa5\x3c", 512))

	b.Run("send", func(b *testing.B) {
		for b.Loop() {
			require.NoError(b, panel.Tx(address, frameBytes, nil))
		}
	})
	require.NoError(b, panel.Tx(address, frameBytes, nil))
	for name, img := range map[string]image.Image{"golden-panel": panel, "golden-image": image.NewRGBA(panel.Bounds())} {
		b.Run(name, func(b *testing.B) {
			b.Setenv("OLEDSNAKE_UPDATE", "1")
			oledtest.Golden(b, name, img)
			b.Setenv("OLEDSNAKE_UPDATE", "")
			for b.Loop() {
				oledtest.Golden(b, name, img)
			}
		})
	}
	b.Run("check", func(b *testing.B) {
		for b.Loop() {
			oledtest.Check(b, dashboard)
		}
	})
}
