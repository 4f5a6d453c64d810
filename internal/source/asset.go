package source

import (
	"cmp"
	"context"
	"fmt"

	"oledsnake/internal/asset"
	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/timeline"
)

// defaultImageDelay is the duration of each image of an animation whose file has no delays.
const defaultImageDelay oled.Millis = 100

// assetKinds maps the values of Source.As to asset kinds.
var assetKinds = map[Kind]asset.Kind{Image: asset.Image, Array: asset.Array, Font: asset.Font}

// readAsset yields the images of an image, array or font file.
// A single image is named "last", and several are named "picture-0", "picture-1" and so on.
func (s Source) readAsset(ctx context.Context, log *diag.Log, yield func(*oled.Snapshot) bool) error {
	file, err := s.openAsset()
	if err != nil {
		return err
	}
	images, err := s.selectImages(file)
	if err != nil {
		return err
	}
	for _, diagnostic := range images.Diagnostics {
		log.Add(diagnostic)
	}
	isAnimation := len(images.Bitmaps) > 1
	// Held lets a check accept a blank image within an animation.
	snapshot := oled.Snapshot{Name: timeline.LastFrameName, Implied: true, Held: isAnimation && s.AllImages}
	for i, bitmap := range images.Bitmaps {
		snapshot.Image = bitmap
		switch {
		case i < len(images.Names):
			snapshot.Name = images.Names[i]
		case isAnimation:
			snapshot.Name = fmt.Sprint("picture-", i)
		}
		if ctx.Err() != nil || !yield(&snapshot) {
			return nil //nolint:nilerr // cancellation is not an error in the source
		}
		delay := defaultImageDelay
		if i < len(images.Delays) {
			delay = images.Delays[i]
		}
		snapshot.Time += delay
	}
	if isAnimation && s.Sampling != timeline.NamedFrames { // marks the end time of the last image
		yield(&oled.Snapshot{Image: snapshot.Image, Time: snapshot.Time})
	}
	return nil
}

// selectImages returns the images that Asset.Index selects. With no index, it returns
// all images for a check or for playback, and otherwise the first.
func (s Source) selectImages(file *asset.File) (asset.Images, error) {
	// An index relaxes the validation of an array's size, so the file is first read without one.
	first, err := file.ReadImages(s.Asset)
	isPlayback := s.Sampling != timeline.NamedFrames
	requiresAllImages := isPlayback || s.AllImages && !file.IsSheet(s.Asset) // a sheet's first image has all its content
	if err != nil || s.Asset.Index.IsSet || !requiresAllImages {
		return first, err
	}
	options := s.Asset
	options.Index.All = true
	all, err := file.ReadImages(options)
	if err != nil && !s.AllImages {
		warning := diag.Pos{File: s.Name()}.Reportf(diag.SeverityWarning, "only the first image is shown: %v", err)
		first.Diagnostics = append(first.Diagnostics, warning)
		return first, nil
	}
	return all, err
}

// openAsset reads the source's file, which may be a pipe. A built-in font has no file.
func (s Source) openAsset() (*asset.File, error) {
	name := s.Name()
	kind := cmp.Or(assetKinds[s.KindOverride], asset.FindKind(s.Path))
	if kind == asset.Font && asset.IsBuiltinFont(name) {
		return asset.NewFile(name, nil, kind), nil
	}
	if path := asset.FontPath(s.Path); path != s.Path {
		s.OnInputFile(path)
		s.Path = path
	}
	data, err := s.readAll()
	if err != nil {
		return nil, err
	}
	return asset.NewFile(name, data, kind), nil
}
