package golden

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/oled/imagediff"
	"oledsnake/internal/safefile"
	"oledsnake/internal/source/goldenfile"
)

const frameIsNewText = "is new: the golden does not have it"

// compare reads the source and compares its frames with the golden. It writes no files.
func (r *result) compare(ctx context.Context, o Options) {
	if r.origin == noSource {
		r.addFailuref("%s", r.failureMessage)
		return
	}
	if r.openErr != nil {
		r.addError(r.source.Path, r.openErr)
		return
	}
	expected, goldenErr := readGolden(r.goldenPath)
	c := newComparison(r, expected, o)
	for snapshot := range r.readSnapshots(ctx, &r.log) {
		c.addSnapshot(snapshot)
	}
	if r.log.HasError() {
		r.failures = nil
		r.frames = nil
		return
	}
	c.validateNotBlank()
	c.setGoldenStatus(goldenErr)
	if !o.KeepFrames && r.status != statusStale {
		r.frames = nil
	}
	if o.KeepFrames && r.status == statusStale {
		r.expectedFrames = expected
	}
}

// readGolden parses the golden at path. A syntax error is returned as a diag.Diagnostic.
func readGolden(path string) ([]goldenfile.Frame, error) {
	file, err := safefile.OpenRegular(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return goldenfile.Read(path, file)
}

// comparison compares a source's frames incrementally, and retains only those that an update or a report needs.
type comparison struct {
	*result
	options Options

	expected []goldenfile.Frame
	byName   map[string]*oled.Bitmap
	seen     map[string]bool                // the names of the source's frames
	retained map[imagediff.Fingerprint]bool // the differences whose bitmaps are retained
	// hasTestableFrame is true if any frame has a lit pixel or an explicit name.
	hasTestableFrame bool
}

func newComparison(r *result, expected []goldenfile.Frame, o Options) *comparison {
	return &comparison{
		result:   r,
		options:  o,
		expected: expected,
		byName:   indexFrames(expected),
		seen:     map[string]bool{},
		retained: map[imagediff.Fingerprint]bool{},
	}
}

func (c *comparison) addSnapshot(snapshot *oled.Snapshot) {
	c.frameCount++
	c.seen[snapshot.Name] = true
	c.validateNotDark(snapshot)

	actual := actualFrame{Name: snapshot.Name, appearance: appearance{snapshot.Theme, snapshot.Dim}}
	switch expected, isKnown := c.byName[snapshot.Name]; {
	case !isKnown:
		actual.status = frameIsNew
		actual.Pixels = snapshot.Bitmap().Clone()
		c.addFrameFailure(actual.Name, frameIsNewText)
	case expected.Equal(snapshot.Bitmap()):
		actual.Pixels = expected
	default:
		actual.status = frameDiffers
		actual.Pixels = snapshot.Bitmap().Clone()
		c.addChange(actual, expected)
	}
	if c.options.Update || c.options.KeepFrames {
		c.frames = append(c.frames, actual)
	}
}

func (c *comparison) addChange(actual actualFrame, expected *oled.Bitmap) {
	d := imagediff.Difference{Expected: expected, Actual: actual.Pixels}
	changed := &change{appearance: actual.appearance, frame: actual.Name, fingerprint: d.Fingerprint()}
	mayBeDrawn := len(c.retained) < maxDrawingCount && !c.retained[changed.fingerprint]
	if mayBeDrawn {
		c.retained[changed.fingerprint] = true
	}
	if mayBeDrawn || c.options.KeepFrames {
		changed.difference = d
	}
	summary := fmt.Sprintf("frame %q: %s", actual.Name, d.Summary("the golden"))
	c.failures = append(c.failures, failure{summary: summary, frameName: actual.Name, change: changed})
}

// validateNotDark fails an implicit last frame with no lit pixels. A frame captured at a wait is exempt, because the
// display may be blinking.
func (c *comparison) validateNotDark(snapshot *oled.Snapshot) {
	switch {
	case !snapshot.Implied || snapshot.Bitmap().CountLit() > 0:
		c.hasTestableFrame = true
	case !snapshot.Held:
		c.reportUntestable(fmt.Sprintf("frame %s is all dark", diag.Quote(snapshot.Name)))
	}
}

// validateNotBlank fails a source with no testable frame, unless the source has already failed.
func (c *comparison) validateNotBlank() {
	if !c.hasTestableFrame && c.log.MaxSeverity() < diag.SeverityFailure {
		c.reportUntestable("the source never lights a pixel")
	}
}

func (c *comparison) reportUntestable(cause string) {
	text := cause + ", so it tests nothing"
	// The hint does not apply to an image file, or to a display that was never initialized.
	if c.source.Kind().IsScript() && c.log.MaxSeverity() < diag.SeverityInvalidFrame {
		text += "; add a frame line at the time to be checked, even if the display is dark"
	}
	c.log.Add(diag.Pos{File: c.source.Name()}.Reportf(diag.SeverityFailure, "%s", text))
}

// setGoldenStatus sets the status from the comparison and from goldenErr, the error of readGolden.
func (c *comparison) setGoldenStatus(goldenErr error) {
	_, isMalformed := errors.AsType[diag.Diagnostic](goldenErr)
	isMissing := errors.Is(goldenErr, fs.ErrNotExist)
	if goldenErr != nil {
		c.failures = nil // without a golden, every frame would be reported as new
	}
	if isMalformed {
		c.syntaxErr = goldenErr
	}

	switch {
	case goldenErr != nil && !isMalformed && !isMissing:
		c.addError(c.goldenPath, goldenErr)
	case c.log.MaxSeverity() >= diag.SeverityInvalidFrame:
		// Missing frames are not reported, because the source may have stopped early.
		if goldenErr != nil || len(c.failures) > 0 {
			c.status = statusSourceFailed
		}
	case isMissing:
		c.addFailuref("the source has no golden yet (%s)", c.goldenPath)
		c.status = statusStale
	case isMalformed:
		c.markStale(c.filterMissing(recoverFrameNames(c.goldenPath)))
	default:
		missing := c.filterMissing(listFrameNames(c.expected))
		for _, name := range missing {
			c.addFrameFailure(name, "is missing: only the golden has it")
		}
		if len(c.failures) > 0 {
			c.markStale(missing)
		}
	}
}

// markStale marks the golden as updatable, unless the source is a pipe and the update would delete frames.
func (c *comparison) markStale(missing []string) {
	if c.origin != fromPipe || len(missing) == 0 {
		c.status = statusStale
		return
	}
	c.status = statusProtected
	c.addFailuref("an update from a pipe never deletes frames, because the program may have exited early; "+
		"deleting %s accepts the loss of %s", c.goldenPath, formatFrameNames(missing))
}

// filterMissing returns the names for which the source produced no frame.
func (c *comparison) filterMissing(names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return c.seen[name] })
}

func listFrameNames(frames []goldenfile.Frame) []string {
	names := make([]string, len(frames))
	for i, f := range frames {
		names[i] = f.Name
	}
	return names
}

// recoverFrameNames returns the unique frame names in a malformed golden.
func recoverFrameNames(path string) []string {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	names := goldenfile.ReadFrameNames(file)
	slices.Sort(names)
	return slices.Compact(names)
}

// formatFrameNames lists up to maxListedCount names, followed by the count of the remainder.
func formatFrameNames(names []string) string {
	const maxListedCount = 10
	var quoted []string
	for _, name := range names[:min(len(names), maxListedCount)] {
		quoted = append(quoted, diag.Quote(name))
	}
	list := strings.Join(quoted, ", ")
	if len(names) > maxListedCount {
		list += fmt.Sprintf(" and %d more", len(names)-maxListedCount)
	}
	return list
}
