"""The board's file system, whose root is the script's directory.

Writes go to a temporary overlay directory, so every run starts from the same files and the
user's files never change. No metadata of the host is visible.
"""

import errno
import io

import oledsnake_client as protocol
import oledsnake_source
from oledsnake_client import client
from oledsnake_runtime import SECOND, SHIM_DIRECTORY, runtime
from oledsnake_store import store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterator

_S_IFDIR = 0x4000
_S_IFREG = 0x8000
# The store maps each changed path to its write time, or to _REMOVED.
_REMOVED = "removed"


class Flash:
    """The public methods are MicroPython's VFS interface."""

    def __init__(self, host: "Any", overlay_directory: str, library: "list[str]") -> None:
        self._host = host  # a VfsPosix, whose working directory is the script's
        self._overlay_directory = overlay_directory
        self._working_directory = ""
        self._reported_paths: "set[str]" = set()
        self._library_paths = ["%s/%s.py" % (SHIM_DIRECTORY, name) for name in library]
        self._default_write_time = runtime.date_offset // SECOND

    def mount(self, readonly: bool, mkfs: bool) -> None:
        pass

    def getcwd(self) -> str:
        return self._working_directory or "/"

    def chdir(self, path: str) -> None:
        self.stat(path)
        self._working_directory = self._normalize(path)

    def stat(self, path: str) -> "tuple[int, ...]":
        if path in self._library_paths:
            return (_S_IFREG,) + (0,) * 9
        status = self._host.stat(self._find_host_path(path))
        mode, size = (_S_IFDIR, 0) if status[0] & _S_IFDIR else (_S_IFREG, status[6])
        write_time = store.get(self._normalize(path), self._default_write_time)
        return (mode, 0, 0, 0, 0, 0, size, write_time, write_time, write_time)

    def statvfs(self, path: str) -> "tuple[int, ...]":
        block_size, block_count, max_name_length = 4096, 352, 255  # as on an empty Pico
        return (block_size,) * 2 + (block_count,) * 3 + (0,) * 4 + (max_name_length,)

    def ilistdir(self, path: str) -> "Iterator[Any]":
        self.stat(path)
        path = self._normalize(path)
        names: "set[str]" = set()
        for directory in ("." + path, self._overlay_directory + path):
            if self._exists_on_host(directory):
                names.update(entry[0] for entry in self._host.ilistdir(directory))
        entries = []
        for name in sorted(names):
            if self._exists(path + "/" + name):
                status = self.stat(path + "/" + name)
                entries.append((name, status[0], 0, status[6]))
        return iter(entries)

    def open(self, path: str, mode: str) -> "Any":
        if path in self._library_paths:
            name = path[len(SHIM_DIRECTORY) + 1:-len(".py")]
            return io.BytesIO(client.call(protocol.READ_LIBRARY, payload=name.encode())[1])
        if mode == "rb" and path.endswith(".py"):  # the mode that import uses
            return io.BytesIO(oledsnake_source.rewrite_source(self._read_file(path)))
        if "r" in mode and "+" not in mode:
            return self._open_for_reading(path, mode)
        if "w" not in mode and ("r" in mode or self._exists(path)):
            self._write_file(path, self._read_file(path))
        return self._host.open(self._create_overlay_path(path), mode)

    def mkdir(self, path: str) -> None:
        if self._exists(path):
            raise OSError(errno.EEXIST)
        self._make_host_directory(self._create_overlay_path(path))

    def remove(self, path: str) -> None:
        self.stat(path)
        store.set(self._normalize(path), _REMOVED)

    def rmdir(self, path: str) -> None:
        if list(self.ilistdir(path)):
            raise OSError(errno.EACCES)
        self.remove(path)

    def rename(self, old_path: str, new_path: str) -> None:
        if self.stat(old_path)[0] & _S_IFDIR:
            raise OSError(errno.EISDIR, "oledsnake does not support renaming a directory")
        content = self._read_file(old_path)
        self.remove(old_path)
        self._write_file(new_path, content)

    def _normalize(self, path: str) -> str:
        """Returns the absolute form of path. The root is "", and is its own parent."""
        if not path.startswith("/"):
            path = self._working_directory + "/" + path
        parts: "list[str]" = []
        for part in path.split("/"):
            if part == "..":
                parts = parts[:-1]
            elif part not in ("", "."):
                parts.append(part)
        return "".join("/" + part for part in parts)

    def _find_host_path(self, path: str) -> str:
        path = self._normalize(path)
        write_time = store.get(path)
        if write_time == _REMOVED:
            raise OSError(errno.ENOENT)
        return ("." if write_time is None else self._overlay_directory) + path

    def _create_overlay_path(self, path: str) -> str:
        """Creates the parents of path in the overlay, and returns the host path to write."""
        path = self._normalize(path)
        self.stat(path.rsplit("/", 1)[0] or "/")
        directory = self._overlay_directory
        for part in path.split("/")[1:-1]:
            directory += "/" + part
            self._make_host_directory(directory)
        store.set(path, runtime.get_date() // SECOND)
        return self._overlay_directory + path

    def _make_host_directory(self, host_path: str) -> None:
        if not self._exists_on_host(host_path):
            self._host.mkdir(host_path)

    def _exists(self, path: str) -> bool:
        return (store.get(self._normalize(path)) != _REMOVED
                and self._exists_on_host(self._find_host_path(path)))

    def _exists_on_host(self, host_path: str) -> bool:
        try:
            self._host.stat(host_path)
        except OSError:
            return False
        return True

    def _open_for_reading(self, path: str, mode: str) -> "Any":
        file = self._host.open(self._find_host_path(path), mode)
        path = self._normalize(path)
        if store.get(path) is None and path not in self._reported_paths:
            self._reported_paths.add(path)
            client.send(protocol.OPEN_FILE, payload=path.encode())
        return file

    def _read_file(self, path: str) -> bytes:
        with self._open_for_reading(path, "rb") as file:
            return bytes(file.read())

    def _write_file(self, path: str, content: bytes) -> None:
        with self._host.open(self._create_overlay_path(path), "wb") as file:
            file.write(content)
