package stm32

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/mcu"
)

// peripheralCases has the results that the reference manuals give for the cases of lab.c.
var peripheralCases = []struct {
	name, input        string
	expected           string
	expectedF4         string // if it differs
	expectedBusTraffic string
}{
	{name: "clock switches once the PLL is ready", input: "c", expected: "0 2"},
	{name: "pulls, BSRR priority, bit-banding and the port lock", input: "g", expected: "0 1 0 1 0 3", expectedF4: "0 1 0 1 0 1"},
	{name: "EXTI follows the selected port and edges", input: "x", expected: "0 2 6"},
	{name: "timer preloads PSC, compares, and stops after one pulse", input: "t", expected: "1000 5000 11000 21000 0"},
	{name: "center-aligned timer on a divided bus", input: "T", expected: "1 7 1"},
	{name: "encoder counts four edges in each direction", input: "e", expected: "4 0 65532"},
	{name: "PWM input captures the period and the pulse", input: "p", expected: "1 80 30"},
	{
		name: "I2C NACK, write, and reads of 1, 2 and 4 bytes", input: "i", expected: "0 1 1 2 3 4 5 6 7",
		expectedBusTraffic: "start:a2 stop start:a0 1 2 3 stop start:a1 read stop start:a1 read read stop start:a1 read read read read stop",
	},
	{
		name: "I2C with DMA and a repeated START", input: "I", expected: "1 2 3",
		expectedBusTraffic: "start:a0 7 8 9 start:a1 read read read stop",
	},
	{name: "SPI frame formats, DMA and overrun", input: "s", expected: "240 254 1", expectedBusTraffic: "f ff 1 80 11 22 33"},
	{name: "USART with DMA, idle line and half duplex", input: "uabc", expected: "-a-c"},
	{name: "ADC scans by DMA at a timer's trigger", input: "a", expected: "80 2 40 640 1495"},
	{name: "DMA copies memory, and CRC", input: "m", expected: "from flash 7 df8a8a2b", expectedF4: "from flash 48 df8a8a2b"},
	{name: "RTC alarm ends Stop mode", input: "r", expected: "1 101", expectedF4: "1 236301"},
	{name: "flash is erased and programmed", input: "f", expected: "0"},
}

func TestPeripheralsFollowTheReferenceManuals(t *testing.T) {
	for _, c := range peripheralCases {
		for file, expected := range map[string]string{labF103: c.expected, labF407: cmp.Or(c.expectedF4, c.expected)} {
			t.Run(c.name+"/"+file, func(t *testing.T) {
				circuit, stop := runLab(t, file, c.input, 4*mcu.Second)
				assert.Zero(t, stop)
				assert.Equal(t, expected, strings.TrimSpace(circuit.serial.String()))
				assert.Equal(t, c.expectedBusTraffic, strings.TrimSpace(circuit.traffic.String()))
				assert.Empty(t, circuit.warnings)
			})
		}
	}
}

func TestClockTreeSetsTheCoreFrequency(t *testing.T) {
	for _, c := range []struct {
		file             string
		crystalHz        int
		pllHz, dividedHz float64
	}{
		{labF103, 0, 72e6, 2e6},
		{labF103, 4e6, 36e6, 2e6},
		{labF407, 0, 168e6, 4e6}, // PLLM implies 25 MHz
		{labF407, 20e6, 134.4e6, 4e6},
	} {
		circuit := startLab(t, c.file, "c", Config{CrystalHz: c.crystalHz})
		circuit.chip.Run(mcu.Second)
		edges := circuit.edgeTimes
		require.Len(t, edges, 4)
		const pulseCycles = 100_000
		assert.InEpsilon(t, c.pllHz, pulseCycles*1e9/float64(edges[1]-edges[0]), 0.001, c)
		assert.InEpsilon(t, c.dividedHz, pulseCycles*1e9/float64(edges[3]-edges[2]), 0.001, c)
	}
}

func TestI2CByteTakesNineClockPeriods(t *testing.T) {
	circuit := startLab(t, labF103, "0", Config{})
	circuit.chip.Run(20 * mcu.Millisecond)
	circuit.traffic.Reset()
	circuit.chip.Run(29 * mcu.Millisecond)
	assert.Len(t, strings.Fields(circuit.traffic.String()), 100)
}

func TestResetsHaveTheirCauseAndTime(t *testing.T) {
	for _, c := range []struct {
		file, input, cause string
		expectedTime       mcu.Time
		expectedFlags      string
	}{
		{labF103, "w", "independent watchdog", 150 * mcu.Millisecond, "2c"},
		{labF407, "w", "independent watchdog", 150 * mcu.Millisecond, "2e"},
		{labF103, "W", "window watchdog", 64 * 4096 * mcu.Second / 8e6, "4c"},
		{labF407, "L", "NVIC_SystemReset", 0, "1e"},
	} {
		circuit, stop := runLab(t, c.file, c.input, mcu.Second)
		assert.Equal(t, mcu.SelfReset, stop.Reason)
		assert.Contains(t, stop.Cause, c.cause)
		assert.InDelta(t, int64(c.expectedTime), int64(circuit.chip.Now()), 500_000)
		assert.Equal(t, c.expectedFlags+" 0 0 ", circuit.runCase("?"))
	}
}

func TestStandbyModeKeepsTheBackupDomainAndIsNoFailure(t *testing.T) {
	for file, flags := range powerOnFlags {
		circuit, _ := runLab(t, file, "R", 2900*mcu.Millisecond)
		assert.Equal(t, "sleeps in Standby mode", circuit.chip.DescribeWait())
		assert.Zero(t, circuit.chip.Run(3100*mcu.Millisecond))
		assert.Equal(t, flags+" 1 1234 ", circuit.runCase("?"))
	}
}

func TestSavedFlashPagesReachTheNextRun(t *testing.T) {
	for _, file := range []string{labF103, labF407} {
		first, _ := runLab(t, file, "f", mcu.Millisecond)
		first.chip.Reset()
		assert.Equal(t, "1 ", first.runCase("f"))
		assert.Positive(t, first.chip.StorageChangeCount())

		second := startLab(t, file, "", Config{})
		copy(second.chip.StorageBytes(), first.chip.StorageBytes())
		clear(second.chip.StorageBytes()[:16]) // a save that a larger build's code has since replaced
		assert.Equal(t, "2 ", second.runCase("f"))
	}
}

func TestCalendarCarries(t *testing.T) {
	for _, c := range []struct{ control, time, date, expectedTime, expectedDate uint32 }{
		{0, 0x235959, 0x24_2228, 0, 0x24_4229},
		{0, 0x235959, 0x99_F231, 0, 0x00_2101},
		{rtcTwelveHour, 0x115959, 0x2101, rtcPM | 0x120000, 0x2101},
		{rtcTwelveHour, rtcPM | 0x115959, 0x2101, 0x120000, 0x4102},
	} {
		chip := startLab(t, labF407, "", Config{}).chip
		rtc := chip.rtc.(*calendarRTC)
		copy(rtc.words[:], []uint32{c.time, c.date, c.control})
		rtc.hz = lseHz
		rtc.handleEvent()
		assert.Equal(t, []uint32{c.expectedTime, c.expectedDate}, rtc.words[:2])
	}
}

func TestOnlyTheF407HasCCMRAM(t *testing.T) {
	circuit, _ := runLab(t, labF407, "N", mcu.Millisecond)
	assert.Equal(t, "77 ", circuit.serial.String())
	_, stop := runLab(t, labF103, "N", mcu.Millisecond)
	assert.Contains(t, stop.Cause, "writes to the invalid address 0x1000fffc")
}
