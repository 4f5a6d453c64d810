//go:build unix

package main

import (
	"archive/zip"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"oledsnake/internal/testkit"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// writeFaultScenario writes a scenario that sends command to faults.c, and returns its directory.
func writeFaultScenario(t *testing.T, command string) string {
	t.Helper()
	directory := t.TempDir()
	writeFile(t, directory, "faults.elf", readText(t, repositoryRoot, "testdata/firmware/faults.elf"))
	writeFile(t, directory, "fault.scenario", "oledsnake scenario 1\nfirmware faults.elf\nserial "+command)
	return directory
}

func TestErasedEEPROMDoesNotRevertToTheImageDefaults(t *testing.T) {
	t.Parallel()
	directory := writeFaultScenario(t, "e")
	term := startRun(t, directory, "fault.scenario")
	term.WaitForText("default")
	term.WaitUntil("the EEPROM files", func() bool {
		paths, _ := filepath.Glob(filepath.Join(directory, "state/oledsnake/eeprom/*.bin"))
		return len(paths) == 2
	})
	quitRun(t, term)

	term = startRun(t, directory, "fault.scenario", "--record", "recorded.scenario")
	term.WaitForText("changed")
	quitRun(t, term)
	assert.Contains(t, readText(t, directory, "recorded.scenario"), "\neeprom 000 ff\n")
}

func TestFullDiskKeepsTheStoredEEPROM(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	writeFile(t, directory, "lab.hex", readText(t, repositoryRoot, "testdata/firmware/lab-atmega328p.hex"))
	writeFile(t, directory, "count.scenario", "oledsnake scenario 1\nfirmware lab.hex\nserial 0e") // increments a byte at each start
	readFiles := func() (contents []string) {
		paths, _ := filepath.Glob(filepath.Join(directory, "state/oledsnake/eeprom/*.bin"))
		for _, path := range paths {
			contents = append(contents, readText(t, path))
		}
		return contents
	}
	term := startRun(t, directory, "count.scenario")
	term.WaitUntil("the EEPROM files", func() bool { return len(readFiles()) == 2 })
	quitRun(t, term)
	expected := readFiles()

	cmd := exec.Command("sh", "-c", "ulimit -f 1; exec oledsnake run count.scenario")
	cmd.Dir = directory
	cmd.Env = []string{"XDG_STATE_HOME=" + filepath.Join(directory, "state")}
	term = testkit.Start(t, 132, 48, cmd)
	term.WaitForText("cannot save the EEPROM")
	quitRun(t, term)
	assert.Equal(t, expected, readFiles())
}

// state.zip is a state directory with an EEPROM saved by 0.2.0 and an STM32 flash saved by 0.3.0. Its file names are
// hashes of the firmware images beside it, so those images must not be rebuilt.
func TestStoredEEPROMAndFlashAreRestored(t *testing.T) {
	t.Parallel()
	sampleDirectory := filepath.Join(repositoryRoot, "testdata/stored/firmware")
	for image, expectedLine := range map[string]string{
		"lab-atmega328p.hex": "\neeprom 120 ff ff ff 00 ff ",
		"lab-f103.hex":       "\neeprom 8000 00 00 ff ",
	} {
		t.Run(image, func(t *testing.T) {
			t.Parallel()
			archive, err := zip.OpenReader(filepath.Join(sampleDirectory, "state.zip"))
			require.NoError(t, err)
			defer archive.Close()
			directory := t.TempDir()
			require.NoError(t, os.CopyFS(filepath.Join(directory, "state"), archive))

			term := startRun(t, directory, filepath.Join(sampleDirectory, image), "--record", "recorded.scenario")
			term.WaitForText("is running")
			quitRun(t, term)
			assert.Contains(t, readText(t, directory, "recorded.scenario"), expectedLine)
		})
	}
}

func TestRunContinuesAfterAReset(t *testing.T) {
	t.Parallel()
	directory := writeFaultScenario(t, "d")
	term := startRun(t, directory, "fault.scenario")
	term.WaitForText("warning: the watchdog")
	term.WaitForText("faults.elf is running")
	quitRun(t, term)

	term = startRun(t, directory, "fault.scenario", "--allow-reset", "--record", "recorded.scenario")
	term.WaitForText("faults.elf is running")
	quitRun(t, term)
	assert.Contains(t, readText(t, directory, "recorded.scenario"), "\nallow reset\n")
}
