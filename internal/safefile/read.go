package safefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// The errors for a path that is not a regular file. Opening or reading a pipe or a device could block indefinitely.
var (
	ErrIsDirectory = errors.New("is a directory")
	ErrNotRegular  = errors.New("is not a regular file")
)

func statRegular(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, ErrIsDirectory
	case !info.Mode().IsRegular():
		return nil, ErrNotRegular
	}
	return info, nil
}

// OpenRegular opens a regular file for reading.
func OpenRegular(path string) (*os.File, error) {
	if _, err := statRegular(path); err != nil {
		return nil, err
	}
	return os.Open(path)
}

// ReadHead returns up to size bytes from the start of a regular file.
func ReadHead(path string, size int64) ([]byte, error) {
	file, err := OpenRegular(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, size))
}

// ReadFile reads a regular file of at most maxSize bytes, which must be a multiple of 1 MiB.
func ReadFile(path string, maxSize int64) ([]byte, error) {
	info, err := statRegular(path)
	if err != nil {
		return nil, err
	}
	if info.Size() > maxSize {
		return nil, newSizeError(maxSize)
	}
	return os.ReadFile(path)
}

// ReadAll is like ReadFile, for a reader.
func ReadAll(r io.Reader, maxSize int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxSize+1))
	if int64(len(data)) > maxSize {
		return nil, newSizeError(maxSize)
	}
	return data, err
}

func newSizeError(maxSize int64) error {
	return fmt.Errorf("the file exceeds the size limit of %d MiB", maxSize>>20)
}
