package avr

import (
	"cmp"
	"fmt"

	"oledsnake/internal/mcu"
)

// The ports, each identified by its pin 0.
const (
	PA mcu.Pin = 8 * iota
	PB
	PC
	PD
	PE
	PF
	PG
	PH
	_ // there is no port I
	PJ
	PK
	PL
	portsEnd
)

// Pins that belong to no port.
const (
	// ADC6 and ADC7 are the ATmega328P's analog-only inputs.
	ADC6 = portsEnd + 6
	ADC7 = portsEnd + 7
	// The ATmega32U4 has no pins for these two channels, which float.
	adc2 = portsEnd + 2
	adc3 = portsEnd + 3
)

// getPort returns pin 0 of the port that contains pin.
func getPort(pin mcu.Pin) mcu.Pin { return pin &^ 7 }

// getPortMask returns the bit of pin within its port.
func getPortMask(pin mcu.Pin) byte { return 1 << (pin & 7) }

// FormatPin returns the datasheet's name for pin, such as PB3.
func FormatPin(pin mcu.Pin) string {
	if pin >= portsEnd {
		return fmt.Sprintf("ADC%d", pin&7)
	}
	return fmt.Sprintf("P%c%d", 'A'+pin/8, pin&7)
}

const portCount = portsEnd / 8

// port holds the external state of an I/O port. The internal state is in PINx, DDRx and PORTx.
type port struct {
	driven byte // the pins that the circuit drives
	high   byte // the pins that the circuit drives high

	captureMask byte // the ICPn pins
}

const (
	offsetDDR      = 1
	offsetPORT     = 2
	portRegisters  = 3
	firstPort      = 0x20   // PINA, which ports B to G follow
	firstUpperPort = 0x100  // PINH, which ports J to L follow
	pullUpsOff     = 1 << 4 // MCUCR: PUD
)

// getPINAddress returns the address of port's PINx, which DDRx and PORTx follow.
func getPINAddress(port mcu.Pin) uint16 {
	switch {
	case port < PH:
		return firstPort + uint16(port/8)*portRegisters
	case port == PH:
		return firstUpperPort
	default:
		return firstUpperPort + uint16((port-PH)/8-1)*portRegisters
	}
}

func (c *Chip) attachPorts() {
	for _, port := range c.model.ports {
		address := getPINAddress(port)
		update := func() { c.updatePort(port) }
		c.afterWrite(address+offsetDDR, func() {
			update()
			c.spi.checkSlaveSelect()
		})
		c.afterWrite(address+offsetPORT, update)
		c.onStrobe(address, func(toggled byte) {
			c.data[address+offsetPORT] ^= toggled
			update()
		})
		// If the tested bits are unknown, the pins with a pull-up are the most likely buttons.
		c.registers[address].test = func(mask byte) { c.recordRead(port, cmp.Or(mask, c.data[address+offsetPORT])) }
		c.registers[address].sample = func() { c.circuit.RecordSample(port.Bank(), 0xFF<<(port%mcu.BankSize)) }
		update()
	}
	c.afterWrite(regMCUCR, func() {
		for _, port := range c.model.ports {
			c.updatePort(port)
		}
	})
}

// updatePort propagates a change of the port's registers to its pins and to the circuit.
func (c *Chip) updatePort(port mcu.Pin) {
	c.updatePinLevels(port)
	address := getPINAddress(port)
	outputs, high := c.data[address+offsetDDR], c.data[address+offsetPORT]
	if c.isSet(regMCUCR, pullUpsOff) {
		high &= outputs
	}
	shift := port % mcu.BankSize
	bank := &c.banks[port.Bank()]
	state := mcu.BankState{
		Output: bank.Output&^(0xFF<<shift) | uint16(outputs)<<shift,
		High:   bank.High&^(0xFF<<shift) | uint16(high)<<shift,
	}
	if state != *bank {
		*bank = state
		c.circuit.SetBank(port.Bank(), state)
	}
}

// Drive implements mcu.MCU. It ignores a pin that is in none of the chip's ports.
func (c *Chip) Drive(pin mcu.Pin, level mcu.Level) {
	if !c.model.hasPin(pin) {
		return
	}
	external := &c.ports[pin/8]
	external.driven = external.driven&^getPortMask(pin) | selectBits(level != mcu.Floating, getPortMask(pin))
	external.high = external.high&^getPortMask(pin) | selectBits(level == mcu.High, getPortMask(pin))
	c.updatePinLevels(getPort(pin))
	c.spi.checkSlaveSelect()
}

// updatePinLevels computes the levels of port's pins, and stores them in PINx.
func (c *Chip) updatePinLevels(port mcu.Pin) {
	address := getPINAddress(port)
	external := &c.ports[port/8]
	outputs := c.data[address+offsetDDR]
	latch := c.data[address+offsetPORT]
	pulledUp := selectBits(!c.isSet(regMCUCR, pullUpsOff), latch&^external.driven)
	levels := outputs&latch | (external.high|pulledUp)&^outputs

	if changed := levels ^ c.data[address]; changed != 0 {
		c.data[address] = levels
		c.external.handlePinChange(port, changed)
		if changed&external.captureMask != 0 {
			c.captureEdges(port, changed)
		}
	}
}

func (c *Chip) isOutput(pin mcu.Pin) bool {
	return c.isSet(getPINAddress(getPort(pin))+offsetDDR, getPortMask(pin))
}

func (c *Chip) isHigh(pin mcu.Pin) bool {
	return c.isSet(getPINAddress(getPort(pin)), getPortMask(pin))
}

// recordRead reports to the circuit that the program tests the inputs of port in mask.
func (c *Chip) recordRead(port mcu.Pin, mask byte) {
	c.circuit.RecordRead(port.Bank(), c.selectInputs(port, mask))
}

// recordInterrupt reports to the circuit that the inputs of port in mask have an enabled interrupt.
func (c *Chip) recordInterrupt(port mcu.Pin, mask byte) {
	c.circuit.RecordInterrupt(port.Bank(), c.selectInputs(port, mask))
}

// selectInputs returns the inputs of port in mask, as a mask of port's bank.
func (c *Chip) selectInputs(port mcu.Pin, mask byte) uint16 {
	return uint16(mask&^c.data[getPINAddress(port)+offsetDDR]) << (port % mcu.BankSize)
}
