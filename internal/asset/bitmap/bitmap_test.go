package bitmap

import (
	"image"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/oled"
)

func TestPackAndUnpackEachOrder(t *testing.T) {
	b := oled.NewBitmap(10, 9)
	b.SetPixel(1, 0)
	b.SetPixel(9, 8)
	for order, expected := range map[Order]map[int]byte{
		SSD1306:  {1: 0x01, 19: 0x01},
		Column:   {2: 0x01, 19: 0x01},
		Adafruit: {0: 0x40, 17: 0x40},
		U8g2:     {0: 0x02, 17: 0x02},
	} {
		data := order.Pack(b)
		actual := map[int]byte{}
		for i, v := range data {
			if v != 0 {
				actual[i] = v
			}
		}
		assert.Equal(t, expected, actual, order)
		assert.True(t, order.Unpack(data, image.Pt(10, 9)).Equal(b), order)
		assert.Equal(t, order, FindOrder(order.Describe()))
	}
}

func TestParseIndex(t *testing.T) {
	for text, expected := range map[string][2]int{"0": {0, 1}, "2": {2, 3}, "ALL": {0, 3}} {
		index, err := ParseIndex(text)
		require.NoError(t, err)
		first, end, err := index.Range(3)
		require.NoError(t, err)
		assert.Equal(t, expected, [2]int{first, end}, text)
	}
	_, err := ParseIndex("first")
	require.ErrorContains(t, err, "expected an integer, or all")
}

func TestSelectRejectsTooManyScaledPixels(t *testing.T) {
	o := Options{Fit: image.Pt(MaxSide, MaxSide), Index: Index{All: true}}
	_, _, err := o.Select(5, image.Pt(8, 8))
	require.ErrorContains(t, err, "5 images of 8192x8192 exceed the limit")
}

func TestEachPackingLocatesAPixel(t *testing.T) {
	pixels := oled.NewBitmap(9, 10)
	pixels.SetPixel(1, 2)
	var actual [][2]int
	for _, packing := range ListPackings() {
		data := packing.Pack(pixels)
		index := slices.IndexFunc(data, func(b byte) bool { return b != 0 })
		actual = append(actual, [2]int{index, int(data[index])})
		assert.Equal(t, pixels.String(), packing.Unpack(data, pixels.Bounds().Size()).String())
	}
	assert.Equal(t, [][2]int{{1, 0x04}, {1, 0x20}, {2, 0x04}, {2, 0x20}, {2, 0x02}, {2, 0x40}, {4, 0x02}, {4, 0x40}}, actual)
}
