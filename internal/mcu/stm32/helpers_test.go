package stm32

import (
	"bytes"
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/firmware"
)

// The builds of testdata/firmware/stm32/lab.c.
const (
	labF103 = "lab-f103.elf"
	labF407 = "lab-f407.elf"
)

// powerOnFlags has the top byte of RCC_CSR, as each build prints it.
var powerOnFlags = map[string]string{labF103: "0c", labF407: "0e"}

// testCircuit records everything that a chip does. The I2C target at address 0x50 sends 1, 2, 3
// and so on, the SPI target inverts each byte, and an analog pin reads 10 times its number.
type testCircuit struct {
	chip *Chip

	serial, traffic bytes.Buffer
	// timeline has every event with its cycle.
	timeline bytes.Buffer
	warnings []string
	// edgeTimes has the time of each change of PB0.
	edgeTimes []mcu.Time
	pins      mcu.PinStates
	readPins  mcu.PinSet
	readCount byte
}

func (c *testCircuit) record(format string, args ...any) {
	fmt.Fprintf(&c.traffic, format+" ", args...)
	fmt.Fprintf(&c.timeline, "%d "+format+"\n", append([]any{c.chip.Cycles()}, args...)...)
}

func (c *testCircuit) SetBank(bank int, state mcu.BankState) {
	if c.chip == nil {
		return
	}
	if bank == 1 && (c.pins[bank].High^state.High)&1 != 0 {
		c.edgeTimes = append(c.edgeTimes, c.chip.Now())
	}
	c.pins[bank] = state
	fmt.Fprintln(&c.timeline, c.chip.Cycles(), c.chip.Now(), bank, state)
}

func (c *testCircuit) WriteSerial(data []byte) {
	c.serial.Write(data)
	fmt.Fprintln(&c.timeline, c.chip.Cycles(), string(data))
}

func (c *testCircuit) Start(addressByte byte) bool {
	c.record("start:%x", addressByte)
	return addressByte>>1 == 0x50 || addressByte>>1 == 0x3C
}

func (c *testCircuit) Send(value byte) bool {
	c.record("%x", value)
	return true
}

func (c *testCircuit) Receive() byte {
	c.record("read")
	c.readCount++
	return c.readCount
}

func (c *testCircuit) Transfer(value byte) byte {
	c.record("%x", value)
	return ^value
}

func (c *testCircuit) Stop()                                       { c.record("stop") }
func (c *testCircuit) RecordRead(bank int, mask uint16)            { c.readPins[bank] |= mask }
func (c *testCircuit) RecordSample(int, uint16)                    {}
func (c *testCircuit) RecordInterrupt(int, uint16)                 {}
func (c *testCircuit) ReadAnalog(pin mcu.Pin) int                  { return 10 * int(pin) }
func (c *testCircuit) StableUntil() mcu.Time                       { return mcu.Never }
func (c *testCircuit) OpenI2C(_, _ mcu.Pin, _ mcu.Time) mcu.I2CBus { return c }
func (c *testCircuit) OpenSPI(_, _ mcu.Pin, _ mcu.Time) mcu.SPIBus { return c }
func (c *testCircuit) Warn(problem mcu.Problem) {
	c.warnings = append(c.warnings, problem.Cause+"; "+problem.Fix)
}

func readTestFile(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile("../../../testdata/firmware/stm32/" + name)
	require.NoError(tb, err)
	return data
}

// programCache spares each test the identification of the model. A chip does not change its Program.
var programCache sync.Map

func loadProgram(tb testing.TB, name string) *Program {
	tb.Helper()
	if program, ok := programCache.Load(name); ok {
		return program.(*Program)
	}
	image, err := firmware.Parse(name, readTestFile(tb, name))
	require.NoError(tb, err)
	program, err := NewProgram(image)
	require.NoError(tb, err)
	programCache.Store(name, program)
	return program
}

// startLab returns the circuit of a chip that will receive input on its console.
func startLab(tb testing.TB, name, input string, config Config) *testCircuit {
	tb.Helper()
	program := loadProgram(tb, name)
	config.Model = program.Model
	circuit := &testCircuit{}
	var err error
	circuit.chip, err = New(program, config, circuit)
	require.NoError(tb, err)
	circuit.chip.SendSerial([]byte(input))
	return circuit
}

// runLab runs a case of lab.c for duration, or until it stops.
func runLab(tb testing.TB, name, input string, duration mcu.Time) (*testCircuit, mcu.Stop) {
	tb.Helper()
	circuit := startLab(tb, name, input, Config{})
	return circuit, circuit.chip.Run(duration)
}

// runCase sends input to a running chip, and returns the output of the next 10 ms.
func (c *testCircuit) runCase(input string) string {
	c.serial.Reset()
	c.chip.SendSerial([]byte(input))
	c.chip.Run(c.chip.Now() + 10*mcu.Millisecond)
	return c.serial.String()
}
