package part_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/hw/part"
	"oledsnake/internal/mcu"
)

// addTrafficSeeds adds the given seeds, and pseudorandom ones. Traffic is a series of operation and operand pairs.
func addTrafficSeeds(f *testing.F, seeds ...string) {
	f.Helper()
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	random := rand.NewChaCha8([32]byte{})
	for range 8 {
		traffic := make([]byte, 512)
		_, _ = random.Read(traffic)
		f.Add(traffic)
	}
}

// FuzzI2CTraffic checks that each part on I2C gives the same reply to a request after any traffic as after none.
func FuzzI2CTraffic(f *testing.F) {
	addTrafficSeeds(f, "\x00\xf4\x01\x25\x04\x01\x00\xf4\x01\x27\x00\xe0\x01\xb6\x04\xff\x02\x00", "\x00\xac\x01\x33\x01\x00\x04\x09\x02\x00\x03\x00")
	setAndReadTime := func(f *i2cFixture) []byte {
		f.writeBytes(0, 0x59, 0x59, 0x23, 7, 0x28, 0x02, 0x27)
		f.advanceBy(mcu.Second)
		return f.readRegisters(0, 7)
	}
	measureAir := func(f *i2cFixture) []byte {
		f.writeBytes(0xE0, 0xB6, 0xF2, 1, 0xF4, 0x25)
		f.advanceBy(10 * millisecond)
		return f.readRegisters(0x88, 0xFF-0x88)
	}
	requests := map[string]func(*i2cFixture) []byte{
		"ds1307": setAndReadTime, "ds3231": setAndReadTime, "bme280": measureAir, "bmp280": measureAir,
		"aht20": func(f *i2cFixture) []byte {
			f.writeBytes(0xAC, 0x33, 0)
			f.advanceBy(80 * millisecond)
			return f.readBytes(7)
		},
		"mpu6050": func(f *i2cFixture) []byte {
			f.writeBytes(0x6B, 0x80)
			f.writeBytes(0x6B, 0)
			return f.readRegisters(0, 0x76)
		},
	}
	f.Fuzz(func(t *testing.T, traffic []byte) {
		for name, sendRequest := range requests {
			fixture := newI2CFixture(t, name, part.Values{}, defaultDate)
			for pair := range slices.Chunk(traffic[:len(traffic)&^1], 2) {
				switch operand := pair[1]; pair[0] % 6 {
				case 0:
					fixture.bus.Start(fixture.address << 1)
					fixture.bus.Send(operand)
				case 1:
					fixture.bus.Send(operand)
				case 2:
					fixture.bus.Start(fixture.address<<1 | 1)
				case 3:
					fixture.bus.Receive()
				case 4:
					fixture.advanceBy(mcu.Time(operand) * mcu.Time(operand) * 100 * microsecond)
				case 5:
					fixture.bus.Start(operand)
				}
			}
			fixture.advanceBy(mcu.Second)
			require.Equal(t, sendRequest(newI2CFixture(t, name, part.Values{}, defaultDate)), sendRequest(fixture), name)
		}
	})
}

// FuzzPinTraffic checks that the parts that reply to pulses become idle after any traffic, and then still reply.
func FuzzPinTraffic(f *testing.F) {
	addTrafficSeeds(f, "\x03\xcc\x04\x44\x00\xff\x03\xf0\x04\xff", "\x01\xff\x00\x05\x02\x04\x03\x55\x04\x28")
	const echoPin = dataPin + 1
	f.Fuzz(func(t *testing.T, traffic []byte) {
		var thermometer, hygrometer, sonar oneWireController
		thermometer.addPart("ds18b20", onDataPin, part.Values{"temperature": 1})
		hygrometer.addPart("dht22", onDataPin, part.Values{})
		sonar.addPart("hcsr04", map[string][]mcu.Pin{"trigger": {dataPin}, "echo": {echoPin}}, part.Values{"distance": 10})
		for _, c := range []*oneWireController{&thermometer, &hygrometer, &sonar} {
			for pair := range slices.Chunk(traffic[:len(traffic)&^1], 2) {
				switch width := mcu.Time(pair[1]) * mcu.Time(pair[1]) * microsecond / 2; pair[0] % 5 {
				case 0:
					c.advanceBy(width)
				case 1:
					c.sendPulse(dataPin, mcu.Low, width)
				case 2:
					c.sendPulse(dataPin, mcu.High, width)
				case 3:
					c.runCommand(0, pair[1])
				case 4:
					c.writeBytes(pair[1])
				}
			}
			c.advanceBy(750 * millisecond)
			require.Empty(t, c.events)
		}

		thermometer.runCommand(0, skipROM, convertTemperature)
		thermometer.advanceBy(750 * millisecond)
		assert.Equal(t, []byte{16, 0}, thermometer.runCommand(2, skipROM, readScratchpad))
		hygrometer.sendPulse(dataPin, mcu.Low, millisecond)
		assert.Len(t, hygrometer.measureEdges(dataPin), 3+2*40+1)
		sonar.sendPulse(dataPin, mcu.High, 10*microsecond)
		assert.Equal(t, []int{450, 580}, sonar.measureEdges(echoPin))
	})
}
