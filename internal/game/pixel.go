package game

import (
	"image"

	"oledsnake/internal/oled"
)

const (
	pixelSidebarLeft       = 100 // x coordinate of the text beside the board
	pixelBlinkSteps        = 4
	pixelStartMarkerRadius = 3 // radius of the circle around the snake before the first step
)

var sparkBonus = icon{"#.#", ".#.", "#.#"}

func drawPixelBackground(r *renderer) {
	drawPixelBorderAndLabel(r)
	for _, wall := range r.g.arena.walls {
		r.FillRect(r.g.arena.edition.cellBounds(wall), oled.On)
	}
}

func drawPixelBorderAndLabel(r *renderer) {
	r.drawBorder(image.Rect(0, 0, 96, 64), r.g.arena.wraps)
	r.DrawText(pixelSidebarLeft, 0, "GET:", oled.Font6x8, oled.On)
}

func drawPixel(r *renderer) {
	drawPixelScore(r)
	r.drawBlinkingFood(pixelBlinkSteps)
	bonusLabel := r.drawBonus(sparkBonus)
	r.DrawText(pixelSidebarLeft, 28, bonusLabel, oled.Font6x8, oled.On)
	r.drawTarget(pixelSidebarLeft, 51)
	if r.g.stepCount == 0 && len(r.g.round.Foods()) > 1 { // distinguishes the one-pixel snake from the foods
		head := r.g.cellBounds(r.g.round.Head()).Min
		r.DrawCircle(head.X, head.Y, pixelStartMarkerRadius, false, oled.On)
	}
}

// drawPixelScore draws the score in the largest font that fits, on a fixed baseline.
func drawPixelScore(r *renderer) {
	score := r.formatPaddedScore()
	var font *oled.Font
	switch len(score) {
	case 3:
		font = oled.Font8x16
	case 4:
		font = oled.Font6x12
	default:
		font = oled.Font4x6
	}
	r.DrawText(pixelSidebarLeft, 8+oled.Font8x16.Ascent-font.Ascent, score, font, oled.On)
}

func drawPixelEnd(r *renderer) {
	drawPixelBorderAndLabel(r)
	drawPixelScore(r)
	r.drawCentredText(48, 24, r.selectResultText("GAME OVER", "YOU WIN!"), oled.Font8x16)
	r.drawCentredText(48, 42, r.formatBestScore(), oled.Font6x8)
	r.drawMenuKey(menuKey)
}
