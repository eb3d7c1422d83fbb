"""One worker process, watched from outside, so that a hang or a crash costs only its own fit."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from loky.backend import get_context
from loky.backend.utils import kill_process_tree

from workbench.evaluation.experiments.execution import child
from workbench.evaluation.experiments.execution.backend import is_exiting
from workbench.evaluation.experiments.execution.evaluator import SECONDS_WITHIN_FOLD
from workbench.evaluation.experiments.execution.printing import Printed, Transcript
from workbench.evaluation.experiments.execution.work import (
    Failed,
    Pause,
    Report,
    Step,
    StoppedError,
    Task,
)
from workbench.filters.common.starting import import_and_call

_ONE_THREAD = {
    f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMEXPR")
} | {"VECLIB_MAXIMUM_THREADS": "1"}
_TICK_SECONDS = 0.1


class _DiedError(Exception):
    def __init__(self, code: int) -> None:
        how = {-each.value: each.name for each in signal.Signals}.get(code, f"exit code {code}")
        super().__init__(
            f"The worker process died ({how}): it crashed, exited or ran out of memory."
        )


class Worker:
    """The process starts on first use, and again after it has died. One thread at a time."""

    def __init__(self) -> None:
        self._process: Any = None
        self._tokens: frozenset[str] = frozenset()
        self._steps_in_a_crash: set[tuple[str, Step]] = set()
        self._crashing_learners: set[int] = set()
        self._transcript = Transcript()

    @property
    def is_started(self) -> bool:
        return self._process is not None

    def start(self) -> None:
        if self._process is None:
            self._connection, theirs = multiprocessing.Pipe()
            # Unlike multiprocessing's, loky's processes do not run the user's script again.
            process = get_context("loky").Process(
                target=import_and_call,
                args=(child.__name__, "serve", theirs, os.getpid()),
                daemon=True,
                env=_ONE_THREAD,
            )
            with theirs:
                process.start()
            self._process = process

    def perform(self, task: Task, content: bytes, stopping: threading.Event) -> Report:
        """Do some of the steps. They go one at a time if each must be timed, or may crash."""
        singly = task.time_limit is not None or any(self._may_crash(task, s) for s in task.steps)
        report: Report = {}
        start = time.monotonic()
        for steps in [[step] for step in task.steps] if singly else [task.steps]:
            try:
                report |= self._attempt(replace(task, steps=steps), content, stopping)
            except StoppedError:
                self.kill()
                break
            is_due = time.monotonic() - start > SECONDS_WITHIN_FOLD
            if is_due or stopping.is_set() or not self.is_started:
                break
        return self._transcript.added_to_failures(report)

    def _may_crash(self, task: Task, step: Step) -> bool:
        return step[1] in self._crashing_learners or (task.token, step) in self._steps_in_a_crash

    def _attempt(self, task: Task, content: bytes, stopping: threading.Event) -> Report:
        first = task.steps[0]
        try:
            self._load(task, content, stopping)
            report = self._call(stopping, task.time_limit, child.perform, task)
        except TimeoutError:
            self.kill()
            return {first: Failed(f"Stopped at the time limit of {task.time_limit:g} s.")}
        except _DiedError as error:
            self.kill()
            # A first death may have come from outside, or from any step of the task.
            if self._may_crash(task, first):
                self._crashing_learners.add(first[1])
                return {first: Failed(str(error))}
            self._steps_in_a_crash.update((task.token, step) for step in task.steps)
            return {}
        self._steps_in_a_crash.difference_update((task.token, step) for step in report)
        return report

    def _load(self, task: Task, content: bytes, stopping: threading.Event) -> None:
        if stopping.is_set():
            raise StoppedError
        if task.token in self._tokens:
            return
        for last_try in (False, True):
            try:
                self.start()
                if not self._tokens:
                    surroundings = str(Path.cwd()), sys.path, os.environ | _ONE_THREAD
                    self._call(stopping, None, child.begin_run, *surroundings)
                self._call(stopping, None, child.load, task, content)
            except _DiedError as error:
                self.kill()
                if last_try:
                    raise RuntimeError(
                        "A worker process died twice before any learner ran. Memory may be "
                        f"short: try fewer jobs. {error}"
                    ) from error
            else:
                self._tokens = self._tokens & task.live_tokens | {task.token}
                return

    def _call(
        self, stopping: threading.Event, limit: float | None, function: Callable, *arguments: Any
    ) -> Any:
        spent, last, n_pauses = 0.0, time.monotonic(), 0
        with suppress(EOFError, ConnectionError):
            self._connection.send((function, *arguments))
            while self._process.is_alive() or self._connection.poll():
                has_answer = self._connection.poll(min(_TICK_SECONDS, limit or _TICK_SECONDS))
                now = time.monotonic()
                spent, last = spent + (0 if n_pauses else now - last), now
                if has_answer:
                    if isinstance(answer := self._connection.recv(), BaseException):
                        raise answer
                    if isinstance(answer, Pause):
                        n_pauses += 1 if answer.begins else -1
                    elif isinstance(answer, Printed):
                        self._transcript.add(answer)
                    else:
                        return answer
                if stopping.is_set() or is_exiting():
                    raise StoppedError
                if limit is not None and spent > limit:
                    raise TimeoutError
        self._process.join()
        raise _DiedError(self._process.exitcode)

    def end_run(self) -> None:
        """Stay for the next run, unless this one left the user's modules or processes behind."""
        self._steps_in_a_crash, self._crashing_learners = set(), set()
        with suppress(_DiedError, StoppedError):
            if not self._tokens or self._call(threading.Event(), None, child.end_run):
                self._tokens = frozenset()
                return
        self.kill()

    def kill(self) -> None:
        """With any processes that a learner has started."""
        process, self._process, self._tokens = self._process, None, frozenset()
        if process is not None:
            if process.is_alive():
                kill_process_tree(process)
            self._connection.close()
