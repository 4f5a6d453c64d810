// Package ssd1306 models a display module with an SSD1306, SH1106 or SSD1309 controller. Its inputs are bus writes
// and time; its outputs are complete frames and findings about driver faults.
//
//	I2C ──► control byte ─┬─► Command ─► registers ─┐
//	SPI ──► D/C pin ──────┴─► Data ────► RAM ───────┴─► render ─► Draw
//	                      └─► history ─► Validate
//
// Panel records the history as it forwards bytes; the controller does not depend on it.
package ssd1306

import (
	"math"

	"oledsnake/internal/oled"
)

// updateTimeout is the time after the last data byte at which an update counts as complete.
const updateTimeout oled.Millis = 50

// Origin is the caller's label for the source of a write, such as a line number or a program counter. It is returned
// in Finding.From, and is 0 if unknown.
type Origin int

// Module selects the hardware to model. The zero Module is a 128x64 SSD1306.
type Module struct {
	Chip Chip
	Size oled.PanelSize
	// IsRotated means that the module is mounted upside down.
	IsRotated bool
	// Seed determines the content of uninitialized RAM.
	Seed uint64
	// IsProfiled enables the costly parts of Statistics, and RecordsTraffic enables DrainTraffic.
	IsProfiled, RecordsTraffic bool
}

// Panel is a module on a bus. It is a device.Screen without tearing: during an update it shows the previous frame.
type Panel struct {
	module    Module
	chip      controller
	i2c       i2cTarget
	history   history
	validator validator
	listener  func()
	frames    frameCounter
	flicker   flickerDetector
	traffic   trafficLog

	now               oled.Millis
	lastDataTime      oled.Millis
	endPosition       int        // the scan position of the last visible byte, or 0 if a command may have changed it
	lastPosition      int        // the scan position of the last data byte
	updating          bool       // RAM holds a partial frame
	stateBeforeUpdate controller // the controller at the start of the update
	update            update
}

// NewPanel returns a module at power-up, at time 0.
func NewPanel(m Module) *Panel {
	return &Panel{
		chip:     newController(m.Chip, m.Size, m.Seed),
		module:   m,
		listener: func() {},
	}
}

// Module returns the hardware that p models.
func (p *Panel) Module() Module { return p.module }

// OnFrame sets a listener that is called whenever the write position wraps, before the next update modifies RAM.
func (p *Panel) OnFrame(listener func()) { p.listener = listener }

// Command processes bytes that were sent over SPI with D/C low.
func (p *Panel) Command(from Origin, bytes []byte) {
	p.recordWrite(SPICommand, bytes)
	p.executeCommands(from, bytes)
}

func (p *Panel) executeCommands(from Origin, bytes []byte) {
	for _, b := range bytes {
		p.history.addressed.record(from)
		op, args, complete := p.chip.decodeByte(b)
		if !complete {
			continue
		}
		p.history.recordCommand(&p.chip, from, op, args)
		if op == opDisplayOff {
			p.flicker.recordBlanking(&p.chip, from, p.now, p.now)
		}
		p.chip.execute(op, args)
		p.endPosition = 0
		if op == opDisplayOn {
			p.flicker.isDark = p.flicker.isDark && !p.chip.isShowingPixels()
		}
		if !p.updating {
			p.checkFirstLit(p.now)
		}
	}
}

// Data processes bytes that were sent over SPI with D/C high.
func (p *Panel) Data(from Origin, bytes []byte) {
	p.recordWrite(SPIData, bytes)
	p.write(from, bytes)
	p.history.run.endWrite()
}

// DataBytewise is equivalent to a call of Data for each of bytes, with consecutive origins, and is faster.
func (p *Panel) DataBytewise(from Origin, bytes []byte) {
	for i := 0; i < len(bytes); i++ {
		p.Data(from+Origin(i), bytes[i:i+1])
		// The bytes that neither begin nor complete an update are stored together.
		if p.updating && !p.chip.locked && !p.module.RecordsTraffic {
			count := p.extendUpdate(bytes[i+1:], p.endPosition)
			p.history.run.endSingleByteWrites()
			i += count
		}
	}
}

// write stores data, which may be only part of a bus write.
func (p *Panel) write(from Origin, data []byte) {
	if len(data) == 0 || p.chip.locked {
		return
	}
	if p.endPosition == 0 {
		p.endPosition = p.chip.getLastScanPosition()
	}
	for len(data) > 0 {
		if p.chip.getScanPosition(p.chip.column, p.chip.page) <= p.lastPosition {
			p.lastPosition = 0
			p.CompleteFrame()
			p.listener()
		}
		if !p.updating {
			p.startUpdate(from)
		}
		p.lastDataTime = p.now
		p.history.recordDataStart(&p.chip, from)
		data = data[p.extendUpdate(data, math.MaxInt):]
	}
	if p.lastPosition >= p.endPosition {
		p.CompleteFrame()
	}
}

func (p *Panel) startUpdate(from Origin) {
	chip := &p.chip
	p.updating = true
	p.stateBeforeUpdate = *chip
	p.history.recordBlanking(chip, from)
	isVisible := chip.getScanPosition(chip.column, chip.page) <= p.endPosition
	p.update = update{from: from, startTime: p.now, isVisible: isVisible, isBlank: true}
}

// extendUpdate stores data until the scan position stops increasing or reaches limit, and returns the number of bytes stored.
func (p *Panel) extendUpdate(data []byte, limit int) int {
	chip := &p.chip
	rest := data
	for len(rest) > 0 {
		position := chip.getScanPosition(chip.column, chip.page)
		if position <= p.lastPosition || position >= limit {
			break
		}
		count := chip.storeInPage(rest[:min(len(rest), limit-position)])
		p.lastPosition = position + count - 1
		rest = rest[count:]
	}
	data = data[:len(data)-len(rest)]
	p.history.recordData(data)
	p.update.byteCount += len(data)
	if p.update.isBlank && hasNonzeroByte(data) {
		p.update.isBlank = false
		p.flicker.recordRedraw(p.update.startTime, p.countFrameBytes())
	}
	return len(data)
}

// CompleteFrame marks the current update as complete, so that Draw shows the content of RAM.
func (p *Panel) CompleteFrame() {
	if p.updating {
		p.updating = false
		p.recordFrame()
	}
}

// Reset applies a pulse to the reset pin.
func (p *Panel) Reset(from Origin) {
	p.history.recordBlanking(&p.chip, from)
	p.history.endRun(&p.chip)
	p.chip.reset()
	p.endPosition = 0
	p.Stop()
	p.CompleteFrame()
}

// HasReceived reports whether the module has received any command or data.
func (p *Panel) HasReceived() bool { return p.history.addressed.occurred }

// Advance sets the time to now. Writes take no time, so call it before each write that has a later timestamp.
func (p *Panel) Advance(now oled.Millis) {
	p.history.recordElapsed(&p.chip, now-p.now)
	p.chip.advanceScroll(now - p.now)
	p.now = now
	if now >= p.lastDataTime+updateTimeout {
		p.CompleteFrame()
	}
}

// NextDeadline returns the time at which the frame next changes without further traffic.
func (p *Panel) NextDeadline() (at oled.Millis, ok bool) {
	switch {
	case p.updating:
		return p.lastDataTime + updateTimeout, true
	case p.chip.scroll.active:
		return p.now + p.chip.getScrollStepDelay(), true
	}
	return 0, false
}

// Draw copies the last complete frame into snapshot.
func (p *Panel) Draw(snapshot *oled.Snapshot) {
	state := p.getVisibleState()
	snapshot.Frame = state.renderFrame()
	snapshot.Dim = state.computeDim()
	if p.module.IsRotated {
		snapshot.Frame.Rotate180()
	}
}

// getVisibleState returns the controller state of the last complete frame.
func (p *Panel) getVisibleState() *controller {
	if p.updating {
		return &p.stateBeforeUpdate
	}
	return &p.chip
}
