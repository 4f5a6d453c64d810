package mcu

import "bytes"

// ErasedByte is the content of flash and EEPROM that have not been written.
const ErasedByte = 0xFF

// NewErasedMemory returns size erased bytes.
func NewErasedMemory(size int) []byte { return bytes.Repeat([]byte{ErasedByte}, size) }

// OverlayData copies data into memory at offset, and first extends memory with erased bytes if necessary.
func OverlayData(memory []byte, offset int, data []byte) []byte {
	memory = append(memory, NewErasedMemory(max(offset+len(data)-len(memory), 0))...)
	copy(memory[offset:], data)
	return memory
}
