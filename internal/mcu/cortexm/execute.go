package cortexm

import (
	"encoding/binary"
	"math/bits"
)

// execute runs operations from start on. It returns at a checkpoint that has reached stopAt, or at
// an operation that executeSystem must perform, with the index of that branch or operation.
//
// Every call but that of WritePort is inlined, so that its variables stay in machine registers.
func (c *Core) execute(start uint16) (last uint16, isCheckpoint bool) {
	r := &c.registers
	cycles := c.cycles
	// A full-width index, incremented before the fetch, gives the shortest dispatch.
	index := uint(start) - 1
	for {
		index++
		op := &c.code[uint16(index)]
		switch op.opcode {
		case opMoveImmediate:
			r[op.d] = op.immediate
		case opMove:
			r[op.d] = r[op.m]
		case opMoveFlags:
			value := r[op.m] + op.immediate
			r[op.d] = value
			c.setResult(value)
		case opSetCarry:
			c.carry = op.immediate
		case opAddImmediate:
			r[op.d] = r[op.n] + op.immediate
		case opAdd:
			r[op.d] = r[op.n] + r[op.m]<<(op.shift&31)
		case opAddFlags:
			r[op.d] = c.addWithFlags(r[op.n], r[op.m]+op.immediate, 0)
		case opAddCarry:
			r[op.d] = r[op.n] + r[op.m] + op.immediate + c.carry
		case opAddCarryFlags:
			r[op.d] = c.addWithFlags(r[op.n], r[op.m]+op.immediate, c.carry)
		case opSubtract:
			r[op.d] = r[op.n] - r[op.m] - op.immediate
		case opSubtractFlags:
			r[op.d] = c.subtractWithFlags(r[op.n], r[op.m]+op.immediate)
		case opAnd:
			r[op.d] = r[op.n] & (r[op.m] + op.immediate)
		case opAndFlags:
			value := r[op.n] & (r[op.m] + op.immediate)
			r[op.d] = value
			c.setResult(value)
		case opOr:
			r[op.d] = r[op.n] | (r[op.m] + op.immediate)
		case opOrFlags:
			value := r[op.n] | (r[op.m] + op.immediate)
			r[op.d] = value
			c.setResult(value)
		case opXor:
			r[op.d] = r[op.n] ^ (r[op.m] + op.immediate)
		case opXorFlags:
			value := r[op.n] ^ (r[op.m] + op.immediate)
			r[op.d] = value
			c.setResult(value)

		case opShiftLeft:
			r[op.d] = r[op.n] << uint8(r[op.m]+op.immediate)
		case opShiftLeftFlags:
			shiftCount := (r[op.m] + op.immediate) & 0xFF
			wide := uint64(r[op.n]) << shiftCount
			r[op.d] = c.setShiftFlags(uint32(wide), uint32(wide>>32), shiftCount)
		case opShiftRight:
			r[op.d] = r[op.n] >> uint8(r[op.m]+op.immediate)
		case opShiftRightFlags:
			shiftCount := (r[op.m] + op.immediate) & 0xFF
			wide := uint64(r[op.n]) << 1 >> shiftCount
			r[op.d] = c.setShiftFlags(uint32(wide>>1), uint32(wide), shiftCount)
		case opShiftSigned:
			r[op.d] = uint32(int32(r[op.n]) >> uint8(r[op.m]+op.immediate))
		case opShiftSignedFlags:
			shiftCount := (r[op.m] + op.immediate) & 0xFF
			wide := int64(int32(r[op.n])) << 1 >> shiftCount
			r[op.d] = c.setShiftFlags(uint32(wide>>1), uint32(wide), shiftCount)
		case opRotate:
			r[op.d] = bits.RotateLeft32(r[op.n], -int(r[op.m]+op.immediate))
		case opRotateFlags:
			shiftCount := (r[op.m] + op.immediate) & 0xFF
			value := bits.RotateLeft32(r[op.n], -int(shiftCount))
			r[op.d] = c.setShiftFlags(value, value>>31, shiftCount)

		case opExtract:
			r[op.d] = r[op.n] >> (op.shift & 31) & op.immediate
		case opExtractSigned:
			r[op.d] = uint32(int32(r[op.n]<<(op.immediate&31)) >> (op.shift & 31))
		case opInsert:
			r[op.d] = r[op.d]&^op.immediate | r[op.n]<<(op.shift&31)&op.immediate
		case opCountZeros:
			r[op.d] = uint32(bits.LeadingZeros32(r[op.m]))
		case opMultiply:
			r[op.d] = r[op.n]*r[op.m] + r[op.shift]
		case opMultiplyUnsigned:
			c.setLongResult(op, uint64(r[op.n])*uint64(r[op.m]))
		case opMultiplySigned:
			c.setLongResult(op, uint64(int64(int32(r[op.n]))*int64(int32(r[op.m]))))
		case opDivideUnsigned:
			divisor := r[op.m]
			if divisor == 0 {
				goto system
			}
			r[op.d] = r[op.n] / divisor
		case opDivideSigned:
			divisor := int32(r[op.m])
			if divisor == 0 {
				goto system
			}
			r[op.d] = uint32(int32(r[op.n]) / divisor)

		case opLoadWordImmediate:
			offset, ok := c.findReadable(r[op.n] + op.immediate)
			if !ok {
				goto system
			}
			r[op.d] = binary.LittleEndian.Uint32(c.bytes[offset : offset+4])
		case opLoadWord:
			offset, ok := c.findReadable(c.computeAddress(op))
			if !ok {
				goto system
			}
			r[op.d] = binary.LittleEndian.Uint32(c.bytes[offset : offset+4])
		case opLoadHalf:
			offset, ok := c.findReadable(c.computeAddress(op))
			if !ok {
				goto system
			}
			r[op.d] = uint32(binary.LittleEndian.Uint16(c.bytes[offset : offset+2]))
		case opLoadSignedHalf:
			offset, ok := c.findReadable(c.computeAddress(op))
			if !ok {
				goto system
			}
			r[op.d] = uint32(int16(binary.LittleEndian.Uint16(c.bytes[offset : offset+2])))
		case opLoadByte:
			offset, ok := c.findReadable(c.computeAddress(op))
			if !ok {
				goto system
			}
			r[op.d] = uint32(c.bytes[offset])
		case opLoadSignedByte:
			offset, ok := c.findReadable(c.computeAddress(op))
			if !ok {
				goto system
			}
			r[op.d] = uint32(int8(c.bytes[offset]))
		case opStoreWordImmediate:
			address := r[op.n] + op.immediate
			offset, ok := c.findWritable(address)
			if !ok {
				c.cycles = cycles + int64(op.cycles)
				c.lastAddress = c.sites[uint16(index)].address
				if !c.bus.WritePort(address, r[op.d]) {
					goto system
				}
				c.idle.hasSideEffect = true
				continue
			}
			binary.LittleEndian.PutUint32(c.bytes[offset:offset+4], r[op.d])
		case opStoreWord:
			offset, ok := c.findWritable(c.computeAddress(op))
			if !ok {
				goto system
			}
			binary.LittleEndian.PutUint32(c.bytes[offset:offset+4], r[op.d])
		case opStoreHalf:
			offset, ok := c.findWritable(c.computeAddress(op))
			if !ok {
				goto system
			}
			binary.LittleEndian.PutUint16(c.bytes[offset:offset+2], uint16(r[op.d]))
		case opStoreByte:
			offset, ok := c.findWritable(c.computeAddress(op))
			if !ok {
				goto system
			}
			c.bytes[offset] = byte(r[op.d])
		case opPush:
			sp := r[regSP] - uint32(op.shift)
			if sp < c.stack.watermark || sp < RAMBase || r[regSP]-RAMBase-4 >= c.writableLimit {
				goto system
			}
			r[regSP] = sp
			for list := op.immediate; list != 0; list &= list - 1 {
				offset := uint(sp % MaxRAMSize)
				binary.LittleEndian.PutUint32(c.bytes[offset:offset+4], r[bits.TrailingZeros32(list)])
				sp += 4
			}
		case opPop:
			sp := r[regSP]
			if sp < RAMBase || sp-RAMBase+uint32(op.shift)-4 >= c.ramLimit {
				goto system
			}
			for list := op.immediate; list != 0; list &= list - 1 {
				offset := uint(sp % MaxRAMSize)
				r[bits.TrailingZeros32(list)] = binary.LittleEndian.Uint32(c.bytes[offset : offset+4])
				sp += 4
			}
			r[regSP] = sp
		case opAllocate:
			sp := r[regSP] - op.immediate
			if sp < c.stack.watermark {
				goto system
			}
			r[regSP] = sp
		case opCheckAligned:
			if r[op.n]&op.immediate != 0 {
				goto system
			}
		case opUseFPU:
			if !c.isFPUActive {
				goto system
			}

		case opSetConstants:
			if endCycles := cycles + int64(op.cycles); endCycles < c.stopAt {
				cycles = endCycles
				index = uint(op.link) - 1
				constants := &c.constantSets[op.immediate]
				constants.setRegisters(r)
				constants.setFlags(&c.flags)
			}
		case opSkipUnless:
			if !c.satisfies(op.condition) {
				index = uint(op.link) - 1
				cycles -= int64(op.immediate)
			}
		case opCall:
			r[regLR] = c.sites[uint16(index)].address + 4 | 1
			goto branch
		case opBranch:
			goto branch
		case opSubtractBranch:
			a, b := r[op.n], r[op.m]+op.immediate
			r[op.d] = c.subtractWithFlags(a, b)
			index = uint(op.link)
			if uint32(op.condition)>>(packComparison(a, b)&15)&1 != 0 {
				goto branch
			}
		case opBranchIf:
			if c.satisfies(op.condition) {
				goto branch
			}
		case opSubtractBranchIfEqual:
			r[op.d] = c.subtractWithFlags(r[op.n], r[op.m]+op.immediate)
			index = uint(op.link)
			fallthrough
		case opBranchIfEqual:
			if c.isZero() {
				goto branch
			}
		case opSubtractBranchIfNotEqual:
			r[op.d] = c.subtractWithFlags(r[op.n], r[op.m]+op.immediate)
			index = uint(op.link)
			fallthrough
		case opBranchIfNotEqual:
			if !c.isZero() {
				goto branch
			}
		case opBranchIfZero:
			if r[op.n] == 0 {
				goto branch
			}
		case opBranchIfNotZero:
			if r[op.n] != 0 {
				goto branch
			}
		case opJump:
			entry := c.findEntry(r[op.m] - 1)
			if entry == noBlock || cycles+int64(op.cycles) >= c.stopAt {
				goto system
			}
			cycles += int64(op.cycles)
			index = uint(entry) - 1
		default:
			goto system
		}
		continue

	branch:
		op = &c.code[uint16(index)]
		cycles += int64(op.cycles)
		if cycles >= c.stopAt {
			c.cycles = cycles
			c.pc = op.immediate
			return uint16(index), true
		}
		index = uint(op.link) - 1
	}

system:
	c.cycles = cycles
	return uint16(index), false
}

// computeAddress returns the address of a load or store.
func (c *Core) computeAddress(op *operation) uint32 {
	return c.registers[op.n] + c.registers[op.m]<<(op.shift&31) + op.immediate
}

// setLongResult writes the product of a long multiplication, accumulating if op specifies it.
func (c *Core) setLongResult(op *operation, product uint64) {
	if op.immediate != 0 {
		product += uint64(c.registers[op.shift])<<32 | uint64(c.registers[op.d])
	}
	c.registers[op.d] = uint32(product)
	c.registers[op.shift] = uint32(product >> 32)
}
