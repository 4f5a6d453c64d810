package stm32

import "math/bits"

// isCountingCycles reports whether the counter advances with the timer's internal clock.
func (t *timer) isCountingCycles() bool {
	return t.cr1&timEnable != 0 && t.isClocked && t.activeARR != 0 && (t.smcr == 0 || t.usesInternalClock())
}

// getClockShift returns the base 2 logarithm of the core cycles in a timer clock. Timers run at twice the rate
// of a divided bus, or with TIMPRE at up to four times.
func (t *timer) getClockShift() uint {
	return uint(bits.Len64(uint64(t.getBusDivider()) >> (2 + getField(t.chip.rcc.getWord(rccDCKCFGR), 24, 1))))
}

// sync advances the counter to the current cycle.
func (t *timer) sync() {
	t.nextTickCycle = 0
	start := t.updatedAt
	t.updatedAt = t.chip.cycle
	if t.updatedAt == start || !t.isCountingCycles() {
		return
	}
	shift := t.getClockShift()
	t.advance(t.updatedAt>>shift - start>>shift)
	if t.firedEvents != 0 {
		t.firedEvents &= t.findObservedEvents() // the others may be long past
	}
}

// advance applies clockCount pulses to the prescaler.
func (t *timer) advance(clockCount int64) {
	clockCount += t.prescalerCount
	t.prescalerCount = 0
	for t.cr1&timEnable != 0 && t.activeARR != 0 {
		period := int64(t.activePSC) + 1
		tickCount, ticksToWrap := clockCount/period, t.countTicksToWrap()
		if tickCount < ticksToWrap {
			t.moveCounter(tickCount)
			t.prescalerCount = clockCount % period
			return
		}
		t.moveCounter(ticksToWrap - 1)
		clockCount -= ticksToWrap * period
		if t.wrapCounter() {
			// From an update event on the state is periodic, and one period raises every flag.
			if length := t.computeRepeatLength(); length > 0 && clockCount >= 2*length {
				clockCount = length + clockCount%length
			}
		}
	}
}

// computeRepeatLength returns a number of timer clocks after which the state recurs.
func (t *timer) computeRepeatLength() int64 {
	tickCount := int64(t.activeARR) + 1
	if t.cr1&timCenterAligned != 0 {
		tickCount = 2 * int64(t.activeARR)
	}
	return tickCount * (int64(t.rcr) + 1) * (int64(t.activePSC) + 1)
}

// countTicksToWrap returns the number of ticks until the next overflow or underflow.
func (t *timer) countTicksToWrap() int64 {
	distance := int64((t.activeARR - t.count) & t.maxCount)
	if t.cr1&timCountsDown != 0 {
		distance = int64(t.count)
	}
	if t.cr1&timCenterAligned != 0 {
		return max(distance, 1)
	}
	return distance + 1
}

// countTicksToMatch returns the number of ticks until the counter equals a channel's CCR, ignoring wraps.
func (t *timer) countTicksToMatch(channel uint32) int64 {
	distance := t.activeCCR[channel] - t.count
	if t.cr1&timCountsDown != 0 {
		distance = -distance
	}
	return int64((distance-1)&t.maxCount) + 1
}

// reportsMatches reports whether a match sets its flag in the current direction. CMS has a bit for down and one for up.
func (t *timer) reportsMatches() bool {
	mode := getField(t.cr1, 5, 2)
	return mode == 0 || mode&(2>>getField(t.cr1, 4, 1)) != 0
}

// moveCounter counts tickCount ticks, which do not reach a wrap.
func (t *timer) moveCounter(tickCount int64) {
	for channel := range uint32(timerChannelCount) {
		if t.countTicksToMatch(channel) <= tickCount && t.isComparing(channel) && t.reportsMatches() {
			t.raiseFlags(timChannel1 << channel)
		}
	}
	if t.cr1&timCountsDown != 0 {
		tickCount = -tickCount
	}
	t.count = (t.count + uint32(tickCount)) & t.maxCount
}

// wrapCounter counts the tick that overflows or underflows, and reports whether the repetition counter has expired.
func (t *timer) wrapCounter() (hasExpired bool) {
	hasExpired = t.repetitionsLeft == 0
	switch {
	case !hasExpired:
		t.repetitionsLeft--
	case t.cr1&timUpdateDisable == 0:
		t.loadShadowRegisters()
		t.raiseFlags(timUpdate)
		t.cr1 &^= selectIf(t.cr1&timOnePulse != 0, timEnable)
	}
	t.cr1 ^= selectIf(t.cr1&timCenterAligned != 0, timCountsDown)
	t.count = selectIf(t.cr1&timCountsDown != 0, t.activeARR)
	isCenterAlignedUnderflow := t.cr1&timCenterAligned != 0 && t.cr1&timCountsDown == 0
	for channel, value := range t.activeCCR {
		if (value == t.count || value > t.activeARR && !isCenterAlignedUnderflow) && t.isComparing(uint32(channel)) {
			t.raiseFlags(timChannel1 << channel)
		}
	}
	return hasExpired
}

func (t *timer) loadShadowRegisters() {
	t.activePSC = t.psc
	t.activeARR = t.arr
	t.activeCCR = t.ccr
	t.repetitionsLeft = t.rcr
}

// reinitialize restarts the counter, for UG or a trigger in reset mode.
func (t *timer) reinitialize() {
	if t.cr1&timUpdateDisable == 0 {
		t.loadShadowRegisters()
		t.raiseFlags(selectIf(t.cr1&timOverflowOnly == 0, timUpdate))
	}
	t.cr1 &^= selectIf(t.cr1&timCenterAligned != 0, timCountsDown)
	t.count = selectIf(t.cr1&timCountsDown != 0 && !t.isEncoder(), t.activeARR)
	t.prescalerCount = 0
}

// findObservedEvents returns the flags whose every event has an effect on DMA or an ADC.
func (t *timer) findObservedEvents() uint32 {
	events := t.dier >> timDMAShift
	for _, converter := range t.chip.adcs {
		events |= t.findTriggerEvents(converter)
	}
	return events
}

// scheduleEvent schedules the next tick that can change a flag or have another effect. A timer
// whose flags are never cleared, as for PWM, needs no events.
func (t *timer) scheduleEvent() {
	c := t.chip
	if !t.isCountingCycles() {
		c.cycleEvents.cancel(&t.event)
		return
	}
	events := ^t.sr | t.findObservedEvents()
	isNeeded := events&timUpdate != 0 || t.cr1&timOnePulse != 0 || t.arr != t.activeARR
	tickCount := t.countTicksToWrap()
	for channel := range uint32(timerChannelCount) {
		if events&(timChannel1<<channel) != 0 && t.isComparing(channel) {
			isNeeded = true
			tickCount = min(tickCount, t.countTicksToMatch(channel))
		}
	}
	if !isNeeded {
		c.cycleEvents.cancel(&t.event)
		return
	}
	c.scheduleAfter(&t.event, t.findTickCycle(tickCount)-c.cycle)
}

// findTickCycle returns the cycle at which tickCount ticks have passed since the last sync.
func (t *timer) findTickCycle(tickCount int64) int64 {
	shift := t.getClockShift()
	clockCount := tickCount*(int64(t.activePSC)+1) - t.prescalerCount
	return (t.updatedAt>>shift + clockCount) << shift
}
