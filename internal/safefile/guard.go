package safefile

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
)

// headSize is the maximum number of bytes passed to Format.Matches.
const headSize = 1 << 20

// Guard enforces the overwrite policy: an output never replaces an input file, under any path or link, nor a file
// that its Format does not match.
//
// The policy is checked when an output is opened and again before the rename, so the caller must register all inputs
// before committing any output. Standard input is always an input. The zero value is usable, and is safe for
// concurrent use.
type Guard struct {
	// Force allows a Forceable format to overwrite any file except an input.
	Force bool

	mutex   sync.Mutex
	pending []string             // input paths awaiting os.Stat, which is deferred until an output exists
	inputs  map[fileKey][]string // resolved input paths
}

// AddInput registers path as an input file.
func (g *Guard) AddInput(path string) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.pending = append(g.pending, path)
}

// Write atomically replaces path with the output of writeContent, if the policy allows it. If path is a named pipe,
// Write blocks until the pipe has a reader.
func (g *Guard) Write(path string, format Format, writeContent func(io.Writer) error) error {
	return writeFile(path, g.newPolicy(path, format), writeContent)
}

// Create opens an output for incremental writing. The caller must call Commit or Abort. A named pipe without a reader
// is an error, because blocking would hang an interactive session.
func (g *Guard) Create(path string, format Format) (*File, error) {
	return createFile(path, openNonblocking, g.newPolicy(path, format))
}

func (g *Guard) newPolicy(path string, format Format) policy {
	return policy{check: func() error { return g.CheckOutput(path, format) }, skipsSync: format.Regenerable}
}

// Remove deletes path, if the policy allows overwriting it.
func (g *Guard) Remove(path string, format Format) error {
	if err := g.CheckOutput(path, format); err != nil {
		return err
	}
	return os.Remove(path)
}

// CheckOutput returns an error if the policy forbids overwriting path, given the inputs registered so far.
func (g *Guard) CheckOutput(path string, format Format) error {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // no regular file can be lost, and opening path reports the error
	}
	if g.isInput(info) {
		return fmt.Errorf("%s is being read as an input and cannot be an output; choose another path", path)
	}
	if info.Size() == 0 || isStream(info) || g.Force && format.Forceable {
		return nil
	}
	head, err := ReadHead(path, headSize)
	if err != nil {
		return fmt.Errorf("cannot read %s to check its format before overwriting: %w", path, err)
	}
	if format.Matches(path, head) {
		return nil
	}
	fix := "delete the file"
	if format.Forceable {
		fix = "pass --force"
	}
	return fmt.Errorf("%s is not %s, so it is not replaced; choose another path, or %s", path, format.Description, fix)
}

func (g *Guard) isInput(info fs.FileInfo) bool {
	if isOpenAs(os.Stdin, info) {
		return true
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.resolvePending()
	return slices.ContainsFunc(g.inputs[getFileKey(info)], func(path string) bool {
		input, err := os.Stat(path)
		return err == nil && os.SameFile(input, info)
	})
}

func (g *Guard) resolvePending() {
	if g.inputs == nil {
		g.inputs = map[fileKey][]string{}
	}
	slices.Sort(g.pending)
	for _, path := range slices.Compact(g.pending) {
		if info, err := os.Stat(path); err == nil {
			id := getFileKey(info)
			g.inputs[id] = append(g.inputs[id], path)
		}
	}
	g.pending = nil
}
