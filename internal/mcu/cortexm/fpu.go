package cortexm

import "math"

// The floating-point functions, by bits 23, 21 and 20 of the encoding. Bit 6 negates an operand or the result.
const (
	floatMLA   = 0b000
	floatNMLA  = 0b001
	floatMUL   = 0b010
	floatADD   = 0b011
	floatDIV   = 0b100
	floatFNMA  = 0b101
	floatFMA   = 0b110
	floatOther = 0b111
)

func decodeFloatFunction(e encoding) uint32 { return e.field(23, 23)<<2 | e.field(21, 20) }

// activateFPU checks that the code may use the FPU, and creates a floating-point context if there is none.
func (c *Core) activateFPU() Fault {
	const privilegedAccess, fullAccess = 1, 3
	access := c.scb.cpacr >> 20 & 3
	if access != fullAccess && (access != privilegedAccess || !c.isPrivileged()) {
		return NoCoprocessor
	}
	if c.control&controlFloatContext == 0 && c.scb.fpccr&fpccrAutomatic != 0 {
		c.control |= controlFloatContext
		c.fpscr = c.fpscr&^fpscrModes | c.scb.fpdscr
	}
	c.isFPUActive = true
	return noFault
}

// executeFloat performs a floating-point data-processing instruction (A6.4), VMRS or VMSR.
func (c *Core) executeFloat(e encoding) Fault {
	if e.isSet(4) {
		c.moveFloatStatus(e)
		return noFault
	}
	f := (*floatStatus)(&c.fpscr)
	d := &c.registers[e.singleRegister(12, 22)]
	n, m := c.registers[e.singleRegister(16, 7)], c.registers[e.singleRegister(0, 5)]
	negation := e.field(6, 6) * signBit
	switch decodeFloatFunction(e) {
	case floatMLA: // VMLA, VMLS
		*d = f.add(*d, f.multiply(n, m)^negation, 1)
	case floatNMLA: // VNMLS, VNMLA
		*d = f.add(*d^signBit, f.multiply(n, m)^negation, 1)
	case floatMUL: // VMUL, VNMUL
		*d = f.multiply(n, m) ^ negation
	case floatADD: // VADD, VSUB
		*d = f.add(n, m, 1-2*float64(e.field(6, 6)))
	case floatDIV:
		if e.isSet(6) {
			return UndefinedInstruction
		}
		*d = f.divide(n, m)
	case floatFNMA: // VFNMS, VFNMA
		*d = f.multiplyAdd(*d^signBit, n^negation, m)
	case floatFMA: // VFMA, VFMS
		*d = f.multiplyAdd(*d, n^negation, m)
	default:
		return executeUnaryFloat(e, f, d, m)
	}
	return noFault
}

func (c *Core) moveFloatStatus(e encoding) {
	const nzcv = 0xF << shiftNZCV
	switch register := e.register(12); {
	case !e.isSet(20): // VMSR
		c.fpscr = c.registers[register] & fpscrImplemented
	case register == regPC: // VMRS APSR_nzcv
		c.unpackFlags(c.fpscr&nzcv | c.qAndGE)
	default:
		c.registers[register] = c.fpscr
	}
}

func executeUnaryFloat(e encoding, f *floatStatus, d *uint32, m uint32) Fault {
	if !e.isSet(6) { // VMOV (immediate)
		imm8 := e.field(19, 16)<<4 | e.field(3, 0)
		*d = imm8>>7<<31 | (0x4000_0000 - imm8>>6&1<<25) | imm8&0x3F<<19
		return noFault
	}
	halfShift := 16 * e.field(7, 7)
	switch kind := e.field(19, 16)<<1 | e.field(7, 7); kind {
	case 0b0000_0: // VMOV
		*d = m
	case 0b0000_1: // VABS
		*d = m &^ signBit
	case 0b0001_0: // VNEG
		*d = m ^ signBit
	case 0b0001_1:
		*d = f.squareRoot(m)
	case 0b0010_0, 0b0010_1: // VCVTB, VCVTT from half precision
		*d = f.convertFromHalf(m >> halfShift & 0xFFFF)
	case 0b0011_0, 0b0011_1: // VCVTB, VCVTT to half precision
		*d = *d&^(0xFFFF<<halfShift) | f.convertToHalf(m)<<halfShift
	case 0b0100_0, 0b0100_1: // VCMP, VCMPE
		f.compare(*d, m, e.isSet(7))
	case 0b0101_0, 0b0101_1: // with zero
		f.compare(*d, 0, e.isSet(7))
	case 0b1000_0, 0b1000_1: // VCVT from an integer
		*d = f.roundSingle(float64(extractLane(m, 0, 32, e.isSet(7))))
	case 0b1100_0, 0b1100_1, 0b1101_0, 0b1101_1: // VCVTR, VCVT to an integer
		mode := f.roundingMode()
		if e.isSet(7) {
			mode = roundTowardZero
		}
		*d = f.convertToFixed(m, fixedFormat{width: 32, isSigned: e.isSet(16)}, mode)
	default:
		return executeFixedConversion(e, f, d)
	}
	return noFault
}

// executeFixedConversion performs VCVT between floating point and fixed point.
func executeFixedConversion(e encoding, f *floatStatus, d *uint32) Fault {
	if !e.isSet(19) || !e.isSet(17) {
		return UndefinedInstruction
	}
	format := fixedFormat{width: 16 << e.field(7, 7), isSigned: !e.isSet(16)}
	format.fractionBits = int(format.width) - int(e.field(3, 0)<<1|e.field(5, 5))
	if e.isSet(18) {
		*d = f.convertToFixed(*d, format, roundTowardZero)
		return noFault
	}
	value := math.Ldexp(float64(extractLane(*d, 0, format.width, format.isSigned)), -format.fractionBits)
	nearest := *f &^ fpscrRounding // this conversion ignores the rounding mode
	*d = nearest.roundSingle(value)
	*f |= nearest
	return noFault
}
