package arduino

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"oledsnake/internal/diag"
)

// libraryManifest is the part of a library.json that affects a build.
type libraryManifest struct {
	Name  string `json:"name"`
	Build struct {
		SourceDirectory  string       `json:"srcDir"`
		IncludeDirectory string       `json:"includeDir"`
		SourceFilter     manifestList `json:"srcFilter"`
		Flags            manifestList `json:"flags"`
		Unflags          manifestList `json:"unflags"`
		ExtraScript      string       `json:"extraScript"`
	} `json:"build"`
}

// manifestList is a JSON string, or an array of strings joined by newlines.
type manifestList string

func (l *manifestList) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(l))
	}
	var items []string
	err := json.Unmarshal(data, &items)
	*l = manifestList(strings.Join(items, "\n"))
	return err
}

// newPlatformIOLibrary returns the library in directory, as PlatformIO builds it.
func newPlatformIOLibrary(directory string) *library {
	l := newLibrary(directory)
	l.sourceFilter = "+<*> -<example/> -<examples/> -<test/> -<tests/>"
	text, err := readText(filepath.Join(directory, "library.json"))
	isForArduino := isFile(filepath.Join(directory, "library.properties")) || err != nil && isFile(filepath.Join(directory, "keywords.txt"))
	if l.sourceDirectory != "" || !isForArduino {
		l.setSourceDirectory(cmp.Or(l.sourceDirectory, directory))
	}
	if err == nil {
		l.applyManifest(text)
	}
	return l
}

func (l *library) setSourceDirectory(directory string) {
	l.sourceDirectory = directory
	l.flatDirectories = nil
	l.addIncludeDirectories(directory)
}

func (l *library) addIncludeDirectories(directories ...string) {
	for _, directory := range directories {
		if !slices.Contains(l.includeDirectories, directory) {
			l.includeDirectories = append(l.includeDirectories, directory)
		}
	}
}

// applyManifest applies the text of a library.json. As in PlatformIO, an invalid one is ignored.
func (l *library) applyManifest(text string) {
	pos := diag.Pos{File: shortenPath(filepath.Join(l.directory, "library.json"))}
	var manifest libraryManifest
	if err := json.Unmarshal([]byte(text), &manifest); err != nil {
		l.diagnostics = append(l.diagnostics, pos.Reportf(diag.SeverityWarning, "the manifest is ignored, because it is invalid: %v", err))
		return
	}
	build := manifest.Build
	l.name = cmp.Or(manifest.Name, l.name)
	if build.SourceDirectory != "" {
		l.setSourceDirectory(resolvePath(l.directory, build.SourceDirectory))
	}
	if build.SourceFilter != "" {
		l.setSourceDirectory(cmp.Or(l.sourceDirectory, l.directory))
		l.sourceFilter = string(build.SourceFilter)
	}
	if build.IncludeDirectory != "" {
		l.addIncludeDirectories(resolvePath(l.directory, build.IncludeDirectory))
	}
	l.flags = parseFlags(l.directory, string(build.Flags))
	l.unflags = parseFlags(l.directory, string(build.Unflags))
	l.addIncludeDirectories(l.flags.includeDirectories...)
	if build.ExtraScript != "" {
		l.diagnostics = append(l.diagnostics, pos.Reportf(diag.SeverityInfo, "the extraScript is not run; %s", scriptHint))
	}
}
