// Package syntax parses layout source into statements, which can be evaluated repeatedly.
package syntax

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"oledsnake/internal/diag"
	"oledsnake/internal/layout/expr"
	"oledsnake/internal/oled"
	"oledsnake/internal/script"
)

// File is a parsed layout or include file.
type File struct {
	Path       string
	Statements []Statement
	// Sprites maps the line number of each sprite statement to its bitmap.
	Sprites map[int32]*oled.Bitmap
	// HasConditionalTheme is set if a block contains a theme or include statement.
	HasConditionalTheme bool

	words []*Word // the words of all statements, concatenated
}

// Words returns a statement's operands, in order, and then its options.
func (f *File) Words(s *Statement) []*Word { return f.words[s.wordStart:s.wordEnd] }

// Statement is one parsed line. The struct is compact, because a layout may have millions of lines.
type Statement struct {
	wordStart, wordEnd int32 // index range in File.words
	Line               int32
	// BodyLength is the number of following statements that are in the block of an if, else or repeat statement.
	BodyLength   int32
	OperandCount int32
	Command      Command
	// Invalid is set if a syntax error prevents evaluation.
	Invalid bool
}

// EstimateSize returns the approximate source size of s in bytes.
func (f *File) EstimateSize(s *Statement) int {
	size := len(s.Command.String()) + len("\n")
	for _, w := range f.Words(s) {
		size += len(" ") + len(w.Key) + len(w.Text)
	}
	return size
}

// Word is an operand or an option. Identical words are interned.
type Word struct {
	script.Word
	// Template is nil if the word has no braces.
	Template *expr.Template
}

// maxCacheSize is the maximum number of entries in the word cache and in the line cache.
const maxCacheSize = 1 << 13

type parser struct {
	*script.Scanner
	log       *diag.Log
	file      *File
	wordCache map[script.Word]*Word
	lineCache map[string]Statement
	blocks    []openBlock
}

// Parse returns the statements in data and adds syntax errors to log. It returns nil after a fatal error or if ctx is
// cancelled.
func Parse(ctx context.Context, path string, data []byte, log *diag.Log) *File {
	const minLineLength = len("clear\n")
	lines := min(bytes.Count(data, []byte("\n"))+1, len(data)/minLineLength)
	p := &parser{
		Scanner:   script.NewScanner(path, bytes.NewReader(data), log),
		file:      &File{Path: path, Statements: make([]Statement, 0, lines), Sprites: map[int32]*oled.Bitmap{}},
		log:       log,
		wordCache: map[script.Word]*Word{},
		lineCache: map[string]Statement{},
	}
	for ctx.Err() == nil && p.Scan() {
		p.parseLine()
	}
	p.closeUnterminatedBlocks()
	if p.IsAborted() || ctx.Err() != nil {
		return nil
	}
	return p.file
}

func (p *parser) parseLine() {
	if s, cached := p.lineCache[string(p.Bytes())]; cached {
		s.Line = int32(p.Line)
		p.addStatement(s)
		return
	}
	words, err := script.SplitKeepingHash(p.Bytes())
	if err != nil {
		p.Fail(err)
	}
	if len(words) == 0 || p.parseElseIf(words) {
		return
	}
	name := strings.ToLower(words[0].String())
	command, isKnown := findCommand(name)
	if !isKnown {
		p.Fail(newUnknownCommandError(name))
		return
	}
	s := p.parseStatement(command, words[1:])
	switch {
	case command == Sprite:
		p.file.Sprites[s.Line] = p.parseSprite()
	case len(p.lineCache) < maxCacheSize && !p.log.HasError(): // an invalid line must be reported at each occurrence
		p.lineCache[string(p.Bytes())] = s
	}
	p.addStatement(s)
}

// parseStatement partitions words into the operands and options of command c.
func (p *parser) parseStatement(c Command, words []script.Word) Statement {
	s := Statement{Line: int32(p.Line), Command: c, wordStart: int32(len(p.file.words))}
	expectedCount := len(grammars[c].operands)
	if c.acceptsOff() && len(words) == 1 {
		expectedCount = 1
	}
	if c == List {
		expectedCount = max(expectedCount, len(words))
	}
	seen := map[string]bool{}
	for _, w := range words {
		needsOperand := int(s.OperandCount) < expectedCount
		if needsOperand && w.Key != "" && c != State && len(grammars[c].options) == 0 {
			w = script.Word{Text: w.String()} // the command has no options, so a=b is an operand
		}
		if needsOperand && w.Key == "" {
			p.file.words = slices.Insert(p.file.words, int(s.wordStart)+int(s.OperandCount), p.internWord(&s, w))
			s.OperandCount++
			continue
		}
		name, ok := getOptionName(c, w)
		if !ok {
			p.Fail(c.NewArgumentError(w))
			if c == If { // the remaining words are part of the same condition
				break
			}
			continue
		}
		if seen[name] && name != "" {
			p.Fail(fmt.Errorf("duplicate option %s; remove one occurrence", name))
		}
		seen[name] = true
		if w.Key != "" {
			w.Key = name
		}
		p.file.words = append(p.file.words, p.internWord(&s, w))
	}
	s.wordEnd = int32(len(p.file.words))
	if int(s.OperandCount) < expectedCount {
		p.Fail(c.NewUsageError())
		s.Invalid = true
	}
	return s
}

// getOptionName returns the name of the option that w sets, or "" if w is a template that must be evaluated first.
func getOptionName(c Command, w script.Word) (name string, ok bool) {
	switch {
	case c == State:
		return w.Key, true
	case w.Key != "":
		return strings.ToLower(w.Key), c.hasOption(w.Key)
	case expr.IsLiteral(w.Text):
		return strings.ToLower(w.Text), c.HasFlag(w.Text)
	}
	return "", true
}

// internWord returns the cached Word for source, parsing its template on first use.
func (p *parser) internWord(s *Statement, source script.Word) *Word {
	if w, ok := p.wordCache[source]; ok {
		return w
	}
	w := &Word{Word: source}
	if !expr.IsLiteral(w.Text) {
		var err error
		w.Template, err = expr.ParseTemplate(w.Text, keywordsByOption[w.Key]...)
		if err != nil {
			p.Fail(err)
			s.Invalid = true
			return w
		}
	}
	if len(p.wordCache) < maxCacheSize {
		p.wordCache[source] = w
	}
	return w
}
