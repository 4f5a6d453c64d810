package compile

import (
	"fmt"
	"image"

	"oledsnake/internal/layout/expr"
	"oledsnake/internal/layout/raster"
	"oledsnake/internal/layout/scene"
	"oledsnake/internal/oled"
)

// compileShape returns the calls that draw shape.
func (b *builder) compileShape(shape scene.Shape) []term {
	if rect, ok := shape.(*scene.Rect); ok && rect.Radius == 0 {
		routine := "draw_rect"
		if rect.Fill {
			routine = "fill_rect"
		}
		return []term{b.newShapeCall(routine, rect.X, rect.Y, rect.Width, rect.Height)}
	}
	if !isDynamic(shape) {
		visibleArea := shape.Bounds().Intersect(b.program.display.Bounds())
		corner := scene.Point{X: expr.Int(visibleArea.Min.X), Y: expr.Int(visibleArea.Min.Y)}
		return b.compileAsBitmap(shape, corner, visibleArea)
	}
	return b.compileDynamicShape(shape)
}

func (b *builder) compileDynamicShape(shape scene.Shape) []term {
	switch s := shape.(type) {
	case *scene.Pixel:
		return []term{b.newShapeCall("draw_pixel", s.X, s.Y)}
	case *scene.Line:
		return []term{b.newShapeCall("draw_line", s.From.X, s.From.Y, s.To.X, s.To.Y)}
	case *scene.Triangle:
		return b.compileTriangle(s)
	case *scene.Graph:
		return []term{b.compileGraph(s)}
	case *scene.Rect:
		return b.compileRoundRect(s)
	case *scene.Circle:
		return b.compileAsBitmap(s, s.Centre, s.Bounds())
	case *scene.Arc:
		return b.compileArc(s)
	case *scene.Image:
		return b.compileImage(s)
	}
	panic(fmt.Sprintf("compile: unsupported shape type %T", shape))
}

// compileTriangle returns a call for each edge and one for the interior. Nesting them would overflow an 8051's stack.
func (b *builder) compileTriangle(t *scene.Triangle) []term {
	var calls []term
	for i, from := range t.Corners {
		to := t.Corners[(i+1)%len(t.Corners)]
		calls = append(calls, b.newShapeCall("draw_line", from.X, from.Y, to.X, to.Y))
	}
	if t.Fill {
		p, q, r := t.Corners[0], t.Corners[1], t.Corners[2]
		calls = append(calls, b.newShapeCall("fill_triangle", p.X, p.Y, q.X, q.Y, r.X, r.Y))
	}
	return calls
}

func (b *builder) compileRoundRect(r *scene.Rect) []term {
	if !r.Width.IsDynamic() && !r.Height.IsDynamic() {
		return b.compileAsBitmap(r, r.Point, r.Bounds())
	}
	fill := 0
	if r.Fill {
		fill = 1
	}
	return []term{b.newShapeCall("draw_round_rect", r.X, r.Y, r.Width, r.Height, expr.Int(r.Radius), expr.Int(fill))}
}

// compileArc returns the calls that draw a. With dynamic angles, the run-time masks a bitmap of the whole ring.
func (b *builder) compileArc(a *scene.Arc) []term {
	if !a.HasDynamicAngle() {
		return b.compileAsBitmap(a, a.Centre, a.Bounds())
	}
	ring, cached := b.bitmapTables[a]
	if !cached {
		shape := a.GetRing()
		ring = b.addBitmapTable(shape, a.Centre.Pt(), shape.Bounds(), 0)
		b.bitmapTables[a] = ring
	}
	call := b.newShapeCall("draw_arc", expr.Int(a.Radius), expr.Int(a.InnerRadius()), a.From, a.Sweep)
	call.args = append(call.args, ring)
	return []term{b.newMoveCall(a.Centre), call}
}

func (b *builder) newMoveCall(to scene.Point) term {
	return newCall("move_pen", canvas, b.compileInt(to.X), b.compileInt(to.Y))
}

// compileAsBitmap rasterizes the part of shape within area, and returns the calls that draw the bitmap relative to
// anchor.
func (b *builder) compileAsBitmap(shape scene.Shape, anchor scene.Point, area image.Rectangle) []term {
	bitmap, cached := b.bitmapTables[shape]
	if !cached {
		bitmap = b.addBitmapTable(shape, anchor.Pt(), area, 0)
		b.bitmapTables[shape] = bitmap
	}
	return []term{b.newMoveCall(anchor), b.newDrawCall("draw_bitmap", bitmap)}
}

func (b *builder) addBitmapTable(shape scene.Shape, pen image.Point, area image.Rectangle, advance int) term {
	if err := checkSize(area.Sub(pen), advance); err != nil {
		b.reportError(err)
		return term{}
	}
	return b.addTable("bitmap", encodeBitmap(raster.RenderBitmap(shape, area), area.Min.Sub(pen), advance))
}

func (b *builder) addTable(kind string, data []byte) term {
	t := b.tables.add(kind, data)
	if b.tables.size > maxTableBytes {
		b.reportError(errTooMuchData)
	}
	return t
}

// imageKey identifies one bitmap, or a set of setSize bitmaps, that statements share through the evaluator's cache.
type imageKey struct {
	first   *oled.Bitmap
	setSize int
}

func (b *builder) compileImage(s *scene.Image) []term {
	if err := checkSize(s.Bitmap().Bounds(), 0); err != nil {
		b.reportError(err)
		return nil
	}
	key := imageKey{first: s.Bitmap()}
	if s.Index.IsDynamic() {
		key = imageKey{first: s.Bitmaps[0], setSize: len(s.Bitmaps)}
	}
	bitmaps, cached := b.imageTables[key]
	switch {
	case cached:
	case s.Index.IsDynamic():
		var encoded [][]byte
		for _, bitmap := range s.Bitmaps {
			encoded = append(encoded, encodeBitmap(bitmap, image.Point{}, 0))
		}
		bitmaps = b.addTable("bitmaps", encodeBitmapSet(encoded, bitmapOffsetSize))
	default:
		bitmaps = b.addTable("bitmap", encodeBitmap(s.Bitmap(), image.Point{}, 0))
	}
	b.imageTables[key] = bitmaps
	if s.Index.IsDynamic() {
		bitmaps = newCall("get_bitmap", bitmaps, b.compileInt(s.Index))
	}
	return []term{b.newMoveCall(s.Point), b.newDrawCall("draw_bitmap", bitmaps)}
}

func (b *builder) compileGraph(g *scene.Graph) term {
	t := b.newShapeCall("draw_graph", g.X, g.Y, g.Width, g.Height)
	if g.Series.Input != "" {
		t.args = append(t.args, newListArguments(g.Series.Input)...)
	} else {
		list := term{args: newIntTerms(g.Series.Items)}
		t.args = append(t.args, b.defineLocal(defineListStatement, list), newIntTerm(len(list.args)))
	}
	t.args = append(t.args, b.compileInt(g.Low), b.compileInt(g.High))
	return t
}

func newListArguments(name string) []term {
	return []term{newInputTerm(name), {kind: countTerm, name: name}}
}
