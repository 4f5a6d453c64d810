package script

import (
	"path/filepath"
	"strings"
)

// ResolvePath returns the path of the file that a text file calls name, with either kind of slash.
// A relative name is relative to directory, which is "" for the working directory.
func ResolvePath(directory, name string) string {
	const separator = string(filepath.Separator)
	path := filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	if directory == "" || filepath.IsAbs(path) {
		return path
	}
	// filepath.Join would clean the path, which changes the meaning of ".." after a symbolic link.
	return strings.TrimSuffix(filepath.FromSlash(directory), separator) + separator + path
}
