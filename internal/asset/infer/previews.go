package infer

import (
	"errors"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/asset/csource"
	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
)

// Preview is an array's entry in a contact sheet.
type Preview struct {
	// Bitmaps holds the array's first images.
	Bitmaps []*oled.Bitmap
	// ImageCount is the number of images in the array.
	ImageCount int
	// IsAmbiguous is set if several formats fit equally well. Bitmaps then shows the first of them.
	IsAmbiguous bool
	// Diagnostics holds the warnings that Read would return, and its note about a preprocessor branch.
	Diagnostics []diag.Diagnostic
}

// ErrNotImage means that an array holds other data, such as pin numbers or commands.
var ErrNotImage = errors.New("the array is not an image")

// ReadPreview decodes up to maxImageCount images of array. Unlike Read, it accepts an ambiguous format.
func (s *Source) ReadPreview(array *csource.Array, options bitmap.Options, maxImageCount int) (Preview, error) {
	if !s.isPossibleImage(array) {
		return Preview{}, ErrNotImage
	}
	inf, err := s.collectConstraints(array, options)
	if err != nil {
		return Preview{}, err
	}
	selected, err := inf.inferFormat()
	if selected.partition == nil {
		return Preview{}, err
	}
	if err != nil && array.IsDecimal && !inf.isSizeStated { // such as a table of glyph widths
		return Preview{}, ErrNotImage
	}
	// Font tools also write mirrored orders, which cost the same as the orders of images.
	mayBeMirrored := isFontName(array.Name) && inf.order == 0
	preview := Preview{ImageCount: len(selected.images), IsAmbiguous: err != nil || mayBeMirrored, Diagnostics: inf.reportBranch()}
	for index := range min(len(selected.images), maxImageCount) {
		preview.Bitmaps = append(preview.Bitmaps, options.Transform(selected.decodeImage(index)))
	}
	if !preview.IsAmbiguous {
		preview.Diagnostics = append(preview.Diagnostics, inf.reportOrderMismatch(selected)...)
	}
	return preview, nil
}

// isPossibleImage extends IsLikelyImage to small icons, and to arrays whose error must be reported.
func (s *Source) isPossibleImage(array *csource.Array) bool {
	const minIconLength = 5
	switch {
	case array.RangeErr != nil:
		return false
	case array.Err != nil:
		return len(array.Bytes) >= minScoredLength
	case len(array.Bytes) < minScoredLength:
		return len(array.Bytes) >= minIconLength && !array.IsDecimal || s.IsLikelyImage(array)
	}
	return isFontName(array.Name) || s.IsLikelyImage(array)
}
