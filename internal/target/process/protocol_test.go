//go:build unix

package process

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/hw/board"
	"oledsnake/internal/hw/trace"
	"oledsnake/internal/mcu"
	"oledsnake/internal/target/network"
)

func (r Request) encode() []byte {
	header := append(binary.LittleEndian.AppendUint64(nil, uint64(r.time)), byte(r.opcode), r.flags, r.A, r.B)
	return append(binary.LittleEndian.AppendUint32(header, uint32(len(r.Payload))), r.Payload...)
}

func encodeOperand(value mcu.Time) []byte {
	return binary.LittleEndian.AppendUint64(nil, uint64(value))
}

// encodeSampleSession returns the requests of a client that uses each opcode.
func encodeSampleSession() (stream []byte) {
	for index, request := range []Request{
		{opcode: opWait, flags: flagReply, Payload: encodeOperand(0)},
		{opcode: opBoot, flags: flagReply},
		{opcode: opFindPin, flags: flagReply, Payload: []byte("GP4")},
		{opcode: opSetPin, A: 4, B: modeHigh},
		{opcode: opWatch, A: 4, B: watchForInterrupt},
		{opcode: opRecordRead, A: 4},
		{opcode: opReadAnalog, flags: flagReply, A: 26},
		{opcode: opSelectI2C, A: 1, Payload: encodeOperand(2500)},
		{opcode: opWriteI2C, flags: flagStart | flagStop, A: 0x3C, Payload: []byte{0x00, 0x8D, 0x14, 0xAF}},
		{opcode: opReadI2C, flags: flagReply | flagStart | flagStop, A: 0x3C, Payload: encodeOperand(1)},
		{opcode: opSelectSPI, A: 18, B: 19, Payload: encodeOperand(100)},
		{opcode: opTransferSPI, flags: flagReply, Payload: []byte{0xAF}},
		{opcode: opTick, A: 1},
		{opcode: opReadSerial, flags: flagReply},
		{opcode: opWiFi, flags: flagReply, A: wifiConnect},
		{opcode: opFetch, flags: flagReply, Payload: []byte("http://a.test/")},
		{opcode: opExchangeTCP, flags: flagReply, Payload: []byte("http://a.test:80\nGET / HTTP/1.1\r\n\r\n")},
		{opcode: opExchangeUDP, flags: flagReply, A: 123, Payload: make([]byte, 48)},
		{opcode: opFault, Payload: []byte("uncaught ValueError")},
		{opcode: opWait, flags: flagReply, A: 1, Payload: encodeOperand(30 * mcu.Millisecond)},
	} {
		request.time = mcu.Time(index) * mcu.Millisecond
		stream = append(stream, request.encode()...)
	}
	return stream
}

// testConsole implements board.Console.
type testConsole struct{ bytes.Buffer }

func (*testConsole) Tail() string { return "" }

// FuzzPinProtocol executes arbitrary requests on a board, as a sketch that corrupts its own memory could send them.
func FuzzPinProtocol(f *testing.F) {
	f.Add(encodeSampleSession())
	f.Add(slices.Concat(Request{opcode: opSetPin, A: 2, B: modeOutput}.encode(), Request{opcode: opReset, A: causeSoftware}.encode()))
	options := MCUOptions{Command: NewCommand("", []string{"true"}), Log: NewLog(func() {})}
	// Each input replaces the pipe of one client that has exited, since a process for each would be slow.
	exitedClient, err := StartMCU(f.Context(), emptyCircuit{}, options)
	require.NoError(f, err)
	exitedClient.Run(mcu.Second)
	exitedClient.Close()

	f.Fuzz(func(t *testing.T, stream []byte) {
		for _, pinout := range []*board.Pinout{board.Pico, board.GenericPinout} {
			b, err := board.New(board.Options{Pinout: pinout, Console: new(testConsole), Module: new(trace.Hardware).Module()})
			require.NoError(t, err)
			client := &MCU{options: options, circuit: b.Circuit(), connection: exitedClient.connection}
			client.options.Network = new(network.Network)
			client.ctx = t.Context()
			client.requests = bufio.NewReader(bytes.NewReader(stream))
			t.Cleanup(client.Close)
			require.NoError(t, b.Attach(client))
			b.Advance(200)
			b.ValidateEnd()
			assert.LessOrEqual(t, client.Now(), 200*mcu.Millisecond)
		}
	})
}
