package cortexm

import "slices"

const (
	maxSegmentInstructionCount = 64
	maxITLength                = 4
	// maxFollowingLength is the number of operations after which a block follows no more branches.
	maxFollowingLength = 48
)

// translator converts a block of Thumb instructions to operations. A block continues past
// conditional branches, and ends at the first unconditional change of the PC that it does not follow.
type translator struct {
	core      *Core
	start     int // the index of the first operation
	length    int // the index of the next operation
	constants constantFolder

	// The current instruction.
	site
	cycleCount  int
	endsBlock   bool
	nextITState uint8
}

// translateBlock translates the block at the PC to the operations from start on, and returns their end.
func (c *Core) translateBlock(start int) (end int) {
	t := translator{core: c, start: start, length: start, address: c.pc, itState: c.itState}
	for t.translateSegment() {
		t.address = c.code[t.length-1].immediate
	}
	t.endSequence(0)
	t.fuseComparisons()
	t.emitLinks()
	return t.length
}

// translateSegment translates up to the next certain checkpoint, and reports whether that is a
// branch that the block follows. Cycles and instructions are counted from the segment's start.
func (t *translator) translateSegment() (followsBranch bool) {
	c := t.core
	isFolding := t.start != scratchBlock && !c.hasOverflowed && !c.config.DisableSkipping
	segmentCycles := 0
	for count := 1; ; count++ {
		first := t.length
		t.translateInstruction()
		segmentCycles += t.cycleCount
		for i := first; i < t.length; i++ {
			c.code[i].cycles += uint16(segmentCycles)
		}
		switch {
		case isFolding && t.foldInstruction(first):
			return true
		case t.endsBlock && !t.isInITBlock():
			return false
		case t.nextITState == 0 && count >= maxSegmentInstructionCount:
			t.endSequence(0)
			t.emit(operation{opcode: opBranch, immediate: t.address + uint32(t.size), cycles: uint16(segmentCycles)})
			return false
		}
		t.address += uint32(t.size)
		t.itState = t.nextITState
	}
}

func (t *translator) translateInstruction() {
	t.cycleCount = 1
	t.endsBlock = false
	t.nextITState = advanceITState(t.itState)
	if slices.Contains(t.core.config.WatchedAddresses, t.address) {
		t.emit(operation{opcode: opWatch})
	}
	if t.core.calls.isObserved(t.address) {
		t.emit(operation{opcode: opObserveCall})
	}
	guard := t.length
	if t.isInITBlock() {
		t.emit(operation{opcode: opSkipUnless, condition: conditionMasks[t.itState>>4]})
	}
	t.decode()
	if t.isInITBlock() {
		t.core.code[guard].link = uint16(t.length)
		t.core.code[guard].immediate = uint32(t.cycleCount - 1)
	}
}

func (t *translator) decode() {
	const min32BitPrefix = 0xE800
	t.size = 2
	first, ok := t.fetch(t.address, 2)
	var second uint32
	if ok && first >= min32BitPrefix {
		t.size = 4
		second, ok = t.fetch(t.address+2, 2)
	}
	switch {
	case t.core.isARM:
		t.emitFault(InvalidState)
	case !ok:
		t.emitFault(FetchError)
	case t.size == 2:
		t.decode16(encoding(first))
	default:
		t.decode32(encoding(first<<16 | second))
	}
}

// decode32 dispatches a 32-bit instruction, as in section A5.3 of the ARMv7-M Architecture Reference Manual.
func (t *translator) decode32(e encoding) {
	switch group := e.field(28, 25); {
	case group == 0b0100 && !e.isSet(22):
		t.decodeMultipleTransfer(e)
	case group == 0b0100:
		t.decodeDualTransfer(e)
	case group == 0b0101:
		t.decodeShiftedRegister(e)
	case group&0b0110 == 0b0110:
		t.decodeCoprocessor(e)
	case group&0b1100 == 0b1000 && e.isSet(15):
		t.decodeBranchOrControl(e)
	case group&0b1101 == 0b1000:
		t.decodeModifiedImmediate(e)
	case group&0b1101 == 0b1001:
		t.decodePlainImmediate(e)
	case group == 0b1100:
		t.decodeSingleTransfer(e)
	case !e.isSet(24):
		t.decodeRegisterOperation(e)
	default:
		t.decodeMultiply(e)
	}
}

// fetch reads memory that the block depends on.
func (t *translator) fetch(address, size uint32) (uint32, bool) {
	c := t.core
	value, ok := c.Read(address, size)
	if ok && address < RAMBase {
		c.translatedEnd = max(c.translatedEnd, address%MaxFlashSize+size)
	}
	return value, ok
}

func (t *translator) isInITBlock() bool { return t.itState != 0 }

// advanceITState returns the IT state for the instruction after one that had itState.
func advanceITState(itState uint8) uint8 {
	if itState&7 == 0 {
		return 0
	}
	return itState&0xE0 | itState<<1&0x1F
}

// fuseComparisons merges each subtraction with a conditional branch that directly follows it.
func (t *translator) fuseComparisons() {
	code := t.core.code[t.start:t.length]
	for i := range len(code) - 1 {
		next := code[i+1].opcode
		if code[i].opcode == opSubtractFlags && next >= opBranchIf && next <= opBranchIfNotEqual {
			code[i].opcode = opSubtractBranch + next - opBranchIf
			code[i].condition = code[i+1].condition
			code[i].link = uint16(t.start + i + 1)
		}
	}
}

// emitLinks gives each direct branch that leaves the block an opLink.
func (t *translator) emitLinks() {
	c := t.core
	for i, end := t.start, t.length; i < end; i++ {
		if branch := &c.code[i]; branch.opcode.isDirectBranch() && branch.link == noBlock {
			branch.link = uint16(t.length)
			t.site = c.sites[i]
			t.emit(operation{opcode: opLink, immediate: branch.immediate, link: uint16(i)})
		}
	}
}

func (t *translator) emit(op operation) {
	t.core.code[t.length] = op
	t.core.sites[t.length] = t.site
	t.length++
}

// insert emits op at index, and moves the later operations and their links up by one.
func (t *translator) insert(index int, op operation) {
	c := t.core
	for i := t.length; i > index; i-- {
		c.code[i] = c.code[i-1]
		c.sites[i] = c.sites[i-1]
		c.code[i].link += uint16(toBit(c.code[i].link != noBlock))
	}
	c.code[index] = op
	t.length++
}

// emitLast emits an operation that never continues with the next instruction's operations.
func (t *translator) emitLast(op operation) {
	t.emit(op)
	t.endsBlock = true
}

func (t *translator) emitFault(fault Fault) {
	t.emitLast(operation{opcode: opFault, immediate: uint32(fault)})
}

// requireM4 reports whether the core has the DSP extension, and otherwise emits a fault.
func (t *translator) requireM4() bool {
	if t.core.config.Model != M4F {
		t.emitFault(UndefinedInstruction)
	}
	return t.core.config.Model == M4F
}

// readPC returns the value of the PC as an operand.
func (t *translator) readPC() uint32 { return t.address + 4 }

// loadRegister makes register valid as a source, and returns it.
func (t *translator) loadRegister(register uint8) uint8 {
	if register == regPC {
		t.emit(operation{opcode: opMoveImmediate, d: regPC, immediate: t.readPC()})
	}
	return register
}
