package cortexm

import "math/bits"

// executeSystem performs the operation at index, which execute could not. It returns true if the
// block continues, and false at a checkpoint.
func (c *Core) executeSystem(index uint16) bool {
	op := &c.code[index]
	c.cycles += int64(op.cycles)
	var fault Fault
	switch op.opcode {
	case opLoadWordImmediate, opLoadWord, opLoadHalf, opLoadSignedHalf, opLoadByte, opLoadSignedByte:
		fault = c.executeLoad(op)
	case opStoreWordImmediate, opStoreWord, opStoreHalf, opStoreByte:
		fault = c.store(c.computeAddress(op), op.opcode.accessSize(), c.registers[op.d])
	case opJump:
		c.jump(c.registers[op.m])
		return false
	case opLink:
		c.linkBranch(op)
		return false
	case opSpin:
		c.spin(op.immediate)
		return false
	case opWriteSpecial, opChangeState, opHint, opSupervisorCall:
		c.executeCheckpoint(op, c.sites[index])
		return false
	default:
		fault = c.executeRare(op)
	}
	if fault != noFault {
		c.pc = c.sites[index].address
		c.itState = c.sites[index].itState
		c.raiseFault(fault)
		return false
	}
	c.cycles -= int64(op.cycles)
	return true
}

func (c *Core) executeLoad(op *operation) Fault {
	size := op.opcode.accessSize()
	value, fault := c.load(c.computeAddress(op), size)
	if fault != noFault {
		return fault
	}
	if op.opcode.isSignedLoad() {
		value = signExtend(value, 8*size)
	}
	c.registers[op.d] = value
	return noFault
}

// executeRare performs an operation after which the block continues, unless it faults.
func (c *Core) executeRare(op *operation) Fault {
	r := &c.registers
	instruction := encoding(op.immediate)
	switch op.opcode {
	case opPush:
		return c.push(op)
	case opPop:
		return c.pop(op)
	case opAllocate:
		c.growStack(op.immediate)
	case opCheckAligned:
		c.scb.faultAddress = r[op.n]
		return UnalignedAccess
	case opDivideUnsigned, opDivideSigned:
		if c.scb.ccr&ccrDivideTrap != 0 {
			return DivisionByZero
		}
		r[op.d] = 0
	case opWatch:
		c.setStop(c.newStop(WatchReached))
	case opObserveCall:
		c.updateCalls()
	case opUseFPU:
		return c.activateFPU()
	case opFault:
		c.scb.faultAddress = c.lastAddress
		return Fault(op.immediate)
	case opRotateExtend:
		value := r[op.n]
		r[op.d] = c.carry<<31 | value>>1
		if op.immediate != 0 {
			c.setShiftFlags(r[op.d], value, 1)
		}
	case opSaturate:
		r[op.d] = c.computeSaturate(instruction, r[op.n])
	case opParallel:
		r[op.d] = c.computeParallel(instruction, r[op.n], r[op.m])
	case opMiscellaneous:
		r[op.d] = c.computeMiscellaneous(instruction, r[op.n], r[op.m])
	case opMultiplyDSP:
		return c.executeMultiplyDSP(instruction)
	case opFloat:
		return c.executeFloat(instruction)
	case opLoadExclusive:
		c.isExclusive = true
	case opStoreExclusive:
		return c.storeExclusive(op)
	case opClearExclusive:
		c.isExclusive = false
	case opReadSpecial:
		r[op.d] = c.readSpecial(instruction.field(7, 0))
	}
	return noFault
}

// executeCheckpoint performs an operation that can make an exception ready to be taken.
func (c *Core) executeCheckpoint(op *operation, at site) {
	c.pc = at.address + uint32(at.size)
	c.itState = advanceITState(at.itState)
	instruction := encoding(op.immediate)
	switch op.opcode {
	case opWriteSpecial:
		c.writeSpecial(instruction.field(7, 0), instruction.field(11, 10), c.registers[op.n])
	case opChangeState:
		c.changeState(instruction)
	case opHint:
		c.executeHint(op.immediate)
	case opSupervisorCall:
		c.callSupervisor()
	}
	if c.nvic.hasPending() {
		c.requestCheckpoint()
	}
}

// jump branches to an address that was in a register or in memory.
func (c *Core) jump(target uint32) {
	if c.exception != 0 && target >= minExceptionReturn {
		c.returnFromException(target)
	} else {
		c.setPC(target)
	}
}

// spin takes a branch of an empty endless loop.
func (c *Core) spin(target uint32) {
	c.pc = target
	if c.spinAddress != c.lastAddress {
		c.spinAddress = c.lastAddress
		c.setStop(c.newStop(Spinning))
	}
}

func (c *Core) push(op *operation) Fault {
	address := c.SP() - uint32(op.shift)
	for list := op.immediate; list != 0; list &= list - 1 {
		if fault := c.store(address, 4, c.registers[bits.TrailingZeros32(list)]); fault != noFault {
			return fault
		}
		address += 4
	}
	c.growStack(uint32(op.shift))
	return noFault
}

func (c *Core) pop(op *operation) Fault {
	address := c.SP()
	for list := op.immediate; list != 0; list &= list - 1 {
		value, fault := c.load(address, 4)
		if fault != noFault {
			return fault
		}
		c.registers[bits.TrailingZeros32(list)] = value
		address += 4
	}
	c.registers[regSP] = address
	return noFault
}

// storeExclusive performs STREX of op.shift bytes.
func (c *Core) storeExclusive(op *operation) Fault {
	if c.isExclusive {
		if fault := c.store(c.registers[op.n]+op.immediate, uint32(op.shift), c.registers[op.m]); fault != noFault {
			return fault
		}
	}
	c.registers[op.d] = toBit(!c.isExclusive)
	c.isExclusive = false
	return noFault
}
