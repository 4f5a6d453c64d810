package avr

import "oledsnake/internal/mcu"

// The bits of SREG.
const (
	flagC = 1 << iota // carry
	flagZ             // zero
	flagN             // negative
	flagV             // two's complement overflow
	flagS             // sign: N xor V
	flagH             // half carry
	flagT             // the bit that BST stores
	flagI             // global interrupt enable

	logicFlags = flagS | flagV | flagN | flagZ
	shiftFlags = logicFlags | flagC
	sumFlags   = shiftFlags | flagH
)

// The low register of each pointer pair.
const (
	regX = 26
	regY = 28
	regZ = 30
)

// regResult is the low register of a function's first argument, and of its result.
const regResult = 24

// maxWords is the size of the largest flash, in words.
const maxWords = 1 << 17

// cpu is the state that the inner loop accesses. Its arrays fit the largest chip, which eliminates bounds checks;
// the operating system does not commit unused pages.
type cpu struct {
	code [maxWords]instruction // first, so that dispatch adds no offset

	pc   uint32 // in words
	sp   uint16
	sreg byte

	requests       uint64      // a bit for each vector whose interrupt is enabled and flagged
	minSP          uint16      // the minimum valid sp
	lastIndirectPC uint32      // the address of the last return, indirect jump or indirect call
	deferred       instruction // the instruction for Chip.executeDeferred

	ramStart  uint16
	ramEnd    uint16
	ramSize   uint16
	pcMask    uint32
	hasLongPC bool

	// resultFlags has S, V, N, Z and C for a 9-bit result without a carry into bit 7. carryFlags corrects for that
	// carry, and adds H. Its index is a^b^result, which has a bit for each internal carry or borrow.
	resultFlags [512]byte
	carryFlags  [256]byte
	// rightShiftFlags has S, V, N, Z and C for a result whose bit 8 is the bit shifted out.
	rightShiftFlags [512]byte

	data  [1 << 16]byte // the registers, I/O and RAM
	flash [2 * maxWords]byte
}

func newCPU(model *Model, flash []byte) *cpu {
	c := new(cpu)
	c.ramStart = uint16(model.RAMStart)
	c.ramEnd = uint16(model.RAMEnd)
	c.ramSize = c.ramEnd + 1 - c.ramStart
	c.pcMask = uint32(model.FlashSize/2 - 1)
	c.hasLongPC = model.hasLongPC()
	for i := copy(c.flash[:model.FlashSize], flash); i < model.FlashSize; i++ {
		c.flash[i] = mcu.ErasedByte
	}
	for i := range c.resultFlags {
		hasCarry := i > 0xFF
		isNegative := i&0x80 != 0
		common := selectBits(hasCarry, flagC) | selectBits(byte(i) == 0, flagZ) | selectBits(isNegative, flagN)
		c.resultFlags[i] = common | selectBits(hasCarry, flagV) | selectBits(isNegative != hasCarry, flagS)
		c.rightShiftFlags[i] = common | selectBits(isNegative != hasCarry, flagV) | selectBits(hasCarry, flagS)
	}
	for i := range c.carryFlags {
		c.carryFlags[i] = selectBits(i&0x10 != 0, flagH) | selectBits(i&0x80 != 0, flagV|flagS)
	}
	return c
}

func selectBits(condition bool, bits byte) byte {
	if condition {
		return bits
	}
	return 0
}

// readWord returns the flash word at pc.
func (c *cpu) readWord(pc uint32) uint16 {
	offset := pc & c.pcMask * 2
	return uint16(c.flash[offset]) | uint16(c.flash[offset+1])<<8
}

// readPair returns the register pair that starts at low. It loads single bytes, because a 16-bit load after two byte
// stores causes a store-forwarding stall on the host.
func (c *cpu) readPair(low uint8) uint16 { return uint16(c.data[low]) + uint16(c.data[low+1])<<8 }

func (c *cpu) writePair(low uint8, value uint16) {
	c.data[low] = byte(value)
	c.data[low+1] = byte(value >> 8)
}

// computeSumFlags returns H, S, V, N, Z and C for a sum or difference of a and b.
func (c *cpu) computeSumFlags(a, b, result uint32) byte {
	return c.resultFlags[result&0x1FF] ^ c.carryFlags[byte(a^b^result)]
}

// pushReturn stores a return address below sp, and returns the new sp.
func (c *cpu) pushReturn(sp uint16, pc uint32) uint16 {
	c.data[sp] = byte(pc)
	c.data[sp-1] = byte(pc >> 8)
	if c.hasLongPC {
		c.data[sp-2] = byte(pc >> 16)
		return sp - 3
	}
	return sp - 2
}
