package font

import (
	"fmt"
	"image"
	"image/draw"
	"sync"
	"unicode"

	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"oledsnake/internal/oled"
)

// outline is a TrueType or OpenType font at one size. It rasterizes each glyph on first use.
type outline struct {
	mutex  sync.Mutex // face is not safe for concurrent use
	face   opentype.Face
	ascent int
	cache  map[rune]oled.Glyph
}

// ReadOutline reads a TrueType or OpenType font, or the first font of a collection, at size pixels per em.
func ReadOutline(data []byte, size int) (*oled.Font, error) {
	face, err := openFace(data, size)
	if err != nil {
		return nil, fmt.Errorf("the file is not a TrueType or OpenType font, or is corrupt (%w)", err)
	}
	metrics := face.Metrics()
	ascent := metrics.Ascent.Ceil()
	height := max(metrics.Height.Ceil(), ascent+metrics.Descent.Ceil())
	if min(ascent, height-1) < 0 || max(ascent, height) > 2*MaxGlyphSide {
		return nil, fmt.Errorf("the font is corrupt: the line height at this size is %d pixels", height)
	}
	o := &outline{face: *face.(*opentype.Face), ascent: ascent, cache: map[rune]oled.Glyph{}}
	return oled.NewLazyFont(height, ascent, iterateCodePoints, o.lookupGlyph), nil
}

func openFace(data []byte, size int) (xfont.Face, error) {
	const pointsPerInch = 72 // so that a point is a pixel
	collection, err := opentype.ParseCollection(data)
	if err != nil {
		return nil, err
	}
	first, err := collection.Font(0)
	if err != nil {
		return nil, err
	}
	options := opentype.FaceOptions{Size: float64(size), DPI: pointsPerInch, Hinting: xfont.HintingFull}
	return opentype.NewFace(first, &options)
}

func (o *outline) lookupGlyph(r rune) (oled.Glyph, bool) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if g, ok := o.cache[r]; ok {
		return g, true
	}
	g, ok := o.rasterizeGlyph(r)
	if ok {
		o.cache[r] = g
	}
	return g, ok
}

func (o *outline) rasterizeGlyph(r rune) (oled.Glyph, bool) {
	if _, ok := o.face.GlyphAdvance(r); !ok { // the fastest test for a missing glyph
		return oled.Glyph{}, false
	}
	bounds, _, ok := o.face.GlyphBounds(r)
	extent := bounds.Max.Sub(bounds.Min)
	if !ok || max(extent.X, extent.Y).Ceil() > 2*MaxGlyphSide {
		return oled.Glyph{}, false
	}
	rasterizer := o.face // a copy, so that its buffers of 5 bytes per pixel are not retained
	box, mask, origin, advance, ok := rasterizer.Glyph(fixed.P(0, o.ascent), r)
	if !ok {
		return oled.Glyph{}, false
	}
	coverage := image.NewAlpha(image.Rectangle{Max: box.Size()})
	draw.Draw(coverage, coverage.Rect, mask, origin, draw.Src)
	pixels := oled.Generate(box.Dx(), box.Dy(), func(x, y int) bool { return isLit(coverage, x, y) })
	return oled.Glyph{Bitmap: *pixels, Offset: image.Pt(box.Min.X, box.Min.Y), Advance: max(0, advance.Round())}, true
}

// isLit reports whether the coverage of pixel (x, y) is at least 50%. For dropout control, it also
// lights the more covered of two pixels that a thin stroke straddles.
func isLit(coverage *image.Alpha, x, y int) bool {
	const minCoverage, halfCoverage, minStrokeCoverage = 0x30, 0x80, 0x98
	coverageAt := func(x, y int) int { return int(coverage.AlphaAt(x, y).A) }
	center := coverageAt(x, y)
	// A stroke runs along (dy, dx) if the pixel is a local maximum along (dx, dy), and not the edge of a lit pixel.
	isStroke := func(dx, dy int) bool {
		before, after := coverageAt(x-dx, y-dy), coverageAt(x+dx, y+dy)
		previousCoverage, nextCoverage := coverageAt(x-dy, y-dx), coverageAt(x+dy, y+dx)
		isLocalMaximum := center >= before && center > after && center+max(before, after) >= minStrokeCoverage
		isEdge := max(previousCoverage, nextCoverage) >= halfCoverage && min(previousCoverage, nextCoverage) < minCoverage
		return isLocalMaximum && !isEdge
	}
	return center >= halfCoverage || isStroke(1, 0) || isStroke(0, 1)
}

// iterateCodePoints yields every code point, because package opentype cannot list the characters of a font.
func iterateCodePoints(yield func(rune) bool) {
	for r := range rune(unicode.MaxRune + 1) {
		if !yield(r) {
			return
		}
	}
}
