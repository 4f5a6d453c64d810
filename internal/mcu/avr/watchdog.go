package avr

import "oledsnake/internal/mcu"

// The register of the Watchdog Timer.
const (
	regWDTCSR = 0x60

	watchdogPrescalerLow  = 7      // WDP2:0
	watchdogResets        = 1 << 3 // WDE
	watchdogChange        = 1 << 4 // WDCE
	watchdogPrescalerHigh = 1 << 5 // WDP3
	watchdogInterrupts    = 1 << 6 // WDIE
	watchdogExpired       = 1 << 7 // WDIF

	minWatchdogTimeout = 16 * mcu.Millisecond
)

// watchdog is the Watchdog Timer. A watchdog reset disables it, as Arduino's bootloader does.
type watchdog struct {
	*Chip
	vector        int
	timeout       *event
	unlockedUntil uint64 // the end of a timed sequence, or 0
}

func (c *Chip) attachWatchdog() {
	w := &watchdog{Chip: c, vector: c.model.findVector("WDT")}
	c.watchdog = w
	w.timeout = newEvent(w.expire)
	c.onWrite(regWDTCSR, w.writeControl)
	c.acknowledge[w.vector] = func() {
		c.data[regWDTCSR] &^= watchdogExpired
		if c.isSet(regWDTCSR, watchdogResets) {
			c.data[regWDTCSR] &^= watchdogInterrupts // so that the next timeout resets
		}
		w.updateInterrupt()
	}
}

func (w *watchdog) writeControl(value byte) {
	oldControl := w.data[regWDTCSR]
	lockedBits := byte(0)
	if w.now > w.unlockedUntil {
		lockedBits = watchdogPrescalerHigh | watchdogPrescalerLow | oldControl&watchdogResets
	}
	w.unlockedUntil = 0
	if value&watchdogChange != 0 && value&watchdogResets != 0 {
		w.unlockedUntil = w.now + timedSequenceCycles
	}
	w.storeExcept(regWDTCSR, lockedBits|watchdogChange|watchdogExpired, value)
	w.data[regWDTCSR] &^= value & watchdogExpired

	const protectedBits = watchdogPrescalerHigh | watchdogPrescalerLow | watchdogResets
	if (oldControl^w.data[regWDTCSR])&protectedBits != 0 || w.isOn() != w.timeout.isScheduled() {
		w.restart()
	}
	w.updateInterrupt()
}

func (w *watchdog) isOn() bool { return w.isSet(regWDTCSR, watchdogResets|watchdogInterrupts) }

// restart executes the WDR instruction.
func (w *watchdog) restart() {
	if !w.isOn() {
		w.cancel(w.timeout)
		return
	}
	prescaler := w.data[regWDTCSR]&watchdogPrescalerLow | selectBits(w.isSet(regWDTCSR, watchdogPrescalerHigh), 8)
	w.schedule(w.timeout, w.now+w.clock.toCycles(minWatchdogTimeout<<prescaler))
}

func (w *watchdog) expire() {
	isUnhandled := w.isSet(regWDTCSR, watchdogExpired) || !w.isSet(regWDTCSR, watchdogInterrupts)
	if isUnhandled && w.isSet(regWDTCSR, watchdogResets) {
		w.raiseStop(mcu.SelfReset, w.pc, "the watchdog timer expires and resets the chip",
			"call wdt_reset() more often, or check for an infinite loop")
		w.reset(watchdogReset)
		w.resetOrigin = resetByWatchdog
		return
	}
	w.data[regWDTCSR] |= watchdogExpired
	w.restart()
	w.updateInterrupt()
}

func (w *watchdog) updateInterrupt() {
	w.setRequest(w.vector, w.isSet(regWDTCSR, watchdogExpired) && w.isSet(regWDTCSR, watchdogInterrupts))
}
