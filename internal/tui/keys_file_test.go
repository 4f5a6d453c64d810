package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clipperhouse/displaywidth"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const azertyBindings = "up z\nleft q\nquit x\n"

func parseBindings(t *testing.T, text string) bindings {
	t.Helper()
	b, err := readBindings("keys", strings.NewReader(text))
	require.NoError(t, err)
	return b
}

func TestOverrideReplacesCharacterKeysAndKeepsNamedKeys(t *testing.T) {
	b := parseBindings(t, azertyBindings+"pause Enter \"#\"\nsound Ц\nsound backspace\nfaster ] =")
	for control, expected := range map[Control]string{
		ControlUp:     "z, Up",
		ControlLeft:   "q, Left",
		ControlDown:   "Down, s, j",
		ControlQuit:   "x, Ctrl-C",
		ControlPause:  "Enter, #, Space",
		ControlSound:  "ц, Backspace",
		ControlFaster: "], =",
		ControlOK:     "(no key)",
		ControlA:      "(no key)",
	} {
		assert.Equal(t, expected, b.formatAllKeys(control), control)
	}
}

func TestKeysFileIgnoresEncodingCaseAndWhitespace(t *testing.T) {
	for name, text := range map[string]string{
		"Windows":           "\ufeffup z\r\nleft q\r\nquit x",
		"UTF-16":            "\xff\xfe" + strings.Join(strings.Split(azertyBindings, ""), "\x00") + "\x00",
		"capitals":          "Up Z\nLEFT Q\nQuit X\n",
		"tabs and comments": "# AZERTY\n\n  up\tz  # was w\nleft\u00a0q \nquit \"x\"\n",
		"duplicate lines":   azertyBindings + azertyBindings,
	} {
		assert.Equal(t, parseBindings(t, azertyBindings), parseBindings(t, text), name)
	}
}

func TestKeyNameAliases(t *testing.T) {
	assert.Equal(t, parseBindings(t, "pause Enter Esc"), parseBindings(t, "pause Return escape"))
}

func TestKeysFileErrors(t *testing.T) {
	for text, expected := range map[string]string{
		"\nqiut x":                    `keys:2: unknown control "qiut"; did you mean "quit"?`,
		"up":                          `keys:1: missing key for control up, as in "up z"`,
		"up #":                        `the key # must be quoted`,
		"up = z":                      `keys:1: unexpected "=" after the control`,
		"up=z":                        `keys:1: unexpected "=" after the control`,
		"z up":                        `keys:1: the control must precede the key, as in "up z"`,
		"up: z":                       `did you mean "up"?`,
		"up z, w":                     `keys:1: unknown key "z,"; expected one character or one of Up, Down,`,
		"pause Ctrl-C":                `keys:1: unknown key "Ctrl-C"`,
		"pause \x03":                  `keys:1: unknown key "\x03"`,
		"up z\n\ndown Z":              `keys:3: duplicate key z: line 1 already binds it to up`,
		"up \xe9":                     `keys:1: the file is not Unicode text`,
		"up " + generateTooManyKeys(): `keys:1: too many key bindings: the limit is 500`,
	} {
		_, err := readBindings("keys", strings.NewReader(text))
		assert.ErrorContains(t, err, expected)
	}
}

func generateTooManyKeys() string {
	var text strings.Builder
	for i := range maxKeyCount + 1 {
		text.WriteString(string('一'+rune(i)) + " ")
	}
	return text.String()
}

func TestMissingKeysFileUsesDefaultsAndUnreadableFileFails(t *testing.T) {
	path := filepath.Join(t.TempDir(), "keys")
	b, err := loadBindings(path)
	require.NoError(t, err)
	assert.Equal(t, newDefaultBindings(), b)

	require.NoError(t, os.Mkdir(path, 0o777))
	_, err = loadBindings(path)
	assert.ErrorContains(t, err, path+": ")
}

func TestHintsShowBoundKeys(t *testing.T) {
	hints := []Hint{
		NewHint("steer", ControlDirections),
		NewHint("speed", ControlFaster, ControlSlower),
		NewHint("fire", ControlA),
		NewHint("quit", ControlQuit),
	}
	assert.Equal(t, "arrows steer  + - speed  z fire  q quit", newDefaultBindings().formatHints(hints...))
	assert.Equal(t, "z q s d steer  + - speed  x quit", parseBindings(t, azertyBindings).formatHints(hints...))
	assert.Equal(t, "w q s d steer  + - speed  z fire  Ctrl-C quit", parseBindings(t, "left q").formatHints(hints...))

	assert.Equal(t, "arrows, WASD, hjkl   steer", newDefaultBindings().formatHelpPage(hints[:1], displaywidth.Options{})[0])
	assert.Equal(t, []string{
		"z q s d         steer",
		"  z, Up           up",
		"  q, Left         left",
		"  Down, s, j      down",
		"  Right, d, l     right",
		"+ -             speed",
		"(no key)        fire",
		"Ctrl-Z          suspend",
		"x, Ctrl-C       quit",
		"",
		"Press any key to go back.",
	}, parseBindings(t, azertyBindings).formatHelpPage(hints[:3], displaywidth.Options{}))
}

func TestHelpPageAlignsWideCharacters(t *testing.T) {
	page := parseBindings(t, "quit ц").formatHelpPage(nil, displaywidth.Options{EastAsianWidth: true})
	assert.Equal(t, []string{
		"Ctrl-Z       suspend",
		"ц, Ctrl-C   quit",
	}, page[:2])
}

// FuzzKeysFile checks that no file binds a key twice, unbinds Ctrl-C, or puts a control character in the hints.
func FuzzKeysFile(f *testing.F) {
	f.Add(azertyBindings)
	f.Add("pause Enter \"#\" # note\nsound Ц space")
	f.Fuzz(func(t *testing.T, text string) {
		b, err := readBindings("keys", strings.NewReader(text))
		if err != nil {
			require.Regexp(t, `^keys:\d+: `, err.Error())
			return
		}
		require.Equal(t, ControlQuit, b.findControl(keyCtrlC))
		for _, row := range b {
			require.NotRegexp(t, `\pC`, b.formatAllKeys(row.control))
			for _, k := range row.keys {
				require.Equal(t, row.control, b.findControl(k))
			}
		}
	})
}
