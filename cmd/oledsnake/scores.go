package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"oledsnake/internal/app/play"
	"oledsnake/internal/diag"
	"oledsnake/internal/game"
)

func newScoresCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "scores",
		Short:   "List the best scores, or the top ten with their replays",
		Example: "  oledsnake scores --top\n  oledsnake scores --json",
		Args:    requireArgs(0, 0),
	}
	asJSON := cmd.Flags().Bool("json", false, "Print the scores as JSON.")
	top := cmd.Flags().Bool("top", false, "List the top ten of each edition, the daily game and the campaign.")
	cmd.RunE = func(*cobra.Command, []string) error {
		file, err := play.ReadScores()
		if err != nil {
			return err
		}
		printTable := printScores
		switch {
		case *top && *asJSON:
			return printJSON(append([]play.TopScore{}, file.Top...))
		case *asJSON:
			return printJSON(file.Scores)
		case *top:
			printTable = printTopScores
		}
		const columnPadding = 2
		buffer := bufio.NewWriter(os.Stdout) // tabwriter writes each cell separately
		table := tabwriter.NewWriter(buffer, 0, 0, columnPadding, ' ', 0)
		printTable(table, file)
		_ = table.Flush() // buffer retains the error
		return buffer.Flush()
	}
	return cmd
}

func printRow(out io.Writer, cells ...string) {
	for i, cell := range cells {
		cells[i] = diag.Sanitize(cmp.Or(cell, "-"))
	}
	fmt.Fprintln(out, strings.Join(cells, "\t"))
}

func printTopScores(out io.Writer, file play.ScoreFile) {
	if len(file.Top) == 0 {
		fmt.Fprintln(out, "No scores yet.")
	} else {
		fmt.Fprintln(out, "LIST\tRANK\tSCORE\tDATE\tSETTINGS\tREPLAY")
	}
	ranks := map[string]int{}
	for _, entry := range file.Top {
		ranks[entry.ListName()]++
		printRow(out, entry.ListName(), strconv.Itoa(ranks[entry.ListName()]), strconv.Itoa(entry.Score),
			entry.Date, describeSettings(entry), entry.Replay)
	}
	if dayCount := file.Streak.CountDays(formatToday()); dayCount > 0 {
		fmt.Fprintf(out, "Daily streak: %s.\n", diag.FormatCount(dayCount, "day"))
	}
}

// describeSettings returns the campaign level of entry, or its settings that differ from the defaults.
func describeSettings(entry play.TopScore) string {
	var parts []string
	if entry.Level > 0 {
		parts = append(parts, fmt.Sprint("level=", entry.Level))
	}
	for s := game.Edition + 1; s < game.NumSettings && entry.NamedSettings != nil; s++ {
		if name := entry.Names()[s]; name != s.Values()[0] {
			parts = append(parts, s.Name()+"="+name)
		}
	}
	return strings.Join(parts, " ")
}

func printScores(out io.Writer, file play.ScoreFile) {
	if len(file.Scores) > 0 {
		for s := range game.NumSettings {
			fmt.Fprint(out, strings.ToUpper(s.Name()), "\t")
		}
		fmt.Fprintln(out, "SCORE")
	}
	for _, entry := range file.Scores {
		names := entry.Names()
		if entry.MazeFile != "" { // the ID distinguishes revisions of one file
			names[game.Maze] = fmt.Sprintf("%s (%.8s)", entry.MazeFile, entry.Maze)
		}
		printRow(out, append(names[:], strconv.Itoa(entry.Score))...)
	}
	campaign := file.Campaign
	switch {
	case campaign != play.Campaign{}:
		const line = "Campaign: reached level %d of %d; best total %d.\n"
		fmt.Fprintf(out, line, max(campaign.MaxLevel, 1), game.NumLevels, campaign.BestTotal)
	case len(file.Scores) == 0:
		fmt.Fprintln(out, "No scores yet.")
	}
}
