package layout

import (
	"cmp"
	"image"

	"oledsnake/internal/diag"
	"oledsnake/internal/layout/eval"
	"oledsnake/internal/layout/lint"
	"oledsnake/internal/layout/raster"
	"oledsnake/internal/layout/scene"
	"oledsnake/internal/oled"
)

// renderer lints and rasterizes the drawings of one evaluation.
type renderer struct {
	display oled.Display
	frame   oled.Frame
	linter  *lint.Linter

	theme, themeOverride oled.Theme

	logsDrawings bool
	lastDrawing  *drawingLog
}

func (d *document) newRenderer(values eval.Values) *renderer {
	return &renderer{linter: lint.New(d.diagnostics), theme: d.FindInitialTheme(values), themeOverride: d.options.Theme}
}

func (r *renderer) getEffectiveTheme() oled.Theme { return cmp.Or(r.themeOverride, r.theme) }

// applyStep executes step if it changes the frame or the theme, and ignores other steps.
func (r *renderer) applyStep(pos diag.Pos, step scene.Step) {
	switch step := step.(type) {
	case *scene.Drawing:
		r.draw(pos, step)
	case scene.Clear:
		r.frame.Clear()
		r.linter.Clear()
		r.lastDrawing = nil
	case scene.Display:
		r.display = step.Display
		r.linter.Display = step.Display
		r.frame = oled.NewFrame(step.Size)
	case scene.Theme:
		r.theme = step.Theme
	}
}

func (r *renderer) draw(pos diag.Pos, d *scene.Drawing) {
	if d.IsSkipped() {
		return
	}
	r.linter.Check(pos, d, &r.frame, r.getEffectiveTheme())
	raster.Draw(&r.frame, r.display, d, d.Ink)
	if r.logsDrawings {
		r.lastDrawing = &drawingLog{pos: pos, drawing: d, previous: r.lastDrawing}
	}
}

// drawingLog is a linked list of the drawings in a frame, newest first. Snapshots share its nodes, which takes far
// less memory than a source position for each pixel.
type drawingLog struct {
	pos      diag.Pos
	drawing  *scene.Drawing
	previous *drawingLog
}

// findOrigin returns the source position of the last drawing that covers p, or "".
func (entry *drawingLog) findOrigin(p image.Point) string {
	for ; entry != nil; entry = entry.previous {
		isInBounds := p.In(entry.drawing.ClipRect(entry.drawing.Shape.Bounds()))
		if isInBounds && raster.RenderBitmap(entry.drawing.Shape, oled.Box(p.X, p.Y, 1, 1)).IsLit(0, 0) {
			return entry.pos.String()
		}
	}
	return ""
}
