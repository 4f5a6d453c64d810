package cortexm

// The registers of the System Control Block (B3.2), and the NVIC's other registers.
const (
	regICTR   = 0xE000_E004
	regIPR    = 0xE000_E400
	regIPREnd = 0xE000_E5F0
	regCPUID  = 0xE000_ED00
	regICSR   = 0xE000_ED04
	regVTOR   = 0xE000_ED08
	regAIRCR  = 0xE000_ED0C
	regSCR    = 0xE000_ED10
	regCCR    = 0xE000_ED14
	regSHPR1  = 0xE000_ED18
	regSHCSR  = 0xE000_ED24
	regCFSR   = 0xE000_ED28
	regHFSR   = 0xE000_ED2C
	regDFSR   = 0xE000_ED30
	regMMFAR  = 0xE000_ED34
	regBFAR   = 0xE000_ED38
	regAFSR   = 0xE000_ED3C
	regCPACR  = 0xE000_ED88
	regDHCSR  = 0xE000_EDF0
	regSTIR   = 0xE000_EF00
	regFPCCR  = 0xE000_EF34
	regFPDSCR = 0xE000_EF3C
)

// Bits of those registers.
const (
	icsrReturnsToBase = 1 << 11
	icsrIRQPending    = 1 << 22
	icsrClearSysTick  = 1 << 25
	icsrPendSysTick   = 1 << 26
	icsrClearPendSV   = 1 << 27
	icsrPendPendSV    = 1 << 28
	icsrPendNMI       = 1 << 31

	aircrWriteKey = 0x05FA
	aircrReadKey  = 0xFA05
	aircrResets   = 0b101 // SYSRESETREQ and VECTRESET

	scrSleepOnExit = 1 << 1
	scrSleepDeep   = 1 << 2
	scrEventOnPend = 1 << 4

	ccrNestedThread  = 1 << 0
	ccrUnalignedTrap = 1 << 3
	ccrDivideTrap    = 1 << 4
	ccrStackAlign    = 1 << 9
	ccrImplemented   = 0x31B

	shcsrFirstEnableBit = 16

	fpccrLazy      = 1 << 30
	fpccrAutomatic = 1 << 31
)

// cpuIDs has the CPUID of each Model: r1p1 of the Cortex-M3 and r0p1 of the Cortex-M4.
var cpuIDs = [...]uint32{M3: 0x411F_C231, M4F: 0x410F_C241}

// shcsrActiveBits has the bit of SHCSR that shows each system exception as active.
var shcsrActiveBits = [FirstIRQ]uint32{
	exceptionMemManage: 1 << 0, exceptionBusFault: 1 << 1, exceptionUsageFault: 1 << 3,
	exceptionSVCall: 1 << 7, exceptionPendSV: 1 << 10, exceptionSysTick: 1 << 11,
}

// systemControl is the System Control Block.
type systemControl struct {
	vectorTable, priorityGroup uint32
	scr, ccr                   uint32
	cfsr, hfsr, bfar           uint32
	cpacr, fpccr, fpdscr       uint32
	// faultAddress is the address of the last access that failed.
	faultAddress uint32
}

func newSystemControl(vectorTable uint32) systemControl {
	return systemControl{vectorTable: vectorTable, ccr: ccrStackAlign, fpccr: fpccrAutomatic | fpccrLazy}
}

// readPrivateBus reads a register of the core, and leaves those that are not emulated to the Bus.
func (c *Core) readPrivateBus(address, size uint32) (uint32, Access) {
	if !c.isPrivileged() {
		return 0, BusError
	}
	var value uint32
	access := Stable
	switch word := address &^ 3; {
	case word >= regSysTickControl && word <= regSysTickCalibration:
		value, access = c.readSysTick(word)
	case word == regDWTControl || word == regDWTCycleCount || word == regDEMCR:
		value = *c.dwt.findRegister(word, c.cycles)
		access = toCounterAccess(word == regDWTCycleCount && c.dwt.isRunning())
	default:
		var ok bool
		value, ok = c.readSystemControl(word)
		if !ok {
			return c.bus.Read(address, size)
		}
	}
	return value >> (8 * (address & 3)) & MakeMask(8*size), access
}

// writePrivateBus writes a register of the core, and leaves those that are not emulated to the Bus.
func (c *Core) writePrivateBus(address, size, value uint32) bool {
	if !c.isPrivileged() {
		return false
	}
	shift := 8 * (address & 3)
	mask := MakeMask(8*size) << shift
	switch word := address &^ 3; {
	case word >= regSysTickControl && word <= regSysTickCalibration:
		c.writeSysTick(word, value<<shift)
	case word == regDWTControl || word == regDWTCycleCount || word == regDEMCR:
		register := c.dwt.findRegister(word, c.cycles)
		*register = *register&^mask | value<<shift
	default:
		old, ok := c.readSystemControl(word)
		if !ok {
			return c.bus.Write(address, size, value)
		}
		c.writeSystemControl(word, old&^mask|value<<shift, value<<shift)
		c.requestCheckpoint()
	}
	return true
}

// findPriorityRegister returns the number of the first exception whose priority is in the register at address.
func findPriorityRegister(address uint32) (first uint32, ok bool) {
	if address >= regSHPR1 && address < regSHCSR {
		return exceptionMemManage + address - regSHPR1, true
	}
	return FirstIRQ + address - regIPR, address >= regIPR && address < regIPREnd
}

func isIRQBitRegister(address uint32) bool {
	return address >= regISER && address < regIABR+bitArraySize
}

func (c *Core) readSystemControl(address uint32) (value uint32, ok bool) {
	if first, ok := findPriorityRegister(address); ok {
		return c.readPriorities(first), true
	}
	if isIRQBitRegister(address) {
		return c.readIRQBits(address), true
	}
	s := &c.scb
	switch address {
	case regICTR:
		value = IRQCount/32 - 1
	case regCPUID:
		value = cpuIDs[c.config.Model]
	case regICSR:
		value = c.readICSR()
	case regVTOR:
		value = s.vectorTable
	case regAIRCR:
		value = aircrReadKey<<16 | s.priorityGroup<<8
	case regSCR:
		value = s.scr
	case regCCR:
		value = s.ccr
	case regSHCSR:
		value = c.readSHCSR()
	case regCFSR:
		value = s.cfsr
	case regHFSR:
		value = s.hfsr
	case regBFAR, regMMFAR:
		value = s.bfar
	case regCPACR:
		value = s.cpacr
	case regFPCCR:
		value = s.fpccr
	case regFPDSCR:
		value = s.fpdscr
	case regDFSR, regAFSR, regDHCSR, regSTIR: // no debugger is attached
	default:
		return 0, false
	}
	return value, true
}

// writeSystemControl writes a register. merged is its new content, and written has only the bytes
// that the code wrote, for registers in which a 1 is a command.
func (c *Core) writeSystemControl(address, merged, written uint32) {
	if first, ok := findPriorityRegister(address); ok {
		c.writePriorities(first, merged)
	}
	if isIRQBitRegister(address) {
		c.writeIRQBits(address, written)
	}
	s := &c.scb
	switch address {
	case regICSR:
		c.writeICSR(written)
	case regVTOR:
		s.vectorTable = merged & 0x3FFF_FF80
	case regAIRCR:
		c.writeAIRCR(written)
	case regSCR:
		s.scr = merged & (scrSleepOnExit | scrSleepDeep | scrEventOnPend)
	case regCCR:
		s.ccr = merged & ccrImplemented
		c.invalidateCode() // alignment checks are translated into the code
	case regSHCSR:
		for i := range uint32(3) {
			c.nvic.enabled.set(exceptionMemManage+i, merged>>(shcsrFirstEnableBit+i)&1 != 0)
		}
	case regCFSR:
		s.cfsr &^= written
	case regHFSR:
		s.hfsr &^= written
	case regCPACR:
		s.cpacr = merged & (0xF << 20) * toBit(c.config.Model == M4F)
		c.isFPUActive = false
	case regFPCCR:
		s.fpccr = merged & (fpccrAutomatic | fpccrLazy)
	case regFPDSCR:
		s.fpdscr = merged & fpscrModes
	case regSTIR:
		if written < IRQCount {
			c.pendException(FirstIRQ + written)
		}
	}
}

func (c *Core) readICSR() uint32 {
	n := &c.nvic
	others := n.active
	others.set(c.exception, false)
	return c.exception |
		toBit(others == exceptionSet{})*icsrReturnsToBase |
		c.findPreempting(threadPriority)<<12 |
		toBit(n.pending[0]>>FirstIRQ|n.pending[1] != 0)*icsrIRQPending |
		toBit(n.pending.contains(exceptionSysTick))*icsrPendSysTick |
		toBit(n.pending.contains(exceptionPendSV))*icsrPendPendSV |
		toBit(n.pending.contains(exceptionNMI))*icsrPendNMI
}

func (c *Core) writeICSR(value uint32) {
	for _, command := range [...]struct{ number, pendBit, clearBit uint32 }{
		{exceptionNMI, icsrPendNMI, 0},
		{exceptionPendSV, icsrPendPendSV, icsrClearPendSV},
		{exceptionSysTick, icsrPendSysTick, icsrClearSysTick},
	} {
		switch {
		case value&command.pendBit != 0:
			c.pendException(command.number)
		case value&command.clearBit != 0:
			c.nvic.pending.set(command.number, false)
		}
	}
}

func (c *Core) writeAIRCR(value uint32) {
	if value>>16 != aircrWriteKey {
		return
	}
	c.scb.priorityGroup = value >> 8 & 7
	if value&aircrResets != 0 {
		c.setStop(c.newStop(ResetRequested))
	}
}

func (c *Core) readSHCSR() (value uint32) {
	for number, bit := range shcsrActiveBits {
		value |= toBit(c.nvic.active.contains(uint32(number))) * bit
	}
	return value | uint32(c.nvic.enabled[0]>>exceptionMemManage)&7<<shcsrFirstEnableBit
}
