//go:build man

package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// The man command exists only in the release build. It writes roff directly, because cobra/doc and mango-cobra omit
// the flags' placeholders, to which the help text refers.
func init() {
	extraCommands = append(extraCommands, &cobra.Command{
		Use:    "man DIR DATE",
		Hidden: true,
		Args:   requireArgs(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return saveManPages(cmd.Root(), args[0], args[1])
		},
	})
}

// saveManPages writes a page for cmd and for each subcommand into dir.
func saveManPages(cmd *cobra.Command, dir, date string) error {
	for _, subcommand := range listSubcommands(cmd) {
		if err := saveManPages(subcommand, dir, date); err != nil {
			return err
		}
	}
	var page bytes.Buffer
	writeManPage(&page, cmd, date)
	return os.WriteFile(filepath.Join(dir, formatPageName(cmd)+".1"), page.Bytes(), 0o644)
}

func writeManPage(w io.Writer, cmd *cobra.Command, date string) {
	name := escapeRoff(formatPageName(cmd))
	fmt.Fprintf(w, ".TH %s 1 %s oledsnake \"User Commands\"\n", strings.ToUpper(name), date)
	fmt.Fprint(w, ".nh\n.ad l\n") // disable hyphenation and justification, so that flags can be copied
	fmt.Fprintf(w, ".SH NAME\n%s \\- %s\n", name, escapeRoff(cmd.Short))
	fmt.Fprintf(w, ".SH SYNOPSIS\n%s\n", escapeRoff(cmd.UseLine()))
	if cmd.Long != "" {
		fmt.Fprint(w, ".SH DESCRIPTION\n")
		writeManText(w, cmd.Long)
	}
	if flags := cmd.LocalFlags(); flags.HasAvailableFlags() {
		fmt.Fprint(w, ".SH OPTIONS\n")
		flags.VisitAll(func(flag *pflag.Flag) { writeManFlag(w, flag) })
	}
	if cmd.Example != "" {
		fmt.Fprint(w, ".SH EXAMPLES\n")
		writeManText(w, cmd.Example)
	}

	relatedCommands := listSubcommands(cmd)
	if cmd.HasParent() {
		relatedCommands = append(relatedCommands, cmd.Parent())
	}
	var references []string
	for _, other := range relatedCommands {
		references = append(references, `\fB`+escapeRoff(formatPageName(other))+`\fR(1)`)
	}
	fmt.Fprintf(w, ".SH SEE ALSO\n%s\n", strings.Join(references, ", "))
	fmt.Fprint(w, ".PP\nThe manual and the examples are in \\fI/usr/share/doc/oledsnake\\fR.\n")
}

// writeManText writes paragraphs. A paragraph with an indented line is preformatted.
func writeManText(w io.Writer, text string) {
	text = strings.ReplaceAll(text, "\t", "  ")
	for paragraph := range strings.SplitSeq(strings.Trim(text, "\n"), "\n\n") {
		if strings.Contains("\n"+paragraph, "\n ") {
			fmt.Fprintf(w, ".PP\n.nf\n%s\n.fi\n", escapeRoff(paragraph))
		} else {
			fmt.Fprintf(w, ".PP\n%s\n", escapeRoff(paragraph))
		}
	}
}

// writeManFlag writes the --help entry of flag.
func writeManFlag(w io.Writer, flag *pflag.Flag) {
	if flag.Hidden {
		return
	}
	// pflag exposes its formatting of default values only through a FlagSet.
	var flagSet pflag.FlagSet
	flagSet.AddFlag(flag)
	synopsis, help, _ := strings.Cut(strings.TrimSpace(formatFlags(&flagSet, 0)), "  ")
	fmt.Fprintf(w, ".TP\n\\fB%s\\fR\n%s\n", escapeRoff(synopsis), escapeRoff(strings.TrimSpace(help)))
}

func listSubcommands(cmd *cobra.Command) []*cobra.Command {
	var listed []*cobra.Command
	for _, subcommand := range cmd.Commands() {
		if subcommand.IsAvailableCommand() {
			listed = append(listed, subcommand)
		}
	}
	return listed
}

func formatPageName(cmd *cobra.Command) string {
	return strings.ReplaceAll(cmd.CommandPath(), " ", "-")
}

// escapeRoff escapes the characters that roff would interpret as requests or replace with typographic glyphs.
func escapeRoff(text string) string {
	return strings.NewReplacer(
		`\`, `\e`, "-", `\-`, ".", `\&.`, "'", `\(aq`, "`", `\(ga`, "~", `\(ti`, "^", `\(ha`,
	).Replace(text)
}
