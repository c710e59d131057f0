from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from gaia_core.metrics.auc_null import EXACT_UP_TO, auc_null, fewest_flips


def cohort(seed, n, levels):
    rng = np.random.default_rng(seed)
    return rng.integers(0, levels, n).astype(float), rng.permutation(np.arange(n) < rng.integers(1, n)).astype(float)


def auc(scores, labels):
    lead = scores[labels == 1][:, None] - scores[labels == 0]
    return np.mean((lead > 0) + (lead == 0) / 2)


cohorts = st.builds(cohort, st.integers(0, 10**6), st.integers(2, 9), st.sampled_from([1, 2, 4, 1000]))


@given(cohorts)
def test_the_null_is_every_assignment_with_ties(data):
    scores, labels = data
    picks = combinations(range(len(labels)), int(labels.sum()))
    every = np.array([auc(scores, np.isin(range(len(labels)), pick)) for pick in picks])
    null = auc_null(scores, labels)
    assert null.fraction == f"{np.sum(every >= auc(scores, labels) - 1e-12)}/{len(every)}"
    values, counts = np.unique(every.round(9), return_counts=True)
    np.testing.assert_allclose([null.aucs, null.shares], [values, counts / len(every)], atol=1e-8)


def test_exact_p_is_scipys_for_two_hundred_patients():
    rng = np.random.default_rng(0)
    labels = (np.arange(200) < 70).astype(float)
    scores = rng.normal(labels)
    expected = stats.mannwhitneyu(scores[:70], scores[70:], alternative="greater", method="exact").pvalue
    assert auc_null(scores, labels).p == pytest.approx(expected, rel=1e-6)


def test_beyond_the_limit_p_is_the_stated_approximation():
    scores, labels = cohort(3, EXACT_UP_TO + 100, 12)
    null = auc_null(scores, labels)
    expected = stats.mannwhitneyu(scores[labels == 1], scores[labels == 0], alternative="greater", method="asymptotic")
    assert (null.p, null.assignments) == (pytest.approx(expected.pvalue), None)


@given(cohorts)
def test_no_smaller_set_of_flips_reaches_a_half(data):
    scores, labels = data
    side = 1 if auc(scores, labels) >= 0.5 else -1
    others = (np.array(other) for other in product([0, 1], repeat=len(labels)) if 0 < sum(other) < len(other))
    fewest = min(np.sum(other != labels) for other in others if side * (auc(scores, other) - 0.5) <= 1e-12)
    flips = fewest_flips(scores, labels)
    flipped = np.where(np.isin(range(len(labels)), flips), 1 - labels, labels)
    assert len(flips) == fewest
    assert side * (auc(scores, flipped) - 0.5) <= 1e-12
