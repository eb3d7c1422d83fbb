"""The clock that times fits."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# It is told True when the clock stops, and False when it goes on.
on_pause: ContextVar[Callable[[bool], None]] = ContextVar("on_pause", default=lambda begins: None)
_paused_seconds = ContextVar("paused_seconds", default=0.0)


def cpu_seconds() -> float:
    """Windows counts CPU time in ticks of 15.6 ms, longer than many fits: there it is wall time."""
    now = time.perf_counter() if sys.platform == "win32" else time.process_time()
    return now - _paused_seconds.get()


@contextmanager
def off_the_clock() -> Iterator[None]:
    """For what a process does once, such as compiling, which is no part of one fit's time."""
    start = cpu_seconds()
    on_pause.get()(True)
    try:
        yield
    finally:
        _paused_seconds.set(_paused_seconds.get() + cpu_seconds() - start)
        on_pause.get()(False)
