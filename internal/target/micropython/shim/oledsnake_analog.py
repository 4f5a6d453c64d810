"""The PWM and ADC classes of the machine module."""

import oledsnake_client as protocol
from oledsnake_client import client
from oledsnake_pins import Pin, find_state, is_in_use, query_pin
from oledsnake_runtime import runtime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SUPPLY_MICROVOLTS = 3300000
# On a Pico, channels 0 to 3 are the pins from _FIRST_ADC_PIN, and the last is a thermometer.
_FIRST_ADC_PIN = 26
_TEMPERATURE_CHANNEL = 4
_TEMPERATURE_READING = 14021  # 0.706 V, which is CORE_CELSIUS


class PWM:
    """Stores its settings. Until deinit the pin is not an output, since its level is unknown."""

    def __init__(self, pin: "int | Pin", *args: int, **settings: int) -> None:
        self._settings: "dict[str, int]" = {}
        self._pin = Pin(pin)
        self._suspended_mode: "int | None" = None
        self.init(*args, **settings)

    def init(self, *args: int, **settings: int) -> None:
        self._settings.update(zip(("freq", "duty"), args), **settings)
        mode = find_state(self._pin).mode
        if mode != Pin.IN:
            self._suspended_mode = mode
            self._pin.init(Pin.IN)

    def deinit(self) -> None:
        if self._suspended_mode is not None:
            self._pin.init(self._suspended_mode)
            self._suspended_mode = None

    def _access_setting(self, name: str, value: "int | None") -> "int | None":
        if value is None:
            return self._settings.get(name, 0)
        self._settings[name] = value
        return None

    def freq(self, value: "int | None" = None) -> "int | None":
        return self._access_setting("freq", value)

    def duty_u16(self, value: "int | None" = None) -> "int | None":
        return self._access_setting("duty_u16", value)

    def duty_ns(self, value: "int | None" = None) -> "int | None":
        return self._access_setting("duty_ns", value)

    if runtime.has_api("esp32", "esp8266"):
        def duty(self, value: "int | None" = None) -> "int | None":
            return self._access_setting("duty", value)


def _list_channel_pins(channel: int) -> "list[int | None]":
    """Returns what ADC(channel) may mean: the default first, where None is the thermometer."""
    pico_pin = None if channel == _TEMPERATURE_CHANNEL else _FIRST_ADC_PIN + channel
    pins = [pico_pin, channel] if runtime.platform == "rp2" else [channel, pico_pin]
    return pins[:1] if runtime.is_board_explicit else pins


class ADC:
    if runtime.has_api("rp2"):
        CORE_TEMP = _TEMPERATURE_CHANNEL

    def __init__(self, pin: "int | str | Pin", **ignored: "Any") -> None:
        # An ESP32's ADC has 12 bits. An ESP8266's takes 0 and has 10.
        self._bit_count = 12 if isinstance(pin, Pin) or not runtime.has_api("esp8266") else 10
        self._candidates: "list[int | None]" = []
        if runtime.platform == "esp8266" and runtime.is_board_explicit:
            pin = "A0"
        if isinstance(pin, int) and 0 <= pin <= _TEMPERATURE_CHANNEL:
            self._candidates = _list_channel_pins(pin)
            self._number = self._candidates[0]
        else:
            self._number = find_state(pin).number
        self._next_search_time = 0

    def _select_wired_pin(self) -> None:
        """Selects the first candidate that is wired, unless the script uses it as a digital pin."""
        for number in self._candidates:
            if number is None or is_in_use(number) and number != self._number:
                continue
            if query_pin(str(number)) & protocol.RESULT_IS_DRIVEN:
                self._number = number
                self._candidates = []
                return
        self._next_search_time = client.stable_until

    def read_u16(self) -> int:
        runtime.charge_poll()
        if len(self._candidates) > 1 and client.now >= self._next_search_time:
            self._select_wired_pin()
        if self._number is None:
            return _TEMPERATURE_READING
        result, expiry_time = client.analog_cache.get(self._number, (0, 0))
        if client.is_stale or client.now >= expiry_time:
            result, _ = client.call(protocol.READ_ANALOG, self._number)
            is_driven = result & protocol.RESULT_IS_DRIVEN
            expiry_time = client.stable_until if is_driven else client.now + 1
            client.analog_cache[self._number] = (result, expiry_time)
        return (result & protocol.MAX_ANALOG) * 0xFFFF // protocol.MAX_ANALOG

    if runtime.has_api("esp32", "esp8266"):
        def read(self) -> int:
            return self.read_u16() >> (16 - self._bit_count)

    if runtime.has_api("esp32"):
        ATTN_0DB, ATTN_2_5DB, ATTN_6DB, ATTN_11DB = 0, 1, 2, 3
        WIDTH_9BIT, WIDTH_10BIT, WIDTH_11BIT, WIDTH_12BIT, WIDTH_13BIT = range(9, 14)

        def init(self, **ignored: "Any") -> None:
            pass

        def atten(self, attenuation: int) -> None:
            pass

        def width(self, bits: int) -> None:
            self._bit_count = bits

        def read_uv(self) -> int:
            return self.read_u16() * _SUPPLY_MICROVOLTS // 0xFFFF
