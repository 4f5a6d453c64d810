package oledtest_test

import (
	"fmt"
	"image"
	"image/color"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"periph.io/x/conn/v3/gpio"
	"periph.io/x/conn/v3/spi"

	"oledsnake/oledtest"
)

// recorder is a testing.TB that records failure messages instead of failing.
type recorder struct {
	testing.TB
	failures string
}

func (r *recorder) Error(args ...any) { r.failures += fmt.Sprint(args...) }

// recordFailures returns the failure messages that calls reports.
func recordFailures(t *testing.T, calls func(testing.TB)) string {
	t.Helper()
	r := &recorder{TB: t}
	calls(r)
	return r.failures
}

func recordGoldenFailures(t *testing.T, name string, img image.Image) string {
	t.Helper()
	return recordFailures(t, func(tb testing.TB) {
		tb.Helper()
		oledtest.Golden(tb, name, img)
	})
}

// startUpdating changes to an empty directory, and enables golden updates until stopUpdating.
func startUpdating(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv("OLEDSNAKE_UPDATE", "1")
}

func stopUpdating(t *testing.T) {
	t.Helper()
	t.Setenv("OLEDSNAKE_UPDATE", "0")
}

// newRowImage returns a one-row image whose bounds do not start at the origin.
func newRowImage(colours ...color.Color) image.Image {
	img := image.NewNRGBA(image.Rect(-7, 3, -7+len(colours), 4))
	for i, c := range colours {
		img.Set(-7+i, 3, c)
	}
	return img
}

func TestGoldenInACleanupFunction(t *testing.T) {
	startUpdating(t)
	t.Run("inner", func(t *testing.T) {
		t.Cleanup(func() { oledtest.Golden(t, "end", newRowImage(color.White)) })
	})
	assert.FileExists(t, "testdata/end.frames")
}

func TestGoldenOfAnImage(t *testing.T) {
	startUpdating(t)
	transparentWhite := color.NRGBA{R: 0xff, G: 0xff, B: 0xff}
	oledtest.Golden(t, "menu/top row", newRowImage(color.White, color.Gray{Y: 0x80}, color.Gray{Y: 0x7f}, transparentWhite))
	text, err := os.ReadFile("testdata/menu/top row.frames")
	require.NoError(t, err)
	assert.Equal(t, "frame \"menu/top row\"\n##..\n", string(text))

	stopUpdating(t)
	oledtest.Golden(t, "menu/top row", newRowImage(color.White, color.White, color.Black, color.Black))
	assert.Equal(t, `
FAIL TestGoldenOfAnImage: frame "menu/top row": 2 pixels differ, at x 1 to 2, y 0 to 0
    expected   actual     difference (+ now lit, - now dark)
    ##..       #.#.       .-+.
FAIL 1 of 1 file
If the new frames are correct, accept them with:
    OLEDSNAKE_UPDATE=1 go test -run '^TestGoldenOfAnImage$'`,
		recordGoldenFailures(t, "menu/top row", newRowImage(color.White, color.Black, color.White, color.Black)))
	assert.Contains(t, recordGoldenFailures(t, "new", newRowImage(color.White)), "the source has no golden yet")
}

func TestUpdateRejectsInvalidImages(t *testing.T) {
	startUpdating(t)
	assert.Contains(t, recordGoldenFailures(t, "../up", newRowImage(color.White)), "cannot name a golden")
	assert.Contains(t, recordGoldenFailures(t, "a\nb", newRowImage(color.White)), "invalid frame name")
	assert.Contains(t, recordGoldenFailures(t, "a", nil), "has no pixels")
	assert.Contains(t, recordGoldenFailures(t, "a", image.White), "larger than the limit")
	assert.Contains(t, recordGoldenFailures(t, "a", newRowImage(color.RGBA{B: 0xff, A: 0xff})), "draw in white")
	assert.Contains(t, recordGoldenFailures(t, "a", oledtest.NewPanel(t)), "never lit a pixel")

	uninitialized := oledtest.NewPanel(t)
	require.NoError(t, uninitialized.Tx(0x3c, append([]byte{0x00}, initCommands...), nil))
	type wrapped struct{ *oledtest.Panel }
	for _, img := range []image.Image{uninitialized, uninitialized, wrapped{uninitialized}} {
		assert.Contains(t, recordGoldenFailures(t, "a", img), "uninitialized RAM")
	}
	assert.NoDirExists(t, "testdata")
}

// initCommands enables the charge pump and the display, upright and in horizontal addressing mode.
var initCommands = []byte{0x8d, 0x14, 0x20, 0x00, 0xa1, 0xc8, 0xaf}

// newFrameBytes returns prefix, padded with zeros to the size of the display RAM.
func newFrameBytes(prefix ...byte) []byte { return append(prefix, make([]byte, 1024-len(prefix))...) }

// formatTopLeft returns the first four pixels of the top row as text.
func formatTopLeft(img image.Image) string {
	pixels := []byte("....")
	for x := range pixels {
		if img.At(x, 0) == (color.Gray{Y: 0xff}) {
			pixels[x] = '#'
		}
	}
	return string(pixels)
}

func TestI2C(t *testing.T) {
	startUpdating(t)
	panel := oledtest.NewPanel(t)
	status := []byte{0xff}
	require.NoError(t, panel.Tx(0x3d, []byte{0x00}, status))
	assert.Equal(t, byte(0x40), status[0]&0x40, "the display is off")

	require.NoError(t, panel.Tx(0x3d, append([]byte{0x00}, initCommands...), nil))
	require.NoError(t, panel.Tx(0x3d, append([]byte{0x40}, newFrameBytes(1, 0, 1)...), nil))
	assert.Equal(t, "#.#.", formatTopLeft(panel))
	oledtest.Golden(t, "home", panel)

	require.NoError(t, panel.Tx(0x3d, []byte{0x40, 0, 1}, nil))
	assert.Equal(t, ".##.", formatTopLeft(panel), "a partial write is visible immediately")
	require.ErrorContains(t, panel.Tx(0x3c, []byte{0x00, 0xae}, nil), "no ACK from I2C address 0x3c")
	require.ErrorContains(t, panel.Tx(0x13d, []byte{0x00, 0xae}, nil), "not a 7-bit")

	stopUpdating(t)
	assert.Contains(t, recordGoldenFailures(t, "home", panel), "2 pixels differ, at x 0 to 1, y 0 to 0")
}

func TestSPI(t *testing.T) {
	panel := oledtest.NewPanel(t)
	bus := panel.SPI()
	_, err := bus.Connect(0, spi.Mode0, 9)
	require.ErrorContains(t, err, "pass the DC pin to the driver")
	connection, err := bus.Connect(0, spi.Mode0, 8)
	require.NoError(t, err)

	require.NoError(t, connection.TxPackets([]spi.Packet{{W: initCommands[:3]}, {W: initCommands[3:]}}))
	require.NoError(t, bus.DC.Out(gpio.High))
	require.NoError(t, connection.Tx(newFrameBytes(1, 1), nil))
	assert.Equal(t, "##..", formatTopLeft(panel))

	bus.CS.High()
	require.NoError(t, bus.Tx(newFrameBytes(), nil))
	assert.Equal(t, "##..", formatTopLeft(panel), "data is ignored while CS is high")
	bus.CS.Low()
	_, err = bus.Transfer(0)
	require.NoError(t, err)
	assert.Equal(t, ".#..", formatTopLeft(panel))

	bus.DC.Low()
	bus.Reset.Low()
	require.NoError(t, bus.Tx(initCommands, nil))
	assert.Equal(t, "....", formatTopLeft(panel), "commands are ignored while RES is low")
	bus.Reset.High()
	require.NoError(t, bus.Tx(initCommands, nil))
	assert.Equal(t, ".#..", formatTopLeft(panel), "a reset preserves the display RAM")
}

func TestControllers(t *testing.T) {
	for option, expected := range map[oledtest.Option]string{oledtest.SH1106: "#...", oledtest.SSD1309: "..#."} {
		panel := oledtest.NewPanel(t, option)
		require.NoError(t, panel.Tx(0x3c, []byte{0x00, 0xa1, 0xc8, 0xaf}, nil)) // neither has the SSD1306's pump
		require.NoError(t, panel.Tx(0x3c, []byte{0x40, 0, 0, 1, 0, 0, 0}, nil))
		assert.Equal(t, expected, formatTopLeft(panel))
	}
}

func TestCheck(t *testing.T) {
	startUpdating(t)
	require.NoError(t, os.WriteFile("wide.layout", []byte("text 120 0 wide"), 0o666))
	oledtest.Check(t, ".")

	stopUpdating(t)
	oledtest.Check(t, ".")
	recordCheckFailures := func(checkPaths func(testing.TB, ...string), paths ...string) string {
		return recordFailures(t, func(tb testing.TB) {
			tb.Helper()
			checkPaths(tb, paths...)
		})
	}
	assert.Contains(t, recordCheckFailures(oledtest.CheckStrict, "."), "wide.layout:1: warning")
	assert.Contains(t, recordCheckFailures(oledtest.Check), "requires at least one file or directory")
	assert.Contains(t, recordCheckFailures(oledtest.Check, t.TempDir()), "no sources found")
	require.NoError(t, os.WriteFile("wide.layout", []byte("text 121 0 wide"), 0o666))
	assert.Contains(t, recordCheckFailures(oledtest.Check, "."), `FAIL wide.layout: frame "last": `)
}

func TestPackageHasNoTerminalDependencies(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".").Output()
	require.NoError(t, err)
	assert.Contains(t, strings.Fields(string(out)), "oledsnake/internal/golden")
	assert.NotRegexp(t, "tcell|cobra|oledsnake/internal/(tui|app)", string(out))
}
