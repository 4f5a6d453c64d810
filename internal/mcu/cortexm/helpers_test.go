package cortexm

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

const (
	testFlashBase = 0x0800_0000
	testFlashSize = 1 << 15
	testRAMSize   = 1 << 14
	testEntry     = 0x200 // the offset in flash of the code of assemble
)

// The registers of testBus, as in testdata/firmware/cortexm/harness.h.
const (
	portSelect = 0x4000_0000 + 4*iota // reads the number of the case to run
	portText                          // logs a character
	portNumber                        // logs a number
	portLine                          // sets the level of interrupt line 0
	portClock                         // logs the cycle count
	portEnd
)

// testBus is the peripherals of the test firmware.
type testBus struct {
	core      *Core
	selected  uint32
	readCount int
	log       bytes.Buffer
}

func (b *testBus) Read(address, _ uint32) (uint32, Access) {
	if address != portSelect {
		return 0, BusError
	}
	b.readCount++
	return b.selected, Stable
}

func (b *testBus) Write(address, _, value uint32) bool {
	switch address {
	case portText:
		b.log.WriteByte(byte(value))
	case portNumber:
		fmt.Fprintf(&b.log, "%x ", value)
	case portLine:
		b.core.SetIRQ(0, value != 0)
	case portClock:
		fmt.Fprintf(&b.log, "@%d ", b.core.Cycles())
	}
	return address >= portText && address < portEnd
}

func (b *testBus) WritePort(_, _ uint32) bool { return false }

func newTestConfig(model Model, image []byte) Config {
	flash := bytes.Repeat([]byte{0xFF}, testFlashSize)
	copy(flash, image)
	return Config{
		Model: model, FlashBase: testFlashBase, Flash: flash, RAMSize: testRAMSize, VectorTable: testFlashBase, PriorityBits: 4,
	}
}

func newTestCore(config Config) (*Core, *testBus) {
	bus := &testBus{}
	bus.core = New(config, bus)
	return bus.core, bus
}

// assemble returns an image whose reset vector leads to halfwords, and whose other vectors lead to an endless loop.
func assemble(halfwords ...uint16) []byte {
	image := binary.LittleEndian.AppendUint32(nil, RAMBase+testRAMSize)
	image = binary.LittleEndian.AppendUint32(image, testFlashBase+testEntry|1)
	for len(image) < testEntry-4 {
		image = binary.LittleEndian.AppendUint32(image, testFlashBase+testEntry-4|1)
	}
	for _, halfword := range append([]uint16{0xE7FE, 0xE7FE}, halfwords...) {
		image = binary.LittleEndian.AppendUint16(image, halfword)
	}
	return image
}

// loadFirmware returns the configuration for a program of testdata/firmware/cortexm.
func loadFirmware(tb testing.TB, model Model, name string) Config {
	tb.Helper()
	image, err := os.ReadFile("../../../testdata/firmware/cortexm/" + name + ".bin")
	require.NoError(tb, err)
	return newTestConfig(model, image)
}
