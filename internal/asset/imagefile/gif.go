package imagefile

import (
	"bytes"
	"image"
	"image/draw"
	"image/gif"
	"math"
	"slices"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/oled"
)

// readGIF composites a GIF's frames up to the last one that options select.
func readGIF(data []byte, options bitmap.Options) (bitmap.Set, error) {
	size, err := decodeSize(data, gif.DecodeConfig)
	if err != nil {
		return bitmap.Set{}, err
	}
	requestedCount := options.Index.N + 1
	if options.Index.All {
		requestedCount = math.MaxInt32
	}
	count, length := scanGIFFrames(data, requestedCount)
	if count == 0 {
		return bitmap.Set{}, errTruncated
	}
	first, end, err := options.Select(count, size)
	if err != nil {
		return bitmap.Set{}, err
	}
	if err := bitmap.ValidateCount(end, size); err != nil { // the frames before first are also decoded
		return bitmap.Set{}, err
	}
	if !options.Index.All {
		data = slices.Concat(data[:length], []byte{gifTrailer})
	}
	animation, err := gif.DecodeAll(bytes.NewReader(data))
	if err != nil {
		return bitmap.Set{}, wrapDecodeError(err)
	}

	var set bitmap.Set
	canvas := image.NewRGBA(image.Rectangle{Max: size})
	var saved []byte
	for i, frame := range animation.Image {
		if animation.Disposal[i] == gif.DisposalPrevious {
			saved = append(saved[:0], canvas.Pix...)
		}
		drawGIFFrame(canvas, frame)
		if i >= first {
			set.Bitmaps = append(set.Bitmaps, options.Binarize(computeBrightness(canvas, options)))
			set.Delays = append(set.Delays, convertDelay(animation.Delay[i]))
		}
		switch animation.Disposal[i] {
		case gif.DisposalBackground: // browsers treat the background as transparent
			draw.Draw(canvas, frame.Rect, image.Transparent, image.Point{}, draw.Src)
		case gif.DisposalPrevious:
			copy(canvas.Pix, saved)
		}
	}
	return set, nil
}

// drawGIFFrame draws the opaque pixels of frame, which is within canvas. draw.Draw would convert each pixel's color
// through an interface, and double the time to read a GIF.
func drawGIFFrame(canvas *image.RGBA, frame *image.Paletted) {
	var colors [math.MaxUint8 + 1][4]byte
	for i, c := range frame.Palette {
		r, g, b, a := c.RGBA()
		colors[i] = [4]byte{byte(r), byte(g), byte(b), byte(a)}
	}
	for y := frame.Rect.Min.Y; y < frame.Rect.Max.Y; y++ {
		row := canvas.Pix[canvas.PixOffset(frame.Rect.Min.X, y):]
		for x, index := range frame.Pix[frame.PixOffset(frame.Rect.Min.X, y):][:frame.Rect.Dx()] {
			if c := colors[index]; c[3] != 0 {
				copy(row[4*x:][:4], c[:])
			}
		}
	}
}

// convertDelay converts a delay in centiseconds to the duration that browsers use.
func convertDelay(delay int) oled.Millis {
	const minDelay, defaultDelay = 2, 10
	if delay < minDelay {
		delay = defaultDelay
	}
	return oled.Millis(10 * delay)
}

// Constants from the GIF89a specification.
const (
	gifHeaderLength     = 13
	gifFlagsOffset      = 10 // offset of the flags byte
	gifExtension        = '!'
	gifDescriptor       = ','
	gifDescriptorLength = 10
	gifTrailer          = ';'
)

// scanGIFFrames counts the complete frames in data, up to maxCount, and returns the offset of their end.
// Unlike gif.DecodeAll, it does not decompress them.
func scanGIFFrames(data []byte, maxCount int) (count, length int) {
	offset := gifHeaderLength + computeColorTableLength(data[gifFlagsOffset])
	for count < maxCount && offset+gifDescriptorLength < len(data) {
		block := data[offset]
		switch block {
		case gifExtension:
			offset += 2
		case gifDescriptor:
			offset += gifDescriptorLength
			offset += computeColorTableLength(data[offset-1]) + 1 // plus the LZW minimum code size
		default:
			return count, length
		}
		for offset < len(data) && data[offset] != 0 { // each sub-block starts with its length
			offset += 1 + int(data[offset])
		}
		offset++
		if block == gifDescriptor && offset <= len(data) {
			count++
			length = offset
		}
	}
	return count, length
}

func computeColorTableLength(flags byte) int {
	const hasTable, depth = 0x80, 0x07
	if flags&hasTable == 0 {
		return 0
	}
	return 3 << (flags&depth + 1)
}
