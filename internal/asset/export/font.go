package export

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"unicode"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/asset/csource"
	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
)

// FontFormat is an output format for glyphs.
type FontFormat uint8

// The values of FontFormat.
const (
	FontInC FontFormat = iota
	FontInPython
	GFXFont
)

// FontFormatNames holds the name of each FontFormat.
var FontFormatNames = []string{"c", "python", "gfxfont"}

// subset is a font restricted to a set of characters.
type subset struct {
	*oled.Font
	// prefix starts every generated identifier.
	prefix     string
	characters []rune // in ascending order
}

// EncodeFont returns source that defines the glyphs for the characters in text.
func (c Code) EncodeFont(font *oled.Font, text string, format FontFormat) ([]byte, error) {
	characters := slices.DeleteFunc([]rune(text), unicode.IsControl)
	slices.Sort(characters)
	s := subset{Font: font, prefix: csource.SanitizePrefix("font "+c.Name, "font"), characters: slices.Compact(characters)}
	if len(s.characters) == 0 {
		return nil, fmt.Errorf("the text has no printable characters to export from %s", c.Name)
	}
	var missing []string
	for _, r := range s.characters {
		if _, ok := font.Lookup(r); !ok {
			missing = append(missing, fmt.Sprintf("%#U", r))
		}
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("font %s has no %s", c.Name, strings.Join(missing, ", "))
	}
	switch format {
	case GFXFont:
		return c.encodeGFXFont(s)
	case FontInPython:
		return c.encodePythonFont(s), nil
	default:
		return c.encodeCFont(s), nil
	}
}

// formatLabel names r in a comment. Only letters and digits appear literally, since others may be comment syntax.
func formatLabel(r rune) string {
	if unicode.IsLetter(r) || unicode.IsDigit(r) {
		return fmt.Sprintf("%U %c", r, r)
	}
	return fmt.Sprintf("%U", r)
}

// cell is one packed glyph. All cells of a table have the same height.
type cell struct {
	character            rune
	width, left, advance int
	offset               int
	data                 []byte
}

// table holds the packed glyphs of a subset.
type table struct {
	cells     []cell
	byteCount int // total length of the cells' data
	// top is the offset of each cell from the top of the line, and height is the cell height.
	top, height int
}

func (s subset) packTable(order bitmap.Order) table {
	line := image.Rect(0, 0, 1, s.Height) // extended to include every glyph
	for _, r := range s.characters {
		g, _ := s.Glyph(r)
		line = line.Union(g.Bounds().Add(g.Offset))
	}
	t := table{top: line.Min.Y, height: line.Dy()}
	for _, r := range s.characters {
		g, _ := s.Glyph(r)
		box := image.Rect(min(0, g.Offset.X), line.Min.Y, max(1, g.Advance, g.Offset.X+g.Width), line.Max.Y)
		data := order.Pack(g.Crop(box.Sub(g.Offset)))
		t.cells = append(t.cells, cell{r, box.Dx(), box.Min.X, g.Advance, t.byteCount, data})
		t.byteCount += len(data)
	}
	return t
}

// formatConstants returns the table's constants, formatting each name and value with format.
func (s subset) formatConstants(t table, format string) string {
	prefix := strings.ToUpper(s.prefix) + "_"
	return fmt.Sprintf(format, prefix+"COUNT", len(t.cells)) +
		fmt.Sprintf(format, prefix+"HEIGHT", t.height) +
		fmt.Sprintf(format, prefix+"TOP", t.top) +
		fmt.Sprintf(format, prefix+"ASCENT", s.Ascent) +
		fmt.Sprintf(format, prefix+"LINE", s.Height)
}

func (c Code) formatFontSummary(s subset, t table) []string {
	return []string{
		fmt.Sprintf("%s, each %d rows high,", diag.FormatCount(len(t.cells), "glyph"), t.height),
		"in " + c.Order.Describe() + ".",
		"Find a character in " + s.prefix + "_glyphs, draw the bitmap at its offset with its",
		"top left at (x + left, y + TOP), and add advance to x. The baseline is at",
		"y + ASCENT, and the next line at y + LINE.",
	}
}

func (c Code) encodeCFont(s subset) []byte {
	t := s.packTable(c.Order)
	var records, bitmaps strings.Builder
	for _, cell := range t.cells {
		fmt.Fprintf(&records, "    {0x%04x, %d, %d, %d, %d}, /* %s */\n",
			cell.character, cell.width, cell.left, cell.advance, cell.offset, formatLabel(cell.character))
		fmt.Fprintf(&bitmaps, "    /* %s */\n%s", formatLabel(cell.character), formatHexLines(cell.data, 1))
	}
	comment := append(c.formatFontSummary(s, t),
		"On an AVR both arrays are in flash: read a glyph with memcpy_P, and its bytes with pgm_read_byte.")
	record := "struct " + s.prefix + "_glyph"
	body := strings.Join([]string{
		"#include <stdint.h>\n",
		s.formatConstants(t, "#define %s %d\n"),
		record + " {\n    uint32_t code_point;\n    int16_t width, left, advance;\n    uint32_t offset;\n};\n",
		c.formatDefinition(fmt.Sprintf("%s %s_glyphs[%d]", record, s.prefix, len(t.cells)), records.String()),
		c.formatDefinition(fmt.Sprintf("uint8_t %s_bitmaps[%d]", s.prefix, t.byteCount), bitmaps.String()),
	}, "\n")
	return formatHeader(s.prefix, comment, body)
}

func (c Code) encodePythonFont(s subset) []byte {
	t := s.packTable(c.Order)
	comment := c.formatFontSummary(s, t)
	if c.Order != bitmap.Column {
		comment = append(comment, "A glyph's bitmap, for oled.blit, is framebuf.FrameBuffer(",
			fmt.Sprintf("    memoryview(%s_bitmaps)[offset:], width, HEIGHT, %s).", s.prefix, getFrameBufferFormat(c.Order)))
	}
	out := fmt.Appendf(nil, "%s%s\n# code point: (width, left, advance, offset)\n%s_glyphs = {\n",
		formatPythonComment(comment), s.formatConstants(t, "%s = %d\n"), s.prefix)
	for _, cell := range t.cells {
		out = fmt.Appendf(out, "    0x%04x: (%d, %d, %d, %d),  # %s\n",
			cell.character, cell.width, cell.left, cell.advance, cell.offset, formatLabel(cell.character))
	}
	out = fmt.Appendf(out, "}\n\n%s_bitmaps = bytearray([\n", s.prefix)
	for _, cell := range t.cells {
		out = fmt.Appendf(out, "    # %s\n%s", formatLabel(cell.character), formatHexLines(cell.data, 1))
	}
	return append(out, "])\n"...)
}
