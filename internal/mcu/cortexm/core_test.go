package cortexm

import (
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const spinInstruction = 0xE7FE // b .

// runToSpin executes halfwords, followed by an endless loop.
func runToSpin(t *testing.T, model Model, halfwords ...uint16) *Core {
	t.Helper()
	core, _ := newTestCore(newTestConfig(model, assemble(append(halfwords, spinInstruction)...)))
	require.Equal(t, Spinning, core.Run(1000).Reason)
	return core
}

func TestInstructionTiming(t *testing.T) {
	const spinCycles = 3
	for name, c := range map[string]struct {
		code               []uint16
		cyclesM3, cyclesM4 int64
	}{
		"adds":                 {[]uint16{0x3001}, 1, 1},
		"ldr":                  {[]uint16{0x6808}, 2, 2},
		"push of 3 registers":  {[]uint16{0xB407}, 4, 4},
		"branch not taken":     {[]uint16{0xD0FF}, 1, 1},
		"branch taken":         {[]uint16{0xD1FF}, 3, 3},
		"it and a skipped ldr": {[]uint16{0xBF08, 0x6808}, 2, 2},
		"mla":                  {[]uint16{0xFB00, 0x0000}, 2, 1},
		"umull":                {[]uint16{0xFBA0, 0x0100}, 4, 1},
		"udiv":                 {[]uint16{0xFBB0, 0xF0F0}, 7, 7},
	} {
		assert.Equal(t, c.cyclesM3+spinCycles, runToSpin(t, M3, c.code...).Cycles(), name)
		assert.Equal(t, c.cyclesM4+spinCycles, runToSpin(t, M4F, c.code...).Cycles(), name)
	}
}

func TestFlashWaitStatesDelayBranches(t *testing.T) {
	core, _ := newTestCore(newTestConfig(M3, assemble(spinInstruction)))
	core.SetFlashWaitStates(2)
	core.Run(1000)
	assert.EqualValues(t, 5, core.Cycles())
}

func TestPCRelativeInstructions(t *testing.T) {
	const entry = testFlashBase + testEntry
	for name, c := range map[string]struct {
		code     []uint16
		expected uint32
	}{
		"adr":         {[]uint16{0xBF00, 0xA001}, entry + 8},
		"adr, back":   {[]uint16{0xF2AF, 0x0008}, entry - 4},
		"mov r0, pc":  {[]uint16{0xBF00, 0x4678}, entry + 6},
		"ldr":         {[]uint16{0x4800, 0xE001, 0x5678, 0x1234}, 0x1234_5678},
		"ldrsh, back": {[]uint16{0xF93F, 0x0004}, 0xFFFF_F93F},
		"ldrd":        {[]uint16{0xE95F, 0x0101}, 0x0101_E95F},
		"add pc":      {[]uint16{0x2102, 0x448F, 0x3001, 0x3002, 0x3004}, 4},
		"tbb":         {[]uint16{0x2101, 0xE8DF, 0xF001, 0x0201, 0x3001, 0x3002}, 2},
		"tbh":         {[]uint16{0x2101, 0xE8DF, 0xF011, 0x0002, 0x0003, 0x3001, 0x3002}, 2},
		"bl":          {[]uint16{0xF000, 0xF801, 0xDE00, 0x4670}, entry + 5},
		"blx lr":      {[]uint16{0xF20F, 0x0E05, 0x47F0, 0xDE00, 0x4670}, entry + 7},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.expected, runToSpin(t, M3, c.code...).registers[0]) })
	}
}

func TestM3RejectsExtensions(t *testing.T) {
	for expected, instructions := range map[Fault][][]uint16{
		UndefinedInstruction: {{0xFA80, 0xF080}, {0xFA90, 0xF000}, {0xFB10, 0xF000}, {0xEAC0, 0x0000}, {0xFA50, 0xF080}},
		NoCoprocessor:        {{0xEE30, 0x0A00}},
	} {
		for _, code := range instructions {
			core, _ := newTestCore(newTestConfig(M3, assemble(code...)))
			stop := core.Run(1000)
			assert.Equal(t, expected, stop.Fault, "%x", code)
			assert.EqualValues(t, testFlashBase+testEntry, stop.PC)
		}
	}
}

// Unicorn 2.0 uses the FPSCR's rounding mode here, so the random test omits this instruction.
func TestFixedToFloatConversionRoundsToNearest(t *testing.T) {
	status := floatStatus(roundTowardZero << 22)
	value := uint32(0x0100_0003)
	require.Equal(t, noFault, executeFixedConversion(0xEEBB_0AEF, &status, &value)) // vcvt.f32.u32 s0, s0, #1
	assert.EqualValues(t, 0x4B00_0002, value)
	assert.EqualValues(t, roundTowardZero<<22|fpscrInexact, status)
}

func TestStackOverflowIsReportedAtTheLimit(t *testing.T) {
	const limit = RAMBase + testRAMSize - 100
	core, _ := newTestCore(newTestConfig(M3, assemble(0xB500, 0xB081, 0xF7FF, 0xFFFC))) // push {lr}; sub sp, #4; bl back
	core.SetStackLimit(limit)
	stop := core.Run(10_000)
	assert.Equal(t, StackOverflowed, stop.Reason)
	assert.EqualValues(t, limit-4, stop.SP)
	assert.EqualValues(t, limit-4, core.MinSP())
}

func TestWriteFlashReplacesTranslatedCode(t *testing.T) {
	core, _ := newTestCore(newTestConfig(M3, assemble(0x2001, 0xE7FD))) // movs r0, #1; b back
	core.Run(100)
	core.WriteFlash(testEntry, []byte{2})
	core.Run(200)
	assert.EqualValues(t, 2, core.registers[0])
}

func TestIdleLoopIsSkippedAndMemoryFillIsNot(t *testing.T) {
	const day = 24 * 3600 * 72_000_000 // cycles, which would not end in time if they were executed
	core, _ := newTestCore(newTestConfig(M3, assemble(
		0x2001, 0x0740, // r0 = RAMBase
		0x2140,         // r1 = 64
		0x5441, 0x3901, // r0[r1] = r1; r1--
		0xD1FC,
		0xB502, 0xBC06, 0xE7FC, // push {r1, lr}; pop {r1, r2}; b back
	)))
	require.Equal(t, DeadlineReached, core.Run(day).Reason)
	for offset := range 65 {
		assert.EqualValues(t, offset, core.bytes[offset])
	}
}

func TestFullCodeCacheIsReused(t *testing.T) {
	config := newTestConfig(M3, nil)
	config.Flash = assemble()
	const count = 2 * codeCapacity
	for range count {
		config.Flash = binary.LittleEndian.AppendUint16(config.Flash, 0x3001) // adds r0, #1
	}
	config.Flash = binary.LittleEndian.AppendUint16(config.Flash, spinInstruction)
	core, _ := newTestCore(config)
	require.Equal(t, Spinning, core.Run(never).Reason)
	assert.EqualValues(t, count, core.registers[0])
}

// FuzzRandomFlash checks that any code runs to its deadline, with the same result whether or not idle loops are skipped.
func FuzzRandomFlash(f *testing.F) {
	for seed := range byte(100) {
		code := make([]byte, 256)
		_, _ = rand.NewChaCha8([32]byte{seed}).Read(code)
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code []byte) {
		const duration = 20_000
		var cores [2]*Core
		for i := range cores {
			config := newTestConfig(M4F, append(assemble(), code...))
			config.DisableSkipping = i == 0
			core, _ := newTestCore(config)
			for resetCount := uint32(0); core.Cycles() < duration; {
				if core.Run(duration).Fault != noFault && resetCount < uint32(len(code)) {
					resetCount++
					core.Reset()
					core.pc += 2 * resetCount
					core.scb.cpacr = 0xF << 20
				}
			}
			cores[i] = core
		}
		require.Equal(t, cores[0].normalize(), cores[1].normalize())
		require.Equal(t, cores[0].registers, cores[1].registers)
		require.Equal(t, cores[0].Cycles(), cores[1].Cycles())
	})
}
