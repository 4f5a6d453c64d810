package game

import (
	"image"
	"strconv"
	"strings"

	"oledsnake/internal/oled"
)

var trophy = icon{
	"...###########...",
	"#################",
	"#..##.########..#",
	"#..##.########..#",
	"#..##.########..#",
	".#.##.########.#.",
	"..####.########..",
	"....#########....",
	".....#######.....",
	".......###.......",
	".......###.......",
	"......#####......",
	"....#########....",
	"....#########....",
}

// drawLevelSummary draws the campaign end screen: the level's result and a preview of the next level.
func (r *renderer) drawLevelSummary() {
	stage := r.g.stage
	switch {
	case r.g.state == Over:
		r.drawLevelResult("CRASH!")
		r.drawLevelPreview("", r.g.level())
	case stage.isLastLevel():
		r.drawLevelResult("CHAMPION")
		r.drawTrophy(image.Pt(paneCentre-trophy.size().X, 14))
	default:
		r.drawLevelResult("CLEAR!")
		r.drawLevelPreview("NEXT ", &levels[stage.level+1])
	}
	r.drawMenuKey(menuKey)
}

func (r *renderer) drawLevelResult(resultText string) {
	const centreX = paneLeft / 2
	r.drawCentredSmallText(centreX, 3, "LEVEL "+strconv.Itoa(r.g.stage.level+1)+" OF "+strconv.Itoa(NumLevels))
	r.drawCentredText(centreX, 16, resultText, oled.Font8x16)
	r.drawCentredText(centreX, 39, "TOTAL "+strconv.Itoa(r.g.totalScore()), oled.Font6x8)
	r.drawCentredText(centreX, 53, r.formatBestScore(), oled.Font6x8)
}

func (r *renderer) drawLevelPreview(heading string, l *level) {
	r.drawCentredSmallText(paneCentre, 3, heading+strings.ToUpper(l.name))
	r.drawPreview(image.Pt(paneLeft, 12), l.buildArena())
	r.drawSmallText(paneLeft+3, 54, "EAT "+strconv.Itoa(l.foodGoal))
}
