package cortexm

import "math/bits"

// maxLookahead is the number of operations after a load that FindTestedBits examines.
const maxLookahead = 12

// FindTestedBits estimates which bits of the value that is being read from the Bus the code will
// test. It follows the value through the rest of the block, and returns 0 if it finds no test.
func (c *Core) FindTestedBits() uint32 {
	load := &c.code[c.lastIndex]
	if !load.opcode.isLoad() {
		return 0
	}
	if _, bit, ok := findBitBandBit(c.computeAddress(load), load.opcode.accessSize()); ok {
		return 1 << bit
	}
	t := valueTracker{core: c, holders: 1 << load.d}
	copy(t.registers[:], c.registers[:])
	for index := c.lastIndex + 1; index != c.lastIndex+maxLookahead && t.holders != 0; index++ {
		if mask, isDone := t.step(&c.code[index]); isDone {
			return mask << t.shift
		}
	}
	return 0
}

// valueTracker evaluates operations on a copy of the registers, some of which hold an unknown value.
type valueTracker struct {
	core      *Core
	registers [regS0]uint32
	holders   uint64 // a bit for each register that has the value
	shift     uint32 // the number of bits by which the value has been shifted right
}

func (t *valueTracker) holds(register uint8) bool { return t.holders>>register&1 != 0 }

func (t *valueTracker) get(register uint8) uint32 { return t.registers[register%regS0] }

func (t *valueTracker) set(register uint8, value uint32, isHolder bool) {
	t.registers[register%regS0] = value
	t.holders = t.holders&^(1<<register) | uint64(toBit(isHolder))<<register
}

// step evaluates op. If that is a test, or an operation that it cannot follow, it returns the tested bits.
func (t *valueTracker) step(op *operation) (mask uint32, isDone bool) {
	operand := t.get(op.m) + op.immediate
	switch op.opcode {
	case opAnd, opAndFlags:
		switch {
		case t.holds(op.n):
			return operand, true
		case t.holds(op.m):
			return t.get(op.n), true
		}
		t.set(op.d, t.get(op.n)&operand, false)
	case opShiftLeftFlags: // the test is of the sign
		if t.holds(op.n) {
			return 1 << 31 >> operand, true
		}
		t.set(op.d, t.get(op.n)<<operand, false)
	case opShiftRight, opShiftRightFlags:
		t.shift += toBit(t.holds(op.n)) * operand
		t.set(op.d, t.get(op.n)>>operand, t.holds(op.n))
	case opExtract:
		if t.holds(op.n) && (op.shift != 0 || bits.OnesCount32(op.immediate) < 8) {
			return op.immediate << op.shift, true
		}
		t.set(op.d, t.get(op.n)>>op.shift&op.immediate, t.holds(op.n))
	case opSetConstants: // its sequence follows
	case opMoveImmediate:
		t.set(op.d, op.immediate, false)
	case opMove, opMoveFlags:
		t.set(op.d, operand, t.holds(op.m))
	case opLoadWordImmediate, opLoadHalf, opLoadByte:
		value, _ := t.core.Read(t.get(op.n)+t.get(op.m)<<op.shift+op.immediate, op.opcode.accessSize())
		t.set(op.d, value, false)
	default:
		return 0, true
	}
	return 0, false
}
