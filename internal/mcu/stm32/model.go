package stm32

import "oledsnake/internal/mcu/cortexm"

// Model is a part number. Each has the memories and peripherals of its largest package.
type Model struct {
	// Name is the part number, as in "STM32F103".
	Name   string
	family *family

	flashSize, ramSize, ccmSize uint32
	maxHz                       int64
	idCode                      uint32
	batteryDivider              uint32 // between VBAT and the ADC
	powerControl                uint32 // the reset value of PWR_CR
}

// family is what the models of one series have in common.
type family struct {
	core         cortexm.Model
	hsiHz, lsiHz int64
	rcc          rccLayout
	devices      []deviceSpec
	// irqNames has the name of each interrupt's handler, without "_IRQHandler", separated by spaces.
	irqNames string

	flashSizeAddress, uniqueIDAddress uint32
}

var (
	modelF103 = Model{Name: "STM32F103", family: &familyF1, flashSize: 512 << 10, ramSize: 64 << 10, maxHz: 72e6, idCode: 0x2003_6410}
	modelF401 = Model{
		Name: "STM32F401", family: &familyF4, flashSize: 512 << 10, ramSize: 96 << 10, maxHz: 84e6, idCode: 0x1000_6433,
		batteryDivider: 4, powerControl: 0x8000,
	}
	modelF411 = Model{
		Name: "STM32F411", family: &familyF4, flashSize: 512 << 10, ramSize: 128 << 10, maxHz: 100e6, idCode: 0x1000_6431,
		batteryDivider: 4, powerControl: 0x8000,
	}
	modelF407 = Model{
		Name: "STM32F407", family: &familyF4, flashSize: 1 << 20, ramSize: 128 << 10, ccmSize: 64 << 10, maxHz: 168e6, idCode: 0x1007_6413,
		batteryDivider: 2, powerControl: 0x4000,
	}
)

// FindModel returns the model whose Name is name, or nil.
func FindModel(name string) *Model {
	for _, model := range []*Model{&modelF103, &modelF401, &modelF407, &modelF411} {
		if model.Name == name {
			return model
		}
	}
	return nil
}

// SharesFamily reports whether m and other have the same core and register layout.
func (m *Model) SharesFamily(other *Model) bool { return m.family == other.family }

// FlashSize returns the size of the flash in bytes.
func (m *Model) FlashSize() int { return int(m.flashSize) }
