package cortexm

// EXC_RETURN values and their bits.
const (
	minExceptionReturn = 0xF000_0000
	exceptionReturn    = 0xFFFF_FFE1
	returnProcessStack = 1 << 2
	returnThreadMode   = 1 << 3
	returnBasicFrame   = 1 << 4
)

// The exception frame, in words: R0 to R3, R12, LR, the return address and the xPSR. The extended
// frame adds S0 to S15, the FPSCR and a reserved word.
const (
	frameR12 = 4 + iota
	frameLR
	framePC
	framePSR
	frameS0
	frameFPSCR = frameS0 + 16

	basicFrameLength    = frameS0
	extendedFrameLength = frameFPSCR + 2
)

// Bits of a stacked xPSR.
const (
	psrException = 0x1FF
	psrPadded    = 1 << 9
	psrThumb     = 1 << 24
)

// enterPendingException enters the handler of an exception that can preempt, and reports whether there was one.
func (c *Core) enterPendingException() bool {
	number := c.findReadyException()
	if number != 0 {
		c.enterException(number)
	}
	return number != 0
}

// enterException stacks the context and starts the handler (B1.5.6).
func (c *Core) enterException(number uint32) {
	returnValue := exceptionReturn | toBit(c.usesProcessStack())*returnProcessStack |
		toBit(c.exception == 0)*returnThreadMode | toBit(c.control&controlFloatContext == 0)*returnBasicFrame
	stackingStop := c.newStop(Faulted)
	isStacked := c.pushFrame()
	c.cycles += exceptionEntryCycles
	if !isStacked {
		// The fault's handler runs on the same incomplete frame, and the exception stays pending.
		number = c.recordFault(StackingError, stackingStop)
	}
	c.startHandler(number, returnValue)
}

// startHandler activates exception number, if it is not 0, and branches to its vector.
func (c *Core) startHandler(number, returnValue uint32) {
	if number == 0 {
		return
	}
	c.scb.faultAddress = c.scb.vectorTable + 4*number
	vector, ok := c.Read(c.scb.faultAddress, 4)
	if !ok { // the HardFault vector is in the same table
		c.lockUp(VectorError, c.newStop(LockedUp))
		return
	}
	c.selectStack(false)
	c.control &^= controlFloatContext
	c.isFPUActive = false
	c.isExclusive = false
	c.hasEvent = true
	c.exception = number
	c.nvic.pending.set(number, false)
	c.nvic.active.set(number, true)
	c.registers[regLR] = returnValue
	c.scheduleProbe()
	c.setPC(vector)
}

func (c *Core) pushFrame() (ok bool) {
	r := &c.registers
	length := uint32(basicFrameLength)
	isExtended := c.control&controlFloatContext != 0
	if isExtended {
		length = extendedFrameLength
	}
	var padding uint32
	if isExtended || c.scb.ccr&ccrStackAlign != 0 {
		padding = c.SP() & 4
	}

	var frame [extendedFrameLength]uint32
	copy(frame[:frameR12], r[:])
	frame[frameR12] = r[12]
	frame[frameLR] = r[regLR]
	frame[framePC] = c.pc
	frame[framePSR] = c.packFlags() | c.exception | toBit(padding != 0)*psrPadded | toBit(!c.isARM)*psrThumb |
		uint32(c.itState)&3<<25 | uint32(c.itState)>>2<<10
	copy(frame[frameS0:frameFPSCR], r[regS0:])
	frame[frameFPSCR] = c.fpscr

	c.growStack(4*length + padding)
	for i, word := range frame[:length] {
		if c.store(c.SP()+4*uint32(i), 4, word) != noFault {
			return false
		}
	}
	return true
}

// returnFromException ends the current handler (B1.5.8). Another that can run is tail-chained.
func (c *Core) returnFromException(returnValue uint32) {
	c.requestCheckpoint()
	if !c.deactivateException(returnValue) {
		c.startHandler(c.recordFault(InvalidReturn, c.newStop(Faulted)), returnValue)
		return
	}
	c.cycles += exceptionReturnCycles
	if next := c.findReadyException(); next != 0 {
		c.startHandler(next, returnValue)
		return
	}
	if !c.popFrame(returnValue) {
		c.startHandler(c.recordFault(UnstackingError, c.newStop(Faulted)), returnValue)
		return
	}
	c.isFPUActive = false
	c.isExclusive = false
	c.hasEvent = true
	c.scheduleProbe()
	if c.exception == 0 && c.scb.scr&scrSleepOnExit != 0 {
		c.enterSleep(waitingForInterrupt)
	}
}

// deactivateException makes the current exception inactive, and reports whether returnValue is valid.
func (c *Core) deactivateException(returnValue uint32) (isValid bool) {
	n := &c.nvic
	wasActive := n.active.contains(c.exception)
	n.active.set(c.exception, false)
	if n.asserted.contains(c.exception) {
		n.pending.set(c.exception, true)
	}
	if c.exception != exceptionNMI {
		c.faultmask = false
	}
	isNested := n.active != exceptionSet{}
	if c.config.Model == M4F {
		returnValue |= returnBasicFrame
	}
	switch returnValue ^ (exceptionReturn | returnBasicFrame) {
	case 0:
		return wasActive && isNested
	case returnThreadMode, returnThreadMode | returnProcessStack:
		return wasActive && (!isNested || c.scb.ccr&ccrNestedThread != 0)
	default:
		return false
	}
}

func (c *Core) popFrame(returnValue uint32) (ok bool) {
	isProcessStack := returnValue&returnProcessStack != 0
	isExtended := returnValue&returnBasicFrame == 0
	length := uint32(basicFrameLength)
	if isExtended {
		length = extendedFrameLength
	}
	sp := c.findStackPointer(isProcessStack)
	var frame [extendedFrameLength]uint32
	for i := range length {
		var fault Fault
		frame[i], fault = c.load(*sp+4*i, 4)
		if fault != noFault {
			return false
		}
	}
	psr := frame[framePSR]
	*sp += 4*length + 4*toBit(psr&psrPadded != 0)
	c.selectStack(isProcessStack)

	r := &c.registers
	copy(r[:], frame[:frameR12])
	r[12] = frame[frameR12]
	r[regLR] = frame[frameLR]
	c.setPC(frame[framePC]&^1 | toBit(psr&psrThumb != 0))
	c.itState = uint8(psr>>25&3 | psr>>10&0x3F<<2)
	if c.itState&15 == 0 { // the bits hold the progress of an LDM or STM, which restarts
		c.itState = 0
	}
	c.unpackFlags(psr)
	c.exception = psr & psrException * toBit(returnValue&returnThreadMode == 0)
	c.control &^= controlFloatContext
	if isExtended {
		c.control |= controlFloatContext
		copy(r[regS0:], frame[frameS0:frameFPSCR])
		c.fpscr = frame[frameFPSCR] & fpscrImplemented
	}
	return true
}

// callSupervisor performs SVC.
func (c *Core) callSupervisor() {
	if c.canPreempt(exceptionSVCall) {
		c.pendException(exceptionSVCall)
	} else {
		c.raiseFault(MaskedSupervisorCall)
	}
}

func (c *Core) canPreempt(number uint32) bool {
	return c.toGroupPriority(c.getPriority(number)) < c.computeExecutionPriority()
}
