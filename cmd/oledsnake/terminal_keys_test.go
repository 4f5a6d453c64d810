//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/testkit"
)

// startEcho runs a program that prints each input that it receives.
func startEcho(t *testing.T, env ...string) *testkit.Terminal {
	t.Helper()
	term := startIn(t, 80, 40, env, "run", "--", "sh", "-c", `while read line; do echo "Got $line"; done`)
	term.WaitForText("? keys")
	return term
}

func TestEachKeyReachesItsButton(t *testing.T) {
	t.Parallel()
	for button, keys := range map[string][]string{
		"up":    {"\x1b[A", "\x1bOA", "w", "k", "W"},
		"down":  {"\x1b[B", "\x1bOB", "s", "j"},
		"right": {"\x1b[C", "\x1bOC", "d", "l"},
		"left":  {"\x1b[D", "\x1bOD", "a", "h"},
		"ok":    {"\r"},
		"pause": {" ", "p"},
		"back":  {"\x1b"},
	} {
		t.Run(button, func(t *testing.T) {
			t.Parallel()
			term := startEcho(t)
			expected := ""
			for _, key := range keys {
				term.Send(key)
				expected += "Got press " + button + "\n"
				term.WaitForText(expected)
			}
		})
	}
}

func TestOtherSequencesAreNotKeys(t *testing.T) {
	t.Parallel()
	term := startEcho(t)
	term.Send("\x1b[59;5u" + "\x1b[27;6;35~" + "\x1b_Gi=1;OK\x1b\\" + "\x1b[?62;22c" + "\x1b[a")
	term.WaitForText("Got press up")
	assert.Equal(t, 1, strings.Count(term.Text(), "Got"))
}

// writeKeysFile writes text as the key bindings file, and returns the environment variable that selects it.
func writeKeysFile(t *testing.T, text string) string {
	t.Helper()
	config := t.TempDir()
	dir := filepath.Join(config, "oledsnake")
	require.NoError(t, os.Mkdir(dir, 0o777))
	writeFile(t, dir, "keys", text)
	return "XDG_CONFIG_HOME=" + config
}

func TestKeysCanBeRebound(t *testing.T) {
	for name, quit := range map[string]string{"the new key": "x", "Ctrl-C": "\x03"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			term := startEcho(t, writeKeysFile(t, "up z\nleft q\nquit x\n"))
			term.WaitForText("x quit")
			term.Send("zwq\x1b[A")
			term.WaitForText("Got press up\nGot press left\nGot press up\n")
			term.Send(quit)
			assert.Equal(t, 0, term.WaitForExit())
		})
	}
}

func TestHelpPageShowsReboundKeys(t *testing.T) {
	t.Parallel()
	layout := writeFile(t, t.TempDir(), "a.layout", "pixel 1 1")
	term := startIn(t, 80, 24, []string{writeKeysFile(t, "up z\nhelp !\n")}, "view", layout)
	term.WaitForText("! keys")
	term.Send("!")
	term.WaitForText("z a s d")
	term.WaitForText("Press any key to go back.")
}

func TestKeysFileErrorPrecedesTerminalInit(t *testing.T) {
	t.Parallel()
	term := startIn(t, 300, 36, []string{writeKeysFile(t, "up z\nqiut x\n")})
	assert.Equal(t, 2, term.WaitForExit())
	term.WaitForText(`oledsnake/keys:2: unknown control "qiut"; did you mean "quit"?`)
}
