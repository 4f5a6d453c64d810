package scenario

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/hw/part"
	"oledsnake/internal/target"
)

var fuzzSeeds = []string{
	sample + `wait 5
hold up
release up
mask 1 2 3 4
analog A0 5
expect picture a.layout b c=d
frame x`,

	`oledsnake scenario 1
firmware a.elf
board stm32f103
clock 8
panel spi dc=PA1 cs=PA4 reset=PA2 clk=PA5 mosi=PA7
rotate 180
button ok PB0 high
part knob encoder a=PB1 b=PB10
part sonar hcsr04 trigger=PA8 echo=PA9 distance=120
wait output a timeout=5
wait stable 5
wait picture a.png
turn knob -2
pin PB5 low
reset
expect pin PC13 high
expect fps 30
expect free-ram 256`,

	`oledsnake scenario 1
firmware a.hex
panel parallel wr=8 d0=0 dc=9
button left A0 0
eeprom 010 2a 00
part water ds18b20 pin=10 temperature=-10.5
part room dht11 pin=11
wait 1
press left
set water temperature=30
expect output "30"`,

	`oledsnake scenario 1
micropython a.py
panel i2c scl=7 sda=6
part air bme280 address=77 pressure=990
part outside bmp280 scl=3 sda=2
part damp aht20
part motion mpu6050 address=69 ax=0.5 gz=-90
part clock ds3231
wifi off
wait 10
wifi on`,

	`oledsnake scenario 1
sketch "my sketches/clock.ino"
library ../libraries
date 2027-03-14 09:26
part clock ds1307
http https://example.com/api?q=1 reply.json status=404
wait 10`,

	`oledsnake scenario 1
program sh a.sh --mode=fast
touch 1 2
frame end`,
}

func TestFuzzSeedsAreValidAndHaveEveryCommandAndPart(t *testing.T) {
	for _, seed := range fuzzSeeds {
		_, log := parseText("a.scenario", seed)
		require.NoError(t, log.Err())
	}
	text := strings.Join(fuzzSeeds, "\n")
	for _, command := range slices.Concat(target.HeaderCommands, timedCommands) {
		assert.Regexp(t, `\n`+command+`\s`, text)
	}
	for _, partType := range part.ListTypes() {
		assert.Regexp(t, `\npart \w+ `+partType.Name+`\s`, text)
	}
}

// FuzzParse starts no target. The header that a recording would have must parse, and then format identically.
func FuzzParse(f *testing.F) {
	for _, seed := range fuzzSeeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, log := parseText("a.scenario", text)
		require.Equal(t, s == nil, log.HasError())
		if s == nil {
			return
		}
		header := s.FormatHeader(".")
		reparsed, log := parseText("a.scenario", header)
		require.NoError(t, log.Err())
		require.Equal(t, s.Args, reparsed.Args)
		require.Equal(t, header, reparsed.FormatHeader("."))
	})
}
