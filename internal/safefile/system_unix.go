//go:build unix

package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// fileKey is equal for all paths to one file. It is the inode number, so collisions across devices are possible.
type fileKey uint64

func getFileKey(info fs.FileInfo) fileKey {
	return fileKey(info.Sys().(*syscall.Stat_t).Ino)
}

// openNonblocking is an openFunc that rejects a named pipe without a reader.
func openNonblocking(path string) (*os.File, error) {
	info, err := os.Stat(path)
	if err != nil || info.Mode().Type() != fs.ModeNamedPipe {
		return openExisting(path)
	}
	// Retry briefly, because the reader may have been started concurrently.
	const (
		maxAttempts   = 25
		retryInterval = 10 * time.Millisecond
	)
	for range maxAttempts {
		probe, err := os.OpenFile(path, os.O_WRONLY|syscall.O_NONBLOCK, 0)
		if errors.Is(err, syscall.ENXIO) {
			time.Sleep(retryInterval)
			continue
		}
		if err != nil {
			return nil, err
		}
		// The returned file must block when the pipe is full. Open it before closing the probe, or the reader would
		// get EOF.
		file, err := openExisting(path)
		_ = probe.Close()
		return file, err
	}
	return nil, errors.New("the named pipe has no reader; start the reader first")
}

// lockTemporary protects file from removeIfStale, until unlock is called or the process ends.
//
// It locks a duplicate of the descriptor, so that the lock outlasts Close until the rename. Opening the file again would
// not work on SMB, where a lock is mandatory and fails the writes through any other open file.
func lockTemporary(file *os.File) (unlock func()) {
	duplicate, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return func() {}
	}
	_ = unix.Flock(duplicate, unix.LOCK_EX) // on a file system without locks, removeIfStale removes nothing
	return func() { _ = unix.Close(duplicate) }
}

// removeIfStale removes the file at path unless lockTemporary has locked it.
func removeIfStale(path string) {
	file, err := os.OpenFile(path, os.O_WRONLY, 0) // NFS requires write access for an exclusive lock
	if err != nil {
		return
	}
	defer file.Close()
	if unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil {
		_ = os.Remove(path)
	}
}

// makeAbsolute avoids filepath.Abs, which cleans path and prefers $PWD. Either changes the meaning of ".." after a
// symlink.
func makeAbsolute(path string) string {
	if workingDirectory, err := syscall.Getwd(); err == nil && !filepath.IsAbs(path) {
		return workingDirectory + "/" + path
	}
	return path
}
