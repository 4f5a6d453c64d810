package imagefile

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/image/bmp"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/oled"
)

// decodeRows returns the rows of all selected images, separated by spaces.
func decodeRows(t *testing.T, data []byte, o bitmap.Options) string {
	t.Helper()
	actual, err := Read(data, o)
	require.NoError(t, err)
	var all []string
	for _, b := range actual.Bitmaps {
		all = append(all, strings.Fields(b.String())...)
	}
	return strings.Join(all, " ")
}

func encodePNG(t *testing.T, pixels ...color.NRGBA) []byte {
	t.Helper()
	img := image.NewNRGBA(image.Rect(0, 0, len(pixels), 1))
	for x, c := range pixels {
		img.Set(x, 0, c)
	}
	var data bytes.Buffer
	require.NoError(t, png.Encode(&data, img))
	return data.Bytes()
}

var (
	black       = color.NRGBA{A: 255}
	gray        = color.NRGBA{100, 100, 100, 255}
	white       = color.NRGBA{255, 255, 255, 255}
	transparent = color.NRGBA{255, 255, 255, 0}
)

func TestBinarizationOptions(t *testing.T) {
	grayLevels := encodePNG(t, black, gray, white)
	for _, c := range []struct {
		expected string
		data     []byte
		options  bitmap.Options
	}{
		{"..#", grayLevels, bitmap.Options{}},
		{".##", grayLevels, bitmap.Options{Threshold: 100, HasThreshold: true}},
		{"##.", grayLevels, bitmap.Options{Invert: true}},
		{"....## ....##", grayLevels, bitmap.Options{Fit: image.Pt(6, 9)}},
		{".#..", encodePNG(t, gray, gray, gray, gray), bitmap.Options{Dither: true}},
		{"#.#", encodePNG(t, black, transparent, gray), bitmap.Options{}},
		{"..#", encodePNG(t, black, transparent, white), bitmap.Options{}},
		{"..", encodePNG(t, black, gray), bitmap.Options{Threshold: 128, HasThreshold: true}},
		{"..", encodePNG(t, black, color.NRGBA{9, 9, 9, 255}), bitmap.Options{}},
	} {
		assert.Equal(t, c.expected, decodeRows(t, c.data, c.options))
	}
}

func TestIconShapeIsIndependentOfColors(t *testing.T) {
	colors := []color.NRGBA{
		black, gray, white, {255, 0, 0, 255}, {0, 130, 0, 255}, {0, 0, 255, 255}, {255, 255, 0, 255}, {190, 190, 190, 255},
	}
	for _, foreground := range colors {
		for _, opacity := range []uint8{255, 140, 127, 40} {
			translucent := foreground
			translucent.A = opacity
			assert.Equal(t, ".##..", decodeRows(t, encodePNG(t, transparent, translucent, translucent, transparent, transparent), bitmap.Options{}), translucent)
		}
		for _, background := range slices.DeleteFunc(slices.Clone(colors), func(c color.NRGBA) bool { return c == foreground }) {
			actual := decodeRows(t, encodePNG(t, background, foreground, foreground, background, background), bitmap.Options{})
			assert.Contains(t, []string{".##..", "#..##"}, actual, "%v on %v", foreground, background)
		}
	}
}

func TestGrayIconKeepsAntialiasedEdges(t *testing.T) {
	for _, foreground := range []color.NRGBA{{128, 128, 128, 255}, {0, 255, 0, 255}, {255, 165, 0, 255}} {
		edge, fringe := foreground, foreground
		edge.A = 150
		fringe.A = 60
		assert.Equal(t, ".###.", decodeRows(t, encodePNG(t, transparent, edge, foreground, edge, fringe), bitmap.Options{}), foreground)
	}
}

func TestThresholdSelectsGrayPixelsOfDarkIcon(t *testing.T) {
	pixels := append(slices.Repeat([]color.NRGBA{black}, 10), color.NRGBA{150, 150, 150, 255}, transparent)
	actual := decodeRows(t, encodePNG(t, pixels...), bitmap.Options{Threshold: 100, HasThreshold: true})
	assert.Equal(t, "..........#.", actual)
}

func TestNetpbm(t *testing.T) {
	for _, file := range []string{
		"P1 2 2 1001",
		"P4 # raw\n2 2\n\x80\x40",
		"P2 2 2 15\n15 0\n# comment\n7 8",
		"P5 2 2 10\n\x0a\x00\x00\x09", // the first pixel has the value of a line feed
		"P5 2 2 65535\n\xff\x00\x00\xff\x7f\x00\x81\x00",
		"P3 2 2 255 255 255 255 255 0 0 0 0 255 0 255 0",
		"P6 2 2 1\r\n\x01\x01\x01\x01\x00\x00\x00\x00\x01\x00\x01\x00",
	} {
		assert.Equal(t, "#. .#", decodeRows(t, []byte(file), bitmap.Options{}), file)
	}
}

// buildBMP returns a BMP file with the given DIB header fields (excluding the length), palette and pixels.
func buildBMP(t *testing.T, fields any, palette, pixels string) []byte {
	t.Helper()
	header, err := binary.Append(nil, binary.LittleEndian, fields)
	require.NoError(t, err)
	length := uint32(4 + len(header))
	start := 14 + length + uint32(len(palette))
	file, err := binary.Append([]byte("BM"), binary.LittleEndian, []uint32{start + uint32(len(pixels)), 0, start, length})
	require.NoError(t, err)
	return slices.Concat(file, header, []byte(palette+pixels))
}

func TestOS2AndRLEBMP(t *testing.T) {
	const onePlane, rle8 = 1, 1
	os2 := buildBMP(t, []uint16{2, 2, onePlane, 1}, "\x00\x00\x00\xff\xff\xff", "\x40\x00\x00\x00\x80\x00\x00\x00")
	rle := buildBMP(t, []uint32{2, 2, 8<<16 | onePlane, rle8, 12, 0, 0, 2, 0}, "\x00\x00\x00\x00\xff\xff\xff\x00",
		"\x01\x00\x01\x01\x00\x00\x01\x01\x01\x00\x00\x01")
	assert.Equal(t, "#. .#", decodeRows(t, os2, bitmap.Options{}))
	assert.Equal(t, "#. .#", decodeRows(t, rle, bitmap.Options{}))
}

func TestExifOrientationIsApplied(t *testing.T) {
	photo := image.NewGray(image.Rect(0, 0, 16, 8))
	draw.Draw(photo, image.Rect(0, 0, 8, 4), image.White, image.Point{}, draw.Src)
	var data bytes.Buffer
	require.NoError(t, jpeg.Encode(&data, photo, nil))
	const exif = "\xff\xd8\xff\xe1\x00\x1eExif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00"
	for transform, expected := range map[byte]image.Rectangle{
		1: oled.Box(0, 0, 8, 4), 2: oled.Box(8, 0, 8, 4), 3: oled.Box(8, 4, 8, 4), 4: oled.Box(0, 4, 8, 4),
		5: oled.Box(0, 0, 4, 8), 6: oled.Box(4, 0, 4, 8), 7: oled.Box(4, 8, 4, 8), 8: oled.Box(0, 8, 4, 8),
	} {
		actual, err := Read(slices.Concat([]byte(exif), []byte{transform, 0, 0}, data.Bytes()[2:]), bitmap.Options{})
		require.NoError(t, err)
		assert.Equal(t, expected, actual.Bitmaps[0].LitBounds(), transform)
	}
}

// buildAnimation returns a 4x1 GIF of four frames. Each lights one pixel, and the disposal methods vary.
func buildAnimation(tb testing.TB) []byte {
	tb.Helper()
	g := gif.GIF{
		Config:   image.Config{Width: 4, Height: 1},
		Delay:    []int{0, 5, 7, 9},
		Disposal: []byte{gif.DisposalNone, gif.DisposalPrevious, gif.DisposalBackground, gif.DisposalNone},
	}
	for x := range 4 {
		g.Image = append(g.Image, image.NewPaletted(oled.Box(x, 0, 1, 1), color.Palette{color.White}))
	}
	var data bytes.Buffer
	require.NoError(tb, gif.EncodeAll(&data, &g))
	return data.Bytes()
}

func TestGIFDisposalAndDelays(t *testing.T) {
	data := buildAnimation(t)
	all := bitmap.Options{Index: bitmap.Index{All: true}}
	assert.Equal(t, "#... ##.. #.#. #..#", decodeRows(t, data, all))
	assert.Equal(t, "#.#.", decodeRows(t, data, bitmap.Options{Index: bitmap.Index{N: 2}}))
	actual, err := Read(data, all)
	require.NoError(t, err)
	assert.Equal(t, []oled.Millis{100, 50, 70, 90}, actual.Delays)

	truncated := data[:len(data)-4]
	assert.Equal(t, "#...", decodeRows(t, truncated, bitmap.Options{}), "the first frame does not depend on later frames")
	_, err = Read(truncated, all)
	require.ErrorContains(t, err, "truncated")
}

func TestTruncatedAndOversizedImagesAreRejected(t *testing.T) {
	var frame oled.Frame
	frame.FillRect(oled.Box(8, 8, 16, 16), oled.On)
	for name, encode := range map[string]func(io.Writer, image.Image) error{
		"png":  png.Encode,
		"bmp":  bmp.Encode,
		"jpeg": func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) },
		"gif":  func(w io.Writer, m image.Image) error { return gif.Encode(w, m, nil) },
	} {
		var data bytes.Buffer
		require.NoError(t, encode(&data, &frame))
		actual, err := Read(data.Bytes(), bitmap.Options{})
		require.NoError(t, err, name)
		assert.True(t, actual.Bitmaps[0].Equal(frame.Bitmap()), name)
		_, err = Read(data.Bytes()[:data.Len()-30], bitmap.Options{})
		require.ErrorContains(t, err, "truncated", name)
	}
	for data, cause := range map[string]string{
		"P1 2 2 101":                         "truncated",
		"P4 9 1\n\x00":                       "truncated",
		"P2 2 1 9 1 # no newline":            "truncated",
		"P2 2 1 # no newline":                "maximum sample value",
		"P6 8192 8192 65535\n":               "truncated",
		"P5 2 1 255\n\x00":                   "truncated",
		"P6 1 1 0\n\x00\x00\x00":             "maximum sample value",
		"P1 8193 1":                          "limit of 8192x8192",
		"GIF89a\xff\xff\xff\xff\x00\x00\x00": "limit of 8192x8192",
		"hello":                              "not a PNG",
	} {
		_, err := Read([]byte(data), bitmap.Options{})
		assert.ErrorContains(t, err, cause, data)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte("P1 2 1 # c\n1 0"))
	f.Add([]byte("P5 2 1 300\n\x01\x00\x00\x09"))
	f.Add([]byte("Exif\x00\x00II*\x00\x08\x00\x00\x00\x01\x00"))
	f.Add([]byte("BM\x28\x00\x00\x00\x00\x00\x00\x00\x20\x00\x00\x00\x0c\x00\x00\x00\x02\x00\x02\x00\x01\x00\x01\x00" +
		"\x00\x00\x00\xff\xff\xff\x40\x00\x00\x00\x80\x00\x00\x00"))
	f.Add(buildAnimation(f))
	f.Add([]byte("P4 9 1\n\x81\x80"))
	f.Add([]byte("P3 1 1 15 15 0 7"))
	img := image.NewNRGBA(image.Rect(0, 0, 3, 2))
	img.Set(1, 0, gray)
	for _, encode := range []func(io.Writer, image.Image) error{
		png.Encode, bmp.Encode, func(w io.Writer, img image.Image) error { return jpeg.Encode(w, img, nil) },
	} {
		var data bytes.Buffer
		require.NoError(f, encode(&data, img))
		f.Add(data.Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		require.LessOrEqual(t, readOrientation(data), maxOrientation)
		actual, err := Read(data, bitmap.Options{Index: bitmap.Index{N: len(data) % 2}})
		require.NotEqual(t, len(actual.Bitmaps) == 1, err != nil)
	})
}
