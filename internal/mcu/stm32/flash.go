package stm32

import (
	"bytes"
	"encoding/binary"

	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/cortexm"
)

// The flash interface (PM0075, RM0090 3). Programming and erasing take no time.
// Not emulated: the option bytes, and so write protection.
const (
	flashACR  = 0x00
	flashKEYR = 0x04
	flashSR   = 0x0C
	flashCR   = 0x10
	flashAR   = 0x14 // F1 only

	flashKey1 = 0x4567_0123
	flashKey2 = 0xCDEF_89AB

	flashProgram   = 1 << 0
	flashPageErase = 1 << 1
	flashMassErase = 1 << 2

	flashF1Prefetch         = 1 << 4 // its status is the next bit
	flashF1ProgrammingError = 1 << 2
	flashF4InstructionCache = 1 << 9
	flashF4SizeError        = 1 << 6
	flashF4SequenceError    = 1 << 7
)

// flashBlockSize divides the size of every page and sector.
const flashBlockSize = 1 << 10

var erasedBlock = mcu.NewErasedMemory(flashBlockSize)

// flashBits has the bits of CR and SR that differ between the families.
type flashBits struct{ start, lock, endInterrupt, end uint32 }

type flashInterface struct {
	*device
	flashBits
	line                 interruptLine
	acr, sr, cr, address uint32
	hasFirstKey          bool
	isBlockErased        [cortexm.MaxFlashSize / flashBlockSize]bool

	// saved mirrors the pages that the image leaves erased, and is erased elsewhere. A new run
	// writes the other pages again, as a programmer does.
	saved       []byte
	changeCount int
	isLoaded    bool
}

func newFlashInterface(d *device) *flashInterface {
	p := &flashInterface{device: d, line: interruptLine{irq: d.irqs[0]}}
	p.flashBits = flashBits{start: 1 << 16, lock: 1 << 31, endInterrupt: 1 << 24, end: 1 << 0}
	if d.isF1() {
		p.flashBits = flashBits{start: 1 << 6, lock: 1 << 7, endInterrupt: 1 << 12, end: 1 << 5}
	}
	d.chip.flash = p
	return p
}

func (p *flashInterface) reset() {
	p.sr = 0
	p.cr = p.lock
	p.hasFirstKey = false
	p.write(flashACR, selectIf(p.isF1(), flashF1Prefetch))
}

func (p *flashInterface) read(offset uint32) (uint32, cortexm.Access) {
	switch {
	case offset == flashACR:
		return p.acr, stable
	case offset == flashSR:
		return p.sr, stable
	case offset == flashCR:
		return p.cr, stable
	case offset == flashAR && p.isF1():
		return p.address, stable
	default:
		return 0, unmodelled
	}
}

func (p *flashInterface) write(offset, value uint32) bool {
	switch {
	case offset == flashACR:
		p.writeAccessControl(value)
	case offset == flashKEYR:
		p.cr &^= selectIf(p.hasFirstKey && value == flashKey2, p.lock)
		p.hasFirstKey = value == flashKey1
	case offset == flashSR:
		p.sr &^= value
	case offset == flashCR:
		p.writeControl(value)
	case offset == flashAR && p.isF1():
		p.address = value
	default:
		return false
	}
	p.updateLine()
	return true
}

func (p *flashInterface) updateLine() {
	p.chip.setLine(&p.line, p.sr&p.end != 0 && p.cr&p.endInterrupt != 0)
}

// writeAccessControl sets the wait states, which the F4 family's instruction cache hides.
func (p *flashInterface) writeAccessControl(value uint32) {
	if p.isF1() {
		value = replaceBits(value, flashF1Prefetch<<1, value<<1)
	}
	p.acr = value
	p.chip.core.SetFlashWaitStates(int(selectIf(p.isF1() || value&flashF4InstructionCache == 0, value&7)))
}

func (p *flashInterface) writeControl(value uint32) {
	if p.cr&p.lock != 0 {
		return
	}
	p.cr = value &^ p.start
	size := uint32(len(p.chip.core.Flash()))
	start, end := uint32(0), size
	switch {
	case value&p.start == 0 || value&(flashMassErase|flashPageErase) == 0:
		return
	case value&flashMassErase != 0:
	case p.isF1():
		start, end = p.findPage(p.address &^ flashBase)
	default:
		start, end = findSector(getField(value, 3, 4))
	}
	if start < size {
		p.erase(start, end)
	}
}

// erase skips the blocks that are still erased, since it takes no emulated time and code may repeat it in a loop.
func (p *flashInterface) erase(start, end uint32) {
	for index := start / flashBlockSize; index < end/flashBlockSize; index++ {
		if !p.isBlockErased[index] {
			p.store(index*flashBlockSize, erasedBlock)
			p.isBlockErased[index] = true
		}
	}
	p.completeOperation()
}

// findSector returns the range of a sector of the F4 family: four of 16 KiB, one of 64, and the rest of 128.
func findSector(number uint32) (start, end uint32) {
	switch {
	case number < 4:
		return number << 14, (number + 1) << 14
	case number == 4:
		return 1 << 16, 1 << 17
	default:
		return (number - 4) << 17, (number - 3) << 17
	}
}

// findPage returns the range of the page or sector that contains offset.
func (p *flashInterface) findPage(offset uint32) (start, end uint32) {
	if p.isF1() {
		size := p.chip.program.findPageSize()
		return offset &^ (size - 1), offset&^(size-1) + size
	}
	for number := uint32(0); end <= offset; number++ {
		start, end = findSector(number)
	}
	return start, end
}

// programMemory applies a write to the flash, and returns false for a bus error.
func (p *flashInterface) programMemory(offset, size, value uint32) bool {
	old, _ := p.chip.core.Read(flashBase+offset, size)
	switch {
	case p.cr&flashProgram == 0:
		p.sr |= selectIf(!p.isF1(), flashF4SequenceError)
		p.chip.warn("the firmware writes to %s outside programming mode, so the write has no effect", "flash",
			"check for a null pointer; to save data, unlock the flash and set PG in FLASH_CR")
	case p.isF1() && size != 2:
		return false
	case p.isF1() && old != 0xFFFF && value != 0:
		p.sr |= flashF1ProgrammingError
	case !p.isF1() && size != 1<<min(getField(p.cr, 8, 2), 2):
		p.sr |= flashF4SizeError
	default:
		p.store(offset, binary.LittleEndian.AppendUint32(nil, old&value)[:size])
		p.isBlockErased[offset/flashBlockSize] = false
		p.completeOperation()
	}
	return true
}

// store writes data to the flash at offset, and to the storage.
func (p *flashInterface) store(offset uint32, data []byte) {
	core := p.chip.core
	if !bytes.HasPrefix(core.Flash()[offset:], data) {
		core.WriteFlash(offset, data)
		if p.isOutsideImage(offset) || isErased(data) {
			copy(p.chip.StorageBytes()[offset:], data)
			p.changeCount++
		}
	}
}

func (p *flashInterface) completeOperation() {
	p.sr |= selectIf(p.isF1() || p.cr&p.endInterrupt != 0, p.end)
	p.updateLine()
}

// isOutsideImage reports whether the image leaves erased the page that contains offset.
func (p *flashInterface) isOutsideImage(offset uint32) bool {
	image := p.chip.program.Flash
	start, end := p.findPage(offset)
	return isErased(image[min(int(start), len(image)):min(int(end), len(image))])
}

func isErased(data []byte) bool { return bytes.Count(data, []byte{mcu.ErasedByte}) == len(data) }

// loadSavedPages copies the storage to the flash, before the first instruction.
func (p *flashInterface) loadSavedPages() {
	if p.isLoaded {
		return
	}
	p.isLoaded = true
	for start, end := uint32(0), uint32(0); int(start) < len(p.saved); start = end {
		_, end = p.findPage(start)
		if p.isOutsideImage(start) {
			p.chip.core.WriteFlash(start, p.saved[start:end])
		}
	}
}

// StorageBytes implements mcu.Storage. An index is an offset in the flash, and the pages that
// hold the image are not part of the storage.
func (c *Chip) StorageBytes() []byte {
	if c.flash.saved == nil {
		c.flash.saved = mcu.NewErasedMemory(len(c.core.Flash()))
	}
	return c.flash.saved
}

// StorageChangeCount implements mcu.Storage.
func (c *Chip) StorageChangeCount() int { return c.flash.changeCount }
