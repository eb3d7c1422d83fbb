"""Short and long columns are counted and summed in different ways. Both must equal plain loops."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.filters.table.arrays import first_largest
from workbench.filters.table.counts import count_pairs, count_values
from workbench.filters.table.layout import LONG_COLUMN, Layout

seeded = settings(max_examples=10, deadline=None, derandomize=True)
seeds, sizes = (
    st.integers(0, 10**6),
    st.lists(st.sampled_from([1, 2, 5, 130]), min_size=1, max_size=4),
)


def codes_with_gaps(random, n_values, n_rows):
    return random.integers(-1, n_values, (n_rows, len(n_values)), dtype=np.int32)


@pytest.mark.parametrize("n_rows", [50, LONG_COLUMN])
@seeded
@given(seeds, sizes, st.booleans())
def test_counts(n_rows, seed, n_values, is_weighted):
    random, layout = np.random.default_rng(seed), Layout(np.array(n_values))
    codes, y = codes_with_gaps(random, n_values, n_rows), random.integers(3, size=n_rows)
    weights = random.random(n_rows) if is_weighted else np.ones(n_rows)
    pairs = np.zeros((layout.n_slots, layout.n_slots, 3))
    for row, label, weight in zip(codes, y, weights, strict=True):
        slots = (row + layout.starts)[row >= 0]
        pairs[slots[:, None], slots, label] += weight
    np.testing.assert_allclose(count_pairs(layout, codes, y, weights, 3), pairs)
    np.testing.assert_allclose(count_values(layout, codes, y, weights, 3), pairs.diagonal().T)


@seeded
@given(seeds, sizes)
def test_a_rows_sum_is_the_same_to_the_last_bit_in_any_batch(seed, n_values):
    random, layout = np.random.default_rng(seed), Layout(np.array(n_values))
    codes, table = codes_with_gaps(random, n_values, LONG_COLUMN), random.random((sum(n_values), 3))
    expected = [sum(table[(row + layout.starts)[row >= 0]], np.zeros(3)) for row in codes[:20]]
    for batch in (codes, codes[:20]):
        np.testing.assert_array_equal(layout.sum_rows(batch, table)[:20], expected)


@pytest.mark.parametrize("n_classes", [1, 2, 255, 256])
def test_a_tie_goes_to_the_first_class(n_classes):
    scores = np.random.default_rng(0).integers(40, size=(n_classes, 1500)).T / 40
    np.testing.assert_array_equal(first_largest(scores), scores.argmax(axis=1))
