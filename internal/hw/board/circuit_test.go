package board_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/device"
	"oledsnake/internal/diag"
	"oledsnake/internal/hw/board"
	"oledsnake/internal/mcu"
	"oledsnake/internal/oled"
)

// SSD1306 commands.
const (
	displayOff    = 0xAE
	displayOn     = 0xAF
	entireOn      = 0xA5
	setChargePump = 0x8D
	chargePumpOn  = 0x14
)

// fakeMCU executes no code. Tests call the circuit directly.
type fakeMCU struct {
	mcu.ProcessCircuit
	board   *board.Board
	console console

	now          mcu.Time
	preemptTime  mcu.Time
	levels       [mcu.PinCount]mcu.Level
	pendingStops []mcu.Stop
}

type console struct{ bytes.Buffer }

func (c *console) Tail() string { return c.String() }

func (m *fakeMCU) Run(deadline mcu.Time) mcu.Stop {
	if len(m.pendingStops) > 0 {
		stop := m.pendingStops[0]
		m.pendingStops = m.pendingStops[1:]
		return stop
	}
	m.now = max(m.now, deadline)
	return mcu.Stop{}
}

func (m *fakeMCU) Preempt(deadline mcu.Time)          { m.preemptTime = deadline }
func (m *fakeMCU) Now() mcu.Time                      { return m.now }
func (m *fakeMCU) Drive(pin mcu.Pin, level mcu.Level) { m.levels[pin] = level }
func (m *fakeMCU) SendSerial([]byte)                  {}
func (m *fakeMCU) Location() string                   { return "in main" }

// newFakeMCU returns an MCU on a new board, whose pinout is generic by default.
func newFakeMCU(tb testing.TB, options board.Options) *fakeMCU {
	tb.Helper()
	m := &fakeMCU{}
	options.Console = &m.console
	if options.Pinout == nil {
		options.Pinout = board.GenericPinout
	}
	var err error
	m.board, err = board.New(options)
	require.NoError(tb, err)
	m.ProcessCircuit = m.board.Circuit()
	require.NoError(tb, m.board.Attach(m))
	return m
}

func wireDisplay(display board.DisplayWiring) board.Options {
	return board.Options{Wiring: board.Wiring{Display: display}}
}

// The masks of pins 2 and 3, which the tests use for bit-banged I2C.
const sclMask, sdaMask = 1 << 2, 1 << 3

var bitBangedI2C = board.DisplayWiring{Bus: board.I2C, Clock: "2", Data: "3"}

func (m *fakeMCU) pullLow(mask uint16) { m.SetBank(0, mcu.BankState{Output: mask}) }

// clockBits bit-bangs I2C bits, and returns the level that the circuit applied to SDA during each.
func (m *fakeMCU) clockBits(bits string) (received string) {
	for _, bit := range bits {
		data := sdaMask * uint16('1'-bit)
		m.pullLow(sclMask | data)
		m.pullLow(data)
		received += map[mcu.Level]string{mcu.Low: "0", mcu.High: "1"}[m.levels[3]]
		m.pullLow(sclMask | data)
	}
	return received
}

// sendSPI sends commands and then a page of data, with D/C on pin 7.
func (m *fakeMCU) sendSPI(commands ...byte) {
	bus := m.OpenSPI(18, 19, 0)
	m.pullLow(dcMask)
	for _, command := range commands {
		bus.Transfer(command)
	}
	m.SetBank(0, mcu.BankState{Output: dcMask, High: dcMask})
	for range oled.Width {
		bus.Transfer(0)
	}
}

// togglePin fills several of the probe's captures with edges of pin 16.
func (m *fakeMCU) togglePin() {
	for i := range 15_000 {
		m.SetBank(1, mcu.BankState{Output: 1, High: uint16(i % 2)})
	}
}

func (m *fakeMCU) validateEnd() (messages string) {
	m.board.ValidateEnd()
	for _, diagnostic := range m.board.DrainDiagnostics() {
		messages += diagnostic.Text + "\n"
	}
	return messages
}

func (m *fakeMCU) isDisplayLit() bool {
	m.board.Advance(100)
	var snapshot oled.Snapshot
	m.board.Draw(&snapshot)
	return snapshot.Frame != oled.Frame{}
}

func TestGenericBoardHasTheDisplayOnEveryBusOfItsType(t *testing.T) {
	for _, c := range []struct {
		display     board.DisplayWiring
		expectedACK bool
	}{
		{board.DisplayWiring{}, true},
		{board.DisplayWiring{Bus: board.I2C}, true},
		{board.DisplayWiring{Bus: board.I2C, Clock: "21", Data: "22"}, true},
		{bitBangedI2C, false},
		{board.DisplayWiring{Bus: board.SPI, DC: "9"}, false},
	} {
		m := newFakeMCU(t, wireDisplay(c.display))
		assert.Equal(t, c.expectedACK, m.OpenI2C(21, 22, 0).Start(0x3C<<1), "%v", c.display)
	}
}

func TestGenericBoardAcceptsAnyPinName(t *testing.T) {
	m := newFakeMCU(t, board.Options{})
	for name, expected := range map[string]mcu.Pin{"4": 4, "gp4": 4, "GPIO25": 25, "D7": 7, "LED": 100, "led": 100} {
		pin, err := m.FindPin(name)
		require.NoError(t, err)
		assert.Equal(t, expected, pin, name)
	}
}

func TestSPIPeripheralOverridesThePortOnItsClockPin(t *testing.T) {
	m := newFakeMCU(t, wireDisplay(board.DisplayWiring{Bus: board.SPI, DC: "7", Clock: "16", Data: "17"}))
	bus := m.OpenSPI(16, 17, 0)
	bus.Transfer(setChargePump)
	m.togglePin()
	for _, command := range []byte{chargePumpOn, entireOn, displayOn} {
		bus.Transfer(command)
	}
	assert.True(t, m.isDisplayLit())
	assert.NotContains(t, m.validateEnd(), "charge pump")
}

func TestBitBangedReadEndsAtTheControllersNACK(t *testing.T) {
	m := newFakeMCU(t, wireDisplay(bitBangedI2C))
	require.NoError(t, m.board.SetRegisters(0x48, 0, []byte{0b10100101, 0b00001111}))
	for _, expected := range []string{"10100101", "00001111"} {
		m.pullLow(0)
		m.pullLow(sdaMask) // START
		require.Equal(t, "111111110", m.clockBits("10010001"+"1"), "read request for address 48")
		assert.Equal(t, expected+"1", m.clockBits("11111111"+"1"))
		assert.Equal(t, mcu.High, m.levels[3])
	}
}

func TestPressedButtonWarnsOnlyIfItsPinIsNeverRead(t *testing.T) {
	for readMask, expectsWarning := range map[uint16]bool{1 << 4: false, 1 << 5: true} {
		buttons := []board.ButtonWiring{{Button: device.OK, Pin: "4"}, {Button: device.Up, Pin: "6"}}
		m := newFakeMCU(t, board.Options{Wiring: board.Wiring{Buttons: buttons}})
		m.board.Input(device.Input{Action: device.Hold, Button: device.OK})
		m.RecordRead(0, readMask)
		messages := m.validateEnd()
		assert.NotContains(t, messages, "button up")
		if expectsWarning {
			assert.Regexp(t, "button ok is wired to pin 4, which the code never reads; .*`button ok 5`", messages)
		} else {
			assert.NotContains(t, messages, "button ok")
		}
	}
}

func TestStopSeverityDependsOnReasonAndOptions(t *testing.T) {
	for _, c := range []struct {
		reason   mcu.Reason
		options  board.Options
		expected diag.Severity
	}{
		{mcu.Faulted, board.Options{AllowReset: true}, diag.SeverityFailure},
		{mcu.Faulted, board.Options{IsInteractive: true}, diag.SeverityWarning},
		{mcu.SelfReset, board.Options{}, diag.SeverityFailure},
		{mcu.SelfReset, board.Options{IsInteractive: true}, diag.SeverityWarning},
		{mcu.SelfReset, board.Options{AllowReset: true}, diag.SeverityNone},
		{mcu.Crashed, board.Options{AllowReset: true, IsInteractive: true}, diag.SeverityFailure},
	} {
		m := newFakeMCU(t, c.options)
		m.WriteSerial([]byte("booting"))
		stop := mcu.Stop{Reason: c.reason, Cause: "cause", Fix: "fix", Location: "in loop"}
		m.pendingStops = []mcu.Stop{stop, stop}
		m.board.Advance(5)
		assert.Equal(t, c.reason == mcu.Crashed, m.board.HasCrashed())
		diagnostics := m.board.DrainDiagnostics()
		if c.expected == diag.SeverityNone {
			assert.Empty(t, diagnostics)
			continue
		}
		require.Len(t, diagnostics, 1)
		assert.Equal(t, c.expected, diagnostics[0].Severity)
		assert.Contains(t, diagnostics[0].Text, "cause, after 0 ms in loop; fix")
		assert.Equal(t, "booting", diagnostics[0].Detail)
	}
}

func TestCrashReportsMiswiringAndMissingDevices(t *testing.T) {
	m := newFakeMCU(t, wireDisplay(board.DisplayWiring{Bus: board.SPI, DC: "9"}))
	m.OpenI2C(4, 5, 0).Start(0x48 << 1)
	m.OpenI2C(4, 5, 0).Start(0x3C << 1)
	m.pendingStops = []mcu.Stop{{Reason: mcu.Crashed, Cause: "cause"}}
	m.board.Advance(1)
	diagnostics := m.board.DrainDiagnostics()
	require.Len(t, diagnostics, 3)
	assert.Contains(t, diagnostics[1].Text, "`register 48 ")
	assert.Contains(t, diagnostics[2].Text, "`panel i2c`")
}

func TestWarningsNamePortPinsByTheirBoardLabels(t *testing.T) {
	m := newFakeMCU(t, board.Options{Pinout: board.FindDefaultPinout("ATmega328P")})
	m.Warn(mcu.Problem{Cause: "PB5 is an input", Fix: "make PB6 an output"})
	assert.Equal(t, "pin 13 (PB5) is an input, after 0 ms in main; make pin PB6 an output", m.board.DrainDiagnostics()[0].Text)
}

// BenchmarkBitBangedI2C measures one SetBank call during a transfer of pixel data.
func BenchmarkBitBangedI2C(b *testing.B) {
	m := newFakeMCU(b, wireDisplay(bitBangedI2C))
	m.pullLow(sdaMask) // START
	m.clockBits("011110001" + "010000001")
	var states []mcu.BankState
	for _, bit := range "101100101" {
		data := sdaMask * uint16('1'-bit)
		states = append(states, mcu.BankState{Output: sclMask | data}, mcu.BankState{Output: data}, mcu.BankState{Output: sclMask | data})
	}
	const bytesPerMillisecond = 100
	var now oled.Millis
	for b.Loop() {
		for range bytesPerMillisecond {
			for _, state := range states {
				m.SetBank(0, state)
			}
		}
		now++
		m.board.Advance(now)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*bytesPerMillisecond*len(states)), "ns/SetBank")
}
