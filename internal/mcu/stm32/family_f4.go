package stm32

import "oledsnake/internal/mcu/cortexm"

// familyF4 is from RM0090: the memory map (2.3), DMA requests (10.3.3) and vectors (12.2). The
// alternate functions and DMA routes are the union of those of the three models.
var familyF4 = family{
	core:  cortexm.M4F,
	hsiHz: 16e6, lsiHz: 32e3,
	flashSizeAddress: 0x1FFF_7A22, uniqueIDAddress: 0x1FFF_7A10,
	rcc: rccLayout{
		cfgr: 0x08, cir: 0x0C, bdcr: 0x70, csr: 0x74, lastOffset: 0x8C,
		enables:     [busCount]uint32{ahb: 0x30, apb1: 0x40, apb2: 0x44},
		resets:      [busCount]uint32{ahb: 0x10, apb1: 0x20, apb2: 0x24},
		enableNames: [busCount]string{ahb: "AHB1ENR", apb1: "APB1ENR", apb2: "APB2ENR"},
		apb1Shift:   10, apb2Shift: 13,
		pllBits: 0x0F43_7FFF, powerOnFlags: resetByPower | resetByBrownout,
		resetValues: map[uint32]uint32{
			0x00: 0x83, 0x04: 0x2400_3010, 0x30: 1 << 20, 0x50: 0x7E67_91FF, 0x54: 0xF1, 0x58: 1, 0x60: 0x36FE_C9FF, 0x64: 0x7_5F33, 0x84: 0x2000_3000,
		},
	},
	irqNames: "WWDG PVD TAMP_STAMP RTC_WKUP FLASH RCC EXTI0 EXTI1 EXTI2 EXTI3 EXTI4 DMA1_Stream0 DMA1_Stream1 DMA1_Stream2 " +
		"DMA1_Stream3 DMA1_Stream4 DMA1_Stream5 DMA1_Stream6 ADC CAN1_TX CAN1_RX0 CAN1_RX1 CAN1_SCE EXTI9_5 TIM1_BRK_TIM9 " +
		"TIM1_UP_TIM10 TIM1_TRG_COM_TIM11 TIM1_CC TIM2 TIM3 TIM4 I2C1_EV I2C1_ER I2C2_EV I2C2_ER SPI1 SPI2 USART1 USART2 " +
		"USART3 EXTI15_10 RTC_Alarm OTG_FS_WKUP TIM8_BRK_TIM12 TIM8_UP_TIM13 TIM8_TRG_COM_TIM14 TIM8_CC DMA1_Stream7 FSMC " +
		"SDIO TIM5 SPI3 UART4 UART5 TIM6_DAC TIM7 DMA2_Stream0 DMA2_Stream1 DMA2_Stream2 DMA2_Stream3 DMA2_Stream4 ETH " +
		"ETH_WKUP CAN2_TX CAN2_RX0 CAN2_RX1 CAN2_SCE OTG_FS DMA2_Stream5 DMA2_Stream6 DMA2_Stream7 USART6 I2C3_EV I2C3_ER " +
		"OTG_HS_EP1_OUT OTG_HS_EP1_IN OTG_HS_WKUP OTG_HS DCMI CRYP HASH_RNG FPU UART7 UART8 SPI4 SPI5",
	devices: []deviceSpec{
		{name: "RCC", kind: kindRCC, base: 0x4002_3800},
		{name: "FLASH", kind: kindFlash, base: 0x4002_3C00, irqs: []int{4}},
		{name: "PWR", kind: kindPWR, base: 0x4000_7000, bus: apb1, clockBit: 28},
		{name: "CRC", kind: kindCRC, base: 0x4002_3000, bus: ahb, clockBit: 12},
		{name: "SYSCFG", kind: kindPinMux, base: 0x4001_3800, bus: apb2, clockBit: 14},
		{name: "EXTI", kind: kindEXTI, base: 0x4001_3C00},
		{name: "RTC", kind: kindCalendarRTC, base: 0x4000_2800},
		{name: "WWDG", kind: kindWWDG, base: 0x4000_2C00, bus: apb1, clockBit: 11, irqs: []int{0}},
		{name: "IWDG", kind: kindIWDG, base: 0x4000_3000},

		{name: "GPIOA", kind: kindGPIO, base: 0x4002_0000, bus: ahb, clockBit: 0},
		{name: "GPIOB", kind: kindGPIO, base: 0x4002_0400, bus: ahb, clockBit: 1},
		{name: "GPIOC", kind: kindGPIO, base: 0x4002_0800, bus: ahb, clockBit: 2},
		{name: "GPIOD", kind: kindGPIO, base: 0x4002_0C00, bus: ahb, clockBit: 3},
		{name: "GPIOE", kind: kindGPIO, base: 0x4002_1000, bus: ahb, clockBit: 4},
		{name: "GPIOF", kind: kindGPIO, base: 0x4002_1400, bus: ahb, clockBit: 5, modelSuffixes: "407"},
		{name: "GPIOG", kind: kindGPIO, base: 0x4002_1800, bus: ahb, clockBit: 6, modelSuffixes: "407"},
		{name: "GPIOH", kind: kindGPIO, base: 0x4002_1C00, bus: ahb, clockBit: 7},
		{name: "GPIOI", kind: kindGPIO, base: 0x4002_2000, bus: ahb, clockBit: 8, modelSuffixes: "407"},

		{name: "DMA1", kind: kindDMA, base: 0x4002_6000, bus: ahb, clockBit: 21, irqs: []int{11, 12, 13, 14, 15, 16, 17, 47}},
		{name: "DMA2", kind: kindDMA, base: 0x4002_6400, bus: ahb, clockBit: 22, irqs: []int{56, 57, 58, 59, 60, 68, 69, 70}},

		{name: "I2C1", kind: kindI2C, base: 0x4000_5400, bus: apb1, clockBit: 21, irqs: []int{31, 32},
			pins: "PB6 PB8, PB7 PB9", af: 4, dma: "1/6/1 1/7/1 1/1/0, 1/0/1 1/5/1"},
		{name: "I2C2", kind: kindI2C, base: 0x4000_5800, bus: apb1, clockBit: 22, irqs: []int{33, 34},
			pins: "PB10 PF1 PH4, PB11 PF0 PH5 PB3:9 PB9:9", af: 4, dma: "1/7/7, 1/2/7 1/3/7"},
		{name: "I2C3", kind: kindI2C, base: 0x4000_5C00, bus: apb1, clockBit: 23, irqs: []int{72, 73},
			pins: "PA8 PH7, PC9 PH8 PB4:9 PB8:9", af: 4, dma: "1/4/3 1/5/6, 1/2/3 1/1/1"},

		{name: "SPI1", kind: kindSPI, base: 0x4001_3000, bus: apb2, clockBit: 12, irqs: []int{35},
			pins: "PA5 PB3, PA7 PB5, PA4 PA15", af: 5, dma: "2/3/3 2/5/3 2/2/2, 2/0/3 2/2/3"},
		{name: "SPI2", kind: kindSPI, base: 0x4000_3800, bus: apb1, clockBit: 14, irqs: []int{36},
			pins: "PB13 PB10 PC7 PD3 PI1, PB15 PC3 PI3, PB12 PB9 PI0", af: 5, dma: "1/4/0, 1/3/0"},
		{name: "SPI3", kind: kindSPI, base: 0x4000_3C00, bus: apb1, clockBit: 15, irqs: []int{51},
			pins: "PB3 PC10 PB12:7, PB5 PC12 PD6:5, PA4 PA15", af: 6, dma: "1/5/0 1/7/0, 1/0/0 1/2/0"},
		{name: "SPI4", kind: kindSPI, base: 0x4001_3400, bus: apb2, clockBit: 13, irqs: []int{84}, modelSuffixes: "401 411",
			pins: "PE2 PE12 PB13:6, PE6 PE14 PA1, PE4 PE11 PB12:6", af: 5, dma: "2/1/4 2/4/5, 2/0/4 2/3/5 2/4/4"},
		{name: "SPI5", kind: kindSPI, base: 0x4001_5000, bus: apb2, clockBit: 20, irqs: []int{85}, modelSuffixes: "411",
			pins: "PB0 PE2 PE12, PA10 PB8 PE6 PE14, PB1 PE4 PE11", af: 6, dma: "2/4/2 2/5/5 2/6/7, 2/3/2 2/5/7"},

		{name: "USART1", kind: kindUSART, base: 0x4001_1000, bus: apb2, clockBit: 4, irqs: []int{37},
			pins: "PA9 PB6 PA15", af: 7, dma: "2/7/4, 2/2/4 2/5/4"},
		{name: "USART2", kind: kindUSART, base: 0x4000_4400, bus: apb1, clockBit: 17, irqs: []int{38},
			pins: "PA2 PD5", af: 7, dma: "1/6/4, 1/5/4 1/7/6"},
		{name: "USART3", kind: kindUSART, base: 0x4000_4800, bus: apb1, clockBit: 18, irqs: []int{39}, modelSuffixes: "407",
			pins: "PB10 PC10 PD8", af: 7, dma: "1/3/4 1/4/7, 1/1/4"},
		{name: "UART4", kind: kindUSART, base: 0x4000_4C00, bus: apb1, clockBit: 19, irqs: []int{52}, modelSuffixes: "407",
			pins: "PA0 PC10", af: 8, dma: "1/4/4, 1/2/4"},
		{name: "UART5", kind: kindUSART, base: 0x4000_5000, bus: apb1, clockBit: 20, irqs: []int{53}, modelSuffixes: "407",
			pins: "PC12", af: 8, dma: "1/7/4, 1/0/4"},
		{name: "USART6", kind: kindUSART, base: 0x4001_1400, bus: apb2, clockBit: 5, irqs: []int{71},
			pins: "PC6 PA11 PG14", af: 8, dma: "2/6/5 2/7/5, 2/1/5 2/2/5"},

		{name: "TIM1", kind: kindTimer, base: 0x4001_0000, bus: apb2, clockBit: 0, irqs: []int{25, 27, 26},
			pins: "PA8 PE9, PA9 PE11, PA10 PE13, PA11 PE14, PA12 PE7", af: 1,
			dma: "2/5/6, 2/1/6 2/3/6 2/6/0, 2/2/6 2/6/0, 2/6/6 2/6/0, 2/4/6"},
		{name: "TIM2", kind: kindTimer, base: 0x4000_0000, bus: apb1, clockBit: 0, irqs: []int{28},
			pins: "PA0 PA5 PA15, PA1 PB3, PA2 PB10, PA3 PB11, PA0 PA5 PA15", af: 1,
			dma: "1/1/3 1/7/3, 1/5/3, 1/6/3, 1/1/3, 1/6/3 1/7/3"},
		{name: "TIM3", kind: kindTimer, base: 0x4000_0400, bus: apb1, clockBit: 1, irqs: []int{29},
			pins: "PA6 PB4 PC6, PA7 PB5 PC7, PB0 PC8, PB1 PC9, PD2", af: 2, dma: "1/2/5, 1/4/5, 1/5/5, 1/7/5, 1/2/5"},
		{name: "TIM4", kind: kindTimer, base: 0x4000_0800, bus: apb1, clockBit: 2, irqs: []int{30},
			pins: "PB6 PD12, PB7 PD13, PB8 PD14, PB9 PD15, PE0", af: 2, dma: "1/6/2, 1/0/2, 1/3/2, 1/7/2"},
		{name: "TIM5", kind: kindTimer, base: 0x4000_0C00, bus: apb1, clockBit: 3, irqs: []int{50},
			pins: "PA0 PH10, PA1 PH11, PA2 PH12, PA3 PI0", af: 2, dma: "1/0/6 1/6/6, 1/2/6, 1/4/6, 1/0/6, 1/1/6 1/3/6"},
		{name: "TIM6", kind: kindTimer, base: 0x4000_1000, bus: apb1, clockBit: 4, irqs: []int{54}, modelSuffixes: "407", dma: "1/1/7"},
		{name: "TIM7", kind: kindTimer, base: 0x4000_1400, bus: apb1, clockBit: 5, irqs: []int{55}, modelSuffixes: "407", dma: "1/2/1 1/4/1"},
		{name: "TIM8", kind: kindTimer, base: 0x4001_0400, bus: apb2, clockBit: 1, irqs: []int{44, 46, 45}, modelSuffixes: "407",
			pins: "PC6 PI5, PC7 PI6, PC8 PI7, PC9 PI2, PA0 PI3", af: 3, dma: "2/1/7, 2/2/7 2/2/0, 2/3/7 2/2/0, 2/4/7 2/2/0, 2/7/7"},
		{name: "TIM9", kind: kindTimer, base: 0x4001_4000, bus: apb2, clockBit: 16, irqs: []int{24}, pins: "PA2 PE5, PA3 PE6", af: 3},
		{name: "TIM10", kind: kindTimer, base: 0x4001_4400, bus: apb2, clockBit: 17, irqs: []int{25}, pins: "PB8 PF6", af: 3},
		{name: "TIM11", kind: kindTimer, base: 0x4001_4800, bus: apb2, clockBit: 18, irqs: []int{26}, pins: "PB9 PF7", af: 3},
		{name: "TIM12", kind: kindTimer, base: 0x4000_1800, bus: apb1, clockBit: 6, irqs: []int{43}, modelSuffixes: "407",
			pins: "PB14 PH6, PB15 PH9", af: 9},
		{name: "TIM13", kind: kindTimer, base: 0x4000_1C00, bus: apb1, clockBit: 7, irqs: []int{44}, modelSuffixes: "407", pins: "PA6 PF8", af: 9},
		{name: "TIM14", kind: kindTimer, base: 0x4000_2000, bus: apb1, clockBit: 8, irqs: []int{45}, modelSuffixes: "407", pins: "PA7 PF9", af: 9},

		{name: "ADC1", kind: kindADC, base: 0x4001_2000, bus: apb2, clockBit: 8, irqs: []int{18}, pins: adcPins, dma: "2/0/0 2/4/0"},
		{name: "ADC2", kind: kindADC, base: 0x4001_2100, bus: apb2, clockBit: 9, irqs: []int{18}, modelSuffixes: "407",
			pins: adcPins, dma: "2/2/1 2/3/1"},
		{name: "ADC3", kind: kindADC, base: 0x4001_2200, bus: apb2, clockBit: 10, irqs: []int{18}, modelSuffixes: "407",
			pins: adc3PinsF4, dma: "2/0/2 2/1/2"},
		{name: "ADC", kind: kindADCCommon, base: 0x4001_2300},

		{name: "CAN", base: 0x4000_6400},
		{name: "CAN", base: 0x4000_6800},
		{name: "the DAC", base: 0x4000_7400},
		{name: "SDIO", base: 0x4001_2C00},
		{name: "Ethernet", base: 0x4002_8000},
	},
}
