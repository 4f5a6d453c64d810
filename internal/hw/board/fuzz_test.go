package board_test

import (
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"oledsnake/internal/hw/board"
	"oledsnake/internal/hw/vcd"
	"oledsnake/internal/mcu"
	"oledsnake/internal/oled"
)

// The operations of FuzzCircuit, each of which has a one-byte operand.
const (
	setLevels = iota
	setDirections
	togglePin
	shiftByte
	transferSPI
	transferSPIBlock
	startI2C
	sendI2C
	receiveI2C
	readPin
	advanceTime
	operationCount
)

var fuzzedWirings = []string{
	"clock 16",
	"part a bme280; part b ds18b20 pin=8; part c keypad rows=9,10 columns=11,12 keys=abcd",
	"panel i2c scl=8 sda=9; part a ds3231; part b dht22 pin=10; button ok 11",
	"panel spi dc=10 cs=11 reset=12 clk=8 mosi=9; part a aht20",
	"panel parallel wr=8 d0=0 dc=9",
}

// playOperations applies pairs of an operation and its operand to a Nano's port B, and calls afterEach after each.
func (m *fakeMCU) playOperations(operations []byte, afterEach func()) {
	const portShift, clockMask, dataMask = 8, 1 << 8, 1 << 9
	var state mcu.BankState
	updateLevels := func(high uint16) {
		state.High = high
		m.SetBank(0, state)
	}
	i2cBus, spiBus := m.OpenI2C(defaultSCL, defaultSDA, 0), m.OpenSPI(13, 11, 0)
	for pair := range slices.Chunk(operations[:len(operations)&^1], 2) {
		operand := pair[1]
		pinMask := uint16(1) << (portShift + operand%8)
		switch pair[0] % operationCount {
		case setLevels:
			updateLevels(uint16(operand) << portShift)
		case setDirections:
			state.Output = uint16(operand) << portShift
			m.SetBank(0, state)
		case togglePin:
			updateLevels(state.High ^ pinMask)
		case shiftByte:
			for bit := range 8 {
				updateLevels(state.High&^(clockMask|dataMask) | uint16(operand<<bit>>7)*dataMask)
				updateLevels(state.High | clockMask)
			}
		case transferSPI:
			spiBus.Transfer(operand)
		case transferSPIBlock:
			for range 1024 {
				spiBus.Transfer(operand)
			}
		case startI2C:
			i2cBus.Start(operand)
		case sendI2C:
			i2cBus.Send(operand)
		case receiveI2C:
			i2cBus.Receive()
			i2cBus.Stop()
		case readPin:
			m.RecordRead(0, pinMask)
		case advanceTime:
			m.board.Advance(oled.Millis(m.now/mcu.Millisecond) + 1 + oled.Millis(operand))
		}
		afterEach()
	}
}

// FuzzCircuit checks that any activity of an MCU gives the same frame, whether or not it is drawn and recorded meanwhile.
func FuzzCircuit(f *testing.F) {
	f.Add(byte(0), []byte{
		setDirections, 0x3F, transferSPI, setChargePump, transferSPI, chargePumpOn, transferSPI, displayOn,
		togglePin, 2, transferSPIBlock, 0x55, advanceTime, 99,
	})
	f.Add(byte(1), []byte{startI2C, 0x3C << 1, sendI2C, 0, sendI2C, displayOn, startI2C, 0x76<<1 | 1, receiveI2C, 0})
	f.Add(byte(2), []byte{setLevels, 3, setDirections, 3, togglePin, 1, shiftByte, 0x3C << 1, togglePin, 0, togglePin, 0})
	f.Add(byte(3), []byte{setDirections, 0x1F, togglePin, 4, shiftByte, setChargePump, shiftByte, chargePumpOn, shiftByte, displayOn})
	random := rand.NewChaCha8([32]byte{})
	for index := range fuzzedWirings {
		operations := make([]byte, 100)
		_, _ = random.Read(operations)
		f.Add(byte(index), operations)
	}
	f.Fuzz(func(t *testing.T, wiringIndex byte, operations []byte) {
		const maxLength = 200
		operations = operations[:min(len(operations), maxLength)]
		lines := fuzzedWirings[int(wiringIndex)%len(fuzzedWirings)]
		var expected, actual oled.Snapshot
		drawLastFrame := func(b *board.Board, snapshot *oled.Snapshot) {
			b.Advance(oled.Millis(b.Now()/mcu.Millisecond) + 100)
			b.Draw(snapshot)
			b.ValidateEnd()
		}

		m := newFakeMCU(t, parseWiring(t, lines))
		m.playOperations(operations, func() {})
		drawLastFrame(m.board, &expected)

		m = newFakeMCU(t, parseWiring(t, lines))
		recorder := vcd.NewRecorder(io.Discard, m.board.Now, true)
		m.board.Observe(recorder)
		m.playOperations(operations, func() { m.board.Draw(&actual) })
		drawLastFrame(m.board, &actual)
		require.Equal(t, expected.Bitmap().String(), actual.Bitmap().String())
		require.NoError(t, recorder.Finish(m.now))
		require.NoError(t, recorder.WriteHeader(io.Discard, m.board.NameSignals(), m.board.FormatPin))
	})
}
