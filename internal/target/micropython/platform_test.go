package micropython

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPlatformIsInferredFromCodeThatRequiresESP(t *testing.T) {
	directory := t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Join(directory, "lib", "drivers"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(directory, "lib", "drivers", "touch.py"), []byte("import main, esp32"), 0o600))
	for source, expected := range map[string]platform{
		"import gc, esp":                                esp32,
		"\ufefffrom esp32 import NVS\r\n":               esp32,
		"def run():\n  from machine import Pin, DAC":    esp32,
		"try:\n  adc.atten(3)\nexcept OSError:\n pass":  esp32,
		"machine.Pin(34, Pin.IN)":                       esp32,
		"from drivers.touch import*":                    esp32,
		"from drivers import touch":                     esp32,
		"import time, drivers.touch as touch":           esp32,
		"try:\n  import a\nexcept:\n  pass\nimport esp": esp32,

		"Pin(29); Pin(3); import espresso":                              rp2,
		"# import esp32\n'''\nimport esp\n'''\nprint('Pin(34)')":        rp2,
		"try:\n  import esp32\n\n  import esp\nexcept ImportError:\n a": rp2,
		"if sys.platform == 'rp2':\n  Pin(4)\nelse:\n  Pin(34)":         rp2,
		"if sys.platform == 'esp32':\n  from drivers import touch":      rp2,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(directory, "main.py"), []byte(source), 0o600))
		assert.Equal(t, expected, inferPlatform(directory, "boot.py", "main.py"), source)
	}
}

func FuzzPlatformInference(f *testing.F) {
	f.Add("try:\n  import esp32\nexcept ImportError:\n  pass\nif sys.platform == 'rp2':\n  from lib.a import b, c\nelse:\n  Pin(34)")
	directory := f.TempDir()
	f.Fuzz(func(t *testing.T, source string) {
		require.NoError(t, os.WriteFile(filepath.Join(directory, "main.py"), []byte(source), 0o600))
		assert.Contains(t, []platform{rp2, esp32}, inferPlatform(directory, "main.py"))
	})
}
