package cortexm

import "encoding/binary"

// The memory map.
const (
	// RAMBase is the address of the RAM.
	RAMBase = 0x2000_0000
	// MaxRAMSize and MaxFlashSize limit the sizes in Config.
	MaxRAMSize   = 1 << 18
	MaxFlashSize = 1 << 20

	ramBitBandBase        = 0x2200_0000
	peripheralBitBandBase = 0x4200_0000
	bitBandSize           = 0x0200_0000
	privateBusBase        = 0xE000_0000
	privateBusSize        = 0x0010_0000

	flashOffset = MaxRAMSize       // in memory.bytes
	memorySize  = 2 * MaxFlashSize // a power of two that holds both memories
	maxOverrun  = 3                // the bytes of a word after its first
)

// Access is the outcome of a read from a Bus.
type Access uint8

// The outcomes.
const (
	// Stable means that the read had no side effect, and that its value cannot change before the
	// next write or the deadline of Run. A loop of such reads may be skipped.
	Stable Access = iota
	// Volatile means that the read had a side effect, or that its value depends on the cycle count.
	Volatile
	// BusError means that nothing is mapped at the address.
	BusError
	// counting means that the register is one of the core's own counters, and is running.
	counting
)

func toCounterAccess(isRunning bool) Access {
	if isRunning {
		return counting
	}
	return Stable
}

// Bus is the address space outside the core and its RAM. It also receives writes to flash.
// An access is of 1, 2 or 4 bytes, and is aligned to its size.
type Bus interface {
	Read(address, size uint32) (uint32, Access)
	// Write returns false for a bus error.
	Write(address, size, value uint32) bool
	// WritePort is a shortcut for bit-banging code. It is offered word stores to any address, with
	// bit-band aliases unresolved, and returns false for those that it leaves to the normal path.
	WritePort(address, value uint32) bool
}

// memory is the RAM and the flash.
type memory struct {
	flashBase, flashSize uint32
	// A word at an offset below one of these limits is wholly inside its memory.
	ramLimit, flashLimit uint32
	// writableLimit is ramLimit, or 0 in a probe, which sends each store through Core.Write.
	writableLimit uint32

	bytes [memorySize + maxOverrun]byte
}

func (c *Core) initMemory() {
	c.flashBase = c.config.FlashBase
	c.flashSize = uint32(copy(c.bytes[flashOffset:flashOffset+MaxFlashSize], c.config.Flash))
	c.flashLimit = c.flashSize - maxOverrun
	c.ramLimit = c.config.RAMSize - maxOverrun
	c.writableLimit = c.ramLimit
}

// Flash returns the content of the flash, which only WriteFlash may change.
func (c *Core) Flash() []byte { return c.bytes[flashOffset:][:c.flashSize] }

// WriteFlash replaces the content of the flash at offset.
func (c *Core) WriteFlash(offset uint32, data []byte) {
	copy(c.Flash()[offset:], data)
	if offset < c.translatedEnd {
		c.invalidateCode()
	}
}

// findReadable returns the offset in bytes of a word in RAM or flash. The remainder, which changes
// nothing, lets the compiler omit bounds checks.
func (m *memory) findReadable(address uint32) (offset uint, ok bool) {
	relative := address - RAMBase
	ok = relative < m.ramLimit
	if !ok {
		ok = address-m.flashBase < m.flashLimit
		relative = address - m.flashBase + flashOffset
	}
	return uint(relative % memorySize), ok
}

// findWritable returns the offset in bytes of a word in RAM.
func (m *memory) findWritable(address uint32) (offset uint, ok bool) {
	return uint(address % MaxRAMSize), address-RAMBase < m.writableLimit
}

// findMemory returns the size bytes of RAM or flash at address, or nil.
func (c *Core) findMemory(address, size uint32) []byte {
	switch {
	case address-RAMBase <= c.config.RAMSize-size:
		return c.bytes[address-RAMBase:][:size]
	case address-c.flashBase <= c.flashSize-size:
		return c.bytes[flashOffset+address-c.flashBase:][:size]
	case address <= c.flashSize-size:
		return c.bytes[flashOffset+address:][:size]
	default:
		return nil
	}
}

// Read reads 1, 2 or 4 bytes of RAM or flash, as a DMA controller does. It returns false for any other address.
func (c *Core) Read(address, size uint32) (value uint32, ok bool) {
	switch data := c.findMemory(address, size); len(data) {
	case 4:
		return binary.LittleEndian.Uint32(data), true
	case 2:
		return uint32(binary.LittleEndian.Uint16(data)), true
	case 1:
		return uint32(data[0]), true
	default:
		return 0, false
	}
}

// Write writes 1, 2 or 4 bytes of RAM, as a DMA controller does. It returns false for any other address.
func (c *Core) Write(address, size, value uint32) bool {
	if address-RAMBase > c.config.RAMSize-size {
		return false
	}
	if c.writableLimit == 0 {
		c.recordStore(address, size)
	}
	switch data := c.bytes[address-RAMBase:]; size {
	case 4:
		binary.LittleEndian.PutUint32(data, value)
	case 2:
		binary.LittleEndian.PutUint16(data, uint16(value))
	default:
		data[0] = byte(value)
	}
	return true
}

// findBitBandBit returns the aligned address of size bytes, and the bit in them, that an alias address maps to.
func findBitBandBit(alias, size uint32) (address, bit uint32, ok bool) {
	if alias-ramBitBandBase >= bitBandSize && alias-peripheralBitBandBase >= bitBandSize {
		return 0, 0, false
	}
	bitIndex := alias % bitBandSize / 4
	address = (alias&0xF000_0000 + bitIndex/8) &^ (size - 1)
	return address, bitIndex & (8*size - 1), true
}

// load reads size bytes for an instruction.
func (c *Core) load(address, size uint32) (uint32, Fault) {
	if address < RAMBase+MaxRAMSize {
		if value, ok := c.Read(address, size); ok {
			return value, noFault
		}
	}
	if target, bit, ok := findBitBandBit(address, size); ok {
		value, fault := c.load(target, size)
		return value >> bit & 1, fault
	}
	if address&(size-1) != 0 {
		return c.loadUnaligned(address, size)
	}
	var value uint32
	var access Access
	if address-privateBusBase < privateBusSize {
		value, access = c.readPrivateBus(address, size)
	} else {
		value, access = c.bus.Read(address, size)
	}
	switch access {
	case counting:
		c.idle.readsCounter = true
		c.idle.hasSideEffect = c.idle.hasSideEffect || size != 4
	case Volatile:
		c.idle.hasSideEffect = true
	case BusError:
		c.scb.faultAddress = address
		return 0, ReadError
	}
	return value, noFault
}

// store writes the low size bytes of value for an instruction.
func (c *Core) store(address, size, value uint32) Fault {
	if address-RAMBase < MaxRAMSize && c.Write(address, size, value) {
		return noFault
	}
	if target, bit, ok := findBitBandBit(address, size); ok {
		oldValue, fault := c.load(target, size)
		if fault != noFault {
			return WriteError
		}
		return c.store(target, size, oldValue&^(1<<bit)|value&1<<bit)
	}
	if address&(size-1) != 0 {
		return c.storeUnaligned(address, size, value)
	}
	c.idle.hasSideEffect = true
	value &= MakeMask(8 * size)
	var ok bool
	if address-privateBusBase < privateBusSize {
		ok = c.writePrivateBus(address, size, value)
	} else {
		ok = c.bus.Write(address, size, value)
	}
	if !ok {
		c.scb.faultAddress = address
		return WriteError
	}
	return noFault
}

func (c *Core) loadUnaligned(address, size uint32) (value uint32, fault Fault) {
	for i := uint32(0); i < size && fault == noFault; i++ {
		var part uint32
		part, fault = c.load(address+i, 1)
		value |= part << (8 * i)
	}
	return value, fault
}

func (c *Core) storeUnaligned(address, size, value uint32) (fault Fault) {
	for i := uint32(0); i < size && fault == noFault; i++ {
		fault = c.store(address+i, 1, value>>(8*i))
	}
	return fault
}
