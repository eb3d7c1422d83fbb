"""One worker process, watched from outside, so that a hang or a crash costs only its own fit."""

import os
import re
import threading
import time
from collections.abc import Callable
from concurrent.futures import wait
from dataclasses import replace
from typing import Any

from loky import BrokenProcessPool, ProcessPoolExecutor

from evaluation.experiments.execution import child
from evaluation.experiments.execution.backend import is_exiting
from evaluation.experiments.execution.evaluator import SECONDS_WITHIN_FOLD
from evaluation.experiments.execution.work import Failed, Report, Step, StoppedError, Task

_ONE_THREAD = {
    f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMEXPR")
} | {"VECLIB_MAXIMUM_THREADS": "1"}
_TICK_SECONDS = 0.1


class Worker:
    """The process starts on first use, and again after it has died. One thread at a time."""

    def __init__(self) -> None:
        self.started_at = time.time()
        self._executor: ProcessPoolExecutor | None = None
        self._tokens: frozenset[str] = frozenset()
        self._suspects: set[tuple[str, Step]] = set()
        self._culprits: set[int] = set()

    @property
    def is_started(self) -> bool:
        return self._executor is not None

    def start(self) -> None:
        if self._executor is None:
            self.started_at = time.time()
            self._executor = ProcessPoolExecutor(
                1, initializer=child.begin, initargs=(os.getpid(),), env=_ONE_THREAD
            )

    def perform(self, task: Task, content: bytes, stopping: threading.Event) -> Report:
        """Do some of the steps. They go one at a time if each must be timed, or is a suspect."""
        singly = task.time_limit is not None or any(self._is_suspect(task, s) for s in task.steps)
        report: Report = {}
        start = time.monotonic()
        for steps in [[step] for step in task.steps] if singly else [task.steps]:
            try:
                report |= self._attempt(replace(task, steps=steps), content, stopping)
            except StoppedError:
                self.kill()
                break
            if not self.is_started or time.monotonic() - start > SECONDS_WITHIN_FOLD:
                break
        return report

    def _is_suspect(self, task: Task, step: Step) -> bool:
        return step[1] in self._culprits or (task.token, step) in self._suspects

    def _attempt(self, task: Task, content: bytes, stopping: threading.Event) -> Report:
        first = task.steps[0]
        try:
            self._load(task, content, stopping)
            report = self._call(stopping, task.time_limit, child.perform, task)
        except TimeoutError:
            self.kill()
            return {first: Failed(f"Stopped at the time limit of {task.time_limit:g} s.")}
        except BrokenProcessPool as error:
            self.kill()
            # A first death may have come from outside, or from any step of the task.
            if self._is_suspect(task, first):
                self._culprits.add(first[1])
                return {first: _death(error)}
            self._suspects.update((task.token, step) for step in task.steps)
            return {}
        self._suspects.difference_update((task.token, step) for step in report)
        return report

    def _load(self, task: Task, content: bytes, stopping: threading.Event) -> None:
        if task.token in self._tokens:
            return
        for last_try in (False, True):
            try:
                self.start()
                self._call(stopping, None, child.load, task, content)
            except BrokenProcessPool as error:
                self.kill()
                if last_try:
                    raise RuntimeError(
                        "A worker process died twice before any learner ran. Memory may be "
                        f"short: try fewer jobs. {_death(error).message}"
                    ) from error
            else:
                self._tokens = self._tokens & task.live_tokens | {task.token}
                return

    def _call(
        self, stopping: threading.Event, limit: float | None, function: Callable, *arguments: Any
    ) -> Any:
        assert self._executor is not None
        if stopping.is_set() or is_exiting():
            raise StoppedError
        future, start = self._executor.submit(function, *arguments), time.monotonic()
        while not wait([future], min(_TICK_SECONDS, limit or _TICK_SECONDS)).done:
            if stopping.is_set() or is_exiting():
                raise StoppedError
            if limit is not None and time.monotonic() - start > limit:
                raise TimeoutError
        return future.result()

    def forget(self) -> None:
        """Free the memory of a run that has ended."""
        self._tokens, self._suspects, self._culprits = frozenset(), set(), set()
        try:
            if self._executor is not None:
                self._executor.submit(child.keep_only, self._tokens)
        except RuntimeError:
            self.kill()

    def kill(self) -> None:
        executor, self._executor, self._tokens = self._executor, None, frozenset()
        if executor is not None:
            executor.shutdown(kill_workers=True)


def _death(error: BaseException) -> Failed:
    found = re.search(r"exit codes of the workers are \{(.+?)\}", str(error))
    how = f" with {found[1]}" if found else ""
    return Failed(f"The worker process died{how}: it crashed, exited or ran out of memory.")
