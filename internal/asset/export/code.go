package export

import (
	"fmt"
	"hash/crc32"
	"image"
	"slices"
	"strings"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/asset/csource"
	"oledsnake/internal/oled"
)

// Code holds the options for generated source.
type Code struct {
	// Name is the base name of the data. It is sanitized, so it may contain any characters.
	Name  string
	Order bitmap.Order
	// Extern gives the data external linkage, for a separately compiled C file.
	// Otherwise the data is static, so that several files can include it.
	Extern bool

	rotation oled.Rotation // that has been applied to the image
}

// formatHexLines returns lines of hex literals, each followed by a comma.
func formatHexLines(data []byte, indent int) string {
	const perLine, digits = 16, "0123456789abcdef"
	indentation := strings.Repeat("    ", indent)[1:] // each literal has a leading space
	var out []byte
	for line := range slices.Chunk(data, perLine) {
		out = append(out, indentation...)
		for _, b := range line {
			out = append(out, ' ', '0', 'x', digits[b>>4], digits[b&15], ',')
		}
		out = append(out, '\n')
	}
	return string(out)
}

// formatHeader returns a C file with comment, and body inside an include guard. The guard contains
// body's checksum, so that two different files with the same name do not exclude each other.
func formatHeader(prefix string, comment []string, body string) []byte {
	guard := fmt.Sprintf("%s_%08X_H", strings.ToUpper(prefix), crc32.ChecksumIEEE([]byte(body)))
	return fmt.Appendf(nil, "/* %s: %s */\n#ifndef %s\n#define %[3]s\n\n%s\n#endif\n",
		csource.GeneratedMarker, strings.Join(comment, "\n * "), guard, body)
}

func formatPythonComment(lines []string) string {
	return "# " + csource.GeneratedMarker + ": " + strings.Join(lines, "\n# ") + "\n"
}

const (
	progmemAttribute = "#ifdef __AVR__\n__attribute__((progmem))\n#endif\n"
	unusedAttribute  = "#ifdef __GNUC__\n__attribute__((unused))\n#endif\n"
)

// formatDefinition returns the definition of constant data, which is placed in flash on AVR.
func (c Code) formatDefinition(declaration, items string) string {
	storage := unusedAttribute + "static "
	if c.Extern {
		storage = ""
	}
	return progmemAttribute + storage + "const " + declaration + " = {\n" + items + "};\n"
}

func (c Code) formatBitmapName() string { return csource.SanitizePrefix(c.Name, "image") + "_bitmap" }

func (c Code) encodeCImage(b *oled.Bitmap) []byte {
	name := c.formatBitmapName()
	size := b.Bounds().Size()
	data := c.Order.Pack(b)
	comment := append([]string{c.formatSummary(size)}, c.formatCUsage(name, size)...)
	definition := c.formatDefinition(fmt.Sprintf("unsigned char %s[%d]", name, len(data)), formatHexLines(data, 1))
	return formatHeader(name, comment, formatSizeMacros(name, size)+"\n"+definition)
}

func (c Code) encodeCImages(images [][]byte, size image.Point) []byte {
	name := c.formatBitmapName()
	var items strings.Builder
	for _, data := range images {
		items.WriteString("    {\n" + formatHexLines(data, 2) + "    },\n")
	}
	comment := append([]string{c.formatSummary(size)}, c.formatCUsage(name+"[n]", size)...)
	macros := formatSizeMacros(name, size) + fmt.Sprintf("#define %s_COUNT %d\n\n", strings.ToUpper(name), len(images))
	declaration := fmt.Sprintf("unsigned char %s[%d][%d]", name, len(images), len(images[0]))
	return formatHeader(name, comment, macros+c.formatDefinition(declaration, items.String()))
}

func formatSizeMacros(name string, size image.Point) string {
	return fmt.Sprintf("#define %[1]s_WIDTH %[2]d\n#define %[1]s_HEIGHT %[3]d\n", strings.ToUpper(name), size.X, size.Y)
}

func (c Code) formatSummary(size image.Point) string {
	summary := bitmap.FormatSize(size) + ", " + c.Order.Describe() + "."
	if c.rotation != oled.Upright {
		summary += " It is already rotated by " + oled.RotationNames[c.rotation] + " degrees: turn the library's rotation off."
	}
	return summary
}

// formatCUsage returns comment lines on drawing array with a call that reads from AVR flash.
func (c Code) formatCUsage(array string, size image.Point) []string {
	const flashComment = "On an AVR it is in flash, where that call reads it."
	mode := "horizontal mode (20 00)"
	switch c.Order {
	case bitmap.Adafruit:
		call := fmt.Sprintf("display.drawBitmap(x, y, %s, %d, %d, SSD1306_WHITE)", array, size.X, size.Y)
		return []string{"Draw it with " + call + ".", flashComment}
	case bitmap.U8g2:
		call := fmt.Sprintf("u8g2.drawXBMP(x, y, %d, %d, %s)", size.X, size.Y, array)
		return []string{"Draw it with " + call + ", or in C with u8g2_DrawXBMP.", flashComment}
	case bitmap.Column:
		mode = "vertical mode (20 01)"
	}
	usage := []string{
		fmt.Sprintf("Send it as data, in %s, with a window of %d columns and %d pages.", mode, size.X, (size.Y+7)/8),
		fmt.Sprintf("On an AVR it is in flash: read each byte with pgm_read_byte(&%s[i]).", array),
	}
	if c.Order == bitmap.SSD1306 && size.X == oled.Width && size.Y <= oled.Height {
		call := fmt.Sprintf("memcpy_P(display.getBuffer(), %s, %d)", array, c.Order.ByteCount(size))
		usage = append(usage, "Or copy it all with "+call+".")
	}
	return usage
}

func (c Code) encodePythonImage(b *oled.Bitmap) []byte {
	name := c.formatBitmapName()
	size := b.Bounds().Size()
	comment := formatPythonComment([]string{c.formatSummary(size), c.formatPythonUsage(name, size)})
	return fmt.Appendf(nil, "%s%s = bytearray([\n%s])\n", comment, name, formatHexLines(c.Order.Pack(b), 1))
}

func (c Code) encodePythonImages(images [][]byte, size image.Point) []byte {
	name := c.formatBitmapName()
	comment := formatPythonComment([]string{c.formatSummary(size), c.formatPythonUsage(name+"[n]", size)})
	out := fmt.Appendf(nil, "%s%s = [\n", comment, name)
	for _, data := range images {
		out = fmt.Appendf(out, "    bytearray([\n%s    ]),\n", formatHexLines(data, 2))
	}
	return append(out, "]\n"...)
}

func (c Code) formatPythonUsage(array string, size image.Point) string {
	if c.Order == bitmap.Column {
		return "Draw it with oled.write_data(" + array + "), in vertical mode (20 01) with a window of that size."
	}
	return fmt.Sprintf("Draw it with oled.blit(framebuf.FrameBuffer(%s, %d, %d, %s), x, y).",
		array, size.X, size.Y, getFrameBufferFormat(c.Order))
}

// getFrameBufferFormat returns the MicroPython framebuf constant for order, which must not be Column.
func getFrameBufferFormat(order bitmap.Order) string {
	switch order {
	case bitmap.Adafruit:
		return "framebuf.MONO_HLSB"
	case bitmap.U8g2:
		return "framebuf.MONO_HMSB"
	default:
		return "framebuf.MONO_VLSB"
	}
}

// encodeXBM uses the structure that image editors require: the size macros first, and a non-const array.
func (c Code) encodeXBM(b *oled.Bitmap) []byte {
	c.Order = bitmap.U8g2
	data := formatHexLines(c.Order.Pack(b), 1)
	return fmt.Appendf(nil, `#define %[1]s_width %[2]d
#define %[1]s_height %[3]d
/* %[4]s: %[5]s
 * Draw it with u8g2_DrawXBM(&u8g2, x, y, %[2]d, %[3]d, %[1]s_bits). */
%[6]sstatic unsigned char %[1]s_bits[] = {
%[7]s};
`, csource.SanitizePrefix(c.Name, "image"), b.Width, b.Height, csource.GeneratedMarker, c.formatSummary(b.Bounds().Size()), unusedAttribute, data)
}
