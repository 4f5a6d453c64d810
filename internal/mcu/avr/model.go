package avr

import (
	"slices"

	"oledsnake/internal/mcu"
)

// Model holds the parameters that differ between chips. A shared peripheral has the same register addresses on every
// chip, so those are constants in its file.
type Model struct {
	Name       string
	FlashSize  int
	EEPROMSize int
	// RAMStart and RAMEnd are the addresses of the first and last bytes of RAM.
	RAMStart, RAMEnd int
	// Vectors names the interrupts as avr-libc does, in the order of the vector table.
	Vectors []string
	// SCL and SDA are the pins of the TWI. SCK and MOSI are those of the SPI.
	SCL, SDA, SCK, MOSI mcu.Pin
	// AnalogPins has the pin of each channel of the ADC.
	AnalogPins []mcu.Pin

	ports       []mcu.Pin
	timers      []int           // the numbers of the ordinary 8-bit and 16-bit timers
	capturePins map[int]mcu.Pin // ICPn, by timer number
	// comparePins has the pins OCnx of the fields COMnx, from the top bits down, by the address of their register.
	comparePins map[uint16][]mcu.Pin
	slaveSelect mcu.Pin
	usarts      []usartModel
	external    []externalPin
	pinChanges  []pinChangeRange

	hasELPM           bool
	hasExternalMemory bool
	hasUSB            bool
	hasHighSpeedTimer bool
	mux5              byte // the bit of ADCSRB that selects the ADC's upper channels
	// The ADC's internal channels, by their MUX bits.
	bandgapMux, groundMux, temperatureMux byte
}

// hasPin reports whether the chip has the port that contains pin.
func (m *Model) hasPin(pin mcu.Pin) bool { return slices.Contains(m.ports, getPort(pin)) }

// hasLongPC reports whether a return address takes three bytes.
func (m *Model) hasLongPC() bool { return m.FlashSize > 128<<10 }

// findVector returns the index of the interrupt name in the vector table, or -1.
func (m *Model) findVector(name string) int { return slices.Index(m.Vectors, name) }

// Models returns all supported chips.
func Models() []*Model { return []*Model{ATmega328P, ATmega32U4, ATmega2560} }

// ATmega328P is the chip of the Uno and the Nano.
var ATmega328P = &Model{
	Name:       "ATmega328P",
	FlashSize:  32 << 10,
	EEPROMSize: 1 << 10,
	RAMStart:   0x100,
	RAMEnd:     0x8FF,
	Vectors: []string{
		"RESET", "INT0", "INT1", "PCINT0", "PCINT1", "PCINT2", "WDT",
		"TIMER2_COMPA", "TIMER2_COMPB", "TIMER2_OVF",
		"TIMER1_CAPT", "TIMER1_COMPA", "TIMER1_COMPB", "TIMER1_OVF",
		"TIMER0_COMPA", "TIMER0_COMPB", "TIMER0_OVF",
		"SPI_STC", "USART_RX", "USART_UDRE", "USART_TX", "ADC", "EE_READY", "ANALOG_COMP", "TWI", "SPM_READY",
	},
	SCL: PC + 5, SDA: PC + 4, SCK: PB + 5, MOSI: PB + 3,
	AnalogPins: []mcu.Pin{PC, PC + 1, PC + 2, PC + 3, PC + 4, PC + 5, ADC6, ADC7},

	ports:       []mcu.Pin{PB, PC, PD},
	timers:      []int{0, 1, 2},
	capturePins: map[int]mcu.Pin{1: PB},
	comparePins: map[uint16][]mcu.Pin{0x44: {PD + 6, PD + 5}, 0x80: {PB + 1, PB + 2}, 0xB0: {PB + 3, PD + 3}},
	slaveSelect: PB + 2,
	usarts:      []usartModel{{"USART", 0xC0}},
	external:    []externalPin{{0, PD + 2}, {1, PD + 3}},
	pinChanges:  []pinChangeRange{{group: 0, port: PB}, {group: 1, port: PC}, {group: 2, port: PD}},

	bandgapMux: 0x0E, groundMux: 0x0F, temperatureMux: 0x08,
}

// ATmega32U4 is the chip of the Leonardo, the Micro and the Arduboy.
var ATmega32U4 = &Model{
	Name:       "ATmega32U4",
	FlashSize:  32 << 10,
	EEPROMSize: 1 << 10,
	RAMStart:   0x100,
	RAMEnd:     0xAFF,
	Vectors: []string{
		"RESET", "INT0", "INT1", "INT2", "INT3", "", "", "INT6", "", "PCINT0", "USB_GEN", "USB_COM", "WDT", "", "", "",
		"TIMER1_CAPT", "TIMER1_COMPA", "TIMER1_COMPB", "TIMER1_COMPC", "TIMER1_OVF",
		"TIMER0_COMPA", "TIMER0_COMPB", "TIMER0_OVF",
		"SPI_STC", "USART1_RX", "USART1_UDRE", "USART1_TX", "ANALOG_COMP", "ADC", "EE_READY",
		"TIMER3_CAPT", "TIMER3_COMPA", "TIMER3_COMPB", "TIMER3_COMPC", "TIMER3_OVF", "TWI", "SPM_READY",
		"TIMER4_COMPA", "TIMER4_COMPB", "TIMER4_COMPD", "TIMER4_OVF", "TIMER4_FPF",
	},
	SCL: PD, SDA: PD + 1, SCK: PB + 1, MOSI: PB + 2,
	AnalogPins: []mcu.Pin{
		PF, PF + 1, adc2, adc3, PF + 4, PF + 5, PF + 6, PF + 7, PD + 4, PD + 6, PD + 7, PB + 4, PB + 5, PB + 6,
	},

	ports:       []mcu.Pin{PB, PC, PD, PE, PF},
	timers:      []int{0, 1, 3},
	capturePins: map[int]mcu.Pin{1: PD + 4, 3: PC + 7},
	comparePins: map[uint16][]mcu.Pin{
		0x44: {PB + 7, PD}, 0x80: {PB + 5, PB + 6, PB + 7}, 0x90: {PC + 6},
		regTCCR4A: {PC + 7, PB + 6}, regTCCR4C: {mcu.NoPin, mcu.NoPin, PD + 7},
	},
	slaveSelect: PB,
	usarts:      []usartModel{{"USART1", 0xC8}},
	external:    []externalPin{{0, PD}, {1, PD + 1}, {2, PD + 2}, {3, PD + 3}, {6, PE + 6}},
	pinChanges:  []pinChangeRange{{group: 0, port: PB}},

	hasUSB:            true,
	hasHighSpeedTimer: true,
	mux5:              1 << 5,
	bandgapMux:        0x1E, groundMux: 0x1F, temperatureMux: 0x27,
}

// ATmega2560 is the chip of the Mega.
var ATmega2560 = &Model{
	Name:       "ATmega2560",
	FlashSize:  256 << 10,
	EEPROMSize: 4 << 10,
	RAMStart:   0x200,
	RAMEnd:     0x21FF,
	Vectors: []string{
		"RESET", "INT0", "INT1", "INT2", "INT3", "INT4", "INT5", "INT6", "INT7", "PCINT0", "PCINT1", "PCINT2", "WDT",
		"TIMER2_COMPA", "TIMER2_COMPB", "TIMER2_OVF",
		"TIMER1_CAPT", "TIMER1_COMPA", "TIMER1_COMPB", "TIMER1_COMPC", "TIMER1_OVF",
		"TIMER0_COMPA", "TIMER0_COMPB", "TIMER0_OVF",
		"SPI_STC", "USART0_RX", "USART0_UDRE", "USART0_TX", "ANALOG_COMP", "ADC", "EE_READY",
		"TIMER3_CAPT", "TIMER3_COMPA", "TIMER3_COMPB", "TIMER3_COMPC", "TIMER3_OVF",
		"USART1_RX", "USART1_UDRE", "USART1_TX", "TWI", "SPM_READY",
		"TIMER4_CAPT", "TIMER4_COMPA", "TIMER4_COMPB", "TIMER4_COMPC", "TIMER4_OVF",
		"TIMER5_CAPT", "TIMER5_COMPA", "TIMER5_COMPB", "TIMER5_COMPC", "TIMER5_OVF",
		"USART2_RX", "USART2_UDRE", "USART2_TX", "USART3_RX", "USART3_UDRE", "USART3_TX",
	},
	SCL: PD, SDA: PD + 1, SCK: PB + 1, MOSI: PB + 2,
	AnalogPins: []mcu.Pin{
		PF, PF + 1, PF + 2, PF + 3, PF + 4, PF + 5, PF + 6, PF + 7,
		PK, PK + 1, PK + 2, PK + 3, PK + 4, PK + 5, PK + 6, PK + 7,
	},

	ports:       []mcu.Pin{PA, PB, PC, PD, PE, PF, PG, PH, PJ, PK, PL},
	timers:      []int{0, 1, 2, 3, 4, 5},
	capturePins: map[int]mcu.Pin{1: PD + 4, 3: PE + 7, 4: PL, 5: PL + 1},
	comparePins: map[uint16][]mcu.Pin{
		0x44: {PB + 7, PG + 5}, 0x80: {PB + 5, PB + 6, PB + 7}, 0xB0: {PB + 4, PH + 6},
		0x90: {PE + 3, PE + 4, PE + 5}, 0xA0: {PH + 3, PH + 4, PH + 5}, 0x120: {PL + 3, PL + 4, PL + 5},
	},
	slaveSelect: PB,
	usarts:      []usartModel{{"USART0", 0xC0}, {"USART1", 0xC8}, {"USART2", 0xD0}, {"USART3", 0x130}},
	external: []externalPin{
		{0, PD}, {1, PD + 1}, {2, PD + 2}, {3, PD + 3}, {4, PE + 4}, {5, PE + 5}, {6, PE + 6}, {7, PE + 7},
	},
	pinChanges: []pinChangeRange{
		{group: 0, port: PB},
		{group: 1, port: PE, excludedMask: 0xFE},
		{group: 1, port: PJ, shift: 1},
		{group: 2, port: PK},
	},

	hasELPM:           true,
	hasExternalMemory: true,
	mux5:              1 << 3,
	bandgapMux:        0x1E, groundMux: 0x1F, temperatureMux: noMux,
}
