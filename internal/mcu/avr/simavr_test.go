package avr

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/testkit"
)

// sequence is a random program and its initial state.
type sequence struct {
	model                 *Model
	flash, registers, ram []byte
}

// I/O registers that are plain memory on every chip.
const (
	regGPIOR0 = 0x3E
	regGPIOR1 = 0x4A
)

func TestRandomSequencesMatchSimavr(t *testing.T) {
	const (
		sequences = 60
		maxSteps  = 600
	)
	testkit.RequireTool(t, "gcc", "-E", "-include", "simavr/sim_avr.h", "-xc", "/dev/null")
	peer := filepath.Join(t.TempDir(), "step")
	output, err := exec.Command("gcc", "-o", peer, "../../../testdata/firmware/peer/step.c", "-lsimavr").CombinedOutput()
	require.NoError(t, err, "%s", output)

	for _, model := range Models() {
		t.Run(model.Name, func(t *testing.T) {
			source := rand.NewChaCha8([32]byte{byte(len(model.Vectors))})
			var input []byte
			var traces [][]step
			var rams [][]byte
			for range sequences {
				s := newSequence(model, source, maxSteps)
				trace, ram := s.run(maxSteps)
				traces = append(traces, trace)
				rams = append(rams, ram)
				input = binary.LittleEndian.AppendUint16(input, uint16(len(trace)))
				input = append(input, slices.Concat(s.flash, s.registers, s.ram)...)
			}

			command := exec.Command(peer, strings.ToLower(model.Name))
			command.Stdin = bytes.NewReader(input)
			output, err := command.Output()
			require.NoError(t, err)
			peerOutput := bytes.NewBuffer(output)
			covered := map[*encoding]bool{}
			for i, trace := range traces {
				for _, step := range trace {
					covered[findEncoding(step.opcode)] = true
					if expected := peerOutput.Next(len(step.state)); !bytes.Equal(expected, step.state) {
						require.Equal(t, expected, step.state, "sequence %d, after %04x", i, step.opcode)
					}
				}
				require.Equal(t, peerOutput.Next(len(rams[i])), rams[i], "the RAM of sequence %d", i)
			}

			chip := newChip(model, nil, testkit.Unconnected{})
			for i := range encodings {
				if row := &encodings[i]; isComparable(row.op) && chip.supports(row.instruction) {
					assert.True(t, covered[row], "no sequence has %04x", row.bits)
				}
			}
		})
	}
}

// newSequence generates a program while executing it, so that each instruction is valid in the current state.
func newSequence(model *Model, source *rand.ChaCha8, steps int) sequence {
	randomBytes := func(n int) []byte {
		data := make([]byte, n)
		_, _ = source.Read(data)
		return data
	}
	s := sequence{model, randomBytes(model.FlashSize), randomBytes(32), randomBytes(model.RAMEnd + 1 - model.RAMStart)}
	random := rand.New(source)
	c := s.start()
	written := map[uint32]bool{}
	for ; steps > 0 && !written[c.pc] && !written[c.pc+1] && c.pc < c.pcMask-2; steps-- {
		for first := true; first || !isSafe(c); first = false {
			word, second := generateInstruction(model, random)
			binary.LittleEndian.PutUint16(c.flash[2*c.pc:], word)
			binary.LittleEndian.PutUint16(c.flash[2*c.pc+2:], second)
		}
		written[c.pc] = true
		written[c.pc+c.getWordCount(c.pc)-1] = true
		stepInstruction(c)
	}
	s.flash = c.flash[:model.FlashSize]
	return s
}

func generateInstruction(model *Model, random *rand.Rand) (word, second uint16) {
	edgeValues := []uint16{0x00, 0x01, 0x0F, 0x10, 0x7F, 0x80, 0x81, 0xFE, 0xFF}
	row := encodings[random.IntN(len(encodings))]
	word = row.bits | uint16(random.Uint32())&^row.mask
	inRAM := uint16(model.RAMStart + random.IntN(model.RAMEnd-model.RAMStart))
	switch choice := random.IntN(10); {
	case choice == 0:
		word = ldi(uint16(regX+1+2*random.IntN(3)), inRAM>>8)
	case choice == 1:
		word = ldi(uint16(16+random.IntN(16)), edgeValues[random.IntN(len(edgeValues))])
	case row.format == portBit:
		word = word&^0xF8 | (regGPIOR0-ioStart)<<3
	case row.format == registerPort:
		port := []uint16{regGPIOR0, regGPIOR1, regSREG, regSPL, regSPH}[random.IntN(5)] - ioStart
		word = word&^0x060F | port&0x0F | port&0x30<<5
	case row.format == absolute:
		target := random.IntN(model.FlashSize / 2)
		return row.bits | uint16(target>>16), uint16(target)
	}
	return word, inRAM
}

func isComparable(o op) bool {
	return !slices.Contains([]op{opSleep, opBreak, opWdr, opSpm, opUnknown, opErased}, o)
}

// isSafe reports whether the next instruction has a defined result that depends on no peripheral.
func isSafe(c *Chip) bool {
	in := c.decode(c.pc)
	inRAM := func(address uint16) bool { return int(address) >= c.model.RAMStart && int(address) <= c.model.RAMEnd }
	inFlash := func(word int) bool { return word >= 0 && word < int(c.pcMask)-2 }
	z := c.readPair(regZ)
	switch in.op {
	case opLd, opSt:
		return inRAM(c.readPair(in.r) + uint16(in.k))
	case opLdIncrement, opStIncrement, opLdDecrement, opStDecrement:
		return inRAM(c.readPair(in.r)) && inRAM(c.readPair(in.r)-1) && in.d&^1 != in.r
	case opLds, opSts:
		return inRAM(uint16(in.k))
	case opLpm, opElpm:
		return c.supports(in) && int(z) < c.model.FlashSize && in.d&^1 != regZ
	case opIn, opSetIOBit, opClearIOBit, opSkipIfIOBitSet, opSkipIfIOBitClear:
		return slices.Contains([]uint32{regGPIOR0, regGPIOR1, regSREG, regSPL, regSPH}, in.k)
	case opOut:
		return slices.Contains([]uint32{regGPIOR0, regGPIOR1, regSREG, regSPL}, in.k)
	case opPop:
		return inRAM(c.sp + 1)
	case opRet, opReti:
		top := int(c.data[c.sp+1]) << 8
		if c.hasLongPC {
			top <<= 8
		}
		return inRAM(c.sp+3) && inFlash(top|0x1FF)
	case opIjmp, opIcall:
		return c.supports(in) && inFlash(int(z))
	case opJump, opCall, opBrbs, opBrbc:
		const maxJumpDistance = 2048 // simavr does not wrap a relative jump at the ends of flash
		distance := int(in.k) - int(c.pc)
		return inFlash(int(in.k)) && distance != 0 && (c.getWordCount(c.pc) == 2 || max(distance, -distance) <= maxJumpDistance)
	default:
		return isComparable(in.op)
	}
}

func (s sequence) start() *Chip {
	c := newChip(s.model, s.flash, testkit.Unconnected{})
	copy(c.data[:], s.registers)
	copy(c.data[s.model.RAMStart:], s.ram)
	return c
}

// step is an opcode and the resulting state, in the output format of step.c.
type step struct {
	opcode uint16
	state  []byte
}

func (s sequence) run(maxSteps int) (trace []step, ram []byte) {
	c := s.start()
	for len(trace) < maxSteps && c.pc < c.pcMask-2 && isSafe(c) {
		opcode := c.readWord(c.pc)
		stepInstruction(c)
		pc := 2 * c.pc
		rest := []byte{c.sreg, byte(c.sp), byte(c.sp >> 8), byte(pc), byte(pc >> 8), byte(pc >> 16), byte(c.now)}
		trace = append(trace, step{opcode, slices.Concat(c.data[:32], rest)})
	}
	return trace, slices.Clone(c.Data()[s.model.RAMStart:])
}

// stepInstruction executes one instruction, even if its address is the reset vector.
func stepInstruction(c *Chip) {
	for start := c.now; c.now == start; {
		c.RunCycles(start + 1)
	}
}
