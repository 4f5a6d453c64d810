package avr

import (
	"slices"
	"strconv"

	"oledsnake/internal/mcu"
)

const (
	regTIFR0  = 0x35 // TIFRn is at regTIFR0 + n
	regTIMSK0 = 0x6E // TIMSKn is at regTIMSK0 + n
	regASSR   = 0xB6

	timerOverflow = 1 << 0 // TIFRn: TOVn
	timerMatchA   = 1 << 1 // TIFRn: OCFnA, which B and C follow
	timerCapture  = 1 << 5 // TIFRn: ICFn
	timerClocks   = 7      // TCCRnB: CSn2:0
	timerForce    = 3 << 6 // TCCRnB of an 8-bit timer: FOCnA and FOCnB, which read as 0
	timerAsync    = 1 << 5 // ASSR: AS2
)

// timerAddresses has each timer's TCCRnA.
var timerAddresses = [...]uint16{0x44, 0x80, 0xB0, 0x90, 0xA0, 0x120}

// The offsets of a timer's other registers from TCCRnA.
const (
	offsetTCCRB  = 1
	offsetTCNT8  = 2
	offsetOCRA8  = 3
	offsetTCNT16 = 4
	offsetICR16  = 6
	offsetOCRA16 = 8
)

// The prescalers as shift counts, indexed by CSn2:0 minus 1. Higher values select an external clock.
var (
	sharedPrescalers = []uint8{0, 3, 6, 8, 10}
	timer2Prescalers = []uint8{0, 3, 5, 6, 7, 8, 10}
)

// waveforms8 has an 8-bit timer's modes, indexed by WGMn2:0. Reserved values select normal mode.
var waveforms8 = []waveform{
	{nonPWM, topFixed, 0xFF},
	{phaseCorrect, topFixed, 0xFF},
	{nonPWM, topOCRA, 0},
	{fastPWM, topFixed, 0xFF},
	{nonPWM, topFixed, 0xFF},
	{phaseCorrect, topOCRA, 0},
	{nonPWM, topFixed, 0xFF},
	{fastPWM, topOCRA, 0},
}

// waveforms16 has a 16-bit timer's modes, by WGMn3:0.
var waveforms16 = []waveform{
	{nonPWM, topFixed, 0xFFFF},
	{phaseCorrect, topFixed, 0xFF},
	{phaseCorrect, topFixed, 0x1FF},
	{phaseCorrect, topFixed, 0x3FF},
	{nonPWM, topOCRA, 0},
	{fastPWM, topFixed, 0xFF},
	{fastPWM, topFixed, 0x1FF},
	{fastPWM, topFixed, 0x3FF},
	{frequencyCorrect, topICR, 0},
	{frequencyCorrect, topOCRA, 0},
	{phaseCorrect, topICR, 0},
	{phaseCorrect, topOCRA, 0},
	{nonPWM, topICR, 0},
	{nonPWM, topFixed, 0xFFFF},
	{fastPWM, topICR, 0},
	{fastPWM, topOCRA, 0},
}

// timer is an 8-bit or a 16-bit Timer/Counter.
type timer struct {
	counter
	name       string
	regTCCRA   uint16
	prescalers []uint8
	waveforms  []waveform
	capturePin mcu.Pin
	temp       byte // the high byte of a 16-bit access
}

func (c *Chip) attachTimers() {
	for _, number := range c.model.timers {
		t := newTimer(c, number)
		if number == 0 || number == 2 {
			t.attach8()
		} else {
			t.attach16()
		}
		t.configure()
	}
	if c.model.hasHighSpeedTimer {
		c.attachHighSpeedTimer()
	}
}

func newTimer(c *Chip, number int) *timer {
	t := &timer{name: "TIMER" + strconv.Itoa(number), regTCCRA: timerAddresses[number], prescalers: sharedPrescalers}
	t.counter = counter{Chip: c, number: number, prescalerReset: resetSharedPrescaler}
	t.attach()
	if number == 2 {
		t.prescalers = timer2Prescalers
		t.prescalerReset = resetTimer2Prescaler
		c.warnOnBits(regASSR, timerAsync, "an asynchronous clock on TIMER2")
	}
	t.overflow = t.newInterrupt(t.name+"_OVF", timerOverflow)
	t.capture = t.newInterrupt(t.name+"_CAPT", timerCapture)
	for i, letter := range []string{"A", "B", "C"} {
		if match := t.newInterrupt(t.name+"_COMP"+letter, timerMatchA<<i); match.flag != 0 {
			t.units = append(t.units, compareUnit{timerInterrupt: match})
		}
	}
	for _, address := range []uint16{t.regTCCRA, t.regTCCRA + offsetTCCRB, t.regTIMSK} {
		t.onChange(address, func(value byte) {
			t.data[address] = value
			t.configure()
		})
	}
	return t
}

func (t *timer) attach8() {
	t.maxCount = 0xFF
	t.waveforms = waveforms8
	t.onRead(t.regTCCRA+offsetTCNT8, func() byte { return byte(t.readCount()) })
	t.onChange(t.regTCCRA+offsetTCNT8, func(value byte) { t.setCount(uint32(value)) })
	for i := range t.units {
		address := t.regTCCRA + offsetOCRA8 + uint16(i)
		t.onChange(address, func(value byte) {
			t.data[address] = value
			t.setCompare(i, uint32(value))
		})
	}
}

func (t *timer) attach16() {
	t.maxCount = 0xFFFF
	t.waveforms = waveforms16
	count := t.regTCCRA + offsetTCNT16
	t.onRead(count, func() byte {
		value := t.readCount()
		t.temp = byte(value >> 8)
		return byte(value)
	})
	t.onRead(count+1, func() byte { return t.temp })
	t.onWrite16(count, t.setCount)
	t.attachCapture()
	for i := range t.units {
		address := t.regTCCRA + offsetOCRA16 + 2*uint16(i)
		t.onWrite16(address, func(value uint32) {
			if t.topSource == topFixed { // the bits above a fixed TOP are masked on write
				value &= t.fixedTop
				t.data[address+1] = byte(value >> 8)
			}
			t.setCompare(i, value)
		})
	}
}

// onWrite16 hooks a 16-bit register. The high byte is latched in TEMP until the low byte is written.
func (t *timer) onWrite16(address uint16, write func(value uint32)) {
	t.onWrite(address+1, func(high byte) { t.temp = high })
	t.onChange(address, func(low byte) {
		t.data[address] = low
		t.data[address+1] = t.temp
		write(uint32(t.temp)<<8 | uint32(low))
	})
}

// configure applies the control registers.
func (t *timer) configure() {
	if t.maxCount == 0xFF {
		t.data[t.regTCCRA+offsetTCCRB] &^= timerForce
	}
	controlB := t.data[t.regTCCRA+offsetTCCRB]
	mode := int(t.data[t.regTCCRA]&3 | controlB>>1&0x0C)
	t.setWaveform(t.waveforms[mode%len(t.waveforms)])

	clock := int(controlB & timerClocks)
	t.isClocked = clock != 0 && clock <= len(t.prescalers)
	if t.isClocked {
		t.clockShift = t.prescalers[clock-1]
	} else if clock != 0 {
		t.warnUnmodelled("an external clock on " + t.name)
	}
	t.gateClocks()
	if t.isSet(t.regTIMSK, t.capture.flag) {
		t.recordCaptureRead()
	}
}

// IsTimerOutput implements mcu.TimerOutputs, except for the complementary outputs of the high-speed timer.
func (c *Chip) IsTimerOutput(pin mcu.Pin) bool {
	const firstField = 3 << 6 // COMnA1:0
	for address, pins := range c.model.comparePins {
		if index := slices.Index(pins, pin); index >= 0 && c.isSet(address, firstField>>(2*index)) {
			return c.isOutput(pin)
		}
	}
	return false
}
