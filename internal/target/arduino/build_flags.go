package arduino

import (
	"cmp"
	"slices"
	"strings"

	"oledsnake/internal/lazyregexp"
)

// buildFlags are the preprocessor flags that a project or a library sets. Its other flags are for the chip's compiler.
type buildFlags struct {
	macros             []string // as -D and -U flags
	includeDirectories []string
	// forcedIncludes has the argument of each -include, which is an absolute path if the file exists.
	forcedIncludes []string
}

var flagPattern = lazyregexp.New(`(?s)^(-[DUI]|-include)\s*(.*)`)

// parseFlags returns the flags in text, whose paths are relative to directory.
func parseFlags(directory, text string) (flags buildFlags) {
	// PlatformIO also accepts commas between flags.
	words := splitShellWords(strings.ReplaceAll(text, ", -", " -"))
	for i := 0; i < len(words); i++ {
		match := flagPattern().FindStringSubmatch(words[i])
		if match == nil {
			continue
		}
		name, argument := match[1], match[2]
		if argument == "" && i+1 < len(words) {
			i++
			argument = words[i]
		}
		switch path := resolvePath(directory, argument); {
		case argument == "":
		case name == "-I":
			flags.includeDirectories = append(flags.includeDirectories, path)
		case name == "-include" && isFile(path):
			flags.forcedIncludes = append(flags.forcedIncludes, path)
		case name == "-include":
			flags.forcedIncludes = append(flags.forcedIncludes, argument)
		default: // PlatformIO passes a macro through a second shell
			flags.macros = append(flags.macros, name+strings.ReplaceAll(argument, `\\`, `\`))
		}
	}
	return flags
}

// addFlags returns f followed by other. As in PlatformIO, a -U cancels a -D in any position.
func (f buildFlags) addFlags(other buildFlags) buildFlags {
	macros := slices.Concat(f.macros, other.macros)
	slices.SortStableFunc(macros, func(a, b string) int { return cmp.Compare(a[:len("-D")], b[:len("-D")]) })
	return buildFlags{macros, slices.Concat(f.includeDirectories, other.includeDirectories), slices.Concat(f.forcedIncludes, other.forcedIncludes)}
}

// removeMacros returns f without the macros of unflags. One that has no value matches any value.
func (f buildFlags) removeMacros(unflags buildFlags) buildFlags {
	f.macros = slices.DeleteFunc(slices.Clone(f.macros), func(flag string) bool {
		name, _, _ := strings.Cut(flag, "=")
		return slices.Contains(unflags.macros, flag) || slices.Contains(unflags.macros, name)
	})
	return f
}

var (
	shellWordPattern  = lazyregexp.New(`(?:\\.|'[^']*'|"(?:\\.|[^"\\])*"|\S)+`)
	shellQuotePattern = lazyregexp.New(`\\(.)|'([^']*)'|"((?:\\.|[^"\\])*)"`)
)

// splitShellWords splits text at unquoted white space, and removes one level of quoting.
func splitShellWords(text string) []string {
	words := shellWordPattern().FindAllString(text, -1)
	for i, word := range words {
		words[i] = shellQuotePattern().ReplaceAllStringFunc(word, func(quoted string) string {
			match := shellQuotePattern().FindStringSubmatch(quoted)
			return match[1] + match[2] + strings.ReplaceAll(match[3], `\"`, `"`)
		})
	}
	return words
}
