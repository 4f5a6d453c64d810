package stm32

import (
	"fmt"
	"math/bits"

	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/cortexm"
)

// General-purpose I/O (RM0008 9.2, RM0090 8.4). gpio_f1.go and gpio_f4.go have the two register layouts.
// A peripheral exchanges whole bytes with the circuit, so a pin in alternate function mode is not driven.

const maxPortCount = 9

// pinModes is the configuration of a port, with one bit for each pin. Other pins are digital inputs.
type pinModes struct {
	output, alternate, analog uint16
	openDrain                 uint16
	pullUp, pullDown          uint16
	// pullByODR has the inputs whose bit of ODR selects the pull resistor.
	pullByODR uint16
}

// gpio is the part of a port that both families share.
type gpio struct {
	chip   *Chip
	device *device
	index  int
	// The addresses that WritePort handles. The F4 family has no BRR, so there it equals bsrrAddress.
	bsrrAddress, brrAddress, odrAliasAddress uint32

	pinModes
	odr uint16
	// alternateFunctions has four bits for each pin, in the F4 family.
	alternateFunctions uint64
	// debugPins are reserved by the debug port, regardless of their configuration.
	debugPins uint16
	// peripheralLow and peripheralHigh have the alternate function pins that a peripheral drives.
	peripheralLow, peripheralHigh uint16

	lock portLock

	drivenLow, drivenHigh uint16 // by the circuit
	state                 mcu.BankState

	// plainOutputs has the outputs whose state depends only on ODR and openDrain.
	plainOutputs uint16
	// watchedPins has the pins whose edges may matter, which include timerInputs.
	watchedPins, watchedLevels, timerInputs uint16
}

// portLock is the register LCKR.
type portLock struct {
	pins     uint16
	keyCount uint8 // the number of correct writes of the key sequence
}

const (
	lockKey       = 1 << 16
	lockKeyLength = 3
)

func newGPIO(d *device) peripheral {
	d.port = &gpio{chip: d.chip, device: d, index: int(d.name[len(d.name)-1] - 'A')}
	d.chip.ports[d.port.index] = d.port
	d.chip.lastWrittenPort = d.port
	if d.isF1() {
		d.port.odrAliasAddress = toBitBandAlias(d.base + gpioF1ODR)
		d.port.brrAddress = d.base + gpioF1BRR
		d.port.bsrrAddress = d.base + gpioF1BSRR
		return &gpioF1{gpio: d.port}
	}
	d.port.odrAliasAddress = toBitBandAlias(d.base + gpioF4ODR)
	d.port.bsrrAddress = d.base + gpioF4BSRR
	d.port.brrAddress = d.port.bsrrAddress
	return &gpioF4{gpio: d.port}
}

// toBitBandAlias returns the alias of bit 0 of the register at address.
func toBitBandAlias(address uint32) uint32 { return bitBandBase + (address-peripheralBase)*32 }

// Drive implements mcu.MCU.
func (c *Chip) Drive(pin mcu.Pin, level mcu.Level) {
	g := c.findPort(pin)
	if g == nil {
		return
	}
	g.drivenLow &^= pin.Mask()
	g.drivenHigh &^= pin.Mask()
	switch level {
	case mcu.Low:
		g.drivenLow |= pin.Mask()
	case mcu.High:
		g.drivenHigh |= pin.Mask()
	}
	if pin == wakeupPin && level == mcu.High && c.pwr.csr&pwrWakeupPinEnable != 0 {
		c.pwr.signalWakeup()
	}
	g.notifyEdges()
}

// findPort returns the port of pin, or nil if the chip has none.
func (c *Chip) findPort(pin mcu.Pin) *gpio {
	if pin.Bank() >= len(c.ports) {
		return nil
	}
	return c.ports[pin.Bank()]
}

// setAndReset applies a write to BSRR, in which setting has priority.
func (g *gpio) setAndReset(value uint32) { g.setOutputs(g.odr&^uint16(value>>16) | uint16(value)) }

func (g *gpio) setOutputs(odr uint16) {
	changed := g.odr ^ odr
	if changed == 0 {
		return
	}
	g.odr = odr
	if changed&^g.plainOutputs == 0 {
		// The common case, which is updatePins without the pins that cannot have changed.
		g.state.Output ^= changed & g.openDrain
		g.state.High ^= changed
		g.chip.circuit.SetBank(g.index, g.state)
		if changed&g.watchedPins != 0 {
			g.notifyEdges()
		}
		return
	}
	if blocked := changed & g.output & g.debugPins; blocked != 0 {
		g.warnDebugPin(mcu.Pin(g.index*mcu.BankSize + bits.TrailingZeros16(blocked)))
	}
	g.updatePins()
}

func (g *gpio) warnDebugPin(pin mcu.Pin) {
	if g.chip.warnings.Add(warningKey{subject: "debug pin", address: uint32(pin)}) {
		g.chip.warn("the firmware drives %s, which the debug port is using, so the pin does not change", formatPin(pin),
			"first enable the clock of AFIO and set SWJ_CFG in AFIO_MAPR, as __HAL_AFIO_REMAP_SWJ_NOJTAG() does")
	}
}

// updatePins reports the port's outputs and pull resistors to the circuit.
func (g *gpio) updatePins() {
	g.plainOutputs = g.output &^ (g.debugPins | g.pullUp | g.pullDown)
	output := g.output&^g.debugPins | g.alternate&(g.peripheralLow|g.peripheralHigh)
	high := g.odr&g.output&^g.debugPins | g.peripheralHigh&g.alternate
	// A released open-drain output counts as pulled up, since it is of no use without a resistor.
	output &^= high & g.openDrain
	state := mcu.BankState{
		Output:   output,
		High:     high | (g.pullUp|g.pullByODR&g.odr)&^output,
		PullDown: (g.pullDown | g.pullByODR&^g.odr) &^ (output | high),
	}
	if state != g.state {
		g.state = state
		g.chip.circuit.SetBank(g.index, state)
	}
	g.notifyEdges()
}

// computeLevels returns IDR.
func (g *gpio) computeLevels() uint16 {
	s := &g.state
	return (s.High&(s.Output|^g.drivenLow) | g.drivenHigh&^s.Output) &^ g.analog
}

// watch makes the port pass the edges of pins to the EXTI and the timers from now on.
func (g *gpio) watch(pins uint16) {
	g.watchedPins |= pins
	g.watchedLevels = g.computeLevels() & g.watchedPins
}

func (g *gpio) notifyEdges() {
	levels := g.computeLevels() & g.watchedPins
	changed := levels ^ g.watchedLevels
	if changed == 0 {
		return
	}
	g.watchedLevels = levels
	g.chip.exti.handlePinEdges(g.index, changed&levels, changed&^levels)
	if changed&g.timerInputs != 0 {
		g.chip.sampleTimerInputs()
	}
}

// readInputs returns IDR, and reports to the circuit which inputs the code is testing.
func (g *gpio) readInputs() (uint32, cortexm.Access) {
	inputs := ^(g.output&^g.openDrain | g.analog)
	if tested := uint16(g.chip.core.FindTestedBits()); tested != 0 && bits.OnesCount16(tested) < mcu.BankSize/2 {
		g.chip.circuit.RecordRead(g.index, tested&inputs&^g.output)
		g.chip.circuit.RecordSample(g.index, tested&inputs)
	} else {
		g.chip.circuit.RecordSample(g.index, inputs)
	}
	return uint32(g.computeLevels()), stable
}

func (l *portLock) read() uint32 {
	return uint32(l.pins) | selectIf(l.keyCount == lockKeyLength, lockKey)
}

// write follows the key sequence 1, 0, 1.
func (l *portLock) write(value uint32) {
	switch hasKey := value&lockKey != 0; {
	case l.keyCount == lockKeyLength:
	case hasKey == (l.keyCount%2 == 0) && (l.keyCount == 0 || uint16(value) == l.pins):
		l.keyCount++
		l.pins = uint16(value)
	default:
		*l = portLock{pins: uint16(value)}
	}
}

// writeFields stores value in a register that has width bits for each pin from firstPin on, except for locked pins.
func (l *portLock) writeFields(register *uint32, value, firstPin, width uint32) {
	var lockedBits uint32
	for i := uint32(0); l.keyCount == lockKeyLength && i < 32/width; i++ {
		lockedBits |= selectIf(l.pins>>(firstPin+i)&1 != 0, cortexm.MakeMask(width)<<(i*width))
	}
	*register = replaceBits(value, lockedBits, *register)
}

// formatPin returns the name of pin, as in "PB6".
func formatPin(pin mcu.Pin) string {
	return fmt.Sprintf("P%c%d", 'A'+pin.Bank(), pin%mcu.BankSize)
}
