"""A dask.distributed cluster as a backend.

Each Dask thread drives a worker process of ours. So a time limit and Stop work as they do
locally, CPU times do not mix, and a learner that crashes leaves the cluster whole.
"""

import multiprocessing
import threading
import time
import uuid
from collections.abc import Hashable, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from distributed import Client, KilledWorker

from workbench.evaluation.experiments.execution.backend import Backend, is_exiting
from workbench.evaluation.experiments.execution.pickling import PickledWork, PickledWorks
from workbench.evaluation.experiments.execution.work import Report, Task, Work
from workbench.evaluation.experiments.execution.worker import Worker
from workbench.filters.common.errors import warn
from workbench.filters.common.threads import in_thread

_TICK_SECONDS = 0.2
_RECOUNT_SECONDS = 1.0
_WARN_SECONDS = 30
_MOST_LOSSES = 8  # in a row, on one worker that stays in the cluster


@dataclass
class _RunProcesses:
    """A run's processes on one Dask worker, by the number of their slot."""

    workers: dict[int, Worker] = field(default_factory=dict)
    locks: dict[int, threading.Lock] = field(default_factory=dict)
    stopping: threading.Event = field(default_factory=threading.Event)


_processes_by_run: dict[str, _RunProcesses] = {}


def _perform(run: str, slot: int, task: Task, content: bytes) -> Report:
    # Dask's workers are daemons, which may have no children lest those outlive them.
    # Ours watch their parent, and exit with it.
    multiprocessing.current_process().daemon = False
    processes = _processes_by_run.setdefault(run, _RunProcesses())
    with processes.locks.setdefault(slot, threading.Lock()):
        return processes.workers.setdefault(slot, Worker()).perform(
            task, content, processes.stopping
        )


def _kill_processes(run: str) -> None:
    """The run's entry stays, so that a task that arrives late starts no process."""
    processes = _processes_by_run.setdefault(run, _RunProcesses())
    processes.stopping.set()

    def kill_all() -> None:
        for slot in list(processes.workers):
            with processes.locks[slot]:
                processes.workers.pop(slot).kill()

    threading.Thread(target=kill_all).start()


@dataclass
class _DaskWorker:
    """What one Dask worker has been sent."""

    data: dict[str, Any] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)
    losses: int = 0


class Cluster(Backend):
    """Tasks are tied to a worker, which is sent each data set once. A lost one's are redone."""

    def __init__(self, client: Client) -> None:
        self._client, self._run = client, uuid.uuid4().hex
        self._stopping = threading.Event()
        self._pickled = PickledWorks()
        self._dask_workers: dict[str, _DaskWorker] = {}
        self._n_threads: dict[str, int] = {}
        self._counted_at = -_RECOUNT_SECONDS
        self._had_workers_at = time.monotonic()
        self._waiting_task: Any = None

    def slots(self) -> Sequence[Hashable]:
        if time.monotonic() - self._counted_at >= _RECOUNT_SECONDS:
            self._count_workers()
        return [(address, k) for address, n in self._n_threads.items() for k in range(n)]

    def _count_workers(self) -> None:
        if self._client.status != "running":
            raise ConnectionError(f"The Dask client is {self._client.status}.")
        self._n_threads, self._counted_at = self._client.nthreads(), time.monotonic()
        if self._n_threads:
            self._had_workers_at, self._waiting_task = self._counted_at, None
            return
        # A cluster that scales with demand starts no worker until a task waits.
        self._waiting_task = self._waiting_task or self._client.submit(int, pure=False)
        if self._counted_at - self._had_workers_at > _WARN_SECONDS:
            self._had_workers_at = float("inf")
            warn("The Dask cluster has no worker. The run waits for one.")

    def submit(self, slot: Hashable, work: Work, task: Task) -> Future[Report]:
        assert isinstance(slot, tuple)
        (address, number), pickled = slot, self._pickled.get(work, task)
        return in_thread(lambda: self._run_remotely(address, number, pickled, task))

    def _run_remotely(self, address: str, slot: int, pickled: PickledWork, task: Task) -> Report:
        remote = self._dask_workers.setdefault(address, _DaskWorker())
        try:
            future = self._client.submit(
                _perform,
                self._run,
                slot,
                task,
                self._sent(address, remote, pickled, task),
                key=f"workbench-fits-{uuid.uuid4().hex}",
                workers=[address],
            )
            arrived = threading.Event()
            future.add_done_callback(lambda _: arrived.set())
            while not arrived.wait(_TICK_SECONDS) and self._is_wanted(address):
                pass
            report = self._collect(future, address) if arrived.is_set() else {}
        except (CancelledError, KilledWorker, OSError):
            with remote.lock:
                remote.data, remote.losses = {}, remote.losses + 1
            if remote.losses > _MOST_LOSSES:
                raise
            self._stopping.wait(_RECOUNT_SECONDS)
            return {}
        remote.losses = 0
        return pickled.with_models(report)

    def _is_wanted(self, address: str) -> bool:
        return address in self._n_threads and not self._stopping.is_set() and not is_exiting()

    def _sent(self, address: str, remote: _DaskWorker, pickled: PickledWork, task: Task) -> Any:
        with remote.lock:
            remote.data = {t: each for t, each in remote.data.items() if t in task.live_tokens}
            if task.token not in remote.data:
                remote.data[task.token] = self._client.scatter(
                    pickled.content, workers=[address], hash=False, timeout=_RECOUNT_SECONDS
                )
            return remote.data[task.token]

    def _collect(self, future: Any, address: str) -> Report:
        """A result can be lost between its news and its fetching."""
        while self._is_wanted(address):
            with suppress(TimeoutError):
                return future.result(_RECOUNT_SECONDS)
        return {}

    def close(self) -> None:
        self._stopping.set()
        self._dask_workers.clear()
        if self._client.status == "running":
            with suppress(OSError):
                self._client.run(
                    _kill_processes, self._run, on_error="ignore", callback_timeout=1.5
                )
