package ssd1306

// The module's two addresses, selected by its SA0 pin (8.1.5).
const (
	addressSA0Low  = 0x3c
	addressSA0High = 0x3d
)

// IsAddress reports whether address is one of a module's two 7-bit I2C addresses.
func IsAddress(address byte) bool { return address == addressSA0Low || address == addressSA0High }

// The control byte, which follows the address (8.1.5.1):
//
//	bit   7    6    5 4 3 2 1 0
//	      Co   D/C  0 0 0 0 0 0
//
// With Co set, one byte follows and then another control byte. Without it,
// everything up to the stop is of one kind.
const (
	coBit   = 0x80
	dataBit = 0x40
)

// i2cTarget is the state of the module's I2C interface.
type i2cTarget struct {
	boundAddress byte // 0 until one of the two addresses has been written to
	address      byte // the address of the current transaction, or 0
	control      byte
	hasControl   bool
}

// acknowledges reports whether address is the bound address or, before binding, either of the two.
func (t *i2cTarget) acknowledges(address byte) bool {
	if t.boundAddress != 0 {
		return address == t.boundAddress
	}
	return IsAddress(address)
}

// Transaction performs a complete I2C write to a 7-bit address, and reports whether the module acknowledged it.
func (p *Panel) Transaction(from Origin, address byte, bytes []byte) (acknowledged bool) {
	acknowledged = p.Start(address)
	p.Write(from, bytes)
	p.Stop()
	return acknowledged
}

// Start begins an I2C transaction, and reports whether the module acknowledges its 7-bit address. The module binds
// to whichever of 3c and 3d first receives a payload, so a bus scan does not bind it.
func (p *Panel) Start(address byte) (acknowledged bool) {
	p.Stop()
	p.i2c.address = address
	return p.i2c.acknowledges(address)
}

// Stop ends an I2C transaction.
func (p *Panel) Stop() {
	p.i2c.address = 0
	p.i2c.hasControl = false
	p.traffic.isOpen = false
	p.history.run.endWrite()
}

// Write processes the next bytes of the current I2C transaction, which may address another device.
func (p *Panel) Write(from Origin, bytes []byte) {
	target := &p.i2c
	if !target.acknowledges(target.address) {
		if len(bytes) > 0 {
			p.history.recordOtherAddress(from, target.address)
		}
		return
	}
	p.recordWrite(I2CWrite, bytes)
	for len(bytes) > 0 {
		if !target.hasControl {
			target.control = bytes[0]
			target.hasControl = true
			p.history.recordControlByte(from, target.control)
			bytes = bytes[1:]
			continue
		}
		target.boundAddress = target.address
		payload := bytes
		if target.control&coBit != 0 {
			payload = bytes[:1]
			target.hasControl = false
		}
		if target.control&dataBit == 0 {
			p.executeCommands(from, payload)
		} else {
			p.write(from, payload)
		}
		bytes = bytes[len(payload):]
	}
}

// RecordNACK records a write to address that no device acknowledged in a captured trace.
func (p *Panel) RecordNACK(from Origin, address byte) {
	switch address {
	case addressSA0Low, addressSA0High:
		p.history.nacks[address-addressSA0Low].record(from)
	default:
		p.history.recordOtherAddress(from, address)
	}
}

// Status returns the result of an I2C read. The busy bit is always clear, and bit 6 is set if the display is off.
func (p *Panel) Status() byte {
	const displayOffBit = 0x40
	if p.chip.on {
		return p.chip.spec.statusID
	}
	return p.chip.spec.statusID | displayOffBit
}
