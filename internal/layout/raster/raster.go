// Package raster converts a scene's shapes to pixels, for both previews and the constant data of compiled code.
package raster

import (
	"image"
	"iter"

	"oledsnake/internal/layout/expr"
	"oledsnake/internal/layout/scene"
	"oledsnake/internal/oled"
)

// Draw draws d on f, a frame of display, with ink, applying d.Clip. It ignores d.If.
func Draw(f *oled.Frame, display oled.Display, d *scene.Drawing, ink oled.Ink) {
	_, isText := d.Shape.(*scene.Text)
	mayOverlap := isText && ink == oled.Invert // overlapping glyphs would invert a pixel twice
	if d.Clip == nil && !mayOverlap && display.Rotation == oled.Upright {
		drawShape(f, d.Shape, image.Point{}, ink)
		return
	}
	stencil := NewStencil(d, display)
	f.Paint(&stencil, ink)
}

// NewStencil returns a frame of display in which the pixels that d covers are set.
func NewStencil(d *scene.Drawing, display oled.Display) oled.Frame {
	stencil := oled.NewFrame(display.Size)
	if display.Rotation != oled.Upright {
		// Rasterize upright and then rotate, because the pixels of a line depend on its direction.
		for p := range iterateLitPoints(d.Shape, d.ClipRect(d.Shape.Bounds().Intersect(display.Bounds()))) {
			p = display.ToPanel(oled.Box(p.X, p.Y, 1, 1)).Min
			stencil.DrawPixel(p.X, p.Y, oled.On)
		}
		return stencil
	}
	drawShape(&stencil, d.Shape, image.Point{}, oled.On)
	if d.Clip != nil {
		window := oled.NewFrame(display.Size)
		window.FillRect(d.Clip.Rect(), oled.On)
		return stencil.And(&window)
	}
	return stencil
}

// RenderBitmap returns the pixels of shape within area, which may extend beyond the display.
func RenderBitmap(shape scene.Shape, area image.Rectangle) *oled.Bitmap {
	bitmap := oled.NewBitmap(area.Dx(), area.Dy())
	for p := range iterateLitPoints(shape, area) {
		bitmap.SetPixel(p.X-area.Min.X, p.Y-area.Min.Y)
	}
	return bitmap
}

// iterateLitPoints yields the pixels of shape within area, rasterizing one frame-sized tile at a time.
func iterateLitPoints(shape scene.Shape, area image.Rectangle) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		for top := area.Min.Y; top < area.Max.Y; top += oled.Height {
			for left := area.Min.X; left < area.Max.X; left += oled.Width {
				var tile oled.Frame
				corner := image.Pt(left, top)
				drawShape(&tile, shape, corner, oled.On)
				for p := range iteratePoints(tile.Bitmap().LitBounds().Add(corner).Intersect(area)) {
					if tile.IsLit(p.X-left, p.Y-top) && !yield(p) {
						return
					}
				}
			}
		}
	}
}

func iteratePoints(r image.Rectangle) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for x := r.Min.X; x < r.Max.X; x++ {
				if !yield(image.Pt(x, y)) {
					return
				}
			}
		}
	}
}

// drawShape draws shape on f. origin is the scene coordinate of f's top-left pixel.
func drawShape(f *oled.Frame, shape scene.Shape, origin image.Point, ink oled.Ink) {
	translate := func(p scene.Point) image.Point { return p.Pt().Sub(origin) }
	switch s := shape.(type) {
	case *scene.Pixel:
		p := translate(s.Point)
		f.DrawPixel(p.X, p.Y, ink)
	case *scene.Line:
		from, to := translate(s.From), translate(s.To)
		f.DrawLine(from.X, from.Y, to.X, to.Y, ink)
	case *scene.Rect:
		drawRect(f, s, s.Rect().Sub(origin), ink)
	case *scene.Circle:
		centre := translate(s.Centre)
		f.DrawCircle(centre.X, centre.Y, s.Radius, s.Fill, ink)
	case *scene.Arc:
		drawArc(f, s, origin, ink)
	case *scene.Triangle:
		f.DrawTriangle([3]image.Point{translate(s.Corners[0]), translate(s.Corners[1]), translate(s.Corners[2])}, s.Fill, ink)
	case *scene.Bar:
		f.DrawRect(s.Rect().Sub(origin), ink)
		f.FillRect(s.Level.Rect().Sub(origin), ink)
	case *scene.Graph:
		drawGraph(f, s, s.Rect().Sub(origin), ink)
	case *scene.Image:
		p := translate(s.Point)
		f.DrawSprite(p.X, p.Y, s.Bitmap(), ink)
	case *scene.Text:
		drawText(f, s, translate(s.Point), ink)
	}
}

func drawRect(f *oled.Frame, rect *scene.Rect, box image.Rectangle, ink oled.Ink) {
	switch {
	case rect.Radius > 0:
		f.DrawRoundRect(box, rect.Radius, rect.Fill, ink)
	case rect.Fill:
		f.FillRect(box, ink)
	default:
		f.DrawRect(box, ink)
	}
}

func drawText(f *oled.Frame, text *scene.Text, pen image.Point, ink oled.Ink) {
	scale := text.Face.Scale
	if scale == 1 {
		f.DrawText(pen.X, pen.Y, text.Value.Text, text.Face.Font, ink)
		return
	}
	for glyph := range text.Face.Glyphs(text.Value.Text, pen) {
		if !glyph.Transform(glyph.Bounds()).Overlaps(f.Bounds()) {
			continue
		}
		// Scale only the part of the glyph that can intersect the frame.
		visibleArea := oled.Box(-glyph.Position.X/scale-1, -glyph.Position.Y/scale-1, oled.Width/scale+3, oled.Height/scale+3)
		part := glyph.Bounds().Intersect(visibleArea)
		corner := glyph.Transform(part).Min
		f.DrawSprite(corner.X, corner.Y, glyph.Crop(part).Scale(scale), ink)
	}
}

// drawArc draws the ring's pixels between the arc's start and end angles.
func drawArc(f *oled.Frame, arc *scene.Arc, origin image.Point, ink oled.Ink) {
	const halfTurn = 180
	centre := arc.Centre.Pt().Sub(origin)
	circle := oled.NewFrame(f.Size())
	if arc.Thickness > 1 {
		circle.DrawCircle(centre.X, centre.Y, arc.Radius, true, oled.On)
		circle.DrawCircle(centre.X, centre.Y, arc.Radius-arc.Thickness, true, oled.Off)
	}
	circle.DrawCircle(centre.X, centre.Y, arc.Radius, false, oled.On)
	from, sweep := arc.From.Int(), arc.Sweep.Int()
	for p := range iteratePoints(arc.Bounds().Sub(origin).Intersect(f.Bounds())) {
		if !circle.IsLit(p.X, p.Y) {
			continue
		}
		afterStart := computeCrossProduct(from, p.Sub(centre)) >= 0
		beforeEnd := computeCrossProduct(from+sweep, p.Sub(centre)) <= 0
		if afterStart && beforeEnd || sweep > halfTurn && (afterStart || beforeEnd) {
			f.DrawPixel(p.X, p.Y, ink)
		}
	}
}

// computeCrossProduct is positive if p is less than 180 degrees clockwise of the ray at degrees, and 0 if p is collinear.
func computeCrossProduct(degrees int, p image.Point) int64 {
	return int64(expr.FixedSine(degrees+90))*int64(p.X) + int64(expr.FixedSine(degrees))*int64(p.Y)
}
