package avr

import "oledsnake/internal/mcu"

// allocator is what the code of avr-libc's malloc shows about it.
type allocator struct {
	heapPointerAddress int    // of __brkval
	failurePC          uint32 // the word address that only a failing call reaches
	sizeRegister       uint8  // the low register of the requested size, at failurePC
}

// findAllocator recognizes malloc by its test for free space between the heap and the stack, so it needs no symbols.
func (w flashWords) findAllocator() allocator {
	type pattern struct{ mask, bits uint16 }
	lds, address := pattern{0xFE0F, 0x9000}, pattern{}
	sub, sbc := pattern{0xFC00, 0x1800}, pattern{0xFC00, 0x0800}
	cp, cpc := pattern{0xFC00, 0x1400}, pattern{0xFC00, 0x0400}
	sequence := []pattern{
		{0xFE0F, 0xB60D}, {0xFE0F, 0xB60E}, // in SPL, SPH
		lds, address, lds, address, sub, sbc, // subtract __malloc_margin
		lds, address, lds, address, cp, cpc, {0xFC07, 0xF400}, // fail (brcc) if __brkval is not below that
		sub, sbc, cp, // compare the free space with the size
	}
	const heapPointerIndex, branchIndex, comparisonIndex = 9, 14, 17
search:
	for pc := range len(w) / 2 {
		for i, expected := range sequence {
			if w.getWord(pc+i)&expected.mask != expected.bits {
				continue search
			}
		}
		offset := int(int8(w.getWord(pc+branchIndex)>>2) >> 1)
		comparison := w.getWord(pc + comparisonIndex)
		return allocator{
			heapPointerAddress: int(w.getWord(pc + heapPointerIndex)),
			failurePC:          uint32(pc + branchIndex + 1 + offset),
			sizeRegister:       uint8(comparison&0x0F | comparison>>5&0x10),
		}
	}
	return allocator{}
}

// checkAllocation records the first failure of malloc. It is called when an instruction is first decoded.
func (c *Chip) checkAllocation() {
	if malloc := c.program.allocator; c.pc == malloc.failurePC {
		c.failedAllocation = &mcu.Allocation{Size: int(c.readPair(malloc.sizeRegister)), Location: c.Location()}
	}
}

// FailedAllocation implements mcu.Inspector.
func (c *Chip) FailedAllocation() (allocation mcu.Allocation, ok bool) {
	if c.failedAllocation == nil {
		return mcu.Allocation{}, false
	}
	return *c.failedAllocation, true
}
