package cortexm

// Limits of the search for an idle loop.
const (
	minLoopBlockCount = 8
	maxLoopBlockCount = 64
	maxLoopStoreCount = 48
	// The interval between probes, in cycles, doubles with each failure.
	minProbeInterval = 32
	maxProbeInterval = 1 << 15
)

// idleDetector finds loops that only wait. If one iteration leaves the registers and RAM unchanged
// and makes only Stable reads, so does every iteration until the next event. Skipping whole
// iterations is therefore exact. counting_loop.go extends this to loops that also count.
type idleDetector struct {
	nextProbe     int64
	probeInterval int64
	wasIdle       bool // the last probe in thread mode found an idle loop

	// The current probe.
	horizon       int64
	hasSideEffect bool
	readsCounter  bool // SysTick's value or the cycle counter
	storeCount    int
	stores        [maxLoopStoreCount]storeRecord
}

// storeRecord is the content of size bytes of RAM at the start of an iteration that stores to them.
type storeRecord struct{ address, size, value uint32 }

// loopStart is the core at the start of an iteration.
type loopStart struct {
	state
	registers [registerCount]uint32
	cycles    int64
}

func (c *Core) saveLoopStart(start *loopStart) {
	start.state = c.state
	start.registers = [registerCount]uint32(c.registers[:])
	start.cycles = c.cycles
}

// recordStore is called before each store to RAM in a probe.
func (c *Core) recordStore(address, size uint32) {
	d := &c.idle
	for _, record := range d.stores[:d.storeCount] {
		if record.address == address && record.size == size {
			return
		}
	}
	if d.storeCount == len(d.stores) {
		d.hasSideEffect = true
		return
	}
	value, _ := c.Read(address, size)
	d.stores[d.storeCount] = storeRecord{address, size, value}
	d.storeCount++
}

// scheduleProbe is called when the core enters a handler or returns to thread mode. An idle loop
// that was interrupted will probably continue, and its handlers are not probed.
func (c *Core) scheduleProbe() {
	switch d := &c.idle; {
	case !d.wasIdle:
	case c.exception == 0:
		d.nextProbe = c.cycles + minProbeInterval
	default:
		d.nextProbe = c.cycles + maxProbeInterval
	}
}

// probeIdleLoop executes a few blocks. If they are an idle loop, it skips iterations that end by horizon.
func (c *Core) probeIdleLoop(horizon int64) {
	d := &c.idle
	d.horizon = horizon
	d.hasSideEffect = false
	d.readsCounter = false
	c.writableLimit = 0
	period := c.skipIdleLoop()
	c.writableLimit = c.ramLimit

	if c.exception == 0 {
		d.wasIdle = period > 0
	}
	if period > 0 {
		d.probeInterval = minProbeInterval
	} else {
		d.probeInterval = min(max(2*d.probeInterval, minProbeInterval), maxProbeInterval)
	}
	d.nextProbe = c.cycles + period + d.probeInterval
}

// skipIdleLoop returns the cycles of an iteration of the loop that it skips, or 0.
func (c *Core) skipIdleLoop() (period int64) {
	d := &c.idle
	var start loopStart
	wasChanged := false
	for maxBlockCount := minLoopBlockCount; maxBlockCount <= maxLoopBlockCount && !c.hasProbeFailed(); {
		d.storeCount = 0
		c.saveLoopStart(&start)
		switch {
		case !c.runIteration(&start, maxBlockCount, c.runOneBlock):
			// The start may have been before the loop, so it moves on, as in Brent's cycle detection.
			maxBlockCount *= 2
			wasChanged = false
		case !d.readsCounter && c.isUnchangedSince(&start):
			period = c.cycles - start.cycles
			c.cycles += (d.horizon - c.cycles) / period * period
			return period
		case wasChanged:
			return c.skipCountingLoop(&start)
		default: // a first iteration overwrites values from before the loop
			wasChanged = true
		}
	}
	return 0
}

func (c *Core) runOneBlock() { c.runBlocks(0) }

func (c *Core) hasProbeFailed() bool {
	d := &c.idle
	return d.hasSideEffect || c.cycles >= d.horizon || c.deadline < d.horizon
}

// runIteration calls runBlock until the core is again at the address of start, and reports whether it reached it.
func (c *Core) runIteration(start *loopStart, maxBlockCount int, runBlock func()) bool {
	for range maxBlockCount {
		runBlock()
		switch {
		case c.hasProbeFailed():
			return false
		case c.pc != start.pc:
		case c.SP() != start.registers[regSP] || c.LR() != start.registers[regLR]: // another call of the same function
		case c.idle.readsCounter && (c.cycles-start.cycles)%(1<<c.sysTick.clockShift()) != 0: // not a whole number of ticks
		default:
			return true
		}
	}
	return false
}

func (c *Core) isUnchangedSince(start *loopStart) bool {
	for _, record := range c.idle.stores[:c.idle.storeCount] {
		if value, _ := c.Read(record.address, record.size); value != record.value {
			return false
		}
	}
	return c.state == start.state && [registerCount]uint32(c.registers[:]) == start.registers
}
