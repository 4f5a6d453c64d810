package arduino

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// writeTree creates files, which maps relative paths to contents, in a new directory.
func writeTree(t *testing.T, files map[string]string) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(content), 0o600))
	}
	return root
}

func listRelativePaths(root string, paths []string) string {
	return filepath.ToSlash(strings.ReplaceAll(strings.Join(paths, " "), root+string(filepath.Separator), ""))
}

func TestSketchHasItsTabsButNotOtherSketches(t *testing.T) {
	root := writeTree(t, map[string]string{
		"s/s.ino": "void setup() {}", "s/a.ino": "// void setup() {", "s/other.ino": "void setup(void)\n{}",
		"s/b.cpp": "", "s/src/deep/c.c": "", "s/test/d.cpp": "",
	})
	for _, path := range []string{"s", "s/s.ino", "s/a.ino"} {
		p, err := LoadProject(filepath.Join(root, path), "")
		require.NoError(t, err)
		assert.Equal(t, "s/s.ino s/a.ino s/b.cpp s/src/deep/c.c", listRelativePaths(root, p.ListFiles()), path)
	}
}

func TestPrimaryTabMayBeAPDEFile(t *testing.T) {
	root := writeTree(t, map[string]string{"s/s.pde": "", "s/a.ino": ""})
	p, err := LoadProject(filepath.Join(root, "s"), "")
	require.NoError(t, err)
	assert.Equal(t, "s/s.pde s/a.ino", listRelativePaths(root, p.tabs))
}

func TestOversizedFileIsRefusedUnread(t *testing.T) {
	root := writeTree(t, map[string]string{platformIOFile: ""})
	require.NoError(t, os.Truncate(filepath.Join(root, platformIOFile), maxTextSize+1))
	_, err := LoadProject(root, "")
	assert.ErrorContains(t, err, "platformio.ini: the file exceeds the size limit of 64 MiB")
}

func TestBoardIsInferredFromTheCode(t *testing.T) {
	for code, expected := range map[string]string{
		"":                            ESP32,
		"// #include <ESP8266WiFi.h>": ESP32,
		"#include <ESP8266WiFi.h>":    ESP8266,
		"pinMode(D3, INPUT);":         ESP8266,
		"Wire.setSDA(D0);":            Pico,
		"#ifdef ESP32\n#include <HTTPClient.h>\n#else\n#include <ESP8266HTTPClient.h>\n#endif": ESP32,
	} {
		p, err := LoadProject(filepath.Join(writeTree(t, map[string]string{"a.ino": code}), "a.ino"), "")
		require.NoError(t, err)
		assert.Equal(t, expected, p.Board, code)
	}
}

func TestSketchConfigurationSetsBoardAndFlags(t *testing.T) {
	root := writeTree(t, map[string]string{"a.ino": "", "sketch.yaml": "default_fqbn: rp2040:rp2040:rpipico\n", "build_opt.h": "-DA=1\r\n-O2"})
	p, err := LoadProject(filepath.Join(root, "a.ino"), "")
	require.NoError(t, err)
	assert.Equal(t, Pico, p.Board)
	assert.Equal(t, []string{"-DA=1"}, p.flags.macros)
}

func TestESP8266SketchMayDefineItsOwnPinLabels(t *testing.T) {
	p, err := LoadProject(filepath.Join(writeTree(t, map[string]string{"a.ino": "static const uint8_t D0 = 16;"}), "a.ino"), ESP8266)
	require.NoError(t, err)
	assert.Equal(t, []string{"-DARDUINO_ESP8266_GENERIC"}, p.flags.macros)
}
