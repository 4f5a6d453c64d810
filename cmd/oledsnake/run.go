package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"oledsnake/internal/app/run"
	"oledsnake/internal/oled"
	"oledsnake/internal/tui"
)

func newRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run FIRMWARE | SKETCH.ino | PLATFORMIO_DIR | FILE.scenario | --micropython SCRIPT | -- COMMAND...",
		Short: "Run your own firmware, sketch, script or program, with keys for its buttons",
		Long: "Run your own code on the panel in real time, with keys for its buttons.\n" +
			"The target is AVR or STM32 firmware (.hex, .elf, .axf or .bin); an Arduboy\n" +
			"game; an ESP32, ESP8266 or Pico sketch, which is compiled for the host; a\n" +
			"MicroPython script; a program that prints a trace; or a scenario that names\n" +
			"one of those. A program's flags follow its name.\n" +
			"The target restarts whenever its files change. Press ? for the keys that pause,\n" +
			"step, reset, type to the serial port, and save a PNG or a GIF.",
		Example: "  oledsnake run sketch.ino.hex --button 'ok 2'\n" +
			"  oledsnake run clock.ino --library ~/libraries\n" +
			"  oledsnake run --micropython main.py --button 'ok 15' --record a.scenario\n" +
			"  oledsnake run -- python3 counter.py",
	}
	f := addRunFlags(cmd)
	addForceFlag(cmd)
	record := cmd.Flags().String("record", "", "Record the inputs to `FILE.scenario`, as a test.")
	var theme oled.Theme
	openTerminal := addTerminalFlags(cmd, &theme)

	cmd.RunE = func(_ *cobra.Command, args []string) error {
		load, err := f.selectLoader(cmd, args)
		if err != nil {
			return err
		}
		return runLive(run.Options{Load: load, Recording: *record, Theme: theme}, openTerminal)
	}
	return cmd
}

func runLive(options run.Options, openTerminal func() (*tui.Terminal, error)) error {
	job, err := options.Load()
	if err != nil {
		return err
	}
	if err := job.CheckExists(); err != nil {
		return err
	}
	recording := io.Discard
	commit := func() error { return nil }
	if record := options.Recording; record != "" {
		if record != stdout && !isScenario(record) {
			return fmt.Errorf("--record path %q must have the extension .scenario", record)
		}
		file, err := createRecording(record)
		if err != nil {
			return err
		}
		defer file.Abort()
		recording = file
		commit = file.Commit
	}

	terminal, err := openTerminal()
	if err != nil {
		return err
	}
	runner, err := run.Start(options)
	if err != nil {
		return err
	}
	terminalErr := terminal.Run(runner, tui.HoldMode)
	result := runner.Close()
	for _, line := range result.Lines {
		fmt.Fprintln(os.Stderr, line)
	}
	if terminalErr != nil || result.Recording == nil {
		return terminalErr
	}
	_, _ = recording.Write(result.Recording) // commit returns any write error
	return commit()
}
