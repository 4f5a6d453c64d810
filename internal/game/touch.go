package game

import (
	"image"
	"strconv"
	"strings"

	"oledsnake/internal/device"
	"oledsnake/internal/oled"
)

var (
	touchPauseKey = touchKey{oled.Box(86, 24, 20, 20), device.Pause}
	touchKeys     = []touchKey{
		{oled.Box(86, 4, 20, 20), device.Up},
		{oled.Box(66, 24, 20, 20), device.Left},
		touchPauseKey,
		{oled.Box(106, 24, 20, 20), device.Right},
		{oled.Box(86, 44, 20, 20), device.Down},
	}
	resetKey = touchKey{image.Rect(40, 44, 88, 60), device.OK}
)

var (
	pauseIcon = icon{"###..###", "###..###", "###..###", "###..###", "###..###", "###..###", "###..###", "###..###"}
	playIcon  = icon{
		"..##......",
		"..####....",
		"..######..",
		"..########",
		"..########",
		"..######..",
		"..####....",
		"..##......",
	}
)

func drawTouchBackground(r *renderer) {
	r.drawBorder(image.Rect(0, 14, 62, 64), r.g.arena.wraps)
	heading := strings.ToUpper(r.g.setup.Settings.Value(Difficulty))
	if r.g.mode() == StartCampaign {
		heading = "LEVEL " + strconv.Itoa(r.g.stage.level+1)
	}
	r.drawSmallText(62-r.measureSmallText(heading), 6, heading)
	r.drawHatchedWalls()
	for _, k := range touchKeys {
		r.drawKeyOutline(k)
		if k.button.IsDirection() {
			drawArrow(r, k)
		}
	}
}

// drawArrow draws the arrow of direction key k, one row or column at a time from the tip.
func drawArrow(r *renderer, k touchKey) {
	const length = 5
	midpoint := k.Min.Add(k.Size().Div(2))
	for i := range length {
		strips := [...]image.Rectangle{
			device.Up:    oled.Box(-1-i, i-3, 2+2*i, 1),
			device.Right: oled.Box(2-i, -1-i, 1, 2+2*i),
			device.Down:  oled.Box(-1-i, 2-i, 2+2*i, 1),
			device.Left:  oled.Box(i-3, -1-i, 1, 2+2*i),
		}
		r.FillRect(strips[k.button].Add(midpoint), oled.On)
	}
}

func drawTouch(r *renderer) {
	r.DrawText(0, 4, r.formatScore(), oled.Font6x8, oled.On)
	r.drawBlinkingFood(1)
	bonusLabel := r.drawBonus(crossBonus)
	r.drawSmallText(66, 6, bonusLabel)
	r.drawTarget(66, 51)
	if r.g.state == Paused {
		r.drawCentredIcon(touchPauseKey.Rectangle, playIcon)
	} else {
		r.drawCentredIcon(touchPauseKey.Rectangle, pauseIcon)
	}
	if r.g.stepCount%2 == 0 { // emulates the original firmware's blinking LED
		r.DrawCircle(125, 2, 2, true, oled.On)
	}
}

func drawTouchEnd(r *renderer) {
	r.drawCentredText(64, 3, r.selectResultText("GAME OVER!", "YOU WIN!"), oled.Font8x16)
	r.drawCentredText(64, 22, "SCORE "+r.formatScore(), oled.Font6x8)
	r.drawCentredText(64, 32, r.formatBestScore(), oled.Font6x8)
	r.drawKeyOutline(resetKey)
	r.drawCentredText(64, 48, "RESET", oled.Font6x8)
	r.drawMenuKey(menuKey)
}
