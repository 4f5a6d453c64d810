// Package cortexm emulates the Cortex-M3 and Cortex-M4F: the ARMv7-M instruction set with the DSP
// and single-precision floating-point extensions, exceptions, the NVIC, SysTick, bit-banding and
// the DWT cycle counter. A vendor's peripherals are behind a [Bus].
//
//	Thumb code ─► decode_*.go ─► block of operations ─► execute.go       (registers, RAM and flash)
//	                                                       └─► execute_system.go ─► Bus, exceptions, FPU
//
// Time is counted in core clock cycles; timing.go has the model. Deadlines and interrupts are
// checked at checkpoints: after each taken branch, after an instruction that can unmask or wait for
// an interrupt, and at least every 64 instructions. Checkpoints depend only on the code, so results
// do not depend on how time is divided among calls of Run.
//
// Three optimizations skip work with no effect on any result: idle.go and counting_loop.go skip
// iterations of loops that wait, and constant_folding.go skips operations whose results are known.
//
// Not emulated: the MPU, debug and trace units, imprecise bus faults, and lazy stacking of
// floating-point registers, which are stacked at once. Accesses to their registers go to the Bus.
package cortexm

import "math"

// never is a cycle count later than every deadline.
const never = math.MaxInt64

// Model is a processor.
type Model uint8

// The processors.
const (
	M3 Model = iota
	M4F
)

// Config describes the core and its memories.
type Config struct {
	Model Model
	// FlashBase is the address of the flash, which is also mapped at address 0.
	FlashBase uint32
	// Flash is the content of the whole flash, of at most MaxFlashSize bytes.
	Flash []byte
	// RAMSize is the size of the RAM at RAMBase, at most MaxRAMSize.
	RAMSize uint32
	// VectorTable is the address of the vector table at reset.
	VectorTable uint32
	// PriorityBits is the number of implemented bits in an exception priority.
	PriorityBits int
	// WatchedAddresses has the instructions at which Run stops with WatchReached.
	WatchedAddresses []uint32
	// DisableSkipping executes every operation, even of an idle loop or a folded sequence. The results are the same.
	DisableSkipping bool
}

// Indexes into the register file. Those above the PC are not architectural.
const (
	regSP = 13
	regLR = 14
	regPC = 15 // valid only within an instruction that names the PC

	regZero    = 16 // always 0
	regTemp    = 17
	regDiscard = 18 // the destination of a comparison
	regUnused  = 19 // never read
	regS0      = 32 // the first of the 32 floating-point registers

	registerCount = 64
)

// registerFile is sized so that a uint8 index needs no bounds check.
type registerFile [math.MaxUint8 + 1]uint32

// state is the architectural state besides the register file.
type state struct {
	flags
	pc       uint32 // the address of the next instruction, at a checkpoint
	itState  uint8
	isARM    bool   // EPSR.T is clear, so the next instruction faults
	bankedSP uint32 // the stack pointer that is not in use

	exception uint32 // IPSR
	control   uint32
	primask   bool
	faultmask bool
	basepri   uint8
	fpscr     uint32

	isExclusive bool // the local monitor
	hasEvent    bool // the event register
}

// normalize returns s in a form in which equal flags compare equal.
func (s state) normalize() state {
	s.unpackFlags(s.packFlags())
	return s
}

// Core is one processor with its flash and RAM.
type Core struct {
	registers registerFile
	state

	cycles   int64 // at the start of the current segment; in a system operation, at its end
	deadline int64 // of the current Run
	stopAt   int64 // execute returns at the first checkpoint from this cycle on
	stop     Stop
	sleep    sleepState

	config      Config
	bus         Bus
	isFPUActive bool // a floating-point instruction needs neither an access check nor a new context
	spinAddress uint32
	stack       stackMonitor
	nvic        nvic
	scb         systemControl
	sysTick     sysTick
	dwt         dwt
	idle        idleDetector
	calls       callObserver

	memory
	codeCache
}

// New returns a core in its reset state.
func New(config Config, bus Bus) *Core {
	c := &Core{config: config, bus: bus}
	c.initMemory()
	c.entries = make([]uint16, len(config.Flash)/2)
	c.Reset()
	return c
}

// Reset restarts the code. RAM, flash and the cycle count keep their values.
func (c *Core) Reset() {
	clear(c.registers[:])
	c.state = state{}
	c.unpackFlags(0)
	c.sleep = awake
	c.isFPUActive = false
	c.spinAddress = 0
	c.nvic = nvic{}
	c.scb = newSystemControl(c.config.VectorTable)
	c.sysTick = sysTick{deadline: never}
	c.dwt = dwt{}
	c.waitStates = 0

	initialSP, _ := c.Read(c.scb.vectorTable, 4)
	entry, _ := c.Read(c.scb.vectorTable+4, 4)
	c.registers[regSP] = initialSP &^ 3
	c.registers[regLR] = math.MaxUint32
	c.setPC(entry)
	c.stack.reset(initialSP)

	c.codeBase = c.config.FlashBase
	if entry < c.flashSize {
		c.codeBase = 0
	}
	c.clearCode()
}

// Cycles returns the number of cycles since power-on.
func (c *Core) Cycles() int64 { return c.cycles }

// PC returns the address of the instruction that is accessing the Bus, or else of the last one executed.
func (c *Core) PC() uint32 { return c.lastAddress }

// SP returns the stack pointer that is in use.
func (c *Core) SP() uint32 { return c.registers[regSP] }

// LR returns the link register.
func (c *Core) LR() uint32 { return c.registers[regLR] }

// R0 returns the register that holds a function's first argument.
func (c *Core) R0() uint32 { return c.registers[0] }

// Preempt makes the current Run return at the first checkpoint from deadline on.
func (c *Core) Preempt(deadline int64) {
	c.deadline = min(c.deadline, deadline)
	c.stopAt = min(c.stopAt, deadline)
}

// Run executes until the first checkpoint at which Cycles has reached deadline, or until there is
// another reason to stop. It can then be called again.
func (c *Core) Run(deadline int64) Stop {
	c.deadline = deadline
	c.stop = Stop{}
	for c.stop.Reason == DeadlineReached && c.cycles < c.deadline {
		if c.cycles >= c.sysTick.deadline {
			c.updateSysTick()
		}
		horizon := min(c.deadline, c.sysTick.deadline)
		switch {
		case c.sleep != awake && !c.HasWakeup():
			c.cycles = horizon
		case c.sleep != awake:
			c.wake()
		case c.enterPendingException():
		case c.config.DisableSkipping:
			c.runBlocks(horizon)
		case c.cycles < c.idle.nextProbe:
			c.runBlocks(min(horizon, c.idle.nextProbe))
		default:
			c.probeIdleLoop(horizon)
		}
	}
	return c.stop
}

// runBlocks executes at least one block, and returns at the first checkpoint from stopAt on.
func (c *Core) runBlocks(stopAt int64) {
	c.stopAt = stopAt
	for {
		index, isCheckpoint := c.execute(c.findBlock())
		for {
			c.setLastOperation(index)
			if isCheckpoint || !c.executeSystem(index) {
				break
			}
			index, isCheckpoint = c.execute(index + 1)
		}
		if c.cycles >= c.stopAt {
			return
		}
	}
}

// executeOne executes the operation at index, with stopAt at 0. It returns the index of the next, or true at a checkpoint.
func (c *Core) executeOne(index uint16) (next uint16, isCheckpoint bool) {
	next = index + 1
	switch op := &c.code[index]; {
	case op.opcode == opSkipUnless && !c.satisfies(op.condition):
		next = op.link
	case op.opcode >= opSubtractBranch && op.opcode <= opSubtractBranchIfNotEqual:
		next++
	}
	nextOpcode := c.code[next].opcode
	c.code[next].opcode = opYield
	last, isCheckpoint := c.execute(index)
	c.code[next].opcode = nextOpcode
	if last == next {
		return next, false
	}
	c.setLastOperation(last)
	return next, isCheckpoint || !c.executeSystem(last)
}

func (c *Core) setLastOperation(index uint16) {
	c.lastIndex = index
	c.lastAddress = c.sites[index].address
}

// requestCheckpoint returns control to Run at the next checkpoint.
func (c *Core) requestCheckpoint() {
	c.stopAt = 0
	c.idle.hasSideEffect = true
}

// setStop makes Run return stop at the next checkpoint. An earlier stop has priority, unless it is a watch.
func (c *Core) setStop(stop Stop) {
	if c.stop.Reason == DeadlineReached || c.stop.Reason == WatchReached {
		c.stop = stop
	}
	c.requestCheckpoint()
}

// setPC branches to target, whose bit 0 selects the Thumb state.
func (c *Core) setPC(target uint32) {
	c.pc = target &^ 1
	c.isARM = target&1 == 0
	c.itState = 0
}
