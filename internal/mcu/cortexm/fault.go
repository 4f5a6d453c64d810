package cortexm

// Fault is the cause of a fault exception.
type Fault uint8

// The faults.
const (
	noFault Fault = iota
	// ReadError and WriteError are bus errors in a data access.
	ReadError
	WriteError
	// FetchError is an instruction fetch from an address that is not in flash or RAM.
	FetchError
	// StackingError and UnstackingError are bus errors in exception entry and return.
	StackingError
	UnstackingError
	// VectorError is a vector table that is not in flash or RAM.
	VectorError
	UndefinedInstruction
	// InvalidState follows a branch to an even address, such as a null pointer.
	InvalidState
	// InvalidReturn is an exception return with an invalid EXC_RETURN value.
	InvalidReturn
	// NoCoprocessor is a floating-point instruction while the FPU is disabled or absent.
	NoCoprocessor
	UnalignedAccess
	DivisionByZero
	// Breakpoint is a BKPT with no debugger, as in a semihosting call.
	Breakpoint
	// MaskedSupervisorCall is an SVC at a priority that prevents its exception.
	MaskedSupervisorCall
)

// Bits of HFSR.
const (
	hfsrVectorTable = 1 << 1
	hfsrForced      = 1 << 30
	hfsrDebugEvent  = 1 << 31
)

// faultStatuses has each fault's exception and its bits in CFSR and HFSR (B1.5.14).
var faultStatuses = [...]struct{ exception, cfsr, hfsr uint32 }{
	ReadError:            {exception: exceptionBusFault, cfsr: 1<<9 | 1<<15},
	WriteError:           {exception: exceptionBusFault, cfsr: 1<<9 | 1<<15},
	FetchError:           {exception: exceptionBusFault, cfsr: 1 << 8},
	StackingError:        {exception: exceptionBusFault, cfsr: 1 << 12},
	UnstackingError:      {exception: exceptionBusFault, cfsr: 1 << 11},
	VectorError:          {exception: exceptionHardFault, hfsr: hfsrVectorTable},
	UndefinedInstruction: {exception: exceptionUsageFault, cfsr: 1 << 16},
	InvalidState:         {exception: exceptionUsageFault, cfsr: 1 << 17},
	InvalidReturn:        {exception: exceptionUsageFault, cfsr: 1 << 18},
	NoCoprocessor:        {exception: exceptionUsageFault, cfsr: 1 << 19},
	UnalignedAccess:      {exception: exceptionUsageFault, cfsr: 1 << 24},
	DivisionByZero:       {exception: exceptionUsageFault, cfsr: 1 << 25},
	Breakpoint:           {exception: exceptionHardFault, hfsr: hfsrDebugEvent},
	MaskedSupervisorCall: {exception: exceptionHardFault, hfsr: hfsrForced},
}

// raiseFault enters the handler for a fault of the instruction at the PC.
func (c *Core) raiseFault(fault Fault) {
	stop := c.newStop(Faulted)
	if fault == InvalidState || fault == FetchError {
		stop.PC = c.branchAddress // the PC itself is not in the code
	}
	if number := c.recordFault(fault, stop); number != 0 {
		c.enterException(number)
	}
}

// recordFault sets the status registers and stops Run. It returns the exception that handles the
// fault after escalation, or 0 if the core has locked up.
func (c *Core) recordFault(fault Fault, stop Stop) (number uint32) {
	status := faultStatuses[fault]
	c.scb.cfsr |= status.cfsr
	c.scb.hfsr |= status.hfsr
	if fault == ReadError || fault == WriteError {
		c.scb.bfar = c.scb.faultAddress
	}
	number = status.exception
	if number != exceptionHardFault && (!c.nvic.enabled.contains(number) || !c.canPreempt(number)) {
		number = exceptionHardFault
		c.scb.hfsr |= hfsrForced
	}
	if !c.canPreempt(number) {
		c.lockUp(fault, stop)
		return 0
	}
	stop.Fault = fault
	stop.FaultAddress = c.scb.faultAddress
	c.setStop(stop)
	return number
}

func (c *Core) lockUp(fault Fault, stop Stop) {
	c.sleep = lockedUp
	stop.Reason = LockedUp
	stop.Fault = fault
	stop.FaultAddress = c.scb.faultAddress
	c.setStop(stop)
}
