package board_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/hw/board"
	"oledsnake/internal/mcu"
)

func TestAnalogNamesSelectTheBoardsPins(t *testing.T) {
	for _, c := range []struct {
		pinout   *board.Pinout
		name     board.PinName
		expected mcu.Pin
	}{
		{board.GenericPinout, "A0", 26},
		{board.Pico, "A3", 29},
		{board.ESP32, "A0", 36},
		{board.ESP32, "A19", 26},
		{board.FindDefaultPinout("STM32F407"), "PF3", 83},
	} {
		m := newFakeMCU(t, board.Options{Pinout: c.pinout})
		require.NoError(t, m.board.SetAnalog(c.name, 700))
		assert.Equal(t, 700, m.ReadAnalog(c.expected), c.name)
	}
	m := newFakeMCU(t, board.Options{Pinout: board.FindDefaultPinout("STM32F103")})
	assert.ErrorContains(t, m.board.SetAnalog("PF3", 700), "not an analog input")
}

func TestAnalogLineForAnotherPinThanTheMeasuredOneIsReported(t *testing.T) {
	m := newFakeMCU(t, board.Options{})
	require.NoError(t, m.board.SetAnalog("A6", 700))
	assert.NotContains(t, m.validateEnd(), "analog line")
	m.ReadAnalog(34)
	assert.Contains(t, m.validateEnd(), "an analog line sets pin A6, which the code never reads; the code measures pin 34")
}

func TestPortPinNamesAreLimitedToTheChipsPorts(t *testing.T) {
	m := newFakeMCU(t, board.Options{Pinout: board.FindDefaultPinout("STM32F401")})
	pin, err := m.FindPin("ph1")
	require.NoError(t, err)
	assert.Equal(t, "PH1", m.board.FormatPin(pin))
	for _, name := range []string{"PF0", "PA16", "PA", "PA-1", "PA256"} {
		_, err := m.FindPin(name)
		assert.ErrorContains(t, err, "no pin", name)
	}
}
