package export

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/oled"
	"oledsnake/internal/testkit"
)

// gfxTypes holds the Adafruit GFX type declarations that a GFXfont header requires.
const gfxTypes = `#include <stdint.h>
typedef struct { uint16_t offset; uint8_t width, height, advance; int8_t left, top; } GFXglyph;
typedef struct { uint8_t *bitmap; GFXglyph *glyph; uint16_t first, last; uint8_t line; } GFXfont;
`

// writeFirmware writes each header format in each order, and two C files that include each header twice and use it.
func writeFirmware(t *testing.T) (dir string) {
	t.Helper()
	dir = t.TempDir()
	var includes, uses strings.Builder
	add := func(symbol string, code []byte) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, symbol+".h"), code, 0o644))
		fmt.Fprintf(&includes, "#include \"%[1]s.h\"\n#include \"%[1]s.h\"\n", symbol)
		fmt.Fprintf(&uses, "    *sink = &%s;\n", symbol)
	}
	b := oled.FromRows("#.#", ".#.")
	for _, order := range bitmap.Orders {
		code := Code{Name: order.String(), Order: order}
		add(code.Name+"_bitmap", code.encodeCImage(b))
		font, err := code.EncodeFont(oled.Font8x16, `天\*/`, FontInC)
		require.NoError(t, err)
		add("font_"+code.Name+"_glyphs", font)
		fmt.Fprintf(&uses, "    *sink = &font_%s_bitmaps;\n", code.Name)

		code.Name += " all"
		var all bytes.Buffer
		require.NoError(t, Output{Format: C, Scale: 1, Code: code}.EncodeAll(&all, []*oled.Bitmap{b, b}, 0))
		add(code.formatBitmapName(), all.Bytes())
	}
	font, err := Code{Name: "gfx"}.EncodeFont(oled.Font6x8, `a\°`, GFXFont)
	require.NoError(t, err)
	add("font_gfx", font)

	for name, function := range map[string]string{"a.c": "void other(void)", "b.c": "int main(void)"} {
		body := "    const void *volatile *sink = (const void *volatile *)0x100;\n" + uses.String()
		source := gfxTypes + includes.String() + function + " {\n" + body + "}\n"
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(source), 0o644))
	}
	return dir
}

func runCommand(t *testing.T, dir string, command ...string) string {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}

func TestHeadersLinkTwiceAndTakeNoRAMOnAnAVR(t *testing.T) {
	testkit.RequireTool(t, "avr-gcc", "--version")
	dir := writeFirmware(t)
	for _, language := range []string{"c", "c++"} {
		runCommand(t, dir, "avr-gcc", "-mmcu=atmega328p", "-Os", "-Wall", "-Wextra", "-Werror", "-x", language, "a.c", "b.c")
		sizes := strings.Fields(runCommand(t, dir, "avr-size", "a.out"))
		assert.Equal(t, []string{"text", "data", "bss"}, sizes[:3])
		assert.Equal(t, []string{"0", "0"}, sizes[7:9], language)
	}
}

func TestPythonRuns(t *testing.T) {
	testkit.RequireTool(t, testkit.Python, "--version")
	code := Code{Name: "1 é", Order: bitmap.Adafruit}
	font, err := code.EncodeFont(oled.Font4x6, "T\\", FontInPython)
	require.NoError(t, err)
	script := string(font) + string(code.encodePythonImages([][]byte{{1}, {2}}, oled.Box(0, 0, 8, 1).Size())) +
		"print(font_1_glyphs[ord('T')], font_1_bitmaps[0], image_1_bitmap[1][0])"
	assert.Equal(t, "(4, 0, 4, 0) 224 2\n", runCommand(t, t.TempDir(), testkit.Python, "-c", script))
}

func TestIncludeGuardDependsOnContent(t *testing.T) {
	findGuard := func(row string) string {
		code := Code{Name: "屏幕", Order: bitmap.U8g2}.encodeCImage(oled.FromRows(row))
		_, rest, _ := strings.Cut(string(code), "#ifndef ")
		return strings.Fields(rest)[0]
	}
	assert.NotEqual(t, findGuard("#."), findGuard(".#"))
}
