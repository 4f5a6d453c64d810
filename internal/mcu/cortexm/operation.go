package cortexm

import "math"

// opcode is the kind of an operation.
type opcode uint8

// The operations of execute. In the comments, d, n and m are registers, "operand" is m + immediate,
// and the address of a load or store is n + m<<shift + immediate.
const (
	opMoveImmediate opcode = iota // d = immediate
	opMove                        // d = m
	opMoveFlags                   // d = operand, setting N and Z
	opSetCarry                    // C = immediate
	opAddImmediate                // d = n + immediate
	opAdd                         // d = n + m<<shift
	opAddFlags                    // d = n + operand, setting NZCV
	opAddCarry
	opAddCarryFlags
	opSubtract
	opSubtractFlags
	opAnd
	opAndFlags
	opOr
	opOrFlags
	opXor
	opXorFlags

	// The shifts take their amount from the low byte of the operand. They are in the order of their
	// encodings, and each is followed by the variant that sets N, Z and C.
	opShiftLeft
	opShiftLeftFlags
	opShiftRight
	opShiftRightFlags
	opShiftSigned
	opShiftSignedFlags
	opRotate
	opRotateFlags

	opExtract          // d = n>>shift & immediate
	opExtractSigned    // d = n<<immediate >> shift, signed
	opInsert           // the bits of d in immediate come from n<<shift
	opCountZeros       // CLZ
	opMultiply         // d = n*m + register shift
	opMultiplyUnsigned // register shift:d = n*m, plus their old value if immediate is set
	opMultiplySigned
	opDivideUnsigned
	opDivideSigned

	opLoadWordImmediate // m is unused
	opLoadWord
	opLoadHalf
	opLoadSignedHalf
	opLoadByte
	opLoadSignedByte
	opStoreWordImmediate // m is unused
	opStoreWord
	opStoreHalf
	opStoreByte
	opPush // the registers in immediate, which take shift bytes
	opPop
	opAllocate     // SP -= immediate
	opCheckAligned // fault if n has a bit of immediate
	opUseFPU       // precedes each floating-point instruction

	opSetConstants // apply element immediate of constantSets and go to link, unless a checkpoint in between reaches the deadline
	opSkipUnless   // go to link unless the flags satisfy condition, subtracting immediate cycles

	// A direct branch has the target's address in immediate, and its block in link.
	opBranch
	opCall // also sets LR to the return address
	opBranchIf
	opBranchIfEqual
	opBranchIfNotEqual
	opBranchIfZero // CBZ
	opBranchIfNotZero
	opSubtractBranch // opSubtractFlags, fused with the conditional branch that follows
	opSubtractBranchIfEqual
	opSubtractBranchIfNotEqual
	opJump // to the address in m, which may be an exception return

	// The operations of executeSystem. Most have their instruction's encoding in immediate.

	opLink  // the block of a branch whose target was not yet translated; link is the branch
	opYield // makes execute return; executeOne inserts it temporarily
	opSpin
	opWatch
	opObserveCall
	opFault // raise the Fault in immediate
	opRotateExtend
	opSaturate
	opParallel
	opMiscellaneous
	opMultiplyDSP
	opFloat
	opLoadExclusive
	opStoreExclusive // of register m, with the status in d
	opClearExclusive
	opReadSpecial
	opWriteSpecial
	opChangeState
	opHint
	opSupervisorCall
)

// operation is one step of a translated instruction. Most instructions are a single operation.
type operation struct {
	opcode    opcode
	d, n, m   uint8
	shift     uint8
	condition uint16 // an element of conditionMasks
	immediate uint32
	link      uint16 // an index into Core.code; in a fused subtraction, that of its branch
	cycles    uint16 // from the start of the segment to the end of the instruction
}

// site is the instruction that an operation was translated from.
type site struct {
	address uint32
	size    uint8
	itState uint8
}

// operand is a register plus a constant. One of the two is zero.
type operand struct {
	register  uint8
	immediate uint32
}

func newRegisterOperand(register uint8) operand { return operand{register: register} }

func newImmediateOperand(value uint32) operand { return operand{register: regZero, immediate: value} }

// accessSize returns the number of bytes that a single load or store transfers.
func (o opcode) accessSize() uint32 {
	switch o {
	case opLoadByte, opLoadSignedByte, opStoreByte:
		return 1
	case opLoadHalf, opLoadSignedHalf, opStoreHalf:
		return 2
	default:
		return 4
	}
}

// findWrittenRegisters returns a bit for each register other than SP that op may change.
func (op *operation) findWrittenRegisters() uint64 {
	switch code := op.opcode; {
	case code <= opMultiply, code.isLoad():
		return 1 << op.d
	case code.isStore(), code == opPush, code == opAllocate, code >= opSkipUnless && code <= opBranchIfNotZero && code != opCall:
		return 0
	default:
		return math.MaxUint64
	}
}

func (o opcode) isSignedLoad() bool { return o == opLoadSignedHalf || o == opLoadSignedByte }

func (o opcode) isStore() bool { return o >= opStoreWordImmediate && o <= opStoreByte }

func (o opcode) isLoad() bool { return o >= opLoadWordImmediate && o <= opLoadSignedByte }

func (o opcode) isDirectBranch() bool { return o >= opBranch && o <= opBranchIfNotZero }
