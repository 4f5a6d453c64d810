package stm32

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/cortexm"
	"oledsnake/internal/mcu/firmware"
)

const (
	pointerFix = "check for an invalid pointer, an array overrun or a stack overflow"
	stackFix   = "enlarge the stack (Stack_Size in a Keil startup file), or use fewer local variables and less recursion"
	// minFaultException and maxFaultException are HardFault and UsageFault.
	minFaultException, maxFaultException = 3, 6
)

// haltFixes has the functions whose purpose is to stop the firmware after an error.
var haltFixes = []struct{ function, fix string }{
	{"Error_Handler", "find the HAL call in its caller that did not return HAL_OK"},
	{"_Error_Handler", "find the HAL call in its caller that did not return HAL_OK"},
	{"assert_failed", "correct the argument that assert_param rejects in its caller"},
	{"__assert_func", "correct the failed assertion in its caller"},
	{"__aeabi_assert", "correct the failed assertion in its caller"},
	{"abort", "correct the error that its caller detects"},
}

// faultLog records what has been reported since the last reset, since a fault can recur at every instruction.
type faultLog struct {
	hasFault, hasOverflow, hasHalt bool
	hasExited                      bool // main has returned, or exit has been called
	// hasLeftStartup means that the startup code has returned too, so a fault is not the firmware's error.
	hasLeftStartup bool
}

func (c *Chip) handleCoreStop(stop cortexm.Stop) {
	switch stop.Reason {
	case cortexm.Faulted, cortexm.LockedUp:
		c.reportFault(stop)
	case cortexm.StackOverflowed:
		if !c.faults.hasOverflow {
			c.faults.hasOverflow = true
			c.report(mcu.Faulted, stop, fmt.Sprintf("the main stack overflows its limit of 0x%08x", c.program.stackLimit), stackFix)
		}
	case cortexm.Spinning:
		c.inspectEndlessLoop(stop)
	case cortexm.WatchReached:
		if !c.faults.hasHalt && !c.reportHalt(mcu.Faulted, stop) {
			c.reportLibraryExit(stop)
		}
	case cortexm.ResetRequested:
		c.pendingReset = resetBySoftware
		c.report(mcu.SelfReset, stop, "the firmware resets the chip with NVIC_SystemReset", "")
	case cortexm.DeepSleep:
		c.enterDeepSleep()
	}
}

func (c *Chip) report(reason mcu.Reason, stop cortexm.Stop, cause, fix string) {
	location := c.describeAddress(stop.PC, stop.SP, stop.LR)
	c.raiseStop(mcu.Stop{Reason: reason, Cause: cause, Fix: fix, Location: location})
}

// reportFault reports a fault, which is fatal unless the firmware has a non-empty handler.
func (c *Chip) reportFault(stop cortexm.Stop) {
	if c.faults.hasLeftStartup {
		c.faults.hasFault = true
		return
	}
	reason := mcu.Faulted
	if stop.Reason == cortexm.LockedUp || c.isEndlessLoop(c.core.FindHandler()) {
		reason = mcu.Crashed
	} else if c.faults.hasFault {
		return
	}
	c.faults.hasFault = true
	name := "HardFault"
	if number := c.core.Exception(); stop.Reason == cortexm.Faulted && number > minFaultException && number <= maxFaultException {
		name = strings.TrimSuffix(c.findHandlerName(number), "_Handler")
	}
	cause, fix := describeFault(stop)
	c.report(reason, stop, fmt.Sprintf("the firmware has a %s: %s", name, cause), fix)
}

func describeFault(stop cortexm.Stop) (cause, fix string) {
	const maxFrameSize = 0x1000
	address := stop.FaultAddress
	isBelowRAM := cortexm.RAMBase-1-address < maxFrameSize && address-stop.SP+maxFrameSize < 2*maxFrameSize
	switch fault := stop.Fault; {
	case isBelowRAM && (fault == cortexm.WriteError || fault == cortexm.ReadError || fault == cortexm.StackingError):
		return fmt.Sprintf("the stack overflows past the start of RAM, to address 0x%08x", address), stackFix
	case fault == cortexm.ReadError:
		return fmt.Sprintf("it reads from the invalid address 0x%08x", address), pointerFix
	case fault == cortexm.WriteError:
		return fmt.Sprintf("it writes to the invalid address 0x%08x", address), pointerFix
	case fault == cortexm.FetchError:
		return fmt.Sprintf("it jumps to the invalid address 0x%08x", address), pointerFix
	case fault == cortexm.StackingError, fault == cortexm.UnstackingError:
		return fmt.Sprintf("an exception frame is at the invalid address 0x%08x", address), pointerFix
	case fault == cortexm.VectorError:
		return fmt.Sprintf("a vector is at the invalid address 0x%08x", address), "set SCB->VTOR to the address of the vector table"
	case fault == cortexm.InvalidState:
		return fmt.Sprintf("it jumps to the even address 0x%08x", address), "check for a null function pointer or an empty interrupt vector"
	case fault == cortexm.InvalidReturn:
		return "a handler returns with an invalid EXC_RETURN value", pointerFix
	case fault == cortexm.NoCoprocessor:
		return "it executes a floating-point instruction with no FPU enabled", "enable the FPU in SCB->CPACR, or build with software floating point"
	case fault == cortexm.UnalignedAccess:
		return fmt.Sprintf("it accesses the unaligned address 0x%08x", address), "align the data, or copy it with memcpy"
	case fault == cortexm.DivisionByZero:
		return "it divides by zero", "check the divisor"
	case fault == cortexm.Breakpoint:
		return "it executes BKPT with no debugger, as semihosting does", "retarget printf to a USART, or in Keil select Use MicroLIB"
	case fault == cortexm.MaskedSupervisorCall:
		return "it executes SVC while that exception is masked", "make the call with interrupts enabled, and outside a handler"
	default:
		return "it executes an undefined instruction", "build it for this chip's core, or " + pointerFix
	}
}

// isEndlessLoop reports whether the function at address only loops, after at most a prologue.
func (c *Chip) isEndlessLoop(address uint32) bool {
	const pushR7, setFramePointer, nop, branchToSelf, branchToPrevious = 0xB480, 0xAF00, 0xBF00, 0xE7FE, 0xE7FD
	for ; ; address += 2 {
		switch instruction, _ := c.core.Read(address, 2); instruction {
		case pushR7, setFramePointer, nop:
		default:
			return instruction == branchToSelf || instruction == branchToPrevious
		}
	}
}

// inspectEndlessLoop reports an empty loop that signals an error. Any other is a normal termination.
func (c *Chip) inspectEndlessLoop(stop cortexm.Stop) {
	number := c.core.Exception()
	switch {
	case c.faults.hasHalt || c.faults.hasFault || c.reportHalt(mcu.Crashed, stop):
	case number != 0 && c.isEndlessLoop(c.core.FindHandler()):
		name := c.findHandlerName(number)
		c.raiseStop(mcu.Stop{
			Reason: mcu.Crashed,
			Cause:  "the firmware takes an interrupt that has no handler, " + name,
			Fix:    fmt.Sprintf(`define %s, with extern "C" in C++, or do not enable that interrupt`, name),
		})
	case c.core.AreInterruptsMasked() && !c.iwdg.event.isScheduled && (number != 0 || !c.faults.hasExited):
		c.report(mcu.Crashed, stop, "the firmware halts with interrupts disabled, as Error_Handler and a failed configASSERT do",
			"find the check that fails just before that address; if the halt is deliberate, put __WFI() in the loop")
	}
}

// reportHalt reports stop if it is in one of haltFixes' functions, and otherwise returns false.
func (c *Chip) reportHalt(reason mcu.Reason, stop cortexm.Stop) bool {
	function, _ := c.findFunction(stop.PC)
	for _, halt := range haltFixes {
		if halt.function == function.Name && !c.faults.hasHalt {
			c.faults.hasHalt = true
			c.report(reason, stop, "the firmware halts in its error handler", halt.fix)
			return true
		}
	}
	return false
}

// findHandlerName returns the name that ST's startup files give to the handler of an exception.
func (c *Chip) findHandlerName(number int) string {
	systemNames := [cortexm.FirstIRQ]string{
		2: "NMI", "HardFault", "MemManage", "BusFault", "UsageFault", 11: "SVC", 14: "PendSV", "SysTick",
	}
	if number < cortexm.FirstIRQ {
		return systemNames[number] + "_Handler"
	}
	if names := strings.Fields(c.family.irqNames); number-cortexm.FirstIRQ < len(names) {
		return names[number-cortexm.FirstIRQ] + "_IRQHandler"
	}
	return fmt.Sprintf("IRQ%d_Handler", number-cortexm.FirstIRQ)
}

// listHaltFunctions returns the addresses of those functions of haltFixes that never return.
// One that blinks an LED has no empty loop, so its entry is watched.
func (p *Program) listHaltFunctions() []uint32 {
	var addresses []uint32
	for _, halt := range haltFixes {
		if symbol, ok := p.Image.FindSymbol(halt.function); ok && symbol.Kind == firmware.Function && !p.mayReturn(symbol) {
			addresses = append(addresses, uint32(symbol.Address))
		}
	}
	return addresses
}

// mayReturn reports whether function has a return instruction, or consists of a tail call.
func (p *Program) mayReturn(function firmware.Symbol) bool {
	const returnByLR, popPC, popWide, tailCallSize = 0x4770, 0xBD00, 0xE8BD, 4
	start := function.Address &^ flashBase
	if function.Size <= tailCallSize || start > uint64(len(p.Flash)) || function.Size > uint64(len(p.Flash))-start {
		return true
	}
	for halfword := range slices.Chunk(p.Flash[start:][:function.Size&^1], 2) {
		if instruction := binary.LittleEndian.Uint16(halfword); instruction == returnByLR || instruction&0xFF00 == popPC || instruction == popWide {
			return true
		}
	}
	return false
}
