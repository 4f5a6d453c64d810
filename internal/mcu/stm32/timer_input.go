package stm32

import "oledsnake/internal/mcu/cortexm"

// The values of the field SMS. Those from 1 to 3 are the encoder modes.
const (
	slaveDisabled = 0
	slaveReset    = 3 + iota
	slaveGated
	slaveTrigger
	slaveExternalClock
)

// The values of the field TS. Lower ones are other timers.
const (
	triggerTI1Edge = 4 + iota
	triggerTI1
	triggerTI2
	triggerETR
)

const (
	signalETR            = timerChannelCount // the index of the external trigger in a timer's signals
	timExternalClock     = 1 << 14           // ECE in SMCR
	timExternalPrescaler = 3 << 12           // ETPS in SMCR
	timXORInputs         = 1 << 7            // TI1S in CR2
	timDMAOnUpdate       = 1 << 3            // CCDS in CR2
)

func (t *timer) getSlaveMode() uint32 { return getField(t.smcr, 0, 3) }

func (t *timer) isEncoder() bool {
	return t.getSlaveMode() != slaveDisabled && t.getSlaveMode() < slaveReset
}

func (t *timer) usesInternalClock() bool {
	switch mode := t.getSlaveMode(); {
	case t.smcr&timExternalClock != 0, t.isEncoder(), mode == slaveExternalClock:
		return false
	default:
		return mode != slaveGated || t.isTriggerActive(t.inputLevels)
	}
}

// getChannelMode returns the byte of CCMR1 or CCMR2 that configures channel.
func (t *timer) getChannelMode(channel uint32) uint32 {
	return getField(t.ccmr[channel/2], channel%2*8, 8)
}

func (t *timer) isCapturing(channel uint32) bool { return t.getChannelMode(channel)&3 != 0 }

func (t *timer) isComparing(channel uint32) bool {
	return int(channel) < len(t.signals) && !t.isCapturing(channel)
}

// isInputActive returns the level of the signal at index in levels, inverted if channel has CCxP set.
func (t *timer) isInputActive(levels, index, channel uint32) bool {
	return levels>>index&1 != getField(t.ccer, 4*channel+1, 1)
}

func (t *timer) isETRActive(levels uint32) bool {
	return levels>>signalETR&1 != getField(t.smcr, 15, 1)
}

func (t *timer) isTriggerActive(levels uint32) bool {
	switch source := getField(t.smcr, 4, 3); source {
	case triggerTI1, triggerTI2:
		return t.isInputActive(levels, source-triggerTI1, source-triggerTI1)
	case triggerETR:
		return t.isETRActive(levels)
	default:
		return false
	}
}

// findUsedInputs returns a bit for each signal that the configuration depends on.
func (t *timer) findUsedInputs() uint32 {
	used := selectIf(t.isEncoder(), 3) | selectIf(t.smcr&timExternalClock != 0, 1<<signalETR)
	if t.getSlaveMode() >= slaveReset {
		used |= [8]uint32{triggerTI1Edge: 1, 1, 2, 1 << signalETR}[getField(t.smcr, 4, 3)]
	}
	for channel := range uint32(timerChannelCount) {
		used |= selectIf(t.isCapturing(channel), 1<<t.findCaptureInput(channel))
	}
	return used
}

// findCaptureInput returns the index of the signal that channel captures: its own, or its neighbor's.
func (t *timer) findCaptureInput(channel uint32) uint32 {
	return channel ^ selectIf(t.getChannelMode(channel)&3 == 2, 1)
}

// configureInputs subscribes to the pins that the configuration uses.
func (t *timer) configureInputs() {
	if t.getSlaveMode() >= slaveReset && getField(t.smcr, 4, 3) < triggerTI1Edge {
		t.warnUnmodelled("an internal trigger")
	}
	if t.smcr&timExternalPrescaler != 0 || t.cr2&(timXORInputs|timDMAOnUpdate) != 0 {
		t.warnUnmodelled("ETPS, TI1S or CCDS")
	}
	used := t.findUsedInputs()
	for index, options := range t.signals {
		if used>>index&1 == 0 {
			continue
		}
		for _, option := range options {
			if port := t.chip.findPort(option.pin); port != nil {
				port.timerInputs |= option.pin.Mask()
				port.watch(option.pin.Mask())
			}
		}
		if pin := t.findRoutedPin(index); t.chip.findPort(pin) != nil {
			t.chip.circuit.RecordInterrupt(pin.Bank(), pin.Mask())
		}
	}
	t.inputLevels = t.readInputs(used)
}

func (t *timer) readInputs(used uint32) (levels uint32) {
	for index := 0; used>>index != 0; index++ {
		pin := t.findRoutedPin(index)
		if port := t.chip.findPort(pin); port != nil && port.computeLevels()&pin.Mask() != 0 {
			levels |= 1 << index
		}
	}
	return levels & used
}

func (c *Chip) sampleTimerInputs() {
	for _, t := range c.timers {
		t.sampleInputs()
	}
}

// sampleInputs applies the edges of the timer's pins since the last call.
func (t *timer) sampleInputs() {
	if !t.isClocked {
		return
	}
	old, levels := t.inputLevels, t.readInputs(t.findUsedInputs())
	if levels == old {
		return
	}
	t.sync()
	t.inputLevels = levels
	t.captureEdges(old)
	if t.isEncoder() {
		t.countEncoderEdges(old)
	} else {
		t.applyTrigger(old)
	}
	if t.smcr&timExternalClock != 0 && t.isETRActive(levels) && !t.isETRActive(old) {
		t.advance(1)
	}
	t.update()
}

func (t *timer) captureEdges(old uint32) {
	const captureEnable, bothEdges = 0b0001, 0b1010 // in a channel's bits of CCER
	for channel := range uint32(timerChannelCount) {
		index, control := t.findCaptureInput(channel), t.ccer>>(4*channel)
		if !t.isCapturing(channel) || control&captureEnable == 0 || (old^t.inputLevels)>>index&1 == 0 {
			continue
		}
		if t.isInputActive(t.inputLevels, index, channel) || control&bothEdges == bothEdges && !t.isF1() {
			t.captureCounts[channel]++
			if t.captureCounts[channel]&cortexm.MakeMask(getField(t.getChannelMode(channel), 2, 2)) == 0 {
				t.capture(channel)
			}
		}
	}
}

func (t *timer) capture(channel uint32) {
	t.ccr[channel] = t.count
	t.sr |= t.sr & (timChannel1 << channel) << timOvercaptureShift
	t.raiseFlags(timChannel1 << channel)
}

// countEncoderEdges follows RM0008 table 81: the counter counts up when TI1 leads TI2.
func (t *timer) countEncoderEdges(old uint32) {
	areEqual := t.isInputActive(t.inputLevels, 0, 0) == t.isInputActive(t.inputLevels, 1, 1)
	// Bit 0 of the mode counts the edges of TI1, and bit 1 those of TI2.
	for index := range uint32(2) {
		if (old^t.inputLevels)>>index&1 == 0 {
			continue
		}
		t.cr1 = replaceBits(t.cr1, timCountsDown, selectIf(areEqual == (index == 0), timCountsDown))
		if t.getSlaveMode()>>index&1 != 0 {
			t.advance(1)
		}
	}
}

func (t *timer) applyTrigger(old uint32) {
	isTriggered := t.isTriggerActive(t.inputLevels) && !t.isTriggerActive(old)
	if getField(t.smcr, 4, 3) == triggerTI1Edge {
		isTriggered = (old^t.inputLevels)&1 != 0
	} else if t.getSlaveMode() == slaveGated { // TIF marks both the start and the stop
		isTriggered = t.isTriggerActive(t.inputLevels) != t.isTriggerActive(old)
	}
	if !isTriggered || t.getSlaveMode() == slaveDisabled {
		return
	}
	t.raiseFlags(timTrigger)
	switch t.getSlaveMode() {
	case slaveReset:
		t.reinitialize()
	case slaveTrigger:
		t.cr1 |= timEnable
	case slaveExternalClock:
		t.advance(1)
	}
}
