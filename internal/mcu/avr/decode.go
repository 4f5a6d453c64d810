package avr

// decode returns the instruction at pc, without specialization or fusion.
func (c *cpu) decode(pc uint32) instruction {
	word := c.readWord(pc)
	row := findEncoding(word)
	in := row.instruction
	register := uint8(word >> 4 & 0x1F)
	low := uint8(word & 0x0F)
	bit := uint8(1) << (word & 7)

	switch row.format {
	case oneRegister:
		in.d = register
	case twoRegisters:
		in.d = register
		in.r = low | uint8(word>>5&0x10)
	case twoPairs:
		in.d = register & 0x0F * 2
		in.r = low * 2
	case twoUpper:
		in.d = 16 | register
		in.r = 16 | low
	case twoMiddle:
		in.d = 16 | register&7
		in.r = 16 | low&7
	case registerConstant:
		in.d = 16 | register
		in.r = low | uint8(word>>4&0xF0)
	case pairConstant:
		in.d = 24 + register&3*2
		in.r = low | uint8(word>>2&0x30)
	case registerBit:
		in.d = register
		in.r = bit
	case statusBit:
		in.r = 1 << (register & 7)
	case displacement:
		in.d = register
		in.k = uint32(word&7 | word>>7&0x18 | word>>8&0x20)
	case registerAddress:
		in.d = register
		in.r = 1
		in.k = uint32(c.readWord(pc + 1))
	case registerPort:
		in.d = register
		in.k = ioStart + uint32(word&0x0F|word>>5&0x30)
	case portBit:
		in.r = bit
		in.k = ioStart + uint32(word>>3&0x1F)
	case branch:
		in.r = bit
		in.k = (pc + 1 + uint32(int16(word<<6)>>9)) & c.pcMask
	case relative:
		in.k = (pc + 1 + uint32(int16(word<<4)>>4)) & c.pcMask
	case absolute:
		in.r = 1
		in.k = (uint32(word&1)<<16 | uint32(c.readWord(pc+1))) & c.pcMask
	}
	return in
}

// peekInstruction returns the cached instruction at pc, or decodes it if there is none.
func (c *cpu) peekInstruction(pc uint32) instruction {
	if in := c.code[pc&c.pcMask]; in.op != opUndecoded {
		return in
	}
	return c.decode(pc)
}

// getWordCount returns the length in words of the instruction at pc.
func (c *cpu) getWordCount(pc uint32) uint32 {
	switch findEncoding(c.readWord(pc)).format {
	case registerAddress, absolute:
		return 2
	default:
		return 1
	}
}

// decodeInPlace caches the instruction at the program counter for execute, specialized for what is known statically,
// such as whether its address has a hook.
func (c *Chip) decodeInPlace() {
	in := c.decode(c.pc)
	switch in.op {
	case opIn, opLds:
		in.op = c.selectLoadOp(in)
		c.analyzeRead(uint16(in.k), c.pc+1+uint32(in.r), staticLookahead, in.d)
	case opOut, opSts:
		in.op = c.selectStoreOp(in)
	case opSkipIfIOBitSet, opSkipIfIOBitClear:
		if test := c.registers[in.k].test; test != nil {
			test(in.r)
		}
		in = c.specializeSkip(in)
	case opJump:
		if in.k == c.pc {
			in.op = opSpin
		}
	case opSbiw:
		if branch := c.decode(c.pc + 1); in.r == 1 && branch.op == opBrbc && branch.r == flagZ && branch.k == c.pc {
			in.op = opDelayLoop
		}
	}

	if in.k == 0 && (in.op == opJump || in.op == opCall) {
		c.lastIndirectPC = c.pc // the origin that enterResetVector reports
	}

	switch in.op {
	case opInSP, opOutSP:
		in.r = uint8(in.k-regSPL) * 8
	case opCpse, opSkipIfSet, opSkipIfClear:
		in.k = c.getWordCount(c.pc + 1)
	case opCall, opIcall, opRet, opReti:
		if c.hasLongPC {
			in.cycles++
		}
	}
	if !c.supports(in) {
		in.op = opUnknown
	}
	c.code[c.pc] = c.fuseInstruction(c.pc, in)
}

func (c *Chip) supports(in instruction) bool {
	switch in.op {
	case opElpm:
		return c.model.hasELPM
	case opIjmp, opIcall:
		return in.r == 0 || c.hasLongPC
	default:
		return true
	}
}

// selectLoadOp returns the fastest op that implements the IN or LDS instruction in.
func (c *Chip) selectLoadOp(in instruction) op {
	switch {
	case in.op == opIn && in.k == regSREG:
		return opInSREG
	case in.op == opIn && isStackPointer(in.k):
		return opInSP
	case c.hooksRead(in.k):
		return opLoadIO
	default:
		return in.op
	}
}

// selectStoreOp returns the fastest op that implements the OUT or STS instruction in.
func (c *Chip) selectStoreOp(in instruction) op {
	switch {
	case in.op == opOut && in.k == regSREG:
		return opOutSREG
	case in.op == opOut && isStackPointer(in.k):
		return opOutSP
	case c.hooksWrite(in.k), in.k > uint32(c.ramEnd):
		return opStoreIO
	case in.op == opSts && c.stack.isHeapPointer(in.k):
		return opStoreHeapPointer
	default:
		return in.op
	}
}

func isStackPointer(address uint32) bool { return address == regSPL || address == regSPH }

// specializeSkip converts an SBIS or SBIC to a memory test if its register has no read hook.
func (c *Chip) specializeSkip(in instruction) instruction {
	if c.hooksRead(in.k) {
		return in
	}
	plain := instruction{op: opSkipIfClear, cycles: in.cycles, d: uint8(in.k), r: in.r}
	if in.op == opSkipIfIOBitSet {
		plain.op = opSkipIfSet
	}
	return plain
}
