package golden

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/safefile"
)

const tinyGolden = "frame a\n#.\n"

// writeFile writes text to path, creating the parent directory.
func writeFile(t *testing.T, path, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
}

func runCheck(t *testing.T, o Options, paths ...string) *Report {
	t.Helper()
	report, err := Check(t.Context(), FindCases(paths), new(safefile.Guard), o)
	require.NoError(t, err)
	return report
}

func formatText(t *testing.T, report *Report) string {
	t.Helper()
	var text strings.Builder
	require.NoError(t, report.WriteText(TextOptions{Out: &text, Diagnostics: &text, UpdateCommand: report.UpdateCommand()}))
	return text.String()
}

// listCases returns each case under paths, with the first 11 characters of its failure message.
func listCases(paths ...string) []string {
	var list []string
	for _, c := range FindCases(paths).cases {
		list = append(list, strings.TrimSpace(fmt.Sprintf("%s %.11s", filepath.ToSlash(c.source.Path), c.failureMessage)))
	}
	return list
}

func TestFindFollowsLinksOnce(t *testing.T) {
	otherDirectory := t.TempDir()
	t.Chdir(t.TempDir())
	for _, file := range []string{"a.layout", ".git/c.layout", ".hidden/d.layout", filepath.Join(otherDirectory, "b.trace")} {
		writeFile(t, file, "")
	}
	for link, target := range map[string]string{"loop": ".", "more": otherDirectory, "dangling.replay": "gone"} {
		require.NoError(t, os.Symlink(target, link))
	}
	expected := []string{".hidden/d.layout", "a.layout", "dangling.replay", "more/b.trace"}
	assert.Equal(t, expected, listCases("."))
	assert.Equal(t, expected, listCases(".", "more", "loop"), "a directory that was already visited is not reported as empty")
}

func TestFindCasesIgnoresOtherToolsGoldens(t *testing.T) {
	t.Chdir(t.TempDir())
	for file, text := range map[string]string{
		"counter":            "a program",
		"counter.golden":     tinyGolden,
		"gone.layout.golden": "",
		"gone.png.golden":    tinyGolden,
		"log.txt.golden":     tinyGolden,
		"logo.png":           "",
		"logo.png.golden":    "<<<<<<< HEAD\n",
		"main.c":             "int main;",
		"main.c.golden":      "int main;\n",
		"pipe.frames":        tinyGolden,
		"other.golden":       "other output\n",
		"other.json.golden":  "{}\n",
		"other2.golden":      "",
		"unchecked.png":      "",
	} {
		writeFile(t, file, text)
	}
	assert.Equal(t, []string{
		"counter.golden this golden",
		"gone.layout the source",
		"gone.png the source",
		"log.txt.golden this golden",
		"logo.png",
	}, listCases("."))
}

func TestACancelledCheckWritesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "a.layout", "pixel 0 0")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Check(ctx, FindCases([]string{"."}), new(safefile.Guard), Options{Update: true})
	require.ErrorIs(t, err, context.Canceled)
	assert.NoFileExists(t, "a.layout.golden")
}

func TestDiagnosticSeverityDeterminesResult(t *testing.T) {
	for severity, expected := range map[diag.Severity]struct{ regular, strict diag.Severity }{
		diag.SeverityInfo:         {diag.SeverityNone, diag.SeverityNone},
		diag.SeverityWarning:      {diag.SeverityNone, diag.SeverityFailure},
		diag.SeverityInvalidFrame: {diag.SeverityFailure, diag.SeverityFailure},
		diag.SeverityFailure:      {diag.SeverityFailure, diag.SeverityFailure},
		diag.SeverityError:        {diag.SeverityError, diag.SeverityError},
	} {
		golden := filepath.Join(t.TempDir(), "a.frames")
		diagnostic := diag.Diagnostic{File: "f", Severity: severity, Text: "why", Detail: "    <detail>\n"}
		runSuite := func(o Options) *Report {
			suite := NewSnapshotSuite("p", &oled.Snapshot{Name: "a", Image: oled.FromRows("#.")}, []diag.Diagnostic{diagnostic}, golden)
			report, err := Check(t.Context(), suite, new(safefile.Guard), o)
			require.NoError(t, err)
			return report
		}
		assert.Equal(t, expected.regular, runSuite(Options{Update: true}).Severity())
		if expected.regular != diag.SeverityNone {
			assert.NoFileExists(t, golden)
			assert.NotContains(t, formatText(t, runSuite(Options{})), "--update")
		}

		writeFile(t, golden, tinyGolden)
		assert.Equal(t, expected.regular, runSuite(Options{}).Severity(), "even with a golden that matches")
		strict := runSuite(Options{Strict: true})
		assert.Equal(t, expected.strict, strict.Severity())
		assert.Contains(t, formatText(t, strict), "why\n    <detail>\n")
		if expected.strict != diag.SeverityNone {
			assert.Contains(t, parseJUnit(t, strict).firstProblem().Text, "why\n    <detail>\n")
		}
	}
}

func TestSourceWithOnlyDarkFramesFails(t *testing.T) {
	snapshot := &oled.Snapshot{Name: "wait-1", Implied: true, Held: true}
	suite := NewSnapshotSuite("p", snapshot, nil, filepath.Join(t.TempDir(), "a.frames"))
	report, err := Check(t.Context(), suite, new(safefile.Guard), Options{Update: true})
	require.NoError(t, err)
	assert.Equal(t, diag.SeverityFailure, report.Severity())
	assert.Contains(t, formatText(t, report), "p: the source never lights a pixel")
}
