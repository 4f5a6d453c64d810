package avr

import (
	"slices"
	"testing"

	"oledsnake/internal/testkit"

	"github.com/stretchr/testify/assert"
)

func in(d, address uint16) uint16 { return out(address, d) &^ 0x0800 }
func sbrs(r, b uint16) uint16     { return 0xFE00 | r<<4 | b }
func andi(d, k uint16) uint16     { return ldi(d, k)&0x0FFF | 0x7000 }
func ori(d, k uint16) uint16      { return ldi(d, k)&0x0FFF | 0x6000 }
func mov(d, r uint16) uint16      { return 0x2C00 | r&0x10<<5 | d<<4 | r&0x0F }

func TestEveryPinThatIsTestedIsReported(t *testing.T) {
	const pulledUp = 0b1100_0000
	for expected, code := range map[byte][]uint16{
		0b0000_0110: {sbrs(24, 1), nop, sbrs(24, 2), nop},
		0b0011_0001: {mov(25, 24), andi(24, 1), andi(25, 0x30)},
		0b0010_0000: {mov(16, 24), sbrs(16, 5), nop},
		0b0000_1000: {andi(24, 8), sbrs(24, 0), nop},
		pulledUp:    {ldi(24, 0), sbrs(24, 0), nop},
	} {
		chip := newTestChip(ATmega328P, slices.Concat([]uint16{in(24, regPINB)}, code, []uint16{brk, ret})...)
		chip.write(regPORTB, pulledUp)
		chip.RunCycles(100)
		assert.Equal(t, expected, chip.readMask)
	}
}

type sampleRecorder struct {
	testkit.Unconnected
	isSampled bool
}

func (r *sampleRecorder) RecordSample(int, uint16) { r.isSampled = true }

func TestPortIsSampledUnlessAllUsedBitsAreKnown(t *testing.T) {
	for name, c := range map[string]struct {
		code     []uint16
		expected bool
	}{
		"masked":            {[]uint16{andi(24, 8)}, false},
		"returned":          {[]uint16{sbrs(24, 1), nop}, true},
		"stored and masked": {[]uint16{out(regPORTB, 24), andi(24, 8)}, true},
	} {
		chip := newTestChip(ATmega328P, slices.Concat([]uint16{in(24, regPINB)}, c.code, []uint16{brk, ret})...)
		var recorder sampleRecorder
		chip.circuit = &recorder
		chip.RunCycles(100)
		assert.Equal(t, c.expected, recorder.isSampled, name)
	}
}

func TestComparatorPollingWarnsAndDisablingDoesNot(t *testing.T) {
	polls := newTestChip(ATmega328P, in(24, regACSR), sbrs(24, 5), rjmp(-3))
	polls.advanceCycles(100)
	assert.Equal(t, []string{comparator}, polls.warnings)

	switchesOff := newTestChip(ATmega328P, in(24, regACSR), ori(24, comparatorOff), out(regACSR, 24), spin)
	switchesOff.advanceCycles(100)
	assert.Empty(t, switchesOff.warnings)
}
