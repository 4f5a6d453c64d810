package golden

import (
	"image"
	"io"

	"oledsnake/internal/asset/export"
	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
)

// maxGallerySize limits the size of the HTML report for a large suite.
const maxGallerySize = 2000

// page is the data for report.html.
type page struct {
	Summary       string
	Failed        bool
	Skipped       string
	UpdateCommand string
	Differences   []pageDifference
	Sources       []pageSource
	Gallery       []figure
	OmittedCount  int // passing frames beyond maxGallerySize
}

// pageDifference is one distinct difference, taken from the first frame in which it occurs.
type pageDifference struct {
	Source, Summary string
	Figures         []figure // expected, actual and difference
	Duplicates      []string
}

// pageSource holds a source's diagnostics, and its failures other than pixel differences.
type pageSource struct {
	Name        string
	Failed      bool
	Failures    []string
	Diagnostics string
	Figures     []figure // frames that are new or invalid
}

// figure is an image that is encoded on demand, to limit memory use.
type figure struct {
	Caption string
	Size    image.Point
	encode  func(io.Writer) error
}

func (rep *Report) buildPage() *page {
	p := &page{
		Summary:       rep.formatSummary(),
		Failed:        rep.Severity() != diag.SeverityNone,
		UpdateCommand: rep.UpdateCommand(),
	}
	if rep.suite.skippedCount > 0 {
		p.Skipped = diag.FormatCount(rep.suite.skippedCount, ".frames file")
	}
	groups := groupChanges(rep.results...)
	for _, r := range rep.results {
		p.addResult(r, groups)
	}
	return p
}

func (p *page) addResult(r *result, groups changeGroups) {
	s := pageSource{Name: diag.Sanitize(r.label()), Failed: r.hasFailed(), Diagnostics: r.formatDiagnostics()}
	for _, f := range r.failures {
		if f.change == nil {
			s.Failures = append(s.Failures, diag.Sanitize(f.summary))
			continue
		}
		if duplicates, isFirst := groups.findDuplicates(f.change); isFirst {
			p.Differences = append(p.Differences, newPageDifference(occurrence{r, f}, duplicates))
		}
	}
	for _, frame := range r.frames {
		switch {
		case r.status != statusUpdated && frame.status == frameIsNew, r.log.MaxSeverity() == diag.SeverityInvalidFrame:
			s.Figures = append(s.Figures, frame.newFigure(diag.Sanitize(frame.Name), frame.Pixels))
		case frame.status == frameMatches:
			p.addToGallery(frame.newFigure(r.formatCaption(frame.Name), frame.Pixels))
		case r.status == statusUpdated:
			p.addToGallery(frame.newFigure(r.formatCaption(frame.Name)+" (updated)", frame.Pixels))
		}
	}
	if len(s.Failures) > 0 || s.Diagnostics != "" {
		p.Sources = append(p.Sources, s)
	}
}

func (p *page) addToGallery(f figure) {
	if len(p.Gallery) == maxGallerySize {
		p.OmittedCount++
		return
	}
	p.Gallery = append(p.Gallery, f)
}

func (r *result) formatCaption(frame string) string { return diag.Sanitize(r.label() + ": " + frame) }

func newPageDifference(first occurrence, duplicates []occurrence) pageDifference {
	d := first.change.difference
	entry := pageDifference{
		Source:  diag.Sanitize(first.label()),
		Summary: diag.Sanitize(first.summary),
		Figures: []figure{first.change.newFigure("expected", d.Expected), first.change.newFigure("actual", d.Actual), {
			Caption: "difference: green is now lit, red is now dark",
			Size:    d.Expected.Bounds().Union(d.Actual.Bounds()).Size(),
			encode:  func(w io.Writer) error { return export.EncodePNG(w, d.Image()) },
		}},
	}
	for _, other := range duplicates {
		entry.Duplicates = append(entry.Duplicates, other.formatCaption(other.change.frame))
	}
	return entry
}

// newFigure returns a figure of pixels in the display's colours.
func (a appearance) newFigure(caption string, pixels *oled.Bitmap) figure {
	encode := func(w io.Writer) error {
		snapshot := oled.Snapshot{Image: pixels, Theme: a.theme, Dim: a.dim}
		return export.Output{Format: export.PNG, Scale: 1}.Encode(w, &snapshot)
	}
	return figure{Caption: caption, Size: pixels.Bounds().Size(), encode: encode}
}
