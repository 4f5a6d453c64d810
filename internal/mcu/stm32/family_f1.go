package stm32

import "oledsnake/internal/mcu/cortexm"

// familyF1 is from RM0008: the memory map (3.3), remapping (9.3), vectors (10.1.2) and DMA requests (13.3.7).
var familyF1 = family{
	core:  cortexm.M3,
	hsiHz: 8e6, lsiHz: 40e3,
	flashSizeAddress: 0x1FFF_F7E0, uniqueIDAddress: 0x1FFF_F7E8,
	rcc: rccLayout{
		cfgr: 0x04, cir: 0x08, bdcr: 0x20, csr: 0x24, lastOffset: 0x24,
		enables:     [busCount]uint32{ahb: 0x14, apb1: 0x1C, apb2: 0x18},
		resets:      [busCount]uint32{apb1: 0x10, apb2: 0x0C},
		enableNames: [busCount]string{ahb: "AHBENR", apb1: "APB1ENR", apb2: "APB2ENR"},
		apb1Shift:   8, apb2Shift: 11,
		pllBits: 0x3F << 16, powerOnFlags: resetByPower,
		resetValues: map[uint32]uint32{0x00: 0x83, 0x14: 0x14},
	},
	irqNames: "WWDG PVD TAMPER RTC FLASH RCC EXTI0 EXTI1 EXTI2 EXTI3 EXTI4 DMA1_Channel1 DMA1_Channel2 DMA1_Channel3 " +
		"DMA1_Channel4 DMA1_Channel5 DMA1_Channel6 DMA1_Channel7 ADC1_2 USB_HP_CAN1_TX USB_LP_CAN1_RX0 CAN1_RX1 CAN1_SCE " +
		"EXTI9_5 TIM1_BRK TIM1_UP TIM1_TRG_COM TIM1_CC TIM2 TIM3 TIM4 I2C1_EV I2C1_ER I2C2_EV I2C2_ER SPI1 SPI2 USART1 " +
		"USART2 USART3 EXTI15_10 RTC_Alarm USBWakeUp TIM8_BRK TIM8_UP TIM8_TRG_COM TIM8_CC ADC3 FSMC SDIO TIM5 SPI3 UART4 " +
		"UART5 TIM6 TIM7 DMA2_Channel1 DMA2_Channel2 DMA2_Channel3 DMA2_Channel4_5",
	devices: []deviceSpec{
		{name: "RCC", kind: kindRCC, base: 0x4002_1000},
		{name: "FLASH", kind: kindFlash, base: 0x4002_2000, irqs: []int{4}},
		{name: "PWR", kind: kindPWR, base: 0x4000_7000, bus: apb1, clockBit: 28},
		{name: "CRC", kind: kindCRC, base: 0x4002_3000, bus: ahb, clockBit: 6},
		{name: "AFIO", kind: kindPinMux, base: 0x4001_0000, bus: apb2, clockBit: 0},
		{name: "EXTI", kind: kindEXTI, base: 0x4001_0400},
		{name: "RTC", kind: kindCounterRTC, base: 0x4000_2800, irqs: []int{3}},
		{name: "BKP", kind: kindBackup, base: 0x4000_6C00, bus: apb1, clockBit: 27},
		{name: "WWDG", kind: kindWWDG, base: 0x4000_2C00, bus: apb1, clockBit: 11, irqs: []int{0}},
		{name: "IWDG", kind: kindIWDG, base: 0x4000_3000},

		{name: "GPIOA", kind: kindGPIO, base: 0x4001_0800, bus: apb2, clockBit: 2},
		{name: "GPIOB", kind: kindGPIO, base: 0x4001_0C00, bus: apb2, clockBit: 3},
		{name: "GPIOC", kind: kindGPIO, base: 0x4001_1000, bus: apb2, clockBit: 4},
		{name: "GPIOD", kind: kindGPIO, base: 0x4001_1400, bus: apb2, clockBit: 5},
		{name: "GPIOE", kind: kindGPIO, base: 0x4001_1800, bus: apb2, clockBit: 6},
		{name: "GPIOF", kind: kindGPIO, base: 0x4001_1C00, bus: apb2, clockBit: 7},
		{name: "GPIOG", kind: kindGPIO, base: 0x4001_2000, bus: apb2, clockBit: 8},

		{name: "DMA1", kind: kindDMA, base: 0x4002_0000, bus: ahb, clockBit: 0, irqs: []int{11, 12, 13, 14, 15, 16, 17}},
		{name: "DMA2", kind: kindDMA, base: 0x4002_0400, bus: ahb, clockBit: 1, irqs: []int{56, 57, 58, 59, 59}},

		{name: "I2C1", kind: kindI2C, base: 0x4000_5400, bus: apb1, clockBit: 21, irqs: []int{31, 32},
			pins: "PB6 PB8, PB7 PB9", remapMask: 1 << 1, dma: "1/6, 1/7"},
		{name: "I2C2", kind: kindI2C, base: 0x4000_5800, bus: apb1, clockBit: 22, irqs: []int{33, 34},
			pins: "PB10, PB11", dma: "1/4, 1/5"},

		{name: "SPI1", kind: kindSPI, base: 0x4001_3000, bus: apb2, clockBit: 12, irqs: []int{35},
			pins: "PA5 PB3, PA7 PB5, PA4 PA15", remapMask: 1 << 0, dma: "1/3, 1/2"},
		{name: "SPI2", kind: kindSPI, base: 0x4000_3800, bus: apb1, clockBit: 14, irqs: []int{36},
			pins: "PB13, PB15, PB12", dma: "1/5, 1/4"},
		{name: "SPI3", kind: kindSPI, base: 0x4000_3C00, bus: apb1, clockBit: 15, irqs: []int{51},
			pins: "PB3, PB5, PA15", dma: "2/2, 2/1"},

		{name: "USART1", kind: kindUSART, base: 0x4001_3800, bus: apb2, clockBit: 14, irqs: []int{37},
			pins: "PA9 PB6", remapMask: 1 << 2, dma: "1/4, 1/5"},
		{name: "USART2", kind: kindUSART, base: 0x4000_4400, bus: apb1, clockBit: 17, irqs: []int{38},
			pins: "PA2 PD5", remapMask: 1 << 3, dma: "1/7, 1/6"},
		{name: "USART3", kind: kindUSART, base: 0x4000_4800, bus: apb1, clockBit: 18, irqs: []int{39},
			pins: "PB10 PC10 PB10 PD8", remapMask: 3 << 4, dma: "1/2, 1/3"},
		{name: "UART4", kind: kindUSART, base: 0x4000_4C00, bus: apb1, clockBit: 19, irqs: []int{52}, pins: "PC10", dma: "2/5, 2/3"},
		{name: "UART5", kind: kindUSART, base: 0x4000_5000, bus: apb1, clockBit: 20, irqs: []int{53}, pins: "PC12"},

		{name: "TIM1", kind: kindTimer, base: 0x4001_2C00, bus: apb2, clockBit: 11, irqs: []int{25, 27, 26},
			pins:      "PA8 PA8 PA8 PE9, PA9 PA9 PA9 PE11, PA10 PA10 PA10 PE13, PA11 PA11 PA11 PE14, PA12 PA12 PA12 PE7",
			remapMask: 3 << 6, dma: "1/5, 1/2, 1/3, 1/6, 1/4"},
		{name: "TIM2", kind: kindTimer, base: 0x4000_0000, bus: apb1, clockBit: 0, irqs: []int{28},
			pins:      "PA0 PA15 PA0 PA15, PA1 PB3 PA1 PB3, PA2 PA2 PB10 PB10, PA3 PA3 PB11 PB11, PA0 PA15 PA0 PA15",
			remapMask: 3 << 8, dma: "1/2, 1/5, 1/7, 1/1, 1/7"},
		{name: "TIM3", kind: kindTimer, base: 0x4000_0400, bus: apb1, clockBit: 1, irqs: []int{29},
			pins:      "PA6 PA6 PB4 PC6, PA7 PA7 PB5 PC7, PB0 PB0 PB0 PC8, PB1 PB1 PB1 PC9, PD2 PD2 PD2 PD2",
			remapMask: 3 << 10, dma: "1/3, 1/6, , 1/2, 1/3"},
		{name: "TIM4", kind: kindTimer, base: 0x4000_0800, bus: apb1, clockBit: 2, irqs: []int{30},
			pins: "PB6 PD12, PB7 PD13, PB8 PD14, PB9 PD15, PE0 PE0", remapMask: 1 << 12, dma: "1/7, 1/1, 1/4, 1/5"},
		{name: "TIM5", kind: kindTimer, base: 0x4000_0C00, bus: apb1, clockBit: 3, irqs: []int{50},
			pins: "PA0, PA1, PA2, PA3", dma: "2/2, 2/5, 2/4, 2/2, 2/1"},
		{name: "TIM6", kind: kindTimer, base: 0x4000_1000, bus: apb1, clockBit: 4, irqs: []int{54}, dma: "2/3"},
		{name: "TIM7", kind: kindTimer, base: 0x4000_1400, bus: apb1, clockBit: 5, irqs: []int{55}, dma: "2/4"},
		{name: "TIM8", kind: kindTimer, base: 0x4001_3400, bus: apb2, clockBit: 13, irqs: []int{44, 46, 45},
			pins: "PC6, PC7, PC8, PC9, PA0", dma: "2/1, 2/3, 2/5, 2/1, 2/2"},

		{name: "ADC1", kind: kindADC, base: 0x4001_2400, bus: apb2, clockBit: 9, irqs: []int{18}, pins: adcPins, dma: "1/1"},
		{name: "ADC2", kind: kindADC, base: 0x4001_2800, bus: apb2, clockBit: 10, irqs: []int{18}, pins: adcPins},
		{name: "ADC3", kind: kindADC, base: 0x4001_3C00, bus: apb2, clockBit: 15, irqs: []int{47}, pins: adc3PinsF1, dma: "2/5"},

		{name: "USB", base: 0x4000_5C00},
		{name: "USB", base: 0x4000_6000},
		{name: "CAN", base: 0x4000_6400},
		{name: "the DAC", base: 0x4000_7400},
		{name: "SDIO", base: 0x4001_8000},
	},
}
