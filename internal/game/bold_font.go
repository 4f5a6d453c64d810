package game

import (
	"strings"

	"oledsnake/internal/oled"
)

// boldSheets maps a sequence of characters to their glyphs, which spaces separate.
var boldSheets = map[string]icon{
	"ABCDEFGHIJKLM": {
		".###. ####. .#### ####. ##### ##### .#### ##.## #### ...## ##..## ##... ##...##",
		"##.## ##.## ##... ##.## ##... ##... ##... ##.## .##. ...## ##.##. ##... ###.###",
		"##.## ####. ##... ##.## ####. ##... ##.## ##### .##. ...## ####.. ##... #######",
		"##### ##.## ##... ##.## ##... ####. ##.## ##.## .##. ...## ####.. ##... ##.#.##",
		"##.## ##.## ##... ##.## ##... ##... ##.## ##.## .##. ##.## ##.##. ##... ##...##",
		"##.## ####. .#### ####. ##### ##... .#### ##.## #### .###. ##..## ##### ##...##",
	},
	"NOPQRSTUVWXYZ": {
		"##..## .###. ####. .###. ####. .#### ###### ##.## ##.## ##...## ##.## ##..## #####",
		"###.## ##.## ##.## ##.## ##.## ##... ..##.. ##.## ##.## ##...## ##.## ##..## ...##",
		"###### ##.## ##.## ##.## ##.## ####. ..##.. ##.## ##.## ##.#.## .###. .####. ..##.",
		"##.### ##.## ####. ##.## ####. .#### ..##.. ##.## ##.## ####### .###. ..##.. .##..",
		"##..## ##.## ##... ####. ##.## ...## ..##.. ##.## .###. ###.### ##.## ..##.. ##...",
		"##..## .###. ##... .#.## ##.## ####. ..##.. .###. ..#.. ##...## ##.## ..##.. #####",
	},
	"0123456789!-x": {
		".###. ..##. ####. ####. ##.## ##### .###. ##### .###. .###. ## ... ....",
		"##.## .###. ...## ...## ##.## ##... ##... ...## ##.## ##.## ## ... ....",
		"##.## ..##. ..### .###. ##.## ####. ####. ..##. .###. ##.## ## ### #..#",
		"##.## ..##. .##.. ...## ##### ...## ##.## ..##. ##.## .#### ## ### .##.",
		"##.## ..##. ##... ...## ...## ...## ##.## .##.. ##.## ...## .. ... .##.",
		".###. .#### ##### ####. ...## ####. .###. .##.. .###. .###. ## ... #..#",
	},
}

const boldHeight = 6

// The upper-case fonts of the title screen and the arcade edition.
var (
	boldFont    = oled.NewFont(boldHeight, boldHeight, buildBoldGlyphs())
	headingFont = oled.NewLazyFont(2*boldHeight, 2*boldHeight, boldFont.Characters, buildHeadingGlyph)
)

func buildBoldGlyphs() map[rune]oled.Glyph {
	glyphs := map[rune]oled.Glyph{' ': {Bitmap: *oled.NewBitmap(0, 0), Advance: 3}}
	for characters, sheet := range boldSheets {
		left := 0
		for _, character := range characters {
			width := strings.Index(sheet[0][left:]+" ", " ")
			bitmap := oled.Generate(width, boldHeight, func(x, y int) bool { return sheet[y][left+x] == '#' })
			glyphs[character] = oled.Glyph{Bitmap: *bitmap, Advance: width + 1}
			left += width + 1
		}
	}
	return glyphs
}

// buildHeadingGlyph doubles a glyph of boldFont, and smooths its diagonal edges.
func buildHeadingGlyph(character rune) (oled.Glyph, bool) {
	small, exists := boldFont.Lookup(character)
	bitmap := oled.Generate(2*small.Width, 2*small.Height, func(x, y int) bool {
		// The source pixel, and its neighbours on the sides that this quarter of it touches.
		sourceX, sourceY := x/2, y/2
		sideX, sideY := sourceX+x%2*2-1, sourceY+y%2*2-1
		isInDiagonal := small.IsLit(sideX, sourceY) && small.IsLit(sourceX, sideY) && !small.IsLit(2*sourceX-sideX, sourceY) &&
			!small.IsLit(sourceX, 2*sourceY-sideY)
		return small.IsLit(sourceX, sourceY) || isInDiagonal
	})
	return oled.Glyph{Bitmap: *bitmap, Advance: 2 * small.Advance}, exists
}
