// Package sheet lays out labelled bitmaps as a contact sheet: one image, or pages of the display's size.
package sheet

import (
	"image"
	"math"
	"strings"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/oled"
)

// Distances in pixels.
const (
	bitmapSpacing = 1
	entrySpacing  = 4
)

// Entry is one image, animation or font.
type Entry struct {
	// Name identifies the entry in page names, and Label is drawn above the bitmaps.
	Name, Label string
	Bitmaps     []*oled.Bitmap
}

// RenderImage returns all entries as one approximately square image, or an error if that exceeds the size limit.
func RenderImage(entries []Entry) (*oled.Bitmap, error) {
	const maxEntryWidth = 4*(oled.Width+bitmapSpacing) - bitmapSpacing
	var tiles []flow
	width, area := oled.Width, 0
	for _, entry := range entries {
		// Many small bitmaps wrap at the display's width, and a long animation at a multiple of it.
		tile := entry.arrange(oled.Width)
		if tile.size.Y > 4*oled.Height {
			tile = entry.arrange(maxEntryWidth)
		}
		tiles = append(tiles, tile)
		width = max(width, tile.size.X)
		area += (tile.size.X + entrySpacing) * (tile.size.Y + entrySpacing)
	}
	sheet := flow{maxWidth: max(width, int(1.4*math.Sqrt(float64(area)))), spacing: entrySpacing}
	for _, tile := range tiles {
		sheet.addFlow(tile)
	}
	if err := bitmap.ValidateSize(sheet.size); err != nil {
		return nil, err
	}
	return sheet.render(sheet.size), nil
}

// RenderPages returns the entries as pages, and for each page the names of its entries. An entry that is taller than
// the display continues on further pages, and a bitmap that is larger than the display is scaled down.
func RenderPages(entries []Entry) (pages []*oled.Bitmap, names []string) {
	displaySize := image.Pt(oled.Width, oled.Height)
	page := flow{maxWidth: oled.Width, spacing: entrySpacing}
	var pageNames []string
	flushPage := func() {
		pages = append(pages, page.render(displaySize))
		names = append(names, strings.Join(pageNames, " "))
		page, pageNames = flow{maxWidth: oled.Width, spacing: entrySpacing}, nil
	}
	for _, entry := range entries {
		for _, tile := range entry.split(displaySize) {
			if len(pageNames) > 0 && page.findPosition(tile.size).Y+tile.size.Y > oled.Height {
				flushPage()
			}
			page.addFlow(tile)
			pageNames = append(pageNames, entry.Name)
		}
	}
	flushPage()
	return pages, names
}

// arrange places the label, and below it the bitmaps in rows of at most maxWidth pixels.
func (e Entry) arrange(maxWidth int) flow {
	tile := e.startTile(max(maxWidth, 2*oled.Width))
	tile.maxWidth = maxWidth
	for _, pixels := range e.Bitmaps {
		tile.addBitmap(pixels)
	}
	return tile
}

// split is like arrange, but starts another tile whenever one would exceed maxSize.
// A tile has no label if its bitmap leaves no space for one.
func (e Entry) split(maxSize image.Point) []flow {
	var tiles []flow
	for _, pixels := range e.Bitmaps {
		if pixels.Width > maxSize.X || pixels.Height > maxSize.Y {
			pixels = bitmap.Options{Fit: maxSize}.Transform(pixels)
		}
		fitsIn := func(tile flow) bool { return tile.findPosition(pixels.Bounds().Size()).Y+pixels.Height <= maxSize.Y }
		if len(tiles) == 0 || !fitsIn(tiles[len(tiles)-1]) {
			tile := e.startTile(maxSize.X)
			if !fitsIn(tile) {
				tile = flow{maxWidth: maxSize.X, spacing: bitmapSpacing}
			}
			tiles = append(tiles, tile)
		}
		tiles[len(tiles)-1].addBitmap(pixels)
	}
	return tiles
}

// startTile returns a flow with the label, which wraps at maxWidth, and a position on the next row.
func (e Entry) startTile(maxWidth int) flow {
	tile := flow{maxWidth: maxWidth}
	for _, r := range e.Label {
		g, ok := oled.Font6x8.Lookup(r)
		if !ok {
			g, _ = oled.Font12x12.Glyph(r)
		}
		tile.addBitmap(&g.Bitmap)
	}
	tile.spacing = bitmapSpacing
	tile.cursor = image.Pt(0, tile.size.Y+bitmapSpacing)
	return tile
}

// flow places rectangles from left to right, in rows of at most maxWidth pixels.
type flow struct {
	maxWidth, spacing int
	cursor, size      image.Point
	placements        []placement
}

type placement struct {
	pixels   *oled.Bitmap
	position image.Point
}

// findPosition returns the position that the next rectangle would have.
func (f *flow) findPosition(size image.Point) image.Point {
	if f.cursor.X > 0 && f.cursor.X+size.X > f.maxWidth {
		return image.Pt(0, f.size.Y+f.spacing)
	}
	return f.cursor
}

// addFlow places all of other as one rectangle.
func (f *flow) addFlow(other flow) {
	position := f.findPosition(other.size)
	for _, p := range other.placements {
		f.placements = append(f.placements, placement{p.pixels, position.Add(p.position)})
	}
	end := position.Add(other.size)
	f.size = image.Pt(max(f.size.X, end.X), max(f.size.Y, end.Y))
	f.cursor = image.Pt(end.X+f.spacing, position.Y)
}

func (f *flow) addBitmap(pixels *oled.Bitmap) {
	f.addFlow(flow{size: pixels.Bounds().Size(), placements: []placement{{pixels: pixels}}})
}

func (f *flow) render(size image.Point) *oled.Bitmap {
	output := oled.NewBitmap(size.X, size.Y)
	for _, p := range f.placements {
		output.Paste(p.pixels, p.position)
	}
	return output
}
