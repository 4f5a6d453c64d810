package game

import (
	"image"

	"oledsnake/internal/engine"
	"oledsnake/internal/oled"
)

// NumLevels is the number of campaign levels.
const NumLevels = len(levels)

// level is one round of the campaign. The bonus is enabled in every level.
type level struct {
	name         string // at most 7 characters, to fit above the preview
	edition      uint8
	stepInterval oled.Millis
	foodGoal     int // number of foods required to win
	extraFoods   int
	wraps        bool
	// wallMap is the maze pattern, which is scaled to the board's block grid.
	wallMap []string
}

func (l *level) buildArena() arena {
	e := &editions[l.edition]
	walls := engine.Pattern(l.isWallBlock).ListWalls(e.boardSize)
	return arena{edition: e, walls: walls, wraps: l.wraps, bonus: true, extraFoods: l.extraFoods}
}

// isWallBlock samples wallMap at the centre of block, which preserves the map's symmetry.
func (l *level) isWallBlock(block, blocks image.Point) bool {
	row := l.wallMap[(2*block.Y+1)*len(l.wallMap)/(2*blocks.Y)]
	return row[(2*block.X+1)*len(row)/(2*blocks.X)] == WallCell
}

// campaignStage is the position of a run in the campaign.
type campaignStage struct {
	level         int // an index into levels
	previousScore int // sum of the scores of the run's completed levels
}

func (s campaignStage) isLastLevel() bool { return s.level == NumLevels-1 }

func (g *Game) level() *level { return &levels[g.stage.level] }

func (g *Game) countFoodsLeft() int { return g.level().foodGoal - g.round.EatenCount() }

// maxLevelIndex returns the index of the highest unlocked level.
func (g *Game) maxLevelIndex() int { return min(max(g.records.Campaign.MaxLevel, 1), NumLevels) - 1 }

// continueCampaign starts the level that follows an end screen.
func (g *Game) continueCampaign() {
	if g.isActive {
		g.stage = campaignStage{level: g.stage.level + 1, previousScore: g.totalScore()}
		g.arena = g.level().buildArena()
		g.startRound(g.round.Generator())
		return
	}
	setup := g.setup
	setup.Records.Campaign.MaxLevel = 1
	if g.state == Over {
		setup.Records.Campaign.MaxLevel = g.stage.level + 1
	}
	g.startRun(setup)
}
