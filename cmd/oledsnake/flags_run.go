package main

import (
	"bytes"
	"fmt"
	"os/exec"

	"github.com/spf13/cobra"

	"oledsnake/internal/app/run"
	"oledsnake/internal/asset"
	"oledsnake/internal/diag"
	"oledsnake/internal/hw/board"
	"oledsnake/internal/hw/trace"
	"oledsnake/internal/oled"
	"oledsnake/internal/script"
	"oledsnake/internal/source"
	"oledsnake/internal/source/scenario"
	"oledsnake/internal/target"
)

// runFlags holds the flags that correspond to a scenario's header lines.
type runFlags struct {
	micropython string
	hardware    trace.Hardware
	allowReset  bool
	libraries   []string
	wiring      []target.Line
}

// jobLoader loads the job. It is called before each start, because the job's files may have changed.
type jobLoader func() (run.Job, error)

func addRunFlags(cmd *cobra.Command) *runFlags {
	var f runFlags
	flags := cmd.Flags()
	flags.SetInterspersed(false) // flags after a program's name belong to the program
	flags.StringVar(&f.micropython, "micropython", "", "Run `SCRIPT` under the micropython on PATH.")
	flags.Func("library", "Search `DIR`, a library or a directory of libraries, first when building a sketch.", func(directory string) error {
		f.libraries = append(f.libraries, directory)
		return nil
	})
	addControllerFlag(cmd, &f.hardware)
	flags.Func("size", "Use a panel of `WxH` pixels: "+diag.JoinAlternatives(oled.PanelSizeNames)+".", func(word string) error {
		return f.hardware.Set("size", []script.Word{{Text: word}})
	})
	flags.Func("rotate", "Show a panel that is mounted rotated by `DEGREES`: 0 or 180.", func(word string) error {
		return f.hardware.Set("rotate", []script.Word{{Text: word}})
	})
	f.addWiringFlag(cmd, "board", "Run the code on this `BOARD`. The default is detected. Choose "+diag.JoinAlternatives(board.ListNames())+".")
	registerChoices(cmd, "board", board.ListNames())
	f.addWiringFlag(cmd, "clock", "Run firmware with a crystal of `MHZ` megahertz, such as 8.")
	flags.BoolVar(&f.allowReset, "allow-reset", false, "Do not warn when the code resets the chip.")
	f.addWiringFlag(cmd, "panel", "Connect the panel with this `WIRING`, such as 'spi dc=9 cs=10'.")
	f.addWiringFlag(cmd, "button", "Connect a button with this `WIRING`, such as 'up 2' for pin 2. Repeat for each button.")
	f.addWiringFlag(cmd, "part", "Connect a sensor or input device with this `WIRING`, such as 'air dht22 pin=2'. Repeat for each part.")
	f.addWiringFlag(cmd, "date", "Start clocks at this UTC `DATE`, such as 2027-03-14T09:26:53.")
	f.addWiringFlag(cmd, "eeprom", "Start the EEPROM with these `BYTES`, in hex and after their address, such as '010 2a 00'.")
	return &f
}

func (f *runFlags) addWiringFlag(cmd *cobra.Command, name, usage string) {
	cmd.Flags().Func(name, usage, func(text string) error {
		words, err := script.SplitKeepingHash([]byte(text))
		f.wiring = append(f.wiring, target.Line{File: "--" + name, Command: name, Args: words})
		return err
	})
}

// selectLoader determines the kind of target from args, and returns its jobLoader.
func (f *runFlags) selectLoader(cmd *cobra.Command, args []string) (jobLoader, error) {
	hasFileArgument := len(args) > 0 && cmd.ArgsLenAtDash() < 0 && (isScenario(args[0]) || target.FindCommand(args[0]) != "")
	if hasFileArgument { // a file takes no arguments, so the flags after it are parsed too
		if err := cmd.Flags().Parse(args[1:]); err != nil {
			return nil, err
		}
	}
	hasScriptFlag := f.micropython != ""
	switch {
	case hasScriptFlag == (len(args) > 0), hasFileArgument && cmd.Flags().NArg() > 0:
		return nil, newUsageError(cmd)
	case hasScriptFlag:
		return f.newTargetLoader("micropython", f.micropython), nil
	case !hasFileArgument:
		return f.newTargetLoader("program", args...), validateExecutable(args[0])
	case isScenario(args[0]):
		return func() (run.Job, error) { return f.loadScenario(args[0]) }, nil
	}
	return f.newTargetLoader(target.FindCommand(args[0]), args[0]), nil
}

// validateExecutable returns an error that suggests another command if path is a known file type and not executable.
func validateExecutable(path string) error {
	if _, err := exec.LookPath(path); err == nil {
		return nil
	}
	if suggestion := suggestCommand(path); suggestion != "" {
		return fmt.Errorf("%s is not an executable; %s", path, suggestion)
	}
	return nil
}

func (f *runFlags) newTargetLoader(command string, args ...string) jobLoader {
	setup := target.NewSetup(command, args...)
	return func() (run.Job, error) { return f.applyFlags(run.Job{Setup: setup}) }
}

func isScenario(path string) bool { return source.Source{Path: path}.Kind() == source.Scenario }

func (f *runFlags) loadScenario(path string) (run.Job, error) {
	fileGuard.AddInput(path)
	text, err := asset.ReadFile(path)
	if err != nil {
		return run.Job{}, diag.Pos{File: path}.Wrap(err)
	}
	var log diag.Log
	s := scenario.Parse(path, bytes.NewReader(text), &log)
	if s == nil {
		return run.Job{}, log.Err()
	}
	return f.applyFlags(run.Job{Setup: s.Setup, Watched: []string{path}})
}

// applyFlags applies the flags to job, and validates the result.
func (f *runFlags) applyFlags(job run.Job) (run.Job, error) {
	job.Hardware = f.hardware.Or(job.Hardware)
	job.AllowReset = job.AllowReset || f.allowReset
	for _, directory := range f.libraries {
		job.AddLibrary(diag.Pos{File: "--library"}, directory)
	}
	for _, line := range f.wiring {
		if err := job.ParseLine(line); err != nil {
			return job, line.Wrap(err)
		}
	}
	job.OnInputFile = fileGuard.AddInput
	for _, path := range job.ListInputFiles() {
		fileGuard.AddInput(path)
	}
	return job, job.CheckHeader()
}
