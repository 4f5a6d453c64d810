package infer

import (
	"maps"
	"slices"

	"oledsnake/internal/asset/bitmap"
)

// addCommonOrderHint prefers the order of the file's other arrays, which usually come from one converter.
func (inf *inference) addCommonOrderHint() {
	if inf.order != 0 || len(inf.source.listing.Arrays) < 2 {
		return
	}
	// The orders are computed on first use, because findCommonOrders itself collects constraints.
	inf.addConstraint(hint, "the file's other arrays", func(c candidate) bool { return slices.Contains(inf.source.commonOrders(), c.order) })
}

// findCommonOrders returns the orders that tie for the lowest total cost over the file's first arrays.
func (s *Source) findCommonOrders() []bitmap.Order {
	const maxArrayCount = 32
	remainingLength := 8 << 10 // bounds the time
	costs := map[bitmap.Order]float64{bitmap.SSD1306: 0}
	for _, array := range s.listing.Arrays[:min(len(s.listing.Arrays), maxArrayCount)] {
		inf, err := s.collectConstraints(array, bitmap.Options{})
		if err != nil || len(array.Bytes) > remainingLength {
			continue
		}
		remainingLength -= len(array.Bytes)
		candidates, _ := inf.applyHardConstraints()           // an array without candidates adds no cost
		if slices.ContainsFunc(candidates, decoded.matches) { // decodedOrder is not the order of the array's bytes
			continue
		}
		scoreCandidates(candidates)
		for _, order := range bitmap.Orders {
			// Each cost is limited, so that one large array does not dominate the sum.
			const maxExcessCost = 100
			excessCost := float64(maxExcessCost)
			if i := slices.IndexFunc(candidates, func(c candidate) bool { return c.order == order }); i >= 0 {
				excessCost = min(excessCost, candidates[i].cost-candidates[0].cost)
			}
			costs[order] += excessCost
		}
	}
	minCost := slices.Min(slices.Collect(maps.Values(costs)))
	return slices.DeleteFunc(slices.Clone(bitmap.Orders), func(order bitmap.Order) bool { return wideMargin.separates(minCost, costs[order]) })
}
