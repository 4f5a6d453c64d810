//go:build unix

package oledtest_test

import (
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/oledtest"
)

// TestFailedUpdatePreservesGoldenAndFails simulates a full disk with a file size limit, in a child process.
func TestFailedUpdatePreservesGoldenAndFails(t *testing.T) {
	const childVariable = "OLEDSNAKE_TEST_CHILD"
	if os.Getenv(childVariable) != "" {
		oledtest.Golden(t, "a", newRowImage(slices.Repeat([]color.Color{color.White}, 2000)...))
		return
	}
	testProgram, err := os.Executable()
	require.NoError(t, err)
	startUpdating(t)
	oledtest.Golden(t, "a", newRowImage(color.White))

	t.Setenv(childVariable, "1")
	output, err := exec.Command("sh", "-c", `ulimit -f 1; exec "$0" -test.run "$1"`, testProgram, t.Name()).CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(output), "cannot write testdata/a.frames: file too large")
	paths, err := filepath.Glob("testdata/*")
	require.NoError(t, err)
	assert.Equal(t, []string{"testdata/a.frames"}, paths)
	text, err := os.ReadFile("testdata/a.frames")
	require.NoError(t, err)
	assert.Equal(t, "frame a\n#\n", string(text))
}
