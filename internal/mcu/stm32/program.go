package stm32

import (
	"encoding/binary"
	"slices"

	"oledsnake/internal/diag"
	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/cortexm"
	"oledsnake/internal/mcu/firmware"
)

// Program is a firmware image, placed in the flash.
type Program struct {
	Image *firmware.Image
	// Flash is the content from the start of the flash to the end of the image.
	Flash []byte
	// Model is the chip that the image is built for, or nil if the image does not show it.
	Model *Model

	vectorOffset uint32
	// stackLimit is the lowest address that the main stack may use, or 0 if the file states none.
	stackLimit uint32
	// vectors is the vector table, without its unused entries at the end.
	vectors []uint32
	// crystalCandidates has the frequencies that the HSE may have, the most probable first.
	crystalCandidates []int64
}

// NewProgram loads image, which is for an ARM chip, and identifies its model. An error is a diag.Diagnostic.
func NewProgram(image *firmware.Image) (*Program, error) {
	p := &Program{Image: image}
	pos := diag.Pos{File: image.File}
	if err := p.mapSegments(); err != nil {
		return nil, pos.Wrap(err)
	}
	p.vectors = readVectors(p.Flash[p.vectorOffset:])
	p.relocateBinary()
	p.stackLimit = p.findStackLimit()
	if err := p.identifyModel(); err != nil {
		return nil, pos.Wrap(err)
	}
	return p, nil
}

// mapSegments copies the segments that are in the flash, or in its alias at address 0.
func (p *Program) mapSegments() error {
	const flashRegionSize = 0x0100_0000
	p.vectorOffset = cortexm.MaxFlashSize
	for _, segment := range p.Image.Segments {
		offset := segment.Address &^ flashBase
		if offset >= flashRegionSize || len(segment.Data) == 0 { // RAM, or the option bytes
			continue
		}
		if int(offset)+len(segment.Data) > cortexm.MaxFlashSize {
			return firmware.NewUnsupportedError("a chip with more than 1 MiB of flash")
		}
		p.Flash = mcu.OverlayData(p.Flash, int(offset), segment.Data)
		p.vectorOffset = min(p.vectorOffset, uint32(offset))
	}
	if len(p.Flash) == 0 {
		return firmware.NewUnsupportedError(otherARMChip)
	}
	return nil
}

// readVectors returns the words at the start of data that can be a vector table.
func readVectors(data []byte) []uint32 {
	const firstHandlerIndex, maxVectorCount = 2, 256
	vectors := make([]uint32, firstHandlerIndex)
	for index := range min(len(data)/4, maxVectorCount) {
		word := binary.LittleEndian.Uint32(data[4*index:])
		switch {
		case index < firstHandlerIndex:
			vectors[index] = word
		case word&1 != 0 && word&^flashBase < cortexm.MaxFlashSize:
			vectors = append(vectors, make([]uint32, index-len(vectors))...)
			vectors = append(vectors, word)
		case word != 0 && index >= cortexm.FirstIRQ:
			return vectors
		}
	}
	return vectors
}

// relocateBinary moves a raw binary that is linked to follow a bootloader. Such a file has no load
// address, so it gets the lowest one at which its vectors best match the starts of handlers.
func (p *Program) relocateBinary() {
	const alignment = 0x400
	if !p.Image.IsRaw {
		return
	}
	handlers := slices.Compact(slices.Sorted(slices.Values(p.vectors[1:])))
	bestScore := 0
	for offset := uint32(0); offset <= p.vectors[1]&^flashBase && int(offset)+len(p.Flash) <= cortexm.MaxFlashSize; offset += alignment {
		score := 0
		for _, handler := range handlers {
			if index := handler&^flashBase&^1 - offset; handler != 0 && uint64(index)+2 <= uint64(len(p.Flash)) {
				score += scoreHandlerStart(binary.LittleEndian.Uint16(p.Flash[index:]))
			}
		}
		if score > bestScore {
			bestScore = score
			p.vectorOffset = offset
		}
	}
	p.Flash = mcu.OverlayData(nil, int(p.vectorOffset), p.Flash)
}

// scoreHandlerStart rates instruction as the first of a handler. One that is rare elsewhere in code scores higher.
func scoreHandlerStart(instruction uint16) int {
	const branchToSelf, returnByLR, pushWide, pushBits, literalLoadBits = 0xE7FE, 0x4770, 0xE92D, 0xB400, 0x4800
	switch {
	case instruction == branchToSelf:
		return 4
	case instruction == returnByLR, instruction == pushWide, instruction&0xFE00 == pushBits:
		return 2
	case instruction&0xF800 == literalLoadBits:
		return 1
	default:
		return 0
	}
}

// buildFlash returns the whole flash of model.
func (p *Program) buildFlash(model *Model) ([]byte, error) {
	if len(p.Flash) > model.FlashSize() {
		return nil, diag.Pos{File: p.Image.File}.Errorf("the firmware requires %d bytes of flash, and the %s has %d",
			len(p.Flash), model.Name, model.flashSize)
	}
	return mcu.OverlayData(mcu.NewErasedMemory(model.FlashSize()), 0, p.Flash), nil
}

// findRAMSize returns the size of the model's RAM, or of a larger one that the image is linked for.
func (p *Program) findRAMSize(model *Model) uint32 {
	if size := p.vectors[0] - cortexm.RAMBase; size <= cortexm.MaxRAMSize {
		return max(size, model.ramSize)
	}
	return model.ramSize
}

// findPageSize returns the size of a flash page in the F1 family, which depends on the device's density.
func (p *Program) findPageSize() uint32 {
	const mediumDensityIRQCount, mediumDensityRAMSize, mediumDensityFlashSize = 43, 20 << 10, 128 << 10
	if p.countIRQs() > mediumDensityIRQCount || p.vectors[0] > cortexm.RAMBase+mediumDensityRAMSize || len(p.Flash) > mediumDensityFlashSize {
		return 2 << 10
	}
	return 1 << 10
}

func (p *Program) countIRQs() int { return len(p.vectors) - cortexm.FirstIRQ }

func (p *Program) hasVector(irq int) bool {
	return irq < p.countIRQs() && p.vectors[cortexm.FirstIRQ+irq] != 0
}

// findAddress returns the address of the first of names that is a symbol.
func (p *Program) findAddress(names ...string) (address uint32, ok bool) {
	for _, name := range names {
		if symbol, ok := p.Image.FindSymbol(name); ok {
			return uint32(symbol.Address), true
		}
	}
	return 0, false
}

// findStackLimit returns the end of the static variables, or in a Keil image the start of the
// stack's area. An unused heap below that is free for the stack too.
func (p *Program) findStackLimit() uint32 {
	limit, isKeil := p.findAddress("STACK", "Stack_Mem")
	if !isKeil {
		limit, _ = p.findAddress("_end", "end", "_ebss", "__bss_end__")
	} else if heap, ok := p.Image.FindSymbol("HEAP"); ok && uint32(heap.Address+heap.Size) == limit {
		if _, usesHeap := p.findAddress("malloc"); !usesHeap {
			limit = uint32(heap.Address)
		}
	}
	return selectIf(limit >= cortexm.RAMBase && limit < p.vectors[0], limit)
}
