// Package maze parses a custom maze from a .maze file or a replay header. A maze is rows of '#' and '.', one
// character per cell.
package maze

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"oledsnake/internal/diag"
	"oledsnake/internal/engine"
	"oledsnake/internal/game"
	"oledsnake/internal/script"
)

// maxRowCount exceeds every board's height. It stops parsing early if the file is not a maze.
const maxRowCount = 200

// Definition holds a maze's rows and the source position of each row.
type Definition struct {
	// FallbackPos is the error position if there are no rows.
	FallbackPos diag.Pos

	rows         []string
	rowPositions []diag.Pos
}

// Read parses a .maze file. A non-nil error is a diag.Diagnostic.
func Read(file string, r io.Reader) (*Definition, error) {
	d := &Definition{FallbackPos: diag.Pos{File: file, Line: 1}}
	var log diag.Log
	lines := script.NewScanner(file, r, &log)
	for lines.Scan() {
		row, err := script.ParseRow(lines.Bytes())
		if err != nil {
			row = string(bytes.TrimRightFunc(lines.Bytes(), script.IsSpace)) // AddRow reports the invalid character
		}
		if row == "" || row == "#" { // a comment; "#" is not a row because no board has width 1
			continue
		}
		if err := d.AddRow(lines.Pos, row); err != nil {
			return nil, lines.Wrap(err)
		}
	}
	return d, log.Err()
}

// AddRow validates the characters of row and appends it.
func (d *Definition) AddRow(pos diag.Pos, row string) error {
	if !utf8.ValidString(row) || strings.Contains(row, "\x00") {
		return script.ErrNotUnicode
	}
	for i, r := range row {
		if r != game.WallCell && r != game.OpenCell {
			return fmt.Errorf("column %d has invalid character %s; use # for a wall and . for an open cell", i+1, diag.Quote(string(r)))
		}
	}
	if len(d.rows) == maxRowCount {
		return diag.FatalError(fmt.Sprintf("the maze has more than %d rows, which exceeds every board height", maxRowCount))
	}
	d.rows = append(d.rows, row)
	d.rowPositions = append(d.rowPositions, pos)
	return nil
}

// Rows returns the rows. The caller must not modify them.
func (d *Definition) Rows() []string { return d.rows }

// IsEmpty reports whether there are no rows.
func (d *Definition) IsEmpty() bool { return len(d.rows) == 0 }

// DetectEdition returns the edition whose board size best matches the maze, or the default edition.
func (d *Definition) DetectEdition() uint8 {
	if d.IsEmpty() {
		return 0
	}
	size := d.size()
	for _, matches := range []func(board image.Point) bool{
		func(board image.Point) bool { return board == size || addBorder(board) == size },
		func(board image.Point) bool { return board.Y == size.Y },
		func(board image.Point) bool { return board.X == size.X },
	} {
		if i := slices.IndexFunc(listBoardSizes(), matches); i >= 0 {
			return uint8(i)
		}
	}
	return 0
}

// size returns the length of the first row, and the number of rows.
func (d *Definition) size() image.Point { return image.Pt(len(d.rows[0]), len(d.rows)) }

func addBorder(board image.Point) image.Point { return board.Add(image.Pt(2, 2)) }

// listBoardSizes returns the size of each edition's board.
func listBoardSizes() (sizes []image.Point) {
	for i := range game.Edition.Values() {
		sizes = append(sizes, game.Settings{game.Edition: uint8(i)}.Board())
	}
	return sizes
}

// Build validates the maze for settings and returns it. A non-nil error is a diag.Diagnostic.
func (d *Definition) Build(settings game.Settings) (*game.CustomMaze, error) {
	if err := d.validateSize(settings); err != nil {
		return nil, err
	}
	customMaze, err := game.NewCustomMaze(d.rows, settings)
	if mazeErr, ok := errors.AsType[*engine.MazeError](err); ok {
		return nil, d.RowPos(mazeErr.Position.Y).Wrap(err)
	}
	return customMaze, err
}

// RowPos returns the source position of the row with the given zero-based index.
func (d *Definition) RowPos(row int) diag.Pos { return d.rowPositions[row] }

func (d *Definition) validateSize(settings game.Settings) error {
	board := settings.Board()
	requirement := fmt.Sprintf("%s requires %d rows of %d cells", settings.Value(game.Edition), board.Y, board.X)
	if d.IsEmpty() {
		return d.FallbackPos.Errorf("the maze has no rows; %s", requirement)
	}
	size := d.size()
	if size == addBorder(board) {
		requirement += ", without the border"
	}
	if i := slices.Index(listBoardSizes(), size); i >= 0 && size != board {
		requirement += "; the maze size matches edition " + game.Edition.Values()[i]
	}
	for y, row := range d.rows {
		if len(row) != board.X {
			return d.RowPos(y).Errorf("this row has %s; %s", diag.FormatCount(len(row), "cell"), requirement)
		}
	}
	if size.Y != board.Y {
		errorRow := min(board.Y, size.Y-1) // the first excess row, or the last row if there are too few
		return d.RowPos(errorRow).Errorf("the maze has %s; %s", diag.FormatCount(size.Y, "row"), requirement)
	}
	return nil
}
