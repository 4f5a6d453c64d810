package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"oledsnake/internal/diag"
	"oledsnake/internal/layout"
	"oledsnake/internal/layout/compile"
	"oledsnake/internal/source"
)

func newCompileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compile LAYOUT -o FILE.h|FILE.py",
		Short: "Compile a layout to C or Python that draws the same pixels",
		Long: "Compile a layout to a C header or a Python module, with a function for each\n" +
			"frame. For all input values, the generated code draws exactly the pixels\n" +
			"that render --set outputs.",
		Example: "  oledsnake compile home.layout -o home.h\n" +
			"  oledsnake compile home.layout --state german -o home.py\n" +
			"  oledsnake compile home.layout -o home.h --check",
		Args: requireArgs(1, 1),
	}
	var options layout.Options
	addLayoutFlags(cmd, &options)
	addForceFlag(cmd)
	output := cmd.Flags().StringP("output", "o", "", "Write the code to `FILE`: C for .h, Python for .py.")
	check := cmd.Flags().Bool("check", false, "Write nothing, and exit with status 1 if FILE is missing or out of date.")
	strict := cmd.Flags().Bool("strict", false, "Exit with status 1 and write no file if there is a warning.")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		path := args[0]
		language, err := detectLanguage(*output)
		if err != nil {
			return err
		}
		const kindMessage = "only a .layout file can be compiled; use render to export other images as byte arrays"
		text, err := readSourceFile(path, source.Layout, kindMessage)
		if err != nil {
			return err
		}
		options.OnInputFile = fileGuard.AddInput
		var log diag.Log
		code := layout.Compile(cmd.Context(), path, text, options, language, &log)
		printDiagnostics(log.Diagnostics)
		if err := severityToExitError(log.MaxSeverity(), *strict); err != nil {
			return err
		}
		if *check {
			return checkGeneratedFile(*output, code, path)
		}
		return writeCode(*output, code)
	}
	return cmd
}

// checkGeneratedFile fails unless the file output contains code. Line endings may differ, as after a Git checkout on
// Windows.
func checkGeneratedFile(output string, code []byte, layoutPath string) error {
	actual, err := os.ReadFile(output)
	problem := "is out of date"
	switch {
	case errors.Is(err, fs.ErrNotExist):
		problem = "does not exist"
	case err != nil:
		return diag.Pos{File: output}.Wrap(err)
	case bytes.Equal(bytes.ReplaceAll(actual, []byte("\r\n"), []byte("\n")), code):
		return nil
	}
	printDiagnostics([]diag.Diagnostic{diag.Pos{File: output}.Reportf(diag.SeverityFailure,
		"the file %s; to generate it from %s, run this command without --check", problem, layoutPath)})
	return exitFailed
}

func detectLanguage(output string) (compile.Language, error) {
	switch strings.ToLower(filepath.Ext(output)) {
	case ".h", ".hpp":
		return compile.C, nil
	case ".py":
		return compile.Python, nil
	}
	if output == "" {
		return 0, errors.New("missing output file; pass -o FILE.h or -o FILE.py")
	}
	return 0, fmt.Errorf("output file %s has an unsupported extension; use .h for C or .py for Python", output)
}
