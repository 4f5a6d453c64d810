"""Replaces the platform module, which would describe the host."""

from oledsnake_sys import VERSION as _VERSION
from oledsnake_sys import SysModule as _SysModule


def platform() -> str:
    architecture = "arm" if _SysModule.platform == "rp2" else "xtensa"
    return "MicroPython-%s-%s--with-%s%s" % ((_VERSION, architecture) + libc_ver())


def libc_ver() -> "tuple[str, str]":
    return ("newlib", "4.3.0")


def python_compiler() -> str:
    return "GCC"
