package ssd1306

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/oled"
)

// moduleDrivers has the geometry commands and the first column that drivers use for each narrow module.
var moduleDrivers = map[oled.PanelSize]struct {
	commands    string
	firstColumn int
}{
	oled.Size72x40: {"a8 27 da 12", 28},
	oled.Size64x48: {"a8 2f da 12", 32},
	oled.Size64x32: {"a8 1f da 12", 32},
	oled.Size96x16: {"a8 0f da 02", 0},
}

// driveModule sends an asymmetric image to p, a page at a time, as a driver for size does. It returns the image.
func driveModule(t *testing.T, p *Panel, size oled.PanelSize) oled.Frame {
	t.Helper()
	frame := oled.NewFrame(size)
	frame.DrawRect(size.Bounds(), oled.On)
	frame.DrawText(3, 3, size.String(), oled.Font6x8, oled.On)
	driver := moduleDrivers[size]
	var steps strings.Builder
	for page := range size.Height() / 8 {
		fmt.Fprintf(&steps, "cmd b%d 1%x 0%x; data %x;", page, driver.firstColumn>>4, driver.firstColumn&15, frame.Page(page))
	}
	sendSteps(t, p, "cmd "+driver.commands+";"+switchOn+steps.String()+"wait 100")
	return frame
}

func TestNarrowModuleShowsItsDriversImage(t *testing.T) {
	for size := range moduleDrivers {
		for _, isRotated := range []bool{false, true} {
			p := NewPanel(Module{Size: size, IsRotated: isRotated})
			sent := driveModule(t, p, size)
			expected := oled.Generate(size.Width(), size.Height(), func(x, y int) bool {
				if isRotated {
					return sent.IsLit(size.Width()-1-x, size.Height()-1-y)
				}
				return sent.IsLit(x, y)
			})
			var snapshot oled.Snapshot
			p.Draw(&snapshot)
			assert.Equal(t, expected.String(), snapshot.Bitmap().String())
			assert.Empty(t, p.ValidateFrame(), size)
		}
	}
}

func TestSizeMismatchNamesTheDriversSize(t *testing.T) {
	for driverSize := range moduleDrivers {
		for index := range oled.PanelSizeNames {
			if size := oled.PanelSize(index); size != driverSize {
				p := NewPanel(Module{Size: size})
				driveModule(t, p, driverSize)
				findings := p.ValidateFrame()
				require.Len(t, findings, 1, "%s on %s", driverSize, size)
				assert.Contains(t, findings[0].Text, "`size "+driverSize.String()+"`")
			}
		}
	}
}

func TestLowerMultiplexRatioOnFullWidthDisplayIsValid(t *testing.T) {
	p := sendSteps(t, NewPanel(Module{}), "cmd a8 2f;"+switchOn+formatPageWrites(0, oled.Width)+"wait 100")
	assert.Empty(t, p.ValidateFrame())
}
