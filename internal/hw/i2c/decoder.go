package i2c

// Event is the meaning of one change of SCL or SDA.
type Event uint8

// The events.
const (
	NoEvent Event = iota
	// StartOrStop is an edge of SDA while SCL is high.
	StartOrStop
	// AddressByte and DataByte occur at the eighth rising edge of SCL. Decoder.Value has the byte.
	AddressByte
	DataByte
	// TargetClock is a falling edge of SCL after which a target may change SDA: before and after
	// an acknowledge bit, and throughout a read.
	TargetClock
)

// ackBitIndex is the index of the acknowledge bit, which follows a byte's eight bits.
const ackBitIndex = 8

// Decoder decodes the controller's side of a bus. The lines are open drain, so each is high
// unless the controller drives it low. The zero Decoder is an idle bus.
type Decoder struct {
	sclLow, sdaLow bool

	inTransfer    bool
	hasAddress    bool
	isReadRequest bool // the R/W bit of the address byte
	isReading     bool // isReadRequest, from the end of the address byte's acknowledge bit
	bitCount      uint8
	value         byte
}

// Update receives the lines that the controller drives low, and returns the resulting event.
func (d *Decoder) Update(sclLow, sdaLow bool) Event {
	clockChanged := sclLow != d.sclLow
	dataChanged := sdaLow != d.sdaLow
	d.sclLow = sclLow
	d.sdaLow = sdaLow
	switch {
	case !clockChanged && !sclLow && dataChanged:
		*d = Decoder{sdaLow: sdaLow, inTransfer: sdaLow}
		return StartOrStop
	case !clockChanged || !d.inTransfer:
		return NoEvent
	case sclLow && (d.bitCount%ackBitIndex == 0 || d.isReading):
		return TargetClock
	case sclLow:
		return NoEvent
	case d.bitCount == ackBitIndex:
		d.bitCount = 0
		d.inTransfer = !d.isReading || sdaLow // the controller ends a read with a NACK
		d.isReading = d.isReadRequest
		return NoEvent
	}
	d.value <<= 1
	if !sdaLow {
		d.value |= 1
	}
	d.bitCount++
	switch {
	case d.bitCount < ackBitIndex:
		return NoEvent
	case d.hasAddress:
		return DataByte
	}
	d.hasAddress = true
	d.isReadRequest = d.value&1 != 0
	return AddressByte
}

// Value returns the byte of the latest AddressByte or DataByte event.
func (d *Decoder) Value() byte { return d.value }

// IsAtFirstClock reports whether the controller has sent a START and released SCL once.
// A controller that supports clock stretching blocks there if SCL has no pull-up resistor.
func (d *Decoder) IsAtFirstClock() bool {
	return d.inTransfer && !d.hasAddress && d.bitCount == 1 && !d.sclLow
}
