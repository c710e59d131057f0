from functools import partial

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from gaia_core.metrics import correlation, discrimination, resample
from gaia_core.metrics.auc_null import auc_null
from gaia_core.metrics.declared import STATISTICS

rng = np.random.default_rng(0)
X = rng.normal(size=44).round(1)
Y = (0.3 * X + rng.normal(size=44)).round(1)
ONE = np.zeros(44, int)


def pearson(x, y, axis=-1):
    return stats.pearsonr(x, y, axis=axis).statistic


def spearman(x, y, axis=-1):
    return pearson(stats.rankdata(x, axis=axis), stats.rankdata(y, axis=axis), axis)


def mae(x, y, axis=-1):
    return np.abs(x - y).mean(axis=axis)


REFERENCES = {"pearson": pearson, "spearman": spearman, "mae": mae}


@pytest.mark.parametrize("name", REFERENCES)
def test_the_interval_is_scipys_bootstrap(name):
    ours = resample.percentile_interval(
        resample.bootstrap(partial(STATISTICS[name].kernel.function, X, Y), np.arange(44))
    )
    theirs = stats.bootstrap((X, Y), REFERENCES[name], paired=True, method="percentile", rng=1).confidence_interval
    assert ours == pytest.approx(tuple(theirs), abs=0.02)


@pytest.mark.parametrize("name", REFERENCES)
def test_p_is_scipys_permutation_test(name):
    statistic, real = STATISTICS[name], REFERENCES[name](X, Y)
    ours = resample.sampled_p(resample.shuffle(statistic.kernel.of_orders(X, Y), ONE), real, higher=name != "mae")
    theirs = stats.permutation_test(
        (Y,),
        lambda y, axis: REFERENCES[name](np.broadcast_to(X, y.shape), y, axis),
        permutation_type="pairings",
        alternative="less" if name == "mae" else "greater",
        rng=1,
    )
    assert ours == pytest.approx(theirs.pvalue, abs=4 * np.sqrt(2 * theirs.pvalue / 10_000) + 2e-4)


def test_a_shuffle_stays_within_its_stratum_and_reaches_every_order():
    strata = np.array([1, 0, 1, 0, 1])
    orders = resample.shuffle(lambda orders: orders, strata, 1200)
    assert (strata[orders] == strata).all()
    counts = np.unique(orders, axis=0, return_counts=True)[1]
    assert len(counts) == 12
    assert stats.chisquare(counts).pvalue > 0.001


def test_a_bootstrap_by_group_takes_whole_groups():
    groups = np.array([0, 1, 1, 2, 0, 2, 2])
    counts = resample.bootstrap(lambda counts: counts, groups, 200)
    assert (counts == counts[:, [0, 1, 3]][:, groups]).all()
    assert (counts[:, [0, 1, 3]].sum(axis=1) == 3).all()


@pytest.mark.parametrize("rows_a_group", [1, 4])
def test_an_aucs_draws_are_scikit_learns_though_their_counts_add_up_past_a_byte(rows_a_group):
    rng = np.random.default_rng(1)
    labels = rng.integers(2, size=1200).astype(float)
    scores, groups = rng.normal(labels).round(1), np.arange(1200) // rows_a_group
    counts = resample.bootstrap(lambda counts: counts, groups, draws=5)
    theirs = [roc_auc_score(labels, scores, sample_weight=row) for row in counts]
    assert resample.bootstrap(discrimination.Auc(scores, labels), groups, draws=5) == pytest.approx(theirs)


def test_leaving_out_is_brute_force():
    groups = np.arange(44) % 5
    expected = [spearman(X[groups != left], Y[groups != left]) for left in range(5)]
    assert resample.leave_out(partial(correlation.spearman, X, Y), groups) == pytest.approx(expected)


def test_a_draw_equal_but_for_rounding_is_a_hit():
    assert resample.sampled_p(np.array([0.3, 0.0, 0.0]), 0.1 + 0.2) == 2 / 4


@pytest.mark.parametrize("n", [11, 44])
def test_null_p_values_are_not_too_small(n):
    rng, runs, shuffled, exact = np.random.default_rng(n), 400, [], []
    labels = (np.arange(n) < n // 2).astype(float)
    for seed in range(runs):
        strata = rng.integers(0, 3, n)
        x, y = (strata + rng.normal(size=n).round() for _ in range(2))  # related through the stratum alone
        draws = resample.shuffle(STATISTICS["pearson"].kernel.of_orders(x, y), strata, 199, seed)
        shuffled.append(resample.sampled_p(draws, pearson(x, y)))
        exact.append(auc_null(rng.normal(size=n).round(), labels).p)
    for found in (shuffled, exact):
        assert np.sum(np.array(found) <= 0.05) <= stats.binom.ppf(0.999, runs, 0.05)


def test_batches_hold_a_bounded_number_of_cells():
    assert max(len(batch) * 4400 for batch in resample.batches(10_000, 4400)) < 3_000_000
    assert [index for batch in resample.batches(100, 5000) for index in batch] == list(range(100))


def test_shuffles_of_many_rows_keep_their_strata_and_give_the_exact_null():
    n = resample.MOST_SORTED + 100
    strata, labels = np.arange(n) % 3, (np.arange(n) < 200).astype(float)
    orders = resample.shuffle(lambda orders: orders, strata, draws=150)
    assert (len(np.unique(orders, axis=0)), (strata[orders] == strata).all()) == (150, True)
    assert (np.sort(orders) == np.arange(n)).all()
    together = np.zeros(n, np.intp)
    shares = [
        np.mean(resample.shuffle(lambda orders: labels[orders] @ labels, together, 400, seed) >= 70)
        for seed in range(60)
    ]
    exact = stats.hypergeom(n, 200, 200).sf(69)
    assert np.mean(shares) == pytest.approx(exact, abs=0.01)
    assert np.std(shares) == pytest.approx(np.sqrt(exact * (1 - exact) / 400), rel=0.25)
