package arduino

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"oledsnake/internal/ctext"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var lineDirectivePattern = regexp.MustCompile(`(?m)^#line .*|^#include <Arduino.h>`)

// joinOneTab returns the joined source without #line directives, on one line.
func joinOneTab(source string) string {
	joined := joinTabs([]tab{{"a.ino", source}})
	return strings.Join(strings.Fields(lineDirectivePattern.ReplaceAllString(string(joined), "")), " ")
}

func TestPrototypePrecedesFirstUse(t *testing.T) {
	for _, c := range []struct{ name, source, expected string }{
		{"call above the definition", "void a() { b(1); } int b(int x) {}", "int b(int x); void a() { b(1); } int b(int x) {}"},
		{"call below the definition", "int b() {} void a() { b(); }", ""},
		{
			"parameter type that is declared after the first function",
			"void a() {} struct P {}; void b() { c({}); } static void c(const P &p) {}",
			"void a() {} struct P {}; static void c(const P &p); void b() { c({}); } static void c(const P &p) {}",
		},
		{"table of functions", "F t[] = {f}; void f() {}", "void f(); F t[] = {f}; void f() {}"},
		{"attribute macro", "void a() { f(); } void IRAM_ATTR f() {}", "void IRAM_ATTR f(); void a() { f(); } void IRAM_ATTR f() {}"},
		{
			"template", "void a() { f(1); } template <class T> T *f(T x) {}",
			"template <class T> T *f(T x); void a() { f(1); } template <class T> T *f(T x) {}",
		},
		{"use through a macro", "#define F f()\nvoid a() { F; } void f() {}", "#define F f() void f(); void a() { F; } void f() {}"},
		{
			"conditional definition", "void a() { f(); }\n#if X\n#else\nvoid f() {}\n#endif",
			"#if X #else void f(); #endif void a() { f(); } #if X #else void f() {} #endif",
		},
		{
			"braces in literals and comments", `void a() { f('{', "{", R"x(")x"); /* { */ } void f(...) {}`,
			`void f(...); void a() { f('{', "{", R"x(")x"); /* { */ } void f(...) {}`,
		},
		{
			"one brace in each branch", "void a() {\n#if X\nif (1) {\n#else\nif (2) {\n#endif\nf(); } } void f() {}",
			"void f(); void a() { #if X if (1) { #else if (2) { #endif f(); } } void f() {}",
		},
		{"disabled code", "void a() { f(); }\n#if 0\nvoid f() {}\n#endif", ""},
		{"method of the same name", "void a() { x.f(); } void f() {}", ""},
		{"method definition", "void a() { f(); } void C::f() {}", ""},
		{"default argument", "void f(int x = 1); void a() { f(); } void f(int y = 1) {}", ""},
		{"C linkage", `extern "C" { void f(); } void f() {}`, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.expected == "" {
				c.expected = strings.Join(strings.Fields(c.source), " ")
			}
			assert.Equal(t, c.expected, joinOneTab(c.source))
		})
	}
}

func TestJoinedTabsKeepTheirLineNumbers(t *testing.T) {
	joined := joinTabs([]tab{{"a.ino", "\nvoid a() { b(); }"}, {`b".ino`, "\n\nvoid b() {}"}})
	assert.Regexp(t, `(?s)#line 3 "b\\".ino"\nvoid b\(\);\n#line 2 "a.ino"\nvoid a.*#line 1 "b\\".ino"\n\n\nvoid b`, string(joined))
}

func TestTextIsReadAsUTF8WithLineFeeds(t *testing.T) {
	for _, content := range []string{"\uFEFFa\r\nb\r", "\xff\xfea\x00\n\x00b\x00\n\x00"} {
		text, err := readText(filepath.Join(writeTree(t, map[string]string{"a": content}), "a"))
		require.NoError(t, err)
		assert.Equal(t, "a\nb\n", text)
	}
}

func FuzzJoinTabs(f *testing.F) {
	f.Add("#if A\nvoid a() { f(R\"(}\"; }\n#else\n#endif\n#define G f\nint f(int x) { return '\\''; }")
	f.Fuzz(func(t *testing.T, source string) {
		assert.Len(t, ctext.MaskLiterals([]byte(source)), len(source))
		assert.Greater(t, len(joinTabs([]tab{{"a.ino", source}})), len(source))
	})
}

func TestU8g2HeaderKeepsOnlyNamedClasses(t *testing.T) {
	formatClass := func(name string) string { return "class " + name + " : public U8G2 {\n  int x;\n};\n" }
	header := "class U8G2 {\n};\n" + formatClass("U8G2_A") + formatClass("U8G2_B_1") + formatClass("U8G2_C")
	names := findU8g2Names([]byte("// U8G2_A a;\nU8G2_B_##MODE b(U8G2_R0);"))
	assert.Equal(t, "class U8G2 {\n};\n\n\n\n"+formatClass("U8G2_B_1")+"\n\n\n", string(trimU8g2Header([]byte(header), names)))
}
