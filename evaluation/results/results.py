"""What an experiment returns."""

from evaluation.results.views.plots import Plots
from evaluation.results.views.sheets import Sheets


class Results(Sheets, Plots):
    """The scores of some learners on some data sets."""
