package cortexm

import "math/bits"

// replacePC returns replacement if register is the PC, which many encodings use to mean no register.
func replacePC(register, replacement uint8) uint8 {
	if register == regPC {
		return replacement
	}
	return register
}

// emitDataProcessing emits the instruction e, whose second operand has been decoded.
func (t *translator) emitDataProcessing(e encoding, second operand) {
	function := aluFunction(e.field(24, 21))
	d := replacePC(e.register(8), regDiscard)
	n := replacePC(e.register(16), regZero)
	if function == aluORR && n == regZero {
		t.emitMove(d, second, e.isSet(20))
	} else {
		t.emitALU(function, d, n, second, e.isSet(20))
	}
}

// decodeModifiedImmediate decodes the group "Data processing (modified immediate)" (A5.3.1).
func (t *translator) decodeModifiedImmediate(e encoding) {
	rotation := e.field(26, 26)<<4 | e.field(14, 12)<<1 | e.field(7, 7)
	var value uint32
	if rotation < 8 {
		value = e.field(7, 0) * [...]uint32{1, 0x0001_0001, 0x0100_0100, 0x0101_0101}[rotation>>1]
	} else {
		value = bits.RotateLeft32(0x80|e.field(6, 0), -int(rotation))
		if e.isSet(20) && aluFunction(e.field(24, 21)).isLogical() {
			t.emit(operation{opcode: opSetCarry, immediate: value >> 31})
		}
	}
	t.emitDataProcessing(e, newImmediateOperand(value))
}

// decodeShiftedRegister decodes the group "Data processing (shifted register)" (A5.3.11).
func (t *translator) decodeShiftedRegister(e encoding) {
	function := aluFunction(e.field(24, 21))
	d, n, m := e.register(8), e.register(16), e.register(0)
	shiftType, amount := e.field(5, 4), e.shiftAmount()
	setsFlags := e.isSet(20)
	switch {
	case function == aluPKH:
		t.decodePack(e)
	case function == aluORR && n == regPC: // MOV, and the shifts by an immediate
		t.emitImmediateShift(shiftType, d, m, amount, setsFlags)
	case function == aluADD && shiftType == shiftLSL && !setsFlags:
		t.emit(operation{opcode: opAdd, d: d, n: n, m: m, shift: uint8(amount)})
	case shiftType == shiftLSL && amount == 0:
		t.emitDataProcessing(e, newRegisterOperand(m))
	default:
		t.emitImmediateShift(shiftType, regTemp, m, amount, setsFlags && function.isLogical())
		t.emitDataProcessing(e, newRegisterOperand(regTemp))
	}
}

// decodePack decodes PKHBT and PKHTB.
func (t *translator) decodePack(e encoding) {
	if !t.requireM4() {
		return
	}
	t.emitImmediateShift(e.field(5, 4)&shiftASR, regTemp, e.register(0), e.shiftAmount(), false)
	t.emitInsert(regTemp, e.register(16), 0, 0xFFFF<<(16*e.field(5, 5)))
	t.emitMove(e.register(8), newRegisterOperand(regTemp), false)
}

// decodePlainImmediate decodes the group "Data processing (plain binary immediate)" (A5.3.3).
func (t *translator) decodePlainImmediate(e encoding) {
	d, n := e.register(8), e.register(16)
	imm12 := e.field(26, 26)<<11 | e.field(14, 12)<<8 | e.field(7, 0)
	imm16 := e.field(19, 16)<<12 | imm12
	position, lastField := e.shiftAmount(), e.field(4, 0)
	switch kind := e.field(24, 20); {
	case kind == 0b00000 && n == regPC: // ADR
		t.emitMove(d, newImmediateOperand(t.readPC()&^3+imm12), false)
	case kind == 0b01010 && n == regPC:
		t.emitMove(d, newImmediateOperand(t.readPC()&^3-imm12), false)
	case kind == 0b00000: // ADDW
		t.emitALU(aluADD, d, n, newImmediateOperand(imm12), false)
	case kind == 0b01010: // SUBW
		t.emitALU(aluSUB, d, n, newImmediateOperand(imm12), false)
	case kind == 0b00100: // MOVW
		t.emitMove(d, newImmediateOperand(imm16), false)
	case kind == 0b01100: // MOVT
		t.emitALU(aluAND, d, d, newImmediateOperand(0xFFFF), false)
		t.emitALU(aluORR, d, d, newImmediateOperand(imm16<<16), false)
	case kind&0b10101 == 0b10000: // SSAT, USAT, SSAT16, USAT16
		if !isDualSaturate(e) || t.requireM4() {
			t.emit(operation{opcode: opSaturate, d: d, n: n, immediate: uint32(e)})
		}
	case kind&0b10111 == 0b10100 && position+lastField < 32: // SBFX, UBFX
		t.emitExtract(d, n, position, lastField+1, !e.isSet(23))
	case kind == 0b10110 && lastField >= position: // BFI, BFC
		t.emitInsert(d, replacePC(n, regZero), position, MakeMask(lastField+1)&^MakeMask(position))
	default:
		t.emitFault(UndefinedInstruction)
	}
}

// decodeRegisterOperation decodes the group "Data processing (register)" (A5.3.12).
func (t *translator) decodeRegisterOperation(e encoding) {
	op := operation{d: e.register(8), n: e.register(16), m: e.register(0), immediate: uint32(e)}
	first, second := e.field(23, 20), e.field(7, 4)
	switch {
	case e.field(15, 12) != 0b1111:
		t.emitFault(UndefinedInstruction)
	case first < 0b1000 && second == 0:
		t.emitShift(first>>1, op.d, op.n, newRegisterOperand(op.m), e.isSet(20))
	case first < 0b0110 && second >= 0b1000:
		t.decodeExtend(e)
	case first >= 0b1000 && first&3 != 3 && second < 0b1000 && second&3 != 3:
		if t.requireM4() {
			op.opcode = opParallel
			t.emit(op)
		}
	case first == 0b1011 && second == 0b1000: // CLZ
		op.opcode = opCountZeros
		t.emit(op)
	case (first == 0b1000 || first == 0b1001) && second>>2 == 0b10, first == 0b1010 && second == 0b1000:
		if first == 0b1001 || t.requireM4() {
			op.opcode = opMiscellaneous
			t.emit(op)
		}
	default:
		t.emitFault(UndefinedInstruction)
	}
}

// decodeExtend decodes SXTB, UXTAH, SXTAB16 and the rest of their family.
func (t *translator) decodeExtend(e encoding) {
	d, n, source := e.register(8), e.register(16), e.register(0)
	isDual := e.isSet(21)
	if (isDual || n != regPC) && !t.requireM4() {
		return
	}
	if isDual {
		t.emit(operation{opcode: opMiscellaneous, d: d, n: replacePC(n, regZero), m: source, immediate: uint32(e)})
		return
	}
	if rotation := 8 * e.field(5, 4); rotation != 0 {
		t.emitShift(shiftROR, regTemp, source, newImmediateOperand(rotation), false)
		source = regTemp
	}
	width := uint32(16) >> e.field(22, 22)
	if n == regPC {
		t.emitExtract(d, source, 0, width, !e.isSet(20))
	} else {
		t.emitExtract(regTemp, source, 0, width, !e.isSet(20))
		t.emitALU(aluADD, d, n, newRegisterOperand(regTemp), false)
	}
}

// decodeMultiply decodes the multiplications and divisions (A5.3.16 and A5.3.17).
func (t *translator) decodeMultiply(e encoding) {
	op := operation{d: e.register(8), n: e.register(16), m: e.register(0)}
	addend := e.register(12)
	cyclesM3 := 1
	switch kind := e.field(23, 20)<<4 | e.field(7, 4); kind {
	case 0x00: // MUL, MLA
		op.opcode = opMultiply
		op.shift = replacePC(addend, regZero)
		t.emit(op)
		if addend != regPC {
			cyclesM3 = accumulateCyclesM3
		}
	case 0x01: // MLS
		t.emit(operation{opcode: opMultiply, d: regTemp, n: op.n, m: op.m, shift: regZero})
		t.emitALU(aluSUB, op.d, addend, newRegisterOperand(regTemp), false)
		cyclesM3 = accumulateCyclesM3
	case 0x80, 0xA0, 0xC0, 0xE0: // SMULL, UMULL, SMLAL, UMLAL
		op.opcode = opMultiplySigned - opcode(e.field(21, 21))
		op.d, op.shift = addend, op.d
		op.immediate = e.field(22, 22)
		t.emit(op)
		cyclesM3 = []int{longMultiplyCyclesM3, longMACCyclesM3}[op.immediate]
	case 0x9F, 0xBF: // SDIV, UDIV
		op.opcode = opDivideSigned - opcode(e.field(21, 21))
		t.emit(op)
		t.cycleCount = divideCycles
		return
	default:
		if t.requireM4() {
			t.emit(operation{opcode: opMultiplyDSP, immediate: uint32(e)})
		}
	}
	if t.core.config.Model == M3 {
		t.cycleCount = cyclesM3
	}
}
