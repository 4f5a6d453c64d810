//go:build unix

package safefile

import (
	"io"
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var memoFormat = Format{Description: "a memo", Matches: matchPrefix("memo"), Forceable: true}

// enterDirectoryWithFile changes to a temporary directory that contains "file", with text as its content.
func enterDirectoryWithFile(t *testing.T, text string) {
	t.Helper()
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("file", []byte(text), 0o600))
}

func assertFileContent(t *testing.T, expected string) {
	t.Helper()
	text, err := os.ReadFile("file")
	require.NoError(t, err)
	assert.Equal(t, expected, string(text))
}

func assertFileCount(t *testing.T, expected int) {
	t.Helper()
	entries, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Len(t, entries, expected)
}

// newContentWriter returns a function that writes text and returns result.
func newContentWriter(text string, result error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, _ = io.WriteString(w, text)
		return result
	}
}

func TestWriteIsAtomic(t *testing.T) {
	enterDirectoryWithFile(t, "old")
	require.NoError(t, os.Symlink("file", "link"))

	require.ErrorIs(t, Write("link", newContentWriter("half", io.ErrUnexpectedEOF)), io.ErrUnexpectedEOF)
	assertFileContent(t, "old")

	require.NoError(t, Write("link", newContentWriter("new", nil)))
	assertFileContent(t, "new")
	info, err := os.Stat("file")
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())
	assertFileCount(t, 2)
}

func TestAnInputIsNeverReplaced(t *testing.T) {
	enterDirectoryWithFile(t, "memo")
	require.NoError(t, os.Symlink("file", "soft"))
	require.NoError(t, os.Symlink(".", "here"))
	require.NoError(t, os.Link("file", "hard"))
	names := []string{"file", "./file", "soft", "hard", "here/here/soft"}
	for _, input := range names {
		guard := Guard{Force: true}
		guard.AddInput(input)
		for _, output := range names {
			require.ErrorContains(t, guard.Write(output, memoFormat, newContentWriter("new", nil)), output+" is being read")
			require.ErrorContains(t, guard.Remove(output, memoFormat), "is being read")
		}
	}
	assertFileContent(t, "memo")
}

func TestInputRegisteredAfterCreateIsNotReplaced(t *testing.T) {
	enterDirectoryWithFile(t, "memo")
	var guard Guard
	f, err := guard.Create("file", memoFormat)
	require.NoError(t, err)
	guard.AddInput("file")
	require.ErrorContains(t, f.Commit(), "is being read")
	assertFileContent(t, "memo")
	assertFileCount(t, 1)
}

func TestOutputReplacesOnlyEmptyOrMatchingFiles(t *testing.T) {
	for existing, expected := range map[string]string{"": "new", "memo": "new", "other": "other"} {
		enterDirectoryWithFile(t, existing)
		err := new(Guard).Write("file", memoFormat, newContentWriter("new", nil))
		if expected == existing {
			require.ErrorContains(t, err, "file is not a memo, so it is not replaced")
		}
		assertFileContent(t, expected)
	}
}

func TestCreateDoesNotBlockOnNamedPipe(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, syscall.Mkfifo("pipe", 0o600))
	var guard Guard
	_, err := guard.Create("pipe", memoFormat)
	require.EqualError(t, err, "cannot write pipe: the named pipe has no reader; start the reader first")

	reader, err := os.OpenFile("pipe", os.O_RDONLY|syscall.O_NONBLOCK, 0)
	require.NoError(t, err)
	defer reader.Close()
	f, err := guard.Create("pipe", memoFormat)
	require.NoError(t, err)
	_, _ = f.WriteString("content")
	require.NoError(t, f.Commit())
	text, err := io.ReadAll(reader)
	require.NoError(t, err)
	assert.Equal(t, "content", string(text))
}

func TestWriteRemovesOnlyStaleTemporaryFiles(t *testing.T) {
	dir := t.TempDir()
	pending, err := new(Guard).Create(dir+"/pending", memoFormat)
	require.NoError(t, err)
	stalePath := dir + "/.oledsnake-00000000000000ab.tmp"
	otherPaths := []string{dir + "/.oledsnake-notes.tmp", dir + "/.oledsnake-ab.tmp", stalePath + ".tmp", dir + "/a.tmp"}
	for _, path := range append(otherPaths, stalePath) {
		require.NoError(t, os.WriteFile(path, nil, 0o600))
	}

	// Another spelling of the directory is cleaned again, as it would be by another process.
	require.NoError(t, Write(dir+"/./file", newContentWriter("new", nil)))
	assert.NoFileExists(t, stalePath)
	for _, path := range otherPaths {
		assert.FileExists(t, path)
	}
	require.NoError(t, pending.Commit())
}

func TestClosedTemporaryFileIsKeptUntilItsRename(t *testing.T) {
	dir := t.TempDir()
	pending, err := new(Guard).Create(dir+"/pending", memoFormat)
	require.NoError(t, err)
	defer pending.Abort()
	require.NoError(t, pending.flushAndClose())
	removeStaleFiles(dir + "/")
	assert.FileExists(t, pending.file.Name())
}
