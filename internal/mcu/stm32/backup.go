package stm32

import "oledsnake/internal/mcu/cortexm"

// backupWordCount is the size of the F1 family's BKP block. The F4 family's RTC has fewer words.
const backupWordCount = 0xC0 / 4

// backupDomain is the RTC of either family. A system reset does not affect it.
type backupDomain interface {
	// setClock sets the frequency of RTCCLK, or 0 to stop it.
	setClock(hz int64)
	resetDomain()
}

func (c *Chip) resetBackupDomain() {
	clear(c.backupWords[:])
	c.pwr.csr &^= pwrBackupRegulator
	c.rtc.resetDomain()
}

// rtcDivider raises an event after a number of periods of RTCCLK, with no accumulated rounding.
type rtcDivider struct {
	event   event
	endTick int64 // counted from power-on
}

// restart schedules the event after tickCount periods at hz, or cancels it if hz is 0.
func (d *rtcDivider) restart(c *Chip, hz, tickCount int64) {
	if hz == 0 {
		c.timeEvents.cancel(&d.event)
		return
	}
	d.endTick = countTicks(c.Now(), hz)
	d.repeat(c, hz, tickCount)
}

// repeat schedules the event tickCount periods after the previous one.
func (d *rtcDivider) repeat(c *Chip, hz, tickCount int64) {
	d.endTick += tickCount
	c.scheduleAt(&d.event, toDuration(d.endTick, hz))
}

// countRemaining returns the value of a down-counter that raises the event when it reloads.
func (d *rtcDivider) countRemaining(c *Chip, hz int64) uint32 {
	if !d.event.isScheduled {
		return 0
	}
	return uint32(max(d.endTick-countTicks(c.Now(), hz)-1, 0))
}

// backupRegisters is the F1 family's BKP (RM0008 6). Not emulated: tamper detection and calibration.
type backupRegisters struct{ *device }

func (backupRegisters) reset() {}

func (p backupRegisters) read(offset uint32) (uint32, cortexm.Access) {
	if offset/4 >= backupWordCount {
		return 0, unmodelled
	}
	return p.chip.backupWords[offset/4], stable
}

func (p backupRegisters) write(offset, value uint32) bool {
	if offset/4 >= backupWordCount {
		return false
	}
	if p.chip.pwr.checkBackupAccess() {
		p.chip.backupWords[offset/4] = value & 0xFFFF
	}
	return true
}
