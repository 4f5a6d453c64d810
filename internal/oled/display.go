package oled

import (
	"image"
	"math"
	"slices"
)

// Rotation is the number of clockwise quarter turns from an upright drawing to the panel's own orientation, as in
// setRotation of Adafruit GFX.
type Rotation uint8

// The rotations.
const (
	Upright Rotation = iota
	Rotated90
	Rotated180
	Rotated270
)

// RotationNames has the degrees of each rotation.
var RotationNames = []string{"0", "90", "180", "270"}

// Display is a panel as it is mounted. It converts between upright coordinates and the panel coordinates of a Frame.
type Display struct {
	Size     PanelSize
	Rotation Rotation
}

// Bounds returns the display's rectangle in upright coordinates.
func (d Display) Bounds() image.Rectangle {
	if d.Rotation == Rotated90 || d.Rotation == Rotated270 {
		return image.Rect(0, 0, d.Size.Height(), d.Size.Width())
	}
	return d.Size.Bounds()
}

// ToPanel converts r from upright to panel coordinates.
func (d Display) ToPanel(r image.Rectangle) image.Rectangle {
	return rotateRect(r, d.Rotation, d.Size.Bounds().Max)
}

// ToUpright converts r from panel to upright coordinates.
func (d Display) ToUpright(r image.Rectangle) image.Rectangle {
	return rotateRect(r, -d.Rotation%4, d.Bounds().Max)
}

// rotateRect rotates r with its container, whose size after the rotation is size.
func rotateRect(r image.Rectangle, rotation Rotation, size image.Point) image.Rectangle {
	switch rotation {
	case Rotated90:
		return Box(size.X-r.Max.Y, r.Min.X, r.Dy(), r.Dx())
	case Rotated180:
		return Box(size.X-r.Max.X, size.Y-r.Max.Y, r.Dx(), r.Dy())
	case Rotated270:
		return Box(r.Min.Y, size.Y-r.Max.X, r.Dy(), r.Dx())
	}
	return r
}

// getUprightBitmap returns the pixels of f in upright coordinates. The caller must not modify them.
func (d Display) getUprightBitmap(f *Frame) *Bitmap {
	if d.Rotation == Upright {
		return f.Bitmap()
	}
	return Generate(d.Bounds().Dx(), d.Bounds().Dy(), func(x, y int) bool {
		p := d.ToPanel(Box(x, y, 1, 1)).Min
		return f.IsLit(p.X, p.Y)
	})
}

// GetYellowBand returns the area, in upright coordinates, that is yellow in the YellowBlue theme.
func (d Display) GetYellowBand() image.Rectangle {
	return d.ToUpright(image.Rect(0, 0, math.MaxInt16, FirstBlueRow)) // an image may be wider than the panel
}

// ToSnapshot returns a snapshot whose upright pixels are b, if a panel has that size in landscape or portrait.
func (b *Bitmap) ToSnapshot() (snapshot Snapshot, ok bool) {
	if frame, ok := b.ToFrame(); ok {
		return Snapshot{Frame: frame}, true
	}
	if !slices.Contains(panelDimensions[:len(PanelSizeNames)], image.Pt(b.Height, b.Width)) {
		return Snapshot{}, false
	}
	frame, ok := Generate(b.Height, b.Width, func(x, y int) bool { return b.IsLit(y, b.Height-1-x) }).ToFrame()
	return Snapshot{Frame: frame, Rotation: Rotated90}, ok
}
