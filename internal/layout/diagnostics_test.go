package layout

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWarnings(t *testing.T) {
	for _, c := range []struct{ text, expected string }{
		{"rect 120 -1 10 5", "f:1: warning: the rect is clipped: it covers x 120 to 129, y -1 to 3, " +
			"1 pixel past the top edge and 2 pixels past the right edge"},
		{"var v 1; state big v=1000; text 110 0 {v}", `f:3: warning: in state big, text "1000" is clipped`},
		{`text 0 0 "温"`, "f:1: warning: font 6x8 has no glyph for U+6E29 '温', so a box is drawn; font=8x16 has this glyph"},
		{"text 0 0 Hello; text 20 3 World", `f:2: warning: text "World" overlaps text "Hello" from line 1`},
		{"rect 0 0 20 9 fill; text 1 1 Hello ink=off", `f:2: warning: text "Hello" extends past its lit background`},
		{"text 0 12 H; theme yellow-blue", `f:1: warning: text "H" crosses the colour boundary`},
		{dotSprite + "image 0 0 dot fit=65x65 invert", `image "dot", which is 65x65 and needs fit=WxH, is clipped`},

		{"input t 5 min=-100; text 110 0 {t}", `f:2: warning: with t=-100, text "-100" is clipped`},
		{"input t 5 max=1000; state s; text 110 0 {t}", `f:3: warning: with t=1000, text "1000" is clipped`},
		{"input t 5 max=1000; var on 0; state s on=1; text 110 0 {t} if={on}", "in state s with t=1000, text"},
		{"input t 1000 min=-100; text 110 0 {t}", `f:2: warning: text "1000" is clipped`},
		{"input n 1 max=2; sprite a1; #; end; image 0 0 a{n}", `warning: with n=2, unknown sprite "a2"`},

		{"rect 0 0 20 12; text 2 2 Hello", `f:2: warning: text "Hello" crosses the border of the rect from line 1`},
		{`rect 0 0 20 12; text 4 2 "ab cd"`, "crosses the border"},
		{"rect 20 0 20 12 radius=3; text 38 2 Hello align=right", "crosses the border"},
		{`rect 0 0 40 14; text 2 2 "a\nb"`, `text "b" crosses the border`},
		{"bar 0 0 20 12 0; text 2 2 Hello ink=invert", "crosses the border of the bar"},
		{"text 2 2 Hello; rect 0 0 20 12", `f:1: warning: text "Hello" crosses the border of the rect from line 2`},
		{"rect 10 10 20 12; rect 0 0 128 64; text 12 12 Hello", "the border of the rect from line 1"},
		{"rect 0 0 20 12; text 0 2 Hello", "crosses the border"},
		{"rect 0 0 60 12; text 2 9 Hello", "y 11 to 11"},
		{"rect 0 0 8 11; text 2 2 H", "7 pixels at x 7 to 7"},
		{"rect 0 0 9 9; text 2 2 H", "5 pixels at x 3 to 7, y 8 to 8"},

		{"clip 0 8 20 20 vertical; text 0 4 Hello", `text "Hello" is clipped horizontally`},
		{"clip 2 8 20 20 vertical; text 0 -40 H", "1 pixel past the left edge"},
		{"bar 0 0 20 9 100.5", "f:1: warning: the bar's value is 100.5, outside 0 to 100"},
		{"input n 0 min=-1; bar 0 0 20 9 {n}", "with n=-1, the bar's value is -1"},
	} {
		assert.Contains(t, requireOneDiagnostic(t, c.text), c.expected)
	}
}

func TestValidLayoutsHaveNoWarnings(t *testing.T) {
	for _, text := range []string{
		"text 0 57 ABC; text 104 0 \"abc    \"",                           // only blank cells are cut
		"text 0 0 gy; text 0 8 AB; text 12 0 C",                           // adjacent
		"text 0 0 old; rect 0 0 40 9 fill ink=off; text 0 0 new",          // a dialog
		"text 0 0 old; text 0 0 old ink=off; text 0 0 new",                // erased
		"bar 0 0 100 12 50; text 40 2 50% ink=invert",                     // a label on a bar
		"theme yellow-blue; text 0 9 ABC; text 0 16 ABC; line 99 0 99 63", // on each side of the colour boundary
		"clip 0 0 128 64; text -20 0 marquee; circle 0 0 32767",
		"arc 64 63 30 -90 90",                                           // the remainder of the circle is off the display
		"text 200 0 Hello if=0",                                         // skipped
		"rect 0 0 9 10; text 2 2 H",                                     // exact fit
		"rect 0 4 60 20; rect 4 0 32 9 fill ink=off; text 5 2 Title",    // a title in a gap in the border
		"rect 0 0 20 12; rect 0 0 60 20 fill ink=off; text 2 2 Hello",   // the border is erased
		"text 2 2 Hello; rect 0 0 {right+2} 11",                         // the border is drawn after the text
		"text 2 2 Hello; rect 0 0 20 12 fill ink=off; rect 0 0 20 12",   // a dialog covers the text
		"text 2 2 Hello; rect 1 1 18 10 fill ink=off; rect 0 0 20 12",   // a dialog that clears only its interior
		"text 2 2 Hello; rect 2 3 30 1",                                 // strikethrough
		"rect 0 0 60 12; text 2 12 Hello; rect 70 0 9 9; text 78 1 a",   // below and beside a box
		"rect 0 0 20 12; clip 1 1 18 10; text 2 2 Hello",                // explicitly clipped
		"clip 0 8 30 20 vertical; text 0 4 Hello; text 0 -40 Hello",     // only rows are clipped
		"input n 0 min=0 max=100; bar 0 0 20 9 {n}; text 110 0 {n:%3d}", // both range bounds fit
		"input n 0 min=-5 max=500; bar 0 0 20 9 {min(max(n,0),100)}",    // explicitly clamped
	} {
		renderLastFrame(t, text)
	}
}

func TestErrors(t *testing.T) {
	for text, expected := range map[string]string{
		"rectt 0 0 1 1":                    `f:1: unknown command "rectt"; did you mean "rect"?`,
		"text 0 0 a aling=right":           `f:1: unknown option "aling"; did you mean "align"?`,
		"text 0 0 a font=6x9":              `did you mean "6x8"?`,
		"text 0 0 a ink=on INK=off":        "duplicate option ink",
		"var temp 1; text 0 0 {tmep}":      `f:2: unknown variable "tmep"; did you mean "temp"?`,
		"var temp 1; state s tmp=2":        `f:2: unknown variable "tmp"`,
		"var t 23,5; text 0 0 {t:%.1f}":    "decimal comma",
		"text 0 0 two words":               "in quotes",
		"rect 0 0 5":                       "usage: rect X Y WIDTH HEIGHT",
		"mask 0 0":                         "mask X Y WIDTH HEIGHT, or mask off",
		"pixel 32768 0":                    "from -32767 to 32767",
		"circle 9 9 -1":                    "from 0 to 32767",
		"sprite s;end;image 0 0 s fit=1x1": "f:1: the sprite has no rows",
		"sprite s;#.":                      `f:1: the sprite has no "end"`,
		"pixel 0 0; size 128x32":           "before any drawing",
		"text 0 0 \"caf\xe9\"":             "not Unicode text",
		"wait 2592000000; wait 1":          "f:2: the total wait time exceeds the limit of 30 days",
		"frame last; pixel 0 0":            "need an explicit frame name",

		"state a b":                          `f:1: unknown state "b"`,
		"state a; state a":                   "already defined at f:1",
		"input n 1; var n 2":                 "n is an input, declared at f:1",
		"var n 1; input n 2":                 "n is already defined",
		"input n 1; state s n=1.5":           "f:2: in state s, input n requires a 32-bit integer",
		"input n 2147483648":                 "input n requires a 32-bit integer",
		"input t 1.5; state s t=1,5":         "requires a decimal such as 23.5",
		"input t 23,5; pixel {t} 0":          "for a decimal, write a point",
		"input h 1,40000":                    "from -32768 to 32767",
		"input n 1 min=5 max=2":              "input n has min=5 greater than max=2",
		"input s on min=1":                   "s is a string",
		"input n 1; input m {n}":             "cannot depend on another input",
		"input n 1; var v 0; state s v={n}":  "f:3: a state's values are constants",
		`input s a; pixel 0 0 if={s=="a"}`:   "operands must be numbers",
		"input n 1; pixel -{n} 0":            "in one pair of braces",
		"input n 1; graph 0 0 9 9 {n}":       "{n} is not a list",
		"graph 0 0 9 9 1,2 min=5 max=5":      "max=5 must be greater than min=5",
		dotSprite + "image 0 0 dot tile=2x1": "image size 1x1 is not a multiple of tile size 2x1",
	} {
		assert.Contains(t, requireOneDiagnostic(t, text), expected)
	}
}

func TestAllErrorsAreReportedInLineOrder(t *testing.T) {
	snapshots, diagnostics := renderLayout("pixel a b; text 0 0 \"open; var x {y}; pixel {x} 0; state s x=1; frame; image 0 0 none.png")
	assert.Empty(t, snapshots)
	var lines []string
	for _, n := range diagnostics {
		lines = append(lines, n[:3])
	}
	assert.Equal(t, []string{"f:1", "f:1", "f:2", "f:3", "f:6", "f:7"}, lines, diagnostics)
}

func TestDuplicateLinesAreEachReported(t *testing.T) {
	for _, line := range []string{"pixel 0 0 fill", "pixel 0 a", "pixel 200 0"} {
		_, diagnostics := renderLayout(line + ";" + line)
		if assert.Len(t, diagnostics, 2, line) {
			assert.Equal(t, strings.Replace(diagnostics[0], "f:1", "f:2", 1), diagnostics[1])
		}
	}
}

// repeatNumbered returns count lines, formatting each with its index.
func repeatNumbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format+"\n", i)
	}
	return text.String()
}

func TestLimits(t *testing.T) {
	const doublingStatement = "var a {a}{a};"
	assert.Contains(t, requireOneDiagnostic(t, "var a xx;"+strings.Repeat(doublingStatement, 30)), "limit of 1 MiB")
	assert.Contains(t, requireOneDiagnostic(t, `input s ""; var a {s};`+strings.Repeat(doublingStatement, 30)), "limit of 1 MiB")
	assert.Contains(t, requireOneDiagnostic(t, "var a 0123456789;"+strings.Repeat(doublingStatement, 16)+repeatNumbered("var b%d {a}.", 5000)),
		"limit of 16 MiB")
	assert.Contains(t, requireOneDiagnostic(t, repeatNumbered("state s%d", 3000)+strings.Repeat("pixel 0 0;", 3000)), "limit of 32 MiB")
	assert.Contains(t, requireOneDiagnostic(t, strings.Repeat("clear; wait 1;", maxWaitFrameCount+2)), "limit of 50,000")
}

func TestRangeCheckLimitIsNotAnError(t *testing.T) {
	text := "var long " + strings.Repeat("x", 1<<19) + "; var copy {long}.;" + repeatNumbered("input n%d 1 min=0 max=2", 40)
	assert.Contains(t, requireOneDiagnostic(t, text), "range checks were skipped")
}

func BenchmarkSnapshots(b *testing.B) {
	screen := `rect 0 0 128 13 fill radius=2; text 3 3 "Room {n}" ink=off; bar 18 53 80 9 {n%100};` +
		`text 104 41 "{n/7.0:%.1f}" font=12x24 align=right anchor=baseline; line 0 50 127 50; frame home;`
	for name, text := range map[string]string{
		"screen": "var n 5;" + screen,
		"states": "var n 5;" + screen + repeatNumbered("state s%[1]d n=%[1]d", 1000),
		"lines":  strings.Repeat("pixel 5 5;", 100_000),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				renderLayout(text)
			}
		})
	}
}
