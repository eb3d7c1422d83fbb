"""Figures from Zaidi, Cerquides, Carman and Webb, "Alleviating Naive Bayes Attribute Independence
Assumption by Attribute Weighting", JMLR 14 (2013) 1947-1988, read from a scan.

sizes.csv is from Table 4, records.csv from Tables 5 to 19, and scores.csv from Tables 20 to 23.
The paper's WANBIA-MSE is WANBIA here, its RF100 is RF, and its bottom and top sizes are small and
large.
"""

from pathlib import Path

import pandas as pd

_FOLDER = Path(__file__).parent


def published_scores() -> pd.DataFrame:
    """The legible cells of Tables 20 to 23: dataset, learner, metric, value and trust.

    `trust` is "reproduced" where a separate implementation got the value from the public files,
    "consistent" where error = bias + variance vouches for the scan, and otherwise "unchecked".
    """
    return pd.read_csv(_FOLDER / "scores.csv")


def published_records() -> pd.DataFrame:
    """The wins, draws and losses of Tables 5 to 19."""
    return pd.read_csv(_FOLDER / "records.csv")


def published_sizes() -> dict[str, int]:
    return pd.read_csv(_FOLDER / "sizes.csv", index_col="dataset")["rows"].to_dict()
