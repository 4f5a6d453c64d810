package ssd1306

import "oledsnake/internal/oled"

const (
	// minBlinkDuration is the shortest dark interval that counts as deliberate.
	minBlinkDuration oled.Millis = 50
	// minStrobeDuration is the shortest dark interval that counts as deliberate if the image is held equally long.
	minStrobeDuration oled.Millis = 8
	// minFlickerCount is the number of consecutive redraws that must each follow a blanking.
	minFlickerCount = 3
	// scriptBytesPerMilli is the rate of 400 kHz I2C. A script that does not sleep waits that long after each transfer.
	scriptBytesPerMilli = 44
)

// flickerDetector finds code that blanks the display and redraws it at once, repeatedly.
type flickerDetector struct {
	isDark    bool        // the code has blanked a lit display, and has not begun the redraw
	darkSince oled.Millis // when that blanking was complete
	from      Origin      // of that blanking
	// transferDuration is the time that a script waits after that blanking, if it was one instantaneous transfer.
	transferDuration oled.Millis

	holdDuration  oled.Millis // from the last lit frame to the start of the blanking
	litTime       oled.Millis // when the last lit frame was complete
	litByteCount  int         // the bytes of the lit frames since the last redraw began
	lastCycleTime oled.Millis // when that redraw began
	cycleCount    int
	detected      event
}

// recordFrame is called when an update of p completes.
func (f *flickerDetector) recordFrame(p *Panel) {
	switch {
	case !p.update.isBlank:
		f.litTime = p.lastDataTime
		f.litByteCount += p.update.byteCount
	case !f.isDark && !p.chip.isShowingPixels():
		f.recordBlanking(&p.stateBeforeUpdate, p.update.from, p.update.startTime, p.lastDataTime)
		if p.update.startTime == p.lastDataTime {
			f.transferDuration = oled.Millis(p.update.byteCount / scriptBytesPerMilli)
		}
	}
}

// recordBlanking is called for an operation from start to end that leaves the display dark. before is the state at start.
func (f *flickerDetector) recordBlanking(before *controller, from Origin, start, end oled.Millis) {
	if f.isDark || !before.isShowingPixels() {
		return
	}
	f.isDark = true
	f.darkSince = end
	f.from = from
	f.transferDuration = 0
	f.holdDuration = start - f.litTime
}

// recordRedraw is called at the first nonzero byte of an update that began at start.
func (f *flickerDetector) recordRedraw(start oled.Millis, frameByteCount int) {
	if !f.isDark {
		return
	}
	darkDuration := start - f.darkSince
	isBusLimited := darkDuration == f.transferDuration || darkDuration == f.transferDuration+1
	isStrobe := !isBusLimited && darkDuration >= minStrobeDuration && max(darkDuration-f.holdDuration, f.holdDuration-darkDuration) <= darkDuration/4+1
	switch {
	case darkDuration >= minBlinkDuration, isStrobe, start == f.lastCycleTime: // traffic without times cannot show flicker
		f.cycleCount = 0
	case f.litByteCount >= 2*frameByteCount: // the code also redraws without blanking
		f.cycleCount = 1
	default:
		f.cycleCount++
	}
	if f.cycleCount >= minFlickerCount {
		f.detected.record(f.from)
	}
	f.isDark = false
	f.litByteCount = 0
	f.lastCycleTime = start
}

// RecordRestart records a reset of the MCU. A driver clears the display at each start, which is not flicker.
func (p *Panel) RecordRestart() { p.flicker.cycleCount = 0 }

// checkFlicker reports flicker, which invalidates a frame that shows the blanked display.
func (d *diagnosis) checkFlicker(f *flickerDetector, isUpdating bool, now oled.Millis) {
	if !f.detected.occurred {
		return
	}
	d.add(flicker, f.detected.from, "the display flickers: the code blanks it before each redraw; "+
		"clear only the buffer and send each frame once, or overwrite only what changes")
	isBetweenFrames := isUpdating || f.isDark && now-f.darkSince < minBlinkDuration
	d.findings[len(d.findings)-1].InvalidatesFrame = isBetweenFrames && !d.chip.isShowingPixels()
}
