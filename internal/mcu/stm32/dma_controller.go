package stm32

import "oledsnake/internal/mcu/cortexm"

// Bits of a stream's control register (RM0008 13.4, RM0090 10.5).
const (
	dmaEnable = 1 << 0

	dmaF1FromMemory     = 1 << 4
	dmaF1Circular       = 1 << 5
	dmaF1MemoryToMemory = 1 << 14

	dmaF4FromMemory     = 1 << 6
	dmaF4MemoryToMemory = 1 << 7
	dmaF4Circular       = 1 << 8
	dmaF4DoubleBuffer   = 1 << 18
	dmaF4CurrentTarget  = 1 << 19
	// dmaF4Unprotected can be written while the stream is enabled: EN, the interrupt enables and CIRC.
	dmaF4Unprotected = 0x1F | dmaF4Circular
)

// dmaLayout is the arrangement of a controller's registers: status, then flag clear, then streams.
type dmaLayout struct {
	statusCount, streamSize, registerCount uint32
	// flagShifts has the position of each stream's flags in the concatenated status registers.
	flagShifts [dmaStreamCount]uint8
	// statusBits and enableBits are for dmaComplete, dmaHalfComplete and dmaError.
	statusBits, enableBits [3]uint32
	// summaryBit is set with any flag, and clears them all.
	summaryBit uint32
}

var (
	dmaLayoutF1 = dmaLayout{
		statusCount: 1, streamSize: 0x14, registerCount: 4, flagShifts: [...]uint8{0, 4, 8, 12, 16, 20, 24, 28},
		statusBits: [3]uint32{1 << 1, 1 << 2, 1 << 3}, enableBits: [3]uint32{1 << 1, 1 << 2, 1 << 3}, summaryBit: 1,
	}
	dmaLayoutF4 = dmaLayout{
		statusCount: 2, streamSize: 0x18, registerCount: 6, flagShifts: [...]uint8{0, 6, 16, 22, 32, 38, 48, 54},
		statusBits: [3]uint32{1 << 5, 1 << 4, 1 << 3}, enableBits: [3]uint32{1 << 4, 1 << 3, 1 << 2},
	}
)

type dmaController struct {
	*device
	layout     *dmaLayout
	firstIndex int
	streams    []dmaStream
}

func newDMAController(d *device) *dmaController {
	engine := &d.chip.dma
	engine.chip = d.chip
	engine.event.handler = engine
	p := &dmaController{device: d, layout: &dmaLayoutF4, firstIndex: int(d.name[len(d.name)-1]-'1') * dmaStreamCount}
	if d.isF1() {
		p.layout = &dmaLayoutF1
	}
	p.streams = engine.streams[p.firstIndex:][:len(d.irqs)]
	for i, irq := range d.irqs {
		p.streams[i] = dmaStream{controller: p, line: interruptLine{irq: irq}}
	}
	return p
}

func (p *dmaController) reset() {
	const fifoEmptyAtHalfThreshold = 0x21
	for i := range p.streams {
		p.streams[i].dmaStreamState = dmaStreamState{fifoControl: fifoEmptyAtHalfThreshold}
		p.updateLine(&p.streams[i])
	}
}

// findStreamRegister returns the register at offset, which follows the flag clear registers, or nil.
func (p *dmaController) findStreamRegister(offset uint32) (index int, register *uint32) {
	offset -= 8 * p.layout.statusCount
	index = int(offset / p.layout.streamSize)
	number := offset % p.layout.streamSize / 4
	if index >= len(p.streams) || number >= p.layout.registerCount {
		return 0, nil
	}
	s := &p.streams[index]
	return index, [...]*uint32{
		&s.control, &s.remainingCount, &s.peripheralAddress, &s.memoryAddresses[0], &s.memoryAddresses[1], &s.fifoControl,
	}[number]
}

func (p *dmaController) read(offset uint32) (uint32, cortexm.Access) {
	if offset < 8*p.layout.statusCount {
		var status uint64
		for i := range p.streams {
			flags := p.streams[i].flags
			status |= uint64(spreadFlags(flags, &p.layout.statusBits)|selectIf(flags != 0, p.layout.summaryBit)) << p.layout.flagShifts[i]
		}
		return uint32(status >> (8 * offset)), stable
	}
	if _, register := p.findStreamRegister(offset); register != nil {
		return *register, stable
	}
	return 0, unmodelled
}

// spreadFlags returns the union of the elements of positions that flags selects.
func spreadFlags(flags uint32, positions *[3]uint32) uint32 {
	return flags&1*positions[0] | flags>>1&1*positions[1] | flags>>2&1*positions[2]
}

func (p *dmaController) write(offset, value uint32) bool {
	if statusSize := 4 * p.layout.statusCount; offset < 2*statusSize {
		if offset >= statusSize {
			p.clearFlags(uint64(value) << (8 * (offset - statusSize)))
		}
		return true
	}
	index, register := p.findStreamRegister(offset)
	switch s := &p.streams[index]; register {
	case nil:
		return false
	case &s.control:
		p.writeControl(index, value)
	case &s.remainingCount:
		if s.control&dmaEnable == 0 {
			s.remainingCount = value & 0xFFFF
			s.transfer.totalCount = s.remainingCount
		}
	case &s.fifoControl:
		const writableBits = 0x87
		s.fifoControl = replaceBits(s.fifoControl, writableBits, value)
	default:
		if p.isF1() || s.control&(dmaEnable|dmaF4DoubleBuffer) != dmaEnable {
			*register = value
		}
	}
	return true
}

func (p *dmaController) clearFlags(mask uint64) {
	for i := range p.streams {
		s := &p.streams[i]
		if s.flags == 0 {
			continue
		}
		streamMask := uint32(mask >> p.layout.flagShifts[i])
		for flag, bit := range p.layout.statusBits {
			s.flags &^= selectIf(streamMask&(bit|p.layout.summaryBit) != 0, 1<<flag)
		}
		p.updateLine(s)
	}
}

func (p *dmaController) writeControl(index int, value uint32) {
	s := &p.streams[index]
	wasEnabled := s.control&dmaEnable != 0
	if wasEnabled && !p.isF1() {
		value = replaceBits(s.control, dmaF4Unprotected, value)
	}
	s.control = value
	switch {
	case value&dmaEnable == 0:
		s.flags |= selectIf(s.isRunning && !p.isF1(), dmaComplete)
		s.isRunning = false
	case !wasEnabled:
		if s.remainingCount == 0 && !p.isF1() { // the F4 family reloads the last count
			s.remainingCount = s.transfer.totalCount
		}
		p.startTransfer(s)
		if !p.isF1() {
			p.validateStream(s)
		}
		p.chip.dma.copyingStreams |= selectIf(s.transfer.isMemoryToMemory, 1<<(p.firstIndex+index))
		p.chip.dma.serveRequests()
	}
	p.updateLine(s)
}

// validateStream applies the F4 family's restrictions to a stream that has just been enabled.
func (p *dmaController) validateStream(s *dmaStream) {
	if s.flags&dmaComplete != 0 {
		p.chip.warn("the firmware enables a stream of %s while its flag TCIF is set, so a real chip may not start it", p.name,
			"first clear the stream's flags in DMA_LIFCR or DMA_HIFCR")
	}
	isOnAPB1 := s.peripheralAddress >= peripheralBase && s.peripheralAddress < apb2Base
	if p.firstIndex == 0 && (s.transfer.isMemoryToMemory || !isOnAPB1) {
		p.chip.warn("a transfer of %s fails, because its peripheral port reaches only APB1", p.name, "use DMA2")
		p.endTransfer(s, dmaError)
	}
}

// startTransfer decodes the stream's registers.
func (p *dmaController) startTransfer(s *dmaStream) {
	control := s.control
	decodePort := func(address, incrementShift, sizeShift uint32) dmaPort {
		return dmaPort{address: address, size: 1 << min(getField(control, sizeShift, 2), 2), increments: getField(control, incrementShift, 1) != 0}
	}
	t := dmaTransfer{totalCount: s.remainingCount}
	var isFromMemory bool
	if p.isF1() {
		t.source = decodePort(s.peripheralAddress, 6, 8)
		t.destination = decodePort(s.memoryAddresses[0], 7, 10)
		t.isCircular = control&dmaF1Circular != 0
		t.isMemoryToMemory = control&dmaF1MemoryToMemory != 0
		isFromMemory = control&dmaF1FromMemory != 0
	} else {
		// The FIFO packs items, so memory holds a sequence of items of the peripheral's size.
		t.source = decodePort(s.peripheralAddress, 9, 11)
		t.destination = decodePort(s.memoryAddresses[getField(control, 19, 1)], 10, 11)
		t.isCircular = control&(dmaF4Circular|dmaF4DoubleBuffer) != 0
		t.isMemoryToMemory = control&dmaF4MemoryToMemory != 0
		t.channel = getField(control, 25, 3)
		isFromMemory = control&dmaF4FromMemory != 0
	}
	if isFromMemory {
		t.source, t.destination = t.destination, t.source
	}
	s.transfer = t
	s.isRunning = t.totalCount > 0
}

// endTransfer sets flags, and restarts a circular transfer that has completed.
func (p *dmaController) endTransfer(s *dmaStream, flags uint32) {
	s.flags |= flags
	s.isRunning = false
	switch {
	case flags != dmaError && s.transfer.isCircular:
		s.control ^= selectIf(!p.isF1() && s.control&dmaF4DoubleBuffer != 0, dmaF4CurrentTarget)
		s.remainingCount = s.transfer.totalCount
		p.startTransfer(s)
	case flags == dmaError || !p.isF1():
		s.control &^= dmaEnable
	}
	p.updateLine(s)
}

func (p *dmaController) updateLine(s *dmaStream) {
	p.chip.setLine(&s.line, spreadFlags(s.flags, &p.layout.enableBits)&s.control != 0)
}
