package infer

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/asset/csource"
	"oledsnake/internal/oled"
)

// strength is the confidence level of a constraint.
type strength bool

const (
	// A hint applies only if a candidate that it allows has close to the lowest cost.
	hint strength = false
	// A hard constraint applies regardless of cost, unless it contradicts an earlier hard constraint.
	hard strength = true
)

// constraint is a predicate on candidates.
type constraint struct {
	// origin names the constraint in messages, such as "the call at line 3".
	origin string
	allows func(candidate) bool
	// sizes holds the alternatives of a size constraint, and is nil for other constraints.
	sizes []image.Point
}

// Origins that affect error handling and warnings.
const (
	callOrigin    = "the call at line "
	optionOrigin  = "the option"
	commentOrigin = "the array's comment"
)

// inference holds one array and its constraints.
type inference struct {
	*csource.Array
	source  *Source
	options bitmap.Options

	// partitions and extraSizes extend the search space beyond one image without padding.
	partitions []*partition
	extraSizes []image.Point

	// order is the first hard order constraint, or 0.
	order       bitmap.Order
	orderOrigin string
	// hardConstraints and hints are in descending priority.
	hardConstraints, hints []constraint
	// isMasked is set if a call or the array's name specifies interleaved mask bytes.
	isMasked bool
	// notImageErr explains why the array is not a 1-bit image. A stated size overrides it.
	notImageErr error

	// These record how the candidate was selected, for diagnostics.
	isSizeStated bool
	hintOrigins  []string
}

// collectConstraints derives the constraints on array, in descending priority.
func (s *Source) collectConstraints(array *csource.Array, options bitmap.Options) (*inference, error) {
	if err := cmp.Or(array.RangeErr, array.Err); err != nil {
		return nil, err
	}
	inf := &inference{Array: array, source: s, options: options, partitions: partitionByGroups(array)}
	if len(array.Bytes) == 0 {
		return nil, inf.errorf("the array is empty")
	}
	inf.addOrder(hard, optionOrigin, options.InOrder)
	if inf.hasSizeOption() {
		inf.addSize(hard, optionOrigin, options.Size)
	}
	inf.addCallConstraints()
	inf.addAnnotationConstraints()
	inf.addIndirectCallHints()
	inf.addCommonOrderHint()
	inf.addDataConstraints()

	if inf.notImageErr != nil && !inf.hasSizeOption() && !inf.hasFittingSize() {
		return nil, inf.errorf("%v", inf.notImageErr)
	}
	return inf, nil
}

func (inf *inference) hasSizeOption() bool { return inf.options.Size != image.Point{} }

// hasFittingSize reports whether a hard size constraint allows any candidate, or divides the array evenly.
func (inf *inference) hasFittingSize() bool {
	candidates := inf.listCandidates(0)
	return slices.ContainsFunc(inf.hardConstraints, func(c constraint) bool {
		return c.sizes != nil && (slices.ContainsFunc(candidates, c.allows) || len(inf.listSequenceCandidates(c.sizes)) > 0)
	})
}

func (inf *inference) addConstraint(level strength, origin string, allows func(candidate) bool, sizes ...image.Point) {
	if c := (constraint{origin, allows, sizes}); level == hard {
		inf.hardConstraints = append(inf.hardConstraints, c)
	} else {
		inf.hints = append(inf.hints, c)
	}
}

// addSize constrains the size to one of sizes, if there are any. A height of 0 matches every height.
func (inf *inference) addSize(level strength, origin string, sizes ...image.Point) {
	if len(sizes) == 0 {
		return
	}
	inf.extraSizes = append(inf.extraSizes, sizes...)
	inf.addConstraint(level, origin, func(c candidate) bool {
		return slices.Contains(sizes, c.size) || slices.Contains(sizes, image.Pt(c.size.X, 0))
	}, sizes...)
}

// requireMask constrains the images to have interleaved mask bytes.
func (inf *inference) requireMask(origin string) {
	inf.isMasked = true
	inf.addOrder(hard, origin, bitmap.SSD1306)
	inf.addConstraint(hard, origin, masked.matches)
}

// addOrder constrains the byte order, unless order is 0.
func (inf *inference) addOrder(level strength, origin string, order bitmap.Order) {
	switch {
	case order == 0:
	case level == hint:
		inf.addConstraint(hint, origin, func(c candidate) bool { return c.order == order })
	case inf.order == 0:
		inf.order, inf.orderOrigin = order, origin
	}
}

// applyHardConstraints returns the candidates that the hard constraints allow, or an error if there are none.
func (inf *inference) applyHardConstraints() ([]candidate, error) {
	candidates := inf.listCandidates(inf.order)
	var mismatched []constraint
	for _, c := range inf.hardConstraints {
		allowed := filterCandidates(candidates, c.allows)
		switch {
		case len(allowed) > 0:
			candidates = allowed
			inf.isSizeStated = true
		case c.origin == optionOrigin:
			return inf.splitIntoImages([]constraint{c}, candidates)
		case c.sizes != nil:
			mismatched = append(mismatched, c)
		}
	}
	// A call may draw only part of an array, and a converter may pad an image of the stated size to a full frame.
	mustMatch := func(c constraint) bool {
		size := c.sizes[0]
		isPadded := len(inf.Bytes) == oled.Width*oled.Height/8 && size.X <= oled.Width && size.Y <= oled.Height &&
			len(inf.listSequenceCandidates(c.sizes)) == 0
		return !strings.HasPrefix(c.origin, callOrigin) && !isPadded
	}
	switch {
	case !inf.isSizeStated && slices.ContainsFunc(mismatched, mustMatch):
		return inf.splitIntoImages(mismatched, candidates)
	case len(candidates) == 0:
		return nil, inf.errorf("cannot infer the image size from %d bytes; specify %s", len(inf.Bytes), inf.formatSizeOption())
	}
	return candidates, nil
}

// splitIntoImages handles stated sizes that do not match the array's length. It returns the candidates that have
// several images of such a size, unless one of alternatives costs much less.
func (inf *inference) splitIntoImages(mismatched []constraint, alternatives []candidate) ([]candidate, error) {
	for _, c := range mismatched {
		candidates := inf.listSequenceCandidates(c.sizes)
		if len(candidates) == 0 {
			continue
		}
		// Without an index, a mismatched size option is more likely a typo.
		if inf.hasIndexOption() || c.origin != optionOrigin && !hasCheaperAlternative(candidates, alternatives) {
			inf.isSizeStated = true
			return candidates, nil
		}
	}
	return nil, inf.newSizeMismatchError(mismatched[0])
}

func (inf *inference) hasIndexOption() bool { return inf.options.Index != bitmap.Index{} }

func hasCheaperAlternative(candidates, alternatives []candidate) bool {
	scoreCandidates(candidates)
	scoreCandidates(alternatives)
	return len(alternatives) > 0 && wideMargin.separates(alternatives[0].cost, candidates[0].cost)
}
