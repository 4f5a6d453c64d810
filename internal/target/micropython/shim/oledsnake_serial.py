"""The serial port, which every UART and sys.stdin share. Its output goes to the log."""

import io
import sys

import oledsnake_client as protocol
from oledsnake_client import client
from oledsnake_runtime import MILLISECOND, Unsupported, runtime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

    IOBase = object
else:
    IOBase = io.IOBase

_IOCTL_POLL = 3
_POLLIN = 1
_POLLOUT = 4


class Stream(IOBase):
    """The base of a stream that select and asyncio can poll. It is always writable."""

    def is_readable(self) -> bool:
        return False

    def ioctl(self, request: int, events: int) -> int:
        if request != _IOCTL_POLL:
            return -1
        return events & _POLLOUT | (_POLLIN if events & _POLLIN and self.is_readable() else 0)


def encode_buffer(data: "Any") -> bytes:
    return data.encode() if isinstance(data, str) else bytes(data)


def copy_into(buffer: "Any", data: bytes) -> int:
    """Copies data into buffer bytewise, for any item size, and returns the byte count."""
    return io.BytesIO(data).readinto(buffer)


class _Receiver:
    def __init__(self) -> None:
        self._data = b""
        self._expiry_time = 0

    def peek(self) -> bytes:
        if client.now >= self._expiry_time:
            self._data += client.call(protocol.READ_SERIAL)[1]
            self._expiry_time = client.stable_until
        return self._data

    def read(self, count: int, timeout: "int | None", ends_at_newline: bool = False) -> bytes:
        """Waits for count bytes, or any number if count is negative, and returns what arrived."""
        def find_end() -> int:
            data = self.peek()
            line_end = data.find(b"\n") + 1 if ends_at_newline else 0
            if line_end and not 0 <= count < line_end:
                return line_end
            return count if 0 <= count <= len(data) else -1

        runtime.charge_poll()
        if count < 0 and not ends_at_newline:
            runtime.wait_for(lambda: bool(self.peek()), timeout)
        else:
            runtime.wait_for(lambda: find_end() >= 0, timeout)
        end = find_end()
        data = self._data if end < 0 else self._data[:end]
        self._data = self._data[len(data):]
        return data


_receiver = _Receiver()


class UART(Stream):
    INV_TX, INV_RX = 1, 2
    CTS, RTS = 1, 2
    irq = IRQ_RX = IRQ_RXIDLE = Unsupported("machine.UART.irq")

    def __init__(self, id: int, *args: "Any", **options: "Any") -> None:
        self._timeout: "int | None" = 0
        self.init(*args, **options)

    def init(self, *args: "Any", timeout: "int | None" = None, **ignored: "Any") -> None:
        if timeout is not None:
            self._timeout = timeout * MILLISECOND

    def deinit(self) -> None:
        pass

    flush = sendbreak = deinit

    def txdone(self) -> bool:
        return True

    def is_readable(self) -> bool:
        return bool(_receiver.peek())

    def any(self) -> int:
        runtime.charge_poll()
        return len(_receiver.peek())

    def read(self, count: int = -1) -> "bytes | None":
        return _receiver.read(count, self._timeout) or None

    def readline(self, count: int = -1) -> "bytes | None":
        return _receiver.read(count, self._timeout, True) or None

    def readinto(self, buffer: "Any", count: "int | None" = None) -> "int | None":
        data = _receiver.read(len(bytes(buffer)) if count is None else count, self._timeout)
        return copy_into(buffer, data) or None

    def write(self, data: "Any") -> int:
        return sys.stdout.buffer.write(data)


class StandardInput(Stream):
    """A blocking stream, whose results are converted by decode."""

    def __init__(self, decode: "Callable[[bytes], Any]") -> None:
        self._decode = decode

    def is_readable(self) -> bool:
        return bool(_receiver.peek())

    def read(self, count: int = -1) -> "Any":
        return self._decode(_receiver.read(count, None))

    def readline(self) -> "Any":
        return self._decode(_receiver.read(-1, None, True))


def read_input(prompt: str = "") -> str:
    """Replaces the input function, and echoes the line as a board does."""
    print(prompt, end="")
    line = _receiver.read(-1, None, True).decode().rstrip("\r\n")
    print(line)
    return line
