package font

import (
	"encoding/binary"
	"image"
	"maps"
	"slices"
	"strings"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/asset/csource"
	"oledsnake/internal/oled"
)

// Offsets in the header of a u8g2 font. The seven from u8g2DarkBits hold the bit widths of a glyph's fields.
const (
	u8g2DarkBits = iota + 2
	u8g2LitBits
	u8g2WidthBits
	u8g2HeightBits
	u8g2LeftBits
	u8g2BottomBits
	u8g2AdvanceBits
	u8g2BoxWidth
	u8g2BoxHeight
	u8g2BoxLeft
	u8g2BoxBottom
	u8g2UnicodeOffset = 21
	u8g2HeaderLength  = 23
)

// decodeU8g2 decodes the run-length format of u8g2's bdfconv. Glyphs are expanded on demand.
func decodeU8g2(_ *csource.Listing, array *csource.Array) *Definition {
	records := indexU8g2Glyphs(array)
	switch {
	case len(records) > 0:
	case array.Err == nil && strings.HasPrefix(array.Name, "u8g2_font_"):
		return defineInvalid(array.Errorf("the u8g2 font %s is truncated or corrupt", array.Name), array)
	default:
		return nil
	}
	header := array.Bytes[:u8g2HeaderLength]
	height := max(1, int(header[u8g2BoxHeight]))
	ascent := max(0, height+int(int8(header[u8g2BoxBottom])))
	font := oled.NewLazyFont(height, ascent, slices.Values(slices.Sorted(maps.Keys(records))), func(r rune) (oled.Glyph, bool) {
		record, ok := records[r]
		if !ok {
			return oled.Glyph{}, false
		}
		g := decodeU8g2Glyph(header, record)
		g.Offset.Y += ascent
		return g, true
	})
	return &Definition{Declaration: array.Declaration, Arrays: []*csource.Array{array}, Font: font}
}

// indexU8g2Glyphs returns the bit stream of each character, or nil if array is not a complete u8g2 font.
// After the header come the glyphs with 8-bit codes, a search table, and the glyphs with 16-bit codes.
func indexU8g2Glyphs(array *csource.Array) map[rune][]byte {
	const terminatorLength = 2
	if !isByteArray(array, u8g2HeaderLength) || slices.Max(array.Bytes[u8g2DarkBits:u8g2BoxWidth]) > 8 {
		return nil
	}
	body := array.Bytes[u8g2HeaderLength:]
	unicodeOffset := int(binary.BigEndian.Uint16(array.Bytes[u8g2UnicodeOffset:]))
	records := map[rune][]byte{}
	if len(body) < unicodeOffset+2 || indexU8g2Records(records, body, 1)+terminatorLength != unicodeOffset {
		return nil
	}
	body = body[unicodeOffset:]
	tableLength := int(binary.BigEndian.Uint16(body))
	if tableLength > len(body) || indexU8g2Records(records, body[tableLength:], 2) < 0 {
		return nil
	}
	return records
}

// indexU8g2Records adds the records at the start of data, each a code, a record length and a bit stream.
// It returns their total length, or -1 if the terminator is missing.
func indexU8g2Records(records map[rune][]byte, data []byte, codeLength int) int {
	for offset := 0; offset < len(data); {
		record := data[offset:]
		// The last byte of the terminator may be the implicit NUL of a C string.
		if record[0] == 0 && (len(record) == 1 || record[1] == 0) {
			return offset
		}
		if len(record) <= codeLength || int(record[codeLength]) <= codeLength || int(record[codeLength]) > len(record) {
			break
		}
		code := rune(record[0])
		if codeLength == 2 {
			code = code<<8 | rune(record[1])
		}
		if _, isDuplicate := records[code]; !isDuplicate {
			records[code] = record[codeLength+1 : record[codeLength]]
		}
		offset += int(record[codeLength])
	}
	return -1
}

// decodeU8g2Glyph expands a glyph's metrics and its pairs of dark and lit runs. The offset is relative to the baseline.
func decodeU8g2Glyph(header, record []byte) oled.Glyph {
	stream := bitmap.BitReader{Data: record}
	width, height := stream.ReadUnsigned(header[u8g2WidthBits]), stream.ReadUnsigned(header[u8g2HeightBits])
	left, bottom := stream.ReadSigned(header[u8g2LeftBits]), stream.ReadSigned(header[u8g2BottomBits])
	advance := stream.ReadSigned(header[u8g2AdvanceBits])
	pixels := oled.NewBitmap(width, height)
	for index := 0; index < width*height && stream.CountUnreadBits() > 0; {
		darkCount, litCount := stream.ReadUnsigned(header[u8g2DarkBits]), stream.ReadUnsigned(header[u8g2LitBits])
		for repeats := true; repeats; repeats = stream.ReadUnsigned(1) == 1 {
			index += darkCount
			for end := min(index+litCount, width*height); index < end; index++ {
				pixels.SetPixel(index%width, index/width)
			}
		}
	}
	return oled.Glyph{Bitmap: *pixels, Offset: image.Pt(left, -bottom-height), Advance: advance}
}
