package board

import (
	"fmt"
	"strings"

	"oledsnake/internal/diag"
	"oledsnake/internal/hw/ssd1306"
	"oledsnake/internal/mcu"
	"oledsnake/internal/oled"
)

// ValidateLive waits this long for the code to address the display, and to read its buttons.
const (
	displayTimeout oled.Millis = 5000
	buttonTimeout  oled.Millis = 3000
)

// partSearchInterval is the minimum time between ValidateLive's searches for missing parts, which are costly.
const partSearchInterval oled.Millis = 500

// DrainDiagnostics returns the diagnostics added since the last call. Each problem is reported once.
func (b *Board) DrainDiagnostics() []diag.Diagnostic {
	diagnostics := b.diagnostics
	b.diagnostics = nil
	return diagnostics
}

// ValidateFrame adds diagnostics for the current frame, which is about to be checked.
func (b *Board) ValidateFrame() { b.reportDisplay((*ssd1306.Panel).ValidateFrame, true) }

// ValidateLastFrame is ValidateFrame for the final frame of a run that names no frame.
func (b *Board) ValidateLastFrame() { b.reportDisplay((*ssd1306.Panel).ValidateLastFrame, true) }

// ValidateEnd adds diagnostics for the whole run, after its last frame.
func (b *Board) ValidateEnd() {
	b.reportNACKs(b.now)
	b.reportDisplay((*ssd1306.Panel).ValidateEnd, true)
	b.reportMissingParts()
	b.reportTimerOutputs()
	b.reportUnwiredButtons(true)
	b.reportUnreadButtons()
	b.reportUnreadAnalogPins()
	b.reportButtonPolarity()
}

// ValidateLive adds diagnostics for persistent faults. An interactive caller calls it several times
// a second, instead of the other Validate methods.
func (b *Board) ValidateLive() {
	b.reportNACKs(b.now - ssd1306.MinFaultDuration)
	b.reportDisplay(func(p *ssd1306.Panel) []ssd1306.Finding { return p.ValidateLive(b.now) }, b.now >= displayTimeout)
	if b.now >= max(buttonTimeout, b.nextPartSearchTime) {
		b.nextPartSearchTime = b.now + partSearchInterval
		b.reportMissingParts()
	}
	b.reportTimerOutputs()
	b.reportUnwiredButtons(b.now >= buttonTimeout)
	b.reportButtonPolarity()
}

func (b *Board) addDiagnostic(severity diag.Severity, format string, args ...any) {
	b.diagnostics = append(b.diagnostics, b.options.Pos.Reportf(severity, format, args...))
}

// findLocation returns the MCU's position in the code, or "".
func (b *Board) findLocation() string {
	if b.cpu == nil {
		return ""
	}
	return b.cpu.Location()
}

// describeWait returns a suffix for a clause that states what the code is waiting for, or "".
func (b *Board) describeWait() string {
	if waiter, ok := b.cpu.(mcu.Waiter); ok && waiter.DescribeWait() != "" {
		return ", where it " + b.pinout.addPinLabels(waiter.DescribeWait())
	}
	return ""
}

// formatLocation returns location as a suffix for a clause.
func formatLocation(location string) string { return strings.TrimSuffix(" "+location, " ") }

func (b *Board) describeProblem(problem mcu.Problem, location string) string {
	text := fmt.Sprintf("%s, after %d ms%s", b.pinout.addPinLabels(problem.Cause), b.currentMillis(), formatLocation(location))
	if problem.Fix != "" {
		text += "; " + b.pinout.addPinLabels(problem.Fix)
	}
	return text
}

// reportStop reports a fault, reset or crash, with the end of the serial output.
func (b *Board) reportStop(stop mcu.Stop) {
	isReset := stop.Reason == mcu.SelfReset
	if isReset {
		b.resetCount++
		b.display.recordRestart()
	}
	if isReset && b.options.AllowReset || !b.reported.Add(stop.Cause) && !b.crashed {
		return
	}
	text := b.describeProblem(stop.Problem, stop.Location)
	if isReset {
		text += "; if the reset is intended, add `allow reset` to the scenario, or pass --allow-reset to run"
	}
	severity := diag.SeverityFailure
	if b.options.IsInteractive && !b.crashed {
		severity = diag.SeverityWarning
	}
	b.flushSerial()
	b.diagnostics = append(b.diagnostics,
		diag.Diagnostic{Pos: b.options.Pos, Severity: severity, Text: text, Detail: b.options.Console.Tail()})
	if b.crashed { // no validation follows a crash, whose cause is often a missing or miswired device
		b.reportNACKs(b.now)
		b.reportMissingParts()
		if !b.display.isWiredCorrectly() {
			b.reportWiring(false)
		}
	}
}

// reportDisplay reports the findings of validate, unless incorrect wiring is their cause.
// Until timedOut, code that has sent nothing is assumed to be initializing.
func (b *Board) reportDisplay(validate func(*ssd1306.Panel) []ssd1306.Finding, timedOut bool) {
	b.refreshDisplay()
	b.reportDetectedWiring()
	findings := validate(b.display.Panel)
	if !b.display.isWiredCorrectly() && b.reportWiring(timedOut) {
		return
	}
	hasNoTraffic := !b.display.HasReceived()
	if hasNoTraffic && timedOut && !b.crashed && b.reported.Add("no traffic") {
		b.addDiagnostic(diag.SeverityWarning, "the display is blank: the code has sent it no data, after %d ms%s%s",
			b.now, formatLocation(b.findLocation()), b.describeWait())
		b.addDarkDisplayDetail()
	}
	for _, finding := range findings {
		if hasNoTraffic && finding.From != codeOrigin && !finding.InvalidatesFrame {
			continue // its hint applies only to a trace
		}
		if b.reported.Add(finding.Text) { // a rebuilt display repeats its findings
			b.diagnostics = append(b.diagnostics, finding.Diagnostic(b.options.Pos))
			if finding.IsDarkDisplay() {
				b.addWaitLocation()
				b.addDarkDisplayDetail()
			}
		}
	}
}

// addWaitLocation adds what the code is doing to the last diagnostic, unless an earlier one has explained the dark display.
func (b *Board) addWaitLocation() {
	if _, ok := b.cpu.(mcu.Waiter); ok && !b.crashed && !b.reported.Contains("dark display") {
		b.diagnostics[len(b.diagnostics)-1].Text += fmt.Sprintf("; after %d ms the code is %s%s", b.now, b.findLocation(), b.describeWait())
	}
}

// addDarkDisplayDetail adds a failed allocation and the end of the serial output to the last diagnostic, once.
func (b *Board) addDarkDisplayDetail() {
	if !b.reported.Add("dark display") {
		return
	}
	diagnostic := &b.diagnostics[len(b.diagnostics)-1]
	diagnostic.Detail = b.options.Console.Tail()
	chip, isChip := b.cpu.(mcu.Inspector)
	if !isChip {
		return
	}
	if allocation, ok := chip.FailedAllocation(); ok {
		diagnostic.Text += fmt.Sprintf("; an allocation of %d bytes failed%s, so the driver may have no frame buffer; "+
			"reduce the static variables, or use a driver that draws a page at a time", allocation.Size, formatLocation(allocation.Location))
	}
}
