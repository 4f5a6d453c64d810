package ssd1306

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"oledsnake/internal/oled"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const switchOn = "cmd 8d 14 a1 c8 af;"

// formatPageWrites returns steps that write length bytes to every page from column, with one pixel lit.
func formatPageWrites(column, length int) (steps string) {
	for page := range ramPages {
		steps += fmt.Sprintf("cmd b%d 10 %02x; data 01 %s;", page, column, strings.Repeat("00", length-1))
	}
	return steps
}

// formatI2CWrites returns steps for count I2C writes of length data bytes each.
func formatI2CWrites(count, length int) string {
	return strings.Repeat("i2c 40"+strings.Repeat("01", length)+";", count)
}

func listFaults(findings []Finding) (faults []fault) {
	for _, f := range findings {
		faults = append(faults, f.fault)
	}
	return faults
}

func TestTrafficProducesExpectedFaults(t *testing.T) {
	var (
		height64 = Module{}
		short    = Module{Size: oled.Size128x32}
		sh1106   = Module{Chip: SH1106}
		drawn    = switchOn + formatPageWrites(0, 128)
		window   = "cmd 20 00 21 00 7f 22 00 07;"
	)
	formatZeros := func(n int) string { return "data " + strings.Repeat("00", n) + ";" }
	formatOnes := func(n int) string { return "data " + strings.Repeat("01", n) + ";" }
	for name, c := range map[string]struct {
		module   Module
		steps    string
		expected []fault
	}{
		"page by page":                 {height64, drawn, nil},
		"an SH1106":                    {sh1106, "cmd 20 00 2e ad 30;" + switchOn + formatPageWrites(2, 128), nil},
		"an SSD1309 needs no pump":     {Module{Chip: SSD1309}, "cmd af;" + formatPageWrites(0, 128), nil},
		"asleep":                       {height64, drawn + "cmd 23 00 d6 00 8d 10 ae", nil},
		"mirrored and drawn again":     {height64, drawn + "cmd a0;" + formatPageWrites(0, 128), nil},
		"128x32":                       {short, "cmd a8 1f da 02 20 00;" + switchOn + formatZeros(512), nil},
		"clearing 132 columns":         {height64, drawn + "cmd 00 10;" + formatZeros(132), nil},
		"a window past the edge":       {height64, drawn + "cmd 20 00 21 7a 81;" + formatOnes(8) + window, nil},
		"a sprite past the edge":       {height64, drawn + "cmd 02 17;" + formatOnes(16), nil},
		"31-byte chunks and remainder": {height64, switchOn + window + formatI2CWrites(33, 31) + formatI2CWrites(1, 1), nil},
		"the same on 128x32":           {short, "cmd a8 1f da 02 20 00;" + switchOn + formatI2CWrites(16, 31) + formatI2CWrites(1, 16), nil},
		"remainder written first":      {short, "cmd a8 1f da 02 20 00;" + switchOn + formatI2CWrites(1, 16) + formatI2CWrites(16, 31), nil},
		"a bar that is 127 wide":       {height64, drawn + "cmd b1 00 10;" + formatI2CWrites(1, 127), nil},
		"a sprite that is 31 wide":     {height64, drawn + "cmd 20 00 21 00 1e 22 00 03;" + formatI2CWrites(4, 31), nil},

		"pages for an SSD1306":    {sh1106, drawn, []fault{shiftedLeft}},
		"a window for an SSD1306": {sh1106, switchOn + window + formatZeros(1024), []fault{noWindow}},
		"write crosses a page":    {sh1106, switchOn + "cmd 20 00;" + formatZeros(1024), []fault{noWindow}},
		"pages for an SH1106":     {height64, switchOn + formatPageWrites(2, 128), []fault{shiftedRight}},
		"a frame 132 wide":        {height64, drawn + "cmd 00 10; data 00 00;" + formatOnes(130), []fault{shiftedRight}},
		"tiles for an SH1106":     {height64, switchOn + "cmd 02 17;" + formatOnes(16), []fault{shiftedRight}},

		"truncated to 32":      {height64, switchOn + window + formatI2CWrites(1, 31), []fault{truncatedWrites}},
		"32 truncated to 31":   {height64, drawn + window + formatI2CWrites(32, 31), []fault{truncatedWrites}},
		"after a clear":        {short, "cmd a8 1f da 02 20 00;" + switchOn + formatZeros(512) + formatI2CWrites(16, 31), []fault{truncatedWrites}},
		"15 instead of 16":     {height64, drawn + window + formatI2CWrites(64, 15), []fault{shortWrites}},
		"127 instead of 128":   {height64, switchOn + formatPageWrites(0, 127), []fault{shortWrites}},
		"1023 instead of 1024": {height64, switchOn + window + formatI2CWrites(3, 1023), []fault{shortWrites}},

		"drawn while off":    {height64, switchOn + "cmd ae;" + formatPageWrites(0, 128), []fault{neverSwitchedOn}},
		"never switched on":  {height64, "cmd 8d 14", []fault{neverSwitchedOn}},
		"no pump":            {height64, "cmd af", []fault{noChargePump}},
		"no converter":       {sh1106, "cmd ad 8a af", []fault{noChargePump}},
		"compressed":         {short, drawn, []fault{compressed}},
		"stretched":          {height64, "cmd a8 1f da 02;" + drawn, []fault{stretched}},
		"mirrored late":      {height64, drawn + "cmd a0", []fault{lateRemap}},
		"uninitialized RAM":  {height64, switchOn, []fault{uninitializedRAM}},
		"no control byte":    {height64, "i2c ae d5 80", []fault{invalidControl}},
		"empty writes":       {height64, "i2c; i2c 00", []fault{noTraffic}},
		"incomplete command": {height64, drawn + "cmd 81; data 00", []fault{splitCommand}},
		"not modelled":       {height64, "cmd 26 00 00 00 07 00 ff 2f 23 20 d6 01;" + drawn, []fault{writeInScroll, fade, zoom}},
	} {
		p := sendSteps(t, NewPanel(c.module), c.steps)
		p.CompleteFrame()
		assert.Equal(t, c.expected, listFaults(p.ValidateFrame()), name)
		assert.Empty(t, p.ValidateFrame(), "%s is reported once", name)
	}
}

func TestFindingsThatInvalidateAFrame(t *testing.T) {
	drawn := switchOn + formatPageWrites(0, 128)
	blank := "data " + strings.Repeat("00", 1024) + ";"
	for steps, expected := range map[string]bool{
		"":                                   true,
		"cmd af;" + formatPageWrites(0, 128): true, // no pump
		switchOn:                             true,
		switchOn + "cmd ae":                  true, // only uninitialized RAM was displayed
		switchOn + formatPageWrites(0, 127):  true,
		drawn:                                false,
		drawn + "cmd 8d 10":                  true,
		switchOn + "cmd 20 00;" + blank:      true, // no pixel was ever lit
		switchOn + "cmd 20 00;" + blank + "cmd a7 a6": false,
		drawn + "cmd b0 00 10 20 00;" + blank:         false,
		drawn + "cmd ae":                              false,
		drawn + "cmd 8d 10 ae":                        false,
		drawn + "reset":                               false,
		switchOn + "cmd a5 ae":                        false,
	} {
		p := sendSteps(t, NewPanel(Module{}), steps)
		p.CompleteFrame()
		findings := slices.Concat(p.ValidateFrame(), p.ValidateEnd())
		assert.Equal(t, expected, slices.ContainsFunc(findings, func(f Finding) bool { return f.InvalidatesFrame }), "%.60s", steps)
	}
}

func TestBlankingWriteIsReported(t *testing.T) {
	rows := "cmd 20 00; data 01" + strings.Repeat("00", 1023) + ";"
	blank := "data " + strings.Repeat("00", 1024) + ";"
	for steps, expected := range map[string]Origin{
		rows + "cmd ae;" + blank:         4,
		rows + blank + "cmd ae":          4,
		rows + "cmd ae; cmd af;" + blank: 6,
		rows + blank + rows + blank:      7,
	} {
		findings := sendSteps(t, NewPanel(Module{}), switchOn+steps).ValidateLastFrame()
		require.Equal(t, []fault{blanked}, listFaults(findings))
		assert.Equal(t, expected, findings[0].From)
	}
	assert.Empty(t, sendSteps(t, NewPanel(Module{}), switchOn+"cmd 20 00;"+blank).ValidateLastFrame(), "it never had ink")
}

func TestLiveFaultRequiresMinimumDuration(t *testing.T) {
	p := sendSteps(t, NewPanel(Module{}), "cmd af")
	assert.Empty(t, p.ValidateLive(1000))
	sendSteps(t, p, "cmd 8d 14")
	assert.Empty(t, p.ValidateLive(1400), "the pump fault has ended, and the RAM fault is new")
	assert.Empty(t, p.ValidateLive(1799))
	assert.Equal(t, []fault{uninitializedRAM}, listFaults(p.ValidateLive(1800)))
}

func TestPumpOffInvalidatesUnnamedFrames(t *testing.T) {
	for _, test := range []struct {
		chip     Chip
		steps    string
		expected bool
	}{
		{SSD1306, "cmd 8d 10", true},
		{SSD1306, "cmd 8d 10; wait 100; cmd 8d 14", true},
		{SSD1306, "cmd 8d 10; wait 1; cmd ae; wait 100; cmd 8d 14; wait 100; cmd af", false},
		{SH1106, "cmd ad 8a", true},
		{SH1106, "cmd 8d 10; wait 100", false},
		{SSD1309, "cmd 8d 10; wait 100", false},
	} {
		p := sendSteps(t, newClearedPanel(t, test.chip), "data 01 01 01; wait 50;"+test.steps)
		isInvalid := slices.ContainsFunc(p.ValidateEnd(), func(f Finding) bool { return f.InvalidatesFrame })
		assert.Equal(t, test.expected, isInvalid, "%s: %s", ChipNames[test.chip], test.steps)
	}
}
