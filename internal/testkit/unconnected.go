package testkit

import "oledsnake/internal/mcu"

// Unconnected is an mcu.Circuit with nothing on its pins or buses.
type Unconnected struct{}

// SetBank has no effect.
func (Unconnected) SetBank(int, mcu.BankState) {}

// RecordRead has no effect.
func (Unconnected) RecordRead(int, uint16) {}

// RecordSample has no effect.
func (Unconnected) RecordSample(int, uint16) {}

// RecordInterrupt has no effect.
func (Unconnected) RecordInterrupt(int, uint16) {}

// ReadAnalog returns 0.
func (Unconnected) ReadAnalog(mcu.Pin) int { return 0 }

// StableUntil returns mcu.Never.
func (Unconnected) StableUntil() mcu.Time { return mcu.Never }

// OpenI2C returns a bus without targets.
func (Unconnected) OpenI2C(_, _ mcu.Pin, _ mcu.Time) mcu.I2CBus { return emptyBus{} }

// OpenSPI returns a bus without targets.
func (Unconnected) OpenSPI(_, _ mcu.Pin, _ mcu.Time) mcu.SPIBus { return emptyBus{} }

// WriteSerial has no effect.
func (Unconnected) WriteSerial([]byte) {}

// Warn has no effect.
func (Unconnected) Warn(mcu.Problem) {}

// idleByte is the byte received from an undriven line.
const idleByte = 0xFF

type emptyBus struct{}

func (emptyBus) Start(byte) bool    { return false }
func (emptyBus) Send(byte) bool     { return false }
func (emptyBus) Receive() byte      { return idleByte }
func (emptyBus) Stop()              {}
func (emptyBus) Transfer(byte) byte { return idleByte }
