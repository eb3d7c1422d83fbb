"""Weka's Explorer and Experimenter, in Jupyter, around the weighted naive Bayes family."""

from classifiers import *  # noqa: F403
from evaluation.data import *  # noqa: F403
from evaluation.experiments import *  # noqa: F403
from evaluation.results import *  # noqa: F403
from filters.base import Filter  # noqa: F401
from filters.discretization.discretizers import (  # noqa: F401
    EqualFrequencyDiscretizer,
    EqualWidthDiscretizer,
    MDLDiscretizer,
)
from filters.errors import DataError, DataWarning  # noqa: F401
from filters.missing import MissingAsValue  # noqa: F401
from filters.parameters import About  # noqa: F401
from filters.selection.selectors import (  # noqa: F401
    CFSSelector,
    GainRatio,
    InfoGain,
    KeepColumns,
    SymmetricalUncertainty,
)
