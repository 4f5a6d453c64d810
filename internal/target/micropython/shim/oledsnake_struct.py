"""Replaces the struct module, so that a native long or pointer has 32 bits."""

import struct as _host_struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable


def _wrap(function: "Callable[..., Any]") -> "Callable[..., Any]":
    def call_with_board_sizes(format: "Any", *args: "Any") -> "Any":
        if not isinstance(format, str):
            format = str(format, "ascii")
        if format[:1] not in "<>!=":
            format = format.replace("l", "i").replace("L", "I").replace("P", "I")
        return function(format, *args)

    return call_with_board_sizes


calcsize = _wrap(_host_struct.calcsize)
pack = _wrap(_host_struct.pack)
pack_into = _wrap(_host_struct.pack_into)
unpack = _wrap(_host_struct.unpack)
unpack_from = _wrap(_host_struct.unpack_from)
