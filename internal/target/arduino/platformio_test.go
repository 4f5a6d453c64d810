package arduino

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/diag"
)

const minimalINI = "[env:a]\nplatform = espressif32\n"

const sampleINI = `; comment
[platformio]
default_envs = node
data_dir = assets

[env]
framework = arduino

[common]
flags = -D A=1 ; comment
  '-DNAME="two words"' -DURL=\"x\"

[env:uno]
platform = atmelavr

[env:c3]
platform = espressif32@6
board = esp32-c3-devkitm-1

[base]
platform = espressif8266

[env:node]
extends = base
build_flags =
    ${common.flags}
    -O2 -I extra
build_src_flags = -DB
build_src_filter = +<*> -<old/>
`

func TestPlatformIOEnvironmentSetsBoardFlagsAndSources(t *testing.T) {
	for _, text := range []string{sampleINI, "\uFEFF" + strings.ReplaceAll(sampleINI, "\n", "\r\n")} {
		root := writeTree(t, map[string]string{platformIOFile: text, "src/main.cpp": "", "src/old/a.cpp": "", "include/a.h": ""})
		p, err := LoadProject(root, "")
		require.NoError(t, err)
		assert.Equal(t, ESP8266, p.Board)
		assert.Equal(t, []string{"-DPLATFORMIO=60118", "-DA=1", `-DNAME="two words"`, `-DURL="x"`}, p.flags.macros)
		assert.Equal(t, []string{"-DB"}, p.sourceFlags.macros)
		assert.Equal(t, filepath.Join(root, "assets"), p.dataDirectory)
		assert.Equal(t, "include src extra", listRelativePaths(root, p.includeDirectories))
		assert.Equal(t, "lib .pio/libdeps/node", listRelativePaths(root, p.libraryDirectories[:2]))
		assert.Equal(t, "src/main.cpp", listRelativePaths(root, p.sources))

		p, err = LoadProject(root, ESP32)
		require.NoError(t, err)
		assert.Contains(t, p.flags.macros, "-DCONFIG_IDF_TARGET_ESP32C3")
	}
}

func TestInvalidPlatformIOFileIsReportedWithItsLine(t *testing.T) {
	for text, expected := range map[string]string{
		"[env:a]\nplatform":            `platformio.ini:2: expected [section] or name = value, found "platform"`,
		"[platformio]":                 "platformio.ini: there is no [env:NAME] section",
		"[env:a]\nplatform = atmelavr": "run .pio/build/a/firmware.elf",
		"[env:a]\nplatform = espressif32\nframework = espidf":                           `platformio.ini:3: framework "espidf" is not supported`,
		"[platformio]\ndefault_envs = b\n[env:a]":                                       `platformio.ini:2: default_envs names "b", which has no`,
		"[platformio]\nextra_configs = [":                                               `platformio.ini:2: extra_configs has the invalid pattern "["`,
		minimalINI + "build_flags = ${secrets.key}":                                     "platformio.ini:3: ${secrets.key} is not defined",
		minimalINI + "build_flags = ${this.build_flags}":                                "platformio.ini:3: ${env:a.build_flags} is a circular reference",
		minimalINI + "build_flags = " + strings.Repeat("${env.a}", maxReferenceCount+1): "platformio.ini:3: the value expands more than the limit",
		"[env:a]\nextends = env:a":                                                      `platform "" is not`,
	} {
		_, err := LoadProject(writeTree(t, map[string]string{platformIOFile: text}), "")
		assert.ErrorContains(t, err, expected)
	}
}

func TestBuildFlagsFollowPlatformIO(t *testing.T) {
	t.Setenv("SKETCH_SSID", "my net")
	for _, c := range []struct{ name, options, expected string }{
		{"inline comments", "build_flags = -DA # -DB\n  -DC=x#y ; -DD", "-DA|-DC=x#y"},
		{"commas", "build_flags = -DA=1, -DB", "-DA=1|-DB"},
		{"escaped quotes", `build_flags = '-D A="a \\"b\\""'`, `-DA="a \"b\""`},
		{"undefinition before the definition", "build_flags = -U A -DA", "-DA|-UA"},
		{"unflags", "build_flags = -DA=1 -DB=2 -DC=3\nbuild_unflags = -D A -DB=2 -DC=4", "-DC=3"},
		{"variables", "build_flags = -DA=$PIOENV -DB=${PIOPLATFORM} -DC=$UNIX_TIME", "-DA=a|-DB=espressif32|-DC=1609459200"},
		{"environment variable", `build_flags = '-D A="${sysenv.SKETCH_SSID}"'`, `-DA="my net"`},
		{"this in an inherited value", "board = b\n[env]\nbuild_flags = -D${this.board}_${this.__env__} ${env.unset}", "-Db_a"},
		{"[env] after every parent", "extends = x, env:b\n[x]\nbuild_flags = -DX\n[env:b]\n[env]\nbuild_flags = -DENV", "-DX"},
		{"last parent", "extends = x, y\n[x]\nbuild_flags = -DX\n[y]\nbuild_flags = -DY", "-DY"},
		{"many references", "build_flags = " + strings.Repeat("${x.a}", 500) + "${x.b}\n[x]\na =\nb = -DB", "-DB"},
		{"command", "build_flags = !echo -DA\n  -DB", "-DB"},
	} {
		p, err := LoadProject(writeTree(t, map[string]string{platformIOFile: minimalINI + c.options}), "")
		require.NoError(t, err, c.name)
		assert.Equal(t, c.expected, strings.Join(p.flags.macros[1:], "|"), c.name)
	}
}

func TestExtraConfigsOverrideOptions(t *testing.T) {
	root := filepath.Join(writeTree(t, map[string]string{
		"[p]/platformio.ini": "[platformio]\nextra_configs =\n  absent.ini\n  envs\\[!x]*.ini\n" + minimalINI + "build_flags = ${x.a} ${x.b}\n[x]\na = -DA\nb = -DB",
		"[p]/envs/1.ini":     "[x]\nb = -DONE\n[platformio]\nextra_configs = platformio.ini, nested.ini",
		"[p]/envs/x.ini":     "invalid",
		"[p]/nested.ini":     "[env:a]\nextra_scripts = pre:version.py",
	}), "[p]")
	p, err := LoadProject(root, "")
	require.NoError(t, err)
	assert.Equal(t, []string{"-DA", "-DONE"}, p.flags.macros[1:])
	assert.Equal(t, "platformio.ini envs/1.ini nested.ini", listRelativePaths(root, p.ListFiles()))
	require.Len(t, p.diagnostics, 1)
	assert.ErrorContains(t, p.diagnostics[0], "nested.ini:2: note: a script of extra_scripts is not run")
}

func TestSourceFilterSelectsFiles(t *testing.T) {
	files := map[string]string{"src/a1.cpp": "", "src/b1.c": "", "src/a/c.cpp": "", "src/a/d.ino": "", "demo/e.cpp": "", "demo/f/g.cpp": ""}
	for filter, expected := range map[string]string{
		"":                        "src/a/c.cpp src/a1.cpp src/b1.c",
		"+<${PIOENV}/>":           "src/a/c.cpp",
		`+<.> -<a\c.cpp> -<?1.c>`: "src/a1.cpp",
		"+<[!a]*> +<[>":           "src/b1.c",
		"+<**/*.cpp>":             "src/a/c.cpp src/a1.cpp",
		"+<../demo/*.cpp> +<b*>":  "demo/e.cpp src/b1.c",
		"+<../demo/f> -<*>":       "demo/f/g.cpp",
		"+<../demo/e.cpp>":        "demo/e.cpp",
	} {
		files[platformIOFile] = minimalINI + "src_filter = " + filter
		root := writeTree(t, files)
		p, err := LoadProject(root, "")
		require.NoError(t, err)
		assert.Equal(t, expected, listRelativePaths(root, slices.Concat(p.tabs, p.sources)), filter)
	}
}

func FuzzPlatformIOFile(f *testing.F) {
	f.Add(sampleINI)
	f.Add(minimalINI + "extends = env:a\nbuild_flags = !x\n -include a.h -U${this.__env__} $PIOENV\nsrc_filter = +<[!a]?/**>\nlib_deps = a=symlink://b")
	f.Fuzz(func(t *testing.T, text string) {
		file := newINIFile()
		file.paths = []string{platformIOFile}
		err := file.parseText(platformIOFile, text)
		var e environment
		if err == nil {
			e, err = file.selectEnvironment("")
		}
		if err != nil {
			require.ErrorAs(t, err, new(diag.Diagnostic))
			return
		}
		e.defineVariables()
		p := new(Project)
		p.applyLibraryOptions(e)
		p.applyFlagOptions(e)
		parseSourceFilter(e.findOption("build_src_filter").text).includesFile("src", "src/a/b.c")
	})
}
