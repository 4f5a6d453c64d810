package part

import (
	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/bcd"
)

// The timekeeping registers that the DS1307 and the DS3231 share. Each is in BCD.
const (
	rtcSeconds = iota
	rtcMinutes
	rtcHours
	rtcWeekday // 1 to 7; it starts with Monday as 1
	rtcDay
	rtcMonth
	rtcYear
)

const (
	rtcAddress = 0x68

	rtcHalted  = 1 << 7 // in rtcSeconds, on the DS1307
	rtcPM      = 1 << 5 // in rtcHours
	rtc12Hour  = 1 << 6
	rtcCentury = 1 << 7 // in rtcMonth, on the DS3231
)

// calendar is the counter chain of a clock chip. It counts the elapsed seconds at the start of each
// transfer, so a transfer reads one consistent time, as it does through the chip's buffer.
type calendar struct {
	registerFile
	circuit      Circuit
	nextTickTime mcu.Time
	centuryMask  byte // rtcCentury if the chip has that bit
}

func newCalendar(config Config, lastIndex byte) calendar {
	const secondsPerDay, unixTimeOf2000, saturday = 24 * 60 * 60, 946684800, 6
	c := calendar{circuit: config, nextTickTime: mcu.Second}
	c.registerFile = registerFile{address: config.Address, lastIndex: lastIndex}
	elapsed := config.StartDate - unixTimeOf2000
	seconds := int(elapsed % secondsPerDay)
	copy(c.registers[:], []byte{bcd.Encode(seconds % 60), bcd.Encode(seconds / 60 % 60), bcd.Encode(seconds / 3600), saturday, 1, 1, 0})
	for range elapsed / secondsPerDay {
		c.incrementDay()
	}
	return c
}

// advanceToNow counts the seconds up to the current time, and calls onTick after each.
func (c *calendar) advanceToNow(onTick func()) {
	for now := c.circuit.Now(); c.nextTickTime <= now; c.nextTickTime += mcu.Second {
		if c.registers[rtcSeconds]&rtcHalted != 0 {
			continue
		}
		if c.increment(rtcSeconds, 0x7F, 0, 59) && c.increment(rtcMinutes, 0x7F, 0, 59) && c.incrementHour() {
			c.incrementDay()
		}
		onTick()
	}
}

// storeRegister stores the implemented bits of value. A write of the seconds restarts the current second.
func (c *calendar) storeRegister(index, value byte) {
	masks := [...]byte{
		rtcSeconds: 0xFF, rtcMinutes: 0x7F, rtcHours: 0x7F, rtcWeekday: 0x07, rtcDay: 0x3F, rtcMonth: 0x1F | c.centuryMask,
	}
	if int(index) < len(masks) {
		value &= masks[index]
	}
	c.registers[index] = value
	if index == rtcSeconds {
		c.nextTickTime = c.circuit.Now() + mcu.Second
	}
}

// increment adds 1 to the bits in mask of a register, and reports whether they wrapped from last to first.
func (c *calendar) increment(index int, mask byte, first, last int) (hasWrapped bool) {
	value := bcd.Decode(c.registers[index]&mask) + 1
	if value > last {
		value = first
		hasWrapped = true
	}
	c.registers[index] = c.registers[index]&^mask | bcd.Encode(value)
	return hasWrapped
}

func (c *calendar) incrementHour() (isMidnight bool) {
	hours := &c.registers[rtcHours]
	if *hours&rtc12Hour == 0 {
		return c.increment(rtcHours, 0x3F, 0, 23)
	}
	c.increment(rtcHours, 0x1F, 1, 12)
	if bcd.Decode(*hours&0x1F) != 12 {
		return false
	}
	*hours ^= rtcPM
	return *hours&rtcPM == 0
}

func (c *calendar) incrementDay() {
	dayCount := 31
	switch bcd.Decode(c.registers[rtcMonth] & 0x1F) {
	case 4, 6, 9, 11:
		dayCount = 30
	case 2:
		dayCount = 28
		if bcd.Decode(c.registers[rtcYear])%4 == 0 {
			dayCount = 29
		}
	}
	c.increment(rtcWeekday, 0x07, 1, 7)
	if c.increment(rtcDay, 0x3F, 1, dayCount) && c.increment(rtcMonth, 0x1F, 1, 12) && c.increment(rtcYear, 0xFF, 0, 99) {
		c.registers[rtcMonth] ^= c.centuryMask
	}
}
