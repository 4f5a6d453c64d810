package infer

import (
	"cmp"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/diag"
)

// reportf returns a diagnostic prefixed with the array's name, which is omitted for a binary file.
func (inf *inference) reportf(severity diag.Severity, format string, args ...any) diag.Diagnostic {
	text := fmt.Sprintf(format, args...)
	if inf.Line > 0 {
		text = inf.Name + ": " + text
	}
	return inf.Reportf(severity, "%s", text)
}

func (inf *inference) errorf(format string, args ...any) diag.Diagnostic {
	return inf.reportf(diag.SeverityError, format, args...)
}

// reportSelection returns notes on what was inferred, and a warning if the order appears to be wrong.
func (inf *inference) reportSelection(c candidate) []diag.Diagnostic {
	diagnostics := inf.reportBranch()
	isOrderStated := inf.order != 0 || c.kind == decoded
	if !inf.isSizeStated || !isOrderStated {
		size := bitmap.FormatSize(c.size)
		assumed, options := size+" in "+c.order.String()+" order", inf.formatOptions(c)
		if inf.isSizeStated {
			assumed, options = c.order.String()+" order", inf.options.FormatOption("in-order", c.order)
		} else if isOrderStated {
			assumed, options = size, inf.options.FormatOption("size", size)
		}
		diagnostics = append(diagnostics, inf.reportf(diag.SeverityInfo, "assumed %s, based on %s; specify %s to confirm",
			assumed, strings.Join(append(inf.hintOrigins, "the pixels"), " and "), options))
	}
	if len(c.images) > 1 && !inf.hasIndexOption() && !inf.options.InLayout {
		diagnostics = append(diagnostics, inf.reportf(diag.SeverityInfo, "this is the first of %d images; %s selects another",
			len(c.images), inf.options.FormatOption("index", "N")))
	}
	return append(diagnostics, inf.reportOrderMismatch(c)...)
}

// reportBranch returns a note if the array's bytes depend on a preprocessor condition.
func (inf *inference) reportBranch() []diag.Diagnostic {
	if inf.BranchDiagnostic == nil {
		return nil
	}
	return []diag.Diagnostic{*inf.BranchDiagnostic}
}

// reportOrderMismatch returns a warning if the data appears to be encoded for another order than c's.
func (inf *inference) reportOrderMismatch(c candidate) []diag.Diagnostic {
	if inf.orderOrigin == optionOrigin || inf.orderOrigin == commentOrigin || c.kind == decoded {
		return nil // the order is explicit
	}
	symptom, cause := inf.detectOrderMismatch(c)
	if symptom == "" {
		return nil
	}
	return []diag.Diagnostic{inf.reportf(diag.SeverityWarning, "decoded in %s order, based on %s, but %s; the bytes appear to %s",
		c.order, cmp.Or(inf.orderOrigin, "the pixels"), symptom, cause)}
}

func (inf *inference) formatSizeOption() string { return inf.options.FormatOption("size", "WxH") }

// formatOptions returns the options that select c.
func (inf *inference) formatOptions(c candidate) string {
	options := inf.options.FormatOption("size", bitmap.FormatSize(c.size)) + " " + inf.options.FormatOption("in-order", c.order)
	if c.kind == sequence && !inf.hasIndexOption() {
		options += " " + inf.options.FormatOption("index", 0)
	}
	return options
}

// newAmbiguityError returns an error whose Detail shows the first few distinct candidates.
func (inf *inference) newAmbiguityError(candidates []candidate) diag.Diagnostic {
	const maxShownCount = 4
	diagnostic := inf.errorf("the size and order of its %s are ambiguous; specify the options of the correct candidate below, "+
		"or other values", diag.FormatCount(len(inf.Bytes), "byte"))
	var listed []candidate
	for _, c := range candidates {
		if len(listed) == maxShownCount || slices.ContainsFunc(listed, c.isEquivalent) {
			continue
		}
		listed = append(listed, c)
		diagnostic.Detail += "  " + inf.formatOptions(c) + "\n"
		for line := range strings.Lines(renderThumbnail(c)) {
			diagnostic.Detail += "    " + line
		}
	}
	return diagnostic
}

// renderThumbnail returns c's first image in half-block characters, scaled down if necessary.
func renderThumbnail(c candidate) string {
	const threshold = 100 // keeps a 1-pixel line visible at half size
	pixels := c.decodeImage(0)
	if maxSize := image.Pt(64, 32); pixels.Width > maxSize.X || pixels.Height > maxSize.Y {
		pixels = bitmap.Options{Fit: maxSize, Threshold: threshold, HasThreshold: true}.Transform(pixels)
	}
	return pixels.Blocks()
}

// newSizeMismatchError returns the error for a size constraint that does not match the array's length.
func (inf *inference) newSizeMismatchError(c constraint) diag.Diagnostic {
	size, order := c.sizes[0], cmp.Or(inf.order, bitmap.SSD1306)
	length := order.ByteCount(size)
	text := fmt.Sprintf("the array has %d bytes, but %s in %s order requires %d", len(inf.Bytes), bitmap.FormatSize(size), order, length)
	if horizontalLength := bitmap.Adafruit.ByteCount(size); inf.order == 0 && horizontalLength != length {
		text += fmt.Sprintf(", and in a horizontal order %d", horizontalLength)
	}
	if c.origin != optionOrigin {
		text += "; the size is from " + c.origin
	}
	if len(inf.Bytes)%length == 0 {
		return inf.errorf("%s; specify the correct %s, or %s if the array has %d 1-bit images",
			text, inf.formatSizeOption(), inf.options.FormatOption("index", "N"), len(inf.Bytes)/length)
	}
	return inf.errorf("%s; check that the array is complete, or specify the correct %s", text, inf.formatSizeOption())
}

// replaceErrorIfFont returns an unsupported-font error instead of err if the file name or a comment contains "font".
func (inf *inference) replaceErrorIfFont(err error) error {
	if inf.hasSizeOption() || !strings.Contains(strings.ToLower(fmt.Sprint(filepath.Base(inf.File), inf.Comments)), "font") {
		return err
	}
	return inf.errorf("%v", inf.newUnsupportedFontError())
}

func (inf *inference) newUnsupportedFontError() error {
	return fmt.Errorf("the array appears to be a font, but is not in a supported format; "+
		"use the original BDF or TrueType file, or specify %s if it is an image", inf.formatSizeOption())
}
