package avr

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWakeSourcesOfEachSleepMode(t *testing.T) {
	const powerDown = 2 << 1
	sources := map[string][]registerWrite{
		"TIMER1_OVF": {{regTIMSK1, timerOverflow}, {regTCCR1B, 1}},
		"TIMER2_OVF": {{regTIMSK2, timerOverflow}, {regTCCR2B, 1}},
		"EE_READY":   {{regEECR, eepromMasterEnable}, {regEECR, eepromWrite | eepromInterrupt}},
		"USART_TX":   {{regUCSR0B, usartTransmitter | usartSent}, {regUDR0, 'a'}},
		"WDT":        {{regWDTCSR, watchdogInterrupts}},
	}
	for mode, expected := range map[byte][]string{
		sleepIdle:      {"TIMER1_OVF", "TIMER2_OVF", "EE_READY", "USART_TX", "WDT"},
		sleepForADC:    {"EE_READY", "WDT"},
		sleepPowerSave: {"TIMER2_OVF", "WDT"},
		powerDown:      {"WDT"},
	} {
		var hasWoken []string
		for name, writes := range sources {
			chip := newTestChip(ATmega328P, sei, sleep, spin)
			chip.write(regSMCR, mode|sleepEnable)
			chip.writeRegisters(writes...)
			chip.advanceCycles(2 * watchdogCycles)
			if len(chip.entered) > 0 {
				hasWoken = append(hasWoken, name)
			}
		}
		assert.ElementsMatch(t, expected, hasWoken, "SMCR %02x", mode)
	}
}

func TestPowerReductionStopsTimer(t *testing.T) {
	const timer0Off = 1 << 5
	r := newIdleChip(ATmega328P)
	r.writeRegisters(registerWrite{regTCCR0B, 1}, registerWrite{regTCCR1B, 1})
	r.advanceCycles(10)
	r.write(regPRR0, timer0Off)
	r.advanceCycles(100)
	require.EqualValues(t, 109, r.read(regTCNT1))
	r.write(regPRR0, 0)
	r.advanceCycles(10)
	assert.EqualValues(t, 19, r.read(regTCNT0))
}
