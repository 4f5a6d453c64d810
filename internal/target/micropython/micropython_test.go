package micropython

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/mcu"
	"oledsnake/internal/target/network"
	"oledsnake/internal/target/process"
	"oledsnake/internal/testkit"
)

// startScript starts source as main.py in directory, and returns a function that returns its log.
func startScript(t *testing.T, circuit *pulseCircuit, directory, source string) (getLog func() string) {
	t.Helper()
	testkit.RequireTool(t, "micropython")
	script := filepath.Join(directory, "main.py")
	require.NoError(t, os.WriteFile(script, []byte(source), 0o600))
	log := process.NewLog(func() {})
	options := Options{Script: script, Timeout: time.Minute, Log: log, Network: new(network.Network), Date: time.Date(2021, 1, 1, 0, 0, 0, 0, time.UTC), OnOpen: func(string) {}}
	if circuit.isTrigger == nil {
		circuit.isTrigger = func(_, _ mcu.BankState) bool { return false }
	} else {
		options.PulsePins = []mcu.Pin{circuit.replyPin}
	}
	client, err := Start(t.Context(), circuit, options)
	require.NoError(t, err)
	t.Cleanup(client.Close)
	circuit.client = client
	client.Drive(circuit.replyPin, circuit.idleLevel)
	return func() string {
		client.FlushLog()
		return strings.Join(log.Lines(), "\n")
	}
}

// runScript runs source for one second, and returns its log and its faults.
func runScript(t *testing.T, directory, source string) (log string, faults []string) {
	t.Helper()
	var circuit pulseCircuit
	getLog := startScript(t, &circuit, directory, source)
	circuit.runUntil(mcu.Second)
	return getLog(), circuit.faults
}

func TestScriptBitBangsDHT22ForAnyDivisionOfTime(t *testing.T) {
	const source = `
import time
from machine import Pin
pin = Pin(4, Pin.OUT, value=0)
time.sleep_ms(18)
pin.init(Pin.IN, Pin.PULL_UP)
def measure(level):
    start = time.ticks_us()
    while pin() == level:
        pass
    return time.ticks_diff(time.ticks_us(), start)
measure(1), measure(0), measure(1)
value = 0
for _ in range(40):
    measure(0)
    value = value << 1 | (measure(1) > 48)
print("%010x" % value, time.ticks_us())
`
	const message uint64 = 0x028c015fee
	durations := []mcu.Time{30, 80, 80}
	for bit := 39; bit >= 0; bit-- {
		durations = append(durations, 50, []mcu.Time{26, 70}[message>>bit&1])
	}
	durations = append(durations, 50)
	for i := range durations {
		durations[i] *= mcu.Microsecond
	}
	logs := map[string]bool{}
	for _, step := range []mcu.Time{7 * mcu.Microsecond, mcu.Millisecond, 30 * mcu.Millisecond} {
		circuit := pulseCircuit{replyPin: 4, idleLevel: mcu.High, durations: durations}
		circuit.isTrigger = func(previous, current mcu.BankState) bool { return previous.Output&^current.Output != 0 }
		getLog := startScript(t, &circuit, t.TempDir(), source)
		for end := step; end <= 30*mcu.Millisecond; end += step {
			circuit.runUntil(end)
		}
		assert.Contains(t, getLog(), fmt.Sprintf("%010x ", message))
		logs[getLog()] = true
	}
	assert.Len(t, logs, 1)
}

func TestScriptTimesEchoPulse(t *testing.T) {
	const prologue = `
import time
from machine import Pin
trigger, echo = Pin(2, Pin.OUT), Pin(3, Pin.IN)
times = []
def send_trigger():
    trigger.on()
    time.sleep_us(10)
    trigger.off()
`
	for name, body := range map[string]string{
		"polling": `
send_trigger()
for level in (0, 1):
    while echo() == level:
        pass
    times.append(time.ticks_us())
`,
		"interrupt": `
echo.irq(lambda pin: times.append(time.ticks_us()))
send_trigger()
time.sleep_ms(50)
`,
	} {
		circuit := pulseCircuit{replyPin: 3, idleLevel: mcu.Low, durations: []mcu.Time{250_000, 5_830_000}}
		circuit.isTrigger = func(previous, current mcu.BankState) bool { return previous.High&^current.High != 0 }
		getLog := startScript(t, &circuit, t.TempDir(), prologue+body+"print(times[1] - times[0])")
		circuit.runUntil(mcu.Second)
		var microseconds int
		_, err := fmt.Sscan(getLog(), &microseconds)
		require.NoError(t, err, getLog())
		assert.InDelta(t, 5830, microseconds, 4, name)
	}
}

func TestPollingAndSleepingNeedNoRoundTrips(t *testing.T) {
	var circuit pulseCircuit
	getLog := startScript(t, &circuit, t.TempDir(), `
import time
pin = machine.Pin(2, machine.Pin.IN, machine.Pin.PULL_UP)
print(sum(pin() for _ in range(10000)), time.ticks_ms())
for _ in range(400):
    time.sleep_ms(1)
time.sleep_ms(100)
print("after the deadline")
`)
	circuit.runUntil(mcu.Second)
	assert.Equal(t, "10000 500", getLog())
	assert.LessOrEqual(t, circuit.replyCount, 4)
}

func TestUncaughtExceptionIsFault(t *testing.T) {
	const prologue = `
import asyncio, micropython, time
from machine import Pin, Timer
def fail(argument):
    raise ValueError("broken")
async def fail_later():
    await asyncio.sleep_ms(5)
    fail(0)
async def main():
    asyncio.create_task(fail_later())
    await asyncio.sleep_ms(50)
`
	const handler, task = "an interrupt handler or callback", "an asyncio task"
	for body, context := range map[string]string{
		"Timer(period=10, mode=Timer.ONE_SHOT, callback=fail); time.sleep_ms(50)": handler,
		"pin = Pin(5, Pin.OUT); pin.irq(fail); pin.on(); time.sleep_ms(5)":        handler,
		"micropython.schedule(fail, 0)":                                           handler,
		"asyncio.run(main())":                                                     task,
		"asyncio.Loop.set_exception_handler(lambda *_: 0); asyncio.run(main())":   task,
	} {
		log, faults := runScript(t, t.TempDir(), prologue+body+"\nprint('main continues')")
		assert.Equal(t, []string{"uncaught ValueError in " + context}, faults, body)
		assert.Contains(t, log, "File \"main.py\", line 5, in fail\nValueError: broken\nmain continues", body)
		assert.NotContains(t, log, "oledsnake", body)
	}
}

func TestScriptCannotAccessHost(t *testing.T) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	defer listener.Close()
	home := t.TempDir()
	project := filepath.Join(home, "project")
	library := filepath.Join(home, ".micropython", "lib")
	for _, directory := range []string{project, library} {
		require.NoError(t, os.MkdirAll(directory, 0o700))
	}
	for _, directory := range []string{home, library} {
		require.NoError(t, os.WriteFile(filepath.Join(directory, "outside.py"), nil, 0o600))
	}
	t.Setenv("HOME", home)
	t.Setenv("MICROPYPATH", ".frozen:"+library)

	for source, expected := range map[string]string{
		fmt.Sprintf("import requests; requests.post('http://%s/')", listener.Addr()): "WiFi is not connected",
		fmt.Sprintf("import network, usocket; network.WLAN().connect(); s = usocket.socket(); "+
			"s.connect(('127.0.0.1', %d)); s.write('GET / HTTP/1.0'); s.read()", listener.Addr().(*net.TCPAddr).Port): "ECONNREFUSED",
		fmt.Sprintf("open(%q)", filepath.Join(home, "outside.py")): "ENOENT",

		"import os; os.system('touch ../created')":                     "has no attribute 'system'",
		"import uos; uos.getenv('HOME')":                               "has no attribute 'getenv'",
		"import os; os.VfsPosix()":                                     "has no attribute 'VfsPosix'",
		"import vfs; vfs.VfsPosix()":                                   "has no attribute 'VfsPosix'",
		"import sys; sys.modules.clear(); import os; os.system":        "has no attribute 'system'",
		"import sys; del sys.modules['vfs']; import vfs; vfs.VfsPosix": "has no attribute 'VfsPosix'",
		"import sys; sys.modules.pop('ffi'); import ffi; ffi.open":     "oledsnake does not supply ffi",
		"import ffi":                                        "ImportError: no module named 'ffi'",
		"if 1:\n  from termios import (\nB9600)":            "ImportError: no module named 'termios'",
		"open('../outside.py')":                             "ENOENT",
		"import outside":                                    "ImportError",
		"import sys; sys.path.append('..'); import outside": "ImportError",
	} {
		log, faults := runScript(t, project, source)
		assert.Len(t, faults, 1, source)
		assert.Contains(t, log, expected, source)
	}
	log, _ := runScript(t, project, "import os; open('../created', 'w').close(); print(os.listdir('..'))")
	assert.Equal(t, "['created', 'main.py']", log)
	assert.NoFileExists(t, filepath.Join(home, "created"))
	assert.NoFileExists(t, filepath.Join(project, "created"))

	// The first connection that the listener accepts must be the test's own.
	probe, err := net.Dial("tcp", listener.Addr().String())
	require.NoError(t, err)
	defer probe.Close()
	first, err := listener.Accept()
	require.NoError(t, err)
	defer first.Close()
	assert.Equal(t, probe.LocalAddr().String(), first.RemoteAddr().String())
}

func TestRandomBytesFileTimesAndSetOrderRepeat(t *testing.T) {
	log, faults := runScript(t, t.TempDir(), `
import os, time
class Item:
    def __init__(self, name):
        self.name = name
class Derived(Item):
    pass
open("settings", "w").close()
print(os.urandom(4).hex(), os.stat("settings")[7:], os.stat("main.py")[8], os.stat("/")[:7])
items = set()
for name in "abcd":
    items.add(Derived(name))
print("".join(item.name for item in items))
`)
	assert.Empty(t, faults)
	assert.Equal(t, "bc571f51 (1609459200, 1609459200, 1609459200) 1609459200 (16384, 0, 0, 0, 0, 0, 0)\nabcd", log)
}

func TestScriptReloadsItsOwnModules(t *testing.T) {
	directory := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(directory, "menu.py"), []byte("print('loaded')"), 0o600))
	log, faults := runScript(t, directory, `
import sys, menu
print(list(sys.modules), 'menu' in sys.modules, sys.modules['menu'] is menu)
for name in sys.modules.keys():
    del sys.modules[name]
import menu
sys.modules.clear()
print(len(sys.modules))
import menu`)
	assert.Empty(t, faults)
	assert.Equal(t, "loaded\n['menu'] True True\nloaded\n0\nloaded", log)
}

func TestOldInterpreterIsNamedInTheFault(t *testing.T) {
	testkit.RequireTool(t, "micropython")
	interpreterPath, err := exec.LookPath(interpreter)
	require.NoError(t, err)
	// The wrapper replaces the sys module that bootstrap.py imports.
	const prologue = "import sys;implementation=type('',(),dict(version=(1,19,1)));" +
		"sys.modules['sys']=type('',(),dict(stdin=sys.stdin,exit=sys.exit,implementation=implementation));"
	directory := t.TempDir()
	wrapper := fmt.Sprintf("#!/bin/sh\nexec %q -c %q\"$2\"", interpreterPath, prologue)
	require.NoError(t, os.WriteFile(filepath.Join(directory, interpreter), []byte(wrapper), 0o700))
	t.Setenv("PATH", directory+":"+os.Getenv("PATH"))
	_, faults := runScript(t, t.TempDir(), "")
	require.Len(t, faults, 1)
	assert.Contains(t, faults[0], "has version 1.19, and the minimum is 1.21")
}
