//go:build unix

package main

import (
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"oledsnake/internal/testkit"
)

func rgb(hex uint32) color.RGBA {
	return color.RGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

// viewLitPanel displays a fully lit panel, after sending commands to its controller.
func viewLitPanel(t *testing.T, env, commands string, flags ...string) *testkit.Terminal {
	t.Helper()
	trace := writeFile(t, t.TempDir(), "lit.trace", "cmd 8d 14 a5 af "+commands+"\n")
	term := startIn(t, 132, 40, strings.Fields(env), append([]string{"view", trace}, flags...)...)
	term.WaitForPixels(renderLayout(t, "rect 0 0 128 64 fill"))
	return term
}

func TestThemesSetPixelColours(t *testing.T) {
	t.Parallel()
	const fullContrast = "81 ff"
	for _, c := range []struct {
		theme, env  string
		top, bottom color.RGBA
	}{
		{"white", "COLORTERM=truecolor", rgb(0xffffff), rgb(0xffffff)},
		{"blue", "COLORTERM=truecolor", rgb(0x40c8ff), rgb(0x40c8ff)},
		{"yellow-blue", "COLORTERM=truecolor", rgb(0xffd700), rgb(0x40c8ff)},
		{"yellow-blue", "TERM=xterm-256color", rgb(0xffd700), rgb(0x00d7ff)},
		{"yellow-blue", "NO_COLOR=1", color.RGBA{}, color.RGBA{}},
	} {
		t.Run(c.theme+" with "+c.env, func(t *testing.T) {
			t.Parallel()
			term := viewLitPanel(t, c.env, fullContrast, "--theme", c.theme)
			// A full block's background equals its foreground, to hide gaps in the font's glyph.
			assert.Equal(t, testkit.Cell{Text: "█", Foreground: c.top, Background: c.top}, term.CellOfPixel(5, 15))
			assert.Equal(t, testkit.Cell{Text: "█", Foreground: c.bottom, Background: c.bottom}, term.CellOfPixel(5, 16))
		})
	}
}

func TestLowContrastDimsPixelsButKeepsThemVisible(t *testing.T) {
	canDim := map[string]bool{"COLORTERM=truecolor": true, "TERM=xterm-256color": true, "TERM=xterm": false}
	for env, expectDimmer := range canDim {
		t.Run(env, func(t *testing.T) {
			t.Parallel()
			bright := viewLitPanel(t, env, "81 ff").CellOfPixel(0, 0).Foreground
			dim := viewLitPanel(t, env, "81 01").CellOfPixel(0, 0).Foreground
			assert.Equal(t, expectDimmer, dim.G < bright.G, "from %v to %v", bright, dim)
			assert.Greater(t, dim.G, uint8(0x30))
		})
	}
}

func TestDarkPixelsAreBlackOnAnyTerminalBackground(t *testing.T) {
	t.Parallel()
	term := start(t, "view", writeFile(t, t.TempDir(), "a.layout", "pixel 0 0"))
	term.WaitForPixels(renderLayout(t, "pixel 0 0"))
	assert.Equal(t, testkit.Cell{Text: "▀", Foreground: rgb(0xffffff), Background: rgb(0)}, term.CellOfPixel(0, 0))
	assert.Equal(t, rgb(0), term.CellOfPixel(64, 32).Background)
	assert.Zero(t, term.Cell(image.Pt(0, 0)).Background, "outside the panel")
}
