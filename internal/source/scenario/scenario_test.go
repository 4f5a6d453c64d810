package scenario

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/diag"
	"oledsnake/internal/target"
)

func parseText(path, text string) (*Scenario, *diag.Log) {
	var log diag.Log
	return Parse(path, strings.NewReader(text), &log), &log
}

const sample = `oledsnake scenario 1
firmware "my build/menu.hex"
controller sh1106
size 128x32
timeout 0.5
date 2027-03-14T09:26:53
allow reset
board nano
clock 8
button ok 2
part air dht22 pin=3 humidity=12.5
part pad keypad rows=4 columns=5,6 keys="*#"
set air temperature=-3
key pad "#"
register 48 00 17
serial "a\"\n"

`

func TestHeaderRoundTrips(t *testing.T) {
	s, log := parseText("a.scenario", sample+"wait 5\nserial later")
	require.NoError(t, log.Err())
	assert.Equal(t, sample, s.FormatHeader("."))
}

func TestRecordedPathIsIndependentOfASymlinkToTheWorkingDirectory(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll("project/build", 0o777))
	require.NoError(t, os.Symlink("project/build", "link"))
	t.Chdir("link")
	setup := target.NewSetup("firmware", "a.hex")
	assert.Equal(t, "oledsnake scenario 1\nfirmware ./build/a.hex\n\n", setup.FormatHeader(".."))
}

func TestRecordedPathsAreRelativeToTheOutputDirectory(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, directory := range []string{"tests", "run"} {
		require.NoError(t, os.Mkdir(directory, 0o777))
	}
	for _, file := range []string{"sh", "a.sh", "tests/tool"} {
		require.NoError(t, os.WriteFile(file, nil, 0o666))
	}
	for commandLine, expected := range map[string]string{
		"sh a.sh -v gone.txt": "sh ../a.sh -v gone.txt",
		"tests/tool":          "./tool",
		"go run .":            "go run ..",
	} {
		setup := target.NewSetup("program", strings.Fields(commandLine)...)
		assert.Equal(t, "oledsnake scenario 1\nprogram "+expected+"\n\n", setup.FormatHeader("tests"))
	}
}

func TestInvalidLinesReportTheirCause(t *testing.T) {
	const withParts = "oledsnake scenario 1\nfirmware a\npart air dht22 pin=2\npart pad keypad rows=1,3,4,5 columns=6,7,8,9\n"
	for text, expected := range map[string]string{
		"":                                "oledsnake scenario 1",
		withParts + "set aire humidity=1": `a:5: unknown part "aire"; did you mean "air"?`,
		withParts + "wait 1\nset air humidity=101":                "a:6: humidity is \"101\", out of range",
		withParts + "set air pin=3":                               `unknown value of dht22 "pin"`,
		withParts + "set pad a=1":                                 "has no values to set",
		withParts + "turn air 1":                                  "turn requires an encoder",
		withParts + "key air 1":                                   "key requires a keypad",
		withParts + "key pad E":                                   `has no key "E"`,
		withParts + "key pad #":                                   "the hash key in quotes",
		withParts + "date 2027-02-30":                             "invalid date",
		withParts + "date 1999-12-31":                             "from 2000 to 2099",
		withParts + "wait stabel 5":                               `did you mean "stable"?`,
		withParts + "wait stable 20000":                           "exceeds the timeout of 10000 ms",
		withParts + `wait output ""`:                              "would always pass",
		withParts + "wait output a timeout=0":                     "from 1 to 3600000",
		withParts + "wait 2592000000\nwait 1":                     "a:6: the total wait time exceeds the limit of 30 days",
		withParts + "wait 2592000000\nwait stable 1":              "a:6: the total wait time exceeds the limit of 30 days",
		withParts + "frame x\nwait 5\nframe x":                    `a:7: frame "x" is already named at a:5`,
		withParts + "expect pin 13 on":                            "low or high",
		"oledsnake replay 1":                                      "oledsnake scenario 1",
		"oledsnake scenario 2":                                    "requires a newer oledsnake",
		"oledsnake scenario 1\nwait 5":                            "missing target",
		"oledsnake scenario 1\nfirmware a b":                      "in quotes",
		"oledsnake scenario 1\nprogram a\nbutton up 2":            "a:2: a program has no pins",
		"oledsnake scenario 1\nmicropython a\nboard uno":          "a:3: board uno cannot run MicroPython",
		"oledsnake scenario 1\nprogram a\ntimeout NaN":            "a:3: invalid timeout",
		"oledsnake scenario 1\nprogram a\nexpect picture a.png b": "only a .layout has frames",
		"oledsnake scenario 1\nfirmware a\nregister 90 00 00":     "7-bit address 48",
	} {
		_, log := parseText("a", text)
		assert.ErrorContains(t, log.Err(), expected, text)
	}
}
