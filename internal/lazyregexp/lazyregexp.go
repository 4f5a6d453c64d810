// Package lazyregexp compiles a regular expression at its first use, so that a command does not compile
// the patterns of other commands at start-up.
package lazyregexp

import (
	"regexp"
	"sync"
)

// Pattern returns its compiled regular expression.
type Pattern = func() *regexp.Regexp

// New returns the Pattern for expression. Its first call panics if expression is invalid.
func New(expression string) Pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
