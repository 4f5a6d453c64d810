package csource

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// arrayStyles holds the same array, named logo or unnamed, in the syntax of different tools and languages.
var arrayStyles = map[string]string{
	"C":                    "static const unsigned char PROGMEM logo[] =\n{ 0b10000001, /* 0xff, */ B00111100, };",
	"attribute after":      "const uint8_t logo[2]\nU8X8_PROGMEM = {129u, 074};",
	"attribute before":     "__attribute__((progmem))\nconst char logo[] = {-127, (uint8_t)0x3c};",
	"C++":                  "constexpr uint8_t w = 0x3c;\nconstexpr uint8_t Art::logo[] PROGMEM {0x81, w};",
	"in a function":        "void f() { if (a[0]) { g(1); } static char logo[] = {0x81, 0x3c}; }",
	"in a macro":           "#define logo { 0x81, \\\n 0x3c }",
	"with a condition":     "char logo[] = {0x81,\n#if BIG\n0x3c\n#endif\n};",
	"PCtoLCD2002":          "unsigned char code logo[][1]={{0X81},{0X3C}};/*\"\xce\xc2\",0*/",
	"bare groups":          " 中(0) 文(1)\n{0x81},\n{0x3C},",
	"a bare list":          "0x81,0x3C,",
	"joined strings":       "logo = b'\\x81' + b'<'",
	"MicroPython":          "import framebuf\nlogo = bytearray(b'\\x81'\n  b\"<\")  # it's an arrow\nprint(logo)",
	"typed Python":         "x = f(1)\nlogo: list[int] = [129, 0o74]",
	"a list in a function": "logo = framebuf.FrameBuffer(bytearray([0x81, 0x3c]), 8, 2, 0)",
	"Rust":                 "const logo: [u8; 2] = [0x81, 0x3c];",
	"a character":          "char logo[] = {0x81, '<'};",
	"a declaring macro":    "DECLARE(logo) = {0x81, 0x3c};",
	"a disabled branch":    "#if 0 // old\n#if A\n#else\nchar logo[] = {1};\n#endif\n#else\nchar logo[] = {0x81, 0x3c};\n#endif",
	"a disabled element":   "char logo[] = {0x81,\n#if 1\n0x3c\n#else\n0\n#endif\n};",
	"an undefined macro":   "char logo[] = {0x81,\n#ifdef A\n#if B\n1,\n#else\n2,\n#endif\n#else\n0x3c\n#endif\n};",
	"a defined macro":      "#define A\nchar logo[] = {\n#if !defined(A)\n1,\n#else\n0x81,\n#endif\n#ifndef B\n0x3c\n#else\n2\n#endif\n};",
	"a macro's value":      "#define N 2\nchar logo[] = {0x81,\n#if N == 1\n1\n#elif (N == 2)\n0x3c\n#elif N\n2\n#else\n3\n#endif\n};",
	"two declarations":     "#ifdef AVR\nchar logo[] PROGMEM = {\n#else\nchar logo[] = {\n#endif\n0x81, 0x3c};",
	"an excluded element":  "#define N 0\nchar logo[] = {0x81,\n#if N\n1,\n#endif\n0x3c};",
	"a nested #if 0":       "char logo[] = {0x81,\n#ifdef A\n#if 0\n1\n#else\n2\n#endif\n#else\n0x3c\n#endif\n};",
	"#elif after #if 0":    "char logo[] = {0x81,\n#if 0\n1\n#elif A\n2\n#else\n0x3c\n#endif\n};",
	"CR line endings":      "// an arrow\rchar logo[] = {0x81,\r0x3c};",
}

func TestParseAcceptsEachArraySyntax(t *testing.T) {
	for style, source := range arrayStyles {
		arrays := Parse("f", []byte(source)).Arrays
		require.Len(t, arrays, 1, style)
		require.NoError(t, arrays[0].Err, style)
		require.NoError(t, arrays[0].RangeErr, style)
		assert.Equal(t, []byte{0x81, 0x3c}, arrays[0].Bytes, style)
		assert.Contains(t, []string{"logo", unnamed}, arrays[0].Name, style)
		assert.Equal(t, arrays[0].Name == unnamed, style == "bare groups" || style == "a bare list", style)
	}
}

func TestOnlyBinaryStringsAreArrays(t *testing.T) {
	arrays := Parse("f", []byte(`char text[] = "a\n\0"; char data[5] SECTION("s") = "\1\20\3770" "\?";`)).Arrays
	require.Len(t, arrays, 1)
	assert.Equal(t, "data", arrays[0].Name)
	assert.Equal(t, []byte{1, 0o20, 0xff, '0', '?'}, arrays[0].Bytes)
}

func TestErrorsIncludeLineNumber(t *testing.T) {
	for source, cause := range map[string]string{
		"char a[] = {1,\n2 3}":                      "f:2: a comma is missing before 3",
		"\nchar a[] = {1, 2,\n":                     "f:2: the array is truncated",
		"char a[] = {0xO1, 2};":                     `f:1: "0xO1" is not a byte`,
		"char a[] = {Ox01, 2, 3};":                  `f:1: "Ox01" is not a byte`,
		"char a[] = { my logo-v2\n0x01, 2};":        `f:1: "my" is not a byte`,
		"a = b'\\x0":                                "f:1: the array is truncated",
		"char a[] = {1,\n#if A > B\n2\n#else\n3\n}": "f:2: the array contains #else",
	} {
		require.ErrorContains(t, Parse("f", []byte(source)).Arrays[0].Err, cause, source)
	}
	assert.ErrorContains(t, Parse("f", []byte("int a[] = {\n0x1234};")).Arrays[0].RangeErr, `f:2: "0x1234" is not a byte`)
}

func TestSkippedBranchesAreLimited(t *testing.T) {
	source := "char a[] = {1,\n" + strings.Repeat("#if A\n", 100) + "2};"
	assert.ErrorContains(t, Parse("f", []byte(source)).Arrays[0].Err, "nested too deeply, or an #endif is missing")
}

func TestParseCollectsCommentsTablesAndCalls(t *testing.T) {
	l := Parse("f", []byte(`#include <U8g2lib.h>
		// Far
		int ticks;
		#define W (2 * 4)
		// Near
		const char a[][2] = { // Inside
			{1, 2}, {3}}; // After
		const char *all[] = {a, a};
		void f() { oled->Draw(x + 1, W - 1, all[i]); }`))
	a := l.Array("a")
	assert.Equal(t, []int{2, 1}, a.GroupLengths)
	assert.Equal(t, []string{"// inside", "// after", "// near"}, a.Comments)
	assert.Equal(t, []string{"// far"}, a.DetachedComments)
	assert.Equal(t, []*Array{a, a}, l.Tables[0].Members)
	assert.True(t, l.HasInclude("u8g2"))
	assert.Equal(t, []Call{{Receiver: "oled", Function: "draw", Line: 9, Arguments: []Argument{
		{Names: []string{"x"}}, {Names: []string{"W"}, Value: 7, IsConstant: true},
		{Names: []string{"all", "i"}, IsVariable: true},
	}}}, l.Calls("all"))
}

func FuzzParse(f *testing.F) {
	for _, source := range arrayStyles {
		f.Add([]byte(source))
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		for _, a := range Parse("f", source).Arrays {
			grouped := 0
			for _, length := range a.GroupLengths {
				grouped += length
			}
			require.LessOrEqual(t, grouped, len(a.Bytes))
		}
	})
}
