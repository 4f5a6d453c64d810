package cortexm

// decode16 decodes a 16-bit instruction, as in section A5.2 of the ARMv7-M Architecture Reference Manual.
func (t *translator) decode16(e encoding) {
	setsFlags := !t.isInITBlock()
	low, middle, high := e.lowRegister(0), e.lowRegister(3), e.lowRegister(8)
	imm5, imm8 := e.field(10, 6), e.field(7, 0)
	switch group := e.field(15, 11); group {
	case 0b00000, 0b00001, 0b00010: // LSL, LSR, ASR
		t.emitImmediateShift(group, low, middle, imm5, setsFlags)
	case 0b00011: // ADD, SUB
		second := newRegisterOperand(e.lowRegister(6))
		if e.isSet(10) {
			second = newImmediateOperand(e.field(8, 6))
		}
		t.emitALU([]aluFunction{aluADD, aluSUB}[e.field(9, 9)], low, middle, second, setsFlags)
	case 0b00100: // MOV
		t.emitMove(high, newImmediateOperand(imm8), setsFlags)
	case 0b00101: // CMP
		t.emitALU(aluSUB, regDiscard, high, newImmediateOperand(imm8), true)
	case 0b00110:
		t.emitALU(aluADD, high, high, newImmediateOperand(imm8), setsFlags)
	case 0b00111:
		t.emitALU(aluSUB, high, high, newImmediateOperand(imm8), setsFlags)
	case 0b01000:
		if e.isSet(10) {
			t.decodeHighRegisters(e)
		} else {
			t.decodeDataProcessing16(e)
		}
	case 0b01001: // LDR (literal)
		t.emitLiteralLoad(opLoadWord, high, imm8*4)
	case 0b01010, 0b01011: // load or store with a register offset
		codes := [...]opcode{
			opStoreWord, opStoreHalf, opStoreByte, opLoadSignedByte, opLoadWord, opLoadHalf, opLoadByte, opLoadSignedHalf,
		}
		t.emitSingleTransfer(operation{opcode: codes[e.field(11, 9)], d: low, n: middle, m: e.lowRegister(6)})
	case 0b01100, 0b01101, 0b01110, 0b01111, 0b10000, 0b10001: // with an immediate offset
		code := [...]opcode{opStoreWord, opLoadWord, opStoreByte, opLoadByte, opStoreHalf, opLoadHalf}[group-0b01100]
		t.emitSingleTransfer(newTransfer(code, low, middle, imm5*code.accessSize()))
	case 0b10010:
		t.emitSingleTransfer(newTransfer(opStoreWord, high, regSP, imm8*4))
	case 0b10011:
		t.emitSingleTransfer(newTransfer(opLoadWord, high, regSP, imm8*4))
	case 0b10100: // ADR
		t.emitMove(high, newImmediateOperand(t.readPC()&^3+imm8*4), false)
	case 0b10101:
		t.emitALU(aluADD, high, regSP, newImmediateOperand(imm8*4), false)
	case 0b10110, 0b10111:
		t.decodeMiscellaneous16(e)
	case 0b11000: // STM
		t.emitMultipleTransfer(multipleTransfer{base: high, list: uint64(imm8), writesBack: true})
	case 0b11001: // LDM
		t.emitMultipleTransfer(multipleTransfer{isLoad: true, base: high, list: uint64(imm8), writesBack: imm8>>high&1 == 0})
	case 0b11010, 0b11011:
		t.decodeConditionalBranch16(e)
	default:
		t.emitBranch(signExtend(e.field(10, 0)<<1, 12))
	}
}

func (t *translator) decodeDataProcessing16(e encoding) {
	setsFlags := !t.isInITBlock()
	d, m := e.lowRegister(0), e.lowRegister(3)
	second := newRegisterOperand(m)
	switch kind := e.field(9, 6); kind {
	case 0b0010, 0b0011, 0b0100: // LSL, LSR, ASR
		t.emitShift(kind-0b0010, d, d, second, setsFlags)
	case 0b0111:
		t.emitShift(shiftROR, d, d, second, setsFlags)
	case 0b1000: // TST
		t.emitALU(aluAND, regDiscard, d, second, true)
	case 0b1001: // RSB #0
		t.emitALU(aluSUB, d, regZero, second, setsFlags)
	case 0b1010: // CMP
		t.emitALU(aluSUB, regDiscard, d, second, true)
	case 0b1011: // CMN
		t.emitALU(aluADD, regDiscard, d, second, true)
	case 0b1101: // MUL
		t.emit(operation{opcode: opMultiply, d: d, n: d, m: m, shift: regZero})
		if setsFlags {
			t.emitMove(d, newRegisterOperand(d), true)
		}
	case 0b1111: // MVN
		t.emitALU(aluEOR, d, m, newImmediateOperand(0xFFFF_FFFF), setsFlags)
	default:
		functions := [...]aluFunction{0b0000: aluAND, 0b0001: aluEOR, 0b0101: aluADC, 0b0110: aluSBC, 0b1100: aluORR, 0b1110: aluBIC}
		t.emitALU(functions[kind], d, d, second, setsFlags)
	}
}

// decodeHighRegisters decodes the group "Special data instructions and branch and exchange" (A5.2.3).
func (t *translator) decodeHighRegisters(e encoding) {
	d := uint8(e.field(7, 7)<<3) | e.lowRegister(0)
	m := t.loadRegister(e.register(3))
	switch e.field(9, 8) {
	case 0b00:
		t.emitALU(aluADD, d, t.loadRegister(d), newRegisterOperand(m), false)
	case 0b01: // CMP
		t.emitALU(aluSUB, regDiscard, t.loadRegister(d), newRegisterOperand(m), true)
		return
	case 0b10:
		t.emitMove(d, newRegisterOperand(m), false)
	default: // BX, BLX
		if e.isSet(7) {
			t.emitMove(regPC, newRegisterOperand(m), false)
			t.emitMove(regLR, newImmediateOperand(t.address+2|1), false)
			m = regPC
		}
		t.emitJump(m)
		return
	}
	if d == regPC {
		t.emitThumbJump()
	}
}

// decodeMiscellaneous16 decodes the group "Miscellaneous 16-bit instructions" (A5.2.5).
func (t *translator) decodeMiscellaneous16(e encoding) {
	d, m := e.lowRegister(0), e.lowRegister(3)
	switch kind := e.field(11, 8); {
	case kind == 0b0000:
		t.emitALU([]aluFunction{aluADD, aluSUB}[e.field(7, 7)], regSP, regSP, newImmediateOperand(e.field(6, 0)*4), false)
	case kind&0b0101 == 0b0001: // CBZ, CBNZ
		branch := t.newBranch(opBranchIfZero+opcode(e.field(11, 11)), e.field(9, 9)<<6|e.field(7, 3)<<1)
		branch.n = d
		t.emit(branch)
	case kind == 0b0010: // SXTH, SXTB, UXTH, UXTB
		t.emitExtract(d, m, 0, 16>>e.field(6, 6), !e.isSet(7))
	case kind&0b1110 == 0b0100: // PUSH
		list := e.field(8, 8)<<regLR | e.field(7, 0)
		t.emitMultipleTransfer(multipleTransfer{base: regSP, list: uint64(list), decrements: true, writesBack: true})
	case kind&0b1110 == 0b1100: // POP
		list := e.field(8, 8)<<regPC | e.field(7, 0)
		t.emitMultipleTransfer(multipleTransfer{isLoad: true, base: regSP, list: uint64(list), writesBack: true})
	case e.field(11, 5) == 0b0110011: // CPS
		t.emitLast(operation{opcode: opChangeState, immediate: uint32(e)})
	case kind == 0b1010 && e.field(7, 6) != 0b10: // REV, REV16, REVSH, as their 32-bit encodings
		t.emit(operation{opcode: opMiscellaneous, d: d, m: m, immediate: 0xFA90_F080 | e.field(7, 6)<<4})
	case kind == 0b1110:
		t.emitFault(Breakpoint)
	case kind == 0b1111 && e.field(3, 0) == 0:
		t.emitHint(e.field(7, 4))
	case kind == 0b1111 && !t.isInITBlock(): // IT
		t.nextITState = uint8(e)
	default:
		t.emitFault(UndefinedInstruction)
	}
}

func (t *translator) decodeConditionalBranch16(e encoding) {
	switch condition := e.field(11, 8); condition {
	case 0b1110: // UDF
		t.emitFault(UndefinedInstruction)
	case 0b1111:
		t.emitLast(operation{opcode: opSupervisorCall})
	default:
		t.emitConditionalBranch(condition, signExtend(e.field(7, 0)<<1, 9))
	}
}
