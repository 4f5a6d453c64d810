package export

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"oledsnake/internal/oled"
	"oledsnake/internal/testkit"
)

func TestMain(m *testing.M) { testkit.RunSeeded(m) }

func TestGIFDelaysAndDeltaFrames(t *testing.T) {
	var data bytes.Buffer
	g := NewGIF(&data, 2)
	var snapshot oled.Snapshot
	for x, time := range []oled.Millis{0, 5, 33, 66, 100, 700_100} {
		snapshot.Frame.Clear()
		snapshot.Frame.DrawPixel(x, 0, oled.On)
		snapshot.Time = time
		require.NoError(t, g.Add(&snapshot))
	}
	snapshot.Time += 250
	require.NoError(t, g.Add(&snapshot))
	require.NoError(t, g.Close())

	actual, err := gif.DecodeAll(&data)
	require.NoError(t, err)
	assert.Equal(t, []int{3, 4, 3, 65535, 4465, 25}, actual.Delay)
	assert.Equal(t, image.Rect(2, 0, 6, 2), actual.Image[1].Rect)
}

// The number of changed pixels per frame ranges from one to thousands.
func TestGIFFramesMatchRenderedSnapshots(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		scale := rapid.IntRange(1, 3).Draw(t, "scale")
		pixels := oled.NewBitmap(rapid.IntRange(1, 160).Draw(t, "width"), rapid.IntRange(1, 70).Draw(t, "height"))
		var data bytes.Buffer
		g := NewGIF(&data, scale)
		var expectedFrames []*image.Paletted
		for i := range 4 {
			flips := oled.NewBitmap(pixels.Width, pixels.Height)
			for range 1 << random.IntN(14) {
				flips.SetPixel(random.IntN(flips.Width), random.IntN(flips.Height))
			}
			pixels = pixels.Xor(flips)
			snapshot := oled.Snapshot{Image: pixels, Time: oled.Millis(100 * i), Theme: oled.YellowBlue, Dim: uint8(i / 2 * 99)}
			require.NoError(t, g.Add(&snapshot))
			expectedFrames = append(expectedFrames, renderSnapshot(&snapshot, scale))
		}
		require.NoError(t, g.Close())

		actual, err := gif.DecodeAll(&data)
		require.NoError(t, err)
		require.Len(t, actual.Image, len(expectedFrames))
		canvas, expected := image.NewRGBA(expectedFrames[0].Rect), image.NewRGBA(expectedFrames[0].Rect)
		for i, frame := range actual.Image {
			draw.Draw(canvas, frame.Rect, frame, frame.Rect.Min, draw.Over)
			draw.Draw(expected, expected.Rect, expectedFrames[i], image.Point{}, draw.Src)
			require.True(t, bytes.Equal(expected.Pix, canvas.Pix), "frame %d", i)
		}
	})
}

func TestThemeColorChangesAtFirstBlueRow(t *testing.T) {
	snapshot := oled.Snapshot{Theme: oled.YellowBlue}
	snapshot.Frame.FillRect(oled.Box(0, 0, 1, oled.Height), oled.On)
	img := renderSnapshot(&snapshot, 2)
	assert.Equal(t, color.RGBA{0xff, 0xd7, 0x00, 0xff}, img.At(1, 31))
	assert.Equal(t, color.RGBA{0x40, 0xc8, 0xff, 0xff}, img.At(1, 32))
	assert.Equal(t, color.RGBA{A: 0xff}, img.At(2, 32))
}

func TestYellowBandFollowsRotation(t *testing.T) {
	snapshot := oled.Snapshot{Theme: oled.YellowBlue, Rotation: oled.Rotated270}
	snapshot.Frame.FillRect(snapshot.Frame.Bounds(), oled.On)
	img := renderSnapshot(&snapshot, 1)
	assert.Equal(t, oled.Blue.LitColor(0, 0), img.At(47, 0))
	assert.Equal(t, oled.YellowBlue.LitColor(0, 0), img.At(48, 127))
}

func TestGIFFrameLimit(t *testing.T) {
	var b frameLimiter
	var snapshot oled.Snapshot
	for b.countSnapshot(&snapshot) {
		snapshot.Time += 10
	}
	assert.Equal(t, oled.Millis(20*MaxGIFFrames), snapshot.Time, "snapshots under 20 ms apart count as one")

	for frameCount, expected := range map[oled.Millis]bool{MaxGIFFrames - 1: true, MaxGIFFrames * 11 / 10: false} {
		b = frameLimiter{}
		require.True(t, b.countSnapshot(&oled.Snapshot{ScrollsUntil: 50 * frameCount}))
		assert.Equal(t, expected, b.countSnapshot(&oled.Snapshot{Time: 50, ScrollsUntil: 50 * frameCount}), "the frames of a scroll are predicted")
	}
}

// BenchmarkGIF encodes a typical game frame, in which two distant pixels change.
func BenchmarkGIF(b *testing.B) {
	g := NewGIF(io.Discard, 1)
	var snapshot oled.Snapshot
	for i := 0; b.Loop(); i++ {
		snapshot.Frame.DrawPixel(i%128, i/128%64, oled.Invert)
		snapshot.Frame.DrawPixel(i*7%128, i/5%64, oled.Invert)
		snapshot.Time += 20
		g.limiter = frameLimiter{}
		if err := g.Add(&snapshot); err != nil {
			b.Fatal(err)
		}
	}
}
