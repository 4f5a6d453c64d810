package part_test

import (
	"encoding/binary"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/hw/part"
	"oledsnake/internal/mcu"
)

// readBME280 applies the datasheet's floating-point compensation, which is independent of the part's integer formulas.
func readBME280(f *i2cFixture) part.Values {
	calibration, h := f.readRegisters(0x88, 26), f.readRegisters(0xE1, 7)
	getUnsigned := func(index int) float64 { return float64(binary.LittleEndian.Uint16(calibration[2*index:])) }
	getSigned := func(index int) float64 { return float64(int16(binary.LittleEndian.Uint16(calibration[2*index:]))) }
	raw := f.readRegisters(0xF7, 8)
	getRaw := func(index int) float64 { return float64(binary.BigEndian.Uint32(raw[index:]) >> 12) }

	x := getRaw(3)/131072 - getUnsigned(0)/8192
	fine := 8*x*getSigned(1) + x*x*getSigned(2)

	t := fine/2 - 64000
	offset := (t*t*getSigned(8)/32768+t*getSigned(7)*2)/4 + getSigned(6)*65536
	sensitivity := (1 + (getSigned(5)*t*t/524288+getSigned(4)*t)/524288/32768) * getUnsigned(3)
	pressure := (1048576 - getRaw(0) - offset/4096) * 6250 / sensitivity
	pressure += (getSigned(11)*pressure*pressure/2147483648 + pressure*getSigned(10)/32768 + getSigned(9)) / 16

	t = fine - 76800
	h4, h5 := float64(int(h[3])<<4|int(h[4]&0xF)), float64(int(h[5])<<4|int(h[4]>>4))
	humidity := (float64(binary.BigEndian.Uint16(raw[6:])) - h4*64 - h5/16384*t) *
		float64(binary.LittleEndian.Uint16(h)) / 65536 * (1 + float64(h[6])/67108864*t*(1+float64(h[2])/67108864*t))
	humidity *= 1 - float64(calibration[25])*humidity/524288
	return part.Values{"temperature": fine / 5120, "pressure": pressure / 100, "humidity": humidity}
}

func TestBME280CompensatesToItsValuesOverTheWholeRange(t *testing.T) {
	values := part.Values{}
	f := newI2CFixture(t, "bme280", values, 0)
	f.writeBytes(0xF2, 1, 0xF4, 0x27) // normal mode
	f.advanceBy(10 * millisecond)
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		for _, quantity := range findType("bme280").Quantities {
			values[quantity.Key] = quantity.Min + (quantity.Max-quantity.Min)*float64(random.IntN(21))/20
		}
		require.InDeltaMapValues(t, values, readBME280(f), 0.02)
	}
}

func TestBME280ForcedMeasurementTakesTimeAndThenSleeps(t *testing.T) {
	values := part.Values{"temperature": 30}
	f := newI2CFixture(t, "bme280", values, 0)
	resetResults := []byte{0x80, 0, 0, 0x80, 0, 0, 0x80, 0}
	assert.Equal(t, resetResults, f.readRegisters(0xF7, 8))
	f.writeBytes(0xF4, 0x25)
	assert.Equal(t, []byte{0x08, 0x25}, f.readRegisters(0xF3, 2))
	f.advanceBy(7 * millisecond)
	values["temperature"] = 10
	assert.Equal(t, []byte{0, 0x24}, f.readRegisters(0xF3, 2))
	assert.InDelta(t, 30, readBME280(f)["temperature"], 0.01)
	assert.Equal(t, []byte{0x80, 0}, f.readRegisters(0xFD, 2), "humidity is skipped")
	f.writeBytes(0xE0, 0xB6)
	assert.Equal(t, resetResults, f.readRegisters(0xF7, 8))
}

func TestBME280DefersAModeChangeUntilItsMeasurementEnds(t *testing.T) {
	f := newI2CFixture(t, "bme280", part.Values{"temperature": 30}, 0)
	f.writeBytes(0xF4, 0x25) // 5.5 ms
	f.advanceBy(3 * millisecond)
	f.writeBytes(0xF4, 0x25)
	f.advanceBy(3 * millisecond)
	assert.InDelta(t, 30, readBME280(f)["temperature"], 0.01)
	assert.Equal(t, []byte{0x08, 0x25}, f.readRegisters(0xF3, 2), "the second measurement")
	f.advanceBy(5 * millisecond)
	assert.Equal(t, []byte{0, 0x24}, f.readRegisters(0xF3, 2))

	f.writeBytes(0xF4, 0x25, 0xE0, 0xB6, 0xF4, 0x29) // a reset aborts the first; the second takes 7.5 ms
	f.advanceBy(7 * millisecond)
	assert.Equal(t, []byte{0x08}, f.readRegisters(0xF3, 1))
}

func TestChipsHaveTheirIdentities(t *testing.T) {
	for name, c := range map[string]struct{ register, expected byte }{"bme280": {0xD0, 0x60}, "bmp280": {0xD0, 0x58}, "mpu6050": {0x75, 0x68}} {
		f := newI2CFixture(t, name, part.Values{}, 0)
		f.writeBytes(c.register, 0)
		assert.Equal(t, []byte{c.expected}, f.readRegisters(c.register, 1), name)
		assert.False(t, f.bus.Start((f.address+1)<<1), name)
	}
}

func TestAHT20IsBusyUntilItsMeasurementEnds(t *testing.T) {
	f := newI2CFixture(t, "aht20", part.Values{"temperature": 25, "humidity": 50}, 0)
	assert.Equal(t, []byte{0x18}, f.readRegisters(0x71, 1))
	f.writeBytes(0xAC, 0x33, 0)
	f.advanceBy(40 * millisecond)
	assert.Equal(t, []byte{0x98}, f.readBytes(1))
	f.advanceBy(40 * millisecond)
	assert.Equal(t, []byte{0x18, 0x80, 0x00, 0x06, 0x00, 0x00, 0x23}, f.readBytes(7))
}

func TestMPU6050ScalesAndSaturatesOnceAwake(t *testing.T) {
	f := newI2CFixture(t, "mpu6050", part.Values{"ax": -0.5, "ay": 5, "gx": 10, "gz": -2000, "temperature": 37.53}, 0)
	readResults := func() (results [7]int16) {
		_, err := binary.Decode(f.readRegisters(0x3B, 14), binary.BigEndian, &results)
		require.NoError(t, err)
		return results
	}
	assert.Zero(t, readResults())
	f.writeBytes(0x6B, 0)
	assert.Equal(t, [7]int16{-8192, 32767, 16384, 340, 1310, 0, -32768}, readResults())
	f.writeBytes(0x1B, 0x08, 0x10) // 500 °/s and 8 g
	assert.Equal(t, [7]int16{-2048, 20480, 4096, 340, 655, 0, -32768}, readResults())
	f.writeBytes(0x1B, 0x18) // 2000 °/s
	assert.Equal(t, [7]int16{-2048, 20480, 4096, 340, 164, 0, -32768}, readResults())
	f.writeBytes(0x6A, 0x01, 0x08, 0x24) // clear the results, and disable the thermometer and both X axes
	assert.Equal(t, [7]int16{0, 20480, 4096, 0, 0, 0, -32768}, readResults())
	f.writeBytes(0x6B, 0x80)
	assert.Equal(t, []byte{0x40}, f.readRegisters(0x6B, 1))
}

func TestClocksAgreeWithTheCalendar(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for i := range 60 {
		start := time.Date(2000+random.IntN(99), time.Month(1+i%12), 28, 23, random.IntN(60), random.IntN(60), 0, time.UTC)
		f := newI2CFixture(t, []string{"ds1307", "ds3231"}[i/30], part.Values{}, start.Unix())
		elapsed := time.Duration(random.Int64N(int64(5 * 24 * time.Hour)))
		f.advanceBy(mcu.Time(elapsed))
		end := start.Add(elapsed)
		var expected []byte
		for _, field := range []int{end.Second(), end.Minute(), end.Hour(), (int(end.Weekday())+6)%7 + 1, end.Day(), int(end.Month()), end.Year() % 100} {
			expected = append(expected, byte(field/10*16+field%10))
		}
		require.Equal(t, expected, f.readRegisters(0, 7), end)
	}
}

var defaultDate = time.Date(2021, time.January, 1, 0, 0, 0, 0, time.UTC).Unix()

func TestDS1307CanBeSetAndHalted(t *testing.T) {
	f := newI2CFixture(t, "ds1307", part.Values{}, defaultDate)
	f.advanceBy(900 * millisecond)
	f.writeBytes(0, 0x59, 0x59, 0x71, 7, 0x31, 0x12, 0x27) // 11:59:59 PM
	f.advanceBy(999 * millisecond)
	assert.Equal(t, []byte{0x59}, f.readRegisters(0, 1), "a write restarts the second")
	f.advanceBy(millisecond)
	assert.Equal(t, []byte{0, 0, 0x52, 1, 0x01, 0x01, 0x28}, f.readRegisters(0, 7))

	f.writeBytes(0x3F, 0xAB, 0x85) // the last byte of RAM, and then the seconds with the halt bit
	f.advanceBy(5 * mcu.Second)
	assert.Equal(t, []byte{0xAB, 0x85}, f.readRegisters(0x3F, 2))
}

func TestUnimplementedClockBitsReadAsZero(t *testing.T) {
	for name, expected := range map[string][]byte{
		"ds1307": {0xFF, 0x7F, 0x7F, 0x07, 0x3F, 0x1F, 0xFF, 0x93},
		"ds3231": {0x7F, 0x7F, 0x7F, 0x07, 0x3F, 0x9F, 0xFF, 0xFF},
	} {
		f := newI2CFixture(t, name, part.Values{}, defaultDate)
		f.writeBytes(0, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF)
		assert.Equal(t, expected, f.readRegisters(0, 8), name)
	}
}

func TestDS3231LatchesTheTimeWhenItsPointerWraps(t *testing.T) {
	f := newI2CFixture(t, "ds3231", part.Values{}, defaultDate)
	f.writeBytes(0x12)
	require.True(t, f.bus.Start(f.address<<1|1))
	f.advanceBy(3 * mcu.Second)
	f.bus.Receive()
	assert.Equal(t, byte(3), f.bus.Receive())
}

func TestDS3231SetsAlarmFlagsAndMeasuresTemperature(t *testing.T) {
	f := newI2CFixture(t, "ds3231", part.Values{"temperature": -3.25}, defaultDate)
	f.writeBytes(0x07, 0x30, 0x80, 0x80, 0x80, 0x02, 0x00, 0x45) // each minute at 30 s; Fridays at 00:02
	readFlagsAfter := func(seconds mcu.Time) byte {
		f.advanceBy(seconds * mcu.Second)
		return f.readRegisters(0x0F, 1)[0] & 3
	}
	assert.Equal(t, byte(0), readFlagsAfter(29))
	assert.Equal(t, byte(1), readFlagsAfter(70))
	f.writeBytes(0x0F, 2) // a flag can only be cleared
	assert.Equal(t, byte(0), readFlagsAfter(20))
	assert.Equal(t, byte(2), readFlagsAfter(1))
	assert.Equal(t, []byte{0xFC, 0xC0}, f.readRegisters(0x11, 2))
}
