package game

import (
	"image"

	"oledsnake/internal/engine"
)

// mazes holds the wall pattern of each built-in Maze value.
var mazes = [...]engine.Pattern{engine.Empty, engine.Pillars, engine.Rails, engine.Rooms}

// arena is the board configuration of a round.
type arena struct {
	edition    *edition
	walls      []image.Point
	wraps      bool
	bonus      bool
	extraFoods int
	rivalTail  *image.Point // nil outside a versus match
}

// buildArena returns the arena for settings. customMaze is used only if settings selects it.
func buildArena(settings Settings, customMaze *CustomMaze) arena {
	e := settings.edition()
	a := arena{
		edition:    e,
		wraps:      settings.wraps(),
		bonus:      settings[Bonus] == bonusOn,
		extraFoods: int(settings[Foods]),
	}
	if settings[Maze] == Custom {
		a.walls = customMaze.walls
	} else {
		startRow := engine.FindBlock(e.tail, e.boardSize).Y
		a.walls = mazes[settings[Maze]].ExceptRow(startRow).ListWalls(e.boardSize)
	}
	return a
}

func (a arena) buildRules() engine.Rules {
	e := a.edition
	rules := engine.Rules{
		Board:      engine.NewBoard(e.boardSize, a.wraps, a.walls),
		Tail:       e.tail,
		RivalTail:  a.rivalTail,
		Length:     e.length,
		ExtraFoods: a.extraFoods,
		Bonus:      a.bonus,
	}
	if e.firstFood != nil && rules.Board.IsOpen(*e.firstFood) {
		rules.FirstFood = e.firstFood
	}
	return rules
}
