package oled

import (
	"image"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"oledsnake/internal/testkit"
)

func TestMain(m *testing.M) { testkit.RunSeeded(m) }

// These tests compare each optimised primitive with a per-pixel reference implementation.

// pixels is the set of points that a shape covers, within the largest frame.
type pixels [Height][Width]bool

func (s *pixels) addPoint(p image.Point) {
	if p.In(Size128x64.Bounds()) {
		s[p.Y][p.X] = true
	}
}

func assertMatchesReference(t *testing.T, shape func(t *rapid.T, f *Frame, ink Ink, reference *pixels)) {
	t.Helper()
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			actual := NewFrame(PanelSize(rapid.IntRange(0, len(PanelSizeNames)-1).Draw(t, "size")))
			for page := range actual.Height() / 8 {
				for x := range actual.Width() {
					actual.Page(page)[x] = byte((page*Width + x) * 37)
				}
			}
			expected := actual
			reference := &pixels{}
			ink := rapid.SampledFrom([]Ink{On, Off, Invert}).Draw(t, "ink")
			shape(t, &actual, ink, reference)
			for y, row := range reference {
				for x, isCovered := range row {
					if isCovered {
						expected.DrawPixel(x, y, ink)
					}
				}
			}
			if actual != expected {
				require.Fail(t, "the pixels differ", "%v", actual.Bitmap().Xor(expected.Bitmap()))
			}
		}
	})
}

func drawPoint(t *rapid.T) image.Point {
	return image.Pt(rapid.IntRange(-40, 160).Draw(t, "x"), rapid.IntRange(-40, 90).Draw(t, "y"))
}

func (s *pixels) add(r image.Rectangle, lit func(x, y int) bool) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			if lit(x, y) {
				s.addPoint(image.Pt(x, y))
			}
		}
	}
}

func TestRectMatchesReference(t *testing.T) {
	assertMatchesReference(t, func(t *rapid.T, f *Frame, ink Ink, reference *pixels) {
		r := image.Rectangle{Min: drawPoint(t), Max: drawPoint(t)}.Canon()
		fill := rapid.Bool().Draw(t, "fill")
		switch {
		case rapid.Bool().Draw(t, "as round"):
			f.DrawRoundRect(r, 0, fill, ink)
		case fill:
			f.FillRect(r, ink)
		default:
			f.DrawRect(r, ink)
		}
		reference.add(r, func(x, y int) bool { return fill || !image.Pt(x, y).In(r.Inset(1)) })
	})
}

func TestSpriteMatchesReference(t *testing.T) {
	assertMatchesReference(t, func(t *rapid.T, f *Frame, ink Ink, reference *pixels) {
		at := drawPoint(t)
		seed := rapid.IntRange(0, 99).Draw(t, "pattern")
		b := Generate(rapid.IntRange(0, 150).Draw(t, "w"), rapid.IntRange(0, 70).Draw(t, "h"),
			func(x, y int) bool { return (x*x+3*y*y+seed)%7 < 4 })
		f.DrawSprite(at.X, at.Y, b, ink)
		reference.add(b.Bounds().Add(at), func(x, y int) bool { return b.IsLit(x-at.X, y-at.Y) })
	})
}

func TestTextMatchesReference(t *testing.T) {
	assertMatchesReference(t, func(t *rapid.T, f *Frame, ink Ink, reference *pixels) {
		at := drawPoint(t)
		font := BuiltinFont(rapid.SampledFrom(FontNames).Draw(t, "font"))
		text := rapid.StringOfN(rapid.RuneFrom([]rune(" !Ag~°Ж温\U0001F600")), 0, 9, -1).Draw(t, "text")
		end := f.DrawText(at.X, at.Y, text, font, ink)
		for _, r := range text {
			g, _ := font.Glyph(r)
			reference.add(g.Bounds().Add(at), func(x, y int) bool { return g.IsLit(x-at.X, y-at.Y) })
			at.X += g.Advance
		}
		require.Equal(t, at.X, end)
	})
}

// addLine adds the pixel nearest to the line in each column or row. Ties round toward the start point.
func (s *pixels) addLine(p, q image.Point) {
	transpose := func(p image.Point) image.Point { return p }
	if abs(q.Y-p.Y) > abs(q.X-p.X) {
		transpose = func(p image.Point) image.Point { return image.Pt(p.Y, p.X) }
	}
	p, q = transpose(p), transpose(q)
	if p.X > q.X {
		p, q = q, p
	}
	dx := int64(max(q.X-p.X, 1))
	for x := max(p.X, 0); x <= min(q.X, Width); x++ {
		offset := int((int64(x-p.X)*int64(abs(q.Y-p.Y)) + (dx-1)/2) / dx)
		if q.Y < p.Y {
			offset = -offset
		}
		s.addPoint(transpose(image.Pt(x, p.Y+offset)))
	}
}

func TestLineMatchesReference(t *testing.T) {
	assertMatchesReference(t, func(t *rapid.T, f *Frame, ink Ink, reference *pixels) {
		p, q := drawPoint(t), drawPoint(t)
		if rapid.Bool().Draw(t, "far") {
			p, q = p.Add(p.Sub(q).Mul(160)), q.Add(q.Sub(p).Mul(150))
		}
		f.DrawLine(p.X, p.Y, q.X, q.Y, ink)
		reference.addLine(p, q)
	})
}

func TestTriangleMatchesReference(t *testing.T) {
	assertMatchesReference(t, func(t *rapid.T, f *Frame, ink Ink, reference *pixels) {
		c := [3]image.Point{drawPoint(t), drawPoint(t), drawPoint(t)}
		f.DrawTriangle(c, true, ink)
		for i, p := range c {
			reference.addLine(p, c[(i+1)%3])
		}
		reference.add(f.Bounds(), func(x, y int) bool {
			computeSide := func(p, q image.Point) int { return (q.X-p.X)*(y-p.Y) - (q.Y-p.Y)*(x-p.X) }
			a, b, d := computeSide(c[0], c[1]), computeSide(c[1], c[2]), computeSide(c[2], c[0])
			return min(a, b, d) > 0 || max(a, b, d) < 0
		})
	})
}

func TestCircleMatchesMidpointAlgorithm(t *testing.T) {
	assertMatchesReference(t, func(t *rapid.T, f *Frame, ink Ink, reference *pixels) {
		c := drawPoint(t)
		r := rapid.IntRange(0, 70).Draw(t, "radius")
		fill := rapid.Bool().Draw(t, "fill")
		if !fill && rapid.IntRange(0, 20).Draw(t, "huge") == 7 {
			c = c.Add(image.Pt(23100, 23100))
			r += 32668
		}
		f.DrawCircle(c.X, c.Y, r, fill, ink)
		for x, y := 0, r; x <= y; x++ {
			for _, d := range []image.Point{{x, y}, {y, x}, {-x, y}, {-y, x}} {
				reference.addPoint(c.Add(d))
				reference.addPoint(c.Sub(d))
				if fill {
					reference.add(Box(c.X+d.X, c.Y-d.Y, 1, 2*d.Y), func(int, int) bool { return true })
				}
			}
			if (x+1)*(x+1)+y*y-y >= r*r {
				y--
			}
		}
	})
}
