package avr

import "math/bits"

const (
	maxVectors  = 64
	vectorWords = 2 // each entry of the table is a JMP
)

// setRequest sets or clears the request for vector. A peripheral calls it whenever its flag or enable bit changes.
func (c *Chip) setRequest(vector int, isRequested bool) {
	if isRequested {
		c.requests |= 1 << vector
	} else {
		c.requests &^= 1 << vector
	}
}

// enterInterrupt enters the handler of the lowest vector that is requested.
func (c *Chip) enterInterrupt() Trap {
	if c.state == sleeping {
		c.wake()
	}
	vector := bits.TrailingZeros64(c.requests)
	entry := uint32(vector) * vectorWords
	if !c.hasHandler(entry) {
		return c.raiseMissingHandler(vector)
	}
	c.state = running
	c.acknowledge[vector]()
	c.sreg &^= flagI
	c.sp = c.pushReturn(c.sp, c.pc)
	c.now += c.getEntryCycles()

	trap := TrapNone
	if c.sp < c.minSP {
		trap = c.checkStack()
	}
	c.pc = entry
	return trap
}

// getEntryCycles returns the interrupt response time. Waking from sleep doubles it.
func (c *Chip) getEntryCycles() uint64 {
	if c.hasLongPC {
		return 5
	}
	return 4
}

// hasHandler reports whether the vector at entry has a handler other than avr-libc's default, a jump to address 0.
func (c *Chip) hasHandler(entry uint32) bool {
	first := c.peekInstruction(entry)
	if first.op != opJump {
		return first.op != opErased
	}
	second := c.peekInstruction(first.k)
	return first.k != 0 && (second.op != opJump || second.k != 0)
}
