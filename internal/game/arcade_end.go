package game

import (
	"image"
	"slices"
	"strconv"

	"oledsnake/internal/engine"
	"oledsnake/internal/oled"
)

// gameOverImage is the illustration of a lost round.
var gameOverImage = icon{
	"..#..............................#..........",
	".###............................###.........",
	"..#..............................#..........",
	"..........#######..######...................",
	"........###################..............#..",
	".......#####..######.#.######............#..",
	"......######..#######.#########........##.##",
	".....##..###########.#.######.##.........#..",
	".....##..#######################.........#..",
	"....#######......###############............",
	"....######........####......................",
	"....######.........#########.#..............",
	"....###..##..........######..#..............",
	".....##..##..................#..............",
	".....#######................#.#.............",
	".....#########..............................",
	"......###..####.............................",
	".......##..####.............................",
	"....##..#######....########.................",
	"....###..######.############.............##.",
	"....####..####.###..###..###.............##.",
	"....####.......###..###..###............##..",
	".....######################............###..",
	"..###...#################.............####..",
	".######.......#####.......###############...",
	".############.......#####################...",
	".####..###..###..###..###..###..########....",
	".####..###..###..###..###..###..######......",
	"..###################################.......",
	"......############################..........",
}

func drawArcadeEnd(r *renderer) {
	if r.g.mode() == StartVersus {
		r.drawVersusResult()
		return
	}
	const (
		illustrationTop = 21
		textLeft        = 54
	)
	g := r.g
	r.drawHeading(r.selectResultText("GAME OVER", "YOU WIN!"))
	if g.state == Won || g.isNewBest() {
		r.drawTrophy(image.Pt(5, illustrationTop))
	} else {
		r.drawIcon(2, illustrationTop, gameOverImage)
	}
	r.drawSmallText(textLeft, 22, "SCORE")
	r.DrawText(textLeft, 29, r.formatScore(), headingFont, oled.On)
	r.DrawText(textLeft, 44, r.formatBestScore(), boldFont, oled.On)

	if g.mode() == StartDaily {
		r.drawStreak(2, 54, g.setup.Records.Daily.Streak)
	} else {
		r.drawSmallText(2, 55, "LENGTH "+strconv.Itoa(g.round.Len()))
	}
	if rank := g.findRank(); rank > 0 {
		r.drawSmallText(textLeft, 55, "RANK "+strconv.Itoa(rank))
	}
	r.drawMenuKey(menuKey)
}

// findRank returns the 1-based index of the last run in its score list, or 0 if it is not listed.
func (g *Game) findRank() int {
	return 1 + slices.IndexFunc(g.listEntries(g.entry.ListName()), func(e Entry) bool { return e == g.entry })
}

// drawHeading draws text at the top of the frame, above a rule.
func (r *renderer) drawHeading(text string) {
	r.drawCentredText(oled.Width/2+1, 2, text, headingFont)
	r.drawDottedRule(17)
}

func (r *renderer) drawDottedRule(y int) {
	for x := 0; x < oled.Width; x += 2 {
		r.DrawPixel(x, y, oled.On)
	}
}

func (r *renderer) drawTrophy(corner image.Point) {
	r.DrawSprite(corner.X, corner.Y, oled.FromRows(trophy...).Scale(2), oled.On)
}

func (r *renderer) drawStreak(x, y, streak int) {
	r.drawIcon(x, y, flameIcon)
	unit := " DAYS"
	if streak == 1 {
		unit = " DAY"
	}
	r.DrawText(x+flameIcon.size().X+2, y, strconv.Itoa(streak)+unit, boldFont, oled.On)
}

// drawVersusResult draws the result of the round and the standing of the match.
func (r *renderer) drawVersusResult() {
	g := r.g
	winner, hasWinner := g.findRoundWinner()
	switch {
	case !hasWinner:
		r.drawHeading("DRAW")
	case winner == 0 && g.setup.Opponent != Human:
		r.drawHeading("YOU WIN")
	default:
		r.drawHeading(r.formatPlayerName(winner) + " WINS")
	}
	r.drawCentredText(oled.Width/2+1, 30, strconv.Itoa(g.wins[0])+"-"+strconv.Itoa(g.wins[1]), headingFont)
	for player, centreX := range [...]int{22, oled.Width - 22} {
		r.drawCentredText(centreX, 31, r.formatPlayerName(player), boldFont)
		r.drawSkinSample(image.Pt(centreX, 42), player)
		if g.wins[player] == WinsPerMatch {
			r.drawIcon(centreX-crownIcon.size().X/2-1, 23, crownIcon)
		}
	}
	footer := "FIRST TO " + strconv.Itoa(WinsPerMatch)
	if !g.isActive {
		footer = "MATCH OVER"
	}
	r.drawCentredText(oled.Width/2, 53, footer, boldFont)
	r.drawMenuKey(menuKey)
}

// drawSkinSample draws a straight snake of the given player, centred on centre, facing as it does at the start.
func (r *renderer) drawSkinSample(centre image.Point, player int) {
	const length = 6
	size := image.Pt(length, 3)
	rules := engine.Rules{Board: engine.NewBoard(size, false, nil), Length: length, RivalTail: &image.Point{length - 1, 1}}
	round := engine.NewRound(rules, engine.NewGenerator(0))
	snake := newAnimatedSnake([...]*engine.Snake{&round.Snake, round.Rival()}[player])
	corner := centre.Sub(image.Pt(length*tileSize/2, player*tileSize+tileSize/2))
	bounds := image.Rectangle{Max: size.Mul(tileSize).Add(image.Pt(2, 0))}.Add(corner)
	f := field{frame: r.Frame, round: round, bounds: bounds}
	f.drawBody(&snake, &skins[player], (length-1)*tileSize-2)
	skins[player].head.draw(f.findHead(&snake), snake.Heading(), r.drawPoint)
}
