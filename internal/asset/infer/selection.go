package infer

import (
	"slices"

	"oledsnake/internal/asset/bitmap"
)

// margin is the minimum cost difference that is significant: the larger of an absolute and a relative difference.
type margin struct{ bitCount, fraction float64 }

var (
	// narrowMargin suffices to choose among the four orders of one size.
	narrowMargin = margin{25, 0.03}
	// wideMargin applies across sizes, where more candidates can score well by chance.
	wideMargin = margin{50, 0.05}
)

// separates reports whether lowerCost is below higherCost by at least the margin.
func (m margin) separates(lowerCost, higherCost float64) bool {
	return higherCost-lowerCost >= max(m.bitCount, m.fraction*higherCost)
}

// selectCandidate returns the lowest-cost candidate that the hints allow, or an error if the choice is ambiguous.
// The error for a tie is returned with the lowest-cost candidate. The candidates must be sorted by cost.
func (inf *inference) selectCandidate(candidates []candidate) (candidate, error) {
	candidates = inf.applyHints(candidates)
	best := candidates[0]
	if err := inf.validateStride(best); err != nil {
		return candidate{}, err
	}
	ties := filterCandidates(candidates, func(other candidate) bool {
		threshold := wideMargin
		if other.size == best.size {
			threshold = narrowMargin
		}
		return other.tiesWith(best, threshold) && !best.isEquivalent(other)
	})
	if len(ties) > 0 {
		return best, inf.newAmbiguityError(slices.Concat(candidates[:1], ties, candidates))
	}
	return best, nil
}

// applyHints applies each hint that allows a candidate which ties for the lowest cost.
func (inf *inference) applyHints(candidates []candidate) []candidate {
	lowestCost := candidates[0]
	isTie := func(c candidate) bool { return c.tiesWith(lowestCost, narrowMargin) }
	for _, c := range inf.hints {
		if allowed := filterCandidates(candidates, c.allows); len(allowed) < len(candidates) && slices.ContainsFunc(allowed, isTie) {
			candidates = allowed
			inf.hintOrigins = appendUnique(inf.hintOrigins, c.origin)
		}
	}
	return candidates
}

// tiesWith reports whether c costs less than threshold more than best, or has a lower roughness.
func (c candidate) tiesWith(best candidate, threshold margin) bool {
	return !threshold.separates(best.cost, c.cost) || c.roughness < best.roughness
}

// isEquivalent reports whether c and other decode to the same pixels, ignoring padding.
func (c candidate) isEquivalent(other candidate) bool {
	if c.order == other.order {
		return c.paddedSize() == other.paddedSize()
	}
	if c.size != other.size || len(c.images) != len(other.images) {
		return false
	}
	for index := range c.images {
		if !c.decodeImage(index).Equal(other.decodeImage(index)) {
			return false
		}
	}
	return true
}

// validateStride rejects an inferred size if a stride that does not divide the array's length costs much less.
// In that case the array is truncated or has extra bytes, and the correct size was not a candidate.
func (inf *inference) validateStride(c candidate) error {
	const maxLength, maxWidth, minLineCount = 4096, 256, 2
	isInSource := slices.ContainsFunc(slices.Concat(inf.hardConstraints, inf.hints), func(other constraint) bool {
		return other.sizes != nil && other.allows(c)
	})
	if isInSource || isDisplaySize(c.size) || c.kind != singleImage || len(inf.Bytes) > maxLength {
		return nil
	}
	maxStride := maxWidth / 8
	if c.order == bitmap.SSD1306 {
		maxStride = maxWidth
	}
	selectedCost := computeCost(inf.Bytes, c.order, c.stride())
	bestStride, bestCost := c.stride(), selectedCost
	for stride := 2; stride <= min(maxStride, len(inf.Bytes)/minLineCount); stride++ {
		if len(inf.Bytes)%stride == 0 {
			continue
		}
		if cost := computeCost(inf.Bytes, c.order, stride); cost < bestCost {
			bestStride, bestCost = stride, cost
		}
	}
	if !wideMargin.separates(bestCost, selectedCost) {
		return nil
	}
	remainder := len(inf.Bytes) % bestStride
	return inf.errorf("the data appears to be in %s order with %d bytes per line, but its %d bytes are %d too few "+
		"or %d too many; check that the array is complete", c.order, bestStride, len(inf.Bytes), bestStride-remainder, remainder)
}
