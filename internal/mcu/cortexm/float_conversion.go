package cortexm

import "math"

// roundingMode is FPSCR.RMode.
type roundingMode uint32

const (
	roundToNearest roundingMode = iota
	roundUp
	roundDown
	roundTowardZero
)

func (f *floatStatus) roundingMode() roundingMode { return roundingMode(*f & fpscrRounding >> 22) }

func (m roundingMode) roundToInteger(value float64) float64 {
	switch m {
	case roundToNearest:
		return math.RoundToEven(value)
	case roundUp:
		return math.Ceil(value)
	case roundDown:
		return math.Floor(value)
	default:
		return math.Trunc(value)
	}
}

// floatFormat is a binary floating-point format.
type floatFormat struct{ exponentBits, fractionBits int }

var (
	singleFormat = floatFormat{exponentBits: 8, fractionBits: 23}
	halfFormat   = floatFormat{exponentBits: 5, fractionBits: 10}
)

// Bit patterns of half precision.
const (
	halfSignBit  = 0x8000
	halfInfinity = 0x7C00
	halfFraction = 0x03FF
	// halfFractionShift aligns a half-precision fraction with a single-precision one.
	halfFractionShift = 13
)

// roundSingle is round for single precision, with a shortcut for normal numbers in the default rounding mode.
func (f *floatStatus) roundSingle(value float64) uint32 {
	const minNormal = 0x1p-126
	if magnitude := math.Abs(value); magnitude < minNormal || magnitude > math.MaxFloat32 || f.roundingMode() != roundToNearest {
		return f.round(value, singleFormat)
	}
	rounded := float32(value)
	if float64(rounded) != value {
		*f |= fpscrInexact
	}
	return math.Float32bits(rounded)
}

// round returns the bit pattern of value in format, and sets the exception flags. value is not NaN.
func (f *floatStatus) round(value float64, format floatFormat) uint32 {
	sign := toBit(math.Signbit(value)) << (format.exponentBits + format.fractionBits)
	infinity := MakeMask(uint32(format.exponentBits)) << format.fractionBits
	isAlternative := format == halfFormat && *f&fpscrAlternativeHalf != 0 // it has no infinity or NaN
	minExponent := 2 - 1<<(format.exponentBits-1)
	exponent := math.Ilogb(value)
	isTiny := exponent < minExponent
	switch {
	case value == 0:
		return sign
	case math.IsInf(value, 0) && isAlternative:
		*f |= fpscrInvalid
		return sign | (halfSignBit - 1)
	case math.IsInf(value, 0):
		return sign | infinity
	case isTiny && format == singleFormat && *f&fpscrFlushToZero != 0:
		*f |= fpscrUnderflow
		return sign
	}

	exponent = max(exponent, minExponent)
	scaled := math.Ldexp(value, format.fractionBits-exponent)
	mode := f.roundingMode()
	significand := mode.roundToInteger(scaled)
	// The significand's leading bit, and a carry from rounding, add to the exponent field.
	magnitude := uint64(exponent-minExponent)<<format.fractionBits + uint64(math.Abs(significand))
	switch {
	case isAlternative && magnitude >= halfSignBit:
		*f |= fpscrInvalid
		return sign | (halfSignBit - 1)
	case !isAlternative && magnitude >= uint64(infinity):
		*f |= fpscrOverflow | fpscrInexact
		isTruncated := mode.roundToInteger(math.Copysign(0.75, value)) == 0
		return sign | (infinity - toBit(isTruncated))
	case significand != scaled && isTiny:
		*f |= fpscrUnderflow | fpscrInexact
	case significand != scaled:
		*f |= fpscrInexact
	}
	return sign | uint32(magnitude)
}

func (f *floatStatus) convertToHalf(value uint32) uint32 {
	sign := value >> 16 & halfSignBit
	switch {
	case !isNaN(value):
		return f.round(f.unpack(value), halfFormat)
	case *f&fpscrAlternativeHalf != 0:
		*f |= fpscrInvalid
		return sign
	default:
		value = f.propagateNaN(value)
		return value>>16&halfSignBit | halfInfinity | value>>halfFractionShift&halfFraction
	}
}

func (f *floatStatus) convertFromHalf(half uint32) uint32 {
	const bias = 15
	sign := half & halfSignBit << 16
	fraction := half & halfFraction
	if half&halfInfinity == halfInfinity && *f&fpscrAlternativeHalf == 0 {
		value := sign | infinityBits | fraction<<halfFractionShift
		if isNaN(value) {
			return f.propagateNaN(value)
		}
		return value
	}
	exponent := int(half & halfInfinity >> halfFormat.fractionBits)
	if exponent != 0 {
		fraction |= halfFraction + 1
	}
	return sign | math.Float32bits(float32(math.Ldexp(float64(fraction), max(exponent, 1)-bias-halfFormat.fractionBits)))
}

// fixedFormat is an integer or fixed-point format.
type fixedFormat struct {
	width        uint32
	fractionBits int
	isSigned     bool
}

// convertToFixed returns value in format, saturated and extended to 32 bits.
func (f *floatStatus) convertToFixed(value uint32, format fixedFormat, mode roundingMode) uint32 {
	low, high := getUnsignedRange(format.width)
	if format.isSigned {
		low, high = getSignedRange(format.width)
	}
	scaled := math.Ldexp(f.unpack(value), format.fractionBits)
	switch rounded := mode.roundToInteger(scaled); {
	case isNaN(value):
		*f |= fpscrInvalid
		return 0
	case rounded < float64(low):
		*f |= fpscrInvalid
		return uint32(low)
	case rounded > float64(high):
		*f |= fpscrInvalid
		return uint32(high)
	default:
		if rounded != scaled {
			*f |= fpscrInexact
		}
		return uint32(int64(rounded))
	}
}
