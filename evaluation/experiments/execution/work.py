"""What passes between a run and whatever computes for it."""

import traceback
import uuid
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self, TypeAlias

from workbench.evaluation.experiments.protocols.base import Split
from workbench.evaluation.records import Losses, Outcome
from workbench.filters.common.errors import HeldWarning
from workbench.filters.table.arrays import Array
from workbench.filters.table.file_style import FileStyle
from workbench.filters.table.schema import Schema
from workbench.filters.table.table import Examples

# The number of a split and of a learner. One past the last split is the fit on all the rows.
Step: TypeAlias = tuple[int, int]


class StoppedError(Exception):
    """The run was stopped, or Python is exiting."""


class ScoredFold(NamedTuple):
    predicted: Array
    losses: Losses | None
    probabilities: Array | None
    fit_seconds: float
    predict_seconds: float
    choices: dict[str, Any]
    warnings: tuple[HeldWarning, ...] = ()

    def outcome(self, repeat: int, fold: int, n_train: int, rows: Array, share: float) -> Outcome:
        return Outcome(
            repeat,
            fold,
            n_train,
            rows,
            self.predicted,
            self.losses,
            self.probabilities,
            self.fit_seconds,
            self.predict_seconds,
            self.choices,
            share,
        )


class Fitted(NamedTuple):
    model: Any


class Failed(NamedTuple):
    message: str
    traceback: str = ""

    @classmethod
    def of(cls, error: BaseException, context: str = "") -> Self:
        what = type(error).__name__ + (f": {error}" if str(error) else "")
        return cls(context + what, "".join(traceback.format_exception(error)))


class Pause(NamedTuple):
    """A worker's word that it begins, or ends, something that no time limit should count."""

    begins: bool


Result: TypeAlias = ScoredFold | Fitted | Failed
Report: TypeAlias = dict[Step, Result]


@dataclass(frozen=True, eq=False)
class Work:
    """Everything needed to compute any step of one data set."""

    examples: Examples
    splits: list[Split]
    n_classes: int  # a supplied test set may add classes to those of the examples
    repeats_with_probabilities: int
    learners: list[Any]
    whole: tuple[Examples, Schema] | None  # if models are kept
    file_style: FileStyle  # for those models to read later files with
    token: str = field(default_factory=lambda: uuid.uuid4().hex)

    @cached_property
    def size(self) -> int:
        return self.examples.table._size()

    def keeps_probabilities(self, split: int) -> bool:
        return self.splits[split].repeat < self.repeats_with_probabilities


@dataclass(frozen=True)
class Task:
    """Steps to do in order. Those that the report leaves out are handed out again."""

    token: str
    steps: list[Step]
    live_tokens: frozenset[str]  # the data sets that a worker should still keep
    time_limit: float | None = None
