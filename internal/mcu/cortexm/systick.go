package cortexm

// The registers of SysTick.
const (
	regSysTickControl     = 0xE000_E010
	regSysTickReload      = 0xE000_E014
	regSysTickValue       = 0xE000_E018
	regSysTickCalibration = 0xE000_E01C

	sysTickEnable    = 1 << 0
	sysTickInterrupt = 1 << 1
	sysTickCoreClock = 1 << 2
	sysTickCountFlag = 1 << 16
	sysTickMaxValue  = 1<<24 - 1
	// sysTickReferenceShift makes the reference clock an eighth of the core clock.
	sysTickReferenceShift = 3
)

// sysTick is the system timer (B3.3). Its value is computed when it is needed.
type sysTick struct {
	control, reload uint32
	value           uint32
	updatedAt       int64 // the cycle at which value was computed
	deadline        int64 // the cycle at which it next reaches 0, if that has an effect
}

// clockShift returns the base 2 logarithm of the cycles in a tick.
func (s *sysTick) clockShift() uint32 {
	return sysTickReferenceShift * toBit(s.control&sysTickCoreClock == 0)
}

func (s *sysTick) isRunning() bool { return s.countTicksToZero() != never }

// countTicksToZero returns the number of ticks until the next transition from 1 to 0, or never.
func (s *sysTick) countTicksToZero() int64 {
	switch {
	case s.control&sysTickEnable == 0 || s.value == 0 && s.reload == 0:
		return never
	case s.value == 0:
		return int64(s.reload) + 1
	default:
		return int64(s.value)
	}
}

// updateSysTick advances the timer to the current cycle, and computes its next deadline.
func (c *Core) updateSysTick() {
	s := &c.sysTick
	shift := s.clockShift()
	elapsed := c.cycles>>shift - s.updatedAt>>shift
	s.updatedAt = c.cycles
	switch remaining := s.countTicksToZero(); {
	case remaining == never || elapsed == 0:
	case elapsed < remaining:
		s.value = uint32(remaining - elapsed)
	default:
		period := int64(s.reload) + 1
		s.value = uint32((period - (elapsed-remaining)%period) % period)
		s.control |= sysTickCountFlag
		if s.control&sysTickInterrupt != 0 {
			c.pendException(exceptionSysTick)
		}
	}

	s.deadline = never
	hasEffect := s.control&sysTickInterrupt != 0 || s.control&sysTickCountFlag == 0
	if remaining := s.countTicksToZero(); remaining != never && hasEffect {
		s.deadline = (c.cycles>>shift + remaining) << shift
		c.stopAt = min(c.stopAt, s.deadline)
	}
}

// findSysTickZero returns the cycle until which the timer counts down without a reload.
func (c *Core) findSysTickZero() int64 {
	s := &c.sysTick
	c.updateSysTick()
	if !s.isRunning() {
		return never
	}
	return (c.cycles>>s.clockShift() + int64(s.value)) << s.clockShift()
}

func (c *Core) readSysTick(address uint32) (uint32, Access) {
	s := &c.sysTick
	switch address {
	case regSysTickControl:
		if c.cycles >= s.deadline {
			c.updateSysTick()
		}
		control := s.control
		if control&sysTickCountFlag == 0 {
			return control, Stable
		}
		c.updateSysTick()
		s.control &^= sysTickCountFlag
		c.updateSysTick()
		return control, Volatile
	case regSysTickReload:
		return s.reload, Stable
	case regSysTickValue:
		c.updateSysTick()
		return s.value, toCounterAccess(s.isRunning())
	default:
		const inexactCalibration = 1 << 30
		return inexactCalibration, Stable
	}
}

func (c *Core) writeSysTick(address, value uint32) {
	s := &c.sysTick
	c.updateSysTick()
	switch address {
	case regSysTickControl:
		s.control = s.control&sysTickCountFlag | value&(sysTickEnable|sysTickInterrupt|sysTickCoreClock)
	case regSysTickReload:
		s.reload = value & sysTickMaxValue
	case regSysTickValue:
		s.value = 0
		s.control &^= sysTickCountFlag
	}
	c.updateSysTick()
}
