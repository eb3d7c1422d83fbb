import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

import workbench as wb
from workbench.classifiers.standard import sklearn_trees


@pytest.mark.parametrize("newest_tried", [sklearn_trees.NEWEST_TRIED, (1, 0)])
@pytest.mark.parametrize(("gaps", "least"), [(0, 1), (0, 3), (0.2, 2)])
def test_the_forest_is_scikit_learns(gaps, least, newest_tried, monkeypatch):
    monkeypatch.setattr(sklearn_trees, "NEWEST_TRIED", newest_tried)
    data = wb.load("wine")
    X, y = data.X.mask(np.random.default_rng(0).random(data.X.shape) < gaps), data.y.cat.codes
    ours = wb.RF(n_trees=10, min_leaf_rows=least, random_state=3).fit(X[::2], y[::2])
    theirs = RandomForestClassifier(10, min_samples_leaf=least, random_state=3).fit(X[::2], y[::2])
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X))
    np.testing.assert_allclose(ours.importances_, theirs.feature_importances_)
