package arduino

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"oledsnake/internal/lazyregexp"
)

// sourceFilter is PlatformIO's selection of source files, such as "+<*> -<old/>". The last rule that matches applies.
type sourceFilter []filterRule

type filterRule struct {
	isInclusion bool
	glob        string
	// pattern matches a relative path if glob matches that path or a parent of it.
	pattern *regexp.Regexp
}

var (
	filterRulePattern = lazyregexp.New(`([-+])<([^>]+)>`)
	// globTranslator converts the output of regexp.QuoteMeta for a glob to a regular expression.
	globTranslator = strings.NewReplacer(`\*\*/`, `(.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`, `\?`, `[^/]`, `\[!`, `[^`, `\[`, `[`, `\]`, `]`)
)

// parseSourceFilter omits a rule whose glob is invalid, since that matches no file.
func parseSourceFilter(text string) (filter sourceFilter) {
	for _, match := range filterRulePattern().FindAllStringSubmatch(text, -1) {
		glob := path.Clean(strings.ReplaceAll(match[2], `\`, "/"))
		if glob == "." {
			glob = "*"
		}
		if pattern, err := regexp.Compile("^" + globTranslator.Replace(regexp.QuoteMeta(glob)) + "(/|$)"); err == nil {
			filter = append(filter, filterRule{match[1] == "+", glob, pattern})
		}
	}
	return filter
}

// listCandidates returns the files under directory, and those outside it that a rule may include.
func (f sourceFilter) listCandidates(directory string) (paths []string, err error) {
	roots := []string{directory}
	for _, rule := range f {
		if rule.isInclusion && strings.HasPrefix(rule.glob, "../") {
			prefix := rule.glob
			for strings.ContainsAny(prefix, "*?[") {
				prefix = path.Dir(prefix)
			}
			roots = append(roots, filepath.Join(directory, prefix))
		}
	}
	for _, root := range roots {
		files, err := listFiles(root, true)
		if err != nil {
			return nil, err
		}
		if isFile(root) {
			files = []string{root}
		}
		paths = append(paths, files...)
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// includesFile reports whether the filter, whose globs are relative to directory, selects file.
func (f sourceFilter) includesFile(directory, file string) bool {
	relativePath, _ := filepath.Rel(directory, file)
	relativePath = filepath.ToSlash(relativePath)
	for _, rule := range slices.Backward(f) {
		// A wildcard does not match "..".
		if strings.Count(rule.glob, "../") == strings.Count(relativePath, "../") && rule.pattern.MatchString(relativePath) {
			return rule.isInclusion
		}
	}
	return false
}
