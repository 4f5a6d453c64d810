package cortexm

// singleRegister returns the index of the floating-point register whose number is the 4 bits from
// bit low, followed by the bit extra.
func (e encoding) singleRegister(low, extra uint32) uint8 {
	return regS0 + e.register(low)<<1 | uint8(e.field(extra, extra))
}

// doubleRegister returns the index of the low half of the double register in the 4 bits from bit low.
func (e encoding) doubleRegister(low uint32) uint8 { return regS0 + e.register(low)<<1 }

// decodeCoprocessor decodes the floating-point instructions (chapter A6), which are coprocessors 10 and 11.
func (t *translator) decodeCoprocessor(e encoding) {
	if t.core.config.Model != M4F || e.field(11, 9) != 0b101 {
		t.emitFault(NoCoprocessor)
		return
	}
	t.emit(operation{opcode: opUseFPU})
	switch {
	case e.isSet(28) || e.field(25, 24) == 0b11:
		t.emitFault(UndefinedInstruction)
	case e.field(25, 21) == 0b00010:
		t.decodeFloatPairMove(e)
	case !e.isSet(25):
		t.decodeFloatTransfer(e)
	case e.isSet(4):
		t.decodeFloatMove(e)
	case e.isSet(8): // double precision
		t.emitFault(UndefinedInstruction)
	default:
		t.emit(operation{opcode: opFloat, immediate: uint32(e)})
		t.cycleCount = countFloatCycles(e)
	}
}

func countFloatCycles(e encoding) int {
	switch decodeFloatFunction(e) {
	case floatMLA, floatNMLA, floatFMA, floatFNMA:
		return floatMACCycles
	case floatDIV:
		return floatDivideCycles
	case floatOther:
		if e.field(19, 16) == 0b0001 && e.field(7, 6) == 0b11 { // VSQRT
			return floatDivideCycles
		}
	}
	return 1
}

// emitFloatMove emits a copy between two registers, to the core register if bit 20 of e is set.
func (t *translator) emitFloatMove(e encoding, coreRegister, floatRegister uint8) {
	if e.isSet(20) {
		t.emitMove(coreRegister, newRegisterOperand(floatRegister), false)
	} else {
		t.emitMove(floatRegister, newRegisterOperand(coreRegister), false)
	}
}

// decodeFloatMove decodes the 32-bit transfers between core and extension registers (A6.6).
func (t *translator) decodeFloatMove(e encoding) {
	switch kind := e.field(23, 21); {
	case kind == 0 && !e.isSet(8): // VMOV
		t.emitFloatMove(e, e.register(12), e.singleRegister(16, 7))
	case kind <= 1 && e.isSet(8) && e.field(7, 5) == 0: // VMOV of half of a double register
		t.emitFloatMove(e, e.register(12), e.doubleRegister(16)+uint8(kind))
	case kind == 0b111 && !e.isSet(8) && e.register(16) == 1: // VMRS, VMSR
		t.emit(operation{opcode: opFloat, immediate: uint32(e)})
	default:
		t.emitFault(UndefinedInstruction)
	}
}

// decodeFloatPairMove decodes the 64-bit transfers between core and extension registers (A6.7).
func (t *translator) decodeFloatPairMove(e encoding) {
	first := e.singleRegister(0, 5)
	if e.field(7, 6) != 0 || !e.isSet(4) || e.isSet(8) && e.isSet(5) || first+1 == registerCount {
		t.emitFault(UndefinedInstruction)
		return
	}
	t.cycleCount = 2
	t.emitFloatMove(e, e.register(12), first)
	t.emitFloatMove(e, e.register(16), first+1)
}

// decodeFloatTransfer decodes VLDR, VSTR, VLDM, VSTM, VPUSH and VPOP (A6.5).
func (t *translator) decodeFloatTransfer(e encoding) {
	first, base := e.singleRegister(12, 22), e.register(16)
	isDouble := e.isSet(8)
	count := e.field(7, 0)
	switch {
	case isDouble && e.isSet(22):
		t.emitFault(UndefinedInstruction)
	case e.isSet(24) && !e.isSet(21):
		registers := []uint8{first, first + 1}[:1+toBit(isDouble)]
		t.emitWordTransfers(e.isSet(20), registers, base, applySign(e, 23, 4*count))
	case e.isSet(24) == e.isSet(23) || uint32(first)+count > registerCount:
		t.emitFault(UndefinedInstruction)
	default:
		t.emitMultipleTransfer(multipleTransfer{
			isLoad: e.isSet(20), decrements: e.isSet(24), writesBack: e.isSet(21),
			base: base, list: uint64(MakeMask(count)) << first,
		})
	}
}
