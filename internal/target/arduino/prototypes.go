package arduino

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	"oledsnake/internal/ctext"
	"oledsnake/internal/lazyregexp"
)

// tab is an .ino file.
type tab struct {
	path string
	text string // with LF line endings
}

// declaration is a range of the joined tabs at file scope: a function, or everything up to a semicolon.
type declaration struct {
	start int
	// conditions has, for each enclosing conditional, its directives from #if to the current branch.
	conditions []string
	// name and signature are set for a function definition that can have a prototype.
	name, signature string
}

// joinTabs returns the C++ file for tabs. As in the Arduino IDE, a function can be used above its definition.
// Its prototype precedes the first declaration that uses it, so that the types of its parameters are most likely declared.
func joinTabs(tabs []tab) []byte {
	var source []byte
	var tabStarts []int
	for _, t := range tabs {
		tabStarts = append(tabStarts, len(source))
		source = append(append(source, t.text...), '\n')
	}
	formatLineDirective := func(offset int) string {
		index := sort.SearchInts(tabStarts, offset+1) - 1
		return fmt.Sprintf("\n#line %d %s\n", 1+bytes.Count(source[tabStarts[index]:offset], []byte("\n")), ctext.Quote(tabs[index].path))
	}

	insertions := map[int]string{}
	for _, start := range tabStarts {
		insertions[start] = ""
	}
	scan := scanDeclarations(ctext.MaskLiterals(source), ctext.MaskComments(source))
	for index, function := range scan.declarations {
		if function.name == "" {
			continue
		}
		for _, user := range scan.findUsers(function.name, index) {
			insertions[user.start] += "\n" + strings.Join(function.conditions, "") + formatLineDirective(function.start) +
				function.signature + ";" + strings.Repeat("\n#endif", len(function.conditions))
		}
	}

	output := []byte("#include <Arduino.h>")
	offsets := slices.Sorted(maps.Keys(insertions))
	for i, offset := range offsets {
		end := len(source)
		if i+1 < len(offsets) {
			end = offsets[i+1]
		}
		output = append(append(output, insertions[offset]+formatLineDirective(offset)...), source[offset:end]...)
	}
	return output
}

// declarationScan is the state and the result of scanDeclarations.
type declarationScan struct {
	declarations []declaration
	// occurrences has the indexes of the declarations in which each identifier occurs, in ascending order.
	occurrences map[string][]int
	// macroWords has the identifiers in #define lines, which any function may expand.
	macroWords map[string]bool

	conditionals []conditional
	depth        int  // of braces
	isOpen       bool // the last declaration has not ended
}

type conditional struct {
	directives string
	depth      int // at the #if; each branch starts from it
	isDisabled bool
}

var (
	tokenPattern = lazyregexp.New(`(?m)^[ \t]*#(?:.*\\\n)*.*|(?:\.|->|::)\s*\w+|[A-Za-z_]\w*|\d[\w\s,]*|[{};]`)
	wordPattern  = lazyregexp.New(`\w+`)
	// signaturePattern captures the name in a return type, a name and parameters that have no default values.
	signaturePattern = lazyregexp.New(`^(?:template\s*<[^()]*>\s*)?(?:__attribute__\s*\(\(.*?\)\)|[\w\s:<>,*&])*[\s*&](\w+)\s*\([^=#{}]*\)\s*$`)
)

// scanDeclarations splits source into declarations. code has its literals masked, and text only its comments.
func scanDeclarations(code, text []byte) *declarationScan {
	s := &declarationScan{occurrences: map[string][]int{}, macroWords: map[string]bool{}}
	for _, match := range tokenPattern().FindAllIndex(code, -1) {
		token := bytes.TrimSpace(code[match[0]:match[1]])
		if token[0] == '#' {
			s.addDirective(string(bytes.TrimSpace(text[match[0]:match[1]])))
			continue
		}
		if slices.ContainsFunc(s.conditionals, func(c conditional) bool { return c.isDisabled }) {
			continue
		}
		if !s.isOpen {
			s.openDeclaration(match[0])
		}
		index := len(s.declarations) - 1
		current := &s.declarations[index]
		switch token[0] {
		case '{':
			if s.depth++; s.depth == 1 && current.signature == "" {
				current.setSignature(code[current.start:match[0]], text[current.start:match[0]])
			}
		case '}':
			s.depth = max(s.depth-1, 0)
			s.isOpen = s.depth > 0 || current.signature == ""
		case ';':
			s.isOpen = s.depth > 0
		default:
			if indexes := s.occurrences[string(token)]; len(indexes) == 0 || indexes[len(indexes)-1] != index {
				s.occurrences[string(token)] = append(indexes, index)
			}
		}
	}
	return s
}

func (s *declarationScan) openDeclaration(start int) {
	d := declaration{start: start}
	for _, c := range s.conditionals {
		d.conditions = append(d.conditions, c.directives)
	}
	s.declarations = append(s.declarations, d)
	s.isOpen = true
}

// blockPattern matches the head of a block that no semicolon follows.
var blockPattern = lazyregexp.New(`^(?:namespace\b[\w\s:]*|extern\s*|[^=]*\([^{}]*\)[\w\s]*)$`)

// setSignature examines the code before the first brace of d.
func (d *declaration) setSignature(code, text []byte) {
	if match := signaturePattern().FindSubmatch(code); match != nil && string(match[1]) != "operator" {
		d.name = string(match[1])
	}
	if d.name != "" || blockPattern().Match(code) {
		d.signature = string(bytes.TrimSpace(text))
	}
}

func (s *declarationScan) addDirective(line string) {
	words := append(wordPattern().FindAllString(line, -1), "")
	last := len(s.conditionals) - 1
	switch keyword := words[0]; {
	case strings.HasPrefix(keyword, "if"):
		s.conditionals = append(s.conditionals, conditional{line + "\n", s.depth, keyword == "if" && len(words) == 3 && words[1] == "0"})
	case strings.HasPrefix(keyword, "el") && last >= 0:
		c := &s.conditionals[last]
		c.directives += line + "\n"
		c.isDisabled = false
		s.depth = c.depth
		s.isOpen = s.depth > 0
	case keyword == "endif" && last >= 0:
		s.conditionals = s.conditionals[:last]
	case keyword == "define":
		for _, word := range words {
			s.macroWords[word] = true
		}
	}
}

// findUsers returns the declarations before index that need a prototype of name: those that mention it, up to the
// first that is unconditional.
func (s *declarationScan) findUsers(name string, index int) (users []declaration) {
	indexes := s.occurrences[name]
	if s.macroWords[name] {
		firstFunction := slices.IndexFunc(s.declarations, func(d declaration) bool { return d.name != "" })
		indexes = append([]int{firstFunction}, indexes...)
		slices.Sort(indexes)
	}
	for _, userIndex := range indexes {
		if userIndex >= index {
			break
		}
		user := s.declarations[userIndex]
		if strings.HasPrefix(user.signature, "extern") { // a prototype before an extern "C" block would change its linkage
			return users
		}
		users = append(users, user)
		if len(user.conditions) == 0 {
			break
		}
	}
	return users
}
