package safefile

import "path/filepath"

// ResolveDirectory returns the absolute path of directory, with symlinks resolved if it exists. "" is the working
// directory.
func ResolveDirectory(directory string) string {
	absolute := makeAbsolute(directory)
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	return filepath.Clean(absolute)
}
