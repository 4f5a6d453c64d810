"""Installs the shim's modules and runs the user's script.

The interpreter reads this file from standard input, and this file reads its configuration.
"""

import io
import json
import struct
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MOUNT_POINT = "/.oledsnake"  # oledsnake_runtime.SHIM_DIRECTORY
S_IFREG = 0x8000
ENOENT = 2

# Modules of the Unix port that access the host, and that the shim does not replace.
HOST_MODULES = ("websocket", "ffi", "termios")
REPLACED_MODULES = ("machine", "micropython", "os", "platform", "random", "select", "socket",
                    "struct", "_thread", "time", "tls")

# Older versions have no sys.stdin.buffer, and other names for the built-in modules.
MIN_VERSION = (1, 21)


class MemoryFileSystem:
    """A read-only file system from which the shim's modules are imported."""

    def __init__(self, sources: "dict[str, bytes]") -> None:
        self.sources = sources

    def mount(self, readonly: bool, mkfs: bool) -> None:
        pass

    def umount(self) -> None:
        pass

    def stat(self, path: str) -> "tuple[int, ...]":
        if not path.endswith(".py") or path[1:-len(".py")] not in self.sources:
            raise OSError(ENOENT)
        return (S_IFREG,) + (0,) * 9

    def open(self, path: str, mode: str) -> io.BytesIO:
        return io.BytesIO(self.sources[path[1:-len(".py")]])


def read_block() -> bytes:
    """Returns the next length-prefixed block of standard input."""
    return sys.stdin.buffer.read(int(sys.stdin.readline()))


def install_modules(config: "dict[str, Any]") -> "Any":
    """Replaces the built-in modules and the file system, and returns oledsnake_runtime."""
    os: "Any" = __import__("os")
    os.mount(MemoryFileSystem({name: read_block() for name in config["modules"]}), MOUNT_POINT)
    sys.path.insert(0, MOUNT_POINT)
    core = __import__("oledsnake_runtime")
    runtime = core.runtime
    for name, value in config["runtime"].items():
        setattr(runtime, name, value)
    patch_asyncio(core)

    modules: "dict[str, Any]" = {name: core.Unsupported(name) for name in HOST_MODULES}
    for name in REPLACED_MODULES:
        modules[name] = __import__("oledsnake_" + name.lstrip("_"))
        modules[name].__name__ = name  # for error messages
    modules["sys"] = __import__("oledsnake_sys").SysModule()
    modules["ssl"] = modules["tls"]
    modules["vfs"] = modules["os"]

    runtime.boot()
    store = __import__("oledsnake_store").store
    store.open(config["store_path"])
    flash_class = __import__("oledsnake_flash").Flash
    flash = flash_class(os.VfsPosix(), config["overlay_directory"], config["library"])
    runtime.date_offset = store.get("date_offset", runtime.date_offset)

    builtins = __import__("builtins")
    setattr(builtins, "input", __import__("oledsnake_serial").read_input)
    setattr(builtins, __import__("oledsnake_source").HOOK_NAME, runtime.charge_iteration)
    patch_object_hash(builtins)
    for name, module in modules.items():
        sys.modules[name] = sys.modules["u" + name] = module
    __import__("oledsnake_sys").module_table.freeze_builtins()

    sys.path[:] = ["", ".frozen", "/lib", MOUNT_POINT]  # a board's, then the shim's library
    os.umount(MOUNT_POINT)
    os.umount("/")
    os.mount(flash, "/")
    return core


def patch_object_hash(builtins: "Any") -> None:
    """Replaces the default hash of instances, an address, so that the order of a set repeats."""
    build_class = builtins.__build_class__

    def get_constant_hash(instance: object) -> int:
        return 0

    def build_hashable_class(body: "Any", name: str, *bases: "Any") -> "Any":
        new_class = build_class(body, name, *bases)
        attributes = new_class.__dict__
        if bases in ((), (object,)) and "__hash__" not in attributes and "__eq__" not in attributes:
            new_class.__hash__ = get_constant_hash
        return new_class

    builtins.__build_class__ = build_hashable_class


def patch_asyncio(core: "Any") -> None:
    """Runs asyncio on the virtual clock, and reports the uncaught exceptions of tasks."""
    try:
        asyncio: "Any" = getattr(__import__("asyncio"), "core")
    except ImportError:
        return
    # The C task queue stamps a ready task with the host's ticks. With a virtual
    # clock that is always ahead of those, every such task runs immediately.
    host_time: "Any" = time
    origin = host_time.ticks_add(host_time.ticks_ms(), 1 << 40)
    asyncio.ticks = lambda: host_time.ticks_add(origin, core.client.now // core.MILLISECOND)
    poll_streams = asyncio.IOQueue.wait_io_event
    call_exception_handler = asyncio.Loop.call_exception_handler

    def wait_io_event(queue: "Any", timeout_ms: int) -> None:
        poll_streams(queue, 0)
        task = asyncio._task_queue.peek()
        if task is not None and host_time.ticks_diff(task.ph_key, asyncio.ticks()) <= 0:
            core.runtime.charge_poll()
        elif timeout_ms >= 0:
            core.runtime.wait_for_interrupt(timeout_ms * core.MILLISECOND)
        while asyncio._task_queue.peek() is None and timeout_ms < 0:  # the caller pops a task
            core.runtime.wait_for_interrupt(core.MAX_IDLE_TIME)
            poll_streams(queue, 0)

    def report_task_exception(context: "dict[str, Any]") -> None:
        core.report_exception(context["exception"], "an asyncio task")
        if asyncio.Loop.get_exception_handler():
            call_exception_handler(context)

    asyncio.IOQueue.wait_io_event = wait_io_event
    asyncio.Loop.call_exception_handler = report_task_exception


def run_file(path: str, names: "dict[str, Any]") -> None:
    with open(path, "rb") as file:
        source = file.read()
    names["__file__"] = path
    exec(compile(source, path, "exec"), names)


def check_version() -> None:
    """Exits with a fatal Fault request if the interpreter is too old to load the shim."""
    version = sys.implementation.version[:2]
    if version < MIN_VERSION:
        message = ("micropython on PATH has version %d.%d, and the minimum is %d.%d; "
                   "install a newer one from conda-forge or Homebrew" % (version + MIN_VERSION))
        request_descriptor, fault_opcode = 3, 3
        header = struct.pack("<qBBBBI", 0, fault_opcode, 0, True, 0, len(message))
        open(request_descriptor, "wb").write(header + message.encode())
        sys.exit(1)


def main() -> None:
    check_version()
    config = json.loads(read_block())
    core = install_modules(config)
    runtime = core.runtime
    # Each port's start-up code leaves some of these imported, and many scripts rely on that.
    names: "dict[str, Any]" = {name: __import__(name) for name in ("gc", "machine", "os")}
    names["__name__"] = "__main__"
    try:
        if config["runs_boot_script"]:
            try:
                run_file("boot.py", names)
            except Exception as error:  # a board continues with main.py
                core.report_exception(error, "boot.py")
        run_file(config["script"], names)
        # A board continues to handle interrupts after its script has ended.
        runtime.dispatch_pending()
        while runtime.timers or runtime.watchers:
            runtime.wait_for_interrupt(core.MAX_IDLE_TIME)
    except SystemExit as error:
        status = error.args[0] if error.args else 0
        # The process would exit with 0 for such a status.
        if isinstance(status, int) and status and status % 256 == 0:
            core.report_exception(error, "the main program", True)
        core.client.send(core.protocol.TICK)  # gives the time of the exit
        raise
    except BaseException as error:
        core.report_exception(error, "the main program", True)
    finally:
        core.client.flush()


main()
