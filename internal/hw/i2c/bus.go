// Package i2c models an I2C bus with any number of targets. A controller drives it either a byte
// at a time, as a hardware peripheral does, or through the levels of SCL and SDA.
//
// Not modelled: clock stretching, arbitration, the general call and 10-bit addresses.
package i2c

// idleByte is the value read from a bus on which no target drives SDA.
const idleByte = 0xFF

// Target is a device on a bus.
type Target interface {
	// Start reports whether the target acknowledges the 7-bit address. If it does, the
	// other methods receive the transfer.
	Start(address byte) (ack bool)
	// Write receives one byte from the controller.
	Write(value byte) (ack bool)
	// Read returns the next byte for the controller.
	Read() byte
	// Stop ends the transfer, at a STOP or a repeated START.
	Stop()
}

// Bus is a pair of lines and the targets on them. It implements mcu.I2CBus.
type Bus struct {
	// OnAddress, if it is not nil, receives each 7-bit address and whether it was acknowledged.
	OnAddress func(address byte, ack bool)
	// Decoder takes the lines of a bit-banging controller. The caller passes its events to HandleEvent.
	Decoder Decoder

	targets  []Target
	selected Target // nil outside an acknowledged transfer

	// The state of a bit-level transfer.
	readValue  byte // the byte that the selected target is sending
	pendingACK bool // the selected target acknowledges the byte just received
	pullsSDA   bool // the selected target holds SDA low
}

// Attach adds target to the bus. If several targets share an address, the first attached is selected.
func (b *Bus) Attach(target Target) { b.targets = append(b.targets, target) }

// Start sends a START or repeated START and addressByte, and reports whether a target acknowledged it.
func (b *Bus) Start(addressByte byte) (ack bool) {
	b.Stop()
	address := addressByte >> 1
	for _, target := range b.targets {
		if target.Start(address) {
			b.selected = target
			break
		}
	}
	ack = b.selected != nil
	if b.OnAddress != nil {
		b.OnAddress(address, ack)
	}
	return ack
}

// Send writes value to the selected target, and reports whether it was acknowledged.
func (b *Bus) Send(value byte) (ack bool) { return b.selected != nil && b.selected.Write(value) }

// Receive reads one byte from the selected target.
func (b *Bus) Receive() byte {
	if b.selected == nil {
		return idleByte
	}
	return b.selected.Read()
}

// Stop ends the current transfer, if there is one.
func (b *Bus) Stop() {
	if b.selected != nil {
		b.selected.Stop()
		b.selected = nil
	}
}

// HandleEvent applies an event of b.Decoder to the targets, and reports whether one now holds SDA low.
func (b *Bus) HandleEvent(event Event) (pullsSDA bool) {
	decoder := &b.Decoder
	switch event {
	case TargetClock:
		switch {
		case decoder.bitCount == ackBitIndex:
			b.pullsSDA = b.pendingACK
		case !decoder.isReading:
			b.pullsSDA = false
		default:
			if decoder.bitCount == 0 {
				b.readValue = b.Receive()
			}
			b.pullsSDA = b.readValue<<decoder.bitCount&0x80 == 0
		}
	case DataByte:
		b.pendingACK = !decoder.isReading && b.Send(decoder.value)
	case AddressByte:
		b.pendingACK = b.Start(decoder.value)
	case StartOrStop:
		b.Stop()
		b.pullsSDA = false
	}
	return b.pullsSDA
}

// ResumeAfterAddress continues a bit-level transfer whose address byte decoder has just completed.
func (b *Bus) ResumeAfterAddress(decoder Decoder) {
	b.Decoder = decoder
	b.pendingACK = b.Start(decoder.value)
}
