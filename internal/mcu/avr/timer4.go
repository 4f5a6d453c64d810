package avr

// The registers of the ATmega32U4's 10-bit high-speed Timer/Counter4.
const (
	regTCNT4  = 0xBE
	regTC4H   = 0xBF // the top bits of every 10-bit access
	regTCCR4A = 0xC0
	regTCCR4B = 0xC1
	regTCCR4C = 0xC2
	regTCCR4D = 0xC3
	regOCR4A  = 0xCF
	regOCR4B  = 0xD0
	regOCR4C  = 0xD1 // always TOP
	regOCR4D  = 0xD2
	regPLLFRQ = 0x52

	timer4Overflow = 1 << 2 // TIFR4: TOV4
	timer4MatchB   = 1 << 5 // TIFR4: OCF4B
	timer4MatchA   = 1 << 6 // TIFR4: OCF4A
	timer4MatchD   = 1 << 7 // TIFR4: OCF4D
	timer4PWMAB    = 3      // TCCR4A: PWM4A and PWM4B
	timer4Clocks   = 0x0F   // TCCR4B: CS43:0
	timer4PWMD     = 1      // TCCR4C: PWM4D
	timer4Dual     = 1      // TCCR4D: WGM40
	timer4OnPLL    = 3 << 4 // PLLFRQ: PLLTM1:0
)

type highSpeedTimer struct{ counter }

func (c *Chip) attachHighSpeedTimer() {
	t := &highSpeedTimer{counter{Chip: c, number: 4, maxCount: 0x3FF}}
	t.attach()
	t.overflow = t.newInterrupt("TIMER4_OVF", timer4Overflow)
	t.units = []compareUnit{
		{value: 0xFF, buffer: 0xFF}, // OCR4C is unit 0, from which the counter reads TOP
		{timerInterrupt: t.newInterrupt("TIMER4_COMPA", timer4MatchA)},
		{timerInterrupt: t.newInterrupt("TIMER4_COMPB", timer4MatchB)},
		{timerInterrupt: t.newInterrupt("TIMER4_COMPD", timer4MatchD)},
	}
	for i, address := range []uint16{regOCR4C, regOCR4A, regOCR4B, regOCR4D} {
		t.onRead(address, func() byte { return t.latchHighBits(t.units[i].buffer) })
		t.onChange(address, func(low byte) {
			t.setCompare(i, t.combineHighBits(low))
			if !t.isPWM() {
				t.loadCompareValues()
			}
		})
	}
	t.onRead(regTCNT4, func() byte { return t.latchHighBits(t.readCount()) })
	t.onChange(regTCNT4, func(low byte) { t.count = t.combineHighBits(low) })
	for _, address := range []uint16{regTCCR4A, regTCCR4B, regTCCR4C, regTCCR4D, t.regTIMSK} {
		t.onChange(address, func(value byte) {
			t.data[address] = value
			t.configure()
		})
	}
	t.configure()
}

func (t *highSpeedTimer) combineHighBits(low byte) uint32 {
	return uint32(t.data[regTC4H]&3)<<8 | uint32(low)
}

func (t *highSpeedTimer) latchHighBits(value uint32) (low byte) {
	t.data[regTC4H] = byte(value >> 8)
	return byte(value)
}

func (t *highSpeedTimer) isPWM() bool {
	return t.isSet(regTCCR4A, timer4PWMAB) || t.isSet(regTCCR4C, timer4PWMD)
}

// configure applies the control registers. In every single-slope mode this timer overflows at TOP, as in fast PWM.
func (t *highSpeedTimer) configure() {
	mode := waveform{slope: fastPWM, topSource: topOCRA}
	if t.isPWM() && t.isSet(regTCCR4D, timer4Dual) {
		mode.slope = frequencyCorrect
	}
	t.setWaveform(mode)

	clock := t.data[regTCCR4B] & timer4Clocks
	t.isClocked = clock != 0
	if t.isClocked {
		t.clockShift = clock - 1
	}
	if t.isSet(regPLLFRQ, timer4OnPLL) && t.data[t.regTIMSK] != 0 {
		t.warnUnmodelled("the PLL as the clock of TIMER4")
	}
}
