package avr

import "oledsnake/internal/mcu"

// The registers of the 2-wire Serial Interface, which is I2C.
const (
	regTWBR = 0xB8
	regTWSR = 0xB9
	regTWAR = 0xBA
	regTWDR = 0xBB
	regTWCR = 0xBC

	twiPrescaler = 3      // TWSR: TWPS1:0
	twiInterrupt = 1 << 0 // TWCR: TWIE
	twiEnabled   = 1 << 2 // TWCR: TWEN
	twiCollision = 1 << 3 // TWCR: TWWC
	twiStop      = 1 << 4 // TWCR: TWSTO
	twiStart     = 1 << 5 // TWCR: TWSTA
	twiAck       = 1 << 6 // TWCR: TWEA
	twiDone      = 1 << 7 // TWCR: TWINT
)

// The status codes of a master. Each of the last four is 8 higher if the byte was not acknowledged.
const (
	twiIdle           = 0xF8
	twiStarted        = 0x08
	twiRestarted      = 0x10
	twiWriteAddressed = 0x18
	twiByteSent       = 0x28
	twiReadAddressed  = 0x40
	twiByteReceived   = 0x50
	twiNotAcked       = 0x08
)

// twiPhase is the state of a transfer.
type twiPhase uint8

const (
	busFree twiPhase = iota
	addressing
	writing
	reading
)

// twi is the TWI, as the only master on its bus.
type twi struct {
	*Chip
	vector    int
	step      *event
	command   byte // the TWCR value that started the step
	phase     twiPhase
	bus       mcu.I2CBus
	bitCycles uint64 // the bit time with which bus was opened
}

func (c *Chip) attachTWI() {
	t := &twi{Chip: c, vector: c.model.findVector("TWI")}
	t.step = newEvent(t.finishStep)
	c.data[regTWSR] = twiIdle
	c.data[regTWDR] = 0xFF
	c.onWrite(regTWCR, t.writeControl)
	c.onWrite(regTWSR, func(value byte) { c.storeExcept(regTWSR, ^byte(twiPrescaler), value) })
	c.warnOnBits(regTWAR, 0xFF, "TWI slave mode")
	c.onWrite(regTWDR, func(value byte) {
		c.setBits(regTWCR, twiCollision, t.step.isScheduled())
		if !t.step.isScheduled() {
			c.data[regTWDR] = value
		}
	})
}

func (t *twi) writeControl(value byte) {
	startsStep := value&twiDone != 0
	isCondition := value&(twiStart|twiStop) != 0
	if t.step.isScheduled() && startsStep && isCondition {
		// If the driver does not poll TWINT, the chip completes the current step before the START or STOP.
		t.cancel(t.step)
		t.finishStep()
	}
	t.storeExcept(regTWCR, twiDone|twiCollision, value)
	if startsStep {
		t.data[regTWCR] &^= twiDone
	}

	switch {
	case value&twiEnabled == 0:
		t.cancel(t.step)
		t.releaseBus()
	case !startsStep || t.step.isScheduled():
	case isCondition:
		t.beginStep(value, 1)
	case t.phase != busFree:
		t.beginStep(value, 9)
	}
	t.updateInterrupt()
}

func (t *twi) beginStep(command byte, bitCount uint64) {
	bitCycles := 16 + 2*uint64(t.data[regTWBR])<<(2*(t.data[regTWSR]&twiPrescaler))
	if bitCycles != t.bitCycles {
		t.bitCycles = bitCycles
		t.bus = t.circuit.OpenI2C(t.model.SCL, t.model.SDA, t.clock.toTime(bitCycles))
	}
	t.command = command
	t.setStatus(twiIdle)
	t.schedule(t.step, t.now+bitCount*bitCycles)
}

func (t *twi) finishStep() {
	if t.command&twiStop != 0 {
		t.releaseBus()
		if t.command&twiStart == 0 {
			return // a STOP does not set TWINT
		}
	}
	t.setStatus(t.transfer())
	t.data[regTWCR] |= twiDone
	t.updateInterrupt()
}

// transfer sends a START or transfers a byte, and returns the status code.
func (t *twi) transfer() byte {
	value := t.data[regTWDR]
	switch {
	case t.command&twiStart != 0 && t.phase == busFree:
		t.phase = addressing
		return twiStarted
	case t.command&twiStart != 0:
		t.phase = addressing
		return twiRestarted
	case t.phase == addressing && value&1 == 0:
		t.phase = writing
		return twiWriteAddressed + selectBits(!t.bus.Start(value), twiNotAcked)
	case t.phase == addressing:
		t.phase = reading
		return twiReadAddressed + selectBits(!t.bus.Start(value), twiNotAcked)
	case t.phase == writing:
		return twiByteSent + selectBits(!t.bus.Send(value), twiNotAcked)
	default:
		t.data[regTWDR] = t.bus.Receive()
		return twiByteReceived + selectBits(t.command&twiAck == 0, twiNotAcked)
	}
}

func (t *twi) releaseBus() {
	if t.phase != busFree {
		t.bus.Stop()
	}
	t.phase = busFree
	t.data[regTWCR] &^= twiStop
	t.setStatus(twiIdle)
}

func (t *twi) setStatus(status byte) { t.storeExcept(regTWSR, twiPrescaler, status) }

func (t *twi) updateInterrupt() {
	t.setRequest(t.vector, t.isSet(regTWCR, twiDone) && t.isSet(regTWCR, twiInterrupt))
}
