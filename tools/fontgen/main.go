// Command fontgen generates the packed built-in fonts and their license file from the Debian packages xfonts-base,
// fonts-spleen, xfonts-unifont, xfonts-efont-unicode and xfonts-terminus. It requires pcf2bdf.
//
//	go generate ./internal/oled
package main

import (
	"encoding/binary"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"unicode"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/asset/font"
	"oledsnake/internal/oled"
)

// sourceFont is an input font. It supplies the glyphs that the preceding source fonts lack.
type sourceFont struct {
	file    string
	xOffset int // horizontal glyph offset, in pixels
	width   int // minimum cell width; 0 uses the glyph's advance
	// omitsHangul excludes the Hangul glyphs, which have a separate license.
	omitsHangul bool
}

var sourcesByFontName = map[string][]sourceFont{
	"4x6":   {{file: "4x6"}},
	"6x8":   {{file: "clR6x8"}, {file: "5x8", xOffset: 1, width: 6}},
	"6x12":  {{file: "6x12"}},
	"12x12": {{file: "6x12"}, {file: "b12", omitsHangul: true}},
	"8x16":  {{file: "spleen-8x16"}, {file: "unifont"}},
	"12x24": {{file: "spleen-12x24"}, {file: "ter-u24b_unicode"}},
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: fontgen DIRECTORY LICENSE-FILE")
	}
	if err := writeNotices(os.Args[2]); err != nil {
		log.Fatal(err)
	}
	for name, sources := range sourcesByFontName {
		glyphsByRune := map[rune]*oled.Bitmap{}
		for _, source := range sources {
			if err := source.addGlyphs(glyphsByRune); err != nil {
				log.Fatalf("%s: %v", source.file, err)
			}
		}
		if err := os.WriteFile(filepath.Join(os.Args[1], name+".bin"), packGlyphs(glyphsByRune), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

func (f sourceFont) addGlyphs(glyphsByRune map[rune]*oled.Bitmap) error {
	bdf, err := exec.Command("pcf2bdf", "/usr/share/fonts/X11/misc/"+f.file+".pcf.gz").Output()
	if err != nil {
		return fmt.Errorf("pcf2bdf: %w", err)
	}
	face, err := font.ReadBDF(f.file, bdf)
	if err != nil {
		return err
	}
	for r := rune(' '); r <= 0xffff; r++ {
		if glyphsByRune[r] != nil || !unicode.IsGraphic(r) || f.omitsHangul && unicode.Is(unicode.Hangul, r) {
			continue
		}
		g, ok := face.Glyph(r)
		if ok && (!g.LitBounds().Empty() || unicode.IsSpace(r)) {
			glyphsByRune[r] = g.Crop(oled.Box(-g.Offset.X-f.xOffset, -g.Offset.Y, max(f.width, g.Advance), face.Height))
		}
	}
	return nil
}

// packGlyphs encodes the glyphs in the packed format documented in internal/oled/builtin.go.
func packGlyphs(glyphsByRune map[rune]*oled.Bitmap) []byte {
	const countLength, runLength, padding = 4, 16, 8 // bytes
	type run struct{ first, count, width, offset int }
	var runs []run
	var glyphs []byte
	for _, r := range slices.Sorted(maps.Keys(glyphsByRune)) {
		cell := glyphsByRune[r]
		last := len(runs) - 1
		extendsRun := last >= 0 && runs[last].first+runs[last].count == int(r) && runs[last].width == cell.Width
		if !extendsRun {
			runs = append(runs, run{first: int(r), width: cell.Width, offset: len(glyphs)})
		}
		runs[len(runs)-1].count++
		glyphs = append(glyphs, bitmap.SSD1306.Pack(cell)...)
	}
	out := binary.LittleEndian.AppendUint32(nil, uint32(len(runs)))
	for _, packedRun := range runs {
		for _, field := range []int{packedRun.first, packedRun.count, packedRun.width, countLength + runLength*len(runs) + packedRun.offset} {
			out = binary.LittleEndian.AppendUint32(out, uint32(field))
		}
	}
	return slices.Concat(out, glyphs, make([]byte, padding))
}
