package board

import (
	"fmt"

	"oledsnake/internal/diag"
	"oledsnake/internal/hw/ssd1306"
	"oledsnake/internal/oled"
)

// minScanLength is the number of consecutive addresses that identifies a bus scan, in which NACKs are expected.
const minScanLength = 8

// addressAttempt is one I2C address byte and its result.
type addressAttempt struct {
	bus     *i2cBus
	address byte
	ack     bool
}

// nackLog records the I2C addresses that were not acknowledged, except during a bus scan.
type nackLog struct {
	addresses    diag.Once[byte]
	acknowledged [1 << 7]bool
	unreported   []addressAttempt
	locations    map[byte]string // the position in the code at each address's first NACK
	displayBus   *i2cBus         // where a display's address got a NACK, or nil

	// sequence has the latest attempts, while each address is one more than the previous.
	sequence     []addressAttempt
	lastNACKTime oled.Millis
}

// recordAddress receives every address that is sent on any I2C bus.
func (b *Board) recordAddress(bus *i2cBus, address byte, ack bool) {
	log := &b.nacks
	if len(log.sequence) > 0 && address != log.sequence[len(log.sequence)-1].address+1 {
		log.commitSequence()
		log.sequence = log.sequence[:0]
	}
	log.sequence = append(log.sequence, addressAttempt{bus, address, ack})
	if ack {
		log.acknowledged[address] = true
		return
	}
	log.lastNACKTime = b.currentMillis()
	if _, ok := log.locations[address]; !ok && len(log.sequence) < minScanLength {
		log.locations[address] = b.findLocation()
	}
}

// commitSequence records the NACKs in sequence, unless it is a scan.
func (l *nackLog) commitSequence() {
	if len(l.sequence) >= minScanLength {
		return
	}
	for _, attempt := range l.sequence {
		if !attempt.ack && l.addresses.Add(attempt.address) {
			l.unreported = append(l.unreported, attempt)
			if ssd1306.IsAddress(attempt.address) {
				l.displayBus = attempt.bus
			}
		}
	}
}

// reportNACKs reports the NACKs up to cutoffTime. A later NACK may be the start of a scan.
func (b *Board) reportNACKs(cutoffTime oled.Millis) {
	b.refreshDisplay()
	log := &b.nacks
	if log.lastNACKTime <= cutoffTime {
		log.commitSequence()
	}
	for _, attempt := range log.unreported {
		address := attempt.address
		if ssd1306.IsAddress(address) && !b.display.isWiredCorrectly() {
			continue // reportWiring gives a more specific diagnostic
		}
		b.addDiagnostic(diag.SeverityWarning, "no device acknowledges I2C address %02x, which the code sends%s; %s",
			address, formatLocation(log.locations[address]), b.formatNACKHint(attempt))
	}
	log.unreported = nil
}

func (b *Board) formatNACKHint(attempt addressAttempt) string {
	address := attempt.address
	switch partHint := b.formatI2CPartHint(attempt); {
	case ssd1306.IsAddress(address >> 1):
		return fmt.Sprintf("that is the 8-bit form of the display's address, so use 0x%02X", address>>1)
	case ssd1306.IsAddress(address):
		return "only one display is modelled, at the first address that is written to"
	case partHint != "":
		return partHint
	default:
		return "to add a sensor at that address, add " + formatRegisterExample(address)
	}
}

func formatRegisterExample(address byte) string {
	return fmt.Sprintf("a scenario line such as `register %02x 00 12 34`", address)
}
