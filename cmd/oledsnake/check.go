package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"oledsnake/internal/golden"
	"oledsnake/internal/safefile"
	"oledsnake/internal/source"
)

// shutdownTimeout is the maximum wait for scenarios to terminate their child processes after a signal.
const shutdownTimeout = 3 * time.Second

// checkJob holds the flag values of the check command.
type checkJob struct {
	suiteFlags

	options   golden.Options
	junitPath string
	htmlPath  string
	diffDir   string
}

func newCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check PATH...",
		Short: "Compare frames with their goldens, pixel for pixel",
		Long: "Compare the frames of each source with its golden, SOURCE.golden, which holds\n" +
			"the frames that you have accepted. A directory is searched for every layout,\n" +
			"replay, scenario and trace, and every image that has a golden. Checking a\n" +
			"scenario runs the code that it names; no other kind of file starts a program.\n" +
			"The exit code is 0 if all passed, 1 if a check failed, and 2 for an error.",
		Example: "  oledsnake check home.layout --update\n" +
			"  oledsnake check screens --report report.html\n" +
			"  ./program | oledsnake check - --golden program.frames",
		Args: requireArgs(1, unlimitedArgs),
	}
	var job checkJob
	flags := cmd.Flags()
	flags.BoolVar(&job.options.Update, "update", false, "Accept the new frames, and rewrite the goldens that differ.")
	flags.BoolVar(&job.options.Strict, "strict", false, "Fail a source that has a warning.")
	flags.StringVar(&job.junitPath, "junit", "", "Write the results to `FILE` as JUnit XML; - is standard output.")
	flags.StringVar(&job.htmlPath, "report", "", "Write the results to `FILE` as HTML, with images; - is standard output.")
	flags.StringVar(&job.diffDir, "diff-dir", "", "Write a PNG of each difference into `DIR`.")
	job.addFlags(cmd)

	cmd.RunE = func(_ *cobra.Command, paths []string) error { return job.run(paths) }
	return cmd
}

func (j *checkJob) run(paths []string) error {
	if err := j.validateOutputs(); err != nil {
		return err
	}
	suite, err := j.buildSuite(paths)
	if err != nil {
		return err
	}
	j.options.KeepFrames = j.htmlPath != "" || j.diffDir != ""
	report, err := checkSuite(suite, j.options)
	if err != nil {
		return err
	}

	// Write the files first, because printing to a closed pipe terminates the process.
	reportsErr := j.writeReports(report)
	if err := j.printReport(report); err != nil {
		return err
	}
	if reportsErr != nil {
		return reportsErr
	}
	return severityToExitError(report.Severity(), false)
}

func checkSuite(suite golden.Suite, options golden.Options) (report *golden.Report, err error) {
	var gracePeriod time.Duration // zero by default, because a blocked pipe read cannot be cancelled
	if suite.StartsPrograms() {
		gracePeriod = shutdownTimeout
	}
	err = withCancelOnSignal(gracePeriod, func(ctx context.Context) (err error) {
		report, err = golden.Check(ctx, suite, &fileGuard, options)
		return err
	})
	return report, err
}

// validateOutputs rejects invalid output paths before any source is read or any golden is written.
func (j *checkJob) validateOutputs() error {
	if j.junitPath == stdout && j.htmlPath == stdout {
		return errors.New("--junit and --report cannot both write to standard output")
	}
	for _, path := range []string{j.goldenPath, j.diffDir} {
		if err := checkOutputName(path); err != nil {
			return err
		}
	}
	if info, err := os.Stat(j.diffDir); err == nil && !info.IsDir() { // probably a source path consumed as the flag's value
		return fmt.Errorf("--diff-dir requires a directory, but %s is a file", j.diffDir)
	}
	if err := validateOutput(j.junitPath, golden.JUnitFormat); err != nil {
		return err
	}
	return validateOutput(j.htmlPath, golden.HTMLFormat)
}

// suiteFlags holds the flags that select the sources and goldens of check and review.
type suiteFlags struct {
	kindOverride source.Kind
	goldenPath   string
}

func (f *suiteFlags) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.goldenPath, "golden", "", "Compare a single source, such as -, with the golden in `FILE`.")
	addAsFlag(cmd, &f.kindOverride)
}

func (f *suiteFlags) buildSuite(paths []string) (golden.Suite, error) {
	switch {
	case f.goldenPath != "" && len(paths) > 1:
		return golden.Suite{}, errors.New("--golden requires exactly one source")
	case f.goldenPath != "":
		return golden.NewSingleSuite(source.Source{Path: paths[0], KindOverride: f.kindOverride}, f.goldenPath), nil
	case slices.Contains(paths, source.Stdin) || f.kindOverride != 0:
		return golden.Suite{}, errors.New("- and --as require a golden path; pass --golden FILE.frames")
	}
	return golden.FindCases(paths), nil
}

// writeReports attempts every requested report, and returns the first error.
func (j *checkJob) writeReports(report *golden.Report) error {
	junitErr := writeReport(j.junitPath, golden.JUnitFormat, report.WriteJUnit)
	htmlErr := writeReport(j.htmlPath, golden.HTMLFormat, report.WriteHTML)
	var diffErr error
	if j.diffDir != "" {
		diffErr = withExitOnSignal(func() error { return report.WriteDifferences(j.diffDir, &fileGuard) })
	}
	return cmp.Or(junitErr, htmlErr, diffErr)
}

// writeReport is a no-op if path is empty.
func writeReport(path string, format safefile.Format, writeContent func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	if err := safefile.MakeParentDirectory(path); err != nil {
		return err
	}
	return writeOutput(path, format, writeContent)
}

func (j *checkJob) printReport(report *golden.Report) error {
	text := golden.TextOptions{
		Out:           os.Stdout,
		Diagnostics:   os.Stderr,
		Annotate:      os.Getenv("GITHUB_ACTIONS") == "true",
		Workspace:     os.Getenv("GITHUB_WORKSPACE"),
		UpdateCommand: report.UpdateCommand(),
	}
	if isTerminal(os.Stdout) {
		text.ReviewCommand = report.ReviewCommand()
	}
	if j.junitPath == stdout || j.htmlPath == stdout {
		text.Out = os.Stderr
	}
	return report.WriteText(text)
}
