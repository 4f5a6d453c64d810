package cortexm

import (
	"math"
	"math/bits"
)

// A counting loop is an idle loop in which each value changes by a constant stride in each
// iteration: a software delay, a poll with a timeout, or a wait on SysTick's value or the cycle counter.
//
// One iteration suggests the strides, and the next is traced to prove them. The trace carries each
// stride through the operations, which must be linear in it. No address may have a stride, so a
// memory fill is never skipped. Each comparison limits the skip to the iterations in which it sets
// the same flags. By induction those take the same path and add the same strides.

// minCountingSkip is the number of skipped iterations that amortizes the cost of a trace.
const minCountingSkip = 8

// loopStrides has the change in one iteration of each register, and of each element of idleDetector.stores.
type loopStrides struct {
	registers [registerCount]uint32
	stores    [maxLoopStoreCount]uint32
}

// strideTracer executes one iteration, and computes the strides of its results.
type strideTracer struct {
	core *Core
	loopStrides
	period       int64 // the cycles of an iteration
	reloadDelay  int64 // the cycles from the start of the iteration until SysTick reaches 0
	maxSkipCount int64 // the number of further iterations that are known to take the same path
}

// skipCountingLoop is called at the end of an iteration that began at start. It returns the
// cycles of an iteration, or 0 if it skips none.
func (c *Core) skipCountingLoop(start *loopStart) (period int64) {
	d := &c.idle
	t := strideTracer{core: c, period: c.cycles - start.cycles}
	t.maxSkipCount = (d.horizon-c.cycles)/t.period - 1 // the traced iteration is not skipped
	t.reloadDelay = c.findSysTickZero() - c.cycles
	if t.maxSkipCount < minCountingSkip {
		return 0
	}
	strides := c.measureStrides(start)
	t.loopStrides = strides
	c.saveLoopStart(start)
	c.writableLimit = c.ramLimit
	hasRepeated := c.runIteration(start, maxLoopBlockCount, t.traceBlock) &&
		c.cycles-start.cycles == t.period && c.normalize() == start.normalize()
	if !hasRepeated || t.loopStrides != strides || c.measureStrides(start) != strides {
		return 0
	}

	c.cycles += t.maxSkipCount * t.period
	for i, stride := range strides.registers {
		c.registers[i] += uint32(t.maxSkipCount) * stride
	}
	for i, record := range d.stores[:d.storeCount] {
		if strides.stores[i] != 0 {
			c.Write(record.address, record.size, record.value+uint32(t.maxSkipCount)*strides.stores[i])
		}
	}
	return t.period
}

// measureStrides returns the changes since start, and updates the store records.
func (c *Core) measureStrides(start *loopStart) (strides loopStrides) {
	for i, value := range start.registers {
		strides.registers[i] = c.registers[i] - value
	}
	for i := range c.idle.storeCount {
		record := &c.idle.stores[i]
		value, _ := c.Read(record.address, record.size)
		strides.stores[i] = value - record.value
		record.value = value
	}
	return strides
}

// traceBlock executes up to the next checkpoint.
func (t *strideTracer) traceBlock() {
	c := t.core
	c.stopAt = 0
	index := c.findBlock()
	t.require(index != scratchBlock) // code in RAM could change between iterations
	for isCheckpoint := false; !isCheckpoint; {
		t.traceOperation(&c.code[index])
		t.require(t.registers[regSP] == 0)
		index, isCheckpoint = c.executeOne(index)
	}
}

// require ends the probe at the next checkpoint, unless condition is true.
func (t *strideTracer) require(condition bool) {
	if !condition {
		t.core.idle.hasSideEffect = true
	}
}

// traceOperation updates the strides for op, which has not yet been executed.
func (t *strideTracer) traceOperation(op *operation) {
	c, s := t.core, &t.registers
	first, second := c.registers[op.n], c.registers[op.m]+op.immediate
	firstStride, secondStride := s[op.n], s[op.m]
	switch code := op.opcode; code {
	case opMoveImmediate, opReadSpecial:
		s[op.d] = 0
	case opMove:
		s[op.d] = secondStride
	case opMoveFlags:
		s[op.d] = secondStride
		t.keepSignAndZero(second, secondStride)
	case opAddImmediate:
		s[op.d] = firstStride
	case opAdd:
		s[op.d] = firstStride + secondStride<<op.shift
	case opSubtract:
		s[op.d] = firstStride - secondStride
	case opAddFlags, opSubtractFlags, opSubtractBranch, opSubtractBranchIfEqual, opSubtractBranchIfNotEqual:
		// C and V depend only on the signs of the operands and of the result.
		t.keepHighBits(first, firstStride, math.MaxInt32)
		t.keepHighBits(second, secondStride, math.MaxInt32)
		if code != opAddFlags {
			second, secondStride = -second, -secondStride
		}
		s[op.d] = firstStride + secondStride
		t.keepSignAndZero(first+second, s[op.d])
	case opExtract:
		t.require(op.shift == 0 || firstStride == 0)
		t.keepHighBits(first, firstStride, op.immediate)
		s[op.d] = firstStride
	case opPush, opPop:
		t.traceStackTransfer(op)
	case opBranchIfZero, opBranchIfNotZero:
		t.keepSignAndZero(first, firstStride)
	case opCall:
		s[regLR] = 0
	case opJump:
		t.require(secondStride == 0)
	case opCheckAligned, opWriteSpecial:
		t.require(firstStride == 0)
	case opSetCarry, opAllocate, opSetConstants, opSkipUnless, opChangeState, opHint,
		opBranch, opBranchIf, opBranchIfEqual, opBranchIfNotEqual:
	default:
		t.require(firstStride == 0 && secondStride == 0)
		t.traceNonlinear(op)
	}
}

// traceNonlinear traces an operation whose registers n and m have no stride.
func (t *strideTracer) traceNonlinear(op *operation) {
	c, s := t.core, &t.registers
	switch code := op.opcode; {
	case code <= opRotateFlags:
		s[op.d] = 0
	case code <= opDivideSigned: // some also read d, or register shift
		t.require(s[op.d] == 0 && s[op.shift] == 0)
	case code.isLoad():
		s[op.d] = t.traceLoad(c.computeAddress(op), code.accessSize())
		if code.isSignedLoad() {
			value, _ := c.Read(c.computeAddress(op), code.accessSize())
			t.keepHighBits(value, s[op.d], MakeMask(8*code.accessSize()-1))
		}
	case code.isStore():
		t.traceStore(c.computeAddress(op), code.accessSize(), op.d)
	default:
		t.require(false)
	}
}

func (t *strideTracer) traceStackTransfer(op *operation) {
	address := t.core.SP()
	if op.opcode == opPush {
		address -= uint32(op.shift)
	}
	for list := op.immediate; list != 0; list &= list - 1 {
		register := uint8(bits.TrailingZeros32(list))
		if op.opcode == opPush {
			t.traceStore(address, 4, register)
		} else {
			t.registers[register] = t.traceLoad(address, 4)
		}
		address += 4
	}
}

// traceLoad returns the stride of the size bytes at address.
func (t *strideTracer) traceLoad(address, size uint32) uint32 {
	c := t.core
	switch {
	case address == regSysTickValue && c.sysTick.isRunning():
		t.limitSkip(t.reloadDelay/t.period - 1)
		return -uint32(t.period >> c.sysTick.clockShift())
	case address == regDWTCycleCount && c.dwt.isRunning():
		return uint32(t.period)
	}
	t.require(address-ramBitBandBase >= bitBandSize)
	if stride := t.findStride(address, size, 0); stride != nil {
		return *stride
	}
	return 0
}

func (t *strideTracer) traceStore(address, size uint32, register uint8) {
	newStride := t.registers[register]
	stride := t.findStride(address, size, newStride)
	t.require(stride != nil)
	if stride != nil {
		*stride = newStride
	}
	if size < 4 {
		t.keepHighBits(t.core.registers[register], newStride, MakeMask(8*size))
	}
}

// findStride returns the stride of the store record for exactly these bytes, or nil. If another
// record overlaps them, its stride and newStride must be 0.
func (t *strideTracer) findStride(address, size, newStride uint32) (stride *uint32) {
	d := &t.core.idle
	for i, record := range d.stores[:d.storeCount] {
		switch {
		case record.address == address && record.size == size:
			stride = &t.stores[i]
		case record.address-address < size || address-record.address < record.size:
			t.require(t.stores[i] == 0 && newStride == 0)
		}
	}
	return stride
}

// keepHighBits limits the skip to the iterations in which only the bits of value in lowBits change.
func (t *strideTracer) keepHighBits(value, stride, lowBits uint32) {
	switch {
	case stride == 0:
	case int32(stride) > 0:
		t.limitSkip(int64(^value & lowBits / stride))
	default:
		t.limitSkip(int64(value & lowBits / -stride))
	}
}

func (t *strideTracer) limitSkip(iterationCount int64) {
	t.maxSkipCount = min(t.maxSkipCount, iterationCount)
	t.require(t.maxSkipCount >= minCountingSkip)
}

// keepSignAndZero limits the skip to the iterations in which value gives the same N and Z.
func (t *strideTracer) keepSignAndZero(value, stride uint32) {
	t.keepHighBits(value, stride, math.MaxInt32)
	t.keepHighBits(value-1, stride, math.MaxInt32)
}
