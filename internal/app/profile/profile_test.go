package profile

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/diag"
	"oledsnake/internal/hw/trace"
	"oledsnake/internal/oled"
	"oledsnake/internal/testkit"
	"oledsnake/internal/timeline"
)

// The buses and modes of testdata/firmware/profiled.c.
const (
	hardwareI2C = iota
	softwareI2C
	i2cOnOtherPins
	hardwareSPI
	softwareSPI
)

const (
	movingMode = iota
	stillMode
	slowBusMode
	flickerMode
	blinkMode
	outOfMemoryMode
)

func formatFirmwareLines(file string, bus, mode, duration int) string {
	return fmt.Sprintf("firmware %s\neeprom 0 %d %d\nwait %d\n", file, bus, mode, duration)
}

// runScenario profiles a scenario in testdata/firmware, and returns its warnings and failures as text.
func runScenario(t *testing.T, lines string, options Options) (report *Report, diagnostics string) {
	t.Helper()
	options.OnInputFile = func(string) {}
	var log diag.Log
	input := strings.NewReader("oledsnake scenario 1\n" + lines)
	report, err := Run(t.Context(), "../../../testdata/firmware/test.scenario", input, options, &log)
	require.NoError(t, err)
	for _, diagnostic := range log.Diagnostics {
		if diagnostic.Severity > diag.SeverityInfo {
			diagnostics += diagnostic.Error() + "\n" + diagnostic.Detail
		}
	}
	return report, diagnostics
}

func findCycleShare(report *Report, name string) float64 {
	for _, function := range report.Functions {
		if function.Name == name {
			return function.CycleShare
		}
	}
	return 0
}

func TestFiguresMatchAVRFirmware(t *testing.T) {
	var log bytes.Buffer
	report, diagnostics := runScenario(t, formatFirmwareLines("profiled.elf", hardwareSPI, movingMode, 2000), Options{Log: &log})
	require.Empty(t, diagnostics)
	assert.InDelta(t, 20, *report.FrameRate, 0.05)
	assert.Equal(t, 40, report.FrameCount)
	assert.InDelta(t, 26, int(*report.FirstFrameTime), 4) // one call of compute, and one frame
	assert.InDelta(t, 20*1024*8/8e6, *report.BusUtilization, 0.001)
	assert.InDelta(t, 0.41, findCycleShare(report, "compute"), 0.01)
	assert.Equal(t, fmt.Sprintf("free %d\n", *report.MinFreeRAM), log.String())
	assert.Zero(t, *report.ResetCount)
	assert.Empty(t, report.Causes)

	withoutSymbols, _ := runScenario(t, formatFirmwareLines("profiled.hex", hardwareSPI, movingMode, 2000), Options{})
	assert.Equal(t, report.MinFreeRAM, withoutSymbols.MinFreeRAM)
	assert.Empty(t, withoutSymbols.Functions)
}

// formatSTM32Lines returns a scenario for testdata/firmware/stm32/profiled.c, in which pin PA0 selects SPI.
func formatSTM32Lines(stimulus string, duration int) string {
	return fmt.Sprintf("firmware stm32/profiled.elf\nboard stm32f103\n%s\nwait %d\n", stimulus, duration)
}

func TestFiguresMatchSTM32Firmware(t *testing.T) {
	var log bytes.Buffer
	report, diagnostics := runScenario(t, formatSTM32Lines("pin PA0 high", 2000), Options{Log: &log})
	require.Empty(t, diagnostics)
	assert.InDelta(t, 20, *report.FrameRate, 0.05)
	assert.Equal(t, 40, report.FrameCount)
	assert.InDelta(t, 20*1024*8/4e6, *report.BusUtilization, 0.001)
	assert.InDelta(t, 0.395, findCycleShare(report, "compute"), 0.015) // 19 to 20 ms of each 50
	assert.Equal(t, fmt.Sprintf("free %d \n", *report.MinFreeRAM), log.String(), "the heap counts")
	assert.Zero(t, *report.ResetCount)
	assert.Empty(t, report.Causes)
}

func TestFailedAllocationOfSTM32IsReported(t *testing.T) {
	_, diagnostics := runScenario(t, formatSTM32Lines("pin PA1 high", 100), Options{})
	assert.Regexp(t, `an allocation of 1024 bytes failed in main .*\n    \| no frame buffer\n`, diagnostics)

	_, diagnostics = runScenario(t, formatSTM32Lines("pin PA1 low", 10), Options{}) // after an allocation, before any traffic
	assert.Contains(t, diagnostics, "the display is blank")
	assert.NotContains(t, diagnostics, "allocation")
}

func TestCausesAreNamedWithTheirCost(t *testing.T) {
	for mode, expected := range map[int][]string{
		movingMode:  {`38 of 39 frames were sent in full although only 1.6% of their bytes changed,\s+which wasted 1\d{3} ms`},
		stillMode:   {`38 of 39 frames were sent in full although nothing changed,\s+which wasted 1\d{3} ms`},
		slowBusMode: {`A frame takes 7\d.\d ms over I2C at 143 kHz.*\s+Set the bus clock to 400 kHz, and it would take about 29`, "only 1.6%"},
	} {
		report, _ := runScenario(t, formatFirmwareLines("profiled.elf", hardwareI2C, mode, 2000), Options{})
		require.Len(t, report.Causes, len(expected))
		for i, pattern := range expected {
			assert.Regexp(t, pattern, report.Causes[i])
		}
	}
}

func TestFlickerIsReportedAndBlinkIsNot(t *testing.T) {
	_, diagnostics := runScenario(t, formatFirmwareLines("profiled.elf", hardwareI2C, flickerMode, 1000)+"frame a", Options{})
	assert.Contains(t, diagnostics, "the display flickers")
	_, diagnostics = runScenario(t, formatFirmwareLines("profiled.elf", hardwareI2C, blinkMode, 2000)+"frame a", Options{})
	assert.Empty(t, diagnostics)
}

func TestDarkDisplayIsReportedWithFailedAllocationAndLog(t *testing.T) {
	for _, file := range []string{"profiled.elf", "profiled.hex"} {
		report, diagnostics := runScenario(t, formatFirmwareLines(file, hardwareI2C, outOfMemoryMode, 100), Options{})
		assert.Regexp(t, `an allocation of 1024 bytes failed.*\n    \| no frame buffer\n`, diagnostics)
		assert.Less(t, *report.MinFreeRAM, 1024, "the heap counts")
	}
}

func TestExpectationsFailBelowTheirMinimum(t *testing.T) {
	lines := formatFirmwareLines("profiled.elf", hardwareSPI, movingMode, 2000)
	report, _ := runScenario(t, lines, Options{})
	_, diagnostics := runScenario(t, lines+fmt.Sprint("expect fps 20\nexpect free-ram ", *report.MinFreeRAM), Options{})
	assert.Empty(t, diagnostics)
	_, diagnostics = runScenario(t, lines+fmt.Sprint("expect fps 21\nexpect free-ram ", *report.MinFreeRAM+1), Options{})
	assert.Regexp(t, `scenario:5: expected at least 21 fps, but .* 20 frames.*\n.*scenario:6: expected at least \d+ bytes`, diagnostics)
}

// listDistinctFrames returns the frames of a trace, without repeats and without those that precede the first whole one.
func listDistinctFrames(t *testing.T, text []byte) (frames []oled.Frame) {
	t.Helper()
	var log diag.Log
	for snapshot := range trace.Snapshots(t.Context(), "test.trace", bytes.NewReader(text), timeline.AllFrames, trace.Options{}, &log) {
		isWhole := snapshot.Frame.CountLit() == oled.Height
		if isWhole && (len(frames) == 0 || frames[len(frames)-1] != snapshot.Frame) {
			frames = append(frames, snapshot.Frame)
		}
	}
	require.Empty(t, log.Diagnostics)
	return frames
}

// decodeVCD returns what sigrok-cli prints for the display's bus.
func decodeVCD(t *testing.T, dump []byte, isSPI bool) []byte {
	t.Helper()
	testkit.RequireTool(t, "sigrok-cli", "--version")
	path := filepath.Join(t.TempDir(), "test.vcd")
	require.NoError(t, os.WriteFile(path, dump, 0o600))
	decoder := []string{"-P", "i2c:scl=scl:sda=sda"}
	if isSPI {
		decoder = []string{"-P", "spi:clk=clk:mosi=mosi:miso=dc:cs=cs", "-A", "spi=mosi-transfer:miso-transfer"}
	}
	output, err := exec.Command("sigrok-cli", append(decoder, "-I", "vcd:compress=20", "-i", path)...).Output()
	require.NoError(t, err)
	return output
}

func TestTraceAndVCDHoldTheFramesOfEveryBus(t *testing.T) {
	expected := make([]oled.Frame, 2)
	for column := range expected {
		expected[column].FillRect(oled.Box(column, 0, 1, oled.Height), oled.On)
	}
	// Each run ends between its second and third frame.
	scenarios := map[string]string{
		"STM32 I2C": formatSTM32Lines("pin PA0 low", 255),
		"STM32 SPI": formatSTM32Lines("pin PA0 high", 110),
	}
	busNames := []string{"AVR I2C", "AVR bit-banged I2C", "AVR I2C on other pins", "AVR SPI", "AVR bit-banged SPI"}
	for bus, duration := range []int{hardwareI2C: 110, softwareI2C: 250, i2cOnOtherPins: 250, hardwareSPI: 110, softwareSPI: 155} {
		scenarios[busNames[bus]] = formatFirmwareLines("profiled.elf", bus, movingMode, duration)
	}
	for name, lines := range scenarios {
		t.Run(name, func(t *testing.T) {
			var dump, traffic bytes.Buffer
			runScenario(t, lines, Options{VCD: &dump, Trace: &traffic})
			assert.Equal(t, expected, listDistinctFrames(t, traffic.Bytes()))
			assert.Equal(t, expected, listDistinctFrames(t, decodeVCD(t, dump.Bytes(), strings.HasSuffix(name, "SPI"))))
		})
	}
}

func TestVCDOfScriptHoldsItsFramesAndChipFiguresAreOmitted(t *testing.T) {
	testkit.RequireTool(t, "micropython", "-c", "pass")
	script := filepath.Join(t.TempDir(), "main.py")
	require.NoError(t, os.WriteFile(script, []byte(`
from machine import Pin, SPI
spi, dc, cs = SPI(0), Pin(4, Pin.OUT), Pin(5, Pin.OUT, value=1)
for level, data in (0, b"\x8d\x14\x20\x00\xa1\xc8\xaf"), (1, (b"\xff" + bytes(127)) * 8):
    dc(level)
    cs(0)
    spi.write(data)
    cs(1)
`), 0o600))
	var dump bytes.Buffer
	report, diagnostics := runScenario(t, "micropython "+script+"\npanel spi dc=4 cs=5\nwait 100", Options{VCD: &dump})
	require.Empty(t, diagnostics)
	assert.Len(t, listDistinctFrames(t, decodeVCD(t, dump.Bytes(), true)), 1)
	assert.Nil(t, report.MinFreeRAM)
	assert.Empty(t, report.Functions)
}

// heapSampler records the largest live heap at any write.
type heapSampler struct{ maxSize uint64 }

func (s *heapSampler) Write(data []byte) (int, error) {
	if bytes.Contains(data, []byte("wait")) {
		var statistics runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&statistics)
		s.maxSize = max(s.maxSize, statistics.HeapAlloc)
	}
	return len(data), nil
}

func TestOutputsAreStreamed(t *testing.T) {
	var short, long heapSampler
	runScenario(t, formatFirmwareLines("profiled.elf", hardwareI2C, movingMode, 300), Options{VCD: io.Discard, Trace: &short})
	runScenario(t, formatFirmwareLines("profiled.elf", hardwareI2C, movingMode, 1800), Options{VCD: io.Discard, Trace: &long})
	assert.Less(t, long.maxSize, 2*short.maxSize)
}

func TestFlickerOfScriptIsReportedWithOrWithoutSleep(t *testing.T) {
	testkit.RequireTool(t, "micropython", "-c", "pass")
	for loopBody, flickers := range map[string]bool{
		"show(0); show(1)":                             true,
		"show(0); show(1); sleep_ms(100)":              true,
		"show(0); sleep_ms(30); show(1); sleep_ms(30)": false,
	} {
		script := filepath.Join(t.TempDir(), "main.py")
		require.NoError(t, os.WriteFile(script, []byte(`
from machine import I2C
from time import sleep_ms
bus = I2C(0)
bus.writeto(0x3C, b"\x00\x8d\x14\x20\x00\xa1\xc8\xaf")
def show(value):
    bus.writeto(0x3C, b"\x40" + bytes([value]) * 1024)
while True:
    `+loopBody), 0o600))
		_, diagnostics := runScenario(t, "micropython "+script+"\nwait 1000\nframe a", Options{})
		assert.Equal(t, flickers, strings.Contains(diagnostics, "the display flickers"), loopBody)
	}
}
