package csource

import (
	"cmp"
	"errors"
	"strings"

	"oledsnake/internal/diag"
	"oledsnake/internal/lazyregexp"
)

// macroConditionPattern matches the conditions that are evaluated inside an array, with spaces and brackets removed.
var macroConditionPattern = lazyregexp.New(`^(!?)(defined)?(\w+)(?:([=!])=(\w+))?$`)

// macro is the latest #define or #undef of a name.
type macro struct {
	isDefined bool
	// branch encloses the directive. After it ends, the macro's state depends on that branch's condition.
	branch *branch
}

// branch is one branch of a conditional group, or the whole file.
type branch struct {
	parent   *branch
	hasEnded bool
}

// trackDirective updates the macros and the current branch for a directive other than #define.
func (p *parser) trackDirective(keyword, argument string) {
	isAlternative := strings.HasPrefix(keyword, "el")
	if (isAlternative || keyword == "endif") && p.branch.parent != nil {
		p.branch.hasEnded = true
		p.branch = p.branch.parent
	}
	switch {
	case isAlternative, strings.HasPrefix(keyword, "if"):
		p.branch = &branch{parent: p.branch}
	case keyword == "undef":
		p.macros[strings.TrimSpace(argument)] = macro{branch: p.branch}
	}
}

// readConditional handles a directive inside l. It keeps the branch that a compiler selects if only this file defines
// macros. The elements of a group without alternatives are kept, unless the file's macros are known to exclude them.
func (p *parser) readConditional(l *list, t token) error {
	keyword, condition := parseDirective(t.text)
	p.trackDirective(keyword, condition)
	switch {
	case p.remainingSkipLength < 0:
		return errors.New("the conditional groups inside the file's arrays are nested too deeply, or an #endif is missing")
	case strings.HasPrefix(keyword, "el"):
		p.skipAlternatives(l, t)
	case strings.HasPrefix(keyword, "if"):
		return p.selectBranch(l, t)
	case keyword == "endif":
		l.openGroupCount = max(l.openGroupCount-1, 0)
	}
	return nil
}

// selectBranch consumes the branches before the selected one, in the group that t opens.
func (p *parser) selectBranch(l *list, t token) error {
	keyword, condition := parseDirective(t.text)
	lookahead := p.scanner
	next, _ := parseDirective(p.skipBranch(&lookahead).text)
	l.openGroupCount++
	var assumedMacro string
	for keyword != "else" && keyword != "endif" {
		isTrue, unknownMacro, err := p.evaluateMacroCondition(keyword, condition)
		isDetermined := err == nil && unknownMacro == ""
		if next == "endif" && !isDetermined {
			return nil
		}
		if err != nil {
			return err
		}
		assumedMacro = cmp.Or(assumedMacro, unknownMacro)
		if isTrue {
			break
		}
		t = p.skipBranch(&p.scanner)
		keyword, condition = parseDirective(t.text)
	}
	if assumedMacro != "" {
		l.recordAssumption(t.line, "the elements after this line", "this file does not determine the macro "+assumedMacro+
			"; add its #define or #undef above the array, or keep only one branch")
	}
	if keyword == "endif" {
		return p.readConditional(l, t)
	}
	return nil
}

// skipAlternatives consumes the rest of a group, whose selected branch ends at t.
func (p *parser) skipAlternatives(l *list, t token) {
	// If the group started before the list and has no elements so far, its branches are alternative declarations.
	if l.openGroupCount == 0 && len(l.Bytes) > 0 {
		l.recordAssumption(t.line, "the branch before this line", "its #if is outside the array; keep only one branch")
	}
	for keyword := "else"; keyword != "endif"; {
		keyword, _ = parseDirective(p.skipBranch(&p.scanner).text)
	}
	p.trackDirective("endif", "")
	l.openGroupCount = max(l.openGroupCount-1, 0)
}

// recordAssumption sets BranchDiagnostic and BranchErr, unless an earlier group has.
func (l *list) recordAssumption(line int, selection, cause string) {
	if position := (diag.Pos{File: l.File, Line: line}); l.BranchDiagnostic == nil {
		l.BranchDiagnostic = new(position.Reportf(diag.SeverityInfo,
			"%s: the array contains #else; assumed %s, as if no other file defines a macro", l.Name, selection))
		l.BranchErr = position.Errorf("%s contains #else, and %s", l.Name, cause)
	}
}

// maxSkipPassCount limits the total length of skipped branches, as a multiple of the file's length.
const maxSkipPassCount = 16

// skipBranch consumes the rest of the current branch from s, and returns the directive that ends it.
func (p *parser) skipBranch(s *scanner) token {
	startLength := len(s.rest)
	defer func() { p.remainingSkipLength -= startLength - len(s.rest) }()
	for depth := 0; ; {
		t := s.next()
		keyword, _ := parseDirective(t.text)
		switch {
		case t.kind == endOfFile:
			return token{text: "#endif", line: t.line}
		case t.kind != directive:
		case strings.HasPrefix(keyword, "if"):
			depth++
		case depth == 0 && (keyword == "endif" || strings.HasPrefix(keyword, "el")):
			return t
		case keyword == "endif":
			depth--
		}
	}
}

// evaluateMacroCondition evaluates a test of one macro. As in C, an undefined macro has the value 0.
// unknownMacro is a macro in the test that another file or a compiler option may determine, or "".
func (p *parser) evaluateMacroCondition(keyword, condition string) (isTrue bool, unknownMacro string, err error) {
	condition = strings.NewReplacer(" ", "", "\t", "", "(", "", ")", "").Replace(condition)
	prefixes := map[string]string{"ifdef": "defined", "ifndef": "!defined"}
	match := macroConditionPattern().FindStringSubmatch(prefixes[keyword] + condition)
	if match == nil {
		return false, "", errors.New("the array contains #else, and its condition is not a test of one macro; keep only one branch")
	}
	isNegated, testsDefinition, left, operator, right := match[1] != "", match[2] != "", match[3], match[4], match[5]
	evaluate := func(operand string) int {
		t := (&scanner{rest: operand}).next()
		value, isConstant := p.evaluateConstant([]token{t})
		m := p.macros[operand]
		switch {
		case t.kind == numberToken:
		case m.branch == nil || m.branch.hasEnded || m.isDefined && !isConstant && !testsDefinition:
			unknownMacro = cmp.Or(unknownMacro, operand)
		case !m.isDefined:
			return 0
		}
		return value
	}
	value := evaluate(left)
	switch {
	case testsDefinition:
		isTrue = p.macros[left].isDefined
	case operator != "":
		isTrue = (value == evaluate(right)) == (operator == "=")
	default:
		isTrue = value != 0
	}
	return isTrue != isNegated, unknownMacro, nil
}
