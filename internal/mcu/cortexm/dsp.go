package cortexm

import "math/bits"

// getSignedRange returns the least and greatest signed integers of width bits.
func getSignedRange(width uint32) (low, high int64) { return -1 << (width - 1), 1<<(width-1) - 1 }

// getUnsignedRange returns the least and greatest unsigned integers of width bits.
func getUnsignedRange(width uint32) (low, high int64) { return 0, 1<<width - 1 }

// saturate clamps value to a range, and sets Q if that changes it.
func (f *flags) saturate(value, low, high int64) int64 {
	if value < low || value > high {
		f.qAndGE |= flagQ
	}
	return min(max(value, low), high)
}

// saturateWord clamps value to 32 signed bits, and sets Q if that changes it.
func (f *flags) saturateWord(value int64) int64 {
	low, high := getSignedRange(32)
	return f.saturate(value, low, high)
}

// extractLane returns lane index of a word that is divided into lanes of width bits.
func extractLane(word, index, width uint32, isSigned bool) int64 {
	lane := word >> (index * width) & MakeMask(width)
	if isSigned {
		return int64(int32(signExtend(lane, width)))
	}
	return int64(lane)
}

// extractHalf returns the signed low (0) or high (1) half of word.
func extractHalf(word, index uint32) int64 { return extractLane(word, index, 16, true) }

func packHalves(low, high int64) uint32 { return uint32(high)<<16 | uint32(low)&0xFFFF }

// isDualSaturate reports whether a saturating instruction is SSAT16 or USAT16.
func isDualSaturate(e encoding) bool { return e.isSet(21) && e.shiftAmount() == 0 }

// computeSaturate returns the result of SSAT, USAT, SSAT16 or USAT16.
func (c *Core) computeSaturate(e encoding, value uint32) uint32 {
	low, high := getSignedRange(e.field(4, 0) + 1)
	if e.isSet(23) {
		low, high = getUnsignedRange(e.field(4, 0))
	}
	switch {
	case isDualSaturate(e):
		return packHalves(c.saturate(extractHalf(value, 0), low, high), c.saturate(extractHalf(value, 1), low, high))
	case e.isSet(21):
		return uint32(c.saturate(int64(int32(value)>>e.shiftAmount()), low, high))
	default:
		return uint32(c.saturate(int64(int32(value<<e.shiftAmount())), low, high))
	}
}

// computeParallel returns the result of a parallel addition or subtraction (A5.3.13 and A5.3.14).
func (c *Core) computeParallel(e encoding, a, b uint32) uint32 {
	const modular, saturating, halving = 0, 1, 2
	isSigned := !e.isSet(6)
	width := uint32(16)
	if e.field(21, 20) == 0 {
		width = 8
	}
	exchanges := e.isSet(21) // ASX, SAX
	low, high := getUnsignedRange(width)
	if isSigned {
		low, high = getSignedRange(width)
	}

	var result, greaterOrEqual uint32
	for lane := range 32 / width {
		first := extractLane(a, lane, width, isSigned)
		second := extractLane(b, lane^toBit(exchanges), width, isSigned)
		subtracts := e.isSet(22) != (exchanges && lane == 0)
		value := first + second
		if subtracts {
			value = first - second
		}
		if value > high && !isSigned || value >= 0 && (isSigned || subtracts) {
			greaterOrEqual |= MakeMask(width/8) << (lane * width / 8)
		}
		switch e.field(5, 4) {
		case saturating:
			value = min(max(value, low), high)
		case halving:
			value >>= 1
		}
		result |= uint32(value) & MakeMask(width) << (lane * width)
	}
	if e.field(5, 4) == modular {
		c.qAndGE = c.qAndGE&flagQ | greaterOrEqual<<shiftGE
	}
	return result
}

// computeMiscellaneous returns the result of a miscellaneous operation (A5.3.15) or a dual extension.
func (c *Core) computeMiscellaneous(e encoding, n, m uint32) uint32 {
	switch e.field(23, 20) {
	case 0b1000: // QADD, QDADD, QSUB, QDSUB
		second := int64(int32(n))
		if e.isSet(4) {
			second = c.saturateWord(2 * second)
		}
		if e.isSet(5) {
			second = -second
		}
		return uint32(c.saturateWord(int64(int32(m)) + second))
	case 0b1001:
		return reverse(e.field(5, 4), m)
	case 0b1010: // SEL
		var mask uint32
		for lane := range uint32(4) {
			mask |= c.qAndGE >> (shiftGE + lane) & 1 * 0xFF << (8 * lane)
		}
		return n&mask | m&^mask
	default: // SXTAB16, UXTAB16
		m = bits.RotateLeft32(m, -8*int(e.field(5, 4)))
		isSigned := !e.isSet(20)
		return packHalves(extractHalf(n, 0)+extractLane(m, 0, 8, isSigned), extractHalf(n, 1)+extractLane(m, 2, 8, isSigned))
	}
}

func reverse(kind, value uint32) uint32 {
	switch kind {
	case 0b00: // REV
		return bits.ReverseBytes32(value)
	case 0b01: // REV16
		return bits.RotateLeft32(bits.ReverseBytes32(value), 16)
	case 0b10: // RBIT
		return bits.Reverse32(value)
	default: // REVSH
		return uint32(int32(bits.ReverseBytes32(value)) >> 16)
	}
}

// multiplyHalves returns the product of the halves of n and m that bits 5 and 4 of e select.
func multiplyHalves(e encoding, n, m uint32) int64 {
	return extractHalf(n, e.field(5, 5)) * extractHalf(m, e.field(4, 4))
}

// multiplyDual returns the product of the low halves plus sign times that of the high halves.
// Bit 4 of e exchanges the halves of m.
func multiplyDual(e encoding, n, m uint32, sign int64) int64 {
	exchange := e.field(4, 4)
	return extractHalf(n, 0)*extractHalf(m, exchange) + sign*extractHalf(n, 1)*extractHalf(m, 1-exchange)
}

// executeMultiplyDSP performs a multiplication of the DSP extension (A5.3.16).
func (c *Core) executeMultiplyDSP(e encoding) Fault {
	if e.isSet(23) {
		return c.executeLongMultiplyDSP(e)
	}
	r := &c.registers
	n, m := r[e.register(16)], r[e.register(0)]
	addend := int64(int32(r[replacePC(e.register(12), regZero)]))
	var result int64
	switch kind := e.field(22, 20)<<4 | e.field(7, 4); kind {
	case 0x10, 0x11, 0x12, 0x13: // SMULxy, SMLAxy
		result = addend + multiplyHalves(e, n, m)
	case 0x20, 0x21: // SMUAD, SMLAD
		result = addend + multiplyDual(e, n, m, 1)
	case 0x30, 0x31: // SMULWy, SMLAWy
		result = addend + int64(int32(n))*extractHalf(m, kind&1)>>16
	case 0x40, 0x41: // SMUSD, SMLSD
		result = addend + multiplyDual(e, n, m, -1)
	case 0x50, 0x51, 0x60, 0x61: // SMMUL, SMMLA, SMMLS
		product := int64(int32(n)) * int64(int32(m))
		if kind >= 0x60 {
			product = -product
		}
		result = (addend<<32 + product + int64(kind&1)<<31) >> 32
	case 0x70: // USAD8, USADA8
		for lane := range uint32(4) {
			difference := extractLane(n, lane, 8, false) - extractLane(m, lane, 8, false)
			addend += max(difference, -difference)
		}
		result = int64(int32(addend))
	default:
		return UndefinedInstruction
	}
	c.saturateWord(result) // an overflow sets Q, but the result wraps
	r[e.register(8)] = uint32(result)
	return noFault
}

// executeLongMultiplyDSP performs a multiplication of the DSP extension with a 64-bit result (A5.3.17).
func (c *Core) executeLongMultiplyDSP(e encoding) Fault {
	r := &c.registers
	n, m := r[e.register(16)], r[e.register(0)]
	low, high := e.register(12), e.register(8)
	result := uint64(r[high])<<32 | uint64(r[low])
	switch e.field(22, 20)<<4 | e.field(7, 4) {
	case 0x48, 0x49, 0x4A, 0x4B: // SMLALxy
		result += uint64(multiplyHalves(e, n, m))
	case 0x4C, 0x4D: // SMLALD
		result += uint64(multiplyDual(e, n, m, 1))
	case 0x5C, 0x5D: // SMLSLD
		result += uint64(multiplyDual(e, n, m, -1))
	case 0x66: // UMAAL
		result = uint64(n)*uint64(m) + uint64(r[low]) + uint64(r[high])
	default:
		return UndefinedInstruction
	}
	r[low] = uint32(result)
	r[high] = uint32(result >> 32)
	return noFault
}
