package part

import "oledsnake/internal/mcu"

// The DHT11 and the DHT22 (AM2302) reply to a start pulse with 40 bits, coded by pulse width.
//
// Not modelled: the minimum interval between reads, and the delay of each result by one read.

// The shortest start pulses. The DHT11's is 18 ms, less a margin for the code's timer.
const (
	dht11MinStartWidth = 17 * mcu.Millisecond
	dht22MinStartWidth = 800 * mcu.Microsecond
)

// dhtTiming is the durations in a reply.
type dhtTiming struct {
	responseDelay, responseLow, responseHigh mcu.Time
	bitLow, zeroHigh, oneHigh                mcu.Time
}

// dhtModel is the properties that differ between the two parts.
type dhtModel struct {
	name                  string
	temperature, humidity Quantity
	// maxUsualStartWidth is for identification only.
	minStartWidth, maxUsualStartWidth mcu.Time
	timing                            dhtTiming
	encode                            func(Values) []byte
}

func init() {
	const us = mcu.Microsecond
	registerDHT(dhtModel{
		name: "dht11", temperature: newTemperature(-20, 60), humidity: newHumidity(5, 95),
		minStartWidth: dht11MinStartWidth, maxUsualStartWidth: 100 * mcu.Millisecond,
		timing: dhtTiming{20 * us, 83 * us, 87 * us, 54 * us, 24 * us, 71 * us},
		encode: encodeDHT11,
	})
	registerDHT(dhtModel{
		name: "dht22", temperature: newTemperature(-40, 80), humidity: newHumidity(0, 100),
		minStartWidth: dht22MinStartWidth, maxUsualStartWidth: dht11MinStartWidth,
		timing: dhtTiming{30 * us, 80 * us, 80 * us, 50 * us, 26 * us, 70 * us},
		encode: encodeDHT22,
	})
}

func registerDHT(model dhtModel) {
	register(Type{
		Name:            model.name,
		ExampleName:     "air",
		Pins:            []PinOption{{"pin", 1}},
		Quantities:      []Quantity{model.temperature, model.humidity},
		UsesPulseWidths: true,
		New: func(config Config) any {
			pin := config.Pins["pin"][0]
			reply := &waveform{circuit: config, setActive: config.ConnectOpenDrain(pin).PullLow}
			watchPulses(config, pin, mcu.Low, nil, func(width mcu.Time) {
				if width >= model.minStartWidth {
					reply.play(model.timing.modulate(model.encode(config.Values))...)
				}
			})
			return reply
		},
		Identify: func(pins []PinActivity) (Match, bool) {
			return identifyRequestPulse(pins, model.minStartWidth, model.maxUsualStartWidth)
		},
	})
}

// encodeDHT11 returns the integer part and the tenths of each value. The humidity has no tenths, and
// the temperature's tenths hold its sign.
func encodeDHT11(values Values) []byte {
	const signBit = 0x80
	temperature, sign := values.scale("temperature", 10), 0
	if temperature < 0 {
		temperature, sign = -temperature, signBit
	}
	return []byte{byte(values.scale("humidity", 1)), 0, byte(temperature / 10), byte(sign | temperature%10)}
}

// encodeDHT22 returns each value in tenths, as a sign and a magnitude.
func encodeDHT22(values Values) []byte {
	const signBit = 0x8000
	humidity, temperature := values.scale("humidity", 10), values.scale("temperature", 10)
	if temperature < 0 {
		temperature = signBit | -temperature
	}
	return []byte{byte(humidity >> 8), byte(humidity), byte(temperature >> 8), byte(temperature)}
}

// modulate returns the delay before each edge of a reply, which has data and a checksum.
func (t dhtTiming) modulate(data []byte) []mcu.Time {
	delays := []mcu.Time{t.responseDelay, t.responseLow, t.responseHigh}
	for _, value := range append(data, data[0]+data[1]+data[2]+data[3]) {
		for mask := byte(0x80); mask != 0; mask >>= 1 {
			highWidth := t.zeroHigh
			if value&mask != 0 {
				highWidth = t.oneHigh
			}
			delays = append(delays, t.bitLow, highWidth)
		}
	}
	return append(delays, t.bitLow)
}
