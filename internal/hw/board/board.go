// Package board connects the pins of an mcu.MCU to the display, to buttons and to parts, and
// diagnoses code that does not work with that wiring. A Board is a device.Device.
//
//	buttons, parts ─► nets ─► MCU ─┬─► I2C buses ─┬─► sensors
//	                               ├─► SPI buses ─┴─► display ─► ssd1306
//	                               └─► probe ─► wiring detection
//
// It depends on no specific chip and has no clock: the code, the wiring and the timed inputs determine every pixel.
package board

import (
	"errors"
	"math/rand/v2"

	"oledsnake/internal/device"
	"oledsnake/internal/diag"
	"oledsnake/internal/hw/ssd1306"
	"oledsnake/internal/mcu"
	"oledsnake/internal/oled"
)

// pollInterval is the interval at which to sample the display of code that may change it at any time.
const pollInterval oled.Millis = 10

// Console receives the code's serial output.
type Console interface {
	Write(data []byte) (int, error)
	// Tail returns the last lines of output, formatted as a diag.Diagnostic's Detail.
	Tail() string
}

// Options configure a board.
type Options struct {
	// Pos is the position that diagnostics about the code refer to.
	Pos     diag.Pos
	Pinout  *Pinout
	Wiring  Wiring
	Console Console

	Module ssd1306.Module
	// DetectController lets the code's driver override Module.Chip.
	DetectController bool

	// StartDate is the UTC date at time 0, in seconds since the Unix epoch.
	StartDate int64
	// AllowReset accepts resets that the code causes.
	AllowReset bool
	// IsInteractive reports non-fatal faults as warnings instead of failures.
	IsInteractive bool
}

// Board is an MCU and everything connected to it.
type Board struct {
	options    Options
	pinout     *Pinout
	cpu        mcu.MCU // nil until Attach
	now        oled.Millis
	deadline   mcu.Time // of the current or latest run
	events     eventQueue
	crashed    bool
	resetCount int      // of those that the code caused
	observer   Observer // or nil
	serial     []byte   // output not yet written to the console

	pins     mcu.PinStates
	nets     [mcu.PinCount]net
	watchers [len(mcu.PinStates{})][]pinWatcher
	// settledPins has the pins whose changes analyzePinChange no longer needs.
	settledPins mcu.PinSet
	noise       *rand.PCG // for readings of floating analog pins

	display     *display // the one that is shown
	detector    detector
	displayPins mcu.PinSet
	i2cBuses    []*i2cBus
	spiBuses    []*spiBus
	sensors     []sensor
	parts       []connectedPart
	inputs      []*input

	reads              readLog
	activity           activityLog
	nextPartSearchTime oled.Millis
	nacks              nackLog
	pressedButtons     []device.Button
	diagnostics        []diag.Diagnostic
	reported           diag.Once[string]
}

var _ device.Device = (*Board)(nil)

// New returns a board at power-on. Create its MCU with Circuit, and pass that to Attach.
// An error is a diag.Diagnostic about a line of the wiring.
func New(options Options) (*Board, error) {
	b := &Board{options: options, pinout: options.Pinout.instantiate(), noise: rand.NewPCG(0, 0)}
	b.nacks.locations = map[byte]string{}
	b.display = b.newDisplay()
	b.startDetection()
	if err := b.connectDisplay(); err != nil {
		return nil, err
	}
	if err := b.connectButtons(); err != nil {
		return nil, err
	}
	if err := b.connectParts(); err != nil {
		return nil, err
	}
	return b, nil
}

// Circuit returns the board's interface to its MCU.
func (b *Board) Circuit() mcu.ProcessCircuit { return circuit{b} }

// Attach connects cpu, which has not run yet. An error is a diag.Diagnostic about a line of the wiring.
func (b *Board) Attach(cpu mcu.MCU) error {
	b.cpu = cpu
	for pin := range b.nets {
		if level := b.nets[pin].level; level != mcu.Floating {
			cpu.Drive(mcu.Pin(pin), level)
		}
	}
	return b.loadEEPROM()
}

// Advance runs the code until now. Work that starts exactly at now is left for RunPending or the next call.
func (b *Board) Advance(now oled.Millis) {
	b.now = now
	b.runUntil(toTime(now))
}

// RunPending runs the work of an mcu.Sleeper that starts in the current millisecond. The MCU's clock
// stops at the last of that work, so that a following input is not delayed.
func (b *Board) RunPending() {
	sleeper, ok := b.cpu.(mcu.Sleeper)
	for wakeTime := toTime(b.now); ok && !b.crashed && wakeTime < toTime(b.now+1); wakeTime = sleeper.WakeTime() {
		b.runUntil(wakeTime + 1)
	}
}

// runUntil alternates between the MCU and the scheduled events until deadline.
func (b *Board) runUntil(deadline mcu.Time) {
	b.deadline = deadline
	for !b.crashed {
		stop := b.cpu.Run(min(deadline, b.events.nextDeadline()))
		if stop.Reason != mcu.DeadlineReached {
			b.crashed = stop.Reason == mcu.Crashed
			b.reportStop(stop)
		}
		now := min(b.cpu.Now(), deadline)
		b.events.runUntil(now)
		if now == deadline && stop.Reason == mcu.DeadlineReached {
			break
		}
	}
	b.display.advanceTo(b.now)
	b.flushSerial()
}

// NextDeadline returns the next time at which the display may change.
func (b *Board) NextDeadline() (deadline oled.Millis, ok bool) {
	b.refreshDisplay()
	deadline, ok = b.display.NextDeadline()
	if b.crashed {
		return deadline, ok
	}
	sleeper, isSleeper := b.cpu.(mcu.Sleeper)
	if !isSleeper {
		return b.now - b.now%pollInterval + pollInterval, true
	}
	wakeTime := min(sleeper.WakeTime(), b.events.nextDeadline())
	if wakeTime == mcu.Never {
		return deadline, ok
	}
	afterWake := max(toMillis(wakeTime), b.now) + 1
	if ok {
		return min(deadline, afterWake), true
	}
	return afterWake, true
}

// Draw copies the latest complete frame into snapshot.
func (b *Board) Draw(snapshot *oled.Snapshot) {
	b.refreshDisplay()
	b.display.Draw(snapshot)
}

// StartDate returns the UTC date at time 0, in seconds since the Unix epoch.
func (b *Board) StartDate() int64 { return b.options.StartDate }

// Reset resets the MCU. The display and the parts stay powered, and keep their state.
func (b *Board) Reset() error {
	resetter, ok := b.cpu.(mcu.Resetter)
	if !ok {
		return errors.New("this kind of target cannot be reset")
	}
	b.crashed = false
	b.display.recordRestart()
	resetter.Reset()
	return nil
}

// HasCrashed reports whether the code has stopped permanently. A diagnostic gives the cause.
func (b *Board) HasCrashed() bool { return b.crashed }

// SendSerial queues data for the receiver of the code's serial console.
func (b *Board) SendSerial(data []byte) { b.cpu.SendSerial(data) }

func (b *Board) flushSerial() {
	if len(b.serial) > 0 {
		_, _ = b.options.Console.Write(b.serial)
		b.serial = b.serial[:0]
	}
}

// currentMillis returns the time of the MCU's current operation, in whole milliseconds.
func (b *Board) currentMillis() oled.Millis {
	if b.cpu == nil {
		return 0
	}
	return min(toMillis(b.cpu.Now()), b.now)
}

func toTime(millis oled.Millis) mcu.Time { return mcu.Time(millis) * mcu.Millisecond }

func toMillis(time mcu.Time) oled.Millis { return oled.Millis(time / mcu.Millisecond) }
