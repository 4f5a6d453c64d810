package stm32

import (
	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/cortexm"
)

// The I2C interface as a controller (RM0008 26, RM0090 27). This file has the registers, and i2c_transfer.go the bus.
// Not emulated: target mode, 10-bit addresses, SMBus and packet error checking.
const (
	i2cCR1 = 4 * iota
	i2cCR2
	i2cOAR1
	i2cOAR2
	i2cDR
	i2cSR1
	i2cSR2
	i2cCCR
	i2cTRISE
	i2cFLTR
)

// Bits of CR1, CR2, SR1, SR2 and CCR.
const (
	i2cEnable        = 1 << 0
	i2cSMBusOrPEC    = 1<<1 | 1<<5
	i2cStart         = 1 << 8
	i2cStop          = 1 << 9
	i2cACK           = 1 << 10
	i2cPOS           = 1 << 11
	i2cSoftwareReset = 1 << 15

	i2cErrorInterrupt  = 1 << 8
	i2cEventInterrupt  = 1 << 9
	i2cBufferInterrupt = 1 << 10
	i2cDMAEnable       = 1 << 11
	i2cDMALast         = 1 << 12

	i2cSB   = 1 << 0
	i2cADDR = 1 << 1
	i2cBTF  = 1 << 2
	i2cRXNE = 1 << 6
	i2cTXE  = 1 << 7
	i2cAF   = 1 << 10

	i2cMSL  = 1 << 0
	i2cBUSY = 1 << 1
	i2cTRA  = 1 << 2

	i2cDuty     = 1 << 14
	i2cFastMode = 1 << 15
)

type i2c struct {
	*device
	i2cState
	event                event
	eventLine, errorLine interruptLine
	requests             []dmaRequest
	targetDetector       i2cTargetDetector
}

type i2cState struct {
	cr1, cr2, sr1, sr2 uint32
	settings           [i2cFLTR/4 + 1]uint32 // the registers that only store a value

	bus  mcu.I2CBus // nil outside a transfer
	step i2cStep
	// data is DR, and shifted is the shift register.
	data, shifted   byte
	hasDataToSend   bool
	isAddressed     bool   // data bytes may be transferred
	seenFlags       uint32 // SB or ADDR, once a read of SR1 has shown it
	awaitsFirstByte bool
	isSDAPushPull   bool
	acksNextByte    bool // with POS
	hasEndedByNACK  bool // the target has stopped sending
}

func newI2C(d *device) *i2c {
	p := &i2c{device: d, requests: parseRequests(d.dma, 2)}
	p.eventLine.irq = d.irqs[0]
	p.errorLine.irq = d.irqs[1]
	p.event.handler = p
	p.targetDetector.device = d
	return p
}

func (p *i2c) reset() {
	p.abortTransfer()
	p.i2cState = i2cState{}
	p.settings[i2cTRISE/4] = 2
	p.update()
}

func (p *i2c) abortTransfer() {
	if p.bus != nil {
		p.bus.Stop()
	}
	p.chip.cycleEvents.cancel(&p.event)
	p.i2cState = i2cState{cr1: p.cr1 &^ (i2cStart | i2cStop | i2cACK | i2cPOS), cr2: p.cr2, settings: p.settings}
}

func (p *i2c) read(offset uint32) (uint32, cortexm.Access) {
	switch offset {
	case i2cCR1:
		return p.cr1, stable
	case i2cCR2:
		return p.cr2, stable
	case i2cDR:
		return p.readData(), volatile
	case i2cSR1:
		p.targetDetector.observe(p.cr1, true)
		if flags := p.sr1 & (i2cSB | i2cADDR); flags&^p.seenFlags != 0 {
			p.seenFlags = flags
			return p.sr1, volatile
		}
		return p.sr1, stable
	case i2cSR2:
		// The manuals let an earlier read of SR1 count too. That race would stall ST's own polling loops.
		if p.seenFlags&i2cADDR == 0 {
			return p.sr2, stable
		}
		p.seenFlags = 0
		p.sr1 &^= i2cADDR
		p.update()
		return p.sr2, volatile
	case i2cOAR1, i2cOAR2, i2cCCR, i2cTRISE, i2cFLTR:
		return p.settings[offset/4], stable
	default:
		return 0, unmodelled
	}
}

func (p *i2c) readData() uint32 {
	value := p.data
	if p.sr1&(i2cBTF|i2cRXNE) == i2cBTF|i2cRXNE {
		p.data = p.shifted
	} else {
		p.sr1 &^= i2cRXNE
	}
	p.sr1 &^= i2cBTF
	p.update()
	return uint32(value)
}

func (p *i2c) write(offset, value uint32) bool {
	value &= 0xFFFF
	switch offset {
	case i2cCR1:
		p.writeControl(value)
	case i2cCR2:
		p.cr2 = value
	case i2cDR:
		p.writeData(byte(value))
	case i2cSR1:
		p.sr1 &= value | ^uint32(i2cAF)
	case i2cSR2:
	case i2cOAR1, i2cOAR2, i2cCCR, i2cTRISE, i2cFLTR:
		p.settings[offset/4] = value
	default:
		return false
	}
	p.targetDetector.observe(p.cr1, p.cr2&i2cEventInterrupt != 0)
	p.update()
	return true
}

func (p *i2c) writeControl(value uint32) {
	if value&i2cSoftwareReset != 0 {
		p.reset()
		value = i2cSoftwareReset
	}
	p.cr1 = value
	switch {
	case value&i2cEnable == 0:
		p.abortTransfer()
	case value&i2cSMBusOrPEC != 0:
		p.warnUnmodelled("SMBus mode or packet error checking")
	}
}

func (p *i2c) writeData(value byte) {
	p.data = value
	switch {
	case p.seenFlags&i2cSB != 0:
		p.seenFlags = 0
		p.sr1 &^= i2cSB
		p.shifted = value
		p.beginStep(i2cSendingAddress, i2cByteLength)
	case p.sr1&i2cSB == 0:
		p.sr1 &^= i2cTXE | i2cBTF | i2cRXNE
		p.hasDataToSend = true
	}
}

// update starts the next step if the bus is waiting for one, and then updates the interrupts and DMA requests.
func (p *i2c) update() {
	if p.step == i2cWaiting && p.cr1&i2cEnable != 0 {
		p.beginNextStep()
	}
	c := p.chip
	events := i2cSB | i2cADDR | i2cBTF | selectIf(p.cr2&i2cBufferInterrupt != 0, i2cTXE|i2cRXNE)
	c.setLine(&p.eventLine, p.cr2&i2cEventInterrupt != 0 && p.sr1&events != 0)
	c.setLine(&p.errorLine, p.cr2&i2cErrorInterrupt != 0 && p.sr1&i2cAF != 0)
	c.setRequest(&p.requests[requestTX], p.cr2&i2cDMAEnable != 0 && p.sr1&(i2cTXE|i2cADDR) == i2cTXE)
	c.setRequest(&p.requests[requestRX], p.cr2&i2cDMAEnable != 0 && p.sr1&i2cRXNE != 0)
}
