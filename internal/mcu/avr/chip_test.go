package avr

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/firmware"
	"oledsnake/internal/testkit"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Opcodes from the AVR Instruction Set Manual.
const (
	sei   = 0x9478
	ret   = 0x9508
	sleep = 0x9588
	brk   = 0x9598
	push  = 0x920F // r0
	wdr   = 0x95A8
	jmp   = 0x940C
	call  = 0x940E
)

func ldi(d, k uint16) uint16 { return 0xE000 | k&0xF0<<4 | (d-16)<<4 | k&0x0F }
func inc(d uint16) uint16    { return 0x9403 | d<<4 }
func out(address, chip uint16) uint16 {
	return 0xB800 | (address-ioStart)&0x30<<5 | chip<<4 | (address-ioStart)&0x0F
}
func sbi(address, b uint16) uint16 { return 0x9A00 | (address-ioStart)<<3 | b }
func rjmp(by int) uint16           { return 0xC000 | uint16(by)&0x0FFF }

// mainWord is the word address of a test's code. Every interrupt handler increments r20 and returns.
const mainWord = 0x80

// testChip is a chip with a circuit that records its output.
type testChip struct {
	*Chip
	testkit.Unconnected
	warnings  []string
	serial    string
	spiBytes  []byte
	readMask  byte     // the RecordRead masks of all ports, combined
	entered   []string // the names of the entered vectors, in order
	enteredAt []uint64
}

func (chip *testChip) RecordInterrupt(bank int, mask uint16) { chip.RecordRead(bank, mask) }

func (chip *testChip) RecordRead(_ int, mask uint16)               { chip.readMask |= byte(mask | mask>>8) }
func (chip *testChip) WriteSerial(data []byte)                     { chip.serial += string(data) }
func (chip *testChip) OpenI2C(_, _ mcu.Pin, _ mcu.Time) mcu.I2CBus { return chip }
func (chip *testChip) OpenSPI(_, _ mcu.Pin, _ mcu.Time) mcu.SPIBus { return chip }
func (chip *testChip) Start(addressByte byte) bool                 { return addressByte>>1 == 0x3C }
func (chip *testChip) Send(value byte) bool                        { return value != 0 }
func (chip *testChip) Receive() byte                               { return 0x5A }
func (chip *testChip) Stop()                                       {}

func (chip *testChip) ReadAnalog(pin mcu.Pin) int {
	return 0x200 + slices.Index(chip.model.AnalogPins, pin)
}

// Warn records the name of an unmodelled feature, or else the whole cause.
func (chip *testChip) Warn(problem mcu.Problem) {
	feature, _, _ := strings.Cut(strings.TrimPrefix(problem.Cause, "the firmware uses "), ", which is not modelled")
	chip.warnings = append(chip.warnings, feature)
}

func (chip *testChip) Transfer(value byte) byte {
	chip.spiBytes = append(chip.spiBytes, value)
	return 0x03
}

// newChip returns a chip whose stack is not monitored.
func newChip(model *Model, flash []byte, circuit mcu.Circuit) *Chip {
	chip, err := New(&Program{Image: &firmware.Image{}, Model: model, Flash: flash}, Config{Model: model}, circuit)
	if err != nil {
		panic(err)
	}
	chip.disableStackMonitor()
	return chip
}

// runForCause runs for at most 10,000 cycles, and returns the cause of the first stop, or "".
func (chip *testChip) runForCause() string {
	if chip.RunCycles(chip.now+10_000) != TrapStop {
		return ""
	}
	return chip.stop.Cause
}

func newTestChip(model *Model, code ...uint16) *testChip {
	words := []uint16{jmp, mainWord}
	for len(words) < mainWord {
		words = append(words, inc(20), reti)
	}
	flash := encodeWords(slices.Concat(words, code)...)
	chip := &testChip{}
	chip.Chip = newChip(model, flash, chip)
	chip.pc = mainWord
	for vector, acknowledge := range chip.acknowledge {
		chip.acknowledge[vector] = func() {
			chip.entered = append(chip.entered, model.Vectors[vector])
			chip.enteredAt = append(chip.enteredAt, chip.now)
			acknowledge()
		}
	}
	return chip
}

// newIdleChip returns a chip that spins with interrupts enabled, so that a test can access registers at exact
// cycles.
func newIdleChip(model *Model) *testChip {
	chip := newTestChip(model, spin)
	chip.sreg = flagI
	chip.state = spinning
	return chip
}

// advanceCycles runs the chip for the given number of cycles.
func (chip *testChip) advanceCycles(cycles uint64) {
	for end := chip.now + cycles; chip.now < end; {
		if chip.RunCycles(end); chip.state == crashed {
			panic(chip.stop)
		}
	}
}

// waitUntilSet runs until the register at address has any of bits set, and returns the elapsed cycles.
func (chip *testChip) waitUntilSet(address uint16, bits byte) uint64 {
	const maxCycles = 200_000
	start := chip.now
	for chip.read(address)&bits == 0 && chip.now-start < maxCycles {
		chip.advanceCycles(1)
	}
	return chip.now - start
}

func TestFlagsForBoundaryOperands(t *testing.T) {
	// The operands are r16 and, for a binary operation, r17.
	for name, c := range map[string]struct {
		word                               uint16
		a, b, before, result, expectedSREG byte
	}{
		"add overflows":           {0x0F01, 0x7F, 0x01, 0, 0x80, flagH | flagV | flagN},
		"add carries":             {0x0F01, 0x80, 0x80, 0, 0x00, flagS | flagV | flagZ | flagC},
		"sub borrows":             {0x1B01, 0x00, 0x01, 0, 0xFF, flagH | flagS | flagN | flagC},
		"sbc cannot set Z":        {0x0B01, 0x02, 0x01, flagC, 0x00, 0},
		"sbc keeps Z":             {0x0B01, 0x02, 0x01, flagC | flagZ, 0x00, flagZ},
		"neg of -128":             {0x9501, 0x80, 0, 0, 0x80, flagV | flagN | flagC},
		"inc preserves C and H":   {0x9503, 0xFF, 0, flagH, 0x00, flagH | flagZ},
		"dec overflows":           {0x950A, 0x80, 0, flagC, 0x7F, flagS | flagV | flagC},
		"ror shifts in the carry": {0x9507, 0x02, 0, flagC, 0x81, flagV | flagN},
		"asr keeps the sign":      {0x9505, 0x81, 0, 0, 0xC0, flagS | flagN | flagC},
		"com always sets a carry": {0x9500, 0xFF, 0, flagV | flagT, 0x00, flagT | flagZ | flagC},
	} {
		chip := newTestChip(ATmega328P, c.word)
		chip.data[16], chip.data[17] = c.a, c.b
		chip.sreg = c.before
		chip.advanceCycles(1)
		assert.Equal(t, c.result, chip.data[16], name)
		assert.Equal(t, c.expectedSREG, chip.sreg, name)
	}
}

func TestCyclesOfCallsSkipsAndLoads(t *testing.T) {
	const (
		cpseEqual = 0x1000
		lds       = 0x9000
		brne      = 0xF401
		breq      = 0xF001
		lpm       = 0x95C8
	)
	for name, c := range map[string]struct {
		code        []uint16
		short, long uint64 // cycles with a 2-byte PC and with a 3-byte PC
	}{
		"call and return":     {[]uint16{call, mainWord + 3, brk, ret}, 8, 10},
		"skip one word":       {[]uint16{cpseEqual, nop, brk}, 2, 2},
		"skip two words":      {[]uint16{cpseEqual, lds, brk, brk}, 3, 3},
		"branch taken or not": {[]uint16{brne, breq, brk}, 3, 3},
		"load from flash":     {[]uint16{lpm, brk}, 3, 3},
		"load from a timer":   {[]uint16{lds, 0x84, brk}, 2, 2},
	} {
		for model, expected := range map[*Model]uint64{ATmega328P: c.short, ATmega2560: c.long} {
			chip := newTestChip(model, c.code...)
			require.Equal(t, TrapBreak, chip.RunCycles(100), name)
			assert.Equal(t, expected, chip.Cycles()-1, "%s on the %s", name, model.Name)
		}
	}
}

func TestATmega2560AddressesAllFlash(t *testing.T) {
	const elpmIncrement, eicall = 0x9107, 0x9519 // the ELPM loads r16
	chip := newTestChip(ATmega2560, elpmIncrement, eicall, brk)
	chip.data[regRAMPZ] = 2
	chip.data[regEIND] = 1
	chip.writePair(regZ, 0xFFFF)
	chip.flash[0x2FFFF] = 0x42
	binary.LittleEndian.PutUint16(chip.flash[0x20000:], ret)

	assert.Equal(t, TrapBreak, chip.RunCycles(100))
	assert.EqualValues(t, 0x10000, chip.lastIndirectPC)
	assert.Equal(t, []byte{0x42, 3}, []byte{chip.data[16], chip.data[regRAMPZ]})
	assert.Contains(t, newTestChip(ATmega328P, eicall).runForCause(), "unknown opcode 9519")
}

// enablePersistentInterrupt enables an interrupt that stays requested.
func (chip *testChip) enablePersistentInterrupt() { chip.write(regEECR, eepromInterrupt) }

func TestOneInstructionRunsAfterSEIAndAfterRETI(t *testing.T) {
	for _, enable := range []uint16{sei, out(regSREG, 16)} {
		chip := newTestChip(ATmega328P, enable, inc(21), inc(21), inc(21), brk)
		chip.data[16] = flagI
		chip.enablePersistentInterrupt()
		require.Equal(t, TrapBreak, chip.RunCycles(100))
		// Entry takes 4 cycles, and the handler 5.
		assert.Equal(t, []uint64{2, 12, 22}, chip.enteredAt)
	}
}

func TestInterruptRaisedDuringSEIIsDelayed(t *testing.T) {
	chip := newTestChip(ATmega328P, sei, inc(21), spin)
	chip.write(regTIMSK0, timerOverflow)
	chip.write(0x46, 0xFF)
	chip.write(0x45, 1)
	chip.advanceCycles(20)
	assert.Equal(t, []uint64{2}, chip.enteredAt)
}

func TestLowestVectorHasPriority(t *testing.T) {
	chip := newIdleChip(ATmega328P)
	chip.enablePersistentInterrupt()
	chip.write(regEIMSK, 2) // INT1 is low
	chip.advanceCycles(1)
	assert.Equal(t, []string{"INT1"}, chip.entered)
}

func TestTimerWakesOnlyFromIdleSleep(t *testing.T) {
	const powerDown = 2 << 1
	for mode, expected := range map[byte][]uint64{sleepIdle: {256 + 4}, powerDown: nil} {
		chip := newTestChip(ATmega328P, sei, sleep, spin)
		chip.write(regSMCR, mode|sleepEnable)
		chip.write(regTIMSK0, timerOverflow)
		chip.write(0x45, 1)
		chip.advanceCycles(300)
		assert.Equal(t, expected, chip.enteredAt)
	}
	assert.Equal(t, TrapBreak, newTestChip(ATmega328P, sleep, brk).RunCycles(10), "SE is clear")
}

func TestHaltTrapsOnce(t *testing.T) {
	chip := newTestChip(ATmega328P, spin)
	assert.Equal(t, TrapHalt, chip.RunCycles(100))
	assert.Equal(t, TrapNone, chip.RunCycles(1<<50))
}

func TestCrashIsPermanent(t *testing.T) {
	chip := newTestChip(ATmega328P, nop)
	expected := mcu.Stop{Reason: mcu.Crashed, Location: "at address 0x0102",
		Cause: "the firmware jumps outside its code", Fix: corruptionFix}
	assert.Equal(t, expected, chip.Run(mcu.Second))
	assert.Equal(t, expected, chip.Run(2*mcu.Second))
}

func TestStackOverflowsOnlyBelowVariablesEnd(t *testing.T) {
	chip := newTestChip(ATmega328P, push, push, brk, push, push, brk)
	chip.monitorStack(ATmega328P.RAMEnd-1, 0)
	for _, expected := range []Trap{TrapBreak, TrapStop, TrapBreak} {
		assert.Equal(t, expected, chip.RunCycles(100))
	}
}

func TestLargeFrameOverflowsAndStackSwitchDoesNot(t *testing.T) {
	const sbciR29 = 0x40D0
	high, low, status := out(regSPH, 29), out(regSPL, 28), out(regSREG, 0)
	for name, c := range map[string]struct {
		high     uint16
		code     []uint16
		expected Trap
	}{
		"a function's frame":      {2, []uint16{sbciR29, nop, cli, high, status, low}, TrapStop},
		"a handler's frame":       {2, []uint16{sbciR29, high, low}, TrapStop},
		"a frame larger than RAM": {0xFD, []uint16{sbciR29, high, low}, TrapStop},
		"a frame that fits":       {5, []uint16{sbciR29, high, low}, TrapBreak},
		"a switch":                {2, []uint16{low, high, push}, TrapBreak},
		"a switch, high first":    {2, []uint16{high, status, low, push}, TrapBreak},
	} {
		chip := newTestChip(ATmega328P, slices.Concat([]uint16{ldi(29, c.high)}, c.code, []uint16{brk})...)
		chip.monitorStack(0x400, 0)
		assert.Equal(t, c.expected, chip.RunCycles(100), name)
	}
}

func TestWithNoVariablesTheStackMustStayInRAM(t *testing.T) {
	chip := newTestChip(ATmega328P, push, rjmp(-2))
	chip.monitorStack(0, 0)
	assert.Equal(t, TrapStop, chip.RunCycles(10_000))
	assert.EqualValues(t, ATmega328P.RAMStart-2, chip.sp)
}

func TestSingleErasedWordIsUnknownOpcode(t *testing.T) {
	assert.Contains(t, newTestChip(ATmega328P, erasedWord, ret).runForCause(), "unknown opcode ffff")
}

func TestPartialHeapPointerStoreIsNotOverflow(t *testing.T) {
	const sts, heapPointerAddress = 0x9200, 0x200
	// The heap pointer changes from 0x01FF to 0x0800, and is 0x08FF when an interrupt occurs between the two stores.
	chip := newTestChip(ATmega328P, ldi(16, 8), sei, sts|16<<4, heapPointerAddress+1, sts, heapPointerAddress, brk)
	copy(chip.data[heapPointerAddress:], []byte{0xFF, 0x01})
	chip.monitorStack(0x110, heapPointerAddress)
	chip.enablePersistentInterrupt()
	assert.Equal(t, TrapBreak, chip.RunCycles(100))
	assert.Equal(t, 0x800, chip.getStackLimit())
}

// runIgnoringCrashes runs flash for cycles, in slices of step cycles, and resumes after each crash.
func runIgnoringCrashes(model *Model, flash []byte, cycles, step uint64) *Chip {
	c := newChip(model, flash, testkit.Unconnected{})
	c.monitorStack(0x400, 0x300)
	c.SendSerial([]byte("input"))
	for endCycle := step; endCycle <= cycles; endCycle += step {
		for c.RunCycles(endCycle) != TrapNone {
			if c.state == crashed {
				c.state = running
				c.sreg = 0
				c.pc %= uint32(len(flash)/2 + 1)
			}
		}
	}
	return c
}

// checkFlash asserts that flash causes no panic or hang, and that the result is independent of time slicing.
func checkFlash(t *testing.T, model *Model, flash []byte) {
	t.Helper()
	const cycles = 21_000
	unsliced, sliced := runIgnoringCrashes(model, flash, cycles, cycles), runIgnoringCrashes(model, flash, cycles, 7)
	require.Equal(t, unsliced.Cycles(), sliced.Cycles())
	require.Equal(t, unsliced.pc, sliced.pc)
	require.Equal(t, unsliced.Data()[:32], sliced.Data()[:32])
	require.Equal(t, unsliced.Data()[model.RAMStart:], sliced.Data()[model.RAMStart:])
}

func TestRandomRegisterAccessIsDeterministic(t *testing.T) {
	const lds, sts = 0x9000, 0x9200
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		for _, model := range Models() {
			code := []uint16{}
			for range 400 {
				address := uint16(ioStart + random.IntN(min(model.RAMStart, 0x140)-ioStart))
				value := uint16(random.IntN(256) >> random.IntN(8))
				code = append(code, ldi(16, value), sts|16<<4, address, lds|uint16(random.IntN(16))<<4, address^1, sei)
			}
			checkFlash(t, model, newTestChip(model, code...).flash[:2*(mainWord+len(code))])
		}
	}
}

func FuzzFlash(f *testing.F) {
	f.Add(uint8(0), newTestChip(ATmega328P, ldi(16, 1), out(0x45, 16), sei, sleep, rjmp(-2)).flash[:2*mainWord+10])
	f.Fuzz(func(t *testing.T, model uint8, flash []byte) {
		checkFlash(t, Models()[int(model)%len(Models())], flash)
	})
}
