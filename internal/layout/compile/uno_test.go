package compile_test

import (
	"debug/elf"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/layout/compile"
	"oledsnake/internal/testkit"
)

// resourceUsage is the cycles, added flash and added static RAM for drawing the dashboard on an Uno.
type resourceUsage struct {
	cycles, flash, ram int
}

// The inputs are global and behind a memory barrier, which prevents constant folding.
const unoProgram = `
	#include "dashboard.h"
	uint8_t buffer[1024];
	dashboard_inputs in;
	int main(void) {
		in = dashboard_defaults();
		asm volatile("break" ::: "memory");
		DRAW;
		asm volatile("movw r24, %0 \n break" :: "r"(buffer) : "r24", "r25", "memory");
	}
`

func measureDashboard(tb testing.TB) resourceUsage {
	tb.Helper()
	testkit.RequireTool(tb, "avr-gcc", "--version")
	text, err := os.ReadFile("testdata/dashboard.layout")
	require.NoError(tb, err)
	dir := tb.TempDir()
	writeFile(tb, dir, "dashboard.h", compileLayout(tb, "dashboard", string(text), compile.C))

	writeFile(tb, dir, "main.c", "#define DRAW\n"+unoProgram)
	buildForUno(tb, dir, "main.c")
	baselineFlash, baselineRAM := readSizes(tb, dir)
	writeFile(tb, dir, "main.c", "#define DRAW dashboard_draw_live(buffer, &in)\n"+unoProgram)
	chip := buildForUno(tb, dir, "main.c")
	flash, ram := readSizes(tb, dir)

	require.True(tb, runToBreak(tb, chip))
	start := chip.Cycles()
	require.True(tb, runToBreak(tb, chip))
	expected := renderPreview(tb, string(text), nil)[0].Frame.Bitmap().Bytes()
	require.Equal(tb, expected, chip.Data()[readRegisterPair(chip, 24):][:len(expected)])
	return resourceUsage{cycles: int(chip.Cycles() - start), flash: flash - baselineFlash, ram: ram - baselineRAM}
}

// readSizes returns the flash and static RAM sizes of main.elf in dir.
func readSizes(tb testing.TB, dir string) (flash, ram int) {
	tb.Helper()
	file, err := elf.Open(filepath.Join(dir, "main.elf"))
	require.NoError(tb, err)
	defer file.Close()
	measureSize := func(name string) int {
		if section := file.Section(name); section != nil {
			return int(section.Size)
		}
		return 0
	}
	return measureSize(".text") + measureSize(".data"), measureSize(".data") + measureSize(".bss")
}

// The cycle count is emulated, so it is deterministic for a given compiler version.
func TestDashboardCyclesAndFlashOnUno(t *testing.T) {
	usage := measureDashboard(t)
	assert.LessOrEqual(t, usage.cycles, 25_000)
	assert.LessOrEqual(t, usage.flash, 2400)
	assert.Zero(t, usage.ram)
}

func BenchmarkDashboardOnAnUno(b *testing.B) {
	usage := measureDashboard(b)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(usage.cycles), "cycles")
	b.ReportMetric(float64(usage.flash), "flash-bytes")
	b.ReportMetric(float64(usage.ram), "RAM-bytes")
}
