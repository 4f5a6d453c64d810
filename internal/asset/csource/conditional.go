package csource

import (
	"strings"
)

// branchState is the state of one #if group.
type branchState uint8

const (
	undecided branchState = iota // the condition is not a literal, so every branch is read
	enabled                      // this branch is enabled, and the later ones are not
	disabled                     // this branch is disabled, and a later one may be enabled
	finished                     // an earlier branch was enabled, or the whole group is in a disabled branch
)

// removeDisabledBranches empties the lines that "#if 0" or "#if 1" disables, and the directives of those groups.
// Line numbers are unchanged.
func removeDisabledBranches(text string) string {
	if !strings.Contains(text, "endif") {
		return text
	}
	var output strings.Builder
	output.Grow(len(text))
	groups := []branchState{undecided} // the first element is the file itself
	for line := range strings.Lines(text) {
		keyword, condition := parseDirective(line)
		state := groups[len(groups)-1]
		isRetained := state == undecided
		switch {
		case keyword == "if", keyword == "ifdef", keyword == "ifndef":
			inner := finished
			if state < disabled {
				inner = evaluateCondition(condition)
			}
			groups, isRetained = append(groups, inner), inner == undecided
		case keyword == "endif" && len(groups) > 1:
			groups = groups[:len(groups)-1]
		case keyword != "else" && keyword != "elif":
			isRetained = state < disabled
		case state == enabled:
			groups[len(groups)-1] = finished
		case state == disabled && keyword == "else":
			groups[len(groups)-1] = enabled
		case state == disabled: // the rest of the group is equivalent to one that starts here
			groups[len(groups)-1] = evaluateCondition(condition)
			line, isRetained = strings.Replace(line, "elif", "if", 1), groups[len(groups)-1] == undecided
		}
		if !isRetained {
			line = "\n"
		}
		output.WriteString(line)
	}
	return output.String()
}

// parseDirective splits a preprocessor line into its keyword and the text before any comment.
func parseDirective(line string) (keyword, argument string) {
	rest, isDirective := strings.CutPrefix(strings.TrimLeft(line, " \t"), "#")
	if !isDirective {
		return "", ""
	}
	rest = strings.TrimLeft(rest, " \t")
	length := measureIdentifier(rest)
	argument, _, _ = strings.Cut(rest[length:], "/")
	return rest[:length], argument
}

func evaluateCondition(condition string) branchState {
	switch strings.Trim(condition, " \t\n()") {
	case "0", "false":
		return disabled
	case "1", "true":
		return enabled
	}
	return undecided
}
