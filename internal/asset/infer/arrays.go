package infer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/asset/csource"
	"oledsnake/internal/diag"
)

// selectArray returns the array named by options, or else the file's only image or animation.
func (s *Source) selectArray(options bitmap.Options) (*csource.Array, []diag.Diagnostic, error) {
	arrays := s.listing.Arrays
	switch {
	case len(arrays) == 0:
		return nil, nil, errors.New("the file contains no byte array")
	case options.Name != "":
		return s.findArray(options.Name)
	case len(arrays) == 1:
		return arrays[0], nil, nil
	}
	array, skippedNames := s.findOnlyImage()
	switch {
	case array == nil:
		return nil, nil, s.NewSelectionError(options)
	case len(skippedNames) == 0:
		return array, nil, nil
	}
	return array, []diag.Diagnostic{array.Reportf(diag.SeverityInfo, "of the file's %d arrays, only %s appears to be an image; "+
		"%s selects another: %s", len(arrays), array.Name, options.FormatOption("name", "NAME"), strings.Join(skippedNames, ", "))}, nil
}

// NewSelectionError returns the error for a file with several arrays and no name option. It lists every array.
func (s *Source) NewSelectionError(options bitmap.Options) error {
	return fmt.Errorf("the file has %d arrays; choose one with %s: %s",
		len(s.listing.Arrays), options.FormatOption("name", "NAME"), strings.Join(s.listNames(s.listing.Arrays), ", "))
}

// RequiresName reports whether the file has several arrays, and not just one image or animation among them.
func (s *Source) RequiresName() bool {
	if len(s.listing.Arrays) < 2 {
		return false
	}
	array, _ := s.findOnlyImage()
	return array == nil
}

// SkipsBinaryIcon reports whether, besides the file's only likely image, an array is written as rows of binary literals.
// Such an array is an icon even if it is too short to score.
func (s *Source) SkipsBinaryIcon() bool {
	if len(s.listing.Arrays) < 2 {
		return false
	}
	_, skippedNames := s.findOnlyImage()
	return slices.ContainsFunc(s.listing.Arrays, func(array *csource.Array) bool {
		return array.BinaryRowLength > 0 && slices.Contains(skippedNames, s.listing.FormatSelector(array.Declaration))
	})
}

// findArray returns the first array or animation table that matches the selector name.
func (s *Source) findArray(name string) (*csource.Array, []diag.Diagnostic, error) {
	matches := slices.DeleteFunc(slices.Clone(s.listing.Arrays), func(array *csource.Array) bool { return !array.Matches(name) })
	if len(matches) > 1 {
		return matches[0], []diag.Diagnostic{matches[0].Reportf(diag.SeverityInfo,
			"%s is defined again at line %d; the first definition is used, and %s selects the second",
			name, matches[1].Line, s.listing.FormatSelector(matches[1].Declaration))}, nil
	}
	if len(matches) == 1 {
		return matches[0], nil, nil
	}
	for _, table := range s.listing.Tables {
		if table.Name == name && isAnimation(table) {
			return concatenateMembers(table), nil, nil
		}
	}
	return nil, nil, diag.NewUnknownError("array", name, s.listNames(s.listing.Arrays))
}

// listNames returns the selector of each of arrays.
func (s *Source) listNames(arrays []*csource.Array) []string {
	var names []string
	for _, array := range arrays {
		names = append(names, s.listing.FormatSelector(array.Declaration))
	}
	return names
}

// findOnlyImage returns the file's only image or animation, and the names of the other arrays, such as pin lists.
// It returns nil if there is no such image or more than one.
func (s *Source) findOnlyImage() (result *csource.Array, skippedNames []string) {
	arrays := s.listing.Arrays
	first := slices.IndexFunc(arrays, s.IsLikelyImage)
	result = arrays[max(first, 0)]
	included := map[*csource.Array]bool{result: true}
	if animation := s.findAnimation(result); animation != nil {
		result = concatenateMembers(animation)
		for _, member := range animation.Members {
			included[member] = true
		}
	}
	skipped := slices.DeleteFunc(slices.Clone(arrays), func(array *csource.Array) bool { return included[array] })
	if len(skipped) > 0 && (first < 0 || slices.ContainsFunc(skipped, s.IsLikelyImage)) {
		return nil, nil
	}
	return result, s.listNames(skipped)
}

// findAnimation returns the longest animation that contains array, or nil.
// An animation is a table, or a series of arrays whose names differ only in digits, such as frame0, frame1 and frame2.
func (s *Source) findAnimation(array *csource.Array) *csource.Table {
	const minSeriesLength = 3
	tables := slices.Clip(s.listing.Tables)
	stem := strings.FieldsFunc(array.Name, unicode.IsDigit)
	series := slices.DeleteFunc(slices.Clone(s.listing.Arrays), func(other *csource.Array) bool {
		return s.listing.Array(other.Name) != other || !slices.Equal(strings.FieldsFunc(other.Name, unicode.IsDigit), stem)
	})
	if len(series) >= minSeriesLength {
		tables = append(tables, &csource.Table{Declaration: array.Declaration, Members: series})
	}
	var longestTable *csource.Table
	for _, table := range tables {
		isLonger := longestTable == nil || len(table.Members) > len(longestTable.Members)
		if isLonger && slices.Contains(table.Members, array) && isAnimation(table) {
			longestTable = table
		}
	}
	return longestTable
}

// isAnimation reports whether table lists only valid byte arrays of equal length.
func isAnimation(table *csource.Table) bool {
	length := len(table.Members[0].Bytes)
	isInvalid := func(a *csource.Array) bool { return len(a.Bytes) != length || a.Err != nil || a.RangeErr != nil }
	isWithinLimit := int64(len(table.Members))*int64(length) <= bitmap.MaxPixels/8
	return len(table.Numbers) == 0 && isWithinLimit && !slices.ContainsFunc(table.Members, isInvalid)
}

// concatenateMembers returns one array with a group for each member of table, and the first member's annotations.
func concatenateMembers(table *csource.Table) *csource.Array {
	first := table.Members[0]
	array := &csource.Array{Declaration: table.Declaration, Comments: first.Comments, BinaryRowLength: first.BinaryRowLength}
	array.RowWidth = first.RowWidth
	for _, member := range table.Members {
		array.BranchDiagnostic = cmp.Or(array.BranchDiagnostic, member.BranchDiagnostic)
		array.Bytes = append(array.Bytes, member.Bytes...)
		array.GroupLengths = append(array.GroupLengths, len(member.Bytes))
	}
	return array
}

// minScoredLength is the minimum length, in bytes, at which the cost distinguishes an image from other data.
const minScoredLength = 16

// IsLikelyImage reports whether array satisfies a hard constraint, or costs less than random data.
func (s *Source) IsLikelyImage(array *csource.Array) bool {
	const noiseBitsPerPixel = 0.85
	inf, err := s.collectConstraints(array, bitmap.Options{})
	if err != nil {
		return false
	}
	candidates := inf.listCandidates(0)
	isSatisfiable := func(c constraint) bool { return slices.ContainsFunc(candidates, c.allows) }
	if inf.order != 0 && len(inf.listCandidates(inf.order)) > 0 || slices.ContainsFunc(inf.hardConstraints, isSatisfiable) {
		return true
	}
	if len(inf.Bytes) < minScoredLength {
		return false
	}
	scoreCandidates(candidates)
	return len(candidates) == 0 || candidates[0].cost < noiseBitsPerPixel*8*float64(len(inf.Bytes))
}
