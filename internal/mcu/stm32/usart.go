package stm32

import (
	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/cortexm"
)

// The USART in asynchronous mode (RM0008 27, RM0090 30). Every transmitter writes to the console.
// Not emulated: the synchronous, LIN, IrDA and smartcard modes, flow control, parity and framing errors.
const (
	usartSR = 4 * iota
	usartDR
	usartBRR
	usartCR1
	usartCR2
	usartCR3
	usartGTPR
)

// Bits of SR, CR1, CR2 and CR3. The flags from IDLE to TXE have their interrupt enables at the same bits of CR1.
const (
	usartORE  = 1 << 3
	usartIDLE = 1 << 4
	usartRXNE = 1 << 5
	usartTC   = 1 << 6
	usartTXE  = 1 << 7

	usartReceiver     = 1 << 2
	usartTransmitter  = 1 << 3
	usartEnable       = 1 << 13
	usartOversampling = 1 << 15

	usartSynchronousOrLIN = 1<<11 | 1<<14

	usartErrorInterrupt  = 1 << 0
	usartIrDAOrSmartcard = 1<<1 | 1<<5
	usartHalfDuplex      = 1 << 3
	usartRXDMA           = 1 << 6
	usartTXDMA           = 1 << 7
)

const signalTX = 0

type usart struct {
	*device
	usartState
	txEvent, rxEvent event
	line             interruptLine
	requests         []dmaRequest
}

type usartState struct {
	sr, brr, cr1, cr2, cr3, gtpr uint32
	received, txBuffer, shifted  byte
	isShiftingData               bool // the current frame is not the idle one
	// seenFlags has the flags that a read of SR has shown, and that the next access to DR may therefore clear.
	seenFlags uint32
	// isIdlePending means that a frame has arrived since IDLE was last set.
	isIdlePending bool
}

// usartTX and usartRX handle the end of a frame.
type (
	usartTX struct{ *usart }
	usartRX struct{ *usart }
)

func newUSART(d *device) *usart {
	p := &usart{device: d, line: interruptLine{irq: d.irqs[0]}, requests: parseRequests(d.dma, 2)}
	p.txEvent.handler = usartTX{p}
	p.rxEvent.handler = usartRX{p}
	d.chip.usarts = append(d.chip.usarts, p)
	return p
}

// SendSerial queues data for the first USART whose receiver is enabled. It waits until there is one.
func (c *Chip) SendSerial(data []byte) {
	c.console.QueueInput(data)
	c.startReceiver()
}

func (c *Chip) findReceiver() *usart {
	for _, p := range c.usarts {
		if p.isEnabled(usartReceiver) {
			return p
		}
	}
	return nil
}

func (c *Chip) startReceiver() {
	if c.console.CountInput() == 0 {
		return
	}
	if p := c.findReceiver(); p != nil && !p.rxEvent.isScheduled {
		c.scheduleAfter(&p.rxEvent, p.computeFrameCycles())
	}
}

func (p *usart) isEnabled(direction uint32) bool {
	return p.cr1&(usartEnable|direction) == usartEnable|direction
}

func (p *usart) reset() {
	p.chip.cycleEvents.cancel(&p.txEvent)
	p.chip.cycleEvents.cancel(&p.rxEvent)
	p.usartState = usartState{sr: usartTXE | usartTC}
	p.update()
}

func (p *usart) findRegister(offset uint32) *uint32 {
	if offset > usartGTPR {
		return nil
	}
	return [...]*uint32{&p.sr, nil, &p.brr, &p.cr1, &p.cr2, &p.cr3, &p.gtpr}[offset/4]
}

func (p *usart) read(offset uint32) (uint32, cortexm.Access) {
	if offset == usartDR {
		p.sr &^= usartRXNE
		p.clearSeenFlags(usartIDLE | usartORE)
		p.update()
		return uint32(p.received), volatile
	}
	if flags := p.sr & (usartTC | usartIDLE | usartORE); offset == usartSR && flags != p.seenFlags {
		p.seenFlags = flags
		return p.sr, volatile
	}
	if register := p.findRegister(offset); register != nil {
		return *register, stable
	}
	return 0, unmodelled
}

func (p *usart) clearSeenFlags(flags uint32) {
	p.sr &^= p.seenFlags & flags
	p.seenFlags &^= flags
}

func (p *usart) write(offset, value uint32) bool {
	wasTransmitting := p.isEnabled(usartTransmitter)
	switch register := p.findRegister(offset); {
	case offset == usartDR:
		p.transmit(byte(value))
	case offset == usartSR:
		p.sr &= value | ^uint32(usartTC|usartRXNE)
	case register == nil:
		return false
	default:
		*register = value & 0xFFFF
		if p.cr2&usartSynchronousOrLIN != 0 || p.cr3&usartIrDAOrSmartcard != 0 {
			p.warnUnmodelled("the synchronous, LIN, IrDA or smartcard mode")
		}
		if !wasTransmitting && p.isEnabled(usartTransmitter) && !p.txEvent.isScheduled {
			p.chip.scheduleAfter(&p.txEvent, p.computeFrameCycles()) // an idle frame, whose end sets TC
		}
		p.chip.startReceiver()
	}
	p.update()
	return true
}

// transmit applies a write to DR, which replaces a byte that is still waiting there.
func (p *usart) transmit(value byte) {
	if !p.isEnabled(usartTransmitter) {
		return
	}
	p.clearSeenFlags(usartTC)
	p.sr &^= usartTXE
	p.txBuffer = value
	if !p.txEvent.isScheduled {
		p.startFrame()
	}
}

// startFrame moves DR to the shift register, and passes it to the console without waiting for the end of the frame.
func (p *usart) startFrame() {
	c := p.chip
	p.shifted = p.txBuffer
	p.isShiftingData = true
	p.sr |= usartTXE
	if p.requireOutputPin(signalTX, "TX") != mcu.NoPin {
		c.console.SendByte(c.circuit, p.shifted)
	}
	c.scheduleAfter(&p.txEvent, p.computeFrameCycles())
}

// flushTransmitters sends the bytes that wait in DR, so that the log is complete at a crash or a reset.
func (c *Chip) flushTransmitters() {
	for _, p := range c.usarts {
		if p.sr&usartTXE == 0 {
			p.startFrame()
		}
	}
}

func (p *usart) receive(value byte) {
	if p.sr&usartRXNE == 0 {
		p.received = value
	} else {
		p.sr |= usartORE
	}
	p.sr |= usartRXNE
}

// computeFrameCycles returns the duration of a frame in core cycles.
func (p *usart) computeFrameCycles() int64 {
	const minDivider = 8
	divider := p.brr
	if p.cr1&usartOversampling != 0 {
		divider = divider>>4<<3 | divider&7
	}
	bitCount := 10 + getField(p.cr1, 12, 1) + getField(p.cr2, 13, 1)
	return int64(bitCount*max(divider, minDivider)) * p.getBusDivider()
}

func (p usartTX) handleEvent() {
	if p.isShiftingData && p.cr3&usartHalfDuplex != 0 && p.isEnabled(usartReceiver) {
		p.receive(p.shifted) // the two directions share one line
	}
	p.isShiftingData = false
	if p.sr&usartTXE == 0 {
		p.startFrame()
	} else {
		p.sr |= usartTC
	}
	p.update()
}

func (p usartRX) handleEvent() {
	c := p.chip
	if c.console.CountInput() == 0 || c.findReceiver() != p.usart {
		p.sr |= selectIf(p.isIdlePending, usartIDLE)
		p.isIdlePending = false
		c.startReceiver()
		p.update()
		return
	}
	p.receive(c.console.ConsumeByte())
	p.isIdlePending = true
	c.scheduleAfter(&p.rxEvent, p.computeFrameCycles())
	p.update()
}

func (p *usart) update() {
	c := p.chip
	flags := p.sr&(usartIDLE|usartRXNE|usartTC|usartTXE) | selectIf(p.sr&usartORE != 0, usartRXNE)
	hasDMAError := p.sr&usartORE != 0 && p.cr3&(usartRXDMA|usartErrorInterrupt) == usartRXDMA|usartErrorInterrupt
	c.setLine(&p.line, flags&p.cr1 != 0 || hasDMAError)
	c.setRequest(&p.requests[requestTX], p.cr3&usartTXDMA != 0 && p.sr&usartTXE != 0 && p.isEnabled(usartTransmitter))
	c.setRequest(&p.requests[requestRX], p.cr3&usartRXDMA != 0 && p.sr&usartRXNE != 0)
}
