package cortexm

// sleepState is what the core waits for.
type sleepState uint8

const (
	awake sleepState = iota
	waitingForInterrupt
	waitingForEvent
	lockedUp
)

func (c *Core) executeHint(hint uint32) {
	switch {
	case hint == hintSEV:
		c.hasEvent = true
	case hint == hintWFI:
		c.enterSleep(waitingForInterrupt)
	case hint == hintWFE && c.hasEvent:
		c.hasEvent = false
	case hint == hintWFE:
		c.enterSleep(waitingForEvent)
	}
}

func (c *Core) enterSleep(state sleepState) {
	c.sleep = state
	c.requestCheckpoint()
	if c.scb.scr&scrSleepDeep != 0 && !c.HasWakeup() {
		c.setStop(c.newStop(DeepSleep))
	}
}

// SendEvent sets the event register, which ends a WFE.
func (c *Core) SendEvent() {
	c.hasEvent = true
	c.requestCheckpoint()
}

// HasWakeup reports whether Run would execute instructions.
func (c *Core) HasWakeup() bool {
	switch c.sleep {
	case waitingForInterrupt: // PRIMASK does not prevent the wake-up
		return c.findPreempting(c.computeBasePriority()) != 0
	case waitingForEvent:
		return c.hasEvent || c.findReadyException() != 0
	default:
		return c.sleep == awake
	}
}

func (c *Core) wake() {
	if c.sleep == waitingForEvent {
		c.hasEvent = false
	}
	c.sleep = awake
}
