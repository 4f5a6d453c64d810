package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"oledsnake/internal/diag"
	"oledsnake/internal/safefile"
)

// stdout is the output path that selects standard output.
const stdout = "-"

// fileGuard checks every output of this process. A command must pass each file that it reads to AddInput.
var fileGuard safefile.Guard

// writeOutput atomically writes a user-specified output. writeContent may read further inputs, because the file is
// replaced only after it returns.
func writeOutput(path string, format safefile.Format, writeContent func(io.Writer) error) error {
	if path == stdout {
		return writeStdout(writeContent)
	}
	if err := checkOutputName(path); err != nil {
		return err
	}
	return withExitOnSignal(func() error { return fileGuard.Write(path, format, writeContent) })
}

// writeCode writes generated code as a user-specified output.
func writeCode(path string, code []byte) error {
	return writeOutput(path, safefile.GeneratedCode, func(w io.Writer) error {
		_, err := w.Write(code)
		return err
	})
}

// validateOutput returns the error that writeOutput would return, given the inputs registered so far.
func validateOutput(path string, format safefile.Format) error {
	if path == stdout {
		return nil
	}
	if err := checkOutputName(path); err != nil {
		return err
	}
	return fileGuard.CheckOutput(path, format)
}

func writeStdout(writeContent func(io.Writer) error) error {
	w := bufio.NewWriter(os.Stdout)
	if err := writeContent(w); err != nil {
		return err
	}
	return w.Flush()
}

// createRecording creates the output of --record. The caller must call Commit or Abort.
func createRecording(path string) (*safefile.File, error) {
	if path == stdout {
		return nil, fmt.Errorf("--record requires a file name, not %s: the display uses standard output", stdout)
	}
	if err := checkOutputName(path); err != nil {
		return nil, err
	}
	return fileGuard.Create(path, safefile.Recording)
}

// checkOutputName rejects a path that starts with "-": it is the next flag, consumed because the file name was
// omitted.
func checkOutputName(path string) error {
	if strings.HasPrefix(path, "-") {
		return fmt.Errorf("expected a file name, got %s; for a file with that name, use ./%[1]s", path)
	}
	return nil
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// printMessage prints message to standard error, prefixed with the program name.
func printMessage(message string) { fmt.Fprintln(os.Stderr, "oledsnake:", diag.Sanitize(message)) }

func printDiagnostics(diagnostics []diag.Diagnostic) {
	for _, diagnostic := range diagnostics {
		fmt.Fprint(os.Stderr, diagnostic.Error(), "\n", diagnostic.Detail)
	}
}

func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// severityToExitError returns the exit code for maxSeverity, or nil for success.
func severityToExitError(maxSeverity diag.Severity, strict bool) error {
	switch {
	case maxSeverity == diag.SeverityError:
		return exitInvalid
	case maxSeverity == diag.SeverityFailure, maxSeverity.IsWarning() && strict:
		return exitFailed
	}
	return nil
}
