package stm32

import "strings"

// deviceKind selects the implementation of a device.
type deviceKind uint8

const (
	kindUnmodelled deviceKind = iota
	kindRCC
	kindFlash
	kindPWR
	kindGPIO
	kindPinMux
	kindEXTI
	kindI2C
	kindSPI
	kindUSART
	kindTimer
	kindADC
	kindADCCommon
	kindDMA
	kindCounterRTC
	kindCalendarRTC
	kindBackup
	kindIWDG
	kindWWDG
	kindCRC
)

// busID is the bus of a device, which selects its clock and its enable register in the RCC.
type busID uint8

const (
	ungated busID = iota
	ahb
	apb1
	apb2
	busCount
)

// deviceSpec describes one instance of a peripheral. Its kind defines the order of irqs, pins and dma.
type deviceSpec struct {
	name     string
	kind     deviceKind
	base     uint32
	bus      busID
	clockBit uint8
	// modelSuffixes lists the last digits of the models that have the device, or is "" for the whole family.
	modelSuffixes string
	irqs          []int

	// pins has each signal's pins, with commas between signals. In the F1 family the index of a
	// pin is the value of the field remapMask of AFIO_MAPR. In the F4 family a pin must be set to
	// the alternate function af, or to the one that follows its name, as in "PB3:9".
	pins      string
	remapMask uint32
	af        uint32
	// dma has each request's routes, with commas between requests. A route is CONTROLLER/CHANNEL
	// in the F1 family, and CONTROLLER/STREAM/CHANNEL in the F4 family.
	dma string
}

// device is a peripheral on the chip's buses. Each peripheral embeds its device.
type device struct {
	*deviceSpec
	chip      *Chip
	registers peripheral
	isClocked bool
	signals   []signal
	port      *gpio // nil for any other kind
}

func (c *Chip) addDevices() {
	for i := range c.family.devices {
		spec := &c.family.devices[i]
		if spec.modelSuffixes != "" && !strings.Contains(spec.modelSuffixes, strings.TrimPrefix(c.config.Model.Name, "STM32F")) {
			continue
		}
		d := &device{deviceSpec: spec, chip: c, isClocked: true, signals: parseSignals(spec)}
		d.registers = newPeripheral(d)
		c.devices = append(c.devices, d)
		// A device fills its 1 KiB block, up to a later device in that block.
		const blockSize = 0x400
		for address := d.base; address <= d.base|(blockSize-1); address += slotSize {
			c.slots[(address-peripheralBase)/slotSize] = d
		}
	}
}

func newPeripheral(d *device) peripheral {
	switch d.kind {
	case kindRCC:
		return newRCC(d)
	case kindFlash:
		return newFlashInterface(d)
	case kindPWR:
		return newPWR(d)
	case kindGPIO:
		return newGPIO(d)
	case kindPinMux:
		return newPinMux(d)
	case kindEXTI:
		return newEXTI(d)
	case kindI2C:
		return newI2C(d)
	case kindSPI:
		return newSPI(d)
	case kindUSART:
		return newUSART(d)
	case kindTimer:
		return newTimer(d)
	case kindADC:
		return newADC(d)
	case kindADCCommon:
		return adcCommon{d}
	case kindDMA:
		return newDMAController(d)
	case kindCounterRTC:
		return newCounterRTC(d)
	case kindCalendarRTC:
		return newCalendarRTC(d)
	case kindBackup:
		return backupRegisters{d}
	case kindIWDG:
		return newIWDG(d)
	case kindWWDG:
		return newWWDG(d)
	case kindCRC:
		return &crc{}
	default:
		return unmodelledPeripheral{}
	}
}

// getBusDivider returns the number of core cycles in a cycle of the device's bus.
func (d *device) getBusDivider() int64 { return d.chip.rcc.busDividers[d.bus] }

// isF1 reports whether the device has the F1 family's variant of its registers.
func (d *device) isF1() bool { return d.chip.family == &familyF1 }
