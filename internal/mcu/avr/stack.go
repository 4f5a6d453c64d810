package avr

// stackMonitor holds the bounds for stack overflow detection.
type stackMonitor struct {
	isActive           bool
	variablesEnd       int // the first address above the variables
	heapPointerAddress int // the address of malloc's pointer to the end of the heap, or 0
	limit              int // the lowest address that the stack may use, as of the last complete store to the heap pointer
	minFreeBytes       int // the least distance so far between the heap and the stack
}

// monitorStack makes Run report an overflow when the stack grows below variablesEnd. If heapPointerAddress is not 0,
// it is the address of avr-libc's __brkval, and the heap is protected too.
func (c *Chip) monitorStack(variablesEnd, heapPointerAddress int) {
	c.stack = stackMonitor{isActive: true, variablesEnd: max(variablesEnd, c.model.RAMStart), heapPointerAddress: heapPointerAddress}
	c.stack.minFreeBytes = c.model.RAMEnd + 1 - c.stack.variablesEnd
	c.stack.limit = c.getStackLimit()
	c.updateMinSP()
}

// getStackLimit returns the lowest address that the stack may use, given the current heap size.
func (c *Chip) getStackLimit() int {
	if c.stack.heapPointerAddress == 0 {
		return c.stack.variablesEnd
	}
	address := uint16(c.stack.heapPointerAddress)
	return max(c.stack.variablesEnd, int(c.data[address])|int(c.data[address+1])<<8)
}

func (s stackMonitor) isHeapPointer(address uint32) bool {
	return s.heapPointerAddress != 0 && (int(address) == s.heapPointerAddress || int(address) == s.heapPointerAddress+1)
}

// countFreeBytes returns the distance between the heap and the stack, which is negative after an overflow.
func (c *Chip) countFreeBytes() int { return int(c.sp) + 1 - c.stack.limit } // SP points below the last byte pushed

// MinFreeRAM implements mcu.Inspector. It is unknown once the code has switched to another stack.
func (c *Chip) MinFreeRAM() (byteCount int, ok bool) {
	return c.stack.minFreeBytes, c.program.variablesEnd != 0 && (c.stack.isActive || c.stack.minFreeBytes == 0)
}

// updateMinSP records the free RAM, and sets minSP so that execute stops when less is free.
func (c *Chip) updateMinSP() {
	c.minSP = 0
	if c.stack.isActive {
		c.stack.minFreeBytes = min(c.stack.minFreeBytes, max(c.countFreeBytes(), 0))
		c.minSP = uint16(max(c.stack.limit-1+c.stack.minFreeBytes, 0))
	}
}

// handleHeapPointerStore updates minSP after a store to __brkval, unless the next instruction stores the other byte.
func (c *Chip) handleHeapPointerStore() {
	next := c.decode(c.pc)
	if next.op != opSts || !c.stack.isHeapPointer(next.k) {
		c.stack.limit = c.getStackLimit()
		c.updateMinSP()
	}
}

// checkStack is called when SP is below minSP or has wrapped. It rereads the limit before it reports an overflow,
// since a restart may have emptied the heap.
func (c *Chip) checkStack() Trap {
	if c.countFreeBytes() < 0 {
		c.stack.limit = c.getStackLimit()
	}
	c.updateMinSP()
	if !c.stack.isActive || c.sp >= c.minSP && c.sp <= c.ramEnd {
		return TrapNone
	}
	c.stack.minFreeBytes = 0
	c.disableStackMonitor()
	return c.raiseStackOverflow()
}

// checkMovedStack is called when an OUT has set SP below minSP or outside RAM. A function prologue
// allocates its frame by subtracting from Y and copying Y to SPH, then SPL. Any other write beyond the
// stack's bounds is a switch to a stack in static memory, as in an RTOS.
func (c *Chip) checkMovedStack() Trap {
	const maxCopyWords = 5 // words from the subtraction to OUT SPL: IN SREG, CLI, OUT SPH, OUT SREG
	lastPC := c.pc - 1
	switch {
	case !c.stack.isActive:
		return TrapNone
	case c.isOutInstruction(lastPC, regSPH) && (c.isOutInstruction(lastPC+1, regSPL) || c.isOutInstruction(lastPC+2, regSPL)):
		return TrapNone // SPL has not been written yet
	case c.isOutInstruction(lastPC, regSPL) && c.subtractsFromY(lastPC-maxCopyWords, maxCopyWords):
		return c.checkStack()
	case c.countFreeBytes() >= 0 && c.sp <= c.ramEnd:
		return c.checkStack()
	default:
		c.disableStackMonitor()
		return TrapNone
	}
}

func (c *Chip) isOutInstruction(pc, address uint32) bool {
	in := c.decode(pc)
	return in.op == opOut && in.k == address
}

// subtractsFromY reports whether any of wordCount words from pc is a subtraction from Y.
func (c *Chip) subtractsFromY(pc, wordCount uint32) bool {
	for i := range wordCount {
		in := c.decode(pc + i)
		isSubtraction := in.op == opSbiw || in.op == opSbci || in.op == opSbc || in.op == opSubi || in.op == opDec
		if isSubtraction && in.d&^1 == regY {
			return true
		}
	}
	return false
}

func (c *Chip) disableStackMonitor() {
	c.stack.isActive = false
	c.updateMinSP()
}
