package game

import (
	"image"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/device"
	"oledsnake/internal/oled"
)

func (g *Game) findDrawnHead() image.Point {
	r := renderer{new(oled.Frame), g}
	return r.newArcadeField().findHead(&g.snakes[0])
}

func TestArcadeHeadMovesOnePixelPerFrame(t *testing.T) {
	g := newLatestGame("arcade").advanceAndPress(1200)
	for frame := range 30 {
		if frame == 7 {
			g.pressButtons(device.Down, device.Right)
		}
		previous := g.findDrawnHead()
		deadline, _ := g.NextDeadline()
		require.Equal(t, g.now+40, deadline)
		offset := g.advanceAndPress(deadline).findDrawnHead().Sub(previous)
		require.Contains(t, []image.Point{{1, 0}, {0, 1}}, offset)
	}
}

func TestArcadeHeadShowsATurnAtOnce(t *testing.T) {
	g := newLatestGame("arcade").advanceAndPress(1390)
	headBounds := oled.Box(-3, -3, 7, 7).Add(g.findDrawnHead())
	assert.Equal(t, oled.FromRows(
		".......",
		"..####.",
		"####.##",
		"#######",
		"####.##",
		"..####.",
		".......",
	).String(), g.drawFrame().Crop(headBounds).String())
	assert.Equal(t, oled.FromRows(
		"..###..",
		".#####.",
		"##.#.#.",
		"######.",
		"######.",
		"..###..",
		".......",
	).String(), g.pressButtons(device.Up).drawFrame().Crop(headBounds).String())
}

func TestArcadeTurnInGracePeriodPreventsCollision(t *testing.T) {
	// The snake reaches the top row in five steps, so the sixth step is fatal.
	newGameBeforeCollision := func() *Game { return newLatestGame("arcade").pressButtons(device.Up) }
	const fatalStepTime = 6 * 200
	assert.Equal(t, Over, newGameBeforeCollision().advanceAndPress(fatalStepTime+60, device.Right).State())
	g := newGameBeforeCollision().advanceAndPress(fatalStepTime+30, device.Up).advanceAndPress(fatalStepTime+59, device.Right)
	assert.Equal(t, image.Pt(5, 0), g.headPosition(), "the turn takes its step at once")
	assert.Equal(t, Playing, g.advanceAndPress(2000).State())
}

func TestArcadeSpeedsUpToALimit(t *testing.T) {
	for eatenCount, expected := range map[int]oled.Millis{1: 198, 20: 160, 70: 90} {
		g := newLatestGame("arcade")
		g.solveUntil(t, func() bool { return g.round.EatenCount() == eatenCount })
		assert.Equal(t, expected, g.computeStepInterval())
		assert.GreaterOrEqual(t, g.Score(), eatenCount)
	}
}

func TestMultiplierRisesAndExpires(t *testing.T) {
	var c combo
	var multipliers []int
	for _, stepCount := range []int{50, 1, 18, 5, 5, 5, 19, 2} {
		for step := 1; step <= stepCount; step++ {
			c.update(step == stepCount)
		}
		multipliers = append(multipliers, c.multiplier)
	}
	assert.Equal(t, []int{1, 2, 3, 4, 5, 5, 1, 2}, multipliers)
	assert.Equal(t, 15, c.extraPoints)
}

func TestResumeDelaysTheNextStep(t *testing.T) {
	// The head is in the last column, and the next step is 1 ms away.
	newPausedGame := func() *Game {
		return newLatestGame("classic").advanceAndPress(3399, device.Pause).advanceAndPress(9000)
	}
	assert.Equal(t, image.Pt(28, 6), newPausedGame().pressButtons(device.Up).headPosition(), "an arrow resumes and steers")
	for _, b := range []device.Button{device.Pause, device.OK, device.Right, device.Left} {
		assert.Equal(t, Playing, newPausedGame().pressButtons(b).advanceAndPress(9750).State(), b)
		assert.Equal(t, Over, newPausedGame().pressButtons(b).advanceAndPress(9751).State(), b)
	}
}

func TestTouchSteersTowardThePointer(t *testing.T) {
	for _, edition := range Edition.Values() {
		g := newLatestGame(edition)
		board := g.boardBounds()
		head := g.cellBounds(g.round.Head()).Min
		resolve := func(x, y int) device.Button {
			return g.ResolveButton(device.Input{Action: device.Touch, Position: image.Pt(x, y)})
		}
		assert.Equal(t, device.Right, resolve(board.Max.X-1, head.Y), edition)
		assert.Equal(t, device.Down, resolve(board.Max.X-1, board.Max.Y-1), edition)
		assert.Contains(t, []device.Button{device.Up, device.Down}, resolve(board.Min.X, head.Y), edition)
		if edition != "text" { // its snake starts in the top row
			assert.Equal(t, device.Up, resolve(board.Min.X, board.Min.Y), edition)
		}
		if edition != "touch" { // it has a pause key
			assert.Equal(t, device.Pause, resolve(0, 0), edition)
		}
	}
}
