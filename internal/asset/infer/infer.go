// Package infer decodes images from byte arrays, which rarely state their size and byte order.
//
// A candidate is a combination of size, order and partition into images that fits an array's length.
// Source.Read chooses one in three stages:
//
//  1. Constraints. Drawing calls, annotations and the data itself yield hard constraints, which eliminate
//     candidates, and hints (constraints*.go, candidates.go).
//  2. Score. Each remaining candidate costs the number of bits needed to encode its pixels (score.go).
//  3. Selection. Hints choose among candidates of similar cost. The best one is selected if it leads
//     by a margin; otherwise the error lists the best candidates (selection.go).
package infer

import (
	"path/filepath"
	"slices"
	"sync"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/asset/csource"
)

// Source is a file of arrays, with the file-wide data from which constraints are derived.
type Source struct {
	listing       *csource.Listing
	sizes         sizeConstants
	indirectCalls indirectCalls
	// aliases maps an array to the tables that list it, and a table to its first member.
	aliases map[string][]string
	// commonOrders caches the result of findCommonOrders.
	commonOrders func() []bitmap.Order
}

// FromListing returns a Source for parsed C or Python.
func FromListing(listing *csource.Listing) *Source {
	s := &Source{
		listing:       listing,
		sizes:         findSizeConstants(listing.Constants),
		indirectCalls: findIndirectCalls(listing),
		aliases:       map[string][]string{},
	}
	s.commonOrders = sync.OnceValue(s.findCommonOrders)
	for _, table := range listing.Tables {
		s.aliases[table.Name] = appendUnique(s.aliases[table.Name], table.Members[0].Name)
		for _, member := range table.Members {
			s.aliases[member.Name] = appendUnique(s.aliases[member.Name], table.Name)
		}
	}
	return s
}

// FromBytes returns a Source for a binary file: one array, named after the file.
func FromBytes(file string, data []byte) *Source {
	declaration := csource.Declaration{File: file, Name: filepath.Base(file)}
	return FromListing(&csource.Listing{Arrays: []*csource.Array{{Declaration: declaration, Bytes: data}}})
}

// Read decodes the array and the images that options select.
func (s *Source) Read(options bitmap.Options) (bitmap.Set, error) {
	array, diagnostics, err := s.selectArray(options)
	if err != nil {
		return bitmap.Set{}, err
	}
	inf, err := s.collectConstraints(array, options)
	if err != nil {
		return bitmap.Set{}, err
	}
	selected, err := inf.inferFormat()
	if err != nil {
		return bitmap.Set{}, inf.replaceErrorIfFont(err)
	}
	first, end, err := options.Select(len(selected.images), selected.size)
	if err != nil {
		return bitmap.Set{}, inf.errorf("%v", err)
	}
	set := bitmap.Set{Diagnostics: append(diagnostics, inf.reportSelection(selected)...)}
	for index := first; index < end; index++ {
		set.Bitmaps = append(set.Bitmaps, options.Transform(selected.decodeImage(index)))
	}
	return set, nil
}

// inferFormat runs the three stages.
func (inf *inference) inferFormat() (candidate, error) {
	candidates, err := inf.applyHardConstraints()
	if err != nil {
		return candidate{}, err
	}
	if len(candidates) > 1 {
		scoreCandidates(candidates)
	}
	return inf.selectCandidate(candidates)
}

func appendUnique[T comparable](values []T, value T) []T {
	if slices.Contains(values, value) {
		return values
	}
	return append(values, value)
}
