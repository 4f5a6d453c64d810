package stm32

import (
	"math/bits"

	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/cortexm"
)

// The serial peripheral interface as a controller (RM0008 25, RM0090 28). A frame reaches the
// circuit when its last bit has been sent. Not emulated: target mode, receive-only modes, the NSS input,
// the CRC and I2S.
const (
	spiCR1     = 0x00
	spiCR2     = 0x04
	spiSR      = 0x08
	spiDR      = 0x0C
	spiCRCPR   = 0x10
	spiI2SCFGR = 0x1C
)

// Bits of CR1, CR2, SR and I2SCFGR.
const (
	spiController     = 1 << 2
	spiEnable         = 1 << 6
	spiLSBFirst       = 1 << 7
	spiInternalSelect = 1 << 8
	spiSoftwareSelect = 1 << 9
	spiReceiveOnly    = 1 << 10
	spiWideFrame      = 1 << 11
	spiCRCEnable      = 1 << 13
	spiOutputEnable   = 1 << 14
	spiBidirectional  = 1 << 15

	spiRXDMA          = 1 << 0
	spiTXDMA          = 1 << 1
	spiSelectOutput   = 1 << 2
	spiErrorInterrupt = 1 << 5
	spiRXInterrupt    = 1 << 6
	spiTXInterrupt    = 1 << 7

	spiRXNE = 1 << 0
	spiTXE  = 1 << 1
	spiMODF = 1 << 5
	spiOVR  = 1 << 6
	spiBSY  = 1 << 7

	spiI2SMode = 1 << 11
)

// The indexes of an SPI device's signals.
const signalSCK, signalMOSI, signalNSS = 0, 1, 2

type spi struct {
	*device
	spiState
	event    event
	line     interruptLine
	requests []dmaRequest
}

type spiState struct {
	cr1, cr2, sr, crcpr         uint32
	txBuffer, rxBuffer, shifted uint16
	hasSeenMODF                 bool // SR has been accessed since the mode fault
}

func newSPI(d *device) *spi {
	p := &spi{device: d, line: interruptLine{irq: d.irqs[0]}, requests: parseRequests(d.dma, 2)}
	p.event.handler = p
	return p
}

func (p *spi) reset() {
	p.chip.cycleEvents.cancel(&p.event)
	p.spiState = spiState{sr: spiTXE, crcpr: 7}
	p.updateSelectOutput()
	p.update()
}

func (p *spi) read(offset uint32) (uint32, cortexm.Access) {
	switch offset {
	case spiCR1:
		return p.cr1, stable
	case spiCR2:
		return p.cr2, stable
	case spiSR:
		status := p.sr
		if status&spiMODF != 0 && !p.hasSeenMODF {
			p.hasSeenMODF = true
			return status, volatile
		}
		if status&(spiOVR|spiRXNE) != spiOVR {
			return status, stable
		}
		p.sr &^= spiOVR // DR has been read
		p.update()
		return status, volatile
	case spiDR:
		p.sr &^= spiRXNE
		p.update()
		return uint32(p.rxBuffer), volatile
	case spiCRCPR:
		return p.crcpr, stable
	case spiI2SCFGR:
		return 0, stable
	default:
		return 0, unmodelled
	}
}

func (p *spi) write(offset, value uint32) bool {
	value &= 0xFFFF
	switch offset {
	case spiCR1:
		p.writeControl(value)
	case spiCR2:
		p.cr2 = value
		p.updateSelectOutput()
	case spiSR:
		p.hasSeenMODF = p.sr&spiMODF != 0
	case spiDR:
		p.txBuffer = uint16(value)
		p.sr &^= spiTXE
	case spiCRCPR:
		p.crcpr = value
	case spiI2SCFGR:
		return value&spiI2SMode == 0
	default:
		return false
	}
	p.update()
	return true
}

func (p *spi) writeControl(value uint32) {
	p.sr &^= selectIf(p.hasSeenMODF, spiMODF)
	p.hasSeenMODF = false
	value &^= selectIf(p.sr&spiMODF != 0, spiEnable|spiController)
	p.cr1 = value
	switch {
	case value&spiEnable == 0:
	case value&spiController == 0:
		p.warnUnmodelled("target mode")
	case value&(spiSoftwareSelect|spiInternalSelect) == spiSoftwareSelect && p.cr2&spiSelectOutput == 0:
		p.cr1 &^= spiEnable | spiController
		p.sr |= spiMODF
		p.chip.warn("%s has a mode fault and disables itself, because SSM is set and SSI is clear", p.name, "set SSI in SPI_CR1")
	case value&spiReceiveOnly != 0 || value&(spiBidirectional|spiOutputEnable) == spiBidirectional:
		p.warnUnmodelled("a receive-only mode")
	case value&spiCRCEnable != 0:
		p.warnUnmodelled("the CRC")
	}
	p.updateSelectOutput()
}

func (p *spi) isRunning() bool { return p.cr1&(spiEnable|spiController) == spiEnable|spiController }

// updateSelectOutput drives a hardware NSS output, which is low while the peripheral is enabled.
func (p *spi) updateSelectOutput() {
	pin := p.findRoutedPin(signalNSS)
	port := p.chip.findPort(pin)
	if port == nil {
		return
	}
	isOutput := p.cr2&spiSelectOutput != 0 && p.cr1&spiSoftwareSelect == 0
	port.peripheralLow = port.peripheralLow&^pin.Mask() | uint16(selectIf(isOutput && p.isRunning(), uint32(pin.Mask())))
	port.peripheralHigh = port.peripheralHigh&^pin.Mask() | uint16(selectIf(isOutput && !p.isRunning(), uint32(pin.Mask())))
	port.updatePins()
}

// computeBitCycles returns the period of SCK in core cycles.
func (p *spi) computeBitCycles() int64 { return p.getBusDivider() << (getField(p.cr1, 3, 3) + 1) }

// update starts the next frame if the shift register is free, and then updates the interrupt and DMA requests.
func (p *spi) update() {
	c := p.chip
	if p.sr&(spiTXE|spiBSY) == 0 && p.isRunning() {
		p.shifted = p.txBuffer
		p.sr |= spiTXE | spiBSY
		c.scheduleAfter(&p.event, p.computeBitCycles()*int64(8+selectIf(p.cr1&spiWideFrame != 0, 8)))
	}
	enabled := selectIf(p.cr2&spiTXInterrupt != 0, spiTXE) | selectIf(p.cr2&spiRXInterrupt != 0, spiRXNE) |
		selectIf(p.cr2&spiErrorInterrupt != 0, spiOVR|spiMODF)
	c.setLine(&p.line, p.sr&enabled != 0)
	c.setRequest(&p.requests[requestRX], p.cr2&spiRXDMA != 0 && p.sr&spiRXNE != 0)
	c.setRequest(&p.requests[requestTX], p.cr2&spiTXDMA != 0 && p.sr&spiTXE != 0)
}

func (p *spi) handleEvent() {
	received := p.transferFrame()
	p.sr &^= spiBSY
	switch {
	case p.cr1&spiBidirectional != 0:
	case p.sr&spiRXNE != 0:
		p.sr |= spiOVR
	default:
		p.rxBuffer = received
		p.sr |= spiRXNE
	}
	p.update()
}

// transferFrame sends the shift register to the circuit, and returns the frame received.
func (p *spi) transferFrame() uint16 {
	clock, data := p.requireOutputPin(signalSCK, "SCK"), p.requireOutputPin(signalMOSI, "MOSI")
	if clock == mcu.NoPin || data == mcu.NoPin {
		return 0
	}
	bus := p.chip.circuit.OpenSPI(clock, data, toDuration(p.computeBitCycles(), p.chip.hz))
	low, high := byte(p.shifted), byte(p.shifted>>8)
	switch p.cr1 & (spiWideFrame | spiLSBFirst) {
	case 0:
		return uint16(bus.Transfer(low))
	case spiWideFrame:
		return uint16(bus.Transfer(high))<<8 | uint16(bus.Transfer(low))
	case spiLSBFirst:
		return uint16(bits.Reverse8(bus.Transfer(bits.Reverse8(low))))
	default:
		return bits.Reverse16(uint16(bus.Transfer(bits.Reverse8(low)))<<8 | uint16(bus.Transfer(bits.Reverse8(high))))
	}
}
