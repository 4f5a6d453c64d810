// Package safefile reads files within a size limit, replaces them atomically, and enforces the policy for which files
// an output may overwrite.
package safefile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

const bufferSize = 32 << 10

// writeMode specifies how a File's content reaches its destination.
type writeMode uint8

const (
	modeCreate  writeMode = iota // rename a temporary file to an unused path
	modeReplace                  // rename a temporary file over an existing file
	modeStream                   // write directly to a device or pipe
)

// File is a pending output. Its content is not visible at the destination path until Commit.
type File struct {
	*bufio.Writer

	name      string // the path passed by the caller
	target    string // name, with symlinks resolved
	file      *os.File
	writeMode writeMode
	policy    policy
}

// policy holds the rules for replacing an existing file.
type policy struct {
	check     func() error // returns an error if the file must not be replaced
	skipsSync bool
}

// openFunc opens an existing file for appending.
type openFunc func(path string) (*os.File, error)

func openExisting(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
}

// createFile opens a pending output. It preserves an existing file's permissions, and follows symlinks.
func createFile(path string, open openFunc, p policy) (*File, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	f := &File{name: path, policy: p}
	if err := f.open(open); err != nil {
		return nil, wrapWriteError(f.name, err)
	}
	f.Writer = bufio.NewWriterSize(f.file, bufferSize)
	return f, nil
}

func (f *File) open(open openFunc) error {
	// Opening the existing file checks write permission, which a rename would bypass.
	existing, err := open(f.name)
	if errors.Is(err, fs.ErrNotExist) {
		f.writeMode = modeCreate
		return f.openTemporary()
	}
	if err != nil {
		return err
	}
	info, err := existing.Stat()
	if err == nil && isStream(info) {
		f.writeMode = modeStream
		f.file = existing
		return nil
	}
	if err := errors.Join(err, existing.Close()); err != nil {
		return err
	}
	f.writeMode = modeReplace
	if err := f.openTemporary(); err != nil {
		return err
	}
	_ = f.file.Chmod(info.Mode().Perm()) // some file systems have no permissions
	return nil
}

// isStream reports whether a file must be appended to instead of replaced: a device, a pipe, stdout or stderr.
func isStream(info fs.FileInfo) bool {
	return !info.Mode().IsRegular() || isOpenAs(os.Stdout, info) || isOpenAs(os.Stderr, info)
}

func isOpenAs(file *os.File, info fs.FileInfo) bool {
	opened, err := file.Stat()
	return err == nil && os.SameFile(opened, info)
}

func (f *File) openTemporary() (err error) {
	f.target = resolveSymlinks(f.name)
	f.file, err = createTemporary(f.target)
	return err
}

// Commit renames the output to its destination. If Commit or an earlier write fails, the existing file is unchanged.
func (f *File) Commit() error {
	defer f.Abort()
	if err := f.flushAndClose(); err != nil {
		return wrapWriteError(f.name, err)
	}
	if f.writeMode == modeStream {
		return nil
	}
	if err := f.policy.check(); err != nil {
		return err
	}
	// On Windows a rename fails while the target is open, so robustio retries.
	if err := robustio.Rename(f.file.Name(), f.target); err != nil {
		return wrapWriteError(f.name, err)
	}
	return nil
}

func (f *File) flushAndClose() error {
	if err := f.Flush(); err != nil {
		return err
	}
	if f.writeMode == modeReplace && !f.policy.skipsSync { // without fsync, a power failure could lose both versions
		if err := f.file.Sync(); err != nil {
			return err
		}
	}
	return f.file.Close()
}

// Abort discards the output. It is a no-op after Commit.
func (f *File) Abort() {
	_ = f.file.Close()
	removeTemporary(f.file.Name())
}

// wrapWriteError replaces the temporary path in err with name.
func wrapWriteError(name string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", name, err)
}

// Write atomically replaces path with the output of writeContent. It is for the program's state files; use a Guard
// for user-specified paths.
func Write(path string, writeContent func(io.Writer) error) error {
	return writeFile(path, policy{check: func() error { return nil }}, writeContent)
}

func writeFile(path string, p policy, writeContent func(io.Writer) error) error {
	f, err := createFile(path, openExisting, p)
	if err != nil {
		return err
	}
	defer f.Abort()
	contentErr := writeContent(f)
	// Flush returns the first write error, which is the root cause of any contentErr.
	if err := f.Flush(); err != nil {
		return wrapWriteError(f.name, err)
	}
	if contentErr != nil {
		return contentErr
	}
	return f.Commit()
}

// MakeParentDirectory creates the parent directory of path, including missing ancestors.
func MakeParentDirectory(path string) error {
	dir, _ := filepath.Split(path)
	if dir == "" {
		return nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return wrapWriteError(path, err)
	}
	return nil
}
