package arduino

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"oledsnake/internal/diag"
	"oledsnake/internal/safefile"
)

// Program is a built sketch.
type Program struct {
	project    *Project
	executable string
	// Inputs has the files of the project and its libraries that the build read.
	Inputs []string
	// Diagnostics describe the settings of the project and its libraries that the build did not apply.
	Diagnostics []diag.Diagnostic
}

// builder is the state of one build.
type builder struct {
	*compiler
	*resolver
	project *Project
	// preludes has a func() (artifact, error) for each set of macros, which precompiles Arduino.h once.
	preludes sync.Map

	// mutex guards the resolver and the fields below.
	mutex         sync.Mutex
	usedLibraries map[*library]bool
	// results has an entry for each source file that is queued.
	results map[string]*compileResult
	jobs    sync.WaitGroup
}

type compileResult struct {
	artifact
	err error
	// rank orders objects on the link line, and errors by relevance.
	rank int
}

// The ranks of source files.
const (
	rankCore = iota
	rankProject
	rankLibrary
)

// CheckCompiler returns an error that states what to install if there is no C++ compiler.
func CheckCompiler() error {
	_, err := findCompilerCommand()
	return err
}

// Build compiles p with the libraries that it includes. libraryDirectories are searched first.
// A compile error is a diag.Diagnostic. With any error, the Program cannot start.
func (p *Project) Build(ctx context.Context, libraryDirectories []string) (*Program, error) {
	program := &Program{project: p}
	b, err := newBuilder(ctx, p, libraryDirectories)
	if err != nil {
		return program, err
	}
	defer b.cache.trimPeriodically()
	err = b.queueProject(ctx)
	b.jobs.Wait()
	program.Inputs = b.listUserFiles()
	program.Diagnostics = b.listDiagnostics()
	if err == nil {
		program.executable, err = b.linkResults(ctx)
	}
	return program, appendDiagnostics(b.diagnoseError(b.cache.diagnoseFullDisk(err)), program.Diagnostics)
}

func newBuilder(ctx context.Context, p *Project, libraryDirectories []string) (*builder, error) {
	c, err := newCompiler(ctx)
	if err != nil {
		return nil, err
	}
	coreRoot, err := c.cache.storeFiles(loadCoreFiles())
	if err != nil {
		return nil, c.cache.diagnoseFullDisk(err)
	}
	preferredDirectories := make([]string, len(libraryDirectories))
	for i, directory := range libraryDirectories {
		preferredDirectories[i] = safefile.ResolveDirectory(directory)
	}
	return &builder{
		compiler:      c,
		resolver:      p.newResolver(preferredDirectories, filepath.Join(coreRoot, "include")),
		project:       p,
		usedLibraries: map[*library]bool{},
		results:       map[string]*compileResult{},
	}, nil
}

// queueProject starts the compilation of the project and the core. Each result may queue libraries.
func (b *builder) queueProject(ctx context.Context) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if len(b.project.tabs) > 0 {
		source, err := b.storeJoinedTabs()
		if err != nil {
			return err
		}
		b.queueSource(ctx, source, nil, append([]string{filepath.Join(b.coreDirectory, "WProgram.h")}, b.project.tabs...)...)
	}
	for _, source := range b.project.sources {
		b.queueSource(ctx, source, nil, source)
	}
	sources, err := listFiles(filepath.Join(b.coreDirectory, "..", "runtime"), false)
	for _, source := range slices.DeleteFunc(sources, func(path string) bool { return !isSource(path) }) {
		flags := slices.Concat(b.selectFlags(source), []string{"-O1", "-I", b.coreDirectory})
		b.startJob(source, rankCore, func() (artifact, error) {
			return b.compile(ctx, compilation{source: source, flags: flags, outputName: "object.o"})
		})
	}
	return err
}

func (b *builder) storeJoinedTabs() (string, error) {
	const name = "sketch.ino.cpp"
	var tabs []tab
	for _, path := range b.project.tabs {
		text, err := readText(path)
		if err != nil {
			return "", err
		}
		tabs = append(tabs, tab{path, text})
	}
	directory, err := b.cache.storeFiles(map[string]string{name: string(joinTabs(tabs))})
	return filepath.Join(directory, name), err
}

// startJob runs compile concurrently. The caller holds the mutex.
func (b *builder) startJob(source string, rank int, compile func() (artifact, error)) {
	result := &compileResult{rank: rank}
	b.results[source] = result
	b.jobs.Go(func() { result.artifact, result.err = compile() })
}

// queueSource starts the compilation of a file of owner, or of the project if that is nil. The caller holds the mutex.
// The includes of source are those of scannedFiles.
func (b *builder) queueSource(ctx context.Context, source string, owner *library, scannedFiles ...string) {
	u := &unit{source: source, owner: owner, flags: b.project.flags.addFlags(b.project.sourceFlags)}
	rank := rankProject
	if owner != nil {
		u.flags = b.project.flags.addFlags(owner.flags).removeMacros(owner.unflags)
		rank = rankLibrary
	}
	u.closure = b.findClosure(owner, u.flags.forcedIncludes, scannedFiles...)
	u.usesPortRegisters = b.scanFile(source).usesPortRegisters
	b.startJob(source, rank, func() (artifact, error) {
		flags, err := b.listUnitFlags(ctx, u)
		if err != nil {
			return artifact{}, err
		}
		object, err := b.compile(ctx, compilation{source, flags, "object.o", u.headers})
		if err != nil {
			return object, err
		}
		return object, b.queueUsedLibraries(ctx, u.libraries, object.inputs)
	})
}

// queueUsedLibraries starts the compilation of each candidate that has one of inputs.
func (b *builder) queueUsedLibraries(ctx context.Context, candidates []*library, inputs []string) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, l := range candidates {
		if b.usedLibraries[l] || !slices.ContainsFunc(inputs, func(path string) bool { return isWithin(path, l.directory) }) {
			continue
		}
		b.usedLibraries[l] = true
		sources, err := l.listSources()
		if err != nil {
			return err
		}
		for _, source := range sources {
			if b.results[source] == nil {
				b.queueSource(ctx, source, l, source)
			}
		}
	}
	return nil
}

// linkResults links the objects, or returns the error of the first source that failed.
func (b *builder) linkResults(ctx context.Context) (string, error) {
	sources := slices.Sorted(maps.Keys(b.results))
	slices.SortStableFunc(sources, func(x, y string) int { return b.findLinkRank(x) - b.findLinkRank(y) })
	var objects []string
	for _, source := range sources {
		if err := b.results[source].err; err != nil {
			return "", err
		}
		objects = append(objects, b.results[source].path)
	}
	return b.link(ctx, objects, checkImports)
}

// findLinkRank puts the joined tabs first in the project, so that the order of static constructors does not depend
// on the location of the cache.
func (b *builder) findLinkRank(source string) int {
	rank := 2 * b.results[source].rank
	if !isWithin(source, b.cache.directory) {
		rank++
	}
	return rank
}

func (b *builder) listDiagnostics() []diag.Diagnostic {
	diagnostics := slices.Clone(b.project.diagnostics)
	for _, l := range slices.Concat(b.preferredLibraries, b.otherLibraries) {
		if b.usedLibraries[l] {
			diagnostics = append(diagnostics, l.diagnostics...)
		}
	}
	return diagnostics
}

// listUserFiles returns the files that the resolver scanned, other than the core's.
func (b *builder) listUserFiles() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(b.files)), func(path string) bool { return isWithin(path, b.cache.directory) })
}

// Board returns the board for which p was built.
func (p *Program) Board() string { return p.project.Board }
