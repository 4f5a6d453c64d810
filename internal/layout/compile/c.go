package compile

import (
	"fmt"
	"hash/crc32"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"oledsnake/internal/asset/csource"
	"oledsnake/internal/ctext"
	"oledsnake/internal/layout/expr"
	"oledsnake/internal/lazyregexp"
	"oledsnake/internal/oled"
)

const cPrefix = "osk_"

type cWriter struct {
	*program
	codeBuffer
	runtime *runtime
	prefix  string // of every identifier that the layout defines
	fields  map[string]string
}

// newCRuntime returns the run-time for display. A narrow or rotated display has its own prefix, so that layouts for
// different displays can share a translation unit.
func newCRuntime(display oled.Display) *runtime {
	prefix := cPrefix
	if display.Size.Width() != oled.Width || display.Rotation != oled.Upright {
		prefix = fmt.Sprintf("%s%sr%s_", cPrefix, display.Size, oled.RotationNames[display.Rotation])
	}
	return newRuntime(strings.ReplaceAll(cRuntime, cPrefix, prefix), prefix, display)
}

func generateC(p *program) []byte {
	w := &cWriter{program: p, runtime: newCRuntime(p.display), prefix: csource.SanitizeIdentifier(p.name()), fields: p.allocateInputNames(isReservedInC)}
	frames := p.allocateFrameNames()
	w.writeInputStruct()
	w.writeDefaults()
	for _, t := range p.tables {
		w.writeTable(t)
	}
	for _, f := range p.functions {
		w.writeFunction(f, w.prefix+"_draw_"+frames[f.frame])
	}
	code := w.drain()

	w.writeLine("/* %s from %s. Do not edit.",
		csource.GeneratedMarker, csource.SanitizeComment(filepath.Base(p.path)))
	w.writeLine(" *")
	w.writeLine(" *     %s_inputs in;\n *     %[1]s_set_defaults(&in);", w.prefix)
	for _, f := range p.functions {
		w.writeLine(" *     %s_draw_%s(buffer, &in);", w.prefix, frames[f.frame])
	}
	w.writeLine(" *")
	w.writeLine(" * The buffer is %d bytes, in the SSD1306's page order.", p.bufferSize())
	w.writeLine(" * Each function has a variant, NAME_pages, that draws page_count pages into a buffer of that size.")
	w.writeLine(" * The run-time routines precede the layout's code. */")
	// The guard is a hash of the code, so two different layouts with the same name cause a compile error.
	guard := fmt.Sprintf("OSK_LAYOUT_%08X", crc32.ChecksumIEEE([]byte(code)))
	w.writeLine("#ifndef %s\n#define %[1]s", guard)
	w.writeRuntime(code)
	w.writeLine("%s\n#endif", code)
	return []byte(w.drain())
}

// writeRuntime writes the routines that code requires. Each has an include guard, so layouts in one translation unit
// share them.
func (w *cWriter) writeRuntime(code string) {
	version := fmt.Sprintf("0x%08x", crc32.ChecksumIEEE([]byte(cRuntime)))
	w.writeLine("\n#ifndef OSK_RUNTIME\n#define OSK_RUNTIME %s\n#elif OSK_RUNTIME != %[1]s", version)
	w.writeLine("#error \"Compile all the layouts in one source file with the same version of oledsnake.\"\n#endif")
	w.writeLine("\n%s", sdccPragmas)
	for _, r := range w.runtime.selectRoutines(code) {
		text := cSignaturePattern().ReplaceAllString(r.text, "$1 OSK_REENTRANT {")
		w.writeLine("\n#ifndef %s\n#define %[1]s\n%s\n#endif", strings.ToUpper(r.names[0]), text)
	}
	w.writeLine("\n#ifdef __SDCC\n#pragma restore\n#endif")
}

var cSignaturePattern = lazyregexp.New(`(?m)^(OSK_(?:STATIC|INLINE|NOINLINE) [^{]*\)) \{`)

const sdccPragmas = `/* SDCC 4.2 miscompiles 8051 code under the register pressure that these optimizations cause. The
 * warnings are for branches that the display's constants make unreachable. */
#ifdef __SDCC
#pragma save
#pragma nogcse
#pragma noinduction
#pragma noinvariant
#pragma disable_warning 110
#pragma disable_warning 126
#endif`

func (w *cWriter) writeInputStruct() {
	w.writeLine("\ntypedef struct %s_inputs {", w.prefix)
	for _, in := range w.inputs {
		if w.fields[in.Name] != in.Name {
			w.writeLine("    /* The input %s: */", csource.SanitizeComment(in.Name))
		}
		declaration := [...]string{
			expr.Integer: "int32_t %s;",
			expr.Decimal: "float %s;",
			expr.String:  "const char *%s; /* UTF-8 */",
			expr.List:    "const int16_t *%s;\n    int32_t %[1]s_count;",
		}[in.Type]
		w.writeLine("    "+declaration, w.fields[in.Name])
	}
	if len(w.inputs) == 0 {
		w.writeLine("    char unused; /* C has no empty struct */")
	}
	w.writeLine("} %s_inputs;", w.prefix)
}

// writeDefaults assigns each field separately, because an AVR would store an aggregate initializer in RAM.
func (w *cWriter) writeDefaults() {
	w.writeLine("\nOSK_STATIC void %[1]s_set_defaults(%[1]s_inputs *in) {", w.prefix)
	for i, in := range w.inputs {
		field, value := w.fields[in.Name], in.parseDefault()
		switch in.Type {
		case expr.Integer:
			w.writeLine("    in->%s = %s;", field, w.formatTerm(newIntTerm(value.Dynamic.Number.Int())))
		case expr.Decimal:
			w.writeLine("    in->%s = %s;", field, w.formatFloat(value.Dynamic.Number.Value))
		case expr.String:
			w.writeLine("    in->%s = %s;", field, ctext.Quote(value.Text))
		default:
			w.writeLine("    static const int16_t list%d[] = {%s};", i+1, formatCItems(newIntTerms(value.Dynamic.List), w.formatTerm))
			w.writeLine("    in->%s = list%d;", field, i+1)
			w.writeLine("    in->%s_count = %d;", field, len(value.Dynamic.List))
		}
	}
	if len(w.inputs) == 0 {
		w.writeLine("    in->unused = 0;")
	}
	w.writeLine("}\n\n#ifndef __SDCC /* which cannot return a struct */")
	w.writeLine("OSK_STATIC %[1]s_inputs %[1]s_defaults(void) {\n    %[1]s_inputs in;", w.prefix)
	w.writeLine("    %s_set_defaults(&in);\n    return in;\n}\n#endif", w.prefix)
}

func formatCItems(items []term, formatTerm func(term) string) string {
	if len(items) == 0 {
		return "0" // C has no empty array
	}
	return joinTerms(items, formatTerm)
}

func (w *cWriter) formatFloat(value float64) string {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return fmt.Sprintf("%sbits_to_float(%#x)", w.runtime.prefix, math.Float32bits(float32(value)))
	}
	return formatDecimalLiteral(value) + "f"
}

func (w *cWriter) writeTable(t *table) {
	w.writeLine("")
	if t.description != "" {
		w.writeLine("/* %s */", csource.SanitizeComment(t.description))
	}
	w.writeLine("static const uint8_t %s[] OSK_FLASH = {", w.formatTerm(t.term()))
	for row := range slices.Chunk(t.data, bytesPerLine) {
		w.writeLine("    %s,", strings.ReplaceAll(fmt.Sprintf("% #02x", row), " ", ", "))
	}
	w.writeLine("};")
}

func (w *cWriter) writeFunction(f function, name string) {
	w.writeLine("\n/* The frame %s, for page_count pages from first_page. */", csource.SanitizeComment(strconv.Quote(f.frame)))
	signature := "OSK_STATIC void " + name + "_pages("
	w.writeLine("%suint8_t *buffer, const %s_inputs *in,", signature, w.prefix)
	w.writeLine("%*suint8_t first_page, uint8_t page_count) {", len(signature), "")
	w.writeLine("    %scanvas c;", w.runtime.prefix)
	if f.fieldSize > 0 {
		w.writeLine("    uint8_t field[%d];", f.fieldSize)
		w.writeLine("    uint8_t *const end = %sinit_field(field, sizeof field);", w.runtime.prefix)
	}
	w.writeLine("    (void)in;")
	w.writeLine("    %sinit_canvas(&c, buffer, first_page, page_count, %d);", w.runtime.prefix, w.pageCount())
	w.writeStatements(f.body, "    ")
	w.writeLine("}\n")
	w.writeLine("OSK_STATIC void %s(uint8_t *buffer, const %s_inputs *in) {", name, w.prefix)
	w.writeLine("    %s_pages(buffer, in, 0, %d);\n}", name, w.pageCount())
}

func (w *cWriter) writeStatements(statements []statement, indent string) {
	for _, s := range statements {
		switch s.kind {
		case commentStatement:
			w.writeLine("\n%s/* %s */", indent, csource.SanitizeComment(s.text))
		case callStatement:
			w.writeLine("%s%s;", indent, w.formatTerm(s.value))
		case defineStatement:
			w.writeLine("%sconst int32_t %s = %s;", indent, s.text, w.formatTerm(s.value))
		case defineListStatement:
			w.writeLine("%sint16_t %s[%d] = {0};", indent, s.text, max(len(s.value.args), 1))
			for i, item := range s.value.args {
				w.writeLine("%s%s[%d] = %s;", indent, s.text, i, w.formatTerm(item))
			}
		case ifStatement:
			w.writeLine("%sif (%s) {", indent, w.formatTerm(s.value))
			w.writeStatements(s.body, indent+"    ")
			w.writeLine("%s}", indent)
		case stencilStatement:
			w.writeLine("%s{\n%[1]s    %sstencil stencil;", indent, w.runtime.prefix)
			w.writeLine("%s    for (%sstencil_begin(&stencil, &c); %[2]sstencil_next(&stencil, &c);) {", indent, w.runtime.prefix)
			w.writeStatements(s.body, indent+"        ")
			w.writeLine("%s    }\n%[1]s}", indent)
		}
	}
}

func (w *cWriter) formatTerm(t term) string {
	switch t.kind {
	case bitsTerm:
		return fmt.Sprintf("%#x", t.number)
	case callTerm:
		return w.runtime.resolveName(w.runtime.prefix+t.name) + "(" + joinTerms(t.args, w.formatTerm) + ")"
	case constantTerm:
		return w.runtime.prefix + t.name
	case inputTerm:
		return "in->" + w.fields[t.name]
	case countTerm:
		return "in->" + w.fields[t.name] + "_count"
	case tableTerm:
		return w.prefix + "_" + t.name
	case localTerm:
		return t.name
	case canvasTerm:
		return "&c"
	case fieldEndTerm:
		return "end"
	}
	if t.number == math.MinInt32 {
		return "-2147483647 - 1" // the literal 2147483648 overflows int32_t
	}
	return strconv.FormatInt(t.number, 10)
}
