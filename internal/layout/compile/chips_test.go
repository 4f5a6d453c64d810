package compile_test

import (
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/layout/compile"
	"oledsnake/internal/mcu"
	"oledsnake/internal/mcu/firmware"
	"oledsnake/internal/mcu/stm32"
	"oledsnake/internal/testkit"
)

func TestCOn8051MatchesPreview(t *testing.T) {
	testkit.RequireTool(t, "sdcc", "--version")
	testkit.RequireTool(t, "s51", "-v")
	t.Parallel()
	// The simulator's interface is one byte of external RAM: 'w' writes the next byte to a file, and 's' stops.
	const harness = `
		#include <stdint.h>
		#include <string.h>
		#define __attribute__(x)
		#define EXIT simulator = 's'
		static volatile __xdata __at(0xffff) uint8_t simulator;
		static __xdata uint8_t memory[1024];
		static uint8_t *acquire_buffer(int size) { return (uint8_t *)memset(memory, 0x55, size); }
		static void output_buffer(uint8_t *buffer, int size) {
			while (size--) { simulator = 'w'; simulator = *buffer++; }
		}
	`
	// The simulator is slow, so by default this runs no random layout.
	for _, s := range append(generateSamples(*layoutCount/50), buildRoutineSample("portrait", "rotate 90")) {
		t.Run(s.name, func(t *testing.T) {
			dir := t.TempDir()
			cases := writeCProgram(t, dir, harness, []sample{{s.name, s.text, s.values[:1]}})
			runCommand(t, dir, "sdcc", "--Werror", "--model-large", "main.c")
			simulator := exec.Command("s51", "-t", "C52", "-I", "if=xram[0xffff],out=frames", "-c", "-", "main.ihx")
			simulator.Dir = dir
			simulator.Stdin = strings.NewReader("step 30000000\nquit\n")
			require.NoError(t, simulator.Run())
			output, err := os.ReadFile(filepath.Join(dir, "frames"))
			require.NoError(t, err)
			requireFramesMatch(t, cases, output)
		})
	}
}

func TestESP8266TablesAreInFlash(t *testing.T) {
	testkit.RequireTool(t, "xtensa-lx106-elf-gcc", "--version")
	t.Parallel()
	dir := t.TempDir()
	// The compiler's package has no C library.
	writeFile(t, dir, "string.h", "#include <stddef.h>\n#define memset __builtin_memset\n"+
		"#define memcpy __builtin_memcpy\n#define memmove __builtin_memmove\n")
	writeFile(t, dir, "all.c", writeDrawFunctions(t, dir, generateSamples(*layoutCount/8)))
	runCommand(t, dir, "xtensa-lx106-elf-gcc", "-I.", "-ffreestanding", "-Os", "-Wall", "-Wextra", "-Werror", "-c", "all.c")

	object, err := elf.Open(filepath.Join(dir, "all.o"))
	require.NoError(t, err)
	defer object.Close()
	require.NotNil(t, object.Section(".irom.text"))
	for _, section := range object.Sections {
		if section.Flags&elf.SHF_ALLOC != 0 && section.Size > 0 {
			assert.Regexp(t, `^\.(text|literal|irom\.text)`, section.Name)
		}
	}
}

// The host executes the ESP8266's word-sized reads, because no emulator for that chip is available.
func TestESP8266FlashReadsMatchPreview(t *testing.T) {
	testkit.RequireTool(t, "gcc", "--version")
	t.Parallel()
	dir := t.TempDir()
	cases := writeCProgram(t, dir, hostHarness, append(generateSamples(2), buildSweepSamples()[0]))
	runCommand(t, dir, "gcc", "-D__XTENSA_CALL0_ABI__", "main.c", "-o", "main")
	requireFramesMatch(t, cases, runCommand(t, dir, "./main"))
}

// writeDrawFunctions writes the headers of samples, and returns a source file with a function that draws each.
func writeDrawFunctions(t *testing.T, dir string, samples []sample) string {
	t.Helper()
	var program string
	for _, s := range samples {
		writeFile(t, dir, s.name+".h", compileLayout(t, s.name, s.text+"frame end", compile.C))
		program += fmt.Sprintf(`#include "%[1]s.h"
			void %[1]s(uint8_t *buffer, const %[1]s_inputs *in) { %[1]s_draw_end(buffer, in); }
			`, s.name)
	}
	return program
}

// serialRecorder is a circuit that records the serial output.
type serialRecorder struct {
	testkit.Unconnected
	output []byte
}

func (r *serialRecorder) WriteSerial(data []byte) { r.output = append(r.output, data...) }

func TestCOnSTM32MatchesPreview(t *testing.T) {
	testkit.RequireTool(t, "arm-none-eabi-gcc", "--version")
	t.Parallel()
	// The start-up code is in the harness, and the frames are sent through USART1 on PA9.
	const harness = `
		#include <stdint.h>
		#include <string.h>
		#define REGISTER(address) (*(volatile uint32_t *)(address))
		#define EXIT for (;;)
		int main(void);
		void reset(void) {
			REGISTER(0x40021018) = 0x4004;     /* RCC_APB2ENR: USART1 and GPIOA */
			REGISTER(0x40010804) = 0x444444b4; /* GPIOA_CRH */
			REGISTER(0x40013808) = 16;         /* USART1_BRR */
			REGISTER(0x4001380c) = 0x2008;     /* USART1_CR1: UE and TE */
			main();
		}
		__attribute__((section(".vectors"), used)) static const void *const vectors[] = {(void *)0x20005000, reset};
		static uint8_t *acquire_buffer(int size) { return (uint8_t *)memset((void *)0x20000000, 0x55, size); }
		static void output_buffer(uint8_t *buffer, int size) {
			while (size--) {
				while (!(REGISTER(0x40013800) & 0x80)) {}
				REGISTER(0x40013804) = *buffer++;
			}
		}
	`
	for samples := range slices.Chunk(append(generateSamples(*layoutCount/4), buildRoutineSample("upright", "")), 7) {
		dir := t.TempDir()
		cases := writeCProgram(t, dir, harness, samples)
		writeFile(t, dir, "main.ld", "ENTRY(reset) SECTIONS { .text 0x08000000 : { KEEP(*(.vectors)) *(.text* .rodata*) } }")
		runCommand(t, dir, "arm-none-eabi-gcc", "-mcpu=cortex-m3", "-mthumb", "-Os", "-Wall", "-Wextra", "-Werror",
			"-nostartfiles", "-T", "main.ld", "main.c", "-o", "main.elf")
		content, err := os.ReadFile(filepath.Join(dir, "main.elf"))
		require.NoError(t, err)
		image, err := firmware.Parse("main.elf", content)
		require.NoError(t, err)
		program, err := stm32.NewProgram(image)
		require.NoError(t, err)
		var serial serialRecorder
		chip, err := stm32.New(program, stm32.Config{Model: stm32.FindModel("STM32F103")}, &serial)
		require.NoError(t, err)
		chip.Run(60 * mcu.Second)
		requireFramesMatch(t, cases, serial.output)
	}
}
