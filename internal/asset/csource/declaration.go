package csource

import (
	"slices"
	"strings"
)

// unnamed is the placeholder name of a list without a declaration.
const unnamed = "the array"

// parseDeclaration returns the declaration of the list at the current token, and its statement's index in p.code.
func (p *parser) parseDeclaration(line int) (d Declaration, start int) {
	start = p.findStatementStart(line)
	d = Declaration{File: p.file, Line: line, Name: unnamed}
	statement := p.code[start:]
	if equals := slices.IndexFunc(statement, func(t token) bool { return t.isOneOf("=") }); equals >= 0 {
		statement = statement[:equals]
	}
	const maxScopeDepth = 8
	for _, scope := range p.scopes[:min(len(p.scopes), maxScopeDepth)] {
		if scope != "" {
			d.Scope += scope + "::"
		}
	}
	if len(statement) == len("M(n)") && statement[1].isOneOf("(") && statement[2].kind == identifierToken && statement[3].isOneOf(")") {
		statement = statement[2:3] // a macro that declares its argument, such as GLCDFONTDECL(name)
	}
	enclosing := d.Scope
	depth := 0
	for i, t := range statement {
		isScope := t.isOneOf(":") && (i > 0 && statement[i-1].isOneOf(":") || i+1 < len(statement) && statement[i+1].isOneOf(":"))
		switch {
		case depth == 0 && d.Name != unnamed && t.isOneOf("[:") && !isScope: // logo[] PROGMEM, or logo: bytes
			return d, start
		case t.isOneOf(openingBrackets + "<"):
			depth++
		case t.isOneOf(closingBrackets + ">"):
			depth--
		case depth == 0 && t.kind == identifierToken && !isAttribute(t.text):
			if i > 0 && statement[i-1].isOneOf(":") {
				d.Scope += d.Name + "::"
			} else {
				d.Scope = enclosing
			}
			d.Name = t.text
		}
	}
	return d, start
}

func isAttribute(name string) bool {
	return strings.HasSuffix(name, "PROGMEM") || name == "__attribute__"
}

// findStatementStart returns the index in p.code of the current statement's first token. In C,
// a statement starts after a semicolon or a brace; in Python, at the start of the name's line.
func (p *parser) findStatementStart(line int) int {
	const maxStatementLength = 64
	start := len(p.code)
	depth := 0
	for ; start > 0 && len(p.code)-start < maxStatementLength; start-- {
		t := p.code[start-1]
		startsLine := t.line < line && start < len(p.code) && p.code[start].kind == identifierToken && !isAttribute(p.code[start].text)
		switch {
		case t.isOneOf("{}"), t.isOneOf(";") && depth <= 0, t.isOneOf(",") && depth == 0:
			return start
		case startsLine && depth <= 0 && !isSpecifier(t) && !p.followsAttribute(start):
			return start
		case t.isOneOf(closingBrackets + ">"):
			depth++
		case t.isOneOf(openingBrackets + "<"):
			depth--
		}
		line = t.line
	}
	return start
}

// isSpecifier reports whether t can be part of a C declaration on the line before the declared name.
func isSpecifier(t token) bool {
	specifiers := []string{"static", "const", "constexpr", "unsigned", "char", "uint8_t", "byte", "code"}
	return slices.Contains(specifiers, t.text) || isAttribute(t.text) || t.isOneOf("=([")
}

// followsAttribute reports whether p.code[index] follows a sequence such as __attribute__((progmem)).
func (p *parser) followsAttribute(index int) bool {
	const length = 6
	return index >= length && p.code[index-length].text == "__attribute__"
}
