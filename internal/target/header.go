package target

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"oledsnake/internal/safefile"
	"oledsnake/internal/script"
	"oledsnake/internal/timeline"
)

// ScenarioFormat is the file format whose header a Setup represents.
var ScenarioFormat = timeline.Format{Name: "scenario", MaxVersion: 1}

// FormatHeader returns the header of a scenario that is saved in outputDirectory, with paths relative to that.
func (s *Setup) FormatHeader(outputDirectory string) string {
	targetLine := Line{Command: s.kind.command}
	for i, arg := range s.Args {
		if s.isPathArg(i) {
			arg = s.rebasePath(arg, outputDirectory)
		}
		targetLine.Args = append(targetLine.Args, script.Word{Text: arg})
	}
	lines := []string{ScenarioFormat.VersionLine(ScenarioFormat.MaxVersion), targetLine.String()}
	lines = append(lines, s.formatLibraryLines(outputDirectory)...)
	lines = append(lines, s.Hardware.FormatLines()...)
	if s.Timeout != 0 {
		lines = append(lines, fmt.Sprint("timeout ", s.Timeout.Seconds()))
	}
	if !s.Date.IsZero() {
		lines = append(lines, "date "+s.Date.Format(dateLayout))
	}
	if s.AllowReset {
		lines = append(lines, "allow reset")
	}
	lines = append(lines, s.Wiring.FormatLines()...)
	for _, stimulus := range s.InitialStimuli {
		lines = append(lines, s.formatStimulus(stimulus, outputDirectory))
	}
	return strings.Join(lines, "\n") + "\n\n"
}

// isPathArg reports whether Args[index] is a path. A program name without a slash is searched for in PATH.
func (s *Setup) isPathArg(index int) bool {
	arg := s.Args[index]
	if !s.kind.acceptsCommandLine {
		return true
	}
	if index == 0 {
		return strings.ContainsAny(arg, `/\`)
	}
	info, err := os.Stat(s.ResolvePath(arg))
	// In "make build", the argument is not a path, even if a directory has that name.
	return arg != "" && err == nil && (!info.IsDir() || strings.ContainsAny(arg, `./\`))
}

// rebasePath converts name from relative to Dir to relative to outputDirectory.
func (s *Setup) rebasePath(name, outputDirectory string) string {
	base := safefile.ResolveDirectory(outputDirectory)
	if filepath.IsAbs(name) || base == safefile.ResolveDirectory(s.ResolvePath(".")) {
		return name
	}
	directory, fileName := filepath.Split(s.ResolvePath(name))
	relativePath, err := filepath.Rel(base, filepath.Join(safefile.ResolveDirectory(directory), fileName))
	if err != nil {
		return name
	}
	relativePath = filepath.ToSlash(relativePath)
	if !strings.HasPrefix(relativePath+"/", "../") {
		return "./" + relativePath
	}
	return relativePath
}

// sourceExtensions identify the arguments that an interpreter executes, as opposed to output files.
var sourceExtensions = []string{".py", ".sh", ".js", ".mjs", ".ts", ".go", ".lua", ".rb", ".pl", ".php", ".tcl"}

// ListSources returns the paths of the code's known source files, which need not exist.
func (s *Setup) ListSources() (paths []string) {
	for i, arg := range s.Args {
		if i == 0 && s.isPathArg(i) || slices.Contains(sourceExtensions, strings.ToLower(filepath.Ext(arg))) {
			paths = append(paths, s.ResolvePath(arg))
		}
	}
	if s.kind.listDependencies != nil {
		paths = append(paths, s.kind.listDependencies(s)...)
	}
	return append(paths, s.ListStimulusFiles(s.InitialStimuli...)...)
}

// ListInputFiles returns the paths that the code is known to read, which no output may overwrite.
func (s *Setup) ListInputFiles() []string {
	paths := s.ListSources()
	for _, arg := range s.Args[1:] {
		paths = append(paths, s.ResolvePath(arg))
	}
	return paths
}
