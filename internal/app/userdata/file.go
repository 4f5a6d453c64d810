// Package userdata stores small files, such as scores, in the user's state directory. Updates are atomic and safe
// across processes, and an unreadable file is never overwritten.
package userdata

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/adrg/xdg"
	"github.com/gofrs/flock"

	"oledsnake/internal/safefile"
)

// File lock timing. readLockTimeout is shorter because reading delays the first frame.
const (
	readLockTimeout   = time.Second
	updateLockTimeout = 5 * time.Second
	lockRetryInterval = 5 * time.Millisecond
)

// ErrDamaged indicates invalid file contents. See Update.
var ErrDamaged = errors.New("invalid file contents")

// File is a file in the state directory, which may not exist yet. It is not safe for concurrent use.
type File struct {
	Path string
	// Notices holds one message for each file that was moved to a backup path.
	Notices []string
}

// Open resolves name, a slash-separated relative path, in the user's state directory.
func Open(name string) (*File, error) {
	_, err := os.UserHomeDir()
	if err != nil && os.Getenv("XDG_STATE_HOME") == "" {
		return nil, errors.New("no home directory, and XDG_STATE_HOME is not set")
	}
	return &File{Path: filepath.Join(xdg.StateHome, "oledsnake", filepath.FromSlash(name))}, nil
}

// Read returns the file's contents, or nil if there is no such file.
func (f *File) Read() ([]byte, error) {
	// Windows cannot replace an open file, so a reader takes the lock to block writers. If locking fails, as in a
	// read-only directory, the read is still consistent because writes are atomic.
	if lock, err := f.acquireLock(readLockTimeout); err == nil {
		defer lock.Close()
	}
	return f.readUnlocked()
}

func (f *File) readUnlocked() ([]byte, error) {
	info, err := os.Stat(f.Path)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return nil, err
	case err != nil:
		return nil, nil //nolint:nilerr // an inaccessible path cannot be overwritten either
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	}
	return os.ReadFile(f.Path)
}

// Update replaces the file's contents with the result of transform. old is nil if the file does not exist.
//
// If the file is unreadable or transform returns ErrDamaged, the file is moved to a backup path and transform is
// called with nil. After any other error the file is unchanged.
func (f *File) Update(transform func(old []byte) ([]byte, error)) error {
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o700); err != nil {
		return err
	}
	lock, err := f.acquireLock(updateLockTimeout)
	if err != nil {
		return err
	}
	defer lock.Close()

	data, err := f.readUnlocked()
	isUnreadable := err != nil
	if !isUnreadable {
		data, err = transform(data)
	}
	if isUnreadable || errors.Is(err, ErrDamaged) {
		if err := f.moveToBackup(err); err != nil {
			return err
		}
		data, err = transform(nil)
	}
	if err != nil {
		return fmt.Errorf("%s was not modified: %w", f.Path, err)
	}
	return safefile.Write(f.Path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

func (f *File) acquireLock(timeout time.Duration) (*flock.Flock, error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	lock := flock.New(f.Path + ".lock")
	if _, err := lock.TryLockContext(ctx, lockRetryInterval); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", lock.Path(), err)
	}
	return lock, nil
}

// moveToBackup renames the file to the first unused path of the form PATH.unreadable-N.
func (f *File) moveToBackup(cause error) error {
	for n := 1; ; n++ {
		backupPath := fmt.Sprintf("%s.unreadable-%d", f.Path, n)
		if _, err := os.Lstat(backupPath); err == nil {
			continue
		}
		if err := os.Rename(f.Path, backupPath); err != nil {
			return err
		}
		notice := fmt.Sprintf("%s could not be read (%v); the file was renamed to %s", filepath.Base(f.Path), cause, backupPath)
		f.Notices = append(f.Notices, notice)
		return nil
	}
}
