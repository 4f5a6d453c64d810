package eval

import (
	"fmt"
	"strings"

	"oledsnake/internal/layout/expr"
	"oledsnake/internal/layout/scene"
	"oledsnake/internal/layout/syntax"
	"oledsnake/internal/oled"
)

// newDrawing returns a drawing with the statement's ink, clip and condition, and no shape.
func (e *evaluator) newDrawing(a *arguments) scene.Drawing {
	return scene.Drawing{Ink: oled.Ink(a.getChoiceOption("ink", syntax.InkNames)), Clip: e.clip, If: a.getCondition()}
}

// emitShape emits drawing with shape. right is the shape's exclusive right edge, the new value of {right}.
func (e *evaluator) emitShape(a *arguments, drawing scene.Drawing, shape scene.Shape, right expr.Number) {
	drawing.Shape = shape
	e.emit(&drawing)
	e.hasDrawing = true
	e.right = expr.SelectIf(drawing.If, right, e.right)
	if a.unsupported {
		e.right = e.right.Opaque()
	}
}

// getRightEdge returns the largest X of the points, plus 1.
func getRightEdge(first scene.Point, others ...scene.Point) expr.Number {
	rightmost := first.X
	for _, p := range others {
		rightmost = expr.Apply(expr.Max, rightmost, p.X)
	}
	return rightmost.Add(expr.Int(1))
}

func clampCoordinate(n expr.Number) expr.Number { return n.Clamp(-maxCoordinate, maxCoordinate) }

// skipIfNegative adds the condition size >= 0 to drawing.
func skipIfNegative(drawing scene.Drawing, size expr.Number) scene.Drawing {
	if size.IsDynamic() {
		drawing.If = expr.Apply(expr.And, drawing.If, expr.Apply(expr.GreaterOrEqual, size, expr.Int(0)))
	}
	return drawing
}

func (e *evaluator) emitPixel(a *arguments) {
	position := a.nextPoint()
	e.emitShape(a, e.newDrawing(a), &scene.Pixel{Point: position}, getRightEdge(position))
}

func (e *evaluator) emitLine(a *arguments) {
	line := &scene.Line{From: a.nextPoint(), To: a.nextPoint()}
	e.emitShape(a, e.newDrawing(a), line, getRightEdge(line.From, line.To))
}

func (e *evaluator) emitNeedle(a *arguments) {
	origin := a.nextPoint()
	length := a.nextLength(-1)
	dx, dy := expr.PolarToCartesian(length.Clamp(0, maxCoordinate), a.parseNumber(a.nextOperand()).Truncate())
	endpoint := scene.Point{X: clampCoordinate(origin.X.Add(dx)), Y: clampCoordinate(origin.Y.Sub(dy))}
	e.emitShape(a, skipIfNegative(e.newDrawing(a), length), &scene.Line{From: origin, To: endpoint, Needle: true}, getRightEdge(origin, endpoint))
}

func (e *evaluator) emitRect(a *arguments) {
	rect := &scene.Rect{Box: a.nextBox(), Radius: a.getIntOption("radius", 0, maxCoordinate), Fill: a.hasOption("fill")}
	e.emitShape(a, e.newDrawing(a), rect, rect.X.Add(rect.Width))
}

func (e *evaluator) emitCircle(a *arguments) {
	centre := a.nextPoint()
	radius := a.nextLength(-1)
	circle := &scene.Circle{Centre: centre, Radius: a.requireConstantInt(radius, "the radius"), Fill: a.hasOption("fill")}
	e.emitShape(a, skipIfNegative(e.newDrawing(a), radius), circle, getRightEdge(centre).Add(radius))
}

func (e *evaluator) emitArc(a *arguments) {
	centre := a.nextPoint()
	radius := a.nextLength(-1)
	from := clampCoordinate(a.parseNumber(a.nextOperand()))
	angleDifference := clampCoordinate(a.parseNumber(a.nextOperand())).Sub(from)
	isNegative := expr.Apply(expr.Less, angleDifference, expr.Int(0)) // continue clockwise through 0 degrees
	arc := &scene.Arc{
		Centre:    centre,
		Radius:    a.requireConstantInt(radius, "the radius"),
		Thickness: max(a.getIntOption("thickness", 1, maxCoordinate), 1),
		From:      expr.NormalizeAngle(from),
		Sweep:     expr.SelectIf(isNegative, expr.NormalizeAngle(angleDifference), expr.Apply(expr.Min, angleDifference, expr.Int(scene.FullTurn))),
	}
	e.emitShape(a, skipIfNegative(e.newDrawing(a), radius), arc, getRightEdge(centre).Add(arc.GetExtent(0)))
}

func (e *evaluator) emitTriangle(a *arguments) {
	c := [3]scene.Point{a.nextPoint(), a.nextPoint(), a.nextPoint()}
	e.emitShape(a, e.newDrawing(a), &scene.Triangle{Corners: c, Fill: a.hasOption("fill")}, getRightEdge(c[0], c[1], c[2]))
}

func (e *evaluator) emitBar(a *arguments) {
	const margin = 2 // the outline and a 1-pixel gap
	box := a.nextBox()
	percent := a.parseNumber(trimPercentSign(a.nextOperand()))
	getInnerLength := func(side expr.Number) expr.Number { return side.Sub(expr.Int(2*margin)).Clamp(0, maxCoordinate) }
	level := scene.Box{
		Point:  scene.Point{X: clampCoordinate(box.X.Add(expr.Int(margin))), Y: clampCoordinate(box.Y.Add(expr.Int(margin)))},
		Width:  getInnerLength(box.Width),
		Height: getInnerLength(box.Height),
	}
	if a.hasOption("vertical") {
		bottom := level.Y.Add(level.Height)
		level.Height = expr.ScaleByPercent(level.Height, percent)
		level.Y = clampCoordinate(bottom.Sub(level.Height))
	} else {
		level.Width = expr.ScaleByPercent(level.Width, percent)
	}
	e.emitShape(a, e.newDrawing(a), &scene.Bar{Box: box, Level: level, Percent: percent.Value}, box.X.Add(box.Width))
}

// trimPercentSign converts "50%" to 50, and "{n}%" to n.
func trimPercentSign(value expr.Value) expr.Value {
	if !value.IsDynamic() {
		return expr.Value{Text: strings.TrimSuffix(value.Text, "%")}
	}
	pieces := value.Pieces()
	if len(pieces) == 2 && pieces[0].Format == nil && pieces[1].Value == (expr.Value{Text: "%"}) {
		return pieces[0].Value
	}
	return value
}

func (e *evaluator) emitGraph(a *arguments) {
	graph := &scene.Graph{Box: a.nextBox(), Series: a.nextSeries()}
	graph.Low, graph.High = graph.Series.Range()
	if low, ok := a.getOption("min"); ok {
		graph.Low = a.parseInteger("min", low, -maxCoordinate-1, maxCoordinate)
	}
	if high, ok := a.getOption("max"); ok {
		graph.High = a.parseInteger("max", high, -maxCoordinate-1, maxCoordinate)
	}
	isConstant := !graph.Low.IsDynamic() && !graph.High.IsDynamic()
	if a.hasOption("min") && a.hasOption("max") && isConstant && graph.Low.Value >= graph.High.Value {
		e.fail(fmt.Errorf("max=%d must be greater than min=%d", graph.High.Int(), graph.Low.Int()))
	}
	e.emitShape(a, e.newDrawing(a), graph, graph.X.Add(graph.Width))
}

// nextSeries consumes the next operand as a list.
func (a *arguments) nextSeries() expr.Series {
	value := a.nextOperand()
	if value.HasType(expr.List) {
		return expr.Series{Items: value.Dynamic.List, Input: value.Dynamic.Input}
	}
	if value.IsDynamic() {
		a.evaluator.fail(fmt.Errorf("%s is not a list; declare one with commas, as in: input history 20,35,80",
			a.words[a.nextIndex-1].Text))
		return expr.Series{}
	}
	items, err := expr.ParseList(value.Text)
	if err != nil {
		a.evaluator.fail(err)
	}
	return expr.Series{Items: items}
}

func (e *evaluator) emitImage(a *arguments) {
	image := &scene.Image{Point: a.nextPoint(), Name: a.nextConstant("the image name")}
	drawing := e.newDrawing(a)
	var err error
	image.Bitmaps, err = e.loadBitmaps(image.Name, a)
	if err != nil {
		e.fail(err)
		return
	}
	if index, ok := a.getOption("index"); ok {
		image.Index = a.parseNumber(index).Clamp(0, len(image.Bitmaps)-1)
	}
	e.emitShape(a, drawing, image, image.X.Add(expr.Int(image.Bitmaps[0].Width)))
}
