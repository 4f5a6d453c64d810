package stm32

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"oledsnake/internal/mcu"
)

func TestRegistersHaveTheirResetValues(t *testing.T) {
	f1, f4 := newIdleChip(t, &modelF103), newIdleChip(t, &modelF407)
	f1.expect("I2C1", i2cTRISE, 2)
	f1.expect("RTC", rtcDIV+4, 0x8000)
	f1.expect("RCC", 0x24, 0x0C00_0000)
	f4.expect("RCC", 0x74, 0x0E00_0000)
	f4.expect("RCC", 0x50, 0x7E67_91FF)
	f4.expect("RCC", 0x84, 0x2000_3000)
	f4.expect("PWR", pwrCR, 0x4000)
}

func TestPLLSettingsAreLockedWhileItIsOn(t *testing.T) {
	runOnBothFamilies(t, func(c idleChip) {
		const settings = 1 << 16
		c.write("RCC", rccCR, rccHSIOn|rccPLLOn)
		c.write("RCC", rccPLLCFGR, settings)
		c.expectBits("RCC", rccPLLCFGR, settings, 0)
		c.write("RCC", rccCR, rccHSIOn)
		c.write("RCC", rccPLLCFGR, settings)
		c.expectBits("RCC", rccPLLCFGR, settings, settings)
	})
}

func TestPeripheralIgnoresWritesWhileHeldInReset(t *testing.T) {
	runOnBothFamilies(t, func(c idleChip) {
		resetRegister := c.chip.family.rcc.resets[apb1]
		c.write("RCC", resetRegister, 1)
		c.write("TIM2", timPSC, 5)
		c.expectWarning("TIM2 while it is held in reset")
		c.write("RCC", resetRegister, 0)
		c.expect("TIM2", timPSC, 0)
	})
}

func TestNarrowWriteToEXTIClearsOnlyItsFlags(t *testing.T) {
	c := newIdleChip(t, &modelF103)
	c.write("EXTI", extiIMR, 0x0201)
	c.write("EXTI", extiSWIER, 0x0201)
	systemBus{c.chip}.Write(c.findAddress("EXTI", extiPR), 1, 1)
	c.expect("EXTI", extiPR, 0x0200)
}

func TestUSARTFlagsClearOnlyAfterAReadOfSR(t *testing.T) {
	runOnBothFamilies(t, func(c idleChip) {
		c.connectPort("GPIOA", 7, alternatePushPull)
		c.write("USART1", usartCR1, usartEnable|usartTransmitter|usartReceiver)
		// Code that writes first and then waits for TC loses its first byte, during the idle frame.
		c.write("USART1", usartDR, 'a')
		c.expectBits("USART1", usartSR, usartTC, usartTC)
		c.write("USART1", usartDR, 'b')
		c.expectBits("USART1", usartSR, usartTC, 0)
		c.chip.SendSerial([]byte("xy"))
		c.wait(mcu.Millisecond)
		assert.Equal(c.t, "b", c.serial.String())

		c.write("USART1", usartCR3, usartRXDMA|usartErrorInterrupt)
		assert.True(c.t, c.chip.usarts[0].line.isAsserted)
		c.expect("USART1", usartDR, 'x')
		c.expectBits("USART1", usartSR, usartORE|usartIDLE, usartORE|usartIDLE)
		c.read("USART1", usartDR)
		c.expectBits("USART1", usartSR, usartORE|usartIDLE, 0)
	})
}

func TestLogHasTheLastByteBeforeAReset(t *testing.T) {
	c := newIdleChip(t, &modelF103)
	c.connectPort("GPIOA", 0, alternatePushPull)
	c.write("USART1", usartCR1, usartEnable|usartTransmitter)
	c.write("USART1", usartDR, '!')
	c.write("WWDG", wwdgCR, wwdgActive)
	assert.Equal(t, "!", c.serial.String())
}

func TestI2CControlBitsNeedPE(t *testing.T) {
	c := newIdleChip(t, &modelF103)
	c.write("I2C1", i2cCR1, i2cACK|i2cStart)
	c.expect("I2C1", i2cCR1, 0)
	c.write("I2C1", i2cCR1, i2cEnable|i2cSoftwareReset)
	c.expect("I2C1", i2cCR1, i2cSoftwareReset)
}

func TestI2CSendsItsAddressOnlyAfterAReadOfSR1(t *testing.T) {
	runOnBothFamilies(t, func(c idleChip) {
		c.connectPort("GPIOB", 4, alternateOpenDrain)
		c.write("I2C1", i2cCR1, i2cEnable|i2cStart)
		for _, expectedStatus := range []uint32{i2cSB, i2cADDR | i2cTXE} {
			c.wait(mcu.Millisecond)
			c.write("I2C1", i2cDR, 0xA0)
			c.wait(mcu.Millisecond)
			c.expect("I2C1", i2cSR1, expectedStatus)
		}
		assert.Equal(c.t, "start:a0 ", c.traffic.String())
	})
}

func TestSPIModeFaultClearsOnlyAfterAnAccessToSR(t *testing.T) {
	const faulty = spiEnable | spiController | spiSoftwareSelect
	c := newIdleChip(t, &modelF407)
	c.write("SPI1", spiCR1, faulty, faulty|spiInternalSelect)
	c.expectBits("SPI1", spiCR1, spiEnable|spiController, 0)
	c.expectBits("SPI1", spiSR, spiMODF, spiMODF)
	c.write("SPI1", spiCR1, faulty|spiInternalSelect)
	c.expect("SPI1", spiCR1, faulty|spiInternalSelect)
	c.expectBits("SPI1", spiSR, spiMODF, 0)
}

// startTimer makes a timer count from 0 to 100, once a microsecond.
func (c idleChip) startTimer(name string, control uint32) {
	c.write(name, timPSC, uint32(c.chip.hz/1e6)-1)
	c.write(name, timARR, 100)
	c.write(name, timEGR, timUpdate)
	c.write(name, timSR, 0)
	c.write(name, timCR1, control|timEnable)
}

func TestCenterAlignedModeSelectsTheDirectionOfCompareFlags(t *testing.T) {
	const up, down = timChannel1, timChannel1 << 8
	for mode, expected := range map[uint32]uint32{1: down, 2: up, 3: up | down} {
		c := newIdleChip(t, &modelF103)
		c.write("TIM3", timCCR1, 50)
		c.startTimer("TIM3", mode<<5)
		var actual uint32
		for slope := range 2 {
			c.wait(90 * mcu.Microsecond)
			actual |= c.read("TIM3", timSR) & timChannel1 << (8 * slope)
			c.write("TIM3", timSR, 0)
		}
		assert.Equal(t, expected, actual, "CMS %d", mode)
	}
}

func TestPreloadedCompareValueWaitsForAnUpdate(t *testing.T) {
	c := newIdleChip(t, &modelF103)
	c.write("TIM3", timCCMR1, 1<<3)
	c.write("TIM3", timCCR1, 80)
	c.startTimer("TIM3", 0)
	c.write("TIM3", timCCR1, 20)
	c.wait(50 * mcu.Microsecond)
	c.expectBits("TIM3", timSR, timChannel1, 0)
	c.wait(40 * mcu.Microsecond)
	c.write("TIM3", timSR, 0)
	c.wait(40 * mcu.Microsecond)
	c.expectBits("TIM3", timSR, timChannel1, timChannel1)
}

func TestSmallTimersCountOnlyUp(t *testing.T) {
	c := newIdleChip(t, &modelF407)
	for _, name := range []string{"TIM6", "TIM9"} {
		c.startTimer(name, timCountsDown)
		c.wait(10 * mcu.Microsecond)
		c.expect(name, timCNT, 10)
	}
}

func TestTIMPREDoublesTheClockOfASlowBus(t *testing.T) {
	const apb1ByFour = 5 << 10
	for control, expected := range map[uint32]uint32{0: 20, 1 << 24: 40} {
		c := newIdleChip(t, &modelF411)
		c.write("RCC", c.chip.family.rcc.cfgr, apb1ByFour)
		c.write("RCC", rccDCKCFGR, control)
		c.startTimer("TIM3", 0)
		c.wait(40 * mcu.Microsecond)
		c.expect("TIM3", timCNT, expected)
	}
}

func TestGatedTimerFlagsItsStop(t *testing.T) {
	const pa6 = 6
	c := newIdleChip(t, &modelF103)
	c.chip.Drive(pa6, mcu.High)
	c.write("TIM3", timSMCR, triggerTI1<<4|slaveGated)
	c.chip.Drive(pa6, mcu.Low)
	c.expect("TIM3", timSR, timTrigger)
	c.write("TIM3", timCR2, timXORInputs)
	c.expectWarning("TI1S or CCDS of TIM3")
}

func TestTimerOutputIsKnownAndGivesNoWarning(t *testing.T) {
	runOnBothFamilies(t, func(c idleChip) {
		const pa6, pa7, pwmOnChannel1, captureOnChannel2 = 6, 7, 0x60, 1 << 8
		c.write("TIM3", timCCMR1, pwmOnChannel1|captureOnChannel2)
		c.write("TIM3", timCCER, 0x11)
		assert.False(c.t, c.chip.IsTimerOutput(pa6))
		c.connectPort("GPIOA", 2, alternatePushPull)
		assert.True(c.t, c.chip.IsTimerOutput(pa6))
		assert.False(c.t, c.chip.IsTimerOutput(pa7))
		assert.Empty(c.t, c.warnings)
	})
}

func TestF1ADC3GroundsTheChannelsWithoutAPin(t *testing.T) {
	c := newIdleChip(t, &modelF103)
	for _, channel := range []uint32{9, 14, 17} {
		c.write("ADC3", adcSQR3, channel)
		c.write("ADC3", adcCR2, adcOn, adcOn)
		c.wait(mcu.Millisecond)
		c.expectBits("ADC3", adcSR, adcEOC, adcEOC)
		c.expect("ADC3", adcDR, 0)
	}
}

func TestF4ADCFollowsItsControlBits(t *testing.T) {
	const sixBits, battery = 3 << 24, 1 << 22
	c := newIdleChip(t, &modelF407)
	c.write("ADC", adcCommonCCR, battery)
	c.write("ADC2", adcSQR3, 18)
	c.write("ADC1", adcSQR3, 18)
	c.write("ADC1", adcCR1, sixBits)
	for _, expected := range []uint32{0, 0x7C} { // SWSTART has no effect in the write that sets ADON
		c.write("ADC1", adcCR2, adcOn|adcF4Start|adcLeftAligned)
		c.wait(mcu.Millisecond)
		c.expect("ADC1", adcDR, expected)
	}
	c.write("RCC", c.chip.family.rcc.resets[apb2], 1<<8, 0)
	c.expect("ADC2", adcSQR3, 0)
	c.expect("ADC", adcCommonCCR, 0)
}

// The registers of stream 0 in the F4 family.
const dmaS0CR, dmaS0NDTR, dmaS0PAR, dmaS0M0AR = 0x10, 0x14, 0x18, 0x1C

func (c idleChip) startStream(name string, peripheralAddress, control uint32) {
	c.write(name, dmaS0PAR, peripheralAddress)
	c.write(name, dmaS0M0AR, scratchRAM)
	c.write(name, dmaS0NDTR, 1)
	c.write(name, dmaS0CR, control|dmaEnable)
}

func TestF4ADCRepeatsItsDMARequestsOnlyWithDDS(t *testing.T) {
	for control, expected := range map[uint32]byte{0: 40, adcF4RepeatDMA: 80} {
		c := newIdleChip(t, &modelF407)
		c.startStream("DMA2", c.findAddress("ADC1", adcDR), dmaF4Circular)
		for channel := range uint32(2) {
			c.write("ADC1", adcSQR3, channel+1)
			c.write("ADC1", adcCR2, control|adcOn|adcDMA, control|adcOn|adcDMA|adcF4Start)
			c.wait(mcu.Millisecond)
		}
		word, _ := c.chip.readWord(scratchRAM)
		assert.Equal(t, expected, byte(word))
	}
}

// ST's HAL for the F1 family starts a conversion when it sets the bit DMA again, before it enables the channel.
func TestADCRequestWaitsForItsChannel(t *testing.T) {
	const ccr1, cndtr1, cpar1, cmar1 = 0x08, 0x0C, 0x10, 0x14
	c := newIdleChip(t, &modelF103)
	c.write("ADC1", adcSQR3, 1)
	c.write("ADC1", adcCR2, adcOn|adcDMA, adcOn|adcDMA)
	c.wait(mcu.Millisecond)
	c.write("DMA1", cpar1, c.findAddress("ADC1", adcDR))
	c.write("DMA1", cmar1, scratchRAM)
	c.write("DMA1", cndtr1, 2)
	c.write("DMA1", ccr1, dmaEnable)
	c.expect("DMA1", cndtr1, 1)
	word, _ := c.chip.readWord(scratchRAM)
	assert.Equal(t, byte(40), byte(word))
}

func TestF4StreamsHaveTheirRestrictions(t *testing.T) {
	const transferError, transferComplete = 1 << 3, 1 << 5
	c := newIdleChip(t, &modelF407)
	c.startStream("DMA1", flashBase, dmaF4MemoryToMemory)
	c.expectWarning("reaches only APB1")
	c.expect("DMA1", 0, transferError)

	c.startStream("DMA2", flashBase, dmaF4MemoryToMemory)
	c.expectBits("DMA2", 0, transferComplete, transferComplete)
	c.startStream("DMA2", c.findAddress("ADC1", adcDR), 0)
	c.expectWarning("while its flag TCIF is set")
	c.write("DMA2", dmaS0M0AR, 0)
	c.write("DMA2", dmaS0CR, dmaEnable|dmaF4FromMemory)
	c.expect("DMA2", dmaS0M0AR, scratchRAM)
	c.expect("DMA2", dmaS0CR, dmaEnable)
}

func TestIWDGStartsFromItsMaximumUnlessRefreshed(t *testing.T) {
	c := newIdleChip(t, &modelF103)
	c.write("IWDG", iwdgKR, iwdgUnlockKey)
	c.write("IWDG", iwdgRLR, 9)
	c.write("IWDG", iwdgKR, iwdgStartKey)
	assert.Equal(t, mcu.SelfReset, c.wait(mcu.Second).Reason)
	assert.EqualValues(t, 409_600, c.chip.Now()/mcu.Microsecond)
}

func TestPowerFlagsFollowTheirResets(t *testing.T) {
	c := newIdleChip(t, &modelF407)
	c.chip.Drive(wakeupPin, mcu.High)
	c.write("PWR", pwrCR, pwrBackupAccess)
	c.write("PWR", pwrCSR, pwrWakeupPinEnable|pwrBackupRegulator)
	const flags = pwrWakeupFlag | pwrWakeupPinEnable | pwrBackupRegulator
	c.expectBits("PWR", pwrCSR, flags, flags)
	c.chip.Reset()
	c.enableClocks()
	c.expectBits("PWR", pwrCSR, flags, pwrBackupRegulator)
}

// newCalendarChip returns a chip whose RTC runs from the LSE, and is locked.
func newCalendarChip(t *testing.T) idleChip {
	t.Helper()
	c := newIdleChip(t, &modelF407)
	c.write("PWR", pwrCR, pwrBackupAccess)
	c.write("RCC", c.chip.family.rcc.bdcr, rccRTCEnable|1<<8|rccLowSpeedOn)
	return c
}

func TestIgnoredWritesToTheCalendarWarn(t *testing.T) {
	c := newCalendarChip(t)
	c.write("RTC", rtcISR, 0)
	assert.Empty(t, c.warnings, "flags can be cleared without the keys")
	c.write("RTC", rtcCR, rtcAlarmA)
	c.expectWarning("RTC while it is locked")
	c.expect("RTC", rtcCR, 0)

	c.write("RTC", rtcWPR, 0xCA, 0x53)
	c.write("RTC", rtcTR, 0x12)
	c.expectWarning("outside initialization mode")
	c.write("RTC", rtcCR, rtcAlarmA|rtcTwelveHour)
	c.expect("RTC", rtcCR, rtcAlarmA)
	c.write("RTC", rtcALRMAR, 0x12)
	c.expectWarning("enabled alarm")
	c.expect("RTC", rtcALRMAR, 0)
	c.write("RTC", rtcALRMBSSR, 1<<24)
	c.expectWarning("sub-second alarm")

	c.write("RTC", rtcISR, rtcInitialize)
	c.chip.Reset()
	c.expectBits("RTC", rtcISR, rtcInitialize, 0)
}

func TestCalendarStaysLockedUntilTheDateIsRead(t *testing.T) {
	c := newCalendarChip(t)
	c.read("RTC", rtcSSR)
	c.wait(2500 * mcu.Millisecond)
	c.expect("RTC", rtcTR, 0)
	c.read("RTC", rtcDR)
	c.expect("RTC", rtcTR, 2)
}

func TestCalendarAddsAndSubtractsAnHour(t *testing.T) {
	c := newCalendarChip(t)
	c.write("RTC", rtcWPR, 0xCA, 0x53)
	c.write("RTC", rtcCR, rtcSubtractHour, rtcAddHour, rtcAddHour, rtcAddHour, rtcSubtractHour)
	c.expect("RTC", rtcTR, 0x02_0000)
	c.expect("RTC", rtcCR, 0)
}
