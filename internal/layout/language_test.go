package layout

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/oled"
	"oledsnake/internal/timeline"
)

func TestListsAndConditionalsInText(t *testing.T) {
	const declarations = `list names Off "Half on" a=b 007; list sizes 10 0x10; input h 5,6,7;` +
		"input zero 0; input one 1; input t -5 decimals=1; input big 1250 decimals=2; input s Hi;"
	for template, expected := range map[string]string{
		"{names[one]}|{names[2]}|{names[3]}":         "Half on|a=b|007",
		"{names[one-9]} {names[9]} {names[one*99]}":  "Off 007 007",
		"{count(names)} {count(h)} {h[one]} {h[9]}":  "4 3 6 7",
		"{sizes[one]} {sizes[one]+1} {sizes[one]:d}": "0x10 17 16",
		"[{names[zero]:%-5s}]":                       "[Off  ]",
		"{(one ? names : sizes)[zero]}":              "Off",

		"{!zero}{!one}{!!7}{!zero+1}":                   "1012",
		"{one ? 2 : 3}{zero ? 2 : zero ? 4 : 5}":        "25",
		"{one ? zero ? 1 : 2 : 3}{zero || one ? 8 : 9}": "28",
		"{one ? 7 : 8:%03d} {(1 ? 7 : 2.0)/2}":          "007 3.5",
		`{one ? \"a:b?\" : s} {zero ? \"--\" : t}`:      "a:b? -0.5",

		"{t} {t+0} {abs(t)} {t:%d} {t:%5s}":    "-0.5 -5 5 -5  -0.5",
		"{big} {big:%.0f} {big:%.3f} {t:%.0f}": "12.50 12 12.500 -0",
	} {
		actual := renderLastFrame(t, declarations+`text 0 0 "`+template+`" font=4x6`)
		assert.Equal(t, renderLastFrame(t, `text 0 0 "`+expected+`" font=4x6`), actual, template)
	}
}

// Each layout is rendered with n as an input and as a variable, which take different paths.
func TestBlocksMatchTheirExpansion(t *testing.T) {
	for text, expected := range map[string]string{
		"repeat i 2; repeat j {i+1}; pixel {i} {j}; end; end":                   "pixel 0 0; line 1 0 1 1",
		"repeat i 0; pixel 0 0; end; pixel 1 1":                                 "pixel 1 1",
		"var x 0; repeat i 3; var x {x+n}; end; pixel {x} 0":                    "pixel 6 0",
		"if {n}; pixel 1 0; else; pixel 2 0; end; pixel {right} 1":              "pixel 1 0; pixel 2 1",
		"if {n==1}; pixel 1 0; else if {n==2}; pixel 2 0; else; pixel 3 0; end": "pixel 2 0",
		"if {n}; if {n>5}; pixel 1 0; end; else; pixel 2 0; end; pixel 3 0":     "pixel 3 0",
		"if {n}; pixel 1 0 if={n>5}; pixel 2 0 if=1; end":                       "pixel 2 0",
		"var x 1; if {!n}; var x 5; else; pixel {x} 0; end; pixel {x} 1":        "line 1 0 1 1",
		"if {n}; list l a b; else; list l c; end; text 0 0 {l[1]}{count(l)}":    "text 0 0 b2",
		"if {n}; clip 0 0 2 1; end; if {!n}; clip off; end; line 0 0 9 0":       "line 0 0 1 0",
		"pixel 0 0; if {n}; clear; end; pixel 1 0; if {!n}; clear; end":         "pixel 1 0",
		"rect 0 0 3 1 fill; pixel 1 0 ink={n ? invert : on}":                    "pixel 0 0; pixel 2 0",
		"input on 0; pixel 0 0; pixel 0 0 ink={on ? on : off}; pixel 1 0":       "pixel 1 0",
		"text 40 0 a font={n ? 8x16 : 4x6} align={n>1 ? right : left}":          "text 40 0 a font=8x16 align=right",
		`list l a b "c d"; text 0 0 "{l[n]}!" width=12; pixel {right} 20`:       `text 0 0 "c\nd!"; pixel 12 20`,
		`list l a b "c\nd"; text 0 0 {l[n]}`:                                    `text 0 0 "c\nd"`,
	} {
		for _, declaration := range []string{"input n 2;", "var n 2;"} {
			assert.Equal(t, renderLastFrame(t, expected), renderLastFrame(t, declaration+text), declaration+text)
		}
	}
}

func TestConstantBlocksCanContainFrames(t *testing.T) {
	assert.Equal(t, "f0@0=0 f1@5=1", summarizeSnapshots(t, "repeat i 2; clear; pixel {i} 0; frame f{i}; wait 5; end", Options{}))

	snapshots, _ := renderLayout("var b 0; state s b=1; if {b}; theme blue; end")
	assert.Equal(t, []oled.Theme{0, oled.Blue}, []oled.Theme{snapshots[0].Theme, snapshots[1].Theme})
}

func TestGauges(t *testing.T) {
	for text, expected := range map[string]string{
		"bar 0 0 6 8 50 vertical":                 "###### #....# #....# #....# #.##.# #.##.# #....# ######",
		"input a 90; arc 0 5 5 0 {a} thickness=2": "###... ####.. ..###. ...### ....## ....##",
		"input w 6; rect 0 0 {w} 4 fill radius=1": ".####. ###### ###### .####.",
	} {
		snapshots, diagnostics := renderLayout(text)
		require.Empty(t, diagnostics)
		frame := snapshots[0].Bitmap()
		assert.Equal(t, strings.Fields(expected), strings.Fields(frame.Crop(frame.LitBounds()).String()), text)
	}
}

func TestRotatedLayoutIsUprightInPreview(t *testing.T) {
	const drawings = "line 1 2 30 61; text 3 9 Up ink=invert; circle 40 40 9;"
	upright, _ := renderLayout(drawings)
	for degrees, c := range map[int]struct{ size, origin image.Point }{
		90:  {image.Pt(64, 128), image.Pt(127, 0)},
		180: {image.Pt(128, 64), image.Pt(127, 63)},
		270: {image.Pt(64, 128), image.Pt(0, 63)},
	} {
		snapshots, diagnostics := renderLayout(fmt.Sprintf("rotate %d;%s frame a; clear; pixel 0 0; frame b; mask 0 0 1 1; frame c", degrees, drawings))
		require.Empty(t, diagnostics)
		assert.Equal(t, upright[0].Bitmap().Crop(image.Rectangle{Max: c.size}).String(), snapshots[0].Bitmap().String())
		assert.Equal(t, oled.Box(c.origin.X, c.origin.Y, 1, 1), snapshots[1].Frame.Bitmap().LitBounds())
		assert.Zero(t, snapshots[2].Frame.CountLit())
	}
	snapshots, _ := renderWithOptions("rotate 90; pixel 3 100", Options{Sampling: timeline.AllFrames})
	assert.Equal(t, "f:2", snapshots[0].Origin(image.Pt(3, 100)))
}

func TestWarningsCoverEveryListItem(t *testing.T) {
	const wide = "WWWWWWWWWWWWWWWWWWWWWWW"
	for text, expected := range map[string]string{
		"list l a b WIDE c d; input i 0 min=0 max=4; text 0 0 {l[i]}":                                "with i=2, text",
		"list l a b 温 c; input i 0; text 0 0 {l[i]}":                                                 "with i=2, font 6x8 has no glyph",
		"list l a b c WIDE e f; input top 0; repeat r 2; text 0 {r*9} {l[top+r]}; end":               "with top=2, text",
		"list l a b c d WIDE f; input g 0 min=0 max=1; input i 0 min=0 max=2; text 0 0 {l[g*3+i]}":   "with g=1 i=1, text",
		"list l a WIDE c; input p 0; input q 0; input i 0; if {p==3 && q==2}; text 0 0 {l[i]}; end":  "with i=1 p=3 q=2, text",
		"list l a b c; list m a WIDE c; input g 0; input i 0; text 0 0 {g ? m[i] : l[i]}":            "with g=1 i=1, text",
		"list l a WIDE c; input i 0; var on 0; state s on=1; text 0 0 {l[i]} if={on}":                "in state s with i=1, text",
		"list l a abcdef c; list v 1 22 3; input i 0; text 0 0 {l[i]}; text 40 0 {v[i]} align=right": `text "22" overlaps text "abcdef"`,
		"sprite dot;#;end; list l dot none dot; input i 0; image 0 0 {l[i]}":                         `unknown sprite "none"`,
	} {
		assert.Contains(t, requireOneDiagnostic(t, strings.ReplaceAll(text, "WIDE", wide)), expected)
	}

	_, diagnostics := renderLayout("list l a 1" + wide + " b 2" + wide + " c; input i 0; text 0 0 {l[i]}")
	assert.Len(t, diagnostics, 2, "each defective item of a line")

	// An item that no input values can show in a statement's font is not a defect.
	renderLastFrame(t, "list l a b 温 度; input g 0 min=0 max=1; input i 0 min=0 max=1; text 0 0 {l[g*2+i]} font={g ? 8x16 : 6x8}")
}

func TestListItemSearchIsBounded(t *testing.T) {
	text := "list l a b; input i 0 min=0 max=2000000000; text 0 0 {l[i]} if={i<0}"
	assert.Contains(t, requireOneDiagnostic(t, text), "the check of list l and the remaining lists is incomplete")
}

func TestBlockAndListErrors(t *testing.T) {
	for text, expected := range map[string]string{
		"pixel 0 0; if 1; pixel 0 0":          `f:2: the if block has no "end"`,
		"end":                                 `"end" has no matching`,
		"repeat i 2; else; end":               `"else" has no matching if`,
		"if 1; else; else; end":               `f:3: "else" has no matching if`,
		"if 1; state s; end":                  "a state cannot be inside a block",
		"input n 1; if {n} > 0; end":          "write the whole condition in braces",
		"input n 1; repeat i {n}; end":        "the repeat count depends on an input",
		"repeat i -1; end":                    "the repeat count",
		"repeat i 2; repeat i 2; end; end":    "i is the counter of an enclosing repeat block",
		"repeat i 2; var i 1; end":            "i is the counter",
		"repeat i 1; end; pixel {i} 0":        `unknown variable "i"`,
		"input n 0; if {n}; frame a; end":     "f:3: frame cannot be inside an if block whose condition depends on an input",
		"input n 0; if {n}; pixel {m} 0; end": `f:3: unknown variable "m"`,

		"list l":                                "usage: list NAME ITEM...",
		"input n 1; list l a {n}":               "item 1 of list l depends on an input",
		"list l a; text 0 0 {l}":                "l is a list; select one item, as in {l[0]}",
		"list l a; text 0 0 x{l}":               "l is a list",
		"var v 1; text 0 0 {v[0]}":              `"1" is not a list`,
		"list l 1 a; input i 0; pixel {l[i]} 0": `in list l, "a" is not a number`,
		"text 0 0 {1 ? 2}":                      `expected ":"`,
		"pixel 0 0 ink={1 ? onn : off}":         `unknown variable "onn"`,

		"input t 21.5 decimals=1":                   "decimals= requires an integer default",
		"input t 215 decimals=1; state s t=21.5":    "requires the value times 10 as a 32-bit integer",
		"input t 215 decimals=10":                   "from 0 to 9",
		"input t 5 chars=é":                         "chars= requires a string input",
		"rotate 45":                                 `"45"`,
		"pixel 0 0; rotate 90":                      "put the rotate statement before any drawing",
		"rotate 90; text 50 100 Hello":              "16 pixels past the right edge",
		"rotate 90; text 0 99 a; text 0 100 b":      `overlaps text "a" from line 2: 25 pixels at x 1 to 5, y 101 to 105`,
		"rotate 90; theme yellow-blue; text 13 0 H": "keep it left or right of x=16",

		"repeat i 2000000000; repeat j 2000000000; pixel 0 0; end; end":                 "unrolling exceeds the limit of 100,000 statements",
		"repeat i 9999; text 0 0 " + strings.Repeat("x", 1000) + "; end":                "or 8 MiB",
		strings.Repeat("if 1;", 300):                                                    "nested deeper than the limit of 256",
		"input n 1; var v a;" + strings.Repeat("var v {n ? v : \"b\"}{n ? v : n};", 60): "limit of 1 MiB",
	} {
		assert.Contains(t, requireOneDiagnostic(t, text), expected)
	}
}

func TestCharsAddsCharactersToStringInput(t *testing.T) {
	snapshots, diagnostics := renderWithOptions("input unit C chars=°µ; text 0 0 {unit}", Options{Set: map[string]string{"unit": "µ°"}})
	require.Empty(t, diagnostics)
	assert.Equal(t, renderLastFrame(t, "text 0 0 µ°"), snapshots[0].Bitmap().String())
}

// BenchmarkMenu checks every item of a two-language menu.
func BenchmarkMenu(b *testing.B) {
	for _, itemCount := range []int{10, 100, 1000} {
		items := strings.ReplaceAll(repeatNumbered("item%d", itemCount), "\n", " ")
		text := fmt.Sprintf("list en %s; list de %[1]s; input language 0 min=0 max=1; input top 0 min=0 max=%d;"+
			"input selected 0 min=0 max=%[2]d; repeat row 4; text 0 {row*12} {language ? de[top+row] : en[top+row]} "+
			"ink={top+row == selected ? invert : on}; end", items, itemCount-1)
		b.Run(fmt.Sprint(itemCount), func(b *testing.B) {
			for b.Loop() {
				_, diagnostics := renderLayout(text)
				require.Empty(b, diagnostics)
			}
		})
	}
}
