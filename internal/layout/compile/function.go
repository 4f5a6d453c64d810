package compile

import (
	"fmt"
	"path/filepath"

	"oledsnake/internal/diag"
	"oledsnake/internal/layout/expr"
	"oledsnake/internal/layout/scene"
	"oledsnake/internal/oled"
)

// builder builds the function for one frame.
type builder struct {
	*compiler
	function
	// terms caches the term of each compiled formula, so that shared subexpressions are compiled once.
	terms      map[*expr.Formula]term
	localCount int

	clip *scene.Clip
	ink  term // of the current drawing
}

// buildFunction returns the function that draws the current frame.
func (c *compiler) buildFunction(frame string) function {
	b := &builder{compiler: c, frame: frame, terms: map[*expr.Formula]term{}}
	if c.background.CountLit() > 0 {
		b.emitCall(newCall("draw_background", canvas, b.addTable("background", encodeBackground(&c.background))))
	}
	var line diag.Pos
	for _, d := range c.deferred {
		if c.diagnostics.IsAborted() {
			break
		}
		c.pos = d.pos
		if d.pos != line {
			line = d.pos
			b.emit(statement{kind: commentStatement, text: b.describeSource(d)})
		}
		b.compileDrawing(d.Drawing)
	}
	return b.function
}

func (b *builder) describeSource(d sourceDrawing) string {
	location := fmt.Sprint("Line ", d.pos.Line)
	if d.pos.File != b.program.path {
		location += " of " + filepath.Base(d.pos.File)
	}
	if text, ok := d.original.(*scene.Text); ok {
		return location + ": text " + diag.Quote(formatTemplate(text.Value))
	}
	return location + ": " + d.original.String()
}

func (b *builder) emit(s statement) {
	b.body = append(b.body, s)
	b.countCalls(1)
}

func (b *builder) countCalls(calls int) {
	b.callCount += calls
	if b.callCount > maxCallCount {
		b.reportError(diag.FatalError("the compiled code would have more calls than the limit of 100,000"))
	}
}

func (b *builder) emitCall(t term) { b.emit(statement{kind: callStatement, value: t}) }

// newCallStatements returns a statement for each call, and counts them towards maxCallCount.
func (b *builder) newCallStatements(calls ...term) []statement {
	b.countCalls(len(calls))
	statements := make([]statement, len(calls))
	for i, call := range calls {
		statements[i] = statement{kind: callStatement, value: call}
	}
	return statements
}

// defineLocal assigns t to a new local variable and returns the variable.
func (b *builder) defineLocal(kind statementKind, t term) term {
	b.localCount++
	name := fmt.Sprint("v", b.localCount)
	b.emit(statement{kind: kind, text: name, value: t})
	return term{kind: localTerm, name: name}
}

var inkNames = [...]string{oled.On: "on", oled.Off: "off", oled.Invert: "invert"}

func (b *builder) compileDrawing(d *scene.Drawing) {
	stencil := b.needsStencil(d)
	b.ink = term{kind: constantTerm, name: inkNames[d.Ink]}
	if stencil {
		b.ink.name = inkNames[oled.On]
	}
	b.setClip(d.Clip)
	var body []statement
	if text, ok := d.Shape.(*scene.Text); ok && isDynamic(text) {
		body = b.compileText(text)
	} else {
		body = b.newCallStatements(b.compileShape(d.Shape)...)
	}
	if len(body) == 0 {
		return
	}
	if stencil {
		body = []statement{{kind: stencilStatement, body: body}}
	}
	if d.If.IsDynamic() {
		body = []statement{{kind: ifStatement, value: b.compileInt(d.If), body: body}}
	}
	b.body = append(b.body, body...)
}

func (b *builder) setClip(clip *scene.Clip) {
	switch clip {
	case b.clip:
	case nil:
		size := b.program.display.Bounds().Size()
		b.emitCall(newCall("set_clip", canvas, newIntTerm(0), newIntTerm(0), newIntTerm(size.X), newIntTerm(size.Y)))
	default:
		b.emitCall(newCall("set_clip", canvas, b.compileInt(clip.X), b.compileInt(clip.Y), b.compileInt(clip.Width), b.compileInt(clip.Height)))
	}
	b.clip = clip
}

// needsStencil reports whether d is inverted and has parts that may overlap, which would invert a pixel twice.
func (c *compiler) needsStencil(d *scene.Drawing) bool {
	if d.Ink != oled.Invert {
		return false
	}
	switch shape := d.Shape.(type) {
	case *scene.Triangle:
		return isDynamic(shape)
	case *scene.Text:
		return shape.Value.IsDynamic() && c.measureText(shape).hasOverhang
	}
	return false
}

// newDrawCall returns a call to routine with the canvas, the current ink and args.
func (b *builder) newDrawCall(routine string, args ...term) term {
	return newCall(routine, append([]term{canvas, b.ink}, args...)...)
}

// newShapeCall is newDrawCall with numbers as integer arguments.
func (b *builder) newShapeCall(routine string, numbers ...expr.Number) term {
	return b.newDrawCall(routine, b.compileInts(numbers)...)
}
