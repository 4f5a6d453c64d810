package golden

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"html"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/safefile"
	"oledsnake/internal/testkit"
)

// setUpChangedLayouts writes the goldens of each file's first text in a new working directory, and then writes its
// second text.
func setUpChangedLayouts(t *testing.T, beforeAndAfter map[string][2]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for file, texts := range beforeAndAfter {
		writeFile(t, file, texts[0])
	}
	require.Equal(t, diag.SeverityNone, runCheck(t, Options{Update: true}, ".").Severity())
	for file, texts := range beforeAndAfter {
		writeFile(t, file, texts[1])
	}
}

func parseJUnit(t *testing.T, report *Report) junitSuite {
	t.Helper()
	var text bytes.Buffer
	require.NoError(t, report.WriteJUnit(&text))
	assert.True(t, JUnitFormat.Matches("", text.Bytes()))
	assert.Regexp(t, `<testcase [^>]* time="\d+(\.\d{1,3})?"`, text.String())
	var parsed junitReport
	require.NoError(t, xml.Unmarshal(text.Bytes(), &parsed))
	return parsed.Suite
}

// firstProblem returns the failure or error of the first case.
func (s junitSuite) firstProblem() *junitProblem { return cmp.Or(s.Cases[0].Failure, s.Cases[0].Error) }

func TestAnEqualDifferenceIsShownOnce(t *testing.T) {
	setUpChangedLayouts(t, map[string][2]string{
		"a.layout": {"pixel 0 0\nframe one\npixel 50 50\nframe two", "pixel 1 0\nframe one\npixel 50 50\nframe two"},
		"b.layout": {"pixel 0 0", "pixel 0 1"},
		"c.layout": {"pixel 0 0\ntext 9 9 other", "pixel 1 0\ntext 9 9 other"},
	})
	assert.Equal(t, `
FAIL a.layout: frame "one": 2 pixels differ, at x 0 to 1, y 0 to 0
    expected   actual     difference (+ now lit, - now dark)
    #...       .#..       -+..
    ....       ....       ....
    ....       ....       ....
FAIL a.layout: frame "two": the same difference
FAIL c.layout: frame "last": the same difference
FAIL b.layout: frame "last": 2 pixels differ, at x 0 to 0, y 0 to 1
    expected   actual     difference (+ now lit, - now dark)
    #..        ...        -..
    ...        #..        +..
    ...        ...        ...
    ...        ...        ...
FAIL 3 of 3 files
If the new frames are correct, accept them with:
    oledsnake check --update a.layout b.layout c.layout
`[1:], formatText(t, runCheck(t, Options{}, ".")))
}

func TestFailuresBeyondDrawingLimitPrintOneLine(t *testing.T) {
	const frames = 100
	var before, listImagesAfterCheck string
	for i := range frames {
		before += fmt.Sprintf("frame f%d\n", i)
		listImagesAfterCheck += fmt.Sprintf("pixel %d 0\nframe f%[1]d\n", i)
	}
	setUpChangedLayouts(t, map[string][2]string{"a.layout": {before, listImagesAfterCheck}})
	report := runCheck(t, Options{}, ".")

	for _, text := range []string{formatText(t, report), parseJUnit(t, report).firstProblem().Text} {
		assert.Equal(t, maxDrawingCount, strings.Count(text, "expected"))
		assert.Equal(t, frames, strings.Count(text, "FAIL a.layout: frame"))
	}
	assert.Contains(t, formatText(t, report), "Only the first 5 of 100 differences are drawn")

	r := report.results[0]
	assert.Empty(t, r.frames)
	for _, f := range r.failures[maxDrawingCount:] {
		assert.Zero(t, f.change.difference, "the bitmaps of undrawn differences are not retained")
	}
}

func TestUpdateCommandListsDirectoryForManyFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	for i := range 11 {
		writeFile(t, fmt.Sprintf("screens/%d.layout", i), "pixel 0 0")
	}
	assert.Equal(t, "oledsnake check --update screens", runCheck(t, Options{}, "screens").UpdateCommand())
}

func TestQuotedPathsRoundTripThroughShell(t *testing.T) {
	testkit.RequireTool(t, "sh", "-c", "true")
	for _, path := range []string{"é/a.b", "it's $HOME `x`*", "tab\tnew\nline %s \\n 'é' \x1b1", "\xff##[x]"} {
		word := quoteShellPath(path)
		assert.Equal(t, diag.Sanitize(word), word)
		out, err := exec.Command("sh", "-c", "printf %s "+word).Output()
		require.NoError(t, err)
		assert.Equal(t, filepath.ToSlash(path), string(out))
	}
	assert.Equal(t, "./-a", quoteShellPath("-a"))
}

func TestJUnit(t *testing.T) {
	setUpChangedLayouts(t, map[string][2]string{
		"a.layout": {"pixel 0 0", "pixel 0 0\npixel 1 0\ntext 200 0 off"},
		"b.layout": {"pixel 0 0", "pixle 0 0"},
		"c.layout": {"pixel 0 0", "pixel 0 0"},
	})
	suite := parseJUnit(t, runCheck(t, Options{}, "."))
	assert.Equal(t, []int{3, 1, 1}, []int{suite.Tests, suite.Failures, suite.Errors})
	assert.Equal(t, `frame "last": 1 pixel differs, at x 1 to 1, y 0 to 0`, suite.Cases[0].Failure.Message)
	assert.Contains(t, suite.Cases[1].Error.Message, "b.layout:1: unknown command")
	assert.Equal(t, junitCase{Class: "oledsnake", Name: "c.layout", Seconds: suite.Cases[2].Seconds}, suite.Cases[2])

	assert.True(t, JUnitFormat.Matches("", []byte("\ufeff<!-- comment -->\n<testsuite>")))
	assert.False(t, JUnitFormat.Matches("", []byte(`<?xml version="1.0"?><project>`)))
	assert.False(t, JUnitFormat.Matches("", []byte(`text 0 0 "<testsuite>"`)))
}

func TestHTMLReportEscapesTextAndEmbedsImages(t *testing.T) {
	const scriptTag = `"<script>alert(1)</script>"`
	header := "theme yellow-blue\n"
	setUpChangedLayouts(t, map[string][2]string{
		"a.layout": {header + "pixel 0 0\nframe " + scriptTag, header + "pixel 1 0\nframe " + scriptTag},
		"b.layout": {"pixel 0 0", "pixel 1 0"},
		"c.layout": {"pixel 2 0\nframe same", "pixel 2 0\nframe same\npixel 3 0\nframe added"},
	})
	var page bytes.Buffer
	require.NoError(t, runCheck(t, Options{KeepFrames: true}, ".").WriteHTML(&page))
	assert.True(t, HTMLFormat.Matches("", page.Bytes()))
	assert.NotContains(t, page.String(), "<script")
	assert.Contains(t, page.String(), "&lt;script&gt;alert(1)")
	assert.Contains(t, page.String(), "<li>b.layout: last</li>")
	assert.NotContains(t, page.String(), "://")

	var (
		dark   = color.RGBA{A: 0xff}
		white  = oled.White.LitColor(0, 0)
		yellow = oled.YellowBlue.LitColor(0, 0)
		red    = color.RGBA{0xff, 0x40, 0x40, 0xff}
		green  = color.RGBA{0x40, 0xff, 0x40, 0xff}
	)
	assert.Equal(t, map[string][4]color.Color{
		"expected":       {yellow, dark, dark, dark},
		"actual":         {dark, yellow, dark, dark},
		"added":          {dark, dark, white, white},
		"c.layout: same": {dark, dark, white, dark},
		"difference: green is now lit, red is now dark": {red, green, dark, dark},
	}, decodeFirstPixels(t, page.String()))
}

// decodeFirstPixels returns the first four pixels of each image in page, keyed by caption.
func decodeFirstPixels(t *testing.T, page string) map[string][4]color.Color {
	t.Helper()
	images := map[string][4]color.Color{}
	tag := regexp.MustCompile(`<img alt="(.*?)" .* src="data:image/png;base64,(.*?)">`)
	for _, match := range tag.FindAllStringSubmatch(page, -1) {
		img, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(html.UnescapeString(match[2]))))
		require.NoError(t, err)
		require.NotContains(t, images, match[1])
		var row [4]color.Color
		for x := range row {
			row[x] = color.RGBAModel.Convert(img.At(x, 0))
		}
		images[match[1]] = row
	}
	return images
}

func TestDifferencesOfEarlierRunsAreRemoved(t *testing.T) {
	moved := [2]string{"pixel 0 0", "pixel 1 0"}
	setUpChangedLayouts(t, map[string][2]string{"fixed.layout": moved, "other.layout": moved, "deleted.layout": moved})
	listImagesAfterCheck := func(paths ...string) []string {
		report := runCheck(t, Options{KeepFrames: true}, paths...)
		require.NoError(t, report.WriteDifferences("diffs", new(safefile.Guard)))
		files, err := filepath.Glob("diffs/*")
		require.NoError(t, err)
		return files
	}
	first := listImagesAfterCheck(".")
	require.Len(t, first, 3)
	encoded, err := os.ReadFile(first[1])
	require.NoError(t, err)
	img, err := png.Decode(bytes.NewReader(encoded))
	require.NoError(t, err)
	assert.Equal(t, image.Pt(1568, 256), img.Bounds().Size())

	renamed := filepath.Join("diffs", "renamed.png")
	unrelatedPath := filepath.Join("diffs", "their.own.12345678.png")
	writeFile(t, renamed, string(encoded))
	writeFile(t, unrelatedPath, "\x89PNG")
	writeFile(t, "fixed.layout", moved[0])
	require.NoError(t, os.Remove("deleted.layout.golden"))
	assert.Equal(t, []string{first[2], renamed, unrelatedPath}, listImagesAfterCheck("./fixed.layout"))
}

func TestAnnotationPathsAreRelativeToRepositoryRoot(t *testing.T) {
	workspace := t.TempDir()
	writeFile(t, filepath.Join(workspace, "checkout/screens/a.layout"), "pixle 0 0")
	t.Chdir(filepath.Join(workspace, "checkout/screens"))
	formatAnnotations := func() string {
		var text strings.Builder
		options := TextOptions{Out: &text, Diagnostics: &text, Annotate: true, Workspace: workspace}
		require.NoError(t, runCheck(t, Options{}, "./a.layout").WriteText(options))
		return text.String()
	}
	assert.Contains(t, formatAnnotations(), "::error file=checkout/screens/a.layout,line=1::")

	require.NoError(t, os.Mkdir("../.git", 0o777))
	writeFile(t, ".git", "gitdir: ../.git/modules/screens")
	assert.Contains(t, formatAnnotations(), "::error file=screens/a.layout,line=1::")
}

func TestAnnotationPathIsIndependentOfASymlinkToTheWorkingDirectory(t *testing.T) {
	workspace := t.TempDir()
	writeFile(t, filepath.Join(workspace, "screens/a.layout"), "pixle 0 0")
	require.NoError(t, os.Mkdir(filepath.Join(workspace, "screens/build"), 0o777))
	link := filepath.Join(workspace, "link")
	require.NoError(t, os.Symlink("screens/build", link))
	t.Chdir(link)
	var text strings.Builder
	options := TextOptions{Out: &text, Diagnostics: &text, Annotate: true, Workspace: workspace}
	require.NoError(t, runCheck(t, Options{}, "../a.layout").WriteText(options))
	assert.Contains(t, text.String(), "::error file=screens/a.layout,line=1::")
}
