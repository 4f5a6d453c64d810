package arduino

import (
	"bytes"
	"context"
	"encoding/binary"
	"slices"
	"strings"

	"oledsnake/internal/mcu"
	"oledsnake/internal/target/process"
)

// EEPROMSize is the maximum size that EEPROM.begin accepts, in bytes.
const EEPROMSize = 4096

// The opcodes of the package documentation.
const (
	opSetLocation process.Opcode = 128 + iota
	opWarn
	opWriteSerial
	opReadEEPROM
	opWriteEEPROM
	opStatFile
	opReadFile
	opWriteFile
	opRemoveFile
	opListDirectory
	opSwapRTCMemory
)

// MCU is a running sketch. It holds the memory that persists across a reset, and implements mcu.Storage.
type MCU struct {
	*process.MCU
	program *Program
	circuit mcu.Circuit

	eeprom            []byte
	eepromChangeCount int
	rtcMemory         []byte

	// callStack has the return addresses of the sketch's last opSetLocation, encoded.
	callStack string
	isInLoop  bool
	locations map[string]string // the description of each call stack
}

// Start starts the program. Cancelling ctx ends it, and Close must still be called.
func (p *Program) Start(ctx context.Context, circuit mcu.ProcessCircuit, options process.MCUOptions) (*MCU, error) {
	files, err := loadFlash(p.project.dataDirectory)
	if err != nil {
		return nil, err
	}
	m := &MCU{program: p, circuit: circuit, eeprom: bytes.Repeat([]byte{mcu.ErasedByte}, EEPROMSize), locations: map[string]string{}}
	options.Command = process.Command{Args: []string{p.executable}}
	options.Extensions = map[process.Opcode]func(process.Request) process.Reply{
		opSetLocation:   m.setLocation,
		opWarn:          m.reportWarning,
		opWriteSerial:   m.writeSerial,
		opReadEEPROM:    func(process.Request) process.Reply { return process.Reply{Payload: m.eeprom} },
		opWriteEEPROM:   m.writeEEPROM,
		opStatFile:      adaptFileHandler(files.statFile),
		opReadFile:      adaptFileHandler(files.readFile),
		opWriteFile:     adaptFileHandler(files.writeFile),
		opRemoveFile:    adaptFileHandler(files.removeFile),
		opListDirectory: adaptFileHandler(files.listDirectory),
		opSwapRTCMemory: m.swapRTCMemory,
	}
	circuit.SuggestController(p.detectController())
	if m.MCU, err = process.StartMCU(ctx, circuit, options); err != nil {
		return nil, err
	}
	return m, nil
}

// Run adds the source location to a crash or a reset.
func (m *MCU) Run(deadline mcu.Time) mcu.Stop {
	stop := m.MCU.Run(deadline)
	if stop.Reason != mcu.DeadlineReached {
		stop.Location = m.Location()
	}
	if stop.Reason == mcu.SelfReset {
		m.callStack = ""
	}
	return stop
}

// Reset restarts the sketch, as the reset pin does.
func (m *MCU) Reset() {
	m.callStack = ""
	m.MCU.Reset()
}

// Location describes the position of a crash or a warning, or the loop in which the sketch spins. Otherwise it is "".
func (m *MCU) Location() string {
	location, ok := m.locations[m.callStack]
	if !ok && m.callStack != "" {
		addresses := make([]uint64, len(m.callStack)/8)
		_, _ = binary.Decode([]byte(m.callStack), binary.LittleEndian, addresses)
		location = m.program.describeCallStack(addresses)
		m.locations[m.callStack] = location
	}
	if m.isInLoop && m.callStack != "" {
		return strings.TrimSpace("in an endless loop " + location)
	}
	return location
}

// StorageBytes returns the EEPROM.
func (m *MCU) StorageBytes() []byte { return m.eeprom }

// StorageChangeCount returns the number of commits that changed the EEPROM.
func (m *MCU) StorageChangeCount() int { return m.eepromChangeCount }

func (m *MCU) setLocation(request process.Request) process.Reply {
	m.callStack = string(request.Payload)
	m.isInLoop = request.A != 0
	return process.Reply{}
}

func (m *MCU) reportWarning(request process.Request) process.Reply {
	cause, fix, _ := strings.Cut(string(request.Payload), "\n")
	m.circuit.Warn(mcu.Problem{Cause: cause, Fix: fix})
	m.callStack = ""
	return process.Reply{}
}

func (m *MCU) writeSerial(request process.Request) process.Reply {
	m.circuit.WriteSerial(request.Payload)
	return process.Reply{}
}

func (m *MCU) writeEEPROM(request process.Request) process.Reply {
	if !bytes.HasPrefix(m.eeprom, request.Payload) {
		copy(m.eeprom, request.Payload)
		m.eepromChangeCount++
	}
	return process.Reply{}
}

func (m *MCU) swapRTCMemory(request process.Request) process.Reply {
	previous := m.rtcMemory
	m.rtcMemory = slices.Clone(request.Payload)
	return process.Reply{Payload: previous}
}
