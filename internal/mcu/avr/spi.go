package avr

import (
	"math/bits"

	"oledsnake/internal/mcu"
)

// The registers of the Serial Peripheral Interface.
const (
	regSPCR = 0x4C
	regSPSR = 0x4D
	regSPDR = 0x4E

	spiRates       = 3      // SPCR: SPR1:0
	spiMaster      = 1 << 4 // SPCR: MSTR
	spiLowBitFirst = 1 << 5 // SPCR: DORD
	spiEnabled     = 1 << 6 // SPCR: SPE
	spiInterrupt   = 1 << 7 // SPCR: SPIE
	spiDoubleSpeed = 1 << 0 // SPSR: SPI2X
	spiCollision   = 1 << 6 // SPSR: WCOL
	spiComplete    = 1 << 7 // SPSR: SPIF
)

// idleByte is the byte on a line that stays high.
const idleByte = 0xFF

const spiSlave = "SPI slave mode"

// spiDividers has the cycles per bit, indexed by SPR1:0.
var spiDividers = [...]uint64{4, 16, 64, 128}

// spi is the SPI in master mode.
type spi struct {
	*Chip
	vector       int
	transfer     *event
	slaveTimeout *event // fires if the SPI stays in slave mode
	transmitByte byte
	hasModeFault bool // a low SS has cleared MSTR
	hasWarned    bool // an input SCK or MOSI has been reported
	bus          mcu.SPIBus
	bitCycles    uint64 // the bit time with which bus was opened
}

func (c *Chip) attachSPI() {
	s := &spi{Chip: c, vector: c.model.findVector("SPI_STC")}
	c.spi = s
	s.transfer = newEvent(s.completeTransfer)
	c.acknowledge[s.vector] = s.clearFlags
	s.slaveTimeout = newEvent(func() { c.warnUnmodelled(spiSlave) })
	c.afterWrite(regSPCR, s.configure)
	c.onWrite(regSPSR, func(value byte) { c.storeExcept(regSPSR, ^byte(spiDoubleSpeed), value) })
	c.onWrite(regSPDR, s.send)
	c.onRead(regSPDR, func() byte {
		s.clearFlags()
		return c.data[regSPDR]
	})
}

// configure applies a write to SPCR. A master may set SPE before MSTR, so slave mode is reported only after 1 ms.
func (s *spi) configure() {
	switch {
	case s.data[regSPCR]&(spiEnabled|spiMaster) != spiEnabled, s.hasModeFault:
		s.cancel(s.slaveTimeout)
	case !s.slaveTimeout.isScheduled():
		s.schedule(s.slaveTimeout, s.now+s.clock.toCycles(mcu.Millisecond))
	}
	s.checkSlaveSelect()
	s.updateInterrupt()
}

// checkSlaveSelect switches a master to slave mode, and sets SPIF, if SS is an input that the circuit drives low.
func (s *spi) checkSlaveSelect() {
	pin := s.model.slaveSelect
	external := &s.ports[pin/8]
	isDrivenLow := external.driven&^external.high&getPortMask(pin) != 0
	if !isDrivenLow || s.isOutput(pin) || s.data[regSPCR]&(spiEnabled|spiMaster) != spiEnabled|spiMaster {
		return
	}
	s.hasModeFault = true
	s.cancel(s.transfer)
	s.data[regSPCR] &^= spiMaster
	s.data[regSPSR] |= spiComplete
	s.updateInterrupt()
	s.circuit.Warn(mcu.Problem{
		Cause: "the SPI clears MSTR and stops sending, because SS on " + FormatPin(pin) + " is an input and is low",
		Fix:   "make SS an output before enabling the SPI, and connect the input to another pin",
	})
}

func (s *spi) send(value byte) {
	switch {
	case !s.isSet(regSPCR, spiEnabled), s.hasModeFault && !s.isSet(regSPCR, spiMaster):
		return
	case !s.isSet(regSPCR, spiMaster):
		s.warnUnmodelled(spiSlave)
		return
	case s.transfer.isScheduled():
		s.data[regSPSR] |= spiCollision
		return
	}
	s.clearFlags()
	s.transmitByte = value
	divider := spiDividers[s.data[regSPCR]&spiRates] >> (s.data[regSPSR] & spiDoubleSpeed)
	if divider != s.bitCycles {
		s.bitCycles = divider
		s.bus = s.circuit.OpenSPI(s.model.SCK, s.model.MOSI, s.clock.toTime(divider))
	}
	s.schedule(s.transfer, s.now+8*divider+1)
}

func (s *spi) completeTransfer() {
	if s.isSet(regSPCR, spiLowBitFirst) {
		s.data[regSPDR] = bits.Reverse8(s.shiftOut(bits.Reverse8(s.transmitByte)))
	} else {
		s.data[regSPDR] = s.shiftOut(s.transmitByte)
	}
	s.data[regSPSR] |= spiComplete
	s.updateInterrupt()
}

// shiftOut transfers value on the bus. The SPI does not override the direction of SCK and MOSI:
// an input SCK gives no clock, and an input MOSI stays at its pull-up's level.
func (s *spi) shiftOut(value byte) byte {
	hasClock, hasData := s.isOutput(s.model.SCK), s.isOutput(s.model.MOSI)
	if hasClock && hasData {
		return s.bus.Transfer(value)
	}
	if !s.hasWarned {
		s.hasWarned = true
		s.warnInputPins(hasClock, hasData)
	}
	if !hasClock {
		return idleByte
	}
	return s.bus.Transfer(selectBits(s.isHigh(s.model.MOSI), idleByte))
}

func (s *spi) warnInputPins(hasClock, hasData bool) {
	clock, data := "SCK on "+FormatPin(s.model.SCK), "MOSI on "+FormatPin(s.model.MOSI)
	inputs := clock + " and " + data + " are inputs"
	if hasClock {
		inputs = data + " is an input"
	} else if hasData {
		inputs = clock + " is an input"
	}
	s.circuit.Warn(mcu.Problem{
		Cause: "the SPI sends no data, because " + inputs,
		Fix:   "make SCK and MOSI outputs in DDRB, or call SPI.begin()",
	})
}

func (s *spi) clearFlags() {
	s.data[regSPSR] &^= spiComplete | spiCollision
	s.updateInterrupt()
}

func (s *spi) updateInterrupt() {
	s.setRequest(s.vector, s.isSet(regSPSR, spiComplete) && s.isSet(regSPCR, spiInterrupt))
}
