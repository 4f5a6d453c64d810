package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"oledsnake/internal/lazyregexp"
)

// defaultVersion is reported by a build that has no tagged module version.
const defaultVersion = "0.3.0"

// pseudoVersionSuffix matches the timestamp and revision that Go gives the module version of an untagged commit.
var pseudoVersionSuffix = lazyregexp.New(`\d{14}-[0-9a-f]{12}$`)

// addVersionFlag adds --version. Cobra's own flag would require the text to be formatted at every start.
func addVersionFlag(root *cobra.Command) {
	isRequested := root.Flags().BoolP("version", "v", false, "Print the version.")
	runCommand := root.RunE
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if !*isRequested {
			return runCommand(cmd, args)
		}
		buildInfo, _ := debug.ReadBuildInfo()
		_, err := fmt.Println("oledsnake version", formatVersion(buildInfo))
		return err
	}
}

// formatVersion returns the text of --version: the version, the platform and the commit. info may be nil.
func formatVersion(info *debug.BuildInfo) string {
	if info == nil {
		info = &debug.BuildInfo{}
	}
	version, isVersion := strings.CutPrefix(strings.TrimSuffix(info.Main.Version, "+dirty"), "v")
	if !isVersion || pseudoVersionSuffix().MatchString(version) {
		version = defaultVersion
	}
	details := []string{runtime.GOOS + "/" + runtime.GOARCH}
	for _, s := range info.Settings {
		switch {
		case s.Key == "vcs.revision":
			details = append(details, fmt.Sprintf("commit %.7s", s.Value))
		case s.Key == "vcs.modified" && s.Value == "true":
			details = append(details, "modified")
		}
	}
	return version + " (" + strings.Join(details, ", ") + ")"
}
