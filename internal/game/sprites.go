package game

import (
	"image"

	"oledsnake/internal/engine"
	"oledsnake/internal/oled"
)

// rotatingSprite is a sprite that faces right. In its rows '#' is lit, '.' is dark and ' ' is transparent.
type rotatingSprite struct {
	centre image.Point
	rows   icon
}

// draw calls drawPoint for each opaque pixel of the sprite, rotated to face direction d around position.
func (r rotatingSprite) draw(position image.Point, d engine.Dir, drawPoint func(image.Point, oled.Ink)) {
	forward, lateral := d.Step(), d.Clockwise().Step()
	for y, row := range r.rows {
		for x := range len(row) {
			p := position.Add(forward.Mul(x - r.centre.X)).Add(lateral.Mul(y - r.centre.Y))
			switch row[x] {
			case '#':
				drawPoint(p, oled.On)
			case '.':
				drawPoint(p, oled.Off)
			}
		}
	}
}

// newTileSprite returns a sprite whose first tileSize rows and columns cover one cell.
func newTileSprite(rows ...string) rotatingSprite {
	return rotatingSprite{centre: image.Pt(tileSize/2, tileSize/2), rows: rows}
}

// skin holds the sprites that distinguish one player's snake.
type skin struct {
	head, openHead, bulge rotatingSprite
	// isHollow darkens the centre line of the body. Otherwise the body has one spot in each cell.
	isHollow bool
}

// skins is indexed by player.
var skins = [...]skin{
	{
		head: newTileSprite(
			" #### ",
			"###.##",
			"######",
			"###.##",
			" #### ",
		),
		openHead: rotatingSprite{centre: image.Pt(2, 3), rows: icon{
			"    ###",
			" ##### ",
			"##.##  ",
			"####   ",
			"##.##  ",
			" ##### ",
			"    ###",
		}},
		bulge: newTileSprite(
			" ### ",
			"#####",
			"#####",
			"#####",
			" ### ",
		),
	},
	{
		head: newTileSprite(
			" #### ",
			"#..#.#",
			" ....#",
			"#..#.#",
			" #### ",
		),
		openHead: rotatingSprite{centre: image.Pt(2, 3), rows: icon{
			"    ###",
			" ####  ",
			"#.#.#  ",
			" ..#   ",
			"#.#.#  ",
			" ####  ",
			"    ###",
		}},
		bulge: newTileSprite(
			" ### ",
			"#...#",
			" ... ",
			"#...#",
			" ### ",
		),
		isHollow: true,
	},
}

var (
	tongueSprite = newTileSprite(
		"",
		"        #",
		"      ## ",
		"        #",
	)
	deadHeadSprite = rotatingSprite{centre: image.Pt(3, 3), rows: icon{
		" ##### ",
		"#.###.#",
		"##.#.##",
		"###.###",
		"##.#.##",
		"#.###.#",
		" ##### ",
	}}
	appleSprite = rotatingSprite{centre: image.Pt(2, 3), rows: icon{
		"   # ",
		"  #  ",
		"## ##",
		"#####",
		"#####",
		" ### ",
	}}
	// The bonus alternates between two sprites.
	bonusSprites = [...]rotatingSprite{
		newTileSprite("  #  ", " #.# ", "#.#.#", " #.# ", "  #  "),
		newTileSprite("#   #", "  #  ", " ### ", "  #  ", "#   #"),
	}
	ghostSprite = rotatingSprite{centre: image.Pt(3, 3), rows: icon{
		"  ###  ",
		" #   # ",
		"# # # #",
		"#     #",
		"#     #",
		"# # # #",
		" # # # ",
	}}
	crownIcon = icon{"#..#..#", "##.#.##", "#######", "#######", ".......", "#######"}
	flameIcon = icon{"..#...", "..##..", ".###.#", "######", "##..##", ".#..#."}
)
