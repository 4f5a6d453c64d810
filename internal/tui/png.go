package tui

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"slices"
)

// minBytePaletteSize is the smallest palette that image/png writes with one byte per pixel. With a smaller one it
// reads each pixel through an interface, which takes several times as long.
const minBytePaletteSize = 17

// pngEncoder encodes a raster as a PNG file, and reuses its buffers. It is its own png.EncoderBufferPool.
type pngEncoder struct {
	scaled *image.Paletted
	buffer png.EncoderBuffer
	file   bytes.Buffer
}

func (e *pngEncoder) Get() *png.EncoderBuffer { return &e.buffer }

func (e *pngEncoder) Put(*png.EncoderBuffer) {}

// encode returns the file, which is valid until the next call.
func (e *pngEncoder) encode(r *raster) []byte {
	if e.scaled == nil || e.scaled.Rect.Size() != r.size {
		e.scaled = image.NewPaletted(image.Rectangle{Max: r.size}, nil)
	}
	e.scaled.Palette = slices.Concat(r.palette, slices.Repeat(color.Palette{color.Black}, minBytePaletteSize-len(r.palette)))
	r.drawScaled(e.scaled)
	e.file.Reset()
	encoder := png.Encoder{CompressionLevel: png.BestSpeed, BufferPool: e}
	_ = encoder.Encode(&e.file, e.scaled) // fails only for an empty image
	return e.file.Bytes()
}

// drawScaled fills scaled, which has the raster's size, with its palette indices.
func (r *raster) drawScaled(scaled *image.Paletted) {
	var previousRow []uint8
	for y := range r.size.Y {
		row := scaled.Pix[y*scaled.Stride:][:0]
		if y > 0 && r.sourceRows[y] == r.sourceRows[y-1] {
			previousRow = append(row, previousRow...)
			continue
		}
		for x, index := range r.getRow(y) {
			for range r.columnWidths[x] {
				row = append(row, index)
			}
		}
		previousRow = row
	}
}
