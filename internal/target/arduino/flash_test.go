package arduino

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/target/process"
)

func TestFlashRefusesWritesPastItsCapacity(t *testing.T) {
	f, err := loadFlash(filepath.Join(writeTree(t, map[string]string{"data/a/b.txt": "hello"}), "data"))
	require.NoError(t, err)
	assert.Equal(t, "ell", string(f.readFile(fileRequest{path: "/a/b.txt", offset: 1, count: 3}).Payload))
	half := make([]byte, flashCapacity/2)
	assert.NotZero(t, f.writeFile(fileRequest{path: "/x", data: half}).Result)
	assert.Zero(t, f.writeFile(fileRequest{path: "/y", data: half}).Result)
	f.removeFile(fileRequest{path: "/x"})
	assert.NotZero(t, f.writeFile(fileRequest{path: "/y", data: half}).Result)
}

func TestListingFollowsChanges(t *testing.T) {
	f, err := loadFlash(filepath.Join(writeTree(t, map[string]string{"data/b/c": "", "data/d": ""}), "data"))
	require.NoError(t, err)
	getFirstEntry := func(count int64) string { return string(f.listDirectory(fileRequest{path: "/", count: count}).Payload) }
	assert.Equal(t, []string{"/b", "/b/c"}, []string{getFirstEntry(0), getFirstEntry(1)})
	f.removeFile(fileRequest{path: "/b"})
	assert.Equal(t, "/d", getFirstEntry(0))
	f.writeFile(fileRequest{path: "/a"})
	assert.Equal(t, "/a", getFirstEntry(0))
}

// FuzzFlashRequests executes one file request for each line of its input, which starts with the operation and the mode.
func FuzzFlashRequests(f *testing.F) {
	const header = "\x01\x00\x00\x00\x04\x00\x00\x00"
	f.Add([]byte("\x02\x00" + header + "/a/b\x00data\n\x01\x00" + header + "/a/b\n\x04\x00" + header + "/\n\x03\x00" + header + "/a"))
	f.Add([]byte("\x02\x02" + header + "/d\n\x02\x01" + header + "settings/key\x00value\n\x00\x00" + header + "/d"))
	f.Fuzz(func(t *testing.T, lines []byte) {
		files, err := loadFlash(filepath.Join("testdata", "api", "data"))
		require.NoError(t, err)
		handlers := []func(fileRequest) process.Reply{files.statFile, files.readFile, files.writeFile, files.removeFile, files.listDirectory}
		for line := range bytes.SplitSeq(lines, []byte("\n")) {
			if len(line) >= 2 {
				adaptFileHandler(handlers[int(line[0])%len(handlers)])(process.Request{A: line[1], Payload: line[2:]})
			}
		}
		expectedSize := -entrySize // the root directory takes no space
		for _, entry := range files.entries {
			expectedSize += entrySize + len(entry.content)
		}
		assert.Equal(t, expectedSize, files.usedSize)
	})
}
