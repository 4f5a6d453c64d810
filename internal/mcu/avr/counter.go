package avr

// counter is the counter unit of a timer; timer.go and timer4.go add the registers. The count and flags are computed
// on demand, and an event is scheduled only while an interrupt is enabled.
type counter struct {
	*Chip
	number            int
	regTIFR, regTIMSK uint16
	overflow          timerInterrupt
	capture           timerInterrupt // set by input capture, or at TOP when ICRn defines TOP
	units             []compareUnit
	event             *event

	waveform
	clockShift uint8 // a tick every 1<<clockShift cycles
	isClocked  bool  // a clock is selected
	isGated    bool  // see gateClocks

	prescalerReset      byte   // the prescaler's reset bit in GTCCR
	prescalerResetCycle uint64 // the cycle at which the prescaler was last reset

	maxCount       uint32
	icr            uint32
	count          uint32
	previousCount  uint32 // count one cycle before syncedAt; valid only without a prescaler
	isCountingDown bool   // set on the falling slope of a dual-slope mode
	isMatchBlocked bool   // a write to TCNTn blocks compare matches for one tick
	syncedAt       uint64 // the cycle at which count is valid
}

// timerInterrupt is a bit of both TIFRn and TIMSKn, and its vector. The zero value means that the timer lacks it.
type timerInterrupt struct {
	flag   byte
	vector int
}

// compareUnit is an output compare unit. Its pin is not modelled.
type compareUnit struct {
	timerInterrupt
	value  uint32
	buffer uint32 // the written OCRnx, which PWM modes double-buffer
}

// waveform is a waveform generation mode.
type waveform struct {
	slope     slope
	topSource topSource
	fixedTop  uint32
}

type slope uint8

const (
	nonPWM           slope = iota // normal and CTC
	fastPWM                       // new compare values take effect at BOTTOM
	phaseCorrect                  // dual slope; new compare values take effect at TOP
	frequencyCorrect              // phase and frequency correct: dual slope; they take effect at BOTTOM
)

func (s slope) isDual() bool { return s == phaseCorrect || s == frequencyCorrect }

type topSource uint8

const (
	topFixed topSource = iota
	topOCRA
	topICR
)

// attach hooks the registers that every timer has.
func (c *counter) attach() {
	c.regTIFR = regTIFR0 + uint16(c.number)
	c.regTIMSK = regTIMSK0 + uint16(c.number)
	c.counters = append(c.counters, c)
	c.event = newEvent(c.updateInterrupts)
	c.onRead(c.regTIFR, func() byte {
		c.sync()
		return c.data[c.regTIFR]
	})
	c.onStrobe(c.regTIFR, c.clearFlags)
	c.onChange(c.regTIMSK, func(value byte) { c.data[c.regTIMSK] = value })
}

// newInterrupt returns the interrupt with this name, if the chip has it.
func (c *counter) newInterrupt(name string, flag byte) timerInterrupt {
	vector := c.model.findVector(name)
	if vector < 0 {
		return timerInterrupt{}
	}
	c.acknowledge[vector] = func() { c.clearFlags(flag) }
	return timerInterrupt{flag: flag, vector: vector}
}

// onChange hooks a write to a register that affects counting, and syncs the counter before the write.
func (c *counter) onChange(address uint16, write func(value byte)) {
	c.onWrite(address, func(value byte) {
		c.sync()
		write(value)
		c.updateInterrupts()
	})
}

func (c *counter) clearFlags(flags byte) {
	c.sync()
	c.data[c.regTIFR] &^= flags
	c.updateInterrupts()
}

func (c *counter) setGated(isGated bool) {
	if isGated != c.isGated {
		c.sync()
		c.isGated = isGated
		c.updateInterrupts()
	}
}

func (c *counter) setWaveform(w waveform) {
	c.waveform = w
	c.isCountingDown = c.isCountingDown && w.slope.isDual()
	if w.slope == nonPWM {
		c.loadCompareValues()
	}
}

func (c *counter) setCount(count uint32) {
	c.count = count
	c.previousCount = count
	c.isMatchBlocked = true
}

func (c *counter) setCompare(unit int, value uint32) {
	c.units[unit].buffer = value
	if c.slope == nonPWM {
		c.units[unit].value = value
	}
}

func (c *counter) loadCompareValues() {
	for i := range c.units {
		c.units[i].value = c.units[i].buffer
	}
}

func (c *counter) getTop() uint32 {
	switch c.topSource {
	case topOCRA:
		return c.units[0].value
	case topICR:
		return c.icr
	default:
		return c.fixedTop
	}
}

func (c *counter) isCounting() bool { return c.isClocked && !c.isGated }

// readCount returns TCNTn as the CPU reads it. Without a prescaler, that is the count before the
// increment in the instruction's last cycle: on hardware, IN directly after OUT reads the written value.
func (c *counter) readCount() uint32 {
	c.sync()
	if c.clockShift == 0 {
		return c.previousCount
	}
	return c.count
}

// sync updates the count and the flags to the current cycle.
func (c *counter) sync() {
	if c.now <= c.syncedAt {
		return
	}
	if c.clockShift == 0 {
		c.advanceTo(c.now - 1)
		c.previousCount = c.count
	}
	c.advanceTo(c.now)
}

func (c *counter) advanceTo(cycle uint64) {
	tickCount := c.countTicksAt(cycle) - c.countTicksAt(c.syncedAt)
	c.syncedAt = cycle
	if !c.isCounting() {
		return
	}
	// After transientSlopeCount slopes all compare values are loaded, and every period sets the same flags.
	const transientSlopeCount = 6
	for slopeCount := 0; tickCount > 0; slopeCount++ {
		if slopeCount == transientSlopeCount {
			tickCount %= c.getPeriod()
		}
		slopeTickCount := c.countTicksToSlopeEnd()
		if tickCount < uint64(slopeTickCount) {
			c.advanceCount(uint32(tickCount))
			return
		}
		tickCount -= uint64(slopeTickCount)
		c.advanceCount(slopeTickCount)
		c.endSlope()
	}
}

func (c *counter) getPeriod() uint64 {
	if c.slope.isDual() {
		return 2 * uint64(max(c.getTop(), 1))
	}
	return uint64(c.getTop()) + 1
}

// countTicksToSlopeEnd returns the number of ticks until the count wraps or reverses direction.
func (c *counter) countTicksToSlopeEnd() uint32 {
	top := c.getTop()
	switch {
	case c.isCountingDown:
		return max(c.count, 1)
	case c.count > top: // TOP was set below the count, which continues to MAX
		return c.maxCount - c.count + 1
	case c.isMatchBlocked && c.count == top && c.topSource != topFixed && !c.slope.isDual():
		return c.maxCount - c.count + 1
	case c.slope.isDual():
		return max(top-c.count, 1)
	default:
		return top - c.count + 1
	}
}

// countTicksToMatch returns the number of ticks until unit's flag is set, one tick after the count equals its value. If
// the count has passed the value, the subtraction wraps to a result longer than any slope.
func (c *counter) countTicksToMatch(unit *compareUnit) uint64 {
	switch {
	case c.isMatchBlocked && unit.value == c.count:
		return never
	case c.isCountingDown:
		return uint64(c.count-unit.value) + 1
	default:
		return uint64(unit.value-c.count) + 1
	}
}

// advanceCount applies ticks, which must not exceed countTicksToSlopeEnd.
func (c *counter) advanceCount(tickCount uint32) {
	for i := range c.units {
		if c.countTicksToMatch(&c.units[i]) <= uint64(tickCount) {
			c.data[c.regTIFR] |= c.units[i].flag
		}
	}
	c.isMatchBlocked = false
	if c.isCountingDown {
		c.count -= min(tickCount, c.count)
	} else {
		c.count += tickCount
	}
}

// endSlope wraps or reverses the count, sets the flags and loads the buffered compare values.
func (c *counter) endSlope() {
	hasWrapped := c.count > c.maxCount
	hasReachedTop := !c.isCountingDown && c.count <= c.getTop()+1
	if hasReachedTop && c.topSource == topICR {
		c.data[c.regTIFR] |= c.capture.flag
	}
	if c.slope.isDual() && hasReachedTop && !hasWrapped {
		c.count = min(c.count, c.getTop())
		c.isCountingDown = true
		if c.slope == phaseCorrect {
			c.loadCompareValues()
		}
		return
	}

	c.count = 0
	c.isCountingDown = false
	if hasWrapped || c.slope != nonPWM {
		c.data[c.regTIFR] |= c.overflow.flag
	}
	if c.slope != phaseCorrect {
		c.loadCompareValues()
	}
}

// updateInterrupts updates the interrupt requests, and schedules the event for the next enabled flag.
func (c *counter) updateInterrupts() {
	c.sync()
	flags := c.data[c.regTIFR]
	enabled := c.data[c.regTIMSK]
	pendingMask := enabled &^ flags
	tickCount := uint64(c.countTicksToSlopeEnd())
	c.requestIfFlagged(c.overflow, flags&enabled)
	c.requestIfFlagged(c.capture, flags&enabled)
	for i := range c.units {
		unit := &c.units[i]
		c.requestIfFlagged(unit.timerInterrupt, flags&enabled)
		if pendingMask&unit.flag != 0 {
			tickCount = min(tickCount, c.countTicksToMatch(unit))
		}
	}
	if pendingMask == 0 || !c.isCounting() {
		c.cancel(c.event)
		return
	}
	c.schedule(c.event, c.getTickCycle(c.countTicksAt(c.syncedAt)+tickCount))
}

func (c *counter) requestIfFlagged(interrupt timerInterrupt, flags byte) {
	c.setRequest(interrupt.vector, flags&interrupt.flag != 0)
}
