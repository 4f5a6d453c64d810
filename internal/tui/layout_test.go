package tui

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/oled"
)

func newCapabilities(width, height int) capabilities {
	return capabilities{size: image.Pt(width, height), isUnicode: true}
}

func withSixel(a capabilities) capabilities {
	a.hasReplies = true
	a.hasSixel = true
	a.reportedCellSize = image.Pt(9, 17)
	return a
}

func composeScreen(a capabilities, c Caption) (layout, []line) {
	p := panel{capabilities: a, bindings: newDefaultBindings()}
	return p.composeScreen(image.Pt(oled.Width, oled.Height), c)
}

func TestGlyphModeSelection(t *testing.T) {
	small := image.Pt(80, 24)
	tmux := withSixel(capabilities{size: small, isUnicode: true, hasOctants: true, isMultiplexed: true})
	noCellSize := capabilities{size: small, isUnicode: true, hasReplies: true, hasSixel: true}
	wide := capabilities{size: image.Pt(132, 36), isUnicode: true, hasOctants: true, hasWideBlocks: true}
	for name, c := range map[string]struct {
		capabilities        capabilities
		requested, expected Glyphs
	}{
		"exact size for half blocks":         {withSixel(newCapabilities(128, 32)), Auto, Half},
		"one row too few":                    {newCapabilities(128, 31), Auto, Braille},
		"one column too few":                 {newCapabilities(127, 32), Auto, Braille},
		"sixel":                              {withSixel(newCapabilities(80, 24)), Auto, Pixels},
		"sixel in a C locale":                {withSixel(capabilities{size: small}), Auto, Pixels},
		"sixel without a cell size":          {noCellSize, Auto, Braille},
		"octants":                            {capabilities{size: small, isUnicode: true, hasOctants: true}, Auto, Octant},
		"tmux":                               {tmux, Auto, Braille},
		"pixels requested in tmux":           {tmux, Pixels, Pixels},
		"pixels requested in a large window": {withSixel(newCapabilities(132, 36)), Pixels, Pixels},
		"pixels requested but unsupported":   {newCapabilities(132, 36), Pixels, Half},
		"braille requested":                  {withSixel(newCapabilities(80, 24)), Braille, Braille},
		"wide blocks":                        {wide, Auto, Braille},
		"wide blocks with half requested":    {wide, Half, Braille},
		"wide blocks with sixel":             {withSixel(wide), Auto, Pixels},
	} {
		l := c.capabilities.computeLayout(c.requested, image.Pt(oled.Width, oled.Height), 0)
		assert.Equal(t, GlyphNames[c.expected], GlyphNames[l.glyphs], name)
		assert.True(t, l.isShown(), name)
	}
}

func TestUnknownCellSizeIsReported(t *testing.T) {
	noCellSize := capabilities{size: image.Pt(80, 24), isUnicode: true, hasReplies: true, hasSixel: true}
	p := panel{capabilities: noCellSize, bindings: newDefaultBindings(), requestedGlyphs: Pixels}
	_, lines := p.composeScreen(image.Pt(oled.Width, oled.Height), Caption{})
	assert.Contains(t, lines, line{"This terminal does not report its cell size in pixels.", hintLine})
}

func TestOctantSupportByTerminalVersion(t *testing.T) {
	supported := []string{"VTE 7800", "VTE(8002)", "kitty(0.40.0)", "kitty(1.0.0)", "ghostty 1.1.1", "ghostty 1.2.0-main"}
	for _, name := range supported {
		assert.True(t, supportsOctants(name), name)
	}
	for _, name := range []string{"", "VTE ", "VTE 7603", "kitty(0.39.9)", "ghostty 1.1.0", "XTerm(379)", "tmux 3.5"} {
		assert.False(t, supportsOctants(name), name)
	}
}

func TestOctantEncoding(t *testing.T) {
	// Unicode names an octant by its lit positions, numbered 1 to 8 in row-major order.
	for parts, expected := range map[string]rune{
		"3": 0x1cd00, "23": 0x1cd01, "4": 0x1cd03, "2345678": 0x1cde5,
		"": ' ', "1234": '▀', "1357": '▌', "68": '▗', "78": '▂', "12345678": '█',
	} {
		var dots byte
		for _, part := range parts {
			column, row := (part-'1')%2, (part-'1')/2
			dots |= 1 << (4*column + row)
		}
		assert.Equal(t, string(expected), Octant.encodeDots(dots), parts)
	}
	distinct := map[rune]bool{}
	for dots := range 256 {
		distinct[encodeOctant(byte(dots))] = true
	}
	assert.Len(t, distinct, 256)
}

func TestCaptionDoesNotOverlapOrMovePanel(t *testing.T) {
	longText := strings.Repeat("word 温 ", 60)
	captions := []Caption{
		{Status: longText},
		{Messages: []string{longText, longText}},
		{Messages: []string{"m"}, Output: []string{longText, "last"}},
	}
	isMessage := func(l line) bool { return l.kind == messageLine }
	for _, width := range []int{64, 65, 80, 128, 130} {
		for height := 16; height < 45; height++ {
			for _, a := range []capabilities{newCapabilities(width, height), withSixel(newCapabilities(width, height))} {
				emptyCaptionLayout, _ := composeScreen(a, Caption{})
				for _, c := range captions {
					description := fmt.Sprintf("%+v", a)
					l, lines := composeScreen(a, c)
					require.True(t, l.isShown() && l.viewport.In(image.Rect(0, 0, width, height)), description)
					require.LessOrEqual(t, l.viewport.Max.Y+len(lines), height, description)
					if emptyCaptionLayout.viewport.Dy() < height {
						require.Equal(t, emptyCaptionLayout, l, description)
					}
					if len(c.Messages) > 0 && height > 16 {
						require.True(t, slices.ContainsFunc(lines, isMessage), description)
					}
				}
			}
		}
	}
}

func TestStatusIsVisibleInCommonWindowSizes(t *testing.T) {
	excessLines := slices.Repeat([]string{"text"}, 30)
	fullCaption := Caption{Status: "best 12", Messages: excessLines, Output: excessLines}
	for _, a := range []capabilities{newCapabilities(80, 24), newCapabilities(132, 36), withSixel(newCapabilities(80, 24))} {
		for _, c := range []Caption{{Status: "best 12"}, fullCaption} {
			_, lines := composeScreen(a, c)
			assert.Contains(t, lines, line{"best 12  |  ? keys  q quit", hintLine}, a.size)
		}
	}
}

func TestLongStatusMovesHintsToSecondRow(t *testing.T) {
	status := strings.Repeat("s", 50)
	_, lines := composeScreen(newCapabilities(64, 18), Caption{Status: status})
	assert.Equal(t, []line{{status, hintLine}, {"? keys  q quit", hintLine}}, lines)
	_, lines = composeScreen(newCapabilities(64, 17), Caption{Status: status})
	assert.Equal(t, []line{{status + "  |  ? keys", hintLine}}, lines)
}

func TestTrailingHintsAreDroppedBeforeHelpAndQuit(t *testing.T) {
	hint := NewHint("does something long", ControlOK)
	_, lines := composeScreen(newCapabilities(64, 24), Caption{Hints: []Hint{hint, hint}})
	assert.Equal(t, "Enter does something long  ? keys  q quit", lines[0].text)
}

func TestTextWrapping(t *testing.T) {
	w := textFormatter{capabilities: new(newCapabilities(8, 24))}
	var texts []string
	for _, l := range w.wrapText([]string{"  one two three", "abcdefghijk", "温温温温温"}, plainLine) {
		texts = append(texts, l.text)
	}
	assert.Equal(t, []string{"  one", "two", "three", "abcdefgh", "ijk", "温温温温", "温"}, texts)
}

func TestRowsAreAllocatedByPriority(t *testing.T) {
	first, second := strings.Repeat("a", 40), strings.Repeat("b", 40)
	caption := Caption{Status: "s", Prompt: "p", Details: []string{first, second}, Messages: []string{"m"}, Output: []string{"1", "2"}}
	expectedByRowCount := []string{"", "p", "pm", "spm", "sapm", "sapm2", "sabpm2"}
	formatter := textFormatter{capabilities: new(newCapabilities(64, 30)), bindings: newDefaultBindings()}
	for rowCount, expected := range expectedByRowCount {
		var initials strings.Builder
		for _, l := range formatter.formatCaption(caption, layout{viewport: image.Rect(0, 0, 64, 30-rowCount)}, "") {
			initials.WriteByte(l.text[0])
		}
		assert.Equal(t, expected, initials.String())
	}
}

func TestLongPromptShowsItsEnd(t *testing.T) {
	formatter := textFormatter{capabilities: new(newCapabilities(8, 24))}
	assert.Equal(t, []line{{"温温温_", messageLine}}, formatter.formatPrompt("serial> 温温温温_"))
}
