// Package csource scans C, C++ and Python source for arrays of numbers, constants, and the calls that use
// the arrays; it skips all other code. It also sanitizes identifiers and comments for generated source.
package csource

import (
	"cmp"
	"slices"
	"strings"

	"oledsnake/internal/diag"
)

// Listing is a parsed source file.
type Listing struct {
	// Arrays holds the lists of numbers, in source order.
	Arrays []*Array
	// Tables holds the lists of array names, such as the frames of an animation or the parts of a font.
	Tables []*Table
	// Constants holds each "#define NAME 16", "NAME = 16" and "def NAME(): return 16", in source order.
	Constants []Constant
	// OtherCalls holds the calls with at least four arguments, none of which names an array or a table.
	OtherCalls []Call
	// Err is set if the file exceeds a limit. The other fields are then empty.
	Err error

	includes    []string          // the #include lines, in lower case
	arrays      map[string]*Array // first definition of each name, with and without its scope
	descriptors map[*Array]*Table // the first table with numbers that starts with each array
	constants   map[string]int    // last value of each name
	calls       map[string][]Call // keyed by array or table name
}

// Declaration is the position and name of an array or a table.
type Declaration struct {
	diag.Pos
	// Name is unqualified: for Art::logo, Name is "logo" and Scope is "Art::".
	Name, Scope string
}

// Array is a list of numbers.
type Array struct {
	Declaration
	// Bytes holds the low byte of each element.
	Bytes []byte
	// GroupLengths holds the length of each inner list.
	GroupLengths []int
	// InnermostLength is the maximum length of a list without inner lists.
	// IsDecimal is set if every element is a decimal literal.
	InnermostLength int
	IsDecimal       bool
	// BinaryRowLength is the number of elements per line if that is constant and all are binary literals, or else 0.
	BinaryRowLength int
	// RowWidth is the number of digits if each element is a wide binary literal, or else 0. Bytes then holds the rows.
	RowWidth int

	// Keys holds the keys of a dictionary, or the one-character strings of an array of structs.
	Keys []Key
	// Labels holds the characters that are named by comments between the elements.
	Labels []rune

	// Comments holds the attached comments, in this order: after the opening bracket, after the array,
	// before the declaration, and before the closing bracket. DetachedComments holds the other comments
	// since the previous array. All are in lower case, with single spaces.
	Comments, DetachedComments []string

	// Err is a syntax error in the list. RangeErr reports the first element that does not fit in a byte.
	Err, RangeErr error
	// BranchDiagnostic and BranchErr are set if the list contains #else, and the file does not determine the branch.
	// The note states the first branch that was assumed. The error is for a caller that accepts no assumption.
	BranchDiagnostic *diag.Diagnostic
	BranchErr        error

	// highBits holds each element without its low byte, up to the last element outside 0 to 255.
	highBits []int32
}

// Number returns the element at index i.
func (a *Array) Number(i int) int {
	if i < len(a.highBits) {
		return int(a.highBits[i])<<8 | int(a.Bytes[i])
	}
	return int(a.Bytes[i])
}

// SplitGroups returns the inner lists, padded with zeros to one length as C initializers are.
// It returns nil if an element is outside the inner lists, or if the result would be mostly padding.
func (a *Array) SplitGroups() [][]byte {
	if len(a.GroupLengths) == 0 {
		return nil
	}
	maxLength := slices.Max(a.GroupLengths)
	if int64(maxLength)*int64(len(a.GroupLengths)) > 2*int64(len(a.Bytes)) {
		return nil
	}
	var groups [][]byte
	rest := a.Bytes
	for _, length := range a.GroupLengths {
		groups = append(groups, PadWithZeros(rest[:length], maxLength))
		rest = rest[length:]
	}
	if len(rest) > 0 {
		return nil
	}
	return groups
}

// PadWithZeros extends data to length bytes, without modifying its underlying array.
func PadWithZeros(data []byte, length int) []byte {
	return append(slices.Clip(data), make([]byte, length-len(data))...)
}

// Key is a character that identifies the elements from Offset to the next key. An empty string is character 0.
type Key struct {
	Character rune
	Offset    int
}

// Table is a list that names arrays.
type Table struct {
	Declaration
	Members []*Array
	// Numbers holds the numeric elements of the table.
	Numbers []int
}

// Constant is a named integer.
type Constant struct {
	Name  string
	Value int
	Line  int
}

// Call is a call of a function or a method.
type Call struct {
	// Receiver and Function are in lower case, and Function has no underscores.
	// For display.draw_bitmap() they are "display" and "drawbitmap".
	Receiver, Function string
	Line               int
	Arguments          []Argument
}

// Argument is one argument of a call.
type Argument struct {
	// Names holds the identifiers in the argument.
	Names []string
	// IsVariable is set if one of Names is a pointer, a field or a parameter.
	IsVariable bool
	// Value is the argument's value, if IsConstant is set.
	Value      int
	IsConstant bool
}

// Array returns the first array with the given name, or nil.
func (l *Listing) Array(name string) *Array { return l.arrays[name] }

// FindDescriptor returns the first table that has numbers and starts with array, such as {7, 10, Font7x10}, or an empty table.
func (l *Listing) FindDescriptor(array *Array) *Table { return cmp.Or(l.descriptors[array], &Table{}) }

// Constant returns the value of a constant.
func (l *Listing) Constant(name string) (value int, ok bool) {
	value, ok = l.constants[name]
	return value, ok
}

// Calls returns the calls whose arguments contain name.
func (l *Listing) Calls(name string) []Call { return l.calls[name] }

// HasInclude reports whether an #include line contains text, which must be in lower case.
func (l *Listing) HasInclude(text string) bool {
	for _, line := range l.includes {
		if strings.Contains(line, text) {
			return true
		}
	}
	return false
}
