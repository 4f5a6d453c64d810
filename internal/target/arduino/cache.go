package arduino

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	// maxCacheSize is the size, in bytes, above which the least recently used entries are removed.
	maxCacheSize = 1 << 30
	// minEntryAge protects the entries that a concurrent build or a running sketch may be using.
	minEntryAge = 10 * time.Minute
)

// cache is a directory of immutable entries. Each is a subdirectory, named by the hash of its inputs, that appears
// by an atomic rename. Concurrent and killed builds therefore never see a partial entry.
type cache struct {
	directory string
	// fileHashes holds a func() string for each path. A cache value serves one build, so each file is read once.
	fileHashes sync.Map
}

// findCacheRoot returns the absolute path of $OLEDSNAKE_CACHE, or else the user's cache directory.
func findCacheRoot() (string, error) {
	if root := os.Getenv("OLEDSNAKE_CACHE"); root != "" {
		return filepath.Abs(root)
	}
	return os.UserCacheDir()
}

func openCache() (*cache, error) {
	root, err := findCacheRoot()
	if err != nil {
		return nil, fmt.Errorf("cannot find a directory for the build cache: %w; set OLEDSNAKE_CACHE", err)
	}
	c := &cache{directory: filepath.Join(root, "oledsnake", "sketches")}
	if err := os.MkdirAll(c.directory, 0o700); err != nil {
		return nil, fmt.Errorf("cannot create the build cache: %w", err)
	}
	return c, nil
}

// diagnoseFullDisk returns an error that names the cache if err, which may be a tool's, reports a full disk. Otherwise it returns err.
func (c *cache) diagnoseFullDisk(err error) error {
	if err == nil || !strings.Contains(strings.ToLower(err.Error()), syscall.ENOSPC.Error()) {
		return err
	}
	return fmt.Errorf("cannot write the build cache %s: %w; free disk space, or set OLEDSNAKE_CACHE", c.directory, syscall.ENOSPC)
}

// hashValues returns a key that is distinct for distinct values.
func hashValues(values ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", values))
	return hex.EncodeToString(sum[:16])
}

// hashFiles returns a key for the paths and contents of files.
func (c *cache) hashFiles(paths []string) string {
	hashes := make([]string, len(paths))
	for i, path := range paths {
		getHash, _ := c.fileHashes.LoadOrStore(path, sync.OnceValue(func() string { return hashFile(path) }))
		hashes[i] = getHash.(func() string)()
	}
	return hashValues(paths, hashes)
}

// hashFile returns the hash of a file's content, or "" if it cannot be read.
func hashFile(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return ""
	}
	return string(hash.Sum(nil))
}

// findEntry returns the directory of an entry and whether it exists, and records its use.
func (c *cache) findEntry(key string) (directory string, exists bool) {
	directory = filepath.Join(c.directory, key)
	return directory, os.Chtimes(directory, time.Time{}, time.Now()) == nil
}

// createEntry calls fill with an empty directory, and publishes that under the key that fill returns.
func (c *cache) createEntry(fill func(directory string) (key string, err error)) (string, error) {
	temporary, err := os.MkdirTemp(c.directory, "tmp-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(temporary)
	key, err := fill(temporary)
	if err != nil {
		return "", err
	}
	renameErr := os.Rename(temporary, filepath.Join(c.directory, key))
	if directory, exists := c.findEntry(key); exists { // a concurrent build may have published it first
		return directory, nil
	}
	return "", renameErr
}

// storeFiles returns the entry that has files, which maps relative paths to contents.
func (c *cache) storeFiles(files map[string]string) (string, error) {
	key := hashValues(files)
	if directory, exists := c.findEntry(key); exists {
		return directory, nil
	}
	return c.createEntry(func(directory string) (string, error) {
		for name, content := range files {
			path := filepath.Join(directory, name)
			if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
				return "", err
			}
			if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
				return "", err
			}
		}
		return key, nil
	})
}

// trimToSize removes the least recently used entries until the cache has at most maxSize bytes.
func (c *cache) trimToSize(maxSize int64) {
	var infos []fs.FileInfo
	entries, _ := os.ReadDir(c.directory)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var totalSize int64
	for _, info := range infos {
		path := filepath.Join(c.directory, info.Name())
		totalSize += measureTree(path)
		if totalSize > maxSize && time.Since(info.ModTime()) > minEntryAge {
			// The rename keeps a partly removed entry from being found.
			if removed := filepath.Join(c.directory, "tmp-"+rand.Text()); os.Rename(path, removed) == nil {
				_ = os.RemoveAll(removed)
			}
		}
	}
}

// trimPeriodically calls trimToSize unless a build has done so in the last minute.
func (c *cache) trimPeriodically() {
	timestampPath := filepath.Join(c.directory, "trimmed")
	if info, err := os.Stat(timestampPath); err == nil && time.Since(info.ModTime()) < time.Minute {
		return
	}
	_ = os.WriteFile(timestampPath, []byte("\n"), 0o600)
	c.trimToSize(maxCacheSize)
}

// measureTree returns the approximate disk usage of path and everything under it.
func measureTree(path string) (size int64) {
	const blockSize = 4096
	_ = filepath.Walk(path, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			size += max(info.Size(), blockSize)
		}
		return nil
	})
	return size
}
