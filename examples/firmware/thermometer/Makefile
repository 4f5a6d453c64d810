# `make check` builds the sketch with Debian's arduino-builder and arduino-core-avr, and checks it.
# The scenario and its golden are copied beside the firmware, so that no check finds them before it is built.
BOARD = uno
BUILD = build/$(BOARD)

$(BUILD)/thermometer.ino.elf: thermometer.ino
	mkdir -p "$(BUILD)"
	arduino-builder -compile -fqbn arduino:avr:$(BOARD) -build-path "$(abspath $(BUILD))" -tools /usr/bin \
		-hardware /usr/share/arduino/hardware -hardware /usr/share/arduino-builder \
		-prefs=compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__ $<

check: $(BUILD)/thermometer.ino.elf
	cp thermometer.scenario.in "$(BUILD)/thermometer.scenario"
	cp thermometer.scenario.golden.in "$(BUILD)/thermometer.scenario.golden"
	oledsnake check --strict "$(BUILD)/thermometer.scenario"

.PHONY: check
