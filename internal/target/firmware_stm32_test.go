package target_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"oledsnake/internal/oled"
	"oledsnake/internal/target/process"
)

// The builds of testdata/firmware/stm32/lab.c.
const (
	stm32F103 = "stm32/lab-f103.elf"
	stm32F407 = "stm32/lab-f407.elf"
)

func TestSTM32DrawsOnEveryBusWithAndWithoutAPanelLine(t *testing.T) {
	var expected oled.Frame
	for i := range expected.Bitmap().Bytes() {
		expected.Bitmap().Bytes()[i] = 0xFF
		if i%oled.Width < oled.Width/2 {
			expected.Bitmap().Bytes()[i] = byte(i)
		}
	}
	for _, c := range []struct{ command, line, expectedDiagnostic string }{
		{"0", "panel i2c scl=PB6 sda=PB7", "^$"},
		{"1", "panel i2c scl=PB8 sda=PB9", "`panel i2c scl=PB8 sda=PB9`"},
		{"2", "panel spi dc=PB12 cs=PB13", "`panel spi dc=PB12 cs=PB13`"},
		{"3", "panel parallel wr=PB14 d0=PC2 dc=PB12 cs=PB13", "`panel parallel wr=PB14 d0=PC2 dc=PB12 cs=PB13`"},
	} {
		for _, file := range []string{stm32F103, stm32F407} {
			wired := startFirmware(t, file, c.line)
			wired.runCommands(c.command)
			assert.Equal(t, expected, wired.captureFrame(), "%s with %s", file, c.line)
			assert.NotContains(t, wired.validateEnd(), "panel")

			detected := startFirmware(t, file)
			detected.runCommands(c.command)
			assert.Equal(t, expected, detected.captureFrame(), "%s without %s", file, c.line)
			assert.Regexp(t, c.expectedDiagnostic, detected.validateEnd())
		}
	}
}

func TestSTM32BlankDisplayNamesItsCause(t *testing.T) {
	for _, c := range []struct{ command, line, expected string }{
		{"J", "board stm32f103", `sent it no data, after 300 ms in wait_for_pin \(address .*\), where it polls pin PB5`},
		{"H", "board stm32f103", "where it polls the flag SB of I2C1_SR1"},
		{"0", "panel i2c scl=PB10 sda=PB11", "does not match the display's wiring"},
		{"3", "panel spi dc=PB12", "drives an 8080 bus.*`panel parallel wr=PB14 d0=PC2 dc=PB12 cs=PB13`"},
	} {
		f := startFirmware(t, stm32F103, c.line)
		f.runCommands(c.command)
		assert.Regexp(t, c.expected, f.validateEnd())
	}
}

func TestSTM32StartsWithTheFlashOfItsEEPROMLines(t *testing.T) {
	assert.Equal(t, "42", startFirmware(t, stm32F407, "eeprom 8000 29 00").runCommands("f"))
}

func TestSTM32RejectsWiringThatCannotExist(t *testing.T) {
	for _, c := range []struct{ file, line, expected string }{
		{stm32F103, "board stm32f411", "board stm32f411 has an STM32F411, but the firmware is built for the STM32F103"},
		{stm32F407, "board uno", "built for the STM32F407"},
		{uno, "board stm32f103", "built for the ATmega328P"},
		{stm32F103, "button ok 4", `no pin "4"; use a port pin of the STM32F103`},
		{stm32F103, "button left PB5 0", "pin PB5 is not an analog input"},
		{stm32F103, "panel parallel wr=PB14 d0=PG9 dc=PB12", "d0 must be the first of 8 consecutive pins"},
		{stm32F103, "panel parallel wr=PC7 d0=PC0 dc=PB12", "pin PC7 is already wired to the display"},
	} {
		_, err := startSetup(t, parseSetup(t, c.file, c.line), process.VirtualTime)
		assert.ErrorContains(t, err, c.expected)
	}
}
