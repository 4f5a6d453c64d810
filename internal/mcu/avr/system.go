package avr

// The registers of the CPU core, and of system control.
const (
	regACSR   = 0x50
	regMCUSR  = 0x54
	regMCUCR  = 0x55
	regSPMCSR = 0x57
	regRAMPZ  = 0x5B
	regEIND   = 0x5C
	regSPL    = 0x5D
	regSPH    = 0x5E
	regSREG   = 0x5F
	regCLKPR  = 0x61
)

const (
	powerOnReset  = 1 << 0 // MCUSR: PORF
	externalReset = 1 << 1 // MCUSR: EXTRF
	watchdogReset = 1 << 3 // MCUSR: WDRF

	rampzBits = 3 // the implemented bits of RAMPZ
	eindBits  = 1 // the implemented bit of EIND

	clockDivider      = 0x0F   // CLKPR: CLKPS3:0
	comparatorEnabled = 3 << 2 // ACSR: ACIE and ACIC
	comparatorResults = 3 << 4 // ACSR: ACI and ACO
	comparatorOff     = 1 << 7 // ACSR: ACD
)

// Features that are not modelled.
const (
	selfProgramming = "SPM (to write to flash or read the fuses)"
	comparator      = "the analog comparator"
)

func (c *Chip) attachSystem() {
	c.onRead(regSREG, func() byte { return c.sreg })
	c.onRead(regSPL, func() byte { return byte(c.sp) })
	c.onRead(regSPH, func() byte { return byte(c.sp >> 8) })
	c.onWrite(regSREG, func(value byte) {
		c.isInterruptDelayed = value&^c.sreg&flagI != 0
		c.sreg = value
	})
	c.onWrite(regSPL, func(value byte) { c.sp = c.sp&0xFF00 | uint16(value) })
	c.onWrite(regSPH, func(value byte) { c.sp = c.sp&0x00FF | uint16(value)<<8 })
	c.onWrite(regMCUSR, func(keepMask byte) { c.data[regMCUSR] &= keepMask })

	if c.model.hasELPM {
		c.afterWrite(regRAMPZ, func() { c.data[regRAMPZ] &= rampzBits })
		c.afterWrite(regEIND, func() { c.data[regEIND] &= eindBits })
	}

	c.warnOnBits(regCLKPR, clockDivider, "the clock prescaler (CLKPR)")
	c.warnOnBits(regACSR, comparatorEnabled, comparator)
	c.registers[regACSR].test = func(mask byte) {
		if mask&comparatorResults != 0 && mask&comparatorOff == 0 {
			c.warnUnmodelled(comparator)
		}
	}
	c.onWrite(regSPMCSR, func(byte) { c.warnUnmodelled(selfProgramming) })
}

// warnOnBits hooks address so that setting any of bits reports feature as unmodelled.
func (c *Chip) warnOnBits(address uint16, bits byte, feature string) {
	c.afterWrite(address, func() {
		if c.isSet(address, bits) {
			c.warnUnmodelled(feature)
		}
	})
}
