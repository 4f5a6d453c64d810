package stm32

import (
	"fmt"

	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/firmware"
)

// observeMain reports a nonzero result of main, which most startup files discard. It requires symbols.
func (c *Chip) observeMain() {
	const returnByLR = 0x4770
	main, ok := c.program.Image.FindSymbol("main")
	if !ok {
		return
	}
	c.core.ObserveCalls(uint32(main.Address), func(_ [2]uint32, status uint32) {
		c.faults.hasExited = true
		// ST's startup files for the F1 and F4 continue with BX LR, which reenters main if that has made a call.
		instruction, _ := c.core.Read(c.core.PC(), 2)
		c.faults.hasLeftStartup = instruction == returnByLR && c.core.LR()&^1 != c.core.PC()
		if status != 0 && c.hasResult(main) {
			c.raiseStop(mcu.Stop{Reason: mcu.Faulted, Cause: describeExit(status), Location: "in main"})
		}
	})
}

func describeExit(status uint32) string {
	return fmt.Sprintf("the firmware exits with status %d", int32(status))
}

// hasResult reports whether function moves a value to R0 only to return it. R0 is arbitrary after a `void main`.
func (c *Chip) hasResult(function firmware.Symbol) bool {
	for offset := uint64(0); offset < min(function.Size, uint64(len(c.program.Flash))); offset += 2 {
		address := uint32(function.Address + offset)
		switch word, _ := c.core.Read(address, 4); {
		case word&0xFF00 == 0x2000, word&0xFF87 == 0x4600: // MOVS R0, #imm; MOV R0, Rm
			if c.returnsWithoutUsingR0(address + 2) {
				return true
			}
		case word&0x8F00_FBCF == 0xF04F, word&0x8F00_FBF0 == 0xF240: // MOV.W or MVN R0, #imm; MOVW R0, #imm
			if c.returnsWithoutUsingR0(address + 4) {
				return true
			}
		}
	}
	return false
}

// returnsWithoutUsingR0 reports whether the code at address is an epilogue, after any stores of other registers.
func (c *Chip) returnsWithoutUsingR0(address uint32) bool {
	const maxInstructionCount = 16
	for range maxInstructionCount {
		word, _ := c.core.Read(address, 4)
		address += 2
		switch first := uint16(word); {
		case first == 0x4770, first&0xFF00 == 0xBD00, word&0x8000_FFFF == 0x8000_E8BD, word == 0xFB04_F85D: // BX LR; POP of the PC
			return true
		case first&0xF800 == 0xE000: // B
			address += 2 + uint32(int32(word<<21)>>20)
		case first == 0xF85D, first == 0xECBD, first == 0xF507, first == 0xF50D: // POP.W of one register; VPOP; ADD.W to R7 or SP
			address += 2
		case first&0xFF80 == 0xB000, first&0xFF00 == 0x3700, first == 0x46BD, first&0xFF00 == 0xBC00: // ADD to SP or R7; MOV SP, R7; POP
		case (first&0xE800 == 0x6000 || first&0xF800 == 0x8000) && first&7 != 0 && first>>3&7 != 0: // STR, STRB or STRH
		default:
			return false
		}
	}
	return false
}
