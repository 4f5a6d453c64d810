// Package asset opens images, byte arrays and fonts. It selects the subpackage that decodes a file by its extension.
package asset

import (
	"bytes"
	"cmp"
	"errors"
	"image"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/asset/csource"
	"oledsnake/internal/asset/font"
	"oledsnake/internal/asset/imagefile"
	"oledsnake/internal/asset/infer"
	"oledsnake/internal/script"
)

// Aliases of the types in package bitmap.
type (
	// Options control the conversion of a file to bitmaps.
	Options = bitmap.Options
	// Images holds the bitmaps decoded from a file.
	Images = bitmap.Set
)

// MaxSide is the maximum width and height of an image.
const MaxSide = bitmap.MaxSide

// OptionNames lists the options that Options.Set accepts. The first two take no value.
var OptionNames = bitmap.OptionNames

// Kind is the type of a file's content.
type Kind uint8

// The values of Kind.
const (
	Unknown Kind = iota
	Image
	Array
	Font
)

// encoding is the file format that an extension denotes.
type encoding uint8

const (
	unknown encoding = iota
	imageFile
	source // C or Python
	rawBytes
	bdf
	outline // TrueType or OpenType
)

func findEncoding(path string) encoding {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".png", ".gif", ".jpg", ".jpeg", ".bmp", ".pbm", ".pgm", ".ppm", ".pnm", ".xbm":
		return imageFile
	case ".c", ".h", ".cc", ".cpp", ".hpp", ".ino", ".py":
		return source
	case ".bin", ".raw", ".mono":
		return rawBytes
	case ".bdf":
		return bdf
	case ".ttf", ".otf", ".ttc":
		return outline
	}
	return unknown
}

// IsSource reports whether a file's extension is one of C, C++ or Python.
func IsSource(path string) bool { return findEncoding(path) == source }

// FindKind returns the kind that name's extension denotes. The name may be a font name, such as "6x8", "a.ttf:20" or "a.h:small".
func FindKind(name string) Kind {
	switch findEncoding(FontPath(name)) {
	case imageFile:
		return Image
	case source, rawBytes:
		return Array
	case bdf, outline:
		return Font
	}
	if IsBuiltinFont(name) {
		return Font
	}
	return Unknown
}

// File is an image, a file of arrays or a font. It caches its parsed source and decoded images.
type File struct {
	// path and suffix are the parts of a name such as "a.ttf:20" or "fonts.h:small".
	path, suffix string

	data []byte
	kind Kind

	listing func() *csource.Listing
	arrays  func() *infer.Source
	fonts   func() []*font.Definition

	mutex sync.Mutex
	cache map[Options]decodeResult
}

type decodeResult struct {
	images Images
	err    error
}

// Open reads the file at path, which may have a suffix with a font size or name.
func Open(path string) (*File, error) {
	data, err := ReadFile(FontPath(path))
	if err != nil {
		return nil, err
	}
	return NewFile(path, data, FindKind(path)), nil
}

// NewFile returns a File with the contents data.
func NewFile(name string, data []byte, kind Kind) *File {
	f := &File{data: data, kind: kind, cache: map[Options]decodeResult{}}
	f.path, f.suffix = cutSuffix(name)
	f.listing = sync.OnceValue(func() *csource.Listing { return csource.Parse(f.path, data) })
	f.arrays = sync.OnceValue(func() *infer.Source {
		if f.containsSource() {
			return infer.FromListing(f.listing())
		}
		return infer.FromBytes(f.path, data)
	})
	f.fonts = sync.OnceValue(func() []*font.Definition { return font.FindAll(f.listing()) })
	return f
}

// ReadImages returns the images that options select. They are shared, so callers must not modify them.
func (f *File) ReadImages(options Options) (Images, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	result, isCached := f.cache[options]
	if !isCached {
		result.images, result.err = f.decodeImages(options)
		f.cache[options] = result
	}
	return result.images, result.err
}

// content is the representation of a file that ReadImages returns.
type content uint8

const (
	imageContent content = iota
	glyphSheetContent
	contactSheetContent
	ambiguousContent // the file has several images or fonts, and the options select none
)

// IsSheet reports whether ReadImages returns a glyph sheet or a contact sheet for options.
func (f *File) IsSheet(options Options) bool { return f.classifyContent(options) != imageContent }

func (f *File) classifyContent(options Options) content {
	selector := cmp.Or(options.Name, f.suffix)
	allowsSheet := options.AllowsContactSheet && !options.Index.IsSet
	switch {
	case f.kind == Font:
		return glyphSheetContent
	case f.kind != Array || options.InLayout || !f.containsSource():
		return imageContent
	case selector != "":
		if !hasFormatOptions(options) && font.Find(f.listing(), selector) != nil {
			return glyphSheetContent
		}
		return imageContent
	case hasFormatOptions(options) || len(f.fonts()) == 0:
		if !f.arrays().RequiresName() && (!allowsSheet || !f.arrays().SkipsBinaryIcon()) {
			return imageContent
		}
	case len(f.fonts()) == 1 && !f.hasImageBesides(f.fonts()[0]):
		return glyphSheetContent
	}
	if allowsSheet {
		return contactSheetContent
	}
	return ambiguousContent
}

// hasImageBesides reports whether an array outside the font appears to be an image.
func (f *File) hasImageBesides(definition *font.Definition) bool {
	return slices.ContainsFunc(f.listing().Arrays, func(array *csource.Array) bool {
		return !slices.Contains(definition.Arrays, array) && f.arrays().IsLikelyImage(array)
	})
}

func hasFormatOptions(options Options) bool {
	return options.Size != image.Point{} || options.InOrder != 0
}

func (f *File) decodeImages(options Options) (Images, error) {
	if f.kind == Array && f.containsSource() && f.listing().Err != nil {
		return Images{}, f.listing().Err
	}
	if IsSource(f.path) {
		options.Name = cmp.Or(options.Name, f.suffix)
	}
	switch f.classifyContent(options) {
	case glyphSheetContent:
		return f.renderGlyphSheet(options)
	case contactSheetContent:
		return f.renderContactSheet(options)
	case ambiguousContent:
		return Images{}, f.arrays().NewSelectionError(options)
	case imageContent:
	}
	if f.kind == Array {
		return f.arrays().Read(options)
	}
	images, err := imagefile.Read(f.data, options)
	switch {
	case !errors.Is(err, imagefile.ErrFormat):
		return images, err
	case f.containsSource() && len(f.listing().Constants) > 0: // an XBM
		if options.InOrder == 0 {
			options.InOrder = bitmap.U8g2
		}
		return f.arrays().Read(options)
	case f.kind == Unknown && (options.Name != "" || hasFormatOptions(options)):
		return f.arrays().Read(options)
	}
	return Images{}, err
}

// containsSource reports whether the file is C or Python rather than raw bytes, by its extension or else its content.
func (f *File) containsSource() bool {
	switch findEncoding(f.path) {
	case source:
		return true
	case rawBytes:
		return false
	}
	text := script.DecodeUTF8(f.data)
	if bytes.ContainsFunc(text, func(r rune) bool { return r < ' ' && !unicode.IsSpace(r) }) {
		return false
	}
	return len(f.listing().Arrays) > 0 || utf8.Valid(text) && bytes.Contains(text, []byte("\n"))
}
