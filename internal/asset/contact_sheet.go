package asset

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"oledsnake/internal/asset/csource"
	"oledsnake/internal/asset/font"
	"oledsnake/internal/asset/infer"
	"oledsnake/internal/asset/sheet"
	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
)

// Limits on a contact sheet.
const (
	maxSheetArrayCount = 500
	maxEntryImageCount = 64
	maxEntryGlyphCount = 256
)

// contactSheet collects the entries and diagnostics of a file's contact sheet.
type contactSheet struct {
	entries     []sheet.Entry
	diagnostics []diag.Diagnostic
	// These hold selectors: of all entries, of the entries with an ambiguous format, and of the arrays with no entry.
	names, ambiguousNames, omittedNames []string
}

// renderContactSheet returns every image and font in the file, as one image or as display-sized pages.
func (f *File) renderContactSheet(options Options) (Images, error) {
	var s contactSheet
	listing, position := f.listing(), diag.Pos{File: f.path}
	if len(listing.Arrays) > maxSheetArrayCount {
		return Images{}, fmt.Errorf("a contact sheet is limited to %d arrays; %w", maxSheetArrayCount, f.arrays().NewSelectionError(options))
	}
	fontsByArray := map[*csource.Array]*font.Definition{}
	for _, definition := range f.fonts() {
		for _, array := range definition.Arrays {
			fontsByArray[array] = definition
		}
	}
	for _, array := range listing.Arrays {
		switch definition := fontsByArray[array]; {
		case definition == nil:
			preview, err := f.arrays().ReadPreview(array, options, maxEntryImageCount)
			s.addPreview(listing.FormatSelector(array.Declaration), preview, err)
		case definition.Arrays[0] == array:
			s.addFont(listing.FormatSelector(definition.Declaration), definition, options)
		}
	}
	if len(s.entries) == 0 && len(s.diagnostics) > 0 { // a name would only lead to this error
		s.diagnostics[0].Severity = diag.SeverityError
		return Images{}, s.diagnostics[0]
	}
	if len(s.entries) == 0 {
		return Images{}, f.arrays().NewSelectionError(options)
	}

	var images Images
	if options.Index.All {
		images.Bitmaps, images.Names = sheet.RenderPages(s.entries)
		images.Delays = slices.Repeat([]oled.Millis{pageDelay}, len(images.Bitmaps))
	} else {
		pixels, err := sheet.RenderImage(s.entries)
		if err != nil {
			return Images{}, fmt.Errorf("the contact sheet's %w; %w", err, f.arrays().NewSelectionError(options))
		}
		images.Bitmaps = []*oled.Bitmap{pixels}
	}
	addInfo := func(text string, names []string) {
		if len(names) > 0 {
			images.Diagnostics = append(images.Diagnostics, position.Reportf(diag.SeverityInfo, "%s: %s", text, strings.Join(names, ", ")))
		}
	}
	addInfo("this is a contact sheet; --name NAME selects one entry", s.names)
	addInfo("a ? marks an ambiguous size or order; --name NAME shows the other candidates", s.ambiguousNames)
	addInfo("omitted, because they are not recognized as 1-bit images", s.omittedNames)
	images.Diagnostics = append(images.Diagnostics, s.diagnostics...)
	return images, nil
}

func (s *contactSheet) addPreview(name string, preview infer.Preview, err error) {
	switch {
	case errors.Is(err, infer.ErrNotImage):
		s.omittedNames = append(s.omittedNames, name)
		return
	case err != nil:
		s.addError(err)
		return
	}
	label := name
	if preview.ImageCount > len(preview.Bitmaps) {
		label += fmt.Sprintf(" (%d of %d)", len(preview.Bitmaps), preview.ImageCount)
	}
	if preview.IsAmbiguous {
		label += " ?"
		s.ambiguousNames = append(s.ambiguousNames, name)
	}
	s.names = append(s.names, name)
	s.entries = append(s.entries, sheet.Entry{Name: name, Label: label, Bitmaps: preview.Bitmaps})
	s.diagnostics = append(s.diagnostics, preview.Diagnostics...)
}

func (s *contactSheet) addFont(name string, definition *font.Definition, options Options) {
	if definition.Err != nil {
		s.addError(definition.Err)
		return
	}
	label, characters := name, slices.Collect(definition.Font.Characters)
	if len(characters) > maxEntryGlyphCount {
		label += fmt.Sprintf(" (%d of %d)", maxEntryGlyphCount, len(characters))
		characters = characters[:maxEntryGlyphCount]
	}
	var lines []*oled.Bitmap
	for _, line := range font.NewSheet(definition.Font, slices.Values(characters)).RenderLines() {
		options.Fit = image.Point{} // fitting each line would scale the lines unequally
		lines = append(lines, options.Transform(line))
	}
	s.names = append(s.names, name)
	s.entries = append(s.entries, sheet.Entry{Name: name, Label: label, Bitmaps: lines})
}

// addError reports an entry that cannot be decoded as a warning, so that the other entries are still shown.
func (s *contactSheet) addError(err error) {
	diagnostic, _ := errors.AsType[diag.Diagnostic](err) // every error about an array has a position
	diagnostic.Severity = diag.SeverityWarning
	s.diagnostics = append(s.diagnostics, diagnostic)
}
