package avr

import (
	"fmt"

	"oledsnake/internal/mcu"
)

// Trap is the reason why RunCycles returned.
type Trap uint8

// The traps that are not faults.
const (
	// TrapNone means that the deadline was reached.
	TrapNone Trap = iota
	// TrapHalt means that the CPU sleeps or spins with interrupts disabled, as it does after main returns.
	TrapHalt
	// TrapBreak means that a BREAK instruction ran. Without a debugger it has no effect.
	TrapBreak
	// TrapStop means that the program has faulted, crashed or reset itself. Run returns the details.
	TrapStop
)

const corruptionFix = "check for an out-of-bounds array write, an invalid function pointer or a stack overflow"

// raiseStop records the stop that Run will return, located at the word address pc.
func (c *Chip) raiseStop(reason mcu.Reason, pc uint32, cause, fix string) Trap {
	location := c.describeWithCallers(pc & c.pcMask)
	c.stop = mcu.Stop{Reason: reason, Cause: cause, Fix: fix, Location: location}
	if reason == mcu.Crashed {
		c.state = crashed
	}
	return TrapStop
}

func (c *Chip) raiseUnknownOpcode() Trap {
	return c.raiseStop(mcu.Crashed, c.pc-1, fmt.Sprintf("the firmware executes the unknown opcode %04x", c.readWord(c.pc-1)),
		"check that it is built for the "+c.model.Name+", and "+corruptionFix)
}

func (c *Chip) raiseErasedFlash() Trap {
	fix := corruptionFix
	if c.lastIndirectPC != 0 {
		fix += ", starting from the last return or indirect call, " + c.describeAddress(c.lastIndirectPC, nil)
	}
	return c.raiseStop(mcu.Crashed, c.pc-1, "the firmware jumps outside its code", fix)
}

func (c *Chip) raiseMissingHandler(vector int) Trap {
	name := c.model.Vectors[vector]
	return c.raiseStop(mcu.Crashed, c.pc-1, "the interrupt "+name+" has no handler, so a real chip would restart",
		"define ISR("+name+"_vect), or do not enable the interrupt")
}

func (c *Chip) raiseStackOverflow() Trap {
	limit := c.getStackLimit()
	region := "the variables"
	if limit > c.stack.variablesEnd {
		region = "the variables and the heap"
	}
	// After a call, the word before pc belongs to another function.
	return c.raiseStop(mcu.Faulted, c.pc,
		fmt.Sprintf("the stack overflows into %s (%d of the %s's %d bytes of RAM)",
			region, limit-c.model.RAMStart, c.model.Name, c.model.RAMEnd+1-c.model.RAMStart),
		"keep strings in flash with F() or PROGMEM, use smaller arrays, or use a page buffer instead of a 1 KB framebuffer")
}

// raiseStoreOutsideRAM reports the first store above RAMEND, unless the external memory interface is enabled.
func (c *Chip) raiseStoreOutsideRAM(address uint16) Trap {
	const regXMCRA, externalMemoryEnabled = 0x74, 1 << 7
	if c.hasStoredOutsideRAM || c.model.hasExternalMemory && c.isSet(regXMCRA, externalMemoryEnabled) {
		return TrapNone
	}
	c.hasStoredOutsideRAM = true
	return c.raiseStop(mcu.Faulted, c.pc-1,
		fmt.Sprintf("the firmware writes to address 0x%04x, past the end of RAM at 0x%04x", address, c.ramEnd),
		"check for an out-of-bounds array index or an invalid pointer")
}

// warnUnmodelled reports the use of a feature that has no effect in the emulator.
func (c *Chip) warnUnmodelled(feature string) {
	c.circuit.Warn(mcu.Problem{
		Cause: "the firmware uses " + feature + ", which is not modelled and has no effect",
		Fix:   "exclude it from the test build if the frames depend on it",
	})
}
