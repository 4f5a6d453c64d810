// Package export encodes images and fonts as text, image files, raw bytes and firmware source.
package export

import (
	"fmt"
	"image"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/oled"
)

// Format is an output file format.
type Format uint8

// The values of Format.
const (
	Blocks Format = iota
	Text
	PBM
	PNG
	GIF
	Bin
	C
	Python
	XBM
)

// FormatNames holds the name of each Format.
var FormatNames = []string{"blocks", "text", "pbm", "png", "gif", "bin", "c", "python", "xbm"}

// FindFormat returns the format that a file's extension names.
func FindFormat(path string) (Format, bool) {
	switch extension := strings.ToLower(filepath.Ext(path)); extension {
	case ".txt":
		return Text, true
	case ".h", ".hpp":
		return C, true
	case ".py":
		return Python, true
	default:
		i := slices.Index(FormatNames, strings.TrimPrefix(extension, "."))
		return Format(max(i, 0)), i >= 0
	}
}

// IsBinary reports whether f is unsuitable for output to a terminal.
func (f Format) IsBinary() bool { return f == PNG || f == GIF || f == Bin }

// IsStillImage reports whether f is a format for viewing one image.
func (f Format) IsStillImage() bool { return f == Blocks || f == Text || f == PBM || f == PNG }

// IsForFirmware reports whether f is source code or raw bytes for a display driver.
func (f Format) IsForFirmware() bool { return f == C || f == Python || f == XBM || f == Bin }

// Output holds the options for encoding an image.
type Output struct {
	Format Format
	Scale  int
	Code
}

// Encode writes snapshot to w.
func (o Output) Encode(w io.Writer, snapshot *oled.Snapshot) error {
	if err := validateScale(snapshot.Bitmap(), o.Scale); err != nil {
		return err
	}
	switch o.Format {
	case PNG:
		return EncodePNG(w, renderSnapshot(snapshot, o.Scale))
	case GIF:
		writer := NewGIF(w, o.Scale)
		if err := writer.Add(snapshot); err != nil {
			return err
		}
		return writer.Close()
	}
	o.rotation = snapshot.Rotation
	_, err := w.Write(o.encodeMonochrome(o.SelectBitmap(snapshot).Scale(o.Scale)))
	return err
}

// SelectBitmap returns the pixels that Encode writes: in the panel's orientation for firmware, and otherwise upright.
func (o Output) SelectBitmap(snapshot *oled.Snapshot) *oled.Bitmap {
	if o.Format.IsForFirmware() && snapshot.Image == nil {
		return snapshot.Frame.Bitmap()
	}
	return snapshot.Bitmap()
}

// encodeMonochrome encodes b in one of the formats without color.
func (o Output) encodeMonochrome(b *oled.Bitmap) []byte {
	switch o.Format {
	case Text:
		return b.AppendText(nil)
	case PBM:
		return encodePBM(b)
	case Bin:
		return o.Order.Pack(b)
	case C:
		return o.encodeCImage(b)
	case Python:
		return o.encodePythonImage(b)
	case XBM:
		return o.encodeXBM(b)
	default:
		return []byte(b.Blocks())
	}
}

// EncodeAll writes images of equal size: as a two-dimensional array in C and Python,
// concatenated as raw bytes, and stacked vertically in other formats.
func (o Output) EncodeAll(w io.Writer, images []*oled.Bitmap, theme oled.Theme) error {
	if o.Format != C && o.Format != Python && o.Format != Bin {
		strip, err := stackImages(images)
		if err != nil {
			return err
		}
		return o.Encode(w, &oled.Snapshot{Image: strip, Theme: theme})
	}
	if err := validateScale(images[0], o.Scale); err != nil {
		return err
	}
	size := images[0].Bounds().Size().Mul(o.Scale)
	if err := bitmap.ValidateCount(len(images), size); err != nil {
		return err
	}
	packed := make([][]byte, len(images))
	for i, b := range images {
		packed[i] = o.Order.Pack(b.Scale(o.Scale))
	}
	var out []byte
	switch o.Format {
	case C:
		out = o.encodeCImages(packed, size)
	case Python:
		out = o.encodePythonImages(packed, size)
	default:
		out = slices.Concat(packed...)
	}
	_, err := w.Write(out)
	return err
}

func stackImages(images []*oled.Bitmap) (*oled.Bitmap, error) {
	size := images[0].Bounds().Size()
	if len(images)*size.Y > bitmap.MaxSide {
		return nil, fmt.Errorf("%d images of %s, stacked vertically, exceed the height limit of %d pixels",
			len(images), bitmap.FormatSize(size), bitmap.MaxSide)
	}
	strip := oled.NewBitmap(size.X, len(images)*size.Y)
	for i, b := range images {
		strip.Paste(b, image.Pt(0, i*size.Y))
	}
	return strip, nil
}

func validateScale(b *oled.Bitmap, scale int) error {
	if size := b.Bounds().Size().Mul(scale); max(size.X, size.Y) > bitmap.MaxSide {
		return fmt.Errorf("at scale %d the image size %s exceeds the limit of %[3]dx%[3]d",
			scale, bitmap.FormatSize(size), bitmap.MaxSide)
	}
	return nil
}

// encodePBM returns b as a plain PBM, whose lines are limited to 70 characters.
func encodePBM(b *oled.Bitmap) []byte {
	const lineLength = 64
	out := fmt.Appendf(nil, "P1\n%d %d\n", b.Width, b.Height)
	for y := range b.Height {
		for x := range b.Width {
			digit := byte('0')
			if b.IsLit(x, y) {
				digit = '1'
			}
			out = append(out, digit)
			if (x+1)%lineLength == 0 || x == b.Width-1 {
				out = append(out, '\n')
			}
		}
	}
	return out
}
