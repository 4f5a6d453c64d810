package avr

import "encoding/binary"

// The number of words that findTestedBits scans. A read of a fixed address is analysed once, at decode time; a read
// through a pointer is analysed at every execution.
const (
	staticLookahead  = 24
	dynamicLookahead = 4
)

// findTestedBits estimates which bits of register the code at pc tests. It tracks copies of the value through
// straight-line code, and returns 0 if it finds no test. isComplete is false if other bits may be used later.
func (c *Chip) findTestedBits(pc, wordCount uint32, register uint8) (bits byte, isComplete bool) {
	const signBit = 0x80
	hasEscaped := false               // the value is stored, compared or transformed
	copyMask := uint32(1) << register // a bit for each register that has the value
	holdsValue := func(r uint8) bool { return copyMask>>r&1 != 0 }
	for start := pc; pc < start+wordCount && copyMask != 0; pc++ {
		switch in := c.peekUnfusedInstruction(pc); {
		case in.op == opRet, in.op == opReti:
			return bits, false
		case in.op == opMov && holdsValue(in.r):
			copyMask |= 1 << in.d
		case in.op == opAnd && holdsValue(in.r) && in.d == in.r: // TST
			bits |= signBit
		case in.op == opAnd && holdsValue(in.r):
			mask, isKnown := c.predictRegister(start, pc, in.d)
			return bits | mask, isKnown && !hasEscaped
		case !holdsValue(in.d), in.op == opCom:
		case in.op.preservesRd():
			hasEscaped = true
		case in.op == opAnd:
			mask, isKnown := c.predictRegister(start, pc, in.r)
			return bits | mask, isKnown && !hasEscaped
		case in.op == opBst, in.op == opSkipIfSet, in.op == opSkipIfClear:
			bits |= in.r
		case in.op == opAndi:
			bits |= in.r
			copyMask &^= 1 << in.d
		default:
			hasEscaped = hasEscaped || in.op != opLdi && in.op != opMov
			copyMask &^= 1 << in.d
		}
	}
	return bits, copyMask == 0 && !hasEscaped
}

func (c *Chip) peekUnfusedInstruction(pc uint32) instruction {
	if in := c.peekInstruction(pc); !isFused(in.op) {
		return in
	}
	return c.decode(pc)
}

// predictRegister returns the value of register after the straight-line code from pc to end, which
// has not run yet. Libraries often load a pin's mask from an object after they have read its port.
func (c *Chip) predictRegister(pc, end uint32, register uint8) (value byte, isKnown bool) {
	if pc == end {
		return c.data[register], true
	}
	registers := [32]byte(c.data[:32])
	getPair := func(r uint8) uint16 { return binary.LittleEndian.Uint16(registers[r:]) }
	for ; pc < end; pc++ {
		in := c.peekUnfusedInstruction(pc)
		switch in.op {
		case opLdi:
			registers[in.d] = in.r
		case opMov:
			registers[in.d] = registers[in.r]
		case opMovw:
			copy(registers[in.d:in.d+2], registers[in.r:])
		case opAdiw:
			binary.LittleEndian.PutUint16(registers[in.d:], getPair(in.d)+uint16(in.r))
		case opSbiw:
			binary.LittleEndian.PutUint16(registers[in.d:], getPair(in.d)-uint16(in.r))
		case opLd:
			registers[in.d] = c.data[getPair(in.r)+uint16(in.k)]
		case opLds:
			registers[in.d] = c.data[uint16(in.k)]
			pc++
		default:
			if in.d == register && !in.op.preservesRd() {
				return 0, false
			}
		}
	}
	return registers[register], true
}

// preservesRd reports whether o only stores or compares Rd.
func (o op) preservesRd() bool {
	switch o {
	case opSt, opStIncrement, opStDecrement, opSts, opOut, opStoreIO, opPush, opCp, opCpc, opCpi, opCpse:
		return true
	default:
		return false
	}
}

// analyzeRead calls the test hook of address, if it has one. The value that was read is in register,
// and at most wordCount words from pc are analysed.
func (c *Chip) analyzeRead(address uint16, pc, wordCount uint32, register uint8) {
	if address < ioSpace && c.registers[address].test != nil {
		bits, isComplete := c.findTestedBits(pc, wordCount, register)
		c.registers[address].test(bits)
		if sample := c.registers[address].sample; sample != nil && (bits == 0 || !isComplete) {
			sample()
		}
	}
}
