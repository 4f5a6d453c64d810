package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"oledsnake/internal/testkit"
)

// compiledExamples maps the directory of each example with a compiled layout to the layout's name.
var compiledExamples = map[string]string{"thermostat": "home", "settings": "menu"}

// TestCompiledExamplesAreUpToDate compares the committed firmware and header with their layout.
func TestCompiledExamplesAreUpToDate(t *testing.T) {
	t.Parallel()
	for example, name := range compiledExamples {
		dir := filepath.Join(repositoryRoot, "examples", example)
		runOledsnake(t, "", "check", "--strict", dir, fmt.Sprint("--update=", *update))
		runOledsnake(t, "", "compile", "--strict", "--check", filepath.Join(dir, name+".layout"), "-o", filepath.Join(dir, name+".h"))
	}
}

func TestCompiledExamplesBuild(t *testing.T) {
	t.Parallel()
	testkit.RequireTool(t, "sh", "-c", "avr-gcc --version && make --version")
	for example := range compiledExamples {
		dir := t.TempDir()
		require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join(repositoryRoot, "examples", example))))
		output, err := exec.Command("make", "-B", "-C", dir).CombinedOutput()
		require.NoError(t, err, "%s", output)
		runOledsnake(t, "", "check", "--strict", dir)
	}
}
