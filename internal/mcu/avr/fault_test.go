package avr

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/mcu"
	"oledsnake/internal/testkit"
)

// startFirmware returns a chip that runs a file of testdata/firmware, with commands queued on its serial port.
func startFirmware(t *testing.T, name, commands string) *testChip {
	t.Helper()
	program := loadProgram(t, name)
	r := &testChip{}
	var err error
	r.Chip, err = New(program, Config{Model: program.Model}, r)
	require.NoError(t, err)
	r.SendSerial([]byte(commands))
	return r
}

func TestFaultsStopWithCauseAndFunction(t *testing.T) {
	for command, expected := range map[string]struct {
		reason          mcu.Reason
		cause, function string
	}{
		"a": {mcu.Crashed, "fails an assert or calls abort()", "check_index"},
		"A": {mcu.Crashed, "fails an assert or calls abort()", "call_abort"},
		"X": {mcu.Crashed, "exits with status 3", "call_exit"},
		"R": {mcu.Crashed, "exits with status 2", "main"},
		"w": {mcu.Faulted, "past the end of RAM at 0x08ff", "write_array"},
		"W": {mcu.Faulted, "writes to address 0x0900", "write_address"},
		"n": {mcu.SelfReset, "null function pointer", "call_null"},
		"j": {mcu.SelfReset, "jump to the reset vector", "jump_to_reset"},
		"d": {mcu.SelfReset, "watchdog timer expires", "await_watchdog"},
	} {
		for file, location := range map[string]string{"faults.elf": "in " + expected.function + " (", "faults.hex": "at address 0x"} {
			stop := startFirmware(t, file, command).Run(mcu.Second)
			assert.Equal(t, expected.reason, stop.Reason, "%s %s", file, command)
			assert.Contains(t, stop.Cause, expected.cause, file)
			assert.Contains(t, stop.Location, location, file)
		}
	}
}

func TestExitStatusZeroIsNotAFault(t *testing.T) {
	for _, command := range []string{"x", "?"} {
		r := startFirmware(t, "faults.elf", command)
		assert.Zero(t, r.Run(mcu.Second), command)
		assert.Equal(t, spinning, r.state)
	}
}

func TestVoidMainHasNoExitStatus(t *testing.T) {
	const loadStatus, exitWord = 0xE081, mainWord + 4
	for instruction, cause := range map[uint16]string{out(regPORTB, 24): "", loadStatus: "the firmware exits with status 1"} {
		chip := newTestChip(ATmega328P, call, mainWord+6, jmp, exitWord, cli, spin, loadStatus, instruction, ret)
		chip.exitPC = exitWord
		assert.Equal(t, cause, chip.Run(mcu.Second).Cause)
	}
}

func TestEverySelfResetIsReportedAndRestartsTheProgram(t *testing.T) {
	r := startFirmware(t, "faults.elf", "jnjdo")
	for _, function := range []string{"jump_to_reset", "call_null", "jump_to_reset", "await_watchdog"} {
		assert.Contains(t, r.Run(mcu.Second).Location, "in "+function)
	}
	r.SendSerial([]byte("o")) // the watchdog reset has emptied the receive buffer
	assert.Zero(t, r.Run(mcu.Second))
	assert.Equal(t, "masked", r.serial)
}

func TestLocationNamesTheCallers(t *testing.T) {
	stop := startFirmware(t, "lab-atmega328p.elf", "D").Run(mcu.Second)
	assert.Equal(t, mcu.Faulted, stop.Reason)
	assert.Contains(t, stop.Cause, "the stack overflows into the variables")
	assert.Regexp(t, `^in recurse \(address 0x\w+, called from main\)$`, stop.Location)
}

func TestLocationWithoutSymbolsDoesNotScanTheStack(t *testing.T) {
	const callSelf = 0xDFFF // RCALL .-2
	r := newTestChip(ATmega2560, callSelf)
	r.sp = uint16(ATmega2560.RAMEnd)
	countAllocations := func() float64 { return testing.AllocsPerRun(10, func() { r.Location() }) }
	expectedCount := countAllocations()
	r.advanceCycles(4000)
	require.Greater(t, len(r.scanCallSites()), 500)
	assert.InDelta(t, expectedCount, countAllocations(), 1)
}

func TestSPIFollowsPinDirections(t *testing.T) {
	for command, expected := range map[string]struct {
		sent            []byte
		serial, warning string
	}{
		"0": {nil, "master", "the SPI sends no data, because SCK on PB5 and MOSI on PB3 are inputs"},
		"1": {[]byte{0}, "master", "the SPI sends no data, because MOSI on PB3 is an input"},
		"2": {nil, "master", "the SPI sends no data, because SCK on PB5 is an input"},
		"3": {nil, "slave", "the SPI clears MSTR and stops sending, because SS on PB2 is an input and is low"},
		"4": {[]byte{0xA5}, "master", ""},
	} {
		r := startFirmware(t, "faults.elf", command)
		r.Drive(PB+2, mcu.Low)
		require.Zero(t, r.Run(mcu.Second))
		assert.Equal(t, expected.sent, r.spiBytes, command)
		assert.Equal(t, expected.serial, r.serial, command)
		assert.Equal(t, expected.warning, strings.Join(r.warnings, "\n"))
	}
}

func TestSSClearsMSTROnlyWhenDrivenLow(t *testing.T) {
	r := startFirmware(t, "faults.elf", "3")
	r.Run(mcu.Second)
	require.Equal(t, "master", r.serial)
	r.Drive(PB+2, mcu.Low)
	assert.False(t, r.isSet(regSPCR, spiMaster))
}

func TestPolledInputCaptureWaitsForTheSelectedEdge(t *testing.T) {
	r := startFirmware(t, "faults.elf", "c")
	r.Run(mcu.Millisecond)
	assert.EqualValues(t, 1, r.readMask, "PB0 counts as read")
	r.Drive(PB, mcu.High)
	r.Run(2 * mcu.Millisecond)
	require.Empty(t, r.serial)
	r.Drive(PB, mcu.Low)
	r.Run(3 * mcu.Millisecond)
	assert.Equal(t, "captured", r.serial)
}

func TestEEPROMStartsWithTheImageAndCanBeErased(t *testing.T) {
	r := startFirmware(t, "faults.elf", "e")
	r.Run(mcu.Second)
	assert.Equal(t, "default", r.serial)
	assert.EqualValues(t, mcu.ErasedByte, r.StorageBytes()[0])
	assert.Equal(t, 1, r.StorageChangeCount())
}

func TestTimeFollowsTheClockFrequency(t *testing.T) {
	for configured, expected := range map[int]uint64{0: 8_000_000, 14_745_600: 14_745_600} {
		chip, err := New(loadProgram(t, "faults.elf"), Config{Model: ATmega328P, Frequency: configured}, testkit.Unconnected{})
		require.NoError(t, err)
		chip.Run(mcu.Second)
		assert.InDelta(t, expected, chip.Cycles(), 3)
		assert.GreaterOrEqual(t, chip.Now(), mcu.Second)
	}
}

// preemptingCircuit preempts its chip at the first byte of serial output.
type preemptingCircuit struct {
	testkit.Unconnected
	chip *Chip
}

func (p preemptingCircuit) WriteSerial([]byte) { p.chip.Preempt(0) }

func TestPreemptEndsTheCurrentRun(t *testing.T) {
	r := startFirmware(t, "faults.elf", "o")
	r.circuit = preemptingCircuit{chip: r.Chip}
	assert.Zero(t, r.Run(mcu.Never))
	assert.Less(t, r.Now(), mcu.Millisecond)
}

func TestTailCallOfAbortIsLocatedAtTheJump(t *testing.T) {
	chip := newTestChip(ATmega328P, call, mainWord+2, rjmp(1), nop, cli, spin)
	chip.abortPC = mainWord + 4
	stop := chip.Run(mcu.Second)
	assert.Equal(t, mcu.Crashed, stop.Reason)
	assert.Equal(t, "at address 0x0104", stop.Location)
}
