package avr

// execute runs instructions for cycleBudget cycles, or until one needs more than the CPU and plain memory. It stores
// that instruction, or a NOP, in c.deferred, and returns the remaining budget, which may be negative.
//
// The case of a fused sequence (fusion.go) falls through to a shorter one if the budget ends within it.
//
// This is the inner loop: every call in it must be inlined, so that its variables stay in host registers. Benchmark
// any change. Declaring in as the loop variable makes the compiler compute its address only once.
func (c *cpu) execute(cycleBudget int) int {
	pc := c.pc
	sp := c.sp
	sreg := c.sreg
	c.deferred = instruction{op: opNop}

loop:
	for in := &c.code[pc%maxWords]; cycleBudget > 0; in = &c.code[pc%maxWords] {
		pc++
		cycleBudget -= int(in.cycles)

		// A sixth of all instructions are branches, and the host predicts this test better than the indirect jump of the switch.
		if in.op == opBrbs || in.op == opBrbc {
			if isSet := sreg&in.r != 0; isSet == (in.op == opBrbs) {
				pc = in.k
				cycleBudget--
			}
			continue
		}

		switch in.op {
		case opNop:
		case opMovMov:
			if cycleBudget > 0 {
				c.data[in.d] = c.data[in.r]
				c.data[in.secondD()] = c.data[in.secondR()]
				pc++
				cycleBudget--
				continue
			}
			fallthrough
		case opMov:
			c.data[in.d] = c.data[in.r]
		case opMovwMovw:
			if cycleBudget > 0 {
				d, r := uint(in.d), uint(in.r)
				c.data[d] = c.data[r]
				c.data[d+1] = c.data[r+1]
				d, r = uint(in.secondD()), uint(in.secondR())
				c.data[d] = c.data[r]
				c.data[d+1] = c.data[r+1]
				pc++
				cycleBudget--
				continue
			}
			fallthrough
		case opMovw:
			d, r := uint(in.d), uint(in.r)
			c.data[d] = c.data[r]
			c.data[d+1] = c.data[r+1]
		case opLdiLdi:
			if cycleBudget > 0 {
				c.data[in.d] = in.r
				c.data[in.secondD()] = in.secondR()
				pc++
				cycleBudget--
				continue
			}
			fallthrough
		case opLdi:
			c.data[in.d] = in.r

		// Addition and subtraction. SBC, SBCI and CPC can clear Z but never set it.
		case opAdd32:
			if cycleBudget > 2 {
				third := &c.code[(pc+1)%maxWords]
				byte0 := uint32(c.data[in.d]) + uint32(c.data[in.r])
				c.data[in.d] = byte(byte0)
				byte1 := uint32(c.data[in.secondD()]) + uint32(c.data[in.secondR()]) + byte0>>8&1
				c.data[in.secondD()] = byte(byte1)
				byte2 := uint32(c.data[third.d]) + uint32(c.data[third.r]) + byte1>>8&1
				c.data[third.d] = byte(byte2)
				a, b := uint32(c.data[third.secondD()]), uint32(c.data[third.secondR()])
				high := a + b + byte2>>8&1
				c.data[third.secondD()] = byte(high)
				sreg = sreg&^sumFlags | c.computeSumFlags(a, b, high)
				pc += 3
				cycleBudget -= 3
				continue
			}
			fallthrough
		case opAddAdc:
			if cycleBudget > 0 {
				low := uint32(c.data[in.d]) + uint32(c.data[in.r])
				c.data[in.d] = byte(low)
				a, b := uint32(c.data[in.secondD()]), uint32(c.data[in.secondR()])
				high := a + b + low>>8&1
				c.data[in.secondD()] = byte(high)
				sreg = sreg&^sumFlags | c.computeSumFlags(a, b, high)
				pc++
				cycleBudget--
				continue
			}
			fallthrough
		case opAdd:
			a, b := uint32(c.data[in.d]), uint32(c.data[in.r])
			sum := a + b
			c.data[in.d] = byte(sum)
			sreg = sreg&^sumFlags | c.computeSumFlags(a, b, sum)
		case opAdc32:
			if cycleBudget > 2 {
				third := &c.code[(pc+1)%maxWords]
				byte0 := uint32(c.data[in.d]) + uint32(c.data[in.r]) + uint32(sreg&flagC)
				c.data[in.d] = byte(byte0)
				byte1 := uint32(c.data[in.secondD()]) + uint32(c.data[in.secondR()]) + byte0>>8&1
				c.data[in.secondD()] = byte(byte1)
				byte2 := uint32(c.data[third.d]) + uint32(c.data[third.r]) + byte1>>8&1
				c.data[third.d] = byte(byte2)
				a, b := uint32(c.data[third.secondD()]), uint32(c.data[third.secondR()])
				high := a + b + byte2>>8&1
				c.data[third.secondD()] = byte(high)
				sreg = sreg&^sumFlags | c.computeSumFlags(a, b, high)
				pc += 3
				cycleBudget -= 3
				continue
			}
			fallthrough
		case opAdcAdc:
			if cycleBudget > 0 {
				low := uint32(c.data[in.d]) + uint32(c.data[in.r]) + uint32(sreg&flagC)
				c.data[in.d] = byte(low)
				a, b := uint32(c.data[in.secondD()]), uint32(c.data[in.secondR()])
				high := a + b + low>>8&1
				c.data[in.secondD()] = byte(high)
				sreg = sreg&^sumFlags | c.computeSumFlags(a, b, high)
				pc++
				cycleBudget--
				continue
			}
			fallthrough
		case opAdc:
			a, b := uint32(c.data[in.d]), uint32(c.data[in.r])
			sum := a + b + uint32(sreg&flagC)
			c.data[in.d] = byte(sum)
			sreg = sreg&^sumFlags | c.computeSumFlags(a, b, sum)
		case opSub32:
			if cycleBudget > 2 {
				third := &c.code[(pc+1)%maxWords]
				byte0 := uint32(c.data[in.d]) - uint32(c.data[in.r])
				c.data[in.d] = byte(byte0)
				byte1 := uint32(c.data[in.secondD()]) - uint32(c.data[in.secondR()]) - byte0>>8&1
				c.data[in.secondD()] = byte(byte1)
				byte2 := uint32(c.data[third.d]) - uint32(c.data[third.r]) - byte1>>8&1
				c.data[third.d] = byte(byte2)
				a, b := uint32(c.data[third.secondD()]), uint32(c.data[third.secondR()])
				high := a - b - byte2>>8&1
				c.data[third.secondD()] = byte(high)
				sreg = sreg&^sumFlags | c.computeSumFlags(a, b, high)&(c.resultFlags[byte(byte0|byte1|byte2)]|^byte(flagZ))
				pc += 3
				cycleBudget -= 3
				continue
			}
			fallthrough
		case opSubSbc:
			if cycleBudget > 0 {
				low := uint32(c.data[in.d]) - uint32(c.data[in.r])
				c.data[in.d] = byte(low)
				a, b := uint32(c.data[in.secondD()]), uint32(c.data[in.secondR()])
				high := a - b - low>>8&1
				c.data[in.secondD()] = byte(high)
				sreg = sreg&^sumFlags | c.computeSumFlags(a, b, high)&(c.resultFlags[byte(low)]|^byte(flagZ))
				pc++
				cycleBudget--
				continue
			}
			fallthrough
		case opSub:
			a, b := uint32(c.data[in.d]), uint32(c.data[in.r])
			c.data[in.d] = byte(a - b)
			sreg = sreg&^sumFlags | c.computeSumFlags(a, b, a-b)
		case opSubiSbci:
			if cycleBudget > 0 {
				low := uint32(c.data[in.d]) - uint32(in.r)
				c.data[in.d] = byte(low)
				a, b := uint32(c.data[in.secondD()]), uint32(in.secondR())
				high := a - b - low>>8&1
				c.data[in.secondD()] = byte(high)
				sreg = sreg&^sumFlags | c.computeSumFlags(a, b, high)&(c.resultFlags[byte(low)]|^byte(flagZ))
				pc++
				cycleBudget--
				continue
			}
			fallthrough
		case opSubi:
			a, b := uint32(c.data[in.d]), uint32(in.r)
			c.data[in.d] = byte(a - b)
			sreg = sreg&^sumFlags | c.computeSumFlags(a, b, a-b)
		case opSbcSbc:
			if cycleBudget > 0 {
				low := uint32(c.data[in.d]) - uint32(c.data[in.r]) - uint32(sreg&flagC)
				c.data[in.d] = byte(low)
				a, b := uint32(c.data[in.secondD()]), uint32(c.data[in.secondR()])
				high := a - b - low>>8&1
				c.data[in.secondD()] = byte(high)
				sreg = sreg&^sumFlags | c.computeSumFlags(a, b, high)&(c.resultFlags[byte(low)]&sreg|^byte(flagZ))
				pc++
				cycleBudget--
				continue
			}
			fallthrough
		case opSbc:
			a, b := uint32(c.data[in.d]), uint32(c.data[in.r])
			difference := a - b - uint32(sreg&flagC)
			c.data[in.d] = byte(difference)
			sreg = sreg&^sumFlags | c.computeSumFlags(a, b, difference)&(sreg|^byte(flagZ))
		case opSbci:
			a, b := uint32(c.data[in.d]), uint32(in.r)
			difference := a - b - uint32(sreg&flagC)
			c.data[in.d] = byte(difference)
			sreg = sreg&^sumFlags | c.computeSumFlags(a, b, difference)&(sreg|^byte(flagZ))
		case opCp32:
			if cycleBudget > 2 {
				third := &c.code[(pc+1)%maxWords]
				byte0 := uint32(c.data[in.d]) - uint32(c.data[in.r])
				byte1 := uint32(c.data[in.secondD()]) - uint32(c.data[in.secondR()]) - byte0>>8&1
				byte2 := uint32(c.data[third.d]) - uint32(c.data[third.r]) - byte1>>8&1
				a, b := uint32(c.data[third.secondD()]), uint32(c.data[third.secondR()])
				high := a - b - byte2>>8&1
				sreg = sreg&^sumFlags | c.computeSumFlags(a, b, high)&(c.resultFlags[byte(byte0|byte1|byte2)]|^byte(flagZ))
				pc += 3
				cycleBudget -= 3
				continue
			}
			fallthrough
		case opCpCpc:
			if cycleBudget > 0 {
				low := uint32(c.data[in.d]) - uint32(c.data[in.r])
				a, b := uint32(c.data[in.secondD()]), uint32(c.data[in.secondR()])
				high := a - b - low>>8&1
				sreg = sreg&^sumFlags | c.computeSumFlags(a, b, high)&(c.resultFlags[byte(low)]|^byte(flagZ))
				pc++
				cycleBudget--
				continue
			}
			fallthrough
		case opCp:
			a, b := uint32(c.data[in.d]), uint32(c.data[in.r])
			sreg = sreg&^sumFlags | c.computeSumFlags(a, b, a-b)
		case opCpi:
			a, b := uint32(c.data[in.d]), uint32(in.r)
			sreg = sreg&^sumFlags | c.computeSumFlags(a, b, a-b)
		case opCpcCpc:
			if cycleBudget > 0 {
				low := uint32(c.data[in.d]) - uint32(c.data[in.r]) - uint32(sreg&flagC)
				a, b := uint32(c.data[in.secondD()]), uint32(c.data[in.secondR()])
				high := a - b - low>>8&1
				sreg = sreg&^sumFlags | c.computeSumFlags(a, b, high)&(c.resultFlags[byte(low)]&sreg|^byte(flagZ))
				pc++
				cycleBudget--
				continue
			}
			fallthrough
		case opCpc:
			a, b := uint32(c.data[in.d]), uint32(c.data[in.r])
			difference := a - b - uint32(sreg&flagC)
			sreg = sreg&^sumFlags | c.computeSumFlags(a, b, difference)&(sreg|^byte(flagZ))
		case opNeg:
			b := uint32(c.data[in.d])
			c.data[in.d] = byte(-b)
			sreg = sreg&^sumFlags | c.computeSumFlags(0, b, -b)
		case opDelayLoop:
			// Skip the iterations that fit in the budget. The SBIW below then sets every flag that they would.
			const iterationCycles = 4
			count := c.readPair(in.d)
			skippedCount := min(int(count-1), (cycleBudget+1)/iterationCycles)
			c.writePair(in.d, count-uint16(skippedCount))
			cycleBudget -= skippedCount * iterationCycles
			fallthrough
		case opAdiw, opSbiw:
			a := uint32(c.readPair(in.d))
			result := a + uint32(in.r)
			if in.op != opAdiw {
				result = a - uint32(in.r)
			}
			c.writePair(in.d, uint16(result))
			lowZeroMask := c.resultFlags[byte(result)] | ^byte(flagZ)
			sreg = sreg&^shiftFlags | c.computeSumFlags(a>>8, 0, result>>8)&shiftFlags&lowZeroMask
		case opInc:
			a := uint32(c.data[in.d])
			c.data[in.d] = byte(a + 1)
			sreg = sreg&^logicFlags | c.computeSumFlags(a, 1, a+1)&logicFlags
		case opDecBrbc:
			if cycleBudget > 0 {
				a := uint32(c.data[in.d])
				c.data[in.d] = byte(a - 1)
				sreg = sreg&^logicFlags | c.computeSumFlags(a, 1, a-1)&logicFlags
				pc++
				cycleBudget--
				if sreg&in.r == 0 {
					pc = in.k
					cycleBudget--
				}
				continue
			}
			fallthrough
		case opDec:
			a := uint32(c.data[in.d])
			c.data[in.d] = byte(a - 1)
			sreg = sreg&^logicFlags | c.computeSumFlags(a, 1, a-1)&logicFlags

		// Logic and shifts.
		case opAnd:
			result := c.data[in.d] & c.data[in.r]
			c.data[in.d] = result
			sreg = sreg&^logicFlags | c.resultFlags[result]
		case opAndi:
			result := c.data[in.d] & in.r
			c.data[in.d] = result
			sreg = sreg&^logicFlags | c.resultFlags[result]
		case opOr:
			result := c.data[in.d] | c.data[in.r]
			c.data[in.d] = result
			sreg = sreg&^logicFlags | c.resultFlags[result]
		case opOri:
			result := c.data[in.d] | in.r
			c.data[in.d] = result
			sreg = sreg&^logicFlags | c.resultFlags[result]
		case opEor:
			result := c.data[in.d] ^ c.data[in.r]
			c.data[in.d] = result
			sreg = sreg&^logicFlags | c.resultFlags[result]
		case opCom:
			result := ^c.data[in.d]
			c.data[in.d] = result
			sreg = sreg&^logicFlags | c.resultFlags[result] | flagC
		case opLsrRor:
			if cycleBudget > 0 {
				high := c.data[in.d]
				c.data[in.d] = high >> 1
				low := c.data[in.secondD()]
				result := low>>1 | high<<7
				c.data[in.secondD()] = result
				sreg = sreg&^shiftFlags | c.rightShiftFlags[uint(low&1)<<8|uint(result)]
				pc++
				cycleBudget--
				continue
			}
			fallthrough
		case opLsr:
			a := c.data[in.d]
			c.data[in.d] = a >> 1
			sreg = sreg&^shiftFlags | c.rightShiftFlags[uint(a&1)<<8|uint(a>>1)]
		case opRorRor:
			if cycleBudget > 0 {
				high := c.data[in.d]
				c.data[in.d] = high>>1 | sreg<<7
				low := c.data[in.secondD()]
				result := low>>1 | high<<7
				c.data[in.secondD()] = result
				sreg = sreg&^shiftFlags | c.rightShiftFlags[uint(low&1)<<8|uint(result)]
				pc++
				cycleBudget--
				continue
			}
			fallthrough
		case opRor:
			a := c.data[in.d]
			result := a>>1 | sreg<<7
			c.data[in.d] = result
			sreg = sreg&^shiftFlags | c.rightShiftFlags[uint(a&1)<<8|uint(result)]
		case opAsr:
			a := c.data[in.d]
			result := byte(int8(a) >> 1)
			c.data[in.d] = result
			sreg = sreg&^shiftFlags | c.rightShiftFlags[uint(a&1)<<8|uint(result)]
		case opSwap:
			a := c.data[in.d]
			c.data[in.d] = a<<4 | a>>4

		// Multiplication, with the product in r1:r0.
		case opMul:
			product := uint16(c.data[in.d]) * uint16(c.data[in.r])
			c.writePair(0, product)
			sreg = sreg&^(flagZ|flagC) | byte(product>>15) | c.resultFlags[byte(product|product>>8)]&flagZ
		case opMulSigned:
			a, b := uint16(c.data[in.d]), uint16(c.data[in.r])
			if in.k&mulSignedD != 0 {
				a = uint16(int8(a))
			}
			if in.k&mulSignedR != 0 {
				b = uint16(int8(b))
			}
			product := a * b
			sreg = sreg&^(flagZ|flagC) | byte(product>>15)
			if in.k&mulFractional != 0 {
				product <<= 1
			}
			c.writePair(0, product)
			sreg |= c.resultFlags[byte(product|product>>8)] & flagZ

		// Bit operations.
		case opBst:
			sreg &^= flagT
			if c.data[in.d]&in.r != 0 {
				sreg |= flagT
			}
		case opBld:
			c.data[in.d] &^= in.r
			if sreg&flagT != 0 {
				c.data[in.d] |= in.r
			}
		case opBclr:
			sreg &^= in.r
		case opBset:
			raisedFlags := in.r &^ sreg
			sreg |= in.r
			if raisedFlags&flagI != 0 && c.mayInterrupt(cycleBudget) {
				c.deferred.op = opInterruptsOn
				break loop
			}

		// Jumps and skips.
		case opJump:
			pc = in.k
		case opIjmp:
			c.lastIndirectPC = pc - 1
			pc = (uint32(c.readPair(regZ)) | uint32(c.data[regEIND]&in.r)<<16) & c.pcMask
		case opCall:
			sp = c.pushReturn(sp, pc+uint32(in.r))
			pc = in.k
			if sp < c.minSP {
				c.deferred.op = opStackLow
				break loop
			}
		case opIcall:
			c.lastIndirectPC = pc - 1
			sp = c.pushReturn(sp, pc)
			pc = (uint32(c.readPair(regZ)) | uint32(c.data[regEIND]&in.r)<<16) & c.pcMask
			if sp < c.minSP {
				c.deferred.op = opStackLow
				break loop
			}
		case opRet, opReti:
			c.lastIndirectPC = pc - 1
			pc = 0
			if c.hasLongPC {
				sp++
				pc = uint32(c.data[sp]) << 16
			}
			pc = (pc | uint32(c.data[sp+1])<<8 | uint32(c.data[sp+2])) & c.pcMask
			sp += 2
			if in.op == opReti {
				sreg |= flagI
				c.deferred.op = opInterruptsOn
				break loop
			}
		case opCpse:
			if c.data[in.d] == c.data[in.r] {
				cycleBudget -= int(in.k)
				pc += in.k
			}
		case opSkipIfSet:
			if c.data[in.d]&in.r != 0 {
				cycleBudget -= int(in.k)
				pc += in.k
			}
		case opSkipIfClear:
			if c.data[in.d]&in.r == 0 {
				cycleBudget -= int(in.k)
				pc += in.k
			}

		// Loads and stores. An access outside RAM is deferred.
		case opIn:
			c.data[in.d] = c.data[uint16(in.k)]
		case opOut:
			c.data[uint16(in.k)] = c.data[in.d]
		case opLdsLds:
			if cycleBudget > 0 {
				c.data[in.d] = c.data[uint16(in.k)]
				c.data[in.r] = c.data[in.k>>16]
				pc += 3
				cycleBudget -= 2
				continue
			}
			fallthrough
		case opLds:
			c.data[in.d] = c.data[uint16(in.k)]
			pc++
		case opSts:
			c.data[uint16(in.k)] = c.data[in.d]
			pc++
		case opLd:
			address := c.readPair(in.r) + uint16(in.k)
			if address < c.ramStart {
				c.deferred = instruction{op: opLoadIOIndirect, d: in.d, k: uint32(address)}
				break loop
			}
			c.data[in.d] = c.data[address]
		case opLdIncrement:
			address := c.readPair(in.r)
			c.writePair(in.r, address+1)
			if address < c.ramStart {
				c.deferred = instruction{op: opLoadIOIndirect, d: in.d, k: uint32(address)}
				break loop
			}
			c.data[in.d] = c.data[address]
		case opLdDecrement:
			address := c.readPair(in.r) - 1
			c.writePair(in.r, address)
			if address < c.ramStart {
				c.deferred = instruction{op: opLoadIOIndirect, d: in.d, k: uint32(address)}
				break loop
			}
			c.data[in.d] = c.data[address]
		case opSt:
			address := c.readPair(in.r) + uint16(in.k)
			if address-c.ramStart >= c.ramSize {
				c.deferred = instruction{op: opStoreIO, d: in.d, k: uint32(address)}
				break loop
			}
			c.data[address] = c.data[in.d]
		case opStIncrement:
			address := c.readPair(in.r)
			c.writePair(in.r, address+1)
			if address-c.ramStart >= c.ramSize {
				c.deferred = instruction{op: opStoreIO, d: in.d, k: uint32(address)}
				break loop
			}
			c.data[address] = c.data[in.d]
		case opStDecrement:
			address := c.readPair(in.r) - 1
			c.writePair(in.r, address)
			if address-c.ramStart >= c.ramSize {
				c.deferred = instruction{op: opStoreIO, d: in.d, k: uint32(address)}
				break loop
			}
			c.data[address] = c.data[in.d]
		case opLpm:
			address := c.readPair(regZ)
			c.writePair(regZ, address+uint16(in.k))
			c.data[in.d] = c.flash[address&uint16(c.pcMask<<1|1)]
		case opElpm:
			address := uint32(c.data[regRAMPZ])<<16 | uint32(c.readPair(regZ))
			c.writePair(regZ, uint16(address+in.k))
			c.data[regRAMPZ] = byte((address+in.k)>>16) & rampzBits
			c.data[in.d] = c.flash[address%(2*maxWords)]

		// The stack pointer and the status register.
		case opPush:
			c.data[sp] = c.data[in.d]
			sp--
			if sp < c.minSP {
				c.deferred.op = opStackLow
				break loop
			}
		case opPopPop:
			if cycleBudget > 0 {
				c.data[in.d] = c.data[sp+1]
				c.data[in.secondD()] = c.data[sp+2]
				sp += 2
				pc++
				cycleBudget -= 2
				continue
			}
			fallthrough
		case opPop:
			sp++
			c.data[in.d] = c.data[sp]
		case opInSP:
			c.data[in.d] = byte(sp >> (in.r & 8))
		case opOutSP:
			sp = sp&(0xFF00>>(in.r&8)) | uint16(c.data[in.d])<<(in.r&8)
			if sp < c.minSP || sp > c.ramEnd {
				c.deferred.op = opStackMoved
				break loop
			}
		case opInSREG:
			c.data[in.d] = sreg
		case opOutSREG:
			raisedFlags := c.data[in.d] &^ sreg
			sreg = c.data[in.d]
			if raisedFlags&flagI != 0 && c.mayInterrupt(cycleBudget) {
				c.deferred.op = opInterruptsOn
				break loop
			}

		default:
			c.deferred = *in
			break loop
		}
	}

	c.pc = pc
	c.sp = sp
	c.sreg = sreg
	return cycleBudget
}

// mayInterrupt reports whether an interrupt is requested, or an event that may request one has reached its deadline.
func (c *cpu) mayInterrupt(cycleBudget int) bool { return c.requests != 0 || cycleBudget <= 0 }
