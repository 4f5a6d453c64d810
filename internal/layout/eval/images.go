package eval

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"path/filepath"

	"oledsnake/internal/asset"
	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/script"
)

// maxTileCount is the limit on the number of tiles in a sprite sheet.
const maxTileCount = 16384

// imageKey is the cache key for a sprite or file with a statement's options.
type imageKey struct {
	sprite  *oled.Bitmap
	path    string
	options string
}

// imageOptions is the decoding options of an image statement.
type imageOptions struct {
	asset.Options
	// tile is the tile size of a sprite sheet, or zero.
	tile     image.Point
	cacheKey string
}

func (a *arguments) parseImageOptions() (imageOptions, error) {
	var o imageOptions
	o.InLayout = true
	for _, name := range asset.OptionNames {
		value, ok := a.getOption(name)
		if !ok {
			continue
		}
		if err := o.Set(name, a.requireConstant(value, name+"=")); err != nil {
			return o, err
		}
		o.cacheKey += name + "=" + value.Text + "\n"
	}
	var err error
	if tile, ok := a.getOption("tile"); ok {
		o.tile, err = script.ParseSize(a.requireConstant(tile, "tile="), asset.MaxSide)
		o.cacheKey += "tile=" + tile.Text
	} else if a.hasOption("index") {
		o.Index.All = true
		o.cacheKey += "index"
	}
	return o, err
}

// loadBitmaps returns the bitmaps of the sprite or file called name, with the options in a applied.
func (e *evaluator) loadBitmaps(name string, a *arguments) ([]*oled.Bitmap, error) {
	o, err := a.parseImageOptions()
	if err != nil {
		return nil, err
	}
	key := imageKey{sprite: e.sprites[name], options: o.cacheKey}
	if key.sprite == nil {
		key.path = e.resolvePath(name)
	}
	images, err := e.files.bitmaps.getOrLoad(key, func() (asset.Images, error) { return e.files.readBitmaps(key, o) })
	if errors.Is(err, fs.ErrNotExist) && filepath.Ext(name) == "" {
		return nil, diag.NewUnknownError("sprite", name, append(listSuggestions(e.sprites), "an image file"))
	}
	for _, diagnostic := range images.Diagnostics {
		diagnostic.Text = fmt.Sprint(diagnostic.Pos, ": ", diagnostic.Text)
		diagnostic.Pos = e.pos
		e.report.Add(diagnostic)
	}
	return images.Bitmaps, wrapFileError(name, err)
}

func (f *fileCache) readBitmaps(key imageKey, o imageOptions) (asset.Images, error) {
	if o.tile == (image.Point{}) {
		return f.readUntiled(key, o.Options)
	}
	var tileOptions asset.Options
	tileOptions.Fit = o.Fit
	o.Fit = image.Point{}
	sheet, err := f.readUntiled(key, o.Options)
	if err == nil {
		sheet.Bitmaps, err = splitTiles(sheet.Bitmaps[0], o.tile, tileOptions)
	}
	return sheet, err
}

func (f *fileCache) readUntiled(key imageKey, o asset.Options) (asset.Images, error) {
	if key.sprite != nil {
		return asset.Images{Bitmaps: []*oled.Bitmap{o.Transform(key.sprite)}}, nil
	}
	file, err := f.openAsset(key.path)
	if err != nil {
		return asset.Images{}, err
	}
	return file.ReadImages(o)
}

// splitTiles splits sheet into tiles of size in row-major order, and applies o to each tile.
func splitTiles(sheet *oled.Bitmap, size image.Point, o asset.Options) ([]*oled.Bitmap, error) {
	columnCount, rowCount := sheet.Width/size.X, sheet.Height/size.Y
	switch {
	case sheet.Width%size.X != 0 || sheet.Height%size.Y != 0:
		return nil, fmt.Errorf("image size %dx%d is not a multiple of tile size %dx%d",
			sheet.Width, sheet.Height, size.X, size.Y)
	case columnCount*rowCount > maxTileCount:
		return nil, fmt.Errorf("tile count %d exceeds the limit of %d", columnCount*rowCount, maxTileCount)
	case o.Fit.X*o.Fit.Y > asset.MaxSide*asset.MaxSide/(columnCount*rowCount):
		return nil, fmt.Errorf("with fit=, the total tile area exceeds the limit of %[1]dx%[1]d", asset.MaxSide)
	}
	var tiles []*oled.Bitmap
	for i := range columnCount * rowCount {
		tile := sheet.Crop(oled.Box(i%columnCount*size.X, i/columnCount*size.Y, size.X, size.Y))
		tiles = append(tiles, o.Transform(tile))
	}
	return tiles, nil
}
