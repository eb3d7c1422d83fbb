"""What runs inside a worker process."""

import importlib
import linecache
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection

import psutil

from workbench.evaluation.experiments.execution.evaluator import Evaluator
from workbench.evaluation.experiments.execution.pickling import pack_model, sent_modules, unpack
from workbench.evaluation.experiments.execution.printing import Printed, copying_output
from workbench.evaluation.experiments.execution.user_modules import user_modules
from workbench.evaluation.experiments.execution.work import Fitted, Pause, Report, Task
from workbench.filters.common.clock import on_pause

_loaded: dict[str, tuple[Evaluator, list[list[type]]]] = {}
_AT_START = user_modules().keys()
_to_parent: Connection


def serve(connection: Connection, parent: int) -> None:
    """Answer each call with what it returns or raises."""
    global _to_parent
    _to_parent = connection
    # Ctrl-C reaches the whole process group, and it is for the parent to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The parent ends a daemon when it exits, but here a learner may need processes of its own.
    multiprocessing.current_process().daemon = False
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()
    on_pause.set(lambda begins: connection.send(Pause(begins)))
    with suppress(EOFError, OSError):
        while True:
            connection.send(_answer(*connection.recv()))


def _answer(function: Callable[..., object], *arguments: object) -> object:
    try:
        return function(*arguments)
    except BaseException as error:
        return error


def _exit_with(pid: int) -> None:
    """A parent that is killed has no chance to end its workers."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)


def begin_run(folder: str, path: list[str], environment: dict[str, str]) -> None:
    """Take on the caller's surroundings, which may have changed since this process started."""
    os.chdir(folder)
    sys.path[:] = path
    os.environ.clear()
    os.environ.update(environment)
    importlib.invalidate_caches()


def end_run() -> bool:
    """Free the run's memory. Returns whether nothing of it is left that a later run could see."""
    _loaded.clear()
    linecache.clearcache()
    while sent_modules:
        sys.modules.pop(sent_modules.popitem()[0], None)
    return user_modules().keys() <= _AT_START and not psutil.Process().children()


def load(task: Task, content: bytes) -> None:
    for token in _loaded.keys() - task.live_tokens:
        del _loaded[token]
    work, classes = unpack(content)
    _loaded[task.token] = Evaluator(work), classes


def perform(task: Task) -> Report:
    evaluator, classes = _loaded[task.token]
    with copying_output(lambda text: _to_parent.send(Printed(evaluator.step, text))):
        report = evaluator.perform(task.steps, {})
    return {
        step: pack_model(result.model, classes[step[1]]) if isinstance(result, Fitted) else result
        for step, result in report.items()
    }
