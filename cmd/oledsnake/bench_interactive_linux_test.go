package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color/palette"
	"image/gif"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"oledsnake/internal/testkit"
)

// viewWorkload is a source of variable size for view.
type viewWorkload struct {
	fileName string
	size     int // approximate maximum size in real use
	// generate returns the source. Its two versions, 0 and 1, differ in the frame that is displayed after the seek.
	generate func(size, version int) string
	// seekKeys, if not empty, pause at a distant frame, whose status contains seekStatus.
	seekKeys, seekStatus string
}

const lastFrame = "frame end"

func generateRandomBytes(count, seed int) []byte {
	data := make([]byte, count)
	_, _ = rand.NewChaCha8([32]byte{byte(seed)}).Read(data)
	return data
}

func generateFullFrameTrace(frameCount, version int) string {
	frame := fmt.Sprintf("data % x\nwait 20\n", generateRandomBytes(1024, 0))
	otherFrame := fmt.Sprintf("data % x\nwait 20\n", generateRandomBytes(1024, 1+version))
	return "cmd 8d 14 20 00 af\n" + strings.Repeat(frame+otherFrame, frameCount/2) + lastFrame
}

func generateLongReplay(turnCount, version int) string {
	head := fmt.Sprintf("oledsnake replay 2\nedition blocks\nwalls wrap\nseed %d\n", version)
	return head + strings.Repeat("press up\nwait 300\npress right\nwait 300\npress ok\n", turnCount/2) + lastFrame
}

func generateMenuScenario(pressCount, version int) string {
	return menuScenario + strings.Repeat("press down\nwait 200\n", pressCount+version) + lastFrame
}

func generateAnimatedLayout(frameCount, version int) string {
	head := fmt.Sprintf("var width %d\nvar top 20\nstate lower top=30\n", 90+version)
	return head + repeatFormat(frameCount, "clear\ntext 0 0 \"frame %d\"\nrect 0 {top} {width} 9\nwait 20\n")
}

func generateGolden(frameCount, version int) string {
	rows := strings.Repeat(strings.Repeat([]string{"#.", ".#"}[version], 64)+"\n", 64)
	return repeatFormat(frameCount, "frame f%d\n"+rows)
}

func generateHeader(imageCount, version int) string {
	data := strings.ReplaceAll(fmt.Sprintf("% #x", generateRandomBytes(1024, version)), " ", ", ")
	return fmt.Sprintf("const unsigned char frames[%d][1024] = {\n%s};\n", imageCount, strings.Repeat("{"+data+"},\n", imageCount)) +
		"void loop() { display.drawBitmap(0, 0, frames[i], 128, 64, WHITE); }\n"
}

// newGIFGenerator returns a generator of GIFs of width by height pixels, whose frames are equal.
func newGIFGenerator(width, height int) func(int, int) string {
	return func(frameCount, version int) string {
		frame := image.NewPaletted(image.Rect(0, 0, width, height), palette.Plan9)
		for i := range frame.Pix {
			frame.Pix[i] = byte(i%width + i/width + 128*version)
		}
		var animation gif.GIF
		for range frameCount {
			animation.Image = append(animation.Image, frame)
			animation.Delay = append(animation.Delay, 4)
		}
		var encoded bytes.Buffer
		_ = gif.EncodeAll(&encoded, &animation) // view reports an invalid file
		return encoded.String()
	}
}

var viewWorkloads = []viewWorkload{
	{"a.trace", 1000, generateFullFrameTrace, "n", lastFrame},
	{"a.replay", 2000, generateLongReplay, "n", lastFrame},
	{"a.scenario", 50, generateMenuScenario, "n", lastFrame},
	{"a.layout", 1000, generateAnimatedLayout, " \t", "lower"},
	{"a.golden", 1000, generateGolden, "", ""},
	{"a.h", 100, generateHeader, "", ""},
	{"panel.gif", 300, newGIFGenerator(128, 64), "", ""},
	{"video.gif", 50, newGIFGenerator(480, 270), "", ""},
}

// stopwatch sums the wall time and the program's CPU time of each kind of interaction.
type stopwatch map[string]time.Duration

// measure times action, which must return once the program has displayed its result.
func (s stopwatch) measure(name string, term *testkit.Terminal, action func()) {
	start, startCPUTime := time.Now(), readCPUTime(term)
	action()
	s[name+"-ms"] += time.Since(start)
	s[name+"-cpu-ms"] += readCPUTime(term) - startCPUTime
}

// measureStart times the program from its start until hasDrawn returns true.
func (s stopwatch) measureStart(term *testkit.Terminal, hasDrawn func() bool) {
	term.WaitUntil("the first frame", hasDrawn)
	s["first-ms"] += time.Since(term.Started)
	s["first-cpu-ms"] += readCPUTime(term)
}

func (s stopwatch) report(b *testing.B) {
	b.Helper()
	b.ReportMetric(0, "ns/op")
	for unit, total := range s {
		b.ReportMetric(total.Seconds()*1000/float64(b.N), unit)
	}
}

// measure reports the time to the first frame, to the last frame and from a save to the screen, and the peak memory.
func (w viewWorkload) measure(b *testing.B, program string, size int) {
	b.Helper()
	dir := b.TempDir()
	versions := []string{w.generate(size, 0), w.generate(size, 1)}
	times := stopwatch{}
	for b.Loop() {
		path := writeFile(b, dir, w.fileName, versions[0])
		newPath := writeFile(b, dir, "new", versions[1])
		term := startInTerminal(b, program, "view", path)
		times.measureStart(term, func() bool { return strings.Contains(term.Pixels(), "#") })
		if w.seekKeys != "" {
			times.measure("seek", term, func() {
				term.Send(w.seekKeys)
				term.WaitForText(w.seekStatus)
			})
		}
		term.Send("\x1b[A") // the response to this key follows the whole frame
		term.WaitForText("x 0, y 0")
		pixels := term.Pixels()
		times.measure("reload", term, func() {
			require.NoError(b, os.Rename(newPath, path))
			term.WaitUntil("the new version", func() bool { return term.Pixels() != pixels })
		})
		b.ReportMetric(readPeakMegabytes(term), "MB")
		term.Send("q")
		require.Zero(b, term.WaitForExit())
	}
	times.report(b)
}

// measureReview reports the time to the first of failureCount frames that differ from their golden, the times to skip
// and to accept one, and the peak memory.
func measureReview(b *testing.B, program string, failureCount int) {
	b.Helper()
	dir := b.TempDir()
	times := stopwatch{}
	for b.Loop() {
		writeFile(b, dir, "a.trace", generateNoiseTrace(1)(failureCount)["a.trace"])
		mustRun(b, program, "check", "--update", dir)
		writeFile(b, dir, "a.trace", generateNoiseTrace(2)(failureCount)["a.trace"])
		term := startInTerminal(b, program, "review", filepath.Join(dir, "a.trace"))
		times.measureStart(term, func() bool { return strings.Contains(term.Text(), " 1 of ") })
		times.measure("skip", term, func() {
			term.Send("n")
			term.WaitForText(" 2 of ")
		})
		times.measure("accept", term, func() {
			term.Send("y")
			term.WaitForText(" 3 of ")
		})
		b.ReportMetric(readPeakMegabytes(term), "MB")
		term.Send("q")
		require.Equal(b, int(exitFailed), term.WaitForExit())
	}
	times.report(b)
}
