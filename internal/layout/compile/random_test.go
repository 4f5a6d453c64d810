package compile_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// preamble declares the inputs, state and sprite of every random layout.
const preamble = `
input a 20
input b -3
input d 23.5
input e -0.25
input s Heat chars=Ü
input h 20,35,80,62
input t 215 decimals=2
list words Sleep "温度 j" "" "fj☀️" "A long item, which wraps"
list other Off On
list lines "a\nb" c
list sizes 3 0x10 -7 40 5000000000
list images sheet dot
sprite dot
  #
end
state accents s="é温☀️"
sprite sheet
  ##.#..###
  #..##.#.#
  .#.#..##.
end
`

// generator produces random layouts and input values.
type generator struct {
	*rand.Rand
	variables []string // the integer variables defined so far
	nameCount int      // of the generated variables and frames
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// pickOptional returns a space and one of choices with probability 1/inverseProbability, and otherwise "".
func (g *generator) pickOptional(inverseProbability int, choices ...string) string {
	if g.IntN(inverseProbability) > 0 {
		return ""
	}
	return " " + g.pick(choices...)
}

func (g *generator) generateInt(low, high int) string { return fmt.Sprint(low + g.IntN(high-low+1)) }

func (g *generator) generateExpression(depth int) string {
	if depth == 0 {
		return g.pick(g.pick(g.variables...), g.pick(g.variables...), g.generateInt(-9, 40))
	}
	left, right := g.generateExpression(depth-1), g.generateExpression(g.IntN(depth))
	comparison := g.pick("<", "<=", ">", ">=", "==", "!=")
	switch g.IntN(13) {
	case 5:
		return "(" + g.generateCondition() + " ? " + left + " : " + right + ")"
	case 6:
		return g.pick("sizes", "h") + "[" + left + "%7]"
	case 7:
		return "(" + left + "+count(" + g.pick("h", "words", "b>9 ? words : other") + "))"
	case 0:
		return fmt.Sprintf("%s(%s, %s)", g.pick("min", "max"), left, right)
	case 1:
		return fmt.Sprintf("%s(%s)", g.pick("abs", "-", "!"), left)
	case 2:
		return "(" + left + g.pick(comparison, comparison, "&&", "||") + right + ")"
	case 3:
		operands := []string{g.pick("d", "e"), g.pick("d", "e", "0", "23.1", "-0.25", "1000000000")}
		if g.IntN(2) == 0 {
			operands = []string{g.pick("a", "b"), g.pick("2.5", "-3.5", "20.0", "5000000000", "-2147483648")}
		}
		first := g.IntN(2)
		return "(" + operands[first] + comparison + operands[1-first] + ")"
	case 4:
		return "(a*" + g.pick("65537", "2654435761") + "%97)"
	}
	return "(" + left + g.pick("+", "+", "-", "*", "/", "%") + right + ")"
}

// generateCondition returns an expression that is true for about half of the values.
func (g *generator) generateCondition() string {
	return g.pick("a%2", "b>40", "!(t%2)", "d>30", g.pick(g.variables...)+"%3")
}

// generateSelection returns an expression that selects a string or a number.
func (g *generator) generateSelection(depth int) string {
	if depth == 0 {
		return g.pick("words[a%6]", "words[b/20]", "other[t%2]", "lines[a%2]", "words[1]", "label", `\"j°\"`, `\"\"`, "s", "t", "d", "a", "07")
	}
	return g.generateCondition() + " ? " + g.generateSelection(depth-1) + " : " + g.generateSelection(g.IntN(depth))
}

// generateNumber returns a constant from low to high, or an expression.
func (g *generator) generateNumber(low, high int) string {
	switch g.IntN(12) {
	case 0, 1:
		return fmt.Sprintf("{%s+%s}", g.pick(g.variables...), g.generateInt(low, high))
	case 2:
		return "{" + g.pick(g.variables...) + "+" + g.generateExpression(g.IntN(3)) + "}"
	case 3:
		return g.pick("{a}", "{b}", "{d}")
	}
	return g.generateInt(low, high)
}

func (g *generator) generatePoint() string {
	return g.generateNumber(-15, 120) + " " + g.generateNumber(-10, 55)
}

func (g *generator) generateSize(maxSize int) string {
	if word := g.generateNumber(0, maxSize); !strings.Contains(word, "right") { // {right} may be a negative constant
		return word
	}
	return "{a}"
}

func (g *generator) generateBox() string {
	return g.generatePoint() + " " + g.generateSize(90) + " " + g.generateSize(40)
}

func (g *generator) generateField() string {
	flags := g.pick("", "", "", "-", "+", " ", "0", "#", "+0", "#0", "- ", " 0")
	width := g.pick("", "", "1", "4", "7", "13")
	precision := g.pick("", "", ".0", ".1", ".2", ".3", ".12")
	switch g.IntN(12) {
	case 4, 5:
		return "{" + g.pick("words[a%6]", "label", g.generateSelection(1+g.IntN(2)), g.generateSelection(1)) + "}"
	case 6:
		return "{" + g.pick("words[a%6]", "a%2 ? s : other[b%2]") + ":%" + flags + width + precision + "s}"
	case 0:
		return "{" + g.pick("a", "t", "d", "e", "s", "right", g.generateExpression(2)) + "}"
	case 1:
		return "{s:%" + flags + width + precision + "s}"
	case 2:
		return "{" + g.pick("a", "d", "t") + ":%" + flags + width + "s}"
	case 3:
		return g.pick("T=", " C", "j°", `\n`, "温", "*/", "  ")
	}
	return "{" + g.pick("a", "b", "d", "e", "t", "t", "sizes[a%5]", "b%2 ? t : d") + ":%" + flags + width + precision + g.pick("d", "f", "f", "u", "x", "X") + "}"
}

func (g *generator) generateText() string {
	var text string
	for range 1 + g.IntN(3) {
		text += g.generateField()
	}
	return fmt.Sprintf(`text %s "%s"`, g.generatePoint(), text) +
		g.pickOptional(2, "font=4x6", "font=4x6", "font=8x16", "font=testdata/overhang.bdf", "font=4x6 scale=2", "font={a%2 ? 4x6 : 6x8}") +
		g.pickOptional(2, "align=right", "align=center", "align={b%2 ? left : right}") +
		g.pickOptional(5, "anchor=baseline")
}

func (g *generator) generateShape() string {
	fill := g.pickOptional(2, "fill")
	switch g.IntN(22) {
	case 0:
		return "pixel " + g.generatePoint()
	case 1:
		return "line " + g.generatePoint() + " " + g.generatePoint()
	case 2:
		return "rect " + g.generateBox() + fill
	case 3:
		return "rect " + g.generatePoint() + " " + g.pick("9 9", "40 20", "300 5", "3 200") + " radius=4" + fill
	case 12, 13:
		return "rect " + g.generateBox() + " radius=" + g.pick("1", "3", "9", "32767", "{a%2 ? 2 : 5}") + fill
	case 14, 15:
		angles := g.pick("-135 {a*3}", "{b*7} {a}", "{d} 90", "{t} {t+a}")
		return "arc " + g.generatePoint() + " " + g.generateInt(0, 30) + " " + angles + g.pickOptional(2, "thickness=2", "thickness=7")
	case 16:
		return "text " + g.generatePoint() + ` "> {words[a%5]}{other[b%2]}" width=50` + g.pickOptional(2, "lines=2")
	case 4:
		return "circle " + g.generatePoint() + " " + g.pick("0", "5", "20", "70") + fill
	case 5:
		return "arc " + g.generatePoint() + " " + g.generateInt(0, 30) + " " + g.generateInt(-400, 400) + " " + g.generateInt(-400, 400)
	case 6:
		return "triangle " + g.generatePoint() + " " + g.generatePoint() + " " + g.generatePoint() + fill
	case 7:
		return "bar " + g.generateBox() + " " + g.pick("{a}", "{d}", "{e}", "{a}%", "32.3", "50") + g.pickOptional(2, "vertical")
	case 8:
		return "needle " + g.generatePoint() + " " + g.generateSize(40) + " " + g.pick("{a}", "{a*7+b}", "{d}", "135")
	case 9:
		return "graph " + g.generateBox() + " " + g.pick("{h}", "{h}", "5,-7,9") +
			g.pickOptional(2, "min=0 max=100", "min={b} max={a}", "min=-32768 max=32767", "max=50")
	case 10:
		return "image " + g.generatePoint() + " " +
			g.pick("sheet", "{images[a%2]}", "sheet tile=3x3 index={a%4}", "sheet tile=3x3 fit=20x20 index={b}")
	case 11:
		return "text " + g.generatePoint() + ` "Constant text that wraps"` + g.pickOptional(2, "width=60 align=center", "scale=3")
	}
	return g.generateText()
}

func (g *generator) generateLayout() string {
	g.variables = []string{"a", "b", "right"}
	lines := []string{
		g.pickOptional(3, "size 128x32", "size 128x32", "size 72x40", "size 64x48", "size 64x32", "size 96x16"),
		g.pickOptional(3, "rotate 90", "rotate 180", "rotate 270"),
		preamble,
		"var label None",
	}
	for range 3 + g.IntN(6) {
		lines = append(lines, g.generateStatement(0))
	}
	return strings.Join(lines, "\n") + "\n"
}

func (g *generator) generateName(prefix string) string {
	g.nameCount++
	return fmt.Sprint(prefix, g.nameCount)
}

// generateStatement returns a statement or a block, inside depth other blocks.
func (g *generator) generateStatement(depth int) string {
	const maxDepth = 2
	switch kind := g.IntN(20); {
	case kind == 0:
		return "clip " + g.generateBox()
	case kind == 1 && depth == 0:
		return g.pick("clip off", "clip off", "clear", "wait 10", "frame "+g.generateName("f"))
	case kind == 1:
		return g.pick("clip off", "clear")
	case kind == 2:
		name := g.generateName("v")
		statement := "var " + name + " {a+" + g.generateExpression(2) + "}"
		g.variables = append(g.variables, name)
		return statement
	case kind == 3 && depth > 0:
		return g.pick("var label {words[b%5]}", "var label {t}", `var label "j {s}"`, "list other 温 B C")
	case kind == 4 && depth < maxDepth:
		counter := g.generateName("i")
		return fmt.Sprintf("repeat %s %d\n%stext 0 {%[1]s*9} {words[%[1]s+a%%3]} font=4x6\nend", counter, g.IntN(3), g.generateBody(depth))
	case kind <= 6 && depth < maxDepth:
		block := "if {" + g.pick(g.generateCondition(), g.generateCondition(), g.generateExpression(1)) + "}\n" + g.generateBody(depth)
		if g.IntN(2) == 0 {
			block += g.pick("else\n", "else if {b%2}\n") + g.generateBody(depth)
		}
		return block + "end"
	}
	ink := g.pickOptional(2, "ink=off", "ink=invert", "ink=invert", "ink={"+g.generateCondition()+" ? invert : on}")
	return g.generateShape() + ink + g.pickOptional(4, "if={"+g.generateExpression(1)+"}", "if={a%2}", "if={e}")
}

// generateBody returns the lines of a block. A constant condition may skip them, so their variables are not used later.
func (g *generator) generateBody(depth int) string {
	variableCount := len(g.variables)
	var body string
	for range 1 + g.IntN(2) {
		body += g.generateStatement(depth+1) + "\n"
	}
	g.variables = g.variables[:variableCount]
	return body
}

// generateValues returns a value for each input. Most are within the display, and the others are extreme values.
func (g *generator) generateValues() map[string]string {
	generateInteger := func() string {
		if g.IntN(4) > 0 {
			return g.generateInt(-20, 110)
		}
		return g.pick("0", "-1", "2147483647", "-2147483648", "32767", "-32767", "-32768", "65536", "-16001", "-300")
	}
	generateDecimal := func() string {
		return g.pick(
			fmt.Sprintf("%.3f", g.Float64()*130-20),
			fmt.Sprintf("%.4f", float64(g.IntN(2000)-500)/16), // ties
			fmt.Sprintf("%.8e", g.NormFloat64()*[]float64{1e-40, 1e-9, 1e-3, 1, 1e4, 1e7, 1e9}[g.IntN(7)]),
			g.pick("0.0", "-0.0", "nan", "inf", "-inf", "1e9", "-1e9", "1000000064.0", "99.9999", "0.5", "23.1", "3e38"),
		)
	}
	var items []string
	for range []int{0, 1, 2, 5, 9, 40}[g.IntN(6)] {
		items = append(items, g.pick(g.generateInt(0, 100), g.generateInt(0, 100), g.generateInt(-50, 150), g.pick("32767", "-32768")))
	}
	return map[string]string{
		"a": generateInteger(),
		"b": generateInteger(),
		"t": g.pick(generateInteger(), g.generateInt(-999, 999), g.pick("50", "150", "-5", "25", "995")),
		"d": generateDecimal(),
		"e": generateDecimal(),
		"s": g.pick("", "ij fj", "é温☀️!", "ÜÖ😀\n\x7f", "e\u0301", strings.Repeat("~ long ", 9)),
		"h": strings.Join(items, ","),
	}
}
