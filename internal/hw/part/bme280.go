package part

import (
	"encoding/binary"
	"sort"

	"oledsnake/internal/mcu"
)

// The BME280, and the BMP280, which lacks its humidity sensor. Their results are raw ADC values,
// found here by inverting the datasheet's integer compensation formulas.
//
// Not modelled: SPI, the IIR filter, the standby time, and the resolution's dependence on oversampling.

// The registers.
const (
	bmeCalibration         = 0x88
	bmeCalibrationH1       = 0xA1
	bmeChipID              = 0xD0
	bmeReset               = 0xE0
	bmeCalibrationHumidity = 0xE1
	bmeControlHumidity     = 0xF2
	bmeStatus              = 0xF3
	bmeControlMeasure      = 0xF4
	bmeConfig              = 0xF5
	bmeResults             = 0xF7 // pressure, temperature, humidity
)

const (
	bmeResetCommand = 0xB6
	bmeMeasuring    = 1 << 3 // in bmeStatus
	bmeModeMask     = 3      // in bmeControlMeasure
	bmeSleepMode    = 0
	bmeNormalMode   = 3
)

// The calibration constants of a typical chip.
const (
	digT1, digT2, digT3                      = 27504, 26435, -1000
	digP1, digP2, digP3, digP4, digP5        = 36477, -10685, 3024, 2855, 140
	digP6, digP7, digP8, digP9               = -7, 15500, -14600, 6000
	digH1, digH2, digH3, digH4, digH5, digH6 = 75, 362, 0, 313, 50, 30
)

func init() {
	temperature := newTemperature(-40, 85)
	pressure := Quantity{Key: "pressure", Unit: "hPa", Default: 1013.25, Min: 300, Max: 1100, Step: 1}
	registerBME280("bme280", 0x60, temperature, pressure, newHumidity(0, 100))
	registerBME280("bmp280", 0x58, temperature, pressure)
}

func registerBME280(name string, chipID byte, quantities ...Quantity) {
	register(Type{
		Name:        name,
		ExampleName: "air",
		Addresses:   []byte{0x76, 0x77},
		Quantities:  quantities,
		New: func(config Config) any {
			b := &bme280{config: config, chipID: chipID}
			_, b.hasHumidity = config.Values["humidity"]
			b.registerFile = registerFile{address: config.Address, lastIndex: RegisterCount - 1, onStart: b.updateResults, onWrite: b.writeRegister}
			b.reset()
			return b
		},
	})
}

type bme280 struct {
	registerFile
	config      Config
	chipID      byte
	hasHumidity bool

	// The oversampling settings of the latest measurement. 0 skips a measurement.
	temperatureSetting, pressureSetting, humiditySetting byte
	measurementEnd                                       mcu.Time
	isControlPending                                     bool // bmeControlMeasure has been written during the current measurement
}

func (b *bme280) reset() {
	clear(b.registers[:])
	b.registers[bmeChipID] = b.chipID
	for i, value := range []int{digT1, digT2, digT3, digP1, digP2, digP3, digP4, digP5, digP6, digP7, digP8, digP9} {
		binary.LittleEndian.PutUint16(b.registers[bmeCalibration+2*i:], uint16(value))
	}
	if b.hasHumidity {
		b.registers[bmeCalibrationH1] = digH1
		copy(b.registers[bmeCalibrationHumidity:],
			[]byte{digH2 & 0xFF, digH2 >> 8, digH3, digH4 >> 4, digH5&0xF<<4 | digH4&0xF, digH5 >> 4, digH6})
	}
	b.applyControl()
	b.measure()
}

func (b *bme280) writeRegister(index, value byte) {
	b.hasPointer = false // a write is a series of index and value pairs
	switch {
	case index == bmeReset && value == bmeResetCommand:
		b.reset()
	case index == bmeControlMeasure:
		b.registers[index] = value
		b.applyControl()
	case index == bmeConfig, index == bmeControlHumidity && b.hasHumidity:
		b.registers[index] = value
	}
}

func (b *bme280) isMeasuring() bool { return b.registers[bmeStatus]&bmeMeasuring != 0 }

func (b *bme280) getMode() byte { return b.registers[bmeControlMeasure] & bmeModeMask }

// applyControl starts a measurement of typical duration, unless the mode is sleep. During a measurement, that is deferred until its end.
func (b *bme280) applyControl() {
	const maxSetting = 5 // 16 samples
	b.isControlPending = b.isMeasuring()
	if b.isControlPending {
		return
	}
	b.temperatureSetting = b.registers[bmeControlMeasure] >> 5
	b.pressureSetting = b.registers[bmeControlMeasure] >> 2 & 7
	b.humiditySetting = b.registers[bmeControlHumidity] & 7
	if b.getMode() == bmeSleepMode {
		return
	}
	b.registers[bmeStatus] = bmeMeasuring
	b.measurementEnd = b.config.Now() + mcu.Millisecond
	for i, setting := range []byte{b.temperatureSetting, b.pressureSetting, b.humiditySetting} {
		if setting != 0 {
			b.measurementEnd += mcu.Millisecond << min(setting, maxSetting)
		}
		if setting != 0 && i > 0 {
			b.measurementEnd += mcu.Millisecond / 2
		}
	}
	b.config.Schedule(b.measurementEnd, b.finishMeasurement)
}

func (b *bme280) finishMeasurement() {
	if !b.isMeasuring() || b.config.Now() < b.measurementEnd { // a reset has aborted this measurement
		return
	}
	b.measure()
	b.registers[bmeStatus] = 0
	if b.isControlPending {
		b.applyControl()
	} else if b.getMode() != bmeNormalMode {
		b.registers[bmeControlMeasure] &^= bmeModeMask
	}
}

// updateResults makes the results current in normal mode, after its first measurement.
func (b *bme280) updateResults() {
	if b.getMode() == bmeNormalMode && !b.isMeasuring() {
		b.measure()
	}
}

// measure stores the raw results that compensate to the current values, or to the least amount above them.
func (b *bme280) measure() {
	const count20Bit, count16Bit = 1 << 20, 1 << 16
	values := b.config.Values
	targetTemperature, targetPressure, targetHumidity :=
		int64(values.scale("temperature", 5120)), int64(values.scale("pressure", 100*256)), int64(values.scale("humidity", 1024))

	temperature := sort.Search(count20Bit, func(raw int) bool { return compensateTemperature(int64(raw)) >= targetTemperature })
	fine := compensateTemperature(int64(temperature))
	pressure := sort.Search(count20Bit, func(raw int) bool { return compensatePressure(int64(raw), fine) < targetPressure }) - 1
	humidity := sort.Search(count16Bit, func(raw int) bool { return compensateHumidity(int64(raw), fine) >= targetHumidity })

	storeResult := func(results []byte, setting byte, leftAligned int) {
		if setting == 0 {
			leftAligned = 0x800000
		}
		copy(results, []byte{byte(leftAligned >> 16), byte(leftAligned >> 8), byte(leftAligned)})
	}
	storeResult(b.registers[bmeResults:], b.pressureSetting, pressure<<4)
	storeResult(b.registers[bmeResults+3:], b.temperatureSetting, temperature<<4)
	if b.hasHumidity {
		storeResult(b.registers[bmeResults+6:], b.humiditySetting, humidity<<8)
	}
}

// compensateTemperature returns t_fine, in units of 1/5120 °C.
func compensateTemperature(raw int64) int64 {
	offset := raw>>4 - digT1
	return (raw>>3-digT1<<1)*digT2>>11 + (offset*offset>>12)*digT3>>14
}

// compensatePressure returns the pressure in units of 1/256 Pa.
func compensatePressure(raw, fine int64) int64 {
	t := fine - 128000
	offset := t*t*digP6 + t*digP5<<17 + digP4<<35
	sensitivity := (1<<47 + t*t*digP3>>8 + t*digP2<<12) * digP1 >> 33
	p := ((1<<20-raw)<<31 - offset) * 3125 / sensitivity
	return (p+digP9*(p>>13)*(p>>13)>>25+digP8*p>>19)>>8 + digP7<<4
}

// compensateHumidity returns the relative humidity in units of 1/1024 %, before it is clamped.
func compensateHumidity(raw, fine int64) int64 {
	t := fine - 76800
	offset := (raw<<14 - digH4<<20 - digH5*t + 1<<14) >> 15
	gain := (((t*digH6>>10)*(t*digH3>>11+1<<15)>>10+1<<21)*digH2 + 1<<13) >> 14
	h := offset * gain
	return (h - ((h>>15)*(h>>15)>>7)*digH1>>4) >> 12
}
