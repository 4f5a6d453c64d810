package mcu

// Circuit is everything connected to an MCU's pins. The MCU calls it during Run, at its time Now.
type Circuit interface {
	// SetBank reports the new state of a bank's pins.
	SetBank(bank int, state BankState)
	// RecordRead reports that the code tests the inputs in mask. Repeated reads may be omitted.
	RecordRead(bank int, mask uint16)
	// RecordSample reports that the code reads the pins in mask together, and may use any of them.
	RecordSample(bank int, mask uint16)
	// RecordInterrupt reports that an edge on any input in mask interrupts the code. It implies RecordRead.
	RecordInterrupt(bank int, mask uint16)
	// ReadAnalog returns the voltage on pin, from 0 to MaxAnalog.
	ReadAnalog(pin Pin) int
	// StableUntil returns the time before which no input changes, unless the MCU changes a pin first.
	StableUntil() Time

	// OpenI2C returns the bus on two pins, for a controller that transfers whole bytes.
	OpenI2C(scl, sda Pin, bitTime Time) I2CBus
	// OpenSPI returns the bus on two pins, for a controller that transfers whole bytes.
	OpenSPI(clock, data Pin, bitTime Time) SPIBus

	// WriteSerial receives output of the serial console. data is valid only during the call.
	WriteSerial(data []byte)
	// Warn reports a problem that does not stop the code, such as the use of an unmodelled
	// register. The circuit adds the time and Location, and reports each Cause once.
	Warn(problem Problem)
}

// I2CBus is the controller's interface to an I2C bus.
type I2CBus interface {
	// Start sends a START or repeated START and the address byte, and reports whether it was acknowledged.
	Start(addressByte byte) (ack bool)
	// Send writes one byte, and reports whether it was acknowledged.
	Send(value byte) (ack bool)
	// Receive reads one byte from the addressed target.
	Receive() byte
	// Stop sends a STOP.
	Stop()
}

// SPIBus is the controller's interface to an SPI bus.
type SPIBus interface {
	// Transfer sends value, most significant bit first, and returns the byte received.
	Transfer(value byte) byte
}
