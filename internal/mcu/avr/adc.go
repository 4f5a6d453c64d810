package avr

import "oledsnake/internal/mcu"

// The registers of the Analog-to-Digital Converter.
const (
	regADCL   = 0x78
	regADCH   = 0x79
	regADCSRA = 0x7A
	regADCSRB = 0x7B
	regADMUX  = 0x7C

	adcPrescaler  = 7      // ADCSRA: ADPS2:0
	adcInterrupt  = 1 << 3 // ADCSRA: ADIE
	adcComplete   = 1 << 4 // ADCSRA: ADIF
	adcAuto       = 1 << 5 // ADCSRA: ADATE
	adcBusy       = 1 << 6 // ADCSRA: ADSC
	adcEnabled    = 1 << 7 // ADCSRA: ADEN
	adcTriggers   = 7      // ADCSRB: ADTS2:0, of which 0 is free running
	adcMuxLow     = 0x1F   // ADMUX: MUX4:0
	adcLeftAdjust = 1 << 5 // ADMUX: ADLAR
	adcMux5       = 1 << 5 // MUX5 in the combined MUX5:0 value
	noMux         = 0xFF
)

// Conversion times in ADC clocks, and the readings of the internal channels.
const (
	firstConversionClocks  = 25
	normalConversionClocks = 13

	bandgapReading     = 225 // 1.1 V against a 5 V reference
	temperatureReading = 292 // 314 mV (25 °C) against a 1.1 V reference
)

// maxSeedReadings is the number of differential conversions before a warning. Many Arduboy games select a
// differential input unintentionally when they seed a random generator.
const maxSeedReadings = 8

type adc struct {
	*Chip
	vector       int
	conversion   *event
	mux          byte // MUX5:0, latched at the start of the conversion
	result       uint16
	isLocked     bool // ADCL has been read, and ADCH not yet
	hasConverted bool // a conversion has started since ADEN was set

	differentialCount int // the number of conversions of a differential input
}

func (c *Chip) attachADC() {
	a := &adc{Chip: c, vector: c.model.findVector("ADC")}
	c.adc = a
	a.conversion = newEvent(a.completeConversion)
	c.acknowledge[a.vector] = func() {
		c.data[regADCSRA] &^= adcComplete
		a.updateInterrupt()
	}
	c.onRead(regADCL, func() byte {
		a.isLocked = true
		return byte(a.alignResult())
	})
	c.onRead(regADCH, func() byte {
		a.isLocked = false
		return byte(a.alignResult() >> 8)
	})
	c.setReadOnly(regADCL)
	c.setReadOnly(regADCH)
	c.onWrite(regADCSRA, a.writeControl)
}

func (a *adc) writeControl(value byte) {
	wasEnabled := a.isSet(regADCSRA, adcEnabled)
	a.storeExcept(regADCSRA, adcComplete|adcBusy, value)
	a.data[regADCSRA] &^= value & adcComplete
	switch {
	case value&(adcEnabled|adcBusy) == adcBusy && !wasEnabled:
		// The datasheet leaves this undefined. Published firmware calls analogRead before init enables the ADC, so ADSC
		// clears after one conversion time, as in simavr and avr8js.
		a.startConversion()
		a.circuit.Warn(mcu.Problem{
			Cause: "the firmware starts a conversion while the ADC is disabled, and gets no result",
			Fix:   "set ADEN in ADCSRA first, or call analogRead in setup instead of a global constructor",
		})
	case value&adcEnabled == 0:
		a.cancel(a.conversion)
		a.data[regADCSRA] &^= adcBusy
		a.hasConverted = false
	case value&adcBusy != 0:
		a.startConversion()
	}
	if value&adcAuto != 0 && a.isSet(regADCSRB, adcTriggers) {
		a.warnUnmodelled("an ADC trigger from a timer or pin")
	}
	a.updateInterrupt()
}

func (a *adc) startConversion() {
	if a.conversion.isScheduled() {
		return
	}
	clockCount := uint64(firstConversionClocks)
	if a.hasConverted {
		clockCount = normalConversionClocks
	}
	a.hasConverted = a.isSet(regADCSRA, adcEnabled)
	a.mux = a.readMux()
	a.data[regADCSRA] |= adcBusy
	a.schedule(a.conversion, a.now+clockCount<<max(a.data[regADCSRA]&adcPrescaler, 1))
}

// readMux returns MUX5:0. The position of MUX5 in ADCSRB depends on the model.
func (a *adc) readMux() byte {
	return a.data[regADMUX]&adcMuxLow | selectBits(a.isSet(regADCSRB, a.model.mux5), adcMux5)
}

func (a *adc) completeConversion() {
	if !a.isSet(regADCSRA, adcEnabled) {
		a.data[regADCSRA] &^= adcBusy
		return
	}
	result := a.sampleInput()
	if !a.isLocked {
		a.result = result
	}
	a.data[regADCSRA] = a.data[regADCSRA]&^adcBusy | adcComplete
	if a.isSet(regADCSRA, adcAuto) && !a.isSet(regADCSRB, adcTriggers) {
		a.startConversion()
	}
	a.updateInterrupt()
}

// alignResult returns the result, left-adjusted if ADLAR is set.
func (a *adc) alignResult() uint16 {
	const unusedBits = 6
	if a.isSet(regADMUX, adcLeftAdjust) {
		return a.result << unusedBits
	}
	return a.result
}

func (a *adc) sampleInput() uint16 {
	switch {
	case a.mux == a.model.bandgapMux:
		return bandgapReading
	case a.mux == a.model.groundMux:
		return 0
	case a.mux == a.model.temperatureMux:
		return temperatureReading
	case a.mux&adcMuxLow >= 8:
		a.differentialCount++
		if a.differentialCount > maxSeedReadings {
			a.warnUnmodelled("the ADC's differential inputs")
		}
		return 0
	}
	channel := int(a.mux&7 + selectBits(a.mux&adcMux5 != 0, 8))
	if channel >= len(a.model.AnalogPins) {
		return 0
	}
	return uint16(min(max(a.circuit.ReadAnalog(a.model.AnalogPins[channel]), 0), mcu.MaxAnalog))
}

func (a *adc) updateInterrupt() {
	a.setRequest(a.vector, a.isSet(regADCSRA, adcComplete) && a.isSet(regADCSRA, adcInterrupt))
}
