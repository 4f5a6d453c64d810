package board_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/hw/board"
	"oledsnake/internal/mcu"
	"oledsnake/internal/oled"
)

func TestOtherSPIDeviceIsNotDetectedAsADisplay(t *testing.T) {
	m := newFakeMCU(t, board.Options{})
	for value := range 256 {
		m.OpenSPI(18, 19, 0).Transfer(byte(value))
	}
	assert.NotContains(t, m.validateEnd(), "panel spi")
}

func TestSPIDisplayIsDetectedAfterUnrelatedActivity(t *testing.T) {
	for name, generateNoise := range map[string]func(*fakeMCU){
		"none":         func(*fakeMCU) {},
		"toggling pin": (*fakeMCU).togglePin,
		"random bytes for another SPI device": func(m *fakeMCU) {
			random := rand.NewPCG(1, 2)
			for range 200_000 {
				m.OpenSPI(18, 19, 0).Transfer(byte(random.Uint64()))
			}
		},
		"other SPI device": func(m *fakeMCU) {
			for range 15_000 {
				m.OpenSPI(18, 19, 0).Transfer(0xE3)
			}
		},
	} {
		m := newFakeMCU(t, board.Options{})
		generateNoise(m)
		m.sendSPI(displayOff, setChargePump, chargePumpOn, entireOn, displayOn)
		assert.True(t, m.isDisplayLit(), name)
		assert.Contains(t, m.validateEnd(), "`panel spi dc=7`", name)
	}
}

func TestSPITrafficWithoutInitializationIsOnlyAHint(t *testing.T) {
	m := newFakeMCU(t, board.Options{})
	m.sendSPI(displayOn, entireOn)
	assert.Regexp(t, "the display is blank: .*`panel spi dc=7`", m.validateEnd())
}

func TestInitializationIsKeptUntilPixelDataFollows(t *testing.T) {
	m := newFakeMCU(t, board.Options{})
	m.pullLow(1 << 7)
	for _, command := range []byte{setChargePump, chargePumpOn, entireOn, displayOn} {
		m.OpenSPI(18, 19, 0).Transfer(command)
	}
	m.togglePin()
	m.sendSPI()
	assert.True(t, m.isDisplayLit())
}

func TestChipSelectIsDetectedOnASharedSPIBus(t *testing.T) {
	const dc, cs, otherCS, allPins = 1 << 7, 1 << 8, 1 << 9, 7 << 7
	m := newFakeMCU(t, board.Options{})
	send := func(highPins uint16, data ...byte) {
		m.SetBank(0, mcu.BankState{Output: allPins, High: highPins})
		for _, value := range data {
			m.OpenSPI(18, 19, 0).Transfer(value)
		}
		m.SetBank(0, mcu.BankState{Output: allPins, High: highPins | cs | otherCS})
	}
	send(otherCS, setChargePump, chargePumpOn, entireOn, displayOn)
	for range 100 { // exceeds the capture
		send(cs, append(make([]byte, 20), displayOff)...)
		send(otherCS|dc, make([]byte, oled.Width)...)
	}
	assert.True(t, m.isDisplayLit())
	assert.Contains(t, m.validateEnd(), "`panel spi dc=7 cs=8`")
}

func TestLEDThatStaysLowIsNotAnotherDevicesChipSelect(t *testing.T) {
	const dc, led = 1 << 7, 1 << 9
	m := newFakeMCU(t, board.Options{})
	bus := m.OpenSPI(18, 19, 0)
	m.SetBank(0, mcu.BankState{Output: dc | led, High: led})
	for _, command := range []byte{setChargePump, chargePumpOn, entireOn, displayOn} {
		bus.Transfer(command)
	}
	m.SetBank(0, mcu.BankState{Output: dc | led, High: dc})
	for range oled.Width {
		bus.Transfer(0)
	}
	assert.Contains(t, m.validateEnd(), "`panel spi dc=7`")
}

func TestBitBangedI2CIsAcknowledgedFromItsFirstAddress(t *testing.T) {
	m := newFakeMCU(t, board.Options{})
	m.togglePin()
	m.pullLow(sdaMask) // START
	require.Equal(t, "111111110", m.clockBits("01111000"+"1"))
	m.clockBits("00000000" + "1" + "10101111" + "1")
	assert.Contains(t, m.validateEnd(), "`panel i2c scl=2 sda=3`")
}

func TestBitBangedI2CIsDetectedAfterNoiseOnTheSameBank(t *testing.T) {
	const noiseMask = 0xFF00
	m := newFakeMCU(t, board.Options{})
	const idleMask = sclMask | sdaMask
	for i := range 20_001 { // ends with the noise pins low, and the probe paused with them high
		m.SetBank(0, mcu.BankState{Output: noiseMask | idleMask, High: idleMask | noiseMask*uint16(i%2)})
	}
	m.SetBank(0, mcu.BankState{Output: noiseMask | idleMask, High: sclMask}) // START
	assert.Equal(t, "111111110", m.clockBits("01111000"+"1"))
}

func TestSensorRespondsBeforeTheDisplayOnItsBitBangedBus(t *testing.T) {
	m := newFakeMCU(t, board.Options{})
	require.NoError(t, m.board.SetRegisters(0x48, 0, []byte{0b10100101}))
	m.pullLow(sdaMask) // START
	assert.Equal(t, "111111110"+"10100101", m.clockBits("10010001"+"1"+"11111111"))
}

func TestControllerThatWaitsForSCLGetsAPullUpOrAHint(t *testing.T) {
	start := func(options board.Options) *fakeMCU {
		m := newFakeMCU(t, options)
		for _, mask := range []uint16{sdaMask, sdaMask | sclMask, sdaMask} {
			m.pullLow(mask)
		}
		m.RecordRead(0, sclMask)
		return m
	}
	assert.Equal(t, mcu.High, start(board.Options{}).levels[2])
	messages := start(wireDisplay(board.DisplayWiring{Bus: board.SPI, DC: "9"})).validateEnd()
	assert.Contains(t, messages, "`panel i2c scl=2 sda=3`")
	assert.NotContains(t, messages, "button")
}
