package game

import (
	"image"

	"oledsnake/internal/oled"
)

var (
	texturedSegment = icon{"####", "..##", "....", "##.."}
	ringFood        = icon{".##.", "#..#", "#..#", ".##."}

	scoreLabel = icon{
		"#...#", "#.#.#", "#####", ".....", // E
		".#..#", "#.##.", "#.#..", "#####", ".....", // R
		".###.", "#...#", "#...#", ".###.", ".....", // O
		"#...#", "#...#", ".###.", ".....", // C
		"#..#.", "#.#.#", ".#..#", // S
	}
)

func drawClassicBackground(r *renderer) {
	r.drawBorder(image.Rect(9, 1, 127, 63), r.g.arena.wraps)
	r.drawIcon(1, 41, scoreLabel)
	r.drawHatchedWalls()
}

func drawClassic(r *renderer) {
	r.drawRotatedText(1, 38, r.formatPaddedScore(), oled.Font6x8)
	round := r.g.round
	textured := oled.FromRows(texturedSegment...)
	for i := range round.Len() {
		bounds := r.g.cellBounds(round.Segment(i))
		isHead := i == round.Len()-1
		if isHead || i%2 == 1 {
			r.FillRect(bounds, oled.On)
		} else {
			r.DrawSprite(bounds.Min.X, bounds.Min.Y, textured, oled.On)
		}
	}
	for _, food := range round.Foods() {
		r.drawCentredIcon(r.g.cellBounds(food), ringFood)
	}
	bonusLabel := r.drawBonus(crossBonus)
	r.drawRotatedText(2, 12, bonusLabel, oled.Font4x6)
}

// drawClassicGoal draws label in place of scoreLabel.
func drawClassicGoal(r *renderer, label string) {
	r.FillRect(image.Rect(0, 39, 9, oled.Height), oled.Off)
	r.drawRotatedText(2, oled.Height, label, oled.Font4x6)
}

func drawClassicEnd(r *renderer) {
	r.drawCentredText(64, 24, r.selectResultText("GAME OVER", "YOU WIN!"), oled.Font8x16)
	r.drawCentredText(64, 42, "SCORE "+r.formatScore(), oled.Font6x8)
	r.drawCentredText(64, 53, r.formatBestScore(), oled.Font6x8)
	r.drawMenuKey(menuKey)
}
