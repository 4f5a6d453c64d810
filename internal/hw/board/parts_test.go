package board_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/diag"
	"oledsnake/internal/hw/board"
	"oledsnake/internal/hw/board/wiring"
	"oledsnake/internal/mcu"
	"oledsnake/internal/script"
)

// parseWiring returns the options for wiring lines, separated by semicolons, on a Nano.
func parseWiring(t *testing.T, lines string) board.Options {
	t.Helper()
	options := board.Options{Pinout: board.FindDefaultPinout("ATmega328P")}
	for i, line := range strings.Split(lines, ";") {
		words, err := script.SplitKeepingHash([]byte(line))
		require.NoError(t, err)
		require.NoError(t, wiring.Parse(&options.Wiring, diag.Pos{File: "a", Line: i + 1}, words[0].Text, words[1:]))
	}
	return options
}

// The Nano's pins A5, A4, 2 and 3.
const defaultSCL, defaultSDA, pin2, pin3 = 21, 20, 26, 27

func TestConflictingPartsAreRejectedWithTheirLine(t *testing.T) {
	for lines, expected := range map[string]string{
		"part a dht22 pin=2; part b dht11 pin=PD2":                       "a:2: pin 2 is already wired to part a",
		"part a ds18b20 pin=2; part b dht11 pin=2":                       "a:2: pin 2 is already wired to part a",
		"part a encoder a=2 b=2":                                         "a:1: pin 2 is already wired to part a",
		"part a dht22 pin=2; button ok 2":                                "a:1: pin 2 is already wired to button ok",
		"part a dht22 pin=9; panel spi dc=9":                             "a:1: pin 9 is already wired to the display",
		"part a dht22 pin=40":                                            `a:1: this board has no pin "40"`,
		"part a dht22 pin=A7":                                            "a:1: pin A7 is an analog input only",
		"part a ds3231; part b mpu6050":                                  "a:2: part a already has I2C address 68",
		"part a aht20; part b aht20 scl=A5 sda=A4":                       "a:2: part a already has I2C address 38",
		"part a aht20 scl=2 sda=3; part b dht22 pin=3":                   "a:1: pin 3 is already wired to part b",
		"part a aht20; part b dht22 pin=A4":                              "a:1: pin A4 is already wired to part b",
		"part a aht20 scl=2 sda=2":                                       "a:1: scl and sda are both pin 2",
		"part a aht20 scl=A4 sda=A5; panel i2c":                          "a:1: pin A4 is already wired to the display",
		"part a aht20 scl=2 sda=3; part b aht20 scl=2 sda=3":             "a:2: part a already has I2C address 38",
		"part a aht20 scl=2 sda=3; part b aht20; panel i2c scl=2 sda=3":  "a:2: part a already has I2C address 38",
		"part a aht20 scl=2 sda=3; part b aht20; part c ds18b20 pin=4":   "",
		"part a ds18b20 pin=4; part b ds18b20 pin=4":                     "",
		"part a aht20; part b dht22 pin=A4; panel i2c scl=2 sda=3":       "",
		"part a aht20 scl=A5 sda=A4; part b bmp280; panel i2c; clock 16": "",
	} {
		_, err := board.New(parseWiring(t, lines))
		if expected == "" {
			assert.NoError(t, err, lines)
		} else {
			assert.ErrorContains(t, err, expected, lines)
		}
	}
}

func TestI2CPartIsOnTheDisplaysBusAndTheFirstUnlessItHasPins(t *testing.T) {
	for lines, expectedACKs := range map[string][2]bool{
		"part a aht20; panel i2c":             {true, false},
		"part a aht20; panel spi dc=9":        {true, false},
		"part a aht20; panel i2c scl=2 sda=3": {true, true},
		"part a aht20 scl=2 sda=3":            {false, true},
	} {
		m := newFakeMCU(t, parseWiring(t, lines))
		acks := [2]bool{m.OpenI2C(defaultSCL, defaultSDA, 0).Start(0x38 << 1), m.OpenI2C(pin2, pin3, 0).Start(0x38 << 1)}
		assert.Equal(t, expectedACKs, acks, lines)
	}
}

func TestStimuliCannotOverrideAPart(t *testing.T) {
	m := newFakeMCU(t, parseWiring(t, "part a dht22 pin=A0; part b aht20"))
	require.ErrorContains(t, m.board.SetPin("A0", true), "already wired to part a")
	require.ErrorContains(t, m.board.SetAnalog("A0", 1), "already wired to part a")
	assert.ErrorContains(t, m.board.SetRegisters(0x38, 0, []byte{1}), "part b has I2C address 38")
}

func TestNACKHintGivesThePartLine(t *testing.T) {
	for _, c := range []struct {
		lines    string
		scl, sda mcu.Pin
		address  byte
		expected string
	}{
		{"panel i2c", defaultSCL, defaultSDA, 0x77, "add `part air bme280 address=77`"},
		{"panel i2c", defaultSCL, defaultSDA, 0x68, "`part clock ds1307`.*`part clock ds3231`, `part imu mpu6050`"},
		{"part air bmp280; panel i2c", pin2, pin3, 0x38, "add `part air2 aht20 scl=2 sda=3`"},
		{"part air bmp280 pressure=900", defaultSCL, defaultSDA, 0x77, "change its line to `part air bmp280 address=77 pressure=900`"},
	} {
		m := newFakeMCU(t, parseWiring(t, c.lines))
		m.OpenI2C(c.scl, c.sda, 0).Start(c.address << 1)
		assert.Regexp(t, c.expected, m.validateEnd())
	}
}

// sendPulse drives pin, in bank 0, to level for width, and then makes it an input.
func (m *fakeMCU) sendPulse(pin mcu.Pin, level mcu.Level, width mcu.Time) {
	state := mcu.BankState{Output: pin.Mask()}
	if level == mcu.High {
		state.High = pin.Mask()
	}
	m.SetBank(0, state)
	m.now += width
	m.SetBank(0, mcu.BankState{})
}

func (m *fakeMCU) readPins(pins ...mcu.Pin) {
	for _, pin := range pins {
		m.now += 3 * mcu.Microsecond
		m.RecordRead(0, pin.Mask())
	}
}

func TestPinActivityIdentifiesAMissingPart(t *testing.T) {
	requestReply := func(level mcu.Level, width mcu.Time, replyPin mcu.Pin) func(*fakeMCU) {
		return func(m *fakeMCU) {
			m.sendPulse(4, level, width)
			m.readPins(replyPin)
		}
	}
	scanMatrix := func(outputs, inputs []mcu.Pin) func(*fakeMCU) {
		return func(m *fakeMCU) {
			for _, output := range outputs {
				m.pullLow(output.Mask())
				m.readPins(inputs...)
				m.now++
			}
			m.pullLow(0)
		}
	}
	for expectedLine, runCode := range map[string]func(*fakeMCU){
		"part air dht11 pin=4":               requestReply(mcu.Low, 20*mcu.Millisecond, 4),
		"part air dht22 pin=4":               requestReply(mcu.Low, 1100*mcu.Microsecond, 4),
		"part probe ds18b20 pin=4":           requestReply(mcu.Low, 480*mcu.Microsecond, 4),
		"part sonar hcsr04 trigger=4 echo=5": requestReply(mcu.High, 10*mcu.Microsecond, 5),
		"part probe ds18b20 pin=6": func(m *fakeMCU) {
			for range 124 {
				m.readPins(6)
			}
		},
		"part pad keypad rows=5,4,3,2 columns=8,7,6":    scanMatrix([]mcu.Pin{8, 7, 6}, []mcu.Pin{5, 4, 3, 2}),
		"part pad keypad rows=10,9,8,7 columns=2,3,4":   scanMatrix([]mcu.Pin{10, 9, 8, 7}, []mcu.Pin{2, 3, 4}),
		"part pad keypad rows=2,3,4,5 columns=6,7,8,10": scanMatrix([]mcu.Pin{6, 7, 8, 10}, []mcu.Pin{2, 3, 4, 5}),
	} {
		m := newFakeMCU(t, board.Options{})
		runCode(m)
		messages := m.validateEnd()
		assert.Contains(t, messages, "`"+expectedLine+"`")
		assert.Equal(t, 1, strings.Count(messages, "`part"), messages)
		assert.NotContains(t, messages, "button")
	}
}

func TestButtonHintOffersAnEncoderForAdjacentPinsOrOneInterrupt(t *testing.T) {
	m := newFakeMCU(t, board.Options{})
	m.readPins(2, 5, 6)
	assert.Contains(t, m.validateEnd(), "for an encoder, add a line such as `part knob encoder a=5 b=6`")

	m = newFakeMCU(t, board.Options{})
	m.RecordInterrupt(0, 1<<2)
	assert.Contains(t, m.validateEnd(), "`part knob encoder a=2 b=PIN`")

	m = newFakeMCU(t, board.Options{})
	m.readPins(2, 3, 4, 5)
	assert.NotContains(t, m.validateEnd(), "encoder")
}

func TestInterruptPinsSuggestAnEncoderAndAreNotTheExampleButton(t *testing.T) {
	for _, c := range []struct {
		interruptMask, pullUpMask uint16
		expected                  string
	}{
		{1<<2 | 1<<3, 0, "`part knob encoder a=2 b=3`"},
		{1 << 2, 1<<2 | 1<<3 | 1<<4, "`part knob encoder a=2 b=3`"},
		{1<<5 | 1<<8 | 1<<9, 0, "`part knob encoder a=8 b=9`"},
	} {
		m := newFakeMCU(t, board.Options{})
		m.SetBank(0, mcu.BankState{High: c.pullUpMask})
		m.RecordInterrupt(0, c.interruptMask)
		m.readPins(4)
		messages := m.validateEnd()
		assert.Contains(t, messages, c.expected)
		assert.Contains(t, messages, "`button ok 4`")
	}
}

func TestButtonsAndLEDsAreNotIdentifiedAsParts(t *testing.T) {
	m := newFakeMCU(t, board.Options{})
	for range 1000 {
		m.readPins(2)
	}
	for range 3 {
		m.sendPulse(13, mcu.High, mcu.Millisecond)
		m.sendPulse(13, mcu.Low, mcu.Millisecond)
		m.readPins(2, 3, 4)
	}
	m.RecordInterrupt(0, 0xF<<5)
	assert.NotContains(t, m.validateEnd(), "`part")
}

func TestPartOnASecondBitBangedBusGetsAHintWithItsPins(t *testing.T) {
	pinout := *board.GenericPinout
	pinout.I2C = board.BusPins{Clock: 20, Data: 21}
	m := newFakeMCU(t, board.Options{Pinout: &pinout})
	displayBus := m.OpenI2C(20, 21, 0)
	require.True(t, displayBus.Start(0x3C<<1) && displayBus.Send(0))
	m.pullLow(sdaMask) // START
	m.clockBits("11010010" + "1")
	m.RecordRead(0, sdaMask)
	messages := m.validateEnd()
	assert.Contains(t, messages, "`part imu mpu6050 address=69 scl=2 sda=3`")
	assert.NotContains(t, messages, "button")
}

func TestADCReadsTheLevelOfAPart(t *testing.T) {
	const pinA0 = 16
	m := newFakeMCU(t, parseWiring(t, "part knob encoder a=A0 b=A1"))
	assert.Equal(t, mcu.MaxAnalog, m.ReadAnalog(pinA0))
	m.board.TurnPart(0, 1)
	assert.Zero(t, m.ReadAnalog(pinA0))
}
