package vcd_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/hw/spi"
	"oledsnake/internal/hw/vcd"
	"oledsnake/internal/mcu"
)

func TestDumpDeclaresItsSignalsAndOrdersChangesByTime(t *testing.T) {
	const clockPin, dataPin, otherPin = 0, 1, 100
	var header, body strings.Builder
	now := mcu.Time(1000)
	recorder := vcd.NewRecorder(&body, func() mcu.Time { return now }, false)
	recorder.SetPin(otherPin, mcu.High)
	now = 1020 // the byte ends after that change, and began before it
	recorder.WrapSPI(&spi.Bus{}, clockPin, dataPin, 40).Transfer(0x80)
	require.NoError(t, recorder.Finish(2000))
	names := map[string]mcu.Pin{"clk": clockPin, "mosi": dataPin}
	require.NoError(t, recorder.WriteHeader(&header, names, func(mcu.Pin) string { return "Ü $end" }))

	assert.Equal(t, strings.Fields(`
		$version oledsnake $end $timescale 10 ns $end $scope module board $end
		$var wire 1 ! clk $end $var wire 1 " mosi $end $var wire 1 '" pin____end $end
		$upscope $end $enddefinitions $end #0 $dumpvars z! z" z'" $end
		#70 0! #71 1" #72 1! #74 0! #75 0" #76 1! #78 0! #80 1! #82 0! #84 1! #86 0!
		#88 1! #90 0! #92 1! #94 0! #96 1! #98 0! #100 1'" 1! #102 0! #200
	`), strings.Fields(header.String()+body.String()))
}
