import pytest
from sklearn.utils.estimator_checks import check_estimator

import workbench as wb
from tests.learners import BUILT_IN, quick

RESAMPLES = "draws random samples of rows, which differ between a weighted row and its copies"
WEIGHT_CHECKS = [f"check_sample_weight_equivalence_on_{kind}_data" for kind in ("dense", "sparse")]
EXPECTED_FAILURES = {
    "RF": dict.fromkeys(WEIGHT_CHECKS, RESAMPLES),
    "LR-Reg": dict.fromkeys(WEIGHT_CHECKS, RESAMPLES),
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", BUILT_IN)
def test_scikit_learns_checks(name):
    results = check_estimator(
        quick(name), expected_failed_checks=EXPECTED_FAILURES.get(name), on_fail=None
    )
    failed = {r["check_name"]: repr(r["exception"]) for r in results if r["status"] == "failed"}
    assert not failed
    assert sum(result["status"] == "passed" for result in results) > 40
