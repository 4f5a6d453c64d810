package stm32

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/cortexm"
	"oledsnake/internal/mcu/firmware"
)

// idleChip is a chip whose code only loops, so that a test accesses the registers itself. Every clock is enabled.
type idleChip struct {
	*testCircuit
	t *testing.T
}

const (
	alternatePushPull, alternateOpenDrain = false, true
	scratchRAM                            = cortexm.RAMBase + 0x100
)

func newIdleChip(t *testing.T, model *Model) idleChip {
	t.Helper()
	code, _ := binary.Append(nil, binary.LittleEndian, []uint32{cortexm.RAMBase + 0x1000, flashBase + 9, 0xE7FE_E7FE, 0x4001_0800, 0x4002_1000})
	program, err := NewProgram(&firmware.Image{Segments: []firmware.Segment{{Address: flashBase, Data: code}}})
	require.NoError(t, err)
	smallModel := *model
	smallModel.flashSize = 16 << 10 // allocating the whole flash would dominate the time of a test
	c := idleChip{&testCircuit{}, t}
	c.chip, err = New(program, Config{Model: &smallModel}, c.testCircuit)
	require.NoError(t, err)
	c.enableClocks()
	return c
}

// runOnBothFamilies calls test with a new chip of each family.
func runOnBothFamilies(t *testing.T, test func(c idleChip)) {
	t.Helper()
	for _, model := range []*Model{&modelF103, &modelF407} {
		t.Run(model.Name, func(t *testing.T) { test(newIdleChip(t, model)) })
	}
}

func (c idleChip) enableClocks() {
	for _, offset := range c.chip.family.rcc.enables[ahb:] {
		c.write("RCC", offset, 0xFFFF_FFFF)
	}
}

func (c idleChip) findAddress(name string, offset uint32) uint32 {
	return c.chip.devices[slices.IndexFunc(c.chip.devices, func(d *device) bool { return d.name == name })].base + offset
}

func (c idleChip) read(name string, offset uint32) uint32 {
	value, _ := systemBus{c.chip}.Read(c.findAddress(name, offset), 4)
	return value
}

// write stores each of values in turn.
func (c idleChip) write(name string, offset uint32, values ...uint32) {
	for _, value := range values {
		systemBus{c.chip}.Write(c.findAddress(name, offset), 4, value)
	}
}

func (c idleChip) wait(duration mcu.Time) mcu.Stop { return c.chip.Run(c.chip.Now() + duration) }

func (c idleChip) expect(name string, offset, expected uint32) {
	c.t.Helper()
	c.expectBits(name, offset, 0xFFFF_FFFF, expected)
}

func (c idleChip) expectBits(name string, offset, mask, expected uint32) {
	c.t.Helper()
	assert.Equal(c.t, expected, c.read(name, offset)&mask, "%s at offset %#x", name, offset)
}

// expectWarning checks that there has been exactly one warning since the last call.
func (c idleChip) expectWarning(text string) {
	c.t.Helper()
	assert.Len(c.t, c.warnings, 1)
	assert.Contains(c.t, strings.Join(c.warnings, "\n"), text)
	c.warnings = nil
}

// connectPort puts pins 0 to 11 of a port in alternate function mode. Only the F4 family uses function.
func (c idleChip) connectPort(name string, function uint32, isOpenDrain bool) {
	if c.chip.family == &familyF1 {
		fields := 0xBBBB_BBBB | selectIf(isOpenDrain, 0x4444_4444)
		c.write(name, gpioF1CRL, fields)
		c.write(name, gpioF1CRH, fields&0xFFFF)
		return
	}
	c.write(name, gpioF4AFRL, function*0x1111_1111)
	c.write(name, gpioF4AFRH, function*0x1111)
	c.write(name, gpioF4OTYPER, selectIf(isOpenDrain, 0xFFF))
	c.write(name, gpioF4MODER, 0xAA_AAAA)
}
