package cortexm

// The registers of the cycle counter.
const (
	regDWTControl    = 0xE000_1000
	regDWTCycleCount = 0xE000_1004
	regDEMCR         = 0xE000_EDFC

	dwtCounterEnable = 1 << 0
	demcrTraceEnable = 1 << 24
)

// dwt is the cycle counter of the Data Watchpoint and Trace unit (C1.8).
type dwt struct {
	control, demcr uint32
	count          uint32
	updatedAt      int64 // the cycle at which count was computed
}

func (d *dwt) isRunning() bool {
	return d.control&dwtCounterEnable != 0 && d.demcr&demcrTraceEnable != 0
}

func (d *dwt) update(cycles int64) {
	if d.isRunning() {
		d.count += uint32(cycles - d.updatedAt)
	}
	d.updatedAt = cycles
}

// findRegister updates the count, and returns the register at address.
func (d *dwt) findRegister(address uint32, cycles int64) *uint32 {
	d.update(cycles)
	switch address {
	case regDWTControl:
		return &d.control
	case regDEMCR:
		return &d.demcr
	default:
		return &d.count
	}
}
