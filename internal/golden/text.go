package golden

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"oledsnake/internal/diag"
)

// maxDrawingCount is the number of differences drawn in a text report. Each further difference gets one line.
const maxDrawingCount = 5

// TextOptions configures WriteText.
type TextOptions struct {
	// Out receives the differences and the summary.
	Out io.Writer
	// Diagnostics receives the sources' warnings and errors.
	Diagnostics io.Writer
	// Annotate adds annotations for GitHub Actions.
	Annotate bool
	// Workspace is the value of GITHUB_WORKSPACE, the default repository root for annotations.
	Workspace string
	// UpdateCommand is the command to suggest if any golden is stale.
	UpdateCommand string
	// ReviewCommand, if not empty, is suggested after UpdateCommand.
	ReviewCommand string
}

// WriteText writes the failures, a summary and hints.
func (rep *Report) WriteText(t TextOptions) error {
	w := bufio.NewWriter(t.Out) // Flush returns the first write error
	p := failurePrinter{groups: groupChanges(rep.results...), remainingDrawings: maxDrawingCount}
	for _, r := range rep.results {
		if len(r.log.Diagnostics) > 0 {
			_ = w.Flush() // preserve the order when both writers are one terminal
			_, _ = io.WriteString(t.Diagnostics, r.formatDiagnostics())
		}
		p.printResult(w, r)
		if t.Annotate {
			r.writeAnnotations(w, t.Workspace)
		}
	}
	if len(p.groups) > maxDrawingCount {
		printLine(w, "Only the first %d of %d differences are drawn; oledsnake check --report FILE.html draws them all.",
			maxDrawingCount, len(p.groups))
	}
	if rep.suite.skippedCount > 0 {
		printLine(w, "%s", rep.formatSkippedLine())
	}
	printLine(w, "%s", rep.formatSummary())
	if rep.hasStatus(statusSourceFailed) {
		printLine(w, "A golden is not written while its source has a failure other than a frame mismatch; fix that failure first.")
	}
	if rep.hasStatus(statusStale) {
		printLine(w, "If the new frames are correct, accept them with:")
		printLine(w, "    %s", t.UpdateCommand)
		if t.ReviewCommand != "" {
			printLine(w, "To accept them one at a time:")
			printLine(w, "    %s", t.ReviewCommand)
		}
	}
	return w.Flush()
}

// printLine formats a line and escapes its control characters.
func printLine(w io.Writer, format string, args ...any) {
	_, _ = fmt.Fprintln(w, diag.Sanitize(fmt.Sprintf(format, args...)))
}

func (rep *Report) hasStatus(s goldenStatus) bool {
	return slices.ContainsFunc(rep.results, func(r *result) bool { return r.status == s })
}

func (rep *Report) formatSummary() string {
	var frameCount, failedCount, updatedCount int
	for _, r := range rep.results {
		frameCount += r.frameCount
		if r.hasFailed() {
			failedCount++
		}
		if r.isGoldenWritten {
			updatedCount++
		}
	}
	files := diag.FormatCount(len(rep.results), "file")
	text := fmt.Sprintf("ok   %s, %s", files, diag.FormatCount(frameCount, "frame"))
	if failedCount > 0 {
		text = fmt.Sprintf("FAIL %d of %s", failedCount, files)
	}
	if updatedCount > 0 {
		text += fmt.Sprintf("; %s updated", diag.FormatCount(updatedCount, "golden"))
	}
	return text
}

func (rep *Report) formatSkippedLine() string {
	return fmt.Sprintf("skip %s, which only a pipe or a Go test can check", diag.FormatCount(rep.suite.skippedCount, ".frames file"))
}

// failurePrinter prints one line per failure, and draws each distinct difference until remainingDrawings is zero.
type failurePrinter struct {
	groups            changeGroups
	remainingDrawings int
}

func (p *failurePrinter) printResult(w io.Writer, r *result) {
	if r.isGoldenWritten {
		printLine(w, "updated %s", r.goldenPath)
	}
	if r.hasFailed() && len(r.failures) == 0 { // the diagnostics give the cause
		printLine(w, "FAIL %s", r.source.Name())
	}
	for _, f := range r.failures {
		if f.change == nil {
			printLine(w, "FAIL %s: %s", r.source.Name(), f.summary)
		} else {
			p.printChange(w, occurrence{r, f})
		}
	}
}

func (p *failurePrinter) printChange(w io.Writer, o occurrence) {
	duplicates, isFirst := p.groups.findDuplicates(o.change)
	if !isFirst {
		return
	}
	printLine(w, "FAIL %s: %s", o.source.Name(), o.summary)
	if p.remainingDrawings > 0 {
		p.remainingDrawings--
		_, _ = io.WriteString(w, o.change.difference.Panes())
	}
	for _, other := range duplicates {
		printLine(w, "FAIL %s: frame %q: the same difference", other.source.Name(), other.change.frame)
	}
}
