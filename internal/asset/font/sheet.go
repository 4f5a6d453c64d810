package font

import (
	"image"
	"iter"
	"math"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/oled"
)

// glyphSpacing is the number of pixels between the glyphs of a sheet.
const glyphSpacing = 1

// Sheet lays out a font's glyphs in lines, in code point order.
type Sheet struct {
	cells []cell
	// lineBounds is the union of the cells' bounds, and totalWidth is the sum of their widths and spacing.
	lineBounds image.Rectangle
	totalWidth int
	// IsTruncated is set if glyphs were omitted because of the image size limit.
	IsTruncated bool
}

// cell is a glyph and its bounds, including the advance, relative to the glyph origin.
type cell struct {
	oled.Glyph
	bounds image.Rectangle
}

// NewSheet collects the glyphs of characters that are not blank.
func NewSheet(f *oled.Font, characters iter.Seq[rune]) *Sheet {
	const maxPixelCount = bitmap.MaxSide * bitmap.MaxSide / 4 // allows for unused space at line ends
	s := &Sheet{lineBounds: image.Rect(0, 0, 1, 1)}
	for r := range characters {
		g, ok := f.Lookup(r)
		if !ok || g.LitBounds().Empty() {
			continue
		}
		litBounds := g.LitBounds().Add(g.Offset)
		bounds := litBounds.Union(image.Rect(0, litBounds.Min.Y, g.Advance, litBounds.Max.Y))
		line := s.lineBounds.Union(bounds)
		totalWidth := s.totalWidth + bounds.Dx() + glyphSpacing
		if int64(totalWidth)*int64(line.Dy()+glyphSpacing) > maxPixelCount {
			s.IsTruncated = true
			break
		}
		s.lineBounds = line
		s.totalWidth = totalWidth
		s.cells = append(s.cells, cell{g, bounds})
	}
	return s
}

// RenderImage returns the sheet as one image: as wide as the display, or approximately square for a large font.
func (s *Sheet) RenderImage() *oled.Bitmap {
	side := int(math.Sqrt(float64(s.totalWidth * s.lineHeight())))
	width := max(oled.Width, side, s.lineBounds.Dx())
	lines := s.wrapLines(width)
	return s.drawLines(lines, image.Pt(width, min(len(lines)*s.lineHeight()-glyphSpacing, bitmap.MaxSide)))
}

// RenderPages returns the sheet as display-sized images, enlarged if a glyph does not fit.
func (s *Sheet) RenderPages() []*oled.Bitmap {
	size := image.Pt(max(oled.Width, s.lineBounds.Dx()), max(oled.Height, s.lineBounds.Dy()))
	lines := s.wrapLines(size.X)
	linesPerPage := (size.Y + glyphSpacing) / s.lineHeight()
	var pages []*oled.Bitmap
	for first := 0; first < len(lines); first += linesPerPage {
		pages = append(pages, s.drawLines(lines[first:min(first+linesPerPage, len(lines))], size))
	}
	return pages
}

// RenderLines returns one bitmap for each line of the sheet, as wide as the display unless a glyph is wider.
func (s *Sheet) RenderLines() []*oled.Bitmap {
	size := image.Pt(max(oled.Width, s.lineBounds.Dx()), s.lineBounds.Dy())
	var bitmaps []*oled.Bitmap
	for _, line := range s.wrapLines(size.X) {
		bitmaps = append(bitmaps, s.drawLines([][]cell{line}, size))
	}
	return bitmaps
}

func (s *Sheet) lineHeight() int { return s.lineBounds.Dy() + glyphSpacing }

// wrapLines splits the cells into at least one line of at most width pixels.
func (s *Sheet) wrapLines(width int) [][]cell {
	var lines [][]cell
	var start, usedWidth int
	for i, c := range s.cells {
		if usedWidth+c.bounds.Dx() > width {
			lines = append(lines, s.cells[start:i])
			start = i
			usedWidth = 0
		}
		usedWidth += c.bounds.Dx() + glyphSpacing
	}
	return append(lines, s.cells[start:])
}

func (s *Sheet) drawLines(lines [][]cell, size image.Point) *oled.Bitmap {
	page := oled.NewBitmap(size.X, size.Y)
	for i, line := range lines {
		cursor := image.Pt(0, i*s.lineHeight()-s.lineBounds.Min.Y)
		for _, c := range line {
			cursor.X -= c.bounds.Min.X
			page.Paste(&c.Bitmap, cursor.Add(c.Offset))
			cursor.X += c.bounds.Max.X + glyphSpacing
		}
	}
	return page
}
