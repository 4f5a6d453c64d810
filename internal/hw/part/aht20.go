package part

import (
	"math"

	"oledsnake/internal/mcu"
)

// The AHT20 takes commands instead of register addresses. Every read returns its status, the
// latest measurement and a CRC. It is calibrated from power-on, so initialization has no effect.

const (
	ahtMeasureCommand  = 0xAC
	ahtMeasurementTime = 70 * mcu.Millisecond // the datasheet specifies a wait of 80 ms

	ahtIdleStatus = 0x18 // calibrated
	ahtBusy       = 0x80
)

func init() {
	register(Type{
		Name:        "aht20",
		ExampleName: "air",
		Addresses:   []byte{0x38},
		Quantities:  []Quantity{newTemperature(-40, 85), newHumidity(0, 100)},
		New:         func(config Config) any { return &aht20{config: config} },
	})
}

type aht20 struct {
	config      Config
	isBusy      bool
	measurement [5]byte

	// The state of the current transfer.
	hasCommand bool
	reply      []byte
}

// Start implements i2c.Target.
func (a *aht20) Start(address byte) (ack bool) {
	if address != a.config.Address {
		return false
	}
	status := byte(ahtIdleStatus)
	if a.isBusy {
		status |= ahtBusy
	}
	a.hasCommand = false
	a.reply = appendAHTCRC(append([]byte{status}, a.measurement[:]...))
	return true
}

// Write implements i2c.Target.
func (a *aht20) Write(value byte) (ack bool) {
	if !a.hasCommand && value == ahtMeasureCommand && !a.isBusy {
		a.isBusy = true
		a.config.Schedule(a.config.Now()+ahtMeasurementTime, a.finishMeasurement)
	}
	a.hasCommand = true
	return true
}

// Read implements i2c.Target.
func (a *aht20) Read() byte {
	if len(a.reply) == 0 {
		return 0xFF
	}
	value := a.reply[0]
	a.reply = a.reply[1:]
	return value
}

// Stop implements i2c.Target.
func (a *aht20) Stop() {}

// finishMeasurement stores two 20-bit fractions of full scale. They are rounded up, since drivers truncate.
func (a *aht20) finishMeasurement() {
	const fullScale = 1 << 20
	encode := func(fraction float64) int { return min(int(math.Ceil(fraction*fullScale)), fullScale-1) }
	humidity := encode(a.config.Values["humidity"] / 100)
	temperature := encode((a.config.Values["temperature"] + 50) / 200)
	a.measurement = [5]byte{
		byte(humidity >> 12), byte(humidity >> 4), byte(humidity<<4 | temperature>>16), byte(temperature >> 8), byte(temperature),
	}
	a.isBusy = false
}

// appendAHTCRC appends the CRC of data, most significant bit first, with the polynomial x^8 + x^5 + x^4 + 1.
func appendAHTCRC(data []byte) []byte {
	const polynomial = 0x31
	crc := byte(0xFF)
	for _, value := range data {
		crc ^= value
		for range 8 {
			crc = crc<<1 ^ crc>>7*polynomial
		}
	}
	return append(data, crc)
}
