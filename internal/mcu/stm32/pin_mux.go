package stm32

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/cortexm"
)

// AFIO in the F1 family (RM0008 9.4) and SYSCFG in the F4 family (RM0090 9), and the routing of
// peripherals' signals to pins. Not emulated: the event output and memory remapping.
const (
	afioMAPR     = 0x04 // SYSCFG_PMC, which has no effect here, is at the same offset
	muxEXTICR1   = 0x08
	muxEXTICR4   = 0x14
	syscfgCMPCR  = 0x20
	afioSWJShift = 24
)

type pinMux struct {
	*device
	mapr, cmpcr uint32
	exticr      [4]uint32
}

func newPinMux(d *device) *pinMux {
	d.chip.pinMux = &pinMux{device: d}
	return d.chip.pinMux
}

func (m *pinMux) reset() {
	m.exticr = [4]uint32{}
	m.cmpcr = 0
	m.writeMAPR(0)
}

func (m *pinMux) read(offset uint32) (uint32, cortexm.Access) {
	switch {
	case offset == afioMAPR:
		return m.mapr, stable
	case offset >= muxEXTICR1 && offset <= muxEXTICR4:
		return m.exticr[(offset-muxEXTICR1)/4], stable
	case offset == syscfgCMPCR && !m.isF1():
		return m.cmpcr<<8 | m.cmpcr, stable // the compensation cell is ready at once
	default:
		return 0, unmodelled
	}
}

func (m *pinMux) write(offset, value uint32) bool {
	switch {
	case offset == afioMAPR:
		m.writeMAPR(value)
	case offset >= muxEXTICR1 && offset <= muxEXTICR4:
		m.exticr[(offset-muxEXTICR1)/4] = value & 0xFFFF
		m.chip.exti.watchInputs()
	case offset == syscfgCMPCR && !m.isF1():
		m.cmpcr = value & 1
	default:
		return false
	}
	return true
}

func (m *pinMux) writeMAPR(value uint32) {
	if bits.OnesCount32(getField(value, afioSWJShift, 3)) > 1 { // such a value of SWJ_CFG has no effect
		value = replaceBits(value, 7<<afioSWJShift, m.mapr)
	}
	m.mapr = value
	if !m.isF1() {
		return
	}
	// The pins of ports A and B that each value of SWJ_CFG reserves (RM0008 table 37).
	reserved := [5][2]uint16{{0xE000, 0x18}, {0xE000, 0x08}, {0x6000, 0}}[getField(value, afioSWJShift, 3)]
	for i, pins := range reserved {
		m.chip.ports[i].debugPins = pins
		m.chip.ports[i].updatePins()
	}
}

// findEXTIPort returns the index of the port that is the source of an EXTI line.
func (m *pinMux) findEXTIPort(line uint32) int { return int(getField(m.exticr[line/4], line%4*4, 4)) }

// signal is the pins that can carry one signal of a peripheral.
type signal []pinOption

type pinOption struct {
	pin mcu.Pin
	af  uint32
}

func parseSignals(spec *deviceSpec) []signal {
	var signals []signal
	for list := range strings.FieldsFuncSeq(spec.pins, func(r rune) bool { return r == ',' }) {
		var options signal
		for word := range strings.FieldsSeq(list) {
			name, af, hasAF := strings.Cut(word, ":")
			option := pinOption{pin: parsePin(name), af: spec.af}
			if hasAF {
				option.af = parseNumber(af)
			}
			options = append(options, option)
		}
		signals = append(signals, options)
	}
	return signals
}

// parsePin parses a name such as "PB6", or "-" for mcu.NoPin.
func parsePin(name string) mcu.Pin {
	if name == "-" {
		return mcu.NoPin
	}
	return mcu.Pin(uint32(name[1]-'A')*mcu.BankSize + parseNumber(name[2:]))
}

// parseNumber parses a decimal number in one of this package's tables.
func parseNumber(digits string) uint32 {
	number, _ := strconv.Atoi(digits)
	return uint32(number)
}

// findRoutedPin returns the pin that the signal at index is routed to, or mcu.NoPin. An input of
// an F1 peripheral is connected to that pin in any mode.
func (d *device) findRoutedPin(index int) mcu.Pin {
	if index >= len(d.signals) {
		return mcu.NoPin
	}
	if d.isF1() {
		return d.signals[index][d.chip.pinMux.mapr&d.remapMask>>bits.TrailingZeros32(d.remapMask)].pin
	}
	for _, option := range d.signals[index] {
		port := d.chip.findPort(option.pin)
		if port != nil && port.alternate&option.pin.Mask() != 0 &&
			uint32(port.alternateFunctions>>(option.pin%mcu.BankSize*4))&15 == option.af {
			return option.pin
		}
	}
	return mcu.NoPin
}

// findOutputPin returns the pin that the signal at index drives, or mcu.NoPin.
func (d *device) findOutputPin(index int) mcu.Pin {
	pin := d.findRoutedPin(index)
	if port := d.chip.findPort(pin); port != nil && port.alternate&^port.debugPins&pin.Mask() != 0 {
		return pin
	}
	return mcu.NoPin
}

// requireOutputPin is findOutputPin with a warning if the signal, which is called name, reaches no pin.
func (d *device) requireOutputPin(index int, name string) mcu.Pin {
	pin := d.findOutputPin(index)
	if pin != mcu.NoPin || !d.chip.warnings.Add(warningKey{subject: name, address: d.base}) {
		return pin
	}
	var choices []string
	for _, option := range d.signals[index] {
		choices = append(choices, fmt.Sprintf("%s to alternate function %d", formatPin(option.pin), option.af))
	}
	fix := "set " + strings.Join(choices[:min(len(choices), 2)], ", or ")
	if d.isF1() {
		routedPin := d.findRoutedPin(index)
		fix = fmt.Sprintf("set %s to an alternate function output mode", formatPin(routedPin))
		if d.chip.findPort(routedPin).debugPins&routedPin.Mask() != 0 {
			fix += ", and release it from the debug port with SWJ_CFG in AFIO_MAPR"
		} else if d.remapMask != 0 {
			fix += ", or select other pins in AFIO_MAPR"
		}
	}
	d.chip.warn("the firmware uses %s is connected to no pin", d.name+", but its "+name, fix)
	return mcu.NoPin
}
