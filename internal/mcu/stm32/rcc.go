package stm32

import (
	"slices"

	"oledsnake/internal/mcu/cortexm"
)

// Reset and clock control (RM0008 7, RM0090 7). An oscillator is ready as soon as it is on.
// Not emulated: the clock security system, the ready interrupts, MCO, and clock gating in Sleep mode.
const (
	rccCR      = 0x00
	rccPLLCFGR = 0x04 // the F1 family has CFGR here, which includes the PLL's fields
	rccDCKCFGR = 0x8C // F4 only

	rccHSIOn = 1 << 0
	rccHSEOn = 1 << 16
	rccPLLOn = 1 << 24
	// rccOscillators adds PLLI2SON and PLLSAION. The ready flag of each is the next bit.
	rccOscillators = rccHSIOn | rccHSEOn | rccPLLOn | 1<<26 | 1<<28

	rccSwitch       = 3 << 0
	rccSwitchStatus = 3 << 2

	rccLowSpeedOn  = 1 << 0 // LSEON in BDCR, and LSION in CSR
	rccRTCSource   = 3 << 8
	rccRTCEnable   = 1 << 15
	rccBackupReset = 1 << 16

	rccRemoveFlags = 1 << 24
	rccResetFlags  = 0xFE << 24
)

// The reset flags of RCC_CSR. Every reset but a wake-up from Standby mode also drives the NRST pin.
const (
	resetByBrownout = 1 << 25 // F4 only
	resetByPin      = 1 << 26
	resetByPower    = 1<<27 | resetByPin
	resetBySoftware = 1<<28 | resetByPin
	resetByIWDG     = 1<<29 | resetByPin
	resetByWWDG     = 1<<30 | resetByPin
	resetByWakeup   = 1 << 0 // not in rccResetFlags
)

// The values of the field SW.
const (
	sourceHSI = iota
	sourceHSE
	sourcePLL
)

const (
	defaultCrystalHz = 8e6
	lseHz            = 32768
	// minCoreHz and maxCoreHz bound the result of an invalid PLL configuration.
	minCoreHz, maxCoreHz = 10e3, 256e6
)

// rccLayout has the offsets and bit positions that differ between the families.
type rccLayout struct {
	cfgr, cir, bdcr, csr, lastOffset uint32
	enables, resets                  [busCount]uint32
	enableNames                      [busCount]string
	apb1Shift, apb2Shift             uint32
	// pllBits has the bits of the register at offset 4 that cannot change while the PLL is on.
	pllBits      uint32
	powerOnFlags uint32 // of CSR
	// resetValues has the registers that are not 0 after a reset, by offset.
	resetValues map[uint32]uint32
}

type rcc struct {
	*device
	layout      *rccLayout
	words       [0x90 / 4]uint32
	busDividers [busCount]int64
}

func newRCC(d *device) *rcc {
	d.chip.rcc = &rcc{device: d, layout: &d.chip.family.rcc, busDividers: [busCount]int64{1, 1, 1, 1}}
	return d.chip.rcc
}

func (r *rcc) getWord(offset uint32) uint32 { return r.words[offset/4] }

// reset leaves the backup domain and the reset flags.
func (r *rcc) reset() {
	bdcr, csr := r.getWord(r.layout.bdcr), r.getWord(r.layout.csr)
	clear(r.words[:])
	r.words[r.layout.bdcr/4] = bdcr
	r.words[r.layout.csr/4] = csr & rccResetFlags
	for offset, value := range r.layout.resetValues {
		r.words[offset/4] = value
	}
	r.updateClocks()
}

func (r *rcc) recordReset(flags uint32) { r.words[r.layout.csr/4] |= flags & rccResetFlags }

func (r *rcc) read(offset uint32) (uint32, cortexm.Access) {
	if offset > r.layout.lastOffset {
		return 0, unmodelled
	}
	return r.getWord(offset), stable
}

func (r *rcc) write(offset, value uint32) bool {
	if offset > r.layout.lastOffset {
		return false
	}
	word := &r.words[offset/4]
	if offset == rccPLLCFGR && r.getWord(rccCR)&rccPLLOn != 0 {
		value = replaceBits(value, r.layout.pllBits, *word)
	}
	switch offset {
	case rccCR:
		value |= r.findOscillatorsInUse()
		value = replaceBits(value, rccOscillators<<1, value<<1)
	case r.layout.cfgr:
		value = replaceBits(value, rccSwitchStatus, *word)
	case r.layout.cir:
		const readyInterruptEnables = 0x7F00
		value &= readyInterruptEnables
		if value != 0 {
			r.warnUnmodelled("the ready interrupts")
		}
	case r.layout.bdcr:
		r.writeBackupControl(value)
		return true
	case r.layout.csr:
		value = selectIf(value&rccRemoveFlags == 0, *word&rccResetFlags) | addReadyFlag(value&rccLowSpeedOn)
	}
	if value != *word {
		*word = value
		r.resetDevices()
		r.updateClocks()
	}
	return true
}

func addReadyFlag(value uint32) uint32 { return replaceBits(value, rccLowSpeedOn<<1, value<<1) }

func (r *rcc) writeBackupControl(value uint32) {
	word := &r.words[r.layout.bdcr/4]
	if value == *word || !r.chip.pwr.checkBackupAccess() {
		return
	}
	if value&rccBackupReset != 0 {
		*word = rccBackupReset
		r.chip.resetBackupDomain()
		return
	}
	if *word&rccRTCSource != 0 { // only a reset of the domain can change the source
		value = replaceBits(value, rccRTCSource, *word)
	}
	*word = addReadyFlag(value)
	r.chip.rtc.setClock(r.computeRTCFrequency())
}

// resetDevices resets each device whose bit in a reset register is set.
func (r *rcc) resetDevices() {
	for _, d := range r.chip.devices {
		if r.isHeldInReset(d) {
			d.registers.reset()
		}
	}
}

func (r *rcc) isHeldInReset(d *device) bool {
	const sharedADCBit = 8 // the F4 family's converters have one reset
	offset, bit := r.layout.resets[d.bus], d.clockBit
	if !r.isF1() && (d.kind == kindADC || d.kind == kindADCCommon) {
		offset = r.layout.resets[apb2]
		bit = sharedADCBit
	}
	return offset != 0 && r.getWord(offset)>>bit&1 != 0
}

// findOscillatorsInUse returns the enable bits of RCC_CR that cannot be cleared, because they clock the core.
func (r *rcc) findOscillatorsInUse() uint32 {
	source := getField(r.getWord(r.layout.cfgr), 2, 2)
	return r.findOscillators(source)
}

// findOscillators returns the enable bits of RCC_CR that source depends on.
func (r *rcc) findOscillators(source uint32) uint32 {
	switch {
	case source == sourceHSI:
		return rccHSIOn
	case source == sourceHSE:
		return rccHSEOn
	case r.isPLLOnHSE():
		return rccPLLOn | rccHSEOn
	default:
		return rccPLLOn | rccHSIOn
	}
}

func (r *rcc) isPLLOnHSE() bool {
	if r.isF1() {
		return getField(r.getWord(r.layout.cfgr), 16, 1) != 0
	}
	return getField(r.getWord(rccPLLCFGR), 22, 1) != 0
}

// switchToHSI applies the clock configuration that follows Stop mode.
func (r *rcc) switchToHSI() {
	r.words[r.layout.cfgr/4] &^= rccSwitch | rccSwitchStatus
	r.write(rccCR, r.getWord(rccCR)&^rccOscillators)
}

// updateClocks applies the registers to the clock tree.
func (r *rcc) updateClocks() {
	c := r.chip
	c.syncTimers()
	cfgr := &r.words[r.layout.cfgr/4]
	source := *cfgr & rccSwitch
	if required := r.findOscillators(source); source <= sourcePLL && r.getWord(rccCR)&required == required {
		*cfgr = replaceBits(*cfgr, rccSwitchStatus, source<<2)
	}
	ahbShift := [16]uint8{8: 1, 2, 3, 4, 6, 7, 8, 9}[getField(*cfgr, 4, 4)]
	c.setFrequency(min(max(r.computeSystemFrequency()>>ahbShift, minCoreHz), maxCoreHz))
	apbDividers := [8]int64{1, 1, 1, 1, 2, 4, 8, 16}
	r.busDividers[apb1] = apbDividers[getField(*cfgr, r.layout.apb1Shift, 3)]
	r.busDividers[apb2] = apbDividers[getField(*cfgr, r.layout.apb2Shift, 3)]
	for _, d := range c.devices {
		isEnabled := d.bus == ungated || r.getWord(r.layout.enables[d.bus])>>d.clockBit&1 != 0
		d.isClocked = isEnabled && !r.isHeldInReset(d)
	}
	c.scheduleTimers()
	c.rtc.setClock(r.computeRTCFrequency())
}

func (r *rcc) computeSystemFrequency() int64 {
	switch getField(r.getWord(r.layout.cfgr), 2, 2) {
	case sourceHSI:
		return r.chip.family.hsiHz
	case sourceHSE:
		return r.findCrystalFrequency()
	}
	if r.isPLLOnHSE() {
		return r.computePLLFrequency(r.findCrystalFrequency())
	}
	return r.computePLLFrequency(r.chip.family.hsiHz)
}

func (r *rcc) computePLLFrequency(inputHz int64) int64 {
	if r.isF1() {
		cfgr := r.getWord(r.layout.cfgr)
		if !r.isPLLOnHSE() || getField(cfgr, 17, 1) != 0 {
			inputHz /= 2
		}
		return inputHz * int64(min(getField(cfgr, 18, 4)+2, 16))
	}
	word := r.getWord(rccPLLCFGR)
	return inputHz * int64(getField(word, 6, 9)) / r.getPLLM() / int64(2*getField(word, 16, 2)+2)
}

func (r *rcc) getPLLM() int64 { return int64(max(getField(r.getWord(rccPLLCFGR), 0, 6), 1)) }

// findCrystalFrequency returns the frequency of the HSE. An F4 board's crystal is inferred: it is
// the first candidate with which the PLL's input and output are within their limits.
func (r *rcc) findCrystalFrequency() int64 {
	const minPLLInputHz, maxPLLInputHz = 950e3, 2100e3
	c := r.chip
	switch {
	case c.config.CrystalHz != 0:
		return int64(c.config.CrystalHz)
	case r.isF1():
		return defaultCrystalHz
	case !r.isPLLOnHSE():
		return c.program.crystalCandidates[0]
	}
	index := slices.IndexFunc(c.program.crystalCandidates, func(hz int64) bool {
		inputHz := hz / r.getPLLM()
		return inputHz >= minPLLInputHz && inputHz <= maxPLLInputHz && r.computePLLFrequency(hz) <= c.config.Model.maxHz*11/10
	})
	if index < 0 {
		return r.getPLLM() * 1e6
	}
	return c.program.crystalCandidates[index]
}

// computeRTCFrequency returns the frequency of RTCCLK, or 0 if it is stopped.
func (r *rcc) computeRTCFrequency() int64 {
	const sourceLSE, sourceLSI, sourceDividedHSE, f1HSEDivider = 1, 2, 3, 128
	bdcr := r.getWord(r.layout.bdcr)
	switch source := getField(bdcr, 8, 2); {
	case bdcr&rccRTCEnable == 0:
		return 0
	case source == sourceLSE && bdcr&rccLowSpeedOn != 0:
		return lseHz
	case source == sourceLSI && r.getWord(r.layout.csr)&rccLowSpeedOn != 0:
		return r.chip.family.lsiHz
	case source != sourceDividedHSE || r.getWord(rccCR)&rccHSEOn == 0:
		return 0
	case r.isF1():
		return r.findCrystalFrequency() / f1HSEDivider
	default:
		return r.findCrystalFrequency() / int64(max(getField(r.getWord(r.layout.cfgr), 16, 5), 2))
	}
}
