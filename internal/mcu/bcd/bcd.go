// Package bcd converts two decimal digits to and from packed binary-coded decimal, as real-time clocks store them.
package bcd

// Encode returns the digits of value, which is from 0 to 99.
func Encode(value int) byte { return byte(value/10<<4 | value%10) }

// Decode is the inverse of Encode.
func Decode(digits byte) int { return int(digits>>4*10 + digits&0xF) }
