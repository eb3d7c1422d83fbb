"""The one interface over this process, worker processes and a cluster."""

import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from concurrent.futures import Future
from functools import lru_cache

from threadpoolctl import ThreadpoolController

from workbench.evaluation.experiments.execution.evaluator import Evaluator
from workbench.evaluation.experiments.execution.work import Report, Task, Work


def is_exiting() -> bool:
    """Python waits for a background run's thread before it runs any `atexit` function."""
    return not threading.main_thread().is_alive()


class InterruptedTask(KeyboardInterrupt):
    """Ctrl-C, with the steps that the task had finished."""

    def __init__(self, report: Report) -> None:
        self.report = report


class Backend(ABC):
    """Some slots, each of which does one task at a time."""

    @abstractmethod
    def slots(self) -> Sequence[Hashable]:
        """Those that exist now: a cluster's come and go."""

    @abstractmethod
    def submit(self, slot: Hashable, work: Work, task: Task) -> Future[Report]: ...

    @abstractmethod
    def close(self) -> None:
        """End what is still running, without waiting for it."""


@lru_cache(maxsize=1)
def _thread_pools(n_modules: int) -> ThreadpoolController:
    """Finding the pools takes as long as ten small fits, and only an import brings a new one."""
    return ThreadpoolController()


class InProcess(Backend):
    """Computes in the calling thread, so it can neither limit time nor outlive a crash."""

    def __init__(self) -> None:
        self._evaluator: Evaluator | None = None
        # As in a worker: the number of threads changes both the CPU time and a sum's last digits.
        self._limits = _thread_pools(len(sys.modules)).limit(limits=1)

    def slots(self) -> Sequence[Hashable]:
        return [0]

    def submit(self, slot: Hashable, work: Work, task: Task) -> Future[Report]:
        if self._evaluator is None or self._evaluator.work is not work:
            self._evaluator = Evaluator(work)
        future: Future[Report] = Future()
        report: Report = {}
        try:
            self._evaluator.perform(task.steps, report)
        except KeyboardInterrupt as interrupt:
            raise InterruptedTask(report) from interrupt
        future.set_result(report)
        return future

    def close(self) -> None:
        self._limits.restore_original_limits()
