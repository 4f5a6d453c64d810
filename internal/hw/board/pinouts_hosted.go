package board

import (
	"slices"

	"oledsnake/internal/mcu"
)

// Pico is a Raspberry Pi Pico or Pico W.
var Pico = newHostedPinout("pico", "RP2040", 29, func(p *Pinout) {
	p.Analog = listPinRange(26, 29)
	p.ADCPins = p.Analog
	p.Aliases = map[PinName]mcu.Pin{"LED": 25, "WL_GPIO0": 25}
	p.PinUsage = "0 to 29, or LED"
	p.ADCUsage = "26 to 29"
})

// ESP32 has the pins of every member of the family, of which the ESP32-S3 has the most.
var ESP32 = newHostedPinout("esp32", "ESP32", 48, func(p *Pinout) {
	p.ADCPins = slices.Concat(listPinRange(0, 20), listPinRange(25, 27), listPinRange(32, 39))
	p.Aliases = map[PinName]mcu.Pin{
		"A0": 36, "A3": 39, "A4": 32, "A5": 33, "A6": 34, "A7": 35, "A10": 4, "A11": 0,
		"A12": 2, "A13": 15, "A14": 13, "A15": 12, "A16": 14, "A17": 27, "A18": 25, "A19": 26,
	}
	p.PinUsage = "0 to 48"
	p.ADCUsage = "0 to 20, 25 to 27, or 32 to 39"
})

// ESP8266 is a NodeMCU or a D1 mini, whose labels D0 to D8 differ from the GPIO numbers.
var ESP8266 = newHostedPinout("esp8266", "ESP8266", 16, func(p *Pinout) {
	const adcPin = 17 // the value of A0 in a sketch
	p.Analog = []mcu.Pin{adcPin}
	p.ADCPins = p.Analog
	p.Aliases = map[PinName]mcu.Pin{
		"D0": 16, "D1": 5, "D2": 4, "D3": 0, "D4": 2, "D5": 14, "D6": 12, "D7": 13, "D8": 15, "D9": 3, "D10": 1,
	}
	p.PinUsage = "the GPIO numbers 0 to 16, the labels D0 to D10, or A0"
	p.ADCUsage = "A0"
})

// newHostedPinout returns a board whose pins 0 to lastPin are the GPIO numbers, with the changes made by modify.
func newHostedPinout(name, chip string, lastPin mcu.Pin, modify func(*Pinout)) *Pinout {
	return derivePinout(Pinout{
		Chip:              chip,
		IsHosted:          true,
		Digital:           listPinRange(0, lastPin),
		LabeledCount:      int(lastPin) + 1,
		FloatingReadsZero: true,
		I2C:               noBusPins,
		SPI:               noBusPins,
	}, name, modify)
}
