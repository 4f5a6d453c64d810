// Package avr emulates the ATmega328P, ATmega32U4 and ATmega2560 with cycle accuracy, as an [mcu.MCU].
//
// It is deterministic: the flash content and the timed inputs from the [mcu.Circuit] fix every result.
//
// The CPU (execute.go) runs until the next event's deadline or a peripheral access. Peripherals are not ticked: each
// has a file, in which it hooks its registers and schedules its events.
package avr

import (
	"cmp"

	"oledsnake/internal/diag"
	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/firmware"
)

const erasedWord = mcu.ErasedByte<<8 | mcu.ErasedByte

// Chip is one microcontroller, with its program.
type Chip struct {
	*cpu
	model   *Model
	program *Program
	circuit mcu.Circuit

	clock    clock
	deadline uint64 // the cycle at which the current run ends
	now      uint64 // cycles since power-on
	queue    *event // a linked list, ordered by deadline

	registers           [ioSpace]register
	acknowledge         [maxVectors]func() // the side effect of entering each vector's handler
	isInterruptDelayed  bool               // one instruction must run before the next interrupt
	state               state
	sleepMode           byte     // the SM bits of SMCR; sleepIdle while awake
	wakeMask            uint64   // the vectors that can interrupt in the current sleep mode
	stop                mcu.Stop // the details of the last TrapStop
	resetOrigin         resetOrigin
	exitPC, abortPC     uint32 // word addresses of the library functions, or 0 if unknown
	hasStoredOutsideRAM bool
	stack               stackMonitor
	failedAllocation    *mcu.Allocation

	ports         [portCount]port
	banks         [portCount / 2]mcu.BankState
	external      *externalInterrupts
	counters      []*counter
	captureTimers []*timer
	spi           *spi
	adc           *adc
	watchdog      *watchdog
	console       console

	eeprom            []byte
	eepromChangeCount int
}

// state is the execution state of the CPU.
type state uint8

const (
	running  state = iota
	spinning       // in a jump to its own address, until an interrupt
	sleeping
	crashed
)

var (
	_ mcu.MCU          = (*Chip)(nil)
	_ mcu.Inspector    = (*Chip)(nil)
	_ mcu.TimerOutputs = (*Chip)(nil)
	_ mcu.Storage      = (*Chip)(nil)
)

// Config describes the chip that a board has.
type Config struct {
	Model *Model
	// Frequency is the clock frequency in hertz, from 1 to 10^9. 0 selects the program's, or else DefaultFrequency.
	Frequency int
}

// New returns a chip at power-on, with program in its flash and EEPROM. It does not call circuit.
// An error is a diag.Diagnostic.
func New(program *Program, config Config, circuit mcu.Circuit) (*Chip, error) {
	model := config.Model
	// A program that was linked for the model fits, although a merged bootloader may not.
	if program.Model == nil && len(program.Flash) > model.FlashSize {
		return nil, diag.Pos{File: program.Image.File}.Errorf("the firmware is %d bytes, and the %s has only %d bytes of flash",
			len(program.Flash), model.Name, model.FlashSize)
	}
	c := &Chip{
		cpu:     newCPU(model, program.Flash),
		model:   model,
		program: program,
		circuit: circuit,
		clock:   newClock(cmp.Or(config.Frequency, program.Frequency, DefaultFrequency)),
		eeprom:  mcu.NewErasedMemory(model.EEPROMSize),
	}
	copy(c.eeprom, program.EEPROM)
	c.exitPC = c.findExit()
	if symbol, ok := program.Image.FindSymbol("abort"); ok && symbol.Kind == firmware.Function {
		c.abortPC = uint32(symbol.Address / 2)
	}
	c.reset(powerOnReset)
	c.monitorStack(program.variablesEnd, program.allocator.heapPointerAddress)
	return c, nil
}

// reset reinitializes the CPU and every peripheral, and sets the bit cause in MCUSR. RAM and EEPROM are preserved.
func (c *Chip) reset(cause byte) {
	causes := c.data[regMCUSR] | cause
	clear(c.data[ioStart:c.model.RAMStart])
	clear(c.registers[:])
	c.pc = 0
	c.sreg = 0
	c.sp = uint16(c.model.RAMEnd)
	c.stack.limit = c.stack.variablesEnd // the startup code empties the heap
	c.requests = 0
	c.deferred = instruction{op: opNop}
	c.state = running
	c.isInterruptDelayed = false
	c.counters = nil
	c.captureTimers = nil
	c.queue = &event{deadline: never}
	c.data[regMCUSR] = causes
	for vector := range c.acknowledge {
		c.acknowledge[vector] = func() {}
	}

	c.attachSystem()
	c.attachPower()
	c.attachExternalInterrupts()
	c.attachPorts()
	c.attachTimers()
	c.attachPrescalers()
	c.attachSPI()
	c.attachTWI()
	c.attachUSARTs()
	c.attachADC()
	c.attachEEPROM()
	c.attachWatchdog()
	if c.model.hasUSB {
		c.attachUSB()
	}
}

// Reset implements mcu.Resetter.
func (c *Chip) Reset() {
	c.reset(externalReset)
	c.resetOrigin = resetReported
}

// Cycles returns the number of cycles since power-on.
func (c *Chip) Cycles() uint64 { return c.now }

// Data returns the data space, not a copy: the 32 registers, the I/O registers, then RAM.
func (c *Chip) Data() []byte { return c.data[:c.model.RAMEnd+1] }

// Now implements mcu.MCU.
func (c *Chip) Now() mcu.Time { return c.clock.toTime(c.now) }

// Preempt implements mcu.MCU.
func (c *Chip) Preempt(deadline mcu.Time) { c.deadline = min(c.deadline, c.clock.toCycles(deadline)) }

// Run implements mcu.MCU.
func (c *Chip) Run(deadline mcu.Time) mcu.Stop {
	for c.deadline = c.clock.toCycles(deadline); ; {
		switch c.RunCycles(c.deadline) {
		case TrapNone:
			return mcu.Stop{}
		case TrapStop:
			return c.stop
		}
	}
}

// RunCycles executes until Cycles reaches deadline, which the last instruction may overshoot, or until a trap.
func (c *Chip) RunCycles(deadline uint64) Trap {
	c.deadline = deadline
	for c.state != crashed {
		c.fireEvents()
		if c.now >= c.deadline {
			return TrapNone
		}
		if c.requests&c.wakeMask != 0 && c.sreg&flagI != 0 && !c.isInterruptDelayed {
			if trap := c.enterInterrupt(); trap != TrapNone {
				return trap
			}
			continue
		}
		sliceEnd := min(c.deadline, c.queue.deadline)
		if c.state != running {
			c.now = sliceEnd
			continue
		}

		const maxBudget = 1 << 30 // fits a 32-bit int
		cycleBudget := int(min(sliceEnd-c.now, maxBudget))
		if c.isInterruptDelayed {
			cycleBudget = 1
		}
		c.now += uint64(cycleBudget - c.execute(cycleBudget))
		if c.deferred.op == opUndecoded {
			c.pc = (c.pc - 1) & c.pcMask
			if trap := c.prepareInstruction(); trap != TrapNone {
				return trap
			}
			if c.deferred.op == opUndecoded {
				continue
			}
		}
		c.isInterruptDelayed = false
		if trap := c.executeDeferred(); trap != TrapNone {
			return trap
		}
	}
	return TrapStop
}

// prepareInstruction decodes the instruction at the program counter. The instruction at the
// reset vector is executed here and then left undecoded, so that each arrival there is detected.
func (c *Chip) prepareInstruction() Trap {
	if c.pc != 0 {
		c.decodeInPlace()
		c.checkAllocation()
		return c.checkTermination()
	}
	if trap := c.enterResetVector(); trap != TrapNone {
		return trap
	}
	c.decodeInPlace()
	c.now += uint64(1 - c.execute(1))
	c.code[0] = instruction{}
	c.resetOrigin = resetByJump
	return TrapNone
}

// executeDeferred completes the instruction that execute stored in c.deferred.
func (c *Chip) executeDeferred() Trap {
	c.fireEvents()
	in := c.deferred
	address := uint16(in.k)
	switch in.op {
	case opLoadIO:
		c.pc += uint32(in.r)
		c.data[in.d] = c.read(address)
	case opLoadIOIndirect:
		c.data[in.d] = c.read(address)
		c.analyzeRead(address, c.pc, dynamicLookahead, in.d)
	case opStoreIO:
		c.pc += uint32(in.r)
		c.write(address, c.data[in.d])
		if address > c.ramEnd {
			return c.raiseStoreOutsideRAM(address)
		}
	case opStoreHeapPointer:
		c.pc++
		c.data[address] = c.data[in.d]
		c.handleHeapPointerStore()
	case opSetIOBit:
		c.write(address, c.readUnchangedBits(address)|in.r)
	case opClearIOBit:
		c.write(address, c.readUnchangedBits(address)&^in.r)
	case opSkipIfIOBitSet:
		c.skipIf(c.read(address)&in.r != 0)
	case opSkipIfIOBitClear:
		c.skipIf(c.read(address)&in.r == 0)
	case opInterruptsOn:
		c.isInterruptDelayed = true
	case opStackLow:
		return c.checkStack()
	case opStackMoved:
		return c.checkMovedStack()
	case opSpin:
		c.pc = in.k
		return c.suspendCPU(spinning)
	case opSleep:
		return c.sleep()
	case opWdr:
		c.watchdog.restart()
	case opSpm:
		c.warnUnmodelled(selfProgramming)
	case opBreak:
		return TrapBreak
	case opUnknown:
		return c.raiseUnknownOpcode()
	case opErased:
		if c.readWord(c.pc) != erasedWord {
			return c.raiseUnknownOpcode() // a single erased word lies within the code
		}
		return c.raiseErasedFlash()
	}
	return TrapNone
}

func (c *Chip) skipIf(condition bool) {
	if condition {
		wordCount := c.getWordCount(c.pc)
		c.pc += wordCount
		c.now += uint64(wordCount)
	}
}
