package ssd1306

import (
	"encoding/hex"
	"fmt"
	"image"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"oledsnake/internal/oled"
	"oledsnake/internal/testkit"
)

func TestMain(m *testing.M) { testkit.RunSeeded(m) }

// sendSteps executes steps such as "cmd af; data 01 02; i2c 00 af; wait 10". Each step's origin is its 1-based
// index.
func sendSteps(t *testing.T, p *Panel, steps string) *Panel {
	t.Helper()
	for i, step := range strings.Split(steps, ";") {
		kind, rest, _ := strings.Cut(strings.TrimSpace(step), " ")
		if kind == "wait" {
			duration, err := strconv.Atoi(rest)
			require.NoError(t, err)
			p.Advance(p.now + oled.Millis(duration))
			continue
		}
		bytes, err := hex.DecodeString(strings.ReplaceAll(rest, " ", ""))
		require.NoError(t, err)
		switch from := Origin(i + 1); kind {
		case "i2c":
			p.Transaction(from, 0x3c, bytes)
		case "data":
			p.Data(from, bytes)
		case "reset":
			p.Reset(from)
		default:
			p.Command(from, bytes)
		}
	}
	return p
}

// newClearedPanel returns an upright, enabled and cleared panel, with its pointer at the top left.
func newClearedPanel(t *testing.T, chip Chip) *Panel {
	t.Helper()
	p := sendSteps(t, NewPanel(Module{Chip: chip, Seed: 1}), "cmd 8d 14 a1 c8 af")
	for page := range ramPages {
		sendSteps(t, p, fmt.Sprintf("cmd b%d 00 10; data %s", page, strings.Repeat("00", p.chip.spec.columnCount)))
	}
	return sendSteps(t, p, "cmd b0 00 10")
}

func takeSnapshot(p *Panel) *oled.Snapshot {
	var snapshot oled.Snapshot
	p.Draw(&snapshot)
	return &snapshot
}

// completeFrame ends the current update and returns the frame.
func completeFrame(p *Panel) oled.Frame {
	p.CompleteFrame()
	return takeSnapshot(p).Frame
}

func TestCommandsProduceExpectedPixels(t *testing.T) {
	const corner = "data 07 01; " // 3 pixels high and 2 wide
	for name, c := range map[string]struct {
		chip  Chip
		steps string
		x, y  int
		rows  string
	}{
		"upright":                   {SSD1306, corner, 0, 0, "## #. #."},
		"several Co pairs":          {SSD1306, "i2c 80 03 80 b1 c0 07 80 e3 c0 01 40 02", 3, 8, "##. #.# #.."},
		"a split command":           {SSD1306, "i2c 00 d3; i2c; i2c 00; i2c 00 00;" + corner, 0, 0, "## #. #."},
		"vertical mode":             {SSD1306, "cmd 20 01 21 04 05 22 01 02; data 80 01 80 00", 4, 15, "## #."},
		"20 10 is horizontal":       {SSD1306, "cmd 20 10 21 00 01; data 80 80 01", 0, 7, "## #."},
		"20 03 is ignored":          {SSD1306, "cmd 20 03 0f 17; data 00 01", 0, 0, "#"},
		"page mode wraps to 21":     {SSD1306, "cmd 21 05 06 0f 17; data 00 03", 5, 0, "# #"},
		"beyond the window":         {SSD1306, "cmd 20 00 21 05 06 0f 17; data 00 03", 0, 0, "# #"},
		"the SH1106 wraps":          {SH1106, "cmd 03 18; data 00 00 00 03", 0, 0, "# #"},
		"read-modify-write":         {SH1106, "cmd 04 e0; data 01 01; cmd ee; data 02", 2, 0, ".# #."},
		"A0 acts on later writes":   {SSD1306, "cmd a0;" + corner + "cmd a1", 126, 0, "## .# .#"},
		"C0 acts at once":           {SSD1306, corner + "cmd c0", 0, 61, "#. #. ##"},
		"the start line":            {SSD1306, corner + "cmd 7c", 0, 4, "## #. #."},
		"the display offset":        {SSD1306, corner + "cmd d3 38", 0, 8, "## #. #."},
		"DA bit 5":                  {SSD1306, corner + "cmd da 32", 0, 0, "#. ## .. #."},
		"no DA bit 5 on the SH1106": {SH1106, "cmd 02;" + corner + "cmd da 32", 0, 0, "## #. #."},
		"fewer rows":                {SSD1306, corner + "cmd a8 1f a8 05", 0, 32, "## #. #."},
		"a lock":                    {SSD1309, corner + "cmd fd 16 ae; data ff; cmd fd 12; data 02", 0, 0, "##. #.# #.."},

		// At 107 frames a second and 5 frames a step, a step takes 46.7 ms.
		"not yet scrolled":          {SSD1306, corner + "cmd 26 00 00 00 00 00 ff 2f; wait 46", 0, 0, "## #. #."},
		"scrolled right":            {SSD1306, corner + "cmd 26 00 00 00 00 00 ff 2f; wait 46; wait 95", 3, 0, "## #. #."},
		"left scroll wraps":         {SSD1306, corner + "cmd 27 00 00 00 00 00 ff 2f; wait 94; cmd 2e; wait 999", 126, 0, "## #. #."},
		"other pages do not scroll": {SSD1306, corner + "cmd 26 00 01 07 07 00 ff 2f; wait 999", 0, 0, "## #. #."},
		"scrolled up":               {SSD1306, "cmd b1;" + corner + "cmd 29 00 00 00 07 02 2f; wait 94", 2, 4, "## #. #."},
		"a fixed top":               {SSD1306, corner + "cmd a3 08 38 2a 00 01 00 07 02 2f; wait 94", 0, 0, "## #. #."},
		"up and left":               {SSD1306, "cmd b1 08;" + corner + "cmd 2a 00 00 00 07 02 2f; wait 94", 6, 4, "## #. #."},
		"right, under a0":           {SSD1306, "cmd a0;" + corner + "cmd 26 00 00 00 00 00 ff 2f; wait 94", 124, 0, "## .# .#"},
		"one column left":           {SSD1306, "cmd 08;" + corner + "cmd 2d 00 00 01 00 00 7f", 7, 0, "## #. #."},
		"a reset keeps RAM":         {SSD1306, corner + "cmd a7 7c; reset; cmd 8d 14 c8 af", 0, 0, "## #. #."},
		"one column":                {SSD1306, corner + "cmd 2c 00 00 01 00 00 7f", 1, 0, "## #. #."},
		"seven arguments":           {SSD1309, corner + "cmd 27 00 00 00 00 00 00 09 2f; wait 94", 8, 0, "## #. #."},
		"fade and zoom are ignored": {SSD1306, corner + "cmd 23 ae d6 a5", 0, 0, "## #. #."},
	} {
		frame := completeFrame(sendSteps(t, newClearedPanel(t, c.chip), c.steps))
		expected := oled.FromRows(strings.Fields(c.rows)...)
		lit := frame.Bitmap().LitBounds()
		assert.Equal(t, image.Pt(c.x, c.y), lit.Min, name)
		assert.Equal(t, fmt.Sprint(expected), fmt.Sprint(frame.Bitmap().Crop(lit)), name)
	}
}

func TestGlobalModesSetTheLitPixelCount(t *testing.T) {
	for steps, lit := range map[string]int{
		"cmd a7":       8191,
		"cmd a5":       8192,
		"cmd a5 a7":    8192,
		"cmd a5 a4":    1,
		"cmd a5 ae":    0,
		"cmd a5 8d 10": 0,
	} {
		frame := completeFrame(sendSteps(t, newClearedPanel(t, SSD1306), "data 01;"+steps))
		assert.Equal(t, lit, frame.CountLit(), steps)
	}
}

func TestContrastIsBrightness(t *testing.T) {
	measureDim := func(contrast string) uint8 {
		return takeSnapshot(sendSteps(t, newClearedPanel(t, SSD1306), "cmd 81"+contrast)).Dim
	}
	assert.Equal(t, []uint8{0, 40, 160}, []uint8{measureDim("ff"), measureDim("7f"), measureDim("00")})
}

func TestScrollStepInterval(t *testing.T) {
	// A frame is 54 clocks for each of 64 rows, at 370 kHz: 9.34 ms.
	for setup, expected := range map[string]oled.Millis{
		"26 00 00 00": 47, "26 00 00 01": 598, "26 00 00 02": 1196, "26 00 00 03": 2392,
		"26 00 00 04": 29, "26 00 00 05": 38, "26 00 00 06": 234, "26 00 00 07": 19,
		"d5 81 26 00 00 00": 94, // half the clock
		"d9 f1 26 00 00 00": 58, // 66 clocks a row
		"a8 1f 26 00 00 00": 24, // half the rows
	} {
		p := sendSteps(t, newClearedPanel(t, SSD1306), "data 01; cmd "+setup+" 07 00 ff 2f")
		initial := completeFrame(p)
		deadline, isScrolling := p.NextDeadline()
		require.True(t, isScrolling, setup)
		assert.Equal(t, expected, deadline, setup)
		p.Advance(expected - 1)
		assert.Equal(t, initial, takeSnapshot(p).Frame, "%s scrolled early", setup)
		p.Advance(expected)
		assert.Equal(t, 1, takeSnapshot(p).Bitmap().LitBounds().Min.X, setup)
	}
}

func TestPartialUpdatesAreNotVisible(t *testing.T) {
	half := "data " + strings.Repeat("01", 512)
	for name, c := range map[string]struct {
		steps string
		lit   int
	}{
		"partial update":            {half + "; wait 49", 0},
		"update timeout":            {half + "; wait 50", 512},
		"data restarts the timeout": {half + "; wait 49; data 01; wait 49", 0},
		"position wraps":            {half + "; cmd b0 00 10; data ff", 512},
		"last byte written":         {half + ";" + half, 1024},
		"next update started":       {half + ";" + half + "ffff", 1024},
		"command without data":      {"cmd a7", 8192},
	} {
		p := sendSteps(t, newClearedPanel(t, SSD1306), "cmd 20 00;"+c.steps)
		assert.Equal(t, c.lit, takeSnapshot(p).Frame.CountLit(), name)
	}
}

func TestListenerIsCalledForEachCompleteFrame(t *testing.T) {
	p := newClearedPanel(t, SSD1306)
	var lit []int
	p.OnFrame(func() { lit = append(lit, takeSnapshot(p).Frame.CountLit()) })
	sendSteps(t, p, "cmd 20 00; data "+strings.Repeat("01", 1024)+strings.Repeat("03", 1024)+"ff")
	assert.Equal(t, []int{0, 1024, 2048}, lit, "even in the middle of one write")
}

func TestPanelBindsToTheFirstWrittenAddress(t *testing.T) {
	p := NewPanel(Module{})
	assert.True(t, p.Transaction(1, 0x3c, nil), "a scan finds either")
	assert.Equal(t, byte(0x40), p.Status())
	assert.True(t, p.Transaction(2, 0x3d, []byte{0x00, 0xaf}))
	assert.False(t, p.Transaction(3, 0x3c, []byte{0x00, 0xae}))
	assert.Equal(t, byte(0), p.Status())
}

// Random traffic must not panic, and only pixels that are reported as uninitialized may depend on the seed.
func TestRandomTrafficDependsOnSeedOnlyInUninitializedPixels(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		module := Module{
			Chip: Chip(rapid.IntRange(0, 2).Draw(t, "chip")),
			Size: oled.PanelSize(rapid.IntRange(0, len(oled.PanelSizeNames)-1).Draw(t, "size")),
		}
		first := NewPanel(module)
		module.Seed++
		second := NewPanel(module)
		significant := rapid.SampledFrom([]byte{0xa3, 0xa8, 0xaf, 0x8d, 0x14, 0xff})
		opcodes := rapid.OneOf(rapid.Byte(), rapid.ByteRange(0x20, 0x2f), significant)
		for i := range 100 {
			bytes := rapid.SliceOfN(opcodes, 0, 30).Draw(t, "bytes")
			for _, p := range []*Panel{first, second} {
				p.Command(1, bytes)
				p.Data(1, bytes)
				p.Transaction(1, 0x3c, bytes)
				p.Advance(p.now + oled.Millis(len(bytes))<<(i%28))
				p.ValidateLastFrame()
			}
			difference := takeSnapshot(first).Frame
			difference.Paint(&takeSnapshot(second).Frame, oled.Invert)
			difference.Paint(new(first.getVisibleState().renderUninitialized()), oled.Off)
			require.Zero(t, difference.CountLit())
		}
	})
}
