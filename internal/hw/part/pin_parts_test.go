package part_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/hw/part"
	"oledsnake/internal/mcu"
)

const dataPin = 2

var onDataPin = map[string][]mcu.Pin{"pin": {dataPin}}

func TestIdlePartSchedulesNoEvents(t *testing.T) {
	for _, partType := range part.ListTypes() {
		pins := map[string][]mcu.Pin{}
		for i, option := range partType.Pins {
			pins[option.Key] = []mcu.Pin{mcu.Pin(i)}
		}
		c := fakeCircuit{}
		c.addPart(partType.Name, pins, part.Values{})
		assert.Empty(t, c.events, partType.Name)
	}
}

func TestDHTRepliesToALongEnoughStartPulse(t *testing.T) {
	for _, c := range []struct {
		typeName                string
		values                  part.Values
		tooShortWidth, minWidth mcu.Time
		expected                []byte
	}{
		{"dht11", part.Values{"temperature": -10.1, "humidity": 5}, 2 * millisecond, 18 * millisecond, []byte{5, 0, 0x0A, 0x81, 0x90}},
		{"dht11", part.Values{"temperature": 24.3, "humidity": 53}, 2 * millisecond, 18 * millisecond, []byte{53, 0, 24, 3, 80}},
		{"dht22", part.Values{"temperature": 35.1, "humidity": 65.2}, millisecond / 2, millisecond, []byte{0x02, 0x8C, 0x01, 0x5F, 0xEE}},
		{"dht22", part.Values{"temperature": -10.1, "humidity": 0}, millisecond / 2, millisecond, []byte{0, 0, 0x80, 0x65, 0xE5}},
	} {
		var circuit fakeCircuit
		circuit.addPart(c.typeName, onDataPin, c.values)
		circuit.sendPulse(dataPin, mcu.Low, c.tooShortWidth)
		assert.Empty(t, circuit.measureEdges(dataPin))

		circuit.sendPulse(dataPin, mcu.Low, c.minWidth)
		delays := circuit.measureEdges(dataPin)
		require.Len(t, delays, 3+2*40+1)
		timing := map[string][]int{"dht11": {20, 83, 87, 54, 24, 71}, "dht22": {30, 80, 80, 50, 26, 70}}[c.typeName]
		assert.Equal(t, timing[:3], delays[:3])
		data := make([]byte, 5)
		for bit := range 40 {
			require.Equal(t, timing[3], delays[3+2*bit])
			data[bit/8] = data[bit/8]<<1 | map[int]byte{timing[4]: 0, timing[5]: 1}[delays[4+2*bit]]
		}
		assert.Equal(t, c.expected, data)
	}
}

func TestHCSR04EchoLasts58MicrosecondsPerCentimeter(t *testing.T) {
	const trigger, echo = 3, 4
	var c fakeCircuit
	c.addPart("hcsr04", map[string][]mcu.Pin{"trigger": {trigger}, "echo": {echo}}, part.Values{"distance": 12.5})
	assert.Equal(t, mcu.Low, c.levels[echo])
	c.sendPulse(trigger, mcu.High, microsecond)
	assert.Empty(t, c.measureEdges(echo))
	c.sendPulse(trigger, mcu.High, 10*microsecond)
	assert.Equal(t, []int{450, 725}, c.measureEdges(echo))
}

func TestEncoderQueuesQuadratureCycles(t *testing.T) {
	const a, b = 2, 3
	var c fakeCircuit
	encoder := c.addPart("encoder", map[string][]mcu.Pin{"a": {a}, "b": {b}}, nil).(part.Turner)
	encoder.Turn(2)
	encoder.Turn(-1)
	var levelsA, levelsB string
	for range 14 {
		symbols := map[bool]string{false: "_", true: "-"}
		levelsA += symbols[c.isHigh(a)]
		levelsB += symbols[c.isHigh(b)]
		c.advanceBy(5 * millisecond)
	}
	assert.Equal(t, "__--__---__---", levelsA)
	assert.Equal(t, "-__--__-__----", levelsB)
	assert.Empty(t, c.events)
}

func TestKeypadConnectsARowAndAColumnInBothDirections(t *testing.T) {
	const row0, row1, column0, column1, column2 = 0, 1, 2, 3, 4
	var c fakeCircuit
	pins := map[string][]mcu.Pin{"rows": {row0, row1}, "columns": {column0, column1, column2}}
	keypad := c.addPart("keypad", pins, nil).(part.KeyPresser)
	c.setOutput(column2, mcu.Low)
	require.NoError(t, keypad.PressKey(5))
	assert.Equal(t, []mcu.Level{mcu.Floating, mcu.Low}, c.levels[:2])

	c.setOutput(column2, mcu.Floating)
	c.setOutput(row1, mcu.High)
	assert.Equal(t, []mcu.Level{mcu.Floating, mcu.Floating, mcu.High}, c.levels[column0:column2+1])

	require.NoError(t, keypad.PressKey(0))
	require.NoError(t, keypad.PressKey(2))
	assert.Equal(t, mcu.High, c.levels[column0], "three keys conduct as a fourth would")

	c.advanceBy(part.KeyDuration)
	assert.Equal(t, make([]mcu.Level, 5), c.levels[:5])
	require.ErrorContains(t, keypad.PressKey(5), "would merge")
	c.advanceBy(millisecond)
	assert.NoError(t, keypad.PressKey(5))
}

// oneWireController generates standard-speed time slots on dataPin.
type oneWireController struct{ fakeCircuit }

func (c *oneWireController) resetBus() (isPresent bool) {
	c.sendPulse(dataPin, mcu.Low, 480*microsecond)
	c.advanceBy(70 * microsecond)
	isPresent = !c.isHigh(dataPin)
	c.advanceBy(410 * microsecond)
	return isPresent
}

// exchangeBit writes bit. Writing 1 is a read slot.
func (c *oneWireController) exchangeBit(bit byte) (received byte) {
	c.sendPulse(dataPin, mcu.Low, []mcu.Time{60, 5}[bit]*microsecond)
	c.advanceBy(9 * microsecond)
	if c.isHigh(dataPin) {
		received = 1
	}
	c.advanceBy(56 * microsecond)
	return received
}

func (c *oneWireController) writeBytes(data ...byte) {
	for i := range 8 * len(data) {
		c.exchangeBit(data[i/8] >> (i % 8) & 1)
	}
}

// runCommand resets the bus, writes request, and reads replyLength bytes.
func (c *oneWireController) runCommand(replyLength int, request ...byte) []byte {
	c.resetBus()
	c.writeBytes(request...)
	reply := make([]byte, replyLength)
	for i := range 8 * replyLength {
		reply[i/8] |= c.exchangeBit(1) << (i % 8)
	}
	return reply
}

const skipROM, matchROM, searchROM, convertTemperature, readScratchpad, writeScratchpad = 0xCC, 0x55, 0xF0, 0x44, 0xBE, 0x4E

func TestDS18B20ReadsItsPowerOnValueUntilAConversionEnds(t *testing.T) {
	var c oneWireController
	c.addPart("ds18b20", onDataPin, part.Values{"temperature": -25.0625})
	require.True(t, c.resetBus())
	assert.Equal(t, []byte{0x50, 0x05, 0x4B, 0x46, 0x7F, 0xFF, 0x0C, 0x10, 0x1C}, c.runCommand(9, skipROM, readScratchpad))

	assert.Equal(t, []byte{0}, c.runCommand(1, skipROM, convertTemperature), "busy")
	c.advanceBy(750 * millisecond)
	assert.Equal(t, byte(1), c.exchangeBit(1))
	assert.Equal(t, []byte{0x6F, 0xFE}, c.runCommand(2, skipROM, readScratchpad))

	c.runCommand(0, skipROM, writeScratchpad, 1, 2, 0) // 9 bits
	c.runCommand(0, skipROM, convertTemperature)
	c.advanceBy(94 * millisecond)
	assert.Equal(t, []byte{0x68, 0xFE, 1, 2, 0x1F}, c.runCommand(5, skipROM, readScratchpad))
}

func TestDS18B20DistinguishesAMeasured85FromItsPowerOnValue(t *testing.T) {
	var c oneWireController
	c.addPart("ds18b20", onDataPin, part.Values{"temperature": 85})
	c.runCommand(0, skipROM, convertTemperature)
	c.advanceBy(750 * millisecond)
	assert.Equal(t, []byte{0x50, 0x05, 0x4B, 0x46, 0x7F, 0xFF, 0x10, 0x10}, c.runCommand(8, skipROM, readScratchpad))
}

func TestSearchSeparatesDS18B20sOnOnePin(t *testing.T) {
	var c oneWireController
	c.addPart("ds18b20", onDataPin, part.Values{"temperature": 1})
	c.addPart("ds18b20", onDataPin, part.Values{"temperature": 2})
	c.runCommand(0, skipROM, convertTemperature)
	c.advanceBy(750 * millisecond)
	for branch := range byte(2) {
		c.runCommand(0, searchROM)
		rom := make([]byte, 8)
		for i := range 64 {
			bit, complement := c.exchangeBit(1), c.exchangeBit(1)
			if bit == complement {
				bit = branch
			}
			c.exchangeBit(bit)
			rom[i/8] |= bit << (i % 8)
		}
		assert.Equal(t, byte(0x28), rom[0])
		request := append(append([]byte{matchROM}, rom...), readScratchpad)
		assert.Equal(t, []byte{16 * (branch + 1), 0}, c.runCommand(2, request...), "ROM % x", rom)
	}
}
