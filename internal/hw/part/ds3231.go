package part

import "encoding/binary"

// The DS3231 is a clock with two alarms and a thermometer. It starts running, as if it had been set and had a battery.
//
// Not modelled: the INT/SQW and 32 kHz outputs, the aging offset's effect, and the thermometer's 64 s interval.

// The registers that follow the calendar.
const (
	ds3231Alarm1      = 0x07 // seconds, minutes, hours, day
	ds3231Alarm2      = 0x0B // minutes, hours, day
	ds3231Control     = 0x0E
	ds3231Status      = 0x0F
	ds3231Temperature = 0x11 // two bytes, in units of 1/256 °C
)

const (
	ds3231DefaultControl = 0x1C
	ds3231Convert        = 1 << 5 // in ds3231Control; it clears itself
	ds3231Alarm1Flag     = 1 << 0 // in ds3231Status
	ds3231Alarm2Flag     = 1 << 1
	ds3231Enable32kHz    = 1 << 3
	alarmUsesWeekday     = 1 << 6 // in an alarm's day
	alarmIgnoresField    = 1 << 7
)

func init() {
	register(Type{
		Name:        "ds3231",
		ExampleName: "clock",
		Addresses:   []byte{rtcAddress},
		Quantities:  []Quantity{newTemperature(-40, 85)},
		New:         newDS3231,
	})
}

type ds3231 struct{ calendar }

func newDS3231(config Config) any {
	d := &ds3231{newCalendar(config, ds3231Temperature+1)}
	d.centuryMask = rtcCentury
	d.registers[ds3231Control] = ds3231DefaultControl
	d.registers[ds3231Status] = ds3231Enable32kHz
	d.onStart = func() {
		d.advanceToNow(d.updateAlarmFlags)
		binary.BigEndian.PutUint16(d.registers[ds3231Temperature:], uint16(config.Values.scale("temperature", 4)<<6))
	}
	d.onWrite = d.writeRegister
	return d
}

func (d *ds3231) writeRegister(index, value byte) {
	switch {
	case index == rtcSeconds:
		value &^= rtcHalted
	case index == ds3231Control:
		value &^= ds3231Convert
	case index == ds3231Status: // the flags can only be cleared
		value &= d.registers[index] | ds3231Enable32kHz
	case index >= ds3231Temperature:
		return
	}
	d.storeRegister(index, value)
}

func (d *ds3231) updateAlarmFlags() {
	if d.matchesAlarm(d.registers[ds3231Alarm1], ds3231Alarm1+1) {
		d.registers[ds3231Status] |= ds3231Alarm1Flag
	}
	if d.matchesAlarm(0, ds3231Alarm2) {
		d.registers[ds3231Status] |= ds3231Alarm2Flag
	}
}

// matchesAlarm compares the time with an alarm's seconds, and with its three registers from minutesIndex.
func (d *ds3231) matchesAlarm(seconds byte, minutesIndex int) bool {
	matchesField := func(field byte, timeIndex int) bool {
		return field&alarmIgnoresField != 0 || field == d.registers[timeIndex]
	}
	minutes, hours, day := d.registers[minutesIndex], d.registers[minutesIndex+1], d.registers[minutesIndex+2]
	dayIndex := rtcDay
	if day&alarmUsesWeekday != 0 {
		dayIndex = rtcWeekday
	}
	return matchesField(seconds, rtcSeconds) && matchesField(minutes, rtcMinutes) && matchesField(hours, rtcHours) && matchesField(day&^alarmUsesWeekday, dayIndex)
}
