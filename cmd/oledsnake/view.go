package main

import (
	"github.com/spf13/cobra"

	"oledsnake/internal/app/view"
	"oledsnake/internal/source"
	"oledsnake/internal/tui"
)

func newViewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "view SOURCE",
		Short: "Show any source on the panel, and reload it on save",
		Long: "Show a source on the panel, and reload it whenever its files change.\n" +
			"A source is a layout, a replay, a trace, a scenario, a golden, an image, an\n" +
			"array of bytes or a font. Viewing a scenario runs the code that it names.",
		Example: "  oledsnake view home.layout --set temp=-12.5\n" +
			"  oledsnake view photo.jpg --fit 128x64 --dither",
		Args: requireArgs(1, 1),
	}
	var s source.Source
	setPath := addSourceFlags(cmd, &s)
	openTerminal := addTerminalFlags(cmd, &s.Theme)

	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if err := setPath(args[0]); err != nil {
			return err
		}
		s.Asset.AllowsContactSheet = true
		viewer, diagnostics := view.Open(s)
		if viewer == nil {
			printDiagnostics(diagnostics)
			return exitInvalid
		}
		defer viewer.Close()
		terminal, err := openTerminal()
		if err == nil {
			err = terminal.Run(viewer, tui.TapMode)
		}
		diagnostics = viewer.Diagnostics()
		printDiagnostics(diagnostics) // the caption may have truncated them
		if err != nil || len(diagnostics) == 0 {
			return err
		}
		return severityToExitError(diagnostics[0].Severity, false)
	}
	return cmd
}
