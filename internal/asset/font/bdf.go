package font

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"image"
	"math"
	"strings"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/script"
)

// bdfReader parses Adobe's Glyph Bitmap Distribution Format 2.1. Like u8g2's converter, it
// requires only the glyphs, because icon fonts often omit the metrics and ENDFONT.
type bdfReader struct {
	ascent, descent            int // negative if unspecified
	bounds                     bdfBox
	name                       string
	registry                   string // character set registry, such as iso8859
	encoding                   string // within that registry, such as 1
	declaredCount, parsedCount int    // glyph counts
	glyphs                     glyphs

	// State of the current glyph.
	state   bdfState
	code    int
	advance int
	box     bdfBox
	rows    []byte
}

// bdfBox is a size, and the offset of its bottom left corner from the glyph origin, with y upwards.
type bdfBox struct{ width, height, left, bottom int }

type bdfState uint8

const (
	beforeFont bdfState = iota
	betweenGlyphs
	inGlyph
	inBitmap
)

var errNotBDF = errors.New("not a BDF font: expected STARTFONT")

// ReadBDF parses a BDF font. Errors include file and the line number.
func ReadBDF(file string, data []byte) (*oled.Font, error) {
	var log diag.Log
	lines := script.NewScanner(file, bytes.NewReader(data), &log)
	b := bdfReader{ascent: -1, descent: -1, glyphs: glyphs{}}
	for lines.Scan() {
		keyword, rest := script.CutCommand(lines.Bytes())
		if string(keyword) == "endfont" {
			return b.buildFont(lines.Pos)
		}
		if err := b.parseLine(keyword, rest); err != nil {
			return nil, lines.Wrap(err)
		}
	}
	if err := log.Err(); err != nil {
		return nil, err
	}
	if b.state == beforeFont {
		return nil, lines.Wrap(errNotBDF)
	}
	if b.state != betweenGlyphs || b.parsedCount < b.declaredCount {
		return nil, lines.Errorf("the font is truncated: the file ends after %s, with no ENDFONT",
			diag.FormatCount(b.parsedCount, "complete glyph"))
	}
	return b.buildFont(lines.Pos)
}

func (b *bdfReader) parseLine(keyword, rest []byte) error {
	switch string(keyword) {
	case "comment", "":
		return nil
	case "startfont":
		b.state = betweenGlyphs
		return nil
	case "startchar":
		return b.startGlyph()
	}
	switch b.state {
	case beforeFont:
		return errNotBDF
	case betweenGlyphs:
		return b.parseFontLine(keyword, rest)
	default:
		return b.parseGlyphLine(keyword, rest)
	}
}

func (b *bdfReader) parseFontLine(keyword, rest []byte) error {
	switch string(keyword) {
	case "font":
		b.name = parseProperty(rest)
	case "charset_registry":
		b.registry = parseProperty(rest)
	case "charset_encoding":
		b.encoding = parseProperty(rest)
	case "fontboundingbox":
		return b.bounds.parseBox(rest)
	case "font_ascent":
		return readNumbers(rest, MaxGlyphSide, &b.ascent)
	case "font_descent":
		return readNumbers(rest, MaxGlyphSide, &b.descent)
	case "chars":
		_ = readNumbers(rest, math.MaxInt32, &b.declaredCount) // used only to detect a truncated file
	case "bitmap":
		return errors.New("BITMAP without a preceding STARTCHAR")
	}
	return nil
}

func (b *bdfReader) parseGlyphLine(keyword, rest []byte) error {
	switch string(keyword) {
	case "encoding":
		return readNumbers(rest, math.MaxInt32, &b.code)
	case "dwidth":
		return readNumbers(rest, MaxGlyphSide, &b.advance)
	case "bbx":
		return b.box.parseBox(rest)
	case "bitmap":
		b.state = inBitmap
	case "endchar":
		return b.endGlyph()
	default:
		if b.state == inBitmap {
			return b.addRow(keyword)
		}
	}
	return nil
}

func isSpaceOrQuote(r rune) bool { return r == '"' || script.IsSpace(r) }

func parseProperty(text []byte) string {
	return strings.ToLower(strings.TrimFunc(string(text), isSpaceOrQuote))
}

func (box *bdfBox) parseBox(text []byte) error {
	return readNumbers(text, MaxGlyphSide, &box.width, &box.height, &box.left, &box.bottom)
}

// readNumbers parses the leading integers of text, which may be quoted, into targets.
func readNumbers(text []byte, limit int64, targets ...*int) error {
	fields := bytes.FieldsFunc(text, isSpaceOrQuote)
	if len(fields) < len(targets) {
		return fmt.Errorf("expected %s after the keyword", diag.FormatCount(len(targets), "number"))
	}
	for i, target := range targets {
		n, err := script.ParseInt("a number", string(fields[i]), -limit, limit)
		if err != nil {
			return err
		}
		*target = int(n)
	}
	return nil
}

func (b *bdfReader) startGlyph() error {
	if b.state == inBitmap {
		return errors.New("the previous glyph has no ENDCHAR")
	}
	b.state = inGlyph
	b.code = -1
	b.box = b.bounds
	b.advance = b.bounds.width
	b.rows = b.rows[:0]
	return nil
}

func (b *bdfReader) addRow(digits []byte) error {
	digitCount := 2 * bitmap.Adafruit.ByteCount(image.Pt(max(b.box.width, 0), 1)) // some fonts pad their rows further
	rows, err := hex.AppendDecode(b.rows, digits[:min(digitCount, len(digits))])
	if err != nil || len(digits) < digitCount {
		return fmt.Errorf("%s is not a row of %d hex digits", diag.Quote(string(digits)), digitCount)
	}
	b.rows = rows
	return nil
}

func (b *bdfReader) endGlyph() error {
	b.state = betweenGlyphs
	b.parsedCount++
	size := image.Pt(b.box.width, b.box.height)
	if size.X < 0 || size.Y < 0 || b.advance < 0 {
		return errors.New("the glyph has a negative size")
	}
	if len(b.rows) != bitmap.Adafruit.ByteCount(size) {
		return fmt.Errorf("the glyph does not have the %d rows that BBX specifies", size.Y)
	}
	if b.code >= 0 {
		b.glyphs[rune(b.code)] = oled.Glyph{
			Bitmap:  *bitmap.Adafruit.Unpack(b.rows, size),
			Offset:  image.Pt(b.box.left, -b.box.bottom-size.Y),
			Advance: b.advance,
		}
	}
	return nil
}

func (b *bdfReader) buildFont(position diag.Pos) (*oled.Font, error) {
	ascent, descent := b.computeMetrics()
	if len(b.glyphs) == 0 || ascent+descent < 1 {
		return nil, position.Errorf("the font has no glyphs, or no height")
	}
	if charset := b.findCharset(); !isUnicode(charset) {
		b.glyphs = b.glyphs.remapUnknownEncoding()
		if len(b.glyphs) == 0 {
			return nil, position.Errorf("the font's encoding is %s; convert it to Unicode (ISO10646-1)", charset)
		}
	}
	return oled.NewFont(ascent+descent, ascent, b.glyphs.addVerticalOffset(ascent)), nil
}

// computeMetrics returns the ascent and descent from the font's properties, or else its bounding box or its glyphs.
func (b *bdfReader) computeMetrics() (ascent, descent int) {
	switch {
	case b.ascent >= 0 && b.descent >= 0 && b.ascent+b.descent > 0:
		return b.ascent, b.descent
	case b.bounds.height > 0:
		return b.bounds.height + b.bounds.bottom, -b.bounds.bottom
	}
	extent := b.glyphs.computeExtent()
	return max(0, -extent.Min.Y), max(0, extent.Max.Y)
}

// findCharset returns the font's character set, such as "koi8-r", or "" if it names none.
func (b *bdfReader) findCharset() string {
	const xlfdFields = 15 // an XLFD name ends with the registry and the encoding
	fields := strings.Split(b.name, "-")
	if b.registry == "" && len(fields) == xlfdFields {
		return strings.Trim(strings.Join(fields[xlfdFields-2:], "-"), "-")
	}
	return strings.Trim(b.registry+"-"+b.encoding, "-")
}

// isUnicode reports whether charset uses Unicode code points. As in u8g2, an empty charset means Unicode.
func isUnicode(charset string) bool {
	plain := strings.NewReplacer("-", "", "_", "").Replace(charset)
	isLatin1 := plain == "iso88591" || strings.Contains(plain, "1252") // Windows-1252 only adds to Latin-1
	return plain == "" || isLatin1 || strings.HasPrefix(plain, "iso10646") || strings.HasPrefix(plain, "unicode")
}
