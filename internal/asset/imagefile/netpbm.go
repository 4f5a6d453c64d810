package imagefile

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spakin/netpbm"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/script"
)

// netpbmParser parses the header of a PBM, PGM or PPM file, and the raster of a PBM.
type netpbmParser struct {
	rest []byte
	// isRaw is set if the samples are binary rather than decimal text.
	isRaw bool
	size  image.Point
}

// decodeNetpbm decodes the formats P1 to P6. In a PBM, a set bit is white.
func decodeNetpbm(data []byte) (image.Image, error) {
	text := bytes.TrimLeftFunc(script.DecodeUTF8(data), script.IsSpace)
	if len(text) < 2 || text[0] != 'P' || text[1] < '1' || text[1] > '6' {
		return nil, ErrFormat
	}
	format := text[1]
	p := netpbmParser{rest: text[2:], isRaw: format >= '4'}
	width, hasWidth := p.parseInteger()
	height, hasHeight := p.parseInteger()
	if !hasWidth || !hasHeight {
		return nil, errors.New("the image header has no width and height")
	}
	p.size = image.Pt(width, height)
	if err := bitmap.ValidateSize(p.size); err != nil {
		return nil, err
	}
	switch format {
	case '1':
		return p.decodePlainPBM()
	case '4':
		return p.decodeRawPBM()
	case '2', '5':
		return p.decodeSamples(format, 1)
	default:
		return p.decodeSamples(format, 3)
	}
}

func (p *netpbmParser) parseInteger() (int, bool) {
	p.skipWhitespace()
	digits := p.rest
	p.rest = bytes.TrimLeft(digits, "0123456789")
	n, err := strconv.Atoi(string(digits[:len(digits)-len(p.rest)]))
	return n, err == nil
}

// skipWhitespace skips whitespace and comments.
func (p *netpbmParser) skipWhitespace() {
	inComment := false
	for len(p.rest) > 0 {
		r, length := utf8.DecodeRune(p.rest)
		inComment = r == '#' || inComment && r != '\n' && r != '\r'
		if !inComment && !script.IsSpace(r) {
			return
		}
		p.rest = p.rest[length:]
	}
}

// readRaster returns the length bytes after the whitespace character that ends a raw header.
func (p *netpbmParser) readRaster(length int) ([]byte, error) {
	if len(p.rest) == length+2 && bytes.HasPrefix(p.rest, []byte("\r\n")) { // a header written as text on Windows
		return p.rest[2:], nil
	}
	if len(p.rest) < 1+length {
		return nil, errTruncated
	}
	return p.rest[1 : 1+length], nil
}

func (p *netpbmParser) decodePlainPBM() (image.Image, error) {
	img := image.NewGray(image.Rectangle{Max: p.size})
	for i := range img.Pix {
		p.skipWhitespace()
		switch {
		case len(p.rest) == 0:
			return nil, errTruncated
		case p.rest[0] == '1':
			img.Pix[i] = 0xff
		case p.rest[0] != '0':
			return nil, fmt.Errorf("%q is not a valid pixel in a plain PBM; expected 0 or 1", p.rest[0])
		}
		p.rest = p.rest[1:]
	}
	return img, nil
}

func (p *netpbmParser) decodeRawPBM() (image.Image, error) {
	body, err := p.readRaster(bitmap.Adafruit.ByteCount(p.size))
	if err != nil {
		return nil, err
	}
	img := image.NewGray(image.Rectangle{Max: p.size})
	for i := range img.Pix {
		if bitmap.Adafruit.IsLit(body, p.size, i%p.size.X, i/p.size.X) {
			img.Pix[i] = 0xff
		}
	}
	return img, nil
}

// decodeSamples decodes a PGM or PPM raster. The library receives a normalized header and a final newline,
// because it misreads a raw header that ends with CRLF and never returns from an unterminated comment.
func (p *netpbmParser) decodeSamples(format byte, channelCount int) (image.Image, error) {
	maxValue, ok := p.parseInteger()
	if !ok || maxValue < 1 || maxValue > math.MaxUint16 {
		return nil, errors.New("the image header has no maximum sample value from 1 to 65535")
	}
	minLength := p.size.X * p.size.Y * channelCount
	raster := p.rest
	if p.isRaw {
		if maxValue > math.MaxUint8 {
			minLength *= 2
		}
		raster, _ = p.readRaster(minLength)
	}
	if len(raster) < minLength { // checked before the library allocates the image
		return nil, errTruncated
	}
	header := fmt.Appendf(nil, "P%c %d %d %d\n", format, p.size.X, p.size.Y, maxValue)
	img, err := netpbm.Decode(io.MultiReader(bytes.NewReader(header), bytes.NewReader(raster), strings.NewReader("\n")), nil)
	if err != nil {
		return nil, wrapDecodeError(err)
	}
	return img, nil
}
