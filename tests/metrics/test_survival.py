import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from gaia_core.metrics import curves
from gaia_core.metrics.survival import Concordance, c_index, logrank_p, logrank_z, shuffled_logrank_p

SMALL = st.integers(0, 5)
PATIENTS = st.lists(st.tuples(SMALL, st.integers(0, 12), st.booleans(), st.integers(0, 2), SMALL), min_size=1)


def every_pair(scores, times, events, groups):
    won = pairs = 0
    for i in np.flatnonzero(events):
        for j in np.flatnonzero(groups == groups[i]):
            if times[j] > times[i] or (times[j] == times[i] and not events[j]):
                pairs += 1
                won += (scores[j] > scores[i]) + (scores[j] == scores[i]) / 2
    return won / pairs if pairs else np.nan


@given(PATIENTS)
def test_the_c_index_equals_a_count_of_every_pair(patients):
    scores, times, events, groups, counts = np.array(patients, float).T
    drawn = [column.repeat(counts.astype(int)) for column in (scores, times, events, groups)]
    within = Concordance(scores, times, events, groups.astype(int))
    np.testing.assert_allclose(c_index(scores, times, events, counts[None]), every_pair(*drawn[:3], 0 * drawn[3]))
    np.testing.assert_allclose(within(counts[None]), every_pair(*drawn))


def test_the_c_index_of_many_patients_stores_no_pairs():
    rng, n = np.random.default_rng(0), 50_000
    times = rng.exponential(size=n)
    scores = times + rng.normal(size=n)
    tracemalloc.start()
    value = c_index(scores, times, np.ones(n), np.ones((1, n)))[0]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert value == pytest.approx((stats.kendalltau(scores, times).statistic + 1) / 2)
    assert peak < 1000 * n


def followed(n=60):
    rng = np.random.default_rng(1)
    calls = rng.integers(0, 2, n).astype(float)
    times = np.ceil(rng.exponential(3 + 4 * calls))
    return calls, times, (rng.random(n) < 0.7).astype(float), rng.poisson(1, (6, n)).astype(float)


def test_the_logrank_test_equals_scipy_on_each_resample():
    calls, times, events, counts = followed()
    for row, z, p in zip(counts, *(f(calls, times, events, counts) for f in (logrank_z, logrank_p)), strict=True):
        taken = np.arange(len(row)).repeat(row.astype(int))
        arms = [taken[calls[taken] == arm] for arm in (0, 1)]
        expected = stats.logrank(*(stats.CensoredData.right_censored(times[a], events[a] == 0) for a in arms))
        assert (z, p) == pytest.approx((expected.statistic, expected.pvalue))


def test_the_logrank_test_needs_two_arms_and_an_event():
    calls, times, events, _ = followed()
    assert np.isnan(logrank_p(calls, times, events, np.stack([calls, 1 - calls, 1 - events]))).all()


def test_kaplan_meier_is_the_product_over_those_at_risk():
    _, times, events, _ = followed()
    curve = curves.kaplan_meier(times, events)
    moments = curve["time"].to_numpy()
    died = np.array([events[times == moment].sum() for moment in moments])
    np.testing.assert_allclose(curve["survival"], np.cumprod(1 - died / curves.at_risk(times, moments)))
    assert curve["censored"].sum() == (events == 0).sum()
    assert curves.median_survival(curve) == moments[curve["survival"] <= 0.5][0]
    assert curves.median_survival(curves.kaplan_meier(times, 0 * events)) is None


@given(PATIENTS, st.booleans())
def test_shuffles_equal_the_statistics_of_the_shuffled_rows(patients, tied):
    scores, times, events = np.array(patients, float).T[:3]
    rng, once = np.random.default_rng(0), np.ones((1, len(times)))
    scores, calls = scores if tied else rng.random(len(scores)), (scores > 2).astype(float)
    orders = np.array([rng.permutation(len(times)) for _ in range(3)])
    for quick, kernel, x in (
        (Concordance(scores, times, events).shuffled, c_index, scores),
        (shuffled_logrank_p(calls, times, events), logrank_p, calls),
    ):
        expected = [kernel(x, times[order], events[order], once)[0] for order in orders]
        assert quick(orders) == pytest.approx(expected, nan_ok=True)
