import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from tests.tables import mixed_table
from workbench.classifiers.compiling import compiled
from workbench.classifiers.standard.c45 import growing


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_cache_file_that_was_cut_short_is_written_again(suffix, tmp_path, monkeypatch):
    (tmp_path / f"loop_{suffix}.py").write_text("def twice(x):\n    return 2 * x\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    twice = __import__(f"loop_{suffix}").twice
    compiled(twice)(1)
    (file,) = tmp_path.rglob(f"*.{suffix}")
    whole = file.read_bytes()
    for size in (0, len(whole) // 2):
        file.write_bytes(whole[:size])
        assert compiled(twice)(2) == 4
        later = compiled(twice)
        assert later(3) == 6
        assert later.stats.cache_hits


def test_numbas_switch_for_debugging_leaves_a_loop_as_it_is(monkeypatch):
    monkeypatch.setattr("numba.config.DISABLE_JIT", True)
    assert compiled(lambda x: 2 * x)(3) == 6


@pytest.fixture
def no_numba(monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    users = ("tree_loops", "tree_models", "boosting_runs", "derived_search")
    for name in ("compiling", *(f"auto.{each}" for each in users)):
        monkeypatch.delitem(sys.modules, f"workbench.classifiers.{name}", raising=False)
        monkeypatch.delattr(f"workbench.classifiers.{name}", raising=False)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.sampled_from([0, 0.2]), st.booleans())
def test_compiled_trees_are_the_plain_ones_to_the_last_bit(seed, gaps, is_weighted):
    X, y = mixed_table(seed, 80, gaps)
    weights = np.random.default_rng(seed).random(80) * 3 if is_weighted else None
    found = []
    for most_plain_cells in (10**6, 0):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(growing, "MOST_PLAIN_CELLS", most_plain_cells)
            tree, rules = wb.C45().fit(X, y, weights).tree_, wb.PART().fit(X, y, weights).to_text()
        found.append(vars(tree) | {"rules": rules})
    np.testing.assert_equal(*found)


def test_without_numba_a_tree_still_grows_and_only_a_large_one_says_so(no_numba, recwarn):
    assert wb.C45().fit(wb.load("iris")).n_leaves_ == 5  # As in Weka.
    assert not recwarn
    data = wb.load("monks-3")
    with pytest.warns(wb.DataWarning, match="Without numba"):
        assert wb.C45().fit(data).score(data.X, data.y) == 1


def test_without_numba_autobayes_says_what_to_do(no_numba):
    X = np.random.default_rng(0).normal(size=(50, 2))
    with pytest.raises(wb.DataError, match=r"need numba.*trees=False"):
        wb.AutoBayes().fit(X, X[:, 0] > 0)
    assert wb.AutoBayes(n_networks=1, trees=False).fit(X, X[:, 0] > 0).score(X, X[:, 0] > 0) > 0.9
