package stm32

import (
	"math/bits"

	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/cortexm"
)

// The external interrupt and event controller (RM0008 10.2, RM0090 12.2).
const (
	extiIMR = 4 * iota
	extiEMR
	extiRTSR
	extiFTSR
	extiSWIER
	extiPR

	extiLineMask      = 1<<23 - 1
	extiLineRTCAlarm  = 1 << 17
	extiLineRTCWakeup = 1 << 22
)

// extiInterrupts has the lines of each interrupt, which are the same in both families.
var extiInterrupts = [...]struct {
	lines uint32
	irq   int
}{
	{1 << 0, 6}, {1 << 1, 7}, {1 << 2, 8}, {1 << 3, 9}, {1 << 4, 10}, {0x03E0, 23}, {0xFC00, 40},
	{1 << 16, 1}, {extiLineRTCAlarm, 41}, {1 << 18, 42}, {extiLineRTCWakeup, 3},
}

type exti struct {
	*device
	extiState
	lines [len(extiInterrupts)]interruptLine
}

type extiState struct {
	interruptMask, eventMask uint32
	rising, falling          uint32
	software, pending        uint32
}

func newEXTI(d *device) *exti {
	e := &exti{device: d}
	for i, interrupt := range extiInterrupts {
		e.lines[i].irq = interrupt.irq
	}
	d.chip.exti = e
	return e
}

func (e *exti) reset() {
	e.extiState = extiState{}
	e.updateLines()
}

func (e *exti) findRegister(offset uint32) *uint32 {
	if offset > extiPR {
		return nil
	}
	return [...]*uint32{&e.interruptMask, &e.eventMask, &e.rising, &e.falling, &e.software, &e.pending}[offset/4]
}

func (e *exti) read(offset uint32) (uint32, cortexm.Access) {
	if register := e.findRegister(offset); register != nil {
		return *register, stable
	}
	return 0, unmodelled
}

func (e *exti) write(offset, value uint32) bool {
	value &= extiLineMask
	switch register := e.findRegister(offset); {
	case register == nil:
		return false
	case offset == extiPR:
		e.pending &^= value
		e.software &^= value
	case offset == extiSWIER:
		e.trigger(value &^ e.software)
		e.software = value
	default:
		*register = value
		e.watchInputs()
	}
	e.updateLines()
	return true
}

// watchInputs subscribes to the pins that can trigger a line. It also notifies the circuit, since the code may never read them.
func (e *exti) watchInputs() {
	active := uint16((e.interruptMask | e.eventMask) & (e.rising | e.falling))
	for ; active != 0; active &= active - 1 {
		line := uint32(bits.TrailingZeros16(active))
		if port := e.chip.findPort(mcu.Pin(e.chip.pinMux.findEXTIPort(line) * mcu.BankSize)); port != nil {
			port.watch(1 << line)
			e.chip.circuit.RecordInterrupt(port.index, 1<<line)
		}
	}
}

// handlePinEdges receives the pins of a port that have risen and fallen.
func (e *exti) handlePinEdges(portIndex int, risingLines, fallingLines uint16) {
	for edges := uint32(risingLines)&e.rising | uint32(fallingLines)&e.falling; edges != 0; edges &= edges - 1 {
		if line := uint32(bits.TrailingZeros32(edges)); e.chip.pinMux.findEXTIPort(line) == portIndex {
			e.trigger(1 << line)
		}
	}
}

// handleRisingEdge receives an edge of an internal line.
func (e *exti) handleRisingEdge(line uint32) { e.trigger(line & e.rising) }

func (e *exti) trigger(lines uint32) {
	if lines&e.eventMask != 0 {
		e.chip.core.SendEvent()
	}
	e.pending |= lines & e.interruptMask
	e.updateLines()
}

func (e *exti) updateLines() {
	for i, interrupt := range extiInterrupts {
		e.chip.setLine(&e.lines[i], e.pending&e.interruptMask&interrupt.lines != 0)
	}
}
