package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"oledsnake/internal/app/play"
	"oledsnake/internal/game"
	"oledsnake/internal/safefile"
)

const maxGameCount = 1 << 30

type solveFlags struct {
	*settingFlags
	gameCount  int
	asJSON     bool
	outputPath string
}

func newSolveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "solve",
		Short:   "Run complete autopilot games without a terminal",
		Example: "  oledsnake solve --edition blocks --maze rooms --games 10",
		Args:    requireArgs(0, 0),
	}
	f := &solveFlags{settingFlags: addSettingFlags(cmd)}
	addCountFlag(cmd, "games", "Play `N` games. Game i, counting from 0, uses the seed plus i.", &f.gameCount, maxGameCount)
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "Print the result as JSON.")
	cmd.Flags().StringVarP(&f.outputPath, "output", "o", "", "Write a replay of the first game to `FILE`.")
	addForceFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error { return f.run() }
	return cmd
}

func (f *solveFlags) run() error {
	if err := f.readMaze(); err != nil {
		return err
	}
	setup, err := f.buildSetup(game.Settings{})
	if err != nil {
		return err
	}
	if err := f.validateAutopilot(setup); err != nil {
		return err
	}

	var summary play.Summary
	solve := func(recording io.Writer) error {
		summary = play.Solve(setup, f.gameCount, recording, newGameProgress(f.gameCount))
		return nil
	}
	if f.outputPath == "" {
		err = solve(io.Discard)
	} else {
		err = writeOutput(f.outputPath, safefile.Replay, solve)
	}
	if err != nil {
		return err
	}
	if summary.StopErr != nil {
		fmt.Fprintln(os.Stderr, f.addMazePosition(summary.StopErr))
	}
	if f.outputPath == stdout {
		return nil
	}
	return f.printSummary(summary, setup)
}

func (f *solveFlags) printSummary(summary play.Summary, setup game.Setup) error {
	if f.asJSON {
		return printJSON(struct {
			play.Summary
			play.NamedSettings
			Seed uint64 `json:"seed"`
		}{summary, play.NameSettings(setup.Settings, f.identifyMaze()), setup.Seed})
	}
	line := fmt.Sprintf("%s, seed %d: won %d of %d; steps: mean %.1f, min %d, max %d",
		setup.Settings.Value(game.Edition), setup.Seed, summary.WinCount, summary.GameCount, summary.MeanSteps, summary.MinSteps, summary.MaxSteps)
	if summary.WinCount < summary.GameCount {
		line += fmt.Sprintf("; score: mean %.1f", summary.MeanScore)
	}
	_, err := fmt.Println(line)
	return err
}

// newGameProgress returns a callback that prints progress to stderr if it is a terminal, and erases it after the
// last game.
func newGameProgress(gameCount int) func(completedCount int) {
	if !isTerminal(os.Stderr) {
		return func(int) {}
	}
	printProgress := func(completedCount int) {
		line := fmt.Sprintf("%d of %d games", completedCount, gameCount)
		if completedCount == gameCount {
			line = fmt.Sprintf("%*s\r", len(line), "")
		}
		fmt.Fprint(os.Stderr, "\r", line)
	}
	printProgress(0)
	return printProgress
}
