package cortexm

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// loopTemplates has the items of a random loop, in the notation of templates; a comma joins a
// sequence. R5 points to SysTick, R6 to the DWT and R7 to RAM, and R8 has the bit-band alias of R7.
var loopTemplates = slices.Concat(
	// Counting and comparing: ADDS, SUBS, CMP, MOVS, extensions, ADD and SUB without flags.
	slices.Repeat(strings.Fields(`0011xddd000000xx 0011xddd000000xx 000110xmmmnnnddd 00101nnnxxxxxxxx 0100001010mmmnnn
		00100ddd000xxxxx 0000000000mmmddd 0100011000mmmddd 101100101xmmmddd
		1110101100000nnn00000dddxx000mmm 1110101110100nnn00000ddd00000mmm 1111000100000nnn00000ddd0000xxxx`), 2),
	// Operations that are not linear: shifts, logic, ADC, SXTH, UBFX, MUL, MLA, BFI and MRS.
	strings.Fields(`0000x000xxmmmddd 0100000xxxmmmddd 101100100xmmmddd 1111001111000nnn00000dddxx00xxxx 0100001101mmmddd
		1111101100000nnn0mmm0ddd00000nnn 1111001101100nnn00000ddd0000xxxx 111100111110111110000ddd00000000`),
	// Loads and stores of each size, unaligned, indexed and bit-banded, and the stack.
	strings.Fields(`0110x0000x111ddd 0111x000xx111ddd 1000x000xx111ddd 1111100110x101110ddd0000000000x0
		11111000110x01110ddd0000000000xx 11111000110x10000ddd00000xxxxx00 1011010000000011,1011110000000110
		1011001011mmm000,0101x10000111ddd`),
	// A word, a halfword or a byte in RAM that counts, and then a load of part of it.
	joinSequences(`0110100000111000,0011x000000000xx,0110000000111000 1000100000111000,0011x000000000xx,1000000000111000
		0111100000111000,0011x000000000xx,0111000000111000`,
		`1011111100000000 01111000xx111ddd 1111100110x101110ddd000000000000 11111000110110000ddd00000001xx00`),
	// A register that counts without setting flags, and then CBZ, or a comparison and a conditional branch.
	joinSequences(`11110001000000000000000000000xxx 11110001101000000000000000000xxx`,
		`1011x00100000000,0011xddd000000xx 010000101x001000,11010xxx00000000,0011xddd000000xx
		010000101x000001,11010xxx00000000,0011xddd000000xx`),
	// SysTick's control and value, a byte of that, and the cycle counter.
	strings.Fields(`0110100000101ddd 0110100010101ddd 0110100010101ddd 0111101000101ddd 0110100001110ddd`),
	// Conditional branches and an IT block, each over one instruction; CPSID and CPSIE.
	slices.Repeat(strings.Fields(`11010xxx00000000,0011xddd000000xx 110110xx00000000,0011xddd000000xx
		1011x00100000nnn,0011xddd000000xx 101111110xxx1000,0011xddd000000xx 1110000000000000,0011xddd000000xx`), 2),
	[]string{"1011011001110010,1011011001100010"},
)

// joinSequences returns each of the templates in prefixes, followed by each of those in suffixes.
func joinSequences(prefixes, suffixes string) (sequences []string) {
	for prefix := range strings.FieldsSeq(prefixes) {
		for suffix := range strings.FieldsSeq(suffixes) {
			sequences = append(sequences, prefix+","+suffix)
		}
	}
	return sequences
}

func appendLoopItems(code []byte, count int, random *rand.Rand) []byte {
	for range count {
		for template := range strings.SplitSeq(loopTemplates[random.IntN(len(loopTemplates))], ",") {
			code = appendInstruction(code, template, random)
		}
	}
	return code
}

// generateLoop returns an image with an endless loop that reads the bus once, and may call a
// function with constant arguments. The SysTick handler returns at once.
func generateLoop(random *rand.Rand) []byte {
	const returnInstruction = 0x4770                                           // bx lr
	code := appendInstruction(nil, "11111000110110011010000000000000", random) // ldr r10, [r9]
	code = appendLoopItems(code, 1+random.IntN(3), random)
	var callOffsets []int
	for range random.IntN(3) * random.IntN(2) {
		for range random.IntN(8) {
			code = appendInstruction(code, []string{"00100ddd0000000x", "00000xxxxxmmmddd", "0011xddd0000000x"}[random.IntN(3)], random)
		}
		callOffsets = append(callOffsets, len(code))
		code = append(code, 0x00, 0xF0, 0x00, 0xF8) // bl
	}
	code = binary.LittleEndian.AppendUint16(code, 0xE000|uint16(-len(code)/2-2)&0x7FF) // b back
	for _, offset := range callOffsets {
		code[offset+2] = byte((len(code) - offset - 4) / 2)
	}
	code = appendLoopItems(code, random.IntN(4), random)
	image := binary.LittleEndian.AppendUint16(append(assemble(), code...), returnInstruction)
	binary.LittleEndian.PutUint32(image[4*exceptionSysTick:], testFlashBase+uint32(len(image)-2)|1)
	return image
}

// startRandomLoop gives core code and an initial state that depend only on seed.
func startRandomLoop(core *Core, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 0))
	core.WriteFlash(0, generateLoop(random))
	core.Reset()
	generateNearBoundary := func() uint32 {
		return []uint32{0, 0, 1 << 31, 1 << 31, 1 << 15, random.Uint32()}[random.IntN(6)] + random.Uint32N(400) - 200
	}
	for i := range uint32(5) {
		core.registers[i] = generateNearBoundary()
		core.Write(RAMBase+4*i, 4, generateNearBoundary())
	}
	copy(core.registers[5:], []uint32{regSysTickControl, regDWTControl, RAMBase, ramBitBandBase, portSelect})
	core.store(regSysTickReload, 4, 500+random.Uint32N(8000))
	core.store(regSysTickControl, 4, random.Uint32N(8))
	core.store(regDEMCR, 4, demcrTraceEnable)
	core.store(regDWTControl, 4, random.Uint32N(2))
	core.store(regDWTCycleCount, 4, generateNearBoundary()-5000)
	core.SetFlashWaitStates(random.IntN(3))
}

// runResult is what a caller or the code can observe of the core after Run, besides its RAM.
type runResult struct {
	stop      Stop
	cycles    int64
	lastPC    uint32
	state     state
	registers [regPC]uint32
}

func runToDeadline(core *Core, deadline int64) runResult {
	stop := core.Run(deadline)
	return runResult{stop, core.Cycles(), core.PC(), core.normalize(), [regPC]uint32(core.registers[:])}
}

func TestSkippingMatchesExecution(t *testing.T) {
	const caseCount = 4000
	config := newTestConfig(M3, assemble())
	actual, actualBus := newTestCore(config)
	config.DisableSkipping = true
	expected, expectedBus := newTestCore(config)
	skippedCaseCount := 0
	for seed := range uint64(caseCount) {
		startRandomLoop(expected, seed)
		startRandomLoop(actual, seed)
		actual.idle = idleDetector{} // probe at once
		actualBus.readCount = expectedBus.readCount
		random := rand.New(rand.NewPCG(seed, 1))
		for range 8 {
			deadline := expected.Cycles() + 1<<random.IntN(14) + random.Int64N(50)
			require.Equal(t, runToDeadline(expected, deadline), runToDeadline(actual, deadline), "seed %d", seed)
			require.True(t, bytes.Equal(expected.bytes[:testRAMSize], actual.bytes[:testRAMSize]), "RAM of seed %d", seed)
		}
		if actualBus.readCount < expectedBus.readCount {
			skippedCaseCount++
		}
	}
	assert.Greater(t, skippedCaseCount, caseCount/3)
}

func TestCountingLoopsAreSkipped(t *testing.T) {
	const count = 1 << 20
	// Each loop ends when it has counted to R0. R2 points to SysTick's value, and R3 to the cycle counter.
	for name, c := range map[string]struct {
		loop           []uint16
		sysTickControl uint32
		expectedCycles int64
	}{
		// subs r0, #1; bne
		"countdown": {loop: []uint16{0x3801, 0xD1FC}, expectedCycles: 6 * count},
		// ldr r4, [sp]; adds r4, #1; str r4, [sp]; cmp r4, r0; bcc
		"volatile counter": {loop: []uint16{0x9C00, 0x3401, 0x9400, 0x4284, 0xD3F9}, expectedCycles: 11 * count},
		// ldr r4, [r3]; cmp r4, r0; bcc
		"cycle counter": {loop: []uint16{0x681C, 0x4284, 0xD3FB}, expectedCycles: count},
		// ldr r4, [r2]; nop; cmp r4, r0; bhi
		"SysTick's value, on the reference clock": {
			loop: []uint16{0x6814, 0xBF00, 0x4284, 0xD8FA}, sysTickControl: sysTickEnable, expectedCycles: 8 * count,
		},
	} {
		t.Run(name, func(t *testing.T) {
			const readBus = 0x680D // ldr r5, [r1]
			core, bus := newTestCore(newTestConfig(M3, assemble(slices.Concat([]uint16{readBus}, c.loop, []uint16{spinInstruction})...)))
			copy(core.registers[:], []uint32{count, portSelect, regSysTickValue, regDWTCycleCount})
			core.registers[regSP] = RAMBase
			core.store(regSysTickReload, 4, 2*count)
			core.store(regSysTickControl, 4, c.sysTickControl)
			core.sysTick.value = 2 * count
			core.store(regDEMCR, 4, demcrTraceEnable)
			core.store(regDWTControl, 4, dwtCounterEnable)
			require.Equal(t, Spinning, core.Run(never).Reason)
			assert.InDelta(t, c.expectedCycles, core.Cycles(), 20)
			assert.Less(t, bus.readCount, 200)
		})
	}
}
