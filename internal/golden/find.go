package golden

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"oledsnake/internal/safefile"
	"oledsnake/internal/source"
	"oledsnake/internal/source/goldenfile"
)

const (
	separator = string(filepath.Separator)
	// headSize is the number of bytes read to detect a file's format.
	headSize = 16 << 10
)

// FindCases returns the unique cases under paths, sorted by source path. A path with no cases, and a golden with no
// source, each become a failing case.
func FindCases(paths []string) Suite {
	f := finder{cases: map[string]testCase{}, directories: map[string]bool{}}
	for _, path := range paths {
		f.addPath(path)
	}
	byPath := func(a, b testCase) int { return strings.Compare(a.source.Path, b.source.Path) }
	return Suite{cases: slices.SortedFunc(maps.Values(f.cases), byPath), paths: paths, skippedCount: f.skippedCount}
}

// finder keys its maps by resolved paths, because symlinks can create duplicates and cycles.
type finder struct {
	cases        map[string]testCase // keyed by the source's resolved directory and base name
	directories  map[string]bool     // true if the directory or a subdirectory contains a case
	skippedCount int
}

// addPath adds the cases for one command-line argument.
func (f *finder) addPath(path string) {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		if !f.addDirectory(path) {
			f.cases[safefile.ResolveDirectory(path)] = newFailingCase(path,
				"no sources found: no .layout, .replay, .scenario or .trace, and no image with a golden")
		}
		return
	}
	c := newFileCase(path)
	switch {
	case err != nil:
		c.openErr = err
	case hasExtension(path, goldenfile.Extension):
		c = newCaseForGolden(path)
	case hasExtension(path, goldenfile.FramesExtension):
		c = newFailingCase(path, "a .frames file has no source file; run its Go test, or pipe its program into: "+
			"oledsnake check - --golden "+quoteShellPath(path))
	case c.source.IsPipe():
		c.origin = fromPipe
	}
	dir, name := filepath.Split(c.source.Path)
	f.cases[filepath.Join(safefile.ResolveDirectory(dir), name)] = c
}

// addDirectory adds the cases under path recursively, and reports whether there are any.
func (f *finder) addDirectory(path string) bool {
	dir := strings.TrimSuffix(filepath.FromSlash(path), separator) + separator
	resolved := safefile.ResolveDirectory(dir)
	if hasCases, seen := f.directories[resolved]; seen {
		return hasCases
	}
	f.directories[resolved] = false
	addCase := func(c testCase) {
		f.cases[filepath.Join(resolved, filepath.Base(c.source.Path))] = c
		f.directories[resolved] = true
	}

	entries, err := os.ReadDir(dir)
	if err != nil {
		addCase(testCase{source: source.Source{Path: path}, openErr: err})
	}
	if path == "." {
		dir = ""
	}
	goldens := indexGoldens(dir, entries)
	for _, entry := range entries {
		c := newFileCase(dir + entry.Name())
		mode, err := getFileMode(c.source.Path, entry)
		golden, hasGolden := goldens[c.source.Path]
		switch {
		case mode.IsDir():
			if entry.Name() != ".git" && f.addDirectory(c.source.Path) {
				f.directories[resolved] = true
			}
		case hasExtension(entry.Name(), goldenfile.FramesExtension):
			f.skippedCount++
		case isScript(c.source.Path), hasGolden && c.source.Kind().IsAsset():
			if hasGolden {
				c.goldenPath = golden
				delete(goldens, c.source.Path)
			}
			c.openErr = err
			if err == nil && !mode.IsRegular() {
				c.openErr = safefile.ErrNotRegular
			}
			addCase(c)
		}
	}
	for _, golden := range goldens {
		addCase(newCaseForGolden(golden))
	}
	return f.directories[resolved]
}

// indexGoldens maps the expected source path of each oledsnake golden in entries to the golden's path.
func indexGoldens(dir string, entries []fs.DirEntry) map[string]string {
	goldens := map[string]string{}
	for _, entry := range entries {
		if !hasExtension(entry.Name(), goldenfile.Extension) || entry.IsDir() {
			continue
		}
		if golden := dir + entry.Name(); isOledsnakeGolden(golden) {
			goldens[getSourcePath(golden)] = golden
		}
	}
	return goldens
}

// isOledsnakeGolden distinguishes oledsnake's goldens from other tools' .golden files. The content test is stricter
// when the file name does not identify a source format.
func isOledsnakeGolden(golden string) bool {
	path := getSourcePath(golden)
	if isScript(path) {
		return true
	}
	mayBeAsset := source.Source{Path: path}.Kind().IsAsset()
	head, err := safefile.ReadHead(golden, headSize)
	switch {
	case err != nil:
		return mayBeAsset // the comparison reports the read error
	case mayBeAsset:
		return goldenfile.ResemblesGolden(head)
	}
	return goldenfile.IsGolden(head)
}

// newCaseForGolden returns the case that checks golden, or a failing case if golden has no source.
func newCaseForGolden(golden string) testCase {
	c := newFileCase(getSourcePath(golden))
	c.goldenPath = golden
	if !isScript(c.source.Path) && !c.source.Kind().IsAsset() {
		return newFailingCase(golden, fmt.Sprintf(
			"this golden has no source; rename it to %s if its source is a pipe, or delete it",
			c.source.Path+goldenfile.FramesExtension))
	}
	if info, err := os.Stat(c.source.Path); err != nil || info.IsDir() {
		return newFailingCase(c.source.Path, fmt.Sprintf(
			"the source is missing, but its golden %s exists; delete the golden, or restore the source", golden))
	}
	return c
}

// newFileCase returns the case for the source at path, with the default golden path.
func newFileCase(path string) testCase {
	return testCase{origin: fromFile, source: source.Source{Path: path}, goldenPath: path + goldenfile.Extension}
}

func newFailingCase(path, text string) testCase {
	return testCase{origin: noSource, source: source.Source{Path: path}, failureMessage: text}
}

func getSourcePath(golden string) string { return golden[:len(golden)-len(goldenfile.Extension)] }

func hasExtension(path, extension string) bool {
	return strings.EqualFold(filepath.Ext(path), extension)
}

// isScript classifies path by its extension. A file named "-" is not treated as standard input.
func isScript(path string) bool {
	return path != source.Stdin && source.Source{Path: path}.Kind().IsScript()
}

// getFileMode returns the file type of entry, following symlinks.
func getFileMode(path string, entry fs.DirEntry) (fs.FileMode, error) {
	if entry.Type() != fs.ModeSymlink {
		return entry.Type(), nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return entry.Type(), err
	}
	return info.Mode(), nil
}
