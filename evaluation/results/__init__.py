"""The results of an experiment, and the measures that score them."""

from evaluation.results.measuring.measure import Measure
from evaluation.results.measuring.registry import measures, register_measure
from evaluation.results.results import Results

__all__ = ["Measure", "Results", "measures", "register_measure"]
