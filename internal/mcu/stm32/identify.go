package stm32

import (
	"encoding/binary"
	"iter"
	"slices"
	"strings"

	"oledsnake/internal/mcu/cortexm"
	"oledsnake/internal/mcu/firmware"
)

const otherARMChip = "an ARM chip that is not an STM32, such as an RP2040, an nRF52 or a SAMD"

// familyAddresses records which families' registers the code's constants point to.
type familyAddresses struct {
	rccF1, rccF4, rccH7    bool
	gpioF1, gpioF0, gpioL0 bool
}

// identifyModel sets Model and crystalCandidates, or returns an error that names a chip that is not emulated.
func (p *Program) identifyModel() error {
	crystals := []int64{8e6, 25e6, 12e6, 24e6, 26e6}
	var addresses familyAddresses
	for value := range iterateConstants(p.Flash[p.vectorOffset:]) {
		addresses.recordAddress(value)
		if value%1e6 == 0 && slices.Contains(crystals, int64(value)) && !slices.Contains(p.crystalCandidates, int64(value)) {
			p.crystalCandidates = append(p.crystalCandidates, int64(value)) // HSE_VALUE
		}
	}
	slices.SortFunc(p.crystalCandidates, func(a, b int64) int { return slices.Index(crystals, a) - slices.Index(crystals, b) })
	p.crystalCandidates = append(p.crystalCandidates, crystals...)

	series := p.findSeriesInSymbols()
	if series == "" {
		if !addresses.rccF4 && !addresses.gpioF1 {
			p.traceStartup(&addresses)
		}
		series = addresses.findSeries(p.countIRQs())
	}
	const usart3IRQ, spi5IRQ = 39, 85
	switch {
	case series == "" && p.vectors[1] < flashBase:
		return firmware.NewUnsupportedError(otherARMChip)
	case series == "":
	case series == "F1":
		p.Model = &modelF103
	case series != "F4":
		return firmware.NewUnsupportedError("an STM32" + series)
	case p.hasVector(usart3IRQ) || p.countIRQs() <= usart3IRQ || len(p.Flash) > modelF411.FlashSize():
		p.Model = &modelF407
	case p.hasVector(spi5IRQ):
		p.Model = &modelF411
	default:
		p.Model = &modelF401
	}
	return nil
}

// findSeriesInSymbols returns the series in the name of a source file such as system_stm32l4xx.c, or "".
func (p *Program) findSeriesInSymbols() string {
	for _, symbol := range p.Image.Symbols {
		for _, prefix := range []string{"system_stm32", "startup_stm32"} {
			if _, rest, ok := strings.Cut(symbol.Name, prefix); ok && len(rest) > 2 && isSeries(rest[:2]) {
				return strings.ToUpper(rest[:2])
			}
		}
	}
	return ""
}

func isSeries(text string) bool {
	return strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789") == ""
}

// traceStartup adds the addresses that the startup code accesses, since a compiler may reach the
// RCC by an offset from another constant.
func (p *Program) traceStartup(addresses *familyAddresses) {
	const maxCycleCount = 1 << 20
	flash, _ := p.buildFlash(&modelF407) // mapSegments has checked the size
	config := cortexm.Config{
		Model: cortexm.M4F, FlashBase: flashBase, Flash: flash, RAMSize: cortexm.MaxRAMSize, VectorTable: flashBase + p.vectorOffset,
	}
	cortexm.New(config, addresses).Run(maxCycleCount)
}

// Read implements cortexm.Bus, for traceStartup.
func (e *familyAddresses) Read(address, _ uint32) (uint32, cortexm.Access) {
	e.recordAddress(address)
	return 0, stable
}

// Write implements cortexm.Bus, for traceStartup.
func (e *familyAddresses) Write(address, _, _ uint32) bool {
	e.recordAddress(address)
	return true
}

// WritePort implements cortexm.Bus, for traceStartup.
func (e *familyAddresses) WritePort(_, _ uint32) bool { return false }

func (e *familyAddresses) recordAddress(address uint32) {
	if address%4 != 0 {
		return
	}
	switch address &^ 0x7F {
	case 0x4002_1000:
		e.rccF1 = true
	case 0x4002_3800:
		e.rccF4 = true
	case 0x5802_4400, 0x5802_4480:
		e.rccH7 = true
	case 0x4001_0800, 0x4001_0C00:
		e.gpioF1 = true
	case 0x4800_0400, 0x4800_0800:
		e.gpioF0 = true
	case 0x5000_0400, 0x5000_0800:
		e.gpioL0 = true
	}
}

// findSeries returns the series that have the observed addresses and irqCount interrupts, or "".
func (e *familyAddresses) findSeries(irqCount int) string {
	const maxM0IRQCount, minL1IRQCount, maxL1IRQCount, maxF4IRQCount = 32, 45, 57, 97
	switch {
	case e.rccF4 && irqCount >= minL1IRQCount && irqCount <= maxL1IRQCount:
		return "L1"
	case e.rccF4 && irqCount > maxF4IRQCount:
		return "F7"
	case e.rccF4:
		return "F4"
	case e.rccF1 && e.gpioF1:
		return "F1"
	case e.rccH7:
		return "H7"
	case e.rccF1 && e.gpioF0 && irqCount <= maxM0IRQCount:
		return "F0"
	case e.rccF1 && e.gpioF0:
		return "F3, L4 or G4"
	case e.rccF1 && e.gpioL0:
		return "L0, G0 or C0"
	case e.rccF1:
		return "F1"
	default:
		return ""
	}
}

// iterateConstants yields each aligned word of code, and each value that a MOVW and a MOVT build.
func iterateConstants(code []byte) iter.Seq[uint32] {
	const opcodeMask, movw, movt = 0x8000_FBF0, 0xF240, 0xF2C0
	return func(yield func(uint32) bool) {
		var lowHalves [16]uint32
		for offset := 0; offset+4 <= len(code); offset += 2 {
			word := binary.LittleEndian.Uint32(code[offset:])
			if offset%4 == 0 && !yield(word) {
				return
			}
			if word&opcodeMask != movw && word&opcodeMask != movt {
				continue
			}
			register := getField(word, 24, 4)
			immediate := getField(word, 0, 4)<<12 | getField(word, 10, 1)<<11 | getField(word, 28, 3)<<8 | getField(word, 16, 8)
			if word&opcodeMask == movw {
				lowHalves[register] = immediate
			} else if !yield(immediate<<16 | lowHalves[register]) {
				return
			}
		}
	}
}
