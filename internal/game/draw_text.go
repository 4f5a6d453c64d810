package game

import (
	"image"
	"unicode/utf8"

	"oledsnake/internal/oled"
)

// icon is a small bitmap, as rows of '#' and '.'.
type icon []string

func (i icon) size() image.Point { return image.Pt(len(i[0]), len(i)) }

func (r *renderer) drawIcon(x, y int, sprite icon) {
	for offsetY, row := range sprite {
		for offsetX := range len(row) {
			if row[offsetX] == '#' {
				r.DrawPixel(x+offsetX, y+offsetY, oled.On)
			}
		}
	}
}

func (r *renderer) drawPoint(p image.Point, ink oled.Ink) { r.DrawPixel(p.X, p.Y, ink) }

// drawCentredIcon draws sprite centred in bounds.
func (r *renderer) drawCentredIcon(bounds image.Rectangle, sprite icon) {
	corner := centreRect(bounds, sprite.size()).Min
	r.drawIcon(corner.X, corner.Y, sprite)
}

// drawCentredText draws one line of text centred horizontally on x.
func (r *renderer) drawCentredText(x, y int, text string, font *oled.Font) {
	r.DrawText(x-font.Measure(text)/2, y, text, font, oled.On)
}

// drawRightAlignedText draws one line of text that ends at right, and returns its left edge.
func (r *renderer) drawRightAlignedText(right, y int, text string, font *oled.Font) (left int) {
	left = right - font.Measure(text)
	r.DrawText(left, y, text, font, oled.On)
	return left
}

// drawRotatedText draws text rotated 90 degrees counterclockwise, starting at (x, y-1).
func (r *renderer) drawRotatedText(x, y int, text string, font *oled.Font) {
	var unrotated oled.Frame
	width := unrotated.DrawText(0, 0, text, font, oled.On)
	for textX := range width {
		for offsetY := range font.Height {
			if unrotated.IsLit(textX, offsetY) {
				r.DrawPixel(x+offsetY, y-1-textX, oled.On)
			}
		}
	}
}

// glyphOverrides replaces ambiguous glyphs of the 4x6 font, in which M, N and W resemble H, V resembles U, and
// several digits resemble each other.
var glyphOverrides = [utf8.RuneSelf]icon{
	'M': {"#...#", "##.##", "#.#.#", "#...#", "#...#"},
	'N': {"#...#", "##..#", "#.#.#", "#..##", "#...#"},
	'V': {"#.#", "#.#", "#.#", "#.#", ".#."},
	'W': {"#...#", "#...#", "#.#.#", "##.##", "#...#"},
	'0': {"###", "#.#", "#.#", "#.#", "###"},
	'2': {"###", "..#", "###", "#..", "###"},
	'3': {"###", "..#", ".##", "..#", "###"},
	'5': {"###", "#..", "###", "..#", "###"},
	'6': {"###", "#..", "###", "#.#", "###"},
	'8': {"###", "#.#", "###", "#.#", "###"},
	'9': {"###", "#.#", "###", "..#", "###"},
}

const smallTextHeight = 5

// drawSmallText draws uppercase ASCII letters and digits 5 pixels high, and returns the x coordinate after the last
// glyph.
func (r *renderer) drawSmallText(x, y int, text string) int {
	for i := range len(text) {
		if glyph := glyphOverrides[text[i]]; len(glyph) > 0 {
			r.drawIcon(x, y, glyph)
			x += glyph.size().X + 1
		} else {
			x = r.DrawText(x, y, text[i:i+1], oled.Font4x6, oled.On)
		}
	}
	return x
}

// measureSmallText returns the width of text in pixels, excluding trailing spacing.
func (r *renderer) measureSmallText(text string) int {
	return r.drawSmallText(0, oled.Height, text) - 1 // drawn below the frame, so it is fully clipped
}

func (r *renderer) drawCentredSmallText(x, y int, text string) {
	r.drawSmallText(x-(r.measureSmallText(text)+1)/2, y, text)
}
