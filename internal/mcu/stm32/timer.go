package stm32

import (
	"strings"

	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/cortexm"
)

// The basic, general-purpose and advanced timers (RM0008 14 to 17, RM0090 17 to 20). This file has
// the registers, timer_counter.go the time base, and timer_input.go what depends on pins.
// Not emulated: the output pins, the input filters, break inputs, DMA bursts, and triggers from other timers.
const (
	timCR1 = 4 * iota
	timCR2
	timSMCR
	timDIER
	timSR
	timEGR
	timCCMR1
	timCCMR2
	timCCER
	timCNT
	timPSC
	timARR
	timRCR
	timCCR1
	timCCR2
	timCCR3
	timCCR4
	timBDTR
)

// Bits of CR1, and of SR, EGR and DIER. The DMA enables in DIER are 8 bits higher.
const (
	timEnable        = 1 << 0
	timUpdateDisable = 1 << 1
	timOverflowOnly  = 1 << 2
	timOnePulse      = 1 << 3
	timCountsDown    = 1 << 4
	timCenterAligned = 3 << 5
	timPreloadARR    = 1 << 7

	timUpdate   = 1 << 0
	timChannel1 = 1 << 1
	timChannels = 15 << 1
	timTrigger  = 1 << 6

	timDMAShift         = 8
	timOvercaptureShift = 8
)

const timerChannelCount = 4

type timer struct {
	*device
	timerState
	number     uint32
	maxCount   uint32
	isAdvanced bool
	event      event
	lines      []interruptLine // for every flag, or for update, the channels and trigger
	requests   []dmaRequest    // for update, and for each channel
}

type timerState struct {
	cr1, cr2, smcr, dier, sr, ccer uint32
	ccmr                           [2]uint32
	count, psc, arr, rcr, bdtr     uint32
	ccr                            [timerChannelCount]uint32

	// The values that are in effect until the next update event.
	activePSC, activeARR, repetitionsLeft uint32
	activeCCR                             [timerChannelCount]uint32

	updatedAt      int64 // the cycle at which count was computed
	prescalerCount int64
	nextTickCycle  int64 // set by a read of CNT, and 0 after any other sync
	// firedEvents has the flags whose DMA requests and ADC triggers have yet to be sent.
	firedEvents uint32

	inputLevels   uint32 // a bit for each signal
	captureCounts [timerChannelCount]uint32
}

func newTimer(d *device) *timer {
	t := &timer{device: d, number: parseNumber(strings.TrimPrefix(d.name, "TIM")), maxCount: 0xFFFF, isAdvanced: len(d.irqs) > 1}
	if !d.isF1() && (t.number == 2 || t.number == 5) {
		t.maxCount = 0xFFFF_FFFF
	}
	for _, irq := range d.irqs {
		t.lines = append(t.lines, interruptLine{irq: irq})
	}
	t.requests = parseRequests(d.dma, 1+timerChannelCount)
	t.event.handler = t
	d.chip.timers = append(d.chip.timers, t)
	return t
}

func (t *timer) reset() {
	t.timerState = timerState{arr: t.maxCount, activeARR: t.maxCount, updatedAt: t.chip.cycle}
	t.update()
}

func (t *timer) findRegister(offset uint32) *uint32 {
	switch offset {
	case timCR1:
		return &t.cr1
	case timCR2:
		return &t.cr2
	case timSMCR:
		return &t.smcr
	case timDIER:
		return &t.dier
	case timSR:
		return &t.sr
	case timCCMR1, timCCMR2:
		return &t.ccmr[(offset-timCCMR1)/4]
	case timCCER:
		return &t.ccer
	case timCNT:
		return &t.count
	case timPSC:
		return &t.psc
	case timARR:
		return &t.arr
	case timRCR:
		return &t.rcr
	case timCCR1, timCCR2, timCCR3, timCCR4:
		return &t.ccr[(offset-timCCR1)/4]
	case timBDTR:
		return &t.bdtr
	default:
		return nil
	}
}

func (t *timer) read(offset uint32) (uint32, cortexm.Access) {
	if offset == timCNT && t.chip.cycle < t.nextTickCycle { // most polls of CNT precede the next tick
		return t.count, volatile
	}
	if offset == timCNT && t.isCountingCycles() {
		t.sync()
		t.nextTickCycle = t.findTickCycle(1)
		return t.count, volatile
	}
	register := t.findRegister(offset)
	switch channel := (offset - timCCR1) / 4; {
	case offset == timEGR:
		return 0, stable
	case register == nil:
		return 0, unmodelled
	case offset == timCR1 && t.cr1&timCenterAligned != 0 && t.isCountingCycles():
		t.sync()
		return *register, volatile
	case channel < timerChannelCount && t.isCapturing(channel) && t.sr&(timChannel1<<channel) != 0:
		t.sync()
		t.sr &^= timChannel1 << channel
		t.update()
		return *register, volatile
	default:
		return *register, stable
	}
}

func (t *timer) write(offset, value uint32) bool {
	register := t.findRegister(offset)
	if register == nil && offset != timEGR {
		return false
	}
	t.sync()
	switch offset {
	case timEGR:
		t.generateEvents(value)
	case timSR:
		t.sr &= value
	case timCR1:
		if t.cr1&value&timCenterAligned != 0 || t.isEncoder() { // the direction is then read-only
			value = replaceBits(value, timCountsDown, t.cr1)
		}
		countsOnlyUp := len(t.signals) < timerChannelCount
		t.cr1 = value & 0x3FF &^ selectIf(countsOnlyUp, timCountsDown|timCenterAligned)
	case timCNT, timARR, timCCR1, timCCR2, timCCR3, timCCR4:
		*register = value & t.maxCount
	case timRCR:
		t.rcr = selectIf(t.isAdvanced, value&0xFF)
	case timCR2, timSMCR, timCCMR1, timCCMR2, timCCER:
		*register = value & 0xFFFF
		t.configureInputs()
	default:
		*register = value & 0xFFFF
	}
	t.loadUnbufferedRegisters()
	t.update()
	return true
}

// loadUnbufferedRegisters makes ARR and each CCR take effect, unless it is preloaded until the next update event.
func (t *timer) loadUnbufferedRegisters() {
	const preloadCCR = 1 << 3 // OCxPE
	if t.cr1&timPreloadARR == 0 {
		t.activeARR = t.arr
	}
	for channel := range uint32(timerChannelCount) {
		if t.getChannelMode(channel)&preloadCCR == 0 {
			t.activeCCR[channel] = t.ccr[channel]
		}
	}
}

// IsTimerOutput implements mcu.TimerOutputs, except for the complementary outputs.
func (c *Chip) IsTimerOutput(pin mcu.Pin) bool {
	for _, t := range c.timers {
		for channel := range uint32(timerChannelCount) {
			if getField(t.ccer, 4*channel, 1) != 0 && t.isComparing(channel) && t.findOutputPin(int(channel)) == pin {
				return true
			}
		}
	}
	return false
}

// generateEvents applies a write to EGR.
func (t *timer) generateEvents(events uint32) {
	if events&timUpdate != 0 {
		t.reinitialize()
	}
	for channel := range uint32(timerChannelCount) {
		if events&(timChannel1<<channel) != 0 && t.isCapturing(channel) {
			t.capture(channel)
		}
	}
	t.raiseFlags(events & (timChannels | timTrigger))
}

func (t *timer) raiseFlags(flags uint32) {
	t.sr |= flags
	t.firedEvents |= flags
}

func (t *timer) handleEvent() {
	t.sync()
	t.update()
}

// update applies a change of state to the interrupts, the next event, DMA and the ADCs.
func (t *timer) update() {
	c := t.chip
	active := t.sr & t.dier & 0xFF
	if t.isAdvanced {
		c.setLine(&t.lines[0], active&timUpdate != 0)
		c.setLine(&t.lines[1], active&timChannels != 0)
		c.setLine(&t.lines[2], active&timTrigger != 0)
	} else {
		c.setLine(&t.lines[0], active != 0)
	}
	t.scheduleEvent()

	fired := t.firedEvents
	t.firedEvents = 0
	if fired == 0 {
		return
	}
	for i := range t.requests {
		if fired&(t.dier>>timDMAShift)>>i&1 != 0 {
			c.dma.pulseRequest(&t.requests[i])
		}
	}
	for _, converter := range c.adcs {
		if fired&t.findTriggerEvents(converter) != 0 {
			converter.start()
		}
	}
}

// findTriggerEvents returns the flags whose events start a conversion of converter.
func (t *timer) findTriggerEvents(converter *adc) uint32 {
	const masterModeUpdate, masterModeCompare, masterModeChannel1 = 2, 3, 4
	switch masterMode := getField(t.cr2, 4, 3); {
	case converter.trigger.timer != t.number:
		return 0
	case converter.trigger.channel != triggerOutput:
		return 1 << converter.trigger.channel
	case masterMode == masterModeUpdate:
		return timUpdate
	case masterMode >= masterModeCompare:
		return timChannel1 << (max(masterMode, masterModeChannel1) - masterModeChannel1)
	default:
		return 0
	}
}

// syncTimers must precede a change of the timers' clocks or listeners, and scheduleTimers must follow it.
func (c *Chip) syncTimers() {
	for _, t := range c.timers {
		t.sync()
	}
}

func (c *Chip) scheduleTimers() {
	for _, t := range c.timers {
		t.scheduleEvent()
	}
}
