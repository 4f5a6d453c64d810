package part

// The DS1307 is a clock with 56 bytes of RAM. It starts running, as if it had been set and had a battery.
//
// Not modelled: the square-wave output.

func init() {
	register(Type{Name: "ds1307", ExampleName: "clock", Addresses: []byte{rtcAddress}, New: newDS1307})
}

func newDS1307(config Config) any {
	const controlRegister, defaultControl, controlMask, lastRegister = 0x07, 0x03, 0x93, 0x3F
	c := newCalendar(config, lastRegister)
	c.registers[controlRegister] = defaultControl
	c.onStart = func() { c.advanceToNow(func() {}) }
	c.onWrite = func(index, value byte) {
		if index == controlRegister {
			value &= controlMask
		}
		c.storeRegister(index, value)
	}
	return &c
}
