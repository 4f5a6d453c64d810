package cortexm

import "math/bits"

// Constant folding precedes a sequence of operations whose results are known at translation with an
// opSetConstants that skips it. A block continues through calls, so a pin function with constant
// arguments becomes little more than its store. The sequence runs only if one of its checkpoints reaches the deadline.

const (
	maxConstantCount = 6
	// minFoldedLength is the number of operations from which an opSetConstants is faster.
	minFoldedLength = 3
)

// constantSet is the effect of a folded sequence.
type constantSet struct {
	registers [maxConstantCount]uint8 // padded with regUnused
	values    [maxConstantCount]uint32
	// flags has the new flags, and writtenFlags is a mask of them.
	flags, writtenFlags flags
}

// setRegisters is unrolled, which the compiler would not do.
func (s *constantSet) setRegisters(r *registerFile) {
	r[s.registers[0]] = s.values[0]
	r[s.registers[1]] = s.values[1]
	r[s.registers[2]] = s.values[2]
	r[s.registers[3]] = s.values[3]
	r[s.registers[4]] = s.values[4]
	r[s.registers[5]] = s.values[5]
}

func (s *constantSet) setFlags(f *flags) {
	f.result = f.result&^s.writtenFlags.result | s.flags.result
	f.carry = f.carry&^s.writtenFlags.carry | s.flags.carry
	f.overflow = f.overflow&^s.writtenFlags.overflow | s.flags.overflow
}

// constantFolder tracks the registers whose values are known at the current instruction.
type constantFolder struct {
	values         [registerCount]uint32
	knownRegisters uint64
	sequence       foldedSequence
}

// foldedSequence is the consecutive operations with known results that end at the current instruction.
type foldedSequence struct {
	length           int
	branchCycles     uint16 // the sum over its taken branches
	writtenRegisters uint64
	constantSet
}

func (f *constantFolder) isKnown(register uint8) bool {
	return register == regZero || f.knownRegisters>>register&1 != 0
}

// foldInstruction evaluates the operations from first on, and reports whether they end in a
// branch that is certain to be taken, and at whose target the block can continue.
func (t *translator) foldInstruction(first int) (followsBranch bool) {
	f := &t.constants
	for remaining := t.length - first; remaining > 0; remaining-- {
		if bits.OnesCount64(f.sequence.writtenRegisters) == maxConstantCount {
			t.endSequence(remaining)
		}
		op := &t.core.code[t.length-remaining]
		switch {
		case !t.isInITBlock() && t.followBranch(op):
			f.sequence.length++
			f.sequence.branchCycles += op.cycles
			return true
		case !t.isInITBlock() && f.evaluate(op):
			f.sequence.length++
		default:
			unknownRegisters := op.findWrittenRegisters()
			t.endSequence(remaining)
			f.knownRegisters &^= unknownRegisters
		}
	}
	return false
}

// followBranch links op to the next operation if it is a call, or a branch within one that is certain to be taken.
func (t *translator) followBranch(op *operation) bool {
	f := &t.constants
	target := op.immediate
	isTaken := false
	switch op.opcode {
	case opCall:
		isTaken = true
	case opBranch:
		isTaken = f.isKnown(regLR) && target > t.address
	case opBranchIfZero, opBranchIfNotZero:
		isTaken = f.isKnown(op.n) && (f.values[op.n] == 0) == (op.opcode == opBranchIfZero)
	case opJump:
		isTaken = f.isKnown(op.m)
		target = f.values[op.m] - 1
	}
	if !isTaken || !t.core.isCacheable(target) || t.length-t.start > maxFollowingLength {
		return false
	}
	switch op.opcode {
	case opCall:
		f.setRegister(regLR, t.address+4|1)
	case opJump:
		op.opcode = opBranch
		op.immediate = target
	}
	op.link = uint16(t.length)
	return true
}

// evaluate adds op to the sequence if its result is known. It handles the operations that compute arguments.
func (f *constantFolder) evaluate(op *operation) bool {
	a, b := f.values[op.n], f.values[op.m]+op.immediate
	hasFirst, hasSecond := f.isKnown(op.n), f.isKnown(op.m)
	newFlags, writtenFlags := &f.sequence.flags, &f.sequence.writtenFlags
	allFlags := flags{result: -1, carry: 1, overflow: 0xFFFF_FFFF}
	switch code := op.opcode; {
	case op.d == regSP: // stack operations change it implicitly
		return false
	case code == opMoveImmediate:
		f.setRegister(op.d, op.immediate)
	case code == opMove && hasSecond:
		f.setRegister(op.d, b)
	case code == opMoveFlags && hasSecond:
		f.setRegister(op.d, b)
		newFlags.setResult(b)
		writtenFlags.result = allFlags.result
	case code == opExtract && hasFirst:
		f.setRegister(op.d, a>>op.shift&op.immediate)
	case code == opAddFlags && hasFirst && hasSecond:
		f.setRegister(op.d, newFlags.addWithFlags(a, b, 0))
		*writtenFlags = allFlags
	case code == opSubtractFlags && hasFirst && hasSecond:
		f.setRegister(op.d, newFlags.subtractWithFlags(a, b))
		*writtenFlags = allFlags
	case code == opShiftLeftFlags && hasFirst && hasSecond && b > 0 && b < 32:
		f.setRegister(op.d, newFlags.setShiftFlags(a<<b, a>>(32-b), b))
		writtenFlags.result = allFlags.result
		writtenFlags.carry = allFlags.carry
	case code == opBranchIfZero, code == opBranchIfNotZero:
		return hasFirst && (a == 0) != (code == opBranchIfZero)
	default:
		return false
	}
	return true
}

func (f *constantFolder) setRegister(register uint8, value uint32) {
	f.values[register] = value
	f.knownRegisters |= 1 << register
	f.sequence.writtenRegisters |= 1 << register
}

// endSequence inserts an opSetConstants before the sequence, which laterCount operations follow.
func (t *translator) endSequence(laterCount int) {
	c, s := t.core, t.constants.sequence
	t.constants.sequence = foldedSequence{}
	if s.length < minFoldedLength {
		return
	}
	for i := range s.registers {
		s.registers[i] = regUnused
		if s.writtenRegisters != 0 {
			s.registers[i] = uint8(bits.TrailingZeros64(s.writtenRegisters))
			s.values[i] = t.constants.values[s.registers[i]]
			s.writtenRegisters &= s.writtenRegisters - 1
		}
	}
	end := t.length - laterCount
	t.insert(end-s.length, operation{opcode: opSetConstants, immediate: uint32(len(c.constantSets)), link: uint16(end + 1), cycles: s.branchCycles})
	c.constantSets = append(c.constantSets, s.constantSet)
}
