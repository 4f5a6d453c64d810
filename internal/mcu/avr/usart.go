package avr

import "slices"

// usartModel is the prefix of a USART's vectors, and the address of its UCSRnA.
type usartModel struct {
	name    string
	address uint16
}

const (
	usartMultiprocessor = 1 << 0 // UCSRnA: MPCMn
	usartDoubleSpeed    = 1 << 1 // UCSRnA: U2Xn
	usartEmpty          = 1 << 5 // UCSRnA: UDREn. In UCSRnB, this bit and the next two enable the interrupts
	usartSent           = 1 << 6 // UCSRnA: TXCn
	usartReceived       = 1 << 7 // UCSRnA: RXCn
	usartTransmitter    = 1 << 3 // UCSRnB: TXENn
	usartReceiver       = 1 << 4 // UCSRnB: RXENn
	usartEightBits      = 3 << 1 // UCSRnC: UCSZn1:0
	usartTwoStopBits    = 1 << 3 // UCSRnC: USBSn
	usartParity         = 1 << 5 // UCSRnC: UPMn1
	usartSynchronous    = 3 << 6 // UCSRnC: UMSELn1:0
)

// usartBufferSize is the capacity of the receive buffer, in bytes.
const usartBufferSize = 2

// usart is a USART in asynchronous mode. Only the first USART is connected to the console.
type usart struct {
	*Chip
	regA, regB, regC, regUBRR, regUDR uint16

	isFirst  bool
	vectorRX int // UDRE and TX follow it
	shiftOut *event
	shiftIn  *event
	received []byte // the receive buffer
}

func (c *Chip) attachUSARTs() {
	for i, model := range c.model.usarts {
		u := &usart{
			Chip:     c,
			regA:     model.address,
			regB:     model.address + 1,
			regC:     model.address + 2,
			regUBRR:  model.address + 4,
			regUDR:   model.address + 6,
			isFirst:  i == 0,
			vectorRX: c.model.findVector(model.name + "_RX"),
		}
		u.attach()
	}
}

func (u *usart) attach() {
	u.shiftOut = newEvent(u.completeTransmit)
	u.shiftIn = newEvent(u.completeReceive)
	if u.isFirst {
		u.console.receiver = u
	}
	u.data[u.regA] = usartEmpty
	u.data[u.regC] = usartEightBits
	u.acknowledge[u.vectorRX+2] = func() { u.setStatus(usartSent, false) }

	u.onWrite(u.regA, func(value byte) {
		u.storeExcept(u.regA, ^byte(usartDoubleSpeed|usartMultiprocessor), value)
		u.setStatus(value&usartSent, false)
	})
	u.afterWrite(u.regB, func() {
		if !u.isSet(u.regB, usartReceiver) {
			u.received = nil
		}
		u.updateReceiver()
	})
	u.warnOnBits(u.regC, usartSynchronous, "a USART in synchronous or SPI mode")
	u.onWrite(u.regUDR, u.transmit)
	u.onRead(u.regUDR, u.receive)
}

// getFrameCycles returns the duration of one character, including start, parity and stop bits.
func (u *usart) getFrameCycles() uint64 {
	format := u.data[u.regC]
	bitCount := 7 + format&usartEightBits>>1 + selectBits(format&usartParity != 0, 1) + selectBits(format&usartTwoStopBits != 0, 1)
	divider := uint64(u.data[u.regUBRR+1]&0x0F)<<8 + uint64(u.data[u.regUBRR]) + 1
	if u.isSet(u.regA, usartDoubleSpeed) {
		return uint64(bitCount) * 8 * divider
	}
	return uint64(bitCount) * 16 * divider
}

func (u *usart) transmit(value byte) {
	if !u.isSet(u.regB, usartTransmitter) || !u.isSet(u.regA, usartEmpty) {
		return
	}
	if u.isFirst {
		u.console.SendByte(u.circuit, value)
	}
	if u.shiftOut.isScheduled() {
		u.setStatus(usartEmpty, false)
	} else {
		u.schedule(u.shiftOut, u.now+u.getFrameCycles())
	}
}

func (u *usart) completeTransmit() {
	if u.isSet(u.regA, usartEmpty) {
		u.setStatus(usartSent, true)
		return
	}
	u.setStatus(usartEmpty, true)
	u.schedule(u.shiftOut, u.now+u.getFrameCycles())
}

// receive handles a read of UDRn, which repeats the last byte if the buffer is empty.
func (u *usart) receive() byte {
	if len(u.received) > 0 {
		u.data[u.regUDR] = u.received[0]
		u.received = slices.Delete(u.received, 0, 1)
		u.updateReceiver()
	}
	return u.data[u.regUDR]
}

// canReceive reports whether input is queued for this USART and its buffer has space. Overruns are not modelled.
func (u *usart) canReceive() bool {
	hasInput := u.console.receiver == u && u.console.CountInput() > 0
	return hasInput && u.isSet(u.regB, usartReceiver) && len(u.received) < usartBufferSize
}

func (u *usart) notifyInput() {
	if u.canReceive() && !u.shiftIn.isScheduled() {
		u.schedule(u.shiftIn, u.now+u.getFrameCycles())
	}
}

func (u *usart) completeReceive() {
	if u.canReceive() {
		u.received = append(u.received, u.console.ConsumeByte())
		u.updateReceiver()
	}
}

func (u *usart) updateReceiver() {
	u.setStatus(usartReceived, len(u.received) > 0)
	u.notifyInput()
}

func (u *usart) setStatus(flag byte, isOn bool) {
	u.setBits(u.regA, flag, isOn)
	u.updateInterrupts()
}

func (u *usart) updateInterrupts() {
	pending := u.data[u.regA] & u.data[u.regB]
	u.setRequest(u.vectorRX, pending&usartReceived != 0)
	u.setRequest(u.vectorRX+1, pending&usartEmpty != 0)
	u.setRequest(u.vectorRX+2, pending&usartSent != 0)
}
