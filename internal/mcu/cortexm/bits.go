package cortexm

// toBit returns 1 if condition is true, and otherwise 0.
func toBit(condition bool) uint32 {
	if condition {
		return 1
	}
	return 0
}

// signExtend extends the low width bits of value.
func signExtend(value, width uint32) uint32 {
	return uint32(int32(value<<(32-width)) >> (32 - width))
}

// MakeMask returns a mask of the low width bits.
func MakeMask(width uint32) uint32 { return 1<<width - 1 }

// encoding is an instruction. A 32-bit instruction has its first halfword in bits 31 to 16.
type encoding uint32

// field returns bits high to low.
func (e encoding) field(high, low uint32) uint32 { return uint32(e) >> low & MakeMask(high-low+1) }

func (e encoding) isSet(bit uint32) bool { return e>>bit&1 != 0 }

// register returns the 4-bit register number that starts at bit low.
func (e encoding) register(low uint32) uint8 { return uint8(e >> low & 15) }

// lowRegister returns the 3-bit register number that starts at bit low.
func (e encoding) lowRegister(low uint32) uint8 { return uint8(e >> low & 7) }

// shiftAmount returns imm3:imm2, the shift or bit position of a 32-bit data-processing instruction.
func (e encoding) shiftAmount() uint32 { return e.field(14, 12)<<2 | e.field(7, 6) }
