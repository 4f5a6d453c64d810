package infer

import (
	"image"
	"math/bits"

	"oledsnake/internal/asset/bitmap"
)

// detectOrderMismatch returns a symptom and its cause if the data appears to be encoded for another order than c's.
// The image is still decoded in c's order, because a real display would show the same pixels.
func (inf *inference) detectOrderMismatch(c candidate) (symptom, cause string) {
	data := c.sampleBytes()
	if c.countLitPixels(image.Rectangle{Max: c.size}) == 0 && c.countLitPixels(image.Rectangle{Max: c.paddedSize()}) > 0 &&
		!hasUniformPadding(c) {
		return "every set bit is outside the image", "be aligned to the other end of each byte"
	}
	if isDithered(data) { // dithered data has a high cost in every order
		return "", ""
	}
	reversed := make([]byte, len(data))
	for i, b := range data {
		reversed[i] = bits.Reverse8(b)
	}
	cost := computeCost(data, c.order, c.stride())
	reversedCost := computeCost(reversed, c.order, c.stride())
	formatCause := func(order bitmap.Order) string {
		return "be encoded for " + inf.options.FormatOption("in-order", order)
	}

	if inf.order != 0 { // otherwise the other orders were already candidates
		others := filterCandidates(listOrderCandidates(c.partition, c.size), func(other candidate) bool { return !c.isEquivalent(other) })
		scoreCandidates(others)
		if len(others) > 0 && wideMargin.separates(others[0].cost, min(cost, reversedCost)) {
			return "the image resembles noise", formatCause(others[0].order)
		}
	}
	// Reversed bits separate few adjacent pixels, so in a small image the cost difference alone is not significant.
	isReversed := narrowMargin.separates(reversedCost, cost) || reversedCost < cost && hasByteBoundaryEdges(c)
	reversedCandidate := candidate{partition: &partition{images: [][]byte{reversed}}, order: c.order, size: c.size}
	switch {
	case !isReversed, hasUniformPadding(c) && !hasUniformPadding(reversedCandidate):
		return "", ""
	case c.order == bitmap.Adafruit:
		return "each group of 8 columns is mirrored", formatCause(bitmap.U8g2)
	case c.order == bitmap.U8g2:
		return "each group of 8 columns is mirrored", formatCause(bitmap.Adafruit)
	}
	return "each group of 8 rows is upside down", "have bit 7 on top, whereas the display has bit 0"
}

// hasByteBoundaryEdges reports whether most pixels differ across byte boundaries, and few would with reversed bits.
func hasByteBoundaryEdges(c candidate) bool {
	size := c.paddedSize()
	isLit := func(offset, line int) bool { return c.order.IsLit(c.images[0], c.size, offset, line) }
	if !c.order.IsHorizontal() {
		size = image.Pt(size.Y, size.X)
		isLit = func(offset, line int) bool { return c.order.IsLit(c.images[0], c.size, line, offset) }
	}
	var pairCount, edgeCount, reversedEdgeCount int
	for boundary := 8; boundary < size.X; boundary += 8 {
		for line := range size.Y {
			pairCount++
			if isLit(boundary-1, line) != isLit(boundary, line) {
				edgeCount++
			}
			if isLit(boundary-8, line) != isLit(boundary+7, line) {
				reversedEdgeCount++
			}
		}
	}
	return 4*edgeCount > 3*pairCount && 4*reversedEdgeCount < pairCount
}
