package asset

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"oledsnake/internal/asset/font"
	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/script"
)

// IsBuiltinFont reports whether name denotes a built-in font rather than a file.
func IsBuiltinFont(name string) bool { return oled.BuiltinFont(strings.ToLower(name)) != nil }

// FontPath returns name without its suffix: "a.ttf" for "a.ttf:20", and "fonts.h" for "fonts.h:small".
func FontPath(name string) string {
	path, _ := cutSuffix(name)
	return path
}

// cutSuffix splits name at the last colon that follows a known extension. The suffix may contain a scope's colons.
func cutSuffix(name string) (path, suffix string) {
	for path, found := name, true; found; path, _, found = strings.CutLast(path, ":") {
		if findEncoding(path) != unknown {
			return path, strings.TrimPrefix(name[len(path):], ":")
		}
	}
	return name, ""
}

// OpenFont returns a built-in font, or reads one from a file.
// The name of an outline font ends with its size, and that of a source file may end with the font's name.
func OpenFont(name string) (*oled.Font, error) { return LoadFont(name, Open) }

// LoadFont is like OpenFont, but gets the file from open, so that several fonts can share one parsed file.
func LoadFont(name string, open func(path string) (*File, error)) (*oled.Font, error) {
	if IsBuiltinFont(name) {
		return NewFile(name, nil, Font).decodeFont("")
	}
	path, suffix := cutSuffix(name)
	file, err := open(path)
	if errors.Is(err, fs.ErrNotExist) && filepath.Ext(name) == "" {
		return nil, diag.NewUnknownError("font", filepath.Base(name), append(slices.Clone(oled.FontNames), "a font file"))
	}
	if err != nil {
		return nil, err
	}
	return file.decodeFont(suffix)
}

// decodeFont decodes the file as a font. If suffix is not empty, it replaces the suffix of the file's name.
func (f *File) decodeFont(suffix string) (*oled.Font, error) {
	if IsBuiltinFont(f.path) {
		return oled.BuiltinFont(strings.ToLower(f.path)), nil
	}
	suffix = cmp.Or(suffix, f.suffix)
	name := filepath.Base(f.path)
	switch encoding := findEncoding(f.path); {
	case encoding == outline && suffix == "":
		return nil, fmt.Errorf("append the font size in pixels to the file name, as in %s:16", name)
	case encoding == outline:
		pixels, err := script.ParseInt("the font size in pixels", suffix, 1, font.MaxGlyphSide)
		if err != nil {
			return nil, err
		}
		return font.ReadOutline(f.data, int(pixels))
	case encoding == source, f.kind == Array && f.containsSource():
		if err := f.listing().Err; err != nil {
			return nil, err
		}
		return font.FromListing(f.listing(), suffix)
	case suffix != "":
		return nil, fmt.Errorf("only a TrueType or OpenType font takes a size; remove the suffix from %s", name)
	}
	return font.ReadBDF(f.path, f.data)
}

// pageDelay is the duration of each page of a sheet.
const pageDelay oled.Millis = 3000

// renderGlyphSheet returns the font's glyphs as one image, or as display-sized pages if options has an index.
func (f *File) renderGlyphSheet(options Options) (Images, error) {
	var images Images
	position := diag.Pos{File: f.path}
	addInfo := func(format string, args ...any) {
		images.Diagnostics = append(images.Diagnostics, position.Reportf(diag.SeverityInfo, format, args...))
	}
	var suffix string
	switch {
	case findEncoding(f.path) == outline && f.suffix == "":
		suffix = "16"
		addInfo("assumed a size of %s pixels; %s:N selects another size", suffix, f.path)
	case f.kind == Array && options.Name == "":
		addInfo("the file contains a font, so the output is a glyph sheet; use --name NAME --size WxH to read an array as an image")
	case f.kind == Array || IsSource(f.path):
		suffix = options.Name
	}
	glyphs, err := f.decodeFont(suffix)
	if err != nil {
		return Images{}, err
	}
	sheet := font.NewSheet(glyphs, glyphs.Characters)
	if sheet.IsTruncated {
		addInfo("the glyph sheet is truncated at the image size limit")
	}
	if !options.Index.All && !options.Index.IsSet {
		images.Bitmaps = []*oled.Bitmap{options.Transform(sheet.RenderImage())}
		return images, nil
	}
	pages := sheet.RenderPages()
	first, end, err := options.Select(len(pages), pages[0].Bounds().Size())
	if err != nil {
		return Images{}, err
	}
	for _, page := range pages[first:end] {
		images.Bitmaps = append(images.Bitmaps, options.Transform(page))
		images.Delays = append(images.Delays, pageDelay)
	}
	return images, nil
}
