package stm32

import (
	"fmt"
	"slices"

	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/firmware"
)

// Location implements mcu.MCU. With symbols it names the function and its callers.
func (c *Chip) Location() string { return c.describeAddress(c.core.PC(), c.core.SP(), c.core.LR()) }

// describeAddress formats pc, with the call path that the registers sp and lr lead to.
func (c *Chip) describeAddress(pc, sp, lr uint32) string {
	function, ok := c.findFunction(pc)
	var callers []string
	if ok {
		callers = c.listCallers(function, sp, lr)
	}
	return mcu.FormatLocation(fmt.Sprintf("0x%08x", pc), function.SourceName(), callers)
}

func (c *Chip) findFunction(address uint32) (function firmware.Symbol, ok bool) {
	return c.program.Image.FindSymbolAt(firmware.Function, uint64(address))
}

// listCallers returns the names of the callers of callee, outermost first. A word on the stack
// counts as a return address only if it follows a call of the function that was found last.
func (c *Chip) listCallers(callee firmware.Symbol, sp, lr uint32) []string {
	const maxWordCount = 1024
	var names []string
	word, ok := lr, true
	for i := uint32(0); ok && i < maxWordCount && len(names) < mcu.MaxCallerCount && callee.Name != "main"; i++ {
		if target, isCall := c.findCallTarget(word); isCall && uint64(target) == callee.Address {
			caller, isKnown := c.findFunction(word - 3)
			if !isKnown {
				break
			}
			if caller != callee {
				names = append(names, caller.SourceName())
			}
			callee = caller
		}
		word, ok = c.readWord(sp&^3 + 4*i)
	}
	slices.Reverse(names)
	return names
}

// findCallTarget returns the target of the BL that precedes returnAddress, if there is one.
func (c *Chip) findCallTarget(returnAddress uint32) (target uint32, ok bool) {
	const opcodeMask, opcode = 0xF800_F800, 0xF800_F000 // with an offset of under 4 MiB
	word, ok := c.core.Read(returnAddress-5, 4)
	if !ok || returnAddress&1 == 0 || word&opcodeMask != opcode {
		return 0, false
	}
	offset := int32(getField(word, 0, 11)<<21|getField(word, 16, 11)<<10) >> 9
	return returnAddress - 1 + uint32(offset), true
}
