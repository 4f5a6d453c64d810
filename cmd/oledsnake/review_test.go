//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/testkit"
)

// formatLayout returns a layout with one frame for each "NAME X", in which the pixel (X, 0) is lit.
func formatLayout(frames ...string) string {
	var text strings.Builder
	for _, frame := range frames {
		name, x, _ := strings.Cut(frame, " ")
		fmt.Fprintf(&text, "clear\npixel %s 0\nframe %s\n", x, name)
	}
	return text.String()
}

// formatGolden returns the golden of formatLayout(frames...).
func formatGolden(t *testing.T, frames ...string) string {
	t.Helper()
	path := writeFile(t, t.TempDir(), "a.layout", formatLayout(frames...))
	runOledsnake(t, "", "check", "--update", path)
	return readText(t, path+".golden")
}

func startInDirectory(t *testing.T, directory string, args ...string) *testkit.Terminal {
	t.Helper()
	cmd := exec.Command("oledsnake", args...)
	cmd.Dir = directory
	return testkit.Start(t, 132, 44, cmd)
}

func TestReviewShowsEachPaneAndWritesOnlyAcceptedFrames(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	writeFile(t, directory, "a.layout.golden", formatGolden(t, "one 1", "two 2", "same 3", "old 4", "kept 5"))
	writeFile(t, directory, "a.layout", formatLayout("one 11", "new 6", "two 12", "same 3"))
	term := startInDirectory(t, directory, "review", ".")
	term.WaitForText(`a.layout, frame "one"  |  2 pixels differ`)
	term.WaitForPixels(renderLayout(t, "pixel 11 0"))
	term.Send(" ")
	term.WaitForPixels(renderLayout(t, "pixel 1 0"))
	term.Send("d")
	term.WaitForPixels(renderLayout(t, "pixel 1 0\npixel 11 0"))
	term.Send("\x1b[200~yy\x1b[201~n") // pasted text accepts nothing
	term.WaitForText("2 of 5")
	term.Send("yyyn")
	assert.Equal(t, 1, term.WaitForExit())
	term.WaitForText(`FAIL a.layout: frame "kept" is missing`)
	term.WaitForText("FAIL 1 of 1 file; 1 golden updated")
	assert.NotContains(t, term.Text(), `"two"`)
	assert.Equal(t, formatGolden(t, "one 1", "new 6", "two 12", "same 3", "kept 5"), readText(t, directory, "a.layout.golden"))
}

func TestReviewAcceptsDuplicatesAndPersistsThemBeforeSIGKILL(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	for _, name := range []string{"a.layout", "b.layout"} {
		writeFile(t, directory, name+".golden", formatGolden(t, "one 1", "two 2", "three 1"))
		writeFile(t, directory, name, formatLayout("one 9", "two 8", "three 9"))
	}
	term := startInDirectory(t, directory, "review", ".")
	term.WaitForText("g accept all 4 alike")
	term.Send("g")
	term.WaitForText("5 of 6")
	require.NoError(t, term.Cmd.Process.Kill())
	for _, name := range []string{"a.layout.golden", "b.layout.golden"} {
		assert.Equal(t, formatGolden(t, "one 9", "two 2", "three 9"), readText(t, directory, name))
	}
}

func TestReviewReplacesMissingAndMalformedGoldens(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	writeFile(t, directory, "a.layout", formatLayout("one 1", "two 2"))
	writeFile(t, directory, "b.layout", formatLayout("one 3"))
	writeFile(t, directory, "b.layout.golden", "<<<<<<< HEAD\n"+formatGolden(t, "one 1"))
	term := startInDirectory(t, directory, "review", ".")
	term.WaitForText("1 of 3")
	term.Send("yy")
	term.WaitForText("merge conflict; accepting a frame replaces the whole golden")
	term.Send("y")
	assert.Equal(t, 0, term.WaitForExit())
	term.WaitForText("ok   2 files, 3 frames; 2 goldens updated")
	runOledsnake(t, "", "check", directory)
}

func TestReviewPreservesConcurrentChangesAndReportsWriteErrors(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	writeFile(t, directory, "a.layout", formatLayout("one 7", "two 8"))
	golden := writeFile(t, directory, "a.layout.golden", formatGolden(t, "one 1", "two 2"))
	term := startInDirectory(t, directory, "review", ".")
	term.WaitForText("1 of 2")
	writeFile(t, directory, "a.layout.golden", "notes")
	term.Send("y")
	term.WaitForText("a.layout.golden:1: expected a row")
	assert.Equal(t, "notes", readText(t, golden))
	writeFile(t, directory, "a.layout.golden", formatGolden(t, "one 1", "two 3"))
	term.Send("yq")
	assert.Equal(t, 1, term.WaitForExit())
	assert.Equal(t, formatGolden(t, "one 7", "two 3"), readText(t, golden))
}

func TestReviewRejectsTheSameSourcesAsUpdate(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	writeFile(t, directory, "crash.scenario", "oledsnake scenario 1\nprogram sh -c \""+litPanel+"exit 3\"")
	writeFile(t, directory, "dark.layout", "clear")
	writeFile(t, directory, "other.layout", formatLayout("one 1"))
	require.NoError(t, os.Symlink("dark.layout", filepath.Join(directory, "other.layout.golden")))
	term := startInDirectory(t, directory, "review", ".")
	assert.Equal(t, 2, term.WaitForExit())
	term.WaitForText("FAIL 3 of 3 files")
	assert.Equal(t, "clear", readText(t, directory, "dark.layout"))
}

func TestReviewScrollsToTheDifferenceInALargeImage(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	blank := strings.Repeat(".", 300) + "\n"
	writeFile(t, directory, "a.pbm", "P1 300 100\n1"+strings.Repeat("0", 300*100-2)+"1\n")
	writeFile(t, directory, "a.pbm.golden", "frame last\n#"+blank[1:]+strings.Repeat(blank, 99))
	term := startInDirectory(t, directory, "review", "a.pbm")
	term.WaitForPixels(renderLayout(t, "pixel 127 63"))
	term.Send(strings.Repeat("wa", 12))
	term.WaitForPixels(renderLayout(t, "pixel 0 0"))
}

func TestCheckSuggestsReviewInATerminal(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	writeFile(t, directory, "a.layout", formatLayout("one 1"))
	startInDirectory(t, directory, "check", ".").WaitForText("    oledsnake review a.layout")
}
