package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"oledsnake/internal/app/profile"
	"oledsnake/internal/diag"
	"oledsnake/internal/safefile"
	"oledsnake/internal/source"
)

func newProfileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "profile FILE.scenario",
		Short: "Report a scenario's frame rate, bus load, RAM and slowest functions",
		Long: "Play a scenario and report on its code: the time to the first frame, the\n" +
			"frame rate, bus utilisation, resets, the minimum free RAM, the functions that\n" +
			"take the most cycles, and the usual causes of a slow display.",
		Example: "  oledsnake profile menu.scenario\n" +
			"  oledsnake profile menu.scenario --json --vcd menu.vcd",
		Args: requireArgs(1, 1),
	}
	flags := cmd.Flags()
	asJSON := flags.Bool("json", false, "Print the report as JSON.")
	options := profile.Options{OnInputFile: fileGuard.AddInput}
	outputs := []profileOutput{
		{flags.String("vcd", "", "Write the pins and buses to `FILE`, for PulseView or GTKWave."), safefile.VCD, &options.VCD},
		{flags.String("trace", "", "Write the display's traffic to `FILE`, as a trace."), safefile.Trace, &options.Trace},
		{flags.String("log", "", "Write the code's serial output and log to `FILE`."), safefile.Log, &options.Log},
	}
	addForceFlag(cmd)

	cmd.RunE = func(_ *cobra.Command, args []string) error {
		path := args[0]
		const kindMessage = "profile requires a .scenario file; oledsnake run --record FILE.scenario writes one"
		text, err := readSourceFile(path, source.Scenario, kindMessage)
		if err != nil {
			return err
		}
		var log diag.Log
		var report *profile.Report
		err = withCancelOnSignal(shutdownTimeout, func(ctx context.Context) error {
			return writeProfileOutputs(outputs, func() (err error) {
				report, err = profile.Run(ctx, path, bytes.NewReader(text), options, &log)
				printDiagnostics(log.Diagnostics)
				if report == nil && err == nil {
					return severityToExitError(log.MaxSeverity(), false)
				}
				return err
			})
		})
		switch {
		case err != nil:
		case *asJSON:
			err = printJSON(report)
		default:
			err = report.WriteText(os.Stdout)
		}
		if err != nil {
			return err
		}
		return severityToExitError(log.MaxSeverity(), false)
	}
	return cmd
}

// profileOutput is an optional output, and the option that receives its writer.
type profileOutput struct {
	path   *string
	format safefile.Format
	writer *io.Writer
}

// writeProfileOutputs opens each output that has a path, and calls play. If that fails, no file is replaced.
func writeProfileOutputs(outputs []profileOutput, play func() error) error {
	if len(outputs) == 0 {
		return play()
	}
	output := outputs[0]
	switch *output.path {
	case "":
		return writeProfileOutputs(outputs[1:], play)
	case stdout:
		return errors.New("the report uses standard output; --vcd, --trace and --log require a file name")
	}
	for _, other := range outputs[1:] {
		if *other.path != "" && filepath.Clean(*other.path) == filepath.Clean(*output.path) {
			return fmt.Errorf("duplicate output path %s; --vcd, --trace and --log require distinct paths", *output.path)
		}
	}
	if err := checkOutputName(*output.path); err != nil {
		return err
	}
	return fileGuard.Write(*output.path, output.format, func(w io.Writer) error {
		*output.writer = w
		return writeProfileOutputs(outputs[1:], play)
	})
}
