package eval

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"oledsnake/internal/asset"
	"oledsnake/internal/diag"
	"oledsnake/internal/layout/syntax"
	"oledsnake/internal/oled"
	"oledsnake/internal/script"
)

const (
	maxIncludeDepth = 16
	// maxIncludedLineCount bounds exponential expansion by nested includes.
	maxIncludedLineCount = 1_000_000
)

// fileCache caches parsed files across statements and states.
type fileCache struct {
	onInputFile func(path string)
	layouts     cache[string, *syntax.File]
	fonts       cache[string, *oled.Font]
	assets      cache[string, *asset.File]
	bitmaps     cache[imageKey, asset.Images]
	// statements has each file's statements, excluding state statements.
	statements map[*syntax.File][]syntax.Statement
}

func newFileCache(onInputFile func(path string)) *fileCache {
	return &fileCache{
		onInputFile: onInputFile,
		layouts:     cache[string, *syntax.File]{},
		fonts:       cache[string, *oled.Font]{},
		assets:      cache[string, *asset.File]{},
		bitmaps:     cache[imageKey, asset.Images]{},
		statements:  map[*syntax.File][]syntax.Statement{},
	}
}

type cache[K comparable, V any] map[K]cacheEntry[V]

type cacheEntry[V any] struct {
	value V
	err   error
}

func (c cache[K, V]) getOrLoad(key K, load func() (V, error)) (V, error) {
	entry, ok := c[key]
	if !ok {
		entry.value, entry.err = load()
		c[key] = entry
	}
	return entry.value, entry.err
}

func (f *fileCache) openAsset(path string) (*asset.File, error) {
	return f.assets.getOrLoad(path, func() (*asset.File, error) {
		f.onInputFile(asset.FontPath(path))
		return asset.Open(path)
	})
}

// filterStatements returns the statements of file without the state statements. Only the prescan needs those, and
// evaluating them for every state would take quadratic time.
func (f *fileCache) filterStatements(file *syntax.File) []syntax.Statement {
	statements, ok := f.statements[file]
	if !ok {
		isState := func(s syntax.Statement) bool { return s.Command == syntax.State }
		statements = file.Statements
		if slices.ContainsFunc(statements, isState) {
			statements = slices.DeleteFunc(slices.Clone(statements), isState)
		}
		f.statements[file] = statements
	}
	return statements
}

// resolvePath resolves name relative to the directory of the file that contains the current statement.
func (e *evaluator) resolvePath(name string) string {
	directory, _ := filepath.Split(e.pos.File)
	return script.ResolvePath(directory, name)
}

// wrapFileError prefixes err with the file name, unless err already has a source position.
func wrapFileError(name string, err error) error {
	if _, hasPosition := errors.AsType[diag.Diagnostic](err); hasPosition || err == nil {
		return err
	}
	return fmt.Errorf("%s: %w", name, diag.Cause(err))
}

func (e *evaluator) executeInclude(name string) {
	path := e.resolvePath(name)
	f, err := e.files.layouts.getOrLoad(path, func() (*syntax.File, error) { return e.parseInclude(path) })
	switch {
	case err != nil:
		e.fail(wrapFileError(name, err))
	case f == nil: // syntax.Parse has reported a fatal error
		e.aborted = true
	case slices.Contains(e.includeStack, f):
		e.fail(fmt.Errorf("%s includes itself", name))
	case len(e.includeStack) > maxIncludeDepth:
		e.fail(diag.FatalError(fmt.Sprintf("%s is nested deeper than the limit of %d includes", name, maxIncludeDepth)))
	case e.includedLineCount+len(f.Statements) > maxIncludedLineCount:
		e.fail(diag.FatalError("included files exceed the limit of 1,000,000 lines"))
	default:
		e.includedLineCount += len(f.Statements)
		e.executeFile(f)
	}
}

// parseInclude reads and parses path. If path is an alias of a file on the include stack, it returns that file.
func (e *evaluator) parseInclude(path string) (*syntax.File, error) {
	e.files.onInputFile(path)
	for _, includer := range e.includeStack {
		if isSameFile(path, includer.Path) {
			return includer, nil
		}
	}
	data, err := asset.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return syntax.Parse(e.ctx, path, data, e.report.Log()), nil
}

func isSameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

func (e *evaluator) loadFont(name string) (*oled.Font, error) {
	if font := oled.BuiltinFont(strings.ToLower(name)); font != nil {
		return font, nil
	}
	path := e.resolvePath(name)
	font, err := e.files.fonts.getOrLoad(path, func() (*oled.Font, error) { return asset.LoadFont(path, e.files.openAsset) })
	return font, wrapFileError(name, err)
}
