package cortexm

import "math/bits"

// newTransfer returns a load or store of register at base + offset.
func newTransfer(code opcode, register, base uint8, offset uint32) operation {
	return operation{opcode: code, d: register, n: base, m: regZero, immediate: offset}
}

// emitTransfer emits a load or store, in its fastest form.
func (t *translator) emitTransfer(op operation) {
	if op.m == regZero && (op.opcode == opLoadWord || op.opcode == opStoreWord) {
		op.opcode--
	}
	t.emit(op)
}

// emitSingleTransfer emits the access of an instruction that transfers one register, and may be unaligned.
func (t *translator) emitSingleTransfer(op operation) {
	t.cycleCount = singleTransferCycles
	if t.core.scb.ccr&ccrUnalignedTrap != 0 {
		t.emit(operation{opcode: opAdd, d: regDiscard, n: op.n, m: op.m, shift: op.shift})
		t.emitALU(aluADD, regDiscard, regDiscard, newImmediateOperand(op.immediate), false)
		t.emitAlignmentCheck(regDiscard, op.opcode.accessSize())
	}
	t.emitTransfer(op)
}

func (t *translator) emitAlignmentCheck(base uint8, size uint32) {
	if base != regSP {
		t.emit(operation{opcode: opCheckAligned, n: base, immediate: size - 1})
	}
}

// emitLiteralLoad emits a load at offset from the aligned PC. A word in flash becomes a constant.
func (t *translator) emitLiteralLoad(code opcode, register uint8, offset uint32) {
	address := t.readPC()&^3 + offset
	if value, ok := t.fetch(address, 4); ok && code == opLoadWord && address < RAMBase && address%4 == 0 {
		t.emitMove(register, newImmediateOperand(value), false)
	} else {
		t.emitSingleTransfer(newTransfer(code, register, regZero, address))
	}
	t.cycleCount = singleTransferCycles + t.core.waitStates
}

// applySign returns offset if the U bit of e is set, and otherwise its negation.
func applySign(e encoding, bit, offset uint32) uint32 {
	if e.isSet(bit) {
		return offset
	}
	return -offset
}

// decodeSingleTransfer decodes the 32-bit loads and stores of one register (A5.3.7 to A5.3.10).
func (t *translator) decodeSingleTransfer(e encoding) {
	const undefined = opFault
	code := [...]opcode{
		opStoreByte, opLoadByte, opStoreHalf, opLoadHalf, opStoreWord, opLoadWord, undefined, undefined,
		undefined, opLoadSignedByte, undefined, opLoadSignedHalf, undefined, undefined, undefined, undefined,
	}[e.field(24, 24)<<3|e.field(22, 20)]
	register, base := e.register(12), e.register(16)
	switch {
	case code == undefined, !code.isLoad() && base == regPC:
		t.emitFault(UndefinedInstruction)
	case register == regPC && code.isLoad() && code != opLoadWord: // PLD, PLI
	case base == regPC:
		t.emitLiteralLoad(code, register, applySign(e, 23, e.field(11, 0)))
	case e.isSet(23):
		t.emitSingleTransfer(newTransfer(code, register, base, e.field(11, 0)))
	case e.field(11, 6) == 0:
		t.emitSingleTransfer(operation{opcode: code, d: register, n: base, m: e.register(0), shift: uint8(e.field(5, 4))})
	case e.isSet(11) && (e.isSet(10) || e.isSet(8)):
		offset := applySign(e, 9, e.field(7, 0))
		t.emitSingleTransfer(newTransfer(code, register, base, offset*e.field(10, 10)))
		if e.isSet(8) {
			t.emitWriteBack(base, offset)
		}
	default:
		t.emitFault(UndefinedInstruction)
	}
	if register == regPC && code == opLoadWord && !t.endsBlock {
		t.emitJump(regPC)
	}
}

func (t *translator) emitWriteBack(base uint8, offset uint32) {
	if int32(offset) < 0 {
		t.emitALU(aluSUB, base, base, newImmediateOperand(-offset), false)
	} else {
		t.emitALU(aluADD, base, base, newImmediateOperand(offset), false)
	}
}

// emitWordTransfers emits the loads or stores of registers, at consecutive words from base + offset.
func (t *translator) emitWordTransfers(isLoad bool, registers []uint8, base uint8, offset uint32) {
	t.cycleCount = 1 + len(registers)
	if base == regPC {
		base = regZero
		offset += t.readPC() &^ 3
	}
	t.emitAlignmentCheck(base, 4)
	code := opStoreWord
	if isLoad {
		code = opLoadWord
	}
	loadsBase := false
	for _, register := range registers {
		if isLoad && register == base {
			loadsBase = true
			register = regTemp // the other loads still need the base
		}
		t.emitTransfer(newTransfer(code, register, base, offset))
		offset += 4
	}
	if loadsBase {
		t.emitMove(base, newRegisterOperand(regTemp), false)
	}
}

// decodeDualTransfer decodes the group "Load/store dual or exclusive, table branch" (A5.3.6).
func (t *translator) decodeDualTransfer(e encoding) {
	base := e.register(16)
	switch {
	case e.isSet(24) || e.isSet(21): // LDRD, STRD
		offset := applySign(e, 23, e.field(7, 0)*4)
		t.emitWordTransfers(e.isSet(20), []uint8{e.register(12), e.register(8)}, base, offset*e.field(24, 24))
		if e.isSet(21) {
			t.emitWriteBack(base, offset)
		}
	case !e.isSet(23):
		t.emitExclusive(e, opLoadWord, e.register(8), e.field(7, 0)*4)
	case e.field(7, 4) == 0b0100:
		t.emitExclusive(e, opLoadByte, e.register(0), 0)
	case e.field(7, 4) == 0b0101:
		t.emitExclusive(e, opLoadHalf, e.register(0), 0)
	case e.isSet(20) && e.field(7, 5) == 0:
		t.decodeTableBranch(e)
	default:
		t.emitFault(UndefinedInstruction)
	}
}

// emitExclusive emits LDREX or STREX, of the size of load. The register status receives the result of a store.
func (t *translator) emitExclusive(e encoding, load opcode, status uint8, offset uint32) {
	register, base := e.register(12), e.register(16)
	t.cycleCount = singleTransferCycles
	t.emitAlignmentCheck(base, load.accessSize())
	if e.isSet(20) {
		t.emitTransfer(newTransfer(load, register, base, offset))
		t.emit(operation{opcode: opLoadExclusive})
	} else {
		t.emit(operation{opcode: opStoreExclusive, d: status, n: base, m: register, immediate: offset, shift: uint8(load.accessSize())})
	}
}

// multipleTransfer is an LDM, STM, VLDM or VSTM.
type multipleTransfer struct {
	isLoad, decrements, writesBack bool

	base uint8
	list uint64 // a bit for each index in the register file
}

// decodeMultipleTransfer decodes the group "Load Multiple and Store Multiple" (A5.3.5).
func (t *translator) decodeMultipleTransfer(e encoding) {
	if e.isSet(24) == e.isSet(23) {
		t.emitFault(UndefinedInstruction)
		return
	}
	t.emitMultipleTransfer(multipleTransfer{
		isLoad: e.isSet(20), decrements: e.isSet(24), writesBack: e.isSet(21),
		base: e.register(16), list: uint64(e.field(15, 0)),
	})
}

func (t *translator) emitMultipleTransfer(m multipleTransfer) {
	registers := make([]uint8, 0, registerCount)
	for list := m.list; list != 0; list &= list - 1 {
		registers = append(registers, uint8(bits.TrailingZeros64(list)))
	}
	size := 4 * uint32(len(registers))
	isStackOperation := m.base == regSP && m.writesBack && m.isLoad != m.decrements && m.list < 1<<regZero
	switch {
	case size == 0:
		t.emitFault(UndefinedInstruction)
	case isStackOperation:
		t.cycleCount = 1 + len(registers)
		t.emit(operation{opcode: opPush + opcode(toBit(m.isLoad)), immediate: uint32(m.list), shift: uint8(size)})
	default:
		offset, step := uint32(0), size
		if m.decrements {
			offset, step = -size, -size
		}
		t.emitWordTransfers(m.isLoad, registers, m.base, offset)
		if m.writesBack {
			t.emitWriteBack(m.base, step)
		}
	}
	if m.isLoad && m.list&(1<<regPC) != 0 {
		t.emitJump(regPC)
	}
}
