package tui

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/gdamore/tcell/v3"

	"oledsnake/internal/oled"
)

// panel draws snapshots. It caches the screen's content, so that only changes are sent.
type panel struct {
	screen          tcell.Screen
	tty             *tty
	bindings        bindings
	theme           oled.Theme // if non-zero, overrides the snapshot's theme
	requestedGlyphs Glyphs
	capabilities    capabilities
	isHelpVisible   bool
	pngEncoder      pngEncoder
	bellCount       int // the last value of Caption.Bells

	// isDrawn is true if the fields below describe the screen.
	isDrawn    bool
	state      screenState
	caption    Caption
	layout     layout
	lines      []line
	content    viewportContent
	raster     raster        // used only in Pixels mode
	characters *characterSet // used in the other modes
}

// screenState and the caption determine the layout and the text lines.
type screenState struct {
	capabilities  capabilities
	panelSize     image.Point
	isHelpVisible bool
}

// viewportContent is the complete state that the viewport is drawn from.
type viewportContent struct {
	pixels     [oled.Width * oled.Height / 8]byte // upright, in page order
	size       image.Point
	appearance appearance
}

// setPixels copies the upright pixels of snapshot.
func (c *viewportContent) setPixels(snapshot *oled.Snapshot) {
	c.size = snapshot.Display().Bounds().Size()
	if snapshot.Rotation != oled.Upright {
		copy(c.pixels[:], snapshot.Bitmap().Bytes())
		return
	}
	for page := range c.size.Y / 8 {
		copy(c.getPage(page), snapshot.Frame.Page(page))
	}
}

func (c *viewportContent) getPage(index int) []byte { return c.pixels[index*c.size.X:][:c.size.X] }

func (c *viewportContent) isLit(p image.Point) bool {
	return p.In(image.Rectangle{Max: c.size}) && c.getPage(p.Y / 8)[p.X]>>(p.Y%8)&1 != 0
}

// appearance is the part of viewportContent other than the pixels.
type appearance struct {
	theme      oled.Theme
	yellowBand image.Rectangle
	dim        uint8
	cursor     image.Point // (-1, -1) if there is no cursor
}

func (p *panel) isVisible() bool { return p.layout.isShown() }

// draw updates the screen. It writes nothing if snapshot and caption are unchanged.
func (p *panel) draw(snapshot *oled.Snapshot, caption Caption) {
	// Most frames change only pixels, and formatting the text costs more than drawing those.
	l, lines := p.layout, p.lines
	state := screenState{p.capabilities, snapshot.Display().Bounds().Size(), p.isHelpVisible}
	if !p.isDrawn || state != p.state || !caption.hasSameText(&p.caption) {
		l, lines = p.composeScreen(state.panelSize, caption)
	}
	if p.isDrawn && (l != p.layout || p.capabilities.hasWideBlocks != p.state.capabilities.hasWideBlocks) {
		p.clearScreen()
	}
	p.state = state
	p.caption = caption
	if !p.isDrawn {
		p.layout = l
		p.lockScreen()
		p.drawBezel()
	}

	next := viewportContent{appearance: appearance{
		yellowBand: snapshot.Display().GetYellowBand(),
		theme:      cmp.Or(p.theme, snapshot.Theme),
		dim:        snapshot.Dim,
		cursor:     *cmp.Or(caption.Cursor, &image.Point{X: -1, Y: -1}),
	}}
	next.setPixels(snapshot)
	isViewportChanged := l.isShown() && (!p.isDrawn || next != p.content)
	if isViewportChanged && l.glyphs != Pixels {
		p.drawCharacters(&next)
	}
	// Show scans the whole terminal, and writes even when nothing has changed.
	if !p.isDrawn || !slices.Equal(lines, p.lines) {
		p.drawLines(lines)
		p.screen.Show()
	}
	if isViewportChanged && l.glyphs == Pixels {
		p.drawImage(&next)
	}
	p.content = next
	p.isDrawn = true

	if caption.Bells != p.bellCount {
		p.bellCount = caption.Bells
		_ = p.screen.Beep()
	}
}

// composeScreen returns the layout for a panel of panelSize, and the text lines for caption.
func (p *panel) composeScreen(panelSize image.Point, caption Caption) (layout, []line) {
	formatter := textFormatter{capabilities: &p.capabilities, bindings: p.bindings}
	if p.isHelpVisible {
		return layout{}, formatter.formatHelp(caption)
	}
	reservedRowCount := max(caption.MinRowCount, min(1, len(caption.Messages)))
	l := p.capabilities.computeLayout(p.requestedGlyphs, panelSize, reservedRowCount)
	if !l.isShown() {
		return l, formatter.formatSizeError(l.glyphs, panelSize)
	}
	return l, formatter.formatCaption(caption, l, p.describeFallback(l, panelSize, reservedRowCount))
}

// describeFallback states why a fallback rendering mode is in use, or returns "".
func (p *panel) describeFallback(l layout, panelSize image.Point, reservedRowCount int) string {
	isImageUnavailable := p.requestedGlyphs == Pixels && l.glyphs != Pixels && p.capabilities.hasReplies
	_, hasCellSize := p.capabilities.cellSize()
	switch {
	case isImageUnavailable && !p.capabilities.hasImages():
		return "This terminal has neither sixel nor kitty graphics."
	case isImageUnavailable && !hasCellSize:
		return "This terminal does not report its cell size in pixels."
	case p.requestedGlyphs == Auto && l.glyphs == Braille && !p.capabilities.hasWideBlocks:
		requiredSize := Half.requiredSize(panelSize)
		return fmt.Sprintf("A window of %dx%d or more is recommended.", requiredSize.X, requiredSize.Y+reservedRowCount)
	}
	return ""
}

// clearScreen erases all text and images, and invalidates the cached content.
func (p *panel) clearScreen() {
	p.removeImage()
	p.lockScreen()
	p.screen.Clear()
	p.screen.Sync()
	p.isDrawn = false
	p.lines = nil
}

// lockScreen prevents tcell from drawing, apart from the cells that are then unlocked for text. It would otherwise
// overwrite the viewport, and write a space to every cell of the erased screen.
func (p *panel) lockScreen() {
	width, height := p.screen.Size()
	p.screen.LockRegion(0, 0, width, height, true)
}

// drawLines replaces the text. It starts below the viewport, or at row 0 if the viewport is empty.
func (p *panel) drawLines(lines []line) {
	top := p.layout.viewport.Max.Y
	width := p.capabilities.size.X
	for i, old := range p.lines {
		if i >= len(lines) || old != lines[i] {
			p.screen.PutStr(0, top+i, strings.Repeat(" ", width))
		}
	}
	for i, l := range lines {
		if i >= len(p.lines) {
			p.screen.LockRegion(0, top+i, width, 1, false)
		}
		if i >= len(p.lines) || l != p.lines[i] {
			p.drawLine(l, top+i)
		}
	}
	p.lines = lines
}

func (p *panel) drawLine(l line, y int) {
	switch l.kind {
	case bezelLine:
		p.drawBezelBottom()
	case hintLine:
		x := max(0, (p.capabilities.size.X-p.capabilities.widthOptions.String(l.text))/2)
		p.screen.PutStrStyled(x, y, l.text, tcell.StyleDefault.Dim(true))
	case messageLine:
		p.screen.PutStrStyled(0, y, l.text, tcell.StyleDefault.Bold(true))
	case plainLine:
		p.screen.PutStr(0, y, l.text)
	}
}
