// Package vcd records a board's pins and buses as a Value Change Dump (IEEE 1364, section 18), as a
// logic analyser would. Memory does not grow with the length of the run.
package vcd

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"oledsnake/internal/mcu"
)

const (
	// tick is the time scale. PulseView makes a sample of every tick, so it is no finer than a 42 MHz clock needs.
	tick mcu.Time = 10
	// reorderWindow is longer than any byte on a bus, whose edges are known only when it ends.
	reorderWindow = 50 * mcu.Millisecond
	// flushThreshold is the number of pending changes at which the older ones are written.
	flushThreshold = 1 << 12
)

// levelValues has the value character of each mcu.Level.
const levelValues = "z01"

// signal is a pin, or one of the bus lines of a script that does not name their pins.
type signal int

const (
	unnamedSCL signal = mcu.PinCount + iota
	unnamedSDA
	unnamedClock
	unnamedData
	signalCount
)

var unnamedSignals = map[string]signal{"scl": unnamedSCL, "sda": unnamedSDA, "clk": unnamedClock, "mosi": unnamedData}

func selectSignal(pin mcu.Pin, unnamed signal) signal {
	if pin == mcu.NoPin {
		return unnamed
	}
	return signal(pin)
}

// appendID appends the identifier code of s, in printable ASCII.
func (s signal) appendID(text []byte) []byte {
	const firstDigit, base = '!', '~' - '!' + 1
	for ; s >= base; s /= base {
		text = append(text, byte(firstDigit+s%base))
	}
	return append(text, byte(firstDigit+s))
}

type change struct {
	time   mcu.Time
	signal signal
	level  mcu.Level
}

// Recorder writes the value changes of a dump. Its header can be written only afterwards, when the
// pins in use are known. It implements board.Observer.
type Recorder struct {
	body *bufio.Writer
	now  func() mcu.Time
	// isSerialized is set for code whose operations take no time. Each then starts when the previous one ends.
	isSerialized bool
	idleTime     mcu.Time // when the last operation ended

	pending     []change // in order of time
	nextFlush   int      // the length of pending at which to flush
	writtenTick int64
	levels      [signalCount]mcu.Level
	isUsed      [signalCount]bool
}

// NewRecorder returns a recorder that writes the changes to body. now returns the board's time.
func NewRecorder(body io.Writer, now func() mcu.Time, isSerialized bool) *Recorder {
	return &Recorder{body: bufio.NewWriter(body), now: now, isSerialized: isSerialized}
}

// SetPin implements board.Observer.
func (r *Recorder) SetPin(pin mcu.Pin, level mcu.Level) {
	time := r.now()
	if r.isSerialized {
		time = r.reserve(&r.idleTime, tick)
	}
	r.addChange(time, signal(pin), level)
}

// reserve returns the start of an operation of duration. A chip reports an operation when it ends.
// busIdleTime is the end of the previous operation on the same bus.
func (r *Recorder) reserve(busIdleTime *mcu.Time, duration mcu.Time) (start mcu.Time) {
	start = r.now() - duration
	if r.isSerialized {
		busIdleTime = &r.idleTime
		start = r.now()
	}
	start = max(start, *busIdleTime)
	*busIdleTime = start + duration
	return start
}

func (r *Recorder) addChange(time mcu.Time, s signal, level mcu.Level) {
	index := len(r.pending)
	for index > 0 && r.pending[index-1].time > time {
		index--
	}
	r.pending = slices.Insert(r.pending, index, change{time, s, level})
	if len(r.pending) >= r.nextFlush {
		r.writeChanges(time - reorderWindow)
		r.nextFlush = 2*len(r.pending) + flushThreshold
	}
}

// writeChanges writes the pending changes that are earlier than end.
func (r *Recorder) writeChanges(end mcu.Time) {
	count := 0
	for ; count < len(r.pending) && r.pending[count].time < end; count++ {
		c := r.pending[count]
		if r.levels[c.signal] == c.level {
			continue
		}
		r.levels[c.signal] = c.level
		r.isUsed[c.signal] = true
		r.writeTime(c.time)
		text := append(r.body.AvailableBuffer(), levelValues[c.level])
		_, _ = r.body.Write(append(c.signal.appendID(text), '\n')) // Flush returns any error
	}
	r.pending = slices.Delete(r.pending, 0, count)
}

func (r *Recorder) writeTime(time mcu.Time) {
	if tickCount := int64(time / tick); tickCount > r.writtenTick {
		r.writtenTick = tickCount
		text := strconv.AppendInt(append(r.body.AvailableBuffer(), '#'), tickCount, 10)
		_, _ = r.body.Write(append(text, '\n'))
	}
}

// Finish writes the remaining changes, and the time at which the dump ends.
func (r *Recorder) Finish(end mcu.Time) error {
	r.writeChanges(mcu.Never)
	r.writeTime(max(end, mcu.Time(r.writtenTick+1)*tick))
	return r.body.Flush()
}

// WriteHeader writes what precedes the body, after Finish. The signals in names get those names,
// and every other pin that has changed gets the result of formatPin.
func (r *Recorder) WriteHeader(w io.Writer, names map[string]mcu.Pin, formatPin func(mcu.Pin) string) error {
	var signalNames [signalCount]string
	for pin := range mcu.NoPin {
		if r.isUsed[pin] {
			signalNames[pin] = "pin_" + formatPin(pin)
		}
	}
	for name, s := range unnamedSignals {
		if r.isUsed[s] {
			signalNames[s] = "other_" + name
		}
	}
	for name, pin := range names {
		signalNames[selectSignal(pin, unnamedSignals[name])] = name
	}

	var variables, initialValues []byte
	for index, name := range signalNames {
		if name != "" {
			id := signal(index).appendID(nil)
			variables = fmt.Appendf(variables, "$var wire 1 %s %s $end\n", id, sanitizeName(name))
			level := mcu.Floating
			if name == "scl" || name == "sda" { // the module's pull-ups are there before detection has found the pins
				level = mcu.High
			}
			initialValues = fmt.Appendf(initialValues, "%c%s\n", levelValues[level], id)
		}
	}
	_, err := fmt.Fprintf(w, "$version oledsnake $end\n$timescale %d ns $end\n$scope module board $end\n%s"+
		"$upscope $end\n$enddefinitions $end\n#0\n$dumpvars\n%s$end\n", tick, variables, initialValues)
	return err
}

// sanitizeName replaces each character that an identifier cannot have, since a script chooses its pins' names.
func sanitizeName(name string) string {
	return strings.Map(func(character rune) rune {
		if character > unicode.MaxASCII || !unicode.IsLetter(character) && !unicode.IsDigit(character) {
			return '_'
		}
		return character
	}, name)
}
