package cortexm

// Hint numbers. hintBarrier represents ISB, which only needs to be a checkpoint.
const (
	hintBarrier = 0
	hintWFE     = 2
	hintWFI     = 3
	hintSEV     = 4
)

// decodeBranchOrControl decodes the group "Branches and miscellaneous control" (A5.3.4).
func (t *translator) decodeBranchOrControl(e encoding) {
	sign := e.field(26, 26)
	j1 := e.field(13, 13)
	j2 := e.field(11, 11)
	switch {
	case e.isSet(12): // B, BL
		offset := sign<<24 | (j1^sign^1)<<23 | (j2^sign^1)<<22 | e.field(25, 16)<<12 | e.field(10, 0)<<1
		if e.isSet(14) {
			t.emitLast(t.newBranch(opCall, signExtend(offset, 25)))
		} else {
			t.emitBranch(signExtend(offset, 25))
		}
	case e.isSet(14):
		t.emitFault(UndefinedInstruction)
	case e.field(25, 22) < conditionAlways:
		offset := sign<<20 | j2<<19 | j1<<18 | e.field(21, 16)<<12 | e.field(10, 0)<<1
		t.emitConditionalBranch(e.field(25, 22), signExtend(offset, 21))
	default:
		t.decodeControl(e)
	}
}

func (t *translator) decodeControl(e encoding) {
	switch kind := e.field(26, 20); {
	case kind == 0b0111000: // MSR
		t.emitLast(operation{opcode: opWriteSpecial, n: e.register(16), immediate: uint32(e)})
	case kind == 0b0111110: // MRS
		t.emit(operation{opcode: opReadSpecial, d: e.register(8), immediate: uint32(e)})
	case kind == 0b0111010 && e.field(10, 8) == 0:
		t.emitHint(e.field(7, 0))
	case kind == 0b0111011 && e.field(7, 4) == 0b0010: // CLREX
		t.emit(operation{opcode: opClearExclusive})
	case kind == 0b0111011 && e.field(7, 5) == 0b010: // DSB, DMB: accesses already complete in order
	case kind == 0b0111011 && e.field(7, 4) == 0b0110: // ISB
		t.cycleCount += refillCycles
		t.emitLast(operation{opcode: opHint, immediate: hintBarrier})
	default:
		t.emitFault(UndefinedInstruction)
	}
}

func (t *translator) emitHint(hint uint32) {
	if hint >= hintWFE && hint <= hintSEV {
		t.emitLast(operation{opcode: opHint, immediate: hint})
	}
}

// newBranch returns a branch by offset from the PC. Its cycles are those that taking it adds.
func (t *translator) newBranch(code opcode, offset uint32) operation {
	return operation{opcode: code, immediate: t.readPC() + offset, cycles: uint16(refillCycles + t.core.waitStates)}
}

func (t *translator) emitBranch(offset uint32) {
	const nop = 0xBF00
	branch := t.newBranch(opBranch, offset)
	instruction, _ := t.core.Read(branch.immediate, 2)
	if branch.immediate == t.address || branch.immediate == t.address-2 && instruction == nop {
		branch.opcode = opSpin
	}
	t.emitLast(branch)
}

func (t *translator) emitConditionalBranch(condition, offset uint32) {
	branch := t.newBranch(opBranchIf, offset)
	branch.condition = conditionMasks[condition]
	switch condition {
	case conditionEQ:
		branch.opcode = opBranchIfEqual
	case conditionNE:
		branch.opcode = opBranchIfNotEqual
	}
	t.emit(branch)
}

// emitJump emits a branch to the address in register, whose bit 0 selects the Thumb state.
func (t *translator) emitJump(register uint8) {
	jump := t.newBranch(opJump, 0)
	jump.m = register
	t.emitLast(jump)
}

// emitThumbJump emits a branch to the address in regPC, ignoring its bit 0.
func (t *translator) emitThumbJump() {
	t.emit(operation{opcode: opOr, d: regPC, n: regPC, m: regZero, immediate: 1})
	t.emitJump(regPC)
}

// decodeTableBranch decodes TBB and TBH.
func (t *translator) decodeTableBranch(e encoding) {
	load := operation{opcode: opLoadByte, d: regTemp, n: e.register(16), m: e.register(0)}
	if e.isSet(4) {
		load.opcode = opLoadHalf
		load.shift = 1
	}
	t.cycleCount = singleTransferCycles
	t.loadRegister(regPC)
	t.emit(load)
	t.emit(operation{opcode: opAdd, d: regPC, n: regPC, m: regTemp, shift: 1})
	t.emitThumbJump()
}
