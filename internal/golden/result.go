package golden

import (
	"fmt"
	"strings"
	"time"

	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/oled/imagediff"
	"oledsnake/internal/source/goldenfile"
)

// goldenStatus is the state of a golden relative to its source.
type goldenStatus uint8

const (
	// statusUnchanged means that the golden matches the source, or could not be compared.
	statusUnchanged goldenStatus = iota
	// statusStale means that the golden is missing, malformed or different, and can be updated.
	statusStale
	// statusSourceFailed means that the golden is stale, but is not updated because the source has a failure.
	statusSourceFailed
	// statusProtected means that the golden is stale, but is not updated because that would lose data.
	statusProtected
	statusUpdated
)

// result is the outcome of one test case.
type result struct {
	*testCase

	severity diag.Severity // SeverityNone, SeverityFailure or SeverityError
	status   goldenStatus
	// isGoldenWritten is also true for a stale golden in which only some proposals were accepted.
	isGoldenWritten bool
	duration        time.Duration
	log             diag.Log
	syntaxErr       error // the golden's syntax error, if any
	failures        []failure
	frameCount      int
	frames          []actualFrame // retained only for an update or a report
	// expectedFrames is the content of a stale golden. It is retained only with Options.KeepFrames.
	expectedFrames []goldenfile.Frame
}

// actualFrame is a frame produced by the source.
type actualFrame struct {
	goldenfile.Frame
	appearance
	status frameStatus
}

// appearance is the display's colour and brightness, which a golden does not store.
type appearance struct {
	theme oled.Theme
	dim   uint8
}

// frameStatus is the result of comparing one frame with the golden.
type frameStatus uint8

const (
	frameMatches frameStatus = iota
	frameDiffers
	frameIsNew
)

// failure is one reason why a case fails.
type failure struct {
	summary   string
	frameName string  // empty unless the failure concerns one frame
	change    *change // nil unless a frame's pixels differ
}

// change describes a frame whose pixels differ from the golden.
type change struct {
	appearance
	frame       string
	fingerprint imagediff.Fingerprint
	// difference is set only if a report draws it.
	difference imagediff.Difference
}

func (r *result) addFailuref(format string, args ...any) {
	r.failures = append(r.failures, failure{summary: fmt.Sprintf(format, args...)})
}

func (r *result) addFrameFailure(frameName, predicate string) {
	r.failures = append(r.failures, failure{summary: fmt.Sprintf("frame %q %s", frameName, predicate), frameName: frameName})
}

// addError logs err as a diagnostic of file, with no line number.
func (r *result) addError(file string, err error) { r.log.Add(diag.Pos{File: file}.Wrap(err)) }

// setSeverity computes the result's severity. Call it after resolveGoldens.
func (r *result) setSeverity(o Options) {
	switch maxSeverity := r.log.MaxSeverity(); {
	case maxSeverity == diag.SeverityInvalidFrame:
		r.addFailuref("a frame is invalid, so it cannot be a golden; see the warning")
	case maxSeverity == diag.SeverityWarning && o.Strict:
		r.addFailuref("the source has a warning, which --strict does not allow")
	}
	if r.syntaxErr != nil {
		r.addError(r.goldenPath, r.syntaxErr)
	}
	switch {
	case r.log.HasError():
		r.severity = diag.SeverityError
	case r.log.MaxSeverity() == diag.SeverityFailure, len(r.failures) > 0:
		r.severity = diag.SeverityFailure
	}
}

func (r *result) hasFailed() bool { return r.severity != diag.SeverityNone }

// formatDiagnostics returns the source's diagnostics with their details.
func (r *result) formatDiagnostics() string {
	var text strings.Builder
	for _, diagnostic := range r.log.Diagnostics {
		text.WriteString(diagnostic.Error() + "\n" + diagnostic.Detail)
	}
	return text.String()
}

// occurrence pairs a failure with its result.
type occurrence struct {
	*result
	failure
}

// changeGroups groups failures by the fingerprint of their difference, in report order.
type changeGroups map[imagediff.Fingerprint][]occurrence

func groupChanges(results ...*result) changeGroups {
	groups := changeGroups{}
	for _, r := range results {
		for _, f := range r.failures {
			if f.change != nil {
				groups[f.change.fingerprint] = append(groups[f.change.fingerprint], occurrence{r, f})
			}
		}
	}
	return groups
}

// findDuplicates returns the occurrences after the first in the group of c, and whether c is the first.
func (g changeGroups) findDuplicates(c *change) (duplicates []occurrence, isFirst bool) {
	group := g[c.fingerprint]
	return group[1:], group[0].change == c
}
