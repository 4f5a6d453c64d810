package arduino

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"oledsnake/internal/diag"
	"oledsnake/internal/safefile"
	"oledsnake/internal/script"
)

const (
	// maxFileCount is the maximum number of files in a project or a library.
	maxFileCount = 20_000
	// maxTextSize is the maximum size of a tab or a configuration file, in bytes.
	maxTextSize = 64 << 20
)

// TabExtensions are the extensions of the files that the Arduino IDE preprocesses.
var TabExtensions = []string{".ino", ".pde"}

var (
	sourceExtensions = []string{".c", ".cc", ".cpp", ".cxx"}
	headerExtensions = []string{".h", ".hh", ".hpp", ".inc", ".ipp", ".tpp", ".xbm"}
)

// resolvePath returns the clean path of name, which is relative to directory, or to the home directory after "~/".
func resolvePath(directory, name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		directory, _ = os.UserHomeDir()
		name = rest
	}
	return filepath.Clean(script.ResolvePath(directory, name))
}

// listFiles returns the paths of the files in directory that are not hidden, sorted. A missing directory has none.
func listFiles(directory string, isRecursive bool) (paths []string, err error) {
	// The trailing separator makes WalkDir follow directory if it is a symbolic link.
	root := directory + string(filepath.Separator)
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
			return nil
		case err != nil || path == root:
			return err
		case entry.IsDir() && (!isRecursive || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case len(paths) == maxFileCount:
			return fmt.Errorf("%s has more than the limit of %d files", directory, maxFileCount)
		case !strings.HasPrefix(entry.Name(), ".") && (entry.Type().IsRegular() || isFile(path)):
			paths = append(paths, path)
		}
		return nil
	})
	return paths, err
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func hasExtension(path string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

// IsTab reports whether path has one of TabExtensions.
func IsTab(path string) bool { return hasExtension(path, TabExtensions...) }

func isHeader(path string) bool { return hasExtension(path, headerExtensions...) }

func isSource(path string) bool { return hasExtension(path, sourceExtensions...) }

// shortenPath returns path relative to the working directory if it is below that, for messages.
func shortenPath(path string) string {
	workingDirectory := safefile.ResolveDirectory("")
	if relativePath, err := filepath.Rel(workingDirectory, path); err == nil && filepath.IsLocal(relativePath) {
		return relativePath
	}
	return path
}

func isWithin(path, directory string) bool {
	return strings.HasPrefix(path, directory+string(filepath.Separator))
}

// readText returns the content of a text file as UTF-8, with LF line endings.
func readText(path string) (string, error) {
	data, err := safefile.ReadFile(path, maxTextSize)
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", shortenPath(path), diag.Cause(err))
	}
	return script.DecodeText(data), nil
}
