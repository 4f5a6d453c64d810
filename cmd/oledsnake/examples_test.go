//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/testkit"
)

// TestDriverExamples checks the scenario of each example whose tools are installed.
func TestDriverExamples(t *testing.T) {
	t.Parallel()
	for name, probeCommand := range map[string][]string{
		"go":          {"go", "version"},
		"c":           {"sh", "-c", "cc --version && make --version"},
		"python":      {testkit.Python, "-c", "import luma.oled"},
		"micropython": {"micropython", "--version"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testkit.RequireTool(t, probeCommand...)
			directory := filepath.Join(repositoryRoot, "examples", "drivers", name)
			runOledsnake(t, "", "check", "--strict", directory, fmt.Sprint("--update=", *update))
		})
	}
}

func TestSketchExamples(t *testing.T) {
	t.Parallel()
	testkit.RequireTool(t, "g++", "--version")
	runOledsnake(t, "", "check", "--strict", filepath.Join(repositoryRoot, "examples", "sketches"), fmt.Sprint("--update=", *update))
}

// TestByteOrdersAgreeWithPillowAndLuma compares exported bytes with those libraries' encodings of the same image.
func TestByteOrdersAgreeWithPillowAndLuma(t *testing.T) {
	t.Parallel()
	testkit.RequireTool(t, testkit.Python, "-c", "import luma.oled, PIL")
	dir := t.TempDir()
	layout := filepath.Join(repositoryRoot, "examples/layouts/dashboard.layout")
	runOledsnake(t, "", "render", layout, "--theme", "white", "-o", filepath.Join(dir, "screen.png"))
	pack := exec.Command(testkit.Python, filepath.Join(repositoryRoot, "testdata/peers/pack.py"))
	pack.Dir = dir
	out, err := pack.CombinedOutput()
	require.NoError(t, err, "%s", out)

	for _, order := range []string{"ssd1306", "adafruit", "u8g2"} {
		expected, err := os.ReadFile(filepath.Join(dir, order+".bin"))
		require.NoError(t, err)
		assert.Equal(t, expected, []byte(runOledsnake(t, "", "render", layout, "--format", "bin", "--order", order)), order)
	}
	odd := runOledsnake(t, "", "render", filepath.Join(dir, "odd.png"), "--format", "text")
	assert.Equal(t, odd, runOledsnake(t, "", "render", filepath.Join(dir, "odd.xbm"), "--format", "text"))
	assert.Equal(t, odd, runOledsnake(t, "", "render", filepath.Join(dir, "odd.bin"),
		"--size", "37x21", "--in-order", "adafruit", "--format", "text"))
}
