package compile

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"oledsnake/internal/layout/expr"
	"oledsnake/internal/layout/typeset"
)

// numberSymbols lists the characters of formatted numbers, in glyph index order.
const numberSymbols = "0123456789-. +xabcdef"

// maxShortDecimals is the maximum precision of the run-time's faster routine, format_fixed.
const maxShortDecimals = 3

// compileNumberField returns the font for the numeric piece, and the term that formats the number as glyph indexes.
func (b *builder) compileNumberField(piece expr.Piece, face typeset.Face) (font, symbols term) {
	format, err := getNumberFormat(piece)
	if err != nil {
		b.reportError(err)
		return term{}, term{}
	}
	b.fieldSize = max(b.fieldSize, getMaxLength(format)+1) // plus the terminator

	n := piece.Dynamic.Number
	all, used := numberSymbols, getUsedSymbols(format, n)
	if format.Verb == 'X' {
		all, used = strings.ToUpper(all), strings.ToUpper(used)
	}
	table := b.tables.getFont(face, []rune(all), b.pos)
	table.markUsed([]rune(used))
	return table.term(), addPadding(b.compileDigits(n, piece.Dynamic.ScaleDigits, format), format)
}

// getMaxLength returns the maximum number of characters in a number with format f.
func getMaxLength(f expr.Format) int { return max(f.Width, len("-4294967295.")+max(f.Precision, 0)) }

// getMaxAdvance returns the maximum absolute advance of piece, which must be a constant or a number.
func getMaxAdvance(piece expr.Piece, face typeset.Face) int {
	getAbsoluteWidth := func(text string) int { return max(face.Width(text), -face.Width(text)) }
	if !piece.IsDynamic() {
		return getAbsoluteWidth(piece.Text)
	}
	maxSymbolWidth := 0
	for _, symbol := range numberSymbols + strings.ToUpper(numberSymbols) {
		maxSymbolWidth = max(maxSymbolWidth, getAbsoluteWidth(string(symbol)))
	}
	format, _ := getNumberFormat(piece) // compileNumberField reports an invalid format
	return maxSymbolWidth * getMaxLength(format)
}

// getNumberFormat returns the numeric format equivalent to the format of piece.
func getNumberFormat(piece expr.Piece) (expr.Format, error) {
	format := piece.Dynamic.DefaultFormat()
	switch explicit := piece.Format; {
	case piece.HasType(expr.List):
		return format, fmt.Errorf("input %s is a list, which compiled code can only draw as a graph; "+
			"for a decimal use a point, and for a string use quotes", piece.Dynamic.Input)
	case piece.HasType(expr.Concatenation):
		return format, errors.New("compiled code cannot format a variable that concatenates an input and other " +
			"text; apply the format to the input")
	case explicit == nil:
	case explicit.Verb == 's' && explicit.Precision != expr.NoPrecision:
		return format, errors.New("compiled code cannot truncate a number; remove the precision from the %s format")
	case explicit.Verb == 's':
		format.LeftAlign = explicit.LeftAlign
		format.Width = explicit.Width
	case explicit.Bits != 0 && explicit.Verb != 'f':
		return format, errors.New("compiled code supports only 32-bit integers; remove h or ll from the format")
	default:
		format = *explicit
	}
	return format, nil
}

// getUsedSymbols returns the characters that n can contain in format f.
func getUsedSymbols(f expr.Format, n expr.Number) string {
	used := "0123456789"
	add := func(symbols string, isUsed bool) {
		if isUsed {
			used += symbols
		}
	}
	add("abcdef", f.IsHex())
	add("x", f.IsHex() && f.Alternate)
	add("-", f.Verb == 'd' || f.Verb == 'f' || n.Type == expr.Decimal)
	add(".", hasPoint(f))
	add("+", f.Plus)
	add(" ", f.Space || f.Width > 0 && (!f.ZeroPad || n.Type == expr.Decimal))
	return used
}

func hasPoint(f expr.Format) bool { return f.Verb == 'f' && (f.Precision > 0 || f.Alternate) }

// compileDigits returns the term that formats n with its minus sign and without padding.
func (b *builder) compileDigits(n expr.Number, scaleDigits int, f expr.Format) term {
	if scaleDigits > 0 && f.Verb == 'f' {
		return compileScaledDigits(b.compileInt(n), scaleDigits, f)
	}
	if n.Type == expr.Integer {
		return compileIntDigits(b.compileInt(n), f)
	}
	bits := b.compileFloatBits(n)
	switch {
	case f.Verb != 'f':
		return newCall("check_printable", compileIntDigits(newCall("truncate", bits), f), fieldEnd, bits)
	case f.Alternate:
		return newCall("check_printable", newCall("format_fixed", newCall("format_point", fieldEnd, newIntTerm(0)), bits, newIntTerm(0)), fieldEnd, bits)
	case f.Precision > maxShortDecimals:
		return newCall("format_long_fixed", fieldEnd, bits, newIntTerm(f.Precision))
	}
	return newCall("format_fixed", fieldEnd, bits, newIntTerm(f.Precision))
}

// compileScaledDigits returns the term that formats n divided by 10 to the power of scaleDigits.
func compileScaledDigits(n term, scaleDigits int, f expr.Format) term {
	end, magnitude := fieldEnd, newCall("abs", n)
	switch {
	case f.Alternate:
		end = newCall("format_point", end, newIntTerm(0))
	case f.Precision > scaleDigits:
		end = newCall("format_unsigned", end, newIntTerm(0), newIntTerm(f.Precision-scaleDigits))
	}
	if f.Precision < scaleDigits {
		magnitude = newCall("divide_to_even", magnitude, newIntTerm(int(math.Pow10(scaleDigits-f.Precision))))
	}
	return newCall("format_scaled", end, n, magnitude, newIntTerm(min(f.Precision, scaleDigits)))
}

func compileIntDigits(n term, f expr.Format) term {
	minDigits := newIntTerm(f.Precision)
	if f.Precision == expr.NoPrecision || f.Verb == 'f' {
		minDigits = newIntTerm(1)
	}
	switch {
	case hasPoint(f):
		return newCall("format_signed", newCall("format_point", fieldEnd, newIntTerm(f.Precision)), n, minDigits)
	case f.Verb == 'u':
		return newCall("format_unsigned", fieldEnd, n, minDigits)
	case f.IsHex() && f.Alternate:
		return newCall("format_prefixed_hex", fieldEnd, n, minDigits)
	case f.IsHex():
		return newCall("format_hex", fieldEnd, n, minDigits)
	}
	return newCall("format_signed", fieldEnd, n, minDigits)
}

// addPadding wraps number in the calls that apply the sign flags and width of f.
func addPadding(number term, f expr.Format) term {
	if f.Plus {
		number = newCall("prepend_sign", number, newIntTerm(strings.IndexByte(numberSymbols, '+')))
	}
	if f.Space {
		number = newCall("prepend_sign", number, newIntTerm(strings.IndexByte(numberSymbols, ' ')))
	}
	switch {
	case f.Width == 0:
		return number
	case f.LeftAlign:
		return newCall("pad_right", number, fieldEnd, newIntTerm(f.Width))
	case f.ZeroPad:
		return newCall("pad_zeros", number, fieldEnd, newIntTerm(f.Width))
	}
	return newCall("pad_left", number, fieldEnd, newIntTerm(f.Width))
}
