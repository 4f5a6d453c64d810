package cortexm

import "math"

// flags is the APSR, in the form that is fastest to update.
type flags struct {
	// result is the sign-extended result of the last operation: N is its sign, and Z is set if its
	// low 32 bits are 0. The 64 bits allow N and Z to be set together.
	result   int64
	carry    uint32 // C, as 0 or 1
	overflow uint32 // V, in bit 31
	qAndGE   uint32 // Q and GE, at their positions in the APSR
}

// Bits of the APSR.
const (
	flagN     = 1 << 31
	flagZ     = 1 << 30
	flagQ     = 1 << 27
	shiftGE   = 16
	flagsGE   = 0xF << shiftGE
	shiftNZCV = 28
)

// Condition codes.
const (
	conditionEQ     = 0
	conditionNE     = 1
	conditionAlways = 14
)

// conditionMasks has, for each condition code, a bit for each value of NZCV that satisfies it.
var conditionMasks = [16]uint16{
	0xF0F0, 0x0F0F, // EQ, NE
	0xCCCC, 0x3333, // CS, CC
	0xFF00, 0x00FF, // MI, PL
	0xAAAA, 0x5555, // VS, VC
	0x0C0C, 0xF3F3, // HI, LS
	0xAA55, 0x55AA, // GE, LT
	0x0A05, 0xF5FA, // GT, LE
	0xFFFF, 0xFFFF, // AL
}

func (f *flags) setResult(value uint32) { f.result = int64(int32(value)) }

func (f *flags) isZero() bool { return uint32(f.result) == 0 }

// packNZCV returns the four condition flags in bits 3 to 0.
func (f *flags) packNZCV() uint32 {
	return uint32(uint64(f.result)>>63)<<3 | toBit(f.isZero())<<2 | f.carry<<1 | f.overflow>>31
}

// packComparison returns what packNZCV does after a - b, without waiting for the flags to be stored.
func packComparison(a, b uint32) uint32 {
	difference := a - b
	return difference>>31<<3 | toBit(a == b)<<2 | toBit(a >= b)<<1 | (a^b)&(a^difference)>>31
}

// satisfies reports whether the flags satisfy an element of conditionMasks.
func (f *flags) satisfies(mask uint16) bool { return uint32(mask)>>(f.packNZCV()&15)&1 != 0 }

// packFlags returns the APSR.
func (f *flags) packFlags() uint32 { return f.packNZCV()<<shiftNZCV | f.qAndGE }

// unpackFlags sets the APSR.
func (f *flags) unpackFlags(apsr uint32) {
	f.result = int64(toBit(apsr&flagZ == 0))
	if apsr&flagN != 0 {
		f.result |= math.MinInt64
	}
	f.carry = apsr >> 29 & 1
	f.overflow = apsr << 3 & (1 << 31)
	f.qAndGE = apsr & (flagQ | flagsGE)
}

// addWithFlags returns a + b + carry, and sets NZCV.
func (f *flags) addWithFlags(a, b, carry uint32) uint32 {
	wide := uint64(a) + uint64(b) + uint64(carry)
	sum := uint32(wide)
	f.setResult(sum)
	f.carry = uint32(wide >> 32)
	f.overflow = (a ^ sum) & (b ^ sum)
	return sum
}

// subtractWithFlags returns a - b, and sets NZCV.
func (f *flags) subtractWithFlags(a, b uint32) uint32 {
	difference := a - b
	f.setResult(difference)
	f.carry = toBit(a >= b)
	f.overflow = (a ^ b) & (a ^ difference)
	return difference
}

// setShiftFlags sets N and Z from value, and C from bit 0 of carry unless amount is 0. It returns value.
func (f *flags) setShiftFlags(value, carry, amount uint32) uint32 {
	f.setResult(value)
	if amount != 0 {
		f.carry = carry & 1
	}
	return value
}
