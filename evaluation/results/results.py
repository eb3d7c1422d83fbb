"""What an experiment returns."""

from evaluation.results.tables import Tables


class Results(Tables):
    """The scores of some learners on some data sets."""
