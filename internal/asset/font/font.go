// Package font decodes BDF, TrueType and OpenType files, and the font tables in C and Python source.
// Each table format is one decoder, in a file of its own. The package also renders a font as a glyph sheet.
package font

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"oledsnake/internal/asset/csource"
	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
)

// MaxGlyphSide is the limit on a glyph's width and height, and on an outline font's size.
const MaxGlyphSide = 1024

// Definition is a font in source code.
type Definition struct {
	csource.Declaration
	// Arrays holds the arrays that store the font.
	Arrays []*csource.Array
	// Font is nil if Err is set, which means that the format was recognized but the data is invalid.
	Font *oled.Font
	Err  error
}

// decoder decodes the font whose bitmaps are in array. It returns nil if the array has another format.
type decoder func(listing *csource.Listing, array *csource.Array) *Definition

// decoders lists the formats with a header or an index before those that are recognized by their pixels.
var decoders = []decoder{
	decodeGFX, decodeExportedTable, decodeFontToPy, decodeU8g2, decodeThingPulse, decodeGLCD, decodeMicroOLED,
	decodeU8x8, decodeDotFactory, decodeKeyedTable, decodeASCIITable,
}

// Decode returns the font whose bitmaps are in array, or nil.
func Decode(listing *csource.Listing, array *csource.Array) *Definition {
	for _, decode := range decoders {
		definition := decode(listing, array)
		if definition == nil {
			continue
		}
		for _, part := range definition.Arrays {
			if part.BranchErr != nil { // a layout has no note for a font, so a wrong branch would be unnoticed
				definition.Font, definition.Err = nil, part.BranchErr
			}
		}
		return definition
	}
	return nil
}

// FindAll returns the fonts of listing, in source order.
func FindAll(listing *csource.Listing) []*Definition {
	var definitions []*Definition
	for _, array := range listing.Arrays {
		if definition := Decode(listing, array); definition != nil {
			definitions = append(definitions, definition)
		}
	}
	return definitions
}

// Find returns the font that selector denotes, or nil. The selector may name the font, the array of its bitmaps,
// or a descriptor such as "FontDef Font_7x10 = {7, 10, Font7x10}".
func Find(listing *csource.Listing, selector string) *Definition {
	if selector == "" {
		return nil
	}
	for _, table := range listing.Tables {
		if table.Matches(selector) && len(table.Numbers) > 0 {
			return Decode(listing, table.Members[0])
		}
	}
	for _, array := range listing.Arrays {
		if array.Matches(selector) || array.Name == selector+bitmapsSuffix {
			return Decode(listing, array)
		}
	}
	return nil
}

const supportedFormats = "expected an ASCII table of fixed cells, glyphs keyed by character, " +
	"a u8g2, u8x8, Adafruit GFX, ThingPulse, GLCD, Micro OLED, Dot Factory or font_to_py font, or the output of oledsnake font"

// FromListing returns the font that selector denotes or, if selector is empty, the only font of listing.
func FromListing(listing *csource.Listing, selector string) (*oled.Font, error) {
	if definition := Find(listing, selector); definition != nil {
		return definition.Font, definition.Err
	}
	definitions := FindAll(listing)
	var names []string
	for _, definition := range definitions {
		names = append(names, listing.FormatSelector(definition.Declaration))
	}
	switch {
	case len(definitions) == 0 || listing.Array(selector) != nil:
		return nil, newNoFontError(listing, selector)
	case selector != "":
		return nil, diag.NewUnknownError("font", selector, names)
	case len(definitions) > 1:
		return nil, fmt.Errorf("the file has %d fonts; append :NAME to the file name to select one: %s",
			len(names), strings.Join(names, ", "))
	}
	return definitions[0].Font, definitions[0].Err
}

func newNoFontError(listing *csource.Listing, selector string) error {
	// A syntax error may have prevented detection.
	i := slices.IndexFunc(listing.Arrays, func(a *csource.Array) bool { return a.Err != nil && (selector == "" || a.Matches(selector)) })
	switch array := listing.Array(selector); {
	case i >= 0:
		return listing.Arrays[i].Err
	case array != nil:
		return array.Errorf("%s is not a supported font: %s", selector, supportedFormats)
	}
	return errors.New("the file contains no supported font: " + supportedFormats)
}
