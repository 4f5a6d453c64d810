package ssd1306

import (
	"slices"

	"oledsnake/internal/oled"
)

// event records whether a condition has occurred, and the origin of the bytes that caused it.
type event struct {
	occurred bool
	from     Origin
}

// record stores the first occurrence.
func (e *event) record(from Origin) {
	if !e.occurred {
		*e = event{occurred: true, from: from}
	}
}

// history is the summary of past traffic that the diagnosis needs. It never modifies the controller.
type history struct {
	// Addressing on the bus.
	addressed          event    // the module received a command or data
	nacks              [2]event // a write to 3c, or to 3d, was not acknowledged
	otherWrite         event    // another device was written to
	otherAddress       byte
	invalidControl     event
	invalidControlByte byte
	usesI2C            bool

	// The origins of the last commands that set each diagnosed register.
	pumpOrigin, remapOrigin, pinsOrigin, geometryOrigin Origin

	switchedOn    event
	wasSwitchedOn bool // the display has been on since the first data, if there was any
	hasShownFrame bool // the display has shown a lit pixel and no uninitialized RAM

	data           event
	remapAtWrite   bool
	hasNonzeroData bool  // at least one data byte was not zero
	blanking       event // the first operation after the last nonzero data that may have blanked the display

	run   run
	stats runStats // the summary of the completed runs

	pumpOffTime oled.Millis // the current duration of the display being on with the charge pump off
	pumpOutage  event       // pumpOffTime reached updateTimeout after hasShownFrame was set

	splitCommand, writeInScroll, fade, zoom event
}

// recordOtherAddress records a write to another device, for the hint when the module receives no traffic.
func (h *history) recordOtherAddress(from Origin, address byte) {
	isMoreRelevant := isEightBitForm(address) && !isEightBitForm(h.otherAddress)
	if address != 0 && (!h.otherWrite.occurred || isMoreRelevant) {
		h.otherWrite = event{occurred: true, from: from}
		h.otherAddress = address
	}
}

// isEightBitForm reports whether address is one of the module's addresses shifted left by one bit.
func isEightBitForm(address byte) bool {
	return address == addressSA0Low<<1 || address == addressSA0High<<1
}

func (h *history) recordControlByte(from Origin, control byte) {
	h.usesI2C = true
	if control&^(coBit|dataBit) != 0 && !h.invalidControl.occurred {
		h.invalidControl.record(from)
		h.invalidControlByte = control
	}
}

func (h *history) recordCommand(c *controller, from Origin, op byte, args []byte) {
	if movesPointer(op) {
		h.endRun(c)
	}
	switch op {
	case opColumnWindow, opPageWindow:
		if c.spec.hasSpareColumns() {
			h.stats.expectsWindow.record(from)
		}
	case opDisplayOn:
		h.switchedOn.record(from)
		h.wasSwitchedOn = true
		h.blanking = event{}
	case opDisplayOff:
		h.recordBlanking(c, from)
	case opShowRAM, opNormal, opInverse:
		h.hasShownFrame = h.isFrameShown(c)
	case opChargePump, opConverter:
		h.hasShownFrame = h.isFrameShown(c)
		if (op == opConverter) == c.spec.hasSpareColumns() {
			h.pumpOrigin = from
		}
	case opSegmentsNormal, opSegmentsRemapped:
		h.remapOrigin = from
	case opMultiplex:
		h.geometryOrigin = from
	case opCOMPins:
		h.geometryOrigin = from
		h.pinsOrigin = from
	case opFade:
		if len(args) > 0 && args[0]&0x20 != 0 {
			h.fade.record(from)
		}
	case opZoom:
		if len(args) > 0 && args[0]&0x01 != 0 {
			h.zoom.record(from)
		}
	}
}

func movesPointer(op byte) bool {
	return op < opAddressingMode || op&^pageMask == opPage || op == opColumnWindow || op == opPageWindow || op == opEndModify
}

// recordBlanking precedes an operation that may leave the display blank.
func (h *history) recordBlanking(c *controller, from Origin) {
	h.hasShownFrame = h.isFrameShown(c)
	if h.hasNonzeroData {
		h.blanking.record(from)
	}
}

// isFrameShown reports whether the display shows, or has shown, a lit pixel and no uninitialized RAM.
func (h *history) isFrameShown(c *controller) bool {
	if h.hasShownFrame || !c.isLit() || !h.hasNonzeroData && !c.inverse && !c.allLit {
		return h.hasShownFrame
	}
	frame, uninitialized := c.renderFrame(), c.renderUninitialized()
	return frame.CountLit() > 0 && uninitialized.CountLit() == 0
}

func (h *history) recordDataStart(c *controller, from Origin) {
	h.addressed.record(from)
	if c.pendingCount > 0 {
		h.splitCommand.record(from)
	}
	if c.scroll.active {
		h.writeInScroll.record(from)
	}
	if !h.data.occurred {
		h.data.record(from)
		h.wasSwitchedOn = c.on
	}
	h.remapAtWrite = c.remap
	if h.run.length == 0 {
		h.run = startRun(c, from)
	}
}

func (h *history) recordData(data []byte) {
	h.run.add(data)
	needsScan := !h.hasNonzeroData || h.blanking.occurred
	if needsScan && hasNonzeroByte(data) {
		h.hasNonzeroData = true
		h.blanking = event{}
	}
}

func hasNonzeroByte(data []byte) bool {
	return slices.ContainsFunc(data, func(b byte) bool { return b != 0 })
}

func (h *history) endRun(c *controller) {
	if h.run.length > 0 {
		h.stats.add(c, h.run)
		h.run = run{}
	}
}

// recordElapsed tracks how long a working display stays on with its charge pump off.
// A shorter interval than updateTimeout is part of a shutdown sequence.
func (h *history) recordElapsed(c *controller, elapsed oled.Millis) {
	if !c.on || c.pumpOn || !h.hasShownFrame {
		h.pumpOffTime = 0
		return
	}
	h.pumpOffTime += elapsed
	if h.pumpOffTime >= updateTimeout {
		h.pumpOutage.record(h.pumpOrigin)
	}
}
