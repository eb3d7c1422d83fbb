"""The tables and the diagram of docs/autobayes.md.

python -m benchmarks.autobayes FOLDER --store autobayes.sqlite --jobs 2
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier

import workbench as wb

MOST_ROWS = 20_000
METRICS = ("error", "rmse", "log_loss")


class Comparison(wb.Experiment):
    learners = {name: name for name in ("AutoBayes", "NB", "WANBIA", "A1DE", "TAN", "LR-Reg", "RF")}
    learners |= {"Boosting": HistGradientBoostingClassifier()}
    protocol = wb.CrossValidation(folds=2, repeats=5, seed=1)


class Ablation(Comparison):
    learners = {
        "MDL intervals, no parents": wb.AutoBayes(
            n_networks=1, max_parents=0, gaussian=False, kernel=False
        ),
        "+ 16 discretizations": wb.AutoBayes(max_parents=0, gaussian=False, kernel=False),
        "+ parents": wb.AutoBayes(gaussian=False, kernel=False),
        "+ Gaussians": wb.AutoBayes(kernel=False),
        "+ kernel": wb.AutoBayes(),
    }


class Cost(wb.Experiment):
    """Never stored, so that both times come from one run."""

    learners = ["AutoBayes", "RF"]
    protocol = wb.PercentageSplit(percent=50)


def small_sets(folder: Path) -> list[wb.Dataset]:
    """By name. AutoBayes was developed on the first, the third and so on."""
    sets = [data for data in wb.load_folder(folder) if len(data.y) <= MOST_ROWS]
    return sorted(sets, key=lambda data: data.name)


def standings(results: wb.Results) -> pd.DataFrame:
    columns = {}
    for metric in METRICS:
        columns[metric, "mean"] = results.table(metric).mean().round(4)
        columns[metric, "rank"] = results.ranks(metric).round(2)
    return pd.DataFrame(columns).sort_values(("error", "rank"))


def print_comparison(title: str, results: wb.Results) -> None:
    print(f"\n{title}\n{standings(results).to_string()}")
    for metric in METRICS:
        print(f"\n{metric}\n{results.wilcoxon('AutoBayes', metric).to_string()}")


def print_losses(results: wb.Results) -> None:
    errors = results.table("error")
    rivals = errors.drop(columns="AutoBayes")
    losses = pd.DataFrame(
        {"AutoBayes": errors["AutoBayes"], "best": rivals.min(axis=1), "by": rivals.idxmin(axis=1)}
    )
    behind = losses[losses["AutoBayes"] > losses["best"] + 0.01]
    print(f"\nBehind by more than 0.01 in error\n{behind.round(3).to_string()}")


def print_cost(results: wb.Results) -> None:
    seconds = results.table("fit_time") + results.table("predict_time")
    ratios = (seconds["AutoBayes"] / seconds["RF"]).sort_values()
    print(f"\nCPU time over the forest's: {np.exp(np.log(ratios).mean()):.2f} (geometric mean)")
    print(ratios.round(2).to_string())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the paper's data sets, as ARFF files")
    parser.add_argument("--store", help="a file that lets the run resume")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--diagram", default="autobayes-nemenyi.svg")
    options = parser.parse_args()

    sets = small_sets(options.folder)
    results = Comparison(sets, store=options.store).run(options.jobs)
    kept = results.select(datasets=[data.name for data in sets[1::2]])
    print_comparison("All the sets", results)
    print_comparison("The kept half", kept)
    print_losses(results)
    kept.plot_nemenyi("error").savefig(options.diagram)
    ablation = Ablation(sets[::2], store=options.store).run(options.jobs)
    print(f"\nAblation, on the development half\n{standings(ablation).to_string()}")
    print_cost(Cost(sets).run(options.jobs))


if __name__ == "__main__":
    main()
