package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// temporaryNameFormat formats the name of a temporary file from a random number.
const temporaryNameFormat = ".oledsnake-%016x.tmp"

// temporaryFiles tracks the uncommitted temporary files of this process. Each is locked while it exists, which
// distinguishes it from the file of a process that was killed.
var temporaryFiles = struct {
	sync.Mutex
	unlockByPath       map[string]func()
	cleanedDirectories map[string]bool
}{unlockByPath: map[string]func(){}, cleanedDirectories: map[string]bool{}}

// resolveSymlinks returns the final target of an acyclic symlink chain. The target need not exist. Paths are not
// cleaned, because cleaning changes the meaning of ".." after a directory symlink.
func resolveSymlinks(path string) string {
	for {
		link, err := os.Readlink(path)
		if err != nil {
			return path
		}
		if !filepath.IsAbs(link) {
			dir, _ := filepath.Split(path)
			link = dir + link
		}
		path = link
	}
}

// createTemporary creates a file in the directory of target, so that the rename stays on one file system. The first
// call for a directory removes the stale temporary files in it.
func createTemporary(target string) (*os.File, error) {
	dir, _ := filepath.Split(target)
	temporaryFiles.Lock()
	defer temporaryFiles.Unlock()
	if !temporaryFiles.cleanedDirectories[dir] {
		temporaryFiles.cleanedDirectories[dir] = true
		removeStaleFiles(dir)
	}
	for {
		path := dir + fmt.Sprintf(temporaryNameFormat, rand.Uint64())
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return nil, err
		}
		unlock := lockTemporary(file)
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			temporaryFiles.unlockByPath[path] = unlock
			return file, nil
		}
		// Another process removed the file as stale before it was locked.
		unlock()
		_ = file.Close()
	}
}

// removeStaleFiles removes the temporary files that no process is writing from dir, which is empty or ends in a
// separator. Errors are ignored, because they do not affect the output.
func removeStaleFiles(dir string) {
	directory, err := os.Open(dir + ".")
	if err != nil {
		return
	}
	defer directory.Close()
	entries, _ := directory.ReadDir(-1) // os.ReadDir would also sort
	for _, entry := range entries {
		if isTemporaryName(entry.Name()) && entry.Type().IsRegular() {
			removeIfStale(dir + entry.Name())
		}
	}
}

func isTemporaryName(name string) bool {
	if !strings.HasSuffix(name, ".tmp") { // avoids the cost of Sscanf in a large directory
		return false
	}
	var number uint64
	_, err := fmt.Sscanf(name, temporaryNameFormat, &number)
	return err == nil && name == fmt.Sprintf(temporaryNameFormat, number)
}

// removeTemporary removes path if createTemporary created it.
func removeTemporary(path string) {
	temporaryFiles.Lock()
	defer temporaryFiles.Unlock()
	if unlock, ok := temporaryFiles.unlockByPath[path]; ok {
		_ = os.Remove(path)
		unlock()
		delete(temporaryFiles.unlockByPath, path)
	}
}

// AbortAll removes all temporary files and blocks the creation of new ones. Call it only before exiting.
func AbortAll() {
	temporaryFiles.Lock() // held until the process exits
	for path := range temporaryFiles.unlockByPath {
		_ = os.Remove(path)
	}
}
