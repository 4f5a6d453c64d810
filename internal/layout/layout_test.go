package layout

import (
	"context"
	"fmt"
	"image"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/timeline"
)

// renderWithOptions evaluates the layout text, in which ';' also separates lines.
func renderWithOptions(text string, o Options) (snapshots []oled.Snapshot, diagnostics []string) {
	var log diag.Log
	for snapshot := range Snapshots(context.Background(), "f", []byte(strings.ReplaceAll(text, ";", "\n")), o, &log) {
		snapshots = append(snapshots, *snapshot)
	}
	for _, n := range log.Diagnostics {
		diagnostics = append(diagnostics, n.Error())
	}
	return snapshots, diagnostics
}

func renderLayout(text string) (snapshots []oled.Snapshot, diagnostics []string) {
	return renderWithOptions(text, Options{})
}

// renderLastFrame requires that text has no diagnostics, and returns its last frame as ASCII art.
func renderLastFrame(t *testing.T, text string) string {
	t.Helper()
	snapshots, diagnostics := renderLayout(text)
	require.Empty(t, diagnostics, text)
	return snapshots[len(snapshots)-1].Bitmap().String()
}

func requireOneDiagnostic(t *testing.T, text string) string {
	t.Helper()
	_, diagnostics := renderLayout(text)
	require.Len(t, diagnostics, 1, text)
	return diagnostics[0]
}

// summarizeSnapshots returns NAME@TIME=X for each snapshot, where X is the leftmost lit column.
func summarizeSnapshots(t *testing.T, text string, o Options) string {
	t.Helper()
	snapshots, diagnostics := renderWithOptions(text, o)
	require.Empty(t, diagnostics, text)
	var parts []string
	for _, s := range snapshots {
		x := "blank"
		if ink := s.Bitmap().LitBounds(); !ink.Empty() {
			x = fmt.Sprint(ink.Min.X)
		}
		parts = append(parts, fmt.Sprintf("%s@%d=%s", s.Name, s.Time, x))
	}
	return strings.Join(parts, " ")
}

func writeFiles(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("sub", 0o777))
	for name, text := range files {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o666))
	}
}

func TestFrameNamesAndTimes(t *testing.T) {
	for text, expected := range map[string]string{
		"pixel 1 0; frame a; clear":                              "a@0=1",
		"pixel 3 0; wait 5; pixel 2 0; wait 5; pixel 1 0":        "wait-1@0=3 wait-2@5=2 last@10=1",
		"pixel 3 0; frame a; wait 5; pixel 2 0; wait 5; frame b": "a@0=3 b@10=2",
		"pixel 3 0; wait 5; wait 5; pixel 2 0; wait 5; clear":    "wait-1@0=3 wait-3@10=2 last@15=blank",
		"pixel 3 0; wait 5":                                      "last@5=3",
		"pixel 3 0; frame a; wait 5; clear; wait 5":              "a@0=3 wait-2@5=blank",
		"pixel 3 0; wait 5; pixel 2 0; frame wait-1":             "wait-1-held@0=3 wait-1@5=2",
		"pixel 3 0; frame a; pixel 2 0 if=0":                     "a@0=3 last@0=3",
		"pixel 1 0; frame a=b":                                   "a=b@0=1",
		"var e e; var acute \u0301; frame {e}{acute}":            "é@0=blank",

		"state s x=5; var x 1; pixel {x} 0; wait 30; var x 2; clear; pixel {x} 0": "wait-1@0=1 last@30=2 " +
			"wait-1.s@30=5 last.s@60=5",
	} {
		assert.Equal(t, expected, summarizeSnapshots(t, text, Options{}), text)
	}
}

func TestImpliedFrameFlags(t *testing.T) {
	listFlags := func(text string) []string {
		snapshots, _ := renderWithOptions(text, Options{})
		var flags []string
		for _, s := range snapshots {
			flags = append(flags, fmt.Sprint(s.Name, " ", s.Implied, " ", s.Held))
		}
		return flags
	}
	assert.Equal(t, []string{"wait-1 true true", "last true false"}, listFlags("pixel 0 0; wait 5; clear"))
	assert.Equal(t, []string{"wait-1 true true", "last true false"}, listFlags("wait 5; clear; wait 5"))
	// The blank frame of a blink is intentional, so it is not marked as implied.
	assert.Equal(t, []string{"wait-1 true true", "last false false"}, listFlags("pixel 0 0; wait 5; clear; wait 5"))
}

func TestAnimationEndsAfterLastWait(t *testing.T) {
	o := Options{Sampling: timeline.AllFrames}
	assert.Equal(t, "a@0=3 @0=3 @40=3", summarizeSnapshots(t, "pixel 3 0; frame a; wait 40; clear", o))
	assert.Equal(t, "@0=3 last@40=3", summarizeSnapshots(t, "pixel 3 0; wait 40", o))
}

func TestMaskAppliesOnlyToNamedFrames(t *testing.T) {
	const text = "var w 2; state s w=3; pixel 1 0; pixel 2 0; pixel 3 0; frame a; mask 0 0 {w} 1; frame b"
	assert.Equal(t, "a@0=1 b@0=2 a.s@0=1 b.s@0=3", summarizeSnapshots(t, text, Options{}))
	assert.Equal(t, "a@0=1 b@0=1 a.s@0=1 b.s@0=1", summarizeSnapshots(t, text, Options{Sampling: timeline.AllFrames}))
	assert.Equal(t, "last@0=1", summarizeSnapshots(t, "mask 0 0 9 9; mask off; pixel 1 0", Options{}))
}

func TestStatesAndSet(t *testing.T) {
	const text = "input a 1; var b 10; state p a=2; state q b=20 a=3; state r b=30 q p; pixel {a+b} 0"
	assert.Equal(t, "last@0=11 last.p@0=12 last.q@0=23 last.r@0=32", summarizeSnapshots(t, text, Options{}))
	assert.Equal(t, "last@0=23", summarizeSnapshots(t, text, Options{State: "q"}))
	assert.Equal(t, "last@0=27", summarizeSnapshots(t, text, Options{State: "q", Set: map[string]string{"a": "7"}}))

	for expected, o := range map[string]Options{
		`f: unknown state "z"`:                 {State: "z"},
		`f: unknown variable "c"`:              {Set: map[string]string{"c": "1"}},
		`f: input a requires a 32-bit integer`: {Set: map[string]string{"a": "1.5"}},
		`f: unknown sprite "z"`:                {Sprite: "z"},
	} {
		snapshots, diagnostics := renderWithOptions(text, o)
		assert.Empty(t, snapshots)
		if assert.Len(t, diagnostics, 1, expected) {
			assert.Contains(t, diagnostics[0], expected)
		}
	}
}

func TestStringInputDrawsFallbackForUndeclaredCharacters(t *testing.T) {
	const text = "input s Hi; state de s=Löt; text 0 0 {s}"
	snapshots, diagnostics := renderWithOptions(text, Options{State: "de", Set: map[string]string{"s": "öü"}})
	require.Len(t, diagnostics, 1)
	assert.Contains(t, diagnostics[0], "f:1: warning: input s has no glyph for U+00FC 'ü', so a box is drawn")
	expectedSnapshots, _ := renderLayout("text 0 0 ö温")
	assert.Equal(t, expectedSnapshots[0].Frame, snapshots[0].Frame)
}

func TestOutline(t *testing.T) {
	var actual Outline
	renderWithOptions(`input t 2.50 min=-1; input s "7"; state a t=1; state b a s=x`, Options{OnOutline: func(o Outline) { actual = o }})
	assert.Equal(t, Outline{
		Inputs: []Input{
			{Name: "t", Type: Decimal, Value: "2.50", Min: "-1", Decimals: 2},
			{Name: "s", Type: String, Value: "7"},
		},
		States: []State{{"a", map[string]string{"t": "1"}}, {"b", map[string]string{"t": "1", "s": "x"}}},
	}, actual)
}

func TestComputedVariableKeepsDecimalType(t *testing.T) {
	assert.Equal(t, renderLastFrame(t, `text 0 0 "3 1.5"`), renderLastFrame(t, `var a {1.5+1.5}; var b {a}; text 0 0 "{b} {b/2}"`))
}

func TestDynamicWaitAndMaskAreClamped(t *testing.T) {
	assert.Equal(t, "a@0=1", summarizeSnapshots(t, "input n -5; pixel 1 0; wait {n}; frame a", Options{}))
	const row = "line 0 0 127 0;"
	for n, equivalent := range map[string]string{"-2": "mask 0 0 3 1", "4.9": "mask 4 0 5 1", "-5": "", "999": ""} {
		assert.Equal(t, renderLastFrame(t, row+equivalent), renderLastFrame(t, row+"input n "+n+"; mask {n} 0 5 1"), n)
	}
}

func TestSpriteOptionOutputsOneSprite(t *testing.T) {
	snapshots, diagnostics := renderWithOptions("sprite a; #; end; sprite b; #.#; .#; end", Options{Sprite: "b"})
	require.Empty(t, diagnostics)
	require.Len(t, snapshots, 1)
	assert.Equal(t, "#.#\n.#.\n", snapshots[0].Bitmap().String())
}

func TestOriginReturnsLastDrawingPosition(t *testing.T) {
	const text = "pixel 9 9; clear; rect 0 0 3 3; pixel 0 0; pixel 1 0 if=0"
	snapshots, _ := renderWithOptions(text, Options{Sampling: timeline.AllFrames})
	for p, expected := range map[image.Point]string{{0, 0}: "f:4", {1, 0}: "f:3", {1, 1}: "", {9, 9}: ""} {
		assert.Equal(t, expected, snapshots[0].Origin(p), p)
	}
}

func TestFirstThemeAppliesToEarlierDrawings(t *testing.T) {
	writeFiles(t, map[string]string{"theme.inc": "theme yellow-blue"})
	assert.Contains(t, requireOneDiagnostic(t, "text 0 12 Hello; include theme.inc"), "f:1: warning: text \"Hello\" crosses")
	assert.Contains(t, requireOneDiagnostic(t, "text 0 12 H; var t blue; theme {t}; state s t=yellow-blue"), "in state s, text")
	snapshots, _ := renderLayout("frame a; include theme.inc")
	assert.Equal(t, oled.YellowBlue, snapshots[0].Theme)
}

func TestIncludes(t *testing.T) {
	files := map[string]string{
		"sub/a.inc":   "image {x} 0 dot.pbm",
		"sub/dot.pbm": "P1 1 1 1",
		"input.inc":   "input x 3",
		"loop":        "include ./sub/../loop",
	}
	for i := range 17 {
		files[fmt.Sprint("n", i)] = fmt.Sprint("include n", i+1)
		files[fmt.Sprint("b", i)] = strings.Repeat(fmt.Sprintf("include b%d\n", i+1), 9)
	}
	files["n17"] = ""
	files["b15"] = ""
	writeFiles(t, files)

	assert.Equal(t, renderLastFrame(t, "pixel 3 0"), renderLastFrame(t, "include input.inc; include input.inc; include sub/a.inc"))
	renderLastFrame(t, "include n2")
	assert.Contains(t, requireOneDiagnostic(t, "include loop"), "loop includes itself")
	assert.Contains(t, requireOneDiagnostic(t, "include n1"), "limit of 16")
	assert.Contains(t, requireOneDiagnostic(t, "include b0"), "limit of 1,000,000")

	var openedPaths []string
	onInputFile := func(path string) { openedPaths = append(openedPaths, strings.ReplaceAll(path, `\`, "/")) }
	const text = "var x 1; state s x=2; include sub/a.inc; include sub/a.inc; image 9 9 sub/dot.pbm invert"
	renderWithOptions(text, Options{OnInputFile: onInputFile})
	assert.Equal(t, []string{"sub/a.inc", "sub/dot.pbm"}, openedPaths, "each file is read once")
}

func TestContextCancellationStopsEvaluation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var log diag.Log
	snapshots := 0
	for range Snapshots(ctx, "f", []byte("state s\nframe a\nrect 0 0 999 9\nframe b"), Options{}, &log) {
		snapshots++
		cancel()
	}
	assert.Equal(t, 1, snapshots)
	assert.Empty(t, log.Diagnostics, "the rect must not be evaluated")
	cancel()
}
