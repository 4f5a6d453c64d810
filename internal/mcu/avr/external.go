package avr

import (
	"strconv"

	"oledsnake/internal/mcu"
)

// The registers of the external and pin-change interrupts.
const (
	regPCIFR  = 0x3B
	regEIFR   = 0x3C
	regEIMSK  = 0x3D
	regPCICR  = 0x68
	regEICRA  = 0x69
	regEICRB  = 0x6A
	regPCMSK0 = 0x6B
)

// The trigger conditions of an INTn, by ISCn1:0.
const (
	senseLow = iota
	senseChange
	senseFalling
	senseRising
)

// externalPin is the pin of an INTn.
type externalPin struct {
	number uint8
	pin    mcu.Pin
}

// pinChangeRange is the pins of a port that belong to a PCINTn.
type pinChangeRange struct {
	group        uint8
	port         mcu.Pin
	excludedMask byte  // the pins of port that are not in the group
	shift        uint8 // the left shift from a pin's bit in port to its bit in PCMSKn
}

// externalInterrupts is the INTn and PCINTn interrupts.
type externalInterrupts struct {
	*Chip
	pinVectors   [8]int
	groupVectors [3]int
}

func (c *Chip) attachExternalInterrupts() {
	x := &externalInterrupts{Chip: c}
	c.external = x
	for _, p := range c.model.external {
		vector := c.model.findVector("INT" + strconv.Itoa(int(p.number)))
		x.pinVectors[p.number] = vector
		c.acknowledge[vector] = func() { x.clearFlags(regEIFR, 1<<p.number) }
	}
	for _, r := range c.model.pinChanges {
		vector := c.model.findVector("PCINT" + strconv.Itoa(int(r.group)))
		x.groupVectors[r.group] = vector
		c.acknowledge[vector] = func() { x.clearFlags(regPCIFR, 1<<r.group) }
	}
	for _, address := range []uint16{regEIFR, regPCIFR} {
		c.onStrobe(address, func(flags byte) { x.clearFlags(address, flags) })
	}
	for _, address := range []uint16{regEIMSK, regPCICR, regEICRA, regEICRB, regPCMSK0, regPCMSK0 + 1, regPCMSK0 + 2} {
		c.afterWrite(address, func() {
			x.recordEnabledPins()
			x.updateInterrupts()
		})
	}
}

// recordEnabledPins reports each input that has an enabled interrupt.
func (x *externalInterrupts) recordEnabledPins() {
	for _, p := range x.model.external {
		if x.isSet(regEIMSK, 1<<p.number) {
			x.recordInterrupt(getPort(p.pin), getPortMask(p.pin))
		}
	}
	for _, r := range x.model.pinChanges {
		if x.isSet(regPCICR, 1<<r.group) {
			x.recordInterrupt(r.port, x.data[regPCMSK0+uint16(r.group)]>>r.shift&^r.excludedMask)
		}
	}
}

func (x *externalInterrupts) clearFlags(address uint16, flags byte) {
	x.data[address] &^= flags
	x.updateInterrupts()
}

func (x *externalInterrupts) getSenseMode(p externalPin) byte {
	return x.data[regEICRA+p.number/4] >> (p.number % 4 * 2) & 3
}

func (x *externalInterrupts) handlePinChange(port mcu.Pin, changed byte) {
	for _, p := range x.model.external {
		if getPort(p.pin) == port && changed&getPortMask(p.pin) != 0 && x.isTriggeredByEdge(p) {
			x.data[regEIFR] |= 1 << p.number
		}
	}
	for _, r := range x.model.pinChanges {
		if r.port == port && x.isSet(regPCMSK0+uint16(r.group), changed&^r.excludedMask<<r.shift) {
			x.data[regPCIFR] |= 1 << r.group
		}
	}
	if x.data[regEIMSK]|x.data[regPCICR] != 0 {
		x.updateInterrupts()
	}
}

// isTriggeredByEdge reports whether the edge that has just occurred on p matches its sense mode.
func (x *externalInterrupts) isTriggeredByEdge(p externalPin) bool {
	switch x.getSenseMode(p) {
	case senseChange:
		return true
	case senseFalling:
		return !x.isHigh(p.pin)
	case senseRising:
		return x.isHigh(p.pin)
	default:
		return false
	}
}

func (x *externalInterrupts) updateInterrupts() {
	for _, p := range x.model.external {
		isTriggered := x.isSet(regEIFR, 1<<p.number)
		if x.getSenseMode(p) == senseLow {
			isTriggered = !x.isHigh(p.pin)
		}
		x.setRequest(x.pinVectors[p.number], isTriggered && x.isSet(regEIMSK, 1<<p.number))
	}
	for _, r := range x.model.pinChanges {
		x.setRequest(x.groupVectors[r.group], x.isSet(regPCIFR, x.data[regPCICR]&(1<<r.group)))
	}
}
