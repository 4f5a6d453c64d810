package font

import (
	"image"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/asset/csource"
	"oledsnake/internal/oled"
)

// requireDrawable draws characters, which decodes the glyphs of a lazy font.
func requireDrawable(t *testing.T, font *oled.Font, characters string) {
	t.Helper()
	require.Equal(t, font.Measure(characters), new(oled.Frame).DrawText(0, 0, characters, font, oled.On))
	require.NotEmpty(t, NewSheet(font, slices.Values([]rune(characters))).RenderPages())
}

// listSourceSeeds returns valid fonts in C and Python.
func listSourceSeeds(tb testing.TB) []string {
	tb.Helper()
	return append([]string{
		gfx, microOLEDSource, buildU8x8Source(),
		buildDotFactorySource(cellFormat{size: image.Pt(5, 12)}, false),
		buildColumnTable([]rune(` !"#$%&'()*+,-./0123456789`)),
		string(readSample(tb, "u8g2-font/clock_font.c")),
		string(readSample(tb, "hanzi-keyed/Panel_Data.c")),
		"/* u8g2 order */\n#define F_HEIGHT 2\nint f_glyphs[] = {{105, 3, -1, 4, 0}}; char f_bitmaps[] = {1, 2};",
	}, proportionalSources...)
}

func TestEachDecoderHasAFuzzSeed(t *testing.T) {
	for index, decode := range decoders {
		assert.True(t, slices.ContainsFunc(listSourceSeeds(t), func(source string) bool {
			listing := csource.Parse("f", []byte(source))
			return slices.ContainsFunc(listing.Arrays, func(array *csource.Array) bool {
				definition := decode(listing, array)
				return definition != nil && definition.Err == nil
			})
		}), "decoder %d", index)
	}
}

func FuzzSource(f *testing.F) {
	for _, source := range listSourceSeeds(f) {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		for _, definition := range FindAll(csource.Parse("f", []byte(source))) {
			if definition.Err == nil {
				requireDrawable(t, definition.Font, string(slices.Collect(definition.Font.Characters))+"?")
			}
		}
	})
}

func FuzzBDF(f *testing.F) {
	f.Add(bdf)
	f.Add(bdfHead + "FONT -misc-fixed-medium-r-normal--8-80-75-75-c-50-koi8-r\nCHARS 2\n" + bdfBody)
	f.Fuzz(func(t *testing.T, source string) {
		if font, err := ReadBDF("f", []byte(source)); err == nil {
			requireDrawable(t, font, "iv?")
		}
	})
}

func FuzzOutline(f *testing.F) {
	for _, path := range outlineSamples {
		f.Add(readSample(f, path), uint8(12))
	}
	f.Fuzz(func(t *testing.T, data []byte, size uint8) {
		if font, err := ReadOutline(data, int(size)+1); err == nil {
			requireDrawable(t, font, "ij?")
		}
	})
}
