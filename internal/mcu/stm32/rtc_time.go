package stm32

import "oledsnake/internal/mcu/bcd"

// The arithmetic on the registers TR and DR of the F4 family's RTC.
const (
	secondsPerHour = 60 * 60
	secondsPerDay  = 24 * secondsPerHour
)

// decodeDigits returns the number in a BCD field of word.
func decodeDigits(word, shift, width uint32) int {
	return bcd.Decode(byte(getField(word, shift, width)))
}

// encodeDigits returns a word with three BCD fields of a byte each.
func encodeDigits(high, middle, low int) uint32 {
	return uint32(bcd.Encode(high))<<16 | uint32(bcd.Encode(middle))<<8 | uint32(bcd.Encode(low))
}

// getTime returns TR in seconds since midnight.
func (p *calendarRTC) getTime() int {
	word := p.words[rtcTR/4]
	hour := decodeDigits(word, 16, 6)
	if p.words[rtcCR/4]&rtcTwelveHour != 0 {
		hour = hour%12 + int(selectIf(word&rtcPM != 0, 12))
	}
	return hour*secondsPerHour + decodeDigits(word, 8, 7)*60 + decodeDigits(word, 0, 7)
}

// advanceTime adds seconds, which may be negative, and carries into the date.
func (p *calendarRTC) advanceTime(seconds int) {
	seconds += p.getTime()
	if seconds >= secondsPerDay {
		p.advanceDate()
	}
	hour := seconds / secondsPerHour % 24
	var afternoonFlag uint32
	if p.words[rtcCR/4]&rtcTwelveHour != 0 {
		afternoonFlag = selectIf(hour >= 12, rtcPM)
		hour = (hour+11)%12 + 1
	}
	p.words[rtcTR/4] = afternoonFlag | encodeDigits(hour, seconds/60%60, seconds%60)
}

func (p *calendarRTC) advanceDate() {
	word := p.words[rtcDR/4]
	year, month, day := decodeDigits(word, 16, 8), decodeDigits(word, 8, 5), decodeDigits(word, 0, 6)+1
	monthLengths := [12]int{31, 28 + int(selectIf(year%4 == 0, 1)), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}
	if day > monthLengths[(month+11)%12] {
		day = 1
		year = (year + month/12) % 100
		month = month%12 + 1
	}
	weekday := getField(word, 13, 3)%7 + 1
	p.words[rtcDR/4] = weekday<<13 | encodeDigits(year, month, day)
}
