// Package imagediff describes the difference between an expected and an actual bitmap as a summary line, as text
// panes and as an image.
package imagediff

import (
	"crypto/sha256"
	"fmt"
	"image"
	"strings"

	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
)

// Difference is a pair of bitmaps to compare. Their sizes may differ.
type Difference struct {
	Expected *oled.Bitmap
	Actual   *oled.Bitmap
}

// pixelChange classifies a pixel by its expected and actual values.
type pixelChange uint8

const (
	unchangedOff pixelChange = iota
	turnedOff
	turnedOn
	unchangedOn
)

func (d Difference) classifyPixel(x, y int) pixelChange {
	expectedLit := d.Expected.IsLit(x, y)
	actualLit := d.Actual.IsLit(x, y)
	switch {
	case expectedLit && actualLit:
		return unchangedOn
	case expectedLit:
		return turnedOff
	case actualLit:
		return turnedOn
	}
	return unchangedOff
}

// bounds returns the union of the bounds of both bitmaps.
func (d Difference) bounds() image.Rectangle { return d.Expected.Bounds().Union(d.Actual.Bounds()) }

func (d Difference) hasSameSize() bool { return d.Expected.Bounds() == d.Actual.Bounds() }

// padToEqualSize returns both bitmaps, extended to their common bounds with dark pixels.
func (d Difference) padToEqualSize() (expected, actual *oled.Bitmap) {
	if d.hasSameSize() {
		return d.Expected, d.Actual
	}
	return d.Expected.Crop(d.bounds()), d.Actual.Crop(d.bounds())
}

// findChangedPixels returns the pixels that are lit in exactly one of the bitmaps.
func (d Difference) findChangedPixels() *oled.Bitmap {
	expected, actual := d.padToEqualSize()
	return expected.Xor(actual)
}

// Summary describes the difference in one line, such as "4 pixels differ, at x 4 to 6, y 4 to 5". reference names
// the expected bitmap, such as "the golden".
func (d Difference) Summary(reference string) string {
	var clauses []string
	if !d.hasSameSize() {
		clauses = append(clauses, fmt.Sprintf("the frame size is %s, but %s is %s", formatSize(d.Actual), reference, formatSize(d.Expected)))
	}
	changed := d.findChangedPixels()
	switch count := changed.CountLit(); {
	case count == 1:
		clauses = append(clauses, "1 pixel differs, at "+diag.FormatArea(changed.LitBounds()))
	case count > 1:
		clauses = append(clauses, fmt.Sprintf("%d pixels differ, at %s", count, diag.FormatArea(changed.LitBounds())))
	}
	return strings.Join(clauses, "; ")
}

func formatSize(b *oled.Bitmap) string { return fmt.Sprintf("%dx%d", b.Width, b.Height) }

// Fingerprint is a hash of a Difference.
type Fingerprint [sha256.Size]byte

// Fingerprint hashes the bitmap sizes and the position and direction of each changed pixel. Unchanged pixels do not
// affect it.
func (d Difference) Fingerprint() Fingerprint {
	expected, actual := d.padToEqualSize()
	changed := expected.Xor(actual).Bytes()
	hash := sha256.New()
	_, _ = fmt.Fprintln(hash, formatSize(d.Expected), formatSize(d.Actual))
	hash.Write(changed)
	for i, pixels := range actual.Bytes() { // leaves the pixels that turned on
		changed[i] &= pixels
	}
	hash.Write(changed)
	return Fingerprint(hash.Sum(nil))
}
