package asset

import (
	"io"

	"oledsnake/internal/safefile"
)

// MaxFileSize is the maximum size of a file, in bytes.
const MaxFileSize = 64 << 20

// ReadAll reads r to EOF, and fails if it has more than MaxFileSize bytes.
func ReadAll(r io.Reader) ([]byte, error) { return safefile.ReadAll(r, MaxFileSize) }

// ReadFile reads a regular file of at most MaxFileSize bytes.
func ReadFile(path string) ([]byte, error) { return safefile.ReadFile(path, MaxFileSize) }
