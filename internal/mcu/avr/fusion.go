package avr

// fusions lists the instruction sequences that compilers emit most, longest first. Dispatch dominates the cost
// of an instruction, so each sequence has one case in execute, which computes only the flags that are live after it.
// The later instructions keep their own entries, as jump targets.
var fusions = [...]struct {
	sequence []op
	fused    op
}{
	{[]op{opAdd, opAdc, opAdc, opAdc}, opAdd32},
	{[]op{opAdc, opAdc, opAdc, opAdc}, opAdc32},
	{[]op{opSub, opSbc, opSbc, opSbc}, opSub32},
	{[]op{opCp, opCpc, opCpc, opCpc}, opCp32},
	{[]op{opAdd, opAdc}, opAddAdc},
	{[]op{opAdc, opAdc}, opAdcAdc},
	{[]op{opSub, opSbc}, opSubSbc},
	{[]op{opSbc, opSbc}, opSbcSbc},
	{[]op{opSubi, opSbci}, opSubiSbci},
	{[]op{opCp, opCpc}, opCpCpc},
	{[]op{opCpc, opCpc}, opCpcCpc},
	{[]op{opLsr, opRor}, opLsrRor},
	{[]op{opRor, opRor}, opRorRor},
	{[]op{opDec, opBrbc}, opDecBrbc},
	{[]op{opMov, opMov}, opMovMov},
	{[]op{opMovw, opMovw}, opMovwMovw},
	{[]op{opLdi, opLdi}, opLdiLdi},
	{[]op{opPop, opPop}, opPopPop},
	{[]op{opLds, opLds}, opLdsLds},
}

// fuseInstruction fuses in, the instruction at pc, with its successors if they form a sequence in fusions.
func (c *cpu) fuseInstruction(pc uint32, in instruction) instruction {
	nextPC := pc + c.getWordCount(pc)
	for _, fusion := range &fusions {
		if in.op != fusion.sequence[0] || !c.matchesSequence(nextPC, fusion.sequence[1:]) {
			continue
		}
		switch second := c.decode(nextPC); {
		case second.op == opBrbc:
			in.r = second.r
			in.k = second.k
		case second.op != opLds:
			in.k = uint32(second.d) | uint32(second.r)<<8
		case second.k >= uint32(c.ramStart):
			in.r = second.d
			in.k |= second.k << 16
		default: // the second load may have a hook
			return in
		}
		// A sequence of four reads its last two operand pairs from the entry of its third instruction.
		if thirdPC := pc + 2; len(fusion.sequence) == 4 && c.code[thirdPC].op == opUndecoded {
			c.code[thirdPC] = c.fuseInstruction(thirdPC, c.decode(thirdPC))
		}
		in.op = fusion.fused
		break
	}
	return in
}

// matchesSequence reports whether the words from pc decode to sequence, without passing the end of flash.
func (c *cpu) matchesSequence(pc uint32, sequence []op) bool {
	for _, expected := range sequence {
		if pc > c.pcMask || c.decode(pc).op != expected {
			return false
		}
		pc++
	}
	return true
}

func isFused(o op) bool { return o >= opAdd32 && o <= opLdsLds }

// secondD and secondR return the operands of the second instruction of any fused op except opLdsLds and opDecBrbc.
func (in *instruction) secondD() uint8 { return uint8(in.k) }
func (in *instruction) secondR() uint8 { return uint8(in.k >> 8) }
