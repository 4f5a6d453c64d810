package board

import (
	"fmt"
	"slices"
	"strings"

	"oledsnake/internal/mcu"
)

// The STM32 boards are bare chips in their largest packages. The firmware chooses the pins of each bus.
var (
	stm32F103 = newSTM32Pinout("STM32F103", "ABCDEFG", listPinRange(portF+6, portF+10)...)
	stm32F401 = newSTM32Pinout("STM32F401", "ABCDEH")
	stm32F407 = newSTM32Pinout("STM32F407", "ABCDEFGHI", listPinRange(portF+3, portF+10)...)
	stm32F411 = newSTM32Pinout("STM32F411", "ABCDEH")
)

// Bit 0 of the ports that have analog inputs.
const portA, portB, portC, portF mcu.Pin = 0, 16, 32, 80

// newSTM32Pinout returns a chip with ports. adc3Pins has the pins that only its third ADC can read.
func newSTM32Pinout(chip, ports string, adc3Pins ...mcu.Pin) *Pinout {
	return &Pinout{
		Name: strings.ToLower(chip), Chip: chip,
		Ports: ports, PortSize: mcu.BankSize,
		ADCPins:  slices.Concat(listPinRange(portA, portA+7), listPinRange(portB, portB+1), listPinRange(portC, portC+5), adc3Pins),
		PinUsage: fmt.Sprintf("a port pin of the %s, such as PB6", chip),
		ADCUsage: "PA0 to PA7, PB0, PB1, or PC0 to PC5",
		I2C:      noBusPins, SPI: noBusPins,
	}
}
