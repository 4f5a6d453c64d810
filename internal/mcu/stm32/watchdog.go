package stm32

import (
	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/cortexm"
)

// The independent watchdog (RM0008 19, RM0090 21).
const (
	iwdgKR = 4 * iota
	iwdgPR
	iwdgRLR
	iwdgSR

	iwdgUnlockKey  = 0x5555
	iwdgRefreshKey = 0xAAAA
	iwdgStartKey   = 0xCCCC
	iwdgMaxReload  = 0xFFF
)

type iwdg struct {
	*device
	event             event
	prescaler, reload uint32
	startCount        uint32 // the counter at the last reset or refresh
	isUnlocked        bool
}

func newIWDG(d *device) *iwdg {
	p := &iwdg{device: d}
	p.event.handler = p
	d.chip.iwdg = p
	return p
}

func (p *iwdg) reset() {
	p.chip.timeEvents.cancel(&p.event)
	p.prescaler = 0
	p.reload = iwdgMaxReload
	p.startCount = iwdgMaxReload
	p.isUnlocked = false
}

func (p *iwdg) read(offset uint32) (uint32, cortexm.Access) {
	switch offset {
	case iwdgKR, iwdgSR:
		return 0, stable
	case iwdgPR:
		return p.prescaler, stable
	case iwdgRLR:
		return p.reload, stable
	default:
		return 0, unmodelled
	}
}

func (p *iwdg) write(offset, value uint32) bool {
	switch key := value & 0xFFFF; {
	case offset == iwdgKR:
		p.isUnlocked = key == iwdgUnlockKey
		if key == iwdgRefreshKey {
			p.startCount = p.reload
		}
		if p.event.isScheduled && key == iwdgRefreshKey || !p.event.isScheduled && key == iwdgStartKey {
			tickCount := int64(p.startCount+1) * 4 << min(p.prescaler, 6)
			p.chip.scheduleAt(&p.event, p.chip.Now()+toDuration(tickCount, p.chip.family.lsiHz))
		}
	case offset == iwdgPR && p.isUnlocked:
		p.prescaler = value & 7
	case offset == iwdgRLR && p.isUnlocked:
		p.reload = value & iwdgMaxReload
	}
	return offset <= iwdgSR
}

func (p *iwdg) handleEvent() {
	p.chip.requestReset(resetByIWDG, mcu.Problem{
		Cause: "the independent watchdog resets the chip",
		Fix:   "refresh it more often, or lengthen its timeout",
	})
}

// The window watchdog (RM0008 20, RM0090 22).
const (
	wwdgCR = 4 * iota
	wwdgCFR
	wwdgSR

	wwdgCounter        = 0x7F
	wwdgLastCount      = 0x40 // the chip resets when the counter falls below it
	wwdgActive         = 1 << 7
	wwdgEarlyInterrupt = 1 << 9
)

type wwdg struct {
	*device
	event       event // the next decrement, at most every 4096 cycles
	line        interruptLine
	cr, cfr, sr uint32
}

func newWWDG(d *device) *wwdg {
	p := &wwdg{device: d, line: interruptLine{irq: d.irqs[0]}}
	p.event.handler = p
	return p
}

func (p *wwdg) reset() {
	p.chip.cycleEvents.cancel(&p.event)
	p.cr = wwdgCounter
	p.cfr = wwdgCounter
	p.sr = 0
	p.update()
}

func (p *wwdg) read(offset uint32) (uint32, cortexm.Access) {
	if offset > wwdgSR {
		return 0, unmodelled
	}
	return [...]uint32{p.cr, p.cfr, p.sr}[offset/4], stable
}

func (p *wwdg) write(offset, value uint32) bool {
	switch offset {
	case wwdgCR:
		if p.cr&wwdgActive != 0 && p.cr&wwdgCounter > p.cfr&wwdgCounter {
			p.chip.requestReset(resetByWWDG, mcu.Problem{
				Cause: "the window watchdog resets the chip, because it is refreshed before its window",
				Fix:   "refresh it later, or widen the window",
			})
		}
		p.cr = p.cr&wwdgActive | value&0xFF
	case wwdgCFR:
		p.cfr = p.cfr&wwdgEarlyInterrupt | value&0x3FF
	case wwdgSR:
		p.sr &= value
	default:
		return false
	}
	p.update()
	return true
}

func (p *wwdg) handleEvent() {
	p.cr--
	p.sr |= selectIf(p.cr&wwdgCounter == wwdgLastCount, 1)
	p.update()
}

func (p *wwdg) update() {
	p.chip.setLine(&p.line, p.sr != 0 && p.cfr&wwdgEarlyInterrupt != 0)
	switch {
	case p.cr&wwdgActive == 0:
	case p.cr&wwdgLastCount == 0:
		p.chip.requestReset(resetByWWDG, mcu.Problem{Cause: "the window watchdog resets the chip", Fix: "refresh it more often"})
	case !p.event.isScheduled:
		p.chip.scheduleAfter(&p.event, 4096*p.getBusDivider()<<getField(p.cfr, 7, 2))
	}
}
