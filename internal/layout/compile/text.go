package compile

import (
	"image"
	"maps"
	"slices"
	"strings"

	"oledsnake/internal/layout/expr"
	"oledsnake/internal/layout/scene"
	"oledsnake/internal/layout/typeset"
)

// splitConstantPrefix splits a dynamic text into its constant prefix and the remainder.
func splitConstantPrefix(text *scene.Text) (prefix, rest *scene.Text) {
	pieces := text.Value.Pieces()
	first := slices.IndexFunc(pieces, expr.Piece.IsDynamic)
	prefix, rest = new(*text), new(*text)
	prefix.Value = expr.Join(pieces[:first])
	rest.Value = expr.Join(pieces[first:])
	rest.X = text.X.Add(expr.MeasureWidth(prefix.Value, text.Face))
	return prefix, rest
}

// formatTemplate returns text with each dynamic piece replaced by its input name in braces.
func formatTemplate(text expr.Value) string {
	var template strings.Builder
	for _, piece := range text.Pieces() {
		switch {
		case !piece.IsDynamic():
			template.WriteString(piece.Text)
		case piece.HasType(expr.String):
			template.WriteString("{" + piece.Dynamic.Input + "}")
		case piece.HasType(expr.ListItem):
			template.WriteString("{" + piece.Dynamic.ItemList.Name + "[...]}")
		case piece.Dynamic.Number.IsDynamic() && piece.Dynamic.Number.Formula.Op == expr.ReadInput:
			template.WriteString("{" + piece.Dynamic.Number.Formula.Input + "}")
		default:
			template.WriteString("{...}")
		}
	}
	return template.String()
}

// mergeConstants concatenates adjacent constant pieces and removes empty ones.
func mergeConstants(pieces []expr.Piece) []expr.Piece {
	var result []expr.Piece
	for len(pieces) > 0 {
		constantCount := slices.IndexFunc(pieces, expr.Piece.IsDynamic)
		if constantCount < 0 {
			constantCount = len(pieces)
		}
		if constant := expr.Join(pieces[:constantCount]); constant.Text != "" {
			result = append(result, expr.Piece{Text: typeset.StripVariationSelectors(constant.Text)})
		}
		consumedCount := min(constantCount+1, len(pieces))
		result = append(result, pieces[constantCount:consumedCount]...)
		pieces = pieces[consumedCount:]
	}
	return result
}

// glyphExtent summarizes the pixels of a set of glyphs.
type glyphExtent struct {
	// bounds contains every glyph, relative to the pen.
	bounds image.Rectangle
	// hasOverhang is set if a glyph has pixels outside its advance width.
	hasOverhang bool
}

func (e glyphExtent) union(other glyphExtent) glyphExtent {
	return glyphExtent{e.bounds.Union(other.bounds), e.hasOverhang || other.hasOverhang}
}

func measureGlyphs(face typeset.Face, characters []rune) glyphExtent {
	var extent glyphExtent
	for _, character := range characters {
		for glyph := range face.Glyphs(string(character), image.Point{}) {
			ink := glyph.InkBounds()
			hasOverhang := !ink.Empty() && (ink.Min.X < 0 || ink.Max.X > glyph.Advance*glyph.Scale)
			extent = extent.union(glyphExtent{ink, hasOverhang})
		}
	}
	return extent
}

// inputFace is the cache key for results that take time proportional to a string input's character count.
type inputFace struct {
	input string
	face  typeset.Face
}

// extentKey is the cache key for the glyph extent of a string input or a list.
type extentKey struct {
	inputFace
	list *expr.ItemList
}

// measureText returns the extent of all glyphs that text can display.
func (c *compiler) measureText(text *scene.Text) glyphExtent {
	return measureGlyphs(text.Face, listStringCharacters()).union(c.measureValue(text.Value, text.Face))
}

// measureValue returns the extent of the glyphs that value can display, at least those outside printable ASCII.
func (c *compiler) measureValue(value expr.Value, face typeset.Face) glyphExtent {
	var extent glyphExtent
	switch d := value.Dynamic; {
	case d == nil:
		return measureGlyphs(face, []rune(value.Text))
	case d.Type == expr.String || d.Type == expr.ListItem:
		key := extentKey{inputFace{d.Input, face}, d.ItemList}
		if _, cached := c.glyphExtents[key]; !cached {
			c.glyphExtents[key] = measureGlyphs(face, c.listCharacters(d))
		}
		return c.glyphExtents[key]
	default:
		for _, piece := range d.Pieces {
			extent = extent.union(c.measureValue(piece.Value, face))
		}
		for _, branch := range d.Branches {
			extent = extent.union(c.measureValue(branch, face))
		}
	}
	return extent
}

// listCharacters returns the characters of a list's items, or the extra characters of a string input.
func (c *compiler) listCharacters(d *expr.Dynamic) []rune {
	if d.Type == expr.ListItem {
		return []rune(strings.Join(d.ItemList.Items, ""))
	}
	return slices.Collect(maps.Keys(c.inputsByName[d.Input].Characters))
}

// compileText returns the statements that draw one line of text. Each piece advances the pen, except that a string
// input or a conditional has unbounded width, so its position and that of the next piece are computed explicitly.
func (b *builder) compileText(text *scene.Text) []statement {
	var body []statement
	pieces := mergeConstants(text.Value.Pieces())
	position := text.Point
	skippedCount := 0 // the number of pieces before position
	advance := 0      // the maximum advance of the pieces since position
	skipTo := func(i int) {
		if i > skippedCount {
			position.X = position.X.Add(expr.MeasureWidth(expr.Join(pieces[skippedCount:i]), text.Face))
		}
		skippedCount = i
		advance = 0
	}
	isPenValid := false
	for i, piece := range pieces {
		switch {
		case piece.HasType(expr.Conditional):
			skipTo(i)
			body = append(body, b.compileBranches(piece, position, text.Face)...)
			isPenValid = false
		case piece.HasType(expr.String):
			skipTo(i)
			if i == 0 || pieces[i-1].HasType(expr.Conditional) { // draw_string sets only the pen's x
				body = append(body, b.newCallStatements(b.newMoveCall(position))...)
			}
			body = append(body, b.newCallStatements(b.compileStringInput(piece, text.Face, b.compileInt(position.X))...)...)
			isPenValid = false
		default:
			call, pieceAdvance := b.compileBoundedPiece(piece, text.Face)
			if !isPenValid || advance+pieceAdvance > maxAdvance {
				skipTo(i)
				body = append(body, b.newCallStatements(b.newMoveCall(position))...)
			}
			body = append(body, b.newCallStatements(call)...)
			advance += pieceAdvance
			isPenValid = true
		}
	}
	return body
}

// compileBranches returns an if statement for each branch of the conditional piece that is not empty.
func (b *builder) compileBranches(piece expr.Piece, position scene.Point, face typeset.Face) []statement {
	var statements []statement
	for condition, branch := range piece.Alternatives() {
		body := b.compileText(&scene.Text{Point: position, Value: expr.Join(piece.Substitute(branch)), Face: face})
		if len(body) > 0 {
			statements = append(statements, statement{kind: ifStatement, value: b.compileInt(condition), body: body})
		}
	}
	return statements
}

// compileBoundedPiece returns the call that draws a constant string, a list item or a number, and its maximum advance.
func (b *builder) compileBoundedPiece(piece expr.Piece, face typeset.Face) (call term, advance int) {
	if piece.HasType(expr.ListItem) {
		return b.newDrawCall("draw_bitmap", b.compileItemBitmap(piece, face)), b.getItemBitmaps(piece, face).maxAdvance
	}
	advance = getMaxAdvance(piece, face)
	if !piece.IsDynamic() {
		shape := &scene.Text{Value: piece.Value, Face: face}
		return b.newDrawCall("draw_bitmap", b.addBitmapTable(shape, image.Point{}, shape.Bounds(), face.Width(piece.Text))), advance
	}
	if err := checkSize(image.Rectangle{}, advance); err != nil {
		b.reportError(err)
	}
	font, symbols := b.compileNumberField(piece, face)
	return b.newDrawCall("draw_number", font, symbols), advance
}

// compileWidth returns the term for the total advance of pieces.
func (b *builder) compileWidth(pieces []expr.Piece, face typeset.Face) term {
	var parts []term
	for _, piece := range mergeConstants(pieces) {
		switch {
		case !piece.IsDynamic():
			parts = append(parts, newIntTerm(face.Width(piece.Text)))
		case piece.HasType(expr.ListItem):
			parts = append(parts, b.defineLocal(defineStatement, newCall("get_advance", b.compileItemBitmap(piece, face))))
		case piece.HasType(expr.Conditional):
			args := []term{b.compileInt(piece.Dynamic.Selector)}
			for _, branch := range piece.Dynamic.Branches {
				args = append(args, b.compileWidth(piece.Substitute(branch), face))
			}
			parts = append(parts, b.defineLocal(defineStatement, newCall("select", args...)))
		case piece.HasType(expr.String):
			parts = append(parts, b.defineLocal(defineStatement, b.newStringField(piece, face).width()))
		default:
			// Numbers share one buffer, so each is measured in a separate statement.
			font, symbols := b.compileNumberField(piece, face)
			parts = append(parts, b.defineLocal(defineStatement, newCall("measure_number", font, symbols)))
		}
	}
	if len(parts) == 0 {
		return newIntTerm(0)
	}
	sum := parts[0]
	for _, part := range parts[1:] {
		if sum.countNodes() > maxTermSize {
			sum = b.defineLocal(defineStatement, sum)
		}
		sum = newCall("add", sum, part)
	}
	return sum
}
