package oled

import (
	"image"
	"math/bits"
)

// Every shape covers each pixel once, as Invert requires. Its cost does not grow with the area outside the frame.

// Box returns the rectangle with its top left at (x, y) and the given size.
func Box(x, y, width, height int) image.Rectangle {
	return image.Rectangle{Min: image.Pt(x, y), Max: image.Pt(x+width, y+height)}
}

// FillRect draws a solid rectangle.
func (f *Frame) FillRect(r image.Rectangle, ink Ink) {
	left, right := max(r.Min.X, 0), min(r.Max.X, f.Width())
	rows := f.computeRowMask(r.Min.Y, r.Max.Y)
	masks := ink.getMasks()
	if right-left == 1 {
		f.paintColumn(left, rows, masks)
		return
	}
	for rows != 0 {
		top := bits.TrailingZeros64(rows) &^ 7
		coverage := laneLowBits * (rows >> top & 0xff)
		rows &^= 0xff << top
		for x := left; x < right; x += laneCount {
			if n := right - x; n < laneCount {
				coverage &= 1<<(n*8) - 1
			}
			f.paintWord(top/8*Width+x, coverage, masks)
		}
	}
}

// computeRowMask returns a bit mask of the rows in [top, bottom), clipped to the frame.
func (f *Frame) computeRowMask(top, bottom int) uint64 {
	top, bottom = max(top, 0), min(bottom, f.Height())
	if top >= bottom {
		return 0
	}
	return allBits >> ((64 - (bottom - top)) & 63) << (top & 63)
}

// paintColumn applies masks to the pixels of column x that are set in the bit mask rows.
func (f *Frame) paintColumn(x int, rows uint64, masks inkMasks) {
	if uint(x) >= uint(f.Width()) {
		return
	}
	for rows != 0 {
		top := bits.TrailingZeros64(rows) & 56
		f.paintByte(top/8*Width+x, byte(rows>>top), masks)
		rows &^= 0xff << top
	}
}

// DrawRect draws the outline of a rectangle, just inside r.
func (f *Frame) DrawRect(r image.Rectangle, ink Ink) {
	w, h := r.Dx(), r.Dy()
	if w <= 2 || h <= 2 {
		f.FillRect(r, ink)
		return
	}
	f.FillRect(Box(r.Min.X, r.Min.Y, w, 1), ink)
	f.FillRect(Box(r.Min.X, r.Max.Y-1, w, 1), ink)
	f.FillRect(Box(r.Min.X, r.Min.Y+1, 1, h-2), ink)
	f.FillRect(Box(r.Max.X-1, r.Min.Y+1, 1, h-2), ink)
}

// DrawCircle draws a circle of diameter 2*radius+1. The pixels match the midpoint algorithm of Adafruit GFX and
// u8g2.
func (f *Frame) DrawCircle(x, y, radius int, fill bool, ink Ink) {
	f.DrawRoundRect(Box(x-radius, y-radius, 2*radius+1, 2*radius+1), radius, fill, ink)
}

// DrawRoundRect draws a rectangle with quarter-circle corners. radius is clamped to fit r.
func (f *Frame) DrawRoundRect(r image.Rectangle, radius int, fill bool, ink Ink) {
	if r.Empty() {
		return
	}
	radius = min(radius, (min(r.Dx(), r.Dy())-1)/2)
	arcCenters := r.Inset(radius) // its corners are the arc centres
	// extentAt returns the vertical extent of column x beyond the arc centres.
	extentAt := func(x int) int {
		if x < r.Min.X || x >= r.Max.X {
			return -r.Dy()
		}
		return computeArcHeight(radius, max(arcCenters.Min.X-x, x+1-arcCenters.Max.X))
	}
	// Each iteration also draws the mirrored column, so iterate over the half with more visible columns.
	mirrorSum := r.Min.X + r.Max.X - 1
	x, end := max(r.Min.X, 0), min(mirrorSum>>1+1, Width)
	if mirrorSum < Width {
		x, end = max((mirrorSum+1)>>1, 0), min(r.Max.X, Width)
	}
	masks := ink.getMasks()
	previousExtent, extent := extentAt(x-1), extentAt(x)
	for ; x < end; x++ {
		nextExtent := extentAt(x + 1)
		rows := f.computeRowMask(arcCenters.Min.Y-extent, arcCenters.Max.Y+extent)
		if !fill {
			innerExtent := min(previousExtent, extent-1, nextExtent)
			rows &^= f.computeRowMask(arcCenters.Min.Y-innerExtent, arcCenters.Max.Y+innerExtent)
		}
		f.paintColumn(x, rows, masks)
		if mirrorSum-x != x {
			f.paintColumn(mirrorSum-x, rows, masks)
		}
		previousExtent, extent = extent, nextExtent
	}
}

// computeArcHeight returns a circle's vertical extent at dx columns from its centre. The midpoint algorithm
// includes a pixel if near² + far² - far < radius², where near and far are the smaller and larger of its axis
// distances from the centre.
func computeArcHeight(radius, dx int) (dy int) {
	if dx <= 0 {
		return radius
	}
	squaredLimit := radius*radius - dx*dx
	for bit := 1 << bits.Len(uint(radius)) >> 1; bit > 0; bit >>= 1 {
		if candidate := dy + bit; candidate*candidate-max(candidate, dx) < squaredLimit {
			dy = candidate
		}
	}
	return dy
}

// DrawLine draws a line from (x0, y0) to (x1, y1) inclusive. The pixels match Adafruit GFX and u8g2.
func (f *Frame) DrawLine(x0, y0, x1, y1 int, ink Ink) {
	// Iterate along the major axis, renamed to x, in increasing order.
	majorLimit, minorLimit := f.Width(), f.Height()
	steep := abs(y1-y0) > abs(x1-x0)
	if steep {
		x0, y0 = y0, x0
		x1, y1 = y1, x1
		majorLimit, minorLimit = minorLimit, majorLimit
	}
	if x0 > x1 {
		x0, x1 = x1, x0
		y0, y1 = y1, y0
	}
	dx, dy := x1-x0, abs(y1-y0)
	step := 1
	if y1 < y0 {
		step = -1
	}
	y := y0
	errorTerm := dx / 2   // Bresenham's error term
	if x0 < 0 && dx > 0 { // skip the clipped part of the line
		deficit := int64(-x0)*int64(dy) - int64(errorTerm)
		minorSteps := (deficit + int64(dx) - 1) / int64(dx)
		y += step * int(minorSteps)
		errorTerm = int(minorSteps*int64(dx) - deficit)
	}
	masks := ink.getMasks()
	end := min(x1+1, majorLimit)
	for x := max(x0, 0); x < end; x++ {
		switch {
		case uint(y) >= uint(minorLimit):
		case steep:
			f.paintByte(x>>3*Width+y, 1<<(x&7), masks)
		default:
			f.paintByte(y>>3*Width+x, 1<<(y&7), masks)
		}
		errorTerm -= dy
		if errorTerm < 0 {
			y += step
			errorTerm += dx
		}
	}
}

// DrawTriangle draws three lines and, if fill is set, every pixel between them.
func (f *Frame) DrawTriangle(corners [3]image.Point, fill bool, ink Ink) {
	mask := NewFrame(f.size)
	for i, p := range corners {
		q := corners[(i+1)%3]
		mask.DrawLine(p.X, p.Y, q.X, q.Y, On)
	}
	if fill {
		for y := range f.Height() {
			left, right := findTriangleSpan(corners, y)
			mask.FillRect(Box(left, y, right-left+1, 1), On)
		}
	}
	f.Paint(&mask, ink)
}

// findTriangleSpan returns the first and last columns of row y inside the triangle. It rounds inward, because
// DrawLine draws the boundary. For an empty span, left > right.
func findTriangleSpan(corners [3]image.Point, y int) (left, right int) {
	left, right = Width, -1
	for i, p := range corners {
		q := corners[(i+1)%3]
		if p.Y > q.Y {
			p, q = q, p
		}
		if y < p.Y || y > q.Y || p.Y == q.Y {
			continue
		}
		edgeHeight := int64(q.Y - p.Y)
		crossing := int64(p.X)*int64(q.Y-y) + int64(q.X)*int64(y-p.Y) // x coordinate multiplied by edgeHeight
		left = min(left, -floorDiv(-crossing, edgeHeight))
		right = max(right, floorDiv(crossing, edgeHeight))
	}
	return left, right
}

func floorDiv(n, d int64) int {
	if n < 0 {
		n -= d - 1
	}
	return int(n / d)
}

func abs(n int) int { return max(n, -n) }
