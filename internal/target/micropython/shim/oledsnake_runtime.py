"""The virtual clock, timers and interrupt dispatch. All times are in nanoseconds."""

import io
import struct
import sys

import oledsnake_client as protocol
from oledsnake_client import client

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, NoReturn

MICROSECOND = 1000
MILLISECOND = 1000 * MICROSECOND
SECOND = 1000 * MILLISECOND
MAX_IDLE_TIME = 3600 * SECOND
CORE_CELSIUS = 27
# The directory of the shim's modules, which no listing shows.
SHIM_DIRECTORY = "/.oledsnake"

# The timing model, which lets time pass in a script that never sleeps. Goldens depend on it.
# A poll is a read of a pin, the clock or a sensor.
POLLS_PER_MILLISECOND = 20
# After FREE_BYTE_COUNT bytes with no sleep, the display's bus runs at the speed of 400 kHz I2C.
FREE_BYTE_COUNT = 4096
BYTE_TIME = 23 * MICROSECOND
# After FREE_ITERATION_COUNT iterations of while loops with no sleep, each takes 20 microseconds.
FREE_ITERATION_COUNT = 20000
ITERATIONS_PER_STEP = 500
STEP_TIME = 10 * MILLISECOND
# Within PRECISE_DURATION of an access to a pulse pin, each poll takes PRECISE_POLL_TIME.
PRECISE_DURATION = MILLISECOND
PRECISE_POLL_TIME = 2 * MICROSECOND


class ActiveTimer:
    def __init__(self, key: object, period: int, is_periodic: bool,
                 callback: "Callable[[], None]") -> None:
        self.key = key
        self.deadline = client.now + period
        self.period = period
        self.is_periodic = is_periodic
        self.callback = callback
        self.is_maskable = True


class Runtime:
    def __init__(self) -> None:
        self.display_addresses: "list[int]" = []
        self.pulse_pins: "list[int]" = []
        self.platform = ""
        # Without a board line, a script may use the pins and methods of any platform.
        self.is_board_explicit = False

        self.boot_cause = 0
        self.boot_time = 0
        self.epoch = 0  # the Unix time, in seconds, at which the platform's time is 0
        self.date_offset = 0  # the real-time clock at power-on, since epoch

        self.poll_count = 0
        self.iteration_count = 0
        self.byte_count = 0
        self.precise_until = 0
        self.next_tick_time = 0

        self.timers: "list[ActiveTimer]" = []
        # The function that receives the new level of each watched pin.
        self.watchers: "dict[int, Callable[[int], None]]" = {}
        self.pending: "list[Callable[[], None]]" = []
        self.interrupts_enabled = True

    def boot(self) -> None:
        """Waits for the board to start the script."""
        self.wait_until(0)
        self.boot_cause, date = client.call(protocol.BOOT)
        self.boot_time = client.now
        self.date_offset = (struct.unpack("<q", date)[0] - self.epoch) * SECOND

    def has_api(self, *platforms: str) -> bool:
        """Reports whether the script may use a name that only platforms have."""
        return not self.is_board_explicit or self.platform in platforms

    def get_date(self) -> int:
        return self.date_offset + client.now

    def cancel_timer(self, key: object) -> None:
        self.timers = [timer for timer in self.timers if timer.key != key]

    def charge_poll(self) -> None:
        if client.now < self.precise_until:
            self.iteration_count = 0
            self.advance(PRECISE_POLL_TIME)
            return
        self.poll_count += 1
        if self.poll_count >= POLLS_PER_MILLISECOND:
            self.poll_count = 0
            self.iteration_count = 0
            self.advance(MILLISECOND)

    def charge_bytes(self, count: int) -> None:
        self.byte_count += count
        if self.byte_count > FREE_BYTE_COUNT:
            self.advance(count * BYTE_TIME)

    def charge_iteration(self) -> None:
        """Is called before each test of a while loop's condition."""
        self.iteration_count += 1
        if self.iteration_count >= FREE_ITERATION_COUNT + ITERATIONS_PER_STEP:
            self.iteration_count = FREE_ITERATION_COUNT
            self.advance_to_event(client.now + STEP_TIME, True)

    def sleep(self, duration: int) -> None:
        if duration <= 0:
            self.charge_poll()
            return
        if duration >= MILLISECOND:  # drivers use shorter delays in the middle of a frame
            self._enter_idle()
        self.advance(duration)

    def wait_for_interrupt(self, timeout: int) -> None:
        self._enter_idle()
        self.advance_to_event(client.now + max(timeout, MILLISECOND), True)

    def wait_for(self, condition: "Callable[[], bool]", timeout: "int | None") -> None:
        """Sleeps until condition, which inputs and handlers may change, or until the timeout."""
        deadline = None if timeout is None else client.now + timeout
        while not condition() and (deadline is None or client.now < deadline):
            self._enter_idle()
            end = client.now + MAX_IDLE_TIME if deadline is None else deadline
            self.advance_to_event(end, True)

    def _enter_idle(self) -> None:
        self.poll_count = 0
        self.iteration_count = 0
        self.byte_count = 0
        client.send(protocol.TICK, True)

    def advance(self, duration: int) -> None:
        end = client.now + duration
        while client.now < end:
            self.advance_to_event(end)

    def advance_to_event(self, end: int, wakes_on_input: bool = False) -> None:
        """Advances to end, or to an earlier timer or edge, and calls the pending handlers."""
        if self.pending and self.interrupts_enabled:
            end = client.now
        for timer in self.timers:
            end = min(end, timer.deadline)
        if end >= client.stable_until or client.is_stale and self.watchers:
            self.wait_until(end, wakes_on_input)
            # Without pulse pins, inputs have a resolution of 1 ms, and do not split a millisecond.
            while (client.now < end and client.now // MILLISECOND == end // MILLISECOND
                   and not self.pulse_pins):
                self.wait_until(end)
        else:
            client.now = end
            if end >= self.next_tick_time:  # restarts the timeout
                self.next_tick_time = end + MILLISECOND
                client.send(protocol.TICK)
                client.flush()
        if self.timers:
            self._expire_timers()
        if self.pending:
            self.dispatch_pending()

    def wait_until(self, end: int, wakes_on_input: bool = False) -> None:
        """Blocks until end or until a watched pin changes, and refreshes the inputs."""
        client.is_stale = True
        _, changes = client.call(protocol.WAIT, wakes_on_input, 0, protocol.encode_integer(end))
        for index in range(0, len(changes), 2):
            if changes[index] in self.watchers:
                self.watchers[changes[index]](changes[index + 1])

    def _expire_timers(self) -> None:
        for timer in [timer for timer in self.timers if timer.deadline <= client.now]:
            timer.deadline += timer.period
            if not timer.is_periodic:
                self.timers.remove(timer)
            if not timer.is_maskable:
                timer.callback()
            elif timer.callback not in self.pending:
                self.pending.append(timer.callback)

    def dispatch_pending(self) -> None:
        """Calls the pending handlers. Handlers do not nest, even if one sleeps."""
        while self.interrupts_enabled and self.pending:
            self.interrupts_enabled = False
            try:
                self.pending.pop(0)()
            except SystemExit:
                raise
            except BaseException as error:  # a board does not raise it in the main program
                report_exception(error, "an interrupt handler or callback")
            finally:
                self.interrupts_enabled = True


def report_exception(error: BaseException, context: str, is_fatal: bool = False) -> None:
    """Prints the traceback of error without the shim's frames, and fails the check."""
    text = io.StringIO()
    getattr(sys, "print_exception")(error, text)
    for line in text.getvalue().rstrip().split("\n"):
        if not (line.startswith('  File "<') or line.startswith('  File "' + SHIM_DIRECTORY)):
            print(line)
    message = "uncaught %s in %s" % (type(error).__name__, context)
    client.call(protocol.FAULT, is_fatal, payload=message.encode())


class InterruptMask:
    """A context in which handlers are deferred."""

    def __enter__(self) -> None:
        self._were_enabled = runtime.interrupts_enabled
        runtime.interrupts_enabled = False

    def __exit__(self, *exception: object) -> None:
        runtime.interrupts_enabled = self._were_enabled
        runtime.dispatch_pending()


class Unsupported:
    """A name that the board has and the shim lacks. It can be imported, and any use raises."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __call__(self, *args: object, **options: object) -> "NoReturn":
        raise NotImplementedError("oledsnake does not supply " + self._name)

    __getattr__ = __getitem__ = __setitem__ = __call__


def add_unsupported(module_globals: "dict[str, Any]", module_name: str, names: str) -> None:
    for name in names.split():
        module_globals[name] = Unsupported(module_name + "." + name)


runtime = Runtime()
