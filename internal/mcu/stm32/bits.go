package stm32

import "oledsnake/internal/mcu/cortexm"

// getField returns the width bits of word from bit shift on.
func getField(word, shift, width uint32) uint32 { return word >> shift & cortexm.MakeMask(width) }

// selectIf returns bits if condition holds, and otherwise 0.
func selectIf(condition bool, bits uint32) uint32 {
	if condition {
		return bits
	}
	return 0
}

// replaceBits returns word with the bits in mask taken from value.
func replaceBits(word, mask, value uint32) uint32 { return word&^mask | value&mask }
