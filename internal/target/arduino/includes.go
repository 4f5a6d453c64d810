package arduino

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"oledsnake/internal/lazyregexp"
)

// resolver follows #include lines without evaluating conditionals, to find every library that a file may use.
// The compiler's dependency output then shows which of them it did use.
type resolver struct {
	board              string
	projectDirectories []string
	coreDirectory      string
	// searchPath has the directories that are searched for libraries, in order.
	searchPath []string
	// preferredLibraries override the core's headers, and otherLibraries do not.
	preferredLibraries, otherLibraries []*library

	files    map[string]*scannedFile
	listings map[string][]string // the entry names of each directory
}

// newResolver returns the resolver of p, which searches preferredDirectories before the core.
func (p *Project) newResolver(preferredDirectories []string, coreDirectory string) *resolver {
	otherDirectories := slices.Concat(p.libraryDirectories, listSketchbookDirectories())
	r := &resolver{
		board:              p.Board,
		projectDirectories: p.includeDirectories,
		coreDirectory:      coreDirectory,
		searchPath:         slices.Concat(preferredDirectories, otherDirectories),
		files:              map[string]*scannedFile{},
		listings:           map[string][]string{},
	}
	for _, directory := range preferredDirectories {
		r.preferredLibraries = append(r.preferredLibraries, p.listLibraries(directory)...)
	}
	for index, directory := range otherDirectories {
		for _, l := range p.listLibraries(directory) {
			if p.isPlatformIO {
				l.precedence = index
			}
			if !slices.Contains(p.ignoredLibraries, l.name) {
				r.otherLibraries = append(r.otherLibraries, l)
			}
		}
	}
	return r
}

// scannedFile is what the resolver extracts from the text of a file.
type scannedFile struct {
	includes []include
	// usesPortRegisters means that the file may access pins through pointers.
	usesPortRegisters bool
}

type include struct {
	name     string
	isQuoted bool
}

// closure is everything that one source file may include.
type closure struct {
	libraries []*library
	// headers has the paths of the headers, in the order of their discovery.
	headers []string
	// misspellings maps each name that resolves only by ignoring case or backslashes to its file.
	misspellings map[string]string
}

var includePattern = lazyregexp.New(`^\s*#\s*include\s*(?:<([^>\n]+)>|"([^"\n]+)")`)

func (r *resolver) scanFile(path string) *scannedFile {
	const maxScannedSize = 4 << 20 // only font and image data is larger
	if scanned, ok := r.files[path]; ok {
		return scanned
	}
	var text []byte
	if file, err := os.Open(path); err == nil {
		text, _ = io.ReadAll(io.LimitReader(file, maxScannedSize))
		_ = file.Close()
	}
	scanned := &scannedFile{usesPortRegisters: bytes.Contains(text, []byte("putRegister"))}
	for line := range bytes.Lines(bytes.TrimPrefix(text, []byte("\uFEFF"))) {
		if !bytes.Contains(line, []byte("include")) {
			continue
		}
		if match := includePattern().FindSubmatch(line); match != nil {
			scanned.includes = append(scanned.includes, include{string(match[1]) + string(match[2]), match[2] != nil})
		}
	}
	r.files[path] = scanned
	return scanned
}

// findClosure follows forcedIncludes and the includes of sources, which belong to owner, or to the project if that is nil.
func (r *resolver) findClosure(owner *library, forcedIncludes []string, sources ...string) *closure {
	c := &closure{misspellings: map[string]string{}}
	if owner != nil {
		c.libraries = []*library{owner}
	}
	isVisited := map[string]bool{}
	var visit func(inc include, directory string)
	visitIncludes := func(path string) {
		for _, inc := range r.scanFile(path).includes {
			visit(inc, filepath.Dir(path))
		}
	}
	visit = func(inc include, directory string) {
		header := r.resolveInclude(c, inc, directory, false)
		if header == "" {
			header = r.resolveMisspelling(c, inc, directory)
		}
		if header != "" && !isVisited[header] {
			isVisited[header] = true
			c.headers = append(c.headers, header)
			visitIncludes(header)
		}
	}
	for _, name := range forcedIncludes {
		visit(include{name: name}, "")
	}
	for _, source := range sources {
		visitIncludes(source)
	}
	return c
}

// resolveMisspelling resolves inc as Windows does, and adds the result to c.misspellings.
func (r *resolver) resolveMisspelling(c *closure, inc include, directory string) string {
	// A lower-case system header, such as time.h, must not resolve to a library's Time.h.
	if slices.Contains(systemHeaders, inc.name) {
		return ""
	}
	header := r.resolveInclude(c, inc, directory, true)
	if header != "" {
		c.misspellings[inc.name] = header
	} else if lowerName := strings.ToLower(inc.name); slices.Contains(systemHeaders, lowerName) {
		c.misspellings[inc.name] = lowerName
	}
	return header
}

// resolveInclude returns the path of the header, or "". It adds the header's library, if any, to c.
func (r *resolver) resolveInclude(c *closure, inc include, directory string, ignoresCase bool) string {
	find := func(directories ...string) string {
		for _, directory := range directories {
			if path := r.findFile(directory, inc.name, ignoresCase); path != "" {
				return path
			}
		}
		return ""
	}
	findInLibraries := func(libraries []*library) (best string) {
		var bestLibrary *library
		var bestScore []int
		for _, l := range libraries {
			path := find(l.includeDirectories...)
			if path == "" {
				continue
			}
			if score := r.scoreLibrary(c, l, inc.name); slices.Compare(score, bestScore) > 0 {
				best, bestLibrary, bestScore = path, l, score
			}
		}
		isOverriddenByCore := best != "" && !bestLibrary.supportsBoard(r.board) && find(r.coreDirectory) != ""
		if best == "" || isOverriddenByCore {
			return ""
		}
		if !slices.Contains(c.libraries, bestLibrary) {
			c.libraries = append(c.libraries, bestLibrary)
		}
		return best
	}

	if filepath.IsAbs(inc.name) && isFile(inc.name) {
		return inc.name
	}
	if path := find(directory); path != "" && inc.isQuoted {
		return path
	}
	if path := find(r.projectDirectories...); path != "" {
		return path
	}
	if path := findInLibraries(r.preferredLibraries); path != "" {
		return path
	}
	if path := find(r.coreDirectory); path != "" {
		return path
	}
	return findInLibraries(r.otherLibraries)
}

var systemHeaders = strings.Fields("assert.h ctype.h errno.h float.h limits.h math.h signal.h stdio.h stdlib.h string.h strings.h time.h")

// scoreLibrary returns the criteria for choosing among the libraries that have header, most significant first.
// Of equal libraries, the first in the search order is chosen.
func (r *resolver) scoreLibrary(c *closure, l *library, header string) []int {
	toInt := map[bool]int{true: 1}
	return []int{
		-l.precedence, toInt[slices.Contains(c.libraries, l)], toInt[l.supportsBoard(r.board)], l.scoreName(header), toInt[l.isOptimizedFor(r.board)],
	}
}

// findFile returns the path of name within directory, or "". With ignoresCase it resolves name as Windows does.
func (r *resolver) findFile(directory, name string, ignoresCase bool) string {
	if ignoresCase {
		name = strings.ReplaceAll(name, `\`, "/")
	}
	for component := range strings.SplitSeq(name, "/") {
		if component != "." && component != ".." {
			names := r.listNames(directory)
			index := slices.IndexFunc(names, func(n string) bool { return n == component || ignoresCase && strings.EqualFold(n, component) })
			if index < 0 {
				return ""
			}
			component = names[index]
		}
		directory = filepath.Join(directory, component)
	}
	if !isFile(directory) {
		return ""
	}
	return directory
}

func (r *resolver) listNames(directory string) []string {
	names, ok := r.listings[directory]
	if !ok {
		entries, _ := os.ReadDir(directory)
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		r.listings[directory] = names
	}
	return names
}
