//go:build unix

package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"oledsnake/internal/testkit"
)

func TestRunEditsPartsAndRecordsTheChanges(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	term := startRun(t, directory, resolveRepositoryPath(t, "examples/firmware/menu/menu.hex"), "--record", "a.scenario",
		"--button", "left 2", "--part", "air dht22 pin=5 humidity=95", "--part", "knob encoder a=6 b=7",
		"--part", "pad keypad rows=8,9 columns=10,11,12 keys=1AB+q#")
	term.WaitForText("air (dht22) temperature=22°C humidity=95%  |  knob (encoder) detents=0  |  pad (keypad)")

	term.Send("i\x1b[D\x1b[D\x1b[A") // Left, Left, Up
	term.WaitForText("air temperature> 30°C (-40 to 80)")
	term.Send("i\x1b[A")
	term.WaitForText("air humidity> 100% (0 to 100)")
	term.Send("]]i\x1b[D")
	term.WaitForText("knob detents> 1")
	term.Send("iq+") // the selected keypad has priority over quit and faster
	term.WaitForText("pad 1AB+q#> +")
	term.Send("i#bA+") // otherwise, it receives only unused keys and upper case
	term.WaitForText("key=A")
	term.WaitForText("x2")
	quitRun(t, term)

	_, timedLines, _ := strings.Cut(readText(t, directory, "a.scenario"), "\n\n")
	assert.Equal(t, []string{
		"set air temperature=21", "set air temperature=20", "set air temperature=30", "set air humidity=100",
		"turn knob 1", "turn knob 1", "turn knob -1",
		"key pad q", "key pad +", `key pad "#"`, "key pad B", "key pad A", "frame end",
	}, regexp.MustCompile(`(?m)^[^w].*$`).FindAllString(timedLines, -1))
}

// instrumentScript draws one column for each detent and key press. Its height encodes the time.
const instrumentScript = `import time
from machine import I2C, Pin
bus = I2C(0)
bus.writeto(0x3C, b"\x00\x8d\x14\x20\x00\xa1\xc8\xaf")
bus.writeto(0x3C, b"\x40" + bytes(1024))
counts = {"edge": 0, "key": 0}
def plot(name):
    counts[name] += 1
    bus.writeto(0x3C, bytes([0x40, time.ticks_ms() % 255 + 1]))
    print(name, counts[name])
Pin(4, Pin.OUT, value=0)
Pin(2, Pin.IN, Pin.PULL_UP).irq(lambda _: plot("edge"), Pin.IRQ_FALLING)
Pin(5, Pin.IN, Pin.PULL_UP).irq(lambda _: plot("key"), Pin.IRQ_FALLING)
print("ready")
while True:
    time.sleep(1)
`

func TestRecordedPartChangesPlayBackToTheSameFrame(t *testing.T) {
	t.Parallel()
	testkit.RequireTool(t, "micropython", "--version")
	directory := t.TempDir()
	writeFile(t, directory, "main.py", instrumentScript)
	term := startRun(t, directory, "--micropython", "main.py", "--record", "a.scenario",
		"--part", "knob encoder a=2 b=3", "--part", "pad keypad rows=4 columns=5 keys=7")
	term.WaitForText("ready")
	term.Send("]\x1b[C[777") // no direction is wired, so Right turns too
	term.WaitForText("edge 3")
	term.WaitForText("key 3")
	term.Send(".")
	waitForPause(term, 0)
	displayed := term.Pixels()
	quitRun(t, term)
	assert.Contains(t, displayed, "#")
	assert.Equal(t, displayed, runOledsnake(t, "", "render", filepath.Join(directory, "a.scenario"), "--format", "text"))
}

// consoleScript draws one column for its start, for each serial line and for each change of the temperature.
const consoleScript = `import dht, select, sys, time
from machine import I2C, Pin
bus = I2C(0)
bus.writeto(0x3C, b"\x00\x8d\x14\x20\x00\xa1\xc8\xaf")
bus.writeto(0x3C, b"\x40" + bytes(1024))
def plot(text):
    bus.writeto(0x3C, b"\x40" + text.encode() + bytes([time.ticks_ms() % 255 + 1]))
    print("plotted", text)
sensor, temperature, poller = dht.DHT22(Pin(5)), None, select.poll()
poller.register(sys.stdin, select.POLLIN)
while True:
    sensor.measure()
    if sensor.temperature() != temperature:
        temperature = sensor.temperature()
        plot("%d C" % temperature)
    if poller.poll(0):
        plot(sys.stdin.readline().strip())
    time.sleep_ms(20)
`

func TestRecordingWithSerialLinesPartChangesResetAndRestartPlaysBack(t *testing.T) {
	t.Parallel()
	testkit.RequireTool(t, "micropython", "--version")
	directory := t.TempDir()
	writeFile(t, directory, "main.py", consoleScript)
	term := startRun(t, directory, "--micropython", "main.py", "--record", "a.scenario", "--part", "air dht22 pin=5")
	term.WaitForText("plotted 22 C")
	term.Send("i\x1b[A") // Up
	term.WaitForText("plotted 32 C")

	writeFile(t, directory, "main.py", strings.ReplaceAll(consoleScript, "plotted", "drew"))
	term.WaitForText("drew 32 C") // the value persists across the restart
	term.Send("r")
	term.WaitForText("reset at")
	term.Send("i\x1b[C") // Right
	term.WaitForText("drew 33 C")
	term.Send("ta \"#1\"\\\r")
	term.WaitForText(`drew a "#1"\`)
	term.Send("\x1b")
	term.WaitForText("air temperature> 33")
	term.Send(".")
	waitForPause(term, 0)
	displayed := term.Pixels()
	quitRun(t, term)

	assert.Regexp(t, `(?s)\n\nset air temperature=32\n.*\nreset\n.*\nset air temperature=33\n.*\nserial `, readText(t, directory, "a.scenario"))
	assert.Contains(t, displayed, "#")
	assert.Equal(t, displayed, runOledsnake(t, "", "render", filepath.Join(directory, "a.scenario"), "--format", "text"))
}

func TestEditedPartValueHasPriorityOverKeysAfterRestart(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	header := fmt.Sprintf("oledsnake scenario 1\nfirmware %q\n", resolveRepositoryPath(t, "examples/firmware/menu/menu.hex"))
	writeFile(t, directory, "a.scenario", header+"part air dht22 pin=5")
	term := startRun(t, directory, "a.scenario")
	term.WaitForText("temperature=22°C humidity=50%")
	term.Send("i\x1b[Ai\x1b[Ar") // Up for each value
	term.WaitForText("reset at") // the session has received the earlier keys
	writeFile(t, directory, "a.scenario", header+"part air dht22 pin=5 temperature=5")
	term.WaitForText("temperature=5°C humidity=60%")
	quitRun(t, term)
}
