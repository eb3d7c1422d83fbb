"""Results as figures. matplotlib loads when the first one is drawn."""

from typing import TYPE_CHECKING

from evaluation.results.measuring.registry import Metric
from evaluation.results.views.comparisons import Comparisons
from evaluation.statistics import ranking

if TYPE_CHECKING:
    from classifiers.display.figure import Figure


class Plots(Comparisons):
    def plot_nemenyi(self, metric: Metric = None, alpha: float = 0.05) -> "Figure":
        """The critical-difference diagram: a bar joins learners that do not differ."""
        from evaluation.plots import critical_difference

        return critical_difference.draw(ranking.nemenyi(self._scores(metric), alpha))
