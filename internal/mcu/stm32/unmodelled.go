package stm32

import (
	"fmt"

	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/cortexm"
)

const (
	debugMCUBase      = 0xE004_2000
	usbResetRegister  = 0x5000_0010 // OTG_FS_GRSTCTL
	unmodelledFix     = "reads return 0 and writes have no effect, so the frames may differ from those of a real chip"
	unmodelledMessage = "the firmware uses %s, which is not modelled"
)

// unmodelledRegions has the address ranges outside the devices in which an access is not a bus error.
var unmodelledRegions = []struct {
	name       string
	start, end uint32
}{
	{"the system memory or the option bytes", systemMemoryBase, cortexm.RAMBase},
	{"USB", 0x4004_0000, 0x4008_0000},
	{"USB", 0x5000_0000, 0x5004_0000},
	{"the random number generator", 0x5006_0800, 0x5006_0C00},
	{"an absent or unknown peripheral", peripheralBase, 0x5006_1000},
	{"the FSMC", 0x6000_0000, 0x7000_0000},
	{"the FSMC", 0xA000_0000, 0xA000_1000},
	{"the MPU", 0xE000_ED90, 0xE000_EDC0},
	{"a debug or trace unit of the core", 0xE000_0000, 0xE010_0000},
}

// accessUnmodelledRegion warns about an access to address, or returns false if it is a bus error.
func (c *Chip) accessUnmodelledRegion(address uint32) bool {
	for _, region := range unmodelledRegions {
		if address >= region.start && address < region.end {
			c.warn(unmodelledMessage, region.name, unmodelledFix)
			return true
		}
	}
	return false
}

// findIdleValue returns the value of an unmodelled register. Reporting the USB core as idle lets
// its initialization succeed, as it does with no cable.
func findIdleValue(address uint32) uint32 {
	const ahbIdle = 1 << 31
	return selectIf(address == usbResetRegister, ahbIdle)
}

// readSignature reads the device's identity: DBGMCU_IDCODE, the flash size and the unique ID.
func (c *Chip) readSignature(address uint32) (value uint32, ok bool) {
	const uniqueIDSize, uniqueIDSeed = 12, 0x4F4C_4544
	switch {
	case address == debugMCUBase:
		return c.config.Model.idCode, true
	case address&^0xF == debugMCUBase: // its other registers affect only a debugger
		return 0, true
	case address == c.family.flashSizeAddress&^3:
		return uint32(len(c.core.Flash())) >> 10 << (8 * (c.family.flashSizeAddress & 3)), true
	case address-c.family.uniqueIDAddress < uniqueIDSize:
		return uniqueIDSeed + address - c.family.uniqueIDAddress, true
	default:
		return 0, false
	}
}

// unmodelledPeripheral has no registers.
type unmodelledPeripheral struct{}

func (unmodelledPeripheral) read(uint32) (uint32, cortexm.Access) { return 0, unmodelled }
func (unmodelledPeripheral) write(_, _ uint32) bool               { return false }
func (unmodelledPeripheral) reset()                               {}

// warningKey identifies a warning without the cost of formatting it.
type warningKey struct {
	format, subject string
	address         uint32
}

// warn reports a problem once. format has one %s, for subject.
func (c *Chip) warn(format, subject, fix string) {
	if c.warnings.Add(warningKey{format: format, subject: subject}) {
		c.circuit.Warn(mcu.Problem{Cause: fmt.Sprintf(format, subject), Fix: fix})
	}
}

// warnUnmodelled reports the use of feature, a noun phrase, of the device.
func (d *device) warnUnmodelled(feature string) {
	if d.chip.warnings.Add(warningKey{subject: feature, address: d.base}) {
		d.chip.warn(unmodelledMessage, feature+" of "+d.name, "the frames may differ from those of a real chip")
	}
}

func (c *Chip) warnUnmodelledRegister(d *device, address uint32) {
	switch {
	case d.kind == kindUnmodelled:
		c.warn(unmodelledMessage, d.name, unmodelledFix)
	case c.warnings.Add(warningKey{address: address &^ 3}):
		c.warn(unmodelledMessage, fmt.Sprintf("the register of %s at offset 0x%02x", d.name, address&^3-d.base), unmodelledFix)
	}
}

func (c *Chip) warnUnclocked(d *device) {
	switch {
	case !c.warnings.Add(warningKey{subject: d.name}):
	case c.rcc.isHeldInReset(d):
		c.warn("the firmware uses %s while it is held in reset, so reads return 0 and writes have no effect", d.name,
			"first clear its bit in the RCC's reset register")
	default:
		c.warn("the firmware uses %s while its clock is disabled, so reads return 0 and writes have no effect", d.name,
			fmt.Sprintf("first set bit %d of RCC_%s, as __HAL_RCC_%s_CLK_ENABLE() does", d.clockBit, c.family.rcc.enableNames[d.bus], d.name))
	}
}
