"""An experiment that runs in the background."""

import threading

from evaluation.experiments.execution.backend import Backend
from evaluation.experiments.scheduler import Scheduler
from evaluation.results import Results


class Run:
    """What `Experiment.start` returns.

    Attributes
    ----------
    total : int
        The number of fits, with those found in the store.
    error : exception or None
        What ended the run itself. A learner's failure is in `results.failures` instead.
    """

    def __init__(self, scheduler: Scheduler, backend: Backend) -> None:
        self._scheduler = scheduler
        self._ended = threading.Event()
        self.total = scheduler.plan.total
        self.error: BaseException | None = None
        threading.Thread(target=self._drive, args=(backend,), name="experiment").start()

    def _drive(self, backend: Backend) -> None:
        try:
            try:
                self._scheduler.drive(backend)
            finally:
                self._scheduler.close()
        except BaseException as error:
            self.error = error
        finally:
            self._ended.set()

    @property
    def results(self) -> Results:
        """What is finished so far. It does not change as the run goes on."""
        return Results(self._scheduler.record())

    @property
    def done(self) -> int:
        """The number of fits that are finished, or dropped because their learner failed."""
        return self.total - self._scheduler.plan.left

    @property
    def seconds_left(self) -> float | None:
        """An estimate, or None until there is one."""
        return 0.0 if self.finished else self._scheduler.pace.seconds_left()

    @property
    def finished(self) -> bool:
        """Whether the run has ended: complete, stopped or in error."""
        return self._ended.is_set()

    def stop(self) -> None:
        """Kill the fits in progress and keep the finished ones. It returns at once."""
        self._scheduler.stopping.set()

    def wait(self, timeout: float | None = None) -> Results:
        """The results, once the run has ended. Raises its error, or TimeoutError."""
        if not self._ended.wait(timeout):
            raise TimeoutError(f"The run is not finished after {timeout:g} seconds.")
        if self.error:
            raise self.error
        return self.results

    def __repr__(self) -> str:
        ending = "failed" if self.error else "finished" if self.done == self.total else "stopped"
        state = ending if self.finished else "running"
        return f"<Run: {state}, {self.done:,} of {self.total:,} fits>"
