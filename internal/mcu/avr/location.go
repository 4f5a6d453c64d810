package avr

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/firmware"
)

// Location describes the program counter. With symbols it names the function and its callers.
func (c *Chip) Location() string { return c.describeWithCallers(c.pc & c.pcMask) }

// PC implements mcu.Inspector.
func (c *Chip) PC() uint32 { return 2 * (c.pc & c.pcMask) }

// FindFunction implements mcu.Inspector.
func (c *Chip) FindFunction(address uint32) (name string, ok bool) {
	function, ok := c.findFunction(address / 2)
	return c.formatFunction(function), ok
}

// describeWithCallers formats the word address pc, with the call path on the stack. It scans the stack only if pc has
// a symbol, because corrupt firmware can reset every few cycles with a full stack.
func (c *Chip) describeWithCallers(pc uint32) string {
	if _, ok := c.findFunction(pc); !ok {
		return c.describeAddress(pc, nil)
	}
	return c.describeAddress(pc, c.scanCallSites())
}

// describeAddress formats the word address pc, with the call path that calls implies.
func (c *Chip) describeAddress(pc uint32, calls []callSite) string {
	function, ok := c.findFunction(pc)
	var callers []string
	if ok {
		path := c.buildCallPath(calls, function)
		for _, caller := range path[:min(len(path), mcu.MaxCallerCount)] {
			callers = append(callers, c.formatFunction(caller))
		}
	}
	return mcu.FormatLocation(fmt.Sprintf("0x%04x", 2*pc), c.formatFunction(function), callers)
}

func (c *Chip) findFunction(pc uint32) (function firmware.Symbol, ok bool) {
	return c.program.Image.FindSymbolAt(firmware.Function, 2*uint64(pc))
}

// formatFunction returns the source name of function, which for __vector_N is ISR(NAME_vect).
func (c *Chip) formatFunction(function firmware.Symbol) string {
	name := function.SourceName()
	digits, isHandler := strings.CutPrefix(name, "__vector_")
	vector, err := strconv.ParseUint(digits, 10, 8)
	if !isHandler || err != nil || int(vector) >= len(c.model.Vectors) {
		return name
	}
	return "ISR(" + c.model.Vectors[vector] + "_vect)"
}

// buildCallPath returns the callers of target, outermost first. A call site counts only if it
// is in the function that the previous one called, which filters out data on the stack.
func (c *Chip) buildCallPath(calls []callSite, target firmware.Symbol) []firmware.Symbol {
	var path []firmware.Symbol
	var callee firmware.Symbol // unknown at first, and after an indirect call
	for _, call := range slices.Backward(calls) {
		caller, _ := c.findFunction(call.pc)
		if callee.Name != "" && caller != callee {
			continue
		}
		callee, _ = c.findFunction(call.target)
		for _, function := range []firmware.Symbol{caller, callee} {
			if function == target {
				return path
			}
			if function.Name != "" && !slices.Contains(path, function) {
				path = append(path, function)
			}
		}
	}
	return path
}

// callSite is a call instruction, in word addresses. target is 0 for an indirect call.
type callSite struct{ pc, target uint32 }

// scanCallSites returns the call site of each return address on the stack, innermost first.
// Data that resembles a return address yields a false entry.
func (c *Chip) scanCallSites() []callSite {
	var calls []callSite
	for address := int(c.sp) + 1; address <= c.model.RAMEnd; address++ {
		if call, ok := c.readCallSite(address); ok {
			calls = append(calls, call)
		}
	}
	return calls
}

// readCallSite reads a return address from RAM at address, and reports whether a call precedes its target.
func (c *Chip) readCallSite(address int) (call callSite, ok bool) {
	size := 2
	if c.hasLongPC {
		size = 3
	}
	if address+size-1 > c.model.RAMEnd {
		return callSite{}, false
	}
	returnPC := uint32(0)
	for _, value := range c.data[address : address+size] {
		returnPC = returnPC<<8 | uint32(value)
	}
	for pc := returnPC - 2; pc < returnPC && returnPC <= c.pcMask; pc++ {
		in := c.decode(pc)
		if (in.op == opCall || in.op == opIcall) && pc+c.getWordCount(pc) == returnPC {
			return callSite{pc: pc, target: in.k}, true
		}
	}
	return callSite{}, false
}
