package export

import (
	"image"
	"image/png"
	"io"
	"sync"
)

// EncodePNG writes img as a PNG. It is safe for concurrent use.
func EncodePNG(w io.Writer, img image.Image) error {
	// The default level takes twice as long, for files that are about a tenth smaller.
	encoder := png.Encoder{CompressionLevel: png.BestSpeed, BufferPool: &pngBuffers}
	return encoder.Encode(w, img)
}

// pngBuffers reuses encoder buffers, because allocating a compressor costs more than compressing one frame.
var pngBuffers pngPool

// pngPool is a png.EncoderBufferPool.
type pngPool struct{ pool sync.Pool }

func (p *pngPool) Get() *png.EncoderBuffer {
	buffer, _ := p.pool.Get().(*png.EncoderBuffer) // the encoder allocates a buffer if this is nil
	return buffer
}

func (p *pngPool) Put(buffer *png.EncoderBuffer) { p.pool.Put(buffer) }
