package stm32

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/cortexm"
	"oledsnake/internal/mcu/firmware"
)

var (
	_ mcu.Inspector    = (*Chip)(nil)
	_ mcu.Resetter     = (*Chip)(nil)
	_ mcu.Storage      = (*Chip)(nil)
	_ mcu.TimerOutputs = (*Chip)(nil)
	_ mcu.Waiter       = (*Chip)(nil)
)

func TestIdleSkippingAndRunLengthsChangeNothing(t *testing.T) {
	inputs := []string{"0", "1", "2", "W"}
	for _, c := range peripheralCases {
		inputs = append(inputs, c.input)
	}
	for _, file := range []string{labF103, labF407} {
		for _, input := range inputs {
			const duration = 60 * mcu.Millisecond
			random := rand.New(rand.NewPCG(1, 2))
			record := func(config Config, maxStep mcu.Time) (timeline string, cycleCount int64) {
				circuit := startLab(t, file, input, config)
				for chip := circuit.chip; chip.Now() < duration; {
					chip.Run(min(chip.Now()+1+mcu.Time(random.Int64N(int64(maxStep))), duration))
				}
				return circuit.timeline.String(), circuit.chip.Cycles()
			}
			expected, expectedCycleCount := record(Config{DisableSkipping: true}, 1000*mcu.Second)
			for _, maxStep := range []mcu.Time{1000 * mcu.Second, 200 * mcu.Microsecond} {
				actual, cycleCount := record(Config{}, maxStep)
				require.Equal(t, expected, actual, "case %s of %s", input, file)
				require.Equal(t, expectedCycleCount, cycleCount, "case %s of %s", input, file)
			}
		}
	}
}

func TestIdleLoopIsSkipped(t *testing.T) {
	const day = 24 * 3600 * mcu.Second // executing its cycles would exceed the test's timeout
	circuit, _ := runLab(t, labF407, "", day)
	assert.InDelta(t, 24*3600*16e6, circuit.chip.Cycles(), 20)
}

func TestFaultsNameTheirCauseAndFunction(t *testing.T) {
	for _, c := range []struct {
		input           string
		reason          mcu.Reason
		cause, location string
	}{
		{"A", mcu.Crashed, "HardFault: it reads from the invalid address 0x30000004", `^in read_invalid_address \(address 0x0800`},
		{"B", mcu.Crashed, "HardFault: it jumps to the even address 0x00000000", "^in run_case"},
		{"C", mcu.Faulted, "the main stack overflows its limit of 0x200004", "^in recurse"},
		{"D", mcu.Crashed, "an interrupt that has no handler, EXTI1_IRQHandler", "^$"},
		{"E", mcu.Crashed, "halts in its error handler", `^in Error_Handler .* called from main > run_case\)`},
		{"F", mcu.Faulted, "halts in its error handler", `^in assert_failed .* called from main > run_case\)`},
	} {
		for file, flags := range powerOnFlags {
			circuit, stop := runLab(t, file, c.input, mcu.Second)
			assert.Equal(t, c.reason, stop.Reason, c.input)
			assert.Contains(t, stop.Cause, c.cause)
			assert.NotEmpty(t, stop.Fix)
			assert.Regexp(t, c.location, stop.Location)
			if c.reason == mcu.Crashed {
				assert.Equal(t, stop, circuit.chip.Run(2*mcu.Second))
				circuit.chip.Reset()
				assert.Equal(t, flags+" 0 0 ", circuit.runCase("?"))
			}
		}
	}
}

func TestMisconfiguredPeripheralsWarnAndMatchHardware(t *testing.T) {
	for _, c := range []struct {
		file, input, expectedOutput string
		expectedWarnings            []string
	}{
		{labF103, "G", "0 ", []string{"uses TIM2 while its clock is disabled.*set bit 0 of RCC_APB1ENR"}},
		{labF103, "H", "", []string{"I2C1, but its SCL is connected to no pin; set PB6 to an alternate function", "its SDA"}},
		{labF407, "H", "", []string{"set PB6 to alternate function 4, or PB8", "its SDA"}},
		{labF407, "K", "", []string{"uses the DAC, which is not modelled", "register of TIM3 at offset 0x48, which is not modelled"}},
		{labF103, "M", "0 ", []string{"drives PB3, which the debug port is using"}},
		{labF407, "M", "1 ", nil},
	} {
		circuit, _ := runLab(t, c.file, c.input, 10*mcu.Millisecond)
		assert.Equal(t, c.expectedOutput, circuit.serial.String())
		assert.Empty(t, circuit.traffic.String())
		require.Len(t, circuit.warnings, len(c.expectedWarnings), c.input)
		for i, pattern := range c.expectedWarnings {
			assert.Regexp(t, pattern, circuit.warnings[i])
		}
	}
}

func TestI2CTargetModeWarns(t *testing.T) {
	const i2c1 = 0x4000_5400
	const listen = i2cEnable | i2cACK
	for name, c := range map[string]struct {
		writes          [][2]uint32
		pollsStatus     bool
		expectedWarning string
	}{
		"I2C target, polling": {writes: [][2]uint32{{i2c1, listen}}, pollsStatus: true, expectedWarning: "target (slave) mode of I2C1"},
		"I2C target, interrupt": {
			writes: [][2]uint32{{i2c1, listen}, {i2c1 + i2cCR2, i2cEventInterrupt}}, expectedWarning: "target (slave) mode of I2C1",
		},
		"idle I2C controller": {writes: [][2]uint32{{i2c1, listen}}},
		"I2C controller":      {writes: [][2]uint32{{i2c1, listen}, {i2c1 + i2cCR2, i2cEventInterrupt}, {i2c1, listen | i2cStart}, {i2c1, listen}}},
	} {
		for _, file := range []string{labF103, labF407} {
			circuit, _ := runLab(t, file, "", mcu.Millisecond)
			chip := circuit.chip
			bus := systemBus{chip}
			bus.Write(chip.rcc.base+chip.family.rcc.enables[apb1], 4, 0xFFFF_FFFF)
			for _, write := range c.writes {
				bus.Write(write[0], 4, write[1])
			}
			if c.pollsStatus {
				bus.Read(i2c1+i2cSR1, 4)
			}
			chip.Run(mcu.Second)
			if warnings := strings.Join(circuit.warnings, "\n"); c.expectedWarning == "" {
				assert.NotContains(t, warnings, "not modelled", name)
			} else {
				assert.Contains(t, warnings, c.expectedWarning, name)
			}
		}
	}
}

func TestRepeatedEraseClearsEachWriteWithoutCopyingTheSector(t *testing.T) {
	const sectorAddress, eraseSector7, programWord = flashBase + 0x6_0000, 1<<16 | 7<<3 | flashPageErase, 2<<8 | flashProgram
	chip := startLab(t, labF407, "", Config{}).chip
	bus := systemBus{chip}
	control := chip.flash.base + flashCR
	bus.Write(chip.flash.base+flashKEYR, 4, flashKey1)
	bus.Write(chip.flash.base+flashKEYR, 4, flashKey2)
	for i := range uint32(3) {
		bus.Write(control, 4, programWord)
		bus.Write(sectorAddress+0x800, 4, i)
		assert.EqualValues(t, i, chip.StorageBytes()[0x6_0800])
		bus.Write(control, 4, eraseSector7)
		assert.True(t, isErased(chip.core.Flash()[0x6_0000:]))
		assert.True(t, isErased(chip.StorageBytes()))
	}
	assert.Zero(t, testing.AllocsPerRun(10, func() { bus.Write(control, 4, eraseSector7) }))
}

func TestWaitNamesItsFlagOrPin(t *testing.T) {
	for input, expected := range map[string]string{
		"":  "polls the flag RXNE of USART1_SR",
		"H": "polls the flag SB of I2C1_SR1",
		"J": "polls PB5",
		"r": "sleeps in Stop mode",
	} {
		for _, file := range []string{labF103, labF407} {
			circuit, _ := runLab(t, file, input, 100*mcu.Millisecond)
			assert.Equal(t, expected, circuit.chip.DescribeWait())
			assert.Equal(t, input == "J", circuit.readPins.Contains(16+5))
		}
	}
}

func TestFreeRAMIsKnownOnlyFromSymbols(t *testing.T) {
	circuit, _ := runLab(t, labF103, "", mcu.Millisecond)
	byteCount, ok := circuit.chip.MinFreeRAM()
	assert.True(t, ok)
	assert.InDelta(t, 8192-1040, byteCount, 100)

	circuit, _ = runLab(t, "lab-f103.hex", "", mcu.Millisecond)
	_, ok = circuit.chip.MinFreeRAM()
	assert.False(t, ok)
}

func TestEveryFileFormatRuns(t *testing.T) {
	for _, file := range []string{"lab-f103.hex", "lab-bootloaded.elf", "lab-bootloaded.bin"} {
		circuit, _ := runLab(t, file, "x", 10*mcu.Millisecond)
		assert.Equal(t, "0 2 6 ", circuit.serial.String(), file)
	}
}

func TestRawBinaryIsPlacedWhereItsVectorsMatchHandlers(t *testing.T) {
	const endlessLoop, push, resetIndex, defaultIndex, lastIndex = 0xE7FE, 0xB510, 0x800, 0x810, 0x900
	for _, offset := range []uint32{0, 0x400, 0x8000} {
		data := slices.Repeat([]byte{0x00, 0xBF}, 0x800)
		for index, instruction := range map[int]uint16{
			resetIndex: push, defaultIndex: endlessLoop, lastIndex: push, lastIndex - 0x400: endlessLoop, // the last is not a handler
		} {
			binary.LittleEndian.PutUint16(data[index:], instruction)
		}
		base := flashBase + offset + 1
		vectors := slices.Concat([]uint32{0x2000_1000, base + resetIndex}, slices.Repeat([]uint32{base + defaultIndex}, 56), []uint32{base + lastIndex})
		_, err := binary.Encode(data, binary.LittleEndian, vectors)
		require.NoError(t, err)
		program := &Program{Image: &firmware.Image{IsRaw: true}, Flash: data, vectors: readVectors(data)}
		program.relocateBinary()
		assert.Equal(t, offset, program.vectorOffset)
	}
}

// buildImage returns an image that has irqCount vectors, of which those of unusedIRQs are 0, and then constants.
func buildImage(irqCount int, unusedIRQs []int, constants ...uint32) *firmware.Image {
	words := slices.Concat([]uint32{0x2000_1000}, slices.Repeat([]uint32{flashBase + 0x101}, 15+irqCount), []uint32{0xE7FE_E7FE}, constants)
	for _, irq := range unusedIRQs {
		words[16+irq] = 0
	}
	data, _ := binary.Append(nil, binary.LittleEndian, words)
	return &firmware.Image{File: "f", Segments: []firmware.Segment{{Address: flashBase, Data: data}}}
}

func TestChipIsIdentifiedFromTheImage(t *testing.T) {
	const movwR3, movtR3 = 0x0300_F643, 0x0302_F2C4 // 0x40023800
	withSymbol := buildImage(82, nil, 0x4002_1000)
	withSymbol.Symbols = []firmware.Symbol{{Name: "../Core/system_stm32g4xx.c"}}
	inOtherMemory := buildImage(32, nil)
	inOtherMemory.Segments[0].Address = 0x1000_0000
	for expected, image := range map[string]*firmware.Image{
		"^STM32F103":                   buildImage(43, nil, 0x4002_1018, 0x4001_0C00),
		"^STM32F401":                   buildImage(85, []int{39}, 0x4002_3800),
		"^STM32F411":                   buildImage(86, []int{39}, 0x4002_3830, 0x4002_1000),
		"^STM32F407":                   buildImage(82, nil, movwR3, movtR3),
		"built for an STM32F0,":        buildImage(32, nil, 0x4002_1000, 0x4800_0400),
		"built for an STM32F3, L4 or":  buildImage(82, nil, 0x4002_1000, 0x4800_0400),
		"built for an STM32L0, G0 or":  buildImage(32, nil, 0x4002_1000, 0x5000_0400),
		"built for an STM32L1,":        buildImage(57, nil, 0x4002_3800),
		"built for an STM32F7,":        buildImage(110, nil, 0x4002_3800),
		"built for an STM32H7,":        buildImage(150, nil, 0x5802_4400),
		"built for an STM32G4,":        withSymbol,
		"an ARM chip that is not an S": inOtherMemory,
	} {
		if program, err := NewProgram(image); err != nil {
			assert.Regexp(t, expected, err.Error())
		} else {
			assert.Regexp(t, expected, program.Model.Name)
		}
	}
}

func TestRandomRegisterAccessesNeitherPanicNorHang(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		chip := startLab(t, []string{labF103, labF407}[seed%2], "", Config{}).chip
		bus := systemBus{chip}
		for range 40 {
			for _, offset := range chip.family.rcc.enables[ahb:] {
				bus.Write(chip.rcc.base+offset, 4, 0xFFFF_FFFF)
			}
			d := chip.devices[random.IntN(len(chip.devices))]
			for range 100 {
				size := []uint32{1, 2, 4, 4, 4}[random.IntN(5)]
				address := d.base + random.Uint32N(4<<random.IntN(7))&^(size-1)
				bus.Read(address, size)
				values := []uint32{random.Uint32(), random.Uint32N(8), address + 4, 0x2000_1000, 1 << random.IntN(32)}
				bus.Write(address, size, values[random.IntN(len(values))]&cortexm.MakeMask(8*size))
			}
			chip.Drive(mcu.Pin(random.IntN(48)), mcu.Level(random.IntN(3)))
			deadline := chip.Now() + 100*mcu.Microsecond
			if chip.Run(deadline).Reason == mcu.DeadlineReached {
				require.GreaterOrEqual(t, chip.Now(), deadline)
			}
			_ = chip.DescribeWait()
		}
	}
}

// FuzzImage overwrites part of a working image with patch, so that inputs stay small and most of them execute.
func FuzzImage(f *testing.F) {
	programs := []*Program{loadProgram(f, labF103), loadProgram(f, labF407)}
	for i, c := range peripheralCases {
		f.Add(uint8(i), uint16(0x100*i), []byte{0x00, 0xBF}, c.input)
	}
	f.Fuzz(func(t *testing.T, variant uint8, offset uint16, patch []byte, input string) {
		original := programs[variant%2]
		data := slices.Clone(original.Flash)
		copy(data[int(offset)%len(data):], patch)
		if variant < 0xF0 { // with the address of GPIOA in an aligned word, NewProgram omits the costly traceStartup
			data = binary.LittleEndian.AppendUint32(append(data, make([]byte, -len(data)&3)...), 0x4001_0800)
		}
		image := &firmware.Image{File: "f", Segments: []firmware.Segment{{Address: flashBase, Data: data}}, IsRaw: variant&2 != 0}
		if !image.IsRaw {
			image.Symbols = original.Image.Symbols
		}
		program, err := NewProgram(image)
		if err != nil {
			return
		}
		model := *original.Model
		model.flashSize = 64 << 10 // allocating the whole flash would dominate the time of an input
		circuit := &testCircuit{}
		if circuit.chip, err = New(program, Config{Model: &model}, circuit); err != nil {
			return
		}
		circuit.chip.SendSerial([]byte(input))
		circuit.chip.Run(2 * mcu.Millisecond)
		assert.NotEmpty(t, circuit.chip.Location())
	})
}

// Goldens depend on the timing model, so this count must not change.
func TestTimingModelIsStable(t *testing.T) {
	circuit, _ := runLab(t, labF103, "10", 400*mcu.Millisecond)
	events := strings.Split(strings.TrimSpace(circuit.timeline.String()), "\n")
	assert.Equal(t, "1347846 stop", events[len(events)-1])
}
