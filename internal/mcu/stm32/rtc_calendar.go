package stm32

import "oledsnake/internal/mcu/cortexm"

// The F4 family's real-time clock, a BCD calendar (RM0090 26). Synchronization takes no time.
// Not emulated: calibration, shifts, timestamps, tamper detection and sub-second alarms.
const (
	rtcTR       = 0x00
	rtcDR       = 0x04
	rtcCR       = 0x08
	rtcISR      = 0x0C
	rtcPRER     = 0x10
	rtcWUTR     = 0x14
	rtcCALIBR   = 0x18
	rtcALRMAR   = 0x1C
	rtcALRMBR   = 0x20
	rtcWPR      = 0x24
	rtcSSR      = 0x28
	rtcTAFCR    = 0x40
	rtcALRMASSR = 0x44
	rtcALRMBSSR = 0x48
	rtcBKP0R    = 0x50
	rtcBKP19R   = 0x9C
)

// Bits of CR and ISR. The enable of a unit in CR is at the bit of its flag in ISR, its interrupt
// enable is 4 bits higher, and its write flag in ISR is 8 bits lower.
const (
	rtcBypassShadow = 1 << 5
	rtcTwelveHour   = 1 << 6
	rtcAlarmA       = 1 << 8
	rtcWakeup       = 1 << 10
	rtcUnits        = 7 << 8
	rtcAddHour      = 1 << 16
	rtcSubtractHour = 1 << 17

	rtcYearIsSet          = 1 << 4
	rtcShadowSynchronized = 1 << 5
	rtcInInitialization   = 1 << 6
	rtcInitialize         = 1 << 7

	rtcPM = 1 << 22 // in TR
)

type calendarRTC struct {
	*device
	seconds, wakeup rtcDivider
	hz              int64
	words           [rtcBKP0R / 4]uint32
	keyCount        int // 2 when the registers are unlocked
	// A read of SSR locks the values of TR and DR, and one of TR locks that of DR, until DR is read.
	shadows [rtcDR/4 + 1]shadowRegister
}

type shadowRegister struct {
	value    uint32
	isLocked bool
}

// rtcWakeupTimer handles the expiry of the wake-up timer.
type rtcWakeupTimer struct{ *calendarRTC }

func newCalendarRTC(d *device) *calendarRTC {
	p := &calendarRTC{device: d}
	p.seconds.event.handler = p
	p.wakeup.event.handler = rtcWakeupTimer{p}
	d.chip.rtc = p
	return p
}

func (p *calendarRTC) reset() {
	clear(p.shadows[:])
	p.setInitializing(false)
}

func (p *calendarRTC) resetDomain() {
	p.words = [len(p.words)]uint32{rtcDR / 4: 0x2101, rtcPRER / 4: 0x7F_00FF, rtcWUTR / 4: 0xFFFF}
	p.keyCount = 0
	clear(p.shadows[:])
	p.setClock(0)
}

func (p *calendarRTC) setClock(hz int64) {
	if hz != p.hz {
		p.hz = hz
		p.restartCalendar()
		p.restartWakeup()
	}
}

func (p *calendarRTC) getAsynchronousDivider() uint32 { return getField(p.words[rtcPRER/4], 16, 7) + 1 }

func (p *calendarRTC) computeSecondTicks() int64 {
	return int64(p.getAsynchronousDivider() * (getField(p.words[rtcPRER/4], 0, 15) + 1))
}

func (p *calendarRTC) computeWakeupTicks() int64 {
	count := int64(p.words[rtcWUTR/4]&0xFFFF) + 1
	source := getField(p.words[rtcCR/4], 0, 3)
	if source < 4 {
		return count * (16 >> source)
	}
	return (count + int64(source&2)<<15) * p.computeSecondTicks()
}

func (p *calendarRTC) restartCalendar() {
	p.seconds.restart(p.chip, int64(selectIf(!p.isInitializing(), uint32(p.hz))), p.computeSecondTicks())
}

func (p *calendarRTC) restartWakeup() {
	p.wakeup.restart(p.chip, int64(selectIf(p.words[rtcCR/4]&rtcWakeup != 0, uint32(p.hz))), p.computeWakeupTicks())
}

func (p *calendarRTC) read(offset uint32) (uint32, cortexm.Access) {
	switch offset {
	case rtcISR:
		status := p.words[rtcISR/4] | ^p.words[rtcCR/4]&rtcUnits>>8 | selectIf(p.words[rtcDR/4]>>16 != 0, rtcYearIsSet)
		switch {
		case p.hz == 0:
		case status&rtcInitialize != 0:
			status |= rtcInInitialization
		default:
			status |= rtcShadowSynchronized
		}
		return status, stable
	case rtcSSR:
		p.lockShadow(rtcTR)
		p.lockShadow(rtcDR)
		return p.seconds.countRemaining(p.chip, p.hz) / p.getAsynchronousDivider(), volatile
	case rtcTR:
		access := p.lockShadow(rtcDR)
		return p.readShadow(rtcTR), access
	case rtcDR:
		if !p.shadows[rtcDR/4].isLocked {
			return p.words[rtcDR/4], stable
		}
		date := p.readShadow(rtcDR)
		clear(p.shadows[:])
		return date, volatile
	case rtcCR, rtcPRER, rtcWUTR, rtcALRMAR, rtcALRMBR, rtcWPR, rtcTAFCR, rtcALRMASSR, rtcALRMBSSR:
		return p.words[offset/4], stable
	}
	if offset < rtcBKP0R || offset > rtcBKP19R {
		return 0, unmodelled
	}
	return p.chip.backupWords[(offset-rtcBKP0R)/4], stable
}

// lockShadow locks the value that the register at offset shows, and returns volatile if that is a change.
func (p *calendarRTC) lockShadow(offset uint32) cortexm.Access {
	if p.shadows[offset/4].isLocked || p.words[rtcCR/4]&rtcBypassShadow != 0 {
		return stable
	}
	p.shadows[offset/4] = shadowRegister{value: p.words[offset/4], isLocked: true}
	return volatile
}

func (p *calendarRTC) readShadow(offset uint32) uint32 {
	if shadow := p.shadows[offset/4]; shadow.isLocked && p.words[rtcCR/4]&rtcBypassShadow == 0 {
		return shadow.value
	}
	return p.words[offset/4]
}

func (p *calendarRTC) write(offset, value uint32) bool {
	switch {
	case offset == rtcCALIBR, offset > rtcSSR && offset < rtcTAFCR, offset > rtcALRMBSSR && offset < rtcBKP0R, offset > rtcBKP19R:
		return false
	case !p.chip.pwr.checkBackupAccess():
	case offset >= rtcBKP0R:
		p.chip.backupWords[(offset-rtcBKP0R)/4] = value
	case offset == rtcWPR:
		p.writeKey(byte(value))
	case offset == rtcISR:
		p.writeStatus(value)
	case value == p.words[offset/4]:
	case offset == rtcTAFCR || p.checkUnlocked():
		p.writeProtected(offset, value)
	}
	return true
}

func (p *calendarRTC) writeKey(key byte) {
	switch {
	case key == 0xCA:
		p.keyCount = 1
	case key == 0x53 && p.keyCount == 1:
		p.keyCount = 2
	default:
		p.keyCount = 0
	}
}

// checkUnlocked reports whether the keys have been written, and warns if they have not.
func (p *calendarRTC) checkUnlocked() bool {
	if p.keyCount != 2 {
		p.chip.warn("the firmware writes to the %s while it is locked, so the write has no effect", p.name,
			"first write 0xCA and 0x53 to RTC_WPR")
	}
	return p.keyCount == 2
}

func (p *calendarRTC) writeStatus(value uint32) {
	p.words[rtcISR/4] &= value | ^uint32(rtcUnits)
	if isRequested := value&rtcInitialize != 0; isRequested != p.isInitializing() && p.checkUnlocked() {
		p.setInitializing(isRequested)
	}
}

func (p *calendarRTC) isInitializing() bool { return p.words[rtcISR/4]&rtcInitialize != 0 }

func (p *calendarRTC) setInitializing(isInitializing bool) {
	if isInitializing != p.isInitializing() {
		p.words[rtcISR/4] ^= rtcInitialize
		clear(p.shadows[:])
		p.restartCalendar()
	}
}

func (p *calendarRTC) writeProtected(offset, value uint32) {
	enabledUnits := p.words[rtcCR/4] & rtcUnits
	switch {
	case offset == rtcCR:
		p.writeControl(value)
	case (offset == rtcTR || offset == rtcDR || offset == rtcPRER) && !p.isInitializing():
		p.chip.warn("the firmware sets the %s outside initialization mode, so the write has no effect", p.name, "first set INIT in RTC_ISR")
	case enabledUnits&findUnit(offset) != 0:
		p.chip.warn("the firmware sets an enabled alarm or wake-up timer of the %s, so the write has no effect", p.name,
			"first clear ALRAE, ALRBE or WUTE in RTC_CR")
	default:
		p.words[offset/4] = value
		if (offset == rtcALRMASSR || offset == rtcALRMBSSR) && getField(value, 24, 4) != 0 {
			p.warnUnmodelled("a sub-second alarm")
		}
	}
}

// findUnit returns the enable bit of the alarm or wake-up timer that the register at offset configures, or 0.
func findUnit(offset uint32) uint32 {
	return selectIf(offset == rtcALRMAR, rtcAlarmA) | selectIf(offset == rtcALRMBR, rtcAlarmA<<1) | selectIf(offset == rtcWUTR, rtcWakeup)
}

func (p *calendarRTC) writeControl(value uint32) {
	old := p.words[rtcCR/4]
	value = replaceBits(value, selectIf(!p.isInitializing(), rtcTwelveHour), old)
	p.words[rtcCR/4] = value &^ (rtcAddHour | rtcSubtractHour)
	if (old^value)&rtcWakeup != 0 {
		p.restartWakeup()
	}
	if value&rtcAddHour != 0 {
		p.advanceTime(secondsPerHour)
	} else if value&rtcSubtractHour != 0 && p.getTime() >= secondsPerHour {
		p.advanceTime(-secondsPerHour)
	}
}

func (p *calendarRTC) handleEvent() {
	p.advanceTime(1)
	for i := range uint32(2) {
		if p.words[rtcCR/4]&(rtcAlarmA<<i) != 0 && p.matchesAlarm(p.words[rtcALRMAR/4+i]) {
			p.raiseFlag(rtcAlarmA<<i, extiLineRTCAlarm)
		}
	}
	p.seconds.repeat(p.chip, p.hz, p.computeSecondTicks())
}

func (p rtcWakeupTimer) handleEvent() {
	p.raiseFlag(rtcWakeup, extiLineRTCWakeup)
	p.wakeup.repeat(p.chip, p.hz, p.computeWakeupTicks())
}

func (p *calendarRTC) raiseFlag(flag, extiLine uint32) {
	if p.words[rtcISR/4]&flag == 0 && p.words[rtcCR/4]&(flag<<4) != 0 {
		p.chip.exti.handleRisingEdge(extiLine)
		p.chip.pwr.signalWakeup()
	}
	p.words[rtcISR/4] |= flag
}

// matchesAlarm compares the second, minute, hour and day. The top bit of each byte of alarm masks that field.
func (p *calendarRTC) matchesAlarm(alarm uint32) bool {
	const usesWeekday = 1 << 30
	day := getField(p.words[rtcDR/4], 0, 6)
	if alarm&usesWeekday != 0 {
		day = getField(p.words[rtcDR/4], 13, 3)
	}
	comparedBits := (^alarm >> 7 & 0x0101_0101) * 0x7F &^ usesWeekday
	return (alarm^(day<<24|p.words[rtcTR/4]))&comparedBits == 0
}
