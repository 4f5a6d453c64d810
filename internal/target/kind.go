package target

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// kind describes one kind of target.
type kind struct {
	// command is the header line that selects the kind.
	command string
	// extensions has the file extensions that select the kind on the command line.
	extensions []string
	// acceptsDirectory, if not nil, reports whether a directory on the command line selects the kind.
	acceptsDirectory func(path string) bool
	// acceptsCommandLine means that Setup.Args is a program and its arguments instead of one file.
	acceptsCommandLine bool
	// isSelfTimed means that start returns a SelfTimed, which may be played without waits.
	isSelfTimed bool

	// checkExists returns an error if the code or its interpreter is missing.
	checkExists func(*Setup) error
	start       func(context.Context, *Setup, StartOptions) (Target, error)

	// build, if not nil, compiles the code. start calls it unless Setup.Build has.
	build func(context.Context, *Setup) error
	// checkHardware, if not nil, rejects header lines that do not apply to the kind.
	checkHardware func(*Setup) error
	// listDependencies, if not nil, returns the other source files of the code.
	listDependencies func(*Setup) []string
	// describeStorage, if not nil, implements Setup.DescribeStorage.
	describeStorage func(*Setup) (*StorageInfo, error)
}

var kinds = []*kind{&firmwareKind, &sketchKind, &microPythonKind, &programKind}

// findKind returns the kind that command selects, or nil.
func findKind(command string) *kind {
	for _, k := range kinds {
		if k.command == command {
			return k
		}
	}
	return nil
}

func listKindCommands() []string {
	var commands []string
	for _, k := range kinds {
		commands = append(commands, k.command)
	}
	return commands
}

// FindCommand returns the header command that runs the file at path, or "" if its extension selects none.
func FindCommand(path string) string {
	for _, k := range kinds {
		if slices.Contains(k.extensions, strings.ToLower(filepath.Ext(path))) || k.acceptsDirectory != nil && k.acceptsDirectory(path) {
			return k.command
		}
	}
	return ""
}

// CheckExists returns an error if the code cannot be found. It starts nothing.
func (s *Setup) CheckExists() error { return s.kind.checkExists(s) }

// RequiresBuild reports whether the code must be compiled before it starts, which may take seconds.
func (s *Setup) RequiresBuild() bool { return s.kind.build != nil }

// Build compiles code that RequiresBuild, so that Start is quick. An error is a diag.Diagnostic.
func (s *Setup) Build(ctx context.Context) error {
	if err := s.kind.build(ctx, s); err != nil {
		return s.Pos.Wrap(err)
	}
	return nil
}

// IsSelfTimed reports whether Start returns a SelfTimed that may never sync.
func (s *Setup) IsSelfTimed() bool { return s.kind.isSelfTimed }

// StorageInfo describes the non-volatile memory of code that has not been started.
type StorageInfo struct {
	// Identity is the same for every copy of one build of the code.
	Identity []byte
	// Defaults is the initial content. Bytes past its end are erased.
	Defaults []byte
	// Size is the capacity in bytes, or 0 if it is unknown.
	Size int
}

// DescribeStorage returns the code's non-volatile memory, or nil if it has none.
func (s *Setup) DescribeStorage() (*StorageInfo, error) {
	if s.kind.describeStorage == nil {
		return nil, nil
	}
	return s.kind.describeStorage(s)
}
