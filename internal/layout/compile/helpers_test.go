package compile_test

import (
	"bytes"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"oledsnake/internal/diag"
	"oledsnake/internal/layout"
	"oledsnake/internal/layout/compile"
	"oledsnake/internal/mcu/avr"
	"oledsnake/internal/mcu/firmware"
	"oledsnake/internal/oled"
	"oledsnake/internal/testkit"
)

const (
	sanitizerFlag = "-fsanitize=address,undefined"
	noRecoverFlag = "-fno-sanitize-recover=all"
)

// renderPreview returns the snapshots of the layout text with values, excluding those of states.
func renderPreview(tb testing.TB, text string, values map[string]string) []oled.Snapshot {
	tb.Helper()
	var log diag.Log
	var snapshots []oled.Snapshot
	for snapshot := range layout.Snapshots(tb.Context(), "f.layout", []byte(text), layout.Options{Set: values}, &log) {
		if snapshot.State != "" {
			break // which also skips the range checks
		}
		snapshots = append(snapshots, *snapshot)
	}
	require.NoError(tb, log.Err(), "with %q:\n%s", values, text)
	return snapshots
}

func compileLayout(tb testing.TB, name, text string, language compile.Language) string {
	tb.Helper()
	var log diag.Log
	code := layout.Compile(tb.Context(), name+".layout", []byte(text), layout.Options{}, language, &log)
	require.NoError(tb, log.Err(), text)
	return string(code)
}

func writeFile(tb testing.TB, dir, name, text string) {
	tb.Helper()
	require.NoError(tb, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
}

// runCommand runs command in dir and returns its standard output.
func runCommand(tb testing.TB, dir string, command ...string) []byte {
	tb.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		require.NoError(tb, err, "%s\n%s", &stderr, bytes.ToValidUTF8(output[max(len(output)-600, 0):], nil))
	}
	return output
}

// buildForUno compiles the C file to main.elf and returns a chip with that firmware loaded.
func buildForUno(tb testing.TB, dir, file string) *avr.Chip {
	tb.Helper()
	runCommand(tb, dir, "avr-gcc", "-mmcu=atmega328p", "-Os", "-std=gnu99", "-Wall", "-Wextra", "-Werror", file, "-o", "main.elf")
	content, err := os.ReadFile(filepath.Join(dir, "main.elf"))
	require.NoError(tb, err)
	image, err := firmware.Parse("main.elf", content)
	require.NoError(tb, err)
	program, err := avr.NewProgram(image)
	require.NoError(tb, err)
	chip, err := avr.New(program, avr.Config{Model: avr.ATmega328P}, testkit.Unconnected{})
	require.NoError(tb, err)
	return chip
}

// runToBreak runs chip, and returns true at a BREAK instruction or false if the program halts.
func runToBreak(tb testing.TB, chip *avr.Chip) bool {
	tb.Helper()
	const timeoutCycles = 100_000_000
	trap := chip.RunCycles(chip.Cycles() + timeoutCycles)
	if trap != avr.TrapBreak {
		require.Equal(tb, avr.TrapHalt, trap)
	}
	return trap == avr.TrapBreak
}

// readRegisterPair returns the 16-bit value in registers n and n+1.
func readRegisterPair(chip *avr.Chip, n int) int {
	return int(binary.LittleEndian.Uint16(chip.Data()[n:]))
}
