package avr

// The range of the I/O registers in the data space.
const (
	ioStart = 0x20
	ioSpace = 0x200 // the largest RAMStart of any model
)

// register holds a peripheral's hooks for one address. An address without hooks is plain memory, which the CPU
// accesses fastest, so a peripheral stores its status in memory where possible and hooks only writes.
type register struct {
	read  func() byte
	write func(value byte)
	// strobe marks a register in which writing a 1 triggers an action, so SBI and CBI must not write back other bits.
	strobe bool
	// test is called when the program is found to test the bits in mask, which is 0 if they are unknown.
	test func(mask byte)
	// sample is called after test, if the program may use bits that are not in its mask.
	sample func()
}

func (c *Chip) onRead(address uint16, read func() byte)  { c.registers[address].read = read }
func (c *Chip) onWrite(address uint16, write func(byte)) { c.registers[address].write = write }

// afterWrite hooks address so that a write stores its value and then calls changed.
func (c *Chip) afterWrite(address uint16, onChange func()) {
	c.onWrite(address, func(value byte) {
		c.data[address] = value
		onChange()
	})
}

// onStrobe hooks a register in which writing a 1 triggers an action.
func (c *Chip) onStrobe(address uint16, write func(byte)) {
	c.registers[address].write = write
	c.registers[address].strobe = true
}

// setReadOnly discards writes to address.
func (c *Chip) setReadOnly(address uint16) { c.onWrite(address, func(byte) {}) }

func (c *Chip) hooksRead(address uint32) bool {
	return address < ioSpace && c.registers[address].read != nil
}

func (c *Chip) hooksWrite(address uint32) bool {
	return address < ioSpace && c.registers[address].write != nil
}

func (c *Chip) read(address uint16) byte {
	if c.hooksRead(uint32(address)) {
		return c.registers[address].read()
	}
	return c.data[address]
}

func (c *Chip) write(address uint16, value byte) {
	if c.hooksWrite(uint32(address)) {
		c.registers[address].write(value)
	} else {
		c.data[address] = value
	}
}

// readUnchangedBits returns the value that SBI and CBI write to the bits other than their operand.
func (c *Chip) readUnchangedBits(address uint16) byte {
	if c.registers[address].strobe {
		return 0
	}
	return c.read(address)
}

// isSet reports whether the register at address has any of bits set.
func (c *Chip) isSet(address uint16, bits byte) bool { return c.data[address]&bits != 0 }

// setBits sets or clears bits of a register.
func (c *Chip) setBits(address uint16, bits byte, isOn bool) {
	c.data[address] = c.data[address]&^bits | selectBits(isOn, bits)
}

// storeExcept writes value to the register at address, and preserves the bits in keepMask.
func (c *Chip) storeExcept(address uint16, keepMask, value byte) {
	c.data[address] = c.data[address]&keepMask | value&^keepMask
}
