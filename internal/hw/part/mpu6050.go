package part

import (
	"encoding/binary"
	"math"
)

// The MPU-6050 is an accelerometer and a gyroscope. It is asleep from power-on, and a new sample is
// ready at every transfer while it is awake.
//
// Not modelled: the FIFO, the motion processor, interrupts, filters, self-test and the offset registers' effect.

// The registers.
const (
	mpuGyroConfig      = 0x1B
	mpuAccelConfig     = 0x1C
	mpuAuxiliaryData   = 0x35
	mpuAuxiliaryStatus = 0x36
	mpuInterruptStatus = 0x3A
	mpuAccelResults    = 0x3B
	mpuTemperature     = 0x41
	mpuGyroResults     = 0x43
	mpuLastResult      = 0x60 // of the auxiliary sensors
	mpuSignalPathReset = 0x68
	mpuUserControl     = 0x6A
	mpuPowerManagement = 0x6B
	mpuStandby         = 0x6C // a bit for each axis
	mpuWhoAmI          = 0x75
	mpuLastRegister    = 0x7F
)

const (
	mpuDataReady      = 1 << 0 // in mpuInterruptStatus
	mpuResetBits      = 0x0F   // in mpuUserControl; they clear themselves
	mpuResetResults   = 1 << 0 // one of mpuResetBits
	mpuThermometerOff = 1 << 3 // in mpuPowerManagement
	mpuSleep          = 1 << 6
	mpuDeviceReset    = 1 << 7
	mpuIdentity       = 0x68 // at either address
)

func init() {
	newAcceleration := func(key string, defaultValue float64) Quantity {
		return Quantity{Key: key, Unit: "g", Default: defaultValue, Min: -16, Max: 16, Step: 0.1}
	}
	newRotation := func(key string) Quantity { return Quantity{Key: key, Unit: "°/s", Min: -2000, Max: 2000, Step: 10} }
	register(Type{
		Name:        "mpu6050",
		ExampleName: "imu",
		Addresses:   []byte{0x68, 0x69},
		Quantities: []Quantity{
			newAcceleration("ax", 0), newAcceleration("ay", 0), newAcceleration("az", 1),
			newRotation("gx"), newRotation("gy"), newRotation("gz"), newTemperature(-40, 85),
		},
		New: func(config Config) any {
			m := &mpu6050{values: config.Values}
			m.registerFile = registerFile{address: config.Address, lastIndex: mpuLastRegister, onStart: m.measure, onWrite: m.writeRegister}
			m.reset()
			return m
		},
	})
}

type mpu6050 struct {
	registerFile
	values Values
}

func (m *mpu6050) reset() {
	clear(m.registers[:])
	m.registers[mpuPowerManagement] = mpuSleep
	m.registers[mpuWhoAmI] = mpuIdentity
}

func (m *mpu6050) writeRegister(index, value byte) {
	switch {
	case index == mpuPowerManagement && value&mpuDeviceReset != 0:
		m.reset()
	case index == mpuUserControl:
		m.registers[index] = value &^ mpuResetBits
		if value&mpuResetResults != 0 {
			clear(m.registers[mpuAccelResults : mpuLastResult+1])
		}
	case index == mpuWhoAmI, index == mpuSignalPathReset, index == mpuAuxiliaryData, index == mpuAuxiliaryStatus:
	case index >= mpuInterruptStatus && index <= mpuLastResult:
	default:
		m.registers[index] = value
	}
}

// measure stores the current values, which saturate at the selected full-scale ranges. A sensor in standby keeps its last result.
func (m *mpu6050) measure() {
	const accelXStandby, gyroXStandby = 1 << 5, 1 << 2 // Y and Z are the next lower bits
	if m.registers[mpuPowerManagement]&mpuSleep != 0 {
		m.registers[mpuInterruptStatus] = 0
		return
	}
	store := func(index int, count float64) {
		binary.BigEndian.PutUint16(m.registers[index:], uint16(int16(max(math.MinInt16, min(math.Round(count), math.MaxInt16)))))
	}
	countsPerG := [...]float64{16384, 8192, 4096, 2048}[m.registers[mpuAccelConfig]>>3&3]
	countsPerDegreePerSecond := [...]float64{131, 65.5, 32.8, 16.4}[m.registers[mpuGyroConfig]>>3&3]
	for i, axis := range []string{"x", "y", "z"} {
		if m.registers[mpuStandby]&(accelXStandby>>i) == 0 {
			store(mpuAccelResults+2*i, m.values["a"+axis]*countsPerG)
		}
		if m.registers[mpuStandby]&(gyroXStandby>>i) == 0 {
			store(mpuGyroResults+2*i, m.values["g"+axis]*countsPerDegreePerSecond)
		}
	}
	if m.registers[mpuPowerManagement]&mpuThermometerOff == 0 {
		store(mpuTemperature, (m.values["temperature"]-36.53)*340)
	}
	m.registers[mpuInterruptStatus] = mpuDataReady
}
