package stm32

import (
	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/cortexm"
)

// Power control (RM0008 5, RM0090 5). The supply is constant, so the voltage detector never triggers.
const (
	pwrCR  = 0x00
	pwrCSR = 0x04

	pwrPowerDown    = 1 << 1
	pwrClearFlags   = 3 << 2 // CWUF and CSBF
	pwrBackupAccess = 1 << 8
	pwrOverdrive    = 3 << 16 // the ready flags are the same bits of CSR

	pwrWakeupFlag      = 1 << 0
	pwrStandbyFlag     = 1 << 1
	pwrBackupReady     = 1 << 3
	pwrWakeupPinEnable = 1 << 8
	pwrBackupRegulator = 1 << 9
	pwrScalingReady    = 1 << 14

	wakeupPin mcu.Pin = 0 // PA0
	// resetDuration is the time from a reset to the first instruction.
	resetDuration = mcu.Millisecond
)

// powerState is runMode, in which the core may also sleep, or the reason that its clock is stopped.
type powerState uint8

const (
	runMode powerState = iota
	stopMode
	standbyMode
	inReset
)

type pwr struct {
	*device
	cr, csr uint32
}

func newPWR(d *device) *pwr {
	d.chip.pwr = &pwr{device: d}
	return d.chip.pwr
}

func (p *pwr) reset() {
	p.cr = p.chip.config.Model.powerControl
	if p.chip.pendingReset != resetByWakeup {
		p.csr &= pwrStandbyFlag | pwrBackupRegulator
	}
}

func (p *pwr) read(offset uint32) (uint32, cortexm.Access) {
	switch offset {
	case pwrCR:
		return p.cr, stable
	case pwrCSR:
		readyFlags := pwrScalingReady | p.cr&pwrOverdrive | selectIf(p.csr&pwrBackupRegulator != 0, pwrBackupReady)
		return p.csr | selectIf(!p.isF1(), readyFlags), stable
	default:
		return 0, unmodelled
	}
}

func (p *pwr) write(offset, value uint32) bool {
	switch offset {
	case pwrCR:
		p.csr &^= value & pwrClearFlags >> 2
		p.cr = value &^ pwrClearFlags
	case pwrCSR:
		isPinHigh := p.chip.findPort(wakeupPin).drivenHigh&wakeupPin.Mask() != 0
		p.csr |= selectIf(isPinHigh && value&^p.csr&pwrWakeupPinEnable != 0, pwrWakeupFlag)
		p.csr = replaceBits(p.csr, pwrWakeupPinEnable|selectIf(p.cr&pwrBackupAccess != 0 && !p.isF1(), pwrBackupRegulator), value)
	default:
		return false
	}
	return true
}

// checkBackupAccess reports whether the backup domain is writable, and warns if it is not.
func (p *pwr) checkBackupAccess() bool {
	if p.cr&pwrBackupAccess == 0 {
		p.chip.warn("the firmware writes to %s while it is write-protected, so the write has no effect", "the backup domain",
			"first enable the clock of PWR and set DBP in PWR_CR, as HAL_PWR_EnableBkUpAccess() does")
	}
	return p.cr&pwrBackupAccess != 0
}

// signalWakeup handles an RTC event or an edge of the WKUP pin.
func (p *pwr) signalWakeup() {
	p.csr |= pwrWakeupFlag
	if p.chip.power == standbyMode {
		p.chip.pendingReset = resetByWakeup
	}
}

func (c *Chip) enterDeepSleep() {
	switch {
	case c.pwr.cr&pwrPowerDown == 0:
		c.power = stopMode
	case c.pwr.csr&pwrWakeupFlag != 0: // an uncleared flag ends Standby mode at once
		c.pwr.csr |= pwrStandbyFlag
		c.pendingReset = resetByWakeup
	default:
		c.pwr.csr |= pwrStandbyFlag
		c.power = standbyMode
		for _, d := range c.devices {
			if d.kind == kindGPIO {
				d.registers.reset()
			}
		}
	}
}

func (c *Chip) leaveStopMode() {
	c.power = runMode
	c.rcc.switchToHSI()
}

// Reset implements mcu.Resetter. RAM, flash and the backup domain keep their content.
func (c *Chip) Reset() {
	c.stop = mcu.Stop{}
	c.pendingReset = resetByPin
	c.resetSystem()
}

// requestReset resets the chip once the current instruction has ended, and reports problem.
func (c *Chip) requestReset(flags uint32, problem mcu.Problem) {
	c.pendingReset = flags
	c.raiseStop(mcu.Stop{Reason: mcu.SelfReset, Problem: problem, Location: c.Location()})
}

func (c *Chip) resetSystem() {
	c.resetPeripherals()
	c.rcc.recordReset(c.pendingReset)
	c.pendingReset = 0
	c.earlierMinSP = c.findMinSP()
	c.core.Reset()
	c.faults = faultLog{}
	c.polls = pollLog{}
	c.power = inReset
	c.scheduleAt(&c.restartEvent, c.Now()+resetDuration)
}

func (c *Chip) resetPeripherals() {
	for _, d := range c.devices {
		d.registers.reset()
	}
}

// restarter handles the end of a reset.
type restarter struct{ *Chip }

func (r restarter) handleEvent() { r.power = runMode }
