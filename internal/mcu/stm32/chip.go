// Package stm32 emulates the STM32F103, STM32F401, STM32F407 and STM32F411 as an mcu.MCU: a
// cortexm.Core with the peripherals of the reference manuals RM0008, RM0368, RM0090 and RM0383.
//
//	cortexm.Core ─► bus.go ─► one file for each peripheral ─► mcu.Circuit
//	                              └─► event.go, interrupt lines, dma.go
//
// family_f1.go and family_f4.go list each family's peripherals as data. No peripheral is ticked:
// it schedules its next event, and computes a counter when that is read. A register that no file
// implements reads as zero, and its use is reported with Circuit.Warn.
//
// Each peripheral's file lists what it does not emulate.
package stm32

import (
	"oledsnake/internal/diag"
	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/cortexm"
)

// Config selects the chip and its crystal.
type Config struct {
	Model *Model
	// CrystalHz is the frequency of the HSE oscillator, or 0 to infer it from the firmware.
	CrystalHz int
	// DisableSkipping is passed to cortexm.Config.
	DisableSkipping bool
}

// Chip is one microcontroller. It implements mcu.MCU, and the optional interfaces of that package for emulated chips.
type Chip struct {
	core    *cortexm.Core
	circuit mcu.Circuit
	program *Program
	config  Config
	family  *family

	clock
	// cycleEvents has deadlines in core cycles, and stops with the core's clock. timeEvents has
	// deadlines in nanoseconds, for the peripherals that have their own oscillator.
	cycleEvents, timeEvents eventQueue

	slots           [peripheralSpaceSize / slotSize]*device
	devices         []*device
	lineCounts      [cortexm.IRQCount]int // the number of asserted sources of each interrupt
	ccmRAM          []byte
	lastWrittenPort *gpio // saves WritePort the address decoding

	rcc     *rcc
	pwr     *pwr
	flash   *flashInterface
	exti    *exti
	pinMux  *pinMux
	rtc     backupDomain
	iwdg    *iwdg
	ports   [maxPortCount]*gpio
	timers  []*timer
	adcs    []*adc
	usarts  []*usart
	dma     dmaEngine
	console mcu.Console

	adcControl  uint32 // ADC_CCR of the F4 family
	backupWords [backupWordCount]uint32

	power        powerState
	restartEvent event
	pendingReset uint32 // the flag in RCC_CSR of a pending reset
	stop         mcu.Stop
	faults       faultLog
	polls        pollLog
	heap         heapLog
	earlierMinSP uint32 // before the last reset
	warnings     diag.Once[warningKey]
}

// New returns a chip at power-on. An error is a diag.Diagnostic.
func New(program *Program, config Config, circuit mcu.Circuit) (*Chip, error) {
	model := config.Model
	flash, err := program.buildFlash(model)
	if err != nil {
		return nil, err
	}
	c := &Chip{circuit: circuit, program: program, config: config, family: model.family, earlierMinSP: program.vectors[0]}
	c.hz = c.family.hsiHz
	c.cycleEvents.next = never
	c.timeEvents.next = never
	c.restartEvent.handler = restarter{c}
	c.ccmRAM = make([]byte, model.ccmSize)
	c.core = cortexm.New(cortexm.Config{
		Model:            c.family.core,
		FlashBase:        flashBase,
		Flash:            flash,
		RAMSize:          program.findRAMSize(model),
		VectorTable:      flashBase + program.vectorOffset,
		PriorityBits:     4,
		WatchedAddresses: append(program.listHaltFunctions(), program.listLibraryExits()...),
		DisableSkipping:  config.DisableSkipping,
	}, systemBus{c})
	c.core.SetStackLimit(program.stackLimit)
	c.observeHeap()
	c.observeMain()
	c.addDevices()
	c.resetPeripherals()
	c.resetBackupDomain()
	c.rcc.recordReset(c.family.rcc.powerOnFlags)
	return c, nil
}

// Run implements mcu.MCU.
func (c *Chip) Run(deadline mcu.Time) mcu.Stop {
	if c.stop.Reason == mcu.Crashed {
		return c.stop
	}
	c.flash.loadSavedPages()
	c.stop = mcu.Stop{}
	c.deadline = deadline
	if deadline-c.Now() >= minObservationTime {
		c.polls.runStartCycle = c.cycle
	}
	for c.stop.Reason == mcu.DeadlineReached && c.Now() < c.deadline {
		if c.power == stopMode && c.core.HasWakeup() {
			c.leaveStopMode()
		}
		horizon := min(c.deadline, mcu.Time(c.timeEvents.next))
		if c.power == runMode {
			c.runCore(c.toCycle(horizon))
		} else {
			c.setEpoch(max(horizon, c.Now()))
		}
		for c.timeEvents.next <= int64(c.Now()) {
			c.timeEvents.popEarliest().handler.handleEvent()
		}
		if c.pendingReset != 0 {
			c.resetSystem()
		}
	}
	return c.stop
}

// runCore executes up to endCycle or the next event, and handles the events whose deadline has passed.
func (c *Chip) runCore(endCycle int64) {
	stop := c.core.Run(min(endCycle, c.cycleEvents.next))
	c.syncWithCore()
	if stop.Reason != cortexm.DeadlineReached {
		c.handleCoreStop(stop)
	}
}

// Preempt implements mcu.MCU.
func (c *Chip) Preempt(deadline mcu.Time) {
	if deadline < c.deadline {
		c.deadline = deadline
		c.core.Preempt(c.toCycle(deadline))
	}
}

// Cycles returns the number of core cycles since power-on.
func (c *Chip) Cycles() int64 { return c.cycle }

// raiseStop makes Run return stop. An earlier stop has priority, unless this one is fatal.
func (c *Chip) raiseStop(stop mcu.Stop) {
	if c.stop.Reason == mcu.DeadlineReached || stop.Reason == mcu.Crashed {
		c.stop = stop
	}
	if stop.Reason != mcu.Faulted {
		c.flushTransmitters()
	}
	c.core.Preempt(0)
}

// interruptLine is one source of an interrupt request. Several sources may share an irq.
type interruptLine struct {
	irq        int
	isAsserted bool
}

func (c *Chip) setLine(line *interruptLine, isAsserted bool) {
	if isAsserted == line.isAsserted {
		return
	}
	line.isAsserted = isAsserted
	if isAsserted {
		c.lineCounts[line.irq]++
	} else {
		c.lineCounts[line.irq]--
	}
	c.core.SetIRQ(line.irq, c.lineCounts[line.irq] > 0)
}
