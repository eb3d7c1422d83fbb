"""What an experiment returns."""

from evaluation.results.views.exports import Exports


class Results(Exports):
    """The scores of some learners on some data sets. Print it, or ask for:

    - tables: `table`, `scores`, `score_table`, `failures`, `unfinished`
    - tests: `ranks`, `win_draw_loss`, `friedman`, `nemenyi`, `t_test`, `wilcoxon`,
      `bayesian_signed_rank`
    - one learner on one data set: `summary`, `per_class`, `confusion_matrix`, `predictions`,
      `misclassified`, `model`
    - other results: `select`, `rename`, `by_size`, `combine`, `from_scores`
    - figures: the `plot_` methods
    - files: `to_csv`, `to_latex`, `to_markdown`, `to_html`

    `metric` is a name from `wb.measures()`, by default "error", or a `wb.Measure`.
    """
