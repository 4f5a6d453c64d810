//go:build unix

package main

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/testkit"
)

// hookedCompiler runs the next g++ on PATH. It evaluates $HOOK once that has written the sketch's object or executable.
const hookedCompiler = `#!/bin/sh
ulimit -f "${FILE_SIZE_LIMIT:-unlimited}"
PATH=${PATH#*:} g++ "$@" || exit
for output; do :; done
case "$*" in
*sketch.ino.cpp*) stage=compile ;;
*/sketch) stage=link ;;
*) exit ;;
esac
eval "$HOOK"
`

// createUncachedSketch returns a scenario whose sketch is in no cache entry, and checks the sketch's output.
func createUncachedSketch(t *testing.T) (scenarioPath string) {
	t.Helper()
	testkit.RequireTool(t, "g++", "--version")
	dir, token := t.TempDir(), rand.Text()
	writeFile(t, dir, "a.ino", fmt.Sprintf("void setup() { puts(%q); }\nvoid loop() {}\n", token))
	return writeFile(t, dir, "a.scenario", fmt.Sprintf("oledsnake scenario 1\nsketch a.ino\nwait 10\nexpect output %q\n", token))
}

// createRenderCommand returns a command whose g++ is hookedCompiler. Its cache keys are those of the real g++.
func createRenderCommand(t *testing.T, scenarioPath, hook string) *exec.Cmd {
	t.Helper()
	dir := t.TempDir()
	writeFile(t, dir, "g++", hookedCompiler)
	cmd := exec.CommandContext(t.Context(), "oledsnake", "render", scenarioPath)
	cmd.Env = append(cmd.Environ(), "CXX=g++", "HOOK="+hook, "PATH="+dir+":"+os.Getenv("PATH"))
	return cmd
}

func TestKilledBuildLeavesNoPartialCacheEntry(t *testing.T) {
	t.Parallel()
	scenarioPath := createUncachedSketch(t)
	for _, stage := range []string{"compile", "link"} {
		cmd := createRenderCommand(t, scenarioPath, `[ $stage != `+stage+` ] || { echo partial >"$output"; kill -KILL $PPID; }`)
		output, _ := cmd.CombinedOutput()
		require.Equal(t, syscall.SIGKILL, cmd.ProcessState.Sys().(syscall.WaitStatus).Signal(), "%s: %s", stage, output)
	}
	output, err := createRenderCommand(t, scenarioPath, "").CombinedOutput()
	assert.NoError(t, err, "%s", output)
}

func TestFullDiskLeavesNoPartialCacheEntry(t *testing.T) {
	scenarioPath := createUncachedSketch(t)
	cmd := createRenderCommand(t, scenarioPath, "")
	cmd.Env = append(cmd.Env, "FILE_SIZE_LIMIT=16") // blocks of 512 bytes: enough for the dependency file, but not the object
	output, err := cmd.CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(output), "File size limit exceeded")
	output, err = createRenderCommand(t, scenarioPath, "").CombinedOutput()
	assert.NoError(t, err, "%s", output)
}

func TestConcurrentBuildsCompileASketchOnce(t *testing.T) {
	scenarioPath := createUncachedSketch(t)
	logPath := filepath.Join(t.TempDir(), "stages.log")
	var builds sync.WaitGroup
	for range 2 {
		cmd := createRenderCommand(t, scenarioPath, fmt.Sprintf("echo $stage >>%q", logPath))
		builds.Go(func() {
			output, err := cmd.CombinedOutput()
			assert.NoError(t, err, "%s", output)
		})
	}
	builds.Wait()
	assert.Equal(t, 1, strings.Count(readText(t, logPath), "compile"))
}
