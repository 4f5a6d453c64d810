//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/testkit"
)

// readFiles returns the content of each file in dir, keyed by name.
func readFiles(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	texts := map[string]string{}
	for _, entry := range entries {
		text, _ := os.ReadFile(filepath.Join(dir, entry.Name())) // a temporary file may have been removed
		texts[entry.Name()] = string(text)
	}
	return texts
}

func TestSignalDuringWritePreservesExistingFile(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
		dir := t.TempDir()
		cmd := exec.Command("oledsnake", "render", "-", "-o", writeFile(t, dir, "out.gif", "GIF89a"))
		_, err := cmd.StdinPipe() // kept open, so that the output is never committed
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		isWriting := func() bool { return len(readFiles(t, dir)) == 2 }
		require.Eventually(t, isWriting, time.Minute, time.Millisecond)
		require.NoError(t, cmd.Process.Signal(signal))
		require.Error(t, cmd.Wait())

		assert.Equal(t, "GIF89a", readFiles(t, dir)["out.gif"])
		if signal == syscall.SIGKILL { // the next write removes the temporary file
			runOledsnake(t, "pixel 0 0", "render", "-", "--as", "layout", "-o", filepath.Join(dir, "out.gif"))
		} else {
			assert.Equal(t, 128+int(signal), cmd.ProcessState.ExitCode())
		}
		assert.Len(t, readFiles(t, dir), 1)
	}
}

func TestOutputToRedirectedStreamAppends(t *testing.T) {
	t.Parallel()
	for _, redirection := range []string{"/dev/stdout >> log", "/dev/stderr 2>> log"} {
		dir := t.TempDir()
		writeFile(t, dir, "a.pbm", "P1 2 1 1 0")
		writeFile(t, dir, "log", "earlier\n")
		cmd := exec.Command("sh", "-c", "oledsnake render a.pbm --format text -o "+redirection)
		cmd.Dir = dir
		require.NoError(t, cmd.Run())
		assert.Equal(t, "earlier\n#.\n", readFiles(t, dir)["log"], redirection)
	}
}

// generateLargeLayout returns a layout with enough frames that writing its golden can be interrupted.
func generateLargeLayout(text string) string {
	var layout strings.Builder
	fmt.Fprintln(&layout, "text 0 0", text)
	for i := range 2000 {
		fmt.Fprintln(&layout, "frame", i)
	}
	return layout.String()
}

func TestKilledUpdateLeavesCompleteGolden(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	runOledsnake(t, "", "check", "--update", writeFile(t, dir, "a.layout", generateLargeLayout("old")))
	golden := filepath.Join(dir, "a.layout.golden")
	initialInfo, err := os.Stat(golden)
	require.NoError(t, err)

	cmd := exec.Command("oledsnake", "check", "--update", writeFile(t, dir, "a.layout", generateLargeLayout("new")))
	require.NoError(t, cmd.Start())
	hasStartedWriting := func() bool {
		entries, _ := os.ReadDir(dir)
		info, err := os.Stat(golden)
		return len(entries) > 2 || err != nil || !info.ModTime().Equal(initialInfo.ModTime())
	}
	require.Eventually(t, hasStartedWriting, time.Minute, 100*time.Microsecond)
	_ = cmd.Process.Kill()
	_ = cmd.Wait()

	finalInfo, err := os.Stat(golden)
	require.NoError(t, err)
	assert.Equal(t, initialInfo.Size(), finalInfo.Size(), "the old golden and the new have equal sizes")
}

// TestFailedWritePreservesExistingFile simulates a full disk with a file size limit.
func TestFailedWritePreservesExistingFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	commands := []string{
		"check a.layout --junit r.xml",
		"check a.layout --report r.html",
		"check a.layout --update",
		"render a.layout -o a.h",
		"render a.layout -o a.png --scale 16",
		"render a.layout -o a.gif --scale 16",
		"compile a.layout -o compiled.h",
		"solve -o a.replay",
	}
	runShell := func(script string) string {
		cmd := exec.Command("sh", "-c", script)
		cmd.Dir = dir
		out, _ := cmd.CombinedOutput()
		return string(out)
	}
	writeFile(t, dir, "a.layout", "text 0 0 old")
	for _, command := range commands {
		runShell("oledsnake " + command)
	}
	writeFile(t, dir, "a.layout", `text 0 0 "something new"`)
	before := readFiles(t, dir)
	require.Len(t, before, 1+len(commands))

	for _, command := range commands {
		out := runShell("ulimit -f 1; oledsnake " + command + "; echo exit $?")
		assert.Regexp(t, `cannot write \S+: file too large(.|\n)*exit 2`, out)
		assert.Equal(t, before, readFiles(t, dir), command)
	}
}

func TestFailedWriteToStandardOutputIsAnError(t *testing.T) {
	t.Parallel()
	layout := writeFile(t, t.TempDir(), "a.layout", "pixel 0 0")
	readOnlyFile, err := os.Open(layout)
	require.NoError(t, err)
	defer readOnlyFile.Close()
	for _, args := range [][]string{
		{"--help"}, {"--version"}, {"check", "--help"}, {"render", layout}, {"check", "--update", layout}, {"review", layout},
	} {
		cmd := exec.Command("oledsnake", args...)
		cmd.Stdout = readOnlyFile
		require.Error(t, cmd.Run(), args)
		assert.Equal(t, int(exitInvalid), cmd.ProcessState.ExitCode(), args)
	}
}

func TestFailedWriteDuringReviewPreservesGoldenAndFails(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writeFile(t, dir, "a.layout.golden", formatGolden(t, "one 1"))
	layout := writeFile(t, dir, "a.layout", formatLayout("one 2"))
	before := readFiles(t, dir)
	term := testkit.Start(t, 200, 44, exec.Command("sh", "-c", `ulimit -f 1; exec oledsnake review "$0"`, layout))
	term.WaitForText("1 of 1")
	term.Send("y")
	term.WaitForText("cannot write")
	term.Send("q")
	assert.Equal(t, int(exitFailed), term.WaitForExit())
	assert.Equal(t, before, readFiles(t, dir))
}

func TestHangUpIsIgnoredUnderNohup(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	cmd := exec.Command("sh", "-c", `trap "" HUP; exec oledsnake render - --as layout -o "$0"`, filepath.Join(dir, "a.txt"))
	stdin, err := cmd.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	isWriting := func() bool { return len(readFiles(t, dir)) == 1 }
	require.Eventually(t, isWriting, time.Minute, time.Millisecond)
	require.NoError(t, cmd.Process.Signal(syscall.SIGHUP))
	require.NoError(t, stdin.Close())
	require.NoError(t, cmd.Wait())
	assert.FileExists(t, filepath.Join(dir, "a.txt"))
}

func TestInterruptedCheckTerminatesChildrenAndWritesNoGolden(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writeFile(t, dir, "a.layout", "pixel 0 0")
	writeFile(t, dir, "b.scenario", "oledsnake scenario 1\nprogram sh hang.sh\ntimeout 600\nwait 100\n")
	writeFile(t, dir, "hang.sh", "echo $$ > pid; exec sleep 600")
	cmd := exec.Command("oledsnake", "check", dir, "--update")
	require.NoError(t, cmd.Start())
	var pid int
	hasStarted := func() bool {
		_, err := fmt.Sscanln(readFiles(t, dir)["pid"], &pid)
		return err == nil
	}
	require.Eventually(t, hasStarted, time.Minute, time.Millisecond)
	require.NoError(t, cmd.Process.Signal(syscall.SIGINT))
	require.Error(t, cmd.Wait())

	assert.Equal(t, 130, cmd.ProcessState.ExitCode())
	require.ErrorIs(t, syscall.Kill(pid, 0), syscall.ESRCH)
	assert.NoFileExists(t, filepath.Join(dir, "a.layout.golden"))
}
