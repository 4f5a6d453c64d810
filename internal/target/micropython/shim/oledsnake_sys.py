"""Replaces the sys module, whose attributes are read-only, with a proxy."""

import sys
from collections import namedtuple

from oledsnake_runtime import runtime
from oledsnake_serial import StandardInput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MACHINE_NAME = {
    "rp2": "Raspberry Pi Pico W with RP2040",
    "esp32": "Generic ESP32 module with ESP32",
    "esp8266": "ESP module with ESP8266",
}[runtime.platform]

_host: "Any" = sys
_make_namedtuple: "Any" = namedtuple
_Implementation = _make_namedtuple("implementation", ("name", "version", "_machine", "_mpy"))
VERSION = "%d.%d.%d" % _host.implementation.version[:3]


class ModuleTable:
    """sys.modules, in which the shim's modules are unlisted and permanent, like built-in ones.

    Otherwise a script that clears sys.modules to reload its code would import the host's os next.
    """

    def freeze_builtins(self) -> None:
        self._builtins = dict(sys.modules)

    def __getattr__(self, name: str) -> "Any":
        is_listing = name in ("keys", "values", "items", "copy")
        return getattr(self._copy_imported() if is_listing else sys.modules, name)

    def __iter__(self) -> "Any":
        return iter(self._copy_imported())

    def __len__(self) -> int:
        return len(self._copy_imported())

    def __repr__(self) -> str:
        return repr(self._copy_imported())

    def __contains__(self, name: str) -> bool:
        return name in sys.modules

    def __getitem__(self, name: str) -> "Any":
        return sys.modules[name]

    def __setitem__(self, name: str, module: "Any") -> None:
        sys.modules[name] = module

    def pop(self, name: str, *default: "Any") -> "Any":
        module = sys.modules.pop(name, *default)
        if name in self._builtins:
            sys.modules[name] = self._builtins[name]
        return module

    __delitem__ = pop

    def popitem(self) -> "tuple[str, Any]":
        name = self._copy_imported().popitem()[0]
        return name, self.pop(name)

    def clear(self) -> None:
        for name in self:
            self.pop(name)

    def _copy_imported(self) -> "dict[str, Any]":
        return {name: module for name, module in sys.modules.items()
                if module is not self._builtins.get(name)}


module_table = ModuleTable()


class SysModule:
    argv: "list[str]" = []
    implementation = _Implementation(
        "micropython", _host.implementation.version, MACHINE_NAME, _host.implementation._mpy)
    maxsize = 0x7FFFFFFF
    platform = runtime.platform
    stdin = StandardInput(lambda data: data.decode())
    version = "3.4.0; MicroPython v" + VERSION

    def __getattr__(self, name: str) -> "Any":
        # As a class attribute, the table would be queried for __get__.
        return module_table if name == "modules" else getattr(sys, name)

    def __setattr__(self, name: str, value: "Any") -> None:
        setattr(sys, name, value)


setattr(SysModule.stdin, "buffer", StandardInput(bytes))
