package arduino

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// resolveHeader returns the relative path to which a project of files resolves #include <Servo.h>.
func resolveHeader(t *testing.T, files map[string]string, projectPath string) string {
	t.Helper()
	root := writeTree(t, files)
	t.Setenv("ARDUINO_DIRECTORIES_USER", root)
	p, err := LoadProject(filepath.Join(root, projectPath), ESP32)
	require.NoError(t, err)
	r := p.newResolver(nil, filepath.Join(root, "core"))
	return listRelativePaths(root, r.findClosure(nil, []string{"Servo.h"}).headers)
}

func TestSketchLibraryPriorityFollowsArduino(t *testing.T) {
	// Each library takes priority over those that follow it.
	libraries := []struct{ directory, properties string }{
		{"servo", "architectures=avr, esp32"},
		{"Servo", "architectures=*"},
		{"z", "name = Servo\r\n"},
		{"Servo-main", ""},
		{"Servo-master", ""},
		{"ServoPlus", ""},
		{"MyServo", ""},
		{"AServoLibrary", ""},
		{"A", ""},
		{"SERVO", "architectures=esp32s3"},
	}
	for index, expected := range libraries {
		files := map[string]string{"a.ino": ""}
		for _, l := range libraries[index:] {
			files["libraries/"+l.directory+"/library.properties"] = l.properties
			files["libraries/"+l.directory+"/Servo.h"] = ""
		}
		assert.Equal(t, "libraries/"+expected.directory+"/Servo.h", resolveHeader(t, files, "a.ino"))
	}
}

func TestPlatformIOLibraryPriorityFollowsLocation(t *testing.T) {
	for options, expected := range map[string]string{
		"":                       "lib/Fork/Servo.h",
		"lib_extra_dirs = extra": "extra/Other/Servo.h",
		"lib_ignore = My Fork":   ".pio/libdeps/a/Servo/Servo.h",
		"lib_ignore = My Fork\nlib_deps = Other=symlink://extra/Other": "extra/Other/Servo.h",
		"lib_ignore = My Fork\n[platformio]\nworkspace_dir = work":     "work/libdeps/a/Servo/Servo.h",
	} {
		assert.Equal(t, expected, resolveHeader(t, map[string]string{
			platformIOFile: minimalINI + options, "lib/Fork/library.json": `{"name": "My Fork"}`, "lib/Fork/Servo.h": "",
			"extra/Other/Servo.h": "", ".pio/libdeps/a/Servo/Servo.h": "", "work/libdeps/a/Servo/Servo.h": "",
		}, ""), options)
	}
}

func TestLibraryLayoutSelectsSources(t *testing.T) {
	const flatFiles, recursiveFiles = "a.c utility/b.c deep/c.c test/d.c ", "a.c utility/b.c src/deep/c.c src/test/d.c "
	for _, c := range []struct {
		load                      func(string) *library
		files, manifest, expected string
	}{
		{newLibrary, flatFiles, "", "a.c utility/b.c"},
		{newLibrary, recursiveFiles + "library.properties", "", "src/deep/c.c src/test/d.c"},
		{newLibrary, flatFiles, `{"build": {"srcDir": "deep"}}`, "a.c utility/b.c"},
		{newPlatformIOLibrary, flatFiles, "", "a.c deep/c.c utility/b.c"},
		{newPlatformIOLibrary, flatFiles + "keywords.txt", "", "a.c utility/b.c"},
		{newPlatformIOLibrary, flatFiles + "library.properties", "{}", "a.c utility/b.c"},
		{newPlatformIOLibrary, recursiveFiles, "", "src/deep/c.c"},
		{newPlatformIOLibrary, flatFiles, `{"build": {"srcDir": "deep"}}`, "deep/c.c"},
		{newPlatformIOLibrary, flatFiles + "library.properties", `{"build": {"srcFilter": ["+<*>", "-<utility/>"]}}`, "a.c deep/c.c test/d.c"},
	} {
		files := map[string]string{}
		for name := range strings.FieldsSeq(c.files) {
			files[name] = ""
		}
		if c.manifest != "" {
			files["library.json"] = c.manifest
		}
		root := writeTree(t, files)
		sources, err := c.load(root).listSources()
		require.NoError(t, err)
		assert.Equal(t, c.expected, listRelativePaths(root, sources), c.files+c.manifest)
	}
}

const sampleManifest = `{"name": "A", "build": {"includeDir": "api", "flags": ["-I extra", "-D A=1"], "unflags": "-DB", "extraScript": "a.py"}}`

func TestManifestSetsFlagsAndIncludeDirectories(t *testing.T) {
	root := writeTree(t, map[string]string{"a/library.json": sampleManifest, "invalid/library.json": "{"})
	l := newPlatformIOLibrary(filepath.Join(root, "a"))
	assert.Equal(t, "a a/api a/extra", listRelativePaths(root, l.includeDirectories))
	assert.Equal(t, []string{"-DA=1"}, l.flags.macros)
	assert.Equal(t, []string{"-DB"}, l.unflags.macros)
	assert.Contains(t, fmt.Sprint(l.diagnostics), "the extraScript is not run")
	assert.Contains(t, fmt.Sprint(newPlatformIOLibrary(filepath.Join(root, "invalid")).diagnostics), "the manifest is ignored")
}

func FuzzLibraryManifests(f *testing.F) {
	f.Add("name=Servo\narchitectures=avr,esp32", sampleManifest)
	f.Add("architectures=*", `{"build": {"srcDir": ".", "srcFilter": "+<*> -<examples>", "flags": "-include a.h"}}`)
	f.Fuzz(func(t *testing.T, properties, manifest string) {
		l := &library{directory: "library"}
		l.applyProperties(properties)
		l.applyManifest(manifest)
		parseSourceFilter(l.sourceFilter).includesFile("src", "src/a.c")
		assert.True(t, l.supportsBoard(ESP32) || !l.isOptimizedFor(ESP32))
		assert.GreaterOrEqual(t, l.scoreName("Servo.h"), 0)
		assert.Len(t, l.flags.addFlags(l.unflags).macros, len(l.flags.macros)+len(l.unflags.macros))
	})
}
