package game

import (
	"image"

	"oledsnake/internal/oled"
)

func drawBlocksBackground(r *renderer) {
	drawBlocksBorder(r)
	r.drawHatchedWalls()
}

func drawBlocksBorder(r *renderer) {
	r.drawBorder(image.Rect(0, 0, 128, 64), r.g.arena.wraps)
	r.drawBorder(image.Rect(1, 1, 127, 63), r.g.arena.wraps)
}

func drawBlocks(r *renderer) {
	r.drawSolidFood()
	r.drawBonus(crossBonus)
}

func drawBlocksEnd(r *renderer) {
	drawBlocksBorder(r)
	r.DrawText(36, 8, "Mark:"+r.formatScore(), oled.Font8x16, oled.On)
	r.drawCentredText(64, 28, r.selectResultText("Game over", "You win!"), oled.Font12x24)
	r.DrawText(10, 53, r.formatBestScore(), oled.Font6x8, oled.On)
	r.drawMenuKey(menuKey)
}
