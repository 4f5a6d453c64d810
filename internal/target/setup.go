package target

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"oledsnake/internal/diag"
	"oledsnake/internal/hw/board"
	"oledsnake/internal/hw/board/wiring"
	"oledsnake/internal/hw/trace"
	"oledsnake/internal/script"
	"oledsnake/internal/target/arduino"
)

// Line is a command and its arguments, from a scenario or from a flag.
type Line struct {
	diag.Pos
	Command string
	Args    []script.Word
}

// String returns the line in scenario syntax.
func (l Line) String() string {
	words := []string{l.Command}
	for _, word := range l.Args {
		if word.Key != "" {
			words = append(words, word.Key+"="+script.Quote(word.Text))
		} else {
			words = append(words, script.Quote(word.Text))
		}
	}
	return strings.Join(words, " ")
}

// Setup is the content of a scenario's header: the code to start, and its hardware.
type Setup struct {
	kind *kind
	// Args is the path of the code, or a program and its arguments.
	Args []string
	// Pos is the line that sets Args.
	Pos diag.Pos
	// Dir is the base directory of relative paths, or "" for the working directory.
	Dir string

	Hardware trace.Hardware
	// Timeout is the maximum wall time that a child process may run without sleeping, or 0 for the default.
	Timeout time.Duration
	Wiring  board.Wiring
	// Date is the UTC date at time 0, or the zero Time if there is no date line.
	Date time.Time
	// AllowReset accepts resets that the code causes.
	AllowReset bool
	// InitialStimuli apply from power-on.
	InitialStimuli []Stimulus

	libraries []libraryDirectory
	sketch    *arduino.Program // set by Build
}

// NewSetup returns the setup of a header that has only the line "command args...".
func NewSetup(command string, args ...string) Setup {
	return Setup{kind: findKind(command), Args: args, Pos: diag.Pos{File: filepath.Base(args[0])}}
}

// HeaderCommands has the commands that ParseLine accepts.
var HeaderCommands = slices.Concat(listKindCommands(), trace.HardwareCommands, []string{"library", "timeout", "allow", "date"}, wiring.Commands)

// ParseLine applies a header line, or the equivalent flag.
func (s *Setup) ParseLine(line Line) error {
	if k := findKind(line.Command); k != nil {
		return s.parseTarget(k, line)
	}
	switch line.Command {
	case "controller", "size", "rotate":
		return s.Hardware.Set(line.Command, line.Args)
	case "library":
		return s.parseLibrary(line)
	case "timeout":
		return s.parseTimeout(line.Args)
	case "date":
		return s.parseDate(line.Args)
	case "allow":
		return s.parseAllow(line.Args)
	default:
		return wiring.Parse(&s.Wiring, line.Pos, line.Command, line.Args)
	}
}

// CheckHeader returns an error if the header has no target, or has lines that do not apply to its target.
func (s *Setup) CheckHeader() error {
	switch {
	case s.kind == nil:
		return errors.New("missing target; add one of the lines: firmware FILE, sketch PATH, micropython SCRIPT, program COMMAND")
	case len(s.libraries) > 0 && s.kind != &sketchKind:
		return s.libraries[0].pos.Errorf("library applies only to a sketch, and the target is %s", s.kind.command)
	case s.kind.checkHardware == nil:
		return nil
	default:
		return s.kind.checkHardware(s)
	}
}

func (s *Setup) parseTarget(k *kind, line Line) error {
	if s.kind != nil {
		return fmt.Errorf("duplicate target %q: line %d already sets the target to %q", k.command, s.Pos.Line, s.kind.command)
	}
	s.kind = k
	s.Pos = line.Pos
	switch {
	case k.acceptsCommandLine && len(line.Args) == 0:
		return fmt.Errorf("usage: %s COMMAND [ARG...]", k.command)
	case !k.acceptsCommandLine && len(line.Args) != 1:
		return fmt.Errorf(`usage: %s FILE; put a path that contains spaces "in quotes"`, k.command)
	}
	for _, word := range line.Args {
		s.Args = append(s.Args, word.String())
	}
	return nil
}

func (s *Setup) parseTimeout(args []script.Word) error {
	const minSeconds, maxSeconds = 0.001, 24 * 60 * 60
	if err := script.CheckUsage(args, "timeout SECONDS"); err != nil {
		return err
	}
	seconds, err := strconv.ParseFloat(args[0].String(), 64)
	if isInRange := seconds >= minSeconds && seconds <= maxSeconds; err != nil || !isInRange {
		return fmt.Errorf("invalid timeout %s; expected a number of seconds up to %d, such as 30 or 0.5",
			diag.Quote(args[0].String()), maxSeconds)
	}
	s.Timeout = time.Duration(seconds * float64(time.Second))
	return nil
}

func (s *Setup) parseAllow(args []script.Word) error {
	if err := script.CheckUsage(args, "allow reset"); err != nil {
		return err
	}
	_, err := script.ParseChoice("event", args[0].String(), []string{"reset"})
	s.AllowReset = err == nil
	return err
}

// Path returns the path of the firmware or script.
func (s *Setup) Path() string { return s.ResolvePath(s.Args[0]) }

// ResolvePath returns the path of a file that the scenario calls name.
func (s *Setup) ResolvePath(name string) string { return script.ResolvePath(s.Dir, name) }
