package export

import (
	"bytes"
	"compress/lzw"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"math/bits"
	"slices"

	"oledsnake/internal/oled"
)

// GIF delays are in ticks of 10 ms.
const (
	millisPerTick = 10
	minDelay      = 2 // browsers lengthen shorter delays
	maxDelay      = 0xffff
	maxLastDelay  = 100
)

// GIFWriter streams an animation in constant memory. Each frame stores only the changed pixels.
type GIFWriter struct {
	yellowBand image.Rectangle
	w          io.Writer
	scale      int
	size       image.Point

	pending         gifFrame // the frame whose delay is not yet known
	written         gifFrame // the last written frame
	globalPalette   palette
	isHeaderWritten bool

	start, now int64 // times of the pending frame and the latest snapshot, in ticks
	lastDelay  int64
	limiter    frameLimiter

	changes    []change
	indexes    []byte // palette indexes of the changed area, scaled horizontally
	lzw        lzw.Writer
	compressed flushBuffer
	out        []byte
}

// gifFrame holds the pixels and palette of one frame.
type gifFrame struct {
	pixels []byte // in page order
	colors palette
}

// change describes the changed pixels in one byte of a page.
type change struct {
	page, x int
	// mask has a bit set for each changed pixel, and pixels for each lit pixel.
	mask, pixels byte
}

// NewGIF returns a GIFWriter. The caller must call Add at least once, and then Close.
func NewGIF(w io.Writer, scale int) *GIFWriter { return &GIFWriter{w: w, scale: scale} }

// Add appends snapshot. A snapshot less than 20 ms after the pending frame replaces that frame.
func (g *GIFWriter) Add(snapshot *oled.Snapshot) error {
	if !g.limiter.countSnapshot(snapshot) {
		return ErrTooManyFrames
	}
	b := snapshot.Bitmap()
	colors := selectPalette(snapshot)
	g.now = int64(snapshot.Time+millisPerTick/2) / millisPerTick
	switch {
	case g.size == image.Point{}:
		if err := validateScale(b, g.scale); err != nil {
			return err
		}
		g.size = b.Bounds().Size()
		g.yellowBand = snapshot.Display().GetYellowBand()
		g.start = g.now
	case g.size != b.Bounds().Size():
		return errors.New("a GIF requires frames of equal size; write one frame with --frame NAME")
	case colors == g.pending.colors && bytes.Equal(b.Bytes(), g.pending.pixels):
		return nil
	case g.now-g.start >= minDelay:
		if err := g.flushFrame(g.now - g.start); err != nil {
			return err
		}
		g.start = g.now
	}
	g.pending.set(b.Bytes(), colors)
	return nil
}

func (f *gifFrame) set(pixels []byte, colors palette) {
	f.pixels = append(f.pixels[:0], pixels...)
	f.colors = colors
}

// Close writes the last frame. If that has no duration, it gets the previous frame's delay, up to 1 s.
func (g *GIFWriter) Close() error {
	const trailer = ';'
	delay := g.now - g.start
	if delay < minDelay {
		delay = min(max(g.lastDelay, minDelay), maxLastDelay)
	}
	if err := g.flushFrame(delay); err != nil {
		return err
	}
	_, err := g.w.Write([]byte{trailer})
	return err
}

// flushFrame writes the pending frame. A delay above maxDelay continues in empty frames.
func (g *GIFWriter) flushFrame(delay int64) error {
	g.lastDelay = delay
	for ; delay > 0; delay -= maxDelay {
		g.out = g.out[:0]
		g.appendFrame(int(min(max(delay, minDelay), maxDelay)))
		g.written.set(g.pending.pixels, g.pending.colors)
		if _, err := g.w.Write(g.out); err != nil {
			return err
		}
	}
	return nil
}

// Flags and blocks from the GIF89a specification.
const (
	colorBits       = 2
	hasColorTable   = 0x80 | (colorBits - 1)
	disposalNone    = 1 << 2
	hasTransparency = 1
	graphicControl  = "!\xf9\x04"
	imageDescriptor = ','
	loopExtension   = "!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
	maxBlockLength  = 255
)

func (g *GIFWriter) appendFrame(delay int) {
	flags := byte(disposalNone | hasTransparency)
	if !g.isHeaderWritten {
		flags = disposalNone
		g.appendHeader()
	}
	area := g.findChanges()

	g.out = append(append(g.out, graphicControl...), flags)
	g.appendWords(delay)
	g.out = append(g.out, unchangedIndex, 0, imageDescriptor)
	g.appendWords(area.Min.X*g.scale, area.Min.Y*g.scale, area.Dx()*g.scale, area.Dy()*g.scale)
	if g.pending.colors == g.globalPalette {
		g.out = append(g.out, 0)
	} else {
		g.out = append(g.out, hasColorTable)
		g.appendColors()
	}

	g.out = append(g.out, colorBits)
	for block := range slices.Chunk(g.compressArea(area), maxBlockLength) {
		g.out = append(append(g.out, byte(len(block))), block...)
	}
	g.out = append(g.out, 0)
}

func (g *GIFWriter) appendHeader() {
	g.isHeaderWritten = true
	g.globalPalette = g.pending.colors
	g.out = append(g.out, "GIF89a"...)
	g.appendWords(g.size.X*g.scale, g.size.Y*g.scale)
	g.out = append(g.out, hasColorTable, darkIndex, 0)
	g.appendColors()
	g.out = append(g.out, loopExtension...)
}

func (g *GIFWriter) appendWords(values ...int) {
	for _, v := range values {
		g.out = binary.LittleEndian.AppendUint16(g.out, uint16(v))
	}
}

func (g *GIFWriter) appendColors() {
	for _, c := range g.pending.colors {
		g.out = append(g.out, c.R, c.G, c.B)
	}
	g.out = append(g.out, 0, 0, 0) // for unchangedIndex
}

// findChanges sets g.changes and returns their bounds. After a palette change, it includes every pixel.
func (g *GIFWriter) findChanges() image.Rectangle {
	now, previous := g.pending.pixels, g.written.pixels
	redraw := g.pending.colors != g.written.colors
	g.changes = g.changes[:0]
	var area image.Rectangle
	for i := 0; i < len(now); i++ {
		mask := byte(0xff)
		if !redraw {
			i = skipEqualWords(now, previous, i)
			mask = now[i] ^ previous[i]
		}
		if mask != 0 {
			c := change{page: i / g.size.X, x: i % g.size.X, mask: mask, pixels: now[i]}
			g.changes = append(g.changes, c)
			area = area.Union(image.Rect(c.x, 8*c.page+bits.TrailingZeros8(mask), c.x+1, 8*c.page+bits.Len8(mask)))
		}
	}
	if area.Empty() {
		return image.Rect(0, 0, 1, 1)
	}
	return area.Intersect(image.Rectangle{Max: g.size})
}

// skipEqualWords advances i past equal bytes of a and b, eight at a time. The result is a valid index.
func skipEqualWords(a, b []byte, i int) int {
	const wordSize = 8
	for ; i+wordSize < len(a); i += wordSize {
		if difference := binary.LittleEndian.Uint64(a[i:]) ^ binary.LittleEndian.Uint64(b[i:]); difference != 0 {
			return i + bits.TrailingZeros64(difference)/8
		}
	}
	return i
}

// compressArea returns the LZW data for area, in which unchanged pixels are transparent.
func (g *GIFWriter) compressArea(area image.Rectangle) []byte {
	width := area.Dx() * g.scale
	g.indexes = slices.Grow(g.indexes[:0], width*area.Dy())[:width*area.Dy()]
	g.indexes[0] = unchangedIndex
	for filled := 1; filled < len(g.indexes); filled *= 2 {
		copy(g.indexes[filled:], g.indexes[:filled])
	}
	for _, c := range g.changes {
		for mask := c.mask; mask != 0; mask &= mask - 1 {
			bit := bits.TrailingZeros8(mask)
			y := 8*c.page + bit
			for i := 0; i < g.scale && y < area.Max.Y; i++ {
				g.indexes[(y-area.Min.Y)*width+(c.x-area.Min.X)*g.scale+i] = (c.pixels >> bit & 1) * getLitIndex(c.x, y, g.yellowBand)
			}
		}
	}
	// Writes cannot fail: the destination is in memory, and every index fits in colorBits.
	g.compressed.Reset()
	g.lzw.Reset(&g.compressed, lzw.LSB, colorBits)
	for row := range slices.Chunk(g.indexes, width) {
		for range g.scale {
			_, _ = g.lzw.Write(row)
		}
	}
	_ = g.lzw.Close()
	return g.compressed.Bytes()
}

// flushBuffer has the Flush method without which lzw.Writer allocates a bufio.Writer for each frame.
type flushBuffer struct{ bytes.Buffer }

func (*flushBuffer) Flush() error { return nil }
