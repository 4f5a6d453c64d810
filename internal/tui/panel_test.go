//go:build unix

package tui

import (
	"fmt"
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/oled"
	"oledsnake/internal/testkit"
)

var (
	largeWindow  = testkit.Model{Width: 132, Height: 36}
	testCellSize = image.Pt(9, 17)
	// Each of imageModels fits an image at scale 5.
	imageModels = map[string]testkit.Model{
		"sixel": {Width: 80, Height: 24, Cell: testCellSize, Sixel: true},
		"kitty": {Width: 80, Height: 24, Cell: testCellSize, CellInWindowSize: true, KittyGraphics: true},
	}
)

// waitForImage waits for a yellow and blue image of the test pattern at scale, and returns its top left cell.
func waitForImage(term *testkit.Terminal, scale int) (origin image.Point) {
	term.WaitUntil(fmt.Sprint("the pattern at a scale of ", scale), func() bool {
		var screenImage image.Image
		screenImage, origin = term.Image()
		return screenImage != nil && matchesPattern(screenImage, scale)
	})
	return origin
}

func matchesPattern(screenImage image.Image, scale int) bool {
	frame := generatePattern()
	bounds := screenImage.Bounds()
	margin := bounds.Size().Sub(frame.Bounds().Size().Mul(scale)).Div(2)
	panel := oled.Box(margin.X, margin.Y, oled.Width*scale, oled.Height*scale)
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			position := image.Pt(x, y).Sub(margin).Div(scale)
			expected := color.RGBA{A: 0xff}
			if image.Pt(x, y).In(panel) && frame.IsLit(position.X, position.Y) {
				expected = oled.YellowBlue.LitColor(position.Y, 0)
			}
			if !isNearColour(expected, color.RGBAModel.Convert(screenImage.At(x, y)).(color.RGBA)) {
				return false
			}
		}
	}
	return panel.In(bounds)
}

// isNearColour compares with a tolerance, because sixel colours are integer percentages.
func isNearColour(a, b color.RGBA) bool {
	isClose := func(a, b uint8) bool { return max(a, b)-min(a, b) <= 2 }
	return isClose(a.R, b.R) && isClose(a.G, b.G) && isClose(a.B, b.B) && a.A == b.A
}

func waitForImageRemoval(term *testkit.Terminal) {
	term.WaitUntil("the image to be removed", func() bool {
		screenImage, _ := term.Image()
		return screenImage == nil
	})
}

func TestImageFillsBezelAndAcceptsClicks(t *testing.T) {
	for name, model := range imageModels {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			term := startEcho(t, model)
			origin := waitForImage(term, 5)
			assert.Equal(t, "╭", term.Cell(origin.Sub(image.Pt(1, 1))).Text)
			assert.Equal(t, "╯", term.Cell(origin.Add(image.Pt(72, 19))).Text)
			assert.NotContains(t, term.Text(), "is recommended")

			// The image is 648x323, so the panel starts at (4, 1), and this cell's middle is at (454, 178).
			term.ClickCell(origin.Add(image.Pt(50, 10)))
			term.WaitForText("[touch 90 35]")
			term.WaitUntil("the cursor on that pixel", func() bool {
				screenImage, _ := term.Image()
				r, g, _, _ := screenImage.At(454, 178).RGBA()
				return r > 2*g
			})
		})
	}
}

func TestPixelMouseReportsExactPosition(t *testing.T) {
	t.Parallel()
	model := imageModels["sixel"]
	model.PixelClicks = true
	term := startEcho(t, model)
	// The panel starts at (4, 1) of the image, and this cell at (450, 170).
	position := waitForImage(term, 5).Add(image.Pt(50, 10))
	term.ClickInCell(position, image.Pt(3, 0))
	term.ClickInCell(position, image.Pt(4, 16))
	term.WaitForText("[touch 89 33, touch 90 37]")

	term.Send("r")
	term.Resize(132, 36)
	term.WaitForPixels(formatPattern())
	term.Click(20, 30)
	term.WaitForText("[touch 20 30]")

	term.Send("r")
	term.Resize(80, 24)
	waitForImage(term, 5)
	term.Send("q")
	term.WaitForExit()
	term.AssertRestored()
}

func TestImageIsRemovedAndRedrawn(t *testing.T) {
	for name, model := range imageModels {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			term := startEcho(t, model)
			waitForImage(term, 5)
			term.Send("?")
			waitForImageRemoval(term)
			term.Send("?")
			waitForImage(term, 5)
			term.Resize(132, 36)
			term.WaitForPixels(formatPattern())
			waitForImageRemoval(term)
			term.Resize(40, 14)
			waitForImage(term, 2)
			term.Send("q")
			assert.Equal(t, 0, term.WaitForExit())
			waitForImageRemoval(term)
			term.AssertRestored()
		})
	}
}

func TestImageIsSentOnlyWhenFrameChanges(t *testing.T) {
	t.Parallel()
	term := startEcho(t, imageModels["sixel"])
	waitForImage(term, 5)
	before, _ := term.OutputCounts()
	term.Send("w")
	term.WaitForText("[press up]")
	term.Send("s")
	term.WaitForText("[press up, press down]")
	after, _ := term.OutputCounts()
	assert.Less(t, after-before, 1000)
}

func TestPixelsModeCanBeRequested(t *testing.T) {
	t.Parallel()
	model := testkit.Model{Width: 132, Height: 36, Cell: testCellSize, Sixel: true}
	waitForImage(startEcho(t, model, "GLYPHS=pixels"), 8)

	term := startEcho(t, smallWindow, "GLYPHS=pixels")
	term.WaitForText("neither sixel nor kitty graphics")
	term.WaitForPixels(formatPattern())
}

func TestSixelImageRespectsMaxSize(t *testing.T) {
	t.Parallel()
	model := imageModels["sixel"]
	model.MaxSixelSize = image.Pt(1000, 1000)
	term := startEcho(t, model, "GLYPHS=pixels")
	waitForImage(term, 5)
	term.Resize(132, 36)
	waitForImage(term, 7)
}

func TestReportedTerminalNameOverridesEnvironment(t *testing.T) {
	t.Parallel()
	frame := generatePattern()
	formatFirstCells := func(g Glyphs) string {
		return "│" + g.encodeDots(g.extractDots(frame.Bitmap().Bytes(), 0, 0)) + g.encodeDots(g.extractDots(frame.Bitmap().Bytes(), 2, 0))
	}
	startEcho(t, smallWindow, "VTE_VERSION=7800").WaitForText(formatFirstCells(Octant))
	named := smallWindow
	named.Name = "VTE(7800)"
	startEcho(t, named).WaitForText(formatFirstCells(Octant))
	named.Name = "XTerm(379)"
	startEcho(t, named, "VTE_VERSION=7800").WaitForText(formatFirstCells(Braille))
}

func TestMultiplexerUsesBrailleDespiteSixelSupport(t *testing.T) {
	t.Parallel()
	named := imageModels["sixel"]
	named.Name = "tmux 3.4"
	for _, term := range []*testkit.Terminal{
		startEcho(t, named),
		startEcho(t, imageModels["sixel"], "TMUX=socket"),
		startEcho(t, imageModels["sixel"], "TERM=screen-256color"),
	} {
		term.Send("w") // this key is queued after the replies
		term.WaitForText("[press up]")
		assert.Equal(t, formatPattern(), term.Pixels())
	}
}

func TestWideBlocksAreDetectedByCursorQuery(t *testing.T) {
	t.Parallel()
	model := largeWindow
	model.WideBlocks = true
	term := startEcho(t, model)
	term.WaitForText("+------")
	term.WaitForPixels(formatPattern())
	assert.False(t, strings.ContainsAny(term.Text(), "▀▄█│─"))
}

func TestNoColorReversesOnlyCursor(t *testing.T) {
	t.Parallel()
	term := startEcho(t, largeWindow, "NO_COLOR=1")
	term.Click(20, 20)
	term.WaitForText("[touch 20 20]")
	cursor := term.PanelBounds().Min.Add(image.Pt(20, 10))
	for y := range largeWindow.Height {
		for x := range largeWindow.Width {
			actual := term.Cell(image.Pt(x, y))
			require.Equal(t, testkit.Cell{Text: actual.Text, Reversed: image.Pt(x, y) == cursor}, actual, "at %d, %d", x, y)
		}
	}
}

func TestTheCursorIsRed(t *testing.T) {
	t.Parallel()
	term := startEcho(t, largeWindow)
	term.Click(20, 20)
	term.WaitForText("[touch 20 20]")
	assert.Equal(t, color.RGBA{R: 0xff, A: 0xff}, term.CellOfPixel(20, 20).Foreground)
}

func TestShorterTextErasesPreviousText(t *testing.T) {
	t.Parallel()
	term := startEcho(t, smallWindow)
	clean := term.Text()
	term.Send("www")
	term.WaitForText("[press up, press up, press up]")
	term.Send("r")
	term.WaitUntil("the initial screen", func() bool { return term.Text() == clean })
}

func TestChangeRepaintsAdjacentCellsAndCtrlLRepaintsAll(t *testing.T) {
	t.Parallel()
	term := startEcho(t, largeWindow)
	changed := term.PanelBounds().Min.Add(image.Pt(10, 5))
	for dx := -2; dx <= 2; dx++ {
		term.OverwriteCell(changed.Add(image.Pt(dx, 0)), "~")
	}
	term.Send("nw")
	term.WaitForText("[press up]")
	assert.Regexp(t, "~[^~]{3}~", term.Text())
	term.Send("\x0c")
	term.WaitUntil("a clean screen", func() bool { return !strings.Contains(term.Text(), "~") })
}
