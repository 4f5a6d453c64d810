package compile_test

import (
	"debug/elf"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/diag"
	"oledsnake/internal/layout"
	"oledsnake/internal/layout/compile"
	"oledsnake/internal/testkit"
)

// collectErrors returns the compile errors of the layout text, in which ';' also separates lines.
func collectErrors(tb testing.TB, text string) []string {
	tb.Helper()
	var log diag.Log
	data := []byte(strings.ReplaceAll(text, ";", "\n"))
	code := layout.Compile(tb.Context(), "f", data, layout.Options{}, compile.C, &log)
	var messages []string
	for _, diagnostic := range log.Diagnostics {
		if diagnostic.Severity == diag.SeverityError {
			messages = append(messages, diagnostic.Error())
		}
	}
	require.Equal(tb, len(messages) > 0, code == nil)
	return messages
}

func TestUnsupportedStatementsReportTheirLine(t *testing.T) {
	const inputs = "input n 4; input d 1.5; input s 6x8; input h 1,2;"
	for line, expected := range map[string]string{
		"circle 9 9 {n}":                          "the radius depends on an input",
		"arc 9 9 5 0 9 thickness={n}":             "thickness= depends on an input",
		"rect 0 0 9 9 radius={n}":                 "radius= depends on an input",
		"pixel {n ? d : 1} 0":                     "pass an integer",
		"text 0 0 a font={s}":                     "the font depends on an input",
		"text 0 0 a scale={n}":                    "scale= depends on an input",
		"text 0 0 a width={n}":                    "width= depends on an input",
		"text 0 0 {s} width=40":                   "the text wrapping depends on an input",
		"frame f{n}":                              "the frame's name depends on an input",
		"text 0 0 {d*2}":                          "pass an integer",
		"pixel {n*0.5} 0":                         "pass an integer",
		"pixel 0 0 if={d-1>0}":                    "pass an integer",
		"pixel 0 0 if={d>n}":                      "declare both as integers",
		"text 0 0 {h}":                            "input h is a list",
		"text 0 0 {n:%.1s}":                       "cannot truncate a number",
		"text 0 0 {n:%hhx}":                       "remove h or ll",
		"circle {n} 0 2000":                       "exceeds the limit for a run-time position",
		"text 0 0 {n:%999d} scale=2":              "exceeds the limit for a run-time position",
		"text 0 0 {s} font=12x24 scale=16":        "limit of 64 KiB",
		"text 0 0 a scale={n}; pixel {right+1} 9": "scale= depends on an input",
	} {
		if messages := collectErrors(t, inputs+line); assert.Len(t, messages, 1, line) {
			assert.Regexp(t, "^f:5: ", messages[0])
			assert.Contains(t, messages[0], expected)
		}
	}
	assert.Contains(t, collectErrors(t, inputs+`state two s="a\nb"`)[0], "f:3: input s contains a line break")
	assert.Contains(t, collectErrors(t, inputs+`var t "T{n}"; text 0 0 {t:%9s}`)[0], "apply the format to the input")
}

func TestCodeSizeIsLinearOrRejected(t *testing.T) {
	doubling := "input n 1\nvar v {n}\n" + strings.Repeat("var v {v+v}\n", 200) + "pixel {v} 0"
	assert.Less(t, len(compileLayout(t, "f", doubling, compile.C)), 20_000)

	var frames strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&frames, "pixel {n} 0; frame f%d;", i)
	}
	assert.Contains(t, collectErrors(t, "input n 1;"+frames.String())[0], "limit of 100,000")
}

func TestUnusedRoutinesAreOmitted(t *testing.T) {
	constantCode := compileLayout(t, "f", "circle 20 20 9\ntext 40 0 Hello", compile.C)
	assert.Contains(t, constantCode, "osk_draw_background(")
	assert.NotContains(t, constantCode, "osk_draw_bitmap(")

	counterCode := compileLayout(t, "f", "input n 1\ntext 0 0 \"Count {n}\"\nrect 0 20 9 9", compile.C)
	assert.Contains(t, counterCode, "/* The glyphs 0123456789- */")
	for _, unusedRoutine := range []string{"osk_format_fixed", "osk_draw_string", "osk_fill_rect", "osk_draw_line", "osk_stencil", "osk_pad_left"} {
		assert.NotContains(t, counterCode, unusedRoutine)
	}
}

func TestCommentsContainInputNames(t *testing.T) {
	const text = "input 温度 1\ninput mode on\ntext 0 0 \"{mode}: {温度:%3d} {温度+1}\""
	for _, language := range []compile.Language{compile.C, compile.Python} {
		code := compileLayout(t, "f", text, language)
		assert.Contains(t, code, "The input 温度:")
		assert.Contains(t, code, `Line 3: text "{mode}: {温度} {...}"`)
	}
}

func TestSelectedStateDeterminesInputs(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, ".", "en.inc", "input unit F")
	writeFile(t, ".", "de.inc", "input note Tür\ntext 0 9 {note}")
	const text = "var language en\nvar idle Off\ninput mode {idle}\ntext 0 0 {mode}\ninclude {language}.inc\n" +
		"state german language=de idle=Kühlen"
	var log diag.Log
	code := string(layout.Compile(t.Context(), "f", []byte(text), layout.Options{State: "german"}, compile.Python, &log))
	require.Empty(t, log.Diagnostics)
	assert.Contains(t, code, `mode: str = "Kühlen"`)
	assert.Contains(t, code, `note: str = "Tür"`)
	assert.Contains(t, code, "and a box ü")
	assert.NotContains(t, code, "unit")
}

// escapingLayout has names and strings that are keywords or syntax in C or Python unless escaped.
const escapingLayout = `
input int 1
input class 2
input buffer 3
input NULL 4
input lambda 5
input 温度 6
input _Canvas 7
input int16_t 8
input h 1,2
input h_count 9
input in 10
input len 11
input wchar_t 12
input delta_t 13
input a__b_ 14
input quote "\"*/ ??/ %s \\ 中 #"
text 0 0 "{int}{class}{buffer}{NULL}{lambda}{温度}{_Canvas}{int16_t}{h_count}{in}{len}*/??/\\"
text 0 9 "{quote}/*"
graph 0 30 9 9 {h}
frame a
frame a_pages
frame "a pages"
frame "*/ #error \\"
frame 主页
`

func TestNamesAndStringsAreEscaped(t *testing.T) {
	dir := t.TempDir()
	expected := renderPreview(t, escapingLayout, nil)[0].Frame.Bitmap().Bytes()

	t.Run("C", func(t *testing.T) {
		testkit.RequireTool(t, "g++", "--version")
		writeFile(t, dir, "a.h", compileLayout(t, "2 ??) ways", escapingLayout, compile.C))
		writeFile(t, dir, "main.c", `
			#include <stdio.h>
			#include "a.h"
			int main(void) {
				uint8_t buffer[1024];
				n2_ways_inputs in = n2_ways_defaults();
				in.int_ = in.h_count_2 - in.u6e29_u5ea6 + in.delta_t - in.a__b_ - 1;
				n2_ways_draw_u4e3b_u9875(buffer, &in);
				return fwrite(buffer, sizeof buffer, 1, stdout) != 1;
			}`)
		for _, compiler := range [][]string{{"gcc", "-std=c99"}, {"g++", "-std=c++11", "-O2", "-x", "c++"}} {
			runCommand(t, dir, append(compiler, "-pedantic", "-Wall", "-Wextra", "-Werror", "main.c", "-o", "main")...)
			assert.Equal(t, expected, runCommand(t, dir, "./main"))
		}
	})
	t.Run("Python", func(t *testing.T) {
		testkit.RequireTool(t, "micropython", "-c", "pass")
		writeFile(t, dir, "a.py", compileLayout(t, "coding: x\nimport y", escapingLayout, compile.Python))
		const program = "import a, sys; b = bytearray(1024); a.draw_a(b, lambda_=5, buffer_=3); sys.stdout.buffer.write(b)"
		assert.Equal(t, expected, runCommand(t, dir, "micropython", "-c", program))
	})
}

func TestMultipleLayoutsLink(t *testing.T) {
	testkit.RequireTool(t, "g++", "--version")
	dir := t.TempDir()
	var includes string
	for _, s := range append(generateSamples(*layoutCount/4), sample{name: "empty"}) {
		writeFile(t, dir, s.name+".h", compileLayout(t, s.name, s.text, compile.C))
		includes += fmt.Sprintf("#include \"%s.h\"\n#include \"%[1]s.h\"\n", s.name)
	}
	writeFile(t, dir, "unused.c", includes)
	writeFile(t, dir, "main.cpp", includes+"int main() {}\n")
	runCommand(t, dir, "gcc", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-c", "unused.c")
	runCommand(t, dir, "g++", "-pedantic", "-Wall", "-Wextra", "-Werror", "main.cpp", "unused.o")
}

func TestOptimizedBuildHasNoOverflowWarning(t *testing.T) {
	testkit.RequireTool(t, "gcc", "--version")
	dir := t.TempDir()
	const text = "input n 1\ntriangle {n} 0 90 9 0 {n} fill\ntriangle 0 0 {n} 9 0 9 fill ink=invert"
	writeFile(t, dir, "f.h", compileLayout(t, "f", text, compile.C))
	writeFile(t, dir, "page.c", `
		#include "f.h"
		uint8_t page[128];
		void draw(const f_inputs *in, int first) { f_draw_last_pages(page, in, first, 1); }`)
	runCommand(t, dir, "gcc", "-O3", "-Wall", "-Wextra", "-Werror", "-c", "page.c")
}

func TestAVRCodeUsesNoStaticRAMOrFloatLibrary(t *testing.T) {
	testkit.RequireTool(t, "avr-gcc", "--version")
	dir := t.TempDir()
	writeFile(t, dir, "all.cpp", writeDrawFunctions(t, dir, generateSamples(*layoutCount/4)))
	runCommand(t, dir, "avr-g++", "-mmcu=atmega328p", "-Os", "-Wall", "-Wextra", "-Werror", "-c", "all.cpp")

	object, err := elf.Open(filepath.Join(dir, "all.o"))
	require.NoError(t, err)
	defer object.Close()
	for _, section := range object.Sections {
		if section.Flags&elf.SHF_ALLOC != 0 && section.Size > 0 {
			assert.Regexp(t, `^\.(text|progmem)`, section.Name)
		}
	}
	symbols, err := object.Symbols()
	require.NoError(t, err)
	for _, symbol := range symbols {
		if symbol.Section == elf.SHN_UNDEF {
			assert.Regexp(t, `^(mem(set|move|cpy)|__\w*(mul|divmod)\w*i[34])$`, symbol.Name, "only integer arithmetic routines")
		}
	}
}

func TestInvalidArgumentsDoNotOverflowBuffer(t *testing.T) {
	testkit.RequireTool(t, "gcc", "--version")
	dir := t.TempDir()
	const text = preamble + `text 128 0 "{s} {a}" align=right
		text {right-30} 9 {s:%9.5s}
		graph 0 20 128 40 {h}`
	writeFile(t, dir, "f.h", compileLayout(t, "f", text, compile.C))
	writeFile(t, dir, "main.c", `
		#include <stdio.h>
		#include "f.h"
		static char long_text[20001];
		int main(void) {
			const char *texts[] = {NULL, "\xff\xfe\x80", "\xe4\xb8", "\xf4\xbf\xbf\xbf\xbf\xbf\xbf", long_text};
			uint8_t buffer[1024], pages[256];
			f_inputs in = f_defaults();
			memset(long_text, 'w', sizeof long_text - 1);
			in.h = NULL;
			for (int i = 0; i < 5; i++) {
				in.s = texts[i];
				in.h_count = i - 4;
				f_draw_last(buffer, &in);
				for (int first = 0; first < 256; first++) {
					f_draw_last_pages(pages, &in, first, first % 3);
				}
			}
			return fwrite(buffer, sizeof buffer, 1, stdout) != 1;
		}`)
	runCommand(t, dir, "gcc", sanitizerFlag, noRecoverFlag, "main.c", "-o", "main")
	expected := renderPreview(t, text, map[string]string{"s": strings.Repeat("w", 20000), "h": ""})[0]
	assert.Equal(t, expected.Frame.Bitmap().Bytes(), runCommand(t, dir, "./main"))
}

func FuzzCompile(f *testing.F) {
	for _, s := range generateSamples(5) {
		f.Add(s.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		collectErrors(t, strings.NewReplacer("/", "%", `\`, "").Replace(text)) // restricts paths to this directory
	})
}
