package part

import (
	"math/bits"

	"oledsnake/internal/mcu"
)

// The DS18B20 is a 1-Wire thermometer. A search finds the parts on one pin in the order of their lines.
//
// Not modelled: parasite power.

// The function commands.
const (
	convertTemperature = 0x44
	writeScratchpad    = 0x4E
	readScratchpad     = 0xBE
	copyScratchpad     = 0x48
	recallEEPROM       = 0xB8
)

const (
	ds18b20FamilyCode = 0x28
	ds18b20Scale      = 16 // counts per °C
	// ds18b20ConversionTime is 80% of the datasheet's maximum for 9 bits, and doubles with each further bit.
	ds18b20ConversionTime = 75 * mcu.Millisecond
)

func init() {
	register(Type{
		Name:            "ds18b20",
		ExampleName:     "probe",
		Pins:            []PinOption{{"pin", 1}},
		Quantities:      []Quantity{newTemperature(-55, 125)},
		SharesPins:      true,
		UsesPulseWidths: true,
		New:             newDS18B20,
		Identify:        identifyDS18B20,
	})
}

// ds18b20Settings is the part of the scratchpad that has a copy in EEPROM.
type ds18b20Settings struct {
	alarmHigh, alarmLow int8
	configuration       byte
}

type ds18b20 struct {
	Config
	bus oneWireTarget

	temperature      int16
	settings, eeprom ds18b20Settings
	conversionEnd    mcu.Time
	isAlarmSet       bool
	// remainingCount is a reserved byte, by which drivers distinguish a measured 85 °C from the power-on value.
	remainingCount byte
}

func newDS18B20(config Config) any {
	const powerOnTemperature, powerOnRemainingCount = 85, 0x0C
	defaults := ds18b20Settings{alarmHigh: 75, alarmLow: 70, configuration: 0x7F}
	d := &ds18b20{
		Config: config, settings: defaults, eeprom: defaults,
		temperature: powerOnTemperature * ds18b20Scale, remainingCount: powerOnRemainingCount,
	}
	d.bus = oneWireTarget{onCommand: d.runCommand, hasAlarm: func() bool { return d.isAlarmSet }}
	// A search orders ROM codes by their least significant bits first.
	d.bus.connect(config, config.Pins["pin"][0], ds18b20FamilyCode, [6]byte{bits.Reverse8(byte(config.Index)), 0x18, 0xB2})
	return d
}

// runCommand ignores Read Power Supply, to which a device with its own supply replies with ones.
func (d *ds18b20) runCommand(command byte) {
	switch command {
	case convertTemperature:
		d.startConversion()
		d.bus.setSlotAction(func() bool { return d.Now() >= d.conversionEnd }, nil)
	case readScratchpad:
		scratchpad := appendOneWireCRC([]byte{
			byte(d.temperature), byte(d.temperature >> 8),
			byte(d.settings.alarmHigh), byte(d.settings.alarmLow), d.settings.configuration,
			0xFF, d.remainingCount, 0x10, // reserved
		})
		d.bus.sendBits(scratchpad, 8*len(scratchpad), d.bus.deselect)
	case writeScratchpad:
		d.bus.receiveBytes(3, func(data []byte) {
			const resolutionMask, fixedBits = 0x60, 0x1F
			d.settings = ds18b20Settings{int8(data[0]), int8(data[1]), data[2]&resolutionMask | fixedBits}
		})
	case copyScratchpad:
		d.eeprom = d.settings
	case recallEEPROM:
		d.settings = d.eeprom
	}
}

func (d *ds18b20) startConversion() {
	const maxExtraBitCount = 3
	extraBitCount := d.settings.configuration >> 5
	d.conversionEnd = d.Now() + ds18b20ConversionTime<<extraBitCount
	d.Schedule(d.conversionEnd, func() {
		unusedBitCount := maxExtraBitCount - extraBitCount
		d.temperature = int16(d.Values.scale("temperature", ds18b20Scale)) >> unusedBitCount << unusedBitCount
		d.remainingCount = ds18b20Scale - byte(d.temperature)%ds18b20Scale
		degrees := int8(d.temperature >> 4)
		d.isAlarmSet = degrees >= d.settings.alarmHigh || degrees <= d.settings.alarmLow
	})
}

// identifyDS18B20 finds a reset pulse. Arduino's OneWire library sends none without a pull-up
// resistor: it polls the pin 124 times, in about 300 µs, and then times out.
func identifyDS18B20(pins []PinActivity) (match Match, ok bool) {
	const pollCount, maxPollDuration, minPause = 124, mcu.Millisecond, 2
	if match, ok := identifyRequestPulse(pins, oneWireMinResetWidth, dht22MinStartWidth); ok {
		return match, true
	}
	for _, activity := range pins {
		times := activity.ReadTimes
		if len(times) < pollCount || times[pollCount-1]-times[0] > maxPollDuration {
			continue
		}
		if len(times) == pollCount || times[pollCount]-times[pollCount-1] > minPause*(times[1]-times[0]) {
			return Match{Pins: map[string][]mcu.Pin{"pin": {activity.Pin}}}, true
		}
	}
	return match, false
}
