package game

import (
	"image"
	"strings"

	"oledsnake/internal/device"
	"oledsnake/internal/engine"
	"oledsnake/internal/oled"
)

var (
	textKeys = []touchKey{
		{oled.Box(0, 50, 32, 14), device.Up},
		{oled.Box(32, 50, 32, 14), device.Down},
		{oled.Box(64, 50, 32, 14), device.Left},
		{oled.Box(96, 50, 32, 14), device.Right},
	}
	textMenuKey = touchKey{oled.Box(98, 30, 19, 9), device.Back}
	textEndKeys = append([]touchKey{textMenuKey}, textKeys...)
	textArrow   = rotatingSprite{centre: image.Pt(3, 2), rows: icon{"    #  ", "     # ", "#######", "     # ", "    #  "}}
)

func drawTextBackground(r *renderer) {
	drawTextBorderAndKeys(r)
	for _, wall := range r.g.arena.walls {
		r.drawCharacter(r.g.arena.edition.cellBounds(wall), "#")
	}
}

func drawTextBorderAndKeys(r *renderer) {
	wall := "#"
	if r.g.arena.wraps {
		wall = "·"
	}
	e := r.g.arena.edition
	inside := image.Rectangle{Max: e.boardSize}
	for y := -1; y <= e.boardSize.Y; y++ {
		for x := -1; x <= e.boardSize.X; x++ {
			if p := image.Pt(x, y); !p.In(inside) {
				r.drawCharacter(e.cellBounds(p), wall)
			}
		}
	}
	for _, k := range textKeys {
		r.drawKeyOutline(k)
		if r.g.version.hasArrowKeys {
			centre := k.Min.Add(image.Pt(k.Dx()/2, 5))
			textArrow.draw(centre, convertToDirection(k.button), r.drawPoint)
		} else {
			r.drawCentredSmallText(k.Min.X+k.Dx()/2+1, k.Min.Y+4, strings.ToUpper(k.button.String()))
		}
	}
}

func drawText(r *renderer) {
	round := r.g.round
	for i := range round.Len() - 1 {
		r.drawCharacter(r.g.cellBounds(round.Segment(i)), "X")
	}
	r.drawCharacter(r.g.cellBounds(round.Head()), "H")
	for _, food := range round.Foods() {
		r.drawCharacter(r.g.cellBounds(food), "*")
	}
	if bonus, _ := round.Bonus(); bonus != engine.None {
		r.drawCharacter(r.g.cellBounds(bonus), "$")
	}
	drawTextKeyIndicator(r)
}

// drawTextKeyIndicator underlines the last direction key pressed, emulating the original hardware's LEDs.
func drawTextKeyIndicator(r *renderer) {
	for _, k := range textKeys {
		if k.button == r.g.lastDirection {
			r.FillRect(oled.Box(k.Min.X+4, k.Max.Y-4, k.Dx()-8, 2), oled.On)
		}
	}
}

func (r *renderer) drawCharacter(cell image.Rectangle, text string) {
	r.DrawText(cell.Min.X, cell.Min.Y, text, oled.Font6x8, oled.On)
}

func drawTextEnd(r *renderer) {
	drawTextBorderAndKeys(r)
	drawTextKeyIndicator(r)
	r.drawCentredText(64, 10, r.selectResultText("GAME OVER!", "YOU WIN!"), oled.Font6x8)
	r.drawCentredText(64, 20, "SCORE "+r.formatScore(), oled.Font6x8)
	r.drawCentredText(64, 30, r.formatBestScore(), oled.Font6x8)
	r.drawMenuKey(textMenuKey)
}
