package safefile

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// fileKey is equal for all paths to one file, and collisions are possible. It is the creation time, because Go does
// not expose the file index on Windows.
type fileKey int64

func getFileKey(info fs.FileInfo) fileKey {
	return fileKey(info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds())
}

// openNonblocking is an openFunc. On Windows, opening a pipe never blocks.
func openNonblocking(path string) (*os.File, error) { return openExisting(path) }

// lockTemporary is a no-op, because Windows does not remove a file while it is open.
func lockTemporary(*os.File) (unlock func()) { return func() {} }

// removeIfStale removes the file at path, unless it is open or its writer may be about to rename it.
func removeIfStale(path string) {
	const minAge = time.Minute
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > minAge {
		_ = os.Remove(path)
	}
}

// makeAbsolute may clean path, because Windows resolves ".." before symlinks.
func makeAbsolute(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}
