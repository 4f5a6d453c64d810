package mcu

// Inspector is implemented by an emulated chip, whose memory and program counter can be observed.
type Inspector interface {
	// MinFreeRAM returns the fewest bytes that have been free between the heap and the stack.
	// It returns false if the file does not give their addresses.
	MinFreeRAM() (byteCount int, ok bool)
	// PC returns the address of the instruction that is executing, in bytes.
	PC() uint32
	// FindFunction returns the source name of the function that contains address.
	FindFunction(address uint32) (name string, ok bool)
	// FailedAllocation returns the first allocation from the heap that has failed.
	FailedAllocation() (allocation Allocation, ok bool)
}

// Allocation is a request for heap memory.
type Allocation struct {
	Size int
	// Location is the MCU's Location at the time of the request.
	Location string
}
