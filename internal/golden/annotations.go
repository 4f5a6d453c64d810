package golden

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"oledsnake/internal/diag"
	"oledsnake/internal/safefile"
)

// writeAnnotations writes a GitHub Actions workflow command for each diagnostic and failure.
func (r *result) writeAnnotations(w io.Writer, workspace string) {
	writeAnnotation := func(level string, position diag.Pos, text string) {
		path := diag.Sanitize(resolveRepositoryPath(position.File, workspace))
		properties := "file=" + strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C").Replace(path)
		if position.Line > 0 {
			properties += fmt.Sprint(",line=", position.Line)
		}
		message := strings.ReplaceAll(diag.Sanitize(text), "%", "%25")
		_, _ = fmt.Fprintf(w, "::%s %s::%s\n", level, properties, message)
	}
	for _, diagnostic := range r.log.Diagnostics {
		level := "error"
		switch diagnostic.Severity {
		case diag.SeverityInfo:
			level = "notice"
		case diag.SeverityWarning:
			level = "warning"
		}
		writeAnnotation(level, diagnostic.Pos, diagnostic.Text)
	}
	for _, f := range r.failures {
		writeAnnotation("error", diag.Pos{File: r.label()}, f.summary)
	}
}

// resolveRepositoryPath returns path relative to the repository root, as GitHub requires for an annotation.
// The root defaults to workspace, because a checkout made without git has no .git directory.
// A path outside the root is returned unchanged.
func resolveRepositoryPath(path, workspace string) string {
	directory, name := filepath.Split(path)
	directory = safefile.ResolveDirectory(directory)
	root := findRepositoryRoot(directory)
	if root == "" && workspace != "" {
		root = safefile.ResolveDirectory(workspace)
	}
	if relative, err := filepath.Rel(root, filepath.Join(directory, name)); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return path
}

// findRepositoryRoot returns the nearest directory at or above directory that contains a .git directory, or "".
// A submodule is not a root, because its .git is a file.
func findRepositoryRoot(directory string) string {
	for {
		if info, err := os.Stat(filepath.Join(directory, ".git")); err == nil && info.IsDir() {
			return directory
		}
		parent := filepath.Dir(directory)
		if parent == directory {
			return ""
		}
		directory = parent
	}
}
