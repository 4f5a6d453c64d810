package stm32

import "oledsnake/internal/mcu/cortexm"

// The F1 family's real-time clock, a 32-bit counter (RM0008 18). Writes and synchronization take no time.
// Each 32-bit value is in two registers, high half first.
const (
	rtcCRH = 0x00
	rtcCRL = 0x04
	rtcPRL = 0x08
	rtcDIV = 0x10
	rtcCNT = 0x18
	rtcALR = 0x20
	rtcEnd = 0x28
)

// Bits of CRL. CRH has the interrupt enables of the first three.
const (
	rtcSecond        = 1 << 0
	rtcAlarm         = 1 << 1
	rtcOverflow      = 1 << 2
	rtcSynchronized  = 1 << 3
	rtcConfiguring   = 1 << 4
	rtcWriteComplete = 1 << 5

	rtcFlags = rtcSecond | rtcAlarm | rtcOverflow
)

type counterRTC struct {
	*device
	divider                 rtcDivider
	line                    interruptLine
	hz                      int64
	crh, crl                uint32
	prescaler, count, alarm uint32
}

func newCounterRTC(d *device) *counterRTC {
	p := &counterRTC{device: d, line: interruptLine{irq: d.irqs[0]}}
	p.divider.event.handler = p
	d.chip.rtc = p
	return p
}

func (p *counterRTC) reset() {
	p.crh = 0
	p.crl = 0
	p.updateLine()
}

func (p *counterRTC) resetDomain() {
	p.prescaler = 0x8000
	p.count = 0
	p.alarm = 0xFFFF_FFFF
	p.setClock(0)
}

func (p *counterRTC) setClock(hz int64) {
	if hz != p.hz {
		p.hz = hz
		p.restartDivider()
	}
}

func (p *counterRTC) restartDivider() { p.divider.restart(p.chip, p.hz, int64(p.prescaler)+1) }

// findHalfShift returns the position of the half of a 32-bit value that is at offset.
func findHalfShift(offset uint32) uint32 { return selectIf(offset%8 == 0, 16) }

func (p *counterRTC) read(offset uint32) (uint32, cortexm.Access) {
	switch shift := findHalfShift(offset); {
	case offset == rtcCRH:
		return p.crh, stable
	case offset == rtcCRL:
		return p.crl | rtcWriteComplete | selectIf(p.hz != 0, rtcSynchronized), stable
	case offset&^4 == rtcPRL, offset&^4 == rtcDIV && p.hz == 0:
		return getField(p.prescaler, shift, 16), stable
	case offset&^4 == rtcDIV:
		return getField(p.divider.countRemaining(p.chip, p.hz), shift, 16), volatile
	case offset&^4 == rtcCNT:
		return getField(p.count, shift, 16), stable
	case offset&^4 == rtcALR:
		return getField(p.alarm, shift, 16), stable
	default:
		return 0, unmodelled
	}
}

func (p *counterRTC) write(offset, value uint32) bool {
	shift := findHalfShift(offset)
	switch {
	case offset >= rtcEnd:
		return false
	case offset == rtcCRL:
		p.crl = p.crl&value&rtcFlags | value&rtcConfiguring
	case !p.chip.pwr.checkBackupAccess():
	case offset == rtcCRH:
		p.crh = value & rtcFlags
	case p.crl&rtcConfiguring == 0:
		p.chip.warn("the firmware writes to the %s outside configuration mode, so the write has no effect", p.name, "first set CNF in RTC_CRL")
	case offset&^4 == rtcPRL:
		p.prescaler = replaceBits(p.prescaler, 0xFFFF<<shift, value<<shift) & 0xF_FFFF
		p.restartDivider()
	case offset&^4 == rtcCNT:
		p.count = replaceBits(p.count, 0xFFFF<<shift, value<<shift)
		p.restartDivider()
	case offset&^4 == rtcALR:
		p.alarm = replaceBits(p.alarm, 0xFFFF<<shift, value<<shift)
	}
	p.updateLine()
	return true
}

// handleEvent ends a second. The alarm occurs as the counter leaves the value of ALR (RM0008 figure 180).
func (p *counterRTC) handleEvent() {
	if p.count == p.alarm {
		p.crl |= rtcAlarm
		p.chip.exti.handleRisingEdge(extiLineRTCAlarm)
		p.chip.pwr.signalWakeup()
	}
	p.count++
	p.crl |= rtcSecond | selectIf(p.count == 0, rtcOverflow)
	p.divider.repeat(p.chip, p.hz, int64(p.prescaler)+1)
	p.updateLine()
}

func (p *counterRTC) updateLine() { p.chip.setLine(&p.line, p.crl&p.crh != 0) }
