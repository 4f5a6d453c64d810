package tui

import (
	"image"
	"strconv"
)

// An update is enclosed in synchronized output (mode 2026), and starts and ends in the default style.
const (
	beginUpdate = "\x1b[?2026h\x1b[m"
	endUpdate   = "\x1b[m\x1b[?2026l"
)

// cellStyle holds the SGR sequences that select a style. Each replaces the effect of any other value of its field.
type cellStyle struct{ foreground, background string }

var defaultStyle cellStyle

// cellWriter encodes one update of single-width cells. It omits redundant cursor movements and SGR sequences.
type cellWriter struct {
	text   []byte
	cursor image.Point
	style  *cellStyle
}

// newCellWriter starts an update, which it appends to text.
func newCellWriter(text []byte) cellWriter {
	return cellWriter{text: append(text, beginUpdate...), cursor: image.Pt(-1, -1), style: &defaultStyle}
}

func (w *cellWriter) writeCell(position image.Point, character string, style *cellStyle) {
	if position != w.cursor {
		w.text = appendCursorPosition(w.text, position)
	}
	if style != w.style {
		w.selectStyle(style)
	}
	w.text = append(w.text, character...)
	w.cursor = image.Pt(position.X+1, position.Y)
}

func (w *cellWriter) selectStyle(style *cellStyle) {
	if style.foreground != w.style.foreground {
		w.text = append(w.text, style.foreground...)
	}
	if style.background != w.style.background {
		w.text = append(w.text, style.background...)
	}
	w.style = style
}

// finish returns the complete update.
func (w *cellWriter) finish() []byte { return append(w.text, endUpdate...) }

// appendCursorPosition appends the sequence that moves the cursor to a zero-based position.
func appendCursorPosition(text []byte, position image.Point) []byte {
	text = strconv.AppendInt(append(text, "\x1b["...), int64(position.Y+1), 10)
	text = strconv.AppendInt(append(text, ';'), int64(position.X+1), 10)
	return append(text, 'H')
}
