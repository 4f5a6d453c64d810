package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"oledsnake/internal/app/render"
	"oledsnake/internal/asset"
	"oledsnake/internal/asset/export"
	"oledsnake/internal/source"
)

type renderJob struct {
	render.Job

	outputPath string
	strict     bool
}

func newRenderCommand() *cobra.Command {
	const maxScale = 16
	cmd := &cobra.Command{
		Use:   "render SOURCE",
		Short: "Write a frame as text, an image or firmware source, or all frames as a GIF",
		Long: "Write the frame that --frame names, or the last frame. A GIF contains every\n" +
			"frame. The extension of -o selects the format. Without -o, the frame is\n" +
			"printed in half blocks.",
		Example: "  oledsnake render home.layout -o home.png --scale 4\n  oledsnake render logo.png --order u8g2 -o logo.h",
		Args:    requireArgs(1, 1),
	}
	var job renderJob
	setPath := addSourceFlags(cmd, &job.Source)
	addThemeFlag(cmd, &job.Source.Theme)
	addForceFlag(cmd)
	addOrderFlag(cmd, &job.Output.Code)
	addChoiceFlag(cmd, "format", "Write this `FORMAT`, regardless of the extension of -o.", export.FormatNames, func(i int) {
		job.Output.Format = export.Format(i)
	})
	addCountFlag(cmd, "scale", "Scale the image by a factor of `N`, up to 16.", &job.Output.Scale, maxScale)
	addOutputFlag(cmd, &job.outputPath)
	cmd.Flags().StringVar(&job.FrameName, "frame", "", "Write the frame named `NAME`.")
	cmd.Flags().BoolVar(&job.strict, "strict", false, "Exit with status 1 if there is a warning.")

	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if err := setPath(args[0]); err != nil {
			return err
		}
		if job.outputPath != stdout && !cmd.Flags().Changed("format") {
			format, ok := export.FindFormat(job.outputPath)
			if !ok {
				return fmt.Errorf("the extension of %s names no format; pass --format, one of %s",
					job.outputPath, strings.Join(export.FormatNames, ", "))
			}
			job.Output.Format = format
		}
		return job.run()
	}
	return cmd
}

func (j *renderJob) run() error {
	j.Output.Name = getFileStem(j.outputPath)
	j.Output.Extern = isTranslationUnit(j.outputPath)
	if j.outputPath == stdout {
		if j.Output.Format.IsBinary() && isTerminal(os.Stdout) {
			return errors.New("cannot write a binary format to a terminal; pass -o FILE")
		}
		j.Output.Name = getFileStem(asset.FontPath(j.Source.Name()))
		if j.Source.Kind() == source.Layout && j.Source.Asset.Name != "" {
			j.Output.Name = j.Source.Asset.Name
		}
	}
	fileGuard.AddInput(j.Source.Path)
	j.Source.OnInputFile = fileGuard.AddInput

	err := writeOutput(j.outputPath, j.FileFormat(), j.WriteOutput)
	printDiagnostics(j.Log.Diagnostics)
	if err != nil && !errors.Is(err, render.ErrSourceFailed) {
		return err
	}
	return severityToExitError(j.Log.MaxSeverity(), j.strict)
}
