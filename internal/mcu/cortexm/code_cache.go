package cortexm

import (
	"math"
	"math/bits"
)

const (
	codeCapacity = math.MaxUint16 + 1
	// noBlock is an index at which no block starts.
	noBlock = 0
	// scratchBlock is the index of the one block that is not cached. Code in RAM, which can change
	// at any time, is translated there each time that it runs.
	scratchBlock = 1
	// maxBlockLength bounds the operations of a block: those before its last segment, with their
	// links, and that segment, in which VLDM has the most, one for each register.
	maxBlockLength   = 2*maxFollowingLength + (maxSegmentInstructionCount+maxITLength)*40
	firstCachedBlock = scratchBlock + maxBlockLength
)

// codeCache holds the translated blocks.
type codeCache struct {
	// entries has the index of the block that starts at each halfword from codeBase, or noBlock.
	entries  []uint16
	codeBase uint32
	// usedSlots has the indexes in entries that are set, so that code which keeps invalidating the cache stays fast.
	usedSlots    []uint
	constantSets []constantSet

	codeLength    int
	translatedEnd uint32 // no block depends on flash from this offset on
	isCodeStale   bool
	hasOverflowed bool // so blocks no longer follow calls, which duplicates code
	waitStates    int
	lastIndex     uint16 // of the operation that was executed last
	lastAddress   uint32 // of the instruction that was executed last
	branchAddress uint32 // of the instruction that was executed before the scratch block

	code  [codeCapacity]operation
	sites [codeCapacity]site
}

// findEntrySlot returns the index in entries for address. It is out of range if address is odd or not cacheable.
func (c *codeCache) findEntrySlot(address uint32) uint {
	return uint(bits.RotateLeft32(address-c.codeBase, -1))
}

func (c *codeCache) isCacheable(address uint32) bool {
	return c.findEntrySlot(address) < uint(len(c.entries))
}

// findEntry returns the index of the cached block at address, or noBlock.
func (c *codeCache) findEntry(address uint32) uint16 {
	if slot := c.findEntrySlot(address); slot < uint(len(c.entries)) {
		return c.entries[slot]
	}
	return noBlock
}

// findBlock returns the index of the block at the PC, which it translates if necessary.
func (c *Core) findBlock() uint16 {
	if c.isCodeStale {
		c.clearCode()
	}
	if !c.isCacheable(c.pc) || c.itState != 0 || c.isARM {
		c.branchAddress = c.lastAddress
		c.translateBlock(scratchBlock)
		c.itState = 0
		return scratchBlock
	}
	slot := c.findEntrySlot(c.pc)
	if c.entries[slot] == noBlock {
		if c.codeLength+maxBlockLength > codeCapacity {
			c.hasOverflowed = true
			c.clearCode()
		}
		c.usedSlots = append(c.usedSlots, slot)
		c.entries[slot] = uint16(c.codeLength)
		c.codeLength = c.translateBlock(c.codeLength)
	}
	return c.entries[slot]
}

// linkBranch completes a branch through its opLink, and bypasses that once the target has been translated.
func (c *Core) linkBranch(op *operation) {
	c.pc = op.immediate
	if entry := c.findEntry(c.pc); entry != noBlock {
		c.code[op.link].link = entry
	}
}

// invalidateCode discards every block at the next checkpoint.
func (c *Core) invalidateCode() {
	c.isCodeStale = true
	c.requestCheckpoint()
}

func (c *codeCache) clearCode() {
	for _, slot := range c.usedSlots {
		c.entries[slot] = noBlock
	}
	c.usedSlots = c.usedSlots[:0]
	c.constantSets = c.constantSets[:0]
	c.codeLength = firstCachedBlock
	c.translatedEnd = 0
	c.isCodeStale = false
}
