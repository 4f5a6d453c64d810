package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"oledsnake/internal/testkit"
)

// TestTheExampleSketch builds the sketch with the Arduino core. The Leonardo covers the USB serial port.
func TestTheExampleSketch(t *testing.T) {
	t.Parallel()
	testkit.RequireTool(t, "arduino-builder", "-version")
	for _, board := range []string{"uno", "leonardo"} {
		t.Run(board, func(t *testing.T) {
			t.Parallel()
			build := exec.Command("make", "check", "BOARD="+board, "BUILD="+t.TempDir())
			build.Dir = filepath.Join(repositoryRoot, "examples", "firmware", "thermometer")
			output, err := build.CombinedOutput()
			require.NoError(t, err, "%s", output)
		})
	}
}

func TestHostBuildMatchesTheAVRGolden(t *testing.T) {
	t.Parallel()
	testkit.RequireTool(t, "g++", "--version")
	base := filepath.Join(repositoryRoot, "examples", "firmware", "thermometer", "thermometer")
	dir := t.TempDir()
	toHostBuild := strings.NewReplacer("firmware thermometer.ino.elf", "sketch "+strconv.Quote(base+".ino"))
	for _, extension := range []string{".scenario", ".scenario.golden"} {
		text, err := os.ReadFile(base + extension + ".in")
		require.NoError(t, err)
		writeFile(t, dir, "a"+extension, toHostBuild.Replace(string(text)))
	}
	runOledsnake(t, "", "check", "--strict", dir)
}
