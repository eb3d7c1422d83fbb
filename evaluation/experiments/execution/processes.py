"""Worker processes on this machine. They wait a while for the next run, as starting is slow."""

import threading
from collections.abc import Hashable, Sequence
from concurrent.futures import Future, wait

from workbench.evaluation.experiments.execution.backend import Backend
from workbench.evaluation.experiments.execution.pickling import PickledWorks
from workbench.evaluation.experiments.execution.work import Report, Task, Work
from workbench.evaluation.experiments.execution.worker import Worker
from workbench.filters.common.threads import in_thread

IDLE_SECONDS = 300

_idle: dict[Worker, threading.Timer] = {}
_idle_lock = threading.Lock()


def any_idle() -> bool:
    return bool(_idle)


def start_worker(n: int = 1) -> None:
    """Have `n` workers ready for the next run, or have those that wait stay. It returns at once."""
    for worker in _idle_or_new_workers(n):
        worker.start()
        _release(worker)


def _idle_or_new_workers(n: int) -> list[Worker]:
    with _idle_lock:
        waiting = dict(_idle.popitem() for _ in range(min(n, len(_idle))))
    for timer in waiting.values():
        timer.cancel()
    return [*waiting, *(Worker() for _ in range(n - len(waiting)))]


def _release(worker: Worker) -> None:
    worker.end_run()
    if worker.is_started:
        timer = threading.Timer(IDLE_SECONDS, _dismiss, [worker])
        timer.daemon = True
        with _idle_lock:
            _idle[worker] = timer
        timer.start()


def _dismiss(worker: Worker) -> None:
    with _idle_lock:
        was_idle = _idle.pop(worker, None)
    if was_idle:
        worker.kill()


class Processes(Backend):
    def __init__(self, n_workers: int) -> None:
        self._workers = _idle_or_new_workers(n_workers)
        self._latest: dict[Worker, Future[Report]] = {}
        self._stopping = threading.Event()
        self._pickled = PickledWorks()

    def slots(self) -> Sequence[Hashable]:
        return self._workers

    def submit(self, slot: Hashable, work: Work, task: Task) -> Future[Report]:
        assert isinstance(slot, Worker)
        pickled = self._pickled.get(work, task)
        self._latest[slot] = in_thread(
            lambda: pickled.with_models(slot.perform(task, pickled.content, self._stopping))
        )
        return self._latest[slot]

    def close(self) -> None:
        self._stopping.set()
        wait(self._latest.values())
        for worker in self._workers:
            _release(worker)
