package font

import (
	"image"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/asset/csource"
	"oledsnake/internal/oled"
)

// decodeU8x8 decodes a font of u8g2's text-only library, u8x8. The header holds the first and last codes,
// and the width and height in tiles of 8x8 pixels. Each glyph is in page order.
func decodeU8x8(_ *csource.Listing, array *csource.Array) *Definition {
	const headerLength, maxTileCount = 4, 8
	if !isByteArray(array, headerLength) {
		return nil
	}
	first, last, body := int(array.Bytes[0]), int(array.Bytes[1]), array.Bytes[headerLength:]
	size := image.Pt(int(array.Bytes[2]), int(array.Bytes[3])).Mul(8)
	cellLength := bitmap.SSD1306.ByteCount(size)
	// The terminator of a string literal may supply the last byte.
	missingLength := (last-first+1)*cellLength - len(body)
	if last <= first || cellLength == 0 || max(size.X, size.Y) > 8*maxTileCount || missingLength < 0 || missingLength > 1 {
		return nil
	}
	body = csource.PadWithZeros(body, len(body)+missingLength)
	glyphSet := glyphs{}
	for index := range last - first + 1 {
		glyphSet[rune(first+index)] = oled.Glyph{Bitmap: *bitmap.SSD1306.Unpack(body[index*cellLength:][:cellLength], size), Advance: size.X}
	}
	return glyphSet.remapUnlessLatin1().define(size.Y, glyphSet.findBaseline(size.Y), array)
}
