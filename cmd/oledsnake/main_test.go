package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/testkit"
)

var update = flag.Bool("update", false, "rewrite the goldens that differ")

// repositoryRoot is the absolute path of the repository.
var repositoryRoot, _ = filepath.Abs("../..")

func TestMain(m *testing.M) {
	// Most tests wait for a game or a program that runs in real time, so more of them run at once than there are cores.
	// The command line overrides this default.
	if err := flag.Set("test.parallel", strconv.Itoa(max(runtime.GOMAXPROCS(0), 6))); err != nil {
		panic(err)
	}
	testscript.Main(testkit.WithSketchCache{M: m}, map[string]func(){"oledsnake": main})
}

func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", repositoryRoot)
			env.Setenv(testkit.SketchCacheVariable, testkit.SketchCache)
			env.Setenv("HOME", env.WorkDir)
			return nil
		},
		// [has:PROGRAM] is like [exec:PROGRAM], but in CI it is an error if the program is missing.
		Condition: func(condition string) (bool, error) {
			_, err := exec.LookPath(strings.TrimPrefix(condition, "has:"))
			if os.Getenv("CI") != "" {
				return true, err
			}
			return err == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// "exits N ARG..." runs oledsnake, and checks its exit code.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				actual := 0
				if exitErr, ok := errors.AsType[*exec.ExitError](ts.Exec("oledsnake", args[1:]...)); ok {
					actual = exitErr.ExitCode()
				}
				if strconv.Itoa(actual) != args[0] {
					ts.Fatalf("the exit code is %d, not %s", actual, args[0])
				}
			},
		},
	})
}

// TestGoldens checks the game's screens, the files stored by earlier versions, and the examples that require only Go.
func TestGoldens(t *testing.T) {
	t.Parallel()
	for _, dir := range []string{"testdata/game", "testdata/stored", "examples/layouts", "examples/firmware/menu"} {
		runOledsnake(t, "", "check", "--strict", filepath.Join(repositoryRoot, dir), fmt.Sprint("--update=", *update))
	}
}

// writeFile creates an executable file in dir, and returns its path.
func writeFile(tb testing.TB, dir, name, text string) string {
	tb.Helper()
	path := filepath.Join(dir, name)
	require.NoError(tb, os.WriteFile(path, []byte(text), 0o755))
	return path
}

// runOledsnake runs the command, which must succeed, and returns its output.
func runOledsnake(tb testing.TB, stdin string, args ...string) string {
	tb.Helper()
	cmd := exec.Command("oledsnake", args...)
	var diagnostics strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &diagnostics
	out, err := cmd.Output()
	require.NoError(tb, err, "%s%s", out, &diagnostics)
	return string(out)
}

// renderLayout returns the last frame of a layout, as rows of # and .
func renderLayout(tb testing.TB, text string) string {
	tb.Helper()
	return runOledsnake(tb, text, "render", "-", "--as", "layout", "--format", "text")
}
