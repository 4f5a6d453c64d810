package process

import (
	"context"
	"errors"
	"runtime"
	"time"

	"oledsnake/internal/mcu"
	"oledsnake/internal/target/network"
)

// MCUOptions configure StartMCU.
type MCUOptions struct {
	Command Command
	// Input is written to the client's standard input, which then stays open.
	Input []byte
	// Timeout is the maximum real time for which the client's clock may be stalled, or 0 for no limit.
	Timeout time.Duration
	// Log receives the client's standard output and error.
	Log *Log
	// Extensions handle the opcodes from FirstExtension.
	Extensions map[Opcode]func(Request) Reply
	// Network handles the client's network requests.
	Network *network.Network
	// Date is the calendar time at power-on.
	Date time.Time
	// OnClose, if not nil, is called by Close after the client has ended.
	OnClose func()
}

// MCU is a child process that uses the pin protocol. It implements mcu.MCU, mcu.Sleeper and mcu.Resetter.
type MCU struct {
	options MCUOptions
	circuit mcu.ProcessCircuit
	connection
	clientState

	now      mcu.Time
	deadline mcu.Time
	pins     pinState
}

// clientState is the state of an MCU that a restart clears.
type clientState struct {
	bootCause uint8
	bootTime  mcu.Time

	request     Request
	hasRequest  bool // request has been read and not executed
	isWaitEnded bool // by NotifyInput

	i2c         mcu.I2CBus
	spi         mcu.SPIBus
	serialInput []byte // not yet read by the client

	hasEnded bool
	crash    mcu.Stop // the zero Stop unless the client has failed
}

// StartMCU starts a client. Cancelling ctx ends the client, and Close must still be called.
func StartMCU(ctx context.Context, circuit mcu.ProcessCircuit, options MCUOptions) (*MCU, error) {
	if runtime.GOOS == "windows" { // a Windows process inherits no numbered descriptors beyond 2
		return nil, errors.New("scripts and sketches require Linux or macOS; on Windows, run oledsnake under WSL")
	}
	m := &MCU{options: options, circuit: circuit}
	m.timeout = options.Timeout
	m.log = options.Log.NewStream()
	if err := m.open(ctx, options.Command, options.Input); err != nil {
		return nil, err
	}
	return m, nil
}

// Close ends the client and its descendants.
func (m *MCU) Close() {
	m.close()
	if m.options.OnClose != nil {
		m.options.OnClose()
	}
}

// Run executes the requests whose time is before deadline.
func (m *MCU) Run(deadline mcu.Time) mcu.Stop {
	defer m.stopTimer()
	m.deadline = deadline
	for m.findNextTime() < m.deadline {
		m.now = m.findNextTime()
		m.hasRequest = false
		m.isWaitEnded = false
		if stop := m.executeRequest(); stop.Reason != mcu.DeadlineReached {
			m.FlushLog()
			return stop
		}
	}
	if m.crash.Reason != mcu.Crashed {
		m.now = max(m.now, m.deadline)
	}
	return m.crash
}

// WakeTime returns when the code next runs if no watched pin changes, or mcu.Never after its end.
func (m *MCU) WakeTime() mcu.Time {
	defer m.stopTimer()
	return m.findNextTime()
}

// findNextTime returns the time at which to execute the next request. It blocks until the client has sent one.
func (m *MCU) findNextTime() mcu.Time {
	if !m.hasRequest && !m.hasEnded {
		m.readRequest()
	}
	switch {
	case m.hasEnded:
		return mcu.Never
	case m.request.opcode == opWait && len(m.pins.changes) == 0 && !m.isWaitEnded:
		return max(m.now, m.bootTime, m.request.time, mcu.Time(m.request.operand()))
	}
	return max(m.now, m.bootTime, m.request.time)
}

func (m *MCU) readRequest() {
	previousTime := m.request.time
	err := m.request.readFrom(m.requests)
	if err != nil {
		m.end(m.findExitProblem(err))
		return
	}
	m.hasRequest = true
	if m.request.time > previousTime {
		m.stopTimer()
		m.child.outputSize.Store(0)
	}
}

// end stops the client. The zero problem is a clean exit.
func (m *MCU) end(problem mcu.Problem) {
	m.hasEnded = true
	m.child.stop()
	m.circuit.RecordSleep()
	if problem != (mcu.Problem{}) {
		m.crash = mcu.Stop{Reason: mcu.Crashed, Problem: problem}
	}
}

// Preempt makes the current Run return no later than deadline.
func (m *MCU) Preempt(deadline mcu.Time) { m.deadline = min(m.deadline, deadline) }

// Now returns the time of the current request.
func (m *MCU) Now() mcu.Time { return m.now }

// Drive sets the level that the circuit applies to pin.
func (m *MCU) Drive(pin mcu.Pin, level mcu.Level) { m.pins.drive(pin, level) }

// NotifyInput ends the client's current Wait, if that is interruptible. Call it when the user changes an input.
func (m *MCU) NotifyInput() {
	m.isWaitEnded = m.hasRequest && m.request.opcode == opWait && m.request.A != 0
}

// SendSerial queues data for the client's next ReadSerial.
func (m *MCU) SendSerial(data []byte) { m.serialInput = append(m.serialInput, data...) }

// Location returns "", since the position in a child's code is unknown.
func (m *MCU) Location() string { return "" }

// HasEnded reports whether Run has reached the client's exit or failure.
func (m *MCU) HasEnded() bool { return m.hasEnded }
