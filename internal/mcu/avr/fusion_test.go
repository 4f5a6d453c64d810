package avr

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

type cpuState struct {
	registers [32]byte
	sreg      byte
	sp        uint16
	pc        uint32
	now       uint64
}

func captureState(c *testChip) cpuState {
	return cpuState{[32]byte(c.data[:]), c.sreg, c.sp, c.pc, c.now}
}

// Stepping one cycle at a time executes the instructions separately, which is the path that is compared with
// simavr.
func TestFusedSequenceMatchesSeparateExecution(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	encode := func(o op) []uint16 {
		row := encodings[slices.IndexFunc(encodings[:], func(e encoding) bool { return e.op == o })]
		const operandMask = 0x0033 // few registers, so that the operands often overlap
		word := row.bits | uint16(random.Uint32())&^row.mask&operandMask
		if o == opLds {
			return []uint16{word, 0x100 + uint16(random.IntN(8))}
		}
		return []uint16{word}
	}
	for _, fusion := range fusions {
		for range 10 {
			var code []uint16
			for _, o := range fusion.sequence {
				code = append(code, encode(o)...)
			}
			code = append(code, slices.Repeat([]uint16{brk}, 8)...) // also the targets of a branch
			fusedChip, steppedChip := newTestChip(ATmega328P, code...), newTestChip(ATmega328P, code...)
			for range 200 {
				for i := range 32 {
					fusedChip.data[i] = []byte{0, 0, 1, 0x7F, 0x80, 0xFF, byte(random.Uint32())}[random.IntN(7)]
					fusedChip.data[0x100+i] = byte(random.Uint32())
				}
				copy(steppedChip.Data(), fusedChip.Data())
				sreg := byte(random.Uint32())
				for _, chip := range []*testChip{fusedChip, steppedChip} {
					chip.pc = mainWord
					chip.sp = 0x100
					chip.sreg = sreg
				}

				fusedChip.RunCycles(fusedChip.now + 100)
				for trap := TrapNone; trap != TrapBreak; {
					trap = steppedChip.RunCycles(steppedChip.now + 1)
				}
				if expected, actual := captureState(steppedChip), captureState(fusedChip); expected != actual {
					require.Equal(t, expected, actual, "%04x", code)
				}
			}
			require.Equal(t, fusion.fused, fusedChip.code[mainWord].op)
		}
	}
}

func TestDelayLoopStopsAtEveryDeadlineAsSingleStepsDo(t *testing.T) {
	const sbiwR24, brneToSBIW = 0x9701, 0xF7F1
	for _, count := range []uint16{0, 1, 2, 7, 0x101} {
		steppedChip := newTestChip(ATmega328P, sbiwR24, brneToSBIW, brk)
		steppedChip.pc = mainWord
		steppedChip.writePair(24, count)
		for trap, start := TrapNone, steppedChip.now; trap != TrapBreak && steppedChip.now < start+40; {
			trap = steppedChip.RunCycles(steppedChip.now + 1)
			skippingChip := newTestChip(ATmega328P, sbiwR24, brneToSBIW, brk)
			skippingChip.pc = mainWord
			skippingChip.writePair(24, count)
			skippingChip.RunCycles(steppedChip.now)
			require.Equal(t, opDelayLoop, skippingChip.code[mainWord].op)
			require.Equal(t, captureState(steppedChip), captureState(skippingChip), "count %d", count)
		}
	}
}
