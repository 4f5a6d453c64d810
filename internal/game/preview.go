package game

import (
	"image"

	"oledsnake/internal/oled"
)

// thumbnail is an edition's preview geometry, within 52x35 pixels.
type thumbnail struct {
	board       image.Rectangle
	borderCount int
	keys        []image.Rectangle
}

// drawPreview draws a thumbnail of an arena with the snake at its start position.
func (r *renderer) drawPreview(corner image.Point, a arena) {
	e := a.edition
	board := e.thumbnail.board.Add(corner)
	for i := range e.thumbnail.borderCount {
		r.drawBorder(board.Inset(-1-i), a.wraps)
	}
	for _, k := range e.thumbnail.keys {
		r.DrawRoundRect(k.Add(corner), 1, false, oled.On)
	}

	scaleCell := func(cell image.Point) image.Point {
		return board.Min.Add(image.Pt(cell.X*board.Dx()/e.boardSize.X, cell.Y*board.Dy()/e.boardSize.Y))
	}
	for _, wall := range a.walls {
		from := scaleCell(wall)
		size := scaleCell(wall.Add(image.Pt(1, 1))).Sub(from)
		r.FillRect(oled.Box(from.X, from.Y, max(size.X, 1), max(size.Y, 1)), oled.On)
	}
	// The snake is dotted to distinguish it from walls, and inset from the border.
	tail := scaleCell(e.tail)
	x := max(tail.X, board.Min.X+1)
	y := max(tail.Y, board.Min.Y+1)
	for i := range e.length {
		r.DrawPixel(x+2*i, y, oled.On)
	}
}
