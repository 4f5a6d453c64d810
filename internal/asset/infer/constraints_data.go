package infer

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/oled"
)

const (
	headerOrigin = "the array's header"
	lengthOrigin = "the array's length"
	syntaxOrigin = "the array's formatting"
)

// addDataConstraints adds the constraints implied by the array's length, header bytes, formatting and padding.
func (inf *inference) addDataConstraints() {
	isBlank := slices.Min(inf.Bytes) == slices.Max(inf.Bytes)
	inf.addConstraint(hint, lengthOrigin, func(c candidate) bool {
		// A portrait display in u8g2 order has the same bytes as a landscape one in column order, and is as likely.
		isPortrait := c.order == bitmap.U8g2 && isDisplaySize(image.Pt(c.size.Y, c.size.X))
		return isDisplaySize(c.size) || isPortrait && !isBlank
	})
	inf.addConstraint(hint, lengthOrigin, func(c candidate) bool { return max(c.size.X, c.size.Y) <= oled.Width })
	inf.addConstraint(hint, lengthOrigin, func(c candidate) bool { return len(inf.Bytes) != 8 || c.size == image.Pt(8, 8) })

	if pixels := decodeArduboyCompressed(inf.Bytes); pixels != nil {
		inf.addDecodedImages(headerOrigin, pixels)
	}
	inf.addArduboyHeader()
	if pixels := decodeArdBitmap(inf.Bytes); pixels != nil {
		inf.addDecodedImages(headerOrigin, pixels)
	}
	if header, bodies := inf.splitHeader(image2LcdHeaderLength); header != nil {
		inf.addImage2LcdHeader(header, bodies)
	}
	for _, comment := range inf.Comments {
		if header := parseCommentedBytes(comment); len(header) >= image2LcdHeaderLength {
			inf.addImage2LcdHeader(header, inf.partitions[0].images)
		}
	}
	inf.addLVGLHeader()
	inf.addFormattingConstraints()
	inf.addConstraint(hint, "the padding bits", hasUniformPadding)
}

func isDisplaySize(size image.Point) bool {
	return size.X == oled.Width && (size.Y == oled.Height || size.Y == oled.Size128x32.Height())
}

// splitHeader returns the array's first length bytes, and the data after them.
// If each inner list or member of an animation starts with those bytes, there is one body for each.
func (inf *inference) splitHeader(length int) (header []byte, bodies [][]byte) {
	if len(inf.Bytes) <= length {
		return nil, nil
	}
	header = inf.Bytes[:length]
	for _, data := range inf.partitions[0].images {
		if len(data) <= length || !bytes.HasPrefix(data, header) {
			return header, [][]byte{inf.Bytes[length:]}
		}
		bodies = append(bodies, data[length:])
	}
	return header, bodies
}

// addArduboyHeader handles a width byte and a height byte, followed by one or more images of that size.
func (inf *inference) addArduboyHeader() {
	const (
		headerLength = 2
		// Smaller sizes match too many arrays by chance, especially if the image count is free.
		minSide          = 3
		minAnimationSide = 8
	)
	header, bodies := inf.splitHeader(headerLength)
	if header == nil || min(header[0], header[1]) == 0 {
		return
	}
	size := image.Pt(int(header[0]), int(header[1]))
	body := slices.Concat(bodies...)
	level, imageLength := hint, bitmap.SSD1306.ByteCount(size)
	if min(size.X, size.Y) < minSide && !inf.isMasked {
		return
	}
	switch length := len(bodies[0]); {
	case length == imageLength, length == bitmap.Adafruit.ByteCount(size):
		level, imageLength = hard, length
	case length%imageLength != 0:
		return
	case isFontName(inf.Name) && size.Y%8 == 0: // one image per glyph, in a driver-specific order
		level, inf.notImageErr = hard, nil
	}
	unmasked := inf.addPartition(afterHeader, size, slices.Collect(slices.Chunk(body, imageLength))...)
	inf.addMaskedPartition(size, body)
	if level == hard || min(size.X, size.Y) >= minAnimationSide {
		inf.addConstraint(level, headerOrigin, func(c candidate) bool { return unmasked.matches(c) || masked.matches(c) })
		inf.addConstraint(hint, headerOrigin, func(c candidate) bool { return unmasked.matches(c) && c.order == bitmap.SSD1306 })
	}
}

// addMaskedPartition adds the partition for drawPlusMask, which interleaves pixel bytes and mask bytes, if body fits.
func (inf *inference) addMaskedPartition(size image.Point, body []byte) {
	imageLength := bitmap.SSD1306.ByteCount(size)
	if len(body)%(2*imageLength) != 0 {
		return
	}
	var pixels, mask []byte
	for pair := range slices.Chunk(body, 2) {
		pixels, mask = append(pixels, pair[0]), append(mask, pair[1])
	}
	inf.addPartition(masked, size, slices.Collect(slices.Chunk(pixels, imageLength))...).mask = mask
}

// An Image2Lcd header has a flags byte, the bits per pixel, and a 16-bit width and height.
const (
	image2LcdHeaderLength = 6

	scanModeMask    = 0x03
	flagBigEndian   = 0x10
	flagLSBFirst    = 0x20
	flagBottomToTop = 0x40
	flagRightToLeft = 0x80
)

// Image2Lcd scan modes.
const (
	scanRows = iota
	scanColumns
	scanPages // the fourth mode has strips of 8 columns
)

func (inf *inference) addImage2LcdHeader(header []byte, bodies [][]byte) {
	body := bodies[0]
	flags, bitDepth := header[0], int(header[1])
	var byteOrder binary.ByteOrder = binary.LittleEndian
	if flags&flagBigEndian != 0 {
		byteOrder = binary.BigEndian
	}
	size := image.Pt(int(byteOrder.Uint16(header[2:])), int(byteOrder.Uint16(header[4:])))
	if bitmap.ValidateSize(size) != nil {
		return
	}
	const colorHeaderExtraLength = 2
	switch extraLength := len(body) - (size.X*bitDepth+7)/8*size.Y; {
	case bitDepth > 1 && (extraLength == 0 || extraLength == colorHeaderExtraLength):
		inf.notImageErr = fmt.Errorf("the header specifies %s at %d bits per pixel, but the display has 1; "+
			"convert the image again in monochrome", bitmap.FormatSize(size), bitDepth)
	case bitDepth == 1 && len(body) == getImage2LcdPacking(flags).ByteCount(size):
		var images []*oled.Bitmap
		for _, body := range bodies {
			images = append(images, decodeImage2Lcd(body, size, flags))
		}
		if !hasCheaperOrder(images[0], body) { // the bytes may have been replaced without the header
			inf.addDecodedImages(headerOrigin, images...)
		}
		inf.addPartition(afterHeader, size, bodies...) // also used if a call or an option states another order
		inf.addSize(hard, headerOrigin, size)
	}
}

// hasCheaperOrder reports whether data costs much less in another order than pixels, which was decoded from it.
func hasCheaperOrder(pixels *oled.Bitmap, data []byte) bool {
	size := pixels.Bounds().Size()
	stated := candidate{partition: &partition{images: [][]byte{decodedOrder.Pack(pixels)}}, order: decodedOrder, size: size}
	return !isDithered(data) && hasCheaperAlternative([]candidate{stated}, listOrderCandidates(&partition{images: [][]byte{data}}, size))
}

func getImage2LcdPacking(flags byte) bitmap.Packing {
	mode := flags & scanModeMask
	return bitmap.Packing{
		IsVertical:     mode == scanColumns || mode == scanPages,
		IsLineMajor:    mode == scanRows || mode == scanColumns,
		IsHighBitFirst: flags&flagLSBFirst == 0,
	}
}

func decodeImage2Lcd(body []byte, size image.Point, flags byte) *oled.Bitmap {
	pixels := getImage2LcdPacking(flags).Unpack(body, size)
	return oled.Generate(size.X, size.Y, func(x, y int) bool {
		if flags&flagRightToLeft != 0 {
			x = size.X - 1 - x
		}
		if flags&flagBottomToTop != 0 {
			y = size.Y - 1 - y
		}
		return pixels.IsLit(x, y)
	})
}

// parseCommentedBytes returns the bytes of a comment that contains only byte literals, or nil.
func parseCommentedBytes(comment string) []byte {
	var data []byte
	for field := range strings.FieldsFuncSeq(comment, func(r rune) bool { return strings.ContainsRune("/*, ", r) }) {
		value, err := strconv.ParseUint(field, 0, 8)
		if err != nil {
			return nil
		}
		data = append(data, byte(value))
	}
	return data
}

// addLVGLHeader handles the optional two-color palette at the start of an LVGL array, which is named NAME_map.
// The size is in a descriptor, whose fields are parsed as constants.
func (inf *inference) addLVGLHeader() {
	const paletteLength = 8
	if !strings.HasSuffix(inf.Name, "_map") {
		return
	}
	for _, size := range inf.source.sizes.distinct {
		if offset := len(inf.Bytes) - bitmap.Adafruit.ByteCount(size); offset == 0 || offset == paletteLength {
			body := inf.addPartition(afterHeader, size, inf.Bytes[offset:])
			inf.addConstraint(hint, nameOrigin, func(c candidate) bool { return body.matches(c) && c.order == bitmap.Adafruit })
			return
		}
	}
}

// addFormattingConstraints adds the constraints implied by inner lists and by the notation of the literals.
func (inf *inference) addFormattingConstraints() {
	const maxRecordLength = 4
	if pixels := decodePixelMatrix(inf.Bytes, inf.GroupLengths); pixels != nil {
		inf.addDecodedImages(syntaxOrigin, pixels)
	} else if len(inf.GroupLengths) > 1 && inf.IsDecimal && inf.InnermostLength <= maxRecordLength {
		inf.notImageErr = fmt.Errorf("the array appears to be a table of records, such as points; if it is an image, specify %s",
			inf.formatSizeOption())
	}
	if inf.RowWidth > 0 {
		inf.addOrder(hard, syntaxOrigin, bitmap.Adafruit)
		inf.addSize(hard, syntaxOrigin, image.Pt(inf.RowWidth, 0))
	}
	inf.addConstraint(hint, syntaxOrigin, grouped.matches)
	// Binary literals are written one pixel row per line, except that a single byte could also be a column.
	if inf.BinaryRowLength > 1 {
		inf.addConstraint(hint, syntaxOrigin, func(c candidate) bool {
			return c.order == bitmap.Adafruit && c.stride() == inf.BinaryRowLength
		})
	}
}

// decodePixelMatrix decodes rows that have one 0 or 1 per pixel. It returns nil for other data.
func decodePixelMatrix(data []byte, rowLengths []int) *oled.Bitmap {
	const minSide = 3
	if len(rowLengths) < minSide || slices.Max(data) != 1 {
		return nil
	}
	size := image.Pt(slices.Min(rowLengths), len(rowLengths))
	if size.X < minSide || size.X*size.Y != len(data) || bitmap.ValidateSize(size) != nil {
		return nil
	}
	return oled.Generate(size.X, size.Y, func(x, y int) bool { return data[y*size.X+x] == 1 })
}

// hasUniformPadding reports whether the padding bits of the first image are all equal, as converters write them.
func hasUniformPadding(c candidate) bool {
	padding := image.Rectangle{Min: image.Pt(0, c.size.Y), Max: c.paddedSize()}
	if c.order.IsHorizontal() {
		padding.Min = image.Pt(c.size.X, 0)
	}
	litCount := c.countLitPixels(padding)
	return litCount == 0 || litCount == padding.Dx()*padding.Dy()
}
