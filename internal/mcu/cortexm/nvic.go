package cortexm

import (
	"iter"
	"math/bits"
)

// Exception numbers.
const (
	exceptionNMI        = 2
	exceptionHardFault  = 3
	exceptionMemManage  = 4
	exceptionBusFault   = 5
	exceptionUsageFault = 6
	exceptionSVCall     = 11
	exceptionPendSV     = 14
	exceptionSysTick    = 15
	// FirstIRQ is the exception number of interrupt request 0.
	FirstIRQ = 16
	// IRQCount is the number of interrupt requests.
	IRQCount = 96

	exceptionCount = FirstIRQ + IRQCount
)

// Priorities outside the configurable range. A lower value has precedence.
const (
	nmiPriority       = -2
	hardFaultPriority = -1
	threadPriority    = 256
)

// exceptionSet has a bit for each exception number.
type exceptionSet [2]uint64

func (s *exceptionSet) contains(number uint32) bool { return s[number/64%2]>>(number%64)&1 != 0 }

func (s *exceptionSet) set(number uint32, isMember bool) {
	word := &s[number/64%2]
	*word = *word&^(1<<(number%64)) | uint64(toBit(isMember))<<(number%64)
}

// all returns the members in increasing order.
func (s exceptionSet) all() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(uint32(64*i + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// nvic is the Nested Vectored Interrupt Controller, with the state of the system exceptions too.
type nvic struct {
	enabled, pending, active exceptionSet
	asserted                 exceptionSet // the levels of the interrupt lines
	priorities               [exceptionCount]uint8
}

// selectPending returns the exceptions that are pending and enabled. The system exceptions are never pended while disabled.
func (n *nvic) selectPending() exceptionSet {
	return exceptionSet{n.pending[0] & (n.enabled[0] | (1<<FirstIRQ - 1)), n.pending[1] & n.enabled[1]}
}

func (n *nvic) hasPending() bool { return n.selectPending() != exceptionSet{} }

// SetIRQ sets the level of an interrupt line. A rising edge pends the interrupt, and so does a
// line that is still high when its handler returns.
func (c *Core) SetIRQ(irq int, isAsserted bool) {
	number := uint32(FirstIRQ + irq)
	if isAsserted && !c.nvic.asserted.contains(number) {
		c.pendException(number)
	}
	c.nvic.asserted.set(number, isAsserted)
}

// Exception returns the number of the exception whose handler is running, or 0 in thread mode.
func (c *Core) Exception() int { return int(c.exception) }

// AreInterruptsMasked reports whether PRIMASK, FAULTMASK or BASEPRI is set.
func (c *Core) AreInterruptsMasked() bool { return c.primask || c.faultmask || c.basepri != 0 }

// FindHandler returns the address of the running exception's handler.
func (c *Core) FindHandler() uint32 {
	vector, _ := c.Read(c.scb.vectorTable+4*c.exception, 4)
	return vector &^ 1
}

func (c *Core) pendException(number uint32) {
	if c.scb.scr&scrEventOnPend != 0 && !c.nvic.pending.contains(number) {
		c.hasEvent = true
	}
	c.nvic.pending.set(number, true)
	c.requestCheckpoint()
}

// priorityMask returns the implemented bits of a priority.
func (c *Core) priorityMask() uint8 { return 0xFF << (8 - c.config.PriorityBits) }

func (c *Core) getPriority(number uint32) int {
	switch number {
	case exceptionNMI:
		return nmiPriority
	case exceptionHardFault:
		return hardFaultPriority
	default:
		return int(c.nvic.priorities[number])
	}
}

// toGroupPriority removes the subpriority, which does not affect preemption.
func (c *Core) toGroupPriority(priority int) int {
	if priority < 0 {
		return priority
	}
	return priority &^ (2<<c.scb.priorityGroup - 1)
}

// computeBasePriority returns the execution priority without the effect of PRIMASK.
func (c *Core) computeBasePriority() int {
	priority := threadPriority
	for number := range c.nvic.active.all() {
		priority = min(priority, c.toGroupPriority(c.getPriority(number)))
	}
	if c.basepri != 0 {
		priority = min(priority, c.toGroupPriority(int(c.basepri)))
	}
	if c.faultmask {
		priority = min(priority, hardFaultPriority)
	}
	return priority
}

func (c *Core) computeExecutionPriority() int {
	if c.primask {
		return min(c.computeBasePriority(), 0)
	}
	return c.computeBasePriority()
}

// findReadyException returns the exception that preempts the running code, or 0.
func (c *Core) findReadyException() uint32 {
	if !c.nvic.hasPending() {
		return 0
	}
	return c.findPreempting(c.computeExecutionPriority())
}

// findPreempting returns the pending exception that has precedence, if it preempts executionPriority, and otherwise 0.
func (c *Core) findPreempting(executionPriority int) uint32 {
	var best uint32
	bestPriority := threadPriority
	for number := range c.nvic.selectPending().all() {
		if priority := c.getPriority(number); priority < bestPriority {
			best = number
			bestPriority = priority
		}
	}
	if c.toGroupPriority(bestPriority) >= executionPriority {
		return 0
	}
	return best
}

// The register arrays of the NVIC that have a bit for each interrupt.
const (
	regISER = 0xE000_E100
	regICER = 0xE000_E180
	regISPR = 0xE000_E200
	regICPR = 0xE000_E280
	regIABR = 0xE000_E300

	bitArraySize = 0x80
)

// findIRQRange returns the exception numbers of bit 0 and after the last bit of a register in a bit array.
func findIRQRange(address uint32) (first, end uint32) {
	first = FirstIRQ + address%bitArraySize*8
	return first, min(first+32, exceptionCount)
}

func (c *Core) readIRQBits(address uint32) (value uint32) {
	set := &c.nvic.active
	switch address &^ (bitArraySize - 1) {
	case regISER, regICER:
		set = &c.nvic.enabled
	case regISPR, regICPR:
		set = &c.nvic.pending
	}
	first, end := findIRQRange(address)
	for number := first; number < end; number++ {
		value |= toBit(set.contains(number)) << (number - first)
	}
	return value
}

func (c *Core) writeIRQBits(address, value uint32) {
	n := &c.nvic
	first, end := findIRQRange(address)
	for number := first; number < end; number++ {
		if value>>(number-first)&1 == 0 {
			continue
		}
		switch array := address &^ (bitArraySize - 1); array {
		case regISER, regICER:
			n.enabled.set(number, array == regISER)
		case regISPR:
			c.pendException(number)
		case regICPR:
			n.pending.set(number, n.asserted.contains(number) && !n.active.contains(number))
		}
	}
}

// readPriorities returns the priorities of four exceptions from number first on.
func (c *Core) readPriorities(first uint32) (value uint32) {
	for number := first; number < min(first+4, exceptionCount); number++ {
		value |= uint32(c.nvic.priorities[number]) << (8 * (number - first))
	}
	return value
}

func (c *Core) writePriorities(first, value uint32) {
	for number := first; number < min(first+4, exceptionCount); number++ {
		c.nvic.priorities[number] = uint8(value>>(8*(number-first))) & c.priorityMask()
	}
}
