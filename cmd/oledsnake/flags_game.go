package main

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"oledsnake/internal/app/play"
	"oledsnake/internal/diag"
	"oledsnake/internal/engine"
	"oledsnake/internal/game"
	"oledsnake/internal/game/maze"
	"oledsnake/internal/game/replay"
	"oledsnake/internal/script"
)

var settingHelp = [game.NumSettings]string{
	game.Edition:    "Play the edition `NAME`: arcade, classic, pixel, blocks, text or touch.",
	game.Difficulty: "Set the snake's `SPEED` to normal, easy or hard.",
	game.Walls:      "Set the edge `MODE`: solid ends the round on contact; wrap connects opposite edges.",
	game.Maze:       "Use `MAZE`: none, pillars, rails, rooms, or the path of a .maze file.",
	game.Bonus:      "Turn `on|off` the bonus that follows every fifth food.",
	game.Foods:      "Keep `N` foods on the board at once, from 1 to 9.",
}

// settingFlags holds the values of the game's setting and seed flags.
type settingFlags struct {
	values         map[game.Setting]uint8
	seed           uint64
	mazeFile       string
	mazeDefinition *maze.Definition // parsed from mazeFile by readMaze
}

func addSettingFlags(cmd *cobra.Command) *settingFlags {
	// The default seed has 32 bits, so it is short to type and exact as a JSON number.
	f := &settingFlags{values: map[game.Setting]uint8{}, seed: uint64(rand.Uint32())}
	for s := range game.NumSettings {
		validValues := s.Values()
		completionDirective := cobra.ShellCompDirectiveNoFileComp
		if s == game.Maze {
			validValues = validValues[:game.Custom]
			completionDirective = cobra.ShellCompDirectiveDefault
		}
		cmd.Flags().Func(s.Name(), settingHelp[s], func(word string) error { return f.setValue(s, word, validValues) })
		_ = cmd.RegisterFlagCompletionFunc(s.Name(), cobra.FixedCompletions(validValues, completionDirective))
	}
	cmd.Flags().Func("seed", "Seed food placement with the integer `N`. The default is random.", f.setSeed)
	return f
}

func (f *settingFlags) setSeed(word string) (err error) {
	f.seed, err = replay.ParseSeed(word)
	return err
}

func (f *settingFlags) setValue(s game.Setting, word string, validValues []string) error {
	i, err := script.ParseChoice(s.Name(), word, validValues)
	f.values[s] = uint8(i)
	if s != game.Maze || err == nil {
		return err
	}
	// A value that is neither an existing file nor path-like is treated as a misspelled built-in maze name.
	if _, statErr := os.Stat(word); errors.Is(statErr, fs.ErrNotExist) && !strings.ContainsAny(word, `./\`) {
		return fmt.Errorf("%w, or name a .maze file", err)
	}
	f.values[s] = game.Custom
	f.mazeFile = word
	return nil
}

func (f *settingFlags) isSet(s game.Setting) bool {
	_, isSet := f.values[s]
	return isSet
}

func (f *settingFlags) hasCustomMaze() bool { return f.values[game.Maze] == game.Custom }

// readMaze parses mazeFile if --maze specifies a custom maze.
func (f *settingFlags) readMaze() error {
	if !f.hasCustomMaze() {
		return nil
	}
	fileGuard.AddInput(f.mazeFile)
	file, err := os.Open(f.mazeFile)
	if err != nil {
		return diag.Pos{File: f.mazeFile}.Wrap(err)
	}
	defer file.Close()
	f.mazeDefinition, err = maze.Read(f.mazeFile, file)
	return err
}

// identifyMaze returns the score file identity of the maze that readMaze parsed.
func (f *settingFlags) identifyMaze() play.MazeIdentity {
	if !f.hasCustomMaze() {
		return play.MazeIdentity{}
	}
	return play.IdentifyMaze(f.mazeDefinition.Rows(), filepath.Base(f.mazeFile))
}

// buildSetup returns a game setup in which the flags override settings. Call readMaze first.
func (f *settingFlags) buildSetup(settings game.Settings) (setup game.Setup, err error) {
	if f.hasCustomMaze() {
		settings[game.Edition] = f.mazeDefinition.DetectEdition()
	}
	for s, value := range f.values {
		settings[s] = value
	}
	setup = game.Setup{Version: game.LatestVersion, Settings: settings, Seed: f.seed}
	if f.hasCustomMaze() {
		setup.CustomMaze, err = f.mazeDefinition.Build(settings)
	}
	return setup, err
}

// validateAutopilot returns an error if the autopilot cannot start in the custom maze.
func (f *settingFlags) validateAutopilot(setup game.Setup) error {
	if !f.hasCustomMaze() {
		return nil
	}
	return f.addMazePosition(play.ValidateAutopilot(setup))
}

// addMazePosition adds the maze file's name and line number to an *engine.MazeError.
func (f *settingFlags) addMazePosition(err error) error {
	if mazeErr, ok := errors.AsType[*engine.MazeError](err); ok {
		return f.mazeDefinition.RowPos(mazeErr.Position.Y).Wrap(err)
	}
	return err
}
