"""Replaces the select module, so that a timeout is in virtual time."""

import select as _select

from oledsnake_runtime import MILLISECOND as _MILLISECOND
from oledsnake_runtime import runtime as _runtime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterator

_host_select: "Any" = _select  # CPython's has no ipoll
POLLIN, POLLOUT, POLLERR, POLLHUP = 1, 4, 8, 16


class poll:
    def __init__(self) -> None:
        self._poller = _host_select.poll()
        self.register = self._poller.register
        self.unregister = self._poller.unregister
        self.modify = self._poller.modify

    def poll(self, milliseconds: "int | None" = -1, flags: int = 0) -> "list[Any]":
        timeout = None if milliseconds is None or milliseconds < 0 else milliseconds * _MILLISECOND
        if not timeout:
            _runtime.charge_poll()
        _runtime.wait_for(lambda: bool(self._poller.poll(0)), timeout)
        return [(stream, events) for stream, events in self._poller.ipoll(0, flags)]

    def ipoll(self, milliseconds: "int | None" = -1, flags: int = 0) -> "Iterator[Any]":
        return iter(self.poll(milliseconds, flags))


def select(readers: "list[Any]", writers: "list[Any]", others: "list[Any]",
           seconds: "float | None" = None) -> "tuple[list[Any], ...]":
    poller = poll()
    for stream in list(readers) + list(writers):
        poller.register(stream, POLLIN * (stream in readers) | POLLOUT * (stream in writers))
    ready = poller.poll(None if seconds is None else int(seconds * 1000))
    return tuple([stream for stream, events in ready if events & event]
                 for event in (POLLIN, POLLOUT, POLLERR))
