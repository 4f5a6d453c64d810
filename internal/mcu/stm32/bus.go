package stm32

import (
	"encoding/binary"

	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/cortexm"
)

// The memory map.
const (
	flashBase           = 0x0800_0000
	ccmBase             = 0x1000_0000
	systemMemoryBase    = 0x1FFF_0000
	peripheralBase      = 0x4000_0000
	apb2Base            = 0x4001_0000
	ahbBase             = 0x4001_8000
	bitBandBase         = 0x4200_0000 // each word aliases one bit from peripheralBase on
	peripheralSpaceSize = 0x2_A000
	slotSize            = 0x100 // the granularity of address decoding
)

// The outcomes of a peripheral's read.
const (
	stable     = cortexm.Stable
	volatile   = cortexm.Volatile
	unmodelled = cortexm.BusError
)

// peripheral is a block of 32-bit registers, which are identified by their offsets.
type peripheral interface {
	read(offset uint32) (uint32, cortexm.Access)
	// write returns false if the register is not modelled.
	write(offset, value uint32) bool
	// reset applies the peripheral's reset signal.
	reset()
}

// systemBus implements cortexm.Bus.
type systemBus struct{ *Chip }

func (b systemBus) Read(address, size uint32) (uint32, cortexm.Access) {
	b.syncWithCore()
	d := b.findDevice(address)
	if d == nil {
		return b.readOutsideDevices(address, size)
	}
	b.recordPoll(d, address)
	return b.readDevice(d, address, size)
}

func (b systemBus) Write(address, size, value uint32) bool {
	b.syncWithCore()
	d := b.findDevice(address)
	if d == nil {
		return b.writeOutsideDevices(address, size, value)
	}
	b.findPoll().address = 0
	b.writeDevice(d, address, size, value)
	return true
}

// WritePort handles a port's BSRR and BRR, and the bit-band aliases of its ODR.
func (b systemBus) WritePort(address, value uint32) bool {
	g := b.lastWrittenPort
	switch {
	case address == g.bsrrAddress:
	case address == g.brrAddress:
		value <<= mcu.BankSize
	case address-g.odrAliasAddress < 4*mcu.BankSize:
		value = 1 << (address/4%mcu.BankSize + ^value&1*mcu.BankSize)
	default:
		return b.selectPort(address) && b.WritePort(address, value)
	}
	if !g.device.isClocked {
		return false
	}
	b.findPoll().address = 0
	b.syncWithCore()
	g.setAndReset(value)
	return true
}

// selectPort sets lastWrittenPort to the port at address or at its bit-band target, and reports whether that changed it.
func (c *Chip) selectPort(address uint32) bool {
	if address >= bitBandBase {
		address = peripheralBase + (address-bitBandBase)/32
	}
	d := c.findDevice(address)
	if d == nil || d.port == nil || d.port == c.lastWrittenPort {
		return false
	}
	c.lastWrittenPort = d.port
	return true
}

func (c *Chip) findDevice(address uint32) *device {
	if offset := address - peripheralBase; offset < peripheralSpaceSize {
		return c.slots[offset/slotSize]
	}
	return nil
}

func (c *Chip) readDevice(d *device, address, size uint32) (uint32, cortexm.Access) {
	if !d.isClocked {
		c.warnUnclocked(d)
		return 0, stable
	}
	value, access := d.registers.read(address&^3 - d.base)
	if access == unmodelled {
		c.warnUnmodelledRegister(d, address)
		return 0, stable
	}
	return extractLanes(value, address, size), access
}

func (c *Chip) writeDevice(d *device, address, size, value uint32) {
	if !d.isClocked {
		c.warnUnclocked(d)
		return
	}
	if size != 4 {
		value = d.widenWrite(address, size, value)
	}
	if !d.registers.write(address&^3-d.base, value) {
		c.warnUnmodelledRegister(d, address)
	}
}

// widenWrite returns the word that a write of 1 or 2 bytes stores. The APB bridge replicates the
// data, and a register on the AHB keeps its other bytes.
func (d *device) widenWrite(address, size, value uint32) uint32 {
	mask := cortexm.MakeMask(8 * size)
	if d.base < ahbBase {
		return value * (0xFFFF_FFFF / mask)
	}
	shift := 8 * (address & 3)
	old, _ := d.registers.read(address&^3 - d.base)
	return old&^(mask<<shift) | value<<shift
}

func (c *Chip) readOutsideDevices(address, size uint32) (uint32, cortexm.Access) {
	if data := c.findCCM(address); data != nil {
		return extractLanes(binary.LittleEndian.Uint32(data), address, size), stable
	}
	if word, ok := c.readSignature(address &^ 3); ok {
		return extractLanes(word, address, size), stable
	}
	if c.accessUnmodelledRegion(address) {
		return extractLanes(findIdleValue(address&^3), address, size), stable
	}
	return 0, cortexm.BusError
}

func (c *Chip) writeOutsideDevices(address, size, value uint32) bool {
	if data := c.findCCM(address); data != nil {
		for i := range size {
			data[address&3+i] = byte(value >> (8 * i))
		}
		return true
	}
	if offset := address &^ flashBase; offset < uint32(len(c.core.Flash())) {
		return c.flash.programMemory(offset, size, value)
	}
	return address&^0xF == debugMCUBase || c.accessUnmodelledRegion(address)
}

// findCCM returns the word of core-coupled RAM that contains address, or nil.
func (c *Chip) findCCM(address uint32) []byte {
	if offset := address&^3 - ccmBase; offset < uint32(len(c.ccmRAM)) {
		return c.ccmRAM[offset:][:4]
	}
	return nil
}

// readWord reads an aligned word of RAM or flash, with no side effect.
func (c *Chip) readWord(address uint32) (value uint32, ok bool) {
	if data := c.findCCM(address); data != nil {
		return binary.LittleEndian.Uint32(data), true
	}
	return c.core.Read(address, 4)
}

// extractLanes returns the size bytes of word that address selects.
func extractLanes(word, address, size uint32) uint32 {
	return word >> (8 * (address & 3)) & cortexm.MakeMask(8*size)
}
