package board

import (
	"oledsnake/internal/hw/i2c"
	"oledsnake/internal/hw/probe"
	"oledsnake/internal/hw/spi"
	"oledsnake/internal/mcu"
)

// i2cBus is an I2C bus and its pins. The code may drive it through a peripheral or by bit-banging.
type i2cBus struct {
	i2c.Bus
	pins       BusPins
	bitTime    mcu.Time // of the peripheral that last opened it, or 0
	hasDisplay bool
}

// spiBus is an SPI bus and its pins. The code may drive it through a peripheral or by bit-banging.
type spiBus struct {
	spi.Bus
	pins    BusPins
	bitTime mcu.Time // of the peripheral that last opened it, or 0
}

// findI2C returns the bus on pins, or nil.
func (b *Board) findI2C(pins BusPins) *i2cBus {
	for _, bus := range b.i2cBuses {
		if bus.pins == pins {
			return bus
		}
	}
	return nil
}

// openI2C returns the bus on pins, and creates it on first use.
func (b *Board) openI2C(pins BusPins) *i2cBus {
	if bus := b.findI2C(pins); bus != nil {
		return bus
	}
	bus := &i2cBus{pins: pins}
	bus.OnAddress = func(address byte, ack bool) { b.recordAddress(bus, address, ack) }
	b.i2cBuses = append(b.i2cBuses, bus)

	sda := &line{board: b, pin: pins.Data}
	// This callback runs at every edge, so the banks and masks are computed once.
	sclBank, sclMask := &b.pins[pins.Clock.Bank()], pins.Clock.Mask()
	sdaBank, sdaMask := &b.pins[pins.Data.Bank()], pins.Data.Mask()
	b.watchPins(func() {
		if event := bus.Decoder.Update(sclBank.Low()&sclMask != 0, sdaBank.Low()&sdaMask != 0); event != i2c.NoEvent {
			sda.PullLow(bus.HandleEvent(event))
		}
	}, pins.Clock, pins.Data)

	for _, s := range b.sensors {
		b.attachSensor(bus, s)
	}
	if b.detector.defaultDisplay.onEveryI2C {
		b.attachI2CDisplay(bus)
	}
	return bus
}

// attachI2C adds target to bus, with the pull-up resistors that every module has.
func (b *Board) attachI2C(bus *i2cBus, target i2c.Target) {
	bus.Attach(target)
	b.addPullUp(bus.pins.Clock)
	b.addPullUp(bus.pins.Data)
}

func (b *Board) attachI2CDisplay(bus *i2cBus) {
	bus.hasDisplay = true
	b.attachI2C(bus, i2cDisplay{b.detector.defaultDisplay, bus})
}

// openSPI returns the bus on pins, and creates it on first use.
func (b *Board) openSPI(pins BusPins) *spiBus {
	for _, bus := range b.spiBuses {
		if bus.pins == pins {
			return bus
		}
	}
	bus := &spiBus{pins: pins}
	bus.OnTransfer = func(value byte) {
		if !b.detector.probe.IsStopped() {
			b.recordSample(probe.Sample{Kind: probe.SPITransfer, Value: value, Clock: pins.Clock, Data: pins.Data})
		}
	}
	b.spiBuses = append(b.spiBuses, bus)
	if d := b.detector.defaultDisplay; d.onEverySPI {
		b.attachSPIDisplay(bus, d)
	}
	return bus
}

func (b *Board) attachSPIDisplay(bus *spiBus, d *display) {
	bus.Attach(spiDisplay{d, bus})
	b.watchPins(func() {
		bus.SetLines(spi.ReadLines(&b.pins, bus.pins.Clock, bus.pins.Data))
	}, bus.pins.Clock, d.csPin, d.resetPin)
}
