package cortexm

import "math"

// floatStatus is the FPSCR. Its methods are the arithmetic of section A2.5 of the ARMv7-M
// Architecture Reference Manual, on the bit patterns of single-precision numbers.
//
// Each computes in float64, precisely enough that a single rounding gives the correct result.
// Explicit conversions keep the compiler from fusing operations.
type floatStatus uint32

// Bits of the FPSCR.
const (
	fpscrInvalid         = 1 << 0
	fpscrDivisionByZero  = 1 << 1
	fpscrOverflow        = 1 << 2
	fpscrUnderflow       = 1 << 3
	fpscrInexact         = 1 << 4
	fpscrInputDenormal   = 1 << 7
	fpscrRounding        = 3 << 22
	fpscrFlushToZero     = 1 << 24
	fpscrDefaultNaN      = 1 << 25
	fpscrAlternativeHalf = 1 << 26
	fpscrModes           = 0x1F << 22
	fpscrImplemented     = 0xF7C0_009F
)

// Bit patterns of single precision.
const (
	signBit      = 1 << 31
	infinityBits = 0x7F80_0000
	quietBit     = 1 << 22
	defaultNaN   = infinityBits | quietBit
)

func isNaN(value uint32) bool { return value&^signBit > infinityBits }

func isSignallingNaN(value uint32) bool { return isNaN(value) && value&quietBit == 0 }

// unpack returns the number in value, after flushing a denormal to zero if that mode is set.
func (f *floatStatus) unpack(value uint32) float64 {
	if *f&fpscrFlushToZero != 0 && value&infinityBits == 0 && value&^signBit != 0 {
		*f |= fpscrInputDenormal
		value &= signBit
	}
	return float64(math.Float32frombits(value))
}

// finish rounds result. If it is NaN, either an operand propagates or the operation was invalid.
func (f *floatStatus) finish(result float64, operands ...uint32) uint32 {
	if !math.IsNaN(result) {
		return f.roundSingle(result)
	}
	for _, value := range operands {
		if isSignallingNaN(value) {
			return f.propagateNaN(value)
		}
	}
	for _, value := range operands {
		if isNaN(value) {
			return f.propagateNaN(value)
		}
	}
	*f |= fpscrInvalid
	return defaultNaN
}

func (f *floatStatus) propagateNaN(value uint32) uint32 {
	if isSignallingNaN(value) {
		*f |= fpscrInvalid
	}
	if *f&fpscrDefaultNaN != 0 {
		return defaultNaN
	}
	return value | quietBit
}

// addToOdd returns a + b. An inexact sum has its last bit set, so that rounding it again is correct.
func (f *floatStatus) addToOdd(a, b float64) float64 {
	sum := float64(a + b)
	if sum == 0 && f.roundingMode() == roundDown {
		return -float64(-a - b) // opposite values sum to negative zero in this mode
	}
	approximateB := float64(sum - a)
	residual := float64(a-float64(sum-approximateB)) + float64(b-approximateB)
	pattern := math.Float64bits(sum)
	switch {
	case residual == 0 || math.IsNaN(residual) || pattern&1 != 0:
		return sum
	case (residual > 0) == (sum > 0):
		return math.Float64frombits(pattern + 1)
	default:
		return math.Float64frombits(pattern - 1)
	}
}

// add returns a + sign*b.
func (f *floatStatus) add(a, b uint32, sign float64) uint32 {
	return f.finish(f.addToOdd(f.unpack(a), float64(sign*f.unpack(b))), a, b)
}

func (f *floatStatus) multiply(a, b uint32) uint32 { return f.finish(f.unpack(a)*f.unpack(b), a, b) }

// multiplyAdd returns addend + a*b with one rounding.
func (f *floatStatus) multiplyAdd(addend, a, b uint32) uint32 {
	product := float64(f.unpack(a) * f.unpack(b))
	sum := f.addToOdd(f.unpack(addend), product)
	if math.IsNaN(product) && !isNaN(a) && !isNaN(b) && !isSignallingNaN(addend) {
		return f.finish(sum) // infinity times zero is invalid even if addend is a quiet NaN
	}
	return f.finish(sum, addend, a, b)
}

func (f *floatStatus) divide(a, b uint32) uint32 {
	dividend, divisor := f.unpack(a), f.unpack(b)
	quotient := dividend / divisor
	if math.IsInf(quotient, 0) && !math.IsInf(dividend, 0) {
		*f |= fpscrDivisionByZero
	}
	return f.finish(quotient, a, b)
}

func (f *floatStatus) squareRoot(a uint32) uint32 { return f.finish(math.Sqrt(f.unpack(a)), a) }

// compare sets the FPSCR's NZCV. If signalsQuietNaN is set, every NaN is an invalid operand.
func (f *floatStatus) compare(a, b uint32, signalsQuietNaN bool) {
	var nzcv floatStatus
	switch first, second := f.unpack(a), f.unpack(b); {
	case first == second:
		nzcv = 0b0110
	case first < second:
		nzcv = 0b1000
	case first > second:
		nzcv = 0b0010
	default:
		nzcv = 0b0011
		if signalsQuietNaN || isSignallingNaN(a) || isSignallingNaN(b) {
			*f |= fpscrInvalid
		}
	}
	*f = *f&^(0xF<<shiftNZCV) | nzcv<<shiftNZCV
}
