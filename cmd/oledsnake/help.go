package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"
)

const summary = "Snake on an emulated 128x64 OLED, and a test bench for OLED screens"

// overview lists the commands by use case. It must fit in 80 columns.
const overview = summary + `.
With no command, it plays.

Play:
  play      Play Snake.                     oledsnake play
  scores    List your best scores.          oledsnake scores
  solve     Run the autopilot headless.     oledsnake solve --games 10

Lay out a screen:
  view      Preview a file as you edit it.  oledsnake view a.layout
  render    Write an image or byte array.   oledsnake render a.layout -o a.png
  compile   Generate C or Python code.      oledsnake compile a.layout -o a.h
  font      Export a subset of a font.      oledsnake font 8x16 --text 21°C

Run and test your own code:
  run       Run code; keys act as buttons.  oledsnake run sketch.ino.hex
  check     Compare frames with goldens.    oledsnake check .
  review    Accept changes frame by frame.  oledsnake review .
  profile   Find why a screen is slow.      oledsnake profile a.scenario

Set up your shell:
  completion  Print a completion script.    oledsnake completion bash

For a command's flags, run "oledsnake COMMAND --help". The flags of play also
work without the word play. For the version, run "oledsnake --version".`

// setHelp installs the help function: the overview for root, and a page wrapped to the terminal width for each
// subcommand.
func setHelp(root *cobra.Command) {
	root.Short = summary
	root.Long = overview
	root.Example = ""
	root.Flags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = true }) // they are listed under play
	root.PersistentFlags().BoolP("help", "h", false, "Show this help.")
	root.SetHelpFunc(func(cmd *cobra.Command, _ []string) {
		if _, err := fmt.Print(formatHelp(cmd)); err != nil {
			os.Exit(int(reportError(err))) // a help function cannot return an error
		}
	})
}

func formatHelp(cmd *cobra.Command) string {
	if !cmd.HasParent() {
		return overview + "\n"
	}
	var text strings.Builder
	description := cmp.Or(strings.TrimSpace(cmd.Long), cmd.Short+".")
	fmt.Fprintf(&text, "%s\n\nUsage:\n  %s\n", description, cmd.UseLine())
	for _, subcommand := range cmd.Commands() {
		fmt.Fprintf(&text, "  %s\n", subcommand.CommandPath())
	}
	if cmd.Example != "" {
		fmt.Fprintf(&text, "\nExamples:\n%s\n", cmd.Example)
	}
	fmt.Fprintf(&text, "\nFlags:\n%s", formatFlags(cmd.Flags(), getHelpWidth()))
	return text.String()
}

// formatFlags returns the usage of flags, wrapped to width. It rewrites pflag's notation for optional values, and
// preserves the column alignment.
func formatFlags(flags *pflag.FlagSet, width int) string {
	replacer := strings.NewReplacer("[=true|false]", "             ", " DATE[=today]", "[=DATE]      ")
	return replacer.Replace(flags.FlagUsagesWrapped(width))
}

// getHelpWidth returns the terminal width, or 0, which disables wrapping, if standard output is not a terminal.
func getHelpWidth() int {
	width, _, _ := term.GetSize(int(os.Stdout.Fd()))
	return max(width, 0)
}
