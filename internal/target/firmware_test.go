package target_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/device"
	"oledsnake/internal/diag"
	"oledsnake/internal/hw/board"
	"oledsnake/internal/oled"
	"oledsnake/internal/script"
	"oledsnake/internal/target"
	"oledsnake/internal/target/process"
)

// The builds of testdata/firmware/lab.c, whose single-letter commands these tests send.
const (
	uno            = "lab-atmega328p.hex"
	unoWithSymbols = "lab-atmega328p.elf"
	leonardo       = "lab-atmega32u4.hex"
	mega           = "lab-atmega2560.hex"
)

// The commands that draw the test pattern over each bus.
const (
	hardwareI2C             = "0"
	bitBangedI2C            = "1"
	bitBangedI2COnOtherPins = "2"
	hardwareSPI             = "3"
	bitBangedSPI            = "4"
)

const firmwareDirectory = "../../testdata/firmware/"

// fixture is a running target and its log.
type fixture struct {
	target.Target
	tb     testing.TB
	output *process.Log
	now    oled.Millis
}

// parseSetup returns the setup for a file in firmwareDirectory, with the given header lines.
func parseSetup(tb testing.TB, file string, lines ...string) *target.Setup {
	tb.Helper()
	setup := target.NewSetup("firmware", file)
	setup.Dir = firmwareDirectory
	for i, text := range lines {
		require.NoError(tb, setup.ParseLine(parseLine(tb, i+1, text)))
	}
	return &setup
}

func parseLine(tb testing.TB, number int, text string) target.Line {
	tb.Helper()
	words, err := script.Split([]byte(text))
	require.NoError(tb, err)
	return target.Line{Pos: diag.Pos{File: "header", Line: number}, Command: words[0].Text, Args: words[1:]}
}

func startSetup(tb testing.TB, setup *target.Setup, clockMode process.ClockMode) (*fixture, error) {
	tb.Helper()
	output := process.NewLog(func() {})
	running, err := setup.Start(tb.Context(), target.StartOptions{ClockMode: clockMode, Log: output})
	return &fixture{Target: running, tb: tb, output: output}, err
}

func startFirmware(tb testing.TB, file string, lines ...string) *fixture {
	tb.Helper()
	f, err := startSetup(tb, parseSetup(tb, file, lines...), process.VirtualTime)
	require.NoError(tb, err)
	return f
}

func (f *fixture) advanceBy(duration oled.Millis) {
	f.now += duration
	f.Advance(f.now)
}

func (f *fixture) applyLine(text string) error {
	stimulus, err := target.ParseStimulus(parseLine(f.tb, 0, text))
	require.NoError(f.tb, err)
	return f.ApplyStimulus(stimulus)
}

// runCommands sends commands to lab.c, waits for their execution, and returns the new serial output.
func (f *fixture) runCommands(commands string) string {
	previousLength := len(strings.Join(f.output.Lines(), "\n"))
	require.NoError(f.tb, f.applyLine("serial "+commands))
	f.advanceBy(300)
	return strings.TrimSpace(strings.Join(f.output.Lines(), "\n")[previousLength:])
}

func (f *fixture) captureFrame() oled.Frame {
	var snapshot oled.Snapshot
	f.Draw(&snapshot)
	return snapshot.Frame
}

func (f *fixture) holdButton(button device.Button) {
	f.Input(device.Input{Action: device.Hold, Button: button})
}

func (f *fixture) releaseButton(button device.Button) {
	f.Input(device.Input{Action: device.Release, Button: button})
}

// validateEnd returns the diagnostics at the end of the run, one per line.
func (f *fixture) validateEnd() string {
	f.Validate(target.AtEnd, diag.Pos{})
	return f.drainMessages()
}

func (f *fixture) drainMessages() string {
	var lines []string
	for _, diagnostic := range f.DrainDiagnostics() {
		lines = append(lines, strings.TrimPrefix(diagnostic.Error(), firmwareDirectory))
	}
	return strings.Join(lines, "\n")
}

// makeTestPattern returns the frame that lab.c draws.
func makeTestPattern(offset byte) oled.Frame {
	var frame oled.Frame
	for i := range frame.Bitmap().Bytes() {
		frame.Bitmap().Bytes()[i] = byte(i/4) + offset
	}
	return frame
}

func TestEveryBusDrawsOnEveryChip(t *testing.T) {
	buses := map[string]string{
		hardwareI2C:             "panel i2c",
		bitBangedI2C:            "panel i2c",
		bitBangedI2COnOtherPins: "panel i2c scl=PD5 sda=PB0",
		hardwareSPI:             "panel spi dc=PD4 cs=PD6 reset=PD7",
		bitBangedSPI:            "panel spi dc=PD4 cs=PD6 reset=PD7 clk=PD5 mosi=PB0",
	}
	for _, file := range []string{uno, leonardo, mega} {
		for command, line := range buses {
			f := startFirmware(t, file, line)
			f.runCommands(command)
			assert.Equal(t, makeTestPattern(0), f.captureFrame(), "%s with %s", file, line)
			assert.Empty(t, f.validateEnd(), "%s with %s", file, line)
		}
	}
}

func TestDefaultI2CAndArduboyRequireNoWiring(t *testing.T) {
	for _, c := range []struct{ file, command string }{
		{uno, hardwareI2C}, {uno, bitBangedI2C}, {mega, hardwareI2C}, {leonardo, hardwareI2C}, {leonardo, bitBangedI2C}, {leonardo, hardwareSPI},
	} {
		f := startFirmware(t, c.file)
		f.runCommands(c.command)
		assert.Equal(t, makeTestPattern(0), f.captureFrame(), "%v", c)
	}
}

func TestDisplayUsesTheFirstBusWrittenTo(t *testing.T) {
	f := startFirmware(t, leonardo)
	f.runCommands(hardwareI2C)
	f.runCommands(hardwareSPI + "m") // the SPI initialization also pulses the reset pin
	assert.Equal(t, makeTestPattern(0), f.captureFrame())
}

func TestArduboyHasOnlyItsBuiltInDisplay(t *testing.T) {
	f := startFirmware(t, leonardo, "board arduboy")
	f.runCommands(hardwareI2C)
	assert.Zero(t, f.captureFrame())
}

func TestResetPinBlanksTheDisplay(t *testing.T) {
	f := startFirmware(t, uno, "panel spi dc=4 reset=7")
	f.runCommands(hardwareSPI)
	require.Equal(t, makeTestPattern(0), f.captureFrame())
	f.runCommands("R")
	assert.Zero(t, f.captureFrame())
}

func TestDeselectedDisplayIgnoresSPIBytes(t *testing.T) {
	f := startFirmware(t, uno, "panel spi dc=4 cs=7")
	f.runCommands(hardwareSPI)
	assert.Zero(t, f.captureFrame())
}

func TestAFrameIsNeverTorn(t *testing.T) {
	for command, line := range map[string]string{hardwareI2C: "panel i2c", hardwareSPI: "panel spi dc=4"} {
		f := startFirmware(t, uno, line)
		f.runCommands(command + "m")
		offsets := map[byte]bool{}
		for range 200 {
			f.advanceBy(1)
			frame := f.captureFrame()
			offsets[frame.Bitmap().Bytes()[0]] = true
			require.Equal(t, makeTestPattern(frame.Bitmap().Bytes()[0]), frame)
		}
		assert.Greater(t, len(offsets), 4, "the frame changes")
	}
}

func TestFramesAreIndependentOfStepSize(t *testing.T) {
	singleStep, multiStep := startFirmware(t, "work-game.hex"), startFirmware(t, "work-game.hex")
	singleStep.advanceBy(700)
	for range 100 {
		multiStep.advanceBy(7)
		multiStep.Validate(target.WhileLive, diag.Pos{})
	}
	assert.NotZero(t, singleStep.captureFrame())
	assert.Equal(t, singleStep.captureFrame(), multiStep.captureFrame())
}

func TestButtonsSetTheirPins(t *testing.T) {
	f := startFirmware(t, uno, "button up 2", "button ok 12 high", "button down 2")
	assert.True(t, f.IsWired(device.Down))
	assert.False(t, f.IsWired(device.Left))
	assert.Equal(t, "HL", f.runCommands("b"))
	f.holdButton(device.Up)
	assert.Equal(t, "LL", f.runCommands("b"))
	f.holdButton(device.OK)
	f.holdButton(device.Down)
	f.releaseButton(device.Up)
	assert.Equal(t, "LH", f.runCommands("b"), "down still holds pin 2")
	f.releaseButton(device.Down)
	f.releaseButton(device.OK)
	assert.Equal(t, "HL", f.runCommands("b"))
}

func TestArduboyHasBuiltInButtons(t *testing.T) {
	for _, lines := range [][]string{nil, {"board arduboy"}, {"eeprom 0 00"}} {
		f := startFirmware(t, leonardo, lines...)
		assert.Equal(t, "LH", f.runCommands("b"))
		f.holdButton(device.B)
		assert.Equal(t, "LL", f.runCommands("b"), "%v", lines)
	}
}

func TestIdleJoystickReadsHalfScale(t *testing.T) {
	f := startFirmware(t, uno, "button left A1 0", "button right A1 1000")
	assert.Equal(t, "200", f.runCommands("a"))
	f.holdButton(device.Left)
	assert.Equal(t, "0", f.runCommands("a"))
	f.holdButton(device.Right)
	assert.Equal(t, "3e8", f.runCommands("a"))
	f.releaseButton(device.Right)
	f.releaseButton(device.Left)
	require.NoError(t, f.applyLine("analog A1 291"))
	assert.Equal(t, "123", f.runCommands("a"))
}

func TestAnalogPinNamesDependOnTheBoard(t *testing.T) {
	for file, channel1 := range map[string]string{uno: "15", leonardo: "A4", mega: "A1"} {
		f := startFirmware(t, file)
		require.NoError(t, f.applyLine("analog "+channel1+" 801"))
		assert.Equal(t, "321", f.runCommands("a"), file)
	}
	assert.EqualError(t, startFirmware(t, uno).applyLine("analog 3 0"), "pin 3 is not an analog input; use A0 to A7")
}

func TestAFloatingPinGivesTheSameNoiseOnEveryRun(t *testing.T) {
	noise := startFirmware(t, uno).runCommands("aaaa")
	assert.Equal(t, noise, startFirmware(t, uno).runCommands("aaaa"))
	assert.NotEqual(t, strings.Repeat(noise[:4], 4), noise+" ")
}

func TestSensorRespondsOnHardwareAndBitBangedI2C(t *testing.T) {
	for _, command := range []string{hardwareI2C, bitBangedI2C} {
		f := startFirmware(t, uno)
		require.NoError(t, f.applyLine("register 76 f9 11 82 7d"))
		assert.Equal(t, "82 7d", f.runCommands(command+"r"))
		assert.Equal(t, "82 5a", f.runCommands("wr"), "a written register keeps its value")
		assert.Equal(t, "3c 76", f.runCommands("s"))
		assert.Empty(t, f.validateEnd(), "a bus scan is not reported")
	}
}

func TestEEPROMContentRoundTripsThroughHeaderLines(t *testing.T) {
	f := startFirmware(t, uno, "eeprom 122 01 41")
	assert.Zero(t, f.Storage().StorageChangeCount())
	f.runCommands("e")
	assert.Equal(t, []byte{0xFF, 0x01, 0x42, 0xFF}, f.Storage().StorageBytes()[0x121:0x125])
	assert.Equal(t, 1, f.Storage().StorageChangeCount())

	var restored board.Wiring
	restored.SetEEPROM(f.Storage().StorageBytes())
	require.Equal(t, []string{"eeprom 120 ff ff 01 42 ff ff ff ff ff ff ff ff ff ff ff ff"}, restored.FormatLines())
	assert.Equal(t, f.Storage().StorageBytes(), startFirmware(t, uno, restored.FormatLines()...).Storage().StorageBytes())
}

func TestInvalidWiringIsRejectedWithItsLine(t *testing.T) {
	for expected, lines := range map[string][]string{
		"header:1: board mega has an ATmega2560, but the firmware is built for the ATmega328P": {"board mega"},
		`header:2: this board has no pin "20"; use 0 to 19, A0 to A5`:                          {"board uno", "button up 20"},
		`header:1: this board has no pin "PF1"`:                                                {"panel spi dc=PF1"},
		"header:1: pin A4 is already wired to the display":                                     {"button up 18", "panel i2c"},
		"header:1: pin 9 is already wired to the display":                                      {"panel spi dc=9 cs=PB1"},
		"header:1: pin A6 is an analog input only":                                             {"button up A6"},
		"header:1: pin 2 is not an analog input":                                               {"button up 2 100"},
		"header:1: EEPROM address 400 is out of range":                                         {"eeprom 3ff 00 00"},
	} {
		_, err := startSetup(t, parseSetup(t, uno, lines...), process.VirtualTime)
		assert.ErrorContains(t, err, expected)
	}
}

// writeHex writes flash as an Intel HEX file, and returns its path.
func writeHex(tb testing.TB, flash []byte) string {
	tb.Helper()
	var text []byte
	for address := 0; address < len(flash); address += 16 {
		data := flash[address:min(address+16, len(flash))]
		record := append([]byte{byte(len(data)), byte(address >> 8), byte(address), 0}, data...)
		var sum byte
		for _, value := range record {
			sum += value
		}
		text = fmt.Appendf(text, ":%X%02X\n", record, -sum)
	}
	path := filepath.Join(tb.TempDir(), "flash.hex")
	require.NoError(tb, os.WriteFile(path, append(text, ":00000001FF\n"...), 0o666))
	return path
}

func TestFirmwareForAnUnknownChipRequiresABoardLine(t *testing.T) {
	infiniteLoop := writeHex(t, []byte{0xFF, 0xCF})
	_, err := startSetup(t, parseSetup(t, infiniteLoop), process.VirtualTime)
	require.ErrorContains(t, err, "set its board")
	startFirmware(t, infiniteLoop, "board uno")
}

func TestPinNumbersMatchArduinoVariants(t *testing.T) {
	for file, pins := range map[string]map[string]string{
		uno:      {"0": "PD0", "8": "PB0", "13": "PB5", "A3": "PC3"},
		leonardo: {"0": "PD2", "7": "PE6", "11": "PB7", "13": "PC7", "17": "PB0", "A5": "PF0", "A11": "PD6", "30": "PD5"},
		mega:     {"4": "PG5", "9": "PH6", "15": "PJ0", "18": "PD3", "37": "PC0", "41": "PG0", "49": "PL0", "69": "PK7"},
	} {
		for number, bit := range pins {
			_, err := startSetup(t, parseSetup(t, file, "panel i2c scl="+number+" sda="+bit), process.VirtualTime)
			assert.ErrorContains(t, err, "already wired", "%s is %s in %s", number, bit, file)
		}
	}
}

func FuzzFirmware(fuzz *testing.F) {
	for file, commands := range map[string]string{uno: "0mb", leonardo: "3sr", mega: "4aD"} {
		info, err := parseSetup(fuzz, file).DescribeStorage()
		require.NoError(fuzz, err)
		for boardIndex := range board.Pinouts {
			fuzz.Add(info.Identity, commands, uint8(boardIndex))
		}
	}
	fuzz.Fuzz(func(t *testing.T, flash []byte, commands string, boardIndex uint8) {
		names := board.ListNames()
		f, err := startSetup(t, parseSetup(t, writeHex(t, flash), "board "+names[int(boardIndex)%len(names)]), process.VirtualTime)
		if err != nil {
			return
		}
		text := strings.ToValidUTF8(strings.ReplaceAll(commands, "\x00", ""), "") // a scenario cannot contain a NUL
		require.NoError(t, f.applyLine("serial "+script.Quote(text+"x")))
		f.holdButton(device.Up)
		f.advanceBy(20)
		f.Validate(target.AtEnd, diag.Pos{})
		assert.Less(t, len(f.DrainDiagnostics()), 200)
	})
}

func TestSketchGivenAsFirmwareGetsTheBuildCommand(t *testing.T) {
	sketch := filepath.Join(t.TempDir(), "blink.ino")
	require.NoError(t, os.WriteFile(sketch, nil, 0o600))
	err := parseSetup(t, sketch).CheckExists()
	require.ErrorContains(t, err, "arduino-cli compile")
	assert.ErrorContains(t, err, "build/blink.ino.elf")
}
