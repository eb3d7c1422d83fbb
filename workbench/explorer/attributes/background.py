"""Short computations off the kernel's thread."""

import threading
from collections.abc import Callable
from typing import Any


class Latest:
    """Works on one job at a time, and reports only on the one that was asked for last."""

    def __init__(self, failed: Callable[[Exception], object], lock: Any) -> None:
        """The reports are made while holding `lock`."""
        self._failed, self._lock = failed, lock
        self._turn = threading.Lock()
        self._wanted: object = None
        self._thread: threading.Thread | None = None

    def start(self, work: Callable[[], Any], done: Callable[[Any], object]) -> None:
        self._wanted = work
        self._thread = threading.Thread(
            target=self._run, args=(work, done), name="workbench-attributes", daemon=True
        )
        self._thread.start()

    def forget(self) -> None:
        self._wanted = None

    def wait(self, timeout: float | None = None) -> None:
        if self._thread:
            self._thread.join(timeout)

    def _run(self, work: Callable[[], Any], done: Callable[[Any], object]) -> None:
        with self._turn:
            try:
                if self._wanted is work:
                    result = work()
                    with self._lock:
                        if self._wanted is work:
                            done(result)
            except Exception as error:
                with self._lock:
                    if self._wanted is work:
                        self._failed(error)
