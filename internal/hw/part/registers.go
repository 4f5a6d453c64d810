package part

// RegisterCount is the number of registers in a RegisterSensor.
const RegisterCount = 256

// registerFile is an I2C target whose register pointer is set by the first byte of a write, and
// increments after each further byte that is written or read.
type registerFile struct {
	address   byte
	lastIndex byte // after which the pointer wraps to 0
	registers [RegisterCount]byte

	// onStart, if not nil, updates the registers before a transfer, and when a read wraps to register 0.
	onStart func()
	// onWrite, if not nil, replaces the storing of a written value.
	onWrite func(index, value byte)

	pointer    byte
	hasPointer bool // the current transfer has set pointer
}

// Start implements i2c.Target.
func (f *registerFile) Start(address byte) (ack bool) {
	if address != f.address {
		return false
	}
	f.hasPointer = false
	if f.onStart != nil {
		f.onStart()
	}
	return true
}

// Write implements i2c.Target.
func (f *registerFile) Write(value byte) (ack bool) {
	switch {
	case !f.hasPointer:
		f.pointer = value
		f.hasPointer = true
	case f.onWrite != nil:
		f.onWrite(f.advancePointer(), value)
	default:
		f.registers[f.advancePointer()] = value
	}
	return true
}

// Read implements i2c.Target.
func (f *registerFile) Read() byte {
	value := f.registers[f.advancePointer()]
	if f.pointer == 0 && f.onStart != nil {
		f.onStart()
	}
	return value
}

// Stop implements i2c.Target.
func (f *registerFile) Stop() {}

// advancePointer increments the pointer, and returns its previous value.
func (f *registerFile) advancePointer() byte {
	index := f.pointer
	f.pointer++
	if index == f.lastIndex {
		f.pointer = 0
	}
	return index
}

// RegisterSensor is a generic I2C target whose registers are plain memory.
type RegisterSensor struct{ registerFile }

// NewRegisterSensor returns a sensor at a 7-bit address, with every register 0.
func NewRegisterSensor(address byte) *RegisterSensor {
	return &RegisterSensor{registerFile{address: address, lastIndex: RegisterCount - 1}}
}

// SetRegisters stores values in consecutive registers, starting at firstRegister.
func (s *RegisterSensor) SetRegisters(firstRegister byte, values []byte) {
	copy(s.registers[firstRegister:], values)
}
