// Command oledsnake is Snake on an emulated 128x64 OLED, and a tool for laying
// out, running and testing OLED screens without hardware.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"oledsnake/internal/diag"
)

// exitError is an exit code whose cause has already been printed.
type exitError int

const (
	exitFailed  exitError = 1
	exitInvalid exitError = 2
)

func (e exitError) Error() string { return fmt.Sprint("exit status ", int(e)) }

// extraCommands holds the commands added by build tags, such as man.
var extraCommands []*cobra.Command

func main() {
	cobra.MousetrapHelpText = "" // allow starting the game by a double click on Windows
	if err := newRootCommand().Execute(); err != nil {
		os.Exit(int(reportError(err)))
	}
}

// reportError prints err, unless it is an exitError, and returns the exit code.
func reportError(err error) exitError {
	if code, ok := errors.AsType[exitError](err); ok {
		return code
	}
	if diagnostic, ok := errors.AsType[diag.Diagnostic](err); ok {
		printDiagnostics([]diag.Diagnostic{diagnostic})
	} else {
		printMessage(err.Error())
	}
	return exitInvalid
}

// newRootCommand returns the root command, which behaves as play and has every other command as a subcommand.
func newRootCommand() *cobra.Command {
	root := newPlayCommand()
	root.Use = "oledsnake"
	root.SilenceErrors = true
	root.SilenceUsage = true
	root.Args = rejectUnknownCommand
	root.AddCommand(
		newPlayCommand(), newScoresCommand(), newSolveCommand(),
		newViewCommand(), newRenderCommand(), newCompileCommand(), newFontCommand(),
		newRunCommand(), newCheckCommand(), newReviewCommand(), newProfileCommand(),
	)
	root.AddCommand(extraCommands...)
	setHelp(root)
	addVersionFlag(root)
	return root
}

func rejectUnknownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if hint := suggestCommand(args[0]); hint != "" {
		return fmt.Errorf("%s is a file, and needs a command before it; %s", args[0], hint)
	}
	var names []string
	for _, command := range root.Commands() {
		names = append(names, command.Name())
	}
	return diag.NewUnknownError("command", args[0], names)
}
