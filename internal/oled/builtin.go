package oled

import (
	_ "embed" // for the built-in fonts
	"encoding/binary"
	"slices"
	"sort"
)

//go:generate go run ../../tools/fontgen fonts ../../FONT-LICENSES.txt

// A packed font is read in place, so startup decodes nothing. The format is a run count, the run records in
// ascending order, the glyphs in page order, and 8 bytes of padding. Each field is a little-endian uint32.
var (
	//go:embed fonts/4x6.bin
	packed4x6 []byte
	//go:embed fonts/6x8.bin
	packed6x8 []byte
	//go:embed fonts/6x12.bin
	packed6x12 []byte
	//go:embed fonts/12x12.bin
	packed12x12 []byte
	//go:embed fonts/8x16.bin
	packed8x16 []byte
	//go:embed fonts/12x24.bin
	packed12x24 []byte
)

// Sizes in the packed font format, in bytes.
const (
	fieldSize     = 4
	runRecordSize = 4 * fieldSize
)

// The built-in fonts. Font12x12 is Font6x12 plus Chinese and kana at 12x12, and Font8x16 has them at 16x16.
var (
	Font4x6   = &Font{Height: 6, Ascent: 5, packed: packed4x6}
	Font6x8   = &Font{Height: 8, Ascent: 7, packed: packed6x8}
	Font6x12  = &Font{Height: 12, Ascent: 10, packed: packed6x12}
	Font12x12 = &Font{Height: 12, Ascent: 10, packed: packed12x12}
	Font8x16  = &Font{Height: 16, Ascent: 12, packed: packed8x16}
	Font12x24 = &Font{Height: 24, Ascent: 19, packed: packed12x24}
)

// FontNames lists the built-in fonts, smallest first.
var FontNames = []string{"4x6", "6x8", "6x12", "12x12", "8x16", "12x24"}

// BuiltinFont returns the font with the given name, or nil if name is not in FontNames.
func BuiltinFont(name string) *Font {
	i := slices.Index(FontNames, name)
	if i < 0 {
		return nil
	}
	return [...]*Font{Font4x6, Font6x8, Font6x12, Font12x12, Font8x16, Font12x24}[i]
}

// glyphRun is a range of consecutive code points with equal glyph width in a packed font.
type glyphRun struct {
	first, count int // first code point and number of code points
	width        int
	offset       int // byte offset of the first glyph
}

func (run glyphRun) contains(r rune) bool { return uint(int(r)-run.first) < uint(run.count) }

func (f *Font) decodeRun(i int) glyphRun {
	record := f.packed[fieldSize+runRecordSize*i:][:runRecordSize]
	getField := func(n int) int { return int(binary.LittleEndian.Uint32(record[fieldSize*n:])) }
	return glyphRun{first: getField(0), count: getField(1), width: getField(2), offset: getField(3)}
}

func (f *Font) countRuns() int { return int(binary.LittleEndian.Uint32(f.packed)) }

// iterateRuns yields the characters of every run.
func (f *Font) iterateRuns(yield func(rune) bool) {
	for i := range f.countRuns() {
		run := f.decodeRun(i)
		for offset := range run.count {
			if !yield(rune(run.first + offset)) {
				return
			}
		}
	}
}

// findRun returns the run that contains r, or an empty run.
func (f *Font) findRun(r rune) glyphRun {
	if !f.isPacked() {
		return glyphRun{}
	}
	if ascii := f.decodeRun(0); ascii.contains(r) {
		return ascii
	}
	nextIndex := sort.Search(f.countRuns(), func(i int) bool { return f.decodeRun(i).first > int(r) })
	if nextIndex == 0 || !f.decodeRun(nextIndex-1).contains(r) {
		return glyphRun{}
	}
	return f.decodeRun(nextIndex - 1)
}

// sliceGlyphBytes returns the page-order bytes of the glyph for r, which must be in run.
func (f *Font) sliceGlyphBytes(run glyphRun, r rune) []byte {
	length := run.width * countPages(f.Height)
	start := run.offset + (int(r)-run.first)*length
	return f.packed[start : start+length]
}
