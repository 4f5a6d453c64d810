//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/testkit"
)

// codeBlock is a fenced code block of a Markdown page.
type codeBlock struct {
	language string
	options  map[string]string // from words such as file=NAME after the language
	text     string
}

func listPages(t *testing.T) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(repositoryRoot, "docs", "*.md"))
	require.NoError(t, err)
	return append(paths, filepath.Join(repositoryRoot, "README.md"), filepath.Join(repositoryRoot, "CHANGELOG.md"))
}

var fence = regexp.MustCompile("(?ms)^```(\\S*)([^\n]*)\n(.*?)^```$")

func parseCodeBlocks(t *testing.T, page string) (blocks []codeBlock) {
	t.Helper()
	for _, match := range fence.FindAllStringSubmatch(readText(t, page), -1) {
		b := codeBlock{language: match[1], options: map[string]string{}, text: match[3]}
		for word := range strings.FieldsSeq(match[2]) {
			key, value, _ := strings.Cut(word, "=")
			b.options[key] = value
		}
		blocks = append(blocks, b)
	}
	return blocks
}

// TestDocs saves each block marked file=NAME, runs each console block, and compares the output. Each page runs in an
// empty directory, with a copy of examples/ if a block refers to it.
func TestDocs(t *testing.T) {
	t.Parallel()
	consoleBlockCount := 0
	for _, page := range listPages(t) {
		consoleBlockCount += strings.Count(readText(t, page), "```console")
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			for _, b := range parseCodeBlocks(t, page) {
				runCodeBlock(t, dir, b)
			}
		})
	}
	assert.Greater(t, consoleBlockCount, 10)
}

func runCodeBlock(t *testing.T, dir string, b codeBlock) {
	t.Helper()
	name := b.options["file"]
	if name == "" && b.language != "console" {
		return
	}
	examples := filepath.Join(dir, "examples")
	if _, err := os.Stat(examples); err != nil && strings.Contains(b.text, "examples/") {
		require.NoError(t, os.CopyFS(examples, os.DirFS(filepath.Join(repositoryRoot, "examples"))))
	}
	if name != "" {
		writeFile(t, dir, name, b.text)
		return
	}
	if program := b.options["needs"]; program != "" {
		testkit.RequireTool(t, program, "--version")
	}
	for _, step := range strings.Split("\n"+b.text, "\n$ ")[1:] {
		command, expected, _ := strings.Cut(step, "\n")
		runStep(t, dir, command, expected)
	}
}

// ellipsis is "..." at the end of a line of output, which matches anything.
var ellipsis = regexp.MustCompile(`(?m)(^|: )(\\\.){3}$`)

func runStep(t *testing.T, dir, command, expected string) {
	t.Helper()
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir = dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "GOCOVERDIR=" + os.Getenv("GOCOVERDIR")}
	actual, err := cmd.CombinedOutput()
	assert.Equal(t, strings.Contains(expected, "FAIL"), err != nil, command)
	pattern := ellipsis.ReplaceAllString(regexp.QuoteMeta(strings.TrimRight(expected, "\n")), "$1.*")
	assert.Regexp(t, "(?s)^"+pattern+"$", strings.TrimRight(string(actual), "\n"), command)
}

func TestDocLinksResolve(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]*)(#[^)]*)?\)`)
	for _, page := range listPages(t) {
		for _, match := range link.FindAllStringSubmatch(fence.ReplaceAllString(readText(t, page), ""), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			_, err := os.Stat(target)
			if assert.NoError(t, err, page) && match[2] != "" {
				assert.Contains(t, listAnchors(t, target), match[2], page)
			}
		}
	}
}

func listAnchors(t *testing.T, page string) (anchors []string) {
	t.Helper()
	punctuation := regexp.MustCompile(`[^\pL\d -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(readText(t, page), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(heading[1]), "")
		anchors = append(anchors, "#"+strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}
