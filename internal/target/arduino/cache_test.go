package arduino

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTrimRemovesOnlyLeastRecentlyUsedEntries(t *testing.T) {
	c := &cache{directory: t.TempDir()}
	var entries []string
	for index, age := range []time.Duration{0, time.Hour, 2 * time.Hour, 3 * time.Hour} {
		entry, err := c.storeFiles(map[string]string{"a": strings.Repeat("x", 100_000+index)})
		require.NoError(t, err)
		require.NoError(t, os.Chtimes(entry, time.Time{}, time.Now().Add(-age)))
		entries = append(entries, entry)
	}
	c.findEntry(filepath.Base(entries[3]))
	c.trimToSize(350_000)
	assert.Equal(t, []bool{true, true, false, true},
		[]bool{isDirectory(entries[0]), isDirectory(entries[1]), isDirectory(entries[2]), isDirectory(entries[3])})
	c.trimToSize(0)
	assert.DirExists(t, entries[0], "an entry that is in use is kept")
	assert.NoDirExists(t, entries[1])
}

func TestCachePublishesOnlyCompleteEntries(t *testing.T) {
	c := &cache{directory: t.TempDir()}
	_, err := c.createEntry(func(directory string) (string, error) {
		require.NoError(t, os.WriteFile(filepath.Join(directory, "partial"), nil, 0o600))
		return "key", context.Canceled
	})
	require.ErrorIs(t, err, context.Canceled)
	assert.NoDirExists(t, filepath.Join(c.directory, "key"))

	var builds sync.WaitGroup
	for range 8 {
		builds.Go(func() {
			entry, err := c.storeFiles(map[string]string{"a": "1", "b/c": "2"})
			assert.FileExists(t, filepath.Join(entry, "b", "c"), "error: %v", err)
		})
	}
	builds.Wait()
	entries, err := os.ReadDir(c.directory)
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}

func TestFullDiskErrorNamesTheCache(t *testing.T) {
	c := &cache{directory: "cache"}
	for _, err := range []error{
		&fs.PathError{Op: "write", Path: "a", Err: syscall.ENOSPC},
		toolError{"Arduino.h:114:1: fatal error: cannot write PCH file: No space left on device"},
	} {
		require.ErrorContains(t, c.diagnoseFullDisk(err), "cannot write the build cache cache: no space left on device")
	}
	assert.Equal(t, context.Canceled, c.diagnoseFullDisk(context.Canceled))
}
