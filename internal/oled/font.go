package oled

import (
	"image"
	"iter"
	"maps"
	"slices"
)

// Font is a set of one-bit glyphs.
type Font struct {
	// Height is the line spacing, and Ascent is the distance from the top of a line to its baseline.
	Height, Ascent int

	// Exactly one of packed and lookupGlyph is set. The built-in fonts use packed.
	packed      []byte
	lookupGlyph func(rune) (Glyph, bool)
	candidates  iter.Seq[rune]
}

// Glyph is one character of a font.
type Glyph struct {
	Bitmap
	// Offset is the position of the bitmap's top left relative to the cursor, which is at the top of the line.
	Offset  image.Point
	Advance int
}

// NewFont returns a font of the given glyphs, which may differ in size.
func NewFont(height, ascent int, glyphs map[rune]Glyph) *Font {
	candidates := func(yield func(rune) bool) { slices.Values(slices.Sorted(maps.Keys(glyphs)))(yield) }
	return NewLazyFont(height, ascent, candidates, func(r rune) (Glyph, bool) {
		g, ok := glyphs[r]
		return g, ok
	})
}

// NewLazyFont returns a font that loads glyphs on demand by calling lookupGlyph. candidates yields, in ascending
// order, at least the characters that have a glyph.
func NewLazyFont(height, ascent int, candidates iter.Seq[rune], lookupGlyph func(rune) (Glyph, bool)) *Font {
	return &Font{Height: height, Ascent: ascent, lookupGlyph: lookupGlyph, candidates: candidates}
}

// Characters yields the characters that have a glyph, in ascending order.
func (f *Font) Characters(yield func(rune) bool) {
	candidates := f.candidates
	if f.isPacked() {
		candidates = f.iterateRuns
	}
	for r := range candidates {
		if _, ok := f.Lookup(r); ok && !yield(r) {
			return
		}
	}
}

func (f *Font) isPacked() bool { return len(f.packed) > 0 }

// Lookup returns the glyph for r and reports whether the font contains it.
func (f *Font) Lookup(r rune) (g Glyph, ok bool) {
	if !f.isPacked() {
		return f.lookupGlyph(r)
	}
	run := f.findRun(r)
	if run.count == 0 {
		return Glyph{}, false
	}
	return Glyph{Bitmap: Bitmap{run.width, f.Height, f.sliceGlyphBytes(run, r)}, Advance: run.width}, true
}

// Glyph returns the glyph for r. If the font does not contain r, it returns a replacement box and false.
func (f *Font) Glyph(r rune) (g Glyph, ok bool) {
	if g, ok := f.Lookup(r); ok {
		return g, true
	}
	return f.makeReplacementGlyph(), false
}

// makeReplacementGlyph returns the box outline that is drawn for a missing character.
func (f *Font) makeReplacementGlyph() Glyph {
	const minSize = 3 // minimum width and height of a hollow box, in pixels
	advance := max(minSize+1, f.Height/2, f.findRun('0').width)
	width := advance - 1
	height := max(minSize, f.Ascent)
	outline := Generate(width, height, func(x, y int) bool {
		return x == 0 || y == 0 || x == width-1 || y == height-1
	})
	return Glyph{Bitmap: *outline, Advance: advance}
}

// Measure returns the advance width of text, in pixels.
func (f *Font) Measure(text string) (width int) {
	var run glyphRun // cached as in DrawText
	for _, r := range text {
		if !run.contains(r) {
			run = f.findRun(r)
		}
		if run.count > 0 {
			width += run.width
			continue
		}
		g, _ := f.Glyph(r)
		width += g.Advance
	}
	return width
}

// DrawText draws one line with its top left at (x, y), and returns the x coordinate after the last glyph.
func (f *Frame) DrawText(x, y int, text string, font *Font, ink Ink) int {
	var run glyphRun // cached, because consecutive characters usually share a run
	for _, r := range text {
		if !run.contains(r) {
			run = font.findRun(r)
		}
		if run.count > 0 {
			f.blit(x, y, run.width, font.sliceGlyphBytes(run, r), ink)
			x += run.width
			continue
		}
		g, _ := font.Glyph(r)
		f.DrawSprite(x+g.Offset.X, y+g.Offset.Y, &g.Bitmap, ink)
		x += g.Advance
	}
	return x
}
