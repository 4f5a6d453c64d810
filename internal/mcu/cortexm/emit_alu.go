package cortexm

// aluFunction is a data-processing function, numbered as in the 32-bit encodings.
type aluFunction uint32

const (
	aluAND aluFunction = 0b0000
	aluBIC aluFunction = 0b0001
	aluORR aluFunction = 0b0010
	aluORN aluFunction = 0b0011
	aluEOR aluFunction = 0b0100
	aluPKH aluFunction = 0b0110
	aluADD aluFunction = 0b1000
	aluADC aluFunction = 0b1010
	aluSBC aluFunction = 0b1011
	aluSUB aluFunction = 0b1101
	aluRSB aluFunction = 0b1110
)

// isLogical reports whether the function takes its carry flag from the shifter.
func (f aluFunction) isLogical() bool { return f <= aluEOR }

// Shift types.
const (
	shiftLSL = iota
	shiftLSR
	shiftASR
	shiftROR
)

// emitALU emits d = n function second.
func (t *translator) emitALU(function aluFunction, d, n uint8, second operand, setsFlags bool) {
	if function == aluBIC || function == aluORN || function == aluSBC {
		second = t.invertOperand(second)
	}
	var code opcode
	switch function {
	case aluAND, aluBIC:
		code = opAnd
	case aluORR, aluORN:
		code = opOr
	case aluEOR:
		code = opXor
	case aluADD:
		code = opAdd
	case aluADC, aluSBC:
		code = opAddCarry
	case aluSUB:
		code = opSubtract
	case aluRSB:
		if second.register == regZero {
			t.emitMove(regTemp, second, false)
			second = newRegisterOperand(regTemp)
		}
		code = opSubtract
		n, second = second.register, newRegisterOperand(n)
	default:
		t.emitFault(UndefinedInstruction)
		return
	}

	isImmediate := second.register == regZero
	switch {
	case setsFlags:
		code++
	case code == opAdd && isImmediate:
		code = opAddImmediate
	case code == opSubtract && isImmediate && d == regSP && n == regSP:
		code = opAllocate
	}
	t.emit(operation{opcode: code, d: d, n: n, m: second.register, immediate: second.immediate})
}

func (t *translator) invertOperand(value operand) operand {
	if value.register == regZero {
		return newImmediateOperand(^value.immediate)
	}
	t.emit(operation{opcode: opXor, d: regTemp, n: value.register, m: regZero, immediate: 0xFFFF_FFFF})
	return newRegisterOperand(regTemp)
}

func (t *translator) emitMove(d uint8, value operand, setsFlags bool) {
	code := opMove
	switch {
	case setsFlags:
		code = opMoveFlags
	case value.register == regZero:
		code = opMoveImmediate
	}
	t.emit(operation{opcode: code, d: d, m: value.register, immediate: value.immediate})
}

func (t *translator) emitShift(shiftType uint32, d, n uint8, amount operand, setsFlags bool) {
	code := opShiftLeft + opcode(2*shiftType+toBit(setsFlags))
	t.emit(operation{opcode: code, d: d, n: n, m: amount.register, immediate: amount.immediate})
}

// emitImmediateShift emits a shift by an encoded amount, in which 0 has a special meaning for each type.
func (t *translator) emitImmediateShift(shiftType uint32, d, n uint8, amount uint32, setsFlags bool) {
	switch {
	case amount != 0:
		t.emitShift(shiftType, d, n, newImmediateOperand(amount), setsFlags)
	case shiftType == shiftLSL:
		t.emitMove(d, newRegisterOperand(n), setsFlags)
	case shiftType == shiftROR:
		t.emit(operation{opcode: opRotateExtend, d: d, n: n, immediate: toBit(setsFlags)})
	default:
		t.emitShift(shiftType, d, n, newImmediateOperand(32), setsFlags)
	}
}

// emitExtract emits d = the width bits of n from bit position on.
func (t *translator) emitExtract(d, n uint8, position, width uint32, isSigned bool) {
	if isSigned {
		t.emit(operation{opcode: opExtractSigned, d: d, n: n, immediate: 32 - position - width, shift: uint8(32 - width)})
	} else {
		t.emit(operation{opcode: opExtract, d: d, n: n, shift: uint8(position), immediate: MakeMask(width)})
	}
}

// emitInsert emits the replacement of the bits of d in mask by those of n<<shift.
func (t *translator) emitInsert(d, n uint8, shift, mask uint32) {
	t.emit(operation{opcode: opInsert, d: d, n: n, shift: uint8(shift), immediate: mask})
}
