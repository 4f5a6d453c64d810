package stm32

import (
	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/cortexm"
)

// The regular group of the analog-to-digital converter (RM0008 11, RM0090 13).
// Not emulated: the injected group, the analog watchdog, the multi-ADC modes, and overrun.
const (
	adcSR    = 0x00
	adcCR1   = 0x04
	adcCR2   = 0x08
	adcSMPR1 = 0x0C
	adcSMPR2 = 0x10
	adcSQR1  = 0x2C
	adcSQR2  = 0x30
	adcSQR3  = 0x34
	adcDR    = 0x4C

	adcCommonCCR = 0x04
)

// Bits of SR, CR1 and CR2.
const (
	adcEOC     = 1 << 1
	adcStarted = 1 << 4

	adcEOCInterrupt  = 1 << 5
	adcScan          = 1 << 8
	adcDiscontinuous = 1 << 11
	adcF1DualMode    = 15 << 16

	adcOn              = 1 << 0
	adcContinuous      = 1 << 1
	adcDMA             = 1 << 8
	adcLeftAligned     = 1 << 11
	adcF1Calibration   = 3 << 2
	adcF1TriggerEnable = 1 << 20
	adcF1Start         = 1 << 22
	adcF4RepeatDMA     = 1 << 9
	adcF4EOCForEach    = 1 << 10
	adcF4Start         = 1 << 30
)

// The pin of each channel.
const (
	adcPins    = "PA0,PA1,PA2,PA3,PA4,PA5,PA6,PA7,PB0,PB1,PC0,PC1,PC2,PC3,PC4,PC5"
	adc3PinsF1 = "PA0,PA1,PA2,PA3,PF6,PF7,PF8,PF9,PF10,-,PC0,PC1,PC2,PC3"
	adc3PinsF4 = "PA0,PA1,PA2,PA3,PF6,PF7,PF8,PF9,PF10,PF3,PC0,PC1,PC2,PC3,PF4,PF5"
)

// adcTrigger is a timer's number, and one of its channels or triggerOutput. The zero value is no timer.
type adcTrigger struct{ timer, channel uint32 }

const triggerOutput = 0

// The triggers that the field EXTSEL selects. The EXTI's is not modelled, and the last of the F1 family is SWSTART.
var (
	adcTriggersF1  = [8]adcTrigger{{1, 1}, {1, 2}, {1, 3}, {2, 2}, {3, triggerOutput}, {4, 4}}
	adc3TriggersF1 = [8]adcTrigger{{3, 1}, {2, 3}, {1, 3}, {8, 1}, {8, triggerOutput}, {5, 1}, {5, 3}}
	adcTriggersF4  = [16]adcTrigger{
		{1, 1}, {1, 2}, {1, 3}, {2, 2}, {2, 3}, {2, 4}, {2, triggerOutput}, {3, 1},
		{3, triggerOutput}, {4, 4}, {5, 1}, {5, 2}, {5, 3}, {8, 1}, {8, triggerOutput},
	}
)

type adc struct {
	*device
	adcState
	event    event
	line     interruptLine
	requests []dmaRequest
}

type adcState struct {
	sr, cr1, cr2, data uint32
	smpr               [2]uint32
	sqr                [3]uint32
	trigger            adcTrigger
	rank               uint32 // the index in the sequence of the current or next conversion
	// isFreeRunning means that conversions repeat with no effect but to replace data, so none is scheduled.
	isFreeRunning bool
	// hasEndedDMA means that the DMA has made its last transfer without DDS, which ends the requests.
	hasEndedDMA bool
}

func newADC(d *device) *adc {
	p := &adc{device: d, line: interruptLine{irq: d.irqs[0]}, requests: parseRequests(d.dma, 1)}
	p.event.handler = p
	d.chip.adcs = append(d.chip.adcs, p)
	return p
}

func (p *adc) reset() {
	p.chip.cycleEvents.cancel(&p.event)
	p.adcState = adcState{}
	p.update()
}

func (p *adc) findRegister(offset uint32) *uint32 {
	switch offset {
	case adcSR:
		return &p.sr
	case adcCR1:
		return &p.cr1
	case adcCR2:
		return &p.cr2
	case adcSMPR1, adcSMPR2:
		return &p.smpr[(adcSMPR2-offset)/4]
	case adcSQR1, adcSQR2, adcSQR3:
		return &p.sqr[(adcSQR3-offset)/4]
	default:
		return nil
	}
}

func (p *adc) read(offset uint32) (uint32, cortexm.Access) {
	if register := p.findRegister(offset); register != nil {
		return *register, stable
	}
	switch {
	case offset != adcDR:
		return 0, unmodelled
	case p.sr&adcEOC == 0 && !p.requests[0].isActive:
		return p.data, stable
	}
	if p.isFreeRunning {
		p.convert()
	}
	p.sr &^= adcEOC
	p.chip.setRequest(&p.requests[0], false)
	p.update()
	return p.data, volatile
}

func (p *adc) write(offset, value uint32) bool {
	switch register := p.findRegister(offset); {
	case register == nil:
		return false
	case offset == adcSR:
		p.sr &= value
	case offset == adcCR2:
		p.writeControl(value)
	default:
		*register = value
		if p.isF1() && p.cr1&adcF1DualMode != 0 {
			p.warnUnmodelled("dual mode")
		}
	}
	p.update()
	return true
}

func (p *adc) writeControl(value uint32) {
	const softwareTrigger = 7
	var trigger adcTrigger
	var isStarting, needsTrigger bool
	if p.isF1() {
		source, triggers := getField(value, 17, 3), &adcTriggersF1
		if p.name == "ADC3" {
			triggers = &adc3TriggersF1
		}
		hasTrigger := value&adcF1TriggerEnable != 0
		// Setting ADON again starts a conversion, unless another bit changes with it.
		isStarting = value == p.cr2 || hasTrigger && source == softwareTrigger && value&adcF1Start != 0
		needsTrigger = hasTrigger && source != softwareTrigger
		trigger = triggers[source]
		value &^= adcF1Start | adcF1Calibration
	} else {
		isStarting = value&adcF4Start != 0 && p.cr2&adcOn != 0
		needsTrigger = getField(value, 28, 2) != 0
		trigger = adcTriggersF4[getField(value, 24, 4)]
		value &^= adcF4Start
	}
	p.cr2 = value
	p.hasEndedDMA = p.hasEndedDMA && value&adcDMA != 0
	if !needsTrigger {
		trigger = adcTrigger{}
	} else if trigger.timer == 0 {
		p.warnUnmodelled("the EXTI trigger")
	}
	if trigger != p.trigger {
		p.chip.syncTimers()
		p.trigger = trigger
		p.chip.scheduleTimers()
	}
	if value&adcOn == 0 {
		p.chip.cycleEvents.cancel(&p.event)
		p.isFreeRunning = false
		p.rank = 0
	} else if isStarting {
		p.start()
	}
}

// start begins the conversion at the current rank, unless one is in progress.
func (p *adc) start() {
	if p.cr2&adcOn == 0 || p.event.isScheduled {
		return
	}
	p.isFreeRunning = false
	p.sr |= adcStarted
	channel := p.getChannel()
	sampling := getField(p.smpr[channel/10%2], channel%10*3, 3)
	var clockCount, prescaler uint32
	if p.isF1() {
		clockCount = [8]uint32{14, 20, 26, 41, 54, 68, 84, 252}[sampling]
		prescaler = getField(p.chip.rcc.getWord(p.chip.family.rcc.cfgr), 14, 2)
	} else {
		clockCount = [8]uint32{3, 15, 28, 56, 84, 112, 144, 480}[sampling] + p.getResolution()
		prescaler = getField(p.chip.adcControl, 16, 2)
	}
	p.chip.scheduleAfter(&p.event, int64(clockCount*2*(prescaler+1))*p.getBusDivider())
}

func (p *adc) getChannel() uint32 { return getField(p.sqr[p.rank/6], p.rank%6*5, 5) }

func (p *adc) getResolution() uint32 { return 12 - selectIf(!p.isF1(), 2*getField(p.cr1, 24, 2)) }

func (p *adc) getSequenceLength() uint32 {
	return 1 + selectIf(p.cr1&(adcScan|adcDiscontinuous) != 0, getField(p.sqr[2], 20, 4))
}

// convert stores the reading of the current channel in DR.
func (p *adc) convert() {
	// The internal channels, at 25 °C and 3.3 V.
	const referenceChannel, referenceReading, temperatureF1, temperatureF4 = 17, 1495, 1775, 943
	const batteryChannel, batteryEnable = 18, 1 << 22 // VBATE in ADC_CCR
	var reading uint32
	switch channel := p.getChannel(); {
	case int(channel) < len(p.signals) && p.signals[channel][0].pin != mcu.NoPin:
		reading = uint32(p.chip.circuit.ReadAnalog(p.signals[channel][0].pin)) * 0xFFF / mcu.MaxAnalog
	case p.name != "ADC1": // its other channels are grounded
	case channel == referenceChannel:
		reading = referenceReading
	case p.isF1():
		reading = temperatureF1
	case channel == batteryChannel && p.chip.adcControl&batteryEnable != 0:
		reading = 0xFFF / p.chip.config.Model.batteryDivider
	default:
		reading = temperatureF4
	}
	p.data = reading >> (12 - p.getResolution())
	if p.cr2&adcLeftAligned != 0 {
		width := 16 - selectIf(p.getResolution() == 6, 8) // a result of 6 bits is aligned in a byte
		p.data <<= width - p.getResolution()
	}
}

func (p *adc) handleEvent() {
	p.convert()
	p.rank++
	isLast := p.rank >= p.getSequenceLength()
	endsGroup := p.cr1&adcDiscontinuous != 0 && p.rank%(getField(p.cr1, 13, 3)+1) == 0
	if isLast {
		p.rank = 0
	}
	switch {
	case p.cr2&(adcContinuous|adcDMA) == adcContinuous && p.getSequenceLength() == 1:
		p.isFreeRunning = true
	case isLast && p.cr2&adcContinuous != 0, !isLast && !endsGroup:
		p.start()
	}
	p.sr |= selectIf(isLast || endsGroup || !p.isF1() && p.cr2&adcF4EOCForEach != 0, adcEOC)
	p.chip.setLine(&p.line, p.sr&adcEOC != 0 && p.cr1&adcEOCInterrupt != 0)
	if p.cr2&adcDMA != 0 && !p.hasEndedDMA {
		p.hasEndedDMA = !p.isF1() && p.cr2&adcF4RepeatDMA == 0 && p.chip.dma.isLastTransfer(&p.requests[0])
		p.chip.setRequest(&p.requests[0], true) // until DR is read, even if no stream is enabled yet
	}
}

func (p *adc) update() {
	if p.cr2&adcDMA == 0 {
		p.chip.setRequest(&p.requests[0], false)
	}
	if p.isFreeRunning && (p.sr&adcEOC == 0 || p.cr2&adcDMA != 0 || p.getSequenceLength() > 1) {
		p.start()
	}
	p.chip.setLine(&p.line, p.sr&adcEOC != 0 && p.cr1&adcEOCInterrupt != 0)
}

// adcCommon is the registers that the F4 family's converters share.
type adcCommon struct{ *device }

func (p adcCommon) reset() { p.chip.adcControl = 0 }

func (p adcCommon) read(offset uint32) (uint32, cortexm.Access) {
	if offset != adcCommonCCR {
		return 0, unmodelled
	}
	return p.chip.adcControl, stable
}

func (p adcCommon) write(offset, value uint32) bool {
	if offset != adcCommonCCR {
		return false
	}
	p.chip.adcControl = value
	if getField(value, 0, 5) != 0 {
		p.warnUnmodelled("a multi-ADC mode")
	}
	return true
}
