package stm32

import "oledsnake/internal/mcu"

// The indexes of an I2C device's signals, and the clock periods in a byte and its acknowledge bit.
const (
	signalSCL, signalSDA = 0, 1
	i2cByteLength        = 9
)

// i2cStep is what the controller is doing on the bus.
type i2cStep uint8

const (
	i2cWaiting i2cStep = iota
	i2cSendingStart
	i2cSendingAddress
	i2cSendingByte
	i2cReceivingByte
	i2cSendingStop
)

func (p *i2c) beginNextStep() {
	switch {
	case p.cr1&i2cStop != 0 && p.sr2&i2cMSL == 0:
		p.cr1 &^= i2cStop
		p.beginNextStep()
	case p.awaitsFirstByte: // a receiver's STOP or START follows that byte
		if p.sr1&i2cADDR == 0 {
			p.awaitsFirstByte = false
			p.beginStep(i2cReceivingByte, i2cByteLength)
		}
	case p.cr1&i2cStop != 0:
		p.beginStep(i2cSendingStop, 1)
	case p.cr1&i2cStart != 0:
		if p.connect() {
			p.sr2 |= i2cBUSY
			p.beginStep(i2cSendingStart, 1)
		}
	case !p.isAddressed || p.sr1&i2cADDR != 0:
	case p.sr2&i2cTRA == 0:
		if p.sr1&i2cBTF == 0 {
			p.beginStep(i2cReceivingByte, i2cByteLength)
		}
	case p.hasDataToSend:
		p.shifted = p.data
		p.hasDataToSend = false
		p.sr1 |= i2cTXE
		p.beginStep(i2cSendingByte, i2cByteLength)
	}
}

// connect opens the bus on the device's pins. Without them, a START condition never completes.
func (p *i2c) connect() bool {
	scl, sda := p.requireOutputPin(signalSCL, "SCL"), p.requireOutputPin(signalSDA, "SDA")
	if scl == mcu.NoPin || sda == mcu.NoPin {
		return false
	}
	p.isSDAPushPull = p.chip.findPort(sda).openDrain&sda.Mask() == 0
	if p.isSDAPushPull {
		p.chip.warn("the SDA pin of %s is a push-pull output, so no device can acknowledge", p.name, "set SCL and SDA to open-drain mode")
	}
	p.bus = p.chip.circuit.OpenI2C(scl, sda, toDuration(p.computeBitCycles(), p.chip.hz))
	return true
}

// computeBitCycles returns the period of SCL in core cycles.
func (p *i2c) computeBitCycles() int64 {
	ccr := p.settings[i2cCCR/4]
	multiplier := int64(2)
	switch ccr & (i2cFastMode | i2cDuty) {
	case i2cFastMode:
		multiplier = 3
	case i2cFastMode | i2cDuty:
		multiplier = 25
	}
	return int64(max(getField(ccr, 0, 12), 1)) * multiplier * p.getBusDivider()
}

func (p *i2c) beginStep(step i2cStep, bitCount int64) {
	p.step = step
	p.chip.scheduleAfter(&p.event, bitCount*p.computeBitCycles())
}

func (p *i2c) handleEvent() {
	step := p.step
	p.step = i2cWaiting
	switch step {
	case i2cSendingStart:
		p.endTransfer()
		p.cr1 &^= i2cStart
		p.sr1 |= i2cSB
		p.sr2 = i2cMSL | i2cBUSY
	case i2cSendingAddress:
		p.completeAddress()
	case i2cSendingByte:
		p.completeSend()
	case i2cReceivingByte:
		p.completeReceive()
	case i2cSendingStop:
		p.endTransfer()
		p.bus.Stop()
		p.bus = nil
		p.cr1 &^= i2cStop
		p.sr2 = 0
	}
	p.update()
}

// endTransfer applies a START or STOP. Bytes that were received remain readable.
func (p *i2c) endTransfer() {
	p.sr1 &^= i2cSB | i2cADDR | i2cTXE | selectIf(p.sr2&i2cTRA != 0, i2cBTF)
	p.isAddressed = false
	p.seenFlags = 0
	p.hasDataToSend = false
}

func (p *i2c) completeAddress() {
	p.isAddressed = !p.isSDAPushPull && p.bus.Start(p.shifted)
	p.acksNextByte = true
	p.hasEndedByNACK = false
	switch {
	case !p.isAddressed:
		p.sr1 |= i2cAF
	case p.shifted&1 == 0:
		p.sr1 |= i2cADDR | selectIf(!p.hasDataToSend, i2cTXE)
		p.sr2 |= i2cTRA
	default:
		p.sr1 |= i2cADDR
		p.awaitsFirstByte = true
	}
}

func (p *i2c) completeSend() {
	p.isAddressed = p.bus.Send(p.shifted)
	if p.isAddressed {
		p.sr1 |= selectIf(!p.hasDataToSend, i2cBTF)
	} else {
		p.sr1 |= i2cAF
	}
}

func (p *i2c) completeReceive() {
	const idleByte = 0xFF
	p.shifted = idleByte
	if !p.hasEndedByNACK {
		p.shifted = p.bus.Receive()
	}
	ack := p.cr1&i2cACK != 0
	if p.cr1&i2cPOS != 0 {
		ack, p.acksNextByte = p.acksNextByte, ack
	}
	p.hasEndedByNACK = p.hasEndedByNACK || !ack
	if p.cr2&(i2cDMAEnable|i2cDMALast) == i2cDMAEnable|i2cDMALast && p.chip.dma.isLastTransfer(&p.requests[requestRX]) {
		p.isAddressed = false
	}
	if p.sr1&i2cRXNE != 0 {
		p.sr1 |= i2cBTF
	} else {
		p.data = p.shifted
		p.sr1 |= i2cRXNE
	}
}
