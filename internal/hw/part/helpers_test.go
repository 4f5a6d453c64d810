package part_test

import (
	"cmp"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"oledsnake/internal/hw/i2c"
	"oledsnake/internal/hw/part"
	"oledsnake/internal/mcu"
)

const (
	microsecond = mcu.Microsecond
	millisecond = mcu.Millisecond
)

type event struct {
	deadline mcu.Time
	callback func()
}

// fakeCircuit implements part.Circuit. Tests act as the MCU.
type fakeCircuit struct {
	now       mcu.Time
	startDate int64
	events    []event
	partCount int

	watchers [mcu.PinCount][]func(mcu.Level)
	lines    [mcu.PinCount][]*fakeLine
	levels   [mcu.PinCount]mcu.Level // set by DrivePin
}

type fakeLine struct{ isLow bool }

func (l *fakeLine) PullLow(isLow bool) { l.isLow = isLow }

func (c *fakeCircuit) Now() mcu.Time { return c.now }

func (c *fakeCircuit) Schedule(deadline mcu.Time, callback func()) {
	c.events = append(c.events, event{deadline, callback})
	slices.SortStableFunc(c.events, func(a, b event) int { return cmp.Compare(a.deadline, b.deadline) })
}

func (c *fakeCircuit) ConnectOpenDrain(pin mcu.Pin) part.Line {
	line := &fakeLine{}
	c.lines[pin] = append(c.lines[pin], line)
	return line
}

func (c *fakeCircuit) DrivePin(pin mcu.Pin, level mcu.Level) { c.levels[pin] = level }

func (c *fakeCircuit) WatchOutput(pin mcu.Pin, onChange func(mcu.Level)) {
	c.watchers[pin] = append(c.watchers[pin], onChange)
}

func findType(name string) *part.Type {
	types := part.ListTypes()
	return types[slices.IndexFunc(types, func(t *part.Type) bool { return t.Name == name })]
}

// addPart returns the model of a new part at its default address. It adds the defaults to values, which the test may change later.
func (c *fakeCircuit) addPart(typeName string, pins map[string][]mcu.Pin, values part.Values) any {
	partType := findType(typeName)
	overrides := maps.Clone(values)
	for _, quantity := range partType.Quantities {
		values[quantity.Key] = quantity.Default
	}
	maps.Copy(values, overrides)
	config := part.Config{Circuit: c, Pins: pins, Values: values, Index: c.partCount, StartDate: c.startDate}
	if len(partType.Addresses) > 0 {
		config.Address = partType.Addresses[0]
	}
	c.partCount++
	return partType.New(config)
}

func (c *fakeCircuit) advanceBy(duration mcu.Time) {
	endTime := c.now + duration
	for len(c.events) > 0 && c.events[0].deadline <= endTime {
		next := c.events[0]
		c.events = c.events[1:]
		c.now = next.deadline
		next.callback()
	}
	c.now = endTime
}

func (c *fakeCircuit) setOutput(pin mcu.Pin, level mcu.Level) {
	for _, onChange := range c.watchers[pin] {
		onChange(level)
	}
}

func (c *fakeCircuit) sendPulse(pin mcu.Pin, level mcu.Level, width mcu.Time) {
	c.setOutput(pin, level)
	c.advanceBy(width)
	c.setOutput(pin, mcu.Floating)
}

func (c *fakeCircuit) isHigh(pin mcu.Pin) bool {
	if len(c.lines[pin]) == 0 {
		return c.levels[pin] == mcu.High
	}
	return !slices.ContainsFunc(c.lines[pin], func(l *fakeLine) bool { return l.isLow })
}

// measureEdges runs until no event remains, and returns the microseconds before each edge of pin.
func (c *fakeCircuit) measureEdges(pin mcu.Pin) (delays []int) {
	for wasHigh, edgeTime := c.isHigh(pin), c.now; len(c.events) > 0; {
		c.advanceBy(c.events[0].deadline - c.now)
		if c.isHigh(pin) != wasHigh {
			delays = append(delays, int((c.now-edgeTime)/microsecond))
			wasHigh = !wasHigh
			edgeTime = c.now
		}
	}
	return delays
}

// i2cFixture is one part on a bus.
type i2cFixture struct {
	fakeCircuit
	t       *testing.T
	bus     i2c.Bus
	address byte
}

func newI2CFixture(t *testing.T, typeName string, values part.Values, startDate int64) *i2cFixture {
	t.Helper()
	f := &i2cFixture{t: t, address: findType(typeName).Addresses[0]}
	f.startDate = startDate
	f.bus.Attach(f.addPart(typeName, nil, values).(i2c.Target))
	return f
}

func (f *i2cFixture) writeBytes(data ...byte) {
	require.True(f.t, f.bus.Start(f.address<<1))
	for _, value := range data {
		require.True(f.t, f.bus.Send(value))
	}
	f.bus.Stop()
}

func (f *i2cFixture) readBytes(count int) (data []byte) {
	require.True(f.t, f.bus.Start(f.address<<1|1))
	for range count {
		data = append(data, f.bus.Receive())
	}
	f.bus.Stop()
	return data
}

func (f *i2cFixture) readRegisters(firstRegister byte, count int) []byte {
	f.writeBytes(firstRegister)
	return f.readBytes(count)
}
